//! A game that does everything at random.

use std::fmt;
use std::path::PathBuf;

use feel::Rng;
use feel_kit::audio::{Output, Recorder};
use feel_kit::catalogue::ENTRIES;
use feel_kit::prelude::*;
use feel_kit::render::draw::DrawList;
use macroquad::prelude::*;

use crate::checks::{assert_at_rest, assert_finite};

/// The leaves that the catalogue leaves out are in these.
const LEAF_FILES: [&str; 5] = ["filters", "modifiers", "particles", "sound", "visuals"];

const NOT_NUMBERS: [f32; 5] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, f32::MAX];

pub struct Game {
    pub kit: Kit,
    pub tally: Tally,
    rng: Rng,
    names: Vec<String>,
    /// Some are keys and some handles, and some of those are stale.
    targets: [Target; 12],
    handles: [Handle; 32],
    /// A watched file that shadows catalogue cues, and is often saved broken.
    edited: PathBuf,
    _folder: tempfile::TempDir,
    recorder: Recorder,
    list: DrawList,
}

#[derive(Default)]
pub struct Tally {
    frames: u64,
    plays: u64,
    reloads: u64,
    broken_frames: u64,
    resizes: u64,
}

impl Tally {
    pub fn assert_all_happened(&self) {
        let Self { frames, plays, reloads, broken_frames, resizes } = *self;
        assert!(![frames, plays, reloads, broken_frames, resizes].contains(&0));
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { frames, plays, reloads, resizes, .. } = self;
        write!(out, "{frames} frames, {plays} plays, {reloads} reloads, {resizes} resizes")
    }
}

impl Game {
    pub fn new(seed: u64) -> Self {
        let mut kit = Kit::with_settings(Settings { seed, ..Default::default() }).unwrap();
        kit.set_reporter(|_| {});
        kit.set_collider(FloorLine(100.0));
        let (output, recorder) = Output::offline(8000);
        kit.audio_mut().set_output(output);
        let mut names = Vec::from_iter(ENTRIES.iter().map(|entry| entry.name.to_owned()));
        names.iter().for_each(|name| _ = kit.prepare(name).unwrap());
        for file in LEAF_FILES {
            let path = format!("{}/../examples/cues/{file}.json", env!("CARGO_MANIFEST_DIR"));
            names.extend(kit.load(path).unwrap().iter().map(|cue| kit.cue_name(*cue).to_owned()));
        }
        let folder = tempfile::tempdir().unwrap();
        let edited = folder.path().join("edited.json");
        std::fs::write(&edited, ENTRIES[0].text).unwrap();
        kit.load(&edited).unwrap();
        Self {
            kit,
            tally: Tally::default(),
            rng: Rng::new(seed),
            names,
            targets: std::array::from_fn(|key| Target::from(key as u64)),
            handles: Default::default(),
            edited,
            _folder: folder,
            recorder,
            list: DrawList::default(),
        }
    }

    pub fn begin_round(&mut self, seed: u64) {
        self.rng = Rng::new(seed);
    }

    pub fn frame(&mut self) {
        for _ in 0..self.rng.below(3) {
            self.act();
        }
        for target in self.targets {
            let near = self.kit.position(target).unwrap_or_default().clamp_length_max(150.0);
            let position = near + vec2(self.number(-6.0, 6.0), self.number(-6.0, 6.0));
            self.kit.place(target, position);
        }
        let (revision, step) = (self.kit.revision(), self.step());
        // The kit caps a step, and the player under it does not.
        let passed = match self.rng.below(2) {
            0 => self.kit.update(step),
            _ => feel::Player::update(&mut self.kit, step),
        };
        assert!(passed.is_finite() && passed >= 0.0);
        while let Some(event) = self.kit.next_event() {
            assert!(event.position.is_finite() && event.value.is_finite(), "{event:?}");
        }
        let mut sound = [[0.0; 2]; 133];
        self.recorder.render(&mut sound);
        assert_finite(&mut self.kit, &self.targets, &mut self.list, &sound);
        self.tally.frames += 1;
        self.tally.reloads += self.kit.revision() - revision;
        self.tally.broken_frames += self.kit.reload_errors().count() as u64;
    }

    pub fn paint(&mut self) {
        if self.rng.below(4) == 0 {
            request_new_screen_size(self.rng.between(1.0, 240.0), self.rng.between(1.0, 160.0));
            self.tally.resizes += 1;
        }
        let texture = self.kit.builtin_texture("slime");
        self.kit.begin_with(&Camera2D { zoom: Vec2::splat(1.0 / 200.0), ..Default::default() });
        clear_background(DARKGRAY);
        for target in self.targets {
            let position = self.kit.position(target).unwrap_or_default();
            self.kit.draw_sprite(target, &texture, position);
        }
        self.kit.end();
    }

    /// Undoes what the game has set, releases everything, and waits.
    pub fn come_to_rest(&mut self) {
        self.kit.time_mut().set_paused(false);
        for handle in Vec::from_iter(self.kit.playing()) {
            self.kit.resume(handle);
            self.kit.set_speed(handle, 1.0);
        }
        for second in 0..60 {
            // What plays out after the first release can still set a lasting spring.
            if second % 30 == 0 {
                self.kit.release_all();
            }
            feel::Player::update(&mut self.kit, 1.0);
            self.recorder.render(&mut [[0.0; 2]; 800]);
        }
        assert_at_rest(&self.kit, &self.targets);
    }

    fn step(&mut self) -> f32 {
        match self.rng.below(1000) {
            0 => self.rng.between(0.0, 10.0),
            1..10 => *self.pick(&NOT_NUMBERS[..4]),
            10..20 => 0.0,
            _ => self.rng.between(0.002, 0.035),
        }
    }

    /// Now and then, one that no game should give.
    fn number(&mut self, least: f32, most: f32) -> f32 {
        match self.rng.below(200) {
            0 => *self.pick(&NOT_NUMBERS),
            1 => 0.0,
            _ => self.rng.between(least, most),
        }
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.rng.below(items.len() as u32) as usize]
    }

    fn act(&mut self) {
        let (which, whose) = (self.rng.below(32) as usize, self.rng.below(12) as usize);
        let (handle, target) = (self.handles[which], self.targets[whose]);
        let amount = self.number(0.0, 3.0);
        match self.rng.below(200) {
            0..70 => {
                self.kit.release(handle);
                self.handles[which] = self.play(target);
            }
            70..90 => self.kit.release(handle),
            90..105 => _ = self.kit.stop(handle),
            105..110 => self.kit.pause(handle),
            110..120 => self.kit.resume(handle),
            120..125 => self.kit.set_speed(handle, amount),
            125..130 => self.kit.set_intensity(handle, amount),
            130..135 => self.kit.seek(handle, amount),
            135..138 => self.kit.skip_to_end(handle),
            138..142 => self.kit.remove_target(target),
            142..146 => _ = self.kit.retire(target),
            146..160 => {
                self.kit.remove_target(target);
                self.targets[whose] =
                    if which % 2 == 0 { self.kit.add_target() } else { self.rng.bits().into() };
            }
            160..163 => self.kit.teleport(target, (amount * 900.0, -amount)),
            163..165 => self.kit.set_size(target, amount),
            165..170 => self.kit.time_mut().set_paused(which < 5),
            170..172 => {
                let mut comfort = Comfort::FULL;
                *comfort.scale_mut(*self.pick(Category::ALL)) = amount - 1.0;
                self.kit.set_comfort(comfort);
            }
            172..175 => self.edit(),
            175 if which < 4 => self.kit.clear_level(),
            _ => {}
        }
    }

    fn play(&mut self, owner: Target) -> Handle {
        let place = (self.number(-200.0, 200.0), self.number(-200.0, 200.0));
        let trigger = match self.rng.below(12) {
            0 | 1 => at(place),
            2 => on(owner).at(place),
            3 => on(owner).duration(self.number(0.05, 2.0)),
            4 => on(owner).backwards(),
            5 => on(owner).param("tint", Color::new(self.rng.unit(), 0.5, 1.0, 1.0)),
            _ => on(owner),
        };
        let trigger = trigger
            .direction((self.number(-1.0, 1.0), self.number(-1.0, 1.0)))
            .value(self.number(0.0, 9999.0))
            .size(self.number(0.3, 2.0))
            .intensity(self.number(0.2, 2.0));
        let cue = self.rng.below(self.names.len() as u32) as usize;
        let handle = self.kit.play(&self.names[cue], trigger);
        self.tally.plays += u64::from(handle.refusal().is_none());
        handle
    }

    /// Saves one catalogue cue under the name of another, whole or damaged.
    fn edit(&mut self) {
        let [body, name] = [(); 2].map(|()| self.pick(ENTRIES));
        let quoted = |name: &str| format!("\"{name}\"");
        let mut text = body.text.replacen(&quoted(body.name), &quoted(name.name), 1).into_bytes();
        let place = self.rng.below(text.len() as u32) as usize;
        match self.rng.below(6) {
            0 => text.truncate(place),
            1 => text[place] = self.rng.bits() as u8,
            2 => return drop(std::fs::remove_file(&self.edited)),
            _ => {}
        }
        // Stamping the file by hand keeps the run the same whatever the disk's clock does.
        std::fs::write(&self.edited, text).unwrap();
        let stamp = std::time::UNIX_EPOCH + std::time::Duration::from_secs(self.tally.frames);
        let file = std::fs::File::options().write(true).open(&self.edited).unwrap();
        file.set_modified(stamp).unwrap();
    }
}

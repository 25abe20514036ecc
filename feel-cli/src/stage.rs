//! The stage that cues are tried on: one target at the origin, and a script of plays.

use std::path::PathBuf;

use clap::Args;
use feel_kit::feel::{Trigger, Vec2, excerpt};
use feel_kit::particles::FloorLine;
use feel_kit::prelude::*;

use crate::Failure;

/// How far below the target the floor is.
pub const FLOOR: f32 = 100.0;

/// With no `--seconds`, the stage runs no longer than this.
const LONGEST_BY_DEFAULT: f64 = 10.0;

/// A time counts as reached this much early, so that 0.1 s is frame 6 at 60 fps.
const TOLERANCE: f64 = 1e-6;

/// What is loaded, and how every cue is played.
#[derive(Args, Clone)]
pub struct Staging {
    /// A cue file to load; may be given more than once
    #[arg(long = "file", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The seed of every random draw
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The intensity of every play, in place of the cue's own
    #[arg(long, value_parser = within(0.0, 1e9))]
    intensity: Option<f64>,
    /// The value of every play
    #[arg(long, default_value_t = 0.0, allow_negative_numbers = true, value_parser = within(-1e9, 1e9))]
    value: f64,
    /// The direction of every play, in degrees clockwise from the right
    #[arg(long, default_value_t = 0.0, allow_negative_numbers = true, value_parser = within(-360.0, 360.0))]
    angle: f64,
    /// The size of every play
    #[arg(long, default_value_t = 1.0, value_parser = within(0.001, 1000.0))]
    size: f64,
    /// The `tint` parameter of every play, as a CSS colour
    #[arg(long, value_name = "COLOR", value_parser = color)]
    tint: Option<Rgba>,
    /// Uses the pixel-art preset, and draws at 320x180
    #[arg(long)]
    pub pixel_art: bool,
}

impl Staging {
    pub fn settings(&self) -> Settings {
        let space = if self.pixel_art { Space::PIXEL_ART } else { Space::PIXELS };
        Settings { seed: self.seed, space, ..Settings::default() }
    }

    pub fn load(&self, kit: &mut Kit) -> Result<(), Failure> {
        Ok(self.files.iter().try_for_each(|file| kit.load(file).map(drop))?)
    }

    pub fn trigger(&self, owner: Target) -> Trigger {
        let way = Vec2::from_angle(self.angle.to_radians() as f32);
        let mut trigger = on(owner).value(self.value).direction(way).size(self.size as f32);
        if let Some(intensity) = self.intensity {
            trigger = trigger.intensity(intensity as f32);
        }
        match self.tint {
            Some(tint) => trigger.param("tint", tint),
            None => trigger,
        }
    }
}

fn color(text: &str) -> Result<Rgba, String> {
    Rgba::css(text).map_err(|_| "must be a colour such as `teal` or `#40a0ff`".into())
}

#[derive(Args)]
pub struct Script {
    #[command(flatten)]
    pub staging: Staging,
    /// The cues to play, each at 0 seconds or at the time given
    #[arg(required = true, value_name = "CUE[@SECONDS]")]
    plays: Vec<String>,
    /// Frames a second
    #[arg(long, default_value_t = 60.0, value_parser = within(0.001, 100_000.0))]
    pub fps: f64,
    /// How long to run [default: until nothing is live, 10 at most]
    #[arg(long, value_parser = within(0.0, 1e6))]
    seconds: Option<f64>,
    /// Releases everything at this time
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0, 1e6))]
    release: Option<f64>,
    /// Stops everything at this time
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0, 1e6))]
    stop: Option<f64>,
}

fn within(min: f64, max: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (min..=max).contains(number));
        number.ok_or_else(|| format!("must be a number from {min} to {max}"))
    }
}

enum Action {
    Play(CueId),
    Release,
    Stop,
}

pub struct Census {
    pub particles: usize,
    pub decals: usize,
    pub lights: usize,
    pub callouts: usize,
    pub voices: usize,
    /// All that budgets have turned away or replaced.
    pub dropped: u64,
}

pub struct Stage<'a> {
    pub kit: Kit,
    /// Owns every play.
    pub target: Target,
    pub frame: u64,
    script: &'a Script,
    /// What is still to happen, the next last.
    actions: Vec<(f64, Action)>,
}

impl<'a> Stage<'a> {
    /// The stage at frame 0, on the kit that `make_kit` gives.
    pub fn new(
        script: &'a Script,
        make_kit: impl FnOnce(Settings) -> Result<Kit, feel_kit::Error>,
    ) -> Result<Self, Failure> {
        let mut kit = make_kit(script.staging.settings())?;
        script.staging.load(&mut kit)?;
        let mut actions = script
            .plays
            .iter()
            .map(|play| parse_play(&mut kit, play))
            .collect::<Result<Vec<_>, _>>()?;
        actions.extend(script.release.map(|seconds| (seconds, Action::Release)));
        actions.extend(script.stop.map(|seconds| (seconds, Action::Stop)));
        actions.sort_by(|a, b| a.0.total_cmp(&b.0));
        actions.reverse();
        let target = kit.add_target();
        kit.place(target, (0.0, 0.0));
        kit.set_collider(FloorLine(FLOOR * kit.space().unit()));
        let mut stage = Self { kit, target, frame: 0, script, actions };
        stage.act();
        Ok(stage)
    }

    /// Real seconds since frame 0.
    pub fn time(&self) -> f64 {
        self.frame as f64 / self.script.fps
    }

    /// Moves on to the next frame, or gives `false` if this was the last.
    pub fn advance(&mut self) -> bool {
        let plays_remain = self.actions.iter().any(|(_, action)| matches!(action, Action::Play(_)));
        let next_time = (self.frame + 1) as f64 / self.script.fps;
        if next_time > self.script.seconds.unwrap_or(LONGEST_BY_DEFAULT) + TOLERANCE {
            if plays_remain {
                eprintln!(
                    "the run ended at {} s, before the last play; give more `--seconds`",
                    self.time()
                );
            }
            return false;
        } else if self.script.seconds.is_none() && !plays_remain && !self.is_live() {
            return false;
        }
        // The player's own update, since the kit's caps the step.
        feel_kit::Player::update(&mut self.kit, 1.0 / self.script.fps);
        self.frame += 1;
        self.act();
        true
    }

    /// Counts what is live in every pool.
    pub fn census(&self) -> Census {
        let kit = &self.kit;
        let (particles, visuals, sounds) =
            (kit.particle_counts(), kit.visual_counts(), kit.audio().counts());
        let lights = kit.lights();
        Census {
            particles: particles.alive,
            decals: visuals.decals.live,
            lights: lights.lamps().count(),
            callouts: visuals.callouts.live,
            voices: sounds.voices,
            dropped: kit.counts().dropped.total()
                + particles.overflow()
                + (visuals.dropped() + sounds.dropped)
                + (lights.refused() + lights.stolen()),
        }
    }

    /// Whether all of it started at once, and has died away by itself.
    pub fn is_one_burst(&self) -> bool {
        let Script { plays, seconds, release, stop, .. } = self.script;
        let is_timed = seconds.or(*release).or(*stop).is_some();
        !is_timed && !plays.iter().any(|play| play.contains('@')) && !self.is_live()
    }

    /// Whether anything is still changing. Decals only lie there.
    fn is_live(&self) -> bool {
        let (counts, live) = (self.kit.counts(), self.census());
        let changing = [
            counts.playing,
            counts.springs,
            live.particles,
            live.lights,
            live.voices,
            self.kit.visual_counts().live(),
        ];
        changing.iter().any(|count| *count > 0) || self.kit.time().requests().next().is_some()
    }

    fn act(&mut self) {
        let now = self.time() + TOLERANCE;
        while let Some((_, action)) = self.actions.pop_if(|(seconds, _)| *seconds <= now) {
            match action {
                Action::Play(cue) => {
                    _ = self.kit.play(cue, self.script.staging.trigger(self.target))
                }
                Action::Release => self.kit.release_all(),
                Action::Stop => self.kit.stop_all(),
            }
        }
    }
}

/// Reads `CUE` or `CUE@SECONDS`. A cue's own name may hold an `@`.
fn parse_play(kit: &mut Kit, play: &str) -> Result<(f64, Action), Failure> {
    let (name, time) =
        play.rsplit_once('@').filter(|_| kit.cue_id(play).is_none()).unwrap_or((play, "0"));
    let seconds = within(0.0, 1e6)(time)
        .map_err(|why| Failure::Usage(format!("the time in `{}` {why}", excerpt(play))))?;
    Ok((seconds, Action::Play(find_cue(kit, name)?)))
}

pub fn find_cue(kit: &mut Kit, name: &str) -> Result<CueId, Failure> {
    kit.prepare(name).map_err(|error| {
        let no_clue = !error.message.contains("did you mean") && kit.cues().next().is_none();
        let hint = if no_clue { "; load its file with `--file`" } else { "" };
        Failure::Input(format!("{error}{hint}"))
    })
}

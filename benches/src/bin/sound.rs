//! A frame's sounds through cues, against playing each on kira directly; and synthesis against
//! opening a window. Run under a display: `xvfb-run -a cargo run --release -p feel-benches --bin sound`.

use std::hint::black_box;
use std::time::Instant;

use feel_benches::sound::{Mixer, mixer, sound_data};
use feel_benches::{Goal, allocations, cpu_nanoseconds, goal, interleave, median};
use feel_kit::audio::{Output, Recorder, builtin, builtin_names, synth};
use feel_kit::prelude::*;
use kira::Tween;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};

const FRAME: usize = 800;
const FRAMES_A_ROUND: usize = 9;

/// Starts a burst of sounds, mixes a frame of them, and clears them away.
trait Contender {
    fn trigger(&mut self, sounds: usize);
    fn update(&mut self) {}
    fn mix(&mut self);
    fn clear(&mut self);

    /// The median nanoseconds of triggering, of the update after it, and of mixing.
    fn costs(&mut self, sounds: usize) -> [f64; 3] {
        let frames = [(); FRAMES_A_ROUND].map(|()| {
            let trigger = cpu_nanoseconds(|| self.trigger(sounds));
            let costs =
                [trigger, cpu_nanoseconds(|| self.update()), cpu_nanoseconds(|| self.mix())];
            self.clear();
            costs
        });
        [0, 1, 2].map(|part| median(frames.map(|costs| costs[part])))
    }
}

struct Cues {
    kit: Kit,
    recorder: Recorder,
    cues: Vec<CueId>,
}

impl Cues {
    fn new(aliases: usize) -> Self {
        let (output, recorder) = Output::offline(synth::SAMPLE_RATE);
        let mut kit = Kit::headless();
        kit.audio_mut().set_output(output);
        let define = |name| kit.define(name, cue(sound(name)).overlap(Overlap::Allow)).unwrap();
        let cues = builtin_names().take(aliases).map(define).collect();
        Self { kit, recorder, cues }
    }
}

impl Contender for Cues {
    fn trigger(&mut self, sounds: usize) {
        for cue in self.cues.iter().cycle().take(sounds) {
            black_box(self.kit.play(*cue, ()));
        }
    }

    fn update(&mut self) {
        self.kit.update(1.0 / 60.0);
    }

    fn mix(&mut self) {
        self.recorder.render(black_box(&mut [[0.0; 2]; FRAME]));
    }

    fn clear(&mut self) {
        self.kit.stop_all();
        self.mix();
        self.update();
        while self.kit.next_event().is_some() {}
    }
}

struct Direct {
    manager: Mixer,
    sounds: Vec<StaticSoundData>,
    playing: Vec<StaticSoundHandle>,
}

impl Direct {
    fn new(aliases: usize, capacity: usize) -> Self {
        let (manager, sounds) =
            (mixer(capacity), builtin_names().take(aliases).map(sound_data).collect());
        Self { manager, sounds, playing: Vec::with_capacity(capacity) }
    }
}

impl Contender for Direct {
    fn trigger(&mut self, sounds: usize) {
        for sound in self.sounds.iter().cycle().take(sounds) {
            self.playing.push(self.manager.play(sound.clone()).unwrap());
        }
    }

    fn mix(&mut self) {
        self.manager.backend_mut().render(black_box(&mut [[0.0; 2]; FRAME]));
    }

    /// kira frees ended sounds in the next play, which is made here so that it is not timed.
    fn clear(&mut self) {
        let at_once = Tween { duration: Default::default(), ..Default::default() };
        self.playing.drain(..).for_each(|mut sound| sound.stop(at_once));
        (0..2).for_each(|_| self.mix());
        self.manager.play(self.sounds[0].clone()).unwrap().stop(at_once);
        (0..2).for_each(|_| self.mix());
    }
}

fn compare(sounds: usize, aliases: usize) {
    let (mut ours, mut theirs) = (Cues::new(aliases), Direct::new(aliases, sounds + 1));
    let (mut updates, mut our_mixes, mut their_mixes) = (Vec::new(), Vec::new(), Vec::new());
    let [cues, direct] = interleave([
        &mut || {
            let [trigger, update, mix] = ours.costs(sounds);
            updates.push(update);
            our_mixes.push(mix);
            trigger
        },
        &mut || {
            let [trigger, _, mix] = theirs.costs(sounds);
            their_mixes.push(mix);
            trigger
        },
    ]);
    let allocated = [allocations(|| ours.trigger(sounds)), allocations(|| theirs.trigger(sounds))];
    let micros =
        [cues.median(), direct.median(), median(updates), median(our_mixes), median(their_mixes)];
    let [ours_us, theirs_us, update, our_mix, their_mix] = micros.map(|nanos| nanos / 1e3);
    println!(
        "| {sounds} over {aliases} | {} | {ours_us:.1} | {theirs_us:.1} | {:.1}x | {update:.1} | {our_mix:.0} | {their_mix:.0} | {} | {} |",
        ours.kit.audio().counts().voices,
        direct.over(&cues),
        allocated[0],
        allocated[1],
    );
    if (sounds, aliases) == (300, 20) {
        goal("300 plays on kira, over 300 sound cues", direct.over(&cues), Goal::AtLeast(5.0));
    }
}

fn main() {
    let start = Instant::now();
    let samples: usize = builtin_names().map(|name| builtin(name).unwrap().samples().len()).sum();
    let synthesis = start.elapsed();

    println!(
        "| Sounds | Voices | Cues, µs | kira, µs | Ratio | Update, µs | Mix, µs | kira's mix, µs | Allocations | kira's |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    for (sounds, aliases) in [(300, 20), (20, 20), (300, 1), (3000, 30)] {
        compare(sounds, aliases);
    }

    let (count, seconds) = (builtin_names().count(), samples as f32 / synth::SAMPLE_RATE as f32);
    println!("\nParsing and synthesising {count} sounds, {seconds:.1} s in all: {synthesis:.1?}");
    let start = Instant::now();
    macroquad::Window::new("sound", async move {
        let opening = start.elapsed();
        println!("Opening the window: {opening:.1?}");
        let ratio = synthesis.div_duration_f64(opening);
        goal("Making every built-in sound, over opening the window", ratio, Goal::AtMost(1.0));
    });
}

//! A headless kit whose sound is recorded, and the means to measure that.

use std::sync::{Arc, Mutex};

use feel_kit::audio::{Output, Recorder};
use feel_kit::prelude::*;

pub const RATE: usize = 24_000;

/// The amplitude of every test tone.
pub const LEVEL: f32 = 0.5;

pub struct Rig {
    pub kit: Kit,
    pub recorder: Recorder,
    pub reports: Reports,
}

impl Rig {
    /// It knows `tone` (200 Hz) and `high` (4 kHz), each of a second, and `flat`, a constant level
    /// of two seconds, whose samples are the gain itself.
    pub fn new() -> Self {
        let (output, recorder) = Output::offline(RATE as u32);
        let mut kit = Kit::headless();
        kit.audio_mut().set_output(output);
        kit.load_sound_bytes("tone", &tone(200.0, 1.0)).unwrap();
        kit.load_sound_bytes("high", &tone(4000.0, 1.0)).unwrap();
        kit.load_sound_bytes("flat", &wav(&[LEVEL; 2 * RATE])).unwrap();
        Self { reports: Reports::of(&mut kit), kit, recorder }
    }

    /// Defines a cue and plays it with no owner.
    pub fn play(&mut self, name: &str, effect: impl Into<Cue>) -> Handle {
        let cue = self.kit.define(name, effect).unwrap();
        self.kit.play(cue, ())
    }

    /// Runs at 100 frames a second, and gives what is heard.
    pub fn run_stereo(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        let mut heard = vec![[0.0; 2]; (seconds * 100.0).round() as usize * RATE / 100];
        for frame in heard.chunks_mut(RATE / 100) {
            self.recorder.render(frame);
            self.kit.update(0.01);
        }
        heard
    }

    /// The same, for the left side only.
    pub fn run(&mut self, seconds: f32) -> Vec<f32> {
        self.run_stereo(seconds).into_iter().map(|[left, _]| left).collect()
    }

    /// The gain of `flat` after this long.
    pub fn gain_after(&mut self, seconds: f32) -> f32 {
        self.run(seconds).last().unwrap() / LEVEL
    }

    /// Reads the events, and counts the calls of `name` among them.
    pub fn calls(&mut self, name: &str) -> usize {
        std::iter::from_fn(|| self.kit.next_event()).filter(|event| event.is_call(name)).count()
    }
}

pub struct Reports(Arc<Mutex<Vec<String>>>);

impl Reports {
    pub fn of(kit: &mut Kit) -> Self {
        let lines = Arc::new(Mutex::new(Vec::new()));
        let sink = lines.clone();
        kit.set_reporter(move |line| sink.lock().unwrap().push(line.to_owned()));
        Self(lines)
    }

    pub fn lines(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

pub fn overlapping(effect: impl Into<Node>) -> Cue {
    cue(effect.into()).overlap(Overlap::Allow)
}

/// A mono WAV file of 32-bit floats.
pub fn wav(samples: &[f32]) -> Vec<u8> {
    let (size, rate) = (4 * samples.len() as u32, RATE as u32);
    let tag = |text: &[u8; 4]| u32::from_le_bytes(*text);
    let riff = [tag(b"RIFF"), 36 + size, tag(b"WAVE")];
    let format = [tag(b"fmt "), 16, 3 | 1 << 16, rate, 4 * rate, 4 | 32 << 16];
    let words = [&riff[..], &format, &[tag(b"data"), size]].concat().into_iter();
    words.chain(samples.iter().map(|sample| sample.to_bits())).flat_map(u32::to_le_bytes).collect()
}

pub fn tone(hertz: f64, seconds: f64) -> Vec<u8> {
    let sample = |index| LEVEL * (angle(hertz, index).sin() as f32);
    wav(&Vec::from_iter((0..(seconds * RATE as f64) as usize).map(sample)))
}

fn angle(hertz: f64, index: usize) -> f64 {
    std::f64::consts::TAU * hertz * index as f64 / RATE as f64
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// The largest change from one sample to the next. A click is a large one.
pub fn largest_step(samples: &[f32]) -> f32 {
    samples.windows(2).fold(0.0, |largest, pair| (pair[1] - pair[0]).abs().max(largest))
}

/// The largest step in `tone` itself, with a little to spare for a fade.
pub const TONE_STEP: f32 = LEVEL * std::f32::consts::TAU * 200.0 / RATE as f32 * 1.15;

/// The amplitude of the part of `samples` at this frequency.
pub fn amplitude_at(hertz: f64, samples: &[f32]) -> f32 {
    let part = |wave: fn(f64) -> f64| -> f64 {
        samples.iter().enumerate().map(|(at, it)| f64::from(*it) * wave(angle(hertz, at))).sum()
    };
    (2.0 * part(f64::sin).hypot(part(f64::cos)) / samples.len() as f64) as f32
}

/// The frequency of a lone tone, from where it rises through zero.
pub fn hertz(samples: &[f32]) -> f32 {
    let rises = samples.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times = Vec::from_iter(rises.map(|(at, pair)| at as f32 + pair[0] / (pair[0] - pair[1])));
    (times.len() - 1) as f32 * RATE as f32 / (times[times.len() - 1] - times[0])
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

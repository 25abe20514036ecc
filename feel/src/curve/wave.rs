//! The part of an envelope that keeps swinging while its curve fades it in and out.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::{Keyframes, Waveform};
use crate::random::{derive, unit};
use crate::time::EPSILON;

#[derive(Clone)]
pub(crate) enum Wave {
    Shake {
        form: Waveform,
        frequency: f64,
        /// Both axes move as one, and start by kicking the positive way.
        along_line: bool,
    },
    Square {
        interval: f64,
    },
    Keys {
        curve: Box<Keyframes>,
        repeats: bool,
    },
}

impl Wave {
    /// The wave's height on each axis, `seconds` after it began.
    #[inline]
    pub fn at(&self, seconds: f64, seed: u32) -> Vec2 {
        let seconds = if seconds > 0.0 { seconds } else { 0.0 };
        let seed = u64::from(seed);
        match *self {
            Self::Shake { form: Waveform::Noise, frequency, along_line } => {
                let swings = 2.0 * frequency * seconds;
                if along_line {
                    return Vec2::splat(noise(swings, seed & !1));
                }
                // At one rate the axes would swing in step, and every shake would be a diagonal.
                let detune = [0.13, -0.13][(seed >> 2 & 1) as usize];
                let y_seed = seed >> 1 | 1 << 32;
                vec2(noise(swings * (1.0 + detune), seed), noise(swings * (1.0 - detune), y_seed))
            }
            Self::Shake { form: Waveform::Sine, frequency, along_line } => {
                let turns = (frequency * seconds).fract() as f32;
                let axis = |phase: f32| (TAU * (turns + phase)).sin();
                if along_line {
                    Vec2::splat(axis(0.0))
                } else {
                    vec2(axis(unit(derive(seed, 0))), axis(unit(derive(seed, 1))))
                }
            }
            Self::Square { interval } => {
                Vec2::splat((!(((seconds + EPSILON) / interval) as i64) & 1) as f32)
            }
            Self::Keys { ref curve, repeats } => {
                let progress = seconds / f64::from(curve.duration).max(EPSILON);
                // The margin makes a frame that falls on the seam start the next pass at any rate.
                let progress =
                    if repeats { (progress + EPSILON).fract() - EPSILON } else { progress };
                Vec2::splat(curve.at(progress.max(0.0) as f32))
            }
        }
    }
}

/// Smooth noise that turns at each whole number of `swings`, at a random height on the other side.
///
/// It starts at a turn: from rest, a 28 Hz shake would be near 0 on the first few 60 Hz frames.
/// The lowest bit of `seed` picks the first side.
#[inline]
fn noise(swings: f64, seed: u64) -> f32 {
    let turn = swings as i64;
    let within = (swings - turn as f64) as f32;
    let height = |turn: u64| {
        let least = if turn == 0 { 0.7 } else { 0.25 };
        least + (1.0 - least) * unit(derive(seed, turn))
    };
    let (from, to) = (height(turn as u64), -height((turn as u64).wrapping_add(1)));
    let within = if within < 1.0 { within } else { 1.0 };
    let side = [1.0, -1.0][((turn as u64 ^ seed) & 1) as usize];
    side * (from + (to - from) * within * within * (3.0 - 2.0 * within))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(seed: u32, along_line: bool) -> Vec<Vec2> {
        let wave = Wave::Shake { form: Waveform::Noise, frequency: 28.0, along_line };
        (0..4000).map(|step| wave.at(f64::from(step) / 2000.0, seed)).collect()
    }

    #[test]
    fn noise_is_bounded_swings_at_its_frequency_and_is_never_a_dud() {
        for seed in 0..50 {
            let samples = samples(seed, false);
            assert!(samples.iter().all(|height| height.abs().max_element() <= 1.0));
            assert!(samples[0].abs().min_element() >= 0.5);
            let rises = samples.windows(2).filter(|pair| pair[0].x < 0.0 && pair[1].x >= 0.0);
            assert!((47..=65).contains(&rises.count()));
        }
    }

    #[test]
    fn the_axes_are_independent_unless_the_shake_has_a_line() {
        for seed in 0..50 {
            let together: f32 = samples(seed, false).iter().map(|at| at.x * at.y / 4000.0).sum();
            assert!(together.abs() < 0.04, "{together}");
            let line = samples(seed, true);
            assert!(line[0].x >= 0.5 && line.iter().all(|height| height.x == height.y));
        }
    }
}

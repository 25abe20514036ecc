//! One note of one layer.

use std::f32::consts::TAU;

use feel::Rng;

use super::filter::{Coefficients, StateVariable};
use super::{Layer, Pass, SAMPLE_RATE, Wave, Wobble, frames_in};

/// Pitch and cutoff hold, and the volume is a straight line, for this many samples.
const STEP: usize = 24;

const DT: f32 = 1.0 / SAMPLE_RATE as f32;

/// Adds the note to the start of `out`.
pub(super) fn add(layer: &Layer, semitones: f32, seed: u64, out: &mut [f32]) {
    let length = frames_in(layer.note_seconds()).min(out.len());
    let first = layer.frequency.unwrap_or(match layer.wave {
        Wave::Noise => SAMPLE_RATE as f32,
        Wave::Crackle => 60.0,
        _ => 440.0,
    });
    let slide_seconds = layer.slide.unwrap_or(layer.note_seconds()).max(DT);
    let mut oscillator = Oscillator { phase: 0.0, modulator: 0.0, held: 0.0, rng: Rng::new(seed) };
    let mut filter = StateVariable::default();
    let mut coefficients = Coefficients::new(0.0, 0.0);
    let (mut volume, mut last_progress) = (0.0, -1.0);

    for (index, out) in out[..length].chunks_mut(STEP).enumerate() {
        let now = (index * STEP + out.len()) as f32 * DT;
        let progress = (now / slide_seconds).min(1.0);
        let slid =
            |from: f32, to: Option<f32>| to.map_or(from, |to| from * (to / from).powf(progress));
        let swing = |wobble: &Wobble| sine(wrap(wobble.rate * now));
        let bent = semitones + layer.vibrato.as_ref().map_or(0.0, |it| it.depth * swing(it));
        let cycles = slid(first, layer.slide_to) * (bent / 12.0).exp2() * DT;
        let envelope = envelope(layer, now);

        let samples = &mut [0.0; STEP];
        oscillator.fill(layer, cycles, envelope, samples);
        if let Some(sweep) = &layer.filter {
            if last_progress < 0.0 || (sweep.to.is_some() && progress != last_progress) {
                coefficients =
                    Coefficients::new(slid(sweep.cutoff, sweep.to) * DT, sweep.resonance);
            }
            for sample in &mut *samples {
                let passed = filter.next(*sample, &coefficients);
                *sample = match sweep.pass {
                    Pass::Low => passed.low,
                    Pass::Band => passed.band,
                    Pass::High => passed.high,
                };
            }
            filter.settle();
        }
        if layer.drive > 0.0 {
            let saturate = |x: f32| x * (1.0 + layer.drive) / (1.0 + layer.drive * x.abs());
            samples.iter_mut().for_each(|sample| *sample = saturate(*sample));
        }
        let dip = layer.tremolo.as_ref().map_or(0.0, |it| it.depth * (0.5 - 0.5 * swing(it)));
        let step = (layer.volume * envelope * (1.0 - dip) - volume) / out.len() as f32;
        for (index, (out, sample)) in out.iter_mut().zip(samples).enumerate() {
            *out += *sample * (volume + step * index as i32 as f32);
        }
        volume += step * out.len() as f32;
        last_progress = progress;
    }
}

fn envelope(layer: &Layer, now: f32) -> f32 {
    let decayed = (now - layer.attack - layer.hold) / layer.decay;
    if decayed > 0.0 {
        (1.0 - decayed).max(0.0).powf(layer.curve)
    } else {
        (now / layer.attack).min(1.0)
    }
}

struct Oscillator {
    /// In cycles, from 0 to 1. Single precision would drift enough to spoil a loop's seam.
    phase: f64,
    modulator: f64,
    /// The value of noise, or what is left of a tick.
    held: f32,
    rng: Rng,
}

impl Oscillator {
    /// `cycles` is the frequency as a share of the sample rate. `samples` start as zeros.
    fn fill(&mut self, layer: &Layer, cycles: f32, envelope: f32, samples: &mut [f32; STEP]) {
        let tone = cycles.min(0.45);
        match layer.wave {
            Wave::Sine => self.fill_tone(layer, tone, envelope, samples, sine),
            Wave::Triangle => self.fill_tone(layer, tone, envelope, samples, triangle),
            Wave::Saw => self.fill_tone(layer, tone, envelope, samples, |phase| saw(phase, tone)),
            Wave::Square => self.fill_tone(layer, tone, envelope, samples, |phase| {
                saw(phase, tone) - saw(wrap(phase + 0.5), tone)
            }),
            Wave::Noise => samples.fill_with(|| {
                self.phase -= f64::from(cycles.min(1.0));
                if self.phase < 0.0 {
                    (self.phase, self.held) = (self.phase + 1.0, self.rng.between(-1.0, 1.0));
                }
                self.held
            }),
            Wave::Crackle => samples.fill_with(|| {
                self.held = if self.held > 1e-4 { self.held * 0.975 } else { 0.0 };
                if self.rng.unit() < cycles {
                    self.held = self.rng.between(0.4, 1.0).powi(2);
                }
                if self.held > 0.0 { self.held * self.rng.between(-1.0, 1.0) } else { 0.0 }
            }),
        }
    }

    #[inline]
    fn fill_tone(
        &mut self,
        layer: &Layer,
        cycles: f32,
        envelope: f32,
        samples: &mut [f32; STEP],
        shape: impl Fn(f32) -> f32,
    ) {
        let (ratio, depth) = layer.fm.as_ref().map_or((0.0, 0.0), |fm| (fm.ratio, fm.depth));
        let depth = depth * envelope / TAU;
        let (phase, modulator) = (self.phase as f32, self.modulator as f32);
        // Separate plain loops over a whole step are ones that the compiler vectorises.
        let elapsed: [f32; STEP] = std::array::from_fn(|index| cycles * index as i32 as f32);
        if depth > 0.0 {
            for (bend, elapsed) in samples.iter_mut().zip(elapsed) {
                *bend = depth * sine(wrap(modulator + elapsed * ratio));
            }
        }
        for (sample, elapsed) in samples.iter_mut().zip(elapsed) {
            *sample = shape(wrap(phase + elapsed + *sample));
        }
        let elapsed = f64::from(cycles) * STEP as f64;
        self.phase = (self.phase + elapsed).fract();
        self.modulator = (self.modulator + elapsed * f64::from(ratio)).fract();
    }
}

/// The part of a cycle, from 0 to 1.
#[inline]
fn wrap(phase: f32) -> f32 {
    // Adding this rounds to a whole number, with no call to `floor`.
    const ROUNDER: f32 = 12_582_912.0;
    phase - (phase - 0.5 + ROUNDER - ROUNDER)
}

#[inline]
fn triangle(phase: f32) -> f32 {
    ((4.0 * phase - 1.0).abs() - 2.0).abs() - 1.0
}

/// The triangle wave, bent into a sine by its Taylor series. It is right to within 4e-6.
#[inline]
fn sine(phase: f32) -> f32 {
    let x = triangle(phase) * (TAU / 4.0);
    let square = x * x;
    let series = [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    x * ((((series[0] * square + series[1]) * square + series[2]) * square + series[3]) * square
        + series[4])
}

/// A rising ramp whose drop is rounded over two samples (PolyBLEP), which keeps aliasing down.
#[inline]
fn saw(phase: f32, cycles: f32) -> f32 {
    let after = (1.0 - phase / cycles).max(0.0);
    let before = (1.0 - (1.0 - phase) / cycles).max(0.0);
    2.0 * phase - 1.0 + after * after - before * before
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sine_is_a_sine() {
        for step in 0..=1000 {
            let phase = step as f32 / 1000.0;
            assert!((sine(phase) - (phase * TAU).sin()).abs() < 5e-6, "at {phase}");
        }
    }
}

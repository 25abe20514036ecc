//! What is done to the sum of a sound's layers: echo, clean ends, and matched loudness.

use super::filter::{Coefficients, StateVariable};
use super::{Echo, SAMPLE_RATE, Synth, frames_in};

/// The weighted RMS amplitude of a sound's loudest stretch: 16 dB below full scale.
const LOUDNESS: f32 = 0.16;

/// About as long as the ear sums a short sound over.
const LOUDNESS_SECONDS: f32 = 0.1;

/// A sound too brief or too deep to reach the loudness stops here.
const HIGHEST_PEAK: f32 = 0.85;

const CLOSING_SECONDS: f32 = 0.005;

pub(super) fn finish(synth: &Synth, mut samples: Vec<f32>) -> Vec<f32> {
    if let Some(echo) = &synth.echo {
        add_echo(echo, &mut samples);
    }
    let (mut filter, below_hearing) = (StateVariable::default(), high_pass(18.0));
    for block in samples.chunks_mut(256) {
        block.iter_mut().for_each(|sample| *sample = filter.next(*sample, &below_hearing).high);
        filter.settle();
    }
    let closing = frames_in(CLOSING_SECONDS).min(samples.len() / 2);
    for (from_end, sample) in samples.iter_mut().rev().take(closing).enumerate() {
        *sample *= from_end as f32 / closing as f32;
    }
    if let Some(period) = synth.period {
        let mut wrapped = vec![0.0; frames_in(period)];
        for turn in samples.chunks(wrapped.len()) {
            wrapped.iter_mut().zip(turn).for_each(|(sum, sample)| *sum += sample);
        }
        samples = wrapped;
    }
    let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    if peak > 1e-9 {
        let gain = synth.volume * (LOUDNESS / loudness(&samples)).min(HIGHEST_PEAK / peak);
        samples.iter_mut().for_each(|sample| *sample *= gain);
    }
    samples
}

fn high_pass(hertz: f32) -> Coefficients {
    Coefficients::new(hertz / SAMPLE_RATE as f32, 0.0)
}

fn add_echo(echo: &Echo, samples: &mut [f32]) {
    let (delay, mut dulled) = (frames_in(echo.delay), 0.0);
    for index in delay..samples.len() {
        dulled += (samples[index - delay] - dulled) * 0.5;
        samples[index] += dulled * echo.feedback;
    }
}

/// The RMS of the loudest stretch, with less of the bass and more of the treble, roughly as the
/// K-weighting of ITU-R BS.1770 has it.
fn loudness(samples: &[f32]) -> f32 {
    const PARTS: usize = 10;
    let (mut filter, bass_cut, mut dull) = (StateVariable::default(), high_pass(60.0), 0.0);
    let part = frames_in(LOUDNESS_SECONDS) / PARTS;
    let energy_of = |part: &[f32]| {
        filter.settle();
        part.iter().fold(0.0, |energy, sample| {
            let cut = filter.next(*sample, &bass_cut).high;
            // The small constant keeps silence out of the slow subnormal numbers.
            dull += (cut - dull) * 0.2 + 1e-15;
            energy + (cut + 0.6 * (cut - dull)).powi(2)
        })
    };
    let energies: Vec<f32> = samples.chunks(part).map(energy_of).collect();
    let stretches = energies.windows(PARTS.min(energies.len()));
    let most = stretches.map(|parts| parts.iter().sum()).fold(0.0, f32::max);
    (most / (part * PARTS) as f32).sqrt()
}

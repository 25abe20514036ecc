//! The synthesiser, and the sounds that are made with it.

use feel_kit::audio::synth::*;
use feel_kit::audio::{builtin, builtin_names};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::rig::{amplitude_at, assert_near, hertz, largest_step, peak};

const RATE: usize = SAMPLE_RATE as usize;

fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

/// Its samples at the rate that the rig measures at.
fn halved(synth: &Synth) -> Vec<f32> {
    synth.samples().into_iter().step_by(RATE / super::rig::RATE).collect()
}

#[test]
fn every_built_in_sound_is_clean_and_about_as_loud_as_the_others() {
    let promised =
        "hit sword sword_heavy explosion coin jump land dash heal level_up zap ice fire shot click";
    assert!(
        promised.split(' ').all(|name| builtin(name).is_some()) && builtin_names().count() >= 20
    );
    for name in builtin_names() {
        let synth = builtin(name).unwrap();
        synth.validate().unwrap();
        let mut samples = synth.samples();
        let (mean, last) = (samples.iter().sum::<f32>() / samples.len() as f32, samples.len() - 1);
        assert!(mean.abs() < 2e-4 && peak(&samples) <= 0.851, "{name}: offset {mean}");
        if synth.period.is_some() {
            let seam = (samples[0] - samples[last]).abs();
            assert!(seam < largest_step(&samples[1..200]), "{name}: seam {seam}");
        } else {
            assert!(samples[0] == 0.0 && peak(&samples[..3]) < 0.08, "{name} starts with a click");
            assert!(peak(&samples[last - 100..]) < 0.003, "{name} is cut short");
        }
        samples.resize(samples.len().max(RATE / 10), 0.0);
        let loudest = samples.windows(RATE / 10).step_by(RATE / 50).map(rms).fold(0.0, f32::max);
        let decibels = 20.0 * (loudest / synth.volume).log10();
        // Unweighted, so a hiss that is matched to the ear is some 5 dB below a thump.
        assert!((-21.5..-14.5).contains(&decibels), "{name}: {decibels} dB");
    }
}

#[test]
fn a_layer_has_its_pitch_slide_and_notes() {
    let sine = || layer(Wave::Sine).frequency(200.0).hold(0.4).decay(0.01);
    let slid = halved(&synth([sine().slide_to(800.0).slide(0.2)]));
    assert_near(hertz(&slid[2160..2640]), 400.0, 8.0);
    assert_near(hertz(&slid[5000..9000]), 800.0, 0.1);
    let tune = halved(&synth([sine().notes([0.0, 12.0]).gap(0.5).delay(0.1)]));
    assert_eq!(peak(&tune[..2400]), 0.0);
    assert_near(hertz(&tune[4000..11_000]), 200.0, 0.1);
    assert_near(hertz(&tune[16_000..23_000]), 400.0, 0.1);
    let swung = halved(&synth([sine().frequency(1000.0).vibrato(wobble(2.5, 12.0))]));
    assert_near(hertz(&swung[2300..2500]), 2000.0, 10.0);
}

#[test]
fn a_layer_has_its_envelope_tremolo_and_echo() {
    let sine = || layer(Wave::Sine).frequency(2000.0);
    let at = |samples: &[f32], seconds: f32| {
        peak(&samples[(seconds * RATE as f32) as usize - 12..][..24]) / peak(samples)
    };
    let shaped = synth([sine().attack(0.2).hold(0.2).decay(0.4).curve(2.0)]).samples();
    for (seconds, level) in [(0.1, 0.5), (0.3, 1.0), (0.6, 0.25)] {
        assert_near(at(&shaped, seconds), level, 0.01);
    }
    assert_near(at(&synth([sine().hold(1.0).tremolo(wobble(2.5, 0.8))]).samples(), 0.3), 0.2, 0.01);
    let echoed =
        synth([sine().frequency(1000.0).hold(0.05).decay(0.01)]).echo(echo(0.2).feedback(0.5));
    assert_near(at(&echoed.samples(), 0.22), 0.5, 0.02);
}

#[test]
fn waves_filters_drive_and_fm_give_their_harmonics() {
    let third = |layer: Layer| {
        let samples = halved(&synth([layer.frequency(200.0).hold(0.3)]));
        amplitude_at(600.0, &samples[2400..7200]) / amplitude_at(200.0, &samples[2400..7200])
    };
    assert!(third(layer(Wave::Sine)) < 1e-4);
    assert_near(third(layer(Wave::Triangle)), 1.0 / 9.0, 0.002);
    assert_near(third(layer(Wave::Square)), 1.0 / 3.0, 0.002);
    assert_near(third(layer(Wave::Saw)), 1.0 / 3.0, 0.002);
    assert!(third(layer(Wave::Sine).drive(10.0)) > 0.2);
    assert!(third(layer(Wave::Sine).fm(modulation(2.0, 1.0))) > 0.2);
    assert!(third(layer(Wave::Saw).filter(sweep(10_000.0).to(100.0)).slide(0.05)) < 0.05);
    assert!(third(layer(Wave::Saw).filter(sweep(2000.0).pass(Pass::High))) > 2.5);
    assert!(third(layer(Wave::Saw).filter(sweep(600.0).pass(Pass::Band).resonance(0.9))) > 4.0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn any_valid_layer_gives_bounded_samples(
        wave in proptest::sample::select(Wave::ALL),
        pass in proptest::sample::select(Pass::ALL),
        hertz in proptest::array::uniform4(prop_oneof![Just(1.0_f32), Just(20_000.0), 1.0_f32..20_000.0]),
        shares in proptest::array::uniform8(prop_oneof![Just(0.0_f32), Just(1.0), 0.0_f32..1.0]),
    ) {
        let mut only = layer(wave).frequency(hertz[0]).slide_to(hertz[1]).slide(shares[0] * 0.02)
            .filter(sweep(hertz[2]).to(hertz[3]).pass(pass).resonance(shares[1]))
            .notes([shares[2] * 96.0 - 48.0]).vibrato(wobble(500.0, shares[3] * 48.0))
            .attack(0.0002).decay(0.001 + shares[4] * 0.03).drive(shares[5] * 100.0);
        if !matches!(wave, Wave::Noise | Wave::Crackle) {
            only = only.fm(modulation(64.0, shares[6] * 64.0));
        }
        let sound = synth([only]).echo(echo(0.001).feedback(shares[7] * 0.9));
        let samples = sound.samples();
        prop_assert_eq!(samples.len(), (sound.seconds() * RATE as f32).round() as usize);
        prop_assert!(samples.iter().all(|sample| sample.abs() <= 0.851));
    }
}

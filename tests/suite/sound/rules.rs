//! The rules that every part of feel keeps.

use feel::{Interval, Rng};
use feel_kit::prelude::*;

use super::rig::*;

fn busy_cue() -> Cue {
    let varied = sound(["tone", "high", "hit"]).speed(2.0..=6.0).combo(combo()).on_end("over");
    let held = parallel((sound("charge").fade_out(0.05), duck().channel("sfx"), rumble()));
    overlapping(parallel((
        looped(varied).gap(0.07),
        state(held).attack(0.1).release(0.05),
        sound("coin").once(true),
        low_pass().duration(0.2),
        slow_motion().duration(0.1),
    )))
}

/// Plays, releases and stops at random for a second.
fn churn(rig: &mut Rig, cue: CueId, heard: &mut [[f32; 2]]) {
    let (mut rng, mut handles) = (Rng::new(1), [Handle::default(); 8]);
    for frame in heard.chunks_mut(RATE / 100) {
        let handle = &mut handles[rng.below(8) as usize];
        if rng.unit() < 0.5 {
            rig.kit.release(*handle);
        } else {
            rig.kit.stop(*handle);
        }
        *handle = rig.kit.play(cue, at([rng.between(-900.0, 900.0), 0.0]));
        rig.recorder.render(frame);
        rig.kit.update(0.01);
        std::hint::black_box(rig.kit.rumble());
    }
    rig.kit.stop_all();
}

fn warm_rig() -> (Rig, CueId, Vec<[f32; 2]>) {
    let (mut rig, mut heard) = (Rig::new(), vec![[0.0; 2]; RATE]);
    rig.kit.set_listener([0.0, 0.0]);
    let cue = rig.kit.define("busy", busy_cue()).unwrap();
    churn(&mut rig, cue, &mut heard);
    (rig, cue, heard)
}

#[test]
fn once_warm_neither_the_game_nor_the_mixer_allocates() {
    let (mut rig, cue, mut heard) = warm_rig();
    let started = rig.kit.audio().counts().started;
    assert_eq!(allocation_counter::measure(|| churn(&mut rig, cue, &mut heard)).count_total, 0);
    assert!(rig.kit.audio().counts().started > started + 100);
}

#[test]
fn the_same_seed_and_calls_give_the_same_samples() {
    let heard = warm_rig().2;
    assert!(peak(heard.as_flattened()) > 0.1);
    assert!(heard == warm_rig().2);
}

#[test]
fn a_sound_ends_at_the_same_time_at_any_frame_rate() {
    for fps in [7.0, 24.0, 60.0, 240.0] {
        let mut rig = Rig::new();
        let ending = sound("tone").on_end("over");
        rig.play("cue", delay(0.11).effect(ending));
        rig.kit.time_mut().request(scale_by(0.5).lasting(0.5)).unwrap();
        let frames = (1..).find(|_| {
            rig.kit.update(1.0 / fps);
            rig.calls("over") > 0
        });
        // The first half second of real time counts as a quarter.
        assert_eq!(frames, Some((1.36 * fps).ceil() as u32), "at {fps} fps");
    }
}

#[test]
fn computed_fields_cannot_poison_the_mix() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 0.0, f32::MAX] {
        let mut rig = Rig::new();
        rig.kit.set_listener([-f32::MAX, 0.0]);
        let number = || computed(move |_| bad);
        let speed = computed(move |_| Interval { min: bad, max: 1.0 });
        let wild = || sound("tone").speed(speed.clone()).pitch(number()).pan(number());
        let cue =
            rig.kit.define("cue", parallel((wild().volume(number()), state(wild())))).unwrap();
        rig.kit.play(cue, at([f32::MAX, f32::MAX]));
        rig.kit.play(cue, on(1).at([-f32::MAX, 0.0]).intensity(1e9));
        rig.play("duck", duck().amount(number()));
        rig.play("low_pass", low_pass().cutoff(number()));
        rig.play("rumble", rumble().low(number()));
        assert!(rig.run_stereo(0.1).as_flattened().iter().all(|sample| sample.abs() < 0.96));
        assert!((0.0..=1.0).contains(&rig.kit.rumble().low));
    }
}

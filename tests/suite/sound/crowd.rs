//! Many sounds at once.

use feel_kit::audio::{AudioSettings, builtin_names};
use feel_kit::prelude::*;

use super::rig::*;

fn with_voices(voices: usize) -> Rig {
    let mut rig = Rig::new();
    rig.kit.audio_mut().set_settings(AudioSettings { voices, ..Default::default() }).unwrap();
    rig
}

#[track_caller]
fn assert_unclipped(heard: &[[f32; 2]]) {
    assert!(heard.as_flattened().iter().all(|sample| sample.abs() <= 0.9501));
}

#[test]
fn three_hundred_of_one_sound_leave_room_for_a_priority_sound() {
    // Without and with notes of their own, which keep them from merging.
    for spread in [0.0, 0.001] {
        let mut rig = with_voices(16);
        let each = sound("tone").pitch(param("value", 0.0)).max_voices(256_u32);
        let cue = rig.kit.define("crowd", overlapping(each)).unwrap();
        for index in 0..300 {
            rig.kit.play(cue, on(index).value(index as f32 * spread));
        }
        rig.play("alarm", sound("high").priority(1.0));
        let counts = rig.kit.audio().counts();
        let expected = if spread == 0.0 { (2, 299, 0, 0) } else { (16, 0, 284, 1) };
        assert_eq!((counts.voices, counts.merged, counts.dropped, counts.stolen), expected);

        let heard = rig.run_stereo(0.3);
        assert_unclipped(&heard);
        let left = Vec::from_iter(heard.iter().map(|frame| frame[0]));
        assert!(peak(&left) > 0.9, "the limiter should have been needed");
        assert!(amplitude_at(4000.0, &left) > if spread == 0.0 { 0.35 } else { 0.05 });
    }
}

#[test]
fn identical_starts_in_one_frame_are_one_slightly_louder_voice() {
    for (plays, gain) in [(1, 1.0), (2, 1.15), (300, 1.45)] {
        let mut rig = Rig::new();
        let cue = rig.kit.define("cue", sound("flat").speed(0.9..=1.1)).unwrap();
        let handles = Vec::from_iter((0..plays).map(|owner| rig.kit.play(cue, on(owner))));
        assert_near(rig.gain_after(0.01), gain, 1e-5);
        assert_eq!(rig.kit.audio().counts().started, 1);
        // It lasts as long as any of them wants it.
        handles[1..].iter().for_each(|handle| assert!(rig.kit.stop(*handle)));
        assert_near(rig.gain_after(0.05), gain, 1e-5);
        rig.kit.stop(handles[0]);
        assert_eq!(rig.gain_after(0.02), 0.0);
    }
}

#[test]
fn a_chord_and_starts_in_different_frames_do_not_merge() {
    let mut rig = Rig::new();
    rig.play("chord", overlapping(parallel((sound("tone"), sound("tone").speed(1.5)))));
    let heard = rig.run(0.1);
    assert!(amplitude_at(200.0, &heard) > 0.4 && amplitude_at(300.0, &heard) > 0.4);
    rig.kit.play("chord", ());
    assert_eq!(rig.kit.audio().counts().voices, 4);
}

#[test]
fn a_long_frame_starts_a_loop_of_sounds_once() {
    let mut rig = Rig::new();
    rig.play("cue", looped(sound(["flat", "tone", "high"])).gap(0.02));
    rig.kit.update(0.2);
    assert_eq!(rig.kit.audio().counts().started, 2);
}

#[test]
fn one_alias_keeps_to_its_cap_and_stealing_makes_no_click() {
    let mut rig = Rig::new();
    // A cut in any of these would be at the top of its wave.
    let swell = Vec::from_iter((0..RATE).map(|index| 0.3 * (index as f32 / 200.0).min(1.0)));
    rig.kit.load_sound_bytes("swell", &wav(&swell)).unwrap();
    let cue = rig.kit.define("cue", overlapping(sound("swell").max_voices(2_u32))).unwrap();
    let mut heard = Vec::new();
    for _ in 0..10 {
        rig.kit.play(cue, ());
        heard.extend(rig.run(0.03));
    }
    let counts = rig.kit.audio().counts();
    assert_eq!((counts.voices, counts.started, counts.stolen), (2, 10, 8));
    assert_near(*heard.last().unwrap(), 0.6, 1e-5);
    assert!(largest_step(&heard) < 0.003);
}

#[test]
fn a_crowd_takes_neither_a_priority_voice_nor_the_music() {
    let mut rig = with_voices(3);
    rig.play("speech", sound("tone").priority(5.0).volume(0.1));
    rig.play("music", sound("flat").channel("music").volume(0.1));
    for name in builtin_names().take(10) {
        rig.play(name, sound(name));
        rig.run(0.02);
        assert!(["tone", "flat", name].iter().all(|alias| rig.kit.audio().is_playing(alias)));
    }
    let faint = rig.play("faint", sound("high").priority(-1.0));
    assert_eq!((rig.kit.is_active(faint), rig.kit.audio().counts().dropped), (false, 1));
}

#[test]
fn a_loop_that_loses_its_voice_holds_its_state_and_comes_back() {
    let mut rig = with_voices(1);
    rig.play("hum", sequence((state(sound("flat")), call("fired"))));
    rig.run(0.05);
    rig.play("alarm", sound("high").speed(8.0).priority(1.0));
    rig.run(0.05);
    assert!(!rig.kit.audio().is_playing("flat"));
    assert_eq!((rig.gain_after(0.2), rig.calls("fired")), (1.0, 0));
}

#[test]
fn the_limiter_keeps_the_wave_and_lets_go_exactly() {
    let mut rig = Rig::new();
    let quiet = sound("flat").volume(0.02).speed(0.5);
    rig.play("quiet", quiet);
    let before = rig.gain_after(0.02);
    let loud = ["a", "b", "c", "d"].map(|name| rig.play(name, sound("tone").channel(name)));
    let heard = rig.run(0.3).split_off(RATE / 10);
    assert_near(peak(&heard), 0.95, 0.002);
    // Clipping by as much would put a fifth of the amplitude in the third harmonic.
    assert!(amplitude_at(600.0, &heard) < 0.002);
    loud.into_iter().for_each(|handle| assert!(rig.kit.stop(handle)));
    assert_eq!(rig.gain_after(0.6), before);
}

#[test]
fn every_built_in_sound_at_once_does_not_clip() {
    let mut rig = with_voices(64);
    for name in builtin_names() {
        rig.play(name, sound(name).pan(1.0));
    }
    assert_unclipped(&rig.run_stereo(0.3));
}

#[test]
fn settings_out_of_range_are_refused_and_fewer_voices_apply_at_once() {
    let mut rig = Rig::new();
    rig.play("cue", parallel((sound("tone"), sound("high").priority(1.0), sound("flat"))));
    let audio = rig.kit.audio_mut();
    let error = audio.set_settings(AudioSettings { voices: 0, slowest: 0.5 }).unwrap_err();
    assert_eq!(error.to_string(), "voices: must be from 1 to 256, but is 0");
    assert!(audio.set_settings(AudioSettings { voices: 1, slowest: f32::NAN }).is_err());
    audio.set_settings(AudioSettings { voices: 1, slowest: 0.5 }).unwrap();
    assert!(audio.counts().voices == 1 && audio.is_playing("high"));
}

//! When a sound starts, and what ends it.

use feel_kit::prelude::*;

use super::rig::*;

#[test]
fn a_sound_is_heard_before_the_next_update() {
    let mut rig = Rig::new();
    rig.play("cue", sound("flat"));
    let mut heard = [[0.0; 2]; 100];
    rig.recorder.render(&mut heard);
    assert_eq!(heard.iter().position(|frame| *frame == [LEVEL; 2]), Some(64));
}

#[test]
fn a_cue_lives_until_its_sound_ends_and_never_stops_it() {
    let mut rig = Rig::new();
    let handle = rig.play("cue", sequence((sound("tone").on_end("over"), call("next"))));
    assert_eq!(rig.calls("next"), 1);
    assert_near(peak(&rig.run(0.99)[RATE / 2..]), LEVEL, 0.001);
    assert_eq!(rig.calls("over"), 0);
    rig.run(0.01);
    assert_eq!(rig.calls("over"), 1);
    assert!(rig.kit.is_active(handle));
    rig.kit.update(0.0);
    assert!(!rig.kit.is_active(handle));
    assert_eq!(rig.kit.audio().counts().stopped, 0);
}

#[test]
fn release_and_stop_each_end_the_sound_once_without_a_click() {
    for releases in [true, false] {
        let mut rig = Rig::new();
        let handle = rig.play("cue", sound("flat").on_end("over"));
        let mut heard = rig.run(0.1).split_off(RATE / 20);
        if releases {
            rig.kit.release(handle);
        } else {
            rig.kit.stop(handle);
        }
        assert!(!rig.kit.is_active(handle));
        heard.extend(rig.run(0.02));
        assert!(largest_step(&heard) < 0.005);
        assert_eq!(peak(&rig.run(0.1)), 0.0);
        assert_eq!((rig.kit.audio().counts().stopped, rig.calls("over")), (1, 0));
    }
}

#[test]
fn a_released_loop_of_sounds_fades_them_all_and_waits() {
    for once in [false, true] {
        let mut rig = Rig::new();
        // The first of these ends in mid-fade.
        rig.kit.load_sound_bytes("short", &wav(&[0.2; RATE / 4])).unwrap();
        let fading = sound("short").fade_out(0.2).once(once).on_end("over");
        let handle = rig.play("cue", looped(fading).gap(0.1));
        rig.run(0.11);
        assert_eq!(rig.kit.audio().counts().voices, if once { 1 } else { 2 });
        let full = rig.gain_after(0.01);
        rig.kit.release(handle);
        // The fade runs on real time, while the cue's clock is slowed.
        rig.kit.time_mut().request(freeze_for(1.0)).unwrap();
        assert_near(rig.gain_after(0.1) / full, 0.5, 0.03);
        assert!(rig.kit.is_active(handle));
        rig.run(0.1);
        assert_eq!(rig.kit.is_active(handle), !once);
        rig.kit.update(0.0);
        assert!(!rig.kit.is_active(handle));
        assert_eq!((rig.gain_after(0.01), rig.calls("over")), (0.0, 0));
    }
}

#[test]
fn a_fade_runs_out_smoothly_after_the_owner_and_the_level_are_gone() {
    let mut rig = Rig::new();
    let cue = rig.kit.define("cue", sound("tone").fade_out(0.2)).unwrap();
    let handle = rig.kit.play(cue, on(1));
    let mut heard = rig.run(0.1);
    rig.kit.remove_target(1);
    rig.kit.clear_level();
    assert!(!rig.kit.is_active(handle));
    heard.extend(rig.run(0.25));
    let around = |seconds: f32| peak(&heard[(seconds * RATE as f32) as usize..][..RATE / 200]);
    assert_near(around(0.15), LEVEL * 0.75, 0.01);
    assert_near(around(0.25), LEVEL * 0.25, 0.01);
    assert_eq!(around(0.31), 0.0);
    assert!(largest_step(&heard) < TONE_STEP);
}

#[test]
fn a_fade_goes_on_through_a_pause() {
    let mut rig = Rig::new();
    let handle = rig.play("cue", sound("flat").fade_out(0.2));
    rig.run(0.05);
    rig.kit.release(handle);
    rig.kit.time_mut().set_paused(true);
    rig.run(0.22);
    rig.kit.time_mut().set_paused(false);
    assert_eq!((peak(&rig.run(0.1)), rig.kit.is_active(handle)), (0.0, false));
}

#[test]
fn a_sound_with_its_own_lifetime_outlives_its_owner() {
    let mut rig = Rig::new();
    let lasting = sound("tone").lifetime(SoundLifetime::Sound).on_end("over");
    let destroy = call_fn("destroy", |context| context.remove_target(1));
    let cue = rig.kit.define("cue", sequence((lasting, destroy))).unwrap();
    let handle = rig.kit.play(cue, on(1));
    assert!(!rig.kit.is_active(handle));
    rig.kit.clear_level();
    assert_near(peak(&rig.run(1.1)[RATE * 9 / 10..]), LEVEL, 0.001);
    assert_eq!((rig.kit.audio().counts().stopped, rig.calls("over")), (0, 1));
}

#[test]
fn a_released_cue_waits_for_a_sound_with_its_own_lifetime() {
    let mut rig = Rig::new();
    let handle = rig.play("cue", sound("flat").lifetime(SoundLifetime::Sound));
    rig.kit.release(handle);
    assert_eq!((rig.gain_after(1.9), rig.kit.is_active(handle)), (1.0, true));
}

#[test]
fn a_shared_sound_plays_on_while_anything_holds_it() {
    for held_by_game in [false, true] {
        let mut rig = Rig::new();
        if held_by_game {
            assert!(rig.kit.audio_mut().play_once("flat", "sfx").unwrap());
        } else {
            let first = rig.play("p", sound("flat").once(true).lifetime(SoundLifetime::Sound));
            rig.kit.stop(first);
        }
        let second = rig.play("q", sound("flat").once(true).volume(0.3).fade_out(0.2));
        rig.kit.release(second);
        assert!(!rig.kit.is_active(second));
        assert_eq!((rig.gain_after(0.25), rig.kit.audio().counts().voices), (1.0, 1));
    }
}

#[test]
fn the_last_to_leave_a_shared_sound_fades_it_and_it_cannot_be_joined_then() {
    let mut rig = Rig::new();
    let first = rig.play("p", sound("flat").once(true));
    rig.run(0.05);
    let second = rig.play("q", sound("flat").once(true).fade_out(0.2));
    rig.kit.stop(first);
    assert_eq!(rig.gain_after(0.05), 1.0);
    rig.kit.stop(second);
    assert_near(rig.gain_after(0.1), 0.5, 0.03);
    rig.kit.play("p", ());
    assert_eq!(rig.kit.audio().counts().voices, 2);
    assert_eq!(rig.gain_after(0.15), 1.0);
}

#[test]
fn stopping_a_channel_or_unloading_cuts_any_sound() {
    let mut rig = Rig::new();
    rig.play("shot", sound("flat").lifetime(SoundLifetime::Sound).on_end("over"));
    rig.play("hum", state(sound("tone")));
    rig.play("music", sound("high").channel("music"));
    rig.run(0.05);
    rig.kit.audio_mut().stop_channel("sfx");
    rig.run(0.45);
    let heard = rig.run(0.05);
    assert_near(amplitude_at(4000.0, &heard), 0.7 * LEVEL, 0.001);
    assert!(amplitude_at(0.0, &heard) + amplitude_at(200.0, &heard) < 0.001);
    assert!(rig.kit.audio().is_playing("high") && rig.kit.audio_mut().unload("high"));
    rig.run(0.02);
    assert_eq!((peak(&rig.run(0.05)), rig.calls("over")), (0.0, 0));
}

#[test]
fn volume_is_linear_and_intensity_cannot_push_it_past_one() {
    for (intensity, channel, gain) in [(1.0, "sfx", 0.5), (4.0, "own", 1.0), (0.5, "music", 0.175)]
    {
        let mut rig = Rig::new();
        let cue = rig.kit.define("cue", sound("flat").volume(0.5).channel(channel)).unwrap();
        rig.kit.play(cue, on(1).intensity(intensity));
        assert_near(rig.gain_after(0.01), gain, 1e-6);
    }
}

#[test]
fn an_unknown_sound_is_reported_once_and_the_cue_goes_on() {
    let mut rig = Rig::new();
    let handle = rig.play("cue", sequence((sound("explosoin"), call("next"))));
    rig.kit.play("cue", ());
    assert_eq!((rig.kit.is_active(handle), rig.calls("next")), (false, 2));
    let expected = "cue `cue`: unknown sound `explosoin`; did you mean `explosion`?";
    assert_eq!(rig.reports.lines(), [expected]);
}

#[test]
fn fields_that_contradict_each_other_are_refused() {
    let lasting = || sound("hit").lifetime(SoundLifetime::Sound);
    let faulty: [(Node, &str); 6] = [
        (lasting().fade_out(0.1).into(), "sound.fade_out"),
        (state(lasting()).into(), "sound.lifetime"),
        (state(sound("hit").on_end("over")).into(), "sound.on_end"),
        (sound("hit").bend(3.0).into(), "sound.bend"),
        (sound([""; 0]).into(), "sound.alias"),
        (sound("hit").speed(0.0).into(), "sound.speed"),
    ];
    for (node, path) in faulty {
        let error = Kit::headless().define("cue", node).unwrap_err();
        assert!(error.path.ends_with(path), "{error}");
    }
}

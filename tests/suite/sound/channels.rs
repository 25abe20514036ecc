//! Channel volumes, `duck` and `low_pass`.

use feel_kit::audio::Channel;
use feel_kit::prelude::*;

use super::rig::*;

fn with_music() -> Rig {
    let mut rig = Rig::new();
    rig.play("music", state(sound("flat").channel("music")));
    rig
}

#[test]
fn a_stopped_duck_returns_exactly_to_its_level_without_a_click() {
    let mut rig = with_music();
    let level = rig.gain_after(0.05);
    let handle = rig.play("duck", duck().amount(0.8).duration(1.0).peak_at(0.1));
    let mut heard = rig.run(0.13);
    assert_near(heard.last().unwrap() / LEVEL, level * 0.2, 0.01);
    rig.kit.stop(handle);
    heard.extend(rig.run(0.04));
    assert!(largest_step(&heard) < 0.001);
    assert!(rig.run(0.1).iter().all(|sample| *sample == level * LEVEL));
}

#[test]
fn the_deepest_duck_decides_and_the_volume_can_change_under_it() {
    let mut rig = with_music();
    let shallow = rig.play("shallow", state(duck().amount(0.5)));
    let deep = rig.play("deep", state(duck().amount(0.75)));
    rig.play("elsewhere", state(duck().amount(1.0).channel("sfx")));
    assert_eq!(rig.gain_after(0.05), 0.7 * 0.25);
    rig.kit.audio_mut().set_volume("music", 0.5);
    rig.kit.release(deep);
    assert_eq!(rig.gain_after(0.05), 0.25);
    rig.kit.release(shallow);
    assert_eq!(rig.gain_after(0.05), 0.5);
    rig.play("all", state(duck().amount(0.5).channel("master")));
    rig.kit.audio_mut().set_volume("master", 0.5);
    assert_eq!(rig.gain_after(0.05), 0.125);
}

#[test]
fn a_pause_lifts_the_worlds_duck_but_not_a_menus() {
    let mut rig = with_music();
    rig.play("world", state(duck().amount(1.0)));
    rig.kit.time_mut().set_paused(true);
    assert_eq!(rig.gain_after(0.05), 0.7);
    rig.play("menu", cue(state(duck().amount(0.5))).clock(Clock::Ui));
    assert_eq!(rig.gain_after(0.05), 0.35);
    rig.kit.time_mut().set_paused(false);
    assert_eq!(rig.gain_after(0.05), 0.0);
}

#[test]
fn a_low_pass_cuts_the_highs_and_leaves_no_trace() {
    let [mut filtered, mut plain] = [(); 2].map(|()| {
        let mut rig = Rig::new();
        rig.play("both", parallel((sound("tone").volume(0.5), sound("high").volume(0.5))));
        rig
    });
    let mild = filtered.play("mild", state(low_pass().cutoff(4000.0)));
    let strong = filtered.play("strong", state(low_pass().cutoff(500.0)));
    let heard = filtered.run(0.2).split_off(RATE / 10);
    assert_near(amplitude_at(200.0, &heard), 0.25, 0.005);
    assert!(amplitude_at(4000.0, &heard) < 0.25 / 60.0);
    filtered.kit.stop(strong);
    let heard = filtered.run(0.2).split_off(RATE / 10);
    assert_near(amplitude_at(4000.0, &heard), 0.25 / 2_f32.sqrt(), 0.005);

    filtered.kit.stop(mild);
    filtered.run(0.08);
    plain.run(0.48);
    assert_eq!(filtered.run(0.1), plain.run(0.1));
}

#[test]
fn a_low_pass_sweeps_without_a_click() {
    let mut rig = Rig::new();
    rig.play("tone", sound("tone"));
    let mut heard = rig.run(0.05);
    let handle = rig.play("muffle", state(low_pass().cutoff(100.0).channel("sfx")));
    heard.extend(rig.run(0.2));
    assert!(peak(&heard[RATE / 5..]) < LEVEL / 3.0);
    rig.kit.stop(handle);
    heard.extend(rig.run(0.1));
    assert!(largest_step(&heard) < 1.2 * TONE_STEP, "{}", largest_step(&heard));
}

#[test]
fn nothing_is_left_applied_whenever_a_cue_is_cut_short() {
    let effect = parallel((
        sound("tone").fade_out(0.02),
        state(parallel((sound("high"), duck(), low_pass(), rumble()))).attack(0.05),
        duck().duration(0.1),
        delay(0.03).effect(low_pass().duration(0.1)),
    ));
    let mut rig = with_music();
    let level = rig.gain_after(0.05);
    let cue = rig.kit.define("cue", effect).unwrap();
    for (frames, removes) in (0..15).flat_map(|frames| [(frames, true), (frames, false)]) {
        let handle = rig.kit.play(cue, on(1));
        rig.run(frames as f32 * 0.01);
        if removes {
            rig.kit.remove_target(1);
        } else {
            rig.kit.stop(handle);
        }
        let events = std::iter::from_fn(|| rig.kit.next_event());
        let ends = events.filter(|it| it.handle == handle && it.kind != EventKind::Started);
        assert_eq!(ends.count(), 1);
        assert_eq!(rig.kit.rumble_of(1), Motors::default());
        // The limiter has been needed, and takes this long to let go.
        rig.run(0.45);
        assert!(rig.run(0.02).iter().all(|sample| *sample == level * LEVEL), "after {frames}");
        assert_eq!(rig.kit.audio().counts().voices, 1);
    }
}

#[test]
fn a_channel_can_opt_out_of_slow_motion() {
    let mut rig = Rig::new();
    rig.kit.audio_mut().set_channel("speech", Channel { follows_time: false, ..Channel::IN_WORLD });
    rig.kit.time_mut().set_base_scale(0.5).unwrap();
    rig.play("line", sound("tone").channel("speech"));
    assert_near(hertz(&rig.run(0.1)), 200.0, 0.1);
}

#[test]
fn bad_volumes_listeners_and_too_many_channels_are_reported_and_harmless() {
    let mut rig = with_music();
    rig.kit.audio_mut().set_volume("music", f32::NAN);
    assert_eq!(rig.gain_after(0.05), 0.7);
    rig.kit.audio_mut().set_volume("music", f32::INFINITY);
    rig.kit.set_listener([f32::NAN, 0.0]);
    assert_eq!((rig.gain_after(0.05), rig.kit.audio().listener()), (1.0, None));
    (0..20).for_each(|index| rig.kit.audio_mut().set_volume(&format!("extra{index}"), 0.0));
    rig.play("cue", sound("flat").volume(0.5).channel("extra19"));
    assert_eq!(rig.gain_after(0.05), 1.5);
    assert_eq!(rig.reports.lines().len(), 3);
}

#[test]
fn the_comfort_scale_reaches_new_and_playing_sounds_and_keeps_their_lengths() {
    let mut rig = Rig::new();
    let scaled = |sound| feel::Comfort { sound, rumble: sound, ..feel::Comfort::FULL };
    rig.kit.set_comfort(scaled(0.5));
    let cue = rig.kit.define("cue", parallel((sound("flat"), state(rumble())))).unwrap();
    rig.kit.play(cue, on(1).intensity(1.5));
    assert_eq!(rig.gain_after(0.01), 0.5);
    assert_near(rig.kit.rumble().low, 0.45, 1e-6);
    rig.kit.set_comfort(scaled(0.25));
    assert_eq!(rig.gain_after(0.05), 0.25);

    rig.kit.set_comfort(scaled(0.0));
    rig.play("muted", sound("tone").on_end("over"));
    assert_eq!((rig.gain_after(0.99), rig.kit.rumble().low, rig.calls("over")), (0.0, 0.0, 0));
    assert_eq!((rig.gain_after(0.01), rig.calls("over")), (0.0, 1));
}

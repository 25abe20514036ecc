//! Which sound plays, how high, and from where.

use feel_kit::prelude::*;

use super::rig::*;

#[test]
fn a_list_never_gives_the_same_sound_twice_running() {
    const NAMES: [&str; 3] = ["hit", "coin", "jump"];
    let mut kit = Kit::headless();
    let cue = kit.define("cue", sound(NAMES)).unwrap();
    let picks = Vec::from_iter((0..60).map(|_| {
        kit.play(cue, ());
        NAMES.iter().position(|name| kit.audio().is_playing(name)).unwrap()
    }));
    assert!(picks.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(
        picks.windows(3).any(|run| run[0] == run[2])
            && picks.windows(3).any(|run| run[0] != run[2])
    );
}

#[test]
fn speed_and_pitch_change_both_note_and_length() {
    let mut rig = Rig::new();
    let cue = rig.kit.define("cue", sound("tone").speed(2.0).pitch(param("up", 0.0))).unwrap();
    let handle = rig.kit.play(cue, on(1).param("up", 12.0));
    assert_near(hertz(&rig.run(0.24)), 800.0, 0.5);
    rig.run(0.02);
    assert_eq!((peak(&rig.run(0.02)), rig.kit.is_active(handle)), (0.0, false));
}

#[test]
fn a_range_of_speeds_is_drawn_from() {
    let mut rig = Rig::new();
    let cue = rig.kit.define("cue", sound("tone").speed(1.0..=2.0)).unwrap();
    let notes = Vec::from_iter((0..20).map(|_| {
        rig.kit.play(cue, ());
        hertz(&rig.run(0.05)[RATE / 50..])
    }));
    assert!(notes.iter().all(|note| (199.0..401.0).contains(note)), "{notes:?}");
    assert!(notes.iter().any(|note| *note < 250.0) && notes.iter().any(|note| *note > 350.0));
}

#[test]
fn a_combo_climbs_to_its_top_and_starts_over_after_a_rest() {
    let mut rig = Rig::new();
    let climbing = sound("tone").combo(combo().step(12.0).steps(2_u32).window(0.2));
    let cue = rig.kit.define("cue", climbing).unwrap();
    for (seconds, note) in [(0.1, 200.0), (0.1, 400.0), (0.1, 800.0), (0.22, 800.0), (0.1, 200.0)] {
        // The plays of one frame are one step.
        rig.kit.play(cue, ());
        rig.kit.play(cue, ());
        assert_near(hertz(&rig.run(seconds)[RATE / 50..]), note, 1.0);
    }
}

#[test]
fn a_held_sound_loops_and_follows_its_level() {
    let mut rig = Rig::new();
    rig.kit.load_sound_bytes("cycle", &tone(200.0, 0.05)).unwrap();
    let handle = rig.play("cue", state(sound("cycle").bend(12.0)).attack(2.0).release(0.3));
    let mut heard = rig.run(2.5);
    let halfway = &heard[RATE..][..RATE / 20];
    assert_near(peak(halfway), LEVEL / 2.0, 0.01);
    assert_near(hertz(halfway), 200.0 / 2_f32.sqrt(), 3.0);
    let held = &heard[RATE * 23 / 10..];
    assert_near(peak(held), LEVEL, 0.001);
    assert_near(hertz(held), 200.0, 0.05);

    rig.kit.release(handle);
    heard.extend(rig.run(0.33));
    assert!(largest_step(&heard) < TONE_STEP);
    assert_eq!((peak(&rig.run(0.02)), rig.kit.is_active(handle)), (0.0, false));
}

#[test]
fn a_held_sound_fades_out_after_an_instant_release() {
    let mut rig = Rig::new();
    let handle = rig.play("cue", state(sound("flat").fade_out(0.2)));
    rig.run(0.1);
    rig.kit.release(handle);
    assert_near(rig.gain_after(0.1), 0.5, 0.03);
}

#[test]
fn the_loudest_holder_sets_a_shared_loop() {
    let mut rig = Rig::new();
    let cue = rig.kit.define("torch", state(sound("flat").once(true))).unwrap();
    let handles = [0.2, 0.8, 0.4].map(|it| rig.kit.play(cue, on((it * 10.0) as u64).intensity(it)));
    assert_eq!((rig.gain_after(0.1), rig.kit.audio().counts().voices), (0.8, 1));
    rig.kit.stop(handles[1]);
    assert_eq!(rig.gain_after(0.1), 0.4);
}

#[test]
fn effects_follow_slow_motion_while_music_and_menus_do_not() {
    for (channel, slowed) in [("sfx", 100.0), ("music", 200.0), ("ui", 200.0)] {
        let mut rig = Rig::new();
        rig.kit.load_sound_bytes("long", &tone(200.0, 2.0)).unwrap();
        rig.play("sound", sound("long").channel(channel));
        let mut heard = rig.run(0.1);
        rig.play("slow", slow_motion().scale(0.5).duration(1.0));
        heard.extend(rig.run(1.4));
        assert_near(hertz(&heard[RATE / 2..RATE]), slowed, 0.01);
        assert_near(hertz(&heard[RATE * 12 / 10..]), 200.0, 0.01);
        let gliding = hertz(&heard[RATE * 12 / 100..RATE * 15 / 100]);
        assert!(slowed == 200.0 || (120.0..180.0).contains(&gliding), "{gliding}");
        assert!(largest_step(&heard) < TONE_STEP);
    }
}

#[test]
fn slow_motion_lengthens_the_cue_as_it_does_the_sound_and_has_a_floor() {
    let mut rig = Rig::new();
    rig.kit.time_mut().set_base_scale(0.01).unwrap();
    let handle = rig.play("cue", sound("tone").speed(4.0));
    assert_near(hertz(&rig.run(0.99)), 200.0, 0.01);
    assert!(rig.kit.is_active(handle));
    rig.run(0.03);
    assert!(!rig.kit.is_active(handle));
}

#[test]
fn an_impact_is_heard_during_its_own_hit_stop() {
    for clock in [Clock::Effects, Clock::Owner] {
        let mut rig = Rig::new();
        rig.play("cue", cue(parallel((hit_stop().duration(0.08), sound("tone")))).clock(clock));
        let heard = rig.run(0.07);
        assert!(rig.kit.time().is_frozen());
        assert_near(peak(&heard[RATE / 20..]), LEVEL, 0.001);
        assert_near(hertz(&heard), 200.0, 0.1);
    }
}

#[test]
fn a_pause_holds_effects_where_they_are_and_leaves_music_playing() {
    let mut rig = Rig::new();
    let handle = rig.play("effect", sound("tone"));
    let mut heard = rig.run(0.5);
    rig.kit.time_mut().set_paused(true);
    heard.extend(rig.run(0.03));
    assert_eq!(peak(&rig.run(1.0)), 0.0);
    let music = rig.play("music", sound("flat").channel("music"));
    let menu = rig.play("menu", cue(sound("flat").volume(0.1)).clock(Clock::Ui));
    assert_near(rig.gain_after(0.05), 0.8, 1e-6);
    assert!(rig.kit.stop(music) && rig.kit.stop(menu));
    rig.run(0.02);

    rig.kit.time_mut().set_paused(false);
    heard.extend(rig.run(0.48));
    assert!(rig.kit.is_active(handle) && peak(&heard[heard.len() - 200..]) > 0.49);
    heard.extend(rig.run(0.04));
    assert!(!rig.kit.is_active(handle) && largest_step(&heard) < TONE_STEP);
}

fn sides_at(space: Space, position: [f32; 2], leaf: impl Into<Cue>) -> [f32; 2] {
    let mut rig = Rig::new();
    rig.kit.set_space(space).unwrap();
    rig.kit.set_listener([100.0, 0.0]);
    let cue = rig.kit.define("cue", leaf).unwrap();
    rig.kit.play(cue, at(position));
    rig.run_stereo(0.02).last().unwrap().map(|sample| sample / LEVEL)
}

#[test]
fn position_pans_at_constant_power_and_fades_with_distance() {
    let sides = |position| sides_at(Space::PIXELS, position, sound("flat"));
    assert_eq!(sides([100.0, 300.0]), [1.0, 1.0]);
    let [left, right] = sides([500.0, 0.0]);
    assert!(right > 1.5 * left);
    assert_near(left * left + right * right, 2.0, 1e-5);
    assert_eq!(sides([-300.0, 0.0]), [right, left]);
    assert_eq!(sides([100.0, 1520.0]), [0.25, 0.25]);
    assert_eq!(sides([100.0, 2400.0]), [0.0, 0.0]);
    assert_eq!(sides_at(Space::y_up(32.0), [112.5, 0.0], sound("flat")), [left, right]);

    let far = [9000.0, 0.0];
    assert_eq!(sides_at(Space::PIXELS, far, sound("flat").positional(false)), [1.0, 1.0]);
    assert_eq!(sides_at(Space::PIXELS, far, sound("flat").channel("ui")), [1.0, 1.0]);
    assert_eq!(sides_at(Space::PIXELS, [100.0, 0.0], sound("flat").pan(1.0))[0], 0.0);
}

#[test]
fn a_held_sound_follows_its_owner() {
    let mut rig = Rig::new();
    rig.kit.set_listener([0.0, 0.0]);
    let cue = rig.kit.define("engine", state(sound("flat"))).unwrap();
    rig.kit.play(cue, on(1));
    for x in [-500.0, 500.0] {
        rig.kit.place(1, [x, 0.0]);
        let [left, right] = *rig.run_stereo(0.05).last().unwrap();
        assert!((right - left) * x.signum() > 0.2);
    }
}

#[test]
fn an_owner_that_was_never_placed_is_heard_in_full() {
    let mut rig = Rig::new();
    rig.kit.set_listener([9000.0, 0.0]);
    let cue = rig.kit.define("cue", sound("flat")).unwrap();
    rig.kit.play(cue, on(1));
    assert_eq!(rig.gain_after(0.01), 1.0);
}

#[test]
fn with_no_listener_the_camera_pans_sounds_but_does_not_fade_them() {
    let mut rig = Rig::new();
    rig.kit.place(Target::CAMERA, [9000.0, 0.0]);
    rig.kit.update(0.01);
    let cue = rig.kit.define("cue", sound("flat")).unwrap();
    rig.kit.play(cue, at([0.0, 0.0]));
    let [left, right] = rig.run_stereo(0.01).last().unwrap().map(|sample| sample / LEVEL);
    assert!(left > 2.0 * right);
    assert_near(left * left + right * right, 2.0, 1e-5);
}

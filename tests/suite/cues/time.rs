//! The time service, the time leaves and the three clocks.

use feel::time::{Time, TimeRequest};

use super::support::*;

fn time_with(requests: impl IntoIterator<Item = TimeRequest>) -> Time {
    let mut time = Time::new();
    for request in requests {
        time.request(request).unwrap();
    }
    time
}

#[test]
fn channels_multiply_and_the_strongest_in_each_wins() {
    let cases = [
        ([scale_by(0.5).key("a"), scale_by(0.5).key("b")], 0.25),
        ([scale_by(0.5), scale_by(0.5)], 0.25),
        ([scale_by(0.25).key("a"), scale_by(0.4).key("a")], 0.25),
        ([freeze_for(1.0).key("a"), scale_by(0.4).key("a")], 0.0),
        ([scale_by(2.0).key("a"), freeze_for(1.0).key("b")], 0.0),
        ([scale_by(3.0).key("a"), scale_by(0.5).key("a")], 3.0),
    ];
    for (requests, scale) in cases {
        near(time_with(requests).world_scale(), scale);
    }
    let mut time = time_with([scale_by(0.5)]);
    time.set_base_scale(2.0).unwrap();
    assert_eq!((time.world_scale(), time.base_scale()), (1.0, 2.0));
}

#[test]
fn a_masked_request_returns() {
    let mut time = Time::new();
    let first = time.request(scale_by(0.4).lasting(1.0).key("K")).unwrap();
    time.update(0.25);
    time.request(scale_by(0.25).lasting(0.5).key("K").label("boss")).unwrap();
    near(time.world_scale(), 0.25);
    assert!(time.is_active(first));
    assert_eq!(Vec::from_iter(time.requests().map(|request| request.label)), ["K", "boss"]);
    time.update(0.5);
    near(time.world_scale(), 0.4);
    time.update(0.25);
    near(time.world_scale(), 1.0);
}

#[test]
fn an_excluded_target_follows_the_next_strongest() {
    let time = time_with([scale_by(0.25).key("A").exclude(1), scale_by(0.5).key("B")]);
    assert_eq!([time.world_scale(), time.scale_of(1), time.scale_of(2)], [0.125, 0.5, 0.125]);
    let time = time_with([scale_by(0.25).key("A").exclude(1), scale_by(0.5).key("A")]);
    assert_eq!([time.world_scale(), time.scale_of(1)], [0.25, 0.5]);
}

#[test]
fn requests_on_a_target_go_with_it() {
    let mut rig = Rig::new();
    let owner = rig.owner;
    let handles =
        ["a", "b"].map(|key| rig.time_mut().request(scale_by(0.5).on(owner).key(key)).unwrap());
    let time = rig.time();
    assert_eq!([time.world_scale(), time.scale_of(owner), time.scale_of(2)], [1.0, 0.25, 1.0]);
    rig.time_mut().set_target_scale(owner, 2.0).unwrap();
    rig.step(0.1);
    near(rig.time().dt_of(owner), 0.05);
    rig.remove_target(owner);
    rig.step(0.016);
    assert!(handles.iter().all(|handle| !rig.time().is_active(*handle)));
}

#[test]
fn a_pause_halts_ageing_and_limits_are_kept() {
    let mut time = time_with([freeze_for(0.15)]);
    time.set_paused(true);
    time.update(0.5);
    time.set_paused(false);
    assert_eq!(time.update(0.1), 0.0);
    near(time.update(0.1), 0.05);

    let instant = time.request(freeze_for(0.0)).unwrap();
    assert!(!time.is_active(instant) && !time.is_frozen());
    for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(time.request(scale_by(bad)).is_err());
        assert_eq!(time.request(freeze_for(bad)).is_err(), bad != 0.0);
    }
}

#[test]
fn time_leaves_affect_whom_they_name() {
    let cases: [(Node, [f32; 3]); 6] = [
        (hit_stop().into(), [0.0, 0.0, 0.0]),
        (hit_stop().include_owner(false).into(), [0.0, 1.0, 0.0]),
        (hit_stop().exclude_updates(["T"]).into(), [0.0, 0.0, 1.0]),
        (slow_motion().scale(0.25).into(), [0.25, 1.0, 0.25]),
        (slow_motion().scale(0.25).target("T").into(), [1.0, 1.0, 0.25]),
        (target_freeze().target("T").into(), [1.0, 1.0, 0.0]),
    ];
    for (leaf, scales) in cases {
        let mut rig = Rig::new();
        rig.define("cue", leaf).unwrap();
        rig.play("cue", on(1).role("T", 2));
        assert_eq!(
            [rig.time().world_scale(), rig.time().scale_of(1), rig.time().scale_of(2)],
            scales
        );
    }
}

#[test]
fn time_leaves_last_in_real_time() {
    let leaves: [Node; 3] = [
        hit_stop().duration(0.1).into(),
        slow_motion().scale(2.0).duration(0.1).include_owner(true).into(),
        target_freeze().duration(0.1).into(),
    ];
    for (leaf, clock) in
        leaves.iter().flat_map(|leaf| [(leaf, Clock::Effects), (leaf, Clock::Owner)])
    {
        let log = Log::default();
        let (mut rig, _) = Rig::playing(cue(sequence((leaf.clone(), log.mark()))).clock(clock));
        rig.step(0.05);
        assert_eq!(log.hooks(), "");
        rig.step(0.05);
        assert_eq!(log.hooks(), "mark start, mark finish");
    }
}

#[test]
fn a_time_leaf_passes_on_the_rest_of_its_last_frame() {
    let log = Log::default();
    Rig::playing(cue(sequence((hit_stop(), log.timed("A", 1.0)))).clock(Clock::Owner)).0.step(0.08);
    assert_eq!(log.all(), "A start, A (0.03 0.03)");
}

#[test]
fn time_requests_are_retimed_and_outlive_a_stop() {
    let mut rig = Rig::new();
    rig.define("cue", hit_stop()).unwrap();
    rig.play("cue", on(1).duration(0.1));
    let frozen = [(); 2].map(|()| (rig.step(0.05), rig.time().is_frozen()).1);
    assert_eq!(frozen, [true, false]);

    let handle = rig.again("cue");
    rig.stop(handle);
    assert!(rig.time().is_frozen());
    rig.step(0.05);
    assert!(!rig.time().is_frozen());
}

#[test]
fn a_hit_stop_removes_its_length_at_any_frame_rate_while_its_flash_plays() {
    for fps in [20, 60, 240] {
        let (mut rig, _) = Rig::playing(parallel((hit_stop().duration(0.05), hit_flash())));
        let mut game_time = rig.update(1.0 / fps as f32);
        assert_eq!(game_time, 0.0);
        near(rig.level(rig.owner, "hit_flash"), 1.0 / fps as f32 / 0.06);
        game_time += (1..fps).map(|_| rig.update(1.0 / fps as f32)).sum::<f32>();
        near(game_time, 0.95);
        near(rig.time().elapsed() as f32, 0.95);
    }
}

#[test]
fn only_on_the_owner_clock_does_a_hit_stop_hold_its_siblings() {
    let (mut rig, _) = Rig::playing(cue(parallel((hit_stop(), hit_flash()))).clock(Clock::Owner));
    rig.step(0.04);
    assert_eq!(rig.level(rig.owner, "hit_flash"), 0.0);
    rig.step(0.04);
    near(rig.level(rig.owner, "hit_flash"), 0.5);
}

#[test]
fn held_and_ramped_slow_motion_lose_the_same_time_at_any_frame_rate() {
    let slow = || slow_motion().scale(0.2);
    let ramped = slow().duration(1.0).ramp_in(0.25).ramp_out(0.5);
    for cue in [Node::from(state(slow()).attack(0.25).release(0.5)), ramped.into()] {
        for fps in [2, 24, 240] {
            let (mut rig, handle) = Rig::playing(cue.clone());
            (0..fps / 2).for_each(|_| _ = rig.step(1.0 / f64::from(fps)));
            assert!((0.2..0.201).contains(&rig.time().world_scale()));
            rig.release(handle);
            (0..fps).for_each(|_| _ = rig.step(1.0 / f64::from(fps)));
            near(rig.time().elapsed() as f32, 1.5 - 0.8 * (0.125 + 0.25 + 0.25));
            assert!(!rig.is_active(handle));
        }
    }
}

#[test]
fn stopping_a_held_slow_motion_lets_time_go() {
    let (mut rig, handle) = Rig::playing(state(slow_motion()));
    rig.stop(handle);
    assert_eq!(rig.time().world_scale(), 1.0);
}

#[test]
fn a_pause_and_effects_leave_each_other_alone() {
    let shake = || camera_shake().duration(1.0);
    let (mut rig, _) = Rig::playing(shake());
    let slow = rig.start("slow", state(slow_motion()));
    rig.step(0.1);
    rig.time_mut().set_paused(true);
    let held_still = rig.camera_pose();
    assert_eq!(rig.step(2.5), 0.0);
    rig.release(slow);
    assert_eq!((rig.step(2.5), rig.camera_pose()), (0.0, held_still));
    rig.time_mut().set_paused(false);
    near(rig.step(0.05), 0.05);

    let (mut unpaused, _) = Rig::playing(shake());
    unpaused.step(0.15);
    near2(rig.camera_pose().offset, unpaused.camera_pose().offset.into());
}

#[test]
fn ui_cues_keep_real_time_and_world_cues_game_time() {
    let (mut rig, world) = Rig::playing(delay(0.3));
    let ui = rig.start("ui", cue(delay(0.3)).clock(Clock::Ui));
    let steps = [(0.0, 0.2), (0.25, 0.09), (0.25, 0.01), (1.0, 0.27), (1.0, 0.005)];
    let live = steps.map(|(scale, seconds)| {
        rig.time_mut().set_base_scale(scale).unwrap();
        rig.step(seconds);
        [rig.is_active(ui), rig.is_active(world)].map(u8::from)
    });
    assert_eq!(live, [[1, 1], [1, 1], [0, 1], [0, 1], [0, 0]]);
}

#[test]
fn zero_length_updates_change_nothing() {
    let run = |stalls: usize| {
        let (mut rig, _) =
            Rig::playing(parallel((scale_spring(), transform_shake().duration(1.0))));
        rig.step(0.1);
        let before = rig.owner_pose();
        (0..stalls).for_each(|_| _ = rig.step(0.0));
        assert_eq!(rig.owner_pose(), before);
        rig.step(0.1);
        rig.owner_pose()
    };
    assert_eq!(run(1000), run(0));
}

#[test]
fn an_input_buffer_on_game_time_outlasts_a_hit_stop() {
    let (mut rig, _) = Rig::playing(hit_stop().duration(0.15));
    let (mut buffered, mut attacks) = (0.0, Vec::new());
    for frame in 1..=40 {
        rig.update(0.01);
        if frame == 1 {
            buffered = 0.08;
        }
        for step in rig.time().fixed().steps() {
            attacks.extend((buffered > 0.0).then_some(frame));
            buffered = if buffered > 0.0 { 0.0 } else { buffered - step };
        }
    }
    assert_eq!(attacks, [17], "once, on the first step after the freeze");
    near(rig.time().fixed().elapsed() as f32, 0.25);
}

#[test]
fn targets_with_speeds_of_their_own_are_bounded() {
    let mut time = feel::time::Time::with_budget(2);
    let taken = [1, 2, 3, 2].map(|key: u64| time.set_target_scale(key, 0.5).is_ok());
    assert_eq!((taken, time.dropped()), ([true, true, false, true], 1));
}

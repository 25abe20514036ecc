//! Keys, roles, retiring, removal and level changes.

use super::support::*;

#[test]
fn handles_are_small_and_cross_threads() {
    fn plain<T: Copy + Send + Sync>() -> usize {
        size_of::<T>()
    }
    fn sendable<T: Send>() {}
    assert!(
        [plain::<Target>(), plain::<Handle>(), plain::<CueId>()].iter().all(|size| *size <= 16)
    );
    assert!(plain::<Event>() <= 88);
    sendable::<feel::Player>();
}

#[test]
fn idle_keys_give_their_storage_back_unless_they_hold_something() {
    let mut rig = Rig::new();
    rig.define("hold", state(bounce())).unwrap();
    for key in 0..1000 {
        rig.place(key, (1.0, 2.0));
    }
    rig.play("hold", on(1));
    rig.set_pivot(2, (0.5, 1.0));
    rig.keep(3);
    for _ in 0..240 {
        rig.place(4, (0.0, 0.0));
        rig.update(1.0 / 60.0);
    }
    assert_eq!(Vec::from_iter((0..1000).filter(|key| rig.has_target(*key))), [1, 2, 3, 4]);
}

#[test]
fn a_stream_of_new_keys_keeps_storage_flat() {
    let mut rig = Rig::new();
    for frame in 0..400 {
        (0..100).for_each(|bullet| _ = rig.place(frame * 100 + bullet, (0.0, 0.0)));
        rig.update(0.1);
        assert!(rig.counts().targets < 5000);
    }
}

#[test]
fn a_retired_target_finishes_its_cues_while_its_key_is_reused() {
    let mut rig = Rig::new();
    rig.define("death", sequence((state(bounce()).release(0.2), call("drop_loot")))).unwrap();
    rig.place(5, (30.0, 40.0));
    rig.play("death", on(5));
    let corpse = rig.retire(5).unwrap();
    rig.place(5, (0.0, 0.0));
    rig.step(0.1);
    near2(rig.pose(corpse).offset, (0.0, -4.0));
    assert_eq!(rig.pose(5), Pose::NEUTRAL);
    rig.step(0.1);
    let loot =
        std::iter::from_fn(|| rig.next_event()).find(|event| event.is_call("drop_loot")).unwrap();
    assert_eq!((loot.owner, loot.position), (Some(5.into()), vec2(30.0, 40.0)));
    assert!(!rig.has_target(corpse) && rig.has_target(5));
}

#[test]
fn a_detaching_cue_finishes_where_its_owner_was() {
    let tree =
        sequence((parallel((state(bounce()).release(0.1), delay(0.2))), bounce(), call("end")));
    let (mut rig, _) = Rig::playing(cue(tree).on_owner_removed(OwnerRemoved::Detach));
    let owner = rig.owner;
    rig.place(owner, (7.0, 8.0));
    rig.remove_target(owner);
    let heir = rig.add_target();
    rig.step(0.25);
    assert_eq!((rig.pose(heir), rig.pose(Target::WORLD)), (Pose::NEUTRAL, Pose::NEUTRAL));
    rig.step(0.25);
    let end = std::iter::from_fn(|| rig.next_event()).find(|event| event.is_call("end")).unwrap();
    assert_eq!((end.position, rig.reports.all()), (vec2(7.0, 8.0), String::new()));
}

#[test]
fn a_cue_that_removes_its_owner_runs_no_further() {
    let destroy =
        call_fn("destroy", |context| context.remove_target(context.play().owner().unwrap()));
    let (mut rig, _) = Rig::playing(sequence((destroy, call("later"))));
    assert_eq!(rig.events(), "started:cue, call:destroy, stopped:cue");
    assert_eq!(rig.again("cue").refusal(), Some(Refusal::OwnerGone));
}

#[test]
fn removing_or_stopping_at_any_frame_leaves_a_reused_key_untouched() {
    let victim = || bounce().target("victim");
    let tree = sequence((
        parallel((squash(), hit_flash(), target_freeze(), camera_shake(), victim())),
        victim(),
    ));
    let mut rig = Rig::new();
    rig.define("cue", cue(tree).cooldown(5.0)).unwrap();
    for (frames, ending) in (0..24).flat_map(|frames| (0..3).map(move |ending| (frames, ending))) {
        let handle = rig.play("cue", on(1).role("victim", 2)).accepted().unwrap();
        (0..frames).for_each(|_| _ = rig.update(1.0 / 60.0));
        match ending {
            0 => rig.remove_target(1),
            1 => rig.remove_target(2),
            _ => _ = rig.stop(handle),
        }
        let reused = if ending == 1 { 2 } else { 1 };
        for _ in 0..24 {
            rig.place(reused, (0.0, 0.0));
            assert_eq!((rig.pose(reused), rig.levels(reused).count()), (Pose::NEUTRAL, 0));
            assert!(ending != 0 || rig.time().scale_of(reused) == 1.0);
            rig.update(1.0 / 60.0);
        }
        assert_eq!(rig.events().split(", ").count(), 2);
        assert_eq!((rig.pose(Target::CAMERA), rig.counts().runs), (Pose::NEUTRAL, 0));
        rig.remove_target(1);
    }
}

#[test]
fn a_plays_role_goes_before_a_bound_one() {
    let mut rig = Rig::new();
    rig.define("cue", state(parallel((bounce().target("hero"), camera_zoom())))).unwrap();
    rig.bind("hero", 8);
    rig.play("cue", on(1));
    rig.play("cue", on(2).role("hero", 9).role("camera", 10));
    assert_eq!([8, 9].map(|key| rig.pose(key).offset.y), [-8.0, -8.0]);
    assert_eq!([rig.camera_pose().zoom, rig.pose(10).scale.x], [1.08, 1.08]);
}

#[test]
fn disabling_a_target_stops_its_cues_and_refuses_more() {
    let (mut rig, handle) = Rig::playing(bounce());
    let owner = rig.owner;
    rig.set_target_enabled(owner, false);
    assert!(!rig.is_active(handle));
    assert_eq!(rig.again("cue").refusal(), Some(Refusal::Disabled));
    rig.set_target_enabled(owner, true);
    assert_eq!(rig.again("cue").refusal(), None);
}

#[test]
fn motion_is_the_way_between_two_updates_and_a_teleport_has_none() {
    let mut rig = Rig::new();
    let motions = [Some(5.0), Some(8.0), None, Some(9.0)].map(|x| {
        x.and_then(|x| rig.place(1, (x, 0.0)));
        rig.update(0.01);
        rig.motion(1).x
    });
    assert_eq!(motions, [0.0, 3.0, 0.0, 1.0]);
    rig.teleport(1, (2000.0, 0.0));
    rig.update(0.01);
    assert_eq!((rig.motion(1), rig.teleports(1)), (Vec2::ZERO, 1));
}

#[test]
fn a_level_change_clears_the_world_and_keeps_the_ui() {
    let (mut rig, world) =
        Rig::playing(cue(parallel((state(bounce()), hit_stop().duration(9.0)))).cooldown(9.0));
    let [button, idle_button] = [rig.add_target(), rig.add_target()];
    rig.keep(idle_button);
    rig.define("press", cue(state(scale_punch())).clock(Clock::Ui)).unwrap();
    let press = rig.play("press", button);
    rig.play("cue", on(1));
    rig.time_mut().set_base_scale(0.5).unwrap();

    rig.clear_level();
    assert_eq!([world, press].map(|handle| rig.is_active(handle)), [false, true]);
    assert_eq!(
        [rig.owner, button, idle_button].map(|target| rig.has_target(target)),
        [false, true, true]
    );
    assert_eq!((rig.time().world_scale(), rig.counts().targets), (0.5, 2));
    assert_eq!(rig.play("cue", on(1)).refusal(), None);
}

#[test]
fn a_retired_key_keeps_its_freeze_and_goes_although_its_death_keeps_a_value() {
    let mut rig = Rig::new();
    let fade = animate("opacity", 0.0).envelope(keyframes([(0.0, 0.0), (1.0, 1.0)])).keep(true);
    rig.define("death", parallel((target_freeze(), fade))).unwrap();
    rig.play("death", on(5));
    let corpse = rig.retire(5).unwrap();
    assert_eq!([rig.time().scale_of(corpse), rig.time().scale_of(5)], [0.0, 1.0]);
    rig.step(0.6);
    assert_eq!((rig.has_target(corpse), rig.counts().runs), (false, 0));
}

#[test]
fn keys_keep_their_own_positions_in_any_order_of_placing() {
    let (mut player, mut rng) = (feel::Player::new(), feel::Rng::new(1));
    let (mut order, mut expected) = (Vec::from_iter(0..12u64), [None; 12]);
    for frame in 0..400 {
        order.swap(rng.below(12) as usize, rng.below(12) as usize);
        let gone = order[rng.below(12) as usize];
        if frame % 2 == 0 {
            player.remove_target(gone)
        } else {
            _ = player.retire(gone)
        }
        expected[gone as usize] = None;
        for &key in order.iter().filter(|_| rng.unit() < 0.9) {
            let position = feel::vec2(frame as f32, key as f32);
            player.place(key, position);
            expected[key as usize] = Some(position);
        }
        assert_eq!(std::array::from_fn(|key| player.position(key as u64)), expected);
        player.update(0.01);
    }
}

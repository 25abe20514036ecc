//! Steering and inspecting a playback.

use super::support::*;

fn ramp(name: &str, to: f32) -> feel::nodes::Animate {
    animate(named_value(name), to).envelope(keyframes([(0.0, 0.0), (1.0, 1.0)]).duration(1.0))
}

#[test]
fn pause_speed_and_intensity_steer_a_live_playback() {
    let (mut rig, handle) = Rig::playing(ramp("x", 10.0));
    let after = |rig: &mut Rig| (rig.step(0.1), rig.value(rig.owner, "x")).1;
    rig.pause(handle);
    near(after(&mut rig), 0.0);
    rig.resume(handle);
    rig.set_speed(handle, 3.0);
    near(after(&mut rig), 3.0);
    rig.set_intensity(handle, 2.0);
    near(rig.value(rig.owner, "x"), 6.0);
    rig.set_speed(handle, f32::NAN);
    near(after(&mut rig), 12.0);
    assert_eq!(rig.reports.lines().len(), 1);
}

#[test]
fn skipping_to_the_end_applies_the_end() {
    let log = Log::default();
    let tween = parallel((
        ramp("x", 10.0).keep(true),
        transform_shake().duration(1.0),
        log.timed("A", 1.0),
    ));
    let (mut rig, handle) = Rig::playing(sequence((
        tween,
        state(bounce()),
        hit_stop(),
        repeat(2, call("loot")).gap(5.0),
    )));
    rig.step(0.2);
    log.lines();
    rig.skip_to_end(handle);
    rig.skip_to_end(handle);
    assert_eq!(
        (rig.value(rig.owner, "x"), rig.owner_pose(), rig.time().is_frozen()),
        (10.0, Pose::NEUTRAL, false)
    );
    assert_eq!(log.all(), "A release, A (1 0.8), A finish");
    assert_eq!(rig.events(), "started:cue, call:loot, call:loot, completed:cue");
}

#[test]
fn seeking_raises_nothing_and_past_the_end_completes() {
    let mut rig = Rig::new();
    rig.define("cue", sequence((call("start"), hit_stop().duration(1.0), ramp("x", 10.0))))
        .unwrap();
    let handle = rig.play("cue", on(1).duration(4.0));
    rig.step(2.5);
    rig.events();
    rig.pause(handle);
    let values = [3.0, 0.5, 3.5].map(|seconds| (rig.seek(handle, seconds), rig.value(1, "x")).1);
    assert_eq!(
        (values, rig.time().is_frozen(), rig.events()),
        ([5.0, 0.0, 7.5], false, String::new())
    );
    rig.seek(handle, 4.0);
    assert_eq!(rig.events(), "completed:cue");
}

#[test]
fn backwards_reverses_order_progress_and_what_is_kept() {
    let log = Log::default();
    let (mut rig, _) = Rig::playing(sequence((
        call("a"),
        parallel((ramp("x", 10.0).keep(true), log.timed("A", 0.5))),
        call("b"),
    )));
    rig.step(1.0);
    rig.events();
    log.lines();
    let owner = rig.owner;
    rig.play("cue", on(owner).backwards());
    rig.step(0.6);
    near(rig.value(owner, "x"), 4.0);
    assert_eq!(log.all(), "A start, A (0.8 0.1)");
    rig.step(0.4);
    assert_eq!(
        (rig.value(owner, "x"), rig.events()),
        (0.0, "started:cue, call:b, call:a, completed:cue".into())
    );
    rig.define("held", state(bounce())).unwrap();
    assert_eq!(rig.play("held", on(1).backwards()).refusal(), Some(Refusal::Invalid));
}

#[test]
fn inspection_shows_playbacks_leaves_contributions_and_refusals() {
    let (mut rig, hop) = Rig::playing(cue(sequence((bounce(), squash()))).cooldown(9.0));
    let tilt = rig.start("tilt", state(rotation_punch(0.5)));
    rig.step(0.045);
    let info = rig.inspect(hop).unwrap();
    assert_eq!((info.owner, info.seconds, info.duration), (Some(rig.owner), 0.045, Some(0.36)));
    assert_eq!(
        Vec::from_iter(rig.live_leaves(hop).map(|leaf| leaf.node.clone())),
        [bounce().into()]
    );
    let parts = Vec::from_iter(
        rig.contributions(rig.owner).map(|part| (part.handle(), part.node_type(), part.amount.y)),
    );
    assert_eq!(parts, [(tilt, "rotation_punch", 0.5), (hop, "bounce", -8.0)]);
    (0..40).for_each(|_| _ = rig.again("cue"));
    assert_eq!(
        rig.recent_refusals()
            .filter(|event| event.kind == EventKind::Refused(Refusal::Cooldown))
            .count(),
        32
    );
    assert_eq!((rig.counts().runs, rig.budgets()), (2, Budgets::default()));
}

#[test]
fn seeking_gives_and_takes_back_what_is_kept() {
    let (mut rig, handle) = Rig::playing(sequence((ramp("x", 10.0).keep(true), delay(1.0))));
    let values = [1.5, 0.5, 1.2, 1.7]
        .map(|seconds| (rig.seek(handle, seconds), rig.value(rig.owner, "x")).1);
    assert_eq!(values, [10.0, 5.0, 10.0, 10.0]);

    let spring = rig.contributions(rig.owner).next().unwrap().handle();
    rig.seek(spring, 0.5);
    rig.release_all();
    rig.step(9.0);
    assert_eq!(rig.counts().runs, 0);
}

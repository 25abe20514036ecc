//! The rules that every part keeps.

use feel::Overflow;

use super::support::*;

/// Uses every kind of built-in op.
fn busy_cue() -> Cue {
    let hit = parallel((
        squash(),
        hit_flash(),
        hit_stop().include_owner(false),
        camera_shake(),
        recoil().target("other"),
    ));
    let tail = repeat(
        2,
        sequence((target_freeze(), scale_spring().scale(param("power", 1.2)), call("tick"))),
    )
    .gap(0.05);
    let hold = |leaf: Node| state(leaf).attack(0.1).release(0.1);
    cue(parallel((
        sequence((hit, tail)),
        hold(transform_shake().into()),
        with(hold(slow_motion().scale(0.9).into())).chance(0.15),
        looped(random([Node::from(blink()), spring_bump("rotation", 0.2).into()])).gap(0.1),
        stagger(["other", "owner"], with(trauma()).cooldown(0.1)),
    )))
    .cooldown(0.05)
    .intensity([0.9, 1.1])
}

/// Plays, releases, stops, removes and reads, and gives every pose to `see`.
fn exercise(rig: &mut Rig, frames: std::ops::Range<u64>, mut see: impl FnMut(Pose)) {
    let mut earlier = [Handle::default(); 16];
    for frame in frames {
        let handle = rig.play("busy", on(frame % 40).role("other", frame % 7).param("power", 1.5));
        let old = std::mem::replace(&mut earlier[frame as usize % 16], handle);
        match frame % 5 {
            0 => _ = rig.stop(old),
            1 => rig.remove_target(frame % 13),
            2 => _ = rig.retire(frame % 11),
            _ => rig.release(old),
        }
        rig.update(1.0 / 60.0);
        while rig.next_event().is_some() {}
        (0..40).map(Target::from).chain([Target::CAMERA]).for_each(|target| see(rig.pose(target)));
    }
}

fn busy_rig(seed: u64) -> Rig {
    let mut rig = Rig::with(Settings { seed, ..Default::default() });
    rig.define("busy", busy_cue()).unwrap();
    rig
}

#[test]
fn contributions_combine_and_leave_the_game_alone() {
    let (mut rig, first) = Rig::playing(state(parallel((bounce(), scale_punch().scale(2.0)))));
    let owner = rig.owner;
    rig.place(owner, (5.0, 5.0));
    let second = rig.start(
        "other",
        state(parallel((bounce().distance(2.0), scale_punch().scale(1.5), opacity()))),
    );
    assert_eq!((rig.owner_pose().offset.y, rig.owner_pose().scale.x), (-10.0, 3.0));
    rig.stop(first);
    assert_eq!((rig.owner_pose().offset.y, rig.owner_pose().scale.x), (-2.0, 1.5));
    rig.release(second);
    assert_eq!((rig.owner_pose(), rig.position(owner)), (Pose::NEUTRAL, Some(vec2(5.0, 5.0))));
}

#[test]
fn the_same_seed_and_calls_give_the_same_bits() {
    let poses = |seed| {
        let mut poses = Vec::new();
        exercise(&mut busy_rig(seed), 0..200, |pose| poses.push(pose));
        poses
    };
    assert!(poses(1) == poses(1) && poses(1) != poses(2));
}

#[test]
fn a_cues_draws_do_not_depend_on_other_cues() {
    let offset = |others: u64| {
        let mut rig = Rig::new();
        rig.define("other", camera_shake()).unwrap();
        (0..others).for_each(|key| _ = rig.play("other", on(key)));
        rig.start("cue", transform_shake());
        rig.owner_pose().offset
    };
    assert_eq!(offset(0), offset(5));
}

#[test]
fn each_pass_of_a_loop_has_its_own_draws() {
    let (mut rig, _) =
        Rig::playing(looped(parallel((transform_shake().duration(0.1), delay(0.25)))));
    let first = rig.owner_pose().offset;
    rig.step(0.25);
    assert!(rig.owner_pose().offset != first && rig.owner_pose().offset != Vec2::ZERO);
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let mut rig = busy_rig(0);
    let texture = rig.builtin_texture("slime");
    let mut run = |frames| {
        exercise(&mut rig, frames, drop);
        rig.begin();
        rig.draw_sprite(1, &texture, Vec2::ZERO);
        rig.end();
        rig.stop_all();
    };
    run(0..600);
    assert_eq!(allocation_counter::measure(|| run(600..1500)).count_total, 0);
}

fn small(budgets: Budgets, overflow: Overflow) -> Rig {
    let mut rig = Rig::with(Settings { budgets, overflow, ..Default::default() });
    rig.define("cue", cue(parallel((bounce(), squash()))).overlap(Overlap::Allow)).unwrap();
    rig
}

#[test]
fn a_full_pool_drops_the_newcomer_or_replaces_the_oldest_and_counts_it() {
    for budgets in
        [Budgets { playbacks: 2, ..Default::default() }, Budgets { runs: 7, ..Default::default() }]
    {
        for (overflow, live) in [
            (Overflow::DropNewest, [true, true, false, false]),
            (Overflow::ReplaceOldest, [false, false, true, true]),
        ] {
            let mut rig = small(budgets, overflow);
            for round in 1..=2 {
                let handles = [(); 4].map(|()| rig.again("cue"));
                assert_eq!(handles.map(|handle| rig.is_active(handle)), live);
                assert_eq!(rig.counts().dropped.playbacks, 2 * round);
                rig.step(1.0);
            }
            assert_eq!(rig.reports.lines().len(), 1);
        }
    }
}

#[test]
fn targets_and_time_requests_have_budgets_too() {
    let mut rig =
        small(Budgets { targets: 2, time_requests: 1, ..Default::default() }, Overflow::DropNewest);
    assert_eq!([1, 2].map(|key| rig.play("cue", on(key)).refusal()), [None, Some(Refusal::Budget)]);
    let homeless = rig.add_target();
    assert_eq!((rig.pose(homeless), rig.counts().dropped.targets), (Pose::NEUTRAL, 2));
    rig.step(0.2);
    assert_eq!(rig.play("cue", on(2)).refusal(), None, "an idle key makes way at once");

    rig.start("stops", parallel((hit_stop(), hit_stop())));
    assert_eq!(rig.counts().dropped.time_requests, 1);
    assert!(
        Kit::headless_with(Settings {
            budgets: Budgets { runs: 0, ..Default::default() },
            ..Default::default()
        })
        .is_err()
    );
}

#[test]
fn lifecycle_events_never_push_out_a_call() {
    let mut rig = small(Budgets { events: 2, ..Default::default() }, Overflow::DropNewest);
    rig.start("loot", call("drop_loot"));
    (0..10).for_each(|_| _ = rig.again("cue"));
    assert_eq!(rig.events(), "call:drop_loot, started:cue, started:cue");
    assert_eq!(rig.counts().dropped.lifecycle_events, 10);
}

#[test]
fn one_update_runs_a_loop_at_most_1024_times_and_keeps_its_beat() {
    let (mut rig, _) = Rig::playing(looped(call("beat")).gap(0.5));
    rig.events();
    rig.step(1_000_000.25);
    assert_eq!(
        (rig.events().matches("beat").count(), rig.counts().dropped.runs),
        (1024, 2_000_000 - 1024)
    );
    rig.step(0.24);
    assert_eq!(rig.events(), "");
    rig.step(0.01);
    assert_eq!(rig.events(), "call:beat");
}

#[test]
fn nested_and_tiny_loops_do_bounded_work() {
    let many = |effect: Node| Node::from(repeat(1_000_000_000, effect));
    let (mut rig, _) = Rig::playing(sequence((many(many(many(delay(0.0).into()))), call("end"))));
    assert_eq!(rig.events(), "started:cue, call:end, completed:cue");

    let tiny = rig.start("tiny", looped(many(delay(1e-30).into())).gap(1e-30));
    (0..3).for_each(|_| _ = rig.step(1e9));
    assert!(rig.is_active(tiny) && rig.counts().dropped.runs > 1_000_000_000);

    rig.start("echo", call_fn("echo", |context| context.play_cue("echo", ())));
    assert_eq!(rig.counts().dropped.commands, 1);
}

#[test]
fn wild_arguments_are_harmless() {
    let mut rig = busy_rig(0);
    let stale = rig.add_target();
    rig.remove_target(stale);
    rig.define(
        "huge",
        cue(parallel(vec![Node::from(squash().amount(1e9)); 40])).overlap(Overlap::Allow),
    )
    .unwrap();
    for wild in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 0.0, 1e-40, 1e9, f32::MAX] {
        for (name, target) in [("busy", 1.into()), ("huge", 1.into()), ("busy", stale)] {
            let base = || on(target).role("other", 1);
            let triggers = [
                base().intensity(wild),
                base().size(wild),
                base().duration(wild),
                base().value(wild),
                base().at((wild, 0.0)),
                base().direction((wild, wild)),
                base().param("power", wild),
            ];
            for trigger in triggers {
                rig.play(name, trigger);
                rig.place(target, (wild, 0.0));
                rig.set_size(target, wild);
                rig.step(0.06);
                let poses = [rig.pose(1), rig.pose(Target::CAMERA)];
                assert!(
                    poses.iter().all(|pose| pose.offset.is_finite() && pose.scale.is_finite()),
                    "{wild}: {poses:?}"
                );
                assert!(rig.step(wild.into()).is_finite());
            }
        }
    }
}

#[test]
fn a_bad_step_counts_as_zero_and_only_the_kit_caps_a_long_one() {
    let mut rig = Rig::new();
    assert_eq!(
        [-1.0, f32::NAN, f32::INFINITY, 9.0].map(|dt| rig.update(dt)),
        [0.0, 0.0, 0.0, 0.25]
    );
    assert_eq!([-1.0, f64::NAN, f64::INFINITY, 9.0].map(|dt| rig.step(dt)), [0.0, 0.0, 0.0, 9.0]);
}

#[test]
fn a_cue_is_as_exact_after_a_week() {
    let (mut rig, _) = Rig::playing(looped(bounce()).gap(0.42));
    (0..1008).for_each(|_| _ = rig.step(600.0));
    rig.step(0.0225);
    assert!((rig.owner_pose().offset.y + 6.0).abs() < 1e-3, "{:?}", rig.owner_pose());
}

#[test]
fn each_mistake_is_reported_once() {
    let mut rig = Rig::new();
    rig.define("heavy_slash", parallel((bounce(), squash().target("victim")))).unwrap();
    for _ in 0..3 {
        assert_eq!(rig.again("heavy_slsh").refusal(), Some(Refusal::UnknownCue));
        rig.play("heavy_slash", ());
    }
    let expected = [
        "unknown cue `heavy_slsh`; did you mean `heavy_slash`?",
        "cue `heavy_slash`: `bounce` has nothing to act on; play the cue with `on(target)`",
        "cue `heavy_slash`: nothing has the role `victim`; give it with `role` on the play, or `bind` it",
    ];
    assert_eq!(rig.reports.lines(), expected);
}

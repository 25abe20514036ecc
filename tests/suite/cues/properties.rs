//! Seeded property tests over random trees.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::reference::{Outcome, Tree, finite_trees, trees};
use super::support::*;

/// Goes on by `seconds` in frames of `frame`, or of random lengths up to it if there is a `jitter`.
fn advance(rig: &mut Rig, seconds: f64, frame: f64, jitter: &mut Option<feel::Rng>) {
    let mut left = seconds;
    while left > 0.0 {
        let step = left.min(frame * jitter.as_mut().map_or(1.0, |rng| rng.unit().into()));
        rig.step(step);
        left -= step;
    }
}

fn same(a: Pose, b: Pose) -> bool {
    a.offset.abs_diff_eq(b.offset, 2e-4)
        && a.scale.abs_diff_eq(b.scale, 1e-4)
        && (a.rotation - b.rotation).abs() < 1e-4
}

#[derive(Clone, Debug)]
enum Deed {
    Play { cue: usize, key: u64 },
    Release(usize),
    Stop(usize),
    Remove(u64),
    Retire(u64),
    Disable(u64),
    Redefine(usize),
    ClearLevel,
    Steer { pick: usize, how: u8, number: u8 },
    Comfort(bool),
    Step(u32),
}

fn deeds() -> impl Strategy<Value = Deed> {
    prop_oneof![
        8 => (0..3_usize, 0..3_u64).prop_map(|(cue, key)| Deed::Play { cue, key }),
        3 => any::<usize>().prop_map(Deed::Release),
        2 => any::<usize>().prop_map(Deed::Stop),
        2 => (0..3_u64).prop_map(Deed::Remove),
        2 => (0..3_u64).prop_map(Deed::Retire),
        1 => (0..3_u64).prop_map(Deed::Disable),
        1 => (0..3_usize).prop_map(Deed::Redefine),
        6 => prop_oneof![
            1 => Just(Deed::ClearLevel),
            1 => any::<bool>().prop_map(Deed::Comfort),
            6 => (any::<usize>(), 0..7_u8, 0..30_u8).prop_map(|(pick, how, number)| Deed::Steer { pick, how, number }),
        ],
        10 => (0..300_u32).prop_map(Deed::Step),
    ]
}

fn define(rig: &mut Rig, index: usize, tree: &Tree, log: &Log) -> CueId {
    let effect = parallel((tree.node(log), delay(0.02).effect(target_freeze())));
    let cue = cue(effect)
        .overlap(Overlap::ALL[index])
        .clock(Clock::ALL[index])
        .on_owner_removed(OwnerRemoved::ALL[index % 2]);
    rig.define(&index.to_string(), cue).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_runtime_agrees_with_the_reference(tree in trees(false), released in 0..80_u32, steps in vec(1..25_u32, 12)) {
        // Spans end on whole hundredths, the release falls on a half, and looks on a quarter.
        let released = f64::from(released) + 0.5;
        let (mut rig, handle) = Rig::playing(tree.node(&Log::default()));
        let (mut now, mut look) = (0.0, 0.25);
        for step in steps {
            look += f64::from(step);
            if (now..look).contains(&released) {
                rig.step((released - now) / 100.0);
                rig.release(handle);
                now = released;
            }
            rig.step((look - now) / 100.0);
            now = look;
            let (pose, expected) = (rig.owner_pose(), Outcome::of(&tree, released, now));
            let errors = [pose.offset.x - expected.offset[0] as f32, pose.offset.y - expected.offset[1] as f32, pose.scale.x - expected.scale as f32];
            prop_assert!(errors.iter().all(|error| error.abs() < 1e-4), "{pose:?} and {expected:?}");
            prop_assert_eq!(rig.is_active(handle), expected.end > now);
        }
        // At one instant, two targets of a stagger take turns op by op, not one after the other.
        let mut both = [rig.events(), Outcome::of(&tree, released, now).events()].map(|events| Vec::from_iter(events.split(", ").map(str::to_owned)));
        both.iter_mut().filter(|_| tree.has(&["Stagger"])).for_each(|events| events.sort());
        prop_assert_eq!(&both[0], &both[1]);
    }

    #[test]
    fn any_slicing_gives_the_same_poses_and_events(plays in vec((trees(true), 1..30_u32), 1..4), freeze in 0..9_u32, seed: u64) {
        let run = |frame: f64, mut jitter: Option<feel::Rng>| {
            let (mut rig, log, mut poses) = (Rig::new(), Log::default(), Vec::new());
            let time_leaves = parallel((hit_stop().duration(freeze as f32 / 100.0), slow_motion().scale(0.5).ramp_out(0.1)));
            rig.define("time", sequence((time_leaves, call("after")))).unwrap();
            for (index, (tree, wait)) in plays.iter().enumerate() {
                rig.start(&index.to_string(), cue(tree.node(&log)).clock(Clock::ALL[index]));
                rig.play("time", on(9));
                advance(&mut rig, f64::from(*wait) / 100.0 + 0.00137, frame, &mut jitter);
                poses.push(rig.owner_pose());
            }
            rig.release_all();
            for _ in 0..3 {
                advance(&mut rig, 0.1213, frame, &mut jitter);
                poses.push(rig.owner_pose());
            }
            (poses, rig.events(), log.hooks(), rig.time().elapsed())
        };
        let whole = run(10.0, None);
        for sliced in [run(1.0 / 24.0, None), run(1.0 / 60.0, None), run(1.0 / 240.0, None), run(0.05, Some(feel::Rng::new(seed)))] {
            prop_assert_eq!((&sliced.1, &sliced.2), (&whole.1, &whole.2));
            prop_assert!((sliced.3 - whole.3).abs() < 1e-6);
            for (a, b) in sliced.0.iter().zip(&whole.0) {
                prop_assert!(same(*a, *b), "{a:?} and {b:?}");
            }
        }
    }

    #[test]
    fn every_leaf_finishes_once_and_poses_return_to_neutral(trees in vec(trees(true), 4), deeds in vec(deeds(), 0..40), tight: bool) {
        let budgets = Budgets { playbacks: if tight { 3 } else { 64 }, runs: 4096, targets: 64, events: 1 << 16, time_requests: 64 };
        let mut rig = Rig::with(Settings { budgets, overflow: feel::Overflow::ReplaceOldest, ..Default::default() });
        let (log, mut handles) = (Log::default(), vec![Handle::default()]);
        let cues = [0, 1, 2].map(|index| define(&mut rig, index, &trees[index], &log));
        for deed in deeds {
            match deed {
                Deed::Play { cue, key } => handles.push(rig.play(cues[cue], on(key))),
                Deed::Release(pick) => rig.release(handles[pick % handles.len()]),
                Deed::Stop(pick) => _ = rig.stop(handles[pick % handles.len()]),
                Deed::Remove(key) => rig.remove_target(key),
                Deed::Retire(key) => _ = rig.retire(key),
                Deed::Disable(key) => [false, true].into_iter().for_each(|on| rig.set_target_enabled(key, on)),
                Deed::Redefine(index) => _ = define(&mut rig, index, &trees[3], &log),
                Deed::ClearLevel => rig.clear_level(),
                Deed::Comfort(full) => rig.set_comfort(if full { Comfort::FULL } else { Comfort { motion: 0.0, time: 0.0, ..Comfort::FULL } }),
                Deed::Steer { pick, how, number } => {
                    let (handle, number) = (handles[pick % handles.len()], f32::from(number) / 10.0);
                    match how {
                        0 => rig.pause(handle),
                        1 => rig.set_speed(handle, number),
                        2 => rig.set_intensity(handle, number),
                        3 => rig.seek(handle, number / 5.0),
                        4 => rig.skip_to_end(handle),
                        5 => handles.push(rig.play(cues[pick % 3], on(0).backwards())),
                        _ => handles.push(rig.play(cues[pick % 3], on(0).withhold(Category::Motion))),
                    }
                }
                Deed::Step(milliseconds) => _ = rig.step(f64::from(milliseconds) / 1000.0),
            }
        }
        for handle in &handles {
            rig.resume(*handle);
            rig.set_speed(*handle, 1.0);
        }
        rig.release_all();
        (0..3).for_each(|_| _ = rig.step(60.0));

        let mut running = 0;
        for line in log.lines() {
            running += i32::from(line.ends_with("start")) - i32::from(line.ends_with("finish") || line.ends_with("cancel"));
            prop_assert!(running >= 0);
        }
        prop_assert_eq!((running, rig.counts().playing, rig.counts().runs, rig.retiring().count()), (0, 0, 0, 0));
        prop_assert!((0..3).all(|key| rig.pose(key) == Pose::NEUTRAL));
        let events = Vec::from_iter(std::iter::from_fn(|| rig.next_event()));
        for handle in handles.into_iter().filter(|handle| handle.accepted().is_ok()) {
            let own = events.iter().filter(|event| event.handle == handle && !matches!(event.kind, EventKind::Call(_) | EventKind::Withheld(_)));
            let kinds = Vec::from_iter(own.map(|event| event.kind));
            prop_assert!(matches!(kinds[..], [EventKind::Started, EventKind::Completed | EventKind::Stopped]), "{kinds:?}");
        }
    }

    #[test]
    fn seeking_to_a_time_equals_playing_to_it(tree in trees(true), before in 0..60_u32, time in 0..60_u32, released in 0..90_u32) {
        // Springs and cooldowns belong to the world, which a seek does not wind back.
        prop_assume!(!tree.has(&["Bump", "Gated"]));
        let [before, time, released] = [(before, 0.1), (time, 0.25), (released, 0.5)].map(|(whole, part)| (f64::from(whole) + part) / 100.0);
        let played_to = |end: f64, releases: bool| {
            let (mut rig, handle) = Rig::playing(parallel((tree.node(&Log::default()), delay(9.0))));
            if releases && released < end {
                rig.step(released);
                rig.release(handle);
                rig.step(end - released);
            } else {
                rig.step(end);
            }
            (rig, handle)
        };
        let ((mut sought, handle), (mut played, _)) = (played_to(before, true), played_to(time, released < before));
        sought.events();
        sought.seek(handle, time as f32);
        prop_assert_eq!(sought.events(), "");
        for _ in 0..2 {
            prop_assert!(same(sought.owner_pose(), played.owner_pose()), "{:?} and {:?}", sought.owner_pose(), played.owner_pose());
            sought.step(0.1);
 played.step(0.1);
        }
    }

    #[test]
    fn playing_backwards_mirrors_playing_forwards(tree in finite_trees(false), share in 0.01..0.99_f64) {
        prop_assume!(!tree.has(&["When", "Stagger"]));
        let mut rig = Rig::playing(tree.node(&Log::default())).0;
        let hundredths = (f64::from(rig.duration("cue").unwrap()) * 100.0).round();
        prop_assume!(hundredths > 0.0);
        let time = (hundredths * share).floor() + 0.25;
        rig.step(time / 100.0);
        let forwards = Pose { rotation: 0.0, ..rig.owner_pose() };
        rig.play("cue", on(1).backwards());
        rig.step((hundredths - time) / 100.0);
        prop_assert!(same(forwards, Pose { rotation: 0.0, ..rig.pose(1) }), "{forwards:?} and {:?}", rig.pose(1));
    }

    #[test]
    fn any_tree_without_closures_survives_a_file(tree in trees(true)) {
        let file = feel::CueFile { cues: vec![("cue".into(), tree.node(&Log::default()).into())], ..Default::default() };
        let has_closure = tree.has(&["Custom", "State"]);
        match file.to_json() {
            Ok(text) => prop_assert_eq!(feel::CueFile::parse("f", &text, Kit::headless().registry()).unwrap(), file),
            Err(_) => prop_assert!(has_closure),
        }
    }
}

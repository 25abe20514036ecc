//! Seeded property tests over random trees.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::reference::{Outcome, Tree, trees};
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
        1 => Just(Deed::ClearLevel),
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
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_runtime_agrees_with_the_reference(tree in trees(), released in 0..80_u32, steps in vec(1..25_u32, 12)) {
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
        prop_assert_eq!(rig.events(), Outcome::of(&tree, released, now).events());
    }

    #[test]
    fn any_slicing_gives_the_same_poses_and_events(plays in vec((trees(), 1..30_u32), 1..4), freeze in 0..9_u32, seed: u64) {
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
                let same = a.offset.abs_diff_eq(b.offset, 1e-4) && a.scale.abs_diff_eq(b.scale, 1e-4) && (a.rotation - b.rotation).abs() < 1e-4;
                prop_assert!(same, "{a:?} and {b:?}");
            }
        }
    }

    #[test]
    fn every_leaf_finishes_once_and_poses_return_to_neutral(trees in vec(trees(), 4), deeds in vec(deeds(), 0..40), tight: bool) {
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
                Deed::Step(milliseconds) => _ = rig.step(f64::from(milliseconds) / 1000.0),
            }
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
            let own = events.iter().filter(|event| event.handle == handle && !matches!(event.kind, EventKind::Call(_)));
            let kinds = Vec::from_iter(own.map(|event| event.kind));
            prop_assert!(matches!(kinds[..], [EventKind::Started, EventKind::Completed | EventKind::Stopped]), "{kinds:?}");
        }
    }

    #[test]
    fn any_tree_without_closures_survives_a_file(tree in trees()) {
        let file = feel::CueFile { cues: vec![("cue".into(), tree.node(&Log::default()).into())], ..Default::default() };
        let has_closure = ["Custom", "State"].iter().any(|word| format!("{tree:?}").contains(word));
        match file.to_json() {
            Ok(text) => prop_assert_eq!(feel::CueFile::parse("f", &text, Kit::headless().registry()).unwrap(), file),
            Err(_) => prop_assert!(has_closure),
        }
    }
}

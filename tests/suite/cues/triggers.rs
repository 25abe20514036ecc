//! Accepting, refusing and stopping plays.

use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

use super::support::*;

#[test]
fn overlap_restarts_ignores_or_allows() {
    let log = Log::default();
    let twice = |overlap| {
        let (mut rig, first) = Rig::playing(cue(log.timed("A", 1.0)).overlap(overlap));
        let second = rig.again("cue");
        (rig.is_active(first), rig.is_active(second), second.refusal(), log.hooks())
    };
    assert_eq!(twice(Overlap::Restart), (false, true, None, "A start, A cancel, A start".into()));
    assert_eq!(twice(Overlap::Ignore), (true, false, Some(Refusal::Overlap), "A start".into()));
    assert_eq!(twice(Overlap::Allow), (true, true, None, "A start, A start".into()));
}

#[test]
fn chance_and_cooldown_refuse() {
    let (mut rig, never) = Rig::playing(cue(call("x")).chance(0.0));
    assert_eq!(never.refusal(), Some(Refusal::Chance));
    assert_eq!(rig.start("cool", cue(call("x")).cooldown(0.5)).refusal(), None);
    assert_eq!(rig.again("cool").refusal(), Some(Refusal::Cooldown));
    assert_eq!(rig.play("cool", on(7)).refusal(), None, "another owner has its own cooldown");
    rig.step(0.5);
    assert_eq!(rig.again("cool").refusal(), None);

    rig.define("often", cue(call("x")).chance(0.25)).unwrap();
    let accepted = (0..4000).filter(|_| rig.again("often").accepted().is_ok()).count();
    assert!((900..1100).contains(&accepted), "{accepted}");
}

#[test]
fn a_cooldown_counts_on_the_cues_clock() {
    let (mut rig, _) = Rig::playing(cue(call("x")).cooldown(0.5));
    rig.time_mut().set_base_scale(0.5).unwrap();
    rig.step(0.9);
    assert_eq!(rig.again("cue").refusal(), Some(Refusal::Cooldown));
    rig.step(0.1);
    assert_eq!(rig.again("cue").refusal(), None);
}

#[test]
fn a_plays_intensity_replaces_the_cues_range() {
    let (mut rig, _) = Rig::playing(cue(position_spring((1.0, 0.0))).intensity([2.0, 3.0]));
    let drawn = rig.owner_pose().offset.x;
    rig.again("cue");
    assert!((2.0..3.0).contains(&drawn) && drawn != rig.owner_pose().offset.x);
    rig.play("cue", on(1).intensity(0.5));
    assert_eq!(rig.pose(1).offset.x, 0.5);
}

#[test]
fn each_playback_starts_and_then_completes_or_stops() {
    let (mut rig, _) = Rig::playing(delay(0.1));
    rig.step(0.1);
    let long = rig.start("long", delay(1.0));
    assert!(rig.stop(long) && !rig.stop(long));
    assert_eq!(rig.events(), "started:cue, completed:cue, started:long, stopped:long");
}

#[test]
fn events_carry_the_plays_arguments() {
    let mut rig = Rig::new();
    let cue = rig.define("cue", call("dead")).unwrap();
    let handle = rig.play(cue, on(7).at((3.0, 4.0)).value(42).tag(9));
    let event =
        std::iter::from_fn(|| rig.next_event()).find(|event| event.is_call("dead")).unwrap();
    assert_eq!((event.cue(), event.handle, event.owner), (cue, handle, Some(7.into())));
    assert_eq!((event.position, event.value, event.tag), (vec2(3.0, 4.0), 42.0, 9));
}

#[test]
fn bad_play_options_are_refused_and_change_nothing() {
    let log = Log::default();
    let (mut rig, live) = Rig::playing(log.timed("A", 1.0));
    rig.define("state", log.state(0.0, 0.0)).unwrap();
    rig.define("mark", log.mark()).unwrap();
    let owner = on(rig.owner);
    for (name, trigger) in [
        ("cue", owner.clone().duration(f32::NAN)),
        ("cue", owner.clone().intensity(f32::NAN)),
        ("state", owner.clone().duration(1.0)),
        ("mark", owner.duration(1.0)),
    ] {
        assert_eq!(rig.play(name, trigger).refusal(), Some(Refusal::Invalid));
    }
    assert!(rig.is_active(live));
    assert_eq!((log.hooks(), rig.reports.lines().len()), ("A start".into(), 4));
}

#[test]
fn stopping_and_disabling_cancel_and_run_nothing_further() {
    let log = Log::default();
    let (mut rig, handle) = Rig::playing(sequence((log.timed("A", 1.0), log.mark())));
    rig.stop(handle);
    rig.step(2.0);
    rig.again("cue");
    rig.set_enabled(false);
    assert_eq!(log.hooks(), "A start, A cancel, A start, A cancel");
    assert!(!rig.is_playing("cue"));
    assert_eq!(rig.again("cue").refusal(), Some(Refusal::Disabled));
}

#[test]
fn cancelled_leaves_finish_in_tree_order() {
    let log = Log::default();
    let (mut rig, _) =
        Rig::playing(parallel((delay(0.1).effect(log.timed("A", 1.0)), log.timed("B", 1.0))));
    rig.step(0.2);
    rig.stop_cue("cue");
    assert_eq!(log.hooks(), "B start, A start, A cancel, B cancel");
}

/// Stops its own playback as it starts, or once its progress reaches 1.
struct Quitter(Log, bool);

impl Behavior for Quitter {
    type State = ();

    fn start(&self, context: &mut Context) {
        if self.1 {
            context.stop(context.handle());
        }
    }

    fn update(&self, (): &mut (), context: &mut Context, progress: f32, _: f32) {
        if progress == 1.0 {
            context.stop(context.handle());
        }
    }

    fn finish(&self, (): (), context: &mut Context, cancelled: bool) {
        self.0.push(format!("finish {cancelled}"));
        context.raise("");
    }
}

#[test]
fn a_hook_can_stop_its_own_playback() {
    for at_once in [false, true] {
        let log = Log::default();
        let (mut rig, handle) =
            Rig::playing(sequence((timed(0.1, Quitter(log.clone(), at_once)), log.mark())));
        assert_eq!(rig.is_active(handle), !at_once);
        rig.step(0.1);
        assert_eq!(log.all(), "finish true");
        assert_eq!(rig.events(), "started:cue, call:, stopped:cue");
    }
}

#[test]
fn a_callback_can_stop_and_start_others_in_the_middle_of_an_update() {
    let handles = Arc::new(Mutex::new(Vec::<Handle>::new()));
    let shared = handles.clone();
    let meddle = call_fn("meddle", move |context| {
        context.stop(context.handle());
        context.stop(shared.lock().unwrap()[51]);
        context.play_cue("count", on(1000));
    });
    let mut rig = Rig::new();
    let count =
        animate(named_value("n"), 1.0).envelope(keyframes([(0.0, 0.0), (1.0, 1.0)]).duration(1.0));
    rig.define("count", count).unwrap();
    rig.define("meddler", delay(0.05).effect(meddle)).unwrap();
    *handles.lock().unwrap() = (0..100)
        .map(|key| rig.play(if key == 50 { "meddler" } else { "count" }, on(key)))
        .collect();
    rig.step(0.1);
    assert_eq!((0..100).filter(|key| (rig.value(*key, "n") - 0.1).abs() < 1e-6).count(), 98);
    assert_eq!(rig.value(1000, "n"), 0.0, "a playback made in an update gets none of it");

    let stale = handles.lock().unwrap()[50..52].to_vec();
    assert!(stale.into_iter().all(|handle| !rig.stop(handle)));
    rig.step(0.1);
    near(rig.value(1000, "n"), 0.1);
}

#[test]
fn a_failing_hook_stops_its_playback_and_is_reported_under_its_label() {
    let load = call_fn("spawn", |context| {
        assert_eq!(context.attempt("load", |_| "x".parse::<u8>()), None)
    });
    let (mut rig, _) = Rig::playing(sequence((load, call("later"))));
    assert_eq!(rig.events(), "started:cue, call:spawn, stopped:cue");
    assert_eq!(rig.reports.all(), "cue `cue` was stopped: `load`: invalid digit found in string");
}

#[test]
fn finished_resolves_for_either_outcome() {
    let poll = |future: &mut feel::Finished| {
        std::pin::Pin::new(future).poll(&mut std::task::Context::from_waker(Waker::noop()))
    };
    let (mut rig, short) = Rig::playing(delay(0.1));
    let long = rig.start("long", delay(1.0));
    let mut futures = [rig.finished(short), rig.finished(long)];
    assert_eq!(futures.each_mut().map(poll), [Poll::Pending; 2]);
    rig.step(0.1);
    assert_eq!(futures.each_mut().map(poll), [Poll::Ready(()), Poll::Pending]);
    rig.stop(long);
    assert!(futures[1].is_done() && rig.finished(long).is_done());
}

//! Composites, their lengths, and retiming.

use super::support::*;

#[test]
fn composites_have_their_authored_lengths() {
    let log = Log::default();
    let pair = || (log.timed("A", 1.0), log.timed("B", 2.0));
    let nodes: [(Node, f32); 6] = [
        (parallel(pair()).into(), 2.0),
        (sequence(pair()).into(), 3.0),
        (delay(0.5).effect(pair().0).into(), 1.5),
        (repeat(3, pair().0).gap(0.25).into(), 3.5),
        (parallel((sequence(()), repeat(0, pair().0))).into(), 0.0),
        (sequence((pair().0, looped(pair().1))).into(), f32::INFINITY),
    ];
    let mut rig = Rig::new();
    for (node, seconds) in nodes {
        rig.define("cue", node).unwrap();
        assert_eq!(rig.duration("cue"), Some(seconds));
    }
}

#[test]
fn bad_nodes_fail_when_defined_naming_cue_field_and_value() {
    let log = Log::default();
    let cases: [(Node, &str); 12] = [
        (log.timed("A", -1.0), "timed.seconds: must be 0 or more, but is -1"),
        (
            delay(f32::NAN).into(),
            "delay.seconds: must be finite and at most 1e9 in size, but is NaN",
        ),
        (bounce().peak_at(2.0).into(), "bounce.peak_at: must be from 0 to 1, but is 2"),
        (bounce().peak_at(-0.1).into(), "bounce.peak_at: must be from 0 to 1, but is -0.1"),
        (
            parallel((bounce(), scale_spring().oscillations(0.0))).into(),
            "parallel[1].scale_spring.oscillations: must be more than 0, but is 0",
        ),
        (looped(log.mark()).into(), "loop.gap: must be more than 0"),
        (repeat(2, log.state(0.0, 0.0)).into(), "repeat.effect: must end by itself"),
        (looped(log.state(0.0, 0.0)).into(), "loop.effect: must end by itself"),
        (state(sequence((bounce(),))).into(), "state.effect.sequence: `sequence` cannot be held"),
        (
            state(parallel((bounce(), hit_stop()))).into(),
            "state.effect.parallel[1].hit_stop: `hit_stop` cannot be held",
        ),
        (animate("scael", 2.0).into(), "animate.property: unknown property `scael`"),
        (animate("position", 2.0).into(), "animate.to: must be [x, y]"),
    ];
    let mut rig = Rig::new();
    for (node, expected) in cases {
        let error = rig.define("bad", node).unwrap_err().to_string();
        assert!(error.starts_with(&format!("cues.bad.effect.{expected}")), "{error}");
        assert_eq!((rig.cue_id("bad"), rig.counts().runs), (None, 0));
    }
}

#[test]
fn hooks_run_in_order_across_composites() {
    let log = Log::default();
    let (mut rig, handle) = Rig::playing(sequence((
        parallel((log.timed("A", 0.1), log.timed("B", 0.2))),
        log.timed("C", 0.0),
    )));
    assert_eq!(log.hooks(), "A start, B start");
    rig.step(0.1);
    assert_eq!(log.hooks(), "A finish");
    rig.step(0.1);
    assert_eq!(log.hooks(), "B finish, C start, C finish");
    assert!(!rig.is_active(handle));
}

#[test]
fn a_timed_leaf_gets_exactly_its_hooks() {
    let log = Log::default();
    Rig::playing(log.timed("A", 0.1)).0.step(0.1);
    assert_eq!(log.all(), "A start, A (0 0), A (1 0.1), A finish");
    Rig::playing(log.mark());
    assert_eq!(log.all(), "mark start, mark (1 0), mark finish");
}

#[test]
fn a_delay_with_no_child_is_a_pause() {
    let (mut rig, handle) = Rig::playing(delay(0.2));
    rig.step(0.19);
    assert!(rig.is_active(handle));
    rig.step(0.01);
    assert!(!rig.is_active(handle));
}

#[test]
fn leftover_time_flows_into_the_next_leaf() {
    let log = Log::default();
    let (mut rig, _) =
        Rig::playing(sequence((delay(0.1), log.timed("A", 0.1), log.timed("B", 0.4))));
    rig.step(0.3);
    assert_eq!(log.all(), "A start, A (1 0.1), A finish, B start, B (0.25 0.1)");
}

#[test]
fn an_update_of_zero_ends_no_span() {
    let (mut rig, handle) = Rig::playing(delay(1e-7));
    rig.step(0.0);
    assert!(rig.is_active(handle));
}

#[test]
fn a_duration_stretches_every_leaf() {
    let log = Log::default();
    let seen = log.clone();
    let watcher =
        timed(1.0, move |context: &mut Context, _| seen.push(format!("{:?}", context.duration())));
    let mut rig = Rig::new();
    let cue = rig.define("cue", sequence((log.timed("A", 1.0), watcher))).unwrap();
    let handle = rig.play(cue, on(1).duration(4.0));
    rig.step(1.0);
    assert_eq!(log.all(), "A start, A (0 0), A (0.5 0.5)");
    rig.step(1.0);
    assert_eq!(log.all(), "A (1 0.5), A finish, Some(2.0)");
    rig.step(2.0);
    assert!(!rig.is_active(handle));
}

#[test]
fn a_duration_of_zero_runs_the_whole_tree_inside_play() {
    let log = Log::default();
    let mut rig = Rig::new();
    let tree = sequence((
        bounce(),
        hit_stop(),
        repeat(2, log.timed("A", 1.0)).gap(1.0),
        delay(5.0).effect(call("end")),
    ));
    rig.define("cue", tree).unwrap();
    rig.play("cue", on(1).duration(0.0));
    assert_eq!(log.hooks(), "A start, A finish, A start, A finish");
    assert_eq!(rig.events(), "started:cue, call:end, completed:cue");
    assert!(!rig.time().is_frozen());
}

#[test]
fn events_of_different_playbacks_come_in_order_of_time_within_a_frame() {
    let (mut rig, _) = Rig::playing(sequence((delay(0.03), call("third"))));
    rig.start(
        "other",
        parallel((delay(0.02).effect(call("second")), delay(0.01).effect(call("first")))),
    );
    rig.events();
    rig.step(1.0);
    assert_eq!(rig.events(), "call:first, call:second, completed:other, call:third, completed:cue");
}

#[test]
fn use_inserts_another_cue_and_follows_its_changes() {
    let mut rig = Rig::new();
    rig.define("inner", cue(call("old")).chance(0.0)).unwrap();
    rig.start("outer", sequence((use_cue("inner"), use_cue("inner"))));
    assert_eq!(rig.events(), "started:outer, call:old, call:old, completed:outer");
    rig.define("inner", call("new")).unwrap();
    rig.again("outer");
    assert_eq!(rig.events(), "started:outer, call:new, call:new, completed:outer");
}

#[test]
fn a_long_sequence_of_instant_nodes_needs_no_deep_stack() {
    let steps: Vec<Node> = (0..3000).map(|_| parallel((call("a"), call("b"))).into()).collect();
    let (mut rig, _) = Rig::playing(sequence(steps));
    assert_eq!(rig.events().matches("call:").count(), 6000);
}

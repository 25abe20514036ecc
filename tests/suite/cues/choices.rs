//! `random`, `when`, `with`, `stagger`, `fly_to`, and `use` with overrides.

use super::support::*;

fn calls(rig: &mut Rig) -> String {
    rig.events().split(", ").filter_map(|event| event.strip_prefix("call:")).collect()
}

#[test]
fn random_follows_its_weights_and_never_repeats_at_once() {
    let options = || [weighted(call("a")).weight(6.0), weighted(call("b")), weighted(call("c"))];
    let picks = |node: feel::nodes::Random| {
        let (mut rig, _) = Rig::playing(repeat(2, node));
        (0..999).for_each(|_| _ = rig.again("cue"));
        calls(&mut rig)
    };
    let varied = picks(random(options()));
    assert!(["aa", "bb", "cc"].iter().all(|pair| !varied.contains(pair)));
    assert!((880..=970).contains(&varied.matches('a').count()), "{}", varied.matches('a').count());
    assert!((1420..=1580).contains(&picks(random(options()).repeats(true)).matches('a').count()));
}

#[test]
fn when_looks_at_an_intensity_band_or_a_parameter() {
    let mut rig = Rig::new();
    let band = when(call("mid")).at_least(1.0).below(2.0).otherwise(call("out"));
    rig.define("cue", sequence((band, when(call("!")).param("critical")))).unwrap();
    let plays = [
        on(1).intensity(0.9),
        on(1),
        on(1).intensity(2.0).param("critical", true),
        on(1).param("critical", false),
    ];
    assert_eq!(
        plays.map(|trigger| (rig.play("cue", trigger), calls(&mut rig)).1),
        ["out", "mid", "out!", "mid"]
    );
    assert!(rig.define("spin", looped(when(bounce()))).is_err(), "it could take no time");
}

#[test]
fn with_scales_mutes_and_gambles_while_time_still_passes() {
    let (rig, _) = Rig::playing(
        cue(with(with(position_spring((1.0, 0.0))).intensity(3.0)).intensity(0.5)).intensity(2.0),
    );
    assert_eq!(rig.owner_pose().offset.x, 3.0);
    for silenced in [
        with(position_spring((1.0, 0.0))).mute(true),
        with(position_spring((1.0, 0.0))).chance(0.0),
    ] {
        let (mut rig, _) = Rig::playing(sequence((silenced, call("end"))));
        rig.step(0.49);
        assert_eq!((rig.owner_pose(), calls(&mut rig)), (Pose::NEUTRAL, String::new()));
        rig.step(0.01);
        assert_eq!(calls(&mut rig), "end");
    }
}

#[test]
fn a_nodes_cooldown_is_per_owner_or_for_the_world() {
    let mut rig = Rig::new();
    rig.define(
        "cue",
        sequence((with(call("o")).cooldown(0.5), with(call("w")).cooldown(0.5).per(Per::World))),
    )
    .unwrap();
    let rounds = [(1, 0.1), (2, 0.1), (1, 0.3), (1, 0.0)]
        .map(|(key, wait)| (rig.play("cue", on(key)), rig.step(wait), calls(&mut rig)).2);
    assert_eq!(rounds, ["ow", "o", "", "ow"]);
}

#[test]
fn stagger_plays_on_each_target_in_turn_as_its_owner() {
    let mut rig = Rig::new();
    let each = sequence((call("go"), position_spring((1.0, 0.0)).duration(0.2)));
    rig.define("cue", sequence((stagger(["row", "boss"], each).interval(0.1), call("end"))))
        .unwrap();
    rig.bind("boss", 9);
    rig.bind_group("row", [7, 8]);
    rig.place(2, (20.0, 0.0));
    rig.play("cue", on(0).group("row", [1, 2]));
    assert_eq!([0, 1, 2].map(|key| rig.pose(key).offset.x), [0.0, 1.0, 0.0]);
    rig.step(0.1);
    assert_eq!(rig.pose(2).offset.x, 1.0);
    rig.step(0.29);
    let called = std::iter::from_fn(|| rig.next_event()).filter(|event| event.is_call("go"));
    assert_eq!(
        Vec::from_iter(called.map(|event| (event.owner.unwrap().key().unwrap(), event.position.x))),
        [(1, 0.0), (2, 20.0), (9, 0.0)]
    );
    rig.step(0.01);
    assert_eq!(calls(&mut rig), "end");
    rig.play("cue", ());
    assert_eq!(rig.pose(7).offset.x, 1.0, "the bound group serves a play that gives none");
}

#[test]
fn use_overrides_parameters_and_the_target() {
    let mut rig = Rig::new();
    let text = r#"{"cues": {
        "shove": {"position_spring": {"offset": {"param": "by", "default": [1, 0]}}},
        "cue": {"parallel": [{"use": "shove"}, {"use": {"cue": "shove", "params": {"by": [0, 5]}, "target": "victim"}}]}
    }}"#;
    rig.load_str("f", text).unwrap();
    rig.play("cue", on(1).role("victim", 2).param("by", (3.0, 0.0)));
    assert_eq!([rig.pose(1).offset, rig.pose(2).offset], [vec2(3.0, 0.0), vec2(0.0, 5.0)]);
    let fault = |rig: &mut Rig, name| {
        rig.define("bad", use_cue("shove").param(name, 2.0)).unwrap_err().to_string()
    };
    assert_eq!(fault(&mut rig, "by"), "cues.bad.effect.use.params.by: is of the wrong sort");
    assert!(
        fault(&mut rig, "bye")
            .ends_with("no field of that cue reads this parameter; did you mean `by`?")
    );
}

#[test]
fn fly_to_follows_a_moving_goal_and_ends_on_arrival() {
    let mut rig = Rig::with(Settings { space: Space::y_up(10.0), ..Default::default() });
    let flight = fly_to("purse").speed(100.0).duration(9.0).easing(Easing::Linear);
    rig.define("cue", sequence((flight, call("arrived")))).unwrap();
    rig.place(1, (2.0, 0.0));
    rig.place(2, (12.0, 0.0));
    rig.play("cue", on(1).role("purse", 2));
    let coin = rig.retire(1).unwrap();
    rig.step(0.5);
    near2(rig.pose(coin).offset, (5.0, 2.5));
    rig.place(2, (2.0, 8.0));
    rig.step(0.4999);
    assert!(rig.pose(coin).offset.distance(vec2(0.0, 8.0)) < 0.01 && calls(&mut rig).is_empty());
    rig.step(0.0001);
    assert_eq!(calls(&mut rig), "arrived");
}

#[test]
fn nested_staggers_do_bounded_work_and_an_empty_one_cannot_spin() {
    let nested = (0..30).fold(Node::from(delay(0.0)), |inner, _| {
        stagger(["owner", "owner"], inner).interval(0.0).into()
    });
    let (mut rig, handle) = Rig::playing(nested);
    assert!(!rig.is_active(handle) && rig.counts().dropped.runs > 0);
    assert!(rig.define("spin", looped(stagger(["nobody"], bounce()))).is_err());
}

#[test]
fn a_muted_state_still_takes_its_time_to_release() {
    let (mut rig, handle) = Rig::playing(with(state(bounce()).release(1.0)).mute(true));
    rig.release(handle);
    assert_eq!(
        [0.99, 0.01].map(|seconds| (rig.step(seconds), rig.is_active(handle)).1),
        [true, false]
    );
}

#[test]
fn the_plays_own_value_must_fit_a_field_that_reads_it() {
    let mut rig = Rig::new();
    rig.define("cue", trauma().amount(param("value", 0.5))).unwrap();
    assert_eq!(
        [1, 42].map(|value| rig.play("cue", on(1).value(value)).refusal()),
        [None, Some(Refusal::Invalid)]
    );
}

#[test]
fn a_play_with_a_seed_picks_the_same_whatever_came_before() {
    let mut rig = Rig::new();
    rig.load_str(
        "f",
        r#"{"cues": {"cue": {"random": [{"effect": {"call": "a"}}, {"effect": {"call": "b"}}]}}}"#,
    )
    .unwrap();
    let seeded = on(rig.owner).seed(7);
    let [first, second] = [(); 2].map(|()| (rig.play("cue", seeded.clone()), rig.events()).1);
    assert!(first.contains("call:") && first == second, "{first}; {second}");
}

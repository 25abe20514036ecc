//! Replacing cues while they play.

use super::support::*;

fn looping(distance: f32) -> String {
    let jolt = format!(r#"{{"position_spring": {{"offset": [{distance}, 0], "duration": 0.2}}}}"#);
    format!(
        r#"{{"cues": {{"cue": {{"sequence": [{{"call": "intro"}}, {{"loop": {{"effect": {jolt}}}}}]}}}}}}"#
    )
}

fn widest_swing(rig: &mut Rig) -> f32 {
    (0..5).for_each(|_| _ = rig.update(0.05));
    (0..40).map(|_| (rig.update(0.01), rig.owner_pose().offset.x).1).fold(0.0, f32::max).round()
}

#[test]
fn hot_reload_applies_an_edit_survives_a_broken_save_and_takes_the_repair() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cues.json");
    let mut rig = Rig::new();
    std::fs::write(&path, looping(4.0)).unwrap();
    rig.load(&path).unwrap();
    let handle = rig.again("cue");
    assert_eq!(widest_swing(&mut rig), 4.0);

    std::fs::write(&path, looping(12.0)).unwrap();
    assert_eq!(widest_swing(&mut rig), 12.0);
    std::fs::write(&path, &looping(1.0)[..40]).unwrap();
    assert_eq!(widest_swing(&mut rig), 12.0);
    assert_eq!(rig.reload_errors().next().unwrap().position.unwrap().0, 1);
    assert_eq!(rig.reports.lines().len(), 1);
    std::fs::remove_file(&path).unwrap();
    assert_eq!(widest_swing(&mut rig), 12.0);

    std::fs::write(&path, looping(7.0)).unwrap();
    assert_eq!((widest_swing(&mut rig), rig.reload_errors().count()), (7.0, 0));
    assert!(rig.is_active(handle));
    assert_eq!(rig.events(), "started:cue, call:intro", "a reload raises no call again");
}

#[test]
fn a_finite_playback_plays_out_as_it_was() {
    let (mut rig, _) = Rig::playing(sequence((delay(0.1), bounce(), call("old"))));
    for distance in 1..50 {
        rig.define("cue", bounce().distance(distance as f32)).unwrap();
    }
    rig.step(0.145);
    near(rig.owner_pose().offset.y, -8.0);
    rig.step(1.0);
    assert_eq!(rig.events(), "started:cue, call:old, completed:cue");
}

#[test]
fn later_sources_shadow_earlier_ones_and_a_reload_keeps_its_place() {
    let mut rig = Rig::new();
    let mut load = |source: &str, cues: &str| {
        let loaded = rig.load_str(source, &format!(r#"{{"cues": {{{cues}}}}}"#));
        loaded.map(|_| rig.duration("a")).map_err(|error| error.to_string())
    };
    assert_eq!(load("base", r#""a": {"delay": 1}"#), Ok(Some(1.0)));
    assert_eq!(load("mod", r#""a": {"delay": 2}"#), Ok(Some(2.0)));
    assert_eq!(load("base", r#""a": {"delay": 3}"#), Ok(Some(2.0)));
    assert_eq!(load("mod", r#""b": {"use": "a"}"#), Ok(Some(3.0)));
    assert!(
        load("base", "")
            .unwrap_err()
            .contains("this would break cues.b.effect.use: unknown cue `a`")
    );
    assert_eq!(load("mod", ""), Ok(Some(3.0)));
    assert_eq!(load("base", ""), Ok(None));
}

#[test]
fn deleting_a_call_that_was_raised_does_not_swallow_the_one_after_release() {
    let mut rig = Rig::new();
    rig.define("cue", sequence((call("begin"), state(glow()), call("fire")))).unwrap();
    let handle = rig.again("cue");
    rig.define("cue", sequence((state(glow()), call("fire")))).unwrap();
    rig.release(handle);
    (0..8).for_each(|_| _ = rig.update(0.25));
    assert_eq!(rig.events(), "started:cue, call:begin, call:fire, completed:cue");
}

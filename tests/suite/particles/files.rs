//! Emitters in cue files.

use feel::CueFile;

use super::*;

fn refusal(emitters: &str) -> String {
    let text = format!(r#"{{"cues": {{"c": {{"particle_burst": "a"}}}}, "emitters": {emitters}}}"#);
    Kit::headless().load_str("fx.json", &text).unwrap_err().to_string()
}

#[test]
fn faults_name_the_emitter_and_the_field() {
    for (emitters, expected) in [
        (r#"{"b": {"particles": {}}}"#, "cues.c.particle_burst.emitter: unknown emitter `a`"),
        (
            r#"{"a": {"particles": {"sped": 1}}}"#,
            "emitters.a.particles.sped: unknown field `sped`; did you mean `speed`?",
        ),
        (
            r#"{"a": {"particles": [{}, {"life": -1}]}}"#,
            "emitters.a.particles[1].life: must be 0 or more",
        ),
        (r#"{"a": {"particles": []}}"#, "emitters.a.particles: the list cannot be empty"),
        (r#"{"a": {"particles": {"area": {"cirle": 3}}}}"#, "did you mean `circle`?"),
        (r#"{"a": {"particles": {"size_curve": []}}}"#, "size_curve: needs at least one value"),
        (
            r#"{"a": {"particles": {"alpha_curve": [{"at": 0.5, "value": 1}, {"at": 0.2, "value": 0}]}}}"#,
            "alpha_curve[1].at: stops must be in order",
        ),
        (
            r#"{"a": {"particles": {"frames": {"columns": 2, "rows": 2, "first": 4}}}}"#,
            "frames: needs 5 frames, but the grid has 4",
        ),
        (r#"{"a": {"particles": {"on_death": "a"}}}"#, "`a` cannot be its own descendant"),
        (
            r#"{"a": {"particles": {"on_impact": "b"}}, "b": {"particles": {}}}"#,
            "on_impact: needs a `collision`",
        ),
        (r#"{"a": {"ambient": 5, "particles": {}}}"#, "an ambient emitter cannot burst"),
    ] {
        let found = refusal(emitters);
        assert!(found.starts_with("fx.json:1:") && found.contains(expected), "{found}");
    }
}

#[test]
fn the_gallery_survives_being_written_and_read() {
    let kit = Kit::headless();
    let file = CueFile::parse("gallery", GALLERY, kit.registry()).unwrap();
    assert_eq!(CueFile::parse("copy", &file.to_json().unwrap(), kit.registry()).unwrap(), file);
}

#[test]
fn a_reload_reaches_held_and_hand_run_emitters_and_spares_live_particles() {
    let file = |rate: u32| {
        format!(
            r#"{{"emitters": {{"a": {{"rate": {rate}, "particles": {{"life": 9}}}}}},
            "cues": {{"c": {{"particle_emit": {{"emitter": "a", "held": true}}}}}}}}"#
        )
    };
    let mut kit = Kit::headless();
    kit.load_str("fx.json", &file(10)).unwrap();
    kit.play("c", on(1u64));
    let id = kit.add_emitter("a").unwrap();
    kit.emitter(id).start();
    run(&mut kit, 1.0, 10);
    kit.load_str("fx.json", &file(100)).unwrap();
    run(&mut kit, 1.0, 10);
    assert_eq!((kit.particle_counts().alive, kit.particle_counts().emitters), (220, 2));
}

use feel_kit::particles::ParticleState;
use feel_kit::prelude::*;
use serde_json::{Value as Json, json};

use super::{Editor, Tone};

fn editing(cue: Json) -> Editor {
    let mut editor = Editor::new(Kit::headless()).unwrap();
    editor.shelf.add_cue(false);
    editor.shelf.edit(editor.shelf.picked.sheet, |json| json["cues"]["new_cue"] = cue);
    editor.end_gesture();
    editor.settle();
    editor
}

fn run(editor: &mut Editor, frames: u32, frame_time: f32) {
    for _ in 0..frames {
        editor.settle();
        editor.update(frame_time);
    }
}

fn scene(editor: &mut Editor) -> (Pose, Vec<ParticleState>) {
    (editor.kit.pose(0), editor.kit.particles().iter().collect())
}

#[test]
fn scrubbing_shows_what_playing_did_and_then_what_an_edit_changes() {
    let mut editor = editing(json!({ "parallel": [
        { "transform_shake": { "duration": 1 } },
        { "hit_stop": { "duration": 0.1 } },
        { "particle_emit": { "duration": 1, "emitter": { "particles": { "kind": "dust" } } } },
    ] }));
    run(&mut editor, 45, 0.01);
    let (pose, particles) = scene(&mut editor);
    assert!(particles.len() > 3 && pose.offset.length() > 0.0);
    for seconds in [0.9, 0.45] {
        editor.scrub_to(seconds);
        run(&mut editor, 2, 0.01);
    }
    let (same_pose, same_particles) = scene(&mut editor);
    assert!(pose.offset.abs_diff_eq(same_pose.offset, 0.01));
    assert_eq!(particles.len(), same_particles.len());
    assert!(
        particles.iter().zip(same_particles).all(|(a, b)| a.position.abs_diff_eq(b.position, 0.05))
    );

    editor.shelf.edit(editor.shelf.picked.sheet, |json| {
        json["cues"]["new_cue"]["parallel"][0]["transform_shake"]["duration"] = json!(0.2)
    });
    editor.settle();
    assert!((editor.stage.time() - 0.45).abs() < 1e-4);
    assert_eq!(editor.kit.pose(0).offset.length(), 0.0);
}

#[test]
fn a_lasting_cue_is_held_by_hand_and_then_replayed_for_as_long() {
    let mut editor = editing(json!({ "state": { "release": 0.5, "effect": { "glow": {} } } }));
    editor.press();
    run(&mut editor, 30, 0.1);
    assert_eq!(editor.kit.counts().playing, 1);
    editor.let_go();
    assert!((editor.rows[2].runs[0].end - 3.5).abs() < 0.01);
    run(&mut editor, 7, 0.1);
    assert_eq!(editor.kit.counts().playing, 0);
    run(&mut editor, 30, 0.1);
    assert!(editor.kit.playing().any(|it| !editor.kit.inspect(it).unwrap().released));
}

#[test]
fn bars_are_in_real_seconds() {
    let editor = editing(json!({ "parallel": [
        { "slow_motion": { "scale": 0.5, "duration": 5, "include_owner": true } },
        { "squash": { "duration": 0.4 } },
    ] }));
    assert!((editor.rows[3].runs[0].end - 0.8).abs() < 0.03, "{:?}", editor.rows[3]);
}

#[test]
fn a_crowd_plays_on_everyone_and_only_live_refusals_are_listed() {
    let mut editor =
        editing(json!({ "max_playing": 20, "effect": { "squash": { "duration": 2 } } }));
    editor.stage.setting.crowd = true;
    editor.replay();
    run(&mut editor, 10, 0.1);
    assert_eq!(editor.kit.counts().playing, 20);
    assert_eq!(editor.log.iter().filter(|(tone, _)| *tone == Tone::Refusal).count(), 7);
}

//! Many full cues: from a file, from the builder, and again when the file is saved.

use feel_benches::cues::DT;
use feel_benches::{Goal, goal};

use super::*;

/// A file of `count` cues that all differ, each with six leaves.
pub fn cue_file(count: usize) -> String {
    let cue = |index: usize| {
        let (amount, speed) = (index as f32 / count as f32, 200 + index);
        format!(
            r#""cue{index}": {{"parallel": [{{"squash": {{"amount": {amount}}}}}, {{"hit_flash": {{}}}},
            {{"damage_number": {{}}}}, {{"light": {{"radius": 90}}}}, {{"sound": "hit"}}, {{"particle_burst":
            {{"count": 20, "emitter": {{"particles": [{{"kind": "spark", "speed": {speed}}}]}}}}}}]}}"#
        )
    };
    format!(r#"{{"cues": {{{}}}}}"#, Vec::from_iter((0..count).map(cue)).join(",\n"))
}

fn load(count: usize) -> f64 {
    let text = cue_file(count);
    report(&format!("Loading a file of {count} cues"), || {
        let mut kit = Kit::headless();
        cpu_nanoseconds(|| assert_eq!(kit.load_str("cues.json", &text).unwrap().len(), count))
    })
}

fn define(count: usize) -> f64 {
    report(&format!("{count} calls of `define`"), || {
        let mut kit = Kit::headless();
        let define = |index: usize| {
            let sparks = particle().kind(ParticleKind::Spark).speed(200.0 + index as f32);
            let effect = parallel((
                squash().amount(index as f32 / count as f32),
                hit_flash(),
                damage_number(),
                light().radius(90.0),
                sound("hit"),
                particle_burst(sparks).count(20.0),
            ));
            kit.define(&format!("cue{index}"), effect).unwrap();
        };
        cpu_nanoseconds(|| (0..count).for_each(define))
    })
}

/// The longest update after a save that has changed one cue.
fn reload(count: usize) {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("cues.json"), cue_file(count));
    std::fs::write(&path, &text).unwrap();
    let (mut kit, mut saves) = (Kit::headless(), 0);
    kit.load(&path).unwrap();
    report(&format!("Reloading a file of {count}, with one changed"), || {
        saves += 1;
        // The length changes too, since a file's time may not.
        let longer = format!(r#""hit_flash": {{"duration": {saves}}}{}"#, " ".repeat(saves));
        std::fs::write(&path, text.replacen(r#""hit_flash": {}"#, &longer, 1)).unwrap();
        let updates = (0..10).map(|_| cpu_nanoseconds(|| _ = kit.update(DT)));
        let longest = updates.fold(0.0, f64::max);
        assert_eq!(kit.duration("cue0"), Some(saves as f32));
        longest
    });
}

pub fn run() {
    let [_, file, large_file] = [10, 1000, 10_000].map(load);
    let [_, calls, many_calls] = [10, 1000, 10_000].map(define);
    [10, 1000].into_iter().for_each(reload);
    goal("Loading 10,000 cues, over 1,000", large_file / file, Goal::None);
    goal("Defining 10,000 cues, over 1,000", many_calls / calls, Goal::None);
}

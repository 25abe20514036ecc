//! The names by which one part of a cue file leads to another.

use serde_json::Value as Json;

use super::Path;

/// The section in which the text at `path` would name something.
pub fn section_named_by(path: &Path) -> Option<&'static str> {
    let mut keys = path.keys_back();
    Some(match (keys.next()?, keys.next().unwrap_or_default()) {
        ("emitter" | "on_death" | "on_impact" | "particle_burst" | "particle_emit", _) => {
            "emitters"
        }
        ("alias" | "sound", _) => "sounds",
        ("image" | "flipbook", _) => "images",
        ("animation", _) => "animations",
        ("use" | "cue" | "keyframe_animation", _) | ("name", "keyframe_animation") => "cues",
        _ => return None,
    })
}

/// The definitions that the value at `path` names, leaving out what is under `skipped`.
pub fn named_in(root: &Json, path: &Path, skipped: &[Path]) -> Vec<Path> {
    let mut named = Vec::new();
    path.walk(path.of(root), &mut |path, json| {
        if let (Some(name), Some(section)) = (json.as_str(), section_named_by(path)) {
            let entry = Path::entry(section, name);
            named.extend((!named.contains(&entry)).then_some(entry));
        }
        !skipped.contains(path)
    });
    named
}

/// `entry`, and all of `root`'s definitions that it needs.
pub fn with_needs(root: &Json, entry: Path) -> Vec<Path> {
    let (mut all, mut waiting) = (Vec::new(), vec![entry]);
    while let Some(entry) = waiting.pop() {
        if !entry.of(root).is_null() && !all.contains(&entry) {
            waiting.extend(named_in(root, &entry, &[]));
            all.push(entry);
        }
    }
    all
}

/// Makes everything that names the cue `old` name `new`.
pub fn rename_cue(root: &mut Json, old: &str, new: &str) {
    let mut users = Vec::new();
    Path::default().walk(root, &mut |path, json| {
        let is_user = json == old && section_named_by(path) == Some("cues");
        users.extend(is_user.then(|| path.clone()));
        true
    });
    users.iter().for_each(|path| *path.of_mut(root) = new.into());
    if let Json::Object(cues) = &mut root["cues"] {
        let rename = |(name, cue): (String, _)| (if name == old { new.into() } else { name }, cue);
        *cues = std::mem::take(cues).into_iter().map(rename).collect();
    }
}

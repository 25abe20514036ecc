//! The cues on show, by the file that they come from, and which one is picked.

use std::path::PathBuf;

use feel_kit::Error;
use feel_kit::prelude::*;

const BUILT_IN: &[(&str, &str)] = &[
    ("Motion and time", include_str!("../cues/modifiers.json")),
    ("Filters and lights", include_str!("../cues/filters.json")),
    ("Your own shader", include_str!("../cues/shader.json")),
    ("Callouts and trails", include_str!("../cues/visuals.json")),
    ("Particles", include_str!("../cues/particles.json")),
    ("Flipbooks", include_str!("../cues/flipbook.json")),
    ("Sound", include_str!("../cues/sound.json")),
];

pub struct Shelf {
    /// The user's own cues come first.
    pub groups: Vec<(&'static str, Vec<CueId>)>,
    pub picked: CueId,
    /// Each built-in cue as it was before the user's files, which may shadow it.
    originals: Vec<(CueId, Cue)>,
    revision: u64,
}

impl Shelf {
    pub fn load(kit: &mut Kit, files: &[PathBuf]) -> Result<Self, Error> {
        kit.add_filter("negative", Category::Flash, include_str!("negative.glsl"))?;
        let mut groups = vec![("Your files", Vec::new())];
        for &(title, text) in BUILT_IN {
            groups.push((title, kit.load_str(title, text)?));
        }
        let catalogue = feel_kit::catalogue::ENTRIES.iter().map(|entry| kit.prepare(entry.name));
        groups.insert(2, ("Catalogue", catalogue.collect::<Result<_, _>>()?));
        let originals = kit.cues().filter_map(|id| Some((id, kit.cue(id)?.clone()))).collect();
        let mut picked = None;
        for file in files {
            // The panel shows what is wrong with a broken file, until it is mended and saved.
            match kit.load(file) {
                Ok(cues) => picked = picked.or(cues.first().copied()),
                Err(error) => eprintln!("{error}"),
            }
        }
        Ok(Self { picked: picked.unwrap_or(groups[1].1[0]), groups, originals, revision: 0 })
    }

    /// Lists the cues that the user's files now give.
    pub fn refresh(&mut self, kit: &Kit) {
        if std::mem::replace(&mut self.revision, kit.revision()) != kit.revision() {
            let is_built_in = |id: &CueId| {
                self.originals.iter().any(|(known, cue)| known == id && kit.cue(*id) == Some(cue))
            };
            self.groups[0].1 = kit.cues().filter(|id| !is_built_in(id)).collect();
        }
    }

    /// The cue that is `steps` further down the list than the picked one.
    pub fn neighbour(&self, steps: isize) -> CueId {
        let all: Vec<CueId> = self.groups.iter().flat_map(|group| &group.1).copied().collect();
        let index = all.iter().position(|cue| *cue == self.picked).unwrap_or(0);
        all[(index as isize + steps).rem_euclid(all.len() as isize) as usize]
    }
}

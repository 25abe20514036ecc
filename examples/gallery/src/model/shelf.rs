//! Every sheet, the cue that is picked, and the history of edits.

mod history;
mod saving;

use feel_kit::feel::{CueFile, CueId, Name};
use feel_kit::{Error, Kit, catalogue};
use serde_json::{Value as Json, json};

pub use saving::SaveError;

use super::sheet::BLANK;
use super::{Outside, Path, Sheet, references};
use history::History;

const EXAMPLES: &[([&str; 2], &str)] = &[
    (["Recipes", "recipes"], include_str!("../../../cues/recipes.json")),
    (["Leaves", "motion and time"], include_str!("../../../cues/modifiers.json")),
    (["Leaves", "filters and lights"], include_str!("../../../cues/filters.json")),
    (["Leaves", "callouts and trails"], include_str!("../../../cues/visuals.json")),
    (["Leaves", "particles"], include_str!("../../../cues/particles.json")),
    (["Leaves", "flipbooks"], include_str!("../../../cues/flipbook.json")),
    (["Leaves", "sound and rumble"], include_str!("../../../cues/sound.json")),
    (["Leaves", "your own shader"], include_str!("../../../cues/shader.json")),
];

/// The cue that is picked when the user has none.
const FIRST: &str = "heavy_slash";

/// A cue in the list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub sheet: usize,
    pub name: String,
}

/// A value in one of the sheets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    pub sheet: usize,
    pub path: Path,
}

impl Entry {
    pub fn path(&self) -> Path {
        Path::entry("cues", &self.name)
    }
}

pub struct Shelf {
    /// The built-in ones, and then the user's in the order opened. None is ever removed.
    pub sheets: Vec<Sheet>,
    pub picked: Entry,
    /// What the inspector shows.
    pub selected: Place,
    /// The last edit that could not be made, for the window to tell of.
    pub refused: Option<Error>,
    /// The one built-in sheet that the player has, so that the user's files load as in their game.
    on_show: Option<usize>,
    history: History,
}

impl Shelf {
    pub fn new() -> Self {
        let built_in = |source: String, group, text| {
            let mut sheet = Sheet::new(&source, text);
            sheet.built_in = Some(group);
            sheet
        };
        let catalogue = catalogue::ENTRIES.iter().map(|entry| {
            built_in(format!("builtin:{}", entry.name), ["Catalogue", entry.category], entry.text)
        });
        let examples = EXAMPLES
            .iter()
            .map(|&(group, text)| built_in(format!("examples:{}", group[1]), group, text));
        let mut shelf = Self {
            sheets: catalogue.chain(examples).collect(),
            picked: Entry::default(),
            selected: Place::default(),
            refused: None,
            on_show: None,
            history: History::default(),
        };
        shelf.picked = shelf.find(FIRST).unwrap_or_default();
        shelf
    }

    /// Opens a file of any format, or one that is yet to be made, and gives its sheet.
    pub fn open(&mut self, path: &std::path::Path, kit: &mut Kit) -> usize {
        self.sheet_at(path).unwrap_or_else(|| {
            self.sheets.push(Sheet::open(path, kit));
            self.sheets.len() - 1
        })
    }

    fn sheet_at(&self, path: &std::path::Path) -> Option<usize> {
        self.sheets.iter().position(|sheet| sheet.disk.as_ref().is_some_and(|disk| disk.is(path)))
    }

    pub fn sheet(&self) -> &Sheet {
        &self.sheets[self.picked.sheet]
    }

    pub fn own_sheets(&self) -> impl DoubleEndedIterator<Item = (usize, &Sheet)> {
        self.sheets.iter().enumerate().filter(|(_, sheet)| sheet.built_in.is_none())
    }

    /// The definition that `entry` means to the picked cue: the user's last, unless a built-in
    /// sheet is on show and has one.
    pub fn defining(&self, entry: &Path) -> Option<usize> {
        let shown = self.picked_built_in();
        let mut sheets = shown.into_iter().chain(self.own_sheets().rev().map(|(index, _)| index));
        sheets.find(|sheet| !entry.of(self.sheets[*sheet].json()).is_null())
    }

    /// The picked sheet, if it is a built-in one.
    fn picked_built_in(&self) -> Option<usize> {
        self.sheet().built_in.is_some().then_some(self.picked.sheet)
    }

    /// As [`defining`](Self::defining), or else the first sheet that has it, as the catalogue's do.
    fn offering(&self, entry: &Path) -> Option<usize> {
        let first = || self.sheets.iter().position(|sheet| !entry.of(sheet.json()).is_null());
        self.defining(entry).or_else(first)
    }

    /// The cue that `name` means to the picked one, or else the first of that name.
    pub fn find(&self, name: &str) -> Option<Entry> {
        let name = Name::new(name).to_string();
        Some(Entry { sheet: self.offering(&Path::entry("cues", &name))?, name })
    }

    pub fn pick(&mut self, entry: Entry) {
        (self.picked, self.selected) = (entry, Place::default());
    }

    /// Picks a sheet's first cue, and gives whether it has one.
    pub fn pick_first_of(&mut self, sheet: usize) -> bool {
        let name = self.sheets[sheet].cue_names().next().cloned();
        name.map(|name| self.pick(Entry { sheet, name })).is_some()
    }

    /// The picked cue as the player knows it: its last good version, if it ever had one.
    pub fn playable(&self, kit: &Kit) -> Option<CueId> {
        // Otherwise another file's cue of that name could stand in for one that never loaded.
        kit.cue_id(&self.picked.name).filter(|_| self.sheet().has_loaded(&self.picked.path()))
    }

    /// Changes a sheet's values. Until [`end_gesture`](Self::end_gesture), edits are undone as one.
    pub fn edit(&mut self, sheet: usize, change: impl FnOnce(&mut Json)) {
        self.edit_from(sheet, None, change);
    }

    fn edit_from(&mut self, sheet: usize, other: Option<usize>, change: impl FnOnce(&mut Json)) {
        let mut json = self.sheets[sheet].json().clone();
        change(&mut json);
        if json != *self.sheets[sheet].json() {
            let text = self.sheets[sheet].rewritten(&json, other.map(|it| &self.sheets[it]));
            self.set_text(sheet, text);
        }
    }

    fn set_text(&mut self, sheet: usize, text: String) {
        match self.sheets[sheet].set_text(text) {
            Ok(before) => self.remember(sheet, before),
            Err(error) => self.refused = Some(error),
        }
    }

    /// Adds a cue to the user's file at hand, and picks it. It is a copy of the picked one, or new.
    pub fn add_cue(&mut self, copy: bool) {
        let is_sound = |sheet: &Sheet| !matches!(sheet.outside, Outside::Broken { .. });
        let homes = self.own_sheets().filter(|(_, sheet)| is_sound(sheet) && !sheet.imported);
        let home = homes.map(|(index, _)| index).min_by_key(|index| *index != self.picked.sheet);
        let sheet = home.unwrap_or_else(|| {
            self.sheets.push(Sheet::new("untitled", BLANK));
            self.sheets.len() - 1
        });
        let stem = if copy { &self.picked.name } else { "new_cue" };
        let mut names = (1..).map(|n| if n == 1 { stem.into() } else { format!("{stem}_{n}") });
        let name: String = names.find(|name| !self.is_taken(name)).expect("the names never end");
        let from = self.sheet().json().clone();
        let mut needs = references::with_needs(&from, self.picked.path()).into_iter();
        let cue = match needs.next().filter(|_| copy) {
            Some(original) => original.of(&from).clone(),
            None => json!({ "effect": { "parallel": [{ "squash": {} }, { "hit_flash": {} }] } }),
        };
        self.edit_from(sheet, Some(self.picked.sheet), |json| {
            for need in Vec::from_iter(needs.filter(|need| copy && need.of(json).is_null())) {
                *need.of_mut(json) = need.of(&from).clone();
            }
            *Path::entry("cues", &name).of_mut(json) = cue;
        });
        self.pick(Entry { sheet, name });
    }

    /// Whether one of the user's files has a cue of this name.
    pub fn is_taken(&self, name: &str) -> bool {
        let name = Name::new(name);
        self.own_sheets().any(|(_, sheet)| sheet.cue_names().any(|cue| cue == name.as_str()))
    }

    /// Renames the picked cue, also in the cues of its file that use it.
    pub fn rename(&mut self, name: &str) {
        let (old, name) = (self.picked.name.clone(), Name::new(name).to_string());
        self.edit(self.picked.sheet, |json| references::rename_cue(json, &old, &name));
        self.selected.path = Path::entry("cues", &name).key("");
        self.picked.name = name;
    }

    /// Every value in the picked cue, and in all that it names.
    pub fn picked_values(&self) -> Vec<(Path, &Json)> {
        let (mut values, mut seen, mut waiting) =
            (Vec::new(), Vec::new(), vec![self.picked.path()]);
        while let Some(entry) = waiting.pop() {
            let Some(sheet) = self.offering(&entry).filter(|_| !seen.contains(&entry)) else {
                continue;
            };
            let root = self.sheets[sheet].json();
            waiting.extend(references::named_in(root, &entry, &[]));
            entry.walk(entry.of(root), &mut |path, json| {
                values.push((path.clone(), json));
                true
            });
            seen.push(entry);
        }
        values
    }

    /// A cue file with the picked cue and all that it needs, as they are written.
    pub fn picked_as_file(&self) -> String {
        let (from, mut json) = (self.sheet().json(), json!({ "cues": {} }));
        for entry in references::with_needs(from, self.picked.path()) {
            *entry.of_mut(&mut json) = entry.of(from).clone();
        }
        Sheet::new("", BLANK).rewritten(&json, Some(self.sheet()))
    }

    /// Takes in the files that have changed on the disk. `imports` reads other tools' files anyway.
    pub fn poll(&mut self, kit: &mut Kit, imports: bool) {
        for sheet in 0..self.sheets.len() {
            let Sheet { disk, imported, .. } = &self.sheets[sheet];
            if disk.as_ref().is_some_and(|disk| disk.has_changed() || (imports && *imported)) {
                self.reread(sheet, kit);
            }
        }
    }

    fn reread(&mut self, sheet: usize, kit: &mut Kit) {
        let base = self.sheets[sheet].base.clone();
        self.sheets[sheet].reread(kit);
        self.history.rebase(sheet, &base, &self.sheets[sheet].base);
    }

    /// Gives the player what has changed, and says whether anything had.
    pub fn sync(&mut self, kit: &mut Kit) -> bool {
        if self.picked.path().of(self.sheet().json()).is_null()
            && !self.pick_first_of(self.picked.sheet)
        {
            self.pick(self.find(FIRST).unwrap_or_default());
        }
        let wanted = self.picked_built_in();
        let is_stale = |sheet: &Sheet| sheet.stale && sheet.built_in.is_none();
        if wanted == self.on_show && !self.sheet().stale && !self.sheets.iter().any(is_stale) {
            return false;
        }
        if let Some(last) = self.on_show.filter(|last| wanted != Some(*last)) {
            // This fails only if a user's file has come to need it, and then it had better stay.
            let _ = kit.load_cues(&self.sheets[last].source, &CueFile::default());
        }
        self.on_show = wanted;
        // One file's edit can mend another, by defining a cue that it uses.
        let mut faults = usize::MAX;
        loop {
            let own = self.sheets.iter_mut().filter(|sheet| sheet.built_in.is_none());
            own.filter(|it| it.stale || !it.faults.is_empty()).for_each(|sheet| sheet.load(kit));
            let left = self.own_sheets().map(|(_, sheet)| sheet.faults.len()).sum();
            if std::mem::replace(&mut faults, left) <= left || left == 0 {
                break;
            }
        }
        wanted.into_iter().for_each(|sheet| self.sheets[sheet].load(kit));
        true
    }
}

//! One cue file in the editor.

use feel_kit::feel::file::{Document, decode};
use feel_kit::{Error, Kit};
use serde_json::Value as Json;

use super::disk::DiskFile;
use super::merge::Merge;
use super::rewrite::Parsed;
use super::{Path, Side};

pub const BLANK: &str = "{\n  \"cues\": {}\n}\n";

/// Past this many faulty definitions, none of a file is loaded.
const MOST_FAULTS: usize = 64;

pub struct Sheet {
    /// Its path, or what stands for one in errors.
    pub source: String,
    /// The shelf and the group that a built-in sheet is listed under.
    pub built_in: Option<[&'static str; 2]>,
    pub(super) disk: Option<DiskFile>,
    /// It was translated from another tool's file, which is never written.
    pub imported: bool,
    /// Why the player refuses the text as it is now. Only the first has a line and column.
    pub faults: Vec<Error>,
    /// What the player last accepted.
    loaded: Json,
    pub outside: Outside,
    /// The player has yet to be given the text.
    pub(super) stale: bool,
    /// It always parses.
    text: String,
    json: Json,
    /// The text as it was last read or saved.
    pub(super) base: String,
}

/// How the file on the disk stands to the sheet.
#[derive(Debug, Default)]
pub enum Outside {
    /// The sheet has everything that is in it.
    #[default]
    Known,
    /// It is not there, or is empty.
    Missing,
    /// It cannot be understood. `line` is the one that the error points at.
    Broken { error: Error, line: String },
    /// It has changed the values at `paths`, and so have unsaved edits.
    Conflict { theirs: String, paths: Vec<Path> },
}

/// The text of `theirs`, with what `mine` has changed since `base`.
pub(super) fn merge(texts: [&str; 3], winner: Side) -> (String, Vec<Path>) {
    let [base, mine, theirs] = &texts.map(Parsed::new);
    let mut merge = Merge { winner, conflicts: Vec::new() };
    let json = merge.values(&Path::default(), [base, mine, theirs].map(|it| Some(&it.json)));
    let merged = theirs.rewrite(&json.unwrap_or_default(), &[mine]);
    match Document::parse("", &merged) {
        Ok(_) => (merged, merge.conflicts),
        // Together they are past a file's limits, so it is one or the other.
        Err(_) => (texts[if winner == Side::Mine { 1 } else { 2 }].into(), vec![Path::default()]),
    }
}

impl Sheet {
    pub(super) fn new(source: &str, text: &str) -> Self {
        Self {
            source: source.to_owned(),
            built_in: None,
            disk: None,
            imported: false,
            faults: Vec::new(),
            loaded: Json::Null,
            outside: Outside::Known,
            stale: true,
            text: text.to_owned(),
            json: Parsed::new(text).json,
            base: text.to_owned(),
        }
    }

    pub(super) fn open(path: &std::path::Path, kit: &mut Kit) -> Self {
        let blank = Self::new(&path.display().to_string(), BLANK);
        let mut sheet = Self { disk: Some(DiskFile::new(path)), ..blank };
        sheet.reread(kit);
        sheet
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn json(&self) -> &Json {
        &self.json
    }

    /// The file's name, without its folder.
    pub fn title(&self) -> &str {
        self.source.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    pub fn cue_names(&self) -> impl Iterator<Item = &String> {
        self.json["cues"].as_object().into_iter().flat_map(|cues| cues.keys())
    }

    /// Whether saving writes it where it came from.
    pub fn has_home(&self) -> bool {
        self.disk.is_some() && !self.imported
    }

    pub fn is_unsaved(&self) -> bool {
        let is_only_copy = matches!(self.outside, Outside::Missing) && self.text != BLANK;
        self.text != self.base || (is_only_copy && self.has_home())
    }

    /// The text as it would be if it said `json`. What comes from `other` keeps its comments.
    pub(super) fn rewritten(&self, json: &Json, other: Option<&Self>) -> String {
        let other = other.map(|sheet| Parsed::new(&sheet.text));
        Parsed::new(&self.text).rewrite(json, &Vec::from_iter(&other))
    }

    /// Gives the text that it had. Text that would not load again is refused.
    pub(super) fn set_text(&mut self, text: String) -> Result<String, Error> {
        self.json = Document::parse(&self.source, &text)?.json().clone();
        self.stale = true;
        Ok(std::mem::replace(&mut self.text, text))
    }

    /// Takes in what is on the disk, unless that conflicts with unsaved edits.
    pub(super) fn reread(&mut self, kit: &mut Kit) {
        let Some(disk) = &mut self.disk else { return };
        self.stale = true;
        let bytes = match disk.read() {
            Ok(bytes) => bytes,
            Err(error) => return self.outside = Outside::Broken { error, line: String::new() },
        };
        self.outside = match self.understand(&bytes, kit) {
            Ok(None) => Outside::Missing,
            Ok(Some(theirs)) if theirs == self.base => Outside::Known,
            Ok(Some(theirs)) => match merge([&self.base, &self.text, &theirs], Side::Mine) {
                (merged, paths) if paths.is_empty() => self.adopt(merged, theirs),
                (_, paths) => Outside::Conflict { theirs, paths },
            },
            Err(error) => {
                let text = decode("", &bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes));
                let line = error.position.and_then(|(line, _)| text.lines().nth(line - 1));
                Outside::Broken { line: line.unwrap_or_default().to_owned(), error }
            }
        };
    }

    /// A file of any format as the text of a cue file, or `None` if it is empty.
    fn understand(&mut self, bytes: &[u8], kit: &mut Kit) -> Result<Option<String>, Error> {
        if decode("", bytes).is_ok_and(|text| text.trim().is_empty()) {
            return Ok(None);
        }
        let imported = kit.importer().translate(&self.source, bytes, kit.registry())?;
        self.imported = imported.is_some();
        let text = match imported {
            Some(imported) => {
                imported.warnings.iter().for_each(|warning| kit.report(warning));
                self.disk.iter_mut().for_each(|disk| disk.also_watch(imported.files.clone()));
                imported.cues.to_json()?
            }
            None => decode(&self.source, bytes)?.trim_start_matches('\u{feff}').to_owned(),
        };
        Document::parse(&self.source, &text)?;
        Ok(Some(text))
    }

    /// Makes `text`, which has parsed, the sheet's, with `base` as what is on the disk.
    pub(super) fn adopt(&mut self, text: String, base: String) -> Outside {
        self.json = Parsed::new(&text).json;
        (self.text, self.base, self.stale) = (text, base, true);
        Outside::Known
    }

    /// Writes the text over whatever is on the disk.
    pub(super) fn write(&mut self) -> Result<(), Error> {
        if let Some(disk) = self.disk.as_ref().filter(|_| !self.imported) {
            disk.write(&self.text)?;
            (self.base, self.outside) = (self.text.clone(), Outside::Known);
        }
        Ok(())
    }

    pub(super) fn has_loaded(&self, entry: &Path) -> bool {
        !entry.of(&self.loaded).is_null()
    }

    /// The first fault in the value at `path`.
    pub fn fault_in(&self, path: &Path) -> Option<&Error> {
        self.faults.iter().find(|fault| path.holds(fault))
    }

    /// Gives the text to the player. A faulty definition goes as it last loaded, or is left out, so
    /// that the rest still play: a game's own leaves, for one, are unknown here.
    pub(super) fn load(&mut self, kit: &mut Kit) {
        let mut outcome = kit.load_str(&self.source, &self.text);
        if let Some(disk) = &mut self.disk {
            disk.also_watch(kit.named_files(&self.source).to_vec());
        }
        let (mut json, mut tried) = (self.json.clone(), Vec::new());
        (self.stale, self.faults) = (false, Vec::new());
        while let Err(mut fault) = outcome {
            let entry = Path::entries(&json).into_iter().find(|entry| entry.holds(&fault));
            fault.position.take_if(|_| !self.faults.is_empty());
            let is_first_try = entry.as_ref().is_none_or(|entry| !tried.contains(entry));
            self.faults.extend(is_first_try.then_some(fault));
            let Some(entry) = entry.filter(|_| self.faults.len() <= MOST_FAULTS) else { return };
            match entry.of(&self.loaded) {
                good if is_first_try && !good.is_null() => *entry.of_mut(&mut json) = good.clone(),
                _ => entry.remove_from(&mut json),
            }
            tried.push(entry);
            outcome = kit.load_str(&self.source, &json.to_string());
        }
        self.loaded = json;
    }
}

//! Saving, which loses neither the user's edits nor those made outside.

use feel_kit::feel::CueFile;
use feel_kit::feel::file::Document;
use feel_kit::{Error, Kit};

use super::Shelf;
use crate::model::references::with_needs;
use crate::model::rewrite::Parsed;
use crate::model::sheet::{BLANK, merge};
use crate::model::{Outside, Path, Sheet, Side};

#[derive(Debug)]
pub enum SaveError {
    Failed(Error),
    /// The file defines these already, in other ways.
    WouldReplace(Vec<Path>),
}

impl From<Error> for SaveError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Shelf {
    pub fn unsaved(&self) -> impl Iterator<Item = (usize, &Sheet)> {
        self.sheets.iter().enumerate().filter(|(_, sheet)| sheet.is_unsaved())
    }

    /// Saves each edited sheet that has a file of its own, and gives the first failure.
    pub fn save_all(&mut self, kit: &mut Kit) -> Result<(), Error> {
        let sheets = self.unsaved().filter(|(_, sheet)| sheet.has_home()).map(|(index, _)| index);
        let mut outcome = Ok(());
        for sheet in Vec::from_iter(sheets) {
            // Whatever the file's stamp says, it may have changed since the last look.
            self.reread(sheet, kit);
            let sheet = &mut self.sheets[sheet];
            outcome = outcome.and(check_writable(sheet).and_then(|()| sheet.write()));
        }
        outcome
    }

    /// Saves a sheet over a file that cannot be understood.
    pub fn overwrite(&mut self, sheet: usize) -> Result<(), Error> {
        self.sheets[sheet].write()
    }

    /// Ends a conflict. Either way, the edits that did not conflict are all kept.
    pub fn resolve(&mut self, index: usize, winner: Side) {
        let sheet = &mut self.sheets[index];
        let Outside::Conflict { theirs, .. } = &sheet.outside else { return };
        let (base, theirs) = (sheet.base.clone(), theirs.clone());
        let [mine, chosen] =
            [Side::Mine, winner].map(|it| merge([&base, sheet.text(), &theirs], it).0);
        self.history.rebase(index, &base, &theirs);
        sheet.outside = sheet.adopt(mine, theirs);
        if winner == Side::Theirs {
            self.end_gesture();
            self.set_text(index, chosen);
        }
    }

    /// Moves the work of a sheet that has no file into the cue file at `path`, beside what that has.
    /// Of that, only the definitions in `replacing` may be replaced.
    pub fn save_into(
        &mut self,
        from: usize,
        path: &std::path::Path,
        replacing: &[Path],
        kit: &mut Kit,
    ) -> Result<(), SaveError> {
        let open = self.sheet_at(path);
        open.into_iter().for_each(|sheet| self.reread(sheet, kit));
        let mut opened = None;
        let home = match open {
            Some(sheet) => &self.sheets[sheet],
            None => opened.insert(Sheet::open(path, kit)),
        };
        check_writable(home)?;
        let (source, mut json) = (self.sheets[from].json(), home.json().clone());
        let entries = self.work_in(from);
        let clashes = |it: &&Path| !it.of(&json).is_null() && it.of(&json) != it.of(source);
        let clashing = Vec::from_iter(entries.iter().filter(clashes).cloned());
        if clashing.iter().any(|entry| !replacing.contains(entry)) {
            return Err(SaveError::WouldReplace(clashing));
        } else if json != serde_json::json!({}) {
            // Some other JSON file may have been named by mistake.
            CueFile::parse(&home.source, home.text(), kit.registry())?;
        }
        entries.iter().for_each(|entry| *entry.of_mut(&mut json) = entry.of(source).clone());
        let text = home.rewritten(&json, Some(&self.sheets[from]));
        Document::parse(&home.source, &text)?;
        home.disk.iter().try_for_each(|disk| disk.write(&text))?;

        self.sheets.extend(opened);
        let index = open.unwrap_or(self.sheets.len() - 1);
        let home = &mut self.sheets[index];
        let before = home.text().to_owned();
        home.outside = home.adopt(text.clone(), text);
        self.put_away(from);
        self.end_gesture();
        self.remember(index, before);
        if self.picked.sheet == from {
            (self.picked.sheet, self.selected.sheet) = (index, index);
        }
        Ok(())
    }

    /// The definitions that saving takes from a sheet: of a built-in one, only what has been edited
    /// or is picked.
    fn work_in(&self, index: usize) -> Vec<Path> {
        let sheet = &self.sheets[index];
        let (json, base) = (sheet.json(), Parsed::new(&sheet.base));
        let is_work = |entry: &Path| {
            let is_picked = index == self.picked.sheet && *entry == self.picked.path();
            sheet.built_in.is_none() || is_picked || entry.of(json) != entry.of(&base.json)
        };
        let needed =
            Path::entries(json).into_iter().filter(is_work).flat_map(|it| with_needs(json, it));
        let needed = std::collections::HashSet::<Path>::from_iter(needed);
        Path::entries(json).into_iter().filter(|entry| needed.contains(entry)).collect()
    }

    /// Returns a built-in sheet to how it came, and closes any other.
    fn put_away(&mut self, index: usize) {
        let sheet = &mut self.sheets[index];
        let text = if sheet.built_in.is_some() { sheet.base.clone() } else { BLANK.to_owned() };
        sheet.outside = sheet.adopt(text.clone(), text);
        sheet.disk = None;
        self.history.forget(index);
    }

    /// Takes back every unsaved edit of the picked cue's sheet, as one step that can be undone.
    pub fn revert(&mut self) {
        self.set_text(self.picked.sheet, self.sheet().base.clone());
    }
}

fn check_writable(sheet: &Sheet) -> Result<(), Error> {
    let why = match sheet.outside {
        _ if sheet.imported => "is another tool's file, so it was not written",
        Outside::Broken { .. } => {
            "cannot be understood as it is on the disk, so it was not written"
        }
        Outside::Conflict { .. } => "has been changed outside; choose whose values to keep first",
        Outside::Known | Outside::Missing => return Ok(()),
    };
    Err(Error::in_file(&sheet.source, why))
}

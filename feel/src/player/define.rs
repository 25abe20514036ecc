//! Giving a player its cues, from the builder or from files.

use std::path::PathBuf;

use super::{CueName, Player};
use crate::compile::OPEN;
use crate::file::{Document, Files, decode};
use crate::library::Key;
use crate::{Asset, Cue, CueFile, CueId, Error, Name, Problem, Registry};

impl Player {
    /// The node types that cue files may name.
    pub fn registry(&self) -> &Registry {
        &self.library.registry
    }

    /// The node types that cue files may name, to add the game's own.
    pub fn registry_mut(&mut self) -> &mut Registry {
        &mut self.library.registry
    }

    /// Checks and compiles a cue, or a bare node. On an error nothing changes.
    ///
    /// Defining a name again replaces its cue, also in the cues that `use` it. Playbacks that end
    /// by themselves play out; endless ones start again, without repeating their `call`s.
    pub fn define(&mut self, name: &str, cue: impl Into<Cue>) -> Result<CueId, Error> {
        let file = CueFile { cues: vec![(Name::new(name), cue.into())], assets: Vec::new() };
        Ok(self.commit(None, &file)?[0])
    }

    /// Checks and defines an asset, such as an emitter, as a file's section would.
    pub fn define_asset(&mut self, name: &str, asset: impl Asset) -> Result<(), Error> {
        let file = CueFile { cues: Vec::new(), assets: vec![(Name::new(name), asset.into())] };
        Ok(self.commit(None, &file).map(drop)?)
    }

    /// The asset named `name`, with the source that it was loaded from if it was not code.
    pub fn asset<A: Asset>(&self, name: &Name) -> Option<(&A, Option<&str>)> {
        let (source, stored) =
            self.library.top(&Key { section: A::SECTION, name: name.clone() })?;
        Some((crate::asset::stored_in(&stored.effect)?, source.as_ref().map(Name::as_str)))
    }

    /// The names of the assets of type `A`.
    pub fn asset_names<A: Asset>(&self) -> impl Iterator<Item = &Name> {
        self.library.names(A::SECTION)
    }

    /// Where the sounds and images that cue files name come from.
    pub fn files(&self) -> &Files {
        &self.library.files
    }

    /// Makes `bytes` the file at `path` for the cue files that are loaded after this, so that a game
    /// can embed its sounds and images or fetch them its own way.
    pub fn supply_file(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.library.files.supply(path, bytes);
    }

    /// The files that `source` named when it was last read, even if it then failed for want of one.
    pub fn named_files(&self, source: &str) -> &[PathBuf] {
        self.library.named_files.get(&Name::new(source)).map_or(&[], Vec::as_slice)
    }

    /// A number that changes whenever anything is defined or loaded, for those who cache assets.
    pub fn revision(&self) -> u64 {
        self.library.revision
    }

    /// Loads a cue file's text, whole or not at all, and gives its cues in order.
    ///
    /// `source` names it in errors. Loading the same source again replaces what it gave before,
    /// as [`define`](Self::define) does, and drops the cues that it no longer has.
    pub fn load_str(&mut self, source: &str, text: &str) -> Result<Vec<CueId>, Error> {
        let document = Document::parse(source, text)?;
        let loaded = CueFile::read(document.json(), self.registry())
            .and_then(|file| self.commit(Some(&Name::new(source)), &file));
        loaded.map_err(|problem| document.locate(problem))
    }

    /// As [`load_str`](Self::load_str), for a file's bytes.
    pub fn load_bytes(&mut self, source: &str, bytes: &[u8]) -> Result<Vec<CueId>, Error> {
        self.load_str(source, &decode(source, bytes)?)
    }

    /// As [`load_str`](Self::load_str), for cues that are data already.
    pub fn load_cues(&mut self, source: &str, file: &CueFile) -> Result<Vec<CueId>, Error> {
        let loaded = file.check_names().and_then(|()| self.commit(Some(&Name::new(source)), file));
        loaded.map_err(|problem| Error { file: Some(source.to_owned()), ..problem.into() })
    }

    fn commit(&mut self, source: Option<&Name>, file: &CueFile) -> Result<Vec<CueId>, Problem> {
        let changes = self.library.commit(source, file)?;
        self.scene.tallies.resize(self.library.id_count(), Default::default());
        self.each_service(|service, player| service.redefined(player, &changes));
        if !changes.replaced.is_empty() {
            self.engine().restart_endless(&changes.replaced);
        }
        self.library.sweep(self.scene.playbacks.live().map(|playback| playback.program));
        Ok(file.cues.iter().filter_map(|(name, _)| self.library.id(name.id())).collect())
    }

    /// The id of the cue named `name`. A [fallback](Registry::add_fallback) cue is compiled now,
    /// so that its first play does not have to.
    pub fn prepare(&mut self, name: &str) -> Result<CueId, Error> {
        if let (None, Some((source, text))) =
            (self.cue_id(name), self.registry().fallback_file(name))
        {
            let mut file = CueFile::parse(&source, text, self.registry())?;
            // The game's own asset of the same name stays in force.
            file.assets.retain(|(name, asset)| {
                self.library.top(&Key { section: asset.section(), name: name.clone() }).is_none()
            });
            self.load_cues(&source, &file)?;
        }
        let unknown = || Problem::new(self.library.unknown_cue(name)).into();
        self.cue_id(name).ok_or_else(unknown)
    }

    /// The id of a cue that the game names, which may be a fallback that is not yet compiled.
    #[inline]
    pub(super) fn resolve(&mut self, cue: &impl CueName) -> CueId {
        match cue.id_in(self) {
            CueId::UNKNOWN => self.resolve_fallback(cue.text()),
            id => id,
        }
    }

    #[cold]
    fn resolve_fallback(&mut self, name: Option<&str>) -> CueId {
        let offered = name.filter(|name| self.registry().fallback_file(name).is_some());
        offered.and_then(|name| self.prepare(name).ok()).unwrap_or(CueId::UNKNOWN)
    }

    /// The id of the cue named `name`. A fallback cue has none until it is played or prepared.
    pub fn cue_id(&self, name: &str) -> Option<CueId> {
        Some((&name).id_in(self)).filter(|cue| self.library.current(*cue).is_some())
    }

    /// A cue's name.
    pub fn cue_name(&self, cue: CueId) -> &str {
        self.library.name(cue)
    }

    /// Every cue, in the order first defined.
    pub fn cues(&self) -> impl Iterator<Item = CueId> {
        self.library.cues()
    }

    /// A cue's description.
    pub fn cue(&self, cue: impl CueName) -> Option<&Cue> {
        self.library.current(cue.id_in(self)).map(|program| &self.library.program(program).cue)
    }

    /// A cue's authored length in seconds. It is infinite if the cue lasts until release.
    pub fn duration(&self, cue: impl CueName) -> Option<f32> {
        let seconds = self.library.program(self.library.current(cue.id_in(self))?).seconds;
        Some(if seconds == OPEN { f32::INFINITY } else { (seconds as f32).min(f32::MAX) })
    }

    /// The id of a cue that the game names, with a report if there is none.
    pub(super) fn known(&mut self, cue: impl CueName) -> CueId {
        let id = self.resolve(&cue);
        if id == CueId::UNKNOWN {
            self.scene.report_unknown(&self.library, id, cue.text());
        }
        id
    }
}

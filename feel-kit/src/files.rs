//! Loading cue files.

use std::path::Path;

use feel::{CueId, Error, Player};

use crate::Kit;

impl Kit {
    /// Loads a cue file, whole or not at all, and gives its cues in order.
    ///
    /// With the `hot-reload` feature, [`update`](Self::update) loads it again whenever it is saved.
    /// A bad edit is reported, and leaves the last good cues playing.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Vec<CueId>, Error> {
        #[cfg(feature = "hot-reload")]
        return self.watcher.load(path.as_ref(), &mut self.player);
        #[cfg(not(feature = "hot-reload"))]
        load_file(path.as_ref(), &mut self.player)
    }

    /// As [`load`](Self::load), through macroquad's file loading, which also works on the web and
    /// on phones. The file is not watched.
    pub async fn load_async(&mut self, path: &str) -> Result<Vec<CueId>, Error> {
        let bytes = macroquad::file::load_file(path).await.map_err(|error| match error {
            macroquad::Error::FileError { kind, .. } => {
                Error::in_file(path, format!("cannot be read: {kind}"))
            }
            other => Error::in_file(path, other),
        })?;
        self.player.load_bytes(path, &bytes)
    }

    /// What is wrong with each watched file whose last save did not load.
    #[cfg(feature = "hot-reload")]
    pub fn reload_errors(&self) -> impl Iterator<Item = &Error> {
        self.watcher.errors()
    }
}

pub(crate) fn load_file(path: &Path, player: &mut Player) -> Result<Vec<CueId>, Error> {
    player.load_bytes(&path.display().to_string(), &feel::file::read_bytes(path)?)
}

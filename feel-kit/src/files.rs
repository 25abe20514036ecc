//! Loading cue files.

use std::path::{Path, PathBuf};

use feel::{CueId, Error, Player};

use crate::Kit;
#[cfg(feature = "import")]
use crate::importing::load_bytes;

impl Kit {
    /// Loads a cue file, whole or not at all, and gives its cues in order.
    ///
    /// With the `import` feature, it may also be another tool's effect file.
    ///
    /// With the `hot-reload` feature, [`update`](Self::update) loads it again whenever it is saved.
    /// A bad edit is reported, and leaves the last good cues playing.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Vec<CueId>, Error> {
        #[cfg(feature = "hot-reload")]
        return self.watcher.load(path.as_ref(), &mut self.player);
        #[cfg(not(feature = "hot-reload"))]
        load_file(path.as_ref(), &mut self.player, &mut Vec::new())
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
        #[cfg(feature = "import")]
        let cues = self.fetch_and_load(path, &bytes).await?;
        #[cfg(not(feature = "import"))]
        let cues = self.player.load_bytes(path, &bytes)?;
        self.fetch_sounds().await?;
        Ok(cues)
    }

    /// As [`load`](Self::load), for bytes at hand. `path` names them in errors, and is where
    /// other files are looked for from. A format with no names of its own takes its stem.
    pub fn load_bytes(&mut self, path: &str, bytes: &[u8]) -> Result<Vec<CueId>, Error> {
        load_bytes(path, bytes, &mut self.player, &mut Vec::new())
    }

    /// What is wrong with each watched file whose last save did not load.
    #[cfg(feature = "hot-reload")]
    pub fn reload_errors(&self) -> impl Iterator<Item = &Error> {
        self.watcher.errors()
    }
}

/// Adds the other files that it draws on to `others`.
pub(crate) fn load_file(
    path: &Path,
    player: &mut Player,
    others: &mut Vec<PathBuf>,
) -> Result<Vec<CueId>, Error> {
    load_bytes(&path.display().to_string(), &feel::file::read_bytes(path)?, player, others)
}

#[cfg(not(feature = "import"))]
fn load_bytes(
    source: &str,
    bytes: &[u8],
    player: &mut Player,
    _: &mut Vec<PathBuf>,
) -> Result<Vec<CueId>, Error> {
    player.load_bytes(source, bytes)
}

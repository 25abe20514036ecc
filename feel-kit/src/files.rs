//! Loading cue files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use feel::{CueFile, CueId, Error, Player};

use crate::Kit;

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
    /// on phones. It fetches the sounds and images that the file names, too.
    ///
    /// A file that is on a disk is watched as `load` watches it.
    pub async fn load_async(&mut self, path: &str) -> Result<Vec<CueId>, Error> {
        let bytes = macroquad::file::load_file(path).await.map_err(|error| match error {
            macroquad::Error::FileError { kind, .. } => {
                Error::in_file(path, format!("cannot be read: {kind}"))
            }
            other => Error::in_file(path, other),
        })?;
        // macroquad may have looked in an assets folder that it does not reveal.
        if feel::file::read_bytes(path.as_ref()).is_ok_and(|on_disk| on_disk == bytes) {
            return self.load(path);
        }
        // What is fetched may name more, as a manifest's bundles name their images.
        let mut tried = HashSet::new();
        loop {
            let mut wanted = named_files(path, &bytes, &mut self.player)?;
            wanted.retain(|file| tried.insert(file.clone()));
            if wanted.is_empty() {
                return self.load_bytes(path, &bytes);
            }
            for file in wanted {
                if let Ok(fetched) = macroquad::file::load_file(&address_of(&file)).await {
                    self.player.supply_file(file, fetched);
                }
            }
        }
    }

    /// As [`load`](Self::load), for bytes at hand. `path` names them in errors, and is where
    /// other files are looked for from. A format with no names of its own takes its stem.
    pub fn load_bytes(&mut self, path: &str, bytes: &[u8]) -> Result<Vec<CueId>, Error> {
        load_bytes(path, bytes, &mut self.player, &mut Vec::new())
    }

    /// As [`load_bytes`](Self::load_bytes), for text such as that of `include_str!`.
    pub fn load_str(&mut self, path: &str, text: &str) -> Result<Vec<CueId>, Error> {
        self.load_bytes(path, text.as_bytes())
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

fn load_bytes(
    source: &str,
    bytes: &[u8],
    player: &mut Player,
    others: &mut Vec<PathBuf>,
) -> Result<Vec<CueId>, Error> {
    #[cfg(feature = "import")]
    if let Some(imported) = crate::importing::translate(source, bytes, player)? {
        imported.warnings.iter().for_each(|warning| player.report(warning));
        others.extend(imported.files);
        return player.load_cues(source, &imported.cues);
    }
    let loaded = player.load_bytes(source, bytes);
    others.extend_from_slice(player.named_files(source));
    loaded
}

/// The other files that loading this one would look for.
fn named_files(source: &str, bytes: &[u8], player: &mut Player) -> Result<Vec<PathBuf>, Error> {
    #[cfg(feature = "import")]
    if let Some(imported) = crate::importing::translate(source, bytes, player)? {
        return Ok(imported.files);
    }
    let text = feel::file::decode(source, bytes)?;
    Ok(CueFile::parse(source, &text, player.registry())?.named_files(source))
}

/// On the web a path is taken as a URL, where these characters would not be part of a name.
fn address_of(file: &Path) -> String {
    let path = file.to_string_lossy();
    if cfg!(target_arch = "wasm32") {
        path.replace('%', "%25").replace('#', "%23").replace('?', "%3F")
    } else {
        path.into_owned()
    }
}

//! The files that a cue file names, such as its sounds and images.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use crate::{Problem, excerpt};

/// The largest file that a cue file may name.
pub const MAX_NAMED_FILE_BYTES: usize = 128 << 20;

/// Where named files come from: those that the game has supplied, and otherwise the disk.
#[derive(Clone, Debug, Default)]
pub struct Files {
    supplied: FxHashMap<PathBuf, Arc<Vec<u8>>>,
}

/// Tells one save of a file on the disk from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(SystemTime, u64);

impl Stamp {
    /// The stamp of the file at `path`, if there is one.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self(metadata.modified().ok()?, metadata.len()))
    }
}

impl Files {
    /// Makes `bytes` the file at `path`, for the loads that follow.
    pub fn supply(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.supplied.insert(path.into(), Arc::new(bytes.into()));
    }

    /// The file at `relative` from `root`, or `None` if it is not there. The fault reads on from
    /// the file's name.
    pub fn read(&self, root: &Path, relative: &Path) -> Result<Option<Arc<Vec<u8>>>, String> {
        let path = root.join(relative);
        if let Some(bytes) = self.supplied.get(&path) {
            return check_size(bytes.len() as u64).map(|()| Some(bytes.clone()));
        }
        let real = match path.canonicalize() {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Unsupported) => {
                return Ok(None);
            }
            real => real.map_err(unreadable)?,
        };
        // The path's own text has been checked, but a link can lead out too.
        if !real.starts_with(root.join(".").canonicalize().map_err(unreadable)?) {
            return Err("is a link that leaves the asset root".into());
        }
        read_named(&real).map(|bytes| Some(bytes.into()))
    }
}

/// Reads an image, a sound or the like. The fault reads on from the file's name.
pub fn read_named(path: &Path) -> Result<Vec<u8>, String> {
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("is not a file".into());
    }
    check_size(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let file = std::fs::File::open(path).map_err(unreadable)?;
    file.take(MAX_NAMED_FILE_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn check_size(bytes: u64) -> Result<(), String> {
    if bytes > MAX_NAMED_FILE_BYTES as u64 {
        return Err("is larger than the limit of 128 MiB".into());
    }
    Ok(())
}

fn unreadable(error: std::io::Error) -> String {
    format!("cannot be read: {error}")
}

/// The folder that the paths in the file at `source` start from.
pub fn folder_of(source: &str) -> &Path {
    Path::new(source).parent().unwrap_or(Path::new(""))
}

/// A path as a file gives it, with either slash. It must lead down from the asset root, which for a
/// cue file is its own folder.
pub fn relative_path(written: &str) -> Result<PathBuf, Problem> {
    let leaves = || {
        let shown = excerpt(written);
        Problem::new(format!("`{shown}` leaves the asset root; keep it beside or below the file"))
    };
    let written = written.trim();
    if written.starts_with(['/', '\\']) || written.contains(':') {
        return Err(leaves());
    }
    let mut path = PathBuf::new();
    for step in written.split(['/', '\\']) {
        match step {
            ".." if path.pop() => {}
            ".." => return Err(leaves()),
            "" | "." => {}
            _ => path.push(step),
        }
    }
    if path.as_os_str().is_empty() {
        return Err(Problem::new("expected the path of a file"));
    }
    Ok(path)
}

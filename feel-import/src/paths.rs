//! Paths that files name, kept from leaving their root.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use feel::{Problem, excerpt};

use crate::pixels::MAX_IMAGE_BYTES;

pub(crate) fn folder_of(source: &str) -> &Path {
    Path::new(source).parent().unwrap_or(Path::new(""))
}

/// `written` as a path down from some root. A leading slash or drive means that root.
pub(crate) fn inside(written: &str) -> Result<PathBuf, Problem> {
    let mut path = PathBuf::new();
    for step in written.trim().split(['/', '\\']) {
        match step {
            ".." if path.pop() => {}
            ".." => {
                return Err(Problem::new(format!("`{}` leaves the asset root", excerpt(written))));
            }
            "" | "." => {}
            _ if step.contains(':') => path.clear(),
            _ => path.push(step),
        }
    }
    if path.as_os_str().is_empty() {
        return Err(Problem::new("expected the path of a file"));
    }
    Ok(path)
}

/// A file's bytes, or `None` if it is not there. The fault reads on from the file's name.
pub(crate) fn read_within(root: &Path, path: &Path) -> Result<Option<Vec<u8>>, String> {
    let unreadable = |error| format!("cannot be read: {error}");
    let real = match path.canonicalize() {
        Ok(real) => real,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Unsupported) => {
            return Ok(None);
        }
        Err(error) => return Err(unreadable(error)),
    };
    let metadata = real.metadata().map_err(unreadable)?;
    if !real.starts_with(root.join(".").canonicalize().map_err(unreadable)?) {
        return Err("is a link that leaves the asset root".into());
    } else if !metadata.is_file() {
        return Err("is not a file".into());
    } else if metadata.len() > MAX_IMAGE_BYTES as u64 {
        return Err("is larger than the limit of 64 MiB".into());
    }
    let mut bytes = Vec::new();
    let file = std::fs::File::open(real).map_err(unreadable)?;
    file.take(MAX_IMAGE_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(Some(bytes))
}

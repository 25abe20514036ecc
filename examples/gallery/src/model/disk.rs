//! A file on the disk: noticing that it has changed, and replacing it safely.

use std::io;
use std::path::{Path, PathBuf};

use feel_kit::Error;
use feel_kit::feel::file::Stamp;

pub struct DiskFile {
    pub path: PathBuf,
    /// The file itself, and then those that it draws on.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    /// The byte-order mark that it was read with, which also tells its encoding.
    mark: &'static [u8],
}

const UTF_16_LE: &[u8] = b"\xff\xfe";
const UTF_16_BE: &[u8] = b"\xfe\xff";

impl DiskFile {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), stamps: Vec::new(), mark: b"" }
    }

    pub fn is(&self, path: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        self.path == path || real(path).is_some_and(|path| real(&self.path) == Some(path))
    }

    pub fn has_changed(&self) -> bool {
        self.stamps.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    pub fn also_watch(&mut self, others: Vec<PathBuf>) {
        for path in others {
            if self.stamps.iter().all(|(known, _)| *known != path) {
                self.stamps.push((path.clone(), Stamp::of(&path)));
            }
        }
    }

    /// Its bytes, of which a file that is not there has none.
    pub fn read(&mut self) -> Result<Vec<u8>, Error> {
        // The stamp comes first, so that a save during the read is seen next time.
        self.stamps = vec![(self.path.clone(), Stamp::of(&self.path))];
        if self.path.try_exists().is_ok_and(|exists| !exists) {
            return Ok(Vec::new());
        }
        let bytes = feel_kit::feel::file::read_bytes(&self.path)?;
        let mut marks = [b"\xef\xbb\xbf", UTF_16_LE, UTF_16_BE].into_iter();
        self.mark = marks.find(|mark| bytes.starts_with(mark)).unwrap_or_default();
        Ok(bytes)
    }

    /// Replaces the file whole or not at all, in the encoding that it had.
    pub fn write(&self, text: &str) -> Result<(), Error> {
        let mut bytes = self.mark.to_vec();
        match self.mark {
            UTF_16_LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            UTF_16_BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend(text.as_bytes()),
        }
        let fault = |why| Error::in_file(self.path.display(), format!("cannot be saved: {why}"));
        replace(&self.path, &bytes).map_err(|error| fault(error.kind()))
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::io::Write;

    // A link stays a link, and the file that it leads to is replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let permissions = path.metadata().ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(std::fs::Permissions::readonly) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let mut draft =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|refused| refused.error)
}

#[cfg(target_arch = "wasm32")]
fn replace(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

//! The `sounds` section of a cue file.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use feel::describe::{Checker, Field, Json, Kind, Limits, Reader};
use feel::{Asset, Compiler, Problem, excerpt};

use crate::recording::{Origin, Recording};
use crate::synth::Synth;

const MAX_FILE_BYTES: u64 = 128 << 20;

/// One entry of a cue file's `sounds`: a file's path, or a synthesiser's layers.
#[derive(Clone, Debug, PartialEq)]
pub enum SoundSource {
    /// A recording.
    File(SoundFile),
    /// A sound made from oscillators and noise.
    Synth(Synth),
}

/// A WAV, Ogg Vorbis, MP3 or FLAC file in the cue file's folder, or in one below it.
#[derive(Clone)]
pub struct SoundFile {
    path: String,
    /// Filled when the file is checked, so that it is decoded once.
    decoded: Arc<OnceLock<Arc<Recording>>>,
}

impl SoundFile {
    /// The file at `path`, from the cue file's folder.
    pub fn new(path: &str) -> Self {
        Self { path: path.to_owned(), decoded: Arc::default() }
    }

    /// Where the file is, for a cue file at `source`.
    pub fn path_beside(&self, source: Option<&str>) -> PathBuf {
        folder_of(source).join(self.path.replace('\\', "/"))
    }

    /// Whether it has been decoded.
    pub fn is_loaded(&self) -> bool {
        self.decoded.get().is_some()
    }

    /// Decodes the file from `bytes`, for a platform that fetches files its own way.
    ///
    /// [`Audio::refresh`](crate::Audio::refresh) then makes it playable.
    pub fn supply(&self, bytes: &[u8]) -> Result<(), String> {
        self.decode(bytes, None).map(drop)
    }

    /// The recording, which is `previous` if the file has not changed since that was decoded.
    pub(crate) fn load(
        &self,
        source: Option<&str>,
        previous: Option<&Arc<Recording>>,
    ) -> Result<Arc<Recording>, String> {
        match self.decoded.get() {
            Some(recording) => Ok(recording.clone()),
            // With nothing to decode it, the file is not worth reading.
            None if !cfg!(feature = "mixer") => self.decode(&[], None),
            None => self.decode(&self.read(source)?, previous),
        }
    }

    fn decode(
        &self,
        bytes: &[u8],
        previous: Option<&Arc<Recording>>,
    ) -> Result<Arc<Recording>, String> {
        let recording = match previous.filter(|known| known.origin == Origin::of_file(bytes)) {
            Some(known) => known.clone(),
            None => Arc::new(Recording::of_file(bytes).map_err(|why| self.fault(why))?),
        };
        Ok(self.decoded.get_or_init(|| recording).clone())
    }

    fn read(&self, source: Option<&str>) -> Result<Vec<u8>, String> {
        let path = self.path_beside(source);
        // The path's own text has been checked, but a link can lead out too.
        if let (Ok(real), Ok(root)) =
            (path.canonicalize(), folder_of(source).join(".").canonicalize())
            && !real.starts_with(root)
        {
            return Err(self.fault("is a link that leaves the cue file's folder"));
        }
        read_file(&path).map_err(|why| self.fault(why))
    }

    fn fault(&self, why: impl fmt::Display) -> String {
        format!("`{}` {why}", excerpt(&self.path))
    }

    fn check_path(&self) -> Result<(), Problem> {
        let mut steps = self.path.split(['/', '\\']);
        let depth = steps.try_fold(0_usize, |depth, step| match step {
            "" | "." => Some(depth),
            ".." => depth.checked_sub(1),
            _ => Some(depth + 1),
        });
        if depth.is_none() || self.path.starts_with(['/', '\\']) || self.path.contains(':') {
            Err(Problem::new(self.fault("must be in the cue file's folder, or in one below it")))
        } else if depth == Some(0) {
            Err(Problem::new("expected the path of a sound file"))
        } else {
            Ok(())
        }
    }
}

fn folder_of(source: Option<&str>) -> &Path {
    source.and_then(|source| Path::new(source).parent()).unwrap_or(Path::new(""))
}

/// The fault reads on from the file's name.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    let unreadable = |error| format!("cannot be read: {error}");
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err("is not a file".into());
    } else if metadata.len() > MAX_FILE_BYTES {
        return Err("is larger than the limit of 128 MiB".into());
    }
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).map_err(unreadable)?;
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

impl PartialEq for SoundFile {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl fmt::Debug for SoundFile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.path.fmt(formatter)
    }
}

impl From<Synth> for SoundSource {
    fn from(synth: Synth) -> Self {
        Self::Synth(synth)
    }
}

impl Field for SoundSource {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Text, Synth::kind()])
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        match json {
            Json::String(path) => Ok(Self::File(SoundFile::new(path))),
            _ if json.get("file").is_some() => {
                Err(Problem::key("file", "give the path alone, as in \"hit\": \"hit.wav\""))
            }
            _ => Synth::read(json, reader).map(Self::Synth),
        }
    }

    fn write(&self) -> Result<Json, Problem> {
        match self {
            Self::File(file) => file.path.write(),
            Self::Synth(synth) => synth.write(),
        }
    }

    fn check(&self, _: Limits, _: &mut Checker) -> Result<(), Problem> {
        match self {
            Self::File(file) => file.check_path(),
            Self::Synth(synth) => synth.validate(),
        }
    }
}

impl Asset for SoundSource {
    const SECTION: &'static str = "sounds";
    const NOUN: &'static str = "sound";

    fn validate(&self, compiler: &mut Compiler) -> Result<(), Problem> {
        let Self::File(file) = self else { return Ok(()) };
        let source = compiler.source();
        // Cues that did not come from a disk may have their sounds fetched later.
        let comes_later = source.is_some_and(|source| !Path::new(source).is_file())
            && !file.path_beside(source).exists();
        if comes_later || !cfg!(feature = "mixer") {
            return Ok(());
        }
        file.load(source, None).map(drop).map_err(Problem::new)
    }
}

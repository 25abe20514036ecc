//! The `sounds` section of a cue file.

use std::fmt;
use std::sync::{Arc, OnceLock};

use feel::describe::{Checker, Field, Json, Kind, Limits, Reader};
use feel::file::{Files, folder_of, relative_path};
use feel::{Asset, Compiler, Problem, excerpt};

use crate::recording::{Origin, Recording};
use crate::synth::Synth;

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

    /// The recording, which is `previous` if the file has not changed since that was decoded.
    pub(crate) fn load(
        &self,
        files: &Files,
        source: Option<&str>,
        previous: Option<&Arc<Recording>>,
    ) -> Result<Arc<Recording>, String> {
        if let Some(recording) = self.decoded.get() {
            return Ok(recording.clone());
        }
        let fault = |why| format!("`{}` {why}", excerpt(&self.path));
        // With nothing to decode it, the file is not worth reading.
        let bytes = match relative_path(&self.path) {
            Ok(path) if cfg!(feature = "mixer") => {
                let read = files.read(folder_of(source.unwrap_or_default()), &path);
                read.and_then(|bytes| Ok(bytes.ok_or("is not found")?)).map_err(fault)?
            }
            _ => Arc::default(),
        };
        let recording = match previous.filter(|known| known.origin == Origin::of_file(&bytes)) {
            Some(known) => known.clone(),
            None => Arc::new(Recording::of_file(&bytes).map_err(fault)?),
        };
        Ok(self.decoded.get_or_init(|| recording).clone())
    }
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
            Self::File(_) => Ok(()),
            Self::Synth(synth) => synth.validate(),
        }
    }
}

impl Asset for SoundSource {
    const SECTION: &'static str = "sounds";
    const NOUN: &'static str = "sound";

    fn validate(&self, compiler: &mut Compiler) -> Result<(), Problem> {
        match self {
            Self::File(file) if cfg!(feature = "mixer") => {
                file.load(compiler.files(), compiler.source(), None).map(drop).map_err(Problem::new)
            }
            _ => Ok(()),
        }
    }

    fn file(&self) -> Option<&str> {
        match self {
            Self::File(file) => Some(&file.path),
            Self::Synth(_) => None,
        }
    }
}

//! A sound that is ready to be played.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::synth::{self, Synth};

/// Stereo samples.
#[cfg_attr(not(feature = "mixer"), allow(dead_code))]
pub(crate) struct Clip {
    pub sample_rate: u32,
    pub frames: Vec<[f32; 2]>,
}

/// A sound's length, and its samples once they are needed. Silence needs only the length.
pub(crate) struct Recording {
    pub seconds: f64,
    pub origin: Origin,
    clip: OnceLock<Clip>,
    is_prepared: AtomicBool,
}

#[derive(PartialEq)]
pub(crate) enum Origin {
    Synth(Synth),
    /// The hash of the file's bytes.
    File(u64),
}

impl Recording {
    pub fn of_synth(synth: &Synth) -> Self {
        let origin = Origin::Synth(synth.clone());
        Self {
            seconds: synth.seconds().into(),
            origin,
            clip: OnceLock::new(),
            is_prepared: false.into(),
        }
    }

    /// Decodes a file's bytes. The fault reads on from the file's name.
    #[cfg(feature = "mixer")]
    pub fn of_file(bytes: &[u8]) -> Result<Self, String> {
        let clip = crate::decode::decode(bytes)?;
        let seconds = clip.frames.len() as f64 / f64::from(clip.sample_rate);
        Ok(Self {
            seconds,
            origin: Origin::of_file(bytes),
            clip: clip.into(),
            is_prepared: true.into(),
        })
    }

    #[cfg(not(feature = "mixer"))]
    pub fn of_file(_: &[u8]) -> Result<Self, String> {
        Err("cannot be decoded: this build has no mixer".into())
    }

    /// Gives `true` to the first caller only, who is to synthesise it ahead of use.
    pub fn claim_preparing(&self) -> bool {
        !self.is_prepared.swap(true, Ordering::Relaxed)
    }

    /// The samples, which the first call synthesises.
    pub fn clip(&self) -> &Clip {
        self.clip.get_or_init(|| {
            let Origin::Synth(synth) = &self.origin else { unreachable!("files come decoded") };
            let frames = synth.samples().into_iter().map(|sample| [sample; 2]).collect();
            Clip { sample_rate: synth::SAMPLE_RATE, frames }
        })
    }
}

impl Origin {
    pub fn of_file(bytes: &[u8]) -> Self {
        Self::File(std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, bytes))
    }
}

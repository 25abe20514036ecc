//! What the game's thread tells the mixer.

#![cfg_attr(not(feature = "mixer"), allow(dead_code))]

use std::sync::Arc;

use crate::recording::Recording;

slotmap::new_key_type! {
    /// Names one voice, and never a later one.
    pub(crate) struct VoiceKey;
}

/// The cutoff in hertz at which a channel's low-pass filter does nothing.
pub(crate) const OPEN_CUTOFF: f32 = 20_000.0;

/// How a voice is played now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mix {
    pub gain: f32,
    /// From -1 at the left to 1 at the right.
    pub pan: f32,
    /// Seconds of the recording to each real second. At 0 the voice is paused.
    pub rate: f32,
}

/// How a channel is played now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tone {
    pub gain: f32,
    /// How far below [`OPEN_CUTOFF`] the filter is closed.
    pub octaves: f32,
}

impl Tone {
    pub const NEUTRAL: Self = Self { gain: 1.0, octaves: 0.0 };
}

pub(crate) enum Command {
    Start {
        voice: VoiceKey,
        recording: Arc<Recording>,
        channel: usize,
        looped: bool,
        /// Seconds into the recording.
        from: f64,
        mix: Mix,
    },
    Mix(VoiceKey, Mix),
    /// Fades over this many seconds and ends. With 0, as fast as it can without a click.
    Stop(VoiceKey, f32),
    StopAll,
    Tone(usize, Tone),
}

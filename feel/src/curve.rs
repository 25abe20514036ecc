//! Easings, and the envelopes that shape every effect over time.

mod easing;
mod envelope;
mod keyframes;
pub(crate) mod table;
pub(crate) mod wave;

pub use easing::Easing;
pub use envelope::{
    Direction, Envelope, Pulse, Shake, Spring, Square, Waveform, pulse, shake, spring, square,
};
pub use keyframes::{Keyframe, Keyframes, check_key_list, keyframe, keyframes};

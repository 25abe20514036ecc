//! What cues sound like and how they feel in the hand: `sound`, `duck`, `low_pass` and `rumble`.
//!
//! ```
//! use feel::{Player, on};
//! use feel_audio::{Audio, leaves::sound};
//!
//! let mut player = Player::new();
//! feel_audio::install(&mut player);
//! let coin = player.define("coin", sound("coin").speed(0.95..=1.05))?;
//! player.play(coin, on(7));
//! assert_eq!(player.service::<Audio>().map(|audio| audio.counts().voices), Some(1));
//! # Ok::<(), feel::Error>(())
//! ```
//!
//! The [`Audio`] service decides what plays and for how long, on the player's own time, so cues
//! keep the same timing on every [`Output`]. It starts silent. The `mixer` feature adds the
//! outputs that run on kira and the decoders, `device` adds the sound device, and `gilrs` sends
//! rumble to gamepads.

pub mod leaves;
pub mod synth;

mod audio;
mod bank;
mod command;
#[cfg(feature = "mixer")]
mod decode;
#[cfg(feature = "gilrs")]
mod gamepads;
mod listener;
#[cfg(feature = "mixer")]
mod mixer;
mod output;
mod recording;
mod source;

#[cfg(feature = "gilrs")]
pub use gilrs;
#[cfg(feature = "mixer")]
pub use kira;

pub use audio::{Audio, AudioCounts, AudioSettings, Channel, MAX_CHANNELS};
pub use bank::{builtin, builtin_names};
#[cfg(feature = "gilrs")]
pub use gamepads::{AllGamepads, GamepadRumble};
pub use leaves::rumble::{Motors, motors};
pub use listener::Listener;
pub use output::Output;
#[cfg(feature = "mixer")]
pub use output::offline::{OfflineBackend, Recorder};
pub use source::{SoundFile, SoundSource};

use feel::Player;
use leaves::{Duck, LowPass, Rumble, Sound};

/// Lets `player`'s cue files name this crate's leaves and define `sounds`, and gives it a silent
/// [`Audio`].
pub fn install(player: &mut Player) {
    let registry = player.registry_mut();
    registry.add::<Sound>().add::<Duck>().add::<LowPass>().add::<Rumble>();
    registry.add_section::<SoundSource>();
    player.add_service(Audio::new(player.time()));
}

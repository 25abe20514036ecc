//! Putting the mixer on kira.

use std::any::Any;
use std::fmt::Display;

use kira::backend::Backend;
use kira::track::TrackHandle;
use kira::{AudioManager, AudioManagerSettings};

use super::Output;
use crate::command::Command;
use crate::mixer::MixerData;

impl Output {
    /// The system's sound device, or in a browser the page's.
    ///
    /// With none, this is silent, and the first sound played reports why.
    #[cfg(feature = "device")]
    pub fn device() -> Self {
        #[cfg(target_arch = "wasm32")]
        return super::web::open();
        #[cfg(not(target_arch = "wasm32"))]
        Self::on_manager(feel_audio_device::open())
    }

    /// Any kira backend. If it fails to open, this is silent as [`device`](Self::device) is.
    pub fn on_backend<B>(settings: AudioManagerSettings<B>) -> Self
    where
        B: Backend<Error: Display> + Send + 'static,
    {
        Self::on_manager(AudioManager::new(settings))
    }

    fn on_manager<B: Backend + Send + 'static>(
        opened: Result<AudioManager<B>, impl Display>,
    ) -> Self {
        match opened {
            Ok(mut manager) => Self::hosted(manager.play(MixerData), manager),
            Err(why) => Self::failed(why),
        }
    }

    /// A track of the game's own kira manager, on which all of feel's voices take one sound's place.
    pub fn on_track(mut track: TrackHandle) -> Self {
        Self::hosted(track.play(MixerData), track)
    }

    pub(super) fn hosted(
        commands: Result<rtrb::Producer<Command>, impl Display>,
        host: impl Any + Send,
    ) -> Self {
        match commands {
            Ok(commands) => Self {
                commands: Some(commands),
                _host: Some(Box::new(host)),
                is_live: true,
                ..Self::silent()
            },
            Err(why) => Self::failed(why),
        }
    }

    pub(super) fn failed(why: impl Display) -> Self {
        Self { failure: Some(why.to_string()), ..Self::silent() }
    }
}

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
    /// The system's sound device.
    ///
    /// With none, this is silent, and the first sound played reports why.
    #[cfg(feature = "device")]
    pub fn device() -> Self {
        let open = || Self::on_backend::<kira::DefaultBackend>(Default::default());
        // ALSA prints a page of complaints when there is no device. They can be caught for one
        // thread, but not let go again, so that thread is our own.
        #[cfg(target_os = "linux")]
        let open = || {
            let opener = std::thread::Builder::new().spawn(move || {
                let _complaints = alsa::Output::local_error_handler();
                open()
            });
            let opened = opener.ok().and_then(|thread| thread.join().ok());
            opened.unwrap_or_else(|| Self::failed("the sound driver failed"))
        };
        open()
    }

    /// Any kira backend. If it fails to open, this is silent as [`device`](Self::device) is.
    pub fn on_backend<B>(settings: AudioManagerSettings<B>) -> Self
    where
        B: Backend<Error: Display> + Send + 'static,
    {
        match AudioManager::new(settings) {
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

    fn failed(why: impl Display) -> Self {
        Self { failure: Some(why.to_string()), ..Self::silent() }
    }
}

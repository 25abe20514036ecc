//! Where the sound goes: to the device, into a buffer, onto a game's own track, or nowhere.

#[cfg(feature = "mixer")]
mod connect;
#[cfg(feature = "mixer")]
pub(crate) mod offline;
#[cfg(all(feature = "device", target_arch = "wasm32"))]
mod web;

use std::any::Any;

use crate::command::Command;

/// Where the sound goes. Give it to [`Audio::set_output`](crate::Audio::set_output).
///
/// Cues have the same timing and events on every output.
#[derive(Default)]
pub struct Output {
    commands: Option<rtrb::Producer<Command>>,
    /// The kira manager or track that the mixer runs on.
    _host: Option<Box<dyn Any + Send>>,
    /// It is heard as it plays, so a first play must not stop to synthesise.
    pub(crate) is_live: bool,
    /// A command found no room, so the mixer no longer matches the voices.
    pub(crate) is_behind: bool,
    failure: Option<String>,
}

impl Output {
    /// Mixes nothing and opens nothing.
    pub fn silent() -> Self {
        Self::default()
    }

    /// Whether nothing will be heard.
    pub fn is_silent(&self) -> bool {
        self.commands.is_none()
    }

    /// Why the output did not open, if it is silent for that reason.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    pub(crate) fn send(&mut self, command: Command) {
        if let Some(commands) = &mut self.commands {
            self.is_behind |= commands.push(command).is_err();
        }
    }

    /// Whether the mixer has taken every command.
    pub(crate) fn is_drained(&self) -> bool {
        self.commands.as_ref().is_none_or(|queue| queue.slots() == queue.buffer().capacity())
    }
}

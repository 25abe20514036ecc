//! Sound and rumble, as the kit offers them.

use std::path::Path;

use feel::{Error, Player, Target};
use feel_audio::{Audio, Listener, Motors, SoundSource};

use crate::Kit;

pub(crate) mod prelude {
    pub use feel_audio::leaves::{SoundLifetime, combo, duck, low_pass, rumble, sound};
    pub use feel_audio::{Listener, Motors};
}

pub(crate) fn install(player: &mut Player, headless: bool) {
    feel_audio::install(player);
    if !headless {
        #[cfg(feature = "sound-device")]
        player.with_service(|audio: &mut Audio, _| audio.set_output(feel_audio::Output::device()));
        #[cfg(feature = "gilrs")]
        player.add_service(feel_audio::AllGamepads::default());
    }
}

impl Kit {
    /// The voices, channels and sounds.
    pub fn audio(&self) -> &Audio {
        self.player.service().expect("every kit has audio")
    }

    /// The voices, channels and sounds, to set volumes or the output.
    pub fn audio_mut(&mut self) -> &mut Audio {
        self.player.service_mut().expect("every kit has audio")
    }

    /// Loads a WAV, Ogg Vorbis, MP3 or FLAC file, for `sound` leaves to play as `alias`.
    pub fn load_sound(&mut self, alias: &str, path: impl AsRef<Path>) -> Result<(), Error> {
        self.audio_mut().load(alias, path)
    }

    /// As [`load_sound`](Self::load_sound), for a file's bytes.
    pub fn load_sound_bytes(&mut self, alias: &str, bytes: &[u8]) -> Result<(), Error> {
        self.audio_mut().load_bytes(alias, bytes)
    }

    /// Defines a [synthesised](feel_audio::synth) sound, as a cue file's `sounds` would.
    pub fn define_sound(
        &mut self,
        alias: &str,
        sound: impl Into<SoundSource>,
    ) -> Result<(), Error> {
        self.player.define_asset(alias, sound.into())
    }

    /// Pans and fades sounds by where they are played from here: a position, such as the middle
    /// of the view, or a whole [`Listener`].
    pub fn set_listener(&mut self, listener: impl Into<Listener>) {
        self.audio_mut().set_listener(Some(listener.into()));
    }

    /// How hard the controller's two motors should run now.
    pub fn rumble(&self) -> Motors {
        self.rumble_of(Target::WORLD)
    }

    /// As [`rumble`](Self::rumble), with what is aimed at `target`: one player's of several.
    pub fn rumble_of(&self, target: impl Into<Target>) -> Motors {
        feel_audio::motors(&self.player, target)
    }
}

//! kira by itself, with no device.

use feel_kit::audio::{OfflineBackend, builtin, synth};
use kira::sound::static_sound::StaticSoundData;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Frame};

/// A manager that mixes when it is asked to.
pub type Mixer = AudioManager<OfflineBackend>;

/// One with room for `sounds` at once.
pub fn mixer(sounds: usize) -> Mixer {
    let Ok(manager) = AudioManager::new(AudioManagerSettings {
        backend_settings: synth::SAMPLE_RATE,
        main_track_builder: MainTrackBuilder::new().sound_capacity(sounds),
        ..Default::default()
    });
    manager
}

/// The built-in sound `name`.
pub fn sound_data(name: &str) -> StaticSoundData {
    let samples = builtin(name).expect("the sound is built in").samples();
    StaticSoundData {
        sample_rate: synth::SAMPLE_RATE,
        frames: samples.into_iter().map(Frame::from_mono).collect(),
        settings: Default::default(),
        slice: None,
    }
}

//! Mixing into a buffer, as fast as it is asked for.

use std::convert::Infallible;

use kira::backend::{Backend, Renderer};
use kira::{AudioManager, AudioManagerSettings};

use super::Output;
use crate::mixer::MixerData;

/// A kira backend that makes samples only when it is asked. Its setting is the sample rate.
pub struct OfflineBackend(Option<Renderer>);

impl OfflineBackend {
    /// Fills `frames` with what comes next, each as left and right.
    pub fn render(&mut self, frames: &mut [[f32; 2]]) {
        if let Some(renderer) = &mut self.0 {
            renderer.on_start_processing();
            renderer.process(frames.as_flattened_mut(), 2);
        }
    }
}

impl Backend for OfflineBackend {
    type Settings = u32;
    type Error = Infallible;

    fn setup(sample_rate: u32, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), sample_rate.clamp(8000, 384_000)))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

/// The far end of an [offline](Output::offline) output.
pub struct Recorder(AudioManager<OfflineBackend>);

impl Recorder {
    /// Fills `frames` with what comes next, each as left and right.
    ///
    /// To hear what a player would, render a frame's worth and then update by as much.
    pub fn render(&mut self, frames: &mut [[f32; 2]]) {
        self.0.backend_mut().render(frames);
    }
}

impl Output {
    /// An output whose samples the [`Recorder`] makes on demand, at 8,000 to 384,000 a second.
    pub fn offline(sample_rate: u32) -> (Self, Recorder) {
        let settings = AudioManagerSettings { backend_settings: sample_rate, ..Default::default() };
        let Ok(mut manager) = AudioManager::new(settings);
        (Self { is_live: false, ..Self::hosted(manager.play(MixerData), ()) }, Recorder(manager))
    }
}

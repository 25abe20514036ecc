//! Sound in a browser. `js/feel_audio.js` pulls blocks from here and queues them in Web Audio.

#![allow(unsafe_code, reason = "the boundary with the page")]

use std::cell::RefCell;
use std::sync::{Arc, Mutex, Weak};

use super::Output;
use super::offline::Recorder;

// SAFETY: it takes and gives plain numbers. Without the plugin, the loader's stub gives 0.
#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// Opens the page's audio, and gives its sample rate or 0.
    safe fn feel_audio_open() -> u32;
}

/// The page has one output, which all players share.
#[derive(Default)]
struct Page {
    recorders: Vec<Weak<Mutex<Recorder>>>,
    part: Vec<[f32; 2]>,
    mix: Vec<[f32; 2]>,
}

thread_local!(static PAGE: RefCell<Page> = RefCell::default());

pub(super) fn open() -> Output {
    let sample_rate = feel_audio_open();
    if sample_rate == 0 {
        return Output::failed("the page has no Web Audio, or does not load `feel_audio.js`");
    }
    let (output, recorder) = Output::offline(sample_rate);
    let recorder = Arc::new(Mutex::new(recorder));
    PAGE.with_borrow_mut(|page| page.recorders.push(Arc::downgrade(&recorder)));
    Output { _host: Some(Box::new(recorder)), is_live: true, ..output }
}

/// The next `frames`, each as left and right. They stay until the next call.
// SAFETY: nothing else exports this name.
#[unsafe(no_mangle)]
extern "C" fn feel_audio_render(frames: usize) -> *const [f32; 2] {
    PAGE.with_borrow_mut(|Page { recorders, part, mix }| {
        part.resize(frames, [0.0; 2]);
        mix.clear();
        mix.resize(frames, [0.0; 2]);
        recorders.retain(|recorder| recorder.strong_count() > 0);
        for recorder in recorders.iter().filter_map(Weak::upgrade) {
            recorder.lock().expect("a panic ends a web program").render(part);
            let samples = mix.as_flattened_mut().iter_mut().zip(part.as_flattened());
            samples.for_each(|(sum, sample)| *sum += sample);
        }
        mix.as_ptr()
    })
}

/// The loader compares this with the plugin's `version`.
// SAFETY: nothing else exports this name.
#[unsafe(no_mangle)]
extern "C" fn feel_audio_crate_version() -> u32 {
    1
}

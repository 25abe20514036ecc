//! Opens the system's sound device for `feel-audio`.
//!
//! It is a crate of its own because Cargo cannot switch a feature on for some platforms only, and
//! with kira's `cpal` feature a web build does not load under macroquad.

use kira::AudioManager;

/// A kira manager on the default device, or why there is none.
pub fn open() -> Result<AudioManager, String> {
    let open = || <AudioManager>::new(Default::default()).map_err(|why| why.to_string());
    // ALSA prints a page of complaints when there is no device. They can be caught for one thread,
    // but not let go again, so that thread is our own.
    #[cfg(target_os = "linux")]
    let open = || {
        let opener = std::thread::Builder::new().spawn(move || {
            let _complaints = alsa::Output::local_error_handler();
            open()
        });
        let opened = opener.ok().and_then(|thread| thread.join().ok());
        opened.unwrap_or_else(|| Err("the sound driver failed".into()))
    };
    open()
}

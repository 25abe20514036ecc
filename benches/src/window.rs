//! A window on Mesa's null driver, so that only the libraries' own work counts.

use std::process::{Command, exit};

use macroquad::prelude::*;

const NULL_DRIVER: [(&str, &str); 2] = [("GALLIUM_NOOP", "1"), ("GALLIUM_THREAD", "0")];

/// The window's width and height.
pub const SIZE: Vec2 = vec2(1280.0, 720.0);

/// Runs `work` inside a program's first frame, in which `get_frame_time` is exactly 1/60.
pub fn in_window(work: impl FnOnce() + 'static) {
    let (window_width, window_height) = (SIZE.x as i32, SIZE.y as i32);
    let window = Conf { window_width, window_height, ..Default::default() };
    macroquad::Window::from_config(window, async move {
        assert_eq!(get_frame_time(), crate::cues::DT, "a rival would not get the same step");
        work();
        exit(0);
    });
}

/// Runs `for_real` on the usual driver, and then `timed` in another process, on the null driver.
///
/// That driver would time a broken renderer just as well, so `for_real` should check some pixels.
pub fn on_null_driver(for_real: fn(), timed: fn()) {
    in_window(move || {
        if is_null_driver() {
            return timed();
        }
        for_real();
        let mut again = Command::new(std::env::current_exe().expect("the program has a path"));
        let status = again.args(std::env::args().skip(1)).envs(NULL_DRIVER).status();
        exit(status.expect("the program can be run again").code().unwrap_or(1));
    });
}

/// Whether this is the process that [`on_null_driver`] times in.
pub fn is_null_driver() -> bool {
    std::env::var_os(NULL_DRIVER[0].0).is_some()
}

/// Checks that both sides light about as many pixels that `picks`, within a factor of `slack`.
pub fn assert_alike(what: &str, shots: &[Image; 2], slack: f64, picks: fn([u8; 4]) -> bool) {
    let lit = |shot: &Image| shot.get_image_data().iter().filter(|pixel| picks(**pixel)).count();
    let [ours, theirs] = shots.each_ref().map(lit);
    println!("Pixels of {what}: {ours} by feel, {theirs} by the rival");
    assert!((1.0 / slack..slack).contains(&(ours as f64 / theirs as f64)), "they differ too much");
}

/// Waits until the driver has drawn all that it has been given.
#[allow(unsafe_code)]
pub fn finish_drawing() {
    // SAFETY: there is a window, whose context is current on this thread.
    unsafe { miniquad::gl::glFinish() }
}

/// The name of the device that draws.
#[allow(unsafe_code)]
pub fn renderer() -> String {
    const GL_RENDERER: u32 = 0x1f01;
    // SAFETY: there is a window, whose context gives a terminated string that lives as long as it does.
    let name = unsafe { std::ffi::CStr::from_ptr(miniquad::gl::glGetString(GL_RENDERER).cast()) };
    name.to_string_lossy().into_owned()
}

/// What has been drawn so far.
#[allow(unsafe_code)]
pub fn capture() -> Image {
    let mut shot = get_screen_data();
    // SAFETY: nothing else holds macroquad's context. This empties the cache of bindings, which
    // the capture has gone behind.
    unsafe { get_internal_gl() }.quad_context.commit_frame();
    shot.get_image_data_mut().iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
    shot
}

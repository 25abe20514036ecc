//! Tests that draw in a real window and assert on its pixels. They fail without a display.
//!
//! Arguments pick the tests whose names contain them. Set `FEEL_SHOTS` to a folder to keep every
//! capture as a PNG.

#[cfg(target_os = "linux")]
mod density;
mod filters;
mod flashes;
mod particles;
mod scenarios;
mod shot;
mod sprites;
mod visuals;

use std::panic::catch_unwind;

use macroquad::prelude::*;

/// A test's name and body. Each runs within one frame, and steps its kit by hand.
pub type Test = (&'static str, fn());

/// Lists functions as [`Test`]s.
#[macro_export]
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub const TESTS: &[$crate::Test] = &[$((concat!(module_path!(), "::", stringify!($test)), $test)),*];
    };
}

const GROUPS: &[&[Test]] = &[
    sprites::TESTS,
    flashes::TESTS,
    filters::TESTS,
    visuals::TESTS,
    particles::TESTS,
    scenarios::TESTS,
    #[cfg(target_os = "linux")]
    density::TESTS,
];

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|part| name.contains(part));
    let tests: Vec<Test> =
        GROUPS.concat().into_iter().filter(|(name, _)| is_wanted(name)).collect();
    if tests.is_empty() {
        return;
    }
    #[cfg(target_os = "linux")]
    let dense = density::prepare_screen();
    #[cfg(not(target_os = "linux"))]
    let dense = None::<()>;
    let (high_dpi, scale) = (dense.is_some(), 1 + i32::from(dense.is_some()));
    let (window_width, window_height) = (shot::WIDTH as i32 * scale, shot::HEIGHT as i32 * scale);
    let window = Conf { window_width, window_height, high_dpi, ..Default::default() };
    macroquad::Window::from_config(window, run(tests));
}

async fn run(tests: Vec<Test>) {
    let mut failed = 0;
    for (name, test) in &tests {
        // Recording is slow, and has to be asked for a frame ahead.
        if name.contains("draw_call") {
            macroquad::telemetry::capture_frame();
        }
        next_frame().await;
        set_default_camera();
        gl_use_default_material();
        shot::name_next(name);
        if *name == filters::window::RESIZING {
            filters::window::resize_often().await;
        }
        let passed = catch_unwind(test).is_ok();
        println!("test {name} ... {}", if passed { "ok" } else { "FAILED" });
        failed += usize::from(!passed);
    }
    println!("\npixels: {} passed, {failed} failed\n", tests.len() - failed);
    std::process::exit(i32::from(failed > 0));
}

//! The gallery: browse cues, play them on a stage, and edit them as they play.

mod gallery;
mod model;
#[cfg(not(target_arch = "wasm32"))]
mod native;
mod stage;
mod ui;

use macroquad::prelude::*;

fn window([width, height]: [u16; 2]) -> Conf {
    Conf {
        window_title: "feel gallery".into(),
        window_width: width.into(),
        window_height: height.into(),
        high_dpi: true,
        ..Default::default()
    }
}

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    native::main();
    #[cfg(target_arch = "wasm32")]
    macroquad::Window::from_config(window([1280, 720]), async {
        match gallery::Gallery::new(&[]) {
            Ok(mut gallery) => loop {
                gallery.frame(get_frame_time());
                next_frame().await;
            },
            Err(error) => error!("{}", error),
        }
    });
}

//! The gallery: pick a cue, and see it play on a character.

mod panel;
mod picture;
mod shelf;
mod stage;

use std::path::PathBuf;

use clap::Parser;
use feel_kit::prelude::*;
use macroquad::prelude::*;

use shelf::Shelf;
use stage::Stage;

/// Pick a cue, and see it play on a character.
#[derive(Parser)]
struct Arguments {
    /// Cue files of your own. They are loaded again whenever they are saved
    files: Vec<PathBuf>,
    /// Saves a picture of cues playing to this PNG, and exits
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
}

fn main() {
    let arguments = Arguments::parse();
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        fail("the gallery needs a display; without one, `scripts/run` saves a picture of it");
    }
    let window = Conf {
        window_title: "feel gallery".into(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        ..Default::default()
    };
    macroquad::Window::from_config(window, async {
        run(arguments).await.unwrap_or_else(|error| fail(error))
    });
}

fn fail(why: impl std::fmt::Display) -> ! {
    eprintln!("{why}");
    std::process::exit(1)
}

async fn run(arguments: Arguments) -> Result<(), Box<dyn std::error::Error>> {
    let mut kit = Kit::new()?;
    let mut shelf = Shelf::load(&mut kit, &arguments.files)?;
    let mut stage = Stage::new(&mut kit);
    let mut panel = panel::Panel::default();
    if let Some(path) = &arguments.picture {
        return picture::save(path, &mut kit, &mut shelf, &mut stage, &mut panel).await;
    }
    loop {
        shelf.refresh(&kit);
        stage.update(&mut kit, &shelf, get_frame_time());
        stage.draw(&mut kit);
        panel.show(&mut kit, &mut shelf, &mut stage);
        next_frame().await;
    }
}

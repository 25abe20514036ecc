//! The gallery as a program on a desktop: its arguments, and its picture.

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use clap::Parser;
use macroquad::prelude::*;

use crate::gallery::Gallery;

/// The exit status of a program that Ctrl+C has ended.
const INTERRUPTED: i32 = 130;
const TWICE: Duration = Duration::from_secs(2);

/// Browse cues, play them on a stage, and edit them as they play.
#[derive(Parser)]
struct Arguments {
    /// Cue files, or other tools' effect files. They are read again whenever they change
    files: Vec<PathBuf>,
    /// The cue to start on
    #[arg(long, value_name = "NAME")]
    cue: Option<String>,
    /// The window's size
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    size: [u16; 2],
    /// Saves a picture of the window to this PNG, and exits
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Prints a line of JSON each frame, with the state and where the controls are, for tests
    #[arg(long, hide = true)]
    report: bool,
}

fn size(text: &str) -> Result<[u16; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (320..=8192).contains(side));
    let sides =
        text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a size such as 1920x1080, with sides from 320 to 8192")
}

pub fn main() {
    let arguments = Arguments::parse();
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        fail("the gallery needs a display; without one, `scripts/run` saves a picture of it");
    }
    macroquad::Window::from_config(crate::window(arguments.size), async {
        run(arguments).await.unwrap_or_else(|error| fail(error))
    });
}

fn fail(why: impl std::fmt::Display) -> ! {
    eprintln!("{why}");
    std::process::exit(1)
}

async fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let mut gallery = Gallery::new(&arguments.files)?;
    if let Some(name) = &arguments.cue {
        gallery.pick_by_name(name)?;
    }
    if let Some(path) = &arguments.picture {
        // The panels take a few frames to find their sizes.
        for _ in 0..4 {
            next_frame().await;
            gallery.frame(0.0);
            gallery.editor.scrub_to(0.1);
        }
        return save_screen(path);
    }
    prevent_quit();
    let interrupts = interrupts()?;
    while !gallery.has_closed() {
        if is_quit_requested() {
            gallery.ask_to_close();
        } else if interrupts.try_recv().is_ok() {
            gallery.ask_to_close();
            if gallery.has_closed() {
                std::process::exit(INTERRUPTED);
            }
            // The same Ctrl+C may have ended whatever reads this, and `eprintln` would then panic.
            let hint = "answer in the window, or press Ctrl+C twice to lose them";
            _ = writeln!(std::io::stderr(), "there are unsaved edits: {hint}");
        }
        gallery.frame(get_frame_time());
        if arguments.report {
            println!("{}", gallery.report());
        }
        next_frame().await;
    }
    Ok(())
}

/// Each Ctrl+C in the terminal. Two in quick succession end the program, even if it has hung.
fn interrupts() -> Result<Receiver<()>, ctrlc::Error> {
    let ((sender, receiver), mut last) = (channel(), None);
    ctrlc::set_handler(move || {
        if last.replace(Instant::now()).is_some_and(|last: Instant| last.elapsed() < TWICE) {
            std::process::exit(INTERRUPTED);
        }
        _ = sender.send(());
    })?;
    Ok(receiver)
}

fn save_screen(path: &Path) -> Result<(), Box<dyn Error>> {
    let screen = get_screen_data();
    let rows = screen.get_image_data().chunks(screen.width()).rev();
    let bytes: Vec<u8> = rows.flatten().flat_map(|pixel| &pixel[..3]).copied().collect();
    let file =
        std::fs::File::create(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let mut encoder = png::Encoder::new(file, screen.width.into(), screen.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    Ok(encoder.write_header()?.write_image_data(&bytes)?)
}

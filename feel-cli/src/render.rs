//! `feel render` to pictures, and `feel sheet`.

pub mod sheet;

mod output;
mod scene;

use std::panic;
use std::path::Path;
use std::sync::mpsc;

use feel_kit::prelude::{Kit, Settings};
use macroquad::prelude::Conf;

use self::output::Output;
use self::scene::Scene;
use crate::Failure;
use crate::stage::{Script, Stage};

const VIEW: [u16; 2] = [480, 320];

pub fn run(script: Script, light: bool, path: &Path) -> Result<(), Failure> {
    // A first run with no window finds bad input, and how many frames there are.
    let mut rehearsal = Stage::new(&script, |settings| {
        let mut kit = Kit::headless_with(settings)?;
        kit.set_reporter(|_| {});
        Ok(kit)
    })?;
    while rehearsal.advance() {}
    let size = if script.staging.pixel_art { scene::PIXEL_ART_VIEW } else { VIEW };
    let output =
        Output::choose(path, size, rehearsal.frame + 1, script.fps, rehearsal.is_one_burst())?;
    drop(rehearsal);
    in_window(move || film(&script, size, light, output))
}

/// Does `work` where it can draw.
fn in_window(work: impl FnOnce() -> Result<(), Failure> + 'static) -> Result<(), Failure> {
    let (sender, receiver) = mpsc::channel();
    let work = async move {
        let _ = sender.send(work());
    };
    let window = Conf {
        window_title: "feel render".into(),
        window_width: 64,
        window_height: 64,
        ..Default::default()
    };
    // macroquad can only say by a panic that it has no window. Any later panic is a real one.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let _ = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        macroquad::Window::from_config(window, async move {
            panic::set_hook(usual_hook);
            work.await;
        });
    }));
    receiver.try_recv().unwrap_or_else(|_| {
        Err(Failure::Input(
            "cannot draw: pictures need a display with OpenGL. With none, run this under `xvfb-run -a`".into(),
        ))
    })
}

/// Frames are drawn as fast as they can be, which is no pace to play sound at.
fn silent_kit(settings: Settings) -> Result<Kit, feel_kit::Error> {
    let mut kit = Kit::with_settings(settings)?;
    kit.audio_mut().set_output(feel_kit::audio::Output::silent());
    Ok(kit)
}

fn film(script: &Script, size: [u16; 2], light: bool, mut output: Output) -> Result<(), Failure> {
    let mut stage = Stage::new(script, silent_kit)?;
    let scene = Scene::new(&mut stage.kit, size, light, 0.0);
    loop {
        // Every frame is drawn, since afterimages copy what was drawn last.
        scene.draw(&mut stage.kit, stage.target);
        if output.wants(stage.frame) {
            output.add(stage.frame, scene.pixels())?;
        }
        if !stage.advance() {
            return Ok(output.finish()?);
        }
    }
}

//! `feel render` to pictures.

mod output;
mod scene;

use std::panic;
use std::path::Path;
use std::sync::mpsc;

use feel_kit::Kit;
use macroquad::prelude::Conf;

use self::output::Output;
use self::scene::Scene;
use crate::Failure;
use crate::stage::{Script, Stage};

pub fn run(script: Script, path: &Path) -> Result<(), Failure> {
    // A first run with no window finds bad input, and how many frames there are.
    let mut rehearsal = Stage::new(&script, |settings| {
        let mut kit = Kit::headless_with(settings)?;
        kit.set_reporter(|_| {});
        Ok(kit)
    })?;
    while rehearsal.advance() {}
    let output = Output::choose(path, rehearsal.frame + 1, script.fps)?;
    drop(rehearsal);

    let (sender, receiver) = mpsc::channel();
    let work = async move {
        let _ = sender.send(film(&script, output));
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

fn film(script: &Script, mut output: Output) -> Result<(), Failure> {
    let mut stage = Stage::new(script, Kit::with_settings)?;
    let scene = Scene::new(&mut stage.kit);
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

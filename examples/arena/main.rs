//! A small action game. F switches all its feel off and on, and `cues.json` reloads as you save it.

use arena::{CUES, Game, Input, View};
use feel_kit::prelude::*;
use macroquad::prelude::*;

fn window() -> Conf {
    Conf {
        window_title: "feel arena".into(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        ..Default::default()
    }
}

#[macroquad::main(window)]
async fn main() -> Result<(), feel_kit::Error> {
    let mut kit = Kit::new()?;
    kit.load_async(CUES).await?;
    let view = View::new();
    let mut game = Game::new(&mut kit);
    loop {
        game.update(&mut kit, Input::read(), get_frame_time());
        view.draw(&mut kit, &game, View::following(&game));
        next_frame().await;
    }
}

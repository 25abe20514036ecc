//! A cue from a file. Edit `hot_reload.json` while this runs: it plays again at each save.

use feel_kit::prelude::*;
use macroquad::prelude::*;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ideas/hot_reload.json");

#[macroquad::main("hot reload")]
async fn main() -> Result<(), feel_kit::Error> {
    let mut kit = Kit::new()?;
    kit.load(FILE)?;
    let slime = kit.add_target();
    let texture = kit.builtin_texture("slime");
    loop {
        let revision = kit.revision();
        kit.update(get_frame_time()); // this also looks at the file
        if is_key_pressed(KeyCode::Space) || kit.revision() != revision {
            kit.play("cheer", on(slime));
        }

        kit.begin();
        clear_background(Color::from_hex(0x262a40));
        kit.draw_sprite(slime, &texture, vec2(400.0, 340.0));
        kit.end();
        draw_text("Press Space, or save hot_reload.json", 20.0, 36.0, 32.0, LIGHTGRAY);
        // A bad save leaves the last good cue in place.
        if let Some(error) = kit.reload_errors().next() {
            let lines = error.to_string().replace(FILE, "hot_reload.json").replace(": ", "\n");
            draw_multiline_text(&lines, 20.0, 500.0, 16.0, Some(1.5), PINK);
        }
        next_frame().await;
    }
}

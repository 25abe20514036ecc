//! A cue that lasts for as long as a key is down. Let go early, and it fades from where it was.

use feel_kit::prelude::*;
use macroquad::prelude::*;

#[macroquad::main("held state")]
async fn main() -> Result<(), feel_kit::Error> {
    let mut kit = Kit::new()?;
    let motes =
        particle().area(Area::Circle(130.0)).speed(0.0).outward(-200.0).life(0.3).color(SKYBLUE);
    let charging = parallel((
        squash().amount(-0.3),
        transform_shake().amplitude(3.0),
        glow().color(SKYBLUE).distance(16.0),
        vignette(),
        particle_emit(emitter(motes).rate(70.0)),
        sound("charge"),
        // A number of the game's own follows the same attack and release.
        animate(named_value("power"), 1.0),
    ));
    let charge = kit.define("charge", state(charging).attack(1.2).release(0.15))?;
    let slime = kit.add_target();
    let texture = kit.builtin_texture("slime");
    loop {
        kit.update(get_frame_time());
        kit.hold(charge, slime, is_key_down(KeyCode::Space));
        let power = kit.value(slime, "power");
        if is_key_released(KeyCode::Space) && power > 0.99 {
            kit.play("frost_burst", on(slime).size(1.6));
        }

        kit.begin();
        clear_background(Color::from_hex(0x262a40));
        kit.draw_sprite(slime, &texture, vec2(400.0, 290.0));
        kit.end();
        draw_rectangle(300.0, 420.0, 200.0, 12.0, DARKGRAY);
        draw_rectangle(300.0, 420.0, 200.0 * power, 12.0, SKYBLUE);
        draw_text("Hold Space until the bar is full", 20.0, 36.0, 32.0, LIGHTGRAY);
        next_frame().await;
    }
}

//! A filter of the game's own, played on the screen and on one sprite.

use feel_kit::prelude::*;
use macroquad::prelude::*;

/// Rows slide in a wave, and take on the leaf's colour. `Level` is the cue's envelope.
const DREAM: &str = "
    vec4 apply(vec2 p) {
        float wave = sin(p.y * A.y + Seconds * 14.0);
        vec4 color = source(p + vec2(wave * A.x * Level, 0.0));
        vec3 dyed = Color.rgb * (dot(color.rgb, vec3(0.5)) + 0.1 * color.a);
        return vec4(mix(color.rgb, dyed, 0.8 * Level), color.a);
    }";

#[macroquad::main("custom shader")]
async fn main() -> Result<(), feel_kit::Error> {
    let mut kit = Kit::new()?;
    // The category puts it under the player's comfort setting for distortion.
    kit.add_filter("dream", Category::Distortion, DREAM)?;
    let dream = || shader_filter("dream").duration(1.2);
    kit.define("flashback", dream().values([18.0, 0.05]).color(VIOLET))?;
    kit.define("haunt", dream().values([6.0, 0.3]).color(SKYBLUE).host("owner"))?;

    let slime = kit.add_target();
    let texture = kit.builtin_texture("slime");
    loop {
        kit.update(get_frame_time());
        if is_key_pressed(KeyCode::Space) {
            kit.play("flashback", ());
        } else if is_key_pressed(KeyCode::Enter) {
            kit.play("haunt", on(slime));
        }

        kit.begin();
        clear_background(Color::from_hex(0x262a40));
        for pillar in 0..10 {
            let x = 20.0 + 80.0 * pillar as f32;
            draw_rectangle(x, 120.0, 40.0, 360.0, Color::from_hex(0x3c4368));
        }
        kit.draw_sprite(slime, &texture, vec2(400.0, 300.0));
        kit.end();
        draw_text("Space: the screen. Enter: the slime", 20.0, 36.0, 32.0, LIGHTGRAY);
        next_frame().await;
    }
}

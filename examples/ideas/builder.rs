//! A cue made with the builder. Its arguments arrive with each play, so one serves both slimes.

use feel_kit::prelude::*;
use macroquad::prelude::*;

#[macroquad::main("builder")]
async fn main() -> Result<(), feel_kit::Error> {
    let mut kit = Kit::new()?;
    let tint = || param("tint", WHITE);
    let blow = parallel((
        hit_flash().duration(0.2).peak_at(0.1),
        position_punch((28.0, 0.0)).facing(true).duration(0.3),
        impact_ring().color(tint()).radius(36.0),
        particle_burst(particle().kind(ParticleKind::Spark)).count(20.0),
        damage_number().color(tint()).offset((0.0, -44.0)),
        camera_shake(),
        sound("hit"),
    ));
    let wobble = rotation_spring(0.25).facing(true);
    let hit = kit.define("hit", cue(sequence((blow, wobble))).cooldown(0.1))?;

    let texture = kit.builtin_texture("slime");
    let slimes = [(1, vec2(300.0, 300.0), -1.0, SKYBLUE), (2, vec2(500.0, 300.0), 1.0, GOLD)];
    loop {
        kit.update(get_frame_time());
        if is_key_pressed(KeyCode::Space) {
            for (id, _, side, tint) in slimes {
                let damage = rand::gen_range(10, 99);
                kit.play(hit, on(id).direction((side, 0.0)).value(damage).param("tint", tint));
            }
        }

        kit.begin();
        clear_background(Color::from_hex(0x262a40));
        for (id, position, ..) in slimes {
            kit.draw_sprite(id, &texture, position);
        }
        kit.end();
        draw_text("Space hits both slimes", 20.0, 36.0, 32.0, LIGHTGRAY);
        next_frame().await;
    }
}

//! Particles alone: an emitter run by hand, with no cue and no target.

use feel_kit::prelude::*;
use macroquad::prelude::*;

const NOZZLE: Vec2 = vec2(400.0, 400.0);
const GROUND: [Vec2; 4] =
    [vec2(0.0, 380.0), vec2(260.0, 520.0), vec2(540.0, 520.0), vec2(800.0, 380.0)];

#[macroquad::main("particles")]
async fn main() -> Result<(), feel_kit::Error> {
    let mut kit = Kit::new()?;
    let sparks = particle()
        .kind(ParticleKind::Spark)
        .life(1.5..=3.0)
        .speed(420.0..=720.0)
        .spread(0.45)
        .drag(0.3)
        .size(4.0..=7.0);
    let fountain = kit.add_emitter(emitter(sparks).rate(900.0))?;
    kit.set_collider(Segments::path(GROUND));

    let mut angle: f32 = -1.57;
    loop {
        let turn = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
        angle += 2.0 * turn * get_frame_time();
        let aim = Vec2::from_angle(angle);
        kit.emitter(fountain).place(NOZZLE).aim(aim).running(is_key_down(KeyCode::Space));
        kit.update(get_frame_time());

        kit.begin();
        clear_background(Color::from_hex(0x181a2a));
        let barrel = [NOZZLE - 30.0 * aim, NOZZLE];
        for line in GROUND.windows(2).chain([&barrel[..]]) {
            draw_line(line[0].x, line[0].y, line[1].x, line[1].y, 6.0, GRAY);
        }
        kit.end();
        let line =
            format!("Hold Space, aim with the arrows: {} alive", kit.particle_counts().alive);
        draw_text(&line, 20.0, 36.0, 32.0, LIGHTGRAY);
        next_frame().await;
    }
}

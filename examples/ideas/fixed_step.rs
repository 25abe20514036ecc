//! Hit-stop and slow motion over fixed-step physics. The steps never change length: there are
//! just fewer of them, so the ball takes the same path whatever cues do to time.

use feel_kit::prelude::*;
use macroquad::prelude::*;

const FLOOR: f32 = 420.0;
const RADIUS: f32 = 26.0;

#[macroquad::main("fixed step")]
async fn main() -> Result<(), feel_kit::Error> {
    let mut kit = Kit::new()?;
    let slam = parallel((
        sequence((hit_stop().duration(0.12), slow_motion().include_owner(true).duration(0.3))),
        hit_flash().duration(0.2).peak_at(0.1),
        scale_spring().scale((1.4, 0.6)),
        impact_ring().radius(50.0).flatten(0.3).offset((0.0, RADIUS)),
        camera_shake(),
        sound("hit_heavy"),
    ));
    let slam = kit.define("slam", slam)?;

    let ball = kit.add_target();
    let (mut y, mut last_y, mut speed) = (FLOOR - RADIUS, FLOOR - RADIUS, 0.0_f32);
    let mut press_left = 0.0;
    loop {
        kit.update(get_frame_time());
        if is_key_pressed(KeyCode::Space) {
            press_left = 0.08;
        }
        for step in kit.time().fixed().steps() {
            // The press ages only in here, so one made during a hit-stop is not lost.
            if press_left > 0.0 {
                (speed, press_left) = (-1100.0, 0.0);
            }
            press_left -= step;
            speed += 2200.0 * step;
            (last_y, y) = (y, (y + speed * step).clamp(80.0, FLOOR - RADIUS));
            if y == FLOOR - RADIUS {
                if speed > 600.0 {
                    kit.play(slam, on(ball).at((400.0, y)).intensity(speed / 1100.0));
                }
                speed *= -0.6;
            }
        }
        // Between the last two steps, so that slow motion is smooth.
        let shown = last_y.lerp(y, kit.time().fixed().blend());

        kit.begin();
        clear_background(Color::from_hex(0x262a40));
        draw_rectangle(-50.0, FLOOR, 900.0, 250.0, Color::from_hex(0x3c4368));
        let bounds = Rect::new(400.0 - RADIUS, shown - RADIUS, 2.0 * RADIUS, 2.0 * RADIUS);
        kit.draw_posed(ball, bounds, || draw_poly(400.0, shown, 48, RADIUS, 0.0, ORANGE));
        kit.end();
        let line = format!("Space kicks the ball. Time runs at {:.2}", kit.time().world_scale());
        draw_text(&line, 20.0, 36.0, 32.0, LIGHTGRAY);
        next_frame().await;
    }
}

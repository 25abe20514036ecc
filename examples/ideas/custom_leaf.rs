//! A leaf of the game's own. One declaration gives it a builder, a JSON form and checked limits.

use std::f32::consts::TAU;

use feel_kit::feel::describe::Limits;
use feel_kit::feel::{Compiler, Leaf, Plan, Problem, leaf};
use feel_kit::prelude::*;
use macroquad::prelude::*;

leaf! {
    /// Leaps, turns head over heels and lands.
    pub fn somersault() -> Somersault in Motion {
        /// Pixels at the highest.
        height: f32 = 90.0 => Limits::POSITIVE,
        /// Whole turns in the air.
        turns: u32 = 1 => Limits::between(1.0, 5.0),
        /// Seconds in the air.
        duration: f32 = 0.6 => Limits::POSITIVE,
    }
}

impl Leaf for Somersault {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let arc = bounce().distance(self.height).peak_at(0.5).release_easing(Easing::InQuad);
        let turned = clip_key(self.duration).rotation(TAU * self.turns as f32);
        let flight = parallel((arc.duration(self.duration), keyframe_clip([turned])));
        compiler.expand(&sequence((flight, squash().amount(-0.3))).into())
    }
}

#[macroquad::main("custom leaf")]
async fn main() -> Result<(), feel_kit::Error> {
    let mut kit = Kit::new()?;
    kit.registry_mut().add::<Somersault>();
    kit.define("single", somersault())?;
    let file =
        r#"{"cues": {"triple": {"somersault": {"turns": 3, "height": 200, "duration": 1}}}}"#;
    kit.load_str("tricks.json", file)?;

    let texture = kit.builtin_texture("slime");
    loop {
        kit.update(get_frame_time());
        if is_key_pressed(KeyCode::Space) {
            kit.play("single", on(1));
            kit.play("triple", on(2));
        }

        kit.begin();
        clear_background(Color::from_hex(0x262a40));
        kit.draw_sprite(1, &texture, vec2(320.0, 380.0));
        kit.draw_sprite(2, &texture, vec2(480.0, 380.0));
        kit.end();
        draw_text("Space: one from the builder, one from JSON", 20.0, 36.0, 32.0, LIGHTGRAY);
        next_frame().await;
    }
}

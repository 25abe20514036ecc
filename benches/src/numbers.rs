//! Damage numbers as a game would write them with care: one glyph size, scaled, each string
//! formatted once, and macroquad's own font, which has no kerning to look up.

use macroquad::prelude::*;

/// The frames in a damage number's life.
pub const FRAMES: usize = 48;

/// The offsets of the cheapest outline that goes all round.
pub const SIDES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

struct Number {
    text: String,
    position: Vec2,
    width: f32,
    age: usize,
}

/// The live numbers.
#[derive(Default)]
pub struct Numbers(std::collections::VecDeque<Number>);

impl Numbers {
    /// How many there are.
    pub fn live(&self) -> usize {
        self.0.len()
    }

    /// Ages them by a frame.
    pub fn update(&mut self) {
        self.0.iter_mut().for_each(|number| number.age += 1);
        while self.0.front().is_some_and(|number| number.age >= FRAMES) {
            self.0.pop_front();
        }
    }

    /// Shows another.
    pub fn add(&mut self, damage: u32, position: Vec2) {
        let text = damage.to_string();
        let width = measure_text(&text, None, 24, 1.0).width;
        self.0.push_back(Number { text, position, width, age: 0 });
    }

    /// Draws each in black at every offset of `outline`, and then in white.
    pub fn draw(&self, outline: &[Vec2]) {
        for Number { text, position, width, age } in &self.0 {
            let progress = *age as f32 / FRAMES as f32;
            let (font_scale, alpha) = ((0.7 + 3.0 * progress).min(1.0), 1.5 - 1.5 * progress);
            let at = *position - vec2(width * font_scale / 2.0, 52.0 * progress * (2.0 - progress));
            let draw = |at: Vec2, color: Color| {
                let color = color.with_alpha(alpha.min(1.0));
                let params = TextParams { font_size: 24, font_scale, color, ..Default::default() };
                draw_text_ex(text, at.x, at.y, params);
            };
            outline.iter().for_each(|offset| draw(at + *offset * 3.0, BLACK));
            draw(at, WHITE);
        }
    }
}

//! What the stage looks like: a character before a dark wall, with a few bright lamps.

use feel_kit::prelude::*;
use macroquad::prelude::*;

pub const WIDTH: u16 = 480;
pub const HEIGHT: u16 = 320;

use crate::stage::FLOOR;

const LAMPS: [(f32, f32, u32); 5] = [
    (-170.0, -90.0, 0xffe2a8),
    (160.0, -105.0, 0xa8e6ff),
    (190.0, 30.0, 0xffb3d1),
    (-130.0, 45.0, 0xc9ffc2),
    (-45.0, -125.0, 0xffffff),
];

pub struct Scene {
    canvas: RenderTarget,
    character: Texture2D,
}

impl Scene {
    pub fn new(kit: &mut Kit) -> Self {
        kit.lights().walls.push([vec2(-1e4, FLOOR + 6.0), vec2(1e4, FLOOR + 6.0)]);
        Self {
            canvas: render_target(WIDTH.into(), HEIGHT.into()),
            character: kit.builtin_texture("slime"),
        }
    }

    pub fn draw(&self, kit: &mut Kit, target: Target) {
        let zoom = 2.0 / vec2(WIDTH.into(), HEIGHT.into());
        kit.begin_with(&Camera2D {
            zoom,
            render_target: Some(self.canvas.clone()),
            ..Default::default()
        });
        clear_background(Color::from_hex(0x111320));
        for (column, row) in (-12..12).flat_map(|column| (-9..3).map(move |row| (column, row))) {
            let (x, y) = (column as f32 * 40.0, FLOOR + (row - 3) as f32 * 40.0);
            let shade = if (column + row) % 2 == 0 { 0x2a2f4c } else { 0x1e2238 };
            draw_rectangle(x + 1.0, y + 1.0, 38.0, 38.0, Color::from_hex(shade));
        }
        draw_rectangle(-480.0, FLOOR, 960.0, 320.0, Color::from_hex(0x313653));
        draw_rectangle(-480.0, FLOOR, 960.0, 3.0, Color::from_hex(0x4a5178));
        for (x, y, color) in LAMPS {
            draw_poly(x, y, 4, 9.0, 0.0, Color::from_hex(0x3a4063));
            draw_poly(x, y, 4, 6.0, 0.0, Color::from_hex(color));
        }
        kit.draw_sprite(target, &self.character, Vec2::ZERO);
        kit.end();
    }

    /// The last frame's red, green and blue, in rows from the top.
    pub fn pixels(&self) -> Vec<u8> {
        let image = self.canvas.texture.get_texture_data();
        image
            .get_image_data()
            .iter()
            .flat_map(|&[red, green, blue, _]| [red, green, blue])
            .collect()
    }
}

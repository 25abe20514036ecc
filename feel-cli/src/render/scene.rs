//! What the stage looks like: a character on a paved ground, before a wall with a few lamps.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::stage::FLOOR;

pub const PIXEL_ART_VIEW: [u16; 2] = [320, 180];

/// Where the wall meets the ground, which runs toward the viewer from there, past the feet.
const HORIZON: f32 = 4.0;

const LAMPS: [(f32, f32, u32); 5] = [
    (-170.0, -90.0, 0xffe2a8),
    (160.0, -105.0, 0xa8e6ff),
    (200.0, -25.0, 0xffb3d1),
    (-215.0, -20.0, 0xc9ffc2),
    (-95.0, -140.0, 0xffffff),
];

/// Mortar, two bricks, two bands of ground, and the lamps' mounts.
const DARK: [u32; 6] = [0x111320, 0x23273f, 0x1c2034, 0x3b4060, 0x313653, 0x3a4063];
const LIGHT: [u32; 6] = [0xc9d6e0, 0xe6eef4, 0xdde7ef, 0xdcd3bf, 0xd2c8b2, 0x9aa8b8];

/// Turns the character slate blue, so that glows and greens show against it.
const CHARACTER_TINT: Color = Color::new(0.8, 0.52, 1.0, 1.0);

pub struct Scene {
    canvas: RenderTarget,
    character: Texture2D,
    palette: [Color; 6],
    /// The world's y at the middle of the picture.
    middle: f32,
}

impl Scene {
    pub fn new(kit: &mut Kit, [width, height]: [u16; 2], light: bool, middle: f32) -> Self {
        let space = kit.space();
        let floor = (FLOOR + 6.0) * space.unit();
        kit.lights_mut().walls.push([vec2(-1e4, floor), vec2(1e4, floor)]);
        Self {
            canvas: render_target(width.into(), height.into()),
            character: kit.builtin_texture(if space.snap { "pixel_slime" } else { "slime" }),
            palette: if light { LIGHT } else { DARK }.map(Color::from_hex),
            middle: middle * space.unit(),
        }
    }

    fn camera(&self) -> Camera2D {
        Camera2D {
            zoom: 2.0 / self.canvas.texture.size(),
            target: vec2(0.0, self.middle),
            render_target: Some(self.canvas.clone()),
            ..Default::default()
        }
    }

    pub fn draw(&self, kit: &mut Kit, target: Target) {
        kit.begin_with(&self.camera());
        self.draw_backdrop(kit.space().unit());
        let params = SpriteParams { color: CHARACTER_TINT, ..Default::default() };
        kit.draw_sprite_ex(target, &self.character, Vec2::ZERO, params);
        kit.end();
    }

    fn draw_backdrop(&self, unit: f32) {
        let [mortar, bricks @ .., near, far, mount] = self.palette;
        clear_background(mortar);
        let (horizon, reach) = (HORIZON * unit, self.canvas.texture.width());
        let side = 40.0 * unit.sqrt();
        for (column, row) in (-12..12).flat_map(|column| (1..10).map(move |row| (column, row))) {
            let (x, y) = (column as f32 * side, horizon - row as f32 * side);
            let brick = bricks[usize::from((column + row) % 2 != 0)];
            draw_rectangle(x + 1.0, y + 1.0, side - 2.0, side - 2.0, brick);
        }
        draw_rectangle(-reach, horizon, reach * 2.0, reach, near);
        draw_rectangle(-reach, horizon, reach * 2.0, 8.0 * unit, far);
        draw_rectangle(-reach, FLOOR * unit, reach * 2.0, reach, far);
        for (x, y, color) in LAMPS {
            draw_poly(x * unit, y * unit, 4, 7.0 * unit, 0.0, mount);
            draw_poly(x * unit, y * unit, 4, 4.5 * unit, 0.0, Color::from_hex(color));
        }
    }

    /// Writes `text` over the last frame, from the point `at` of the world.
    pub fn caption(&self, text: &str, at: Vec2) {
        set_camera(&self.camera());
        let width = measure_text(text, None, 16, 1.0).width;
        draw_rectangle(at.x, at.y, width + 8.0, 18.0, Color::new(0.0, 0.0, 0.0, 0.6));
        draw_text(text, at.x + 4.0, at.y + 13.0, 16.0, WHITE);
        set_default_camera();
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

//! Drawing the stage.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use super::Stage;
use super::cast::{FEET, LEAD, PARTNER, SPACING, Setting};

struct Palette {
    sky: Color,
    far: Color,
    near: Color,
    ground: Color,
    edge: Color,
    firefly: Color,
}

impl Stage {
    /// Where the character that is played on stands.
    pub fn lead(&self) -> Vec2 {
        self.setting.cast(self.ages.y).next().map_or(Vec2::ZERO, |(_, centre)| centre)
    }

    /// Draws into `area` of the window, magnified by `zoom` from the size that fits.
    pub fn draw(&self, kit: &mut Kit, area: Rect, zoom: f32) {
        let Setting { crowd, top_down, .. } = self.setting;
        let (needed, height) = match (crowd, top_down) {
            (true, _) => (vec2(860.0, 480.0), SPACING.y + 10.0),
            (false, true) => (vec2(440.0, 290.0), 10.0),
            (false, false) => (vec2(440.0, 290.0), 52.0 / zoom),
        };
        let size = area.size().max(Vec2::ONE);
        let from_bottom = vec2(area.x, screen_height() - area.bottom());
        let [corner, pixels] =
            [from_bottom, size].map(|it| (it * screen_dpi_scale()).round().as_ivec2());
        kit.begin_with(&Camera2D {
            zoom: 2.0 * (size / needed).min_element() * zoom / size,
            target: vec2(0.0, -height),
            viewport: Some((corner.x, corner.y, pixels.x, pixels.y)),
            ..Default::default()
        });
        self.draw_backdrop();
        let mut cast = Vec::from_iter(self.setting.cast(self.ages.y));
        cast.sort_by(|a, b| a.1.y.total_cmp(&b.1.y));
        for &(key, centre) in &cast {
            let pose = kit.pose(key);
            let feet = centre.y + FEET;
            let below = self.setting.floors().filter(|floor| *floor >= feet).last();
            let ground = below.filter(|_| !top_down).unwrap_or(feet);
            let width = 30.0 * pose.scale.x / (1.0 + (feet + pose.offset.y - ground).abs() / 80.0);
            let depth = width / if top_down { 3.0 } else { 6.0 };
            let shade = BLACK.with_alpha(0.3 * pose.opacity.min(1.0));
            draw_ellipse(centre.x + pose.offset.x, ground, width, depth, 0.0, shade);
        }
        for (key, centre) in cast {
            // The lead breathes on its own clock, which shows a freeze of this one target.
            let age = if key == LEAD { self.ages.y } else { self.ages.x + key as f32 };
            let breath = 1.0 + 0.025 * (age * 4.0).sin();
            let params = SpriteParams {
                size: Some(vec2(64.0 / breath, 64.0 * breath)),
                pivot: Some(vec2(0.5, 1.0)),
                color: if key == PARTNER { Color::new(0.45, 0.7, 1.0, 1.0) } else { WHITE },
                offset: vec2(0.0, FEET),
                flip_x: key == PARTNER,
                ..Default::default()
            };
            kit.draw_sprite_ex(key, &self.slime, centre, params);
        }
        kit.end();
    }

    /// Scenery that shows the camera moving, and fireflies that show time passing.
    fn draw_backdrop(&self) {
        let colors = if self.setting.light {
            [0xe3ebf4, 0xd9e2ee, 0xcbd7e6, 0xb4c0d0, 0x98a6ba, 0xe08a1e]
        } else {
            [0x151829, 0x191d31, 0x1f243c, 0x2a2f49, 0x434b72, 0xffd98a]
        };
        let [sky, far, near, ground, edge, firefly] = colors.map(Color::from_hex);
        let palette = Palette { sky, far, near, ground, edge, firefly };
        clear_background(palette.sky);
        if self.setting.top_down {
            draw_tiles(&palette);
        } else {
            self.draw_skyline(&palette);
        }
        for index in 0..16 {
            let (index, angle) = (index as f32, self.ages.x * 1.8 + index as f32 * 2.4);
            let home = vec2((index - 7.5) * 52.0, -125.0 + 45.0 * (index * 1.7).sin());
            let at = home + vec2(22.0 * angle.cos(), 12.0 * (angle * 1.3).sin());
            draw_circle(at.x, at.y, 4.0, palette.firefly.with_alpha(0.12));
            draw_circle(at.x, at.y, 1.4, palette.firefly);
        }
    }

    fn draw_skyline(&self, palette: &Palette) {
        for (color, shift, tallest) in [(palette.far, 42.0, 190.0), (palette.near, 10.0, 120.0)] {
            for column in -24..24 {
                let height = tallest * (0.7 + 0.3 * (column as f32 * 2.4 + shift).sin());
                draw_rectangle(column as f32 * 64.0 + shift, FEET - height, 44.0, height, color);
            }
        }
        for (row, y) in self.setting.floors().enumerate() {
            let (reach, depth) = if row == 0 { (4000.0, 4000.0) } else { (Setting::LEDGE, 10.0) };
            draw_rectangle(-reach, y, 2.0 * reach, depth, palette.ground);
            draw_rectangle(-reach, y, 2.0 * reach, 2.0, palette.edge);
        }
    }
}

fn draw_tiles(palette: &Palette) {
    for (column, row) in (-20..20_i32).flat_map(|column| (-14..10).map(move |row| (column, row))) {
        let color = if (column + row) % 2 == 0 { palette.near } else { palette.far };
        draw_rectangle(column as f32 * 64.0 + 33.0, row as f32 * 64.0 + 1.0, 62.0, 62.0, color);
    }
}

//! Hearts, coins, banners and hints, in the window's own pixels. Cues move them like anything else.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::art::{Art, size_of};
use crate::enemy::Kind;
use crate::game::{Phase, WAVES};
use crate::hero::HEARTS;
use crate::{Game, id};

const INK: Color = Art::INK;
const CREAM: Color = Color::from_hex(0xfff1d6);
const GOLDEN: Color = Color::from_hex(0xffcf4a);
const DIM: Color = Color::from_hex(0xa99cc8);
const ROSE: Color = Color::from_hex(0xff4f9a);
const EMPTY_HEART: Color = Color::new(0.3, 0.7, 1.0, 0.8);
/// The mark for an enemy that has been defeated.
const MINT: Color = Color::from_hex(0x3ff0c8);

/// The window that the sizes below are for.
const AUTHORED: Vec2 = vec2(800.0, 540.0);

const HINTS: [(&str, &str); 4] = [("A D", "run"), ("Space", "jump"), ("J", "sword"), ("K", "dash")];

pub struct Hud {
    font: Font,
}

/// The font, at one scale.
struct Pen<'a> {
    font: &'a Font,
    scale: f32,
    /// The window, in authored pixels.
    window: Vec2,
}

impl Hud {
    pub fn new() -> Self {
        Self { font: load_ttf_font_from_bytes(dejavu::sans::bold()).expect("DejaVu is a font") }
    }

    fn pen(&self, authored: Vec2) -> Pen<'_> {
        let window = vec2(screen_width(), screen_height()).max(Vec2::ONE);
        let scale = (window / authored).min_element();
        Pen { font: &self.font, scale, window: window / scale }
    }

    pub fn draw(&self, kit: &mut Kit, game: &Game, art: &Art) {
        let pen = self.pen(AUTHORED);
        for heart in 0..HEARTS {
            let color = if heart < game.hero.hearts { WHITE } else { EMPTY_HEART };
            let center = vec2(34.0 + 32.0 * heart as f32, 32.0);
            pen.icon(kit, id::FIRST_HEART + u64::from(heart), &art.heart, center, color);
        }
        pen.counter(kit, game, art);
        pen.progress(kit, game);
        pen.banner(kit, game);

        pen.fill(Rect::new(0.0, pen.window.y - 40.0, pen.window.x, 40.0), INK.with_alpha(0.7));
        let mut corner = vec2(20.0, pen.window.y - 31.0);
        for (key, meaning) in HINTS {
            corner.x += pen.hint(corner, key, meaning, DIM) + 16.0;
        }
        let (state, color) = feel_label(kit);
        pen.hint(vec2(pen.window.x - 128.0, corner.y), "F", state, color);
        kit.draw_layer("hud");
    }

    pub fn draw_caption(&self, kit: &mut Kit, game: &Game, art: &Art) {
        let pen = self.pen(vec2(480.0, 300.0));
        let (state, color) = feel_label(kit);
        pen.fill(Rect::new(12.0, 12.0, 128.0, 40.0), INK);
        pen.text(state, vec2(76.0, 32.0), 0.5, 24.0, color);
        pen.counter(kit, game, art);
        if kit.is_enabled() {
            pen.fill(Rect::new(0.0, 0.0, 3.0, pen.window.y), INK);
        }
        kit.draw_layer("hud");
    }
}

fn feel_label(kit: &Kit) -> (&'static str, Color) {
    if kit.is_enabled() { ("feel on", GOLDEN) } else { ("feel off", DIM) }
}

impl Pen<'_> {
    fn counter(&self, kit: &mut Kit, game: &Game, art: &Art) {
        let center = vec2(self.window.x - 34.0, 32.0);
        self.icon(kit, id::COUNTER, &art.coin, center, WHITE);
        let size = 24.0 * kit.pose(id::COUNTER).scale.y;
        self.text(&game.purse.shown().to_string(), center - vec2(24.0, 0.0), 1.0, size, CREAM);
    }

    /// The king's health, or a mark for each enemy of the wave.
    fn progress(&self, kit: &mut Kit, game: &Game) {
        let middle = self.window.x / 2.0;
        if let Some(king) = game.king() {
            let share = king.health as f32 / Kind::King.traits().health as f32;
            let bar = Rect::new(middle - 170.0, 34.0, 340.0, 16.0);
            self.text("The Slime King", vec2(middle, 21.0), 0.5, 14.0, CREAM);
            kit.draw_posed(id::BOSS_BAR, self.scaled(bar), || {
                self.fill(bar, INK);
                self.fill(Rect::new(bar.x + 3.0, bar.y + 3.0, (bar.w - 6.0) * share, 10.0), ROSE);
            });
        } else if let Phase::Fight(wave) = game.phase {
            let count = WAVES[wave].len();
            for mark in 0..count {
                let x = middle + 24.0 * (mark as f32 - (count - 1) as f32 / 2.0);
                let color = if mark + game.enemies.len() < count { MINT } else { DIM };
                for (radius, color) in [(10.0, INK), (7.0, color)] {
                    draw_poly(
                        x * self.scale,
                        32.0 * self.scale,
                        4,
                        radius * self.scale,
                        0.0,
                        color,
                    );
                }
            }
        }
    }

    fn banner(&self, kit: &mut Kit, game: &Game) {
        let (title, line) = match game.phase {
            Phase::Title => ("ARENA", "Swing to begin. F switches feel off and on"),
            Phase::Before(wave) => (["WAVE 1", "WAVE 2", "WAVE 3", "THE KING"][wave], ""),
            Phase::Fight(_) => return,
            Phase::Won => ("VICTORY", "Press R to play again"),
            Phase::Lost => ("DEFEAT", "Press R to try again"),
        };
        let center = vec2(self.window.x / 2.0, 0.2 * self.window.y);
        let bounds = Rect::new(center.x - 320.0, center.y - 70.0, 640.0, 140.0);
        kit.draw_posed(id::BANNER, self.scaled(bounds), || {
            self.text(title, center, 0.5, 60.0, GOLDEN);
            self.text(line, center + vec2(0.0, 48.0), 0.5, 16.0, CREAM);
        });
    }

    /// Draws a key and what it does, and gives their width.
    fn hint(&self, corner: Vec2, key: &str, meaning: &str, color: Color) -> f32 {
        let cap = Rect::new(corner.x, corner.y, self.width(key, 13.0) + 14.0, 22.0);
        self.fill(cap, Color::from_hex(0x4a3f6e));
        self.text(key, cap.center(), 0.5, 13.0, CREAM);
        self.text(meaning, vec2(cap.right() + 7.0, cap.center().y), 0.0, 15.0, color);
        cap.w + 7.0 + self.width(meaning, 15.0)
    }

    fn icon(&self, kit: &mut Kit, id: u64, texture: &Texture2D, center: Vec2, color: Color) {
        let size = Some(size_of(texture) * self.scale);
        kit.set_size(id, self.scale);
        let params = SpriteParams { size, color, ..Default::default() };
        kit.draw_sprite_ex(id, texture, center * self.scale, params);
    }

    fn scaled(&self, Rect { x, y, w, h }: Rect) -> Rect {
        Rect::new(x * self.scale, y * self.scale, w * self.scale, h * self.scale)
    }

    fn fill(&self, rect: Rect, color: Color) {
        let Rect { x, y, w, h } = self.scaled(rect);
        draw_rectangle(x, y, w, h, color);
    }

    fn width(&self, text: &str, size: f32) -> f32 {
        measure_text(text, Some(self.font), (size * self.scale) as u16, 1.0).width / self.scale
    }

    /// `align` is the share of its width that lies left of `at`.
    fn text(&self, text: &str, at: Vec2, align: f32, size: f32, color: Color) {
        let start = at + vec2(-align * self.width(text, size), 0.36 * size);
        for (drop, color) in [(size / 12.0, INK), (0.0, color)] {
            let Vec2 { x, y } = ((start + vec2(0.0, drop)) * self.scale).round();
            let (font, font_size) = (Some(self.font), (size * self.scale) as u16);
            draw_text_ex(text, x, y, TextParams { font, font_size, color, ..Default::default() });
        }
    }
}

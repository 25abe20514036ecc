//! Drawing the world.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::art::{Art, DENSITY, SWORD_GRIP, SWORD_LENGTH, size_of};
use crate::enemy::Kind;
use crate::game::Phase;
use crate::hud::Hud;
use crate::level::{self, BRAZIERS, Body, FLOOR, MIDDLE, SIZE, TILE, Tile};
use crate::{Game, id};

/// The least of the world that a window shows.
const LEAST_SHOWN: Vec2 = vec2(720.0, 540.0);

/// Where the sword points from, about the knight's centre.
const SHOULDER: Vec2 = vec2(0.0, 12.0);

/// The game's pictures, and how they are laid out.
pub struct View {
    art: Art,
    hud: Hud,
}

impl View {
    /// Paints the art. It needs a window.
    #[expect(clippy::new_without_default)]
    pub fn new() -> Self {
        Self { art: Art::paint(), hud: Hud::new() }
    }

    /// The part of the world that fills the window and keeps the hero in sight.
    pub fn following(game: &Game) -> Rect {
        let window = vec2(screen_width(), screen_height()).max(Vec2::ONE);
        let size = window * (LEAST_SHOWN / window).max_element();
        let slack = (MIDDLE - size.x / 2.0 + TILE / 2.0).max(0.0);
        let left = game.focus.clamp(MIDDLE - slack, MIDDLE + slack) - size.x / 2.0;
        Rect::new(left, SIZE.y - size.y, size.x, size.y)
    }

    /// Draws a frame in which the world's `shown` fills the window.
    pub fn draw(&self, kit: &mut Kit, game: &Game, shown: Rect) {
        self.draw_world(kit, game, shown);
        self.hud.draw(kit, game, &self.art);
    }

    /// As [`draw`](Self::draw), with no HUD but the coins and the feel switch, drawn large.
    pub fn draw_close_up(&self, kit: &mut Kit, game: &Game, shown: Rect) {
        self.draw_world(kit, game, shown);
        self.hud.draw_caption(kit, game, &self.art);
    }

    fn draw_world(&self, kit: &mut Kit, game: &Game, shown: Rect) {
        let zoom = 2.0 / shown.size();
        kit.begin_with(&Camera2D { target: shown.center(), zoom, ..Default::default() });
        self.draw_scenery(shown);
        for (id, flame) in (id::FIRST_BRAZIER..).zip(BRAZIERS) {
            let size = size_of(&self.art.brazier);
            stamp(&self.art.brazier, vec2(flame.x - size.x / 2.0, FLOOR - size.y), size);
            kit.place(id, flame);
        }
        kit.draw_layer("under");
        for enemy in &game.enemies {
            let sheet = match enemy.kind {
                Kind::Slime => &self.art.slime,
                Kind::Bat => &self.art.bat,
                Kind::King => &self.art.king,
                Kind::Shock => &self.art.shock,
            };
            draw_actor(kit, enemy.id, sheet, &enemy.body, WHITE);
        }
        for coin in &game.coins {
            let turn = (7.0 * coin.age + coin.id as f32).cos().abs().max(0.2);
            let size = Some(vec2(20.0 * turn, 20.0));
            let params = SpriteParams { size, ..Default::default() };
            kit.draw_sprite_ex(coin.id, &self.art.coin, coin.body.center, params);
        }
        kit.draw_retired();
        if game.phase != Phase::Lost {
            self.draw_hero(kit, game);
        }
        kit.end();
    }

    fn draw_hero(&self, kit: &mut Kit, game: &Game) {
        let body = &game.hero.body;
        let color = WHITE.with_alpha(if game.hero.is_recovering() { 0.65 } else { 1.0 });
        draw_actor(kit, id::HERO, &self.art.knight, body, color);

        // The clips say where the tip is, so the sword and its trail cannot disagree.
        let Some(tip) = kit.socket(id::HERO, "tip") else { return };
        let along = (tip - body.center - SHOULDER).normalize_or_zero();
        let grip = tip - along * SWORD_LENGTH + kit.pose(id::HERO).offset;
        let params = SpriteParams {
            size: Some(size_of(&self.art.sword)),
            rotation: along.to_angle(),
            flip_y: game.hero.facing < 0.0,
            pivot: Some(SWORD_GRIP),
            color,
            ..Default::default()
        };
        kit.draw_sprite_ex(id::SWORD, &self.art.sword, grip, params);
    }

    fn draw_scenery(&self, shown: Rect) {
        // Shakes and zooms show a little more than was asked for.
        let (from, to) = (shown.point() - 2.0 * TILE, shown.point() + shown.size() + 2.0 * TILE);
        let pan = shown.center().x - MIDDLE;
        clear_background(Art::NIGHT);
        stamp(&self.art.sky, vec2(from.x, -40.0), vec2(to.x - from.x, FLOOR + 40.0));
        for (band, lag) in self.art.bands.iter().zip([0.92, 0.75, 0.55, 0.3]) {
            let size = size_of(band);
            let first = from.x - (from.x - lag * pan).rem_euclid(size.x);
            for copy in 0..((to.x - first) / size.x).ceil() as u32 {
                stamp(band, vec2(first + copy as f32 * size.x, FLOOR - size.y), size);
            }
        }

        let (first, last) = ((from / TILE).floor().as_ivec2(), (to / TILE).as_ivec2());
        let cells = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y)));
        let solid = cells.filter(|cell| level::tile(cell.x, cell.y) != Tile::Air);
        for cell in solid.clone().filter(|cell| level::tile(cell.x, cell.y) == Tile::Ledge) {
            let Vec2 { x, y } = cell.as_vec2() * TILE;
            draw_rectangle(x - 2.0, y - 9.0, TILE + 4.0, TILE + 11.0, Art::INK);
        }
        for cell in solid.clone() {
            let variant = (cell.x * 7 + cell.y * cell.y * 3 + cell.x * cell.x / 3).rem_euclid(4);
            let depth = ((cell.y as f32 * TILE - FLOOR) / TILE).clamp(0.0, 3.0);
            self.draw_tile(variant, cell.as_vec2() * TILE, 1.0 - 0.2 * depth);
        }
        for cell in solid.filter(|cell| level::tile(cell.x, cell.y - 1) == Tile::Air) {
            self.draw_tile(4 + cell.x.rem_euclid(2), cell.as_vec2() * TILE - vec2(0.0, 8.0), 1.0);
        }
    }

    fn draw_tile(&self, variant: i32, corner: Vec2, brightness: f32) {
        let side = TILE * DENSITY;
        // Half a texel in, so that the tile beside it in the sheet does not bleed through.
        let source = Rect::new(variant as f32 * side + 0.5, 0.5, side - 1.0, side - 1.0);
        let params = DrawTextureParams {
            source: Some(source),
            dest_size: Some(Vec2::splat(TILE)),
            ..Default::default()
        };
        let color = Color::new(brightness, brightness, brightness, 1.0);
        draw_texture_ex(&self.art.tiles, corner.x, corner.y, color, params);
    }
}

/// Draws the frame that an actor's clip has reached. Cues play at its centre, and squash it about
/// its feet.
fn draw_actor(kit: &mut Kit, id: u64, sheet: &Texture2D, body: &Body, color: Color) {
    let params = SpriteParams {
        pivot: Some(vec2(0.5, 1.0)),
        offset: vec2(0.0, body.half.y + 3.0),
        color,
        ..kit.clip_params(id)
    };
    kit.draw_sprite_ex(id, sheet, body.center, params);
}

fn stamp(texture: &Texture2D, corner: Vec2, size: Vec2) {
    let params = DrawTextureParams { dest_size: Some(size), ..Default::default() };
    draw_texture_ex(texture, corner.x, corner.y, WHITE, params);
}

//! The tiles, and bodies that move among them.

use feel_kit::prelude::*;
use macroquad::prelude::*;

pub const TILE: f32 = 32.0;

/// `#` is solid, and `=` is a ledge that can be jumped through from below.
const MAP: [&[u8; 40]; 17] = [
    b"#......................................#",
    b"#......................................#",
    b"#......................................#",
    b"#......................................#",
    b"#......................................#",
    b"#......................................#",
    b"#..............====..====..............#",
    b"#......................................#",
    b"#......................................#",
    b"#......................................#",
    b"#......======..............======......#",
    b"#......................................#",
    b"#......................................#",
    b"#......................................#",
    b"########################################",
    b"########################################",
    b"########################################",
];

pub const SIZE: Vec2 = vec2(MAP[0].len() as f32 * TILE, MAP.len() as f32 * TILE);
pub const FLOOR: f32 = 14.0 * TILE;
pub const MIDDLE: f32 = SIZE.x / 2.0;

/// Where the flames are.
pub const BRAZIERS: [Vec2; 4] = {
    let y = FLOOR - 66.0;
    [vec2(110.0, y), vec2(470.0, y), vec2(810.0, y), vec2(1170.0, y)]
};

const GRAVITY: f32 = 2300.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tile {
    Air,
    Ledge,
    Solid,
}

/// The map's edges go on for ever.
pub fn tile(column: i32, row: i32) -> Tile {
    let row = MAP[row.clamp(0, MAP.len() as i32 - 1) as usize];
    match row[column.clamp(0, row.len() as i32 - 1) as usize] {
        b'#' => Tile::Solid,
        b'=' => Tile::Ledge,
        _ => Tile::Air,
    }
}

/// The same tiles, for sparks to bounce off and goo to stain.
pub fn collider() -> TileGrid {
    let size = [MAP[0].len() as u16, MAP.len() as u16];
    TileGrid::new((0.0, 0.0), (TILE, TILE), size, |x, y| tile(x as i32, y as i32) != Tile::Air)
}

/// A box that falls and stands.
pub struct Body {
    pub center: Vec2,
    pub half: Vec2,
    pub velocity: Vec2,
    pub is_grounded: bool,
    pub stands_on_ledges: bool,
}

impl Body {
    pub fn new(center: Vec2, size: Vec2) -> Self {
        let (half, velocity) = (size / 2.0, Vec2::ZERO);
        Self { center, half, velocity, is_grounded: false, stands_on_ledges: true }
    }

    pub fn rect(&self) -> Rect {
        let (corner, size) = (self.center - self.half, 2.0 * self.half);
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    /// Moves under gravity, and gives the speed at which it has landed, if it has.
    pub fn fall(&mut self, dt: f32) -> Option<f32> {
        self.velocity.y += GRAVITY * dt;
        self.slide(dt)
    }

    /// As [`fall`](Self::fall), with no gravity. A step must be shorter than a tile.
    pub fn slide(&mut self, dt: f32) -> Option<f32> {
        let cell = |length: f32| (length / TILE).floor() as i32;
        let before = self.rect();
        let ahead = if self.velocity.x < 0.0 { before.left() } else { before.right() };
        if tile(cell(ahead + self.velocity.x * dt), cell(self.center.y)) != Tile::Solid {
            self.center.x += self.velocity.x * dt;
        }

        self.center.y += self.velocity.y * dt;
        let now = self.rect();
        let row = cell(now.bottom());
        let top = row as f32 * TILE;
        let holds = |column| match tile(column, row) {
            Tile::Solid => true,
            Tile::Ledge => self.stands_on_ledges,
            Tile::Air => false,
        };
        let lands = self.velocity.y >= 0.0
            && before.bottom() <= top + 0.01
            && (cell(now.left() + 1.0)..=cell(now.right() - 1.0)).any(holds);
        let was_grounded = std::mem::replace(&mut self.is_grounded, lands);
        if !lands {
            return None;
        }
        self.center.y = top - self.half.y;
        let speed = std::mem::take(&mut self.velocity.y);
        (!was_grounded).then_some(speed)
    }

    /// Brings its speed across toward `speed`, by at most `change`.
    pub fn steer(&mut self, speed: f32, change: f32) {
        self.velocity.x += (speed - self.velocity.x).clamp(-change, change);
    }
}

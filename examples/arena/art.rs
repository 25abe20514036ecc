//! The pictures, painted at start-up.

mod actors;
mod brush;
mod scenery;

use macroquad::prelude::*;

pub use actors::{SWORD_GRIP, SWORD_LENGTH};

/// Texels to a pixel of the world, which keeps the art sharp in a large window.
pub const DENSITY: f32 = 2.0;

pub struct Art {
    pub knight: Texture2D,
    pub sword: Texture2D,
    pub slime: Texture2D,
    pub bat: Texture2D,
    pub king: Texture2D,
    pub shock: Texture2D,
    pub coin: Texture2D,
    pub heart: Texture2D,
    pub sky: Texture2D,
    /// Strips of the backdrop that repeat across, the furthest first.
    pub bands: [Texture2D; 4],
    /// Four stones, then two tops.
    pub tiles: Texture2D,
    pub brazier: Texture2D,
}

impl Art {
    /// The colour at the top of the sky.
    pub const NIGHT: Color = Color::from_hex(scenery::SKY[0]);

    /// The colour of outlines.
    pub const INK: Color = Color::from_hex(brush::INK);

    pub fn paint() -> Self {
        Self {
            knight: actors::knight().texture(),
            sword: actors::sword().texture(),
            slime: actors::slime().texture(),
            bat: actors::bat().texture(),
            king: actors::king().texture(),
            shock: actors::shock().texture(),
            coin: actors::coin().texture(),
            heart: actors::heart().texture(),
            sky: scenery::sky().texture(),
            bands: scenery::bands().map(|band| band.texture()),
            tiles: scenery::tiles().texture(),
            brazier: scenery::brazier().texture(),
        }
    }
}

/// A picture's size in the world.
pub fn size_of(texture: &Texture2D) -> Vec2 {
    texture.size() / DENSITY
}

/// The coin as a PNG file, for the cue file to name.
pub fn coin_png() -> Vec<u8> {
    actors::coin().png()
}

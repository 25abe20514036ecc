//! The game's description of a sprite.

use feel::{Player, Rgba, Target};
use macroquad::prelude::*;

use crate::Placement;
use crate::draw::{LastSprite, TextureId};

/// How to draw a sprite, beyond its texture and position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteParams {
    /// The part of the texture to draw, in its pixels. The default is all of it.
    pub source: Option<Rect>,
    /// Width and height in world units. The default is the source's own.
    pub size: Option<Vec2>,
    /// Radians from +x toward +y.
    pub rotation: f32,
    /// Mirrors the picture and its pivot left to right.
    pub flip_x: bool,
    /// Mirrors the picture and its pivot top to bottom.
    pub flip_y: bool,
    /// Multiplies the texture.
    pub color: Color,
    /// The point of the picture that goes at the position. The default is the target's pivot.
    pub pivot: Option<Vec2>,
    /// Moves the picture and its pivot from the position, in world units. With the pivot at the
    /// feet and this leading down to them, cues play at the centre and squash about the feet.
    pub offset: Vec2,
}

impl Default for SpriteParams {
    #[inline]
    fn default() -> Self {
        Self {
            source: None,
            size: None,
            rotation: 0.0,
            flip_x: false,
            flip_y: false,
            color: WHITE,
            pivot: None,
            offset: Vec2::ZERO,
        }
    }
}

impl SpriteParams {
    /// The sprite that these make of a texture of `pixels`, drawn for `target` at `position`.
    #[inline(always)]
    pub fn resolve(
        &self,
        player: &Player,
        target: Target,
        (texture, pixels): (TextureId, Vec2),
        position: Vec2,
    ) -> LastSprite {
        let mut pivot = self.pivot.unwrap_or_else(|| player.pivot(target));
        let (mut uv, shown) = match self.source {
            None => ([Vec2::ZERO, Vec2::ONE], pixels),
            Some(part) => {
                ([part.point() / pixels, (part.point() + part.size()) / pixels], part.size())
            }
        };
        if self.flip_x {
            (uv[0].x, uv[1].x, pivot.x) = (uv[1].x, uv[0].x, 1.0 - pivot.x);
        }
        if self.flip_y {
            (uv[0].y, uv[1].y, pivot.y) = (uv[1].y, uv[0].y, 1.0 - pivot.y);
        }
        let size = self.size.unwrap_or(shown * player.space().units_per_pixel);
        let (offset, rotation) = (self.offset, self.rotation);
        let placement = Placement { position: position + offset, size, pivot, rotation };
        LastSprite { texture, uv, placement, offset, color: Rgba(self.color.into()) }
    }
}

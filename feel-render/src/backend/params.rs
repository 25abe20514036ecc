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
}

impl Default for SpriteParams {
    fn default() -> Self {
        Self {
            source: None,
            size: None,
            rotation: 0.0,
            flip_x: false,
            flip_y: false,
            color: WHITE,
            pivot: None,
        }
    }
}

impl SpriteParams {
    /// The sprite that these make of a texture of `pixels`, drawn for `target` at `position`.
    #[inline]
    pub fn resolve(
        &self,
        player: &Player,
        target: Target,
        (texture, pixels): (TextureId, Vec2),
        position: Vec2,
    ) -> LastSprite {
        let source = self.source.unwrap_or(Rect::new(0.0, 0.0, pixels.x, pixels.y));
        let flips = BVec2::new(self.flip_x, self.flip_y);
        let mirrored = |share: Vec2| Vec2::select(flips, 1.0 - share, share);
        let placement = Placement {
            position,
            size: self.size.unwrap_or(source.size() * player.space().units_per_pixel),
            pivot: mirrored(self.pivot.unwrap_or_else(|| player.pivot(target))),
            rotation: self.rotation,
        };
        let uv = [Vec2::ZERO, Vec2::ONE]
            .map(|share| (source.point() + mirrored(share) * source.size()) / pixels);
        LastSprite { texture, uv, placement, color: Rgba(self.color.into()) }
    }
}

//! How authored pixels map to the game's world.

use glam::{Vec2, vec2};

/// Cues are written in pixels with +y down, for a character about 64 pixels tall. This maps them
/// to the game's world. Positions, directions and poses are always in the game's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    /// World units in one pixel of art. A world in metres, at 32 pixels to the metre, has 1/32.
    pub units_per_pixel: f32,
    /// Whether +y points up in the world.
    pub y_up: bool,
    /// Multiplies every authored length, for art that is larger or smaller than 64 pixels.
    pub art_scale: f32,
    /// Rounds offsets to whole pixels of art.
    pub snap: bool,
}

impl Space {
    /// A world in pixels with +y down.
    pub const PIXELS: Self =
        Self { units_per_pixel: 1.0, y_up: false, art_scale: 1.0, snap: false };

    /// For characters about 16 pixels tall: a quarter of the lengths, moving by whole pixels.
    pub const PIXEL_ART: Self = Self { art_scale: 0.25, snap: true, ..Self::PIXELS };

    /// A world with +y up and `pixels_per_unit` pixels of art to each unit.
    pub fn y_up(pixels_per_unit: f32) -> Self {
        Self { units_per_pixel: 1.0 / pixels_per_unit, y_up: true, ..Self::PIXELS }
    }

    /// World units in one authored pixel.
    #[inline]
    pub fn unit(&self) -> f32 {
        self.units_per_pixel * self.art_scale
    }

    /// The sign of world y in the direction that is down on screen.
    #[inline]
    pub fn down(&self) -> f32 {
        if self.y_up { -1.0 } else { 1.0 }
    }

    /// Turns a direction from the world's axes to the authored ones, or back.
    #[inline]
    pub fn orient(&self, direction: Vec2) -> Vec2 {
        vec2(direction.x, direction.y * self.down())
    }

    /// An authored offset in the world's units and axes.
    #[inline]
    pub fn offset(&self, authored: Vec2) -> Vec2 {
        self.orient(authored) * self.unit()
    }

    /// `point` on the pixel grid if snapping is on, and unchanged otherwise.
    #[inline]
    pub fn snapped(&self, point: Vec2) -> Vec2 {
        if self.snap { self.on_grid(point) } else { point }
    }

    #[inline(never)]
    fn on_grid(&self, point: Vec2) -> Vec2 {
        // Adding zero turns -0 into 0.
        (point / self.units_per_pixel).round() * self.units_per_pixel + 0.0
    }

    pub(crate) fn is_valid(&self) -> bool {
        [self.units_per_pixel, self.art_scale].iter().all(|scale| (1e-9..=1e9).contains(scale))
    }
}

impl Default for Space {
    fn default() -> Self {
        Self::PIXELS
    }
}

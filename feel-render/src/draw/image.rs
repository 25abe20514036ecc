//! Handles to pictures, and to the frames in them.

use bytemuck::{Pod, Zeroable};
use feel::{Vec2, vec2};

use super::Blend;

/// Names a texture that the backend holds. One that it has let go of draws nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextureId(pub(crate) u32);

impl TextureId {
    /// The built-in atlas.
    pub const ATLAS: Self = Self(0);
}

/// A rectangle of a texture, cut into a grid of frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Image {
    /// The texture that it is part of.
    pub texture: TextureId,
    /// Its top left corner, as a share of the texture.
    pub origin: Vec2,
    /// Its width and height, as a share of the texture.
    pub extent: Vec2,
    /// Its width and height in pixels.
    pub pixels: Vec2,
    /// Frames across.
    pub columns: u16,
    /// Frames down.
    pub rows: u16,
}

impl Image {
    /// The whole of a texture, as one frame.
    pub fn whole(texture: TextureId, pixels: Vec2) -> Self {
        Self { texture, origin: Vec2::ZERO, extent: Vec2::ONE, pixels, columns: 1, rows: 1 }
    }

    /// The same picture cut into another grid.
    #[must_use]
    pub fn grid(self, columns: u16, rows: u16) -> Self {
        Self { columns: columns.max(1), rows: rows.max(1), ..self }
    }

    /// The part that is `pixels` large, with its top left at the pixel `corner`, as one frame.
    #[must_use]
    pub fn part(self, corner: Vec2, pixels: Vec2) -> Self {
        let per_pixel = self.extent / self.pixels;
        let (origin, extent) = (self.origin + corner * per_pixel, pixels * per_pixel);
        Self { origin, extent, ..Self::whole(self.texture, pixels) }
    }

    /// How many frames it has. For a built-in image they are variants to pick from.
    pub fn frames(&self) -> u32 {
        (u32::from(self.columns) * u32::from(self.rows)).max(1)
    }

    /// One frame's width and height in pixels.
    pub fn frame_pixels(&self) -> Vec2 {
        self.pixels / self.cells()
    }

    /// The top left and bottom right of a frame, as shares of the texture. Frames run in rows from
    /// the top left, and wrap around.
    pub fn uv(&self, frame: u32) -> [Vec2; 2] {
        let (frame, columns) = (frame % self.frames(), u32::from(self.columns.max(1)));
        let cell = self.extent / self.cells();
        let corner = self.origin + cell * vec2((frame % columns) as f32, (frame / columns) as f32);
        [corner, corner + cell]
    }

    /// A frame, packed for a [`Quad`](super::Quad). Work it out once, and not for each particle.
    pub fn frame(&self, frame: u32, blend: Blend) -> Frame {
        Frame::new(self.uv(frame), blend)
    }

    fn cells(&self) -> Vec2 {
        vec2(self.columns.into(), self.rows.into()).max(Vec2::ONE)
    }
}

/// A rectangle of a texture and a [`Blend`], in eight bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Frame([u16; 4]);

impl Frame {
    const STEPS: f32 = 16384.0;

    /// The rectangle from the top left `uv[0]` to the bottom right `uv[1]`. Swap them to flip.
    pub fn new(uv: [Vec2; 2], blend: Blend) -> Self {
        // The lowest bit of each number is free, and the first two hold the blend.
        let [left, top, right, bottom] = [uv[0].x, uv[0].y, uv[1].x, uv[1].y]
            .map(|share| (share.clamp(0.0, 1.0) * Self::STEPS).round() as u16 * 2);
        let flag = |which| u16::from(blend == which);
        Self([left | flag(Blend::Additive), top | flag(Blend::Cutout), right, bottom])
    }

    /// The top left and bottom right, as shares of the texture.
    pub fn uv(self) -> [Vec2; 2] {
        let [left, top, right, bottom] = self.0.map(|part| f32::from(part / 2) / Self::STEPS);
        [vec2(left, top), vec2(right, bottom)]
    }

    /// How it is laid over what is behind.
    pub fn blend(self) -> Blend {
        match (self.0[0] & 1, self.0[1] & 1) {
            (1, _) => Blend::Additive,
            (_, 1) => Blend::Cutout,
            _ => Blend::Alpha,
        }
    }
}

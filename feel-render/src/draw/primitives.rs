//! The things that a draw list holds.

use bytemuck::{Pod, Zeroable, cast};
use feel::{Rgba, Vec2, choice};
use wide::{f32x4, i16x8, u8x16};

use super::Frame;

choice! {
    /// How something is laid over what is behind it.
    pub enum Blend {
        /// Covers it, as smoke does.
        Alpha = "alpha",
        /// Adds light to it, as sparks do.
        Additive = "additive",
        /// Covers it wholly where the alpha is a half or more, and not at all elsewhere.
        Cutout = "cutout",
    }
}

choice! {
    /// A way to warp the background.
    pub enum Distortion {
        /// A rising shimmer.
        Heat = "heat",
        /// A ring that bends like a lens.
        Shockwave = "shockwave",
        /// A rippling swirl.
        Magic = "magic",
    }
}

/// A colour as red, green, blue and straight alpha bytes. Parts outside 0 to 1 are clamped.
#[inline]
pub fn pack_color(color: Rgba) -> [u8; 4] {
    bytes_of(color.0, 0.5)
}

/// Four shares of 255, clamped, with `bias` added before their fractions are dropped.
#[inline(always)]
pub(crate) fn bytes_of(shares: [f32; 4], bias: f32) -> [u8; 4] {
    let scaled =
        (f32x4::from(shares) * 255.0 + bias).fast_max(f32x4::ZERO).fast_min(f32x4::splat(255.0));
    let halves = i16x8::from_i32x8_saturate(cast([scaled.fast_trunc_int(); 2]));
    cast::<_, [[u8; 4]; 4]>(u8x16::narrow_i16x8(halves, halves))[0]
}

/// A turned, tinted rectangle of a texture, in 32 bytes: a particle, a card or a decal.
///
/// At no rotation the picture is upright on screen, whichever way +y points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Quad {
    /// Its middle.
    pub center: Vec2,
    /// Its whole width and height. A negative one mirrors the picture.
    pub size: Vec2,
    /// Radians from +x toward +y.
    pub rotation: f32,
    /// Multiplies the picture. See [`pack_color`].
    pub color: [u8; 4],
    /// The picture and the blend.
    pub frame: Frame,
}

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec2,
    /// Where on the texture it is, as a share of it.
    pub uv: Vec2,
    /// Multiplies the picture.
    pub color: [u8; 4],
    pub(crate) mode: Mode,
    /// Lengths in world units, whose meaning depends on the mode.
    pub(crate) lengths: [f32; 4],
}

/// How the shader treats a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Mode {
    kind: u8,
    blend: u8,
    unused: [u8; 2],
}

impl Mode {
    pub const FLAT: u8 = 0;
    pub const TEXTURED: u8 = 1;
    pub const SHAPE: u8 = 2;

    #[inline]
    pub fn new(kind: u8, blend: Blend) -> Self {
        Self { kind, blend: blend as u8, unused: [0; 2] }
    }
}

impl Vertex {
    /// A corner of a triangle that has only colour.
    #[inline]
    pub fn flat(position: Vec2, color: Rgba, blend: Blend) -> Self {
        Self {
            mode: Mode::new(Mode::FLAT, blend),
            ..Self::textured(position, Vec2::ZERO, color, blend)
        }
    }

    /// A corner of a triangle that shows a texture.
    #[inline]
    pub fn textured(position: Vec2, uv: Vec2, color: Rgba, blend: Blend) -> Self {
        let mode = Mode::new(Mode::TEXTURED, blend);
        Self { position, uv, color: pack_color(color), mode, lengths: [0.0; 4] }
    }
}

/// A disc, ring or capsule, with an edge that is crisp at any zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// Its middle.
    pub center: Vec2,
    /// From its middle to the centre of one round end. Zero for a circle.
    pub reach: Vec2,
    /// The radius of the circle, or of the ends. A stroke is centred on it.
    pub radius: f32,
    /// The width of the stroke, or `None` to fill it.
    pub stroke: Option<f32>,
    /// The width over which the edge fades. 0 is crisp.
    pub softness: f32,
    /// Stretches it along the world's axes. `(1, 0.4)` lays a ring on the floor.
    pub scale: Vec2,
    /// Its colour.
    pub color: Rgba,
    /// How it is laid over what is behind.
    pub blend: Blend,
}

impl Shape {
    /// A filled circle.
    pub fn disc(center: Vec2, radius: f32, color: Rgba) -> Self {
        let (reach, scale, blend) = (Vec2::ZERO, Vec2::ONE, Blend::Alpha);
        Self { center, reach, radius, stroke: None, softness: 0.0, scale, color, blend }
    }

    /// A stroked circle.
    pub fn ring(center: Vec2, radius: f32, thickness: f32, color: Rgba) -> Self {
        Self { stroke: Some(thickness), ..Self::disc(center, radius, color) }
    }

    /// A line with round ends.
    pub fn capsule(from: Vec2, to: Vec2, width: f32, color: Rgba) -> Self {
        Self { reach: (to - from) / 2.0, ..Self::disc((from + to) / 2.0, width / 2.0, color) }
    }

    /// The same shape with another blend.
    #[must_use]
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }
}

/// How a signed-distance glyph is coloured.
///
/// The alpha of the glyph's texture is 0.5 on its edge, and more inside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink {
    /// The colour inside, at the glyph's top and at its bottom.
    pub fill: [Rgba; 2],
    /// The colour of the outline. It also lies under the fill.
    pub outline: Rgba,
    /// The outline's width outside the edge, in world units. Keep it under half of `range`.
    pub outline_width: f32,
    /// The world units, as drawn, over which the texture goes from 0 to 1.
    pub range: f32,
    /// World units that the edge moves outward, for a bolder face.
    pub weight: f32,
}

/// A parallelogram of a signed-distance texture, in 64 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Glyph {
    /// Its top left corner.
    pub origin: Vec2,
    /// From there to its top right, and to its bottom left.
    pub sides: [Vec2; 2],
    /// Its top left and bottom right in the texture, as shares of it.
    pub uv: [Vec2; 2],
    /// The colour inside, at its top and at its bottom.
    pub fill: [[u8; 4]; 2],
    /// The colour of the outline.
    pub outline: [u8; 4],
    /// The [`Ink`]'s range, outline width and weight.
    pub lengths: [f32; 3],
}

impl Ink {
    /// A glyph in this ink that has no place yet, to make a word's glyphs from.
    #[inline(always)]
    pub fn glyph(&self) -> Glyph {
        Glyph {
            fill: [pack_color(self.fill[0]), pack_color(self.fill[1])],
            outline: pack_color(self.outline),
            lengths: [self.range, self.outline_width, self.weight],
            ..Glyph::default()
        }
    }
}

/// A request to warp what is behind a circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warp {
    /// The look.
    pub kind: Distortion,
    /// Its middle.
    pub center: Vec2,
    /// Nothing moves beyond this.
    pub radius: f32,
    /// 1 is a clear effect, and 0 none. Fade it with whatever asks for it.
    pub strength: f32,
    /// The age of whatever asks for it, which moves the pattern.
    pub seconds: f32,
}

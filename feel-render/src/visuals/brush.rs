//! Writes one visual into the draw list, with strokes that suit the art.

use feel::{Player, Rgba, Space, Vec2, vec2};

use super::anchor::{Anchor, Axes};
use crate::draw::{Blend, Distortion, DrawList, Layer, Shape, TextureId, Vertex, Warp};

/// The corners of a picture from its top left, clockwise, as shares of it.
pub(super) const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// `color` with its alpha multiplied by `opacity`, which is held between 0 and 1.
#[inline]
pub(super) fn faded(Rgba([red, green, blue, alpha]): Rgba, opacity: f32) -> Rgba {
    Rgba([red, green, blue, alpha * opacity.clamp(0.0, 1.0)])
}

/// `color` moved `share` of the way to white, with its own alpha.
pub(super) fn heated(color: Rgba, share: f32) -> Rgba {
    color.mix(Rgba([1.0, 1.0, 1.0, color.0[3]]), share.clamp(0.0, 1.0))
}

#[inline]
pub(super) fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

#[inline]
pub(super) fn out_quad(progress: f32) -> f32 {
    progress * (2.0 - progress)
}

/// One step along a ribbon.
#[derive(Clone, Copy)]
pub(super) struct Rung {
    pub center: Vec2,
    /// A unit vector across the ribbon.
    pub across: Vec2,
    pub width: f32,
    pub color: Rgba,
    /// The colour along its middle.
    pub core: Rgba,
}

pub(super) struct Brush<'a> {
    pub list: &'a mut DrawList,
    pub anchor: &'a Anchor,
    /// Where the anchor is now.
    pub origin: Vec2,
    pub axes: Axes,
    pub space: Space,
    pub layer: Layer,
    pub blend: Blend,
    player: &'a Player,
}

impl<'a> Brush<'a> {
    #[inline]
    pub fn new(list: &'a mut DrawList, anchor: &'a Anchor, player: &'a Player) -> Self {
        let Anchor { axes, space, layer, .. } = *anchor;
        let origin = anchor.now(player);
        let layer = if anchor.is_behind() { layer } else { layer.at(origin.y) };
        Self { list, anchor, origin, axes, space, layer, blend: Blend::Alpha, player }
    }

    /// The point of the world at an authored offset from the anchor.
    #[inline]
    pub fn at(&self, authored: Vec2) -> Vec2 {
        self.origin + self.axes.map(authored)
    }

    /// In pixel art, the middle of the pixel at `point`, so that thin strokes fall on one row.
    pub fn on_pixel(&self, point: Vec2) -> Vec2 {
        let half = if self.space.snap { self.space.units_per_pixel / 2.0 } else { 0.0 };
        self.space.snapped(point - half) + half
    }

    /// A stroke's width in the world. In pixel art it is at least a pixel.
    pub fn stroke(&self, width: f32) -> f32 {
        if self.space.snap && width > 0.0 { width.max(self.space.units_per_pixel) } else { width }
    }

    /// The width over which the edges of triangles fade, as nothing else smooths them.
    pub fn feather(&self) -> f32 {
        if self.space.snap { 0.0 } else { self.space.units_per_pixel }
    }

    pub fn shape(&mut self, shape: Shape) {
        if shape.color.0[3] > 0.0 && (shape.center + shape.scale * shape.radius).is_finite() {
            self.list.shape(self.layer, shape.blend(self.blend));
        }
    }

    /// Draws the part `uv` of a texture between `corners`, which go as [`CORNERS`] do.
    pub fn picture(&mut self, texture: TextureId, uv: [Vec2; 2], corners: [Vec2; 4], color: Rgba) {
        if color.0[3] > 0.0 && (corners[0] + corners[2]).is_finite() {
            let vertices = std::array::from_fn(|index| {
                let uv = uv[0] + (uv[1] - uv[0]) * CORNERS[index];
                Vertex::textured(corners[index], uv, color, self.blend)
            });
            self.list.patch(self.layer, texture, vertices);
        }
    }

    /// Joins each row of coloured points to the next.
    pub fn sheet<const N: usize>(&mut self, rows: impl Iterator<Item = [(Vec2, Rgba); N]>) {
        let blend = self.blend;
        let rows = rows.filter(|row| row[0].0.is_finite());
        let rows = rows.map(|row| row.map(|(point, color)| Vertex::flat(point, color, blend)));
        rows.reduce(|last, next| {
            for column in 1..N {
                let corners = [last[column - 1], last[column], next[column], next[column - 1]];
                if corners.iter().any(|corner| corner.color[3] > 0) {
                    self.list.patch(self.layer, TextureId::ATLAS, corners);
                }
            }
            next
        });
    }

    /// Draws a ribbon with smooth edges.
    pub fn ribbon(&mut self, rungs: impl Iterator<Item = Rung>) {
        let (feather, space) = (self.feather(), self.space);
        self.sheet(rungs.map(|Rung { center, across, width, color, core }| {
            let width = if space.snap { width.max(space.units_per_pixel) } else { width };
            // A ribbon thinner than its feather grows fainter and not thinner.
            let cover = if width < feather { width / feather } else { 1.0 };
            let inner = across * (width - feather).max(0.0) / 2.0;
            let outer = inner + across * feather;
            let (clear, body) = (faded(color, 0.0), faded(color, cover));
            [
                (center - outer, clear),
                (center - inner, body),
                (center, faded(core, cover)),
                (center + inner, body),
                (center + outer, clear),
            ]
        }));
    }

    /// Draws a stroke that is `width` wide at the share `widest` of the way, and sharp at its ends.
    pub fn spike(&mut self, from: Vec2, to: Vec2, widest: f32, width: f32, color: Rgba) {
        let across = (to - from).perp().normalize_or_zero();
        let rung = |(along, width)| Rung {
            center: from.lerp(to, along),
            across,
            width,
            color,
            core: color,
        };
        // It fades only where it is thinner than the feather, so those two places get a rung.
        let thin = self.feather().min(width);
        let [near, far] = [0.0, 1.0].map(|end| (lerp(end, widest, thin / width), thin));
        self.ribbon([(0.0, 0.0), near, (widest, width), far, (1.0, 0.0)].into_iter().map(rung));
    }

    /// Draws a glow along a ribbon, which fades from its middle to its edges.
    pub fn halo(&mut self, rungs: impl Iterator<Item = Rung>) {
        self.sheet(rungs.map(|Rung { center, across, width, color, .. }| {
            [vec2(-0.5, 0.0), vec2(-0.25, 0.3), Vec2::Y, vec2(0.25, 0.3), vec2(0.5, 0.0)]
                .map(|stop| (center + across * width * stop.x, faded(color, stop.y)))
        }));
    }

    /// Asks for the background to be warped. The HUD has none.
    pub fn warp(&mut self, kind: Distortion, center: Vec2, radius: f32, strength: f32, age: f64) {
        let strength = strength * self.player.comfort().distortion;
        if !self.layer.is_screen_space() && (center + radius + strength).is_finite() {
            self.list.warp(Warp { kind, center, radius, strength, seconds: age as f32 });
        }
    }
}

//! One live text: how it moves, keeps clear of the next, and is drawn.

use std::f32::consts::PI;

use feel::{NameId, Rgba, Vec2, prefetch, vec2};

use super::glyphs::{EM, Glyphs, REACH_IN_EMS};
use super::line::Block;
use crate::draw::{Glyph, Ink};
use crate::visuals::brush::{Brush, faded, lerp, out_quad};
use crate::visuals::pool::{Entry, Key, Life, Pool, READ_AHEAD};
use crate::visuals::service::{Visual, Visuals};

/// Seconds in which a new text shoves the one before it out of its way.
const SHOVE_SECONDS: f64 = 0.04;

/// How a text is coloured and how large it is. Lengths are in the world.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pen {
    /// An em, or a pixel of the pixel face.
    pub em: f32,
    pub is_pixels: bool,
    pub fill: [Rgba; 2],
    pub outline: Rgba,
    pub outline_width: f32,
    pub weight: f32,
}

/// How a text moves. Lengths are in the world, and times are shares of its life.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub travel: Vec2,
    pub shift: f32,
    pub sway: f32,
    pub phase: f32,
    pub start_scale: f32,
    pub peak_scale: f32,
    pub peak_at: f32,
    pub settle_at: f32,
    pub fade_at: f32,
}

impl Flight {
    fn offset(&self, progress: f32) -> Vec2 {
        let swing = if self.sway == 0.0 { 0.0 } else { (self.phase + 3.0 * PI * progress).sin() };
        self.travel * out_quad(progress)
            + vec2(self.shift + swing * self.sway * (1.0 - progress), 0.0)
    }

    fn scale(&self, progress: f32) -> f32 {
        if progress < self.peak_at {
            lerp(self.start_scale, self.peak_scale, out_quad(progress / self.peak_at))
        } else {
            let settled = (progress - self.peak_at) / (self.settle_at - self.peak_at);
            lerp(self.peak_scale, 1.0, out_quad(settled.min(1.0)))
        }
    }
}

pub struct Callout {
    pub(super) pen: Pen,
    pub(super) flight: Flight,
    /// Whether it pushes and is pushed.
    pub(super) stacks: bool,
    /// The text before it, which it keeps above itself.
    pub(super) pushes: Option<Key>,
    /// How far it has been pushed up the screen, in the world.
    pub(super) lift: f32,
    /// Its template and its number, if later hits can add to it.
    pub(super) total: Option<(NameId, f64)>,
    pub(super) block: Block,
}

impl Visual for Callout {
    fn pool(visuals: &mut Visuals) -> &mut Pool<Self> {
        &mut visuals.callouts
    }
}

/// How far up the screen a text has come by itself.
fn height_of(entry: &Entry<Callout>) -> f32 {
    let risen = entry.item.flight.travel.y * out_quad(entry.life.progress());
    -(entry.anchor.position.y + risen) * entry.anchor.space.down()
}

/// Has each text push the one before it up, the newest first.
pub fn stack(pool: &mut Pool<Callout>) {
    for place in (0..pool.entries.len()).rev() {
        let newer = &pool.entries[place];
        prefetch::ahead(newer, -READ_AHEAD);
        let Some(key) = newer.item.pushes else { continue };
        let top = height_of(newer) + newer.item.lift + newer.item.room().y / 2.0;
        let shoved = out_quad((newer.life.age / SHOVE_SECONDS).min(1.0) as f32);
        match pool.get_mut(key) {
            Some(older) => {
                prefetch::ahead(older, -READ_AHEAD);
                let needed = top + older.item.room().y / 2.0 - height_of(older);
                older.item.lift = older.item.lift.max(needed * shoved);
            }
            None => pool.entries[place].item.pushes = None,
        }
    }
}

impl Callout {
    /// The width and height that it needs to itself.
    pub(super) fn room(&self) -> Vec2 {
        let grown = if self.pen.is_pixels { 1.0 } else { self.flight.peak_scale.max(1.0) };
        self.block.size * self.pen.em * grown + 2.0 * self.pen.outline_width
    }

    pub(in crate::visuals) fn draw(&self, life: &Life, brush: &mut Brush, glyphs: &Glyphs) {
        let Some((texture, texture_size)) = glyphs.published else { return };
        let (pen, progress, down) = (&self.pen, life.progress(), brush.space.down());
        let opacity = (1.0 - progress) / (1.0 - self.flight.fade_at);
        // Pixels cannot be scaled by a fraction and stay legible.
        let scale = if pen.is_pixels { 1.0 } else { self.flight.scale(progress) };
        let center = brush.origin + self.flight.offset(progress) - vec2(0.0, self.lift * down);
        let (center, em) = (brush.space.snapped(center), vec2(1.0, down) * pen.em * scale);
        if !(center + em).is_finite() {
            return;
        }
        let per_texel = texture_size.recip();
        let letters = || self.block.glyphs().map(|(glyph, at)| (&glyphs.glyphs[glyph], at));
        let outline = faded(pen.outline, if pen.outline_width > 0.0 { opacity } else { 0.0 });
        let fill = pen.fill.map(|color| faded(color, opacity));
        if pen.is_pixels {
            // Each glyph's outline lies just to its right in the texture.
            for (beside, color) in [(1.0, outline), (0.0, fill[0])] {
                for (glyph, at) in letters() {
                    let [a, b] = glyph.bounds.map(|corner| center + (at + corner) * em);
                    let shift = vec2((glyph.texels[1].x - glyph.texels[0].x) * beside, 0.0);
                    let uv = glyph.texels.map(|texel| (texel + shift) * per_texel);
                    brush.picture(texture, uv, [a, vec2(b.x, a.y), b, vec2(a.x, b.y)], color);
                }
            }
            return;
        }
        let clear = |color| faded(color, 0.0);
        let ink = Ink {
            fill,
            outline: clear(fill[0]),
            outline_width: 0.0,
            range: 2.0 * REACH_IN_EMS * pen.em * scale,
            weight: pen.weight * scale,
        };
        let (count, has_outline) = (self.block.glyphs().len(), outline.0[3] > 0.0);
        let out = brush.list.glyphs(brush.layer, texture, count << usize::from(has_outline));
        let (outlines, fills) = out.split_at_mut(out.len() - count);
        // An outline would cover the letter before it, so they all go first. They fade ahead of
        // the fill, which they would otherwise show through and turn grey.
        let (outline, outline_width) = (faded(outline, opacity), pen.outline_width * scale);
        let around = Ink { fill: [clear(outline); 2], outline, outline_width, ..ink };
        for (ink, out) in [(around, outlines), (ink, fills)] {
            // Most of the field is wider than the ink. Two pixels more leave room for the smoothed edge.
            let reach = ink.outline_width + ink.weight + 2.0 * brush.space.units_per_pixel;
            let (inset, inked) = ((REACH_IN_EMS - reach / em.x).max(0.0), ink.glyph());
            for ((glyph, at), out) in letters().zip(out) {
                let ([from, to], [first, last]) = (glyph.bounds, glyph.texels);
                let size = (to - from - 2.0 * inset) * em;
                *out = Glyph {
                    origin: center + (at + from + inset) * em,
                    sides: [vec2(size.x, 0.0), vec2(0.0, size.y)],
                    uv: [(first + inset * EM) * per_texel, (last - inset * EM) * per_texel],
                    ..inked
                };
            }
        }
    }
}

//! A style's settings, as the sprite shader reads them.

use feel::{NameId, Player, Target};

use super::style::{COLORIZE, DISSOLVE, GLOW, OUTLINE};
use super::{Colorize, Dissolve, Glow, Outline, Usual, color_of, number};
use crate::draw::pack_color;

/// [`StyleSettings`] as eight texels for the sprite shader.
///
/// They are: the outline's colour; its width in sixteenths of a texel, samples and knockout; the
/// glow's colour; its distance likewise, and its strengths in sixteenths; the colorize colour; the
/// dissolve's edge colour; its edge width, softness, seed and whether all is pixel art; and its
/// cell size, with the glow's samples and knockout.
pub type StyleRow = [[u8; 4]; 8];

/// The part of a sprite's style that stays the same while its leaves run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StyleSettings {
    /// All of it, for the shader.
    pub row: StyleRow,
    /// The outline's width in texels, at a level of 1.
    pub outline_width: f32,
    /// The texels that the glow reaches.
    pub glow_distance: f32,
}

impl StyleSettings {
    /// The settings of `target`, on a texture with `texels` to each authored pixel.
    pub fn of(player: &Player, target: Target, texels: f32) -> Self {
        let strongest = |kind: NameId| {
            let levels = player
                .levels(target)
                .filter(|(name, level)| name.id() == kind && level.amount.x > 0.0);
            let level = levels
                .map(|(_, level)| level)
                .reduce(|best, next| if next.amount.x > best.amount.x { next } else { best })?;
            Some((level, texels * level.play().size()))
        };
        let Self { mut row, mut outline_width, mut glow_distance } = Self::default();
        if let Some((level, scale)) = &strongest(OUTLINE) {
            let leaf = Outline::of(level);
            outline_width = number(level, &leaf.thickness) * scale;
            let [high, low] = sixteenths(outline_width);
            row[0] = pack_color(leaf.ink(level));
            row[1] = [high, low, leaf.samples(), leaf.knockout.into()];
        }
        if let Some((level, scale)) = &strongest(GLOW) {
            let leaf = Glow::of(level);
            glow_distance = number(level, &leaf.distance) * scale;
            let [high, low] = sixteenths(glow_distance);
            let [outer, inner] = leaf.strengths(level).map(|strength| (strength * 16.0) as u8);
            row[2] = pack_color(color_of::<Glow>(level, &leaf.color));
            row[3] = [high, low, outer, inner];
            [row[7][2], row[7][3]] = [leaf.samples(), leaf.knockout.into()];
        }
        if let Some((level, _)) = &strongest(COLORIZE) {
            row[4] = pack_color(color_of::<Colorize>(level, &Colorize::of(level).color));
        }
        if let Some((level, scale)) = &strongest(DISSOLVE) {
            let leaf = Dissolve::of(level);
            let byte = |share: f32| ((share * 255.0 + 0.5) as u8).max(1);
            row[5] = pack_color(color_of::<Dissolve>(level, &leaf.edge_color));
            row[6] = [byte(leaf.edge_width * 2.0), byte(leaf.softness * 4.0), leaf.pattern(), 0];
            [row[7][0], row[7][1]] = sixteenths(leaf.noise_scale * scale);
        }
        row[6][3] = player.space().snap.into();
        Self { row, outline_width, glow_distance }
    }
}

fn sixteenths(length: f32) -> [u8; 2] {
    ((length * 16.0 + 0.5) as u16).to_be_bytes()
}

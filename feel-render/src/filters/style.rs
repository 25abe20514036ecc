//! The filters that a sprite can wear with no pass of its own.

use std::hash::{Hash, Hasher};

use feel::{Contribution, NameId, NodeType, Player, Target};
use rustc_hash::FxHasher;

use super::{Colorize, Dissolve, Glow, HitFlash, Outline, Usual, color_of, number};
use crate::draw::pack_color;

/// [`StyleSettings`] as eight texels for the sprite shader.
///
/// They are: the outline's colour; its width in sixteenths of a texel, samples and knockout; the
/// glow's colour; its distance likewise, and its strengths in sixteenths; the colorize colour; the
/// dissolve's edge colour; its edge width, softness, seed and whether all is pixel art; and its
/// cell size, with the glow's samples and knockout.
pub type StyleRow = [[u8; 4]; 8];

/// A sprite's flash, colorize, outline, glow and dissolve.
///
/// Flashes go over one another. Of each other kind, the strongest shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    /// The flash's colour times its strength, then the strength.
    pub flash: [f32; 4],
    /// The level of the outline.
    pub outline: f32,
    /// The level of the glow.
    pub glow: f32,
    /// How far the colours go toward the colorize colour.
    pub colorize: f32,
    /// The level of the dissolve.
    pub dissolve: f32,
    /// Stands for the runs of leaves behind it. While it stays the same, so do the [`StyleSettings`].
    pub source: u64,
    /// Whether the target has any other level, which would need a pass.
    pub has_others: bool,
}

const HIT_FLASH: NameId = NameId::ascii(HitFlash::NAME);
const OUTLINE: NameId = NameId::ascii(Outline::NAME);
const GLOW: NameId = NameId::ascii(Glow::NAME);
const COLORIZE: NameId = NameId::ascii(Colorize::NAME);
const DISSOLVE: NameId = NameId::ascii(Dissolve::NAME);

impl Style {
    /// The greatest level of an outline or a glow.
    pub const MOST_LEVEL: f32 = 255.0 / 64.0;

    /// The style of `target`, or `None` if it has no levels.
    #[inline(always)]
    pub fn of(player: &Player, target: Target) -> Option<Self> {
        let (mut style, mut is_bare) = (Self::default(), true);
        let mut source = FxHasher::default();
        for (name, level) in player.levels(target) {
            is_bare = false;
            let mut raise = |strongest: &mut f32, most: f32| {
                let amount = if level.amount.x < most { level.amount.x } else { most };
                if amount > *strongest {
                    *strongest = amount;
                    (level.handle(), std::ptr::from_ref(level.property)).hash(&mut source);
                }
            };
            match name.id() {
                HIT_FLASH => style.flash = under(style.flash, &level),
                OUTLINE => raise(&mut style.outline, Self::MOST_LEVEL),
                GLOW => raise(&mut style.glow, Self::MOST_LEVEL),
                DISSOLVE => raise(&mut style.dissolve, 1.0),
                COLORIZE => raise(&mut style.colorize, 1.0),
                _ => style.has_others = true,
            }
        }
        (!is_bare).then_some(Self { source: source.finish(), ..style })
    }

    /// Whether it needs [`StyleSettings`], and not just its flash.
    #[inline]
    pub fn has_settings(&self) -> bool {
        self.outline + self.glow + self.colorize + self.dissolve > 0.0
    }
}

/// `flashes` with one more under them, since levels come newest first.
#[inline(always)]
fn under(flashes: [f32; 4], level: &Contribution) -> [f32; 4] {
    let [red, green, blue, alpha] = level.color().0;
    let share = (1.0 - flashes[3]) * level.amount.x.clamp(0.0, 1.0) * alpha;
    [
        flashes[0] + red * share,
        flashes[1] + green * share,
        flashes[2] + blue * share,
        flashes[3] + share,
    ]
}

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

/// All the flashes on `target` as one: its colour times its strength, then the strength.
///
/// A pixel `c` becomes `c * (1 - strength) + colour`. Later flashes go over earlier ones.
pub fn flash_of(player: &Player, target: impl Into<Target>) -> [f32; 4] {
    Style::of(player, target.into()).unwrap_or_default().flash
}

fn sixteenths(length: f32) -> [u8; 2] {
    ((length * 16.0 + 0.5) as u16).to_be_bytes()
}

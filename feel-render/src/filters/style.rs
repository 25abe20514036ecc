//! The filters that a sprite can wear with no pass of its own.

use feel::{Contribution, NameId, NodeType, Player, Target};

use super::{Colorize, Dissolve, Glow, HitFlash, Outline, Usual, color_of, number};
use crate::draw::pack_color;

/// The settings of a [`Style`] that seldom change, as eight texels for the sprite shader.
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
    /// The texels that it spreads beyond the sprite.
    pub reach: f32,
    /// The rest of the settings.
    pub row: StyleRow,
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

    /// The style of `target`, or `None` if it has no levels. `texels` gives how many of its
    /// texture's pixels make one authored pixel.
    #[inline]
    pub fn of(player: &Player, target: Target, texels: impl Fn() -> f32) -> Option<Self> {
        let mut levels = player.levels(target);
        let mut next = Some(levels.next()?);
        let mut style = Self::default();
        while let Some((name, level)) = &next {
            let scale = || texels() * level.play().size();
            match name.id() {
                HIT_FLASH => style.add_flash(level),
                OUTLINE if level.amount.x > style.outline => style.set_outline(level, scale()),
                GLOW if level.amount.x > style.glow => style.set_glow(level, scale()),
                DISSOLVE if level.amount.x > style.dissolve => style.set_dissolve(level, scale()),
                COLORIZE => style.add_colorize(level),
                OUTLINE | GLOW | DISSOLVE => {}
                _ => style.has_others = true,
            }
            next = levels.next();
        }
        style.row[6][3] = player.space().snap.into();
        Some(style)
    }

    /// Whether it needs its [`row`](Self::row), and not just its flash.
    #[inline]
    pub fn has_row(&self) -> bool {
        self.outline + self.glow + self.colorize + self.dissolve > 0.0
    }

    /// Levels come newest first, so each flash goes under those before it.
    #[inline]
    fn add_flash(&mut self, level: &Contribution) {
        let [red, green, blue, alpha] = level.color().0;
        let share = (1.0 - self.flash[3]) * level.amount.x.clamp(0.0, 1.0) * alpha;
        for (sum, part) in self.flash.iter_mut().zip([red, green, blue, 1.0]) {
            *sum += part * share;
        }
    }

    #[inline]
    fn set_outline(&mut self, level: &Contribution, scale: f32) {
        let leaf = Outline::of(level);
        let width = number(level, &leaf.thickness) * scale;
        let [high, low] = sixteenths(width);
        self.outline = level.amount.x.min(Self::MOST_LEVEL);
        self.reach = self.reach.max(width * self.outline + 1.0);
        self.row[0] = pack_color(leaf.ink(level));
        self.row[1] = [high, low, leaf.samples(), leaf.knockout.into()];
    }

    #[inline]
    fn set_glow(&mut self, level: &Contribution, scale: f32) {
        let leaf = Glow::of(level);
        let distance = number(level, &leaf.distance) * scale;
        let [high, low] = sixteenths(distance);
        let [outer, inner] = leaf.strengths(level).map(|strength| (strength * 16.0) as u8);
        self.glow = level.amount.x.min(Self::MOST_LEVEL);
        self.reach = self.reach.max(distance + 1.0);
        self.row[2] = pack_color(color_of::<Glow>(level, &leaf.color));
        self.row[3] = [high, low, outer, inner];
        [self.row[7][2], self.row[7][3]] = [leaf.samples(), leaf.knockout.into()];
    }

    #[inline]
    fn add_colorize(&mut self, level: &Contribution) {
        let leaf = Colorize::of(level);
        let color = color_of::<Colorize>(level, &leaf.color);
        let share = (level.amount.x * color.0[3]).min(1.0);
        if share > self.colorize {
            (self.colorize, self.row[4]) = (share, pack_color(color));
        }
    }

    #[inline]
    fn set_dissolve(&mut self, level: &Contribution, scale: f32) {
        let leaf = Dissolve::of(level);
        let byte = |share: f32| ((share * 255.0 + 0.5) as u8).max(1);
        self.dissolve = level.amount.x.min(1.0);
        self.row[5] = pack_color(color_of::<Dissolve>(level, &leaf.edge_color));
        self.row[6] = [byte(leaf.edge_width * 2.0), byte(leaf.softness * 4.0), leaf.pattern(), 0];
        [self.row[7][0], self.row[7][1]] = sixteenths(leaf.noise_scale * scale);
    }
}

/// All the flashes on `target` as one: its colour times its strength, then the strength.
///
/// A pixel `c` becomes `c * (1 - strength) + colour`. Later flashes go over earlier ones.
pub fn flash_of(player: &Player, target: impl Into<Target>) -> [f32; 4] {
    Style::of(player, target.into(), || 1.0).unwrap_or_default().flash
}

#[inline]
fn sixteenths(length: f32) -> [u8; 2] {
    ((length * 16.0 + 0.5) as u16).to_be_bytes()
}

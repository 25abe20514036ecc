//! The filters that a sprite can wear with no pass of its own.

use feel::{BriefLevel, NameId, NodeType, Player, Target};
use wide::f32x4;

use super::{Colorize, Dissolve, Glow, HitFlash, Outline};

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
    /// Stands for the runs of leaves behind it. While it stays the same, so do their settings.
    /// It is 0 if there is no more than a flash.
    pub source: u64,
    /// Whether the target has any other level, which would need a pass.
    pub has_others: bool,
}

const HIT_FLASH: NameId = NameId::ascii(HitFlash::NAME);
pub(super) const OUTLINE: NameId = NameId::ascii(Outline::NAME);
pub(super) const GLOW: NameId = NameId::ascii(Glow::NAME);
pub(super) const COLORIZE: NameId = NameId::ascii(Colorize::NAME);
pub(super) const DISSOLVE: NameId = NameId::ascii(Dissolve::NAME);

/// The most that a filter can make each level: for one with a pass of its own, and then for an
/// outline, a glow, a colorize and a dissolve.
const MOST_LEVELS: [f32x4; 8] = {
    let mut most = [f32x4::ZERO; 8];
    most[1] = f32x4::from_array([255.0 / 64.0, 0.0, 0.0, 0.0]);
    most[2] = f32x4::from_array([0.0, 255.0 / 64.0, 0.0, 0.0]);
    most[3] = f32x4::from_array([0.0, 0.0, 1.0, 0.0]);
    most[4] = f32x4::from_array([0.0, 0.0, 0.0, 1.0]);
    most
};

impl Style {
    /// The style of `target`, or `None` if it has no levels.
    #[inline(always)]
    pub fn of(player: &Player, target: Target) -> Option<Self> {
        let (mut flash, mut levels, mut source) = (f32x4::ZERO, f32x4::ZERO, 0u64);
        let (mut is_bare, mut has_others) = (true, false);
        for level in player.brief_levels(target) {
            is_bare = false;
            if level.name == HIT_FLASH {
                flash = under(flash, &level);
                continue;
            }
            // Neighbours wear different kinds, so a branch for each would often be mispredicted.
            let is = |kind| usize::from(level.name == kind);
            let kind = is(OUTLINE) | (2 * is(GLOW)) | (3 * is(COLORIZE)) | (4 * is(DISSOLVE));
            let asked = f32x4::splat(level.amount).fast_min(MOST_LEVELS[kind]);
            if asked.simd_gt(levels).any() {
                levels = levels.fast_max(asked);
                source = source.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(level.serial);
            }
            has_others |= kind == 0;
        }
        let ([outline, glow, colorize, dissolve], flash) = (levels.to_array(), flash.to_array());
        (!is_bare).then_some(Self { flash, outline, glow, colorize, dissolve, source, has_others })
    }

    /// Whether it has more than a flash.
    #[inline]
    pub fn has_settings(&self) -> bool {
        self.source != 0
    }
}

/// `flashes` with one more under them, since levels come newest first.
#[inline(always)]
fn under(flashes: f32x4, level: &BriefLevel) -> f32x4 {
    let [red, green, blue, alpha] = level.color.0;
    let share = level.amount.clamp(0.0, 1.0) * (alpha * (1.0 - flashes.as_array()[3]));
    flashes + f32x4::from([red, green, blue, 1.0]) * share
}

/// All the flashes on `target` as one: its colour times its strength, then the strength.
///
/// A pixel `c` becomes `c * (1 - strength) + colour`. Later flashes go over earlier ones.
pub fn flash_of(player: &Player, target: impl Into<Target>) -> [f32; 4] {
    Style::of(player, target.into()).unwrap_or_default().flash
}

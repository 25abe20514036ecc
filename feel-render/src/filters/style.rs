//! The filters that a sprite can wear with no pass of its own.

use std::hash::{Hash, Hasher};

use feel::{Contribution, NameId, NodeType, Player, Target};
use rustc_hash::FxHasher;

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
    pub source: u64,
    /// Whether the target has any other level, which would need a pass.
    pub has_others: bool,
}

const HIT_FLASH: NameId = NameId::ascii(HitFlash::NAME);
pub(super) const OUTLINE: NameId = NameId::ascii(Outline::NAME);
pub(super) const GLOW: NameId = NameId::ascii(Glow::NAME);
pub(super) const COLORIZE: NameId = NameId::ascii(Colorize::NAME);
pub(super) const DISSOLVE: NameId = NameId::ascii(Dissolve::NAME);

impl Style {
    /// The greatest level of an outline or a glow.
    const MOST_LEVEL: f32 = 255.0 / 64.0;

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

    /// Whether it has more than a flash.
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

/// All the flashes on `target` as one: its colour times its strength, then the strength.
///
/// A pixel `c` becomes `c * (1 - strength) + colour`. Later flashes go over earlier ones.
pub fn flash_of(player: &Player, target: impl Into<Target>) -> [f32; 4] {
    Style::of(player, target.into()).unwrap_or_default().flash
}

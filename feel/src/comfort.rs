//! What the person playing can turn down, and how a crowd of cues is kept in check.

use serde::{Deserialize, Serialize};

use crate::Category;

macro_rules! comfort {
    ($($field:ident $category:ident $reduced:literal,)*) => {
        /// A scale from 0 to 1 for each [`Category`], for a game's options menu.
        ///
        /// At 0 a category shows nothing. Cues keep their lengths and raise their `call` events
        /// whatever the scales. It serialises with serde, and a missing field reads as 1.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Comfort {
            $(#[doc = concat!("See [`Category::", stringify!($category), "`].")] pub $field: f32,)*
        }

        impl Comfort {
            /// Everything as it was authored.
            pub const FULL: Self = Self { $($field: 1.0),* };

            /// For those whom motion makes ill: nothing shakes or warps, and the rest is calmer.
            pub const REDUCED_MOTION: Self = Self { $($field: $reduced),* };

            /// The scale of `category`, to read or to hand to a slider.
            pub fn scale_mut(&mut self, category: Category) -> &mut f32 {
                match category { $(Category::$category => &mut self.$field,)* }
            }
        }
    };
}

comfort! {
    motion Motion 0.3,
    shake Shake 0.0,
    flash Flash 0.4,
    distortion Distortion 0.0,
    particles Particles 0.5,
    text Text 1.0,
    time Time 1.0,
    sound Sound 1.0,
    rumble Rumble 1.0,
}

impl Default for Comfort {
    fn default() -> Self {
        Self::FULL
    }
}

/// The ceilings that keep many cues at once readable. None of them touches a cue that plays alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mixing {
    /// The summed shake of a camera or target stays within this many times its largest.
    pub shake_ceiling: f32,
    /// Stacked changes of scale, offset or angle stay within this many times their largest.
    pub stack_ceiling: f32,
    /// Once freezes have taken this share of the last second, new ones are skipped unless essential.
    pub freeze_share: f32,
    /// A cue that restarts before it has peaked goes on from where it was, and not from nothing.
    pub carry_restarts: bool,
    /// Limits large-area flashes to 3 in any second, and under 2 a second if they are kept up.
    ///
    /// This lowers the risk of seizures. It certifies nothing: the game's own drawing is not seen.
    pub limit_flashes: bool,
}

impl Mixing {
    /// Every cue adds in full, however many there are. Flashes are still limited.
    pub const UNMIXED: Self = Self {
        shake_ceiling: f32::INFINITY,
        stack_ceiling: f32::INFINITY,
        freeze_share: f32::INFINITY,
        carry_restarts: false,
        limit_flashes: true,
    };

    pub(crate) fn is_valid(&self) -> bool {
        self.shake_ceiling >= 1.0 && self.stack_ceiling >= 1.0 && self.freeze_share >= 0.0
    }
}

impl Default for Mixing {
    fn default() -> Self {
        Self {
            shake_ceiling: 1.5,
            stack_ceiling: 3.0,
            freeze_share: 0.25,
            carry_restarts: true,
            limit_flashes: true,
        }
    }
}

/// A set of categories.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Categories(u16);

impl Categories {
    #[inline]
    pub fn has(self, category: Category) -> bool {
        self.0 >> category as u16 & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn with(self, category: Category) -> Self {
        Self(self.0 | 1 << category as u16)
    }

    /// These and `added`, but for `removed`.
    #[inline]
    pub fn changed(self, added: Self, removed: Self) -> Self {
        Self((self.0 | added.0) & !removed.0)
    }
}

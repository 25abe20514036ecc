//! What arrives with a play: who, where, which way and how hard.

use glam::Vec2;
use smallvec::SmallVec;

use crate::comfort::Categories;
use crate::describe::{Amount, IntoField, Limits};
use crate::{Category, Name, NameId, Space, Target};

/// A play on `owner`.
#[inline(always)]
pub fn on(owner: impl Into<Target>) -> Trigger {
    let mut trigger = Trigger::default();
    trigger.cause.owner = owner.into();
    trigger
}

/// A play at `position`, with no owner.
#[inline]
pub fn at(position: impl Into<[f32; 2]>) -> Trigger {
    Trigger::default().at(position)
}

/// The arguments of one play. Start with [`on`] or [`at`]; a bare [`Target`] or `()` also serves.
#[derive(Clone, Debug)]
#[must_use = "pass this to `play`"]
pub struct Trigger {
    pub(crate) cause: Cause,
    pub(crate) intensity: Option<f32>,
    pub(crate) duration: Option<f32>,
    pub(crate) seed: Option<u64>,
    pub(crate) late: f32,
    pub(crate) backwards: bool,
    pub(crate) withheld: Categories,
    pub(crate) accepted: Categories,
    pub(crate) extras: Extras,
}

/// The part of a trigger that every playback keeps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cause {
    pub owner: Target,
    pub position: Option<Vec2>,
    pub direction: Vec2,
    pub value: f64,
    pub size: f32,
    pub tag: u64,
}

/// Named parameters and roles.
pub(crate) type Extras = SmallVec<(NameId, Extra), 6>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Extra {
    Param(Amount),
    Role(Target),
    /// What a playback has decided at the op that the id numbers.
    Memory([u32; 2]),
}

impl Default for Trigger {
    #[inline(always)]
    fn default() -> Self {
        let cause = Cause {
            owner: Target::WORLD,
            position: None,
            direction: Vec2::X,
            value: 0.0,
            size: 1.0,
            tag: 0,
        };
        Self {
            cause,
            intensity: None,
            duration: None,
            seed: None,
            late: 0.0,
            backwards: false,
            withheld: Categories::default(),
            accepted: Categories::default(),
            extras: Extras::new(),
        }
    }
}

impl Trigger {
    /// Where it happens, in world units. The default is wherever the owner was last placed.
    #[inline]
    pub fn at(mut self, position: impl Into<[f32; 2]>) -> Self {
        self.cause.position = Some(position.into().into());
        self
    }

    /// Which way it goes, in the world's axes. The length does not matter. The default is +x.
    #[inline]
    pub fn direction(mut self, direction: impl Into<[f32; 2]>) -> Self {
        self.cause.direction = direction.into().into();
        self
    }

    /// A number such as the damage dealt. Leaves can read it and events carry it.
    #[inline]
    pub fn value(mut self, value: impl Number) -> Self {
        self.cause.value = value.to_f64();
        self
    }

    /// Says that it happened this many seconds ago on the cue's clock, as in an earlier step of
    /// this frame. The cue catches up at once and skips nothing, though sounds, time requests and
    /// running emitters start now. A hook's play cannot be late.
    #[inline]
    pub fn late(mut self, seconds: f32) -> Self {
        self.late = seconds;
        self
    }

    /// Multiplies the strength of the leaves, in place of the cue's own `intensity`.
    #[inline]
    pub fn intensity(mut self, intensity: f32) -> Self {
        self.intensity = Some(intensity);
        self
    }

    /// Stretches the whole cue to last this many seconds. With 0 it all happens inside `play`.
    #[inline]
    pub fn duration(mut self, seconds: f32) -> Self {
        self.duration = Some(seconds);
        self
    }

    /// Multiplies the cue's lengths: 2 suits a character twice as tall.
    #[inline]
    pub fn size(mut self, size: f32) -> Self {
        self.cause.size = size;
        self
    }

    /// Any number of the game's own. The playback's events carry it.
    #[inline]
    pub fn tag(mut self, tag: u64) -> Self {
        self.cause.tag = tag;
        self
    }

    /// Fixes every random draw of this play.
    #[inline]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// A number, vector or colour for the fields that read the [`param`](crate::param) `name`.
    ///
    /// Up to six parameters and roles together need no allocation.
    #[inline]
    pub fn param<M>(mut self, name: impl Into<NameId>, value: impl IntoField<Amount, M>) -> Self {
        self.extras.push((name.into(), Extra::Param(value.into_field())));
        self
    }

    /// The target of the leaves whose `target` is `name`.
    #[inline]
    pub fn role(mut self, name: impl Into<NameId>, target: impl Into<Target>) -> Self {
        self.extras.push((name.into(), Extra::Role(target.into())));
        self
    }

    /// Gives the role `name` to all of `targets`, for a `stagger`.
    pub fn group<T: Into<Target>>(
        self,
        name: impl Into<NameId>,
        targets: impl IntoIterator<Item = T>,
    ) -> Self {
        let name = name.into();
        targets.into_iter().fold(self, |trigger, target| trigger.role(name, target))
    }

    /// Plays a finite cue from its end to its start. The first such play of a cue allocates.
    #[inline]
    pub fn backwards(mut self) -> Self {
        self.backwards = true;
        self
    }

    /// Leaves out the leaves of `category`. Each comes back as an [event](crate::Withheld) instead.
    #[inline]
    pub fn withhold(mut self, category: Category) -> Self {
        self.withheld = self.withheld.with(category);
        self
    }

    /// Plays the leaves of a `category` that the cue itself withholds.
    #[inline]
    pub fn accept(mut self, category: Category) -> Self {
        self.accepted = self.accepted.with(category);
        self
    }

    /// The first argument that is out of bounds, if any.
    #[inline(always)]
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let Cause { position, direction, value, size, .. } = self.cause;
        let refused = |number: Option<f32>| number.is_some_and(|n| !Limits::NON_NEGATIVE.allow(n));
        if position.is_some_and(|position| !position.is_finite()) {
            Some("its position is not finite")
        } else if !direction.is_finite() {
            Some("its direction is not finite")
        } else if !(value as f32).is_finite() {
            Some("its value is not finite")
        } else if refused(Some(size)) {
            Some("its size must be from 0 to 1e9")
        } else if refused(self.intensity) {
            Some("its intensity must be from 0 to 1e9")
        } else if refused(self.duration) {
            Some("its duration must be from 0 to 1e9")
        } else if refused(Some(self.late)) {
            Some("it can be from 0 to 1e9 seconds late")
        } else {
            None
        }
    }

    /// Whether it is valid for any cue that reads no parameters. Inlined, most of this folds away.
    #[inline(always)]
    pub(crate) fn is_ordinary(&self) -> bool {
        self.fault().is_none()
            && self.duration.is_none()
            && self.late == 0.0
            && !self.backwards
            && self.extras.is_empty()
    }
}

impl From<Target> for Trigger {
    #[inline]
    fn from(owner: Target) -> Self {
        on(owner)
    }
}

impl From<()> for Trigger {
    #[inline]
    fn from((): ()) -> Self {
        Self::default()
    }
}

/// Any of Rust's number types.
pub trait Number {
    /// The nearest `f64`.
    fn to_f64(self) -> f64;
}

macro_rules! numbers {
    ($($type:ty)*) => {$(
        impl Number for $type {
            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    )*};
}

numbers!(f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

/// A playback's arguments, as its leaves see them.
#[derive(Clone, Copy)]
pub struct Play<'a> {
    pub(crate) cause: Cause,
    pub(crate) overrides: &'a [(NameId, Amount)],
    pub(crate) extras: &'a [(NameId, Extra)],
    pub(crate) intensity: f32,
    pub(crate) owner_position: Vec2,
    pub(crate) space: &'a Space,
}

impl Play<'_> {
    /// The target that it was played on, as the game named it.
    #[inline]
    pub fn owner(&self) -> Option<Target> {
        Some(self.cause.owner).filter(|owner| *owner != Target::WORLD)
    }

    /// The play's position or, if it gave none, the owner's now.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.cause.position.unwrap_or(self.owner_position)
    }

    /// The play's own position, if it gave one.
    #[inline]
    pub fn given_position(&self) -> Option<Vec2> {
        self.cause.position
    }

    /// The play's direction in the authored axes (+y down), of length 1 or 0.
    #[inline]
    pub fn direction(&self) -> Vec2 {
        self.space.orient(self.cause.direction.normalize_or_zero())
    }

    /// The play's value, or 0.
    #[inline]
    pub fn value(&self) -> f64 {
        self.cause.value
    }

    /// The playback's intensity. In a hook, the comfort scale of the leaf's category is in it.
    #[inline]
    pub fn intensity(&self) -> f32 {
        self.intensity
    }

    /// The play's size, or 1.
    #[inline]
    pub fn size(&self) -> f32 {
        self.cause.size
    }

    /// The game's tag, or 0.
    #[inline]
    pub fn tag(&self) -> u64 {
        self.cause.tag
    }

    /// The parameter `name`, or the play's own argument of that name.
    pub fn param(&self, name: &Name) -> Option<Amount> {
        let given = self.extras.iter().rev().find_map(|(id, extra)| match extra {
            Extra::Param(amount) if *id == name.id() => Some(*amount),
            _ => None,
        });
        let overridden = self.overrides.iter().rev().find(|(id, _)| *id == name.id());
        overridden.map(|(_, amount)| *amount).or(given).or_else(|| match name.as_str() {
            "value" => Some(Amount::Number(self.value() as f32)),
            "intensity" => Some(Amount::Number(self.intensity)),
            "has_owner" => Some(Amount::Number(self.owner().is_some().into())),
            "size" => Some(Amount::Number(self.size())),
            "direction" => Some(Amount::Vector(self.direction())),
            "position" => Some(Amount::Vector(self.position())),
            _ => None,
        })
    }

    /// The target that the play gave the role `name`.
    pub fn role(&self, name: impl Into<NameId>) -> Option<Target> {
        self.roles(name.into()).next_back()
    }

    pub(crate) fn roles(&self, name: NameId) -> impl DoubleEndedIterator<Item = Target> {
        self.extras.iter().filter_map(move |(id, extra)| match extra {
            Extra::Role(target) if *id == name => Some(*target),
            _ => None,
        })
    }
}

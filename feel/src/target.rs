//! The things that cues act on, and the names that leaves call them by.

use std::sync::Arc;

use crate::describe::{Checker, Closure, Field, IntoField, Json, Kind, Limits, Reader, marker};
use crate::{Name, Play, Problem};

/// Something that cues act on: a handle from [`Player::add_target`](crate::Player::add_target),
/// or one of the game's own `u64` ids, which needs no adding or removing.
///
/// A handle to a removed target is harmless, and never stands for a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Target(pub(crate) Identity);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Identity {
    /// The index above the generation. With one word in each variant, a target travels in registers.
    Slot(u64),
    Key(u64),
}

impl Target {
    /// Owns the plays that name no owner, and holds values that belong to no one thing.
    pub const WORLD: Self = Self::slot(0, 0);
    /// The main camera.
    pub const CAMERA: Self = Self::slot(1, 0);
    /// The whole picture, as the host of filters.
    pub const SCREEN: Self = Self::slot(2, 0);

    pub(crate) const BUILT_IN: [(&str, Self); 3] =
        [("world", Self::WORLD), ("camera", Self::CAMERA), ("screen", Self::SCREEN)];

    pub(crate) const fn slot(index: u32, generation: u32) -> Self {
        Self(Identity::Slot((index as u64) << 32 | generation as u64))
    }

    /// The game's id, if that is how this target is named.
    pub fn key(self) -> Option<u64> {
        match self.0 {
            Identity::Key(key) => Some(key),
            Identity::Slot(_) => None,
        }
    }
}

impl From<u64> for Target {
    #[inline]
    fn from(key: u64) -> Self {
        Self(Identity::Key(key))
    }
}

/// How a leaf names a target, since cues name no objects.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// `"owner"`: the target that the cue was played on.
    Owner,
    /// The target that the play gives this [role](crate::Trigger::role), or else the one
    /// [bound](crate::Player::bind) to the name. `camera`, `screen` and `world` are bound already.
    Named(Name),
    /// Asked for when the leaf starts. See [`Role::computed`].
    Computed(Closure<dyn Fn(&Play) -> Target + Send + Sync>),
}

impl Role {
    /// The target that `callback` picks when the leaf starts.
    pub fn computed(callback: impl Fn(&Play) -> Target + Send + Sync + 'static) -> Self {
        Self::Computed(Closure(Arc::new(callback)))
    }
}

impl From<&str> for Role {
    fn from(name: &str) -> Self {
        if name == "owner" { Self::Owner } else { Self::Named(Name::new(name)) }
    }
}

impl Field for Role {
    fn kind() -> Kind {
        Kind::Text
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        Name::read(json, reader).map(|name| name.as_str().into())
    }

    fn write(&self) -> Result<Json, Problem> {
        match self {
            Self::Owner => Ok("owner".into()),
            Self::Named(name) => name.write(),
            Self::Computed(callback) => Err(callback.unwritable()),
        }
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        match self {
            Self::Named(name) => name.check(limits, checker),
            _ => Ok(()),
        }
    }
}

impl<R: Into<Role>> IntoField<Role, marker::Same> for R {
    fn into_field(self) -> Role {
        self.into()
    }
}

//! Naming cues and playbacks.

use super::Player;
use crate::{CueId, NameId};

/// Names one playback. Dropping it does nothing, and using it after the playback ends is harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    /// Counts accepted plays from 1. With 0, `slot` holds the refusal.
    pub(super) serial: u64,
    pub(super) slot: u32,
    pub(super) cue: CueId,
}

/// A handle as two words, which a function can return in registers.
pub(super) struct PackedHandle(u64, u64);

impl From<Handle> for PackedHandle {
    #[inline(always)]
    fn from(Handle { serial, slot, cue }: Handle) -> Self {
        Self(serial, u64::from(cue.0) << 32 | u64::from(slot))
    }
}

impl From<PackedHandle> for Handle {
    #[inline(always)]
    fn from(PackedHandle(serial, both): PackedHandle) -> Self {
        Self { serial, slot: both as u32, cue: CueId((both >> 32) as u32) }
    }
}

impl Handle {
    pub(super) fn refused(cue: CueId, why: Refusal) -> Self {
        Self { serial: 0, slot: why as u32, cue }
    }

    /// The cue that was played. [`Player::cue_name`] gives its name.
    pub fn cue(self) -> CueId {
        self.cue
    }

    /// Why the play was refused, if it was.
    pub fn refusal(self) -> Option<Refusal> {
        Refusal::ALL.get(self.slot as usize).copied().filter(|_| self.serial == 0)
    }

    /// This handle, or why the play was refused.
    pub fn accepted(self) -> Result<Self, Refusal> {
        self.refusal().map_or(Ok(self), Err)
    }
}

/// A handle that names no playback, for a field that will hold one later.
impl Default for Handle {
    fn default() -> Self {
        Self::refused(CueId::UNKNOWN, Refusal::UnknownCue)
    }
}

/// Why a play did not start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// No cue has that name. It is also reported, once.
    #[error("no cue has that name")]
    UnknownCue,
    /// An argument is negative or not finite, or the cue cannot be retimed. Also reported, once.
    #[error("an argument of the play is invalid")]
    Invalid,
    /// The player or the owner is disabled.
    #[error("the player or the owner is disabled")]
    Disabled,
    /// The owner has been removed.
    #[error("the owner has been removed")]
    OwnerGone,
    /// The cue's cooldown is running for this owner.
    #[error("the cue is cooling down")]
    Cooldown,
    /// The cue is live on this owner, and its overlap is `ignore`.
    #[error("the cue is playing already")]
    Overlap,
    /// The cue's `chance` went against it.
    #[error("the cue's chance went against it")]
    Chance,
    /// A budget is spent. Also reported, once.
    #[error("a budget is spent")]
    Budget,
    /// The cue is at its `max_playing`.
    #[error("the cue is playing as many times as it may")]
    Cap,
}

impl Refusal {
    const ALL: [Self; 9] = [
        Self::UnknownCue,
        Self::Invalid,
        Self::Disabled,
        Self::OwnerGone,
        Self::Cooldown,
        Self::Overlap,
        Self::Chance,
        Self::Budget,
        Self::Cap,
    ];
}

/// A [`CueId`], or a cue's name.
pub trait CueName {
    /// The id, which is one that names nothing if there is no such cue.
    #[doc(hidden)]
    fn id_in(&self, player: &Player) -> CueId;

    /// The name, if that is what was given.
    #[doc(hidden)]
    fn text(&self) -> Option<&str>;
}

impl CueName for CueId {
    #[inline]
    fn id_in(&self, _: &Player) -> CueId {
        *self
    }

    #[inline]
    fn text(&self) -> Option<&str> {
        None
    }
}

impl<T: AsRef<str> + ?Sized> CueName for &T {
    #[inline]
    fn id_in(&self, player: &Player) -> CueId {
        player.library.id(NameId::new(self.as_ref())).unwrap_or(CueId::UNKNOWN)
    }

    #[inline]
    fn text(&self) -> Option<&str> {
        Some(self.as_ref())
    }
}

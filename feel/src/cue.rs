//! A cue: an effect and the rules for triggering it.

use crate::describe::{Interval, Limits};
use crate::{Category, Clock, Leaf, Node, choice, record};

record! {
    /// An effect with the rules for triggering it. A bare node is a cue with these defaults.
    pub fn cue(
        /// What plays.
        effect: Node,
    ) -> Cue {
        /// One line about the cue, for lists and the gallery.
        description: String = "",
        /// What a play does while this cue is live on the same owner.
        overlap: Overlap = Overlap::Restart,
        /// What happens when the owner is removed or disabled.
        on_owner_removed: OwnerRemoved = OwnerRemoved::Stop,
        /// The probability that a play is accepted.
        chance: f32 = 1.0 => Limits::UNIT,
        /// The least seconds between accepted plays on one owner, on the cue's clock.
        cooldown: f32 = 0.0 => Limits::NON_NEGATIVE,
        /// When a budget is spent, a play replaces the oldest playback of a lower priority.
        priority: u32 = 0,
        /// The most playbacks of this cue at once, over all owners.
        max_playing: Option<u32> = None => Limits::POSITIVE,
        /// Categories whose leaves come back as events, unless the play accepts them.
        withhold: Vec<Category> = Vec::new(),
        /// The time that it runs on.
        clock: Clock = Clock::Effects,
        /// Multiplies the strength of its leaves. A play's own intensity replaces it.
        intensity: Interval = 1.0 => Limits::NON_NEGATIVE,
    }
}

choice! {
    /// What a play does while the same cue is live on the same owner.
    pub enum Overlap {
        /// Stops the older playbacks.
        Restart = "restart",
        /// Is refused.
        Ignore = "ignore",
        /// Runs beside them.
        Allow = "allow",
    }
}

choice! {
    /// What happens to a playback whose owner is removed or disabled.
    pub enum OwnerRemoved {
        /// It stops.
        Stop = "stop",
        /// It is released, and finishes at the owner's last position.
        Detach = "detach",
    }
}

impl From<Node> for Cue {
    fn from(effect: Node) -> Self {
        cue(effect)
    }
}

impl<L: Leaf> From<L> for Cue {
    fn from(effect: L) -> Self {
        cue(effect)
    }
}

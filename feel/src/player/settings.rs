//! What is fixed when a player starts, and what it counts.

use crate::{Error, Problem, Space};

pub(super) const BAD_SPACE: &str = "`units_per_pixel` and `art_scale` must be from 1e-9 to 1e9";

/// How a [`Player`](super::Player) starts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settings {
    /// The same seed and calls give the same result.
    pub seed: u64,
    /// How authored pixels map to the world.
    pub space: Space,
    /// The size of each pool.
    pub budgets: Budgets,
    /// What a play does when a budget or its cue's `max_playing` is reached, priorities aside.
    pub overflow: Overflow,
}

/// The size of each pool, from 1 to 16,777,216. No pool grows past it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budgets {
    /// Live playbacks and lasting springs, and separately running cooldowns.
    pub playbacks: usize,
    /// Live leaves, waits and loops. A playback reserves the most that it can have at once.
    pub runs: usize,
    /// Targets with storage.
    pub targets: usize,
    /// Unread `call` events, and separately all other unread events.
    pub events: usize,
    /// Live time requests.
    pub time_requests: usize,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            playbacks: 16_384,
            runs: 131_072,
            targets: 65_536,
            events: 16_384,
            time_requests: 4096,
        }
    }
}

crate::choice! {
    /// What happens when a pool is full.
    #[derive(Default)]
    pub enum Overflow {
        /// The newcomer is refused.
        #[default]
        DropNewest = "drop_newest",
        /// The oldest makes way.
        ReplaceOldest = "replace_oldest",
    }
}

/// How much is live.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Playbacks.
    pub playing: usize,
    /// Lasting springs and traumas that are moving.
    pub springs: usize,
    /// Freezes skipped by crowd mixing since the start.
    pub skipped_freezes: u64,
    /// Times since the start that the flash limiter has held a source down for a frame.
    pub softened_flashes: u64,
    /// Leaves, waits and loops.
    pub runs: usize,
    /// Targets with storage, the built-in ones aside.
    pub targets: usize,
    /// What has been lost to budgets since the start.
    pub dropped: Dropped,
}

/// What has been lost to budgets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dropped {
    /// Plays refused, or playbacks replaced.
    pub playbacks: u64,
    /// Runs of a loop skipped past the 1,024 of one update, and lingering leaves cut short.
    pub runs: u64,
    /// Targets that got no storage.
    pub targets: u64,
    /// `call` events pushed out unread by later ones.
    pub calls: u64,
    /// Other events pushed out unread. A game that reads no events sees this climb, harmlessly.
    pub lifecycle_events: u64,
    /// Time requests refused.
    pub time_requests: u64,
    /// Commands from hooks, past 65,536 in one chain.
    pub commands: u64,
}

impl Dropped {
    /// Everything but the lifecycle events.
    pub fn total(&self) -> u64 {
        let parts = [
            self.playbacks,
            self.runs,
            self.targets,
            self.calls,
            self.time_requests,
            self.commands,
        ];
        parts.into_iter().fold(0, u64::saturating_add)
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), Error> {
        if !self.space.is_valid() {
            return Err(Problem::new(BAD_SPACE).at("space").into());
        }
        let Budgets { playbacks, runs, targets, events, time_requests } = self.budgets;
        let budgets = [
            ("playbacks", playbacks),
            ("runs", runs),
            ("targets", targets),
            ("events", events),
            ("time_requests", time_requests),
        ];
        let checked =
            budgets.into_iter().try_for_each(|(name, size)| check_budget(name, size, 1..=1 << 24));
        Ok(checked.map_err(|problem| problem.at("budgets"))?)
    }
}

/// Refuses a size for the pool `name` that is not among those `allowed`.
pub fn check_budget(
    name: &str,
    size: usize,
    allowed: std::ops::RangeInclusive<usize>,
) -> Result<(), Problem> {
    if allowed.contains(&size) {
        return Ok(());
    }
    let (least, most) = allowed.into_inner();
    Err(Problem::new(format!("must be from {least} to {most}, but is {size}")).at(name))
}

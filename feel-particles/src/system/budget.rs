//! How many particles there may be, and how many there are.

use feel::Error;
use feel::Overflow;

use crate::store::CHUNK;

/// The size of the particles' pools. Their memory is reserved when it is set, and never grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParticleBudget {
    /// Live particles, from 1 to 16,777,216.
    pub particles: usize,
    /// Bursts and emitters that are running or have live particles, from 1 to 1,048,576.
    pub effects: usize,
    /// What happens when either is used up. A running emitter is never replaced.
    pub when_full: Overflow,
}

impl ParticleBudget {
    /// 16,384 particles, and the newest are dropped.
    pub const DEFAULT: Self = Self::new(16_384, Overflow::DropNewest);
    /// 256 particles, and the newest are dropped, as combat recipes expect.
    pub const COMBAT_RECIPES: Self = Self::new(256, Overflow::DropNewest);
    /// 512 particles, and the oldest are replaced: Re2D's low quality.
    pub const LOW: Self = Self::new(512, Overflow::ReplaceOldest);
    /// 2,048 particles, and the oldest are replaced: Re2D's default.
    pub const MEDIUM: Self = Self::new(2048, Overflow::ReplaceOldest);
    /// 8,192 particles, and the oldest are replaced: Re2D's high quality.
    pub const HIGH: Self = Self::new(8192, Overflow::ReplaceOldest);

    /// Room for `particles`, and for as many effects. Past 4,096, there is one to four particles,
    /// up to 65,536.
    pub const fn new(particles: usize, when_full: Overflow) -> Self {
        let effects = match particles {
            ..4096 => particles,
            4096..16_384 => 4096,
            16_384..262_144 => particles / 4,
            _ => 65_536,
        };
        Self { particles, effects, when_full }
    }

    /// Enough for the holes that deaths leave, for part-filled chunks, and for newcomers that wait
    /// for the oldest to go.
    pub(crate) fn chunks(&self) -> usize {
        3 * self.particles.div_ceil(CHUNK) + 2 * self.effects + crate::design::MAX_TYPES
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let checked = feel::check_budget("particles", self.particles, 1..=1 << 24)
            .and(feel::check_budget("effects", self.effects, 1..=1 << 20));
        Ok(checked.map_err(|problem| problem.at("particle budget"))?)
    }
}

impl Default for ParticleBudget {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// What is live now, and running totals since the start or the last reset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ParticleCounts {
    /// Live particles.
    pub alive: usize,
    /// The most that there may be.
    pub capacity: usize,
    /// The most that there have been.
    pub peak: usize,
    /// Bursts and emitters that are running or have live particles.
    pub effects: usize,
    /// Emitters that are running.
    pub emitters: usize,
    /// What keeps those running: `particle_emit` leaves, and switches thrown by hand.
    pub requests: usize,
    /// Particles born.
    pub spawned: u64,
    /// Particles not born, for want of room in the budget.
    pub dropped: u64,
    /// Particles removed to make room in the budget.
    pub replaced: u64,
    /// Particles dropped or replaced at their own emitter's `cap`.
    pub capped: u64,
    /// Bursts and emitters refused or removed, for want of room among the effects.
    pub effects_lost: u64,
}

impl ParticleCounts {
    /// The particles lost to the budget, either way.
    pub fn overflow(&self) -> u64 {
        self.dropped.saturating_add(self.replaced)
    }
}

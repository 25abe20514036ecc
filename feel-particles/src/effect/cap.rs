//! An effect's own limit on its particles.
//!
//! A step moves the old particles first and gives birth afterwards. For the cap to bite alike at
//! any frame rate, a particle that died late in the step must still hold its place against a birth
//! early in it. The ledger keeps those places.

use feel::Overflow;

use std::collections::BinaryHeap;

use super::{Effect, Shared, TOLERANCE, push_within};
use crate::store::Life;

pub(super) struct Ledger {
    /// This step's dead, oldest first once it is open.
    dead: Vec<Dead>,
    /// How long ago each died, as bits, with its index. Only those before `queued` are in it.
    by_death: BinaryHeap<(u32, usize)>,
    queued: usize,
    /// None before this index holds a place.
    oldest: usize,
    held: u32,
}

#[derive(Clone, Copy)]
struct Dead {
    born: f32,
    ago: f32,
    holds_place: bool,
}

impl Ledger {
    pub fn new(capacity: usize) -> Self {
        let (dead, by_death) = (Vec::with_capacity(capacity), BinaryHeap::with_capacity(capacity));
        Self { dead, by_death, queued: 0, oldest: 0, held: 0 }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.dead.clear();
        self.by_death.clear();
        (self.queued, self.oldest, self.held) = (0, 0, 0);
    }

    /// Notes a death, `ago` seconds before the end of the step.
    pub fn record(&mut self, born: f32, ago: f32) {
        let dead = Dead { born, ago: ago.max(0.0), holds_place: true };
        self.held += u32::from(push_within(&mut self.dead, dead));
    }

    /// Notes the end of a life, in a step that ends at `time`.
    pub fn record_expiry(&mut self, life: &Life, lane: usize, time: f32) {
        let born = life.born.as_array()[lane];
        self.record(born, time - born - life.pace.as_array()[lane].recip());
    }

    /// The places that the dead still hold.
    #[inline]
    pub fn held(&self) -> u32 {
        self.held
    }

    /// Gets ready for births.
    pub fn open(&mut self) {
        self.dead[self.queued..].sort_unstable_by(|a, b| a.born.total_cmp(&b.born));
    }

    /// Frees the places of those that died `ago` seconds before the end of the step, or earlier.
    fn pass(&mut self, ago: f32) {
        let fresh = self.dead.iter().enumerate().skip(self.queued);
        self.by_death.extend(fresh.map(|(index, dead)| (dead.ago.abs().to_bits(), index)));
        self.queued = self.dead.len();
        while let Some(&(_, index)) = self.by_death.peek()
            && self.dead[index].ago >= ago - TOLERANCE / 4.0
        {
            self.by_death.pop();
            self.free(index);
        }
    }

    fn free(&mut self, index: usize) {
        self.held -= u32::from(std::mem::take(&mut self.dead[index].holds_place));
    }

    /// When the oldest that still holds a place was born.
    fn oldest(&mut self) -> Option<f32> {
        while !self.dead.get(self.oldest)?.holds_place {
            self.oldest += 1;
        }
        Some(self.dead[self.oldest].born)
    }
}

impl Effect {
    /// Whether a particle may be born `ago` seconds before the end of the step.
    pub(super) fn make_room(
        &mut self,
        shared: &mut Shared,
        (cap, when_full): (u32, Overflow),
        ago: f32,
    ) -> bool {
        let Shared { ledger, store, counts, .. } = shared;
        ledger.pass(ago);
        if self.own_live() + ledger.held() < cap {
            return true;
        }
        counts.capped += 1;
        if when_full == Overflow::DropNewest {
            return false;
        }
        let groups = self.groups[self.design.own.types].iter_mut();
        let oldest = groups.filter_map(|group| Some((store.oldest(group)?, group)));
        match (oldest.min_by(|a, b| a.0.total_cmp(&b.0)), ledger.oldest()) {
            (Some((born, group)), dead) if dead.is_none_or(|dead| born < dead) => {
                store.remove_oldest(group)
            }
            _ => ledger.free(ledger.oldest),
        }
        true
    }
}

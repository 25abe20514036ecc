//! Giving birth, each particle already as old as its moment of birth makes it.

use std::range::Range;

use feel::random::derive;
use feel::{Overflow, Rng};

use super::flight::Flight;
use super::litter::{Litter, Newborn, Series};
use super::{Effect, Shared};
use crate::design::{Brood, MAX_GENERATIONS};
use crate::lanes::{LANES, all, bits};

/// Births that a particle's end or impact calls for.
#[derive(Clone, Copy)]
pub(super) struct Offspring {
    /// The type of the parent.
    pub kind: usize,
    pub cause: Cause,
    pub newborn: Newborn,
}

#[derive(Clone, Copy)]
pub(super) enum Cause {
    Death,
    Impact,
    /// An ambient particle is made up for by one of its own type.
    Replacement,
}

impl Shared {
    /// How much of the budget is spoken for.
    #[inline(always)]
    pub fn taken(&self) -> usize {
        self.store.live + self.awaited
    }

    /// How many more particles may be born now. With replacement, the oldest go afterwards.
    #[inline]
    fn room(&self) -> usize {
        let particles = self.budget.particles;
        match self.budget.when_full {
            Overflow::DropNewest => particles.saturating_sub(self.taken()),
            Overflow::ReplaceOldest => (2 * particles).saturating_sub(self.taken()).min(particles),
        }
    }

    /// How many of `wanted` births there is room for. The rest are counted as lost.
    #[inline(always)]
    pub(super) fn allow(&mut self, wanted: usize) -> usize {
        let count = wanted.min(self.room());
        self.count_lost((wanted - count) as u64);
        count
    }

    /// Counts the lanes in `born`, of which `lost` found no place in the store.
    #[inline(always)]
    pub(super) fn count_births(&mut self, born: u32, lost: u32) {
        self.counts.spawned += u64::from(born.count_ones() - lost);
        self.count_lost(lost.into());
    }

    #[inline]
    pub(crate) fn count_lost(&mut self, births: u64) {
        self.counts.dropped = self.counts.dropped.saturating_add(births);
    }
}

impl Effect {
    /// For births that differ in type, or that must each find room under a cap.
    #[inline(never)]
    fn bear_singly(
        &mut self,
        shared: &mut Shared,
        brood: Brood,
        series: Series,
        share: impl Fn(u32) -> f32,
    ) {
        let count = series.count;
        let cap = self.design.cap.filter(|(cap, _)| {
            brood.types.start == 0 && self.own_live() + shared.ledger.held() + count > *cap
        });
        if cap.is_some() {
            shared.ledger.open();
        }
        for index in 0..count {
            let (kind, newborn) = (self.design.pick(&brood, share(index)), series.at(index));
            if cap.is_some_and(|cap| !self.make_room(shared, cap, newborn.age)) {
                continue;
            }
            self.conceive(shared, kind, newborn);
            if cap.is_some() {
                self.deliver(shared, kind);
            }
        }
        for kind in brood.types {
            self.deliver(shared, kind);
        }
    }

    /// Gives birth to a series, oldest first. `share` gives each birth's place among the weights.
    #[inline(always)]
    pub(super) fn bear(
        &mut self,
        shared: &mut Shared,
        brood: Brood,
        series: Series,
        share: impl Fn(u32) -> f32,
    ) {
        let Range { start: kind, end } = brood.types;
        if end - kind > 1 || (kind == 0 && self.design.cap.is_some()) {
            return self.bear_singly(shared, brood, series, share);
        }
        for litter in 0..series.count.div_ceil(LANES as u32) {
            self.deliver_litter(shared, kind, &series.litter(litter * LANES as u32));
        }
    }

    /// Adds to a type's litter, which must be [delivered](Self::deliver) in the end.
    #[inline(always)]
    pub(super) fn conceive(&mut self, shared: &mut Shared, kind: usize, newborn: Newborn) {
        shared.litters[kind].push(newborn);
        if shared.litters[kind].count == LANES {
            self.deliver(shared, kind);
        }
    }

    #[inline(always)]
    pub(super) fn deliver(&mut self, shared: &mut Shared, kind: usize) {
        if shared.litters[kind].count > 0 {
            let litter = shared.litters[kind];
            shared.litters[kind].count = 0;
            self.deliver_litter(shared, kind, &litter);
        }
    }

    fn deliver_litter(&mut self, shared: &mut Shared, kind: usize, litter: &Litter) {
        let allowed = shared.allow(litter.count);
        if allowed == 0 {
            return;
        }
        let species = &self.design.types[kind];
        let (mut launched, viable) = self.launch(species, litter, all(self.time()));
        let (mut block, born, age) = (launched.block(), ((1 << allowed) - 1) & viable, litter.age);
        let has_extra = species.has_extra;
        let live = if self.lags(kind) {
            self.age_lagging(shared, kind, &mut block, born, age)
        } else {
            let flight = Flight::new(self, shared, kind);
            bits(litter.entering).for_each(|lane| flight.enter(&mut block, lane));
            flight.age_newborn(&mut block, born, age, shared)
        };
        let lost = shared.store.append(&mut self.groups[kind], &block, live, has_extra);
        shared.count_births(born, lost);
    }

    /// Gives birth to the children and replacements that this step has called for, and to theirs.
    #[inline]
    pub(super) fn deliver_offspring(&mut self, shared: &mut Shared) {
        for _ in 0..2 * MAX_GENERATIONS {
            let generation = shared.offspring.len();
            if generation == 0 {
                return;
            }
            self.deliver_generation(shared, generation);
            shared.offspring.drain(..generation);
        }
        // Only replacements can be left, and an ambient effect tops itself up.
        shared.offspring.clear();
    }

    fn deliver_generation(&mut self, shared: &mut Shared, size: usize) {
        for index in 0..size {
            let Offspring { kind, cause, newborn } = shared.offspring[index];
            let parent = &self.design.types[kind];
            let mut rng = Rng::new(derive(newborn.number.into(), cause as u64));
            let newborn = Newborn { number: rng.bits() as u32, ..newborn };
            let brood = match cause {
                Cause::Death => parent.on_death,
                Cause::Impact => parent.on_impact,
                Cause::Replacement => {
                    self.replace(shared, kind, newborn, &mut rng);
                    continue;
                }
            };
            let Some(brood) = brood else { continue };
            let count = whole_count(brood.count, &mut rng).round() as u32;
            self.bear_at_once(shared, brood, count, rng.unit(), newborn);
        }
        for kind in self.design.own.types {
            self.deliver(shared, kind);
        }
    }
}

/// One of the whole numbers from `min` to `max`, each as likely. One number stands for itself.
pub fn whole_count([min, max]: [f32; 2], rng: &mut Rng) -> f32 {
    if min >= max {
        return min;
    }
    let choices = (max.round() - min.round()) as u32;
    min.round() + rng.below(choices.saturating_add(1)) as f32
}

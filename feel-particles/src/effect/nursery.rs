//! Births that several emitters share one launch for.
//!
//! Launching one particle costs as much as launching four, and most emitters give off only one or
//! two in a frame. Such births wait here for those of the next emitters of the same design, until
//! the end of the update at the latest. They take their room in the budget at once.

use std::sync::Arc;

use wide::f32x4;

use super::flight::survivors;
use super::litter::{Litter, Series};
use super::{Effect, Shared};
use crate::lanes::{LANES, bits};
use crate::system::{EffectId, Effects};

/// The only type that an emitter which shares its launches has of its own.
const KIND: usize = 0;

#[derive(Default)]
pub struct Nursery {
    litter: Litter,
    /// For each birth: its effect, and that effect's time and lag.
    mothers: [EffectId; LANES],
    time: f32x4,
    lag: f32x4,
}

impl Effect {
    /// Whether nothing in the rest of its step depends on these births.
    #[inline(always)]
    pub(super) fn can_share(&self, series: &Series) -> bool {
        let design = &self.design;
        let is_simple = design.own.types.end == 1 && design.cap.is_none() && self.lags(KIND);
        is_simple && series.count < LANES as u32 && self.source.requests > 0
    }

    #[inline(always)]
    fn launches_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.design, &other.design) && self.lag.terms == other.lag.terms
    }
}

impl Nursery {
    /// Takes the births that the step of the effect `id` has left over.
    #[inline(always)]
    pub fn admit(
        &mut self,
        id: EffectId,
        series: &Series,
        effects: &mut Effects,
        shared: &mut Shared,
    ) {
        let effect = &effects[id].effect;
        let (time, lag) = (effect.time(), effect.lag.seconds);
        if self.litter.count > 0 && !effect.launches_like(&effects[self.mothers[0]].effect) {
            self.deliver(effects, shared);
        }
        for index in 0..shared.allow(series.count as usize) as u32 {
            if self.litter.count == LANES {
                self.deliver(effects, shared);
            }
            let lane = self.litter.count % LANES;
            (self.time.as_mut_array()[lane], self.lag.as_mut_array()[lane]) = (time, lag);
            self.mothers[lane] = id;
            self.litter.push(series.at(index));
            shared.awaited += 1;
        }
    }

    /// Gives birth to all that wait.
    #[inline(never)]
    pub fn deliver(&mut self, effects: &mut Effects, shared: &mut Shared) {
        let count = std::mem::take(&mut self.litter.count);
        shared.awaited = 0;
        if count == 0 {
            return;
        }
        let first = &effects[self.mothers[0]].effect;
        let (mut launched, viable) =
            first.launch(&first.design.types[KIND], &self.litter, self.time);
        let (block, born) = (launched.block(), ((1 << count) - 1) & viable);
        *block.motion = first.drift_for(KIND, self.litter.age - self.lag).carry(*block.motion);
        let lost = bits(born & survivors(&block, self.time)).map(|lane| {
            let group = &mut effects[self.mothers[lane % LANES]].effect.groups[KIND];
            shared.store.append(group, &block, 1 << (lane % LANES), false)
        });
        let lost = lost.sum();
        shared.count_births(born, lost);
    }
}

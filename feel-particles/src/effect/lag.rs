//! Flight that has been put off.
//!
//! Under gravity and drag alone, one step does the same to every particle of a type. Such particles
//! are therefore stored as they were a moment ago, and brought up to date as they are read. Most
//! updates need not touch them at all.

use feel::Vec2;

use super::flight::in_reach;
use super::{Effect, Shared};
use crate::lanes::{Span, Vectors, all, bitmask_of, bits};
use crate::store::Motion;

#[derive(Clone, Copy, Default)]
pub(super) struct Lag {
    /// How far behind the stored particles are.
    pub seconds: f32,
    pub terms: Terms,
}

/// What must stay the same for flight to be put off.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Terms {
    /// A bit for each type that lags.
    kinds: u32,
    unit: Vec2,
    screen_unit: f32,
}

impl PartialEq for Terms {
    /// By their bits, which takes two comparisons and not seven.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let bits = |it: &Self| {
            [it.kinds, it.unit.x.to_bits(), it.unit.y.to_bits(), it.screen_unit.to_bits()]
        };
        bits(self) == bits(other)
    }
}

/// A span of one type's flight.
#[derive(Clone, Copy)]
pub struct Drift {
    pub span: Span,
    pub push: [Vectors; 2],
}

impl Drift {
    #[inline(always)]
    pub fn carry(&self, mut motion: Motion) -> Motion {
        self.span.carry(&mut motion.position, &mut motion.velocity, self.push);
        motion
    }
}

impl Effect {
    #[inline(always)]
    pub(super) fn lags(&self, kind: usize) -> bool {
        self.lag.terms.kinds >> kind & 1 == 1
    }

    /// What brings a type's stored particles up to date.
    #[inline(always)]
    pub fn drift(&self, kind: usize) -> Drift {
        self.drift_for(kind, all(if self.lags(kind) { self.lag.seconds } else { 0.0 }))
    }

    /// What moves a type on by `seconds`. A newborn is stored after its age less the lag.
    #[inline(always)]
    pub(super) fn drift_for(&self, kind: usize, seconds: wide::f32x4) -> Drift {
        let (species, terms) = (&self.design.types[kind], &self.lag.terms);
        let unit = if species.on_screen { Vec2::splat(terms.screen_unit) } else { terms.unit };
        let span = Span::new(species.drag, seconds);
        Drift { span, push: span.push(Vectors::all(species.gravity * unit)) }
    }

    /// Puts off `seconds` more of flight, for the types that allow it.
    #[inline(always)]
    pub(super) fn put_off(&mut self, shared: &mut Shared, seconds: f32) {
        let kinds = self.design.ballistic[usize::from(shared.collider.is_some())];
        let terms = Terms { kinds, unit: self.setting.unit, screen_unit: self.setting.screen_unit };
        if terms != self.lag.terms {
            self.catch_up(shared);
            self.lag.terms = terms;
        }
        self.lag.seconds += seconds;
    }

    /// Keeps the lag short enough for newborns to be worked back to it precisely.
    #[inline(always)]
    pub(super) fn limit_lag(&mut self, shared: &mut Shared) {
        if self.lag.seconds > self.design.longest_lag {
            self.catch_up(shared);
        }
    }

    #[inline(never)]
    fn catch_up(&mut self, shared: &mut Shared) {
        for kind in bits(self.lag.terms.kinds) {
            let drift = self.drift(kind);
            shared.store.retain(&mut self.groups[kind], |store, chunk, _| {
                bitmask_of(store.motion[chunk].each_mut().map(|motion| {
                    *motion = drift.carry(*motion);
                    in_reach(motion)
                }))
            });
        }
        self.lag.seconds = 0.0;
    }
}

//! When an effect emits: its requests, and the births that they add up to.

use feel::Overflow;
use feel::{Rng, Vec2};
use smallvec::SmallVec;

use super::litter::{Newborn, Series};
use super::{Effect, Shared, TOLERANCE};
use crate::design::Brood;

/// The longest step of a warm-up.
const WARM_UP_STEP: f32 = 0.25;

pub struct Source {
    /// Leaves and hand-run emitters that want it to run.
    pub requests: u32,
    /// Those of them whose playbacks are paused in the step at hand.
    pub paused: u32,
    /// Hand-run emitters that keep it, running or not.
    pub holders: u32,
    /// Multiplies the rate.
    pub flow: f32,
    /// Whether it was running at the end of its last step.
    pub(super) running: bool,
    /// The moments since then at which it starts or stops.
    switches: SmallVec<f64, 4>,
    /// When it last stopped.
    pub(super) stopped: f64,
    /// How much of its next particle it has built up.
    remainder: f64,
    /// The number of its next particle, which is all that the particle's seed depends on.
    next: u32,
    pub(super) rng: Rng,
}

impl Source {
    pub(super) fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            requests: 0,
            paused: 0,
            holders: 0,
            flow: 1.0,
            running: false,
            switches: SmallVec::new(),
            stopped: 0.0,
            remainder: 0.0,
            next: rng.bits() as u32,
            rng,
        }
    }

    pub fn reseed(&mut self, seed: u64) {
        Self { next: self.next, rng: self.rng, .. } = Self::new(seed);
    }

    /// Whether anything but its particles keeps the effect.
    pub fn is_wanted(&self) -> bool {
        self.requests > 0 || self.holders > 0 || !self.switches.is_empty()
    }

    /// Whether all that want it to run are paused.
    #[inline]
    pub(super) fn is_paused(&self) -> bool {
        self.paused >= self.requests.max(1)
    }

    /// Takes the numbers of `count` particles, and gives the first.
    pub(super) fn take_numbers(&mut self, count: u64) -> u32 {
        let after = self.next.wrapping_add(count as u32);
        std::mem::replace(&mut self.next, after)
    }

    fn switch(&mut self, moment: f64) {
        // A pause too short to see, as between two runs of a loop, is no pause.
        if self.switches.last().is_some_and(|last| moment - last < 1e-6) {
            self.switches.pop();
        } else {
            self.switches.push(moment);
        }
    }
}

/// A share from 0 to 1 for each number, so that any run of numbers covers the range evenly.
#[inline]
pub(super) fn even_share(number: u32) -> f32 {
    (number.wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32
}

impl Effect {
    /// What its rate is multiplied by.
    #[inline]
    pub(super) fn flow(&self) -> f32 {
        self.source.flow * self.setting.flow * self.setting.comfort
    }

    /// Adds a request, `after` so many seconds of its next step.
    pub fn request(&mut self, shared: &mut Shared, after: f64) {
        self.source.requests += 1;
        if self.source.requests > 1 {
            return;
        }
        // Warming up moves the effect's clock, which particles left from before would show.
        let is_cold = !self.source.running && self.source.switches.is_empty() && self.live() == 0;
        if is_cold && after == 0.0 {
            self.warm_up(shared);
        } else {
            self.source.switch(self.moment(after));
        }
    }

    /// Drops a request, `after` so many seconds of its next step.
    pub fn release(&mut self, after: f64) {
        self.source.requests -= 1;
        if self.source.requests == 0 {
            self.source.switch(self.moment(after));
        }
    }

    fn warm_up(&mut self, shared: &mut Shared) {
        let (events, stains) = (shared.events.len(), shared.stains.len());
        let moved = std::mem::take(&mut self.setting.moved);
        (self.source.running, self.source.remainder) = (true, 0.0);
        self.tend_ambient(shared);
        let steps = (self.design.warm_up / WARM_UP_STEP).ceil();
        for _ in 0..steps as u32 {
            self.step(shared, f64::from(self.design.warm_up) / f64::from(steps));
        }
        self.setting.moved = moved;
        shared.events.truncate(events);
        shared.stains.truncate(stains);
    }

    /// Emits for the step that began at `start`, but for the births since its last switch, which it gives.
    #[inline(always)]
    pub(super) fn run_source(&mut self, shared: &mut Shared, start: f64) -> Option<Series> {
        let mut from = start;
        if !self.source.switches.is_empty() {
            from = self.throw_switches(shared, start);
        }
        self.due(shared, start, [from, self.now])
    }

    /// Emits up to the step's last switch, and gives when that was.
    #[inline(never)]
    fn throw_switches(&mut self, shared: &mut Shared, start: f64) -> f64 {
        let mut from = start;
        for index in 0..self.source.switches.len() {
            let until = self.source.switches[index].clamp(from, self.now);
            if let Some(series) = self.due(shared, start, [from, until]) {
                self.stream(shared, series);
            }
            let source = &mut self.source;
            (source.running, source.remainder, source.stopped) = (!source.running, 0.0, until);
            from = until;
        }
        self.source.switches.clear();
        from
    }

    /// The births that fall due between two moments of the step that began at `start`.
    #[inline(always)]
    fn due(&mut self, shared: &mut Shared, start: f64, [from, until]: [f64; 2]) -> Option<Series> {
        let source = &self.source;
        if !source.running || until <= from || self.design.ambient.is_some() || source.is_paused() {
            return None;
        }
        let [seconds, oldest, youngest] = [start, from, until].map(|moment| self.now - moment);
        let (design, setting) = (&self.design, &self.setting);
        let velocity = setting.moved * (seconds as f32).max(1e-12).recip();
        let by_distance = design.spacing.map_or(0.0, |spacing| {
            let spacing = spacing * setting.unit_of(&design.types[0]).x;
            if spacing > 0.0 { velocity.length() / spacing } else { 0.0 }
        });
        let rate = (f64::from(design.rate) + f64::from(by_distance)) * f64::from(self.flow());
        let (before, after) =
            (self.source.remainder, self.source.remainder + rate * (oldest - youngest));
        if !after.is_finite() {
            return None;
        }
        let due = (after + (rate * f64::from(TOLERANCE / 4.0)).min(0.5)) as i64;
        self.source.remainder = (after - due as f64).min(1.0);
        if due <= 0 {
            return None;
        }
        let due = due as u64;

        // No more than a pool's worth of births is worth working out, and the last matter most.
        let count = due.min(shared.budget.particles as u64);
        shared.count_lost(due - count);
        self.source.take_numbers(due - count);
        let first = self.source.take_numbers(count);
        let gap = rate.recip();
        let first_age = oldest - ((due - count + 1) as i64 as f64 - before) * gap;
        let trail = if design.local { Vec2::ZERO } else { velocity };
        let base = Newborn { number: first, ..self.newborn(velocity) };
        Some(Series { base, count: count as u32, oldest: first_age, gap, trail })
    }

    /// Gives birth to a series that has fallen due.
    #[inline(never)]
    pub(super) fn stream(&mut self, shared: &mut Shared, series: Series) {
        let share = |index| even_share(series.base.number.wrapping_add(index));
        self.bear(shared, self.design.own, series, share);
    }

    /// Emits `count` particles now. `velocity` is what they may inherit.
    pub fn burst(&mut self, shared: &mut Shared, count: u32, velocity: Vec2) {
        shared.ledger.clear();
        self.put_off(shared, 0.0);
        let (number, shift) = (self.source.take_numbers(count.into()), self.source.rng.unit());
        let first = Newborn { number, ..self.newborn(velocity) };
        self.bear_at_once(shared, self.design.own, count, shift, first);
        self.deliver_offspring(shared);
    }

    /// Shares `count` births among a brood's types as nearly by weight as whole numbers allow.
    pub(super) fn bear_at_once(
        &mut self,
        shared: &mut Shared,
        brood: Brood,
        count: u32,
        shift: f32,
        first: Newborn,
    ) {
        let mut allowed = count;
        if let Some((cap, when_full)) = self.design.cap.filter(|_| brood.types.start == 0) {
            let taken = if when_full == Overflow::DropNewest { self.own_live() } else { 0 };
            allowed = count.min(cap.saturating_sub(taken));
            shared.counts.capped += u64::from(count - allowed);
        }
        let kept = shared.allow(allowed as usize) as u32;
        let (shift, each) = (shift.clamp(0.01, 0.99), (kept as f32).recip());
        self.bear(shared, brood, Series::at_once(first, kept), |index| {
            (index as f32 + shift) * each
        });
    }

    /// A birth at the emitter, now.
    pub(super) fn newborn(&self, velocity: Vec2) -> Newborn {
        Newborn {
            number: 0,
            age: 0.0,
            position: self.setting.position - self.anchor(),
            height: self.setting.height,
            direction: self.setting.direction,
            velocity,
            entering: false,
        }
    }
}

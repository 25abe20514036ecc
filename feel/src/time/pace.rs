//! One update cut into stretches of constant speed, so that scaled time is an exact integral.

use std::ops::Range;

use super::{Clock, Time};
use crate::Target;

/// However many requests multiply, no clock runs faster.
const FASTEST: f64 = 1e9;

/// The speeds of the clocks that requests affect.
#[derive(Clone, Copy)]
pub(super) struct Scales {
    pub effects: f64,
    pub owner: f64,
    /// Real seconds ahead at which they may next change.
    until: f64,
}

impl Scales {
    pub const STILL: Self = Self { effects: 0.0, owner: 0.0, until: f64::INFINITY };

    #[inline]
    pub fn of(&self, clock: Clock) -> f64 {
        [self.effects, self.owner, 1.0][clock as usize]
    }
}

/// Part of an update in which no speed changes.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    seconds: f64,
    scales: Scales,
}

impl Stretch {
    /// The time that passes on `clock` in the first `real` seconds of `stretches`.
    pub fn scaled(stretches: &[Self], clock: Clock, mut real: f64) -> f64 {
        stretches.iter().fold(0.0, |scaled, stretch| {
            let inside = real.min(stretch.seconds);
            real -= inside;
            scaled + inside * stretch.scales.of(clock)
        })
    }

    /// The real seconds that it takes for `scaled` to pass on `clock`, or all of them.
    #[inline]
    pub fn real(stretches: &[Self], clock: Clock, mut scaled: f64) -> f64 {
        let mut real = 0.0;
        for stretch in stretches {
            let scale = stretch.scales.of(clock);
            // The margin keeps what ends as a freeze begins from waiting the freeze out.
            if scale > 0.0 && scaled <= stretch.seconds * scale + super::EPSILON {
                return real + (scaled / scale).clamp(0.0, stretch.seconds);
            }
            real += stretch.seconds;
            scaled -= stretch.seconds * scale;
        }
        real
    }
}

/// How one update passed for the world or for one target.
#[derive(Clone, Default)]
pub(crate) struct Pace {
    steps: [f64; 3],
    pub(super) stretches: Range<usize>,
}

impl Pace {
    #[inline]
    pub fn step(&self, clock: Clock) -> f64 {
        self.steps[clock as usize]
    }
}

impl Time {
    /// Notes the freezes of the update just measured, and forgets those over a second old.
    pub(super) fn note_freezes(&mut self) {
        for stretch in &self.stretches[self.world.stretches.clone()] {
            let span = self.running_time..self.running_time + stretch.seconds;
            self.running_time = span.end;
            match self.freezes.back_mut() {
                _ if stretch.scales.owner > 0.0 || stretch.scales.effects == 0.0 => {}
                Some(last) if last.end >= span.start => last.end = span.end,
                _ => self.freezes.push_back(span),
            }
        }
        while self.freezes.front().is_some_and(|span| span.end < self.running_time - 1.0) {
            self.freezes.pop_front();
        }
    }

    /// Real seconds so far, pauses aside.
    pub(crate) fn running_time(&self) -> f64 {
        self.running_time
    }

    /// When the world was last frozen, on that clock.
    pub(crate) fn last_frozen(&self) -> f64 {
        let last = self.freezes.back().map_or(f64::NEG_INFINITY, |span| span.end);
        if self.is_frozen() { self.running_time } else { last }
    }

    /// The share of the last second for which the world was frozen.
    pub(crate) fn frozen_share(&self) -> f64 {
        self.freezes.iter().map(|span| span.end - span.start.max(self.running_time - 1.0)).sum()
    }

    pub(super) fn measure(&mut self, target: Option<Target>, dt: f64) -> Pace {
        let first = self.stretches.len();
        let (mut ahead, mut effects, mut owner) = (0.0, 0.0, 0.0);
        while ahead < dt {
            let scales = if self.paused { Scales::STILL } else { self.scales(target, ahead) };
            // A change just short of the end waits for it, so that rounding leaks no sliver of time.
            let reaches_end = scales.until >= dt - 1e-8 || scales.until <= ahead;
            let end = if reaches_end { dt } else { scales.until };
            self.stretches.push(Stretch { seconds: end - ahead, scales });
            effects += (end - ahead) * scales.effects;
            owner += (end - ahead) * scales.owner;
            ahead = end;
        }
        Pace { steps: [effects, owner, dt], stretches: first..self.stretches.len() }
    }

    /// The speeds `ahead` real seconds from now, for the world or one target.
    pub(super) fn scales(&self, target: Option<Target>, ahead: f64) -> Scales {
        let own = target.and_then(|target| self.target_scales.get(&target)).unwrap_or(&1.0);
        let base = self.base_scale * own;
        let mut scales = Scales { effects: base, owner: base, until: f64::INFINITY };
        let requests_on = |scope: Option<Target>| {
            let first = self.order.partition_point(|entry| entry.0 < scope);
            &self.order[first..self.order.partition_point(|entry| entry.0 <= scope)]
        };
        let scopes = [requests_on(None), if target.is_some() { requests_on(target) } else { &[] }];
        for channel in scopes.iter().flat_map(|scope| scope.chunk_by(|a, b| a.1 == b.1)) {
            let mut frozen_until = None;
            // The strongest factor, and how long it lasts.
            let mut winner = (1.0, f64::INFINITY);
            for request in channel.iter().map(|entry| &self.requests[entry.2]) {
                let excluded = target.is_some_and(|target| request.excluded.contains(&target));
                if excluded || request.life.min(request.spent_at) - request.age <= ahead + 1e-12 {
                    continue;
                }
                let (factor, until) = request.factor_ahead(ahead);
                if request.factor.is_none() {
                    frozen_until = Some(frozen_until.map_or(until, |longest| until.max(longest)));
                } else if rank((factor, until)) > rank(winner) {
                    winner = (factor, until);
                }
                if request.ramp.is_some() {
                    scales.until = scales.until.min(until);
                }
            }
            scales.effects = (scales.effects * winner.0).min(FASTEST);
            scales.owner =
                if frozen_until.is_some() { 0.0 } else { (scales.owner * winner.0).min(FASTEST) };
            scales.until = scales.until.min(winner.1).min(frozen_until.unwrap_or(f64::INFINITY));
        }
        scales
    }
}

/// Furthest from 1 as a ratio, then the slower, then the longer lasting.
fn rank((factor, until): (f64, f64)) -> (f64, f64, f64) {
    (factor.max(1.0 / factor), -factor, until)
}

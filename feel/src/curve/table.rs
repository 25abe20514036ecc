//! Curves compiled to piecewise cubics, so that every easing costs the same few instructions.
//!
//! Choosing a formula per leaf would mispredict a branch on nearly every one.

use std::f64::consts::TAU;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::{Easing, Pulse};

/// A multiple of 22, so that the corners of the bounce easings fall between pieces.
const PIECES: usize = 88;

/// A formula whose table is further off than this is evaluated directly.
const TOLERANCE: f64 = 4e-6;

/// A function from 0..=1, before it is compiled.
#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Ease(Easing),
    /// `cos(2π·oscillations·x)·(1 − x)^decay`: a spring, a fade, or with both at 0 a constant.
    Damped {
        oscillations: f32,
        decay: f32,
    },
}

impl Formula {
    pub const ONE: Self = Self::Damped { oscillations: 0.0, decay: 0.0 };

    fn exact(&self, x: f64) -> f64 {
        match *self {
            Self::Ease(ref easing) => easing.exact(x),
            Self::Damped { oscillations, decay } => {
                (TAU * f64::from(oscillations) * x).cos() * (1.0 - x).max(0.0).powf(decay.into())
            }
        }
    }
}

/// Coefficients of each piece, then the value at 1 so that the end is exact.
struct Table([[f32; 4]; PIECES + 1]);

impl Table {
    fn fit(formula: &Formula) -> Option<Self> {
        let mut table = Self([[formula.exact(1.0) as f32, 0.0, 0.0, 0.0]; PIECES + 1]);
        for piece in 0..PIECES {
            let exact = |within: f64| formula.exact((piece as f64 + within) / PIECES as f64);
            // The cubic through the ends and the quarter points.
            let start = exact(0.0);
            let [a, b, c] = [0.25, 0.75, 1.0].map(|within| exact(within) - start);
            let linear = 8.0 * a - 8.0 / 3.0 * b + c;
            let cubic = (32.0 * (a - b) + 16.0 * c) / 3.0;
            table.0[piece] = [start, linear, c - linear - cubic, cubic].map(|term| term as f32);
            let close = |within: f64| {
                (f64::from(cubic_at(table.0[piece], within as f32)) - exact(within)).abs()
                    < TOLERANCE
            };
            if ![0.1, 0.5, 0.9].into_iter().all(close) {
                return None;
            }
        }
        Some(table)
    }
}

#[inline]
fn cubic_at([constant, linear, square, cubic]: [f32; 4], x: f32) -> f32 {
    (constant + linear * x) + (square + cubic * x) * (x * x)
}

/// Shares one table among all the leaves that use a formula.
#[derive(Default)]
pub(crate) struct Tables(FxHashMap<String, Weak<Table>>);

impl Tables {
    fn fitted(&mut self, formula: &Formula) -> Option<Arc<Table>> {
        if matches!(formula, Formula::Ease(easing) if easing.is_custom()) {
            return None;
        }
        let key = format!("{formula:?}");
        if let Some(table) = self.0.get(&key).and_then(Weak::upgrade) {
            return Some(table);
        }
        let table = Arc::new(Table::fit(formula)?);
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, table| table.strong_count() > 0);
        }
        self.0.insert(key, Arc::downgrade(&table));
        Some(table)
    }

    /// A curve that follows `formula` over `duration` seconds, or with `falling` one minus it.
    pub fn curve(&mut self, formula: Formula, duration: f32, falling: bool) -> Curve {
        let leg = self.leg(formula, 0.0, duration, falling);
        Curve { turn: f32::INFINITY, legs: [leg.clone(), leg] }
    }

    pub fn pulse(&mut self, pulse: &Pulse) -> Curve {
        let peak = pulse.peak_at * pulse.duration;
        let attack = Formula::Ease(pulse.attack_easing.clone());
        let release = Formula::Ease(pulse.release_easing.clone());
        Curve {
            turn: if pulse.peak_at < 1.0 { peak } else { f32::INFINITY },
            legs: [
                self.leg(attack, 0.0, peak, false),
                self.leg(release, peak, pulse.duration - peak, true),
            ],
        }
    }

    fn leg(&mut self, formula: Formula, start: f32, length: f32, falling: bool) -> Leg {
        let (base, gain) = if falling { (1.0, -1.0) } else { (0.0, 1.0) };
        // A leg with no length is at its end from the start.
        let (start, length) = if length > 1e-12 { (start, length) } else { (start - 2.0, 1.0) };
        let rate = PIECES as f32 / length;
        Leg { table: self.fitted(&formula), start, rate, base, gain, formula: Box::new(formula) }
    }
}

/// A level as a function of seconds: one leg up to `turn`, and another from there.
#[derive(Clone)]
pub(crate) struct Curve {
    turn: f32,
    legs: [Leg; 2],
}

#[derive(Clone)]
struct Leg {
    table: Option<Arc<Table>>,
    start: f32,
    /// Pieces a second.
    rate: f32,
    base: f32,
    gain: f32,
    formula: Box<Formula>,
}

impl Curve {
    #[inline(always)]
    pub fn at(&self, seconds: f32) -> f32 {
        let leg = &self.legs[usize::from(seconds >= self.turn)];
        let pieces = (seconds - leg.start) * leg.rate;
        // Plain comparisons compile to one instruction each, which `clamp` does not.
        let pieces = if pieces > 0.0 { pieces } else { 0.0 };
        let pieces = if pieces < PIECES as f32 { pieces } else { PIECES as f32 };
        let height = match &leg.table {
            Some(table) => {
                let piece = (pieces as u8).min(PIECES as u8);
                cubic_at(table.0[usize::from(piece)], pieces - f32::from(piece))
            }
            None => leg.untabled(pieces),
        };
        leg.base + leg.gain * height
    }
}

impl Leg {
    #[inline(never)]
    fn untabled(&self, pieces: f32) -> f32 {
        self.formula.exact(f64::from(pieces) / PIECES as f64) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::curve::pulse;

    #[test]
    fn every_pulse_stays_within_a_hundred_thousandth_of_its_formula() {
        let bezier = ("bezier", Easing::Bezier([0.25, 0.1, 0.25, 1.0]));
        for (name, easing) in Easing::NAMED.iter().chain([&bezier]) {
            for peak_at in [0.0, 0.25, 1.0] {
                let pulse = pulse().duration(2.0).peak_at(peak_at);
                let pulse = pulse.attack_easing(easing.clone()).release_easing(easing.clone());
                let curve = Tables::default().pulse(&pulse);
                for progress in (0..=1024).map(|step| step as f32 / 1024.0) {
                    let error = (curve.at(progress * 2.0) - pulse.at(progress)).abs();
                    // The circular easings are vertical somewhere, which magnifies rounding.
                    let allowed = if name.ends_with("circ") { 1e-3 } else { 1e-5 };
                    assert!(error < allowed, "{name}, peak {peak_at}, at {progress}: {error}");
                }
            }
        }
    }

    #[test]
    fn only_the_circular_easings_go_without_a_table() {
        for (name, easing) in Easing::NAMED {
            let fitted = Table::fit(&Formula::Ease(easing.clone())).is_some();
            assert_eq!(fitted, !name.ends_with("circ"), "{name}");
        }
    }
}

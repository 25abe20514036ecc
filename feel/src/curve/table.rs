//! Curves compiled to piecewise cubics, so that every easing costs the same few instructions.
//!
//! Choosing a formula per leaf would mispredict a branch on nearly every one.

use std::f64::consts::TAU;
use std::ops::{Add, Mul};
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use wide::f32x4;

use super::{Easing, Pulse};

/// The numbers of pieces to try. Multiples of 22 put the bounce easings' corners between pieces.
const PIECES: [usize; 7] = [1, 2, 8, 22, 44, 88, 352];

/// A formula that no table follows this closely is evaluated directly.
const TOLERANCE: f64 = 2e-6;

/// A function from 0..=1, before it is compiled.
#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Ease(Easing),
    /// One minus the easing.
    Fall(Easing),
    /// `cos(2π·oscillations·x)·(1 − x)^decay`: a spring, a fade, or with both at 0 a constant.
    Damped {
        oscillations: f32,
        decay: f32,
    },
}

/// The coefficients of one piece, from the constant up.
type Cubic = [f32; 4];

impl Formula {
    pub const ONE: Self = Self::Damped { oscillations: 0.0, decay: 0.0 };

    fn exact(&self, x: f64) -> f64 {
        match *self {
            Self::Ease(ref easing) => easing.exact(x),
            Self::Fall(ref easing) => 1.0 - easing.exact(x),
            Self::Damped { oscillations, decay } => {
                let x = x.clamp(0.0, 1.0);
                (TAU * f64::from(oscillations) * x).cos() * (1.0 - x).powf(decay.into())
            }
        }
    }

    /// The fewest even pieces that follow the formula.
    fn fit(&self) -> Option<Vec<Cubic>> {
        PIECES
            .into_iter()
            .find_map(|count| (0..count).map(|piece| self.fit_piece(piece, count)).collect())
    }

    /// The cubic through the piece's ends and quarter points, if it is close in between.
    fn fit_piece(&self, piece: usize, count: usize) -> Option<Cubic> {
        let exact = |within: f64| self.exact((piece as f64 + within) / count as f64);
        let start = exact(0.0);
        let [a, b, c] = [0.25, 0.75, 1.0].map(|within| exact(within) - start);
        let linear = 8.0 * a - 8.0 / 3.0 * b + c;
        let cubic = (32.0 * (a - b) + 16.0 * c) / 3.0;
        let terms = [start, linear, c - linear - cubic, cubic].map(|term| term as f32);
        // Odd places, so that no whole number of swings can hide between them.
        let close = |within: f64| {
            (f64::from(cubic_at(terms, within as f32)) - exact(within)).abs() < TOLERANCE
        };
        [0.0937, 0.5113, 0.8971].into_iter().all(close).then_some(terms)
    }
}

#[inline(always)]
fn cubic_at<N: Copy + Add<Output = N> + Mul<Output = N>>(
    [constant, linear, square, cubic]: [N; 4],
    x: N,
) -> N {
    constant + x * linear + x * x * (square + x * cubic)
}

/// Shares one table among all the leaves that follow the same formulas.
#[derive(Default)]
pub(crate) struct Tables(FxHashMap<String, (Weak<[Cubic]>, usize)>);

impl Tables {
    /// A curve that follows `formula` for `seconds`, and then keeps its last value.
    pub fn curve(&mut self, formula: Formula, seconds: f32) -> Curve {
        self.join([(Formula::ONE, 0.0), (formula, seconds)])
    }

    pub fn pulse(&mut self, pulse: &Pulse) -> Curve {
        let peak = pulse.peak_at * pulse.duration;
        let rise = Formula::Ease(pulse.attack_easing.clone());
        match pulse.peak_at {
            1.0 => self.curve(rise, peak),
            _ => self.join([
                (rise, peak),
                (Formula::Fall(pulse.release_easing.clone()), pulse.duration - peak),
            ]),
        }
    }

    fn join(&mut self, legs: [(Formula, f32); 2]) -> Curve {
        let legs =
            legs.map(|(formula, seconds)| (formula, if seconds > 1e-12 { seconds } else { 0.0 }));
        let (pieces, first_count) = self.table(&legs).unwrap_or_default();
        let second_count = pieces.len().saturating_sub(first_count + 1);
        let rate =
            |count: usize, seconds: f32| if count == 0 { 0.0 } else { count as f32 / seconds };
        let [turn, rest] = [legs[0].1, legs[1].1];
        let timing =
            [rate(first_count, turn), rate(second_count, rest), turn, first_count as f32].into();
        Curve { timing, pieces, legs: Box::new(legs) }
    }

    /// The pieces of each leg that takes time, then one that holds the last value exactly; and how
    /// many belong to the first leg.
    fn table(&mut self, legs: &[(Formula, f32); 2]) -> Option<(Arc<[Cubic]>, usize)> {
        let key =
            format!("{:?}", legs.each_ref().map(|(formula, seconds)| (formula, *seconds > 0.0)));
        if let Some((table, first_count)) = self.0.get(&key)
            && let Some(table) = table.upgrade()
        {
            return Some((table, *first_count));
        }
        let fit = |(formula, seconds): &(Formula, f32)| {
            if *seconds > 0.0 { formula.fit() } else { Some(Vec::new()) }
        };
        let (first, second) = (fit(&legs[0])?, fit(&legs[1])?);
        let last = [legs[1].0.exact(1.0) as f32, 0.0, 0.0, 0.0];
        let table: Arc<[Cubic]> = [&first[..], &second, &[last]].concat().into();
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, (table, _)| table.strong_count() > 0);
        }
        self.0.insert(key, (Arc::downgrade(&table), first.len()));
        Some((table, first.len()))
    }
}

/// A level as a function of seconds: one leg, and then another.
#[derive(Clone)]
pub(crate) struct Curve {
    /// Pieces a second in the first leg and in the second, when the first ends, and its pieces.
    timing: f32x4,
    /// Empty if a formula cannot be tabulated.
    pieces: Arc<[Cubic]>,
    legs: Box<[(Formula, f32); 2]>,
}

/// For each of four curves: a piece, the share of the way through it, and the seconds that led there.
#[derive(Clone, Copy, Default)]
pub(crate) struct Places {
    indices: [i32; 4],
    x: f32x4,
    seconds: [f32; 4],
}

impl Curve {
    pub fn at(&self, seconds: f32) -> f32 {
        Self::levels([self; 4], &Self::locate([self; 4], [seconds; 4]))[0]
    }

    /// Where each of four curves is at its own time.
    #[inline(always)]
    pub fn locate(curves: [&Self; 4], seconds: [f32; 4]) -> Places {
        let [first_rate, second_rate, turn, first_count] =
            f32x4::transpose(curves.map(|curve| curve.timing));
        let time = f32x4::from(seconds).fast_max(f32x4::ZERO);
        let place = (time * first_rate).fast_min(first_count)
            + ((time - turn) * second_rate).fast_max(f32x4::ZERO);
        // Anywhere past the end is in the last piece, which is constant.
        let place = place.fast_min(f32x4::splat(4096.0));
        let whole = place.fast_trunc_int();
        Places { indices: whole.to_array(), x: place - whole.round_float(), seconds }
    }

    /// The levels of four curves at the places that they have been [located](Self::locate) at.
    #[inline(always)]
    pub fn levels(curves: [&Self; 4], Places { indices, x, seconds }: &Places) -> [f32; 4] {
        let piece = |lane: usize| {
            let pieces = &*curves[lane].pieces;
            match pieces.len().checked_sub(1) {
                Some(last) => f32x4::from(pieces[last.min(indices[lane] as u32 as usize)]),
                None => f32x4::from([curves[lane].untabled(seconds[lane]), 0.0, 0.0, 0.0]),
            }
        };
        cubic_at(f32x4::transpose([piece(0), piece(1), piece(2), piece(3)]), *x).to_array()
    }

    #[cold]
    #[inline(never)]
    fn untabled(&self, seconds: f32) -> f32 {
        let (seconds, turn) = (seconds.max(0.0), self.legs[0].1);
        let (leg, into) = if seconds < turn { (0, seconds) } else { (1, seconds - turn) };
        let (formula, length) = &self.legs[leg];
        formula.exact(if *length > 0.0 { f64::from(into / length) } else { 1.0 }) as f32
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
            let fitted = Formula::Ease(easing.clone()).fit().is_some();
            assert_eq!(fitted, !name.ends_with("circ"), "{name}");
        }
    }
}

//! Births that are yet to be launched: alone, in a series, and four to a vector.

use feel::Vec2;
use wide::{f32x4, u32x4};

use crate::lanes::{LANES, Vectors, all};

/// The circumstances of one birth.
#[derive(Clone, Copy)]
pub struct Newborn {
    /// What its seed is made from.
    pub number: u32,
    /// Seconds from its birth to the end of the step.
    pub age: f32,
    pub position: Vec2,
    /// In authored pixels.
    pub height: f32,
    /// In the authored axes. Zero is every way.
    pub direction: Vec2,
    /// What it may inherit.
    pub velocity: Vec2,
    /// It comes in over an edge of the view, and not at `position`.
    pub entering: bool,
}

/// Births at even intervals, with numbers that count up, from an emitter that moves steadily.
#[derive(Clone, Copy)]
pub struct Series {
    /// The first's number, and where the emitter is at the end of the step.
    pub base: Newborn,
    pub count: u32,
    /// The age of the first, and the seconds from each to the next.
    pub oldest: f64,
    pub gap: f64,
    /// The emitter's velocity, if births are left behind it.
    pub trail: Vec2,
}

impl Series {
    /// `count` births like `first`.
    #[inline(always)]
    pub fn at_once(first: Newborn, count: u32) -> Self {
        Self { base: first, count, oldest: first.age.into(), gap: 0.0, trail: Vec2::ZERO }
    }

    #[inline(always)]
    fn age(&self, index: u32) -> f32 {
        ((self.oldest - f64::from(index) * self.gap) as f32).max(0.0)
    }

    #[inline(always)]
    pub fn at(&self, index: u32) -> Newborn {
        let (number, age) = (self.base.number.wrapping_add(index), self.age(index));
        Newborn { number, age, position: self.base.position - self.trail * age, ..self.base }
    }

    /// The births from `first` on.
    #[inline(always)]
    pub(super) fn litter(&self, first: u32) -> Litter {
        let newborn = Newborn { number: self.base.number.wrapping_add(first), ..self.base };
        let alike = Litter::alike(newborn, LANES.min((self.count - first) as usize));
        let later = f32x4::from([0.0, 1.0, 2.0, 3.0]) * all((self.gap as f32).min(1e30));
        let age = (all(self.age(first)) - later).fast_max(all(0.0));
        Litter { age, position: alike.position - Vectors::all(self.trail) * age, ..alike }
    }
}

/// Up to four [`Newborn`]s of one type.
#[derive(Clone, Copy, Default)]
pub(super) struct Litter {
    pub count: usize,
    pub entering: u32,
    pub numbers: u32x4,
    pub age: f32x4,
    pub position: Vectors,
    pub height: f32x4,
    pub direction: Vectors,
    pub velocity: Vectors,
}

impl Litter {
    /// `count` births that differ only in their numbers, which count up from `first`'s.
    #[inline(always)]
    fn alike(first: Newborn, count: usize) -> Self {
        Self {
            count,
            entering: first.entering.into(),
            numbers: u32x4::splat(first.number) + u32x4::from([0, 1, 2, 3]),
            age: all(first.age),
            position: Vectors::all(first.position),
            height: all(first.height),
            direction: Vectors::all(first.direction),
            velocity: Vectors::all(first.velocity),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, newborn: Newborn) {
        // Whole vectors can be read back sooner than single lanes.
        if self.count == 0 {
            return *self = Self::alike(newborn, 1);
        }
        let lane = self.count % LANES;
        self.count += 1;
        self.entering |= u32::from(newborn.entering) << lane;
        self.numbers.as_mut_array()[lane] = newborn.number;
        self.age.as_mut_array()[lane] = newborn.age;
        self.position.set(lane, newborn.position);
        self.height.as_mut_array()[lane] = newborn.height;
        self.direction.set(lane, newborn.direction);
        self.velocity.set(lane, newborn.velocity);
    }
}

//! The trapezoidal state-variable filter, after Andrew Simper. It stays stable while it is swept.

use std::f32::consts::{PI, SQRT_2};

pub(crate) struct Coefficients {
    damping: f32,
    a1: f32,
    a2: f32,
    a3: f32,
}

impl Coefficients {
    /// `cutoff` is a share of the sample rate. With no `resonance` the response is flat.
    pub fn new(cutoff: f32, resonance: f32) -> Self {
        let g = (PI * cutoff.clamp(1e-5, 0.45)).tan();
        let damping = SQRT_2 * (1.0 - 0.97 * resonance);
        let a1 = 1.0 / (1.0 + g * (g + damping));
        Self { damping, a1, a2: g * a1, a3: g * g * a1 }
    }
}

#[derive(Default)]
pub(crate) struct StateVariable {
    band: f32,
    low: f32,
}

pub(crate) struct Passed {
    pub low: f32,
    pub band: f32,
    pub high: f32,
}

impl StateVariable {
    #[inline]
    pub fn next(&mut self, input: f32, coefficients: &Coefficients) -> Passed {
        let Coefficients { damping, a1, a2, a3 } = *coefficients;
        let excess = input - self.low;
        let band = a1 * self.band + a2 * excess;
        let low = self.low + a2 * self.band + a3 * excess;
        (self.band, self.low) = (2.0 * band - self.band, 2.0 * low - self.low);
        Passed { low, band, high: input - damping * band - low }
    }

    /// Rounds a ring that has died away to zero, before it reaches the slow subnormal numbers.
    #[inline]
    pub fn settle(&mut self) {
        if self.band.abs() + self.low.abs() < 1e-12 {
            *self = Self::default();
        }
    }
}

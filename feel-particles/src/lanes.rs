//! Arithmetic on four particles at once.

use bytemuck::cast;
use feel::{Interval, Vec2, vec2};
use wide::{f32x4, i8x16, i16x8, i16x16, i32x4, i32x8, u32x4};

pub const LANES: usize = 4;

#[inline(always)]
pub fn all(value: f32) -> f32x4 {
    f32x4::splat(value)
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize % 32)?;
        mask &= mask - 1;
        Some(bit)
    })
}

/// A bit for each lane of eight masks, the first lowest.
#[inline(always)]
pub fn bitmask_of(masks: [f32x4; 8]) -> u32 {
    let eights = cast::<_, [i32x8; 4]>(masks).map(i16x8::from_i32x8_saturate);
    let [low, high] = cast::<_, [i16x16; 2]>(eights).map(i8x16::from_i16x16_saturate);
    low.to_bitmask() | high.to_bitmask() << 16
}

/// Four vectors.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vectors {
    pub x: f32x4,
    pub y: f32x4,
}

impl Vectors {
    #[inline(always)]
    pub fn all(vector: Vec2) -> Self {
        Self { x: all(vector.x), y: all(vector.y) }
    }

    /// Unit vectors at these radians from +x toward +y.
    #[inline(always)]
    pub fn heading(radians: f32x4) -> Self {
        let turns = radians * all(1.0 / std::f32::consts::TAU);
        let near = turns - f32x4::from_i32x4(turns.fast_round_int());
        let away = near.abs().fast_min(all(0.5));
        let y = quarter_sine(away.fast_min(all(0.5) - away).copysign(near));
        Self { x: quarter_sine(all(0.25) - away), y }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec2 {
        vec2(self.x.as_array()[lane], self.y.as_array()[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: Vec2) {
        self.x.as_mut_array()[lane] = vector.x;
        self.y.as_mut_array()[lane] = vector.y;
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn length(self) -> f32x4 {
        self.dot(self).sqrt()
    }

    /// Of length 1, or 0 if it has none.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * (all(1.0) / self.length().fast_max(all(1e-12)))
    }

    /// `self` in the lanes that `mask` picks, and `other` in the rest.
    #[inline(always)]
    pub fn or(self, mask: f32x4, other: Self) -> Self {
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y) }
    }
}

macro_rules! operators {
    ($($trait:ident::$method:ident($other:ident: $type:ty) $x:expr, $y:expr;)*) => {$(
        impl std::ops::$trait<$type> for Vectors {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $type) -> Self {
                Self { x: self.x.$method($x), y: self.y.$method($y) }
            }
        }
    )*};
}

operators! {
    Add::add(other: Vectors) other.x, other.y;
    Sub::sub(other: Vectors) other.x, other.y;
    Mul::mul(factor: f32x4) factor, factor;
    Mul::mul(factors: Vec2) all(factors.x), all(factors.y);
}

/// The sine of so many whole turns, to within 0.000002.
#[inline(always)]
pub fn sine(turns: f32x4) -> f32x4 {
    let near = turns - f32x4::from_i32x4(turns.fast_round_int());
    quarter_sine(near.abs().fast_min(all(0.5) - near.abs()).fast_max(all(0.0)).copysign(near))
}

/// As [`sine`], for up to a quarter of a turn either way.
#[inline(always)]
fn quarter_sine(x: f32x4) -> f32x4 {
    let square = x * x;
    let (low, high) =
        (all(6.283_164) - square * all(41.337_14), all(81.340_77) - square * all(70.993_43));
    x * (low + square * square * high)
}

/// Radians from +x toward +y, to within 0.0002. It is 0 for a vector of no length.
#[inline(always)]
pub fn angle(Vectors { x, y }: Vectors) -> f32x4 {
    let (across, down) = (x.abs(), y.abs());
    let slope = across.fast_min(down) / across.fast_max(down).fast_max(all(1e-6));
    let square = slope * slope;
    let octant = slope
        * (all(0.999_213_8)
            + square
                * (all(-0.321_175) + square * (all(0.146_264_5) + square * all(-0.038_986_5))));
    let quadrant =
        down.simd_gt(across.fast_max(all(1e-6))).select(f32x4::FRAC_PI_2 - octant, octant);
    x.simd_lt(all(0.0)).select(f32x4::PI - quadrant, quadrant).copysign(y)
}

/// What each of a particle's random numbers is for. A particle keeps only its seed, and makes the
/// number again whenever it is needed.
#[derive(Clone, Copy)]
pub enum Draw {
    Life,
    Across,
    Along,
    Cone,
    Speed,
    Outward,
    JitterX,
    JitterY,
    Height,
    Rise,
    Size,
    EndSize,
    Rotation,
    Spin,
    Radial,
    Tangential,
    Delay,
    Radius,
    EndRadius,
    OrbitSpeed,
    OrbitAngle,
    Picture,
    Frame,
    Palette,
    Amplitude,
    Frequency,
    Phase,
    Stray,
    EndStray,
}

/// Four particles' seeds.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Seeds(pub u32x4);

impl Seeds {
    /// For each draw, two large odd factors: one for each half of a seed.
    const FACTORS: [u32; 32] = {
        let mut factors = [0x9e37_79b9u32; 32];
        let mut index = 0;
        while index < factors.len() {
            let bits = factors[index.saturating_sub(1)].wrapping_mul(0xadb4_a92d).wrapping_add(1);
            factors[index] = (bits ^ bits >> 13) & 0x7fff_7fff | 0x2001_2001;
            index += 1;
        }
        factors
    };

    /// Seeds that look unrelated even if `numbers` count up. The hash is Wellons's `lowbias32`.
    #[inline(always)]
    pub fn scrambled(numbers: u32x4) -> Self {
        let bits = (numbers ^ (numbers >> 16u32)) * u32x4::splat(0x7feb_352d);
        let bits = (bits ^ (bits >> 15u32)) * u32x4::splat(0x846c_a68b);
        Self(bits ^ (bits >> 16u32))
    }

    /// Fresh seeds for the item at `index` of a list, such as a sway.
    #[inline(always)]
    pub fn branch(self, index: usize) -> Self {
        let bits = self.0 + u32x4::splat((index as u32).wrapping_add(1).wrapping_mul(0x9e37_79b9));
        let bits: u32x4 = cast(cast::<_, i16x8>(bits ^ (bits >> 13u32)) * i16x8::splat(0x6b2d));
        Self(bits ^ (bits >> 9u32))
    }

    /// From 0 up to, but never reaching, 1.
    #[inline(always)]
    pub fn unit(self, draw: Draw) -> f32x4 {
        // One instruction everywhere, which a 32-bit product is not.
        let bits = cast::<_, i16x8>(self.0).dot(cast(u32x4::splat(Self::FACTORS[draw as usize])));
        let from_one_to_two = bits & i32x4::splat((1 << 23) - 1) | cast::<_, i32x4>(all(1.0));
        cast::<_, f32x4>(from_one_to_two) - all(1.0)
    }

    /// From -1 to 1.
    #[inline(always)]
    pub fn signed(self, draw: Draw) -> f32x4 {
        self.unit(draw) * all(2.0) - all(1.0)
    }

    #[inline(always)]
    pub fn within(self, draw: Draw, Interval { min, max }: Interval) -> f32x4 {
        if min == max { all(min) } else { all(min) + all(max - min) * self.unit(draw) }
    }

    /// Whole numbers below `count`, which is at least 1.
    #[inline(always)]
    pub fn below(self, draw: Draw, count: usize) -> [usize; LANES] {
        indices(self.unit(draw) * all(count as f32), count)
    }
}

/// `values` rounded down, and kept below `count`, which is at least 1.
#[inline(always)]
pub fn indices(values: f32x4, count: usize) -> [usize; LANES] {
    let [a, b, c, d] = values.fast_trunc_int().cast_unsigned().to_array();
    let last = count - 1;
    [(a as usize).min(last), (b as usize).min(last), (c as usize).min(last), (d as usize).min(last)]
}

/// The exact effect of a span of time on a body with drag and a constant acceleration.
#[derive(Clone, Copy)]
pub struct Span {
    /// The share of the velocity that is left.
    pub decay: f32x4,
    /// The way travelled for each unit of velocity, and the velocity gained for each of acceleration.
    pub reach: f32x4,
    /// The way travelled for each unit of acceleration.
    pub fall: f32x4,
}

impl Span {
    #[inline(always)]
    pub fn new(drag: f32, seconds: f32x4) -> Self {
        let (one, x) = (all(1.0), all(drag) * seconds);
        // The series of (e^-x - 1 + x) / x², whose direct form cancels when x is small.
        let tail = all(1.0 / 24.0) - x * all(1.0 / 120.0) + x * x * all(1.0 / 720.0);
        let mut second = all(0.5) - x * all(1.0 / 6.0) + x * x * tail;
        let mut first = one - x * second;
        let mut decay = one - x * first;
        let large = x.abs().simd_gt(all(0.25));
        if large.any() {
            decay = large.select((-x).fast_max(all(-60.0)).fast_min(all(60.0)).exp(), decay);
            first = large.select((one - decay) / x, first);
            second = large.select((one - first) / x, second);
        }
        Self { decay, reach: first * seconds, fall: second * seconds * seconds }
    }

    /// What an acceleration adds to the position and to the velocity.
    #[inline(always)]
    pub fn push(&self, acceleration: Vectors) -> [Vectors; 2] {
        // The speck keeps a velocity that dies away from turning subnormal, which is slow.
        [acceleration * self.fall, acceleration * self.reach + Vectors::all(Vec2::splat(1e-25))]
    }

    #[inline(always)]
    pub fn carry(&self, position: &mut Vectors, velocity: &mut Vectors, push: [Vectors; 2]) {
        *position = *position + (*velocity * self.reach + push[0]);
        *velocity = *velocity * self.decay + push[1];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sine_is_close_over_many_turns() {
        for step in -4000..4000 {
            let turns = step as f32 / 997.0;
            let exact = (f64::from(turns) * std::f64::consts::TAU).sin();
            assert!((f64::from(sine(all(turns)).as_array()[0]) - exact).abs() < 2e-6, "{turns}");
        }
    }

    #[test]
    fn the_angle_is_close_all_round() {
        for step in -314..=314 {
            let radians = step as f32 / 100.0;
            let found = angle(Vectors::all(Vec2::from_angle(radians) * 7.0)).as_array()[0];
            assert!((found - radians).abs() < 2e-4, "{radians}");
        }
    }

    #[test]
    fn a_span_matches_the_closed_form_on_both_sides_of_the_series() {
        for drag in [-3.0f32, 0.01, 2.4, 2.6, 40.0] {
            let span = Span::new(drag, all(0.1));
            let (k, decay) = (f64::from(drag), (-f64::from(drag) * 0.1).exp());
            let reach = (1.0 - decay) / k;
            for (found, exact) in
                [(span.decay, decay), (span.reach, reach), (span.fall, (0.1 - reach) / k)]
            {
                assert!((f64::from(found.as_array()[0]) / exact - 1.0).abs() < 1e-5, "drag {drag}");
            }
        }
    }

    #[test]
    fn any_two_draws_of_a_particle_fill_their_square_evenly() {
        for other in [Draw::Across, Draw::Cone, Draw::Size, Draw::EndStray] {
            let mut cells = [0; 64];
            for first in (0..25_600).step_by(LANES) {
                let seeds = Seeds::scrambled(u32x4::from([0, 1, 2, 3]) + u32x4::splat(first));
                let pairs = seeds.below(Draw::Life, 8).into_iter().zip(seeds.below(other, 8));
                pairs.for_each(|(row, column)| cells[row * 8 + column] += 1);
            }
            assert!(cells.iter().all(|count| (320..480).contains(count)), "{cells:?}");
        }
    }
}

//! Seeded random streams: SplitMix64, by Steele, Lea and Flood.

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// A small seeded generator. The same seed gives the same numbers on every platform.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(u64);

impl Rng {
    /// The stream that `seed` names.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        scramble(self.0)
    }

    /// A number from 0 up to, but never reaching, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        unit(self.bits())
    }

    /// A number between `min` and `max`.
    #[inline]
    pub fn between(&mut self, min: f32, max: f32) -> f32 {
        min + (max - min) * self.unit()
    }

    /// A whole number below `count`, or 0 if `count` is 0.
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        (((self.bits() >> 32) * u64::from(count)) >> 32) as u32
    }
}

/// The seed of the sub-stream of `seed` that `branch` names.
#[inline]
pub fn derive(seed: u64, branch: u64) -> u64 {
    scramble(seed.wrapping_add(branch.wrapping_add(1).wrapping_mul(GOLDEN_GAMMA)))
}

#[inline]
pub(crate) fn unit(bits: u64) -> f32 {
    (bits >> 40) as i32 as f32 / (1 << 24) as f32
}

#[inline]
fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_splitmix64() {
        assert_eq!(Rng::new(0).bits(), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn unit_draws_stay_below_one() {
        assert!(unit(u64::MAX) < 1.0);
        assert_eq!(unit(0), 0.0);
    }
}

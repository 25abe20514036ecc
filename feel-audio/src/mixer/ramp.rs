//! A number that moves to its target in a straight line, and arrives exactly.

pub(super) struct Ramp {
    value: f32,
    target: f32,
    seconds_left: f32,
}

/// A ramp's way through one block.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub from: f32,
    pub to: f32,
}

impl Ramp {
    pub fn at(value: f32) -> Self {
        Self { value, target: value, seconds_left: 0.0 }
    }

    pub fn aim(&mut self, target: f32, seconds: f32) {
        if seconds == 0.0 {
            *self = Self::at(target);
        } else if target != self.target {
            (self.target, self.seconds_left) = (target, seconds);
        }
    }

    /// Aims at `target`, unless it will be there sooner anyway.
    pub fn hasten(&mut self, target: f32, seconds: f32) {
        self.aim(target, seconds);
        self.seconds_left = self.seconds_left.min(seconds);
    }

    pub fn has_arrived(&self) -> bool {
        self.value == self.target
    }

    pub fn rests_at(&self, value: f32) -> bool {
        self.has_arrived() && self.value == value
    }

    pub fn advance(&mut self, seconds: f32) -> Span {
        let from = self.value;
        if seconds < self.seconds_left {
            self.value += (self.target - from) * seconds / self.seconds_left;
            self.seconds_left -= seconds;
        } else {
            *self = Self::at(self.target);
        }
        Span { from, to: self.value }
    }
}

impl Span {
    /// The value at each of `count` frames.
    #[inline]
    pub fn steps(self, count: usize) -> impl Iterator<Item = f32> {
        let step = (self.to - self.from) / count as f32;
        (1..count as i32 + 1).map(move |index| self.from + step * index as f32)
    }
}

impl std::ops::Mul for Span {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { from: self.from * other.from, to: self.to * other.to }
    }
}

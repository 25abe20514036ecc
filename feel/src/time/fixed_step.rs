//! Fixed steps of game time, for physics.

use super::EPSILON;

/// One update runs no more steps than this. The rest of its time is dropped.
const MOST_STEPS: f64 = 1024.0;

/// Cuts game time into equal steps. There are none during a freeze, and fewer in slow motion.
///
/// ```
/// # let mut player = feel::Player::new();
/// # let (mut height, speed) = (0.0, 60.0);
/// player.update(0.05);
/// for step in player.time().fixed().steps() {
///     height += speed * step;
/// }
/// assert!((height - 3.0_f32).abs() < 1e-5);
/// ```
#[derive(Clone, Debug)]
pub struct FixedStep {
    step: f64,
    banked: f64,
    due: usize,
    elapsed: f64,
}

impl FixedStep {
    pub(super) fn new(step: f64) -> Self {
        Self { step, banked: 0.0, due: 0, elapsed: 0.0 }
    }

    pub(super) fn set_step(&mut self, seconds: f32) {
        self.step = seconds.into();
    }

    pub(super) fn advance(&mut self, game_dt: f64) {
        self.banked += game_dt;
        let tolerance = if game_dt > 0.0 { EPSILON.min(self.step / 2.0) } else { 0.0 };
        let steps = ((self.banked + tolerance) / self.step).floor().max(0.0);
        self.banked -= steps * self.step;
        self.due = steps.min(MOST_STEPS) as usize;
        self.elapsed += self.due as f64 * self.step;
    }

    /// The length of each step that the last update paid for, 1,024 at most. It holds no borrow.
    pub fn steps(&self) -> std::iter::RepeatN<f32> {
        std::iter::repeat_n(self.step as f32, self.due)
    }

    /// How far game time is into the next step, from 0 to 1, for drawing between two states.
    pub fn blend(&self) -> f32 {
        (self.banked / self.step).clamp(0.0, 1.0) as f32
    }

    /// The game time that all the steps so far add up to.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }
}

//! A look-ahead limiter: it turns the mix down just before a peak, so no wave is ever flattened.

use kira::Frame;

/// Short of full scale, to leave room for the peaks between samples.
const CEILING: f32 = 0.95;

/// The gain is a straight line across each span of this many frames. The delay is two spans.
const SPAN: usize = 32;

/// The gain stays down for a wave of 40 Hz, so that it does not follow a bass note's own swings.
const HOLD_SECONDS: f32 = 0.025;

const RECOVERY_SECONDS: f32 = 0.12;

pub(super) struct Limiter {
    delayed: [Frame; 2 * SPAN],
    cursor: usize,
    /// The peak of the span that is coming in, and of the one before it.
    peaks: [f32; 2],
    /// The gain at each end of the span that is going out.
    from: f32,
    to: f32,
    hold_left: f32,
}

impl Limiter {
    pub fn new() -> Self {
        let delayed = [Frame::ZERO; 2 * SPAN];
        Self { delayed, cursor: 0, peaks: [0.0; 2], from: 1.0, to: 1.0, hold_left: 0.0 }
    }

    pub fn process(&mut self, frames: &mut [Frame], dt: f64) {
        for frame in frames {
            self.peaks[0] = self.peaks[0].max(frame.left.abs()).max(frame.right.abs());
            let share = (self.cursor % SPAN) as f32 / SPAN as f32;
            let gain = self.from + (self.to - self.from) * share;
            *frame = std::mem::replace(&mut self.delayed[self.cursor], *frame) * gain;
            self.cursor = (self.cursor + 1) % (2 * SPAN);
            if self.cursor.is_multiple_of(SPAN) {
                self.next_span(SPAN as f32 * dt as f32);
            }
        }
    }

    /// Both ends of a span's gain suit its peak, so every frame between them does too.
    fn next_span(&mut self, seconds: f32) {
        let allowed = CEILING / self.peaks[0].max(self.peaks[1]).max(CEILING);
        self.from = self.to;
        if allowed <= self.to {
            (self.to, self.hold_left) = (allowed, HOLD_SECONDS);
        } else if self.hold_left > 0.0 {
            self.hold_left -= seconds;
        } else {
            // Aiming a little past 1 makes it arrive there.
            self.to = allowed.min(self.to + (1.02 - self.to) * seconds / RECOVERY_SECONDS);
        }
        self.peaks = [0.0, self.peaks[0]];
    }
}

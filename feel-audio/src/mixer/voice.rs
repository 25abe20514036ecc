//! One recording on its way to the output.

use std::sync::Arc;

use kira::{Frame, Panning, interpolate_frame};

use super::SMOOTHING_SECONDS;
use super::ramp::Ramp;
use crate::command::{Mix, VoiceKey};
use crate::recording::{Origin, Recording};

/// The quickest start or stop in mid-wave that makes no click.
const DECLICK_SECONDS: f32 = 0.006;

/// How long the pitch takes to follow a change of speed.
const GLIDE_SECONDS: f32 = 0.05;

/// A recording's last frames are faded, in case it was cut off in mid-wave.
const CLOSING_FRAMES: f32 = 96.0;

pub(super) struct Voice {
    pub key: VoiceKey,
    pub channel: usize,
    recording: Arc<Recording>,
    looped: bool,
    /// In frames of the recording.
    position: f64,
    left: Ramp,
    right: Ramp,
    rate: Ramp,
    /// Closed while it is paused.
    gate: Ramp,
    /// Falls to 0 once it is stopped.
    fade: Ramp,
    has_sounded: bool,
}

impl Voice {
    pub fn new(
        key: VoiceKey,
        recording: Arc<Recording>,
        channel: usize,
        looped: bool,
        from: f64,
        mix: Mix,
    ) -> Self {
        let position = from * f64::from(recording.clip().sample_rate);
        let [left, right, gate] = [0.0; 3].map(Ramp::at);
        let (rate, fade, has_sounded) = (Ramp::at(1.0), Ramp::at(1.0), false);
        let mut voice = Self {
            key,
            channel,
            recording,
            looped,
            position,
            left,
            right,
            rate,
            gate,
            fade,
            has_sounded,
        };
        voice.set_mix(mix);
        voice
    }

    pub fn set_mix(&mut self, mix: Mix) {
        let once_heard = |seconds| if self.has_sounded { seconds } else { 0.0 };
        let gains = Frame::from_mono(mix.gain).panned(Panning(mix.pan));
        self.left.aim(gains.left, once_heard(SMOOTHING_SECONDS));
        self.right.aim(gains.right, once_heard(SMOOTHING_SECONDS));
        if mix.rate == 0.0 {
            return self.gate.aim(0.0, once_heard(DECLICK_SECONDS));
        }
        self.rate.aim(mix.rate, once_heard(GLIDE_SECONDS));
        let in_mid_wave = self.looped
            || self.position > 0.0
            || matches!(&self.recording.origin, Origin::Synth(synth) if synth.period.is_some());
        self.gate.aim(1.0, if in_mid_wave { DECLICK_SECONDS } else { 0.0 });
    }

    /// Gives whether there is a fade to be heard.
    pub fn stop(&mut self, seconds: f32) -> bool {
        self.fade.hasten(0.0, seconds.max(DECLICK_SECONDS));
        self.has_sounded || seconds > 0.0
    }

    /// Adds its next frames to `out`, and gives whether it goes on.
    pub fn add_to(&mut self, out: &mut [Frame], dt: f64) -> bool {
        let (count, seconds) = (out.len(), (out.len() as f64 * dt) as f32);
        let paused = self.gate.rests_at(0.0);
        let level = self.gate.advance(seconds) * self.fade.advance(seconds);
        let lefts = (self.left.advance(seconds) * level).steps(count);
        let rights = (self.right.advance(seconds) * level).steps(count);
        let rate = self.rate.advance(seconds);
        if paused {
            return !self.fade.rests_at(0.0);
        }
        self.has_sounded = true;

        let clip = self.recording.clip();
        let (frames, length) = (&clip.frames[..], clip.frames.len() as f64);
        let step = f64::from(rate.from + rate.to) / 2.0 * f64::from(clip.sample_rate) * dt;
        for ((out, left), right) in out.iter_mut().zip(lefts).zip(rights) {
            if self.position >= length {
                if !self.looped {
                    return false;
                }
                self.position %= length;
            }
            let mut frame = sample(frames, self.position, self.looped);
            let remaining = (length - self.position) as f32;
            if remaining < CLOSING_FRAMES && !self.looped {
                frame *= remaining / CLOSING_FRAMES;
            }
            out.left += frame.left * left;
            out.right += frame.right * right;
            self.position += step;
        }
        !self.fade.rests_at(0.0)
    }
}

#[inline]
fn sample(frames: &[[f32; 2]], position: f64, looped: bool) -> Frame {
    let index = position as i64;
    let around: [[f32; 2]; 4] = match frames.get((index - 1) as usize..(index + 3) as usize) {
        Some(&[before, at, next, after]) => [before, at, next, after],
        _ => [-1, 0, 1, 2].map(|offset| {
            let index = index + offset;
            let index = if looped { index.rem_euclid(frames.len() as i64) } else { index };
            frames.get(index as usize).copied().unwrap_or_default()
        }),
    };
    let frame = |index: usize| Frame { left: around[index][0], right: around[index][1] };
    interpolate_frame(frame(0), frame(1), frame(2), frame(3), (position - index as f64) as f32)
}

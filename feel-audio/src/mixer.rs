//! The audio thread's side: all voices as one kira sound.
//!
//! A kira sound for each voice would cost eleven allocations a start, keep its slot for two
//! callbacks after it is stolen, and fade in decibels. Here a start is one message.

mod limiter;
mod ramp;
mod voice;

use std::convert::Infallible;

use kira::Frame;
use kira::info::Info;
use kira::sound::{Sound, SoundData};

use crate::audio::{MAX_CHANNELS, MAX_VOICES};
use crate::command::{Command, OPEN_CUTOFF, Tone};
use crate::synth::filter::{Coefficients, StateVariable};
use limiter::Limiter;
use ramp::Ramp;
use voice::Voice;

/// The most frames that share one straight piece of each ramp.
const BLOCK: usize = 64;

/// Room for a crowded frame's commands, many times over.
const QUEUE: usize = 8192;

/// A change of gain is spread over about one frame of the game, which hides its steps.
const SMOOTHING_SECONDS: f32 = 0.016;

/// A filter that opens any faster lets its lag go as a tick.
const SWEEP_SECONDS: f32 = 0.05;

/// Playing this on kira starts a mixer, and gives the way to command it.
pub(crate) struct MixerData;

impl SoundData for MixerData {
    type Error = Infallible;
    type Handle = rtrb::Producer<Command>;

    fn into_sound(self) -> Result<(Box<dyn Sound>, Self::Handle), Infallible> {
        let (producer, commands) = rtrb::RingBuffer::new(QUEUE);
        // Stolen voices linger for a few milliseconds beside those that replace them.
        let voices = Vec::with_capacity(2 * MAX_VOICES);
        let buses = std::array::from_fn(|_| Bus::new());
        Ok((Box::new(Mixer { commands, voices, buses, limiter: Limiter::new() }), producer))
    }
}

struct Mixer {
    commands: rtrb::Consumer<Command>,
    voices: Vec<Voice>,
    /// The first is the master, which the others feed.
    buses: [Bus; MAX_CHANNELS],
    limiter: Limiter,
}

impl Mixer {
    fn obey(&mut self, command: Command) {
        let find = |key| self.voices.iter().rposition(|voice| voice.key == key);
        match command {
            Command::Start { voice, recording, channel, looped, from, mix } => {
                if self.voices.len() < self.voices.capacity() {
                    self.voices.push(Voice::new(voice, recording, channel, looped, from, mix));
                }
            }
            Command::Mix(key, mix) => {
                if let Some(index) = find(key) {
                    self.voices[index].set_mix(mix);
                }
            }
            Command::Stop(key, seconds) => {
                if let Some(index) = find(key)
                    && !self.voices[index].stop(seconds)
                {
                    self.voices.remove(index);
                }
            }
            Command::StopAll => self.voices.retain_mut(|voice| voice.stop(0.0)),
            Command::Tone(channel, tone) => {
                let in_use =
                    self.voices.iter().any(|voice| channel == 0 || voice.channel == channel);
                self.buses[channel].set(tone, in_use);
            }
        }
    }

    fn mix_block(&mut self, out: &mut [Frame], dt: f64) {
        out.fill(Frame::ZERO);
        let in_use = self.voices.iter().fold(0_u32, |mask, voice| mask | 1 << voice.channel);
        for (channel, bus) in self.buses.iter_mut().enumerate().skip(1) {
            if in_use & 1 << channel == 0 && bus.is_at_rest() {
                continue;
            }
            let sum = &mut [Frame::ZERO; BLOCK][..out.len()];
            self.voices.retain_mut(|voice| voice.channel != channel || voice.add_to(sum, dt));
            bus.shape(sum, dt);
            out.iter_mut().zip(sum).for_each(|(out, frame)| *out += *frame);
        }
        self.voices.retain_mut(|voice| voice.channel != 0 || voice.add_to(out, dt));
        self.buses[0].shape(out, dt);
        self.limiter.process(out, dt);
    }
}

impl Sound for Mixer {
    fn on_start_processing(&mut self) {
        for _ in 0..self.commands.slots() {
            if let Ok(command) = self.commands.pop() {
                self.obey(command);
            }
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.chunks_mut(BLOCK).for_each(|block| self.mix_block(block, dt));
    }

    fn finished(&self) -> bool {
        self.commands.is_abandoned()
    }
}

/// A channel's volume and low-pass filter.
struct Bus {
    gain: Ramp,
    octaves: Ramp,
    filters: [StateVariable; 2],
}

impl Bus {
    fn new() -> Self {
        Self { gain: Ramp::at(1.0), octaves: Ramp::at(0.0), filters: Default::default() }
    }

    fn set(&mut self, tone: Tone, in_use: bool) {
        self.gain.aim(tone.gain, if in_use { SMOOTHING_SECONDS } else { 0.0 });
        self.octaves.aim(tone.octaves, if in_use { SWEEP_SECONDS } else { 0.0 });
    }

    fn is_at_rest(&self) -> bool {
        self.gain.has_arrived() && self.octaves.rests_at(0.0)
    }

    fn shape(&mut self, frames: &mut [Frame], dt: f64) {
        let (count, seconds) = (frames.len(), (frames.len() as f64 * dt) as f32);
        if self.octaves.rests_at(0.0) {
            self.filters = Default::default();
        } else {
            let octaves = self.octaves.advance(seconds);
            let cutoff = OPEN_CUTOFF * (-octaves.to).exp2();
            let coefficients = Coefficients::new(cutoff * dt as f32, 0.0);
            let [left, right] = &mut self.filters;
            // The filter fades in over its first octave, so that an open one changes no sample.
            for (frame, octaves) in frames.iter_mut().zip(octaves.steps(count)) {
                let low = Frame::new(
                    left.next(frame.left, &coefficients).low,
                    right.next(frame.right, &coefficients).low,
                );
                *frame += (low - *frame) * octaves.min(1.0);
            }
            self.filters.iter_mut().for_each(StateVariable::settle);
        }
        if !self.gain.rests_at(1.0) {
            let gains = self.gain.advance(seconds).steps(count);
            frames.iter_mut().zip(gains).for_each(|(frame, gain)| *frame *= gain);
        }
    }
}

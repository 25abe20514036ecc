//! A small synthesiser: a sound is layers of oscillators and noise, each with an envelope.
//!
//! ```
//! use feel_audio::synth::{Wave, layer, synth};
//!
//! let blip = synth([layer(Wave::Square).frequency(880.0).slide_to(1320.0).decay(0.1)]);
//! assert_eq!(blip.samples().len(), 4896);
//! ```

pub(crate) mod filter;
mod finish;
mod note;

use feel::describe::{Checker, Field, Limits};
use feel::{Problem, choice, record};

/// Samples a second.
pub const SAMPLE_RATE: u32 = 48_000;

const LONGEST_SECONDS: f32 = 10.0;

/// The most that all the notes of all the layers may last together, which bounds the work.
const MOST_NOTE_SECONDS: f32 = 60.0;

const SECONDS: Limits = Limits::between(0.0, LONGEST_SECONDS);
const HERTZ: Limits = Limits::between(1.0, 20_000.0);

/// An echo has died away once it is this quiet.
const FAINTEST_ECHO: f32 = 0.02;

choice! {
    /// What a layer starts from.
    pub enum Wave {
        /// Pure and soft: thumps, bells and chimes.
        Sine = "sine",
        /// Mellow, with a little edge.
        Triangle = "triangle",
        /// Hollow, like an old console.
        Square = "square",
        /// Bright and buzzing.
        Saw = "saw",
        /// Hiss. Its frequency is how often it takes a new value, so a low one is gritty.
        Noise = "noise",
        /// Separate ticks, as of fire or debris. Its frequency is how many come in a second.
        Crackle = "crackle",
    }
}

choice! {
    /// What a filter lets through.
    pub enum Pass {
        /// What is below the cutoff.
        Low = "low",
        /// What is near it.
        Band = "band",
        /// What is above it.
        High = "high",
    }
}

record! {
    /// A filter on one layer.
    pub fn sweep(
        /// The cutoff at first, in hertz.
        cutoff: f32 => HERTZ,
    ) -> Sweep {
        /// What it lets through.
        pass: Pass = Pass::Low,
        /// The cutoff at the end of the layer's slide, in hertz.
        to: Option<f32> = None => HERTZ,
        /// How much it rings at the cutoff. Near 1 it whistles.
        resonance: f32 = 0.0 => Limits::UNIT,
    }
}

record! {
    /// A regular swing of pitch or of volume.
    pub fn wobble(
        /// Swings a second.
        rate: f32 => Limits::between(0.0, 500.0),
        /// Semitones each way for a vibrato. For a tremolo, the share of the volume, up to 1.
        depth: f32 => Limits::between(0.0, 48.0),
    ) -> Wobble {}
}

record! {
    /// Frequency modulation, which makes an oscillator ring like metal or glass. It dies away with
    /// the layer.
    pub fn modulation(
        /// The modulator's frequency over the layer's. Whole numbers are musical and others clang.
        ratio: f32 => Limits::between(0.0, 64.0),
        /// Radians of phase at the loudest. More is brighter.
        depth: f32 => Limits::between(0.0, 64.0),
    ) -> Modulation {}
}

record! {
    /// Quieter, duller repeats of the whole sound.
    pub fn echo(
        /// Seconds between repeats.
        delay: f32 => Limits::between(0.001, 2.0),
    ) -> Echo {
        /// Each repeat's share of the one before.
        feedback: f32 = 0.3 => Limits::between(0.0, 0.9),
    }
}

record! {
    /// One oscillator or noise, with its envelope.
    pub fn layer(
        /// What it starts from.
        wave: Wave,
    ) -> Layer {
        /// Hertz at first. Unless given it is 440, or for noise full hiss, or for crackle 60.
        frequency: Option<f32> = None => HERTZ,
        /// Hertz at the end of the slide.
        slide_to: Option<f32> = None => HERTZ,
        /// Seconds that the pitch and the filter take to slide. Unless given, the whole note.
        slide: Option<f32> = None => SECONDS,
        /// Its amplitude beside the other layers'.
        volume: f32 = 1.0 => Limits::between(0.0, 16.0),
        /// Seconds before it starts.
        delay: f32 = 0.0 => SECONDS,
        /// Seconds to reach full volume.
        attack: f32 = 0.002 => Limits::between(0.0002, LONGEST_SECONDS),
        /// Seconds at full volume.
        hold: f32 = 0.0 => SECONDS,
        /// Seconds to die away.
        decay: f32 = 0.2 => Limits::between(0.001, LONGEST_SECONDS),
        /// How it dies away: 1 evenly, higher mostly at first, as a struck thing does.
        curve: f32 = 3.0 => Limits::between(0.25, 16.0),
        /// It is played once for each of these, that many semitones up.
        notes: Vec<f32> = [0.0] => Limits::between(-48.0, 48.0),
        /// Seconds from one note to the next. With 0 they are a chord.
        gap: f32 = 0.0 => SECONDS,
        /// A swing of pitch.
        vibrato: Option<Wobble> = None,
        /// A swing of volume.
        tremolo: Option<Wobble> = None,
        /// A metallic or glassy ring. Noise and crackle cannot have it.
        fm: Option<Modulation> = None,
        /// A filter, whose cutoff can slide.
        filter: Option<Sweep> = None,
        /// Overdrive: 0 is clean, 2 is warm, 10 is harsh.
        drive: f32 = 0.0 => Limits::between(0.0, 100.0),
    }
}

record! {
    /// A synthesised sound. Whatever its layers, it is scaled to the loudness of the built-in ones.
    pub fn synth(
        /// What is heard together.
        layers: Vec<Layer>,
    ) -> Synth {
        /// Its share of that loudness.
        volume: f32 = 1.0 => Limits::UNIT,
        /// Repeats that give it some space.
        echo: Option<Echo> = None,
        /// Makes it a seamless loop of this many seconds: whatever runs past the end wraps to the start.
        period: Option<f32> = None => Limits::between(0.02, LONGEST_SECONDS),
    }
}

impl Layer {
    fn note_seconds(&self) -> f32 {
        self.attack + self.hold + self.decay
    }

    fn start_of(&self, note: usize) -> f32 {
        self.delay + self.gap * note as f32
    }

    fn validate(&self) -> Result<(), Problem> {
        if self.notes.is_empty() {
            Err(Problem::new("the list needs at least one note").at("notes"))
        } else if self.fm.is_some() && matches!(self.wave, Wave::Noise | Wave::Crackle) {
            Err(Problem::new("noise and crackle have no phase to modulate").at("fm"))
        } else {
            let depth = self.tremolo.as_ref().map_or(0.0, |tremolo| tremolo.depth);
            Limits::UNIT.check(depth).map_err(|problem| problem.at("depth").at("tremolo"))
        }
    }
}

impl Synth {
    /// Its length.
    pub fn seconds(&self) -> f32 {
        self.period.unwrap_or_else(|| self.unwrapped_seconds())
    }

    /// Its mono samples at [`SAMPLE_RATE`], or none if it is not valid. They are the same every time.
    pub fn samples(&self) -> Vec<f32> {
        if self.validate().is_err() {
            return Vec::new();
        }
        let mut samples = vec![0.0; frames_in(self.unwrapped_seconds())];
        for (index, layer) in self.layers.iter().enumerate() {
            for (note, semitones) in layer.notes.iter().enumerate() {
                let seed = feel::random::derive(index as u64, note as u64);
                let start = frames_in(layer.start_of(note)).min(samples.len());
                note::add(layer, *semitones, seed, &mut samples[start..]);
            }
        }
        finish::finish(self, samples)
    }

    /// Checks its fields' limits, and that it is not too long.
    pub fn validate(&self) -> Result<(), Problem> {
        self.check(Limits::ANY, &mut Checker::default())?;
        if self.layers.is_empty() {
            return Err(Problem::new("a sound needs at least one layer").at("layers"));
        }
        for (index, layer) in self.layers.iter().enumerate() {
            layer.validate().map_err(|problem| problem.at_index(index).at("layers"))?;
        }
        let note_seconds = |layer: &Layer| layer.note_seconds() * layer.notes.len() as f32;
        let (seconds, work) =
            (self.unwrapped_seconds(), self.layers.iter().map(note_seconds).sum::<f32>());
        if seconds > LONGEST_SECONDS {
            Err(Problem::new(format!("it may last 10 seconds with its echo, but lasts {seconds}")))
        } else if work > MOST_NOTE_SECONDS {
            Err(Problem::new(format!("its notes may last 60 seconds in all, but last {work}")))
        } else {
            Ok(())
        }
    }

    fn unwrapped_seconds(&self) -> f32 {
        let end = |layer: &Layer| {
            layer.start_of(layer.notes.len().saturating_sub(1)) + layer.note_seconds()
        };
        // The last of a note is faint already, so its echoes need only half their usual time.
        let tail = |echo: &Echo| echo.delay * (FAINTEST_ECHO.log(echo.feedback) / 2.0).ceil();
        self.layers.iter().map(end).fold(0.0, f32::max) + self.echo.as_ref().map_or(0.0, tail)
    }
}

fn frames_in(seconds: f32) -> usize {
    (seconds * SAMPLE_RATE as f32).round() as usize
}

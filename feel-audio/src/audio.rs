//! The service that the sound leaves talk to. It runs on the player's time, not the device's.

mod channels;
mod voices;

use std::path::Path;
use std::sync::Arc;

use feel::describe::Limits;
use feel::time::Time;
use feel::{Clock, Error, Event, Name, NameId, Player, Problem, Service, Target, Vec2};
use rustc_hash::FxHashSet;
use slotmap::SlotMap;

pub(crate) use channels::MUSIC;
pub use channels::{Channel, MAX_CHANNELS};
pub(crate) use voices::{Claim, Request, Voicing};

use crate::bank::Bank;
use crate::command::{Command, VoiceKey};
use crate::recording::Recording;
use crate::{Listener, Output};
use channels::Channels;
use voices::{EndingKey, HINTS, Hint, Voice};

/// The highest that [`AudioSettings::voices`] may be.
pub(crate) const MAX_VOICES: usize = 256;

/// How sounds share the output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AudioSettings {
    /// The most sounds at once, from 1 to 256. Default: 32.
    pub voices: usize,
    /// The slowest that slow motion plays a sound, from 0.01 to 1. Much below the default of 0.25
    /// it is only a rumble.
    pub slowest: f32,
}

impl Default for AudioSettings {
    fn default() -> Self {
        Self { voices: 32, slowest: 0.25 }
    }
}

/// What is playing, and what has become of each start so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AudioCounts {
    /// Voices now, with those that are fading or paused.
    pub voices: usize,
    /// Starts that took a voice.
    pub started: u64,
    /// Starts that joined a voice: identical ones in one frame, and those with `once`.
    pub merged: u64,
    /// Starts, and `on_end` events, for which there was no room.
    pub dropped: u64,
    /// Voices that were ended early to make room.
    pub stolen: u64,
    /// Voices that were stopped or faded by their cue or by the game.
    pub stopped: u64,
}

/// The voices, channels and sounds of one player. [`install`](crate::install) adds it as a service.
pub struct Audio {
    settings: AudioSettings,
    output: Output,
    bank: Bank,
    channels: Channels,
    voices: SlotMap<VoiceKey, Voice>,
    hints: [Hint; HINTS],
    /// The `on_end` events that wait for their voices.
    endings: SlotMap<EndingKey, (VoiceKey, Event)>,
    missed: FxHashSet<NameId>,
    listener: Option<Listener>,
    /// Where the camera was at the last update, once it has been placed.
    camera: Option<Vec2>,
    counts: AudioCounts,
    /// The last update that this has seen the end of.
    updates: u64,
    /// Real seconds since the start.
    now: f64,
    /// A mistake of the game's that the next update reports.
    mistake: Option<&'static str>,
}

impl Audio {
    pub(crate) fn new(time: &Time) -> Self {
        let settings = AudioSettings::default();
        Self {
            settings,
            output: Output::silent(),
            bank: Bank::default(),
            channels: Channels::new(),
            voices: SlotMap::with_capacity_and_key(settings.voices),
            hints: [Hint::default(); HINTS],
            endings: SlotMap::with_key(),
            missed: FxHashSet::default(),
            listener: None,
            camera: None,
            counts: AudioCounts::default(),
            updates: time.updates(),
            now: 0.0,
            mistake: None,
        }
    }

    /// Where the sound goes.
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// Sends the sound somewhere else. What is playing goes on there.
    pub fn set_output(&mut self, output: Output) {
        self.output = output;
        self.prepare();
        self.send_everything();
    }

    /// How sounds share the output.
    pub fn settings(&self) -> AudioSettings {
        self.settings
    }

    /// Changes how sounds share the output. With fewer voices, the least important are stolen.
    pub fn set_settings(&mut self, settings: AudioSettings) -> Result<(), Error> {
        let voices = Limits::between(1.0, MAX_VOICES as f32).check(settings.voices as f32);
        voices.map_err(|problem| problem.at("voices"))?;
        Limits::between(0.01, 1.0).check(settings.slowest).map_err(|fault| fault.at("slowest"))?;
        self.settings = settings;
        while self.voices.len() > settings.voices && self.steal(None, None) {}
        self.voices.reserve(settings.voices - self.voices.len());
        Ok(())
    }

    /// What is playing, and what has become of each start so far.
    pub fn counts(&self) -> AudioCounts {
        AudioCounts { voices: self.voices.len(), ..self.counts }
    }

    /// Whether any voice plays `alias`.
    pub fn is_playing(&self, alias: &str) -> bool {
        let alias = NameId::new(alias);
        self.voices.values().any(|voice| voice.request.alias == alias)
    }

    /// Where sounds are heard from: the game's listener, or else the camera if it has been placed,
    /// which pans sounds but does not fade them.
    #[inline]
    pub fn listener(&self) -> Option<Listener> {
        self.listener.or(self.camera.map(Listener::of_camera))
    }

    /// Sets where sounds are heard from. An invalid listener is reported and ignored.
    pub fn set_listener(&mut self, listener: Option<Listener>) {
        if listener.is_none_or(|listener| listener.is_valid()) {
            self.listener = listener;
        } else {
            self.mistake =
                Some("a listener needs a finite position, a width, and `near` below `far`");
        }
    }

    /// Decodes a WAV, Ogg Vorbis, MP3 or FLAC file as `alias`, in place of any sound of that name.
    pub fn load(&mut self, alias: &str, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let loaded = feel::file::read_named(path).and_then(|bytes| self.decode(alias, &bytes));
        loaded.map_err(|why| Error::in_file(path.display(), why))
    }

    /// As [`load`](Self::load), for a file's bytes.
    pub fn load_bytes(&mut self, alias: &str, bytes: &[u8]) -> Result<(), Error> {
        let named = |why| Problem::new(format!("the sound `{}` {why}", feel::excerpt(alias)));
        Ok(self.decode(alias, bytes).map_err(named)?)
    }

    fn decode(&mut self, alias: &str, bytes: &[u8]) -> Result<(), String> {
        self.bank.load(alias, Recording::of_file(bytes)?);
        self.cut_outdated();
        Ok(())
    }

    /// Frees a sound that [`load`](Self::load) gave, and cuts its voices. Gives whether there was one.
    pub fn unload(&mut self, alias: &str) -> bool {
        let was_loaded = self.bank.unload(alias);
        self.cut_outdated();
        was_loaded
    }

    /// Every alias, in alphabetical order.
    pub fn aliases(&self) -> impl Iterator<Item = &str> {
        self.bank.names()
    }

    /// The length of `alias` in seconds, at its own speed.
    pub fn seconds(&self, alias: &str) -> Option<f32> {
        self.bank.get(alias.into()).map(|recording| recording.seconds as f32)
    }

    /// Plays `alias` to its end with no cue, or holds the voice that `once` leaves share already.
    ///
    /// Gives whether it is playing.
    pub fn play_once(&mut self, alias: &str, channel: &str) -> Result<bool, Error> {
        if self.bank.get(alias.into()).is_none() {
            return Err(Problem::new(self.bank.explain(&alias.into())).into());
        }
        let channel = self.channel_index(channel.into());
        let clock = if self.channels[channel].follows_time { Clock::Effects } else { Clock::Ui };
        let request = Request {
            alias: alias.into(),
            channel,
            clock,
            owner: Target::WORLD,
            voicing: Voicing { volume: 1.0, pan: 0.0, speed: 1.0 },
            note: 1.0,
            priority: 0.0,
            max_voices: MAX_VOICES,
            once: true,
            looped: false,
            plays_out: true,
            moment: Moment { update: self.updates, is_inside: false },
            origin: None,
        };
        let claim = self.join(&request).or_else(|| self.start(&request, 1.0, 0.0));
        Ok(claim.is_some())
    }

    /// Why `alias` cannot be played, the first time that it cannot.
    pub(crate) fn first_miss(&mut self, alias: &Name) -> Option<String> {
        let is_first = self.bank.get(alias.id()).is_none() && self.missed.insert(alias.id());
        is_first.then(|| self.bank.explain(alias))
    }

    /// The moment that a hook is called in, given the player's count of updates.
    pub(crate) fn moment(&self, update: u64) -> Moment {
        Moment { update, is_inside: update != self.updates }
    }

    /// Real seconds since the start, up to the end of the last update.
    pub(crate) fn now(&self) -> f64 {
        self.now
    }

    fn prepare(&self) {
        if self.output.is_live {
            self.bank.prepare();
        }
    }

    /// Cuts the voices whose alias now names another recording. A held loop starts again by itself.
    fn cut_outdated(&mut self) {
        self.cut_where(|audio, voice| {
            let current = audio.bank.get(voice.request.alias);
            current.is_none_or(|current| !Arc::ptr_eq(current, &voice.recording))
        });
    }

    /// Brings a mixer that knows nothing, or has missed something, up to date.
    fn send_everything(&mut self) {
        self.output.is_behind = false;
        self.output.send(Command::StopAll);
        self.channels.send_all(&mut self.output);
        for (key, voice) in &self.voices {
            voice.send_start(key, &mut self.output);
        }
    }

    fn report(&mut self, player: &mut Player) {
        if let Some(mistake) = self.mistake.take() {
            player.report_once(mistake, || mistake.into());
        }
        if let Some(why) = self.bank.reload_fault.take() {
            player.report_once(&why, || format!("{why} (the sound loaded before stays)"));
        }
        if let Some(why) = self.output.failure().filter(|_| self.counts.started > 0) {
            player.report_once("no sound output", || format!("sound is off: {why}"));
        }
        if self.output.is_behind {
            player.report_once("sound output stalled", || {
                "the sound output is not keeping up, so some sounds are skipped".into()
            });
        }
    }
}

/// One update, or the stretch of the game's own code after it. Starts in one moment can merge.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Moment {
    update: u64,
    pub is_inside: bool,
}

impl Service for Audio {
    fn update(&mut self, player: &mut Player) {
        let moment = self.moment(player.time().updates());
        self.updates = moment.update;
        self.now += player.time().dt_on(Clock::Ui, Target::WORLD);
        self.camera = player.position(Target::CAMERA).filter(|_| player.is_placed(Target::CAMERA));
        self.age_voices(player, moment);
        self.shape_channels(player);
        self.bank.free_retired();
        self.report(player);
        if self.output.is_behind && self.output.is_drained() {
            self.send_everything();
        }
    }

    fn redefined(&mut self, player: &mut Player, changes: &feel::Changes) {
        let mut names = changes.assets::<crate::SoundSource>().peekable();
        if names.peek().is_some() {
            names.for_each(|name| self.bank.refresh(name, player));
            self.cut_outdated();
            self.prepare();
        }
    }
}

//! Who gets a voice, who shares one, and when it ends.

use std::hash::BuildHasher;
use std::sync::Arc;

use feel::time::EPSILON;
use feel::{Clock, Event, Handle, NameId, Player, Target};
use rustc_hash::FxBuildHasher;

use super::{Audio, AudioSettings, MUSIC, Moment};
use crate::Output;
use crate::command::{Command, Mix, VoiceKey};
use crate::recording::Recording;

/// The fastest that sped-up time plays a sound.
const FASTEST: f32 = 4.0;

/// Each doubling of the starts merged in a voice adds this share to its gain, up to the most.
const GAIN_PER_DOUBLING: f32 = 0.15;
const MOST_MERGED_GAIN: f32 = 1.45;

/// The size of the table that saves a crowd from searching the voices.
pub(super) const HINTS: usize = 256;

/// The most `on_end` events that wait at once.
const MAX_ENDINGS: usize = 4096;

slotmap::new_key_type! {
    pub(crate) struct EndingKey;
}

/// How one start wants to sound.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Voicing {
    pub volume: f32,
    pub pan: f32,
    pub speed: f32,
}

/// One start of a sound.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub alias: NameId,
    pub channel: usize,
    /// The time that it follows, which is never one with freezes.
    pub clock: Clock,
    pub owner: Target,
    pub voicing: Voicing,
    /// Its speed before the random part. Starts on different notes are a chord, and do not merge.
    pub note: f32,
    pub priority: f32,
    pub max_voices: usize,
    pub once: bool,
    pub looped: bool,
    /// It plays to its end, whatever becomes of its cue.
    pub plays_out: bool,
    pub moment: Moment,
    /// The playback and the leaf that it comes from.
    pub origin: Option<(Handle, usize)>,
}

/// What is known of the voices whose aliases have one hash.
#[derive(Clone, Copy, Default)]
pub(super) struct Hint {
    /// The one that was last started or joined.
    latest: VoiceKey,
    voices: u32,
}

/// A leaf's share in a voice.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    voice: VoiceKey,
    ending: Option<EndingKey>,
}

pub(super) struct Voice {
    /// The first start, with what later ones have added.
    pub request: Request,
    pub recording: Arc<Recording>,
    /// Seconds into the recording.
    position: f64,
    /// How old it is at the end of an update that it starts in.
    late: f32,
    /// The speed of its clock.
    pace: f32,
    holders: u32,
    /// The starts merged in it, and the sum of their volumes.
    starts: u32,
    weight: f32,
    /// Real seconds until it is silent, and when the fade began.
    fade: Option<(f64, Moment)>,
    /// When a holder of its loop last set its voicing.
    steered: Moment,
    sent: Mix,
}

/// The least is stolen first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Rank {
    is_wanted: bool,
    priority: f32,
    is_lasting: bool,
    loudness: f32,
}

impl Request {
    fn rank(&self) -> Rank {
        let is_lasting = self.looped || self.channel == MUSIC;
        let loudness = self.voicing.volume;
        Rank { is_wanted: true, priority: self.priority, is_lasting, loudness }
    }
}

impl Voice {
    fn rank(&self) -> Rank {
        let rank = self.request.rank();
        let played = if rank.is_lasting { 0.0 } else { self.position / self.recording.seconds };
        let loudness = rank.loudness * (1.0 - played as f32);
        Rank { is_wanted: self.fade.is_none(), loudness, ..rank }
    }

    fn mix(&self) -> Mix {
        let Voicing { volume, pan, speed } = self.request.voicing;
        let crowd = 1.0 + GAIN_PER_DOUBLING * self.starts.ilog2() as f32;
        Mix { gain: volume * crowd.min(MOST_MERGED_GAIN), pan, rate: speed * self.pace }
    }

    #[inline]
    fn send_changes(&mut self, key: VoiceKey, output: &mut Output) {
        let mix = self.mix();
        if std::mem::replace(&mut self.sent, mix) != mix {
            output.send(Command::Mix(key, mix));
        }
    }

    pub fn send_start(&self, key: VoiceKey, output: &mut Output) {
        if output.is_silent() {
            return;
        }
        // Synthesis must not be left to the audio thread.
        self.recording.clip();
        let Request { channel, looped, .. } = self.request;
        let (recording, from, mix) = (self.recording.clone(), self.position, self.sent);
        output.send(Command::Start { voice: key, recording, channel, looped, from, mix });
        if let Some((seconds, _)) = self.fade {
            output.send(Command::Stop(key, seconds as f32));
        }
    }

    #[inline]
    fn can_serve(&self, request: &Request) -> bool {
        let own = &self.request;
        let is_same_frame = || own.moment == request.moment && !own.looped;
        own.alias == request.alias
            && (own.channel, own.once, own.looped)
                == (request.channel, request.once, request.looped)
            && self.fade.is_none()
            && (own.once
                || (is_same_frame() && own.note == request.note && own.clock == request.clock))
    }

    /// Gives whether it may sound any different now.
    #[inline]
    fn merge(&mut self, other: Voicing) -> bool {
        let own = &mut self.request.voicing;
        let differs = other.pan != own.pan || other.volume > own.volume;
        self.starts = self.starts.saturating_add(1);
        self.weight += other.volume;
        if differs && self.weight > 0.0 {
            own.pan += (other.pan - own.pan) * other.volume / self.weight;
            own.volume = own.volume.max(other.volume);
        }
        differs || self.starts.is_power_of_two()
    }
}

#[inline]
fn hint_index(alias: NameId) -> usize {
    FxBuildHasher.hash_one(alias) as usize % HINTS
}

impl AudioSettings {
    fn audible_pace(&self, pace: f32) -> f32 {
        if pace > 0.0 { pace.clamp(self.slowest, FASTEST) } else { 0.0 }
    }
}

impl Audio {
    /// Shares a voice that is playing, if one will do.
    #[inline(always)]
    pub(crate) fn join(&mut self, request: &Request) -> Option<Claim> {
        if let Some(key) = request.moment.is_inside.then(|| self.earlier_run(request)).flatten() {
            return Some(self.share(key, request));
        }
        if !self.has_voices_like(request.alias) {
            return None;
        }
        let hint = &mut self.hints[hint_index(request.alias)].latest;
        if !self.voices.get(*hint).is_some_and(|voice| voice.can_serve(request)) {
            *hint = self.voices.iter().find(|(_, voice)| voice.can_serve(request))?.0;
        }
        let (key, voice) = (*hint, &mut self.voices[*hint]);
        if !request.once && voice.request.origin != request.origin && voice.merge(request.voicing) {
            voice.send_changes(key, &mut self.output);
        }
        Some(self.share(key, request))
    }

    /// The voice that this leaf of this playback has started already in this update: the runs of a
    /// loop that one long frame spans are one start.
    fn earlier_run(&self, request: &Request) -> Option<VoiceKey> {
        let is_earlier_run = |voice: &Voice| {
            let own = &voice.request;
            own.moment == request.moment && own.origin == request.origin && voice.fade.is_none()
        };
        self.voices.iter().find(|(_, voice)| is_earlier_run(voice)).map(|(key, _)| key)
    }

    #[inline(always)]
    fn share(&mut self, key: VoiceKey, request: &Request) -> Claim {
        let voice = &mut self.voices[key];
        voice.holders = voice.holders.saturating_add(1);
        voice.request.plays_out |= request.plays_out;
        voice.request.priority = voice.request.priority.max(request.priority);
        voice.request.origin = request.origin;
        self.counts.merged += 1;
        Claim { voice: key, ending: None }
    }

    /// Takes a voice, stealing one if need be. `pace` is the speed of the request's clock.
    pub(crate) fn start(&mut self, request: &Request, pace: f32, late: f32) -> Option<Claim> {
        let recording = self.bank.get(request.alias)?.clone();
        if let Some(among) = self.crowd_in_the_way(request)
            && !self.steal(among, Some(request.rank()))
        {
            self.counts.dropped += 1;
            return None;
        }
        let mut voice = Voice {
            request: *request,
            recording,
            position: 0.0,
            late,
            pace: self.settings.audible_pace(pace),
            holders: 1,
            starts: 1,
            weight: request.voicing.volume,
            fade: None,
            steered: request.moment,
            sent: Mix { gain: 0.0, pan: 0.0, rate: 0.0 },
        };
        voice.sent = voice.mix();
        let key = self.voices.insert(voice);
        self.voices[key].send_start(key, &mut self.output);
        let hint = &mut self.hints[hint_index(request.alias)];
        *hint = Hint { latest: key, voices: hint.voices + 1 };
        self.counts.started += 1;
        Some(Claim { voice: key, ending: None })
    }

    /// Whether `request` could start without stealing.
    pub(crate) fn has_room_for(&self, request: &Request) -> bool {
        self.crowd_in_the_way(request).is_none()
    }

    /// The voices of which one must go: those of an alias, or with `None` all.
    fn crowd_in_the_way(&self, request: &Request) -> Option<Option<NameId>> {
        let alike = self.voices.values().filter(|voice| voice.request.alias == request.alias);
        if self.has_voices_like(request.alias) && alike.count() >= request.max_voices {
            Some(Some(request.alias))
        } else {
            (self.voices.len() >= self.settings.voices).then_some(None)
        }
    }

    /// Whether any voice's alias has this one's hash. If none has, there is no need to search.
    #[inline]
    fn has_voices_like(&self, alias: NameId) -> bool {
        self.hints[hint_index(alias)].voices > 0
    }

    /// Ends the least important voice, of `alias` if one is given, if it ranks `below` that.
    pub(super) fn steal(&mut self, alias: Option<NameId>, below: Option<Rank>) -> bool {
        let ranked = (self.voices.iter())
            .filter(|(_, voice)| alias.is_none_or(|alias| voice.request.alias == alias))
            .map(|(key, voice)| (key, voice.rank()));
        let least = ranked.reduce(|least, next| if next.1 < least.1 { next } else { least });
        let Some((key, _)) = least.filter(|(_, rank)| below.is_none_or(|below| *rank < below))
        else {
            return false;
        };
        self.cut(key);
        self.counts.stolen += 1;
        true
    }

    /// Has `event` raised if the voice plays to its end, unless the claim is given up first.
    pub(crate) fn raise_at_end(&mut self, claim: &mut Claim, event: Event) {
        if self.endings.len() < MAX_ENDINGS {
            claim.ending = Some(self.endings.insert((claim.voice, event)));
        } else {
            self.counts.dropped += 1;
            self.mistake =
                Some("more than 4,096 `on_end` events are waiting; the rest are dropped");
        }
    }

    #[inline]
    pub(crate) fn is_sounding(&self, claim: Claim) -> bool {
        self.voices.contains_key(claim.voice)
    }

    /// Sets how a loop sounds now. Of the holders of a shared one, the loudest decides.
    pub(crate) fn steer(&mut self, claim: Claim, voicing: Voicing, moment: Moment) {
        let Some(voice) = self.voices.get_mut(claim.voice) else { return };
        let is_first = std::mem::replace(&mut voice.steered, moment) != moment && moment.is_inside;
        if voice.holders == 1 || is_first || voicing.volume > voice.request.voicing.volume {
            voice.request.voicing = voicing;
        }
        if !moment.is_inside {
            voice.send_changes(claim.voice, &mut self.output);
        }
    }

    /// Gives up a claim. The last holder stops the voice; gives whether that left it fading.
    pub(crate) fn leave(&mut self, claim: Claim, fade_out: f32, moment: Moment) -> bool {
        claim.ending.map(|ending| self.endings.remove(ending));
        let Some(voice) = self.voices.get_mut(claim.voice) else { return false };
        voice.holders -= 1;
        if voice.holders > 0 || voice.request.plays_out {
            return false;
        }
        self.counts.stopped += 1;
        if fade_out > 0.0 {
            voice.fade = Some((fade_out.into(), moment));
            self.output.send(Command::Stop(claim.voice, fade_out));
        } else {
            self.cut(claim.voice);
        }
        fade_out > 0.0
    }

    pub(super) fn cut_where(&mut self, picks: impl Fn(&Self, &Voice) -> bool) {
        let next =
            |audio: &Self| Some(audio.voices.iter().find(|(_, voice)| picks(audio, voice))?.0);
        while let Some(key) = next(self) {
            self.cut(key);
            self.counts.stopped += 1;
        }
    }

    fn cut(&mut self, key: VoiceKey) {
        if let Some(voice) = self.voices.remove(key) {
            self.hints[hint_index(voice.request.alias)].voices -= 1;
        }
        self.endings.retain(|_, (voice, _)| *voice != key);
        self.output.send(Command::Stop(key, 0.0));
    }

    /// Moves every voice on by the update that ends now, which is `moment`.
    pub(super) fn age_voices(&mut self, player: &mut Player, moment: Moment) {
        let time = player.time();
        let real_dt = time.dt_on(Clock::Ui, Target::WORLD);
        self.voices.retain(|key, voice| {
            let Request { clock, owner, voicing, looped, .. } = voice.request;
            let mean_pace = time.dt_on(clock, owner) / real_dt.max(f64::MIN_POSITIVE);
            let step = match voice.request.moment == moment {
                true => voice.late.into(),
                false => real_dt * f64::from(self.settings.audible_pace(mean_pace as f32)),
            };
            voice.position += step * f64::from(voicing.speed);
            if looped {
                voice.position %= voice.recording.seconds;
            }
            if let Some((left, _)) = voice.fade.as_mut().filter(|(_, began)| *began != moment) {
                *left -= real_dt;
            }
            voice.pace = self.settings.audible_pace(time.speed_on(clock, owner));
            // The mixer ends it by itself, so that a late device still plays all of it.
            let has_ended = (!looped && voice.position + EPSILON >= voice.recording.seconds)
                || voice.fade.is_some_and(|(left, _)| left <= EPSILON);
            if has_ended {
                self.hints[hint_index(voice.request.alias)].voices -= 1;
            } else {
                voice.send_changes(key, &mut self.output);
            }
            !has_ended
        });
        self.endings.retain(|_, (voice, event)| {
            let waits = self.voices.contains_key(*voice);
            if !waits {
                player.raise(*event);
            }
            waits
        });
    }
}

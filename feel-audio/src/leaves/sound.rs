//! The `sound` leaf.

use std::sync::{Arc, Mutex, PoisonError};

use feel::describe::Limits;
use feel::{
    Behavior, Clock, Compiler, Context, Interval, Leaf, Name, Plan, Play, Problem, Rng, Target,
    Value, Vec2, choice, leaf, record,
};

use crate::audio::{Audio, Claim, MAX_VOICES, MUSIC, Moment, Request, Voicing};

const SPEEDS: Limits = Limits::between(1.0 / 16.0, 16.0);
const PANS: Limits = Limits::between(-1.0, 1.0);
const SEMITONES: Limits = Limits::between(-48.0, 48.0);

/// A held sound's `bend` unless it gives one: a fifth.
const USUAL_BEND: f32 = 7.0;

choice! {
    /// What ends a sound.
    pub enum SoundLifetime {
        /// It stops when its cue is released or stopped.
        Cue = "cue",
        /// It plays to its end, even if its owner or the level is gone.
        Sound = "sound",
    }
}

record! {
    /// Pitch that climbs while a sound keeps being played, as for a run of coins.
    pub fn combo() -> Combo {
        /// Semitones that each play adds.
        step: f32 = 1.0 => Limits::between(-12.0, 12.0),
        /// The most steps that it climbs.
        steps: u32 = 12_u32,
        /// Real seconds without a play after which it starts from the bottom again.
        window: f32 = 0.8 => Limits::POSITIVE,
    }
}

leaf! {
    /// Plays a sound. A sequence moves straight on, while the cue stays live until the sound is
    /// over. Inside a `state` it loops, and its volume and pitch follow the state's level.
    pub fn sound(
        /// The sound's name, or a list from which each play picks one, never the same twice running.
        alias: feel::describe::OneOrMore<Name>,
    ) -> Sound in Sound {
        /// The share of its amplitude. Intensity multiplies it, up to 1.
        volume: Value<f32> = 1.0 => Limits::UNIT,
        /// Changes pitch and length together. A range such as [0.95, 1.05] keeps repeats lively.
        speed: Value<Interval> = 1.0 => SPEEDS,
        /// Semitones up or down, on top of the speed.
        pitch: Value<f32> = 0.0 => SEMITONES,
        /// From -1 at the left to 1 at the right, on top of what its position gives.
        pan: Value<f32> = 0.0 => PANS,
        /// Whether the play's position pans it and, once the game has set a listener, fades it.
        positional: bool = true,
        /// `sfx`, `music`, `ui`, or a name of the game's own.
        channel: Name = "sfx",
        /// What ends it.
        lifetime: SoundLifetime = SoundLifetime::Cue,
        /// Real seconds that it takes to fade when its cue is released or stopped.
        fade_out: f32 = 0.0 => Limits::NON_NEGATIVE,
        /// Shares one voice with the other `once` plays of this sound on this channel.
        once: bool = false,
        /// An event to raise if it plays to its end.
        on_end: Option<Name> = None,
        /// In a crowd, a sound takes the voice of one with a lower priority.
        priority: f32 = 0.0,
        /// The most voices that this sound may have at once.
        max_voices: u32 = 4_u32 => Limits::between(1.0, MAX_VOICES as f32),
        /// Makes the pitch climb while it keeps being played.
        combo: Option<Combo> = None,
        /// In a `state`, the semitones that it climbs as the level goes from 0 to 1. Unless given it
        /// is 7, or 0 on the `music` channel.
        bend: Option<f32> = None => SEMITONES,
    }
}

impl Leaf for Sound {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let (looped, plays_out) = (compiler.is_held(), self.lifetime == SoundLifetime::Sound);
        let conflicts = [
            (
                plays_out && self.fade_out > 0.0,
                "fade_out",
                "a sound that plays to its end never fades",
            ),
            (looped && plays_out, "lifetime", "in a `state` it loops, so only its cue can end it"),
            (looped && self.on_end.is_some(), "on_end", "in a `state` it loops, so it has no end"),
            (
                !looped && self.bend.is_some(),
                "bend",
                "only a sound in a `state` has a level to follow",
            ),
        ];
        if let Some((_, field, why)) = conflicts.into_iter().find(|(conflicts, ..)| *conflicts) {
            return Err(Problem::new(why).at(field));
        }
        if let Some(event) = &self.on_end {
            compiler.raises(event);
        }
        let starter = Starter { leaf: self.clone(), looped, history: Mutex::default() };
        match looped {
            true => Ok(compiler.held(Arc::new(Looping(starter)))),
            false => compiler.timed(0.0, Arc::new(OneShot(starter))),
        }
    }
}

/// Turns a play into a request for a voice.
struct Starter {
    leaf: Sound,
    looped: bool,
    history: Mutex<History>,
}

/// What one leaf remembers from play to play.
#[derive(Default)]
struct History {
    alias: Option<u32>,
    combo_steps: u32,
    last_play: Option<(Moment, f64)>,
}

impl History {
    fn pick(&mut self, count: u32, rng: &mut Rng) -> usize {
        let picked = match self.alias {
            Some(last) => (last + 1 + rng.below(count - 1)) % count,
            None => rng.below(count),
        };
        *self.alias.insert(picked) as usize
    }

    /// The semitones that the combo has reached. The plays of one frame count as one.
    fn climb(&mut self, combo: &Combo, moment: Moment, now: f64) -> f32 {
        self.combo_steps = match self.last_play.replace((moment, now)) {
            Some((last, _)) if last == moment => self.combo_steps,
            Some((_, then)) if now - then <= combo.window.into() => {
                combo.steps.min(self.combo_steps + 1)
            }
            _ => 0,
        };
        combo.step * self.combo_steps as f32
    }
}

/// Whose a play is, how loud and where, before a listener hears it.
#[derive(Clone, Copy)]
struct Source {
    owner: Target,
    volume: f32,
    pan: f32,
    /// Its position, and the world units to a pixel.
    place: Option<(Vec2, f32)>,
}

impl Source {
    #[inline]
    fn heard(self, audio: &Audio, channel: usize, speed: f32) -> Voicing {
        let place = self.place.filter(|_| audio.channel_at(channel).positional);
        let hear = |(position, unit)| Some(audio.listener()?.hear(position, unit));
        let (falloff, side) = place.and_then(hear).unwrap_or((1.0, 0.0));
        Voicing { volume: self.volume * falloff, pan: within(self.pan + side, PANS), speed }
    }
}

impl Starter {
    /// Joins a voice or starts one, and hands the outcome to `keep`.
    #[inline(always)]
    fn start<T>(
        &self,
        context: &mut Context,
        keep: impl FnOnce(&Request, Option<Claim>) -> T,
    ) -> Option<T> {
        let leaf = &self.leaf;
        let history = || self.history.lock().unwrap_or_else(PoisonError::into_inner);
        let alias = match &leaf.alias.0[..] {
            [only] => only,
            list if context.is_seeded() => &list[context.rng().below(list.len() as u32) as usize],
            list => &list[history().pick(list.len() as u32, context.rng())],
        };
        let (play, is_ui) = (context.play(), context.clock() == Clock::Ui);
        let source = self.source(context, &play);
        let (pitch, speeds) = (leaf.pitch.resolve(&play), leaf.speed.resolve(&play));
        let drawn = speeds.draw(context.rng());
        let (update, handle) = (context.time().updates(), context.handle());
        let comfort = context.comfort();

        let audio = context.service::<Audio>()?;
        audio.set_comfort(comfort);
        let (moment, channel) = (audio.moment(update), audio.channel_index(leaf.channel.id()));
        let climbed = leaf.combo.as_ref().map(|combo| history().climb(combo, moment, audio.now()));
        let transposed = ratio(pitch + climbed.unwrap_or(0.0));
        let follows_time = audio.channel_at(channel).follows_time && !is_ui;
        let request = Request {
            alias: alias.id(),
            channel,
            clock: if follows_time { Clock::Effects } else { Clock::Ui },
            owner: source.owner,
            voicing: source.heard(audio, channel, within(drawn * transposed, SPEEDS)),
            note: (speeds.min + speeds.max) / 2.0 * transposed,
            priority: leaf.priority,
            max_voices: leaf.max_voices as usize,
            once: leaf.once,
            looped: self.looped,
            plays_out: leaf.lifetime == SoundLifetime::Sound,
            moment,
            origin: Some((handle, std::ptr::from_ref(self).addr())),
        };
        let claim = audio.join(&request).or_else(|| take_voice(context, &request, alias));
        Some(keep(&request, claim))
    }

    #[inline(always)]
    fn source(&self, context: &Context, play: &Play) -> Source {
        // The mixer applies the comfort scale, so that it reaches sounds that are playing already.
        let intensity = play.intensity() / context.comfort().max(f32::MIN_POSITIVE);
        let owner = play.owner();
        let is_placed = self.leaf.positional
            && (play.given_position().is_some() || owner.is_some_and(|it| context.is_placed(it)))
            && context.clock() != Clock::Ui;
        Source {
            owner: owner.unwrap_or(Target::WORLD),
            volume: within(self.leaf.volume.resolve(play) * intensity, Limits::UNIT),
            pan: self.leaf.pan.resolve(play),
            place: is_placed.then(|| (play.position(), context.space().unit())),
        }
    }
}

/// Starts a voice, and reports an alias that names nothing.
#[inline(never)]
fn take_voice(context: &mut Context, request: &Request, alias: &Name) -> Option<Claim> {
    let (pace, late) = (context.time().speed_on(request.clock, request.owner), context.late());
    let audio = context.service::<Audio>()?;
    let claim = audio.start(request, pace, late);
    if claim.is_none()
        && let Some(why) = audio.first_miss(alias)
    {
        context.report_once(("sound", alias), || why);
    }
    claim
}

fn leave(context: &mut Context, claim: Claim, fade_out: f32) -> bool {
    let update = context.time().updates();
    context
        .service::<Audio>()
        .is_some_and(|audio| audio.leave(claim, fade_out, audio.moment(update)))
}

/// Parameters are checked, but a computed field can be anything.
#[inline]
fn within(number: f32, limits: Limits) -> f32 {
    (if number.is_nan() { 0.0 } else { number }).clamp(limits.min, limits.max)
}

#[inline]
fn ratio(semitones: f32) -> f32 {
    if semitones == 0.0 { 1.0 } else { (within(semitones, SEMITONES) / 12.0).exp2() }
}

struct OneShot(Starter);

#[derive(Clone, Copy)]
enum Shot {
    /// It has not been asked whether it is complete yet, which follows the start at once.
    Started(Claim),
    Holding(Claim),
    /// It has let go, and waits for its fade.
    Fading(Claim),
    Over,
}

impl Behavior for OneShot {
    type State = Shot;

    fn start(&self, context: &mut Context) -> Shot {
        let Some(mut claim) = self.0.start(context, |_, claim| claim).flatten() else {
            return Shot::Over;
        };
        if let Some(event) = self.0.leaf.on_end.as_ref().map(|event| context.event(event))
            && let Some(audio) = context.service::<Audio>()
        {
            audio.raise_at_end(&mut claim, event);
        }
        Shot::Started(claim)
    }

    fn release(&self, shot: &mut Shot, context: &mut Context) {
        if let (Shot::Started(claim) | Shot::Holding(claim), SoundLifetime::Cue) =
            (*shot, self.0.leaf.lifetime)
        {
            let is_fading = leave(context, claim, self.0.leaf.fade_out);
            *shot = if is_fading { Shot::Fading(claim) } else { Shot::Over };
        }
    }

    fn is_complete(&self, shot: &mut Shot, context: &mut Context) -> Option<bool> {
        Some(match *shot {
            Shot::Started(claim) => {
                *shot = Shot::Holding(claim);
                false
            }
            Shot::Holding(claim) | Shot::Fading(claim) => {
                !context.service::<Audio>().is_some_and(|audio| audio.is_sounding(claim))
            }
            Shot::Over => true,
        })
    }

    fn finish(&self, mut shot: Shot, context: &mut Context, _: bool) {
        self.release(&mut shot, context);
    }
}

struct Looping(Starter);

struct Loop {
    request: Request,
    claim: Option<Claim>,
    /// How often its channel had been stopped when it began.
    stops: u32,
    is_released: bool,
}

impl Behavior for Looping {
    type State = Option<Loop>;

    fn start(&self, context: &mut Context) -> Option<Loop> {
        let (request, claim) = self.0.start(context, |request, claim| (*request, claim))?;
        let stops = context.service::<Audio>()?.stops_of(request.channel);
        Some(Loop { request, claim, stops, is_released: false })
    }

    fn update(&self, state: &mut Option<Loop>, context: &mut Context, level: f32, _: f32) {
        let Some(Loop { request, claim, stops, is_released }) = state else { return };
        let (time, leaf) = (context.time(), &self.0.leaf);
        let (update, pace) = (time.updates(), time.speed_on(request.clock, request.owner));
        let source = self.0.source(context, &context.play());
        let Some(audio) = context.service::<Audio>() else { return };

        let bend = leaf.bend.unwrap_or(if request.channel == MUSIC { 0.0 } else { USUAL_BEND });
        let speed = within(request.voicing.speed * ratio(bend * (level - 1.0)), SPEEDS);
        let source = Source { volume: source.volume * level.clamp(0.0, 1.0), ..source };
        let voicing = source.heard(audio, request.channel, speed);
        let moment = audio.moment(update);
        // A loop that lost its voice to a crowd, or to a reload, comes back when it can.
        if !claim.is_some_and(|claim| audio.is_sounding(claim))
            && audio.stops_of(request.channel) == *stops
        {
            let again = Request { voicing, moment, ..*request };
            *claim = audio
                .join(&again)
                .or_else(|| audio.has_room_for(&again).then(|| audio.start(&again, pace, 0.0))?);
        }
        // An instant release gives a level of 0, which would leave `fade_out` nothing to fade.
        if let Some(claim) = claim.filter(|_| level != 0.0 || !*is_released) {
            audio.steer(claim, voicing, moment);
        }
    }

    fn release(&self, state: &mut Option<Loop>, _: &mut Context) {
        if let Some(state) = state {
            state.is_released = true;
        }
    }

    fn finish(&self, state: Option<Loop>, context: &mut Context, _: bool) {
        if let Some(claim) = state.and_then(|state| state.claim) {
            leave(context, claim, self.0.leaf.fade_out);
        }
    }
}

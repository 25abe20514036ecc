//! Requests to scale or freeze time.

use smallvec::SmallVec;

use crate::describe::Limits;
use crate::{Easing, Name, NameId, Target};

/// A request keeps this many exclusions without allocating.
pub(crate) const MAX_EXCLUSIONS: usize = 8;

/// A ramp changes speed in this many even steps, which any frame rate then adds up exactly.
const RAMP_STEPS: f64 = 64.0;

slotmap::new_key_type! {
    /// Names a request. It is harmless once the request has ended.
    pub struct TimeHandle;
}

/// Why the time service refused.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum TimeError {
    /// A request's factor.
    #[error(
        "a time scale must be more than 0 and at most 1e9, but is {0}; `freeze_for` stops time"
    )]
    Factor(f32),
    /// A request's lifetime.
    #[error("a lifetime must be from 0 to 1e9 seconds, but is {0}")]
    Lifetime(f32),
    /// A base scale.
    #[error("a base scale must be from 0 to 1e9, but is {0}")]
    BaseScale(f32),
    /// A fixed step.
    #[error("a fixed step must be from 1e-6 to 1e9 seconds, but is {0}")]
    Step(f32),
    /// There is no room for another request.
    #[error("the budget of time requests is spent")]
    Budget,
}

/// Asks that time run at `factor` times its speed, until released.
pub fn scale_by(factor: f32) -> TimeRequest {
    TimeRequest(Live { factor: Some(factor), ..Live::FREEZE })
}

/// Asks that time stop for `seconds` of real time.
pub fn freeze_for(seconds: f32) -> TimeRequest {
    TimeRequest(Live::FREEZE).lasting(seconds)
}

/// A wish to change the speed of time. Start with [`scale_by`] or [`freeze_for`].
#[derive(Clone, Debug)]
#[must_use = "pass this to `Time::request`"]
pub struct TimeRequest(pub(crate) Live);

impl TimeRequest {
    /// Ends by itself after `seconds` of real time.
    pub fn lasting(mut self, seconds: f32) -> Self {
        // Infinity is how a request with no lifetime is kept, and is not one to ask for.
        self.0.life = if seconds == f32::INFINITY { f64::MAX } else { seconds.into() };
        self
    }

    /// Applies to `target` alone, and not to the world.
    pub fn on(mut self, target: impl Into<Target>) -> Self {
        self.0.target = Some(target.into());
        self
    }

    /// Leaves `target` out.
    pub fn exclude(mut self, target: impl Into<Target>) -> Self {
        self.0.excluded.push(target.into());
        self
    }

    /// Shares a channel with the requests of the same key, where only the strongest applies.
    pub fn key(mut self, key: impl Into<Name>) -> Self {
        self.0.key = Some(key.into());
        self
    }

    /// Names it in [`Time::requests`](super::Time::requests).
    pub fn label(mut self, label: impl Into<Name>) -> Self {
        self.0.label = Some(label.into());
        self
    }

    pub(super) fn into_live(self) -> Result<Live, TimeError> {
        let Self(mut live) = self;
        if let Some(factor) = live.factor.filter(|factor| !Limits::POSITIVE.allow(*factor)) {
            return Err(TimeError::Factor(factor));
        } else if live.life != f64::INFINITY && !Limits::NON_NEGATIVE.allow(live.life as f32) {
            return Err(TimeError::Lifetime(live.life as f32));
        }
        live.fade_from = live.life - live.ramp.as_ref().map_or(0.0, |ramp| ramp.release);
        Ok(live)
    }
}

/// One live request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RequestInfo<'a> {
    /// Its label, or else its key, or else `anonymous`.
    pub label: &'a str,
    /// The speed that it asks for now. A freeze has 0.
    pub factor: f32,
    /// Real seconds left, if it ends by itself.
    pub remaining: Option<f32>,
    /// The one target that it applies to, if not the world.
    pub target: Option<Target>,
}

/// A rise to full strength and, after release, a fall.
#[derive(Clone, Debug)]
pub(crate) struct Ramp {
    pub attack: f64,
    pub release: f64,
    pub attack_easing: Easing,
    pub release_easing: Easing,
}

impl Default for Ramp {
    fn default() -> Self {
        Self {
            attack: 0.0,
            release: 0.0,
            attack_easing: Easing::Linear,
            release_easing: Easing::Linear,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Channel {
    Shared(NameId),
    Alone(TimeHandle),
}

#[derive(Clone, Debug)]
pub(crate) struct Live {
    /// `None` freezes.
    pub factor: Option<f32>,
    pub target: Option<Target>,
    pub excluded: SmallVec<Target, MAX_EXCLUSIONS>,
    pub key: Option<Name>,
    pub label: Option<Name>,
    pub ramp: Option<Ramp>,
    pub age: f64,
    pub life: f64,
    /// The age from which it has no effect, though it lives on and keeps its cue's timing.
    pub spent_at: f64,
    /// The age at which the ramp begins to fall, and the strength that it falls from.
    fade_from: f64,
    fade_height: f64,
}

impl Live {
    const FREEZE: Self = Self {
        factor: None,
        target: None,
        excluded: SmallVec::new(),
        key: None,
        label: None,
        ramp: None,
        age: 0.0,
        life: f64::INFINITY,
        spent_at: f64::INFINITY,
        fade_from: f64::INFINITY,
        fade_height: 1.0,
    };

    /// How much of the request applies at `age`, and the age until which that holds.
    fn strength(&self, age: f64) -> (f64, f64) {
        let Some(ramp) = &self.ramp else { return (1.0, self.life) };
        let stepped = |start: f64, length: f64, easing: &Easing| {
            let step = (((age - start) / length * RAMP_STEPS) + 1e-6).floor().max(0.0);
            let height = easing.exact((step + 0.5) / RAMP_STEPS);
            let until = start + (step + 1.0) / RAMP_STEPS * length;
            (if height.is_finite() { height } else { 1.0 }, until)
        };
        if age + 1e-12 >= self.fade_from && ramp.release > 0.0 {
            let (fallen, until) = stepped(self.fade_from, ramp.release, &ramp.release_easing);
            (self.fade_height * (1.0 - fallen), until)
        } else if age + 1e-12 < ramp.attack {
            stepped(0.0, ramp.attack, &ramp.attack_easing)
        } else {
            (1.0, self.fade_from)
        }
    }

    /// The factor `ahead` seconds from now, and how far ahead it next changes.
    pub(super) fn factor_ahead(&self, ahead: f64) -> (f64, f64) {
        let (strength, until) = self.strength(self.age + ahead);
        let full = self.factor.map_or(0.0, f64::from);
        // An easing that overshoots must not stop time or turn it back.
        let factor = if strength == 1.0 {
            full
        } else {
            (1.0 + (full - 1.0) * strength).max(full.min(1.0) / 2.0)
        };
        (factor, until.min(self.life).min(self.spent_at) - self.age)
    }

    /// Starts the ramp's fall. Gives `false` if there is none, and the request should end now.
    pub(super) fn begin_fade(&mut self) -> bool {
        let release = self.ramp.as_ref().map_or(0.0, |ramp| ramp.release);
        let attack = self.ramp.as_ref().map_or(0.0, |ramp| ramp.attack);
        if release == 0.0 || (self.age == 0.0 && attack > 0.0) {
            return false;
        }
        if self.age < self.fade_from {
            self.fade_height = self.strength(self.age).0;
            (self.fade_from, self.life) = (self.age, self.age + release);
        }
        true
    }

    pub(super) fn info(&self) -> RequestInfo<'_> {
        RequestInfo {
            label: self.label.as_ref().or(self.key.as_ref()).map_or("anonymous", Name::as_str),
            factor: if self.age < self.spent_at { self.factor_ahead(0.0).0 as f32 } else { 1.0 },
            remaining: self.life.is_finite().then_some((self.life - self.age) as f32),
            target: self.target,
        }
    }
}

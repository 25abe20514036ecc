//! The shapes that an effect's level can take over time.

use glam::Vec2;

use super::Keyframes;
use crate::describe::{
    Checker, Field, IntoField, Json, Kind, Limits, Reader, Value, choose, marker, read_tagged,
    tagged,
};
use crate::{__enveloped, Problem, choice, record};

__enveloped! { [pulse(0.18)] [
    /// Rises to 1 and falls back to 0.
    pub fn pulse() ->
] Pulse {} }

__enveloped! { [spring()] [
    /// Starts at 1 and swings to rest.
    pub fn spring() ->
] Spring {} }

__enveloped! { [shake(0.16, 28.0)] [
    /// Swings quickly between -1 and 1, on each axis by itself, and fades.
    pub fn shake() ->
] Shake {} }

record! {
    /// Switches between 1 and 0, starting at 1.
    pub fn square() -> Square {
        /// Seconds from start to end.
        duration: f32 = 0.3 => Limits::NON_NEGATIVE,
        /// Seconds between switches.
        interval: f32 = 0.05 => Limits::POSITIVE,
    }
}

impl Pulse {
    /// The level at `progress`, from 0 to 1.
    pub fn at(&self, progress: f32) -> f32 {
        if progress <= self.peak_at && self.peak_at > 0.0 {
            self.attack_easing.at(progress / self.peak_at)
        } else {
            1.0 - self.release_easing.at((progress - self.peak_at) / (1.0 - self.peak_at))
        }
    }
}

choice! {
    /// The swings of a shake.
    pub enum Waveform {
        /// Each swing has its own height.
        Noise = "noise",
        /// All swings are alike.
        Sine = "sine",
    }
}

macro_rules! envelopes {
    ($($variant:ident $key:literal,)*) => {
        /// A level over time. Any envelope can drive any property.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Envelope {
            $(#[doc = concat!("See [`", stringify!($variant), "`].")] $variant($variant),)*
        }

        impl Envelope {
            /// Seconds from start to end.
            pub fn duration(&self) -> f32 {
                match self { $(Self::$variant(envelope) => envelope.duration,)* }
            }
        }

        $(impl IntoField<Envelope, marker::Same> for $variant {
            fn into_field(self) -> Envelope {
                Envelope::$variant(self)
            }
        })*

        impl Field for Envelope {
            fn kind() -> Kind {
                Kind::OneOf(vec![$(Kind::Tagged($key, Box::new($variant::kind()))),*])
            }

            fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
                type Read = fn(&Json, &mut Reader) -> Result<Envelope, Problem>;
                let readers: &[(&str, Read)] =
                    &[$(($key, |body, reader| $variant::read(body, reader).map(Self::$variant))),*];
                let (key, body) = read_tagged(json, "an envelope such as {\"pulse\": {}}")?;
                let read = choose(&key.into(), readers).map_err(|fault| Problem::key(key, fault.message))?;
                read(body, reader).map_err(|problem| problem.at(key))
            }

            fn write(&self) -> Result<Json, Problem> {
                let (key, body) = match self { $(Self::$variant(envelope) => ($key, envelope.write()),)* };
                body.map(|body| tagged(key, body)).map_err(|problem| problem.at(key))
            }

            fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
                if let Self::Keyframes(curve) = self {
                    curve.check_keys().map_err(|problem| problem.at("keyframes"))?;
                }
                match self {
                    $(Self::$variant(envelope) => envelope.check(limits, checker).map_err(|problem| problem.at($key)),)*
                }
            }
        }
    };
}

envelopes! {
    Pulse "pulse",
    Spring "spring",
    Shake "shake",
    Square "square",
    Keyframes "keyframes",
}

impl IntoField<Envelope, marker::Same> for Envelope {
    fn into_field(self) -> Self {
        self
    }
}

/// Which way an effect goes. Only the way matters, not the length.
#[derive(Clone, Debug, PartialEq)]
pub enum Direction {
    /// The play's direction.
    Trigger,
    /// This vector, with +y down.
    Given(Value<Vec2>),
}

impl Field for Direction {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Choice(vec!["trigger"]), Value::<Vec2>::kind()])
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        if json.is_string() {
            choose(json, &[("trigger", Self::Trigger)])
        } else {
            Value::read(json, reader).map(Self::Given)
        }
    }

    fn write(&self) -> Result<Json, Problem> {
        match self {
            Self::Trigger => Ok("trigger".into()),
            Self::Given(vector) => vector.write(),
        }
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        match self {
            Self::Trigger => Ok(()),
            Self::Given(vector) => vector.check(limits, checker),
        }
    }
}

impl IntoField<Direction, marker::Same> for Direction {
    fn into_field(self) -> Self {
        self
    }
}

impl<M, V: IntoField<Value<Vec2>, M>> IntoField<Direction, marker::Wrapped<M>> for V {
    fn into_field(self) -> Direction {
        Direction::Given(IntoField::<Value<Vec2>, M>::into_field(self))
    }
}

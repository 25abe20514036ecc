//! An emitter: when particles are born, and how many.

use std::sync::Arc;

use feel::Overflow;
use feel::describe::marker::Same;
use feel::describe::{Checker, Field, IntoField, Json, Kind, Limits, Reader, expected};
use feel::{Asset, Compiler, Interval, Name, Problem, choice, record};

use super::{OneOrMore, Particle};
use crate::design::Design;

record! {
    /// Particles of one or more types, and the pace of their births.
    pub fn emitter(
        /// The types that it gives off, by their weights. Later ones are drawn over earlier ones.
        particles: OneOrMore<Particle>,
    ) -> Emitter {
        /// Particles in a burst, unless the leaf gives its own count.
        count: Interval = 12.0 => Limits::NON_NEGATIVE,
        /// Particles a second while it runs. The default is 30, or 0 if there is a `spacing`.
        rate: Option<f32> = None => Limits::NON_NEGATIVE,
        /// While it runs, one more particle for each so many pixels that it moves.
        spacing: Option<f32> = None => Limits::POSITIVE,
        /// Seconds for which it seems to have run already when it starts.
        warm_up: f32 = 0.0 => Limits::between(0.0, 60.0),
        /// The most particles alive at once in one effect, children aside.
        cap: Option<u32> = None => Limits::POSITIVE,
        /// What a birth does at the `cap`.
        when_full: Overflow = Overflow::DropNewest,
        /// Whether live particles stay behind or move with the emitter.
        space: EmitterSpace = EmitterSpace::World,
        /// While it runs, it fills the camera's view, in place of emitting from a position.
        ambient: Option<Ambient> = None,
        /// The layer that it is drawn on. On `sorted`, each particle goes by its own y.
        layer: Name = "effects",
    }
}

record! {
    /// Keeps the view full of rain, snow or leaves, however the camera moves and zooms.
    pub fn ambient(
        /// Particles in the view and its margin together.
        count: u32,
    ) -> Ambient {
        /// Pixels beyond the view at which particles come and go. Big or swaying ones need more.
        margin: f32 = 50.0,
    }
}

choice! {
    /// What live particles are placed relative to.
    pub enum EmitterSpace {
        /// They stay behind, as smoke does.
        World = "world",
        /// They move with the emitter, as an aura does.
        Local = "local",
    }
}

impl Asset for Emitter {
    const SECTION: &'static str = "emitters";
    const NOUN: &'static str = "emitter";

    fn validate(&self, compiler: &mut Compiler) -> Result<(), Problem> {
        Design::of(self, &mut |name| compiler.asset(name)).map(drop)
    }
}

/// An emitter written in place, or the name of one.
///
/// The builder takes a name, an [`Emitter`], or a [`Particle`] for an emitter of that one type.
#[derive(Clone, Debug, PartialEq)]
pub enum EmitterRef {
    /// One from a file's `emitters`, or from `define_asset`.
    Named(Name),
    /// The emitter itself.
    Inline(Arc<Emitter>),
}

impl Field for EmitterRef {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Text, Emitter::kind()])
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        match json {
            Json::String(_) => Name::read(json, reader).map(Self::Named),
            Json::Object(_) | Json::Array(_) => Emitter::read(json, reader).map(Self::from),
            _ => Err(expected("an emitter, or the name of one", json)),
        }
    }

    fn write(&self) -> Result<Json, Problem> {
        match self {
            Self::Named(name) => name.write(),
            Self::Inline(emitter) => emitter.write(),
        }
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        match self {
            Self::Named(name) => name.check(limits, checker),
            Self::Inline(emitter) => emitter.check(limits, checker),
        }
    }
}

impl From<&str> for EmitterRef {
    fn from(name: &str) -> Self {
        Self::Named(name.into())
    }
}

impl From<Emitter> for EmitterRef {
    fn from(emitter: Emitter) -> Self {
        Self::Inline(Arc::new(emitter))
    }
}

impl From<Particle> for EmitterRef {
    fn from(particle: Particle) -> Self {
        emitter(particle).into()
    }
}

macro_rules! names_an_emitter {
    ($($type:ty),*) => {$(
        impl IntoField<EmitterRef, Same> for $type {
            fn into_field(self) -> EmitterRef {
                self.into()
            }
        }
    )*};
}

names_an_emitter!(EmitterRef, &str, Emitter, Particle);

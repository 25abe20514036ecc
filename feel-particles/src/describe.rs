//! What an emitter is, as plain data: the same structs serve the builder and cue files.

mod area;
mod emitter;
mod kind;
mod over_life;
mod particle;
mod parts;

pub use area::Area;
pub use emitter::{Ambient, Emitter, EmitterRef, EmitterSpace, ambient, emitter};
pub(crate) use feel::describe::OneOrMore;
pub use kind::ParticleKind;
pub use over_life::{OverLife, Stop};
pub use particle::{Collision, Particle, ParticleMode, particle};
pub use parts::{
    Attract, Frames, Height, Orbit, Sway, Turbulence, attract, frames, height, orbit, sway,
    turbulence,
};

pub(crate) use kind::Preset;

//! Particles for [`feel`] cues: one emitter model, exact at any frame rate.
//!
//! ```
//! use feel::{Player, at};
//! use feel_particles::{ParticleKind, Particles, particle, particle_burst};
//!
//! let mut player = Player::new();
//! feel_particles::install(&mut player);
//! let sparks = particle().kind(ParticleKind::Spark).speed(200.0..=480.0);
//! let hit = player.define("hit", particle_burst(sparks).count(32.0))?;
//!
//! player.play(hit, at((400.0, 300.0)).direction((-1.0, 0.0)));
//! player.update(1.0 / 60.0);
//! assert_eq!(Particles::of(&mut player).counts().alive, 32);
//! # Ok::<(), feel::Error>(())
//! ```
//!
//! It needs no engine: [`Particles`] writes quads into [`feel_render::draw::DrawList`].

mod collide;
mod describe;
mod design;
mod effect;
mod lanes;
mod leaves;
mod store;
mod system;
mod vacancies;

pub use collide::{Collider, Contact, FloorLine, Segments, TileGrid};
pub use describe::*;
pub use leaves::{ParticleBurst, ParticleEmit, particle_burst, particle_emit};
pub use system::{
    EmitterControl, EmitterId, ParticleBudget, ParticleCounts, ParticleState, Particles,
};

use feel::Player;

/// Gives `player` its [`Particles`], and lets its cue files have `emitters` and this crate's leaves.
pub fn install(player: &mut Player) {
    Particles::of(player);
    player.registry_mut().add::<ParticleBurst>().add::<ParticleEmit>().add_section::<Emitter>();
}

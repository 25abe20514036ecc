//! Particles, as the kit offers them.

use feel::{Error, Target};
use feel_particles::{
    Collider, EmitterControl, EmitterId, EmitterRef, ParticleBudget, ParticleCounts, Particles,
};

use crate::Kit;

pub(crate) mod prelude {
    pub use feel_particles::{
        Area, Collider, Collision, Contact, Emitter, EmitterId, EmitterSpace, FloorLine, Particle,
        ParticleBudget, ParticleKind, ParticleMode, Segments, TileGrid, ambient, attract, emitter,
        frames, height, orbit, particle, particle_burst, particle_emit, sway, turbulence,
    };
    pub use feel_render::draw::Blend;
}

impl Kit {
    /// The particles.
    pub fn particles(&self) -> &Particles {
        self.player.service().expect("every kit has particles")
    }

    /// The particles, to clear them or change their collider in place.
    pub fn particles_mut(&mut self) -> &mut Particles {
        Particles::of(&mut self.player)
    }

    /// How many particles there are, and how many have been born and lost.
    pub fn particle_counts(&self) -> ParticleCounts {
        self.player.service().map(Particles::counts).unwrap_or_default()
    }

    /// Makes the particles' pools anew. Live particles are removed, and running emitters go on.
    pub fn set_particle_budget(&mut self, budget: ParticleBudget) -> Result<(), Error> {
        self.particles_mut().set_budget(budget)
    }

    /// Sets what particles collide with: a [`FloorLine`](feel_particles::FloorLine),
    /// [`Segments`](feel_particles::Segments), a [`TileGrid`](feel_particles::TileGrid), a pair of
    /// these, or the game's own query.
    pub fn set_collider(&mut self, collider: impl Collider) {
        self.particles_mut().set_collider(collider);
    }

    /// Adds an emitter to [run by hand](Self::emitter), switched off. It lasts until it is removed
    /// or the level is cleared. A named one follows reloads.
    pub fn add_emitter(&mut self, emitter: impl Into<EmitterRef>) -> Result<EmitterId, Error> {
        Particles::add_emitter(&mut self.player, emitter, None)
    }

    /// As [`add_emitter`](Self::add_emitter), for one that follows `owner` and goes when it does.
    pub fn add_emitter_on(
        &mut self,
        emitter: impl Into<EmitterRef>,
        owner: impl Into<Target>,
    ) -> Result<EmitterId, Error> {
        Particles::add_emitter(&mut self.player, emitter, Some(owner.into()))
    }

    /// An emitter's controls: `kit.emitter(torch).place(position).start()`.
    pub fn emitter(&mut self, id: EmitterId) -> EmitterControl<'_> {
        Particles::emitter(&mut self.player, id)
    }
}

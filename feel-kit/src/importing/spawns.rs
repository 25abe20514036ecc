//! Playing with a receipt, and the totals that go with it, as Re2D's games expect.

use feel::{CueName, Handle, Refusal, Trigger};

use crate::Kit;

/// What one [`spawn`](Kit::spawn) made at once. What a budget refused is not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spawned {
    /// The playback.
    pub handle: Handle,
    /// Particles.
    pub particles: u64,
    /// Cards.
    pub cards: u64,
    /// Those of the cards that ask for distortion.
    pub distorting_cards: u64,
    /// Trails.
    pub trails: u64,
    /// Lights.
    pub lights: u64,
    /// Decals.
    pub decals: u64,
}

/// Totals since the start, or since [`clear_spawned`](Kit::clear_spawned).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpawnCounts {
    /// Calls of [`spawn`](Kit::spawn) that played.
    pub spawns: u64,
    /// Lights that found no slot.
    pub refused_lights: u64,
}

#[derive(Default)]
pub(super) struct Tally {
    spawns: u64,
    /// The lights' own count at the last clearing.
    refused_before: u64,
}

impl feel::Service for Tally {}

impl Kit {
    /// As [`play`](feel::Player::play), but says what the cue's first leaves made.
    pub fn spawn(
        &mut self,
        cue: impl CueName,
        trigger: impl Into<Trigger>,
    ) -> Result<Spawned, Refusal> {
        let before = self.made();
        let handle = self.play(cue, trigger).accepted()?;
        self.tally().spawns += 1;
        let after = self.made();
        let [particles, cards, distorting_cards, trails, lights, decals] =
            std::array::from_fn(|kind| after[kind].saturating_sub(before[kind]));
        Ok(Spawned { handle, particles, cards, distorting_cards, trails, lights, decals })
    }

    /// The totals that no pool keeps.
    pub fn spawn_counts(&self) -> SpawnCounts {
        let refused = self.lights().refused();
        self.service::<Tally>().map_or_else(SpawnCounts::default, |tally| SpawnCounts {
            spawns: tally.spawns,
            refused_lights: refused.saturating_sub(tally.refused_before),
        })
    }

    /// Removes every visual, decal and light, and resets all their totals and the particles'. Live
    /// particles, playbacks and definitions stay.
    pub fn clear_spawned(&mut self) {
        self.clear_visuals();
        self.particles_mut().reset_counts();
        let lights = self.lights_mut();
        let refused_before = lights.refused();
        lights.clear();
        *self.tally() = Tally { spawns: 0, refused_before };
    }

    fn tally(&mut self) -> &mut Tally {
        self.service_mut::<Tally>().expect("the kit has installed it")
    }

    /// Numbers that rise by one for each thing made, in the order of [`Spawned`]'s fields.
    fn made(&self) -> [u64; 6] {
        let (visuals, lights) = (self.visual_counts(), self.lights());
        [
            self.particle_counts().spawned,
            visuals.cards.spawned,
            visuals.distorting_cards as u64,
            visuals.trails.spawned,
            lights.lamps().count() as u64 + lights.stolen(),
            visuals.decals.spawned,
        ]
    }
}

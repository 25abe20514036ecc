//! Reading live particles, for tests and tools.

use feel::Vec2;

use super::Particles;
use crate::lanes::{LANES, bits};

/// One live particle, in world units or, in `screen` mode, window pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParticleState {
    /// Which of its emitter's types it is. Those of children follow the emitter's own.
    pub type_index: usize,
    /// Where it is, before sways, orbits and height move where it is drawn.
    pub position: Vec2,
    /// Units a second.
    pub velocity: Vec2,
    /// Units above the ground.
    pub height: f32,
    /// Seconds since its birth.
    pub age: f32,
}

impl Particles {
    /// Every live particle, in the order of drawing.
    pub fn iter(&self) -> impl Iterator<Item = ParticleState> {
        let store = &self.shared.store;
        self.order.iter().map(|id| &self.effects[*id].effect).flat_map(move |effect| {
            effect.groups.iter().enumerate().flat_map(move |(type_index, group)| {
                let has_height = effect.design.types[type_index].given.height.is_some();
                let places = store
                    .chunks(group)
                    .flat_map(|(chunk, live)| bits(live).map(move |place| (chunk, place)));
                places.map(move |(chunk, place)| {
                    let (block, lane) = (place / LANES, place % LANES);
                    let motion = effect.drift(type_index).carry(store.motion[chunk][block]);
                    ParticleState {
                        type_index,
                        position: motion.position.get(lane) + effect.anchor(),
                        velocity: motion.velocity.get(lane),
                        height: if has_height {
                            store.extra[chunk][block].height.as_array()[lane]
                        } else {
                            0.0
                        },
                        age: effect.time() - store.life[chunk][block].born.as_array()[lane],
                    }
                })
            })
        })
    }
}

//! Ready-made effects for feel: six [`recipes`], which are nodes made of other nodes, and a
//! [`catalogue`] of whole cues that play by name.

pub mod catalogue;
mod hits;
mod moves;
mod void;

use feel::Player;

/// The recipes, with their builders. None adds sound, camera motion, time requests or particles.
pub mod recipes {
    pub use crate::{hits::*, moves::*, void::*};
}

/// Lets cue files name the recipes, and offers the catalogue's cues. None is read until it is used.
pub fn install(player: &mut Player) {
    use recipes::*;
    let registry = player.registry_mut();
    registry.add::<Impact>().add::<DamageImpact>().add::<EnemyDeath>();
    registry.add::<DashBurst>().add::<SpawnPop>().add::<VoidCollapse>();
    for entry in catalogue::ENTRIES {
        registry.add_fallback(entry.name, entry.text);
    }
}

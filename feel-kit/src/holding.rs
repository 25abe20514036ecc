//! Cues that follow a condition.

use std::collections::HashMap;

use feel::{CueId, CueName, Handle, Player, Service, Target, on};

use crate::Kit;

/// The playbacks that [`Kit::hold`] has started and not yet released.
#[derive(Default)]
struct Holds(HashMap<(CueId, Target), Handle>);

impl Service for Holds {
    fn update(&mut self, player: &mut Player) {
        self.0.retain(|_, handle| player.is_active(*handle));
    }
}

impl Kit {
    /// Keeps `cue` playing on `owner` for as long as `is_held`, and then releases it. Call it
    /// every frame, with no handle to store: `kit.hold("low_health", hero, health < 20)`.
    ///
    /// A cue that has ended or been stopped, as by a change of level, is played again, so a
    /// finite one repeats and a refused one is tried at each call. This gives the playback while
    /// it is held.
    pub fn hold(
        &mut self,
        cue: impl CueName,
        owner: impl Into<Target>,
        is_held: bool,
    ) -> Option<Handle> {
        let owner = owner.into();
        let key = (cue.id_in(&self.player), owner);
        let known = self.holds().remove(&key).filter(|handle| self.is_active(*handle));
        if !is_held || !self.is_enabled() {
            self.release(known?);
            return None;
        }
        let handle = known.or_else(|| self.play(cue, on(owner)).accepted().ok())?;
        self.holds().insert((handle.cue(), owner), handle);
        Some(handle)
    }

    fn holds(&mut self) -> &mut HashMap<(CueId, Target), Handle> {
        &mut self.player.service_or(Holds::default).0
    }
}

//! What the budgets and the limits have held back.

use feel_kit::Kit;

/// Those running totals of the kit that clearing the stage does not reset.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub playbacks: u64,
    pub runs: u64,
    pub particles: u64,
    pub voices: u64,
    pub lights: u64,
    pub freezes: u64,
    pub flashes: u64,
}

impl Losses {
    /// What has been lost since `earlier` was taken.
    pub(super) fn since(earlier: Self, kit: &mut Kit) -> Self {
        let (counts, audio) = (kit.counts(), kit.audio().counts());
        Self {
            playbacks: counts.dropped.playbacks - earlier.playbacks,
            runs: counts.dropped.runs - earlier.runs,
            particles: kit.particle_counts().overflow() - earlier.particles,
            voices: audio.dropped + audio.stolen - earlier.voices,
            lights: kit.lights().refused() + kit.lights().stolen() - earlier.lights,
            freezes: counts.skipped_freezes - earlier.freezes,
            flashes: counts.softened_flashes - earlier.flashes,
        }
    }
}

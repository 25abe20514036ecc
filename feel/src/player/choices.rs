//! Picking a branch: by a parameter, by chance, or by a cooldown.

use super::engine::{Cursor, Engine};
use super::links::NONE;
use super::targets::WORLD;
use super::walk::Place;
use crate::compile::Choice;
use crate::trigger::{Extra, Extras};
use crate::{NameId, Rng};

impl<'a> Engine<'a> {
    #[inline(never)]
    pub fn choose(&mut self, at: &Cursor<'a>, place: Place<'a>, choice: &Choice) -> usize {
        let mut rng = Rng::new(self.seed(at, place));
        match choice {
            Choice::When(holds) => {
                usize::from(!holds.resolve(&self.scene.play_at(at.playback, place)))
            }
            Choice::Gate { chance, cooldown, shared } => {
                let passes = rng.unit() < *chance
                    && (*cooldown == 0.0 || self.cool(at, place, *cooldown, *shared));
                usize::from(!passes)
            }
            Choice::Random { weights, repeats, last } => {
                let avoided = if *repeats || weights.len() == 1 {
                    NONE
                } else {
                    let is_seeded = self.scene.playbacks[at.playback].seeded;
                    self.memory(at, place, if is_seeded { NONE } else { last.get() })[1]
                };
                let weight =
                    |index: usize| if index as u32 == avoided { 0.0 } else { weights[index] };
                let mut left = rng.unit() * (0..weights.len()).map(weight).sum::<f32>();
                let mut allowed = (0..weights.len()).filter(|index| *index as u32 != avoided);
                let fallback = allowed.clone().next_back().unwrap_or(0);
                let pick = allowed
                    .find(|index| (left -= weights[*index], left < 0.0).1)
                    .unwrap_or(fallback);
                if !*repeats && weights.len() > 1 {
                    self.memory(at, place, NONE)[1] = pick as u32;
                    last.set(pick as u32);
                }
                pick
            }
        }
    }

    /// What a playback first saw of the world at an op, and what it has now. Seeking starts again
    /// from the first, so that it decides the same way.
    fn memory(&mut self, at: &Cursor, place: Place, first: u32) -> &mut [u32; 2] {
        let playbacks = &mut self.scene.playbacks;
        if playbacks[at.playback].extras == NONE {
            playbacks[at.playback].extras = playbacks.extras.insert(Extras::new()) as u32;
        }
        let extras = playbacks[at.playback].extras;
        let (extras, id) = (&mut playbacks.extras[extras as usize], NameId(place.index.into()));
        let index = extras
            .iter()
            .position(|extra| matches!(extra, (other, Extra::Memory(_)) if *other == id));
        let index = index.unwrap_or_else(|| {
            extras.push((id, Extra::Memory([first; 2])));
            extras.len() - 1
        });
        match &mut extras[index].1 {
            Extra::Memory(memory) => memory,
            _ => unreachable!("it was picked as a memory"),
        }
    }

    /// Starts a node's cooldown, or gives `false` if it is running.
    fn cool(&mut self, at: &Cursor<'a>, place: Place<'a>, seconds: f64, shared: bool) -> bool {
        if self.scene.agenda.is_seeking() {
            return self.memory(at, place, 1)[0] == 1;
        }
        let scene = &mut *self.scene;
        let owner = scene.owner_at(at.playback, place).filter(|_| !shared).unwrap_or(WORLD);
        let key = (scene.playbacks[at.playback].handle.cue, place.index, scene.targets.slot(owner));
        // Cooldowns are aged to the end of the update, and this moment may be before that.
        let (late, clock) = (scene.late(at), scene.playbacks.timers[at.playback as usize].clock);
        let is_ready =
            scene.cooldowns.get(&key).is_none_or(|(left, _)| left + late <= crate::time::EPSILON);
        let passes = is_ready && scene.start_cooldown(key, seconds - late, clock);
        self.memory(at, place, passes.into());
        passes
    }
}

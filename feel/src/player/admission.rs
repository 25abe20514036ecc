//! Making room for a play when a cue's cap or a budget is reached.

use std::cmp::Reverse;

use super::engine::Engine;
use super::{Overflow, Refusal};
use crate::CueId;
use crate::compile::Program;

impl Engine<'_> {
    #[inline]
    pub fn has_room(&self, width: usize) -> bool {
        self.scene.playbacks.count() < self.scene.playbacks.budget && self.scene.runs.spare >= width
    }

    /// Keeps a cue within its `max_playing`.
    #[inline(never)]
    pub fn keep_within_cap(&mut self, cue: CueId, cap: u32) -> Result<(), Refusal> {
        while self.scene.tallies[cue.0 as usize].live >= cap {
            if self.scene.overflow == Overflow::DropNewest {
                return Err(Refusal::Cap);
            }
            let own = self
                .scene
                .playbacks
                .live()
                .map(|playback| playback.handle)
                .filter(|handle| handle.cue == cue);
            self.stop(own.min_by_key(|handle| handle.serial).ok_or(Refusal::Cap)?.slot);
        }
        Ok(())
    }

    /// Stops playbacks of lower priority, or if so set the oldest of equal priority, until `program` fits.
    #[cold]
    pub fn make_room(&mut self, program: &Program) -> Result<(), Refusal> {
        let could_fit = program.width <= self.scene.budgets.runs;
        while !self.has_room(program.width) {
            self.over_budget();
            let (priority, slot) =
                self.weakest_playback().filter(|_| could_fit).ok_or(Refusal::Budget)?;
            let replaces = self.scene.overflow == Overflow::ReplaceOldest;
            if priority > program.cue.priority || (priority == program.cue.priority && !replaces) {
                return Err(Refusal::Budget);
            }
            self.stop(slot);
        }
        Ok(())
    }

    /// The oldest playback of the lowest priority. They are sorted only when the last batch has run out.
    fn weakest_playback(&mut self) -> Option<(u32, u32)> {
        let scene = &mut *self.scene;
        while scene.weakest.pop_if(|(_, handle)| scene.playbacks.find(*handle).is_none()).is_some()
        {
        }
        if scene.weakest.is_empty() {
            let priority = |program| self.library.program(program).cue.priority;
            let shown = scene.playbacks.live().filter(|playback| !playback.hidden);
            scene
                .weakest
                .extend(shown.map(|playback| (priority(playback.program), playback.handle)));
            scene
                .weakest
                .sort_unstable_by_key(|(priority, handle)| Reverse((*priority, handle.serial)));
        }
        scene.weakest.last().map(|(priority, handle)| (*priority, handle.slot))
    }

    pub fn over_budget(&mut self) {
        self.scene.dropped.playbacks += 1;
        self.scene.reports.once("playbacks", || {
            "too many cues are playing; raise `Budgets` to keep them all".into()
        });
    }
}

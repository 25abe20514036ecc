//! Fetching the scattered parts of many playbacks at once.
//!
//! Runs and shares are linked lists, and following one list waits for memory at every link.
//! Following many in step makes those waits overlap.

use super::Player;
use super::engine::Scene;
use super::links::NONE;
use super::runs::RunState;
use crate::prefetch;

/// The playbacks that are fetched together.
pub(super) const BATCH: usize = 32;

impl Scene {
    /// Fetches what visits will touch of the first [`BATCH`] of `playbacks`.
    #[inline(never)]
    pub(super) fn prefetch_visits(&self, playbacks: &[u32]) {
        let (runs, (batch, later)) = (&self.runs, playbacks.split_at(playbacks.len().min(BATCH)));
        later.iter().take(BATCH).for_each(|slot| prefetch::at(&self.playbacks.records, *slot));
        let (mut lists, mut count) = ([NONE; BATCH], batch.len());
        for (first, slot) in lists.iter_mut().zip(batch) {
            *first = self.playbacks[*slot].first_run;
            prefetch::at(&runs.records, *first);
            prefetch::at(&self.targets.records, self.playbacks[*slot].owner);
        }
        while count > 0 {
            for list in 0..std::mem::take(&mut count) {
                let run = lists[list % BATCH];
                let Some(record) = runs.records.get(run as usize) else { continue };
                match record.state {
                    RunState::Hooked { sleeps: true } => {}
                    RunState::Hooked { sleeps: false } => {
                        prefetch::at(&runs.hooked, run);
                        prefetch::at(&runs.terms, run);
                    }
                    _ => prefetch::at(&runs.shares, run),
                }
                let next = record.links.next;
                lists[count % BATCH] = next;
                count += usize::from(next != NONE);
                // Asking for an address that is not mapped is slow.
                prefetch::at(&runs.records, if next == NONE { run } else { next });
            }
        }
    }
}

impl Player {
    /// For a backend: brings every pose and level into the processor's cache, ahead of reading
    /// most of them. That is quicker than finding each in turn, and changes no result.
    pub fn prefetch_poses(&self) {
        let runs = &self.scene.runs;
        for (run, share) in (0..).zip(&runs.shares[..runs.slots.reach]) {
            if share.is_named() {
                prefetch::at(&runs.named, run);
            }
        }
    }
}

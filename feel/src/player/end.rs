//! The ways that a playback ends: release, stop, and the loss of its owner.

use super::EventKind;
use super::engine::{Cursor, Engine};
use super::links::{NONE, lead, unlink};
use super::runs::{Run, RunState};
use super::targets::{Targets, WORLD};
use super::walk::Onward;
use crate::compile::{Action, Cycle, Next, OPEN};
use crate::trigger::Extra;
use crate::{CueId, OwnerRemoved, Target};

impl<'a> Engine<'a> {
    pub fn release(&mut self, slot: u32) {
        if self.scene.playbacks[slot].hidden {
            return self.relax(slot);
        } else if std::mem::replace(&mut self.scene.playbacks[slot].released, true) {
            return;
        }
        // What follows a release cannot have been raised before a reload.
        self.scene.playbacks[slot].calls_to_skip = 0;
        self.scene.playbacks[slot].released_at = self.present(slot);
        let at = Cursor { releasing: true, ..self.cursor(slot, self.present(slot)) };
        self.in_tree_order(slot, |engine, run| {
            if !engine.is_halted(&at) {
                let onward = engine.release_run(&at, run);
                engine.walk_on(&at, onward);
            }
        });
        self.settle(slot);
    }

    fn release_run(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        let record = self.scene.runs[run];
        let op = &at.program.ops[record.op as usize];
        let ends_now = match (record.state, &op.action) {
            (RunState::Held, _) => return self.release_held(at, run),
            (RunState::Hooked { .. }, _) => return self.release_hooked(at, run),
            (RunState::Cycle { .. }, Action::Cycle(Cycle { times: None, .. })) => {
                record.end != OPEN
            }
            (RunState::Time(request), _) if op.seconds == OPEN => {
                self.scene.time.release(request);
                !self.scene.time.is_active(request)
            }
            // A held leaf that shows nothing still takes its time to release.
            (RunState::Span, action) if record.end == OPEN => {
                let tail = action.release();
                if tail > 0.0 {
                    self.schedule(at, run, at.time + tail);
                }
                tail == 0.0
            }
            _ => false,
        };
        if ends_now { self.finish_run(at, run) } else { None }
    }

    pub fn stop(&mut self, slot: u32) {
        self.cancel_runs(slot);
        self.retire_playback(slot, EventKind::Stopped);
    }

    pub fn cancel_runs(&mut self, slot: u32) {
        let at = self.cursor(slot, self.present(slot));
        if at.program.has_cleanup {
            self.in_tree_order(slot, |engine, run| match engine.scene.runs[run] {
                record if matches!(record.state, RunState::Hooked { .. }) => {
                    engine.close_hooked(&at, run, true)
                }
                Run { state: RunState::Spring(index), .. } => {
                    _ = engine.scene.runs.springs.remove(index as usize)
                }
                // A request with a lifetime runs on, but nothing else could ever end a held one.
                record => {
                    if let RunState::Time(request) = record.state
                        && at.program.ops[record.op as usize].seconds == OPEN
                    {
                        engine.scene.time.release(request);
                    }
                }
            });
        }
        while let run = self.scene.playbacks[slot].first_run
            && run != NONE
        {
            self.remove_run(slot, run);
        }
        // What staggers had reserved goes back.
        let playback = &mut self.scene.playbacks[slot];
        let extra = (playback.reserved as usize).saturating_sub(at.program.width);
        playback.reserved -= extra as u32;
        self.scene.runs.spare += extra;
    }

    /// Visits the runs that a playback has now, skipping any that an earlier visit removes.
    fn in_tree_order(&mut self, slot: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut sorted = std::mem::take(&mut self.scene.sorted_runs);
        let mut run = self.scene.playbacks[slot].first_run;
        while let Some(record) = self.scene.runs.records.get(run as usize) {
            sorted.push((record.op, record.stamp, run));
            run = record.links.next;
        }
        sorted.sort_unstable();
        for (_, stamp, run) in sorted.drain(..) {
            if self.scene.runs[run].stamp == stamp {
                visit(self, run);
            }
        }
        self.scene.sorted_runs = sorted;
    }

    /// Frees a playback that has no runs left, and says how it ended.
    pub fn retire_playback(&mut self, slot: u32, outcome: EventKind) {
        let scene = &mut *self.scene;
        if !scene.playbacks[slot].hidden {
            scene.announce(scene.event_of(slot, outcome));
            scene.tallies[scene.playbacks[slot].handle.cue.0 as usize].live -= 1;
        }
        let playback = &scene.playbacks[slot];
        let (owner, serial, extras) = (playback.owner, playback.handle.serial, playback.extras);
        scene.runs.spare += playback.reserved as usize;
        unlink(
            &mut scene.playbacks.records,
            &mut scene.targets.records[owner as usize].first_playback,
            slot,
        );
        scene.playbacks.remove(slot);
        if extras != NONE {
            for (_, extra) in scene.playbacks.extras.remove(extras as usize) {
                if let Extra::Role(target @ Target(crate::target::Identity::Slot(_))) = extra
                    && let Some(index) = scene.targets.find(target)
                {
                    scene.targets.records[index as usize].pins -= 1;
                }
            }
        }
        if !scene.promises.is_empty() {
            scene.promises.remove(&serial);
        }
    }

    /// Visits the playbacks that `owner` has now, the oldest first.
    pub fn each_owned(&mut self, owner: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let playbacks = &self.scene.playbacks.records;
        let newest = self.scene.targets.records[owner as usize].first_playback;
        let older = |slot: &u32| {
            Some(playbacks.get(*slot as usize)?.links.next).filter(|next| *next != NONE)
        };
        let mut slot = std::iter::successors(Some(newest), older).last().unwrap_or(NONE);
        while let Some(playback) = self.scene.playbacks.records.get(slot as usize) {
            let newer = playback.links.previous;
            visit(self, std::mem::replace(&mut slot, newer));
        }
    }

    /// Stops or detaches each of `owner`'s playbacks, as its cue says.
    pub fn orphan_playbacks(&mut self, owner: u32) {
        self.each_owned(owner, |engine, slot| {
            let scene = &mut *engine.scene;
            let policy = engine.library.program(scene.playbacks[slot].program).cue.on_owner_removed;
            if policy == OwnerRemoved::Stop || owner == WORLD || scene.playbacks[slot].hidden {
                return engine.stop(slot);
            }
            let (playbacks, targets) = (&mut scene.playbacks.records, &mut scene.targets.records);
            unlink(playbacks, &mut targets[owner as usize].first_playback, slot);
            let links = lead(playbacks, &mut targets[WORLD as usize].first_playback, slot);
            let playback = &mut playbacks[slot as usize];
            playback.cause.position.get_or_insert(targets[owner as usize].position);
            (playback.links, playback.owner, playback.detached) = (links, WORLD, true);
            engine.release(slot);
        });
    }

    pub fn remove_target(&mut self, target: Target) {
        let index = self.scene.targets.find(target);
        if index.is_some_and(Targets::is_built_in) {
            return;
        }
        let name = index.map_or(target, |index| self.scene.targets.records[index as usize].name);
        if let Some(index) = index {
            self.orphan_playbacks(index);
            self.scene.runs.orphan(self.scene.targets.heads[index as usize]);
            self.scene.targets.remove(index);
        }
        self.scene.time.forget(|other| other == name);
    }

    /// Removes the retired targets on which nothing more will happen.
    pub fn remove_retired(&mut self) {
        let mut retiring = std::mem::take(&mut self.scene.targets.retiring);
        retiring.retain(|slot| {
            let scene = &*self.scene;
            let Some(index) = scene.targets.find((*slot).into()) else { return false };
            let mut shares = scene.targets.heads[index as usize]
                .shares
                .into_iter()
                .flat_map(|first| scene.runs.shares_from(first));
            let playback = |slot: u32| Some((slot, scene.playbacks.records.get(slot as usize)?));
            let first = playback(scene.targets.records[index as usize].first_playback);
            // A spring that has come to rest away from nothing would never end.
            let is_busy = |(slot, playback): (u32, &super::playbacks::Playback)| {
                !playback.hidden || scene.playbacks.timers[slot as usize].wake != OPEN
            };
            let busy = std::iter::successors(first, |(_, last)| playback(last.links.next))
                .any(is_busy)
                || shares.any(|(run, _)| scene.runs[run].end != OPEN);
            drop(shares);
            if !busy {
                self.remove_target((*slot).into());
            }
            busy
        });
        self.scene.targets.retiring = retiring;
    }

    /// Starts the endless playbacks of the cues that were `replaced` again, on their new programs.
    /// The others play out as they were.
    pub fn restart_endless(&mut self, replaced: &[CueId]) {
        for slot in 0..self.scene.playbacks.records.len() as u32 {
            let playback = self.scene.playbacks[slot];
            let cue = playback.handle.cue;
            let affected = playback.handle.serial != 0
                && !playback.released
                && replaced.binary_search(&cue).is_ok();
            let Some(new) = self.library.current(cue).filter(|_| affected) else { continue };
            let [before, after] = [playback.program, new].map(|index| self.library.program(index));
            if before.seconds != OPEN || self.scene.runs.spare + before.width < after.width {
                continue;
            }
            self.cancel_runs(slot);
            let scene = &mut *self.scene;
            scene.runs.spare = scene.runs.spare + before.width - after.width;
            scene.playbacks.now[slot as usize] = 0.0;
            scene.playbacks.timers[slot as usize].clock = after.cue.clock;
            let playback = &mut scene.playbacks[slot];
            (playback.program, playback.calls_to_skip) = (new, playback.calls_raised);
            playback.reserved = after.width as u32;
            self.walk(&self.cursor(slot, 0.0), Next::Op(0), NONE);
            self.settle(slot);
        }
        self.apply_commands();
    }
}

//! Playing one branch on several targets in turn.

use super::engine::{Cursor, Engine};
use super::links::NONE;
use super::runs::RunState;
use super::walk::{Onward, Place};
use crate::Role;
use crate::compile::{Action, Next, OPEN, Stagger};

impl<'a> Engine<'a> {
    #[inline(never)]
    pub fn stagger(&mut self, at: &Cursor<'a>, place: Place<'a>, stagger: &Stagger) -> Onward {
        let mut members = std::mem::take(&mut self.scene.members);
        stagger.targets.iter().for_each(|role| self.gather(at, place, role, &mut members));
        let work = &mut self.scene.playbacks[at.playback].work;
        let affordable = (super::walk::MOST_WORK.saturating_sub(*work) / stagger.ops) as usize;
        let room = (self.scene.runs.spare / stagger.width).min(affordable);
        *work += members.len().min(room) as u32 * stagger.ops;
        if members.len() > room {
            self.scene.dropped.runs += members.drain(room..).len() as u64;
            self.scene
                .reports
                .once("stagger", || "a `stagger` has more targets than there is room for".into());
        }
        let onward = if members.is_empty() { place.done() } else { None };
        let (mut first, mut fork) = (NONE, NONE);
        if onward.is_none() {
            fork = self.add_run(at, place, RunState::Fork { pending: members.len() as u32 });
            self.scene.runs.spare -= members.len() * stagger.width;
            self.scene.playbacks[at.playback].reserved += (members.len() * stagger.width) as u32;
        }
        let interval =
            if self.scene.playbacks[at.playback].instant { 0.0 } else { stagger.interval };
        // Last first, so that the playback's list of runs has them in order.
        for (index, target) in members.drain(..).enumerate().rev() {
            let member = Place { parent: fork, ..place };
            first = self.add_run(at, member, RunState::Member(target));
            let seed = &mut self.scene.runs.terms[first as usize].seed;
            *seed = crate::random::derive((*seed).into(), index as u64) as u32;
            if index > 0 && interval > 0.0 {
                self.schedule(at, first, at.time + index as f64 * interval);
            }
        }
        self.scene.members = members;

        // The members that start now, the last of them in the caller's loop.
        while first != NONE {
            let next = self.scene.runs[first].links.next;
            if next == fork || self.scene.runs[next].end != OPEN {
                return Some((Next::Op(place.index + 1), first));
            }
            self.walk(at, Next::Op(place.index + 1), std::mem::replace(&mut first, next));
        }
        onward
    }

    /// Adds every target that `role` names.
    fn gather(
        &mut self,
        at: &Cursor<'a>,
        place: Place<'a>,
        role: &Role,
        members: &mut Vec<super::Slot>,
    ) {
        let scene = &mut *self.scene;
        if let Role::Named(name) = role {
            let mut named = std::mem::take(&mut scene.named_targets);
            named.extend(scene.play_at(at.playback, place).roles(name.id()));
            let group = scene.targets.groups.get(&name.id());
            let is_known = !named.is_empty() || group.is_some();
            named.extend(group.filter(|_| named.is_empty()).into_iter().flatten());
            members.extend(
                named.drain(..).filter_map(|target| {
                    scene.claim(target).map(|index| scene.targets.slot(index))
                }),
            );
            scene.named_targets = named;
            if is_known {
                return;
            }
        }
        members.extend(scene.resolve_thing(at, place, role).map(|index| scene.targets.slot(index)));
    }

    /// One target of a stagger has ended.
    pub fn leave_stagger(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        let record = self.scene.runs[run];
        if let Action::Stagger(stagger) = &at.program.ops[record.op as usize].action {
            self.scene.runs.spare += stagger.width;
            self.scene.playbacks[at.playback].reserved -= stagger.width as u32;
        }
        self.remove_run(at.playback, run);
        Some((Next::Return, record.parent))
    }
}

//! Picking a branch, and playing one on several targets.

use super::engine::{Cursor, Engine};
use super::links::NONE;
use super::runs::RunState;
use super::targets::WORLD;
use super::walk::{Onward, Place};
use crate::compile::{Action, Choice, Next, OPEN, Stagger};
use crate::trigger::{Extra, Extras};
use crate::{NameId, Rng, Role};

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

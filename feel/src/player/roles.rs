//! Whom and what a leaf's fields refer to.

use super::engine::{Cursor, Scene};
use super::runs::RunState;
use super::targets::WORLD;
use super::walk::Place;
use super::{Event, EventKind, Slot};
use crate::{Play, Role};

impl Scene {
    /// The run and the target of the innermost `stagger` around an op.
    #[inline(always)]
    fn member_run(&self, place: Place) -> Option<(u32, Slot)> {
        place.op.scope.as_ref().filter(|scope| scope.staggered)?;
        let enclosing = |run: u32| Some((run, self.runs.records.get(run as usize)?));
        std::iter::successors(enclosing(place.parent), |(_, run)| enclosing(run.parent)).find_map(
            |(index, run)| match run.state {
                RunState::Member(slot) => Some((index, slot)),
                _ => None,
            },
        )
    }

    /// That target's storage. `Some(None)` if it has been removed.
    #[inline(always)]
    fn member_at(&self, place: Place) -> Option<Option<u32>> {
        self.member_run(place).map(|(_, slot)| self.targets.find(slot.into()))
    }

    /// What an op's contributions count as coming from, when crowds are mixed.
    #[inline(always)]
    pub fn source_at(&self, playback: u32, place: Place) -> u32 {
        self.member_run(place).map_or(playback, |(run, _)| 1 << 24 | run)
    }

    /// The storage of an op's owner. An ownerless play has the world's.
    #[inline(always)]
    pub fn owner_at(&self, playback: u32, place: Place) -> Option<u32> {
        let playback = &self.playbacks[playback];
        self.member_at(place).unwrap_or((!playback.detached).then_some(playback.owner))
    }

    /// A playback's arguments, as one of its ops sees them.
    pub fn play_at<'a>(&'a self, slot: u32, place: Place<'a>) -> Play<'a> {
        let playback = &self.playbacks[slot];
        let mut play = Play {
            cause: playback.cause,
            extras: self
                .playbacks
                .extras
                .get(playback.extras as usize)
                .map_or(&[], |extras| extras),
            overrides: &[],
            intensity: playback.intensity,
            owner_position: self.targets.records[playback.owner as usize].position,
            space: &self.space,
        };
        if let Some(Some(member)) = self.member_at(place) {
            let member = &self.targets.records[member as usize];
            (play.cause.owner, play.cause.position, play.owner_position) =
                (member.name, None, member.position);
        }
        if let Some(scope) = &place.op.scope {
            play.overrides = &scope.params;
            play.intensity =
                (play.intensity * scope.intensity(&play)).min(crate::describe::MAX_MAGNITUDE);
        }
        play
    }

    /// An event from one op, whose owner and position may be a stagger's.
    pub fn event_at(&self, playback: u32, place: Place, kind: EventKind) -> Event {
        let play = self.play_at(playback, place);
        Event { owner: play.owner(), position: play.position(), ..self.event_of(playback, kind) }
    }

    /// The storage of the target that `role` names.
    ///
    /// `None` if the target has been removed, or if nothing has the role, which is reported.
    #[inline(always)]
    pub fn resolve(&mut self, at: &Cursor, place: Place, role: &Role) -> Option<u32> {
        match role {
            Role::Owner => self.owner_at(at.playback, place),
            _ => self.resolve_other(at, place, role),
        }
    }

    #[inline(never)]
    fn resolve_other(&mut self, at: &Cursor, place: Place, role: &Role) -> Option<u32> {
        let play = self.play_at(at.playback, place);
        let target = match role {
            Role::Owner => play.cause.owner,
            Role::Computed(callback) => (callback.0)(&play),
            Role::Named(name) => {
                let Some(target) =
                    play.role(name).or_else(|| self.targets.bound.get(&name.id()).copied())
                else {
                    let cue = &at.program.name;
                    self.reports.once((cue, name), || {
                        format!("cue `{cue}`: nothing has the role `{name}`; give it with `role` on the play, or `bind` it")
                    });
                    return None;
                };
                target
            }
        };
        self.claim(target)
    }

    /// As [`Self::resolve`], for a leaf that has no effect on the world itself.
    #[inline(always)]
    pub fn resolve_thing(&mut self, at: &Cursor, place: Place, role: &Role) -> Option<u32> {
        let index = self.resolve(at, place, role)?;
        if index == WORLD {
            let (cue, node_type) = (&at.program.name, place.op.node_type);
            self.reports.once((cue, "no owner"), || {
                format!("cue `{cue}`: `{node_type}` has nothing to act on; play the cue with `on(target)`")
            });
            return None;
        }
        Some(index)
    }
}

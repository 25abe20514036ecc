//! The player's running state, and the commands that change it.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::behavior::States;
use super::events::Events;
use super::finished::Promise;
use super::links::NONE;
use super::playbacks::{Playback, Playbacks};
use super::reports::Reports;
use super::runs::Runs;
use super::service::Services;
use super::targets::{Slot, Targets, WORLD};
use super::update::Agenda;
use super::{Dropped, Event, EventKind, Handle, Overflow, Settings};
use crate::compile::Program;
use crate::library::Library;
use crate::time::Time;
use crate::{Clock, CueId, Play, Role, Space, Target, Trigger};

/// Hooks that keep queueing commands for one another are cut off after this many.
const LONGEST_CHAIN: usize = 65_536;

/// Everything that changes while cues play, but for the states of custom leaves.
pub(super) struct Scene {
    pub playbacks: Playbacks,
    pub runs: Runs,
    pub targets: Targets,
    pub time: Time,
    pub agenda: Agenda,
    pub events: Events,
    /// Seconds left, on the given clock.
    pub cooldowns: IndexMap<(CueId, Slot), (f64, Clock), FxBuildHasher>,
    /// Plays of each cue so far. Seeds come from these, so that no cue's draws depend on another's.
    pub plays: Vec<u64>,
    pub last_serial: u64,
    pub seed: u64,
    pub space: Space,
    pub overflow: Overflow,
    /// The playbacks next in line to be replaced, the oldest last.
    pub oldest: Vec<Handle>,
    pub enabled: bool,
    pub commands: VecDeque<Command>,
    pub promises: FxHashMap<u64, Promise>,
    pub services: Services,
    pub reports: Reports,
    pub dropped: Dropped,
    /// Room to sort a playback's runs by op, and playbacks by age.
    pub sorted_runs: Vec<(u32, u32, u32)>,
    pub sorted_playbacks: Vec<Handle>,
}

/// A change that a hook asks for, which waits until the hook has returned.
#[allow(clippy::large_enum_variant, reason = "boxing the trigger would allocate")]
pub(super) enum Command {
    Play(CueId, Trigger),
    Release(Handle),
    Stop(Handle),
    RemoveTarget(Target),
}

/// The player taken apart, so that programs can be read while the rest changes.
pub(super) struct Engine<'a> {
    pub library: &'a Library,
    pub states: &'a mut States,
    pub scene: &'a mut Scene,
}

/// A moment in one playback.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub playback: u32,
    pub program: &'a Program,
    /// Authored seconds. In an update, this is when the last span ended, not the frame's end.
    pub time: f64,
    /// A release is under way, so sequences wait for the next update to move on.
    pub releasing: bool,
}

impl Scene {
    pub fn new(settings: Settings) -> Self {
        let budgets = settings.budgets;
        Self {
            playbacks: Playbacks::new(budgets.playbacks),
            runs: Runs::new(budgets.runs),
            targets: Targets::new(budgets.targets),
            time: Time::with_budget(budgets.time_requests),
            agenda: Agenda::new(&budgets),
            events: Events::new(budgets.events),
            cooldowns: IndexMap::with_capacity_and_hasher(2 * budgets.playbacks, FxBuildHasher),
            plays: Vec::new(),
            last_serial: 0,
            seed: settings.seed,
            space: settings.space,
            overflow: settings.overflow,
            oldest: Vec::with_capacity(budgets.playbacks),
            enabled: true,
            commands: VecDeque::with_capacity(64),
            promises: FxHashMap::default(),
            services: Services::default(),
            reports: Reports::new(),
            dropped: Dropped::default(),
            sorted_runs: Vec::with_capacity(256),
            sorted_playbacks: Vec::with_capacity(budgets.playbacks),
        }
    }

    #[inline]
    pub fn play_of(&self, playback: u32) -> Play<'_> {
        let playback = &self.playbacks[playback];
        Play {
            cause: &playback.cause,
            extras: self
                .playbacks
                .extras
                .get(playback.extras as usize)
                .map_or(&[], |extras| extras),
            intensity: playback.intensity,
            owner_position: &self.targets.records[playback.owner as usize].position,
            space: &self.space,
        }
    }

    #[inline(always)]
    pub fn event_of(&self, playback: u32, kind: EventKind) -> Event {
        let Playback { handle, cause, owner, .. } = &self.playbacks[playback];
        Event {
            kind,
            handle: *handle,
            owner: Some(cause.owner).filter(|owner| *owner != Target::WORLD),
            position: cause.position.unwrap_or(self.targets.records[*owner as usize].position),
            value: cause.value,
            tag: cause.tag,
        }
    }

    #[inline(always)]
    pub fn announce(&mut self, event: Event) {
        self.dropped.lifecycle_events += u64::from(self.events.push_lifecycle(event));
    }

    /// Finds a target's storage, taking some for a new key, and counts a refusal for want of room.
    #[inline]
    pub fn claim(&mut self, target: Target) -> Option<u32> {
        let index = self.targets.claim(target);
        if index.is_none() && target.key().is_some() {
            self.no_room_for_target();
        }
        index
    }

    pub fn no_room_for_target(&mut self) {
        self.dropped.targets += 1;
        self.reports.once("targets", || {
            "the budget of targets is spent, so new ones get no effects".into()
        });
    }

    /// The storage of the target that `role` names for a playback. An ownerless one has the world's.
    ///
    /// `None` if the target has been removed, or if nothing has the role, which is reported.
    #[inline]
    pub fn resolve(&mut self, at: &Cursor, role: &Role) -> Option<u32> {
        let playback = &self.playbacks[at.playback];
        let target = match role {
            Role::Owner => return (!playback.detached).then_some(playback.owner),
            Role::Computed(callback) => (callback.0)(&self.play_of(at.playback)),
            Role::Named(name) => {
                let given = self.play_of(at.playback).role(name);
                let Some(target) = given.or_else(|| self.targets.bound.get(&name.id()).copied())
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
    #[inline]
    pub fn resolve_thing(&mut self, at: &Cursor, role: &Role, node_type: &str) -> Option<u32> {
        let index = self.resolve(at, role)?;
        if index == WORLD {
            let cue = &at.program.name;
            self.reports.once((cue, "no owner"), || {
                format!("cue `{cue}`: `{node_type}` has nothing to act on; play the cue with `on(target)`")
            });
            return None;
        }
        Some(index)
    }
}

impl<'a> Engine<'a> {
    #[inline]
    pub fn cursor(&self, playback: u32, time: f64) -> Cursor<'a> {
        let program = self.library.program(self.scene.playbacks[playback].program);
        Cursor { playback, program, time, releasing: false }
    }

    /// Carries out a command from the game, and then any that its hooks queue.
    pub fn now(&mut self, command: Command) {
        self.apply(command);
        self.apply_commands();
    }

    /// Carries out a command on each playback that `picks`, the oldest first.
    pub fn each_playback(
        &mut self,
        picks: impl Fn(&Playback) -> bool,
        command: fn(Handle) -> Command,
    ) {
        let mut handles = std::mem::take(&mut self.scene.sorted_playbacks);
        handles.extend(
            self.scene
                .playbacks
                .live()
                .filter(|playback| picks(playback))
                .map(|playback| playback.handle),
        );
        handles.sort_unstable_by_key(|handle| handle.serial);
        handles.drain(..).for_each(|handle| self.apply(command(handle)));
        self.scene.sorted_playbacks = handles;
        self.apply_commands();
    }

    #[inline]
    pub fn apply_commands(&mut self) {
        if !self.scene.commands.is_empty() {
            self.apply_queued();
        }
    }

    fn apply_queued(&mut self) {
        for _ in 0..LONGEST_CHAIN {
            let Some(command) = self.scene.commands.pop_front() else { return };
            self.apply(command);
        }
        let scene = &mut *self.scene;
        scene.dropped.commands += scene.commands.drain(..).len() as u64;
        scene
            .reports
            .once("commands", || "hooks kept playing one another's cues, and were cut off".into());
    }

    fn apply(&mut self, command: Command) {
        match command {
            Command::Play(cue, trigger) => drop(self.play(cue, None, &trigger)),
            Command::Release(handle) => {
                self.scene.playbacks.find(handle).into_iter().for_each(|slot| self.release(slot))
            }
            Command::Stop(handle) => {
                self.scene.playbacks.find(handle).into_iter().for_each(|slot| self.stop(slot))
            }
            Command::RemoveTarget(target) => self.remove_target(target),
        }
    }

    /// Ends a playback that a hook has stopped, or that has nothing left running.
    #[inline]
    pub fn settle(&mut self, slot: u32) {
        let playback = &self.scene.playbacks[slot];
        if playback.halted {
            self.stop(slot);
        } else if playback.first_run == NONE {
            self.retire_playback(slot, EventKind::Completed);
        }
    }
}

//! The player's running state, and the commands that change it.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::behavior::States;
use super::events::Events;
use super::finished::Promise;
use super::flashes::FlashLimiter;
use super::links::NONE;
use super::playbacks::{Playback, Playbacks};
use super::reports::Reports;
use super::runs::Runs;
use super::service::Services;
use super::targets::{Slot, Targets};
use super::update::Agenda;
use super::{Budgets, Dropped, Event, EventKind, Handle, Overflow, Settings};
use crate::compile::Program;
use crate::library::Library;
use crate::time::Time;
use crate::{Category, Clock, CueId, Mixing, Space, Target, Trigger};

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
    pub cooldowns: IndexMap<CooldownKey, (f64, Clock), FxBuildHasher>,
    /// By cue.
    pub tallies: Vec<Tally>,
    pub budgets: Budgets,
    /// By category.
    pub comfort: [f32; Category::ALL.len()],
    pub mixing: Mixing,
    pub flashes: FlashLimiter,
    pub large: Vec<Target>,
    pub cameras: Vec<Target>,
    /// The last playback to freeze the world, and when another's freeze was last in force.
    pub freezers: (u64, f64),
    pub skipped_freezes: u64,
    /// How far each op had come in the playback that a restart is replacing.
    pub carried: Vec<(u32, f64)>,
    pub refusals: VecDeque<Event>,
    /// Room to list a stagger's targets.
    pub members: Vec<Slot>,
    pub named_targets: Vec<Target>,
    pub last_serial: u64,
    pub seed: u64,
    pub space: Space,
    pub overflow: Overflow,
    /// The playbacks next in line to be replaced, with their priorities, the first last.
    pub weakest: Vec<(u32, Handle)>,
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

/// A cue, one of its ops or [`NONE`] for the whole of it, and whose cooldown it is.
pub(super) type CooldownKey = (CueId, u32, Slot);

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// Seeds come from this, so that no cue's draws depend on another's.
    pub plays: u64,
    pub live: u32,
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
            tallies: Vec::new(),
            budgets,
            comfort: [1.0; Category::ALL.len()],
            mixing: Mixing::default(),
            flashes: FlashLimiter::new(),
            large: vec![Target::SCREEN],
            cameras: vec![Target::CAMERA],
            freezers: (0, 0.0),
            skipped_freezes: 0,
            carried: Vec::with_capacity(64),
            refusals: VecDeque::with_capacity(32),
            members: Vec::with_capacity(64),
            named_targets: Vec::with_capacity(64),
            last_serial: 0,
            seed: settings.seed,
            space: settings.space,
            overflow: settings.overflow,
            weakest: Vec::with_capacity(budgets.playbacks),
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

    /// Seconds of a playback's clock between a moment in it and the end of the update.
    pub fn late(&self, at: &Cursor) -> f64 {
        let slot = at.playback as usize;
        let (ahead, speed) =
            (self.playbacks.now[slot] - at.time, self.playbacks.timers[slot].speed);
        if ahead > 0.0 && speed > 0.0 && !self.agenda.is_skipping() { ahead / speed } else { 0.0 }
    }

    /// Gives `false` if there is no room for another.
    pub fn start_cooldown(&mut self, key: CooldownKey, seconds: f64, clock: Clock) -> bool {
        let has_room = self.cooldowns.len() < self.budgets.playbacks;
        if has_room && self.cooldowns.insert(key, (seconds, clock)).is_none() {
            self.targets.records[key.2.index()].pins += 1;
        }
        has_room
    }

    #[inline(always)]
    pub fn event_of(&self, playback: u32, kind: EventKind) -> Event {
        let Playback { handle, cause, owner, .. } = &self.playbacks[playback];
        Event::of(kind, *handle, cause, self.targets.records[*owner as usize].position)
    }

    #[inline(always)]
    pub fn announce(&mut self, event: Event) {
        if self.events.push_lifecycle(event) {
            self.dropped.lifecycle_events += 1;
        }
    }

    /// Finds a target's storage, taking some for a new key, and counts a refusal for want of room.
    #[inline]
    pub fn claim(&mut self, target: Target) -> Option<u32> {
        let index = self.targets.claim(target);
        self.count_refusal(target, index)
    }

    /// As [`claim`](Self::claim), for the calls that a game makes for each object in each frame.
    #[inline(always)]
    pub fn claim_in_turn(&mut self, target: Target) -> Option<u32> {
        let index = self.targets.claim_in_turn(target);
        self.count_refusal(target, index)
    }

    #[inline(always)]
    fn count_refusal(&mut self, target: Target, index: Option<u32>) -> Option<u32> {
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
            Command::Play(cue, trigger) => drop(self.play(cue, None, &trigger, false)),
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

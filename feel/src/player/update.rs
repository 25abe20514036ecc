//! One update: advance the clocks, then end the spans that are due in the order of their ends.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::engine::{Cursor, Engine};
use super::hooks::Phase;
use super::links::NONE;
use super::playbacks::Timer;
use super::runs::{Run, RunState};
use super::{Budgets, read_ahead};
use crate::compile::Next;
use crate::time::{EPSILON, Stretch};
use crate::{Clock, Target, prefetch};

/// Ends are ordered by the microsecond, so that rounding cannot swap two that coincide.
const TICKS_A_SECOND: f64 = 1e6;

/// What is left to do in this update.
pub(super) struct Agenda {
    due: BinaryHeap<Reverse<Due>>,
    /// Custom leaves to update at the end, each as its op, run and stamp.
    ticks: Vec<(u32, u32, u32)>,
    /// Playbacks that need a visit, and those that follow a target's own pace.
    awake: Vec<u32>,
    paced: Vec<u32>,
    /// The tick that has been reached, while spans are being ended.
    reached: Option<i64>,
    /// The part of a second on the real clock at which the update began.
    began: f64,
    /// One playback is being moved through time, outside any update.
    jump: Option<Jump>,
    pub spent_springs: Vec<super::Handle>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Jump {
    Seek,
    /// A seek that takes back what the playback has kept.
    Undo,
    Skip,
    /// A late play, which leaves nothing out.
    CatchUp,
}

/// Ordered by real time, then by the age of the playback, then as its tree is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Due {
    tick: i64,
    serial: u64,
    nanoseconds: i64,
    op: u32,
    run: u32,
    stamp: u32,
}

impl Agenda {
    pub fn new(budgets: &Budgets) -> Self {
        Self {
            due: BinaryHeap::with_capacity(budgets.runs),
            ticks: Vec::with_capacity(budgets.runs),
            awake: Vec::with_capacity(budgets.playbacks),
            paced: Vec::with_capacity(budgets.playbacks),
            reached: None,
            began: 0.0,
            jump: None,
            spent_springs: Vec::with_capacity(budgets.playbacks),
        }
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.reached.is_some()
    }

    #[inline]
    pub fn is_jumping(&self) -> bool {
        self.jump.is_some()
    }

    #[inline]
    pub fn is_seeking(&self) -> bool {
        matches!(self.jump, Some(Jump::Seek | Jump::Undo))
    }

    pub fn is_undoing(&self) -> bool {
        self.jump == Some(Jump::Undo)
    }

    pub fn is_skipping(&self) -> bool {
        self.jump == Some(Jump::Skip)
    }
}

impl<'a> Engine<'a> {
    pub fn update(&mut self, real_dt: f64) {
        self.scene.time.update(real_dt);
        let real_dt = self.scene.time.pace(0).step(Clock::Ui);
        self.scene.flashes.begin_frame(real_dt);
        self.assign_paces();
        self.age_cooldowns();
        self.advance_clocks();
        self.scene.agenda.reached = Some(0);
        self.scene.evaluate_all(self.library);

        for index in 0..self.scene.agenda.awake.len() {
            if index.is_multiple_of(read_ahead::BATCH) {
                self.scene.prefetch_visits(&self.scene.agenda.awake[index..]);
            }
            self.visit(self.scene.agenda.awake[index]);
        }
        self.work_through_agenda(self.scene.last_serial);
        self.scene.limit_flashes(self.library);
        self.tick_custom_leaves();
        self.end_spent_springs();

        self.remove_retired();
        let scene = &mut *self.scene;
        scene
            .agenda
            .paced
            .drain(..)
            .for_each(|slot| scene.playbacks.timers[slot as usize].pace = 0);
        scene.agenda.began = (scene.agenda.began + real_dt).fract();
        scene.targets.tidy(real_dt);
        scene.playbacks.slots.rewind_if_idle();
        scene.runs.slots.rewind_if_idle();
    }

    /// Ends the spans that are due. Playbacks after `last_serial` were made meanwhile.
    fn work_through_agenda(&mut self, last_serial: u64) {
        while let Some(Reverse(due)) = self.scene.agenda.due.pop() {
            self.scene.agenda.reached = Some(due.tick);
            self.fire(due);
        }
        self.scene.agenda.reached = None;
        if self.scene.last_serial > last_serial {
            let playbacks = &mut self.scene.playbacks;
            playbacks.records[..playbacks.slots.reach]
                .iter_mut()
                .for_each(|playback| playback.newborn = false);
        }
    }

    /// Takes one playback to the authored `time`, after `begin` has started whatever it needs to.
    pub fn jump(&mut self, slot: u32, jump: Jump, time: f64, begin: impl FnOnce(&mut Self)) {
        let (handle, last_serial) = (self.scene.playbacks[slot].handle, self.scene.last_serial);
        self.scene.playbacks.now[slot as usize] = time;
        (self.scene.agenda.jump, self.scene.agenda.reached) = (Some(jump), Some(0));
        self.visit(slot);
        begin(self);
        self.settle(slot);
        self.work_through_agenda(last_serial);
        self.tick_custom_leaves();
        self.scene.agenda.jump = None;
        if self.scene.playbacks.find(handle).is_some() {
            self.regain(slot);
        }
    }

    /// Points the playbacks of each target that has time of its own at that time.
    fn assign_paces(&mut self) {
        let scene = &mut *self.scene;
        let is_stale =
            |target: Target| target.key().is_none() && scene.targets.find(target).is_none();
        for (index, target) in scene.time.singled_out().enumerate() {
            let mut slot =
                scene.targets.record(target).map_or(NONE, |record| record.first_playback);
            while let Some(playback) = scene.playbacks.records.get(slot as usize) {
                scene.playbacks.timers[slot as usize].pace = index as u32 + 1;
                scene.agenda.paced.push(slot);
                slot = playback.links.next;
            }
        }
        if scene.time.singled_out().any(is_stale) {
            scene.time.forget(is_stale);
        }
    }

    fn age_cooldowns(&mut self) {
        let scene = &mut *self.scene;
        let mut index = 0;
        while let Some(((.., owner), (left, clock))) = scene.cooldowns.get_index_mut(index) {
            if let Some(found) = scene.targets.find((*owner).into()) {
                let record = &mut scene.targets.records[found as usize];
                // One that runs out in this update stays for it, so that a node can see when it did.
                let was_running = *left > EPSILON;
                *left -= scene.time.dt_on(*clock, record.name);
                if was_running {
                    index += 1;
                    continue;
                }
                record.pins -= 1;
            }
            scene.cooldowns.swap_remove_index(index);
        }
    }

    fn advance_clocks(&mut self) {
        let scene = &mut *self.scene;
        scene.agenda.awake.clear();
        for (slot, (now, timer)) in scene.playbacks.now[..scene.playbacks.slots.reach]
            .iter_mut()
            .zip(&scene.playbacks.timers)
            .enumerate()
        {
            *now += scene.time.pace(timer.pace as usize).step(timer.clock) * timer.speed;
            if timer.wake <= timer.horizon(*now) {
                scene.agenda.awake.push(slot as u32);
            }
        }
    }

    /// Puts a playback's due runs on the agenda, and works out when it next needs a visit.
    fn visit(&mut self, slot: u32) {
        if self.scene.playbacks.timers[slot as usize].speed == 0.0
            && !self.scene.agenda.is_jumping()
        {
            return;
        }
        let horizon = self.horizon(slot);
        self.scene.playbacks[slot].work = 0;
        let first_tick = self.scene.agenda.ticks.len();
        let mut wake = f64::INFINITY;
        // Of the due spans that nothing follows, only the last matters: it may end the playback.
        let mut last_span = NONE;
        let mut outlasted = false;
        let mut next = self.scene.playbacks[slot].first_run;
        while let Some(record) = self.scene.runs.records.get_mut(next as usize) {
            let run = std::mem::replace(&mut next, record.links.next);
            if let RunState::Cycle { recent, .. } = &mut record.state {
                *recent = 0;
            }
            let Run { end, state, op, stamp, .. } = *record;
            match state {
                RunState::LastSpan if end <= horizon => {
                    let is_later = last_span == NONE || end > self.scene.runs[last_span].end;
                    let earlier =
                        if is_later { std::mem::replace(&mut last_span, run) } else { run };
                    if earlier != NONE {
                        self.remove_run(slot, earlier);
                    }
                    continue;
                }
                RunState::LastSpan => outlasted = true,
                RunState::Spring(_) => return self.move_spring(slot, run),
                RunState::Resume => {
                    self.put_on_agenda(slot, run, 0.0);
                    continue;
                }
                RunState::Time(request) => {
                    match self.scene.time.ended_at(request).or(self
                        .scene
                        .agenda
                        .is_skipping()
                        .then_some(0.0))
                    {
                        Some(real) => self.put_on_agenda_at(slot, run, real),
                        None => wake = Timer::EVERY_UPDATE,
                    }
                    continue;
                }
                RunState::Hooked { sleeps: false } => {
                    wake = Timer::EVERY_UPDATE;
                    let hook_run = &mut self.scene.runs.hooked[run as usize];
                    hook_run.fresh = false;
                    if hook_run.phase == Phase::Lingering {
                        self.put_on_agenda_at(slot, run, 0.0);
                        continue;
                    }
                    self.scene.agenda.ticks.push((op, run, stamp));
                }
                _ => {}
            }
            if end <= horizon {
                self.put_on_agenda(slot, run, self.real_offset(slot, end));
            } else if end < wake {
                wake = end;
            }
        }
        if last_span != NONE && outlasted {
            self.remove_run(slot, last_span);
        } else if last_span != NONE {
            self.put_on_agenda(
                slot,
                last_span,
                self.real_offset(slot, self.scene.runs[last_span].end),
            );
        }
        self.scene.playbacks.timers[slot as usize].wake = wake;
        self.scene.agenda.ticks[first_tick..].sort_unstable();
    }

    fn fire(&mut self, due: Due) {
        let Run { end, state, op, parent, stamp, .. } = self.scene.runs[due.run];
        if stamp != due.stamp {
            return;
        }
        let at = self.cursor(self.scene.runs.terms[due.run as usize].playback, end);
        let onward = match state {
            RunState::Cycle { .. } => self.begin_cycle(&at, due.run),
            RunState::Member(_) => {
                self.scene.runs[due.run].end = f64::INFINITY;
                Some((Next::Op(op + 1), due.run))
            }
            RunState::Hooked { .. } => self.hooked_due(&at, due.run),
            RunState::Resume => self.finish_run(&at, due.run).and(Some((Next::Op(op), parent))),
            _ => self.finish_run(&at, due.run),
        };
        self.walk_on(&at, onward);
        self.settle(at.playback);
        self.apply_commands_unless_jumping();
    }

    /// A jump is one playback's alone, so what its hooks ask of others waits until it is over.
    fn apply_commands_unless_jumping(&mut self) {
        if !self.scene.agenda.is_jumping() {
            self.apply_commands();
        }
    }

    fn tick_custom_leaves(&mut self) {
        for index in 0..self.scene.agenda.ticks.len() {
            let (_, run, stamp) = self.scene.agenda.ticks[index];
            if self.scene.runs[run].stamp == stamp {
                let slot = self.scene.runs.terms[run as usize].playback;
                let at = self.cursor(slot, self.scene.playbacks.now[slot as usize]);
                let onward = self.tick(&at, run);
                self.walk_on(&at, onward);
                self.settle(slot);
                self.apply_commands_unless_jumping();
            }
        }
        self.scene.agenda.ticks.clear();
    }

    /// Has a custom leaf updated at the end of this update, if one is under way, and of later ones.
    pub fn tick_later(&mut self, at: &Cursor, run: u32) {
        self.watch(at);
        let scene = &mut *self.scene;
        if scene.agenda.is_open() {
            let Run { op, stamp, .. } = scene.runs[run];
            // Runs that have come and gone make way, so that the list stays within its budget.
            if scene.agenda.ticks.len() == scene.agenda.ticks.capacity() {
                scene.agenda.ticks.retain(|(_, run, stamp)| scene.runs[*run].stamp == *stamp);
            }
            scene.agenda.ticks.push((op, run, stamp));
        }
    }

    /// Sets when a run ends. If that falls within this update, it goes on the agenda.
    #[inline(always)]
    pub fn schedule(&mut self, at: &Cursor, run: u32, end: f64) {
        self.scene.runs[run].end = end;
        if self.scene.agenda.is_open() && end <= self.horizon(at.playback) {
            self.put_on_agenda(at.playback, run, self.real_offset(at.playback, end));
        } else {
            let wake = &mut self.scene.playbacks.timers[at.playback as usize].wake;
            *wake = if end < *wake { end } else { *wake };
        }
    }

    /// The latest end that this update reaches. An update of no time ends nothing.
    #[inline(always)]
    fn horizon(&self, slot: u32) -> f64 {
        let playbacks = &self.scene.playbacks;
        if self.step(slot) > 0.0
            || (self.scene.agenda.is_jumping() && playbacks.now[slot as usize] > 0.0)
        {
            playbacks.timers[slot as usize].horizon(playbacks.now[slot as usize])
        } else {
            f64::NEG_INFINITY
        }
    }

    /// The time that a playback's clock gave it in this update.
    #[inline(always)]
    fn step(&self, slot: u32) -> f64 {
        let timer = &self.scene.playbacks.timers[slot as usize];
        if self.scene.playbacks[slot].newborn
            || timer.speed == 0.0
            || self.scene.agenda.is_jumping()
        {
            0.0
        } else {
            self.scene.time.pace(timer.pace as usize).step(timer.clock)
        }
    }

    /// The real seconds into this update at which a playback reached the authored `time`.
    #[inline]
    fn real_offset(&self, slot: u32, time: f64) -> f64 {
        if self.scene.agenda.is_jumping() {
            return 0.0;
        }
        let (scene, timer) = (&*self.scene, &self.scene.playbacks.timers[slot as usize]);
        let scaled = self.step(slot) - (scene.playbacks.now[slot as usize] - time) / timer.speed;
        Stretch::real(
            scene.time.stretches(scene.time.pace(timer.pace as usize)),
            timer.clock,
            scaled,
        )
    }

    /// A playback's authored time `real` seconds into this update.
    fn time_at(&self, slot: u32, real: f64) -> f64 {
        let (scene, timer) = (&*self.scene, &self.scene.playbacks.timers[slot as usize]);
        let scaled = Stretch::scaled(
            scene.time.stretches(scene.time.pace(timer.pace as usize)),
            timer.clock,
            real,
        );
        scene.playbacks.now[slot as usize] - (self.step(slot) - scaled).max(0.0) * timer.speed
    }

    /// A playback's authored time at the point that the update, if there is one, has reached.
    pub fn present(&self, slot: u32) -> f64 {
        match self.scene.agenda.reached {
            Some(tick) => self
                .time_at(slot, (tick as f64 / TICKS_A_SECOND - self.scene.agenda.began).max(0.0)),
            None => self.scene.playbacks.now[slot as usize],
        }
    }

    /// For a run that ends at a real time and not an authored one.
    fn put_on_agenda_at(&mut self, slot: u32, run: u32, real: f64) {
        let start = self.scene.runs[run].start;
        self.scene.runs[run].end =
            if self.scene.agenda.is_jumping() { start } else { self.time_at(slot, real) };
        self.put_on_agenda(slot, run, real);
    }

    #[inline(never)]
    fn put_on_agenda(&mut self, slot: u32, run: u32, real: f64) {
        let (agenda, runs) = (&mut self.scene.agenda, &self.scene.runs);
        let Run { end, op, stamp, state, .. } = runs[run];
        prefetch::at(&runs.terms, run);
        if let RunState::Hooked { .. } = state {
            prefetch::at(&runs.hooked, run);
            prefetch::at(&runs.shares, run);
        }
        let tick = (((agenda.began + real) * TICKS_A_SECOND + 0.5) as i64)
            .max(agenda.reached.unwrap_or(0));
        let serial = self.scene.playbacks[slot].handle.serial;
        agenda.due.push(Reverse(Due {
            tick,
            serial,
            nanoseconds: (end * 1e9 + 0.5) as i64,
            op,
            run,
            stamp,
        }));
    }
}

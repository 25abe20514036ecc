//! Moving through a program, from one span's end to the start of the next.

use super::engine::{Cursor, Engine};
use super::links::{Links, NONE};
use super::playbacks::Timer;
use super::runs::{Run, RunState, head_of};
use super::terms::{Share, Term};
use crate::compile::{Action, Cycle, Next, OPEN, Op, Program};
use crate::random::derive;

/// Past this many runs of one loop in one update, the rest are skipped.
const MOST_CYCLES: u16 = 1024;

/// The most ops that a playback's loops and staggers may start in one update, which bounds nested ones.
pub(super) const MOST_WORK: u32 = 1 << 17;

/// Where a walk goes on: the next op, and the fork or cycle that it is inside.
pub(super) type Onward = Option<(Next, u32)>;

/// An op that is being started.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub index: u32,
    pub op: &'a Op,
    pub parent: u32,
}

impl<'a> Place<'a> {
    /// Where a live run was started.
    pub fn of(program: &'a Program, run: &Run) -> Self {
        Self { index: run.op, op: &program.ops[run.op as usize], parent: run.parent }
    }

    pub fn done(&self) -> Onward {
        Some((self.op.then, self.parent))
    }
}

impl<'a> Engine<'a> {
    /// Starts ops until each branch has reached one that takes time.
    pub fn walk(&mut self, at: &Cursor<'a>, mut next: Next, mut parent: u32) {
        while !self.scene.playbacks[at.playback].halted {
            let onward = match next {
                Next::End => None,
                Next::Return => self.return_to(at, parent),
                Next::Op(index) => {
                    self.start(at, Place { index, op: &at.program.ops[index as usize], parent })
                }
            };
            let Some(onward) = onward else { return };
            (next, parent) = onward;
        }
    }

    #[inline(always)]
    pub fn walk_on(&mut self, at: &Cursor<'a>, onward: Onward) {
        if let Some((next, parent)) = onward {
            self.walk(at, next, parent);
        }
    }

    #[inline(always)]
    fn start(&mut self, at: &Cursor<'a>, place: Place<'a>) -> Onward {
        if at.releasing {
            let run = self.add_run(at, place, RunState::Resume);
            self.scene.runs[run].end = at.time;
            self.watch(at);
            return None;
        }
        if let Some(category) = place.op.category
            && self.scene.playbacks[at.playback].withheld.has(category)
        {
            return self.withhold(at, place, category);
        }
        match &place.op.action {
            Action::Choose { choice, branches } => {
                Some((Next::Op(branches[self.choose(at, place, choice)]), place.parent))
            }
            Action::Stagger(stagger) => self.stagger(at, place, stagger),
            Action::Call { .. } if self.scene.agenda.is_seeking() => place.done(),
            Action::Lasting(lasting)
                if self.scene.agenda.is_seeking() && lasting.stir != crate::Stir::Shift =>
            {
                place.done()
            }
            Action::Lasting(lasting) => self.stir(at, place, lasting),
            Action::Envelope(binding) => self.start_span(at, place, Some(binding)),
            Action::Wait | Action::Silence { .. } => self.wait_instead(at, place),
            Action::Fork { branches, joins } => self.fork(at, place, branches, *joins),
            Action::Cycle(cycle) => {
                if cycle.times.is_none() && self.scene.playbacks[at.playback].released {
                    return place.done();
                }
                let run = self.add_run(at, place, RunState::Cycle { done: 0, recent: 0 });
                self.begin_cycle(at, run)
            }
            Action::HeldEnvelope { binding, .. } => self.start_held(at, place, binding),
            Action::Hooked(hooked) => self.start_hooked(at, place, hooked),
            Action::Call { event, closure } => self.call(at, place, event, closure.as_ref()),
            Action::Time(action) => self.start_time(at, place, action),
        }
    }

    #[inline(always)]
    fn fork(&mut self, at: &Cursor<'a>, place: Place<'a>, branches: &[u32], joins: bool) -> Onward {
        let pending = branches.len() as u32;
        let parent =
            if joins { self.add_run(at, place, RunState::Fork { pending }) } else { place.parent };
        // Only the last branch can complete the fork, so the stack stays as shallow as the tree.
        let (last, others) = branches.split_last()?;
        others.iter().for_each(|branch| self.walk(at, Next::Op(*branch), parent));
        Some((Next::Op(*last), parent))
    }

    #[inline(never)]
    fn return_to(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        let record = &mut self.scene.runs[run];
        let gap = match (&mut record.state, &at.program.ops[record.op as usize].action) {
            (RunState::Fork { pending }, _) if *pending > 1 => {
                *pending -= 1;
                return None;
            }
            (RunState::Member(_), _) => return self.leave_stagger(at, run),
            (RunState::Cycle { done, .. }, Action::Cycle(cycle)) => {
                *done = done.wrapping_add(1);
                let playback = &self.scene.playbacks[at.playback];
                let goes_on = cycle.times.map_or(!playback.released, |times| *done < times);
                goes_on.then_some(if playback.instant { 0.0 } else { cycle.gap })
            }
            _ => None,
        };
        match gap {
            None => self.finish_run(at, run),
            Some(0.0) => self.begin_cycle(at, run),
            Some(gap) => {
                self.schedule(at, run, at.time + gap);
                None
            }
        }
    }

    #[inline(never)]
    pub fn begin_cycle(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        let playback = &mut self.scene.playbacks[at.playback];
        let record = &mut self.scene.runs[run];
        let (RunState::Cycle { recent, .. }, Action::Cycle(cycle)) =
            (&mut record.state, &at.program.ops[record.op as usize].action)
        else {
            unreachable!("only a cycle's op makes a cycle's run");
        };
        if *recent >= MOST_CYCLES || playback.work >= MOST_WORK {
            return self.skip_cycles(at, run, *cycle);
        }
        *recent += 1;
        playback.work += cycle.ops;
        record.end = OPEN;
        Some((Next::Op(record.op + 1), run))
    }

    /// Skips the runs that would still begin in this update, keeping the later ones on their beat.
    #[cold]
    fn skip_cycles(&mut self, at: &Cursor<'a>, run: u32, cycle: Cycle) -> Onward {
        let scene = &mut *self.scene;
        let RunState::Cycle { done, .. } = &mut scene.runs.records[run as usize].state else {
            return None;
        };
        let left = cycle.times.map_or(OPEN, |times| f64::from(times - *done));
        let slot = at.playback as usize;
        let horizon = scene.playbacks.timers[slot].horizon(scene.playbacks.now[slot]);
        let takes_time = cycle.period > 0.0 && !scene.playbacks[at.playback].instant;
        let skipped = if takes_time {
            (((horizon - at.time) / cycle.period).floor().max(0.0) + 1.0).min(left)
        } else {
            left
        };
        *done = done.wrapping_add(skipped as u32);
        scene.dropped.runs = scene.dropped.runs.saturating_add(skipped as u64);
        let cue = &at.program.name;
        scene.reports.once((cue, "cycles"), || {
            format!(
                "cue `{cue}`: a loop ran over 1,024 times in one update, and the rest were skipped"
            )
        });

        let resumes = at.time + skipped * cycle.period;
        if skipped < left {
            self.schedule(at, run, resumes.max(horizon.next_up()));
        } else if takes_time && resumes - cycle.gap > at.time {
            self.scene.runs[run].state = RunState::Span;
            self.schedule(at, run, resumes - cycle.gap);
        } else {
            return self.finish_run(at, run);
        }
        None
    }

    /// The seed of one run of one op: it differs for each pass of each loop around it.
    #[inline(always)]
    pub fn seed(&self, at: &Cursor, place: Place) -> u64 {
        let scope = match self.scene.runs.records.get(place.parent as usize) {
            None => self.scene.playbacks[at.playback].seed,
            Some(parent) => {
                let pass = if let RunState::Cycle { done, .. } = parent.state { done } else { 0 };
                u64::from(self.scene.runs.terms[place.parent as usize].seed) << 32 | u64::from(pass)
            }
        };
        derive(scope, place.index.into())
    }

    /// A term that adds to no target.
    #[inline(always)]
    pub fn bare_term(&self, at: &Cursor, place: Place) -> Term {
        let seed = self.seed(at, place) as u32;
        Term { origin: at.time, playback: at.playback, seed, ..Term::IDLE }
    }

    #[inline(never)]
    pub fn add_run(&mut self, at: &Cursor, place: Place, state: RunState) -> u32 {
        self.add_run_with(at, place, state, self.bare_term(at, place), Share::NOTHING)
    }

    #[inline(always)]
    pub fn add_run_with(
        &mut self,
        at: &Cursor,
        place: Place,
        state: RunState,
        term: Term,
        share: Share,
    ) -> u32 {
        let scene = &mut *self.scene;
        let run = Run {
            start: at.time,
            end: OPEN,
            state,
            op: place.index,
            parent: place.parent,
            links: Links::LOOSE,
            stamp: 0,
        };
        let first_run = &mut scene.playbacks[at.playback].first_run;
        let first_share = head_of(&mut scene.targets.heads, share.host);
        scene.runs.add([(run, term, share)].into_iter(), first_run, first_share);
        *first_run
    }

    #[inline(always)]
    pub fn remove_run(&mut self, playback: u32, run: u32) {
        let scene = &mut *self.scene;
        // A run with no host keeps the route of nothing, and has no gate.
        let share = &scene.runs.shares[run as usize];
        if share.route().can_flash() && share.host != NONE {
            scene.flashes.forget(&scene.runs.named[run as usize].gate);
        }
        scene.runs.remove(run, &mut scene.playbacks[playback].first_run, &mut scene.targets.heads);
    }

    /// Removes a run whose step is done, and gives what follows it.
    #[inline]
    pub fn finish_run(&mut self, at: &Cursor, run: u32) -> Onward {
        let Run { op, parent, .. } = self.scene.runs[run];
        self.remove_run(at.playback, run);
        Some((at.program.ops[op as usize].then, parent))
    }

    /// Has the playback visited at the next update, whatever time passes.
    pub fn watch(&mut self, at: &Cursor) {
        self.scene.playbacks.timers[at.playback as usize].wake = Timer::EVERY_UPDATE;
    }
}

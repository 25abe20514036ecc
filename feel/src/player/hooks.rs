//! Driving custom leaves through their hooks.

use glam::Vec2;

use super::Context;
use super::behavior::Hook;
use super::engine::{Cursor, Engine};
use super::links::put_sparsely;
use super::runs::RunState;
use super::walk::{Onward, Place};
use crate::compile::{Action, Hold, Hooked, OPEN};
use crate::time::EPSILON;
use crate::{Category, Easing, Rng};

/// One run of a custom leaf, in one cache line. It shares the run's index.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct HookRun {
    /// Its place in the pool of its state's type.
    key: usize,
    pub phase: Phase,
    /// When it was last updated.
    last: f64,
    /// It was updated earlier in this update.
    pub fresh: bool,
    rng: Rng,
    /// What `set_amount` is multiplied by.
    gain: Vec2,
    /// A timed leaf's length, which its `start` may change.
    seconds: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Timed,
    /// Its step is done, but its source goes on.
    Lingering,
    Attack,
    Hold,
    Release {
        began: f64,
        from: f32,
    },
}

impl<'a> Engine<'a> {
    #[inline(never)]
    pub fn start_hooked(&mut self, at: &Cursor<'a>, place: Place<'a>, hooked: &Hooked) -> Onward {
        let seconds = self.length(at, place);
        let (scene, category) = (&*self.scene, place.op.category);
        let is_over = at.time + seconds <= scene.playbacks.now[at.playback as usize] + EPSILON;
        let is_passed_by = (scene.agenda.is_seeking() && is_over && hooked.binding.is_none())
            || (scene.agenda.is_skipping() && !matches!(category, None | Some(Category::Motion)));
        // Sounds and leaves that steer run at a comfort of 0 too, since they decide their own lengths.
        let has_own_length = hooked.binding.is_some() || category == Some(Category::Sound);
        if is_passed_by || (scene.comfort_of(place.op) == 0.0 && !has_own_length) {
            return self.wait_instead(at, place);
        }
        let phase = match &hooked.hold {
            None => Phase::Timed,
            Some(hold) if hold.attack > 0.0 => Phase::Attack,
            Some(_) => Phase::Hold,
        };
        let run = self.add_bound_run(at, place, RunState::Span, hooked.binding.as_ref());
        if self.is_halted(at) {
            return None;
        }
        let gain = self.scene.runs.terms[run as usize].amount;
        if hooked.binding.is_some() {
            self.scene.set_amount(self.library, run, Vec2::ZERO);
        }
        let rng = Rng::new(self.seed(at, place));
        let sleeps = phase == Phase::Timed && !hooked.behavior.needs_updates();
        let hook_run = HookRun { key: 0, phase, last: at.time, fresh: true, rng, gain, seconds };
        put_sparsely(&mut self.scene.runs.hooked, run, hook_run);
        self.scene.runs[run].state = RunState::Hooked { sleeps };
        self.hook(at, run, Hook::Start)?;
        let seconds = if self.scene.playbacks[at.playback].instant {
            0.0
        } else {
            self.hook_run(run).seconds
        };

        match &hooked.hold {
            Some(_) if self.scene.playbacks[at.playback].released => {
                self.hook(at, run, Hook::Update { progress: 0.0, dt: 0.0 })?;
                self.hook(at, run, Hook::Release)?;
                return self.finish_hooked(at, run);
            }
            Some(hold) => {
                self.report_progress(at, run, if phase == Phase::Hold { 1.0 } else { 0.0 })?;
                if phase == Phase::Attack {
                    self.schedule(at, run, at.time + hold.attack);
                }
            }
            None if seconds == 0.0 => return self.end_timed(at, run),
            None => {
                self.schedule(at, run, at.time + seconds);
                if sleeps {
                    return None;
                }
                // In an update, its first progress comes with the time that is left of it.
                if !self.scene.agenda.is_open() {
                    self.report_progress(at, run, 0.0)?;
                }
            }
        }
        self.tick_later(at, run);
        None
    }

    /// A custom leaf's span has ended, or it lingers and is to be asked whether it is complete.
    pub fn hooked_due(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        match self.hook_run(run).phase {
            Phase::Timed => self.end_timed(at, run),
            Phase::Lingering => self.poll_lingering(at, run),
            Phase::Attack | Phase::Hold => {
                self.hook_run(run).phase = Phase::Hold;
                self.scene.runs[run].end = OPEN;
                self.report_progress(at, run, 1.0).and(None)
            }
            Phase::Release { .. } => {
                self.report_progress(at, run, 0.0)?;
                self.finish_hooked(at, run)
            }
        }
    }

    /// Brings a custom leaf that is still running up to the end of the update.
    pub fn tick(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        let HookRun { phase, last, fresh, .. } = *self.hook_run(run);
        match phase {
            Phase::Lingering => return None,
            Phase::Timed => {}
            _ if fresh && at.time - last <= EPSILON => return self.poll_held(at, run),
            _ => {}
        }
        let progress = self.progress(at, run);
        self.report_progress(at, run, progress)?;
        self.poll_held(at, run)
    }

    pub fn release_hooked(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        let from = self.progress(at, run);
        self.hook(at, run, Hook::Release)?;
        let Some(hold) = self.hold_of(at, run) else {
            return if self.hook_run(run).phase == Phase::Lingering {
                self.poll_lingering(at, run)
            } else {
                None
            };
        };
        if from != 0.0 && hold.release > 0.0 {
            self.hook_run(run).phase = Phase::Release { began: at.time, from };
            // Any end of the attack that is still on the agenda no longer applies.
            self.scene.runs[run].stamp = self.scene.runs.fresh_stamp();
            self.schedule(at, run, at.time + hold.release);
            self.tick_later(at, run);
            return None;
        }
        if hold.release == 0.0 {
            self.hook(at, run, Hook::Update { progress: 0.0, dt: 0.0 })?;
        }
        self.finish_hooked(at, run)
    }

    /// Gives a custom leaf its `finish`, and frees what it holds but its run.
    pub fn close_hooked(&mut self, at: &Cursor<'a>, run: u32, cancelled: bool) {
        self.hook(at, run, Hook::Finish { cancelled });
        self.scene.runs.spare += usize::from(self.hook_run(run).phase == Phase::Lingering);
        self.scene.runs[run].state = RunState::Span;
    }

    fn finish_hooked(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        self.close_hooked(at, run, false);
        self.finish_run(at, run)
    }

    fn end_timed(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        self.report_progress(at, run, 1.0)?;
        if self.hook(at, run, Hook::IsComplete)? != Some(false) {
            return self.finish_hooked(at, run);
        }
        // A loop can leave any number lingering, so each needs room beyond its playback's own.
        if self.scene.runs.spare == 0 {
            self.scene.dropped.runs += 1;
            self.close_hooked(at, run, true);
            return self.finish_run(at, run);
        }
        self.scene.runs.spare -= 1;
        self.hook_run(run).phase = Phase::Lingering;
        self.watch(at);
        let record = &mut self.scene.runs[run];
        (record.end, record.state) = (OPEN, RunState::Hooked { sleeps: false });
        Some((at.program.ops[record.op as usize].then, record.parent))
    }

    fn poll_lingering(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        if self.hook(at, run, Hook::IsComplete)? != Some(false) {
            // What follows it has started already.
            self.finish_hooked(at, run);
        }
        None
    }

    fn poll_held(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        let holding = matches!(self.hook_run(run).phase, Phase::Attack | Phase::Hold);
        if holding && self.hook(at, run, Hook::IsComplete)? == Some(true) {
            self.finish_hooked(at, run)
        } else {
            None
        }
    }

    /// A timed leaf's progress, or a held one's amount.
    fn progress(&mut self, at: &Cursor<'a>, run: u32) -> f32 {
        let record = self.scene.runs[run];
        let share = |easing: &Easing, began: f64, length: f64| {
            easing.exact((at.time - began) / length) as f32
        };
        match (self.hook_run(run).phase, self.hold_of(at, run)) {
            (Phase::Timed, _) => share(&Easing::Linear, record.start, self.hook_run(run).seconds),
            (Phase::Attack, Some(hold)) => share(&hold.attack_easing, record.start, hold.attack),
            (Phase::Release { began, from }, Some(hold)) => {
                from * (1.0 - share(&hold.release_easing, began, hold.release))
            }
            _ => 1.0,
        }
    }

    fn report_progress(&mut self, at: &Cursor<'a>, run: u32, progress: f32) -> Option<()> {
        if !progress.is_finite() {
            self.scene.fail(at, "state", "an easing gave a number that is not finite");
            return None;
        }
        let hook_run = self.hook_run(run);
        let dt = (at.time - hook_run.last).max(0.0) as f32;
        (hook_run.last, hook_run.fresh) = (at.time.max(hook_run.last), true);
        let backwards = at.program.ops[self.scene.runs[run].op as usize].backwards;
        let progress = if backwards { 1.0 - progress } else { progress };
        self.hook(at, run, Hook::Update { progress, dt }).map(drop)
    }

    /// Runs one hook, and gives its answer. `None` means that the playback has been stopped.
    #[inline(always)]
    fn hook(&mut self, at: &Cursor<'a>, run: u32, hook: Hook) -> Option<Option<bool>> {
        let place = Place::of(at.program, &self.scene.runs[run]);
        let Action::Hooked(hooked) = &place.op.action else {
            unreachable!("only a custom leaf has hooks")
        };
        let hook_run = self.hook_run(run);
        let (mut key, rng, gain) = (hook_run.key, hook_run.rng.clone(), hook_run.gain);
        let mut context =
            Context::new(self.scene, self.library, *at, place, place.op.node_type, rng);
        context.term = hooked.binding.is_some().then_some((run, gain));
        let answer = hooked.behavior.call(hook, self.states, &mut key, &mut context);
        let (rng, seconds) = (context.rng, context.new_length);
        let hook_run = self.hook_run(run);
        (hook_run.key, hook_run.rng) = (key, rng);
        hook_run.seconds =
            seconds.filter(|_| matches!(hook, Hook::Start)).unwrap_or(hook_run.seconds);
        (!self.is_halted(at)).then_some(answer)
    }

    #[inline(always)]
    fn hook_run(&mut self, run: u32) -> &mut HookRun {
        let RunState::Hooked { .. } = self.scene.runs[run].state else {
            unreachable!("only a custom leaf has hooks")
        };
        &mut self.scene.runs.hooked[run as usize]
    }

    fn hold_of(&self, at: &Cursor<'a>, run: u32) -> Option<&'a Hold> {
        match &at.program.ops[self.scene.runs[run].op as usize].action {
            Action::Hooked(hooked) => hooked.hold.as_ref(),
            _ => None,
        }
    }

    pub fn is_halted(&self, at: &Cursor) -> bool {
        self.scene.playbacks[at.playback].halted
    }
}

//! Starting the built-in kinds of leaf: envelopes, calls and time requests.

use glam::Vec2;

use super::engine::{Cursor, Engine};
use super::runs::RunState;
use super::targets::WORLD;
use super::terms::{Share, Term};
use super::walk::{Onward, Place};
use super::{Context, EventKind, Withheld};
use crate::compile::{Action, Binding, CallHook, Cycle, Next, OPEN, Route, TimeAction, bounded};
use crate::describe::{Checker, Closure, Field, Limits, MAX_MAGNITUDE};
use crate::time::{freeze_for, scale_by};
use crate::{Category, Name, Property, Rng};

impl<'a> Engine<'a> {
    /// A wait, or an envelope that ends by itself.
    #[inline(always)]
    pub fn start_span(
        &mut self,
        at: &Cursor<'a>,
        place: Place<'a>,
        binding: Option<&Binding>,
    ) -> Onward {
        let seconds = self.length(at, place);
        if seconds == 0.0 {
            return place.done();
        }
        let state = if place.op.then == Next::End { RunState::LastSpan } else { RunState::Span };
        let run = self.add_bound_run(at, place, state, binding);
        self.schedule(at, run, at.time + seconds);
        None
    }

    #[inline(never)]
    pub fn start_held(&mut self, at: &Cursor<'a>, place: Place<'a>, binding: &Binding) -> Onward {
        if self.scene.playbacks[at.playback].released {
            return place.done();
        }
        self.add_bound_run(at, place, RunState::Held, Some(binding));
        None
    }

    /// Swaps a held envelope's attack for its release, from the level that it has reached.
    pub fn release_held(&mut self, at: &Cursor<'a>, run: u32) -> Onward {
        let record = self.scene.runs[run];
        let Action::HeldEnvelope { binding, release } = &at.program.ops[record.op as usize].action
        else {
            unreachable!("only a held envelope's op makes a held run");
        };
        let [attack, fall] = binding.shape_ids;
        let level = self.library.shapes[attack as usize].curve.at((at.time - record.start) as f32);
        if level == 0.0 || *release == 0.0 {
            return self.finish_run(at, run);
        }
        let term = &mut self.scene.runs.terms[run as usize];
        (term.origin, term.shape) = (at.time, fall);
        term.amount *= level;
        self.scene.evaluate(self.library, run);
        self.scene.runs[run].state = RunState::Span;
        self.schedule(at, run, at.time + release);
        None
    }

    /// An op's authored length, which is nothing in a play with a duration of 0.
    #[inline(always)]
    pub fn length(&self, at: &Cursor, place: Place) -> f64 {
        if self.scene.playbacks[at.playback].instant { 0.0 } else { place.op.seconds }
    }

    #[inline(always)]
    pub fn add_bound_run(
        &mut self,
        at: &Cursor,
        place: Place,
        state: RunState,
        binding: Option<&Binding>,
    ) -> u32 {
        if let Some(binding) = binding
            && let Some(host) = self.host_of(at, place, binding)
            && let Some(amount) = self.amount_on(at, place, binding, host)
        {
            self.add_share(at, place, state, binding, host, amount)
        } else {
            self.add_run(at, place, state)
        }
    }

    #[inline(always)]
    pub fn host_of(&mut self, at: &Cursor, place: Place, binding: &Binding) -> Option<u32> {
        match binding.drive.property {
            Property::Number(_) | Property::Vector(_) | Property::Tint(_) => {
                self.scene.resolve(at, place, &binding.drive.target)
            }
            _ => self.scene.resolve_thing(at, place, &binding.drive.target),
        }
    }

    /// A drive's amount in the world's units, before the playback's intensity.
    #[inline(always)]
    pub fn amount_on(
        &mut self,
        at: &Cursor,
        place: Place,
        binding: &Binding,
        host: u32,
    ) -> Option<Vec2> {
        let (scene, drive) = (&mut *self.scene, &binding.drive);
        let mut amount =
            binding.fixed.unwrap_or_else(|| drive.aimed(&scene.play_at(at.playback, place)));
        if binding.fixed.is_none() && !amount.is_finite() {
            scene.fail(at, place.op.node_type, "a callback gave a number that is not finite");
            return None;
        }
        if let Some(scope) = place.op.scope.as_ref().filter(|_| drive.uses_intensity) {
            amount *= scope.intensity(&scene.play_at(at.playback, place));
        }
        let size =
            scene.playbacks[at.playback].cause.size * scene.targets.records[host as usize].size;
        Some(Route::to_world(&scene.space, size)(binding.route.split(bounded(amount))))
    }

    /// Adds a run that contributes to `host`.
    #[inline(always)]
    pub fn add_share(
        &mut self,
        at: &Cursor,
        place: Place,
        state: RunState,
        binding: &Binding,
        host: u32,
        amount: Vec2,
    ) -> u32 {
        let (scene, op) = (&*self.scene, place.op);
        let intensity =
            if binding.drive.uses_intensity { scene.playbacks[at.playback].intensity } else { 1.0 };
        let carried = scene
            .carried
            .iter()
            .find(|(index, _)| *index == place.index)
            .map_or(0.0, |(_, phase)| *phase);
        let origin = if op.backwards { at.time + op.seconds } else { at.time - carried };
        let term = Term {
            origin,
            amount,
            shape: binding.shape_ids[0],
            gain: intensity * scene.comfort_gain(op, binding),
            ..self.bare_term(at, place)
        };
        let is_named = binding.route == Route::Named;
        let share = Share {
            host: 2 * host + u32::from(is_named),
            source: scene.source_at(at.playback, place) << 3 | binding.route as u32,
            ..Share::NOTHING
        };
        let run = self.add_run_with(at, place, state, term, share);
        if binding.route.can_flash() {
            self.scene.runs.name(run, &binding.drive.property);
            self.paint(at, place, binding, run);
        }
        self.scene.evaluate(self.library, run);
        run
    }

    /// Gives a level or value its drive's colour and point.
    #[inline(never)]
    pub fn paint(&mut self, at: &Cursor, place: Place, binding: &Binding, run: u32) {
        if binding.route != Route::Named {
            return;
        }
        if let Some(point) = binding.drive.point {
            self.scene.runs.named[run as usize].point =
                point(&self.scene.play_at(at.playback, place));
        }
        let Some(color) = &binding.drive.color else { return };
        let color = color.resolve(&self.scene.play_at(at.playback, place));
        match color.check(Limits::ANY, &mut Checker::default()) {
            Ok(()) => self.scene.runs.named[run as usize].color = color,
            Err(problem) => self.scene.fail(at, place.op.node_type, problem.message),
        }
    }

    /// Hands a leaf to the game as an event, and lets its time pass.
    #[cold]
    pub fn withhold(&mut self, at: &Cursor<'a>, place: Place<'a>, category: Category) -> Onward {
        let scene = &mut *self.scene;
        if !scene.agenda.is_seeking() && !scene.agenda.is_skipping() {
            let (program, intensity) =
                (scene.playbacks[at.playback].program, scene.play_at(at.playback, place).intensity);
            let withheld = Withheld {
                category,
                intensity,
                program,
                revision: at.program.revision,
                op: place.index as u16,
            };
            scene.raise(scene.event_at(at.playback, place, EventKind::Withheld(withheld)));
        }
        self.wait_instead(at, place)
    }

    #[inline(never)]
    pub fn call(
        &mut self,
        at: &Cursor<'a>,
        place: Place<'a>,
        event: &Name,
        closure: Option<&Closure<CallHook>>,
    ) -> Onward {
        if !self.is_in_loop(at, place.parent) {
            let playback = &mut self.scene.playbacks[at.playback];
            if playback.calls_to_skip > 0 {
                playback.calls_to_skip -= 1;
                return place.done();
            }
            playback.calls_raised = playback.calls_raised.saturating_add(1);
        }
        self.scene.raise(self.scene.event_at(at.playback, place, EventKind::Call(event.id())));
        if let Some(closure) = closure {
            let rng = Rng::new(self.seed(at, place));
            (closure.0)(&mut Context::new(
                self.scene,
                self.library,
                *at,
                place,
                event.as_str(),
                rng,
            ));
        }
        place.done()
    }

    fn is_in_loop(&self, at: &Cursor, parent: u32) -> bool {
        let enclosing = |run: u32| self.scene.runs.records.get(run as usize);
        std::iter::successors(enclosing(parent), |run| enclosing(run.parent)).any(|run| {
            matches!(
                at.program.ops[run.op as usize].action,
                Action::Cycle(Cycle { times: None, .. })
            )
        })
    }

    #[inline(never)]
    pub fn start_time(&mut self, at: &Cursor<'a>, place: Place<'a>, action: &TimeAction) -> Onward {
        let (seconds, node_type) = (self.length(at, place), place.op.node_type);
        let scene = &mut *self.scene;
        if seconds == 0.0 || (seconds == OPEN && scene.playbacks[at.playback].released) {
            return place.done();
        }
        if scene.agenda.is_skipping() || (scene.agenda.is_seeking() && seconds != OPEN) {
            return self.wait_instead(at, place);
        }
        let comfort = scene.comfort_of(place.op);
        let mut request = match &action.scale {
            Some(scale) => {
                let scale = scale.resolve(&scene.play_at(at.playback, place));
                scale_by(if comfort == 1.0 { scale } else { 1.0 + (scale - 1.0) * comfort })
            }
            None => freeze_for(0.0),
        };
        let speed = scene.playbacks[at.playback].rate;
        let live = &mut request.0;
        live.life =
            if seconds == OPEN { OPEN } else { (seconds / speed).min(MAX_MAGNITUDE.into()) };
        if action.scale.is_none() {
            let serial = scene.playbacks[at.playback].handle.serial;
            let allowed = action.essential || action.target.is_some() || scene.may_freeze(serial);
            live.spent_at = if allowed { live.life * f64::from(comfort) } else { 0.0 };
        }
        (live.key, live.label) = (Some(action.key.clone()), action.label.clone());
        live.ramp = action.ramp.clone().map(|mut ramp| {
            (ramp.attack, ramp.release) = (ramp.attack / speed, ramp.release / speed);
            ramp
        });
        for role in &action.excluded {
            let index = scene.resolve(at, place, role).filter(|index| *index != WORLD);
            live.excluded.extend(index.map(|index| scene.targets.records[index as usize].name));
        }
        if let Some(role) = &action.target {
            let Some(index) = scene.resolve_thing(at, place, role) else {
                return self.wait_instead(at, place);
            };
            live.target = Some(scene.targets.records[index as usize].name);
        }
        match scene.time.request(request) {
            Ok(handle) => {
                self.add_run(at, place, RunState::Time(handle));
                self.watch(at);
                None
            }
            Err(error) => {
                let cue = &at.program.name;
                scene
                    .reports
                    .once((cue, node_type), || format!("cue `{cue}`: `{node_type}`: {error}"));
                self.wait_instead(at, place)
            }
        }
    }

    /// Lets a leaf's time pass with nothing shown. If it is held, that is until release and its tail.
    #[inline(never)]
    pub fn wait_instead(&mut self, at: &Cursor<'a>, place: Place<'a>) -> Onward {
        if place.op.seconds != OPEN {
            return self.start_span(at, place, None);
        } else if self.scene.playbacks[at.playback].released {
            return place.done();
        }
        self.add_run(at, place, RunState::Span);
        None
    }
}

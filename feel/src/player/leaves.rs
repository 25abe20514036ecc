//! Starting the built-in kinds of leaf: envelopes, calls and time requests.

use glam::{Vec2, vec2};

use super::engine::{Cursor, Engine};
use super::runs::RunState;
use super::targets::WORLD;
use super::terms::{Share, Term};
use super::walk::{Onward, Place};
use super::{Context, EventKind};
use crate::compile::{Action, Binding, CallHook, Cycle, Next, OPEN, Route, TimeAction};
use crate::describe::{Checker, Closure, Field, Limits, MAX_MAGNITUDE};
use crate::time::{freeze_for, scale_by};
use crate::{Name, Property, Rgba, Rng};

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
        let Some(binding) = binding else { return self.add_run(at, place, state) };
        let (mut term, mut share) = (self.bare_term(at, place), Share::NOTHING);
        self.bind(at, place, binding, &mut term, &mut share);
        let run = self.add_run_with(at, place, state, term, share);
        self.scene.evaluate(self.library, run);
        if binding.route == Route::Named {
            self.paint(at, place, binding, run);
        }
        run
    }

    /// Gives a term its host, and its amount in the world's units.
    #[inline(always)]
    fn bind(
        &mut self,
        at: &Cursor,
        place: Place,
        binding: &Binding,
        term: &mut Term,
        share: &mut Share,
    ) {
        let (scene, drive) = (&mut *self.scene, &binding.drive);
        let host = match drive.property {
            Property::Number(_) | Property::Vector(_) | Property::Tint(_) => {
                scene.resolve(at, &drive.target)
            }
            _ => scene.resolve_thing(at, &drive.target, place.op.node_type),
        };
        let Some(host) = host else { return };
        let amount = binding.fixed.unwrap_or_else(|| drive.aimed(&scene.play_of(at.playback)));
        if binding.fixed.is_none() && !amount.is_finite() {
            return scene.fail(
                at,
                place.op.node_type,
                "a callback gave a number that is not finite",
            );
        }
        let (playback, space) = (&scene.playbacks[at.playback], &scene.space);
        let length = space.unit() * playback.cause.size * scene.targets.records[host as usize].size;
        let units = match binding.route {
            Route::Position => vec2(length, length * space.down()),
            Route::Rotation => Vec2::splat(space.down()),
            _ => Vec2::ONE,
        };
        let intensity = if drive.uses_intensity { playback.intensity } else { 1.0 };
        term.amount = bounded(amount * intensity * units);
        term.shape = binding.shape_ids[0];
        share.host = 2 * host + u32::from(binding.route == Route::Named);
        share.route = binding.route;
    }

    fn paint(&mut self, at: &Cursor, place: Place, binding: &Binding, run: u32) {
        let color = binding
            .drive
            .color
            .as_ref()
            .map_or(Rgba::WHITE, |color| color.resolve(&self.scene.play_of(at.playback)));
        match color.check(Limits::ANY, &mut Checker::default()) {
            Ok(()) => self.scene.runs.set_color(run, color),
            Err(problem) => self.scene.fail(at, place.op.node_type, problem.message),
        }
    }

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
        self.scene.raise(self.scene.event_of(at.playback, EventKind::Call(event.id())));
        if let Some(closure) = closure {
            let rng = Rng::new(self.seed(at, place));
            (closure.0)(&mut Context::new(
                self.scene,
                self.library,
                *at,
                place.op,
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

    pub fn start_time(&mut self, at: &Cursor<'a>, place: Place<'a>, action: &TimeAction) -> Onward {
        let (seconds, node_type) = (self.length(at, place), place.op.node_type);
        let scene = &mut *self.scene;
        if seconds == 0.0 || (seconds == OPEN && scene.playbacks[at.playback].released) {
            return place.done();
        }
        let mut request = match &action.scale {
            Some(scale) => scale_by(scale.resolve(&scene.play_of(at.playback))),
            None => freeze_for(0.0),
        };
        let speed = scene.playbacks.timers[at.playback as usize].speed;
        let live = &mut request.0;
        live.life =
            if seconds == OPEN { OPEN } else { (seconds / speed).min(MAX_MAGNITUDE.into()) };
        (live.key, live.label) = (Some(action.key.clone()), action.label.clone());
        live.ramp = action.ramp.clone().map(|mut ramp| {
            (ramp.attack, ramp.release) = (ramp.attack / speed, ramp.release / speed);
            ramp
        });
        for role in &action.excluded {
            let index = scene.resolve(at, role).filter(|index| *index != WORLD);
            live.excluded.extend(index.map(|index| scene.targets.records[index as usize].name));
        }
        if let Some(role) = &action.target {
            let Some(index) = scene.resolve_thing(at, role, node_type) else {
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

    /// Keeps the cue's length when a time leaf can make no request.
    fn wait_instead(&mut self, at: &Cursor<'a>, place: Place<'a>) -> Onward {
        if place.op.seconds == OPEN {
            self.add_run(at, place, RunState::Span);
            return None;
        }
        self.start_span(at, place, None)
    }
}

/// Keeps products of large arguments finite. NaN, from 0 times infinity, becomes the bound too.
#[inline(always)]
pub(super) fn bounded(amount: Vec2) -> Vec2 {
    let bound = |part: f32| {
        let part = if part < MAX_MAGNITUDE { part } else { MAX_MAGNITUDE };
        if part > -MAX_MAGNITUDE { part } else { -MAX_MAGNITUDE }
    };
    vec2(bound(amount.x), bound(amount.y))
}

//! Lasting springs and trauma.
//!
//! Each lives in a hidden playback that its target owns, so that it follows that target's time and
//! goes when the target does. Its motion is a closed form of that playback's clock.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use super::engine::{Cursor, Engine};
use super::links::NONE;
use super::playbacks::Timer;
use super::runs::RunState;
use super::walk::{Onward, Place};
use crate::compile::bounded;
use crate::compile::{Action, Lasting};
use crate::{Category, Stir, Tuning};

/// A spring rests once it is within this share of its largest stir from its resting place.
const AT_REST: f64 = 1e-4;

#[derive(Clone, Copy, Default)]
pub(super) struct Spring {
    /// The time of the state below.
    since: f64,
    rest: DVec2,
    /// From its resting place. For trauma, the greatest shake.
    offset: DVec2,
    velocity: DVec2,
    /// Radians a second, were it undamped.
    stiffness: f64,
    damping: f64,
    largest: f64,
    /// How many times `largest` the offset may be.
    ceiling: f64,
    trauma: f64,
    /// Trauma lost each second. It is 0 for a spring.
    recovery: f64,
    /// It rests away from nothing, and needs no updates.
    pub sleeps: bool,
}

impl Spring {
    /// The same spring with its state at `time`.
    fn at(mut self, time: f64) -> Self {
        let seconds = (time - self.since).max(0.0);
        self.since += seconds;
        if self.recovery > 0.0 {
            self.trauma = (self.trauma - self.recovery * seconds).max(0.0);
            return self;
        }
        let decay = self.damping * self.stiffness;
        // At critical damping sin(wt)/w tends to t, so one formula serves.
        let swing = (self.stiffness * (1.0 - self.damping.powi(2)).sqrt()).max(1e-9);
        let ((sine, cosine), fade) = ((swing * seconds).sin_cos(), (-decay * seconds).exp());
        let (offset, velocity) = (self.offset, self.velocity);
        self.offset = fade * (offset * cosine + (velocity + decay * offset) * (sine / swing));
        self.velocity = fade
            * (velocity * cosine
                - (decay * velocity + self.stiffness.powi(2) * offset) * (sine / swing));
        self
    }

    /// The speed that it would have at its resting place, were it undamped.
    fn energy(&self) -> f64 {
        self.velocity.length().hypot(self.stiffness * self.offset.length())
    }

    fn is_at_rest(&self) -> bool {
        if self.recovery > 0.0 {
            self.trauma == 0.0
        } else {
            self.energy() <= AT_REST * self.largest * self.stiffness
        }
    }

    fn value(&self) -> DVec2 {
        match self {
            _ if self.recovery > 0.0 => self.offset * self.trauma.powi(2),
            _ if self.is_at_rest() => self.rest,
            _ => self.rest + self.offset.clamp_length_max(self.largest * self.ceiling),
        }
    }

    fn is_spent(&self) -> bool {
        self.is_at_rest() && self.value().length() <= 1e-6 * self.largest.max(1e-3)
    }

    fn tune(&mut self, tuning: Tuning) {
        self.stiffness = TAU * f64::from(tuning.frequency).clamp(1e-3, 1e6);
        self.damping = f64::from(tuning.damping).clamp(1e-3, 1.0);
    }

    fn bump(&mut self, reach: DVec2) {
        let (damping, before) = (self.damping.min(1.0 - 1e-9), self.energy());
        let first_peak = (-damping * damping.acos() / (1.0 - damping * damping).sqrt()).exp();
        let kick = reach * self.stiffness / first_peak;
        self.velocity += kick;
        self.largest = self.largest.max(reach.length());
        // A crowd of bumps must not wind it up far past the ceiling, to be stuck there.
        let most = before.max(kick.length() * self.ceiling);
        let room = (most * most - (self.stiffness * self.offset.length()).powi(2)).max(0.0).sqrt();
        if self.velocity.length() > room {
            self.velocity = self.velocity.normalize_or_zero() * room;
        }
    }

    fn retarget(&mut self, rest: DVec2) {
        self.offset += self.rest - rest;
        self.rest = rest;
        self.largest = self.largest.max(self.offset.length());
    }
}

impl<'a> Engine<'a> {
    #[inline(never)]
    pub fn stir(&mut self, at: &Cursor<'a>, place: Place<'a>, lasting: &'a Lasting) -> Onward {
        let Some(reach) = &lasting.reach else {
            if let Some(host) = self.host_of(at, place, &lasting.binding) {
                self.stir_host(at, place, lasting, host, 1.0);
            }
            return place.done();
        };
        let play = self.scene.play_at(at.playback, place);
        let (source, reach) =
            (play.position(), reach.resolve(&play) * play.size() * self.scene.space.unit());
        for index in 0..self.scene.cameras.len() {
            let Some(camera) = self.scene.targets.find(self.scene.cameras[index]) else { continue };
            let listener = &self.scene.targets.records[camera as usize];
            let distance =
                if listener.motion.is_placed() { listener.position.distance(source) } else { 0.0 };
            if distance < reach {
                self.stir_host(at, place, lasting, camera, 1.0 - (distance / reach).powi(2));
            }
        }
        place.done()
    }

    fn stir_host(
        &mut self,
        at: &Cursor<'a>,
        place: Place<'a>,
        lasting: &'a Lasting,
        host: u32,
        share: f32,
    ) {
        let Some(amount) = self.amount_on(at, place, &lasting.binding, host) else { return };
        let Some((slot, run)) =
            self.spring_on(host, lasting).or_else(|| self.add_spring(at, place, lasting, host))
        else {
            return;
        };
        let scene = &mut *self.scene;
        let play = scene.play_at(at.playback, place);
        let strength = f64::from(scene.playbacks[at.playback].intensity * share);
        let added = if let Stir::Trauma { added, .. } = &lasting.stir {
            f64::from(added.resolve(&play))
        } else {
            0.0
        };
        let comfort = f64::from(scene.comfort_of(place.op));
        let is_shake = place.op.category == Some(Category::Shake);
        let ceiling =
            if is_shake { scene.mixing.shake_ceiling } else { scene.mixing.stack_ceiling };
        // A spring that is new in this update has no pace yet, and takes the stirring cue's.
        let is_new = scene.playbacks[slot].newborn;
        let (late, amount) = (scene.late(at), amount.as_dvec2());
        let time = if is_new { -late } else { self.present(slot) };

        let takes_back = place.op.backwards != self.scene.agenda.is_undoing();
        let spring = self.spring(run);
        *spring = Spring { ceiling: ceiling.into(), ..spring.at(time) };
        match lasting.stir {
            Stir::Bump(tuning) => {
                spring.tune(tuning);
                spring.bump(amount * strength * comfort);
            }
            Stir::Retarget(tuning) => {
                spring.tune(tuning);
                spring.retarget(amount * strength);
            }
            Stir::Shift => spring.rest += amount * if takes_back { -strength } else { strength },
            Stir::Trauma { recovery, .. } => {
                // A light knock must not calm a heavy one.
                let is_calmer = spring.trauma > 0.0 && amount.length() < spring.offset.length();
                let amount = if is_calmer { spring.offset } else { amount };
                spring.trauma = if added > 0.0 {
                    (spring.trauma + added * strength).min(1.0)
                } else {
                    spring.trauma
                };
                (spring.offset, spring.recovery) = (amount, f64::from(recovery).max(1e-3));
            }
        }
        self.paint(at, place, &lasting.binding, run);
        self.move_spring(slot, run);
    }

    /// The hidden playback and run of the host's spring for this property.
    fn spring_on(&self, host: u32, lasting: &Lasting) -> Option<(u32, u32)> {
        let mut slot = self.scene.targets.records[host as usize].first_playback;
        while let Some(playback) = self.scene.playbacks.records.get(slot as usize) {
            if playback.hidden
                && let op = self.scene.runs[playback.first_run].op
                && let Action::Lasting(own) =
                    &self.library.program(playback.program).ops[op as usize].action
                && own.identity == lasting.identity
            {
                return Some((slot, playback.first_run));
            }
            slot = playback.links.next;
        }
        None
    }

    fn add_spring(
        &mut self,
        at: &Cursor<'a>,
        place: Place<'a>,
        lasting: &'a Lasting,
        host: u32,
    ) -> Option<(u32, u32)> {
        if !self.has_room(1) {
            self.over_budget();
            return None;
        }
        let (seed, late) = (self.seed(at, place), self.scene.late(at));
        let slot = self.scene.add_hidden(at.playback, host, seed);
        // It began part of the way through the update, and has had the rest of it.
        let began = Cursor { playback: slot, time: -late, ..*at };
        let place = Place { parent: NONE, ..place };
        let spring =
            Spring { since: -late, stiffness: 4.0 * TAU, damping: 1.0, ..Spring::default() };
        let state = RunState::Spring(self.scene.runs.springs.insert(spring) as u32);
        let run = self.add_share(&began, place, state, &lasting.binding, host, Vec2::ZERO);
        Some((slot, run))
    }

    fn spring(&mut self, run: u32) -> &mut Spring {
        let RunState::Spring(index) = self.scene.runs[run].state else {
            unreachable!("only a spring is stirred")
        };
        &mut self.scene.runs.springs[index as usize]
    }

    /// Brings a spring's share up to its playback's time. At rest it sleeps, or if it adds nothing, ends.
    pub fn move_spring(&mut self, slot: u32, run: u32) {
        let now = self.scene.playbacks.now[slot as usize];
        let spring = self.spring(run).at(now);
        self.scene.set_amount(self.library, run, bounded(spring.value().as_vec2()));
        let spent = spring.is_spent();
        let sleeps = spring.is_at_rest() && !spent;
        self.spring(run).sleeps = sleeps;
        self.scene.playbacks.timers[slot as usize].wake =
            if sleeps { f64::INFINITY } else { Timer::EVERY_UPDATE };
        if spent {
            self.scene.agenda.spent_springs.push(self.scene.playbacks[slot].handle);
        }
    }

    /// Ends the springs that came to nothing in this update, and were not stirred again.
    pub fn end_spent_springs(&mut self) {
        while let Some(handle) = self.scene.agenda.spent_springs.pop() {
            let Some(slot) = self.scene.playbacks.find(handle) else { continue };
            let (run, now) =
                (self.scene.playbacks[slot].first_run, self.scene.playbacks.now[slot as usize]);
            let spring = self.spring(run).at(now);
            if spring.is_spent() {
                self.stop(slot);
            }
        }
    }

    /// Lets a spring swing back to nothing.
    pub fn relax(&mut self, slot: u32) {
        let (run, time) = (self.scene.playbacks[slot].first_run, self.present(slot));
        let spring = self.spring(run);
        *spring = spring.at(time);
        if spring.recovery == 0.0 {
            spring.retarget(DVec2::ZERO);
        }
        self.move_spring(slot, run);
    }
}

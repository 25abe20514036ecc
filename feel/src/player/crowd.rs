//! Keeping many cues at once within their ceilings, and within the comfort settings.

use glam::{Vec2, vec2};

use super::Player;
use super::engine::{Engine, Scene};
use super::runs::RunState;
use crate::compile::{Action, Binding, Op, Route};
use crate::library::Library;
use crate::{Category, Comfort, Error, Mixing, Problem};

/// A sum, and the largest of its parts.
#[derive(Clone, Copy, Default)]
struct Stack {
    sum: Vec2,
    largest: f32,
}

impl Stack {
    fn capped(self, ceiling: f32) -> Vec2 {
        // 0 times an infinite ceiling is NaN, which is never exceeded.
        let (length, most) = (self.sum.length(), self.largest * ceiling);
        if length > most { self.sum * (most / length) } else { self.sum }
    }
}

impl Scene {
    /// The offset, angle and scale of a target that several playbacks add to, within their ceilings.
    #[cold]
    #[inline(never)]
    pub(super) fn mixed(
        &self,
        library: &Library,
        first: u32,
        scale_x: f32,
        scale_y: f32,
    ) -> (Vec2, f32, Vec2) {
        // Offsets and then angles, each as shakes and then the rest.
        let mut stacks = [[Stack::default(); 2]; 2];
        let mut largest_change = Vec2::ZERO;
        for (run, share) in self.runs.shares_from(first) {
            let term = &self.runs.terms[run as usize];
            let (value, reach) = (share.value, (term.amount * term.gain).abs());
            let (stacks, value, reach) = match share.route() {
                Route::Position => (&mut stacks[0], value, reach),
                Route::Rotation => (&mut stacks[1], vec2(value.x, 0.0), vec2(reach.x, 0.0)),
                Route::Scale => {
                    largest_change = largest_change.max(value.abs());
                    continue;
                }
                Route::Stretch => {
                    let factor = (1.0 + value).max(Vec2::splat(0.01));
                    largest_change =
                        largest_change.max((factor / vec2(factor.y, factor.x) - 1.0).abs());
                    continue;
                }
                _ => continue,
            };
            let shape = &library.shapes[term.shape as usize];
            let shakes = shape.category == Some(Category::Shake);
            let stack = &mut stacks[usize::from(!shakes)];
            stack.sum += value;
            // Noise on two axes has its amplitude on each, and anything else moves along a line.
            let amplitude = if shape.wave.is_some() {
                reach.max_element()
            } else {
                reach.length().max(value.length())
            };
            stack.largest = stack.largest.max(amplitude);
        }
        let Mixing { shake_ceiling, stack_ceiling, .. } = self.mixing;
        let [offset, rotation] =
            stacks.map(|[shakes, rest]| shakes.capped(shake_ceiling) + rest.capped(stack_ceiling));
        let most = largest_change * stack_ceiling;
        let within = |scale: f32, most: f32| scale.max(1.0 - most).min(1.0 + most);
        let scale = vec2(within(scale_x, most.x), within(scale_y, most.y));
        (offset, rotation.x, scale)
    }

    /// The comfort scale of a leaf.
    #[inline(always)]
    pub(super) fn comfort_of(&self, op: &Op) -> f32 {
        op.category.map_or(1.0, |category| self.comfort[category as usize])
    }

    /// What comfort multiplies an op's contribution by.
    #[inline(always)]
    pub(super) fn comfort_gain(&self, op: &Op, binding: &Binding) -> f32 {
        let comfort = self.comfort_of(op);
        if binding.drive.arrives && comfort > 0.0 { 1.0 } else { comfort }
    }

    /// Whether the last second's freezes leave room for one from this playback.
    pub(super) fn may_freeze(&mut self, serial: u64) -> bool {
        let now = self.time.running_time();
        let (last, since) = &mut self.freezers;
        let alone = *last == serial && now - *since > 1.0;
        let allowed =
            alone || self.time.frozen_share() < f64::from(self.mixing.freeze_share) - 1e-6;
        if allowed && *last != serial {
            // `since` is when another playback's freeze was last in force.
            (*last, *since) = (serial, self.time.last_frozen());
        }
        self.skipped_freezes += u64::from(!allowed);
        allowed
    }
}

impl Engine<'_> {
    /// Notes how far each envelope of a playback has come, if it is restarting before their peaks.
    #[inline(never)]
    pub fn carry_over(&mut self, slot: u32, program: u32) {
        let scene = &mut *self.scene;
        if !scene.mixing.carry_restarts || scene.playbacks[slot].program != program {
            return;
        }
        let (now, mut run) = (scene.playbacks.now[slot as usize], scene.playbacks[slot].first_run);
        while let Some(record) = scene.runs.records.get(run as usize) {
            let term = &scene.runs.terms[run as usize];
            let is_early = now < self.library.shapes[term.shape as usize].warm_up.into();
            let is_span = matches!(record.state, RunState::Span | RunState::LastSpan);
            let phase = now - term.origin;
            let has_room = scene.carried.len() < scene.carried.capacity();
            if is_early
                && is_span
                && record.start == 0.0
                && (0.0..record.end).contains(&phase)
                && has_room
            {
                scene.carried.push((record.op, phase));
            }
            run = record.links.next;
        }
    }

    /// Works out again what multiplies each envelope of a playback.
    pub fn regain(&mut self, slot: u32) {
        let mut run = self.scene.playbacks[slot].first_run;
        while let Some(&record) = self.scene.runs.records.get(run as usize) {
            let op =
                &self.library.program(self.scene.playbacks[slot].program).ops[record.op as usize];
            if let Some(binding) = op.action.binding() {
                let uses_intensity =
                    binding.drive.uses_intensity && !matches!(op.action, Action::Lasting(_));
                let intensity =
                    if uses_intensity { self.scene.playbacks[slot].intensity } else { 1.0 };
                self.scene.runs.terms[run as usize].gain =
                    intensity * self.scene.comfort_gain(op, binding);
                self.scene.evaluate(self.library, run);
            }
            run = record.links.next;
        }
    }
}

impl Player {
    /// The comfort settings.
    pub fn comfort(&self) -> Comfort {
        let mut comfort = Comfort::FULL;
        for category in Category::ALL {
            *comfort.scale_mut(*category) = self.scene.comfort[*category as usize];
        }
        comfort
    }

    /// Scales each category of leaf, those that are live included. Scales are held between 0 and
    /// 1, and one that is not a number counts as 0.
    pub fn set_comfort(&mut self, mut comfort: Comfort) {
        for category in Category::ALL {
            let scale = *comfort.scale_mut(*category);
            self.scene.comfort[*category as usize] = if scale > 0.0 { scale.min(1.0) } else { 0.0 };
        }
        let mut engine = self.engine();
        (0..engine.scene.playbacks.records.len() as u32).for_each(|slot| engine.regain(slot));
    }

    /// The ceilings on crowds of cues.
    pub fn mixing(&self) -> Mixing {
        self.scene.mixing
    }

    /// Sets the ceilings on crowds of cues.
    pub fn set_mixing(&mut self, mixing: Mixing) -> Result<(), Error> {
        if !mixing.is_valid() {
            return Err(Problem::new("ceilings must be 1 or more, and `freeze_share` 0 or more")
                .at("mixing")
                .into());
        }
        self.scene.mixing = mixing;
        Ok(())
    }
}

//! What a custom leaf's hooks can see and ask for.

use std::fmt::Display;
use std::hash::Hash;

use glam::Vec2;

use super::engine::{Command, Cursor, Scene};
use super::targets::WORLD;
use super::walk::Place;
use super::{Event, EventKind, Handle, Pose, Service};
use crate::compile::OPEN;
use crate::compile::bounded;
use crate::describe::{Bindable, Checker, Limits};
use crate::library::Library;
use crate::time::Time;
use crate::{Clock, CueId, NameId, OwnerRemoved, Play, Rng, Role, Space, Target, Trigger, Value};

/// A hook's view of its playback and of the world.
///
/// Hooks never re-enter the player: what they ask of other playbacks happens once they return.
pub struct Context<'a> {
    pub(super) scene: &'a mut Scene,
    pub(super) new_length: Option<f64>,
    library: &'a Library,
    at: Cursor<'a>,
    place: Place<'a>,
    label: &'a str,
    pub(super) rng: Rng,
    /// The leaf's contribution, and what its amount is multiplied by.
    pub(super) term: Option<(u32, Vec2)>,
}

impl<'a> Context<'a> {
    pub(super) fn new(
        scene: &'a mut Scene,
        library: &'a Library,
        at: Cursor<'a>,
        place: Place<'a>,
        label: &'a str,
        rng: Rng,
    ) -> Self {
        Self { scene, library, at, place, label, rng, term: None, new_length: None }
    }

    /// The play's arguments: its owner, position, direction, value, intensity and parameters.
    #[inline(always)]
    pub fn play(&self) -> Play<'_> {
        let mut play = self.scene.play_at(self.at.playback, self.place);
        // The player itself scales what a leaf steers.
        play.intensity *= if self.term.is_some() { 1.0 } else { self.comfort() };
        play
    }

    /// The comfort scale of the leaf's category, for a leaf that ignores intensity.
    #[inline]
    pub fn comfort(&self) -> f32 {
        self.scene.comfort_of(self.place.op)
    }

    /// Changes a timed leaf's authored length, for this run. Only `start` can.
    pub fn set_length(&mut self, seconds: f32) {
        match Limits::NON_NEGATIVE.check(seconds) {
            Ok(()) => self.new_length = Some(seconds.into()),
            Err(problem) => self.fail(format_args!("its length {}", problem.message)),
        }
    }

    /// A field's value for this play.
    pub fn resolve<T: Bindable>(&self, value: &Value<T>) -> T {
        value.resolve(&self.play())
    }

    /// As [`resolve`](Self::resolve), but a value outside `limits` [fails](Self::fail).
    #[inline]
    pub fn checked<T: Bindable>(&mut self, value: &Value<T>, limits: Limits) -> Option<T> {
        if let Value::Fixed(fixed) = value {
            return Some(fixed.clone());
        }
        let resolved = self.resolve(value);
        let checked = resolved.check(limits, &mut Checker::default()).map_err(crate::Error::from);
        let fail = |error| self.fail(format_args!("the result of a callback {error}"));
        checked.map(|()| resolved).map_err(fail).ok()
    }

    /// The playback.
    #[inline]
    pub fn handle(&self) -> Handle {
        self.scene.playbacks[self.at.playback].handle
    }

    /// The clock that the playback runs on.
    #[inline]
    pub fn clock(&self) -> Clock {
        self.scene.playbacks.timers[self.at.playback as usize].clock
    }

    /// Seconds of the cue's clock to each authored second: 2 if the play doubled its duration.
    pub fn stretch(&self) -> f32 {
        let speed = self.scene.playbacks[self.at.playback].rate;
        if self.scene.playbacks[self.at.playback].instant { 0.0 } else { speed.recip() as f32 }
    }

    /// The leaf's length after retiming, or `None` if it is held.
    pub fn duration(&self) -> Option<f32> {
        (self.place.op.seconds != OPEN).then(|| self.place.op.seconds as f32 * self.stretch())
    }

    /// Seconds of the cue's clock between the moment that this hook stands for and the end of the
    /// update. Whatever the hook spawns should be that old when the update ends.
    #[inline]
    pub fn late(&self) -> f32 {
        self.scene.late(&self.at) as f32
    }

    /// This run's own random stream.
    #[inline]
    pub fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    /// Whether the play gave its own seed. Its draws must then not depend on earlier plays.
    pub fn is_seeded(&self) -> bool {
        self.scene.playbacks[self.at.playback].seeded
    }

    /// The target that `role` names, as the game names it. `None` if it has been removed, or if
    /// there is none, which is reported once.
    pub fn target(&mut self, role: &Role) -> Option<Target> {
        let index = self.scene.resolve_thing(&self.at, self.place, role)?;
        Some(self.scene.targets.records[index as usize].name)
    }

    /// Where the owner is stored, unless there is none or it has been removed.
    #[inline]
    pub fn owner_slot(&self) -> Option<super::Slot> {
        let owner = self.scene.owner_at(self.at.playback, self.place)?;
        (owner != WORLD).then(|| self.scene.targets.slot(owner))
    }

    /// Where `target` is stored, if it is.
    pub fn slot(&self, target: Target) -> Option<super::Slot> {
        self.scene.targets.find(target).map(|index| self.scene.targets.slot(index))
    }

    /// Whether `target` has been placed.
    pub fn is_placed(&self, target: Target) -> bool {
        self.scene.targets.record(target).is_some_and(|record| record.motion.is_placed())
    }

    /// Where `target` was last placed.
    pub fn position_of(&self, target: Target) -> Option<Vec2> {
        self.scene.targets.record(target).map(|record| record.position)
    }

    /// How far `target` was moved between the last two updates, teleports aside.
    pub fn motion_of(&self, target: Target) -> Vec2 {
        self.scene.motion(target)
    }

    /// A count that changes each time that `target` is teleported.
    pub fn teleports(&self, target: Target) -> u32 {
        self.scene.teleports(target)
    }

    /// What cues add to `target` at the end of this update.
    pub fn pose_of(&self, target: Target) -> Pose {
        self.scene.pose(self.library, target)
    }

    /// World units in one authored pixel, with the play's size and the owner's.
    #[inline]
    pub fn unit(&self) -> f32 {
        let playback = &self.scene.playbacks[self.at.playback];
        self.scene.space.unit()
            * playback.cause.size
            * self.scene.targets.records
                [self.scene.owner_at(self.at.playback, self.place).unwrap_or(WORLD) as usize]
                .size
    }

    /// How authored pixels map to the world.
    #[inline]
    pub fn space(&self) -> Space {
        self.scene.space
    }

    /// The time service.
    #[inline]
    pub fn time(&self) -> &Time {
        &self.scene.time
    }

    /// The service of type `S`. If the player has none, that is reported once.
    pub fn service<S: Service>(&mut self) -> Option<&mut S> {
        let service = self.scene.services.get_mut();
        if service.is_none() {
            let (label, name) = (self.label, std::any::type_name::<S>());
            self.scene.reports.once((label, name), || {
                format!("`{label}` needs the service `{name}`, which the player lacks")
            });
        }
        service
    }

    /// Sets the contribution of a leaf made by [`Compiler::steer`](crate::Compiler::steer), in
    /// authored units. An amount that is not finite [fails](Self::fail).
    pub fn set_amount(&mut self, amount: Vec2) {
        match self.term {
            None => self.fail("`set_amount` needs a leaf made by `Compiler::steer`"),
            Some(_) if !amount.is_finite() => {
                self.fail("an easing or hook gave a number that is not finite")
            }
            Some((run, gain)) => self.scene.set_amount(self.library, run, bounded(gain * amount)),
        }
    }

    /// As [`set_amount`](Self::set_amount), in the world's own units, for a leaf that must reach a
    /// place. The comfort scale does not shorten it, but at 0 hides it.
    pub fn set_world_amount(&mut self, amount: Vec2) {
        let gain = self.term.map_or(Vec2::ONE, |(_, gain)| gain) * self.comfort();
        self.set_amount(Vec2::select(gain.cmpeq(Vec2::ZERO), Vec2::ZERO, amount / gain));
    }

    /// Raises a named event, as a `call` node does.
    pub fn raise(&mut self, event: impl Into<NameId>) {
        self.scene.raise(self.event(event));
    }

    /// The event that [`raise`](Self::raise) would raise, to keep for [`Player::raise`](super::Player::raise).
    pub fn event(&self, event: impl Into<NameId>) -> Event {
        self.scene.event_at(self.at.playback, self.place, EventKind::Call(event.into()))
    }

    /// Stops this playback as soon as the hook returns, and reports `why`, once.
    pub fn fail(&mut self, why: impl Display) {
        self.scene.fail(&self.at, self.label, why);
    }

    /// Runs `callback`, and [fails](Self::fail) under `label` if it gives an error.
    pub fn attempt<T, E: Display>(
        &mut self,
        label: &str,
        callback: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Option<T> {
        callback(self).map_err(|why| self.scene.fail(&self.at, label, why)).ok()
    }

    /// Reports `message` and plays on, unless there has been a report on `subject` already.
    pub fn report_once(&mut self, subject: impl Hash, message: impl FnOnce() -> String) {
        let cue = &self.at.program.name;
        self.scene.reports.once(subject, || format!("cue `{cue}`: {}", message()));
    }

    /// Stops a playback. If it is this one, no further leaf of it runs.
    pub fn stop(&mut self, handle: Handle) {
        if handle == self.handle() {
            self.scene.playbacks[self.at.playback].halted = true;
        } else {
            self.scene.commands.push_back(Command::Stop(handle));
        }
    }

    /// Releases a playback.
    pub fn release(&mut self, handle: Handle) {
        self.scene.commands.push_back(Command::Release(handle));
    }

    /// Plays the cue named `cue`. It gets none of the update that is under way. A hook cannot
    /// compile, so a fallback cue must have been [prepared](super::Player::prepare).
    pub fn play_cue(&mut self, cue: &str, trigger: impl Into<Trigger>) {
        match self.library.id(cue.into()) {
            Some(cue) => self.scene.commands.push_back(Command::Play(cue, trigger.into())),
            None => self.scene.report_unknown(self.library, CueId::UNKNOWN, Some(cue)),
        }
    }

    /// Removes a target. If it owns this playback, no further leaf runs unless the cue detaches.
    pub fn remove_target(&mut self, target: impl Into<Target>) {
        let target = target.into();
        let playback = &mut self.scene.playbacks[self.at.playback];
        let owns =
            playback.owner != WORLD && self.scene.targets.find(target) == Some(playback.owner);
        playback.halted |= owns && self.at.program.cue.on_owner_removed == OwnerRemoved::Stop;
        self.scene.commands.push_back(Command::RemoveTarget(target));
    }
}

impl Scene {
    /// Stops a playback whose leaf cannot go on.
    #[cold]
    pub(super) fn fail(&mut self, at: &Cursor, label: &str, why: impl Display) {
        self.playbacks[at.playback].halted = true;
        let cue = &at.program.name;
        self.reports
            .once((cue, label, "failed"), || format!("cue `{cue}` was stopped: `{label}`: {why}"));
    }

    pub(super) fn raise(&mut self, event: Event) {
        if self.events.push_call(event) {
            self.dropped.calls += 1;
            self.reports.once("calls", || {
                "`call` events are piling up unread; read them with `next_event`".into()
            });
        }
    }
}

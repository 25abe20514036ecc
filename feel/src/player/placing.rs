//! The game's side of targets: adding, placing, retiring and removing them.

use glam::Vec2;

use super::engine::{Command, Scene};
use super::links::NONE;
use super::targets::{Record, Targets};
use super::{Player, Slot};
use crate::describe::Limits;
use crate::{Clock, NameId, Target};

impl Scene {
    pub(super) fn teleports(&self, target: Target) -> u32 {
        self.targets.record(target).map_or(0, |record| record.motion.teleports)
    }

    pub(super) fn motion(&self, target: Target) -> Vec2 {
        let last = |record: &Record| record.motion.last(record.position, self.time.updates());
        self.targets.record(target).map_or(Vec2::ZERO, last)
    }
}

impl Player {
    /// A new target, which lasts until it is removed or retired, or the level is cleared.
    ///
    /// A game with ids of its own needs none of that: it can use them as targets.
    pub fn add_target(&mut self) -> Target {
        match self.scene.targets.add(None) {
            Some(index) => self.scene.targets.slot(index).into(),
            None => {
                self.scene.no_room_for_target();
                Target::slot(NONE, 0)
            }
        }
    }

    /// Removes a target now. Its cues stop or detach, and a key is free for another object.
    pub fn remove_target(&mut self, target: impl Into<Target>) {
        self.engine().now(Command::RemoveTarget(target.into()));
    }

    /// Releases a target's cues, and removes it once they have ended. Play its death first.
    ///
    /// A key is free for another object at once, so this gives the handle that still names the
    /// old one. `None` if there is no such target.
    pub fn retire(&mut self, target: impl Into<Target>) -> Option<Target> {
        let target = target.into();
        match self.slot(target) {
            Some(slot) => self.scene.time.rename(target, slot.into()),
            None => self.scene.time.forget(|other| other == target),
        }
        let targets = &mut self.scene.targets;
        let index = targets.find(target).filter(|index| !Targets::is_built_in(*index))?;
        let slot = targets.slot(index);
        if !std::mem::replace(&mut targets.records[index as usize].retiring, true) {
            targets.drop_key(index);
            targets.retiring.push(slot);
            let mut engine = self.engine();
            engine.each_owned(index, |engine, playback| engine.release(playback));
            engine.apply_commands();
        }
        Some(slot.into())
    }

    /// The retired targets whose cues have not ended yet.
    pub fn retiring(&self) -> impl Iterator<Item = Slot> {
        self.scene.targets.retiring.iter().copied().filter(|slot| self.has_target(*slot))
    }

    /// Whether `target` has storage: a handle until it is removed, a key while it is in use.
    pub fn has_target(&self, target: impl Into<Target>) -> bool {
        self.scene.targets.find(target.into()).is_some()
    }

    /// Where `target` is stored, if it is.
    pub fn slot(&self, target: impl Into<Target>) -> Option<Slot> {
        self.scene.targets.find(target.into()).map(|index| self.scene.targets.slot(index))
    }

    /// As [`slot`](Self::slot), and gives a key storage or renews it, without saying where it is.
    pub fn claim(&mut self, target: impl Into<Target>) -> Option<Slot> {
        self.scene.claim(target.into()).map(|index| self.scene.targets.slot(index))
    }

    /// Says where a target is, in world units, and gives where it is stored.
    ///
    /// A key that has not been placed or played on for two seconds forgets its position.
    #[inline(always)]
    pub fn place(
        &mut self,
        target: impl Into<Target>,
        position: impl Into<[f32; 2]>,
    ) -> Option<Slot> {
        let position = Vec2::from(position.into());
        let (updates, index) =
            (self.scene.time.updates(), self.scene.claim_in_turn(target.into())?);
        self.change(index, "position", position.is_finite(), |record| {
            record.motion.place(record.position, position, updates);
            record.position = position;
        });
        Some(self.scene.targets.slot(index))
    }

    /// Places a target without its having travelled there, so that no trail or emitter streaks.
    pub fn teleport(&mut self, target: impl Into<Target>, position: impl Into<[f32; 2]>) {
        let (position, updates) = (Vec2::from(position.into()), self.scene.time.updates());
        self.adjust(target.into(), "position", position.is_finite(), |record| {
            record.motion.teleport(position, updates);
            record.position = position;
        });
    }

    /// A count that changes each time that `target` is teleported.
    pub fn teleports(&self, target: impl Into<Target>) -> u32 {
        self.scene.teleports(target.into())
    }

    /// How far `target` was moved between the last two updates, teleports aside.
    pub fn motion(&self, target: impl Into<Target>) -> Vec2 {
        self.scene.motion(target.into())
    }

    /// Whether `target` has a position: it has been placed since it got its storage.
    pub fn is_placed(&self, target: impl Into<Target>) -> bool {
        self.scene.targets.record(target.into()).is_some_and(|record| record.motion.is_placed())
    }

    /// Where `target` was last placed.
    pub fn position(&self, target: impl Into<Target>) -> Option<Vec2> {
        self.scene.targets.record(target.into()).map(|record| record.position)
    }

    /// Sets the point that a target turns and scales about, as a share of its picture from the top
    /// left. The default is the centre; `(0.5, 1.0)` keeps the feet on the floor.
    pub fn set_pivot(&mut self, target: impl Into<Target>, pivot: impl Into<[f32; 2]>) {
        let pivot = Vec2::from(pivot.into());
        self.adjust(target.into(), "pivot", pivot.is_finite(), |record| record.pivot = pivot);
    }

    /// The point that `target` turns and scales about.
    #[inline]
    pub fn pivot(&self, target: impl Into<Target>) -> Vec2 {
        self.scene.targets.record(target.into()).map_or(Vec2::splat(0.5), |record| record.pivot)
    }

    /// Multiplies the lengths of the leaves that act on `target`: 2 suits a character twice as tall.
    pub fn set_size(&mut self, target: impl Into<Target>, size: f32) {
        self.adjust(target.into(), "size", Limits::NON_NEGATIVE.allow(size), |record| {
            record.size = size
        });
    }

    /// What the lengths of the leaves that act on `target` are multiplied by.
    #[inline]
    pub fn size(&self, target: impl Into<Target>) -> f32 {
        self.scene.targets.record(target.into()).map_or(1.0, |record| record.size)
    }

    /// Disabling a target ends its cues as removing it would, and refuses plays on it.
    pub fn set_target_enabled(&mut self, target: impl Into<Target>, enabled: bool) {
        let slot = self.adjust(target.into(), "", true, |record| record.enabled = enabled);
        if let Some(slot) = slot.filter(|_| !enabled) {
            let mut engine = self.engine();
            engine.orphan_playbacks(slot.index);
            engine.apply_commands();
        }
    }

    /// Lets a target, such as a menu's button, outlive [`clear_level`](Self::clear_level). A key
    /// also keeps its position however long it is idle.
    pub fn keep(&mut self, target: impl Into<Target>) {
        self.adjust(target.into(), "", true, |record| record.persistent = true);
    }

    /// Makes `target` the one that leaves mean by `role`, in plays that do not give that role.
    pub fn bind(&mut self, role: impl Into<NameId>, target: impl Into<Target>) {
        self.scene.targets.bound.insert(role.into(), target.into());
    }

    /// Makes `targets` the ones that a `stagger` means by `role`, in plays that do not give that role.
    pub fn bind_group<T: Into<Target>>(
        &mut self,
        role: impl Into<NameId>,
        targets: impl IntoIterator<Item = T>,
    ) {
        let group = self.scene.targets.groups.entry(role.into()).or_default();
        group.clear();
        group.extend(targets.into_iter().map(Into::into));
    }

    /// Another camera, with a pose of its own, as for a split screen. It outlives level changes.
    ///
    /// A play picks it with `.role("camera", camera)`. Impulses reach every camera, by its
    /// distance from wherever it was last placed.
    pub fn add_camera(&mut self) -> Target {
        let camera = self.add_target();
        self.keep(camera);
        let scene = &mut self.scene;
        scene.cameras.retain(|other| scene.targets.find(*other).is_some());
        scene.cameras.push(camera);
        camera
    }

    /// The target that is bound to `role`.
    pub fn bound(&self, role: impl Into<NameId>) -> Option<Target> {
        self.scene.targets.bound.get(&role.into()).copied()
    }

    #[inline(always)]
    fn adjust(
        &mut self,
        target: Target,
        what: &str,
        valid: bool,
        change: impl FnOnce(&mut Record),
    ) -> Option<Slot> {
        let index = self.scene.claim(target)?;
        self.change(index, what, valid, change);
        Some(self.scene.targets.slot(index))
    }

    #[inline(always)]
    fn change(&mut self, index: u32, what: &str, valid: bool, change: impl FnOnce(&mut Record)) {
        if valid {
            change(&mut self.scene.targets.records[index as usize]);
        } else {
            self.scene.reports.once(what, || {
                format!("a target's {what} was negative or not finite, and was ignored")
            });
        }
    }

    /// Clears the world for another level: playbacks, targets, cooldowns, time requests and what
    /// services hold.
    ///
    /// Definitions, settings and unread events stay. So do cues on the `ui` clock with the
    /// targets that they act on, and targets marked by [`keep`](Self::keep).
    pub fn clear_level(&mut self) {
        let mut engine = self.engine();
        let library = engine.library;
        engine.each_playback(
            |playback| library.program(playback.program).cue.clock != Clock::Ui,
            Command::Stop,
        );
        library.forget_picks();
        let scene = &mut self.scene;
        scene.time.clear();
        scene.cooldowns.retain(|(.., owner), (_, clock)| {
            let index = scene.targets.find((*owner).into()).filter(|_| *clock != Clock::Ui);
            index.map(|index| scene.targets.records[index as usize].pins -= 1).is_none()
        });
        for index in 0..scene.targets.records.len() {
            let record = &scene.targets.records[index];
            let in_use = record.first_playback != NONE
                || record.pins > 0
                || scene.targets.heads[index].shares != [NONE; 2];
            if record.live && !record.persistent && !in_use {
                scene.targets.remove(index as u32);
            }
        }
        scene.time.forget(|target| scene.targets.find(target).is_none());
        self.each_service(|service, player| service.clear_level(player));
    }
}

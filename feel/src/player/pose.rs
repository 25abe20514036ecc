//! Reading what cues add to a target.

use std::any::Any;

use glam::{Vec2, vec2};
use wide::f32x4;

use super::engine::Scene;
use super::links::NONE;
use super::runs::Named;
use super::terms::Term;
use super::walk::Place;
use super::{Handle, Player};
use crate::compile::{Route, Shape};
use crate::describe::MAX_MAGNITUDE;
use crate::library::Library;
use crate::{NameId, Play, Property, Rgba, Target};

/// What cues add to a target's drawing. The game's own transform is never touched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Add to the position, in world units. It does not turn or scale with the sprite.
    pub offset: Vec2,
    /// Add to the angle, in radians from +x toward +y.
    pub rotation: f32,
    /// Multiply the scale by this.
    pub scale: Vec2,
    /// Multiply the alpha by this.
    pub opacity: f32,
    /// Draw only if this is set.
    pub visible: bool,
}

impl Pose {
    /// The pose of a target that no cue acts on.
    pub const NEUTRAL: Self =
        Self { offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE, opacity: 1.0, visible: true };
}

impl Default for Pose {
    fn default() -> Self {
        Self::NEUTRAL
    }
}

/// What cues add to a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraPose {
    /// Add to the point that it looks at, in world units.
    pub offset: Vec2,
    /// Add to its angle, in radians from +x toward +y.
    pub rotation: f32,
    /// Multiply its zoom by this. It is always more than 0.
    pub zoom: f32,
}

impl From<Pose> for CameraPose {
    fn from(pose: Pose) -> Self {
        Self { offset: pose.offset, rotation: pose.rotation, zoom: pose.scale.x.max(1e-4) }
    }
}

/// The little of a filter's [`Contribution`] that drawing needs in every frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BriefLevel {
    /// The filter's name.
    pub name: NameId,
    /// The level, with the envelope and the intensity.
    pub amount: f32,
    /// The drive's colour, or white.
    pub color: Rgba,
    /// More than 0, and different for each run of a leaf in one player. What is worked out from
    /// the leaf's settings can be kept under it.
    pub serial: u64,
}

/// What one leaf adds to a target now.
#[derive(Clone, Copy)]
pub struct Contribution<'a> {
    /// What it changes.
    pub property: &'a Property,
    /// By how much, with the envelope and the intensity. A filter's level is the x.
    pub amount: Vec2,
    shape: &'a Shape,
    scene: &'a Scene,
    library: &'a Library,
    run: u32,
}

impl<'a> Contribution<'a> {
    fn term(&self) -> &'a Term {
        &self.scene.runs.terms[self.run as usize]
    }

    /// The drive's colour, or white.
    #[inline]
    pub fn color(&self) -> Rgba {
        let color = self.scene.runs.named.get(self.run as usize).map(|named| &named.color);
        color.filter(|_| self.property.name().is_some()).copied().unwrap_or(Rgba::WHITE)
    }

    /// The drive's point, as it was when the leaf began.
    pub fn point(&self) -> Option<Vec2> {
        self.shape.property.name().and(self.scene.runs.named.get(self.run as usize)?.point)
    }

    /// The drive's settings, if they are an `S`.
    pub fn settings<S: Any>(&self) -> Option<&'a S> {
        self.shape.settings.as_deref()?.downcast_ref()
    }

    /// Authored seconds since the leaf began.
    pub fn seconds(&self) -> f64 {
        (self.scene.playbacks.now[self.term().playback as usize] - self.scene.runs[self.run].start)
            .max(0.0)
    }

    /// A random number that is fixed for this run of the leaf.
    pub fn seed(&self) -> u32 {
        self.term().seed
    }

    /// The playback that it belongs to. A lasting spring has one of its own, which names no cue.
    pub fn handle(&self) -> Handle {
        self.scene.playbacks[self.term().playback].handle
    }

    /// That playback's arguments.
    pub fn play(&self) -> Play<'a> {
        self.scene.play_at(self.term().playback, self.place())
    }

    /// The type of the leaf that it comes from, such as `squash`.
    pub fn node_type(&self) -> &'static str {
        self.place().op.node_type
    }

    fn place(&self) -> Place<'a> {
        let program = self.library.program(self.scene.playbacks[self.term().playback].program);
        Place::of(program, &self.scene.runs[self.run])
    }
}

impl Scene {
    #[inline(always)]
    fn first_share(&self, target: Target, list: usize) -> u32 {
        self.targets
            .find(target)
            .map_or(NONE, |index| self.targets.heads[index as usize].shares[list])
    }

    #[inline(always)]
    pub(super) fn pose(&self, library: &Library, target: Target) -> Pose {
        match self.first_share(target, 0) {
            NONE => Pose::NEUTRAL,
            first => self.fold(library, first),
        }
    }

    #[inline(always)]
    fn fold(&self, library: &Library, first: u32) -> Pose {
        let (mut sum, mut product, mut divisor) = (f32x4::ZERO, f32x4::ONE, f32x4::ONE);
        let mut next = first;
        let (mut any_source, mut every_source) = (0, u32::MAX);
        while let Some(share) = self.runs.shares.get(next as usize) {
            next = share.links.next;
            (any_source, every_source) = (any_source | share.source, every_source & share.source);
            let Vec2 { x, y } = share.value;
            let (amount, lanes) = (f32x4::from([x, y, x, x]), Route::lanes(share.source));
            sum += amount * lanes.add;
            let factor = (f32x4::ONE + amount * lanes.multiply).fast_max(lanes.floor);
            product *= factor;
            divisor *= (f32x4::ONE + amount * lanes.across).fast_max(lanes.floor);
        }
        let [stretch_x, stretch_y, ..] = divisor.to_array();
        let product = product / f32x4::from([stretch_y, stretch_x, 1.0, 1.0]);
        // Enough large factors overflow. The comparison is false for NaN too.
        let limit = f32x4::splat(MAX_MAGNITUDE);
        let [scale_x, scale_y, opacity, shown] =
            product.simd_lt(limit).select(product, limit).to_array();
        let [x, y, rotation, _] = sum.to_array();
        let (mut offset, mut rotation, mut scale) = (vec2(x, y), rotation, vec2(scale_x, scale_y));
        if (any_source ^ every_source) >> 3 != 0 {
            (offset, rotation, scale) = self.mixed(library, first, scale_x, scale_y);
        }
        Pose { offset: self.space.snapped(offset), rotation, scale, opacity, visible: shown > 0.5 }
    }
}

impl Player {
    /// What cues add to `target` now. It is exactly neutral when none acts on it.
    #[inline(always)]
    pub fn pose(&self, target: impl Into<Target>) -> Pose {
        self.scene.pose(&self.library, target.into())
    }

    /// What cues add to the main camera now. For another, convert its [`pose`](Self::pose).
    pub fn camera_pose(&self) -> CameraPose {
        self.pose(Target::CAMERA).into()
    }

    #[inline]
    fn list(&self, target: Target, list: usize) -> impl Iterator<Item = Contribution<'_>> {
        let scene = &self.scene;
        scene.runs.shares_from(scene.first_share(target, list)).map(move |(run, share)| {
            let shape = &self.library.shapes[scene.runs.terms[run as usize].shape as usize];
            Contribution {
                property: &shape.property,
                amount: share.value,
                shape,
                scene,
                library: &self.library,
                run,
            }
        })
    }

    /// Everything that leaves add to `target` now.
    pub fn contributions(
        &self,
        target: impl Into<Target>,
    ) -> impl Iterator<Item = Contribution<'_>> {
        let target = target.into();
        self.list(target, 0).chain(self.list(target, 1))
    }

    /// The live filter levels on `target` with their names, the newest first.
    #[inline]
    pub fn levels(
        &self,
        target: impl Into<Target>,
    ) -> impl Iterator<Item = (&crate::Name, Contribution<'_>)> {
        self.list(target.into(), 1).filter_map(|contribution| match contribution.property {
            Property::Level(name) => Some((name, contribution)),
            _ => None,
        })
    }

    /// As [`levels`](Self::levels), in brief and more quickly.
    #[inline(always)]
    pub fn brief_levels(&self, target: impl Into<Target>) -> impl Iterator<Item = BriefLevel> {
        let runs = &self.scene.runs;
        runs.shares_from(self.scene.first_share(target.into(), 1)).filter_map(|(run, share)| {
            let &Named { level, serial, color, .. } = &runs.named[run as usize];
            Some(BriefLevel { name: level?, amount: share.value.x, color, serial })
        })
    }

    /// The largest live level named `name` on `target`, or 0.
    pub fn level(&self, target: impl Into<Target>, name: impl Into<NameId>) -> f32 {
        let name = name.into();
        let named = self.brief_levels(target).filter(|level| level.name == name);
        named.map(|level| level.amount).reduce(f32::max).unwrap_or(0.0)
    }

    /// The sum of what cues add to the game's number `name` on `target`. At rest it is 0.
    pub fn value(&self, target: impl Into<Target>, name: impl Into<NameId>) -> f32 {
        let name = name.into();
        let is_named = |part: &Contribution| matches!(part.property, Property::Number(other) if other.id() == name);
        self.list(target.into(), 1).filter(is_named).fold(0.0, |sum, part| sum + part.amount.x)
    }

    /// The sum of what cues add to the game's vector `name` on `target`. At rest it is zero.
    pub fn vector(&self, target: impl Into<Target>, name: impl Into<NameId>) -> Vec2 {
        let name = name.into();
        let is_named = |part: &Contribution| matches!(part.property, Property::Vector(other) if other.id() == name);
        self.list(target.into(), 1).filter(is_named).map(|part| part.amount).sum()
    }

    /// `base`, mixed toward the colours that cues give the game's colour `name` on `target`.
    /// Later cues go over earlier ones.
    pub fn color<C>(&self, target: impl Into<Target>, name: impl Into<NameId>, base: C) -> C
    where
        C: Into<[f32; 4]> + From<[f32; 4]>,
    {
        let name = name.into();
        let is_named = |part: &Contribution| matches!(part.property, Property::Tint(other) if other.id() == name);
        let (mut mixed, mut uncovered) = (f32x4::ZERO, 1.0);
        for part in self.list(target.into(), 1).filter(is_named) {
            let share = uncovered * part.amount.x.clamp(0.0, 1.0);
            mixed += f32x4::from(part.color().0) * share;
            uncovered -= share;
        }
        (mixed + f32x4::from(base.into()) * uncovered).to_array().into()
    }
}

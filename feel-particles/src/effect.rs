//! One burst or running emitter, with its live particles and a clock of its own.

mod ambient;
mod birth;
mod cap;
mod contact;
mod flight;
mod lag;
mod launch;
mod litter;
mod nursery;
mod paint;
mod pictures;
mod source;

use std::sync::Arc;

use feel::{Clock, Event, Player, Rgba, Slot, Target, Vec2, vec2};
use feel_render::draw::View;
use feel_render::visuals::Mark;
use smallvec::SmallVec;

pub use birth::whole_count;
pub use nursery::Nursery;
pub use paint::Easel;

use crate::collide::Solids;
use crate::design::{Design, MAX_TYPES, Species};
use crate::lanes::all;
use crate::store::{Group, Store};
use crate::{ParticleBudget, ParticleCounts};
use birth::Offspring;
use cap::Ledger;
use lag::Lag;
use litter::{Litter, Series};
use source::Source;

/// Times this close count as one, so that rounding cannot move a birth or death to another frame.
const TOLERANCE: f32 = 2e-5;

/// Birth times are counted from an epoch that is never older than this, to stay precise.
const EPOCH: f64 = 8.0;

/// No step is longer.
const LONGEST_STEP: f64 = 1e6;

/// What every frame reads comes first, up to [`Self::HOT_BYTES`].
#[repr(C)]
pub struct Effect {
    pub design: Arc<Design>,
    /// Seconds on its clock since it began.
    now: f64,
    epoch: f64,
    lag: Lag,
    /// How long its first step is, if it began during an update.
    pub first_step: Option<f64>,
    /// One for each of the design's types.
    pub groups: Groups,
    pub source: Source,
    pub setting: Setting,
    /// The view that an ambient effect fills.
    filled: Option<View>,
}

pub type Groups = SmallVec<Group, 4>;

/// What an effect takes from the play, or from the game.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Setting {
    pub clock: Clock,
    /// Whose time it runs on.
    pub owner: Target,
    /// What it follows, and how far from that it stays.
    pub follows: Option<(Slot, Vec2)>,
    pub position: Vec2,
    /// How far it moved in the step at hand.
    pub moved: Vec2,
    /// In the authored axes. Zero is every way.
    pub direction: Vec2,
    /// Authored pixels above the ground.
    pub height: f32,
    /// World units in one authored pixel. The y is negative if the world's points up.
    pub unit: Vec2,
    /// Window pixels in one authored pixel.
    pub screen_unit: f32,
    pub tint: Rgba,
    /// Takes the place of its particles' hues, by its alpha.
    pub hue: Rgba,
    /// The leaf's share of its rate.
    pub flow: f32,
    /// The comfort settings' share of its rate.
    pub comfort: f32,
    /// What its particles home on, and where that is.
    pub goal: Option<Target>,
    pub goal_position: Option<Vec2>,
    /// What arrivals raise, but for the name and position.
    pub event: Option<Event>,
}

/// What all effects share.
pub struct Shared {
    pub store: Store,
    pub budget: ParticleBudget,
    pub counts: ParticleCounts,
    pub collider: Option<Box<dyn Solids>>,
    pub view: View,
    /// Left for the player at the end of the update.
    pub events: Vec<Event>,
    pub stains: Vec<Mark>,
    /// Births that the step at hand has caused.
    offspring: Vec<Offspring>,
    /// Births that wait to fill four lanes, by type.
    litters: Box<[Litter; MAX_TYPES]>,
    /// Births that have been given room, and wait in the [`Nursery`].
    awaited: usize,
    ledger: Ledger,
}

impl Shared {
    pub fn new(budget: ParticleBudget) -> Self {
        Self {
            store: Store::new(budget.chunks()),
            budget,
            counts: ParticleCounts::default(),
            collider: None,
            // macroquad's default window, until a frame has been drawn.
            view: View { to_world: glam::Affine2::IDENTITY, size: vec2(800.0, 600.0) },
            events: Vec::with_capacity(budget.particles),
            stains: Vec::with_capacity(budget.particles),
            offspring: Vec::with_capacity(budget.particles),
            litters: Box::default(),
            awaited: 0,
            ledger: Ledger::new(budget.particles),
        }
    }
}

/// Adds to a list that must not grow, and gives whether there was room.
#[inline]
fn push_within<T>(list: &mut Vec<T>, item: T) -> bool {
    let has_room = list.len() < list.capacity();
    if has_room {
        list.push(item);
    }
    has_room
}

impl Effect {
    pub const HOT_BYTES: usize = std::mem::offset_of!(Self, setting.goal_position);

    pub fn new(design: Arc<Design>, setting: Setting, seed: u64, first_step: Option<f64>) -> Self {
        let groups = SmallVec::new();
        let source = Source::new(seed);
        Self {
            design,
            setting,
            source,
            now: 0.0,
            epoch: 0.0,
            lag: Lag::default(),
            first_step,
            filled: None,
            groups,
        }
    }

    /// Its live particles.
    pub fn live(&self) -> u32 {
        self.groups.iter().map(|group| group.live).sum()
    }

    /// Those of the emitter's own types.
    fn own_live(&self) -> u32 {
        self.groups[self.design.own.types].iter().map(|group| group.live).sum()
    }

    /// Seconds since the epoch.
    #[inline]
    pub fn time(&self) -> f32 {
        (self.now - self.epoch) as f32
    }

    /// The moment `seconds` into its next step.
    pub fn moment(&self, seconds: f64) -> f64 {
        self.now + seconds.clamp(0.0, LONGEST_STEP)
    }

    /// Moves its particles on, and then gives birth to those that have fallen due meanwhile.
    #[inline(never)]
    pub fn step(&mut self, shared: &mut Shared, seconds: f64) {
        if let Some(series) = self.step_beside_others(shared, seconds) {
            self.stream(shared, series);
        }
    }

    /// As [`step`](Self::step), but gives the births that are better left to the [`Nursery`].
    #[inline(always)]
    pub fn step_beside_others(&mut self, shared: &mut Shared, seconds: f64) -> Option<Series> {
        let start = self.now;
        self.now = self.moment(seconds);
        if self.now - self.epoch > EPOCH {
            self.move_epoch(&mut shared.store);
        }
        shared.ledger.clear();
        if self.now > start {
            let seconds = (self.now - start) as f32;
            self.put_off(shared, seconds);
            (0..self.groups.len()).for_each(|kind| self.fly(shared, kind, seconds));
            self.limit_lag(shared);
        }
        let mut due = self.run_source(shared, start);
        if let Some(series) = due.take_if(|series| !self.can_share(series)) {
            self.stream(shared, series);
        }
        if !shared.offspring.is_empty() {
            self.deliver_offspring(shared);
        }
        if self.design.ambient.is_some() {
            self.tend_ambient(shared);
        }
        for (group, species) in self.groups.iter_mut().zip(&self.design.types) {
            shared.store.tidy(group, species.has_extra);
        }
        (self.setting.moved, self.source.paused) = (Vec2::ZERO, 0);
        due
    }

    #[cold]
    fn move_epoch(&mut self, store: &mut Store) {
        let shift = (self.now - self.epoch).floor();
        self.epoch += shift;
        for group in &mut self.groups {
            store.retain(group, |store, chunk, live| {
                store.life[chunk].iter_mut().for_each(|life| life.born -= all(shift as f32));
                live
            });
        }
    }

    /// Removes its live particles.
    pub fn clear(&mut self, store: &mut Store) {
        self.groups.iter_mut().for_each(|group| store.clear(group));
    }

    /// What is added to its particles' stored positions.
    #[inline]
    pub fn anchor(&self) -> Vec2 {
        if self.design.local { self.setting.position } else { Vec2::ZERO }
    }
}

impl Setting {
    /// Where its owner puts it now, and how far the owner came in the last update.
    #[inline]
    pub fn followed(&self, player: &Player) -> Option<(Vec2, Vec2)> {
        let (slot, offset) = self.follows.filter(|(slot, _)| player.is_placed(*slot))?;
        Some((player.position(slot)? + offset, player.motion(slot)))
    }

    /// What authored vectors are multiplied by, in the space that `species` lives in.
    #[inline]
    fn unit_of(&self, species: &Species) -> Vec2 {
        if species.on_screen { Vec2::splat(self.screen_unit) } else { self.unit }
    }
}

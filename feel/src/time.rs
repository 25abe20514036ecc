//! The time service: hit-stop, slow motion, pause and the three clocks.

mod fixed_step;
mod pace;
mod request;

use std::collections::VecDeque;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use slotmap::{SecondaryMap, SlotMap};

pub use fixed_step::FixedStep;
pub use request::{RequestInfo, TimeError, TimeHandle, TimeRequest, freeze_for, scale_by};

pub(crate) use pace::{Pace, Stretch};
pub(crate) use request::{MAX_EXCLUSIONS, Ramp};

use crate::describe::Limits;
use crate::{Target, choice};
use pace::Scales;
use request::{Channel, Live};

/// The tolerance at the end of a timed span, in seconds.
pub const EPSILON: f64 = 1e-6;

/// No step is longer, so that no clock can overflow.
const LONGEST_STEP: f64 = 1e12;

choice! {
    /// The time that a cue runs on.
    pub enum Clock {
        /// The owner's time with freezes left out: it follows slow motion and pause, and keeps
        /// moving through a hit-stop.
        Effects = "effects",
        /// The owner's time, freezes included.
        Owner = "owner",
        /// Real time, even while paused.
        Ui = "ui",
    }
}

/// Turns real time into game time. A [`Player`](crate::Player) has one, and it also works alone.
///
/// ```
/// use feel::time::{Time, freeze_for};
///
/// let mut time = Time::new();
/// time.request(freeze_for(0.05))?;
/// assert!((time.update(0.08) - 0.03).abs() < 1e-6);
/// # Ok::<(), feel::time::TimeError>(())
/// ```
pub struct Time {
    requests: SlotMap<TimeHandle, Live>,
    /// The requests by target and then channel, the world's first.
    order: Vec<(Option<Target>, Channel, TimeHandle)>,
    budget: usize,
    /// How far into the last update each request that it ended lasted.
    ended: SecondaryMap<TimeHandle, f64>,
    base_scale: f64,
    target_scales: IndexMap<Target, f64, FxBuildHasher>,
    paused: bool,
    /// The last update, as the world saw it.
    world: Pace,
    /// The last update, for each target that saw it differently.
    singled_out: IndexMap<Target, Pace, FxBuildHasher>,
    stretches: Vec<Stretch>,
    elapsed: f64,
    updates: u64,
    running_time: f64,
    /// When the world was frozen in the last second.
    freezes: VecDeque<Range<f64>>,
    fixed: FixedStep,
    dropped: u64,
}

impl Time {
    /// A service with room for 4,096 requests.
    pub fn new() -> Self {
        Self::with_budget(4096)
    }

    /// A service with room for `requests` at once.
    pub fn with_budget(requests: usize) -> Self {
        Self {
            requests: SlotMap::with_capacity_and_key(requests),
            order: Vec::with_capacity(requests),
            budget: requests,
            ended: SecondaryMap::with_capacity(requests),
            base_scale: 1.0,
            target_scales: IndexMap::default(),
            paused: false,
            world: Pace::default(),
            singled_out: IndexMap::with_capacity_and_hasher(256, FxBuildHasher),
            stretches: Vec::with_capacity(4096),
            elapsed: 0.0,
            updates: 0,
            running_time: 0.0,
            freezes: VecDeque::with_capacity(256),
            fixed: FixedStep::new(1.0 / 60.0),
            dropped: 0,
        }
    }

    /// Ages the requests by `real_dt` seconds, and gives the game time that has passed.
    ///
    /// A negative or non-finite step counts as 0. A player updates its own service.
    pub fn update(&mut self, real_dt: impl Into<f64>) -> f32 {
        let dt = Some(real_dt.into()).filter(|dt| dt.is_finite() && *dt > 0.0).unwrap_or(0.0);
        let dt = dt.min(LONGEST_STEP);
        self.updates += 1;
        self.stretches.clear();
        self.singled_out.clear();
        self.world = self.measure(None, dt);
        for request in self.requests.values() {
            let targets = request.target.iter().chain(&request.excluded);
            self.singled_out.extend(targets.map(|target| (*target, Pace::default())));
        }
        self.singled_out.extend(self.target_scales.keys().map(|target| (*target, Pace::default())));
        for index in 0..self.singled_out.len() {
            let target = self.singled_out.get_index(index).map(|(target, _)| *target);
            self.singled_out[index] = self.measure(target, dt);
        }
        if !self.paused && dt > 0.0 {
            self.age(dt);
            self.note_freezes();
        }
        self.elapsed += self.world.step(Clock::Owner);
        self.fixed.advance(self.world.step(Clock::Owner));
        self.dt()
    }

    fn age(&mut self, dt: f64) {
        self.order.retain(|&(.., handle)| {
            let request = &mut self.requests[handle];
            let remaining = request.life - request.age;
            request.age += dt;
            let ends = remaining <= dt + EPSILON;
            if ends {
                self.requests.remove(handle);
                self.ended.insert(handle, remaining.clamp(0.0, dt));
            }
            !ends
        });
    }

    /// Scales or freezes time. The request is first aged by the next update.
    ///
    /// A lifetime of 0 gives a handle that is inactive already.
    pub fn request(&mut self, request: TimeRequest) -> Result<TimeHandle, TimeError> {
        let request = request.into_live()?;
        if request.life == 0.0 {
            return Ok(TimeHandle::default());
        } else if self.requests.len() >= self.budget {
            self.dropped += 1;
            return Err(TimeError::Budget);
        }
        let (target, key) = (request.target, request.key.as_ref().map(crate::Name::id));
        let handle = self.requests.insert(request);
        let entry = (target, key.map_or(Channel::Alone(handle), Channel::Shared), handle);
        self.order.insert(self.order.partition_point(|other| *other < entry), entry);
        Ok(handle)
    }

    /// Ends a request, by way of its ramp if it has one. Releasing it again does nothing.
    pub fn release(&mut self, handle: TimeHandle) {
        if self.requests.get_mut(handle).is_some_and(|request| !request.begin_fade()) {
            self.requests.remove(handle);
            self.order.retain(|entry| entry.2 != handle);
        }
    }

    /// Whether a request is live, even if a stronger one masks it.
    pub fn is_active(&self, handle: TimeHandle) -> bool {
        self.requests.contains_key(handle)
    }

    /// The live requests, the world's first.
    pub fn requests(&self) -> impl Iterator<Item = RequestInfo<'_>> {
        self.order.iter().map(|entry| self.requests[entry.2].info())
    }

    /// Stops game time, effects and the ageing of requests. Cues on the `ui` clock play on.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Whether the game is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Sets the game's own speed, which requests multiply and never change.
    pub fn set_base_scale(&mut self, scale: f32) -> Result<(), TimeError> {
        self.base_scale = base(scale)?;
        Ok(())
    }

    /// The game's own speed.
    pub fn base_scale(&self) -> f32 {
        self.base_scale as f32
    }

    /// Sets one target's own speed, until it is set back to 1 or the target is removed. As many
    /// targets can have one as there can be requests.
    pub fn set_target_scale(
        &mut self,
        target: impl Into<Target>,
        scale: f32,
    ) -> Result<(), TimeError> {
        let target = target.into();
        let is_full = self.target_scales.len() >= self.budget;
        match base(scale)? {
            1.0 => self.target_scales.swap_remove(&target),
            _ if is_full && !self.target_scales.contains_key(&target) => {
                self.dropped += 1;
                return Err(TimeError::Budget);
            }
            scale => self.target_scales.insert(target, scale),
        };
        Ok(())
    }

    /// The speed of the world now, pause aside. Physics should use this.
    pub fn world_scale(&self) -> f32 {
        self.scales(None, 0.0).owner as f32
    }

    /// The speed of one target now, pause aside.
    pub fn scale_of(&self, target: impl Into<Target>) -> f32 {
        self.scales(Some(target.into()), 0.0).owner as f32
    }

    /// The speed of `clock` now, for cues owned by `target`. A pause makes it 0 but for `ui`.
    pub fn speed_on(&self, clock: Clock, target: impl Into<Target>) -> f32 {
        let scales =
            if self.paused { Scales::STILL } else { self.scales(Some(target.into()), 0.0) };
        scales.of(clock) as f32
    }

    /// Whether the world's speed is 0.
    pub fn is_frozen(&self) -> bool {
        self.world_scale() == 0.0
    }

    /// Game time that passed in the last update.
    pub fn dt(&self) -> f32 {
        self.world.step(Clock::Owner) as f32
    }

    /// Time that passed for `target` in the last update. Its logic and animation should use this.
    pub fn dt_of(&self, target: impl Into<Target>) -> f32 {
        self.dt_on(Clock::Owner, target) as f32
    }

    /// Time that passed on `clock` in the last update, for cues owned by `target`.
    #[inline]
    pub fn dt_on(&self, clock: Clock, target: impl Into<Target>) -> f64 {
        self.singled_out.get(&target.into()).unwrap_or(&self.world).step(clock)
    }

    /// All the game time that has passed.
    pub fn elapsed(&self) -> f64 {
        self.elapsed
    }

    /// The updates so far, counting one that is under way.
    pub fn updates(&self) -> u64 {
        self.updates
    }

    /// The fixed steps that the last update's game time pays for. There are 60 to the second.
    pub fn fixed(&self) -> &FixedStep {
        &self.fixed
    }

    /// Sets the length of a fixed step.
    pub fn set_fixed_step(&mut self, seconds: f32) -> Result<(), TimeError> {
        Limits::between(1e-6, 1e9).check(seconds).map_err(|_| TimeError::Step(seconds))?;
        self.fixed.set_step(seconds);
        Ok(())
    }

    /// Drops every request. The base scales and the pause stay.
    pub fn clear(&mut self) {
        self.requests.clear();
        self.order.clear();
    }

    /// Drops the requests, exclusions and speed of each target that `is_gone` picks.
    pub(crate) fn forget(&mut self, is_gone: impl Fn(Target) -> bool) {
        self.order.retain(|&(target, _, handle)| {
            self.requests[handle].excluded.retain(|excluded| !is_gone(*excluded));
            !target.is_some_and(&is_gone) || self.requests.remove(handle).is_none()
        });
        self.target_scales.retain(|target, _| !is_gone(*target));
    }

    /// Moves the requests, exclusions and speed of `old` to `new`.
    pub(crate) fn rename(&mut self, old: Target, new: Target) {
        let mut moved = false;
        for (scope, _, handle) in &mut self.order {
            let request = &mut self.requests[*handle];
            let named = request.target.iter_mut().chain(&mut request.excluded);
            named.filter(|target| **target == old).for_each(|target| *target = new);
            moved |= std::mem::replace(scope, request.target) != request.target;
        }
        if moved {
            self.order.sort_unstable();
        }
        if let Some(scale) = self.target_scales.swap_remove(&old) {
            self.target_scales.insert(new, scale);
        }
    }

    /// Requests refused because the budget was spent.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    /// When in the last update the request ended. `None` if it is still live.
    pub(crate) fn ended_at(&self, handle: TimeHandle) -> Option<f64> {
        (!self.is_active(handle)).then(|| self.ended.get(handle).copied().unwrap_or(0.0))
    }

    /// The last update as the world saw it (0), or as a singled-out target did (from 1).
    #[inline]
    pub(crate) fn pace(&self, index: usize) -> &Pace {
        if index == 0 { &self.world } else { &self.singled_out[index - 1] }
    }

    pub(crate) fn stretches(&self, pace: &Pace) -> &[Stretch] {
        &self.stretches[pace.stretches.clone()]
    }

    pub(crate) fn singled_out(&self) -> impl ExactSizeIterator<Item = Target> {
        self.singled_out.keys().copied()
    }
}

impl Default for Time {
    fn default() -> Self {
        Self::new()
    }
}

fn base(scale: f32) -> Result<f64, TimeError> {
    Limits::NON_NEGATIVE
        .check(scale)
        .map(|()| scale.into())
        .map_err(|_| TimeError::BaseScale(scale))
}

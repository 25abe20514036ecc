//! The service that holds every effect.

mod budget;
mod effects;
mod hand;
mod inspect;

use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use feel::Overflow;
use feel::{Clock, Error, Handle, Player, Service, Slot, Vec2};
use feel_render::draw::{Canvas, Draw, DrawList, View, add_source};
use feel_render::visuals::leave_decal;
use rustc_hash::{FxBuildHasher, FxHashMap};
use slotmap::{SlotMap, new_key_type};

pub use budget::{ParticleBudget, ParticleCounts};
pub(crate) use effects::{EffectId, Effects};
pub use hand::{EmitterControl, EmitterId};
pub use inspect::ParticleState;

use crate::Collider;
use crate::design::Design;
use crate::effect::{Easel, Effect, Nursery, Setting, Shared};
use effects::Entry;
use hand::Hand;

new_key_type! {
    /// Names a leaf's request for an effect to run.
    pub struct RequestId;
}

/// Which effect a request goes to: the design's key, the owner and the clock.
type InstanceKey = (u64, Slot, Clock);

/// All the particles of a [`Player`], with their budget and what they collide with.
pub struct Particles {
    shared: Shared,
    effects: Effects,
    /// Oldest first, which is the order of drawing.
    order: VecDeque<EffectId>,
    instances: FxHashMap<InstanceKey, EffectId>,
    /// What the leaves of playbacks have asked for.
    requests: SlotMap<RequestId, (Handle, EffectId)>,
    hands: SlotMap<EmitterId, Hand>,
    hands_made: u64,
    /// Groups by the age of their oldest particle, as bits. It is filled when the budget overflows.
    by_age: BinaryHeap<(u32, EffectId, usize)>,
    /// The last of the player's updates that it has been through.
    update: u64,
    nursery: Nursery,
    easel: Easel,
}

/// When something is asked for.
pub(crate) struct Moment {
    /// The player's updates so far, counting one that is under way.
    pub update: u64,
    /// That update's seconds on the asker's clock, and how many of them were left.
    pub step: f64,
    pub late: f64,
}

impl Particles {
    /// `player`'s particles, which are added if it has none.
    pub fn of(player: &mut Player) -> &mut Self {
        if player.service::<Self>().is_none() {
            player.add_service(Self::new(ParticleBudget::DEFAULT, player.time().updates()));
            add_source::<Self>(player);
        }
        player.service_mut().expect("they have just been added")
    }

    fn new(budget: ParticleBudget, update: u64) -> Self {
        Self {
            shared: Shared::new(budget),
            effects: Effects::new(budget.effects),
            requests: SlotMap::with_capacity_and_key(budget.effects),
            order: VecDeque::with_capacity(budget.effects),
            // A table that is at most half full clears its tombstones without growing.
            instances: FxHashMap::with_capacity_and_hasher(2 * budget.effects, FxBuildHasher),
            hands: SlotMap::default(),
            hands_made: 0,
            by_age: BinaryHeap::with_capacity(budget.chunks()),
            update,
            nursery: Nursery::default(),
            easel: Easel::new(),
        }
    }

    /// The size of the pools.
    pub fn budget(&self) -> ParticleBudget {
        self.shared.budget
    }

    /// Makes the pools anew. Live particles are removed, and running emitters go on.
    pub fn set_budget(&mut self, budget: ParticleBudget) -> Result<(), Error> {
        budget.check()?;
        self.clear();
        let old = std::mem::replace(&mut self.shared, Shared::new(budget));
        (self.shared.collider, self.shared.view, self.shared.counts) =
            (old.collider, old.view, old.counts);
        let more = budget.effects.saturating_sub(self.effects.len());
        self.effects.grow_to(budget.effects);
        self.requests.reserve(more);
        self.order.reserve(more);
        self.instances.reserve(2 * more);
        self.by_age = BinaryHeap::with_capacity(budget.chunks());
        Ok(())
    }

    /// Sets what particles collide with, in place of any earlier collider.
    pub fn set_collider(&mut self, collider: impl Collider) {
        self.shared.collider = Some(Box::new(collider));
    }

    /// The collider, if it is a `C`, to change it in place.
    pub fn collider_mut<C: Collider>(&mut self) -> Option<&mut C> {
        (self.shared.collider.as_deref_mut()? as &mut dyn std::any::Any).downcast_mut()
    }

    /// Lets particles fly freely again.
    pub fn remove_collider(&mut self) {
        self.shared.collider = None;
    }

    /// What is live, and the running totals.
    pub fn counts(&self) -> ParticleCounts {
        let requests = || self.effects.iter().map(|(_, effect)| effect.source.requests as usize);
        ParticleCounts {
            alive: self.shared.store.live,
            capacity: self.shared.budget.particles,
            effects: self.effects.len(),
            emitters: requests().filter(|requests| *requests > 0).count(),
            requests: requests().sum(),
            ..self.shared.counts
        }
    }

    /// Sets the running totals back to zero.
    pub fn reset_counts(&mut self) {
        self.shared.counts = ParticleCounts { peak: self.shared.store.live, ..Default::default() };
    }

    /// Removes every live particle. Running emitters go on.
    pub fn clear(&mut self) {
        self.effects.iter_mut().for_each(|effect| effect.clear(&mut self.shared.store));
        self.retain(|effect| effect.source.is_wanted());
    }

    fn retain(&mut self, keep: impl Fn(&Effect) -> bool) {
        let mut order = std::mem::take(&mut self.order);
        order.retain(|id| keep(&self.effects[*id].effect) || self.discard(*id));
        self.order = order;
    }

    /// Removes an effect from all but the order. Gives `false`, for `retain`.
    fn discard(&mut self, id: EffectId) -> bool {
        if let Some(entry) = self.effects.get_mut(id) {
            entry.effect.clear(&mut self.shared.store);
            if let Some(key) = entry.key {
                self.instances.remove(&key);
            }
        }
        self.effects.remove(id);
        false
    }

    pub(crate) fn look_through(&mut self, view: Option<View>) {
        let is_usable = |view: &View| view.to_world.is_finite() && view.size.is_finite();
        self.shared.view = view.filter(is_usable).unwrap_or(self.shared.view);
    }

    /// How much of the update under way is left at `moment`, if one is under way.
    fn left_of_update(&self, moment: &Moment) -> Option<f64> {
        (moment.update != self.update).then_some(moment.late)
    }

    #[inline]
    fn add(
        &mut self,
        design: &Arc<Design>,
        setting: Setting,
        seed: u64,
        moment: &Moment,
    ) -> Option<EffectId> {
        if self.effects.len() >= self.shared.budget.effects {
            self.shared.counts.effects_lost += 1;
            let replaces = self.shared.budget.when_full == Overflow::ReplaceOldest;
            let is_idle = |id: &EffectId| !self.effects[*id].effect.source.is_wanted();
            let oldest = replaces.then(|| self.order.iter().position(is_idle))??;
            let oldest = self.order.remove(oldest)?;
            self.shared.counts.replaced += u64::from(self.effects[oldest].effect.live());
            self.discard(oldest);
        }
        let first_step = self.left_of_update(moment);
        let id = self.effects.insert(Effect::new(design.clone(), setting, seed, first_step));
        self.order.push_back(id);
        Some(id)
    }

    pub(crate) fn burst(
        &mut self,
        design: &Arc<Design>,
        setting: Setting,
        seed: u64,
        moment: &Moment,
        count: u32,
        velocity: Vec2,
    ) {
        let has_room = self.shared.budget.when_full == Overflow::ReplaceOldest
            || self.shared.store.live < self.shared.budget.particles;
        match (count > 0 && has_room).then(|| self.add(design, setting, seed, moment)).flatten() {
            Some(id) => {
                let effect = &mut self.effects[id].effect;
                effect.burst(&mut self.shared, count, velocity);
                // A playback that is sought reaches its leaves late, with no update to follow.
                if effect.first_step.is_none() && moment.late > 0.0 {
                    effect.step(&mut self.shared, moment.late);
                }
            }
            None => self.shared.count_lost(count.into()),
        }
        self.keep_to_budget();
    }

    /// The effect of this design on the setting's owner, or a new one. It takes the setting.
    pub(crate) fn instance(
        &mut self,
        design: &Arc<Design>,
        setting: Setting,
        seed: u64,
        moment: &Moment,
    ) -> Option<EffectId> {
        let key = setting.follows.map(|(slot, _)| (design.key, slot, setting.clock));
        if let Some(&id) = key.and_then(|key| self.instances.get(&key)) {
            self.effects[id].effect.setting = setting;
            return Some(id);
        }
        let id = self.add(design, setting, seed, moment)?;
        self.effects[id].key = key;
        self.instances.extend(key.map(|key| (key, id)));
        Some(id)
    }

    /// How far into an effect's next step `moment` is.
    fn offset_in_step(&self, id: EffectId, moment: &Moment) -> Option<f64> {
        let step = self.effects.get(id)?.effect.first_step.unwrap_or(moment.step);
        Some(self.left_of_update(moment).map_or(0.0, |late| step - late))
    }

    /// Runs an effect for a playback, except while that is paused.
    pub(crate) fn add_request(&mut self, by: Handle, id: EffectId, moment: &Moment) -> RequestId {
        self.request(id, moment);
        self.requests.insert((by, id))
    }

    pub(crate) fn drop_request(&mut self, request: RequestId, moment: &Moment) {
        if let Some((_, id)) = self.requests.remove(request) {
            self.release(id, moment);
        }
    }

    fn count_paused_requests(&mut self, player: &Player) {
        for &(by, id) in self.requests.values() {
            if player.inspect(by).is_some_and(|playback| playback.paused || playback.speed == 0.0)
                && let Some(entry) = self.effects.get_mut(id)
            {
                entry.effect.source.paused += 1;
            }
        }
    }

    fn request(&mut self, id: EffectId, moment: &Moment) {
        if let Some(after) = self.offset_in_step(id, moment) {
            self.effects[id].effect.request(&mut self.shared, after);
            self.keep_to_budget();
        }
    }

    fn release(&mut self, id: EffectId, moment: &Moment) {
        if let Some(after) = self.offset_in_step(id, moment) {
            self.effects[id].effect.release(after);
        }
    }

    #[inline]
    fn keep_to_budget(&mut self) {
        if self.shared.taken() > self.shared.budget.particles {
            self.nursery.deliver(&mut self.effects, &mut self.shared);
            self.remove_oldest();
        }
        self.shared.counts.peak = self.shared.counts.peak.max(self.shared.taken());
    }

    fn remove_oldest(&mut self) {
        let Shared { store, budget, counts, .. } = &mut self.shared;
        // Ages are never negative, so their bits are in their order.
        let age_of = |effect: &Effect, kind: usize, store: &crate::store::Store| {
            Some((effect.time() - store.oldest(&effect.groups[kind])?).abs().to_bits())
        };
        while store.live > budget.particles {
            let Some((_, id, kind)) = self.by_age.pop() else {
                for (id, effect) in self.effects.iter() {
                    let aged = |kind| Some((age_of(effect, kind, store)?, id, kind));
                    self.by_age.extend((0..effect.groups.len()).filter_map(aged));
                }
                continue;
            };
            let Some(Entry { effect, .. }) = self.effects.get_mut(id) else { continue };
            let next_oldest = self.by_age.peek().map_or(0, |(age, ..)| *age);
            while let Some(age) = age_of(effect, kind, store) {
                if age < next_oldest || store.live <= budget.particles {
                    self.by_age.push((age, id, kind));
                    break;
                }
                store.remove_oldest(&mut effect.groups[kind]);
                counts.replaced += 1;
            }
        }
    }

    /// Moves one effect on, and gives whether it is still needed. Its births may wait in the nursery.
    #[inline]
    fn step(&mut self, id: EffectId, comfort: f32, player: &mut Player) -> bool {
        let effect = self.effects.in_turn(id);
        let setting = &mut effect.setting;
        let whole = player.time().dt_on(setting.clock, setting.owner);
        setting.comfort = comfort;
        let seconds = effect.first_step.take().unwrap_or(whole);
        if let Some((position, moved)) = setting.followed(player) {
            setting.position = position;
            setting.moved = moved * if seconds < whole { (seconds / whole) as f32 } else { 1.0 };
        }
        if let Some(goal) = setting.goal {
            setting.goal_position = player.position(goal).or(setting.goal_position);
        }
        if !effect.design.images_checked.load(Relaxed) {
            report_missing_images(&effect.design, player);
        }
        let births = effect.step_beside_others(&mut self.shared, seconds);
        let is_needed = effect.source.is_wanted() || effect.live() > 0;
        if let Some(series) = &births {
            self.nursery.admit(id, series, &mut self.effects, &mut self.shared);
        }
        self.keep_to_budget();
        is_needed
    }

    fn hand_over(&mut self, player: &mut Player) {
        self.shared.events.drain(..).for_each(|event| player.raise(event));
        for mark in self.shared.stains.drain(..) {
            leave_decal(player, mark);
        }
        let ParticleCounts { dropped, effects_lost, .. } = self.shared.counts;
        if dropped > 0 || effects_lost > 0 {
            let ParticleBudget { particles, effects, .. } = self.shared.budget;
            player.report_once("particle budget", || {
                format!("the budget of {particles} particles in {effects} effects is spent, and some were left out")
            });
        }
    }
}

#[cold]
fn report_missing_images(design: &Design, player: &mut Player) {
    design.images_checked.store(true, Relaxed);
    for name in design.types.iter().flat_map(|species| &species.images) {
        if let Some(message) = Canvas::of(player).complaint(name) {
            player.report_once(("image", name.id()), || message);
        }
    }
}

impl Service for Particles {
    fn update(&mut self, player: &mut Player) {
        self.update = player.time().updates();
        if self.order.is_empty() && self.shared.counts.dropped == 0 {
            return;
        }
        self.look_through(Canvas::of(player).view);
        self.tend_hands(player);
        self.count_paused_requests(player);
        self.by_age.clear();
        let mut order = std::mem::take(&mut self.order);
        let comfort = player.comfort().particles;
        order.retain(|id| self.step(*id, comfort, player) || self.discard(*id));
        self.order = order;
        self.nursery.deliver(&mut self.effects, &mut self.shared);
        self.by_age.clear();
        self.hand_over(player);
    }

    fn redefined(&mut self, player: &mut Player, _: &feel::Changes) {
        self.reload_hands(player);
    }

    fn clear_level(&mut self, _: &mut Player) {
        self.retain(|effect| effect.setting.clock == Clock::Ui);
        self.hands.retain(|_, hand| self.effects.get(hand.effect).is_some());
    }
}

impl Draw for Particles {
    fn draw(&mut self, player: &Player, list: &mut DrawList) {
        let Some(canvas) = player.service::<Canvas>().filter(|_| self.shared.store.live > 0) else {
            return;
        };
        let (space, before) = (player.space(), self.shared.view);
        self.look_through(canvas.view);
        if self.shared.view != before {
            self.effects.iter_mut().for_each(|effect| effect.follow_view(&mut self.shared));
        }
        self.easel.begin();
        let snap = space.snap.then_some(space.units_per_pixel);
        for id in &self.order {
            let effect = self.effects.in_turn(*id);
            // The owner may have been placed again since the update.
            if effect.design.local
                && let Some((position, _)) = effect.setting.followed(player)
            {
                effect.setting.position = position;
            }
            effect.paint(&self.shared.store, canvas, snap, &mut self.easel, list);
        }
    }
}

//! Moving particles on. Gravity and drag are exact for any step; other forces take short ones.

use std::f32::consts::TAU;

use feel::{Event, EventKind, Vec2, prefetch};
use feel_render::visuals::Mark;
use wide::f32x4;

use super::ambient::Region;
use super::birth::{Cause, Offspring};
use super::cap::Ledger;
use super::contact::Before;
use super::litter::Newborn;
use super::{Effect, Setting, Shared, push_within};
use crate::collide::Solids;
use crate::design::Species;
use crate::lanes::{Draw, LANES, Span, Vectors, all, bitmask_of, bits, sine};
use crate::store::{BLOCKS, Block, Group, Motion, READ_AHEAD, Store};
use crate::{Attract, Collision, Turbulence};

/// Forces and collisions take at least this many steps a second.
const STEPS_A_SECOND: f32 = 29.9;
const MOST_STEPS: f32 = 64.0;

/// A particle further out than this, or not at a finite place, is removed.
const FARTHEST: f32 = 1e18;

/// How one type of one effect flies in this step.
pub(super) struct Flight<'a> {
    pub species: &'a Species,
    pub setting: &'a Setting,
    pub kind: usize,
    /// Seconds from the effect's epoch to the end of the step, and from its start.
    pub time: f32,
    pub now: f64,
    pub unit: Vec2,
    pub gravity: Vec2,
    pub anchor: Vec2,
    /// Where it homes on, in its own space.
    pub goal: Option<Vec2>,
    /// What it fills, if it is ambient.
    pub region: Option<Region>,
    /// Whether there is anything for it to collide with.
    pub collides: bool,
    is_capped: bool,
}

/// All of [`Shared`] but the store, for what a flight meets and causes.
pub(super) struct Outside<'a> {
    pub collider: Option<&'a dyn Solids>,
    pub stains: &'a mut Vec<Mark>,
    events: &'a mut Vec<Event>,
    offspring: &'a mut Vec<Offspring>,
    ledger: &'a mut Ledger,
    dropped: &'a mut u64,
}

/// Why a particle ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Expired,
    Arrived,
    Struck,
    LeftView,
}

/// Each lane's time in one update, cut short by its death and divided into equal steps.
struct Steps {
    count: u32,
    each: f32x4,
    dead_for: f32x4,
    span: Span,
}

impl Shared {
    #[inline(always)]
    fn split(&mut self) -> (&mut Store, Outside<'_>) {
        let Self { store, collider, stains, events, offspring, ledger, counts, .. } = self;
        let (collider, dropped) = (collider.as_deref(), &mut counts.dropped);
        (store, Outside { collider, stains, events, offspring, ledger, dropped })
    }
}

impl Effect {
    /// Moves one type's particles on by `seconds`, and removes those that end.
    #[inline]
    pub(super) fn fly(&mut self, shared: &mut Shared, kind: usize, seconds: f32) {
        match self.groups[kind].live {
            0 => {}
            _ if self.lags(kind) => self.expire(shared, kind),
            _ => self.fly_in_steps(shared, kind, seconds),
        }
    }

    #[inline(never)]
    fn fly_in_steps(&mut self, shared: &mut Shared, kind: usize, seconds: f32) {
        let (flight, mut group) = (Flight::new(self, shared, kind), self.groups[kind]);
        let (store, mut outside) = shared.split();
        flight.travel_all(store, &mut group, seconds, &mut outside);
        self.groups[kind] = group;
    }

    /// Removes the lagging particles whose lives are over.
    #[inline(always)]
    fn expire(&mut self, shared: &mut Shared, kind: usize) {
        let (time, is_own) = (self.time(), kind < self.design.own.types.end);
        // Those born later than this are too young. Children are not quite in order of birth.
        let safe =
            if is_own { time - self.design.types[kind].life.min * 0.999 + 1e-3 } else { f32::MAX };
        if f64::from(safe) < -self.epoch {
            return;
        }
        let Shared { store, ledger, .. } = shared;
        store.retain_while(&mut self.groups[kind], |store, chunk, live| {
            let blocks =
                Some(&store.life[chunk]).filter(|blocks| blocks[0].born.as_array()[0] <= safe)?;
            prefetch::ahead(blocks, 2 * READ_AHEAD);
            let left = bitmask_of(blocks.each_ref().map(|life| life.lasts_at(all(time))));
            if is_own && self.design.cap.is_some() {
                for place in bits(live & !left) {
                    ledger.record_expiry(&blocks[place / LANES], place % LANES, time);
                }
            }
            Some(left)
        });
    }

    /// Takes lagging newborns to how they are stored, and gives those that are still alive.
    #[inline(always)]
    pub(super) fn age_lagging(
        &self,
        shared: &mut Shared,
        kind: usize,
        block: &mut Block,
        live: u32,
        age: f32x4,
    ) -> u32 {
        *block.motion = self.drift_for(kind, age - all(self.lag.seconds)).carry(*block.motion);
        let left = live & survivors(block, all(self.time()));
        if self.design.cap.is_some() && kind < self.design.own.types.end {
            bits(live & !left)
                .for_each(|lane| shared.ledger.record_expiry(block.life, lane, self.time()));
        }
        left
    }
}

/// A mask of those that are at a finite place.
#[inline(always)]
pub(super) fn in_reach(motion: &Motion) -> f32x4 {
    (motion.position.x.abs() + motion.position.y.abs()).simd_lt(all(FARTHEST))
}

/// The lanes that are alive at `time`, and at a finite place.
#[inline(always)]
pub(super) fn survivors(block: &Block, time: f32x4) -> u32 {
    (block.life.lasts_at(time) & in_reach(block.motion)).to_bitmask()
}

impl<'a> Flight<'a> {
    #[inline(always)]
    pub fn new(effect: &'a Effect, shared: &Shared, kind: usize) -> Self {
        let (design, setting) = (&*effect.design, &effect.setting);
        let (species, anchor) = (&design.types[kind], effect.anchor());
        let (unit, is_own) = (setting.unit_of(species), kind < design.own.types.end);
        let goal = setting.goal_position.and_then(|goal| {
            let to_world = shared.view.to_world;
            Some(match (species.given.attract.as_ref()?.screen, species.on_screen) {
                (true, false) => to_world.transform_point2(goal) - anchor,
                (false, true) => to_world.inverse().transform_point2(goal) - anchor,
                _ => goal - anchor,
            })
        });
        let meets_world = shared.collider.is_some() && !species.on_screen;
        let mut flight = Self {
            species,
            setting,
            kind,
            time: effect.time(),
            now: effect.now,
            unit,
            gravity: species.gravity * unit,
            anchor,
            goal,
            region: None,
            collides: species.collision != Collision::None
                && (meets_world || species.given.height.is_some()),
            is_capped: is_own && design.cap.is_some(),
        };
        if let Some(view) = effect.filled.as_ref().filter(|_| is_own) {
            flight.region = effect.region(view, kind);
        }
        flight
    }

    /// The sign of y in the direction that is down on screen.
    #[inline(always)]
    pub fn down(&self) -> f32 {
        1f32.copysign(self.unit.y)
    }

    /// Brings particles from their births to the end of the step, and gives those still alive.
    #[inline(always)]
    pub fn age_newborn(
        &self,
        block: &mut Block,
        live: u32,
        age: f32x4,
        shared: &mut Shared,
    ) -> u32 {
        self.travel_alone(block, live, age, &mut shared.split().1)
    }

    #[inline(always)]
    fn steps(&self, seconds: f32x4, longest: f32, dead_for: f32x4) -> Steps {
        let mut count = u32::from(longest > 0.0);
        if self.species.is_pushed || self.collides {
            count += (longest * STEPS_A_SECOND).min(MOST_STEPS - 1.0) as u32;
        }
        let each = (seconds - dead_for) * all((count.max(1) as f32).recip());
        Steps { count, each, dead_for, span: Span::new(self.species.drag, each) }
    }

    #[inline(never)]
    fn travel_all(
        &self,
        store: &mut Store,
        group: &mut Group,
        seconds: f32,
        outside: &mut Outside,
    ) {
        let usual = self.steps(all(seconds), seconds, all(0.0));
        store.retain(group, |store, chunk, live| {
            let mut left = 0;
            for index in 0..BLOCKS {
                let lanes = live >> (index * LANES) & 0b1111;
                let block = &mut store.block(chunk, index);
                let lanes = if lanes == 0 {
                    continue;
                } else if lanes & !survivors(block, all(self.time)) == 0 {
                    self.travel(block, lanes, &usual, outside)
                } else {
                    self.travel_alone(block, lanes, all(seconds), outside)
                };
                left |= lanes << (index * LANES);
            }
            left
        });
    }

    /// Moves each lane on by its own `seconds`, or to its death.
    #[inline(never)]
    fn travel_alone(
        &self,
        block: &mut Block,
        live: u32,
        seconds: f32x4,
        outside: &mut Outside,
    ) -> u32 {
        let longest = bits(live).map(|lane| seconds.as_array()[lane]).fold(0.0, f32::max);
        let past_life = all(self.time) - block.life.born - all(1.0) / block.life.pace;
        let dead_for = past_life.fast_max(all(0.0)).fast_min(seconds);
        self.travel(block, live, &self.steps(seconds, longest, dead_for), outside)
    }

    /// Gives the lanes that are still alive.
    #[inline(always)]
    fn travel(
        &self,
        block: &mut Block,
        mut live: u32,
        steps: &Steps,
        outside: &mut Outside,
    ) -> u32 {
        let (species, &Steps { each, dead_for, ref span, .. }) = (self.species, steps);
        for steps_left in (0..steps.count).rev() {
            let ago = dead_for + each * all(steps_left as f32);
            let mut acceleration = Vectors::all(self.gravity);
            let mut homing = all(0.0);
            if species.is_pushed {
                acceleration = acceleration + self.force(block, each, ago);
                if let Some((attract, goal)) = species.given.attract.as_ref().zip(self.goal) {
                    let arrived;
                    (homing, arrived) = self.home(block, attract, goal, each, ago);
                    acceleration = Vectors::default().or(homing, acceleration);
                    for lane in bits(live & arrived) {
                        block.motion.position.set(lane, goal);
                        self.end(block, lane, End::Arrived, ago.as_array()[lane], outside);
                    }
                    live &= !arrived;
                }
            }
            let Motion { position, velocity } = *block.motion;
            let mut before = Before { position, velocity, height: all(0.0), rise: all(0.0) };
            span.carry(
                &mut block.motion.position,
                &mut block.motion.velocity,
                span.push(acceleration),
            );
            if let Some(lift) = &species.given.height {
                (before.height, before.rise) = (block.extra.height, block.extra.rise);
                let fall = homing.select(all(0.0), all(lift.gravity * self.unit.x));
                block.extra.height += before.rise * span.reach - fall * span.fall;
                block.extra.rise = before.rise * span.decay - fall * span.reach;
            }
            if self.collides {
                live &= !self.collide(
                    block,
                    live & !homing.to_bitmask(),
                    &before,
                    [each, ago],
                    outside,
                );
            }
        }

        if let Some(region) = &self.region {
            for lane in bits(live & region.excludes(block.motion.position)) {
                let gone_for = region
                    .time_outside(block.motion.position.get(lane), block.motion.velocity.get(lane));
                let ago = dead_for.as_array()[lane]
                    + gone_for.min(each.as_array()[lane] * steps.count as f32);
                self.end(block, lane, End::LeftView, ago, outside);
                live &= !(1 << lane);
            }
        }
        let left = live & survivors(block, all(self.time));
        for lane in bits(live & !left) {
            self.end(block, lane, End::Expired, dead_for.as_array()[lane], outside);
        }
        left
    }

    /// The forces in the middle of a step of `seconds` that ends `ago`.
    #[inline]
    fn force(&self, block: &Block, seconds: f32x4, ago: f32x4) -> Vectors {
        let (given, seeds) = (&self.species.given, block.traits.seeds);
        let middle = block.motion.position + block.motion.velocity * (seconds * all(0.5));
        let mut force = Vectors::default();
        if self.species.has_extra {
            let away = (middle - block.extra.origin).unit() * all(self.unit.x);
            let around = Vectors { x: -away.y, y: away.x } * all(self.down());
            force = away * seeds.within(Draw::Radial, given.radial)
                + around * seeds.within(Draw::Tangential, given.tangential);
        }
        if let Some(turbulence) = &given.turbulence {
            force = force + self.wind(turbulence, middle, ago + seconds * all(0.5));
        }
        force
    }

    /// Two crossed pairs of shear waves. They swirl, and never bunch particles up.
    #[inline]
    fn wind(&self, turbulence: &Turbulence, position: Vectors, ago: f32x4) -> Vectors {
        let per_wave = (self.unit.x * turbulence.scale * 2.0).max(1e-9).recip();
        let Vectors { x, y } = position * Vec2::new(per_wave, per_wave * self.down());
        // Each wave's pace is a whole number of tenths, so all come round after ten turns.
        let rounds = self.now * f64::from(turbulence.frequency) * 0.1;
        let turns = all(((rounds - (rounds as i64) as f64) * 10.0) as f32)
            - ago * all(turbulence.frequency);
        let across = sine((x + y) * all(1.37) - turns * all(1.3)) * all(0.4);
        let along = sine((x - y) * all(1.19) + turns * all(0.9)) * all(0.4);
        let wind = Vectors {
            x: sine(y + turns) + across + along,
            y: sine(x - turns * all(0.7)) - across + along,
        };
        wind * (self.unit * turbulence.strength)
    }

    /// Steers those whose delay is over. Gives their mask, and the lanes that arrive in this step.
    #[inline]
    fn home(
        &self,
        block: &mut Block,
        attract: &Attract,
        goal: Vec2,
        seconds: f32x4,
        ago: f32x4,
    ) -> (f32x4, u32) {
        let motion = &mut *block.motion;
        let since = all(self.time)
            - ago
            - block.life.born
            - block.traits.seeds.within(Draw::Delay, attract.delay);
        let (homing, seconds) =
            (since.simd_gt(all(0.0)), seconds.fast_min(since.fast_max(all(0.0))));
        if self.species.given.height.is_some() {
            // From here on it flies across the picture, from where it is drawn.
            motion.position.y -= (homing & block.extra.height) * all(self.down());
            motion.velocity.y -= (homing & block.extra.rise) * all(self.down());
            block.extra.height = homing.select(all(0.0), block.extra.height);
            block.extra.rise = homing.select(all(0.0), block.extra.rise);
        }
        let way = Vectors::all(goal) - motion.position;
        let (distance, toward) = (way.length(), way.unit());
        let closing = motion.velocity.dot(toward).fast_max(all(0.0));
        // What does not lead there dies away, the faster the nearer, so that it cannot circle.
        let grip = all(TAU) + all(2.0) * closing / distance.fast_max(all(1e-9));
        let astray =
            (motion.velocity - toward * closing) * (all(1.0) / (all(1.0) + grip * seconds));
        let closing = closing + all(attract.acceleration * self.unit.x) * seconds;
        motion.velocity = (toward * closing + astray).or(homing, motion.velocity);
        let arrives = distance.simd_le(all(attract.radius * self.unit.x) + closing * seconds);
        (homing, (homing & arrives).to_bitmask())
    }

    /// Sees to what follows from a particle's end, `ago` seconds before the end of the step.
    pub fn end(&self, block: &Block, lane: usize, why: End, ago: f32, outside: &mut Outside) {
        if self.is_capped {
            outside.ledger.record(block.life.born.as_array()[lane], ago);
        }
        let velocity = block.motion.velocity.get(lane);
        if self.species.on_death.is_some() && matches!(why, End::Expired | End::Arrived) {
            let newborn = self.child_of(block, lane, velocity, ago);
            self.call_for(Cause::Death, newborn, outside);
        }
        if self.region.is_some() {
            let entering = matches!(why, End::LeftView | End::Struck);
            let newborn = Newborn { entering, ..self.child_of(block, lane, velocity, ago) };
            self.call_for(Cause::Replacement, newborn, outside);
        }
        let name = self.species.given.attract.as_ref().and_then(|attract| attract.event.as_ref());
        if let Some((name, event)) = name.zip(self.setting.event.as_ref()) {
            let position = block.motion.position.get(lane) + self.anchor;
            push_within(
                outside.events,
                Event { kind: EventKind::Call(name.id()), position, ..*event },
            );
        }
    }

    /// A birth where a particle is, aimed along `direction` of its own space.
    pub fn child_of(&self, block: &Block, lane: usize, direction: Vec2, ago: f32) -> Newborn {
        let height = || block.extra.height.as_array()[lane] / self.unit.x.max(1e-30);
        Newborn {
            number: block.traits.seeds.0.as_array()[lane],
            age: ago,
            position: block.motion.position.get(lane),
            height: if self.species.given.height.is_some() { height() } else { 0.0 },
            direction: direction * Vec2::new(1.0, self.down()),
            velocity: block.motion.velocity.get(lane),
            entering: false,
        }
    }

    pub fn call_for(&self, cause: Cause, newborn: Newborn, outside: &mut Outside) {
        let has_room =
            push_within(outside.offspring, Offspring { kind: self.kind, cause, newborn });
        *outside.dropped = outside.dropped.saturating_add((!has_room).into());
    }
}

//! Launching particles, four at a time, each already as old as its moment of birth makes it.

use std::f32::consts::TAU;

use feel::Overflow;
use feel::random::derive;
use feel::{Rng, Vec2, vec2};
use wide::{f32x4, u32x4};

use super::flight::Flight;
use super::{Effect, Shared, TOLERANCE};
use crate::Area;
use crate::design::{Brood, MAX_GENERATIONS, Species};
use crate::lanes::{Draw, LANES, Seeds, Span, Vectors, all, bits};
use crate::store::{Block, Extra, Life, Motion, Traits};

/// The circumstances of one birth.
#[derive(Clone, Copy)]
pub(super) struct Newborn {
    /// What its seed is made from.
    pub number: u32,
    /// Seconds from its birth to the end of the step.
    pub age: f32,
    pub position: Vec2,
    /// In authored pixels.
    pub height: f32,
    /// In the authored axes. Zero is every way.
    pub direction: Vec2,
    /// What it may inherit.
    pub velocity: Vec2,
    /// It comes in over an edge of the view, and not at `position`.
    pub entering: bool,
}

/// Up to four [`Newborn`]s of one type.
#[derive(Clone, Copy, Default)]
pub(super) struct Litter {
    pub count: usize,
    entering: u32,
    numbers: u32x4,
    age: f32x4,
    position: Vectors,
    height: f32x4,
    direction: Vectors,
    velocity: Vectors,
}

/// Births that a particle's end or impact calls for.
#[derive(Clone, Copy)]
pub(super) struct Offspring {
    /// The type of the parent.
    pub kind: usize,
    pub cause: Cause,
    pub newborn: Newborn,
}

#[derive(Clone, Copy)]
pub(super) enum Cause {
    Death,
    Impact,
    /// An ambient particle is made up for by one of its own type.
    Replacement,
}

impl Litter {
    /// `count` births that differ only in their numbers, which count up from `first`'s.
    #[inline(always)]
    fn alike(first: Newborn, count: usize) -> Self {
        Self {
            count,
            entering: first.entering.into(),
            numbers: u32x4::splat(first.number) + u32x4::from([0, 1, 2, 3]),
            age: all(first.age),
            position: Vectors::all(first.position),
            height: all(first.height),
            direction: Vectors::all(first.direction),
            velocity: Vectors::all(first.velocity),
        }
    }

    #[inline(always)]
    fn push(&mut self, newborn: Newborn) {
        // Whole vectors can be read back sooner than single lanes.
        if self.count == 0 {
            return *self = Self::alike(newborn, 1);
        }
        let lane = self.count % LANES;
        self.count += 1;
        self.entering |= u32::from(newborn.entering) << lane;
        self.numbers.as_mut_array()[lane] = newborn.number;
        self.age.as_mut_array()[lane] = newborn.age;
        self.position.set(lane, newborn.position);
        self.height.as_mut_array()[lane] = newborn.height;
        self.direction.set(lane, newborn.direction);
        self.velocity.set(lane, newborn.velocity);
    }
}

impl Shared {
    /// How many more particles may be born now. With replacement, the oldest go afterwards.
    #[inline]
    pub(super) fn room(&self) -> usize {
        let particles = self.budget.particles;
        match self.budget.when_full {
            Overflow::DropNewest => particles.saturating_sub(self.store.live),
            Overflow::ReplaceOldest => {
                (2 * particles).saturating_sub(self.store.live).min(particles)
            }
        }
    }

    #[inline]
    pub(crate) fn count_lost(&mut self, births: u64) {
        self.counts.dropped = self.counts.dropped.saturating_add(births);
    }
}

impl Effect {
    /// Gives birth `count` times, oldest first. `plan` gives each birth's place among the weights.
    #[inline(always)]
    pub(super) fn bear(
        &mut self,
        shared: &mut Shared,
        brood: &Brood,
        count: u32,
        plan: impl Fn(u32) -> (f32, Newborn),
    ) {
        let cap = self.design.cap.filter(|(cap, _)| {
            brood.types.start == 0 && self.own_live() + shared.ledger.held() + count > *cap
        });
        if cap.is_some() {
            shared.ledger.open();
        }
        for index in 0..count {
            let (share, newborn) = plan(index);
            let kind = self.design.pick(brood, share);
            if cap.is_some_and(|cap| !self.make_room(shared, cap, newborn.age)) {
                continue;
            }
            self.conceive(shared, kind, newborn);
            if cap.is_some() {
                self.deliver(shared, kind);
            }
        }
        for kind in brood.types.clone() {
            self.deliver(shared, kind);
        }
    }

    /// Gives birth to `count` particles of one type at one moment, with no cap to heed.
    #[inline]
    pub(super) fn bear_alike(
        &mut self,
        shared: &mut Shared,
        kind: usize,
        count: u32,
        first: Newborn,
    ) {
        for done in (0..count).step_by(LANES) {
            let newborn = Newborn { number: first.number.wrapping_add(done), ..first };
            shared.litters[kind] = Litter::alike(newborn, LANES.min((count - done) as usize));
            self.deliver_litter(shared, kind);
        }
    }

    /// Adds to a type's litter, which must be [delivered](Self::deliver) in the end.
    #[inline(always)]
    pub(super) fn conceive(&mut self, shared: &mut Shared, kind: usize, newborn: Newborn) {
        shared.litters[kind].push(newborn);
        if shared.litters[kind].count == LANES {
            self.deliver(shared, kind);
        }
    }

    #[inline(always)]
    pub(super) fn deliver(&mut self, shared: &mut Shared, kind: usize) {
        if shared.litters[kind].count > 0 {
            self.deliver_litter(shared, kind);
        }
    }

    fn deliver_litter(&mut self, shared: &mut Shared, kind: usize) {
        let wanted = std::mem::take(&mut shared.litters[kind].count);
        let entering = std::mem::take(&mut shared.litters[kind].entering);
        let count = wanted.min(shared.room());
        shared.count_lost((wanted - count) as u64);
        if count == 0 {
            return;
        }
        let (flight, litter) = (Flight::new(self, shared, kind), &shared.litters[kind]);
        let (mut motion, mut life, mut traits, mut extra, viable) = flight.launch(litter);
        let (born, age) = (((1 << count) - 1) & viable, litter.age);
        let mut block =
            Block { motion: &mut motion, life: &mut life, traits: &mut traits, extra: &mut extra };
        bits(entering).for_each(|lane| flight.enter(&mut block, lane));

        let has_extra = flight.species.has_extra;
        let live = match self.lags(kind) {
            true => self.age_lagging(shared, kind, &mut block, born, age),
            false => flight.age_newborn(&mut block, born, age, shared),
        };
        let lost = shared.store.append(&mut self.groups[kind], &block, live, has_extra);
        shared.counts.spawned += u64::from(born.count_ones() - lost);
        shared.count_lost(lost.into());
    }

    /// Gives birth to the children and replacements that this step has called for, and to theirs.
    #[inline]
    pub(super) fn deliver_offspring(&mut self, shared: &mut Shared) {
        for _ in 0..2 * MAX_GENERATIONS {
            let generation = shared.offspring.len();
            if generation == 0 {
                return;
            }
            self.deliver_generation(shared, generation);
            shared.offspring.drain(..generation);
        }
        // Only replacements can be left, and an ambient effect tops itself up.
        shared.offspring.clear();
    }

    fn deliver_generation(&mut self, shared: &mut Shared, size: usize) {
        for index in 0..size {
            let Offspring { kind, cause, newborn } = shared.offspring[index];
            let parent = &self.design.types[kind];
            let mut rng = Rng::new(derive(newborn.number.into(), cause as u64));
            let newborn = Newborn { number: rng.bits() as u32, ..newborn };
            let brood = match cause {
                Cause::Death => parent.on_death.clone(),
                Cause::Impact => parent.on_impact.clone(),
                Cause::Replacement => {
                    self.replace(shared, kind, newborn, &mut rng);
                    continue;
                }
            };
            let Some(brood) = brood else { continue };
            let count = whole_count(brood.count, &mut rng).round() as u32;
            self.bear_at_once(shared, &brood, count, rng.unit(), newborn);
        }
        for kind in self.design.own.types.clone() {
            self.deliver(shared, kind);
        }
    }
}

/// One of the whole numbers from `min` to `max`, each as likely. One number stands for itself.
pub fn whole_count([min, max]: [f32; 2], rng: &mut Rng) -> f32 {
    if min >= max {
        return min;
    }
    let choices = (max.round() - min.round()) as u32;
    min.round() + rng.below(choices.saturating_add(1)) as f32
}

impl Flight<'_> {
    /// The particles at their moments of birth, and the lanes of those that have any life.
    #[inline(always)]
    fn launch(&self, litter: &Litter) -> (Motion, Life, Traits, Extra, u32) {
        let (species, unit) = (self.species, self.unit);
        let given = &species.given;
        let seeds = Seeds::scrambled(litter.numbers);
        let life = seeds.within(Draw::Life, species.life);

        let mut velocity = Vectors::all(given.velocity);
        if species.speed.min != 0.0 || species.speed.max != 0.0 {
            velocity = velocity
                + aim(species, seeds, litter.direction) * seeds.within(Draw::Speed, species.speed);
        }
        let (place, outward) = scatter(given.area, seeds);
        if given.outward.min != 0.0 || given.outward.max != 0.0 {
            let outward = outward.unwrap_or_else(|| place.unit());
            velocity = velocity + outward * seeds.within(Draw::Outward, given.outward);
        }
        if given.jitter.0 != Vec2::ZERO {
            let jitter = Vectors { x: seeds.signed(Draw::JitterX), y: seeds.signed(Draw::JitterY) };
            velocity = velocity + jitter * given.jitter.0;
        }
        let motion = Motion {
            position: litter.position + (place + Vectors::all(given.offset)) * unit,
            velocity: velocity * unit + litter.velocity * all(given.inherit),
        };
        let timing = Life {
            born: all(self.time) - litter.age,
            pace: all(1.0)
                / (life * all(1.0 - TOLERANCE / 8.0) - all(TOLERANCE)).fast_max(all(1e-9)),
        };

        let rotation = seeds.within(Draw::Rotation, species.rotation);
        let spin = match given.end_rotation {
            Some(end) => {
                (seeds.within(Draw::Spin, end) - rotation) / Span::new(given.spin_drag, life).reach
            }
            None => seeds.within(Draw::Spin, species.spin),
        };
        let (size, down) = (seeds.within(Draw::Size, species.size), all(self.down()));
        let traits = Traits {
            size: size * all(unit.x),
            rotation: rotation * down,
            spin: spin * down,
            seeds,
        };

        let mut extra = Extra { origin: litter.position, ..Extra::default() };
        if let Some(height) = &given.height {
            extra.height = (litter.height + seeds.within(Draw::Height, height.start)) * all(unit.x);
            extra.rise = seeds.within(Draw::Rise, height.speed) * all(unit.x);
        }
        (motion, timing, traits, extra, life.simd_gt(all(0.0)).to_bitmask())
    }
}

/// Unit vectors in the cone.
#[inline(always)]
fn aim(species: &Species, seeds: Seeds, direction: Vectors) -> Vectors {
    let direction = species.given.direction.map_or(direction, Vectors::all);
    let is_aimed = direction.dot(direction).simd_gt(all(0.0));
    let middle = direction.unit().or(is_aimed, Vectors::all(Vec2::X));
    let spread = is_aimed.select(all(species.spread), all(TAU));
    // Mirrored for the left, so that a hit to either side looks the same.
    let side = middle.x.simd_lt(all(0.0)).select(all(-1.0), all(1.0));
    let turn = Vectors::heading(
        ((seeds.unit(Draw::Cone) - all(0.5)) * spread - all(species.given.tilt)) * side,
    );
    Vectors { x: middle.x * turn.x - middle.y * turn.y, y: middle.y * turn.x + middle.x * turn.y }
}

/// Points of `area` and, where a point alone might not tell, the way out from its centre.
#[inline(always)]
fn scatter(area: Area, seeds: Seeds) -> (Vectors, Option<Vectors>) {
    let centered = |draw| seeds.unit(draw) - all(0.5);
    let [inner, outer] = match area {
        Area::Point => return (Vectors::default(), None),
        Area::Line(span) => return (Vectors::all(span) * centered(Draw::Along), None),
        Area::Box(size) => {
            return (Vectors { x: centered(Draw::Across), y: centered(Draw::Along) } * size, None);
        }
        Area::Circle(radius) => [0.0, radius],
        Area::Ring(radii) => [radii.min, radii.max],
    };
    let squares = vec2(inner * inner, outer * outer);
    let radius = (all(squares.x) + all(squares.y - squares.x) * seeds.unit(Draw::Along)).sqrt();
    let outward = Vectors::heading(seeds.unit(Draw::Across) * all(TAU));
    (outward * radius, Some(outward))
}

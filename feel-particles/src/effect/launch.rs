//! Drawing four particles' lives, places, velocities and traits from their seeds.

use std::f32::consts::TAU;

use feel::{Vec2, vec2};
use wide::f32x4;

use super::litter::Litter;
use super::{Effect, TOLERANCE};
use crate::Area;
use crate::design::Species;
use crate::lanes::{Draw, Seeds, Span, Vectors, all};
use crate::store::{Block, Extra, Life, Motion, Traits};

/// Four particles that are not in the store yet.
pub(super) struct Launched(Motion, Life, Traits, Extra);

impl Launched {
    #[inline(always)]
    pub fn block(&mut self) -> Block<'_> {
        let Self(motion, life, traits, extra) = self;
        Block { motion, life, traits, extra }
    }
}

impl Effect {
    /// The particles at their moments of birth, and the lanes of those that have any life. Their
    /// ages count back from `time`.
    #[inline(always)]
    pub(super) fn launch(
        &self,
        species: &Species,
        litter: &Litter,
        time: f32x4,
    ) -> (Launched, u32) {
        let (given, unit) = (&species.given, self.setting.unit_of(species));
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
            born: time - litter.age,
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
        let (size, down) = (seeds.within(Draw::Size, species.size), all(1f32.copysign(unit.y)));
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
        (Launched(motion, timing, traits, extra), life.simd_gt(all(0.0)).to_bitmask())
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

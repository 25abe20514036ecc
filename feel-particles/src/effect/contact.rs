//! What a particle does when its step meets a surface.

use std::f32::consts::FRAC_1_SQRT_2;

use feel::{Vec2, vec2};
use feel_render::visuals::Mark;
use wide::f32x4;

use super::birth::Cause;
use super::flight::{End, Flight, Outside};
use super::litter::Newborn;
use super::{paint, push_within};
use crate::lanes::{Span, Vectors, all, bits};
use crate::store::Block;
use crate::{Collider, Collision, Contact};

/// After so many contacts in one step, a particle stays where it is.
const MOST_CONTACTS: usize = 4;

/// A touch no faster than this many seconds of falling is a rest, and not an impact.
const REST: f32 = 1.0 / 28.0;

/// The size of a stain's picture, in widths of the drop that left it.
const STAIN_FROM_THE_SIDE: Vec2 = vec2(7.0, 2.2);
const STAIN_FROM_ABOVE: Vec2 = vec2(5.5, 3.6);

/// Particles at the start of a step.
pub(super) struct Before {
    pub position: Vectors,
    pub velocity: Vectors,
    pub height: f32x4,
    pub rise: f32x4,
}

/// A contact as one particle meets it.
struct Touch {
    /// On the surface, in the particle's space.
    point: Vec2,
    /// Zero for the ground under a particle with a height.
    normal: Vec2,
    is_floor: bool,
    /// Its speed into the surface, or `None` if it only rests there.
    impact: Option<f32>,
    /// Seconds from here to the end of the short step, and to the end of the update.
    rest_of_step: f32,
    ago: f32,
}

impl Flight<'_> {
    /// Corrects a step of `seconds` that ends `ago`, and gives the lanes that it has ended.
    #[inline(always)]
    pub(super) fn collide(
        &self,
        block: &mut Block,
        lanes: u32,
        before: &Before,
        [seconds, ago]: [f32x4; 2],
        outside: &mut Outside,
    ) -> u32 {
        let (mut ended, times) =
            (0, |lane: usize| [seconds.as_array()[lane], ago.as_array()[lane]]);
        let has_height = self.species.given.height.is_some();
        let meets_walls =
            !(self.species.on_screen || has_height && self.species.collision == Collision::Floor);
        if let Some(collider) = outside.collider.filter(|_| meets_walls) {
            let (from, to) = (before.position, block.motion.position);
            let margin = Vec2::splat(self.species.given.radius * self.unit.x);
            let min = Vectors { x: from.x.fast_min(to.x), y: from.y.fast_min(to.y) }
                + Vectors::all(self.anchor - margin);
            let max = Vectors { x: from.x.fast_max(to.x), y: from.y.fast_max(to.y) }
                + Vectors::all(self.anchor + margin);
            for lane in bits(lanes & collider.near_lanes(&min, &max)) {
                ended |= u32::from(self.sweep(collider, block, lane, before, times(lane), outside))
                    << lane;
            }
        }
        if has_height && self.species.collision != Collision::Wall {
            let (lanes, points) =
                (lanes & !ended, block.motion.position + Vectors::all(self.anchor));
            let collider = outside.collider.filter(|_| !self.species.on_screen);
            let ground = collider.map_or(all(0.0), |collider| collider.grounds(&points, lanes));
            for lane in bits(lanes & block.extra.height.simd_lt(ground).to_bitmask()) {
                let ground = ground.as_array()[lane];
                ended |=
                    u32::from(self.land(block, lane, ground, before, times(lane), outside)) << lane;
            }
        }
        ended
    }

    /// Follows one particle from surface to surface, and gives whether that has ended it.
    #[inline(never)]
    fn sweep(
        &self,
        collider: &dyn Collider,
        block: &mut Block,
        lane: usize,
        before: &Before,
        [mut seconds, ago]: [f32; 2],
        outside: &mut Outside,
    ) -> bool {
        let (mut from, mut start_velocity) = (before.position.get(lane), before.velocity.get(lane));
        let height = self.species.given.height.as_ref().map(|_| before.height.as_array()[lane]);
        for _ in 0..MOST_CONTACTS {
            let (to, end_velocity) =
                (block.motion.position.get(lane), block.motion.velocity.get(lane));
            let Some((share, point, normal)) = self.first_contact(collider, from, to, height)
            else {
                return false;
            };

            // It stops short, back along its own path, which is known to be clear.
            let skin = (0.02 * self.unit.x).max((point + self.anchor).abs().max_element() * 1e-6);
            let way = to - from;
            from += way * (share - skin / normal.dot(way).abs()).max(0.0);
            let velocity = start_velocity.lerp(end_velocity, share);
            block.motion.position.set(lane, from);
            block.motion.velocity.set(lane, velocity);
            seconds *= 1.0 - share;

            let (into, pull) = (-velocity.dot(normal), -self.gravity.dot(normal).min(0.0));
            let impact = (into > pull * REST).then_some(into);
            let is_floor = height.is_none() && self.faces_up(normal);
            let touch = Touch {
                point,
                normal,
                is_floor,
                impact,
                rest_of_step: seconds,
                ago: ago + seconds,
            };
            let Some((back, grip)) = self.touch(block, lane, &touch, outside) else { return true };

            // One that would fall back within the step lies on the surface.
            let (back, gravity) = match back <= pull * seconds {
                true => (0.0, self.gravity + normal * pull),
                false => (back, self.gravity),
            };
            start_velocity = (velocity + normal * into) * grip + normal * back;
            block
                .motion
                .position
                .set(lane, from + (start_velocity + gravity * (seconds / 2.0)) * seconds);
            block.motion.velocity.set(lane, start_velocity + gravity * seconds);
        }
        block.motion.position.set(lane, from);
        false
    }

    /// The share of the way, the point and the unit normal of the first surface that it heeds.
    #[inline(always)]
    fn first_contact(
        &self,
        collider: &dyn Collider,
        from: Vec2,
        to: Vec2,
        height: Option<f32>,
    ) -> Option<(f32, Vec2, Vec2)> {
        let way = Some(to - from).filter(|way| way.length_squared() > 0.0 && way.is_finite())?;
        let probe = |offset: Vec2| {
            let (origin, mut start) = (from + offset + self.anchor, 0.0);
            for _ in 0..MOST_CONTACTS {
                let contact = collider.sweep(origin + way * start, to + offset + self.anchor)?;
                let normal =
                    contact.normal.try_normalize().filter(|_| contact.point.is_finite())?;
                let normal = if normal.dot(way) > 0.0 { -normal } else { normal };
                let share =
                    ((contact.point - origin).dot(way) / way.length_squared()).clamp(0.0, 1.0);
                if self.heeds(&contact, normal, height) {
                    return Some((share, contact.point - self.anchor, normal));
                }
                start = Some(share + 1e-3).filter(|start| *start < 1.0)?;
            }
            None
        };
        let (centre, radius) = (probe(Vec2::ZERO), self.species.given.radius * self.unit.x);
        if radius == 0.0 {
            return centre;
        }
        let reach = way.signum() * radius;
        let contacts = [centre, probe(vec2(reach.x, 0.0)), probe(vec2(0.0, reach.y))];
        contacts.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn heeds(&self, contact: &Contact, normal: Vec2, height: Option<f32>) -> bool {
        match (height, self.species.collision) {
            (Some(height), _) => height <= contact.top,
            (None, Collision::Floor) => self.faces_up(normal),
            (None, Collision::Wall) => !self.faces_up(normal),
            (None, _) => true,
        }
    }

    fn faces_up(&self, normal: Vec2) -> bool {
        -normal.y * self.down() >= FRAC_1_SQRT_2 - 1e-4
    }

    /// Lifts a particle that has sunk into the ground, and gives whether that has ended it.
    #[inline]
    fn land(
        &self,
        block: &mut Block,
        lane: usize,
        ground: f32,
        before: &Before,
        [seconds, ago]: [f32; 2],
        outside: &mut Outside,
    ) -> bool {
        let to = block.motion.position.get(lane);
        let (was, is) = (before.height.as_array()[lane], block.extra.height.as_array()[lane]);

        let share = if was > ground { (was - ground) / (was - is) } else { 0.0 };
        let (rose, rises) = (before.rise.as_array()[lane], block.extra.rise.as_array()[lane]);
        let (into, seconds) = (-(rose + (rises - rose) * share), seconds * (1.0 - share));
        let pull = self
            .species
            .given
            .height
            .as_ref()
            .map_or(0.0, |lift| lift.gravity.max(0.0) * self.unit.x);
        let point = before.position.get(lane).lerp(to, share);
        block.motion.position.set(lane, point);
        block.extra.height.as_mut_array()[lane] = ground;

        let impact = (into > pull * REST).then_some(into);
        let touch = Touch {
            point,
            normal: Vec2::ZERO,
            is_floor: true,
            impact,
            rest_of_step: seconds,
            ago: ago + seconds,
        };
        let Some((back, grip)) = self.touch(block, lane, &touch, outside) else { return true };
        // Its way along the ground has been swept already, so it stays on that.
        block.motion.position.set(lane, to);
        block.motion.velocity.set(lane, block.motion.velocity.get(lane) * grip);
        let lies = back <= pull * seconds;
        block.extra.height.as_mut_array()[lane] +=
            if lies { 0.0 } else { (back - pull * seconds / 2.0) * seconds };
        block.extra.rise.as_mut_array()[lane] = if lies { 0.0 } else { back - pull * seconds };
        false
    }

    /// Sees to what follows from a contact. Unless the particle ends, gives its speed away from the
    /// surface and the share of its speed along it that is left.
    #[inline(always)]
    fn touch(
        &self,
        block: &mut Block,
        lane: usize,
        touch: &Touch,
        outside: &mut Outside,
    ) -> Option<(f32, f32)> {
        let species = self.species;
        let stains = species.decal && touch.is_floor && !species.on_screen;
        let ends = stains || species.collision == Collision::Despawn;
        if species.on_impact.is_some() && (ends || touch.impact.is_some()) {
            let child = self.child_of(block, lane, touch.normal, touch.ago);
            // Each bounce throws other children.
            let number = child.number.wrapping_add(
                touch.impact.map_or(0, |speed| (speed / (32.0 * self.unit.x)) as u32),
            );
            self.call_for(Cause::Impact, Newborn { number, ..child }, outside);
        }
        if stains {
            push_within(outside.stains, self.stain(block, lane, touch));
        }
        if ends {
            self.end(block, lane, End::Struck, touch.ago, outside);
            return None;
        }

        let grip = match touch.impact {
            Some(_) => 1.0 - species.friction,
            None => fading(species.sliding_drag * touch.rest_of_step),
        };
        // The spin slows as the slide does, from the angle that it has reached.
        let spin = &mut block.traits.spin.as_mut_array()[lane];
        if *spin != 0.0 {
            let age = self.time - touch.ago - block.life.born.as_array()[lane];
            let turned = *spin
                * match species.given.spin_drag {
                    0.0 => age,
                    drag => Span::new(drag, all(age)).reach.as_array()[0],
                };
            block.traits.rotation.as_mut_array()[lane] += turned * (1.0 - grip);
            *spin *= grip;
        }
        let bounces = species.collision == Collision::Bounce;
        Some((touch.impact.filter(|_| bounces).map_or(0.0, |speed| speed * species.bounce), grip))
    }

    /// The mark that a liquid leaves, flattened along the surface.
    #[inline(never)]
    fn stain(&self, block: &Block, lane: usize, touch: &Touch) -> Mark {
        let (seeds, size) = (block.traits.seeds, block.traits.size.as_array()[lane]);
        let color = paint::own_color(self.species, self.setting, seeds, lane);
        let (mut position, mut shape, mut rotation) =
            (touch.point + self.anchor, STAIN_FROM_ABOVE, 0.0);
        if touch.normal == Vec2::ZERO {
            position.y -= block.extra.height.as_array()[lane] * self.down();
        } else {
            (shape, rotation) =
                (STAIN_FROM_THE_SIDE, (touch.normal.perp() * self.down()).to_angle());
        }
        Mark {
            rotation,
            frame: seeds.0.as_array()[lane] >> 8,
            ..Mark::splat(position, shape * size, color)
        }
    }
}

/// Nearly `e` to the power of `-x`, for an `x` of 0 or more.
#[inline]
fn fading(x: f32) -> f32 {
    (1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6.0)))).recip()
}

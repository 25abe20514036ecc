//! Effects that fill the view.

use feel::{Rng, Vec2, vec2};
use feel_render::draw::View;

use super::flight::Flight;
use super::litter::Newborn;
use super::source::even_share;
use super::{Effect, Shared};
use crate::design::ENDLESS;
use crate::lanes::{LANES, Vectors, all, bits};
use crate::store::Block;

/// Seconds in which particles with no life of their own fade, once the emitter has stopped.
const FADE: f64 = 1.5;

/// A rectangle, level with the world's axes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Region {
    min: Vec2,
    max: Vec2,
}

impl Region {
    fn size(&self) -> Vec2 {
        (self.max - self.min).max(Vec2::ZERO)
    }

    fn area(&self) -> f32 {
        self.size().x * self.size().y
    }

    fn point(&self, rng: &mut Rng) -> Vec2 {
        self.min + self.size() * vec2(rng.unit(), rng.unit())
    }

    /// The lanes that are outside.
    #[inline(always)]
    pub fn excludes(&self, Vectors { x, y }: Vectors) -> u32 {
        let across = x.simd_lt(all(self.min.x)) | x.simd_gt(all(self.max.x));
        (across | y.simd_lt(all(self.min.y)) | y.simd_gt(all(self.max.y))).to_bitmask()
    }

    /// How long ago something that flies straight went out.
    pub fn time_outside(&self, position: Vec2, velocity: Vec2) -> f32 {
        let beyond = position - position.max(self.min).min(self.max);
        (beyond.abs() / velocity.abs().max(Vec2::splat(1e-9))).max_element()
    }

    /// The part that is also in `other`, and the four strips that are not.
    fn split(&self, other: &Self) -> (Self, [Self; 4]) {
        let inside = |point: Vec2| point.max(self.min).min(self.max);
        let (min, max) = (inside(other.min), inside(other.max));
        let strips = [
            Self { min: self.min, max: vec2(self.max.x, min.y) },
            Self { min: vec2(self.min.x, max.y), max: self.max },
            Self { min: vec2(self.min.x, min.y), max: vec2(min.x, max.y) },
            Self { min: vec2(max.x, min.y), max: vec2(self.max.x, max.y) },
        ];
        (Self { min, max }, strips)
    }
}

impl Effect {
    /// What an ambient effect's type fills for `view`.
    pub(super) fn region(&self, view: &View, kind: usize) -> Option<Region> {
        let species = &self.design.types[kind];
        let margin = self.design.ambient.as_ref()?.margin * self.setting.unit_of(species).x;
        let (mut center, mut half) = (view.size / 2.0, view.size / 2.0);
        if !species.on_screen {
            let axes = view.to_world.matrix2;
            center = view.to_world.transform_point2(center);
            half = axes.x_axis.abs() * half.x + axes.y_axis.abs() * half.y;
        }
        let half = (half + margin).max(half / 64.0);
        Some(Region { min: center - half, max: center + half })
    }

    /// How many particles an ambient effect keeps while it runs.
    #[inline]
    fn population(&self) -> Option<u32> {
        let count = self.design.ambient.as_ref()?.count as f32;
        Some(if self.source.is_paused() { 0 } else { (count * self.flow() + 0.5) as u32 })
    }

    /// Keeps a running ambient effect full, and ends a stopped one.
    #[inline]
    pub(super) fn tend_ambient(&mut self, shared: &mut Shared) {
        let Some(population) = self.population() else { return };
        self.follow_view(shared);
        if self.source.running {
            return self.top_up(shared, population);
        }
        for kind in self.design.own.types {
            if self.fade(kind) == 0.0 {
                shared.store.clear(&mut self.groups[kind]);
            }
        }
    }

    /// Whether it is ambient, and has been stopped.
    #[inline]
    pub(super) fn is_fading(&self) -> bool {
        self.design.ambient.is_some() && !self.source.running
    }

    /// What a type's opacity is multiplied by.
    #[inline]
    pub(super) fn fade(&self, kind: usize) -> f32 {
        if self.is_fading() && self.design.types[kind].life.max >= ENDLESS {
            (1.0 - (self.now - self.source.stopped) / FADE).clamp(0.0, 1.0) as f32
        } else {
            1.0
        }
    }

    fn top_up(&mut self, shared: &mut Shared, wanted: u32) {
        let (missing, is_first) = (wanted.saturating_sub(self.own_live()), self.live() == 0);
        // It takes only free room: pushing others out would never end.
        let count = missing.min(shared.budget.particles.saturating_sub(shared.taken()) as u32);
        if is_first && count > 0 {
            shared.count_lost((missing - count).into());
        }
        let (first, mut rng) = (self.source.take_numbers(count.into()), self.source.rng.clone());
        for number in (0..count).map(|index| first.wrapping_add(index)) {
            let kind = self.design.pick(&self.design.own, even_share(number));
            self.scatter(shared, kind, Newborn { number, ..self.newborn(Vec2::ZERO) }, &mut rng);
        }
        for kind in self.design.own.types {
            self.deliver(shared, kind);
            if is_first && self.design.types[kind].life.max < ENDLESS {
                // They start at all ages, or they would all die together.
                shared.store.retain(&mut self.groups[kind], |store, chunk, live| {
                    for place in bits(live) {
                        let (life, lane) = (&mut store.life[chunk][place / LANES], place % LANES);
                        life.born.as_mut_array()[lane] -= rng.unit() / life.pace.as_array()[lane];
                    }
                    live
                });
            }
        }
        self.source.rng = rng;
        // Any that were born outside are made up for by the next top-up.
        shared.offspring.clear();
    }

    /// Makes up for a particle that has ended, if the emitter was running then and still wants it.
    pub(super) fn replace(
        &mut self,
        shared: &mut Shared,
        kind: usize,
        ended: Newborn,
        rng: &mut Rng,
    ) {
        let Newborn { number, age, entering, .. } = ended;
        let was_running = self.source.running || self.now - f64::from(age) < self.source.stopped;
        let waiting: usize =
            shared.litters[self.design.own.types].iter().map(|litter| litter.count).sum();
        if was_running && Some(self.own_live() + waiting as u32) < self.population() {
            self.scatter(
                shared,
                kind,
                Newborn { number, age, entering, ..self.newborn(Vec2::ZERO) },
                rng,
            );
        }
    }

    fn scatter(&mut self, shared: &mut Shared, kind: usize, newborn: Newborn, rng: &mut Rng) {
        if let Some(region) = self.filled.and_then(|view| self.region(&view, kind)) {
            self.conceive(shared, kind, Newborn { position: region.point(rng), ..newborn });
        }
    }

    /// Moves as few particles as will keep a changed view evenly filled.
    pub fn follow_view(&mut self, shared: &mut Shared) {
        let view = shared.view;
        let Some(before) = self.design.ambient.as_ref().and_then(|_| self.filled.replace(view))
        else {
            return;
        };
        for kind in self.design.own.types.iter().filter(|_| before != view) {
            let Some((old, new)) = self.region(&before, kind).zip(self.region(&view, kind)) else {
                continue;
            };
            let (common, strips) = new.split(&old);
            let areas = strips.map(|strip| strip.area());
            // The chances that one left behind, and that one still inside, goes to what is new.
            let from_outside = areas.iter().sum::<f32>()
                / new.area()
                / (1.0 - common.area() / old.area()).max(1e-9);
            let from_inside = 1.0 - old.area() / new.area();
            let rng = &mut self.source.rng;
            shared.store.retain(&mut self.groups[kind], |store, chunk, live| {
                for (index, motion) in store.motion[chunk].iter_mut().enumerate() {
                    let outside = new.excludes(motion.position);
                    let candidates = if from_inside > 1e-5 { 0b1111 } else { outside };
                    for lane in bits(live >> (index * LANES) & candidates) {
                        let is_outside = outside >> lane & 1 == 1;
                        if rng.unit() < if is_outside { from_outside } else { from_inside } {
                            motion
                                .position
                                .set(lane, strips[weighted(areas, rng.unit())].point(rng));
                        } else if is_outside {
                            motion.position.set(lane, common.point(rng));
                        }
                    }
                }
                live
            });
        }
    }
}

/// The index that stands at `share` of the way through the weights.
fn weighted<const N: usize>(weights: [f32; N], share: f32) -> usize {
    let mut left = share * weights.iter().sum::<f32>();
    let passes = |weight: &f32| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(passes).unwrap_or(N - 1)
}

impl Flight<'_> {
    /// Moves a newborn to an edge that it flies in through, by how much flows through each.
    pub(super) fn enter(&self, block: &mut Block, lane: usize) {
        let flow = block.motion.velocity.get(lane) + self.gravity * 0.1;
        let Some(region) = self.region.filter(|_| flow != Vec2::ZERO) else { return };
        let mut rng = Rng::new(block.traits.seeds.0.as_array()[lane].into());
        let mut point = region.point(&mut rng);
        let axis =
            weighted([flow.x.abs() * region.size().y, flow.y.abs() * region.size().x], rng.unit());
        point[axis] = if flow[axis] > 0.0 { region.min[axis] } else { region.max[axis] };
        block.motion.position.set(lane, point);
        block.extra.origin.set(lane, point);
    }
}

//! What particles collide with: the game's own query, or a ready-made one.

mod segments;
mod tiles;

use std::any::Any;

use feel::{Vec2, vec2};
use wide::f32x4;

pub use segments::Segments;
pub use tiles::TileGrid;

use crate::lanes::{LANES, Vectors};

/// The solid parts of the world, in world units.
///
/// A closure `|from: Vec2, to: Vec2| -> Option<Contact>` is one, and so is a pair of colliders.
pub trait Collider: Any + Send {
    /// The first surface on the straight way from `from` to `to`.
    fn sweep(&self, from: Vec2, to: Vec2) -> Option<Contact>;

    /// Whether any surface may lie in the box from `min` to `max`. A quick `false` saves a sweep.
    fn is_near(&self, _min: Vec2, _max: Vec2) -> bool {
        true
    }

    /// For particles with a `height`: how high the ground is at `point`, or `None` over a pit.
    fn ground(&self, _point: Vec2) -> Option<f32> {
        Some(0.0)
    }
}

/// A [`Collider`] that is asked about four particles in one call.
pub(crate) trait Solids: Collider {
    /// The lanes whose boxes may hold a surface.
    fn near_lanes(&self, min: &Vectors, max: &Vectors) -> u32;

    /// The ground's height under the lanes that `live` picks. A pit is endlessly deep.
    fn grounds(&self, points: &Vectors, live: u32) -> f32x4;
}

impl<C: Collider> Solids for C {
    fn grounds(&self, points: &Vectors, live: u32) -> f32x4 {
        let under = |lane: usize| (live >> lane & 1 == 1).then(|| self.ground(points.get(lane)))?;
        std::array::from_fn::<_, LANES, _>(|lane| under(lane).unwrap_or(f32::NEG_INFINITY)).into()
    }

    fn near_lanes(&self, min: &Vectors, max: &Vectors) -> u32 {
        (0..LANES).fold(0, |near, lane| {
            near | u32::from(self.is_near(min.get(lane), max.get(lane))) << lane
        })
    }
}

/// Where a sweep met a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The point on the surface.
    pub point: Vec2,
    /// The way that the surface faces. Its length does not matter.
    pub normal: Vec2,
    /// For particles with a `height`: those above this fly over.
    pub top: f32,
}

impl Contact {
    /// A contact with a surface that nothing flies over.
    #[inline]
    pub fn new(point: Vec2, normal: Vec2) -> Self {
        Self { point, normal, top: f32::INFINITY }
    }
}

impl<F: Fn(Vec2, Vec2) -> Option<Contact> + Send + 'static> Collider for F {
    fn sweep(&self, from: Vec2, to: Vec2) -> Option<Contact> {
        self(from, to)
    }
}

impl<A: Collider, B: Collider> Collider for (A, B) {
    fn sweep(&self, from: Vec2, to: Vec2) -> Option<Contact> {
        let first = self.0.sweep(from, to);
        self.1.sweep(from, first.map_or(to, |contact| contact.point)).or(first)
    }

    fn is_near(&self, min: Vec2, max: Vec2) -> bool {
        self.0.is_near(min, max) || self.1.is_near(min, max)
    }

    /// The ground of the first.
    fn ground(&self, point: Vec2) -> Option<f32> {
        self.0.ground(point)
    }
}

/// An endless level line at this world y. It is solid from both sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloorLine(pub f32);

impl Collider for FloorLine {
    fn sweep(&self, from: Vec2, to: Vec2) -> Option<Contact> {
        let (before, after) = (from.y - self.0, to.y - self.0);
        (before != 0.0 && before.signum() * after <= 0.0).then(|| {
            let x = from.x + (to.x - from.x) * (before / (before - after));
            Contact::new(vec2(x, self.0), vec2(0.0, before.signum()))
        })
    }

    fn is_near(&self, min: Vec2, max: Vec2) -> bool {
        min.y <= self.0 && self.0 <= max.y
    }
}

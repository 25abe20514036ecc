//! What evaluating an envelope, and adding it to a pose, need to know about a leaf.

use std::any::Any;
use std::sync::Arc;

use glam::{Vec2, vec2};
use wide::f32x4;

use super::Property;
use crate::curve::table::{Curve, Formula, Tables};
use crate::curve::wave::Wave;
use crate::describe::MAX_MAGNITUDE;

/// An envelope, ready to evaluate. The most used fields come first.
#[repr(C)]
pub(crate) struct Shape {
    pub curve: Curve,
    pub wave: Option<Box<Wave>>,
    /// The curve starts at the release, while the wave runs on from the start.
    pub releasing: bool,
    /// Seconds until it has shown what it does.
    pub warm_up: f32,
    pub category: Option<crate::Category>,
    pub property: Property,
    pub settings: Option<Arc<dyn Any + Send + Sync>>,
}

impl Shape {
    /// The id of the shape of a run that adds nothing.
    pub const IDLE: u32 = 0;

    pub fn new(curve: Curve, property: Property) -> Self {
        Self {
            curve,
            wave: None,
            releasing: false,
            warm_up: 0.0,
            category: None,
            property,
            settings: None,
        }
    }

    pub fn idle() -> Self {
        Self::new(Tables::default().curve(Formula::ONE, 0.0), Property::Position)
    }
}

/// The part of a pose that an amount goes to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Route {
    Position,
    Rotation,
    Scale,
    Stretch,
    Opacity,
    Hidden,
    /// A level or a value, which is no part of a pose.
    Named,
}

/// Routes an amount `[x, y, x, x]` into a pose by multiplying, so that no property needs a branch.
pub(crate) struct Lanes {
    /// Into offset x, offset y and rotation.
    pub add: f32x4,
    /// Into scale x, scale y, opacity and visibility.
    pub multiply: f32x4,
    /// The least that each factor may be.
    pub floor: f32x4,
    /// 1 where a factor also divides the other axis.
    pub across: f32x4,
}

impl Route {
    pub fn of(property: &Property) -> Self {
        match property {
            Property::Position => Self::Position,
            Property::Rotation => Self::Rotation,
            Property::Scale => Self::Scale,
            Property::Stretch => Self::Stretch,
            Property::Opacity => Self::Opacity,
            Property::Hidden => Self::Hidden,
            Property::Level(_) | Property::Number(_) | Property::Vector(_) | Property::Tint(_) => {
                Self::Named
            }
        }
    }

    /// An authored amount as an offset, an angle and anything else, two of which are zero.
    pub fn split(self, amount: Vec2) -> [Vec2; 3] {
        std::array::from_fn(|part| if part == (self as usize).min(2) { amount } else { Vec2::ZERO })
    }

    /// What turns a [split](Self::split) amount into the world's units and axes, for a play and
    /// target of this `size`.
    #[inline(always)]
    pub fn to_world(space: &crate::Space, size: f32) -> impl Fn([Vec2; 3]) -> Vec2 + use<> {
        let (length, down) = (space.unit() * size, space.down());
        let lengths = bounded(vec2(length, length * down));
        move |[offset, angle, other]| offset * lengths + (angle * down + other)
    }

    /// Whether it can change brightness, and so has a colour and a gate.
    #[inline(always)]
    pub fn can_flash(self) -> bool {
        matches!(self, Self::Opacity | Self::Hidden | Self::Named)
    }

    /// The route that `as u32` made `number` of.
    #[inline(always)]
    pub fn numbered(number: u32) -> Self {
        use Route::*;
        [Position, Rotation, Scale, Stretch, Opacity, Hidden, Named, Named][number as usize & 7]
    }

    /// The lanes of the route that is [numbered](Self::numbered) so.
    #[inline(always)]
    pub fn lanes(number: u32) -> &'static Lanes {
        const NONE: [f32; 4] = [0.0; 4];
        const BOTH_AXES: [f32; 4] = [1.0, 1.0, 0.0, 0.0];
        const THIRD: [f32; 4] = [0.0, 0.0, 1.0, 0.0];
        const fn lanes(add: [f32; 4], multiply: [f32; 4], floor: f32, across: [f32; 4]) -> Lanes {
            Lanes {
                add: f32x4::from_array(add),
                multiply: f32x4::from_array(multiply),
                floor: f32x4::from_array([floor; 4]),
                across: f32x4::from_array(across),
            }
        }
        static LANES: [Lanes; 8] = [
            lanes(BOTH_AXES, NONE, 0.0, NONE),
            lanes(THIRD, NONE, 0.0, NONE),
            lanes(NONE, BOTH_AXES, 0.0001, NONE),
            lanes(NONE, BOTH_AXES, 0.01, BOTH_AXES),
            lanes(NONE, THIRD, 0.0, NONE),
            lanes(NONE, [0.0, 0.0, 0.0, -1.0], 0.0, NONE),
            lanes(NONE, NONE, 0.0, NONE),
            lanes(NONE, NONE, 0.0, NONE),
        ];
        &LANES[number as usize & 7]
    }
}

/// Keeps products of large arguments finite. NaN, from 0 times infinity, becomes the bound too.
#[inline(always)]
pub(crate) fn bounded(amount: Vec2) -> Vec2 {
    let bound = |part: f32| {
        let part = if part < MAX_MAGNITUDE { part } else { MAX_MAGNITUDE };
        if part > -MAX_MAGNITUDE { part } else { -MAX_MAGNITUDE }
    };
    vec2(bound(amount.x), bound(amount.y))
}

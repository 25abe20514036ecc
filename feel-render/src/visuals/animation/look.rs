//! Turning a head or a weapon toward a point.

use std::f32::consts::{FRAC_PI_3, PI};

use feel::{Vec2, vec2};

/// How a target's aiming part follows what it looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LookRig {
    /// The most that it turns either way, in radians up to π. The default is 60°.
    pub limit: f32,
    /// Seconds in which it covers about two thirds of a turn. With 0 it snaps. The default is 0.08.
    pub lag: f32,
    /// Where the part's joint is: world units from the target's position, when facing right.
    pub joint: Vec2,
}

impl Default for LookRig {
    fn default() -> Self {
        Self { limit: FRAC_PI_3, lag: 0.08, joint: Vec2::ZERO }
    }
}

impl LookRig {
    pub(super) fn is_valid(&self) -> bool {
        (0.0..=PI).contains(&self.limit)
            && (0.0..=1e9).contains(&self.lag)
            && self.joint.is_finite()
    }
}

#[derive(Default)]
pub(super) struct Look {
    pub rig: LookRig,
    pub point: Option<Vec2>,
    /// As if the target faced right, so that turning round keeps a raised head raised.
    pub angle: f32,
}

impl Look {
    /// `side` is -1 for a target that faces left, and 1 otherwise.
    pub fn advance(&mut self, position: Vec2, side: f32, dt: f32) {
        let wanted = self.point.map_or(0.0, |point| {
            let toward = (point - position) * vec2(side, 1.0) - self.rig.joint;
            toward.y.atan2(toward.x + 0.0).clamp(-self.rig.limit, self.rig.limit)
        });
        if dt > 0.0 && self.angle != wanted {
            let left = (self.angle - wanted) * (-dt / self.rig.lag).exp();
            self.angle = if left.abs() > 1e-4 { wanted + left } else { wanted };
        }
    }
}

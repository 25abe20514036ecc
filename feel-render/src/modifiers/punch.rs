//! Out and back, once.

use feel::describe::Limits;
use feel::{Direction, Drive, PerAxis, Property, Role, Value, Vec2, choice, leaf, vec2};

use super::{scaling, turning};

leaf! {
    /// Jabs the target aside and brings it back.
    pub fn position_punch(
        /// Pixels at the peak.
        offset: Value<Vec2>,
    ) -> PositionPunch in Motion with pulse(0.18) {
        /// Takes +x to mean the play's direction, so that one cue serves left and right.
        facing: bool = false,
        /// Who moves.
        target: Role = "owner",
    }
}

leaf! {
    /// Kicks the target backward, against the direction of a shot or a swing.
    pub fn recoil() -> Recoil in Motion with pulse(0.18) {
        /// Pixels at the peak.
        distance: Value<f32> = 8.0,
        /// The way that the shot goes. A zero vector gives no movement.
        direction: Direction = Direction::Trigger,
        /// Who moves.
        target: Role = "owner",
    }
}

leaf! {
    /// Hops the target up and lands it again.
    pub fn bounce() -> Bounce in Motion with pulse(0.18) {
        /// Pixels at the top.
        distance: Value<f32> = 8.0,
        /// Who hops.
        target: Role = "owner",
    }
}

leaf! {
    /// Tilts the target and rights it again.
    pub fn rotation_punch(
        /// The angle at the peak, clockwise.
        radians: Value<f32>,
    ) -> RotationPunch in Motion with pulse(0.18) {
        /// Tilts the other way when the play's direction is leftward.
        facing: bool = false,
        /// Who tilts.
        target: Role = "owner",
    }
}

leaf! {
    /// Swells or shrinks the target for a moment.
    pub fn scale_punch() -> ScalePunch in Motion with pulse(0.18) {
        /// The scale at the peak: one number, or one for each axis.
        scale: Value<PerAxis> = 1.2 => Limits::NON_NEGATIVE,
        /// Who swells.
        target: Role = "owner",
    }
}

choice! {
    /// An axis of a sprite.
    pub enum Axis {
        /// Its width.
        X = "x",
        /// Its height.
        Y = "y",
        /// Whichever of the two is nearer to the play's direction.
        Along = "along",
        /// The other one.
        Across = "across",
    }
}

leaf! {
    /// Stretches the target along one axis and narrows it across, so that it keeps its area.
    pub fn squash() -> Squash in Motion with pulse(0.18) {
        /// How much longer it gets: 0.25 is a quarter. A negative amount flattens it.
        amount: Value<f32> = 0.25,
        /// The axis that stretches. `along` and `across` go by the play's direction.
        axis: Axis = Axis::Y,
        /// Who is squashed.
        target: Role = "owner",
    }
}

presets! {
    PositionPunch |punch| Drive::new(Property::Position, punch.offset.clone(), punch.envelope())
        .facing(punch.facing)
        .on(&punch.target);
    Recoil |recoil| {
        let backward = recoil.distance.map(|distance| Vec2::splat(-distance));
        let drive = Drive::new(Property::Position, backward, recoil.envelope()).on(&recoil.target);
        Drive { line: Some(recoil.direction.clone()), ..drive }
    };
    Bounce |bounce| {
        let upward = bounce.distance.map(|distance| vec2(0.0, -distance));
        Drive::new(Property::Position, upward, bounce.envelope()).on(&bounce.target)
    };
    RotationPunch |punch| turning(&punch.radians, punch.envelope()).facing(punch.facing).on(&punch.target);
    ScalePunch |punch| scaling(&punch.scale, punch.envelope()).on(&punch.target);
    Squash |squash| {
        let axis = if matches!(squash.axis, Axis::X | Axis::Along) { Vec2::X } else { Vec2::Y };
        Drive::new(Property::Stretch, squash.amount.map(move |amount| axis * amount), squash.envelope())
            .facing(matches!(squash.axis, Axis::Along | Axis::Across))
            .on(&squash.target)
    };
}

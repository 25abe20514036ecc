//! Displaced at once, then swinging to rest.

use feel::describe::Limits;
use feel::{Drive, PerAxis, Property, Role, Value, Vec2, leaf};

use super::{scaling, turning};

leaf! {
    /// Knocks the target aside, to swing back into place.
    pub fn position_spring(
        /// Pixels at the start.
        offset: Value<Vec2>,
    ) -> PositionSpring in Motion with spring() {
        /// Takes +x to mean the play's direction, so that one cue serves left and right.
        facing: bool = false,
        /// Who swings.
        target: Role = "owner",
    }
}

leaf! {
    /// Knocks the target askew, to rock back upright.
    pub fn rotation_spring(
        /// The angle at the start, clockwise.
        radians: Value<f32>,
    ) -> RotationSpring in Motion with spring() {
        /// Tilts the other way when the play's direction is leftward.
        facing: bool = false,
        /// Who rocks.
        target: Role = "owner",
    }
}

leaf! {
    /// Makes the target wobble like jelly.
    pub fn scale_spring() -> ScaleSpring in Motion with spring() {
        /// The scale at the start: one number, or one for each axis.
        scale: Value<PerAxis> = 1.2 => Limits::NON_NEGATIVE,
        /// Who wobbles.
        target: Role = "owner",
    }
}

presets! {
    PositionSpring |spring| Drive::new(Property::Position, spring.offset.clone(), spring.envelope())
        .facing(spring.facing)
        .on(&spring.target);
    RotationSpring |spring| turning(&spring.radians, spring.envelope()).facing(spring.facing).on(&spring.target);
    ScaleSpring |spring| scaling(&spring.scale, spring.envelope()).on(&spring.target);
}

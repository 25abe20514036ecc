//! Quick, fading tremors.

use feel::{PerAxis, Property, Role, Value, leaf};

use super::{swinging, turning};

leaf! {
    /// Rattles the target about its place.
    pub fn transform_shake() -> TransformShake in Shake with shake(0.16, 28.0) {
        /// The most pixels that it moves: one number, or one for each axis.
        amplitude: Value<PerAxis> = 4.0,
        /// Who rattles.
        target: Role = "owner",
    }
}

leaf! {
    /// Jiggles the target's angle.
    pub fn rotation_shake() -> RotationShake in Shake with shake(0.16, 24.0) {
        /// The most that it turns.
        radians: Value<f32> = 0.08,
        /// Who jiggles.
        target: Role = "owner",
    }
}

leaf! {
    /// Makes the target's size quiver.
    pub fn scale_shake() -> ScaleShake in Shake with shake(0.16, 24.0) {
        /// The most that its scale changes: one number, or one for each axis.
        amplitude: Value<PerAxis> = 0.08,
        /// Who quivers.
        target: Role = "owner",
    }
}

presets! {
    TransformShake |shake| swinging(Property::Position, &shake.amplitude, shake.envelope()).on(&shake.target);
    RotationShake |shake| turning(&shake.radians, shake.envelope()).on(&shake.target);
    ScaleShake |shake| swinging(Property::Scale, &shake.amplitude, shake.envelope()).on(&shake.target);
}

//! Leaves that move the view.

use feel::describe::Limits;
use feel::{PerAxis, Property, Role, Value, Vec2, leaf};

use super::{scaling, swinging, turning};

leaf! {
    /// Shakes the view.
    pub fn camera_shake() -> CameraShake in Shake with shake(0.18, 28.0) {
        /// The most pixels that it moves: one number, or one for each axis.
        amplitude: Value<PerAxis> = 6.0,
        /// Which camera.
        camera: Role = "camera",
    }
}

leaf! {
    /// Rolls the view and levels it again.
    pub fn camera_rotation() -> CameraRotation in Shake with pulse(0.25) {
        /// How far the camera turns at the peak, clockwise. The picture turns the other way.
        radians: Value<f32> = 0.04,
        /// Rolls the other way when the play's direction is leftward.
        facing: bool = false,
        /// Which camera.
        camera: Role = "camera",
    }
}

leaf! {
    /// Lunges the view in, or out, and back.
    pub fn camera_zoom() -> CameraZoom in Shake with pulse(0.2) {
        /// The zoom at the peak. Above 1 is closer.
        scale: Value<f32> = 1.08 => Limits::POSITIVE,
        /// Which camera.
        camera: Role = "camera",
    }
}

presets! {
    CameraShake |shake| swinging(Property::Position, &shake.amplitude, shake.envelope()).on(&shake.camera);
    CameraRotation |roll| turning(&roll.radians, roll.envelope()).facing(roll.facing).on(&roll.camera);
    CameraZoom |zoom| scaling(&zoom.scale.map(|scale| PerAxis(Vec2::splat(scale))), zoom.envelope()).on(&zoom.camera);
}

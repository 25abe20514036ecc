//! Leaves that move the view.

use feel::describe::Limits;
use feel::{
    Compiler, Direction, Drive, Leaf, PerAxis, Plan, Problem, Property, Role, Stir, Tuning, Value,
    Vec2, leaf,
};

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

leaf! {
    /// Adds to the camera's trauma, which drains away by itself. The view shakes by the square of
    /// it, so that small knocks barely show, and a run of them builds up but never past the limit.
    pub fn trauma() -> Trauma in Shake {
        /// How much is added. Trauma tops out at 1.
        amount: Value<f32> = 0.5 => Limits::UNIT,
        /// The most pixels that the view moves, at a trauma of 1.
        amplitude: Value<PerAxis> = 18.0,
        /// The most that it rolls, at a trauma of 1.
        radians: Value<f32> = 0.04,
        /// Swings a second. Leaves of one frequency share their trauma.
        frequency: f32 = 20.0 => Limits::POSITIVE,
        /// How much trauma drains away each second.
        recovery: f32 = 1.2 => Limits::between(0.001, 1000.0),
        /// Which camera, or any other target.
        camera: Role = "camera",
    }
}

impl Leaf for Trauma {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let stir = Stir::Trauma {
            added: self.amount.clone(),
            recovery: self.recovery,
            frequency: self.frequency,
        };
        let moving =
            Drive::lasting(Property::Position, self.amplitude.map(|amplitude| amplitude.0));
        let rolling = Drive::lasting(Property::Rotation, self.radians.map(Vec2::splat));
        let parts =
            [moving, rolling].map(|drive| compiler.stir(drive.on(&self.camera), stir.clone()));
        Ok(Plan::parallel(parts.into_iter().collect::<Result<_, _>>()?))
    }
}

leaf! {
    /// Kicks every camera along a direction, less the further it is from the play, and lets it
    /// spring back. It takes no time.
    pub fn impulse() -> Impulse in Shake {
        /// Pixels that a camera right at the play is kicked.
        distance: Value<f32> = 12.0,
        /// Pixels from the play at which a camera no longer feels it.
        reach: Value<f32> = 900.0 => Limits::POSITIVE,
        /// The way of the kick.
        direction: Direction = Direction::Trigger,
        /// Swings a second.
        frequency: f32 = 7.0 => Limits::between(0.01, 1000.0),
        /// How soon it rests: near 0 it rings on, and at 1 it does not overshoot.
        damping: f32 = 0.35 => Limits::between(0.01, 1.0),
    }
}

impl Leaf for Impulse {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let kick = Drive {
            line: Some(self.direction.clone()),
            ..Drive::lasting(Property::Position, self.distance.map(Vec2::splat))
        };
        let stir = Stir::Bump(Tuning { frequency: self.frequency, damping: self.damping });
        compiler.stir_cameras(kick, stir, self.reach.clone())
    }
}

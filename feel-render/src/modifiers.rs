//! Leaves that add to a target's pose. Each is a preset: one envelope on one property.

/// Implements `Leaf` for presets, given each one's [`Drive`].
macro_rules! presets {
    ($($leaf:ident |$this:ident| $drive:expr;)*) => {$(
        impl feel::Leaf for $leaf {
            fn lower(&self, compiler: &mut feel::Compiler) -> Result<feel::Plan, feel::Problem> {
                let $this = self;
                compiler.drive($drive)
            }
        }
    )*};
}

pub mod camera;
pub mod punch;
pub mod shake;
pub mod spring;
pub mod visibility;

use feel::{Drive, Envelope, PerAxis, Property, Value, Vec2};

fn turning(radians: &Value<f32>, envelope: Envelope) -> Drive {
    Drive::new(Property::Rotation, radians.map(Vec2::splat), envelope)
}

/// Takes the scale from 1 to `scale`.
fn scaling(scale: &Value<PerAxis>, envelope: Envelope) -> Drive {
    Drive::new(Property::Scale, scale.map(|scale| scale.0 - 1.0), envelope)
}

fn swinging(property: Property, amplitude: &Value<PerAxis>, envelope: Envelope) -> Drive {
    Drive::new(property, amplitude.map(|amplitude| amplitude.0), envelope)
}

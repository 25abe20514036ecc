//! Springs and trauma: state on a target that outlasts the cues that stir it.

use glam::Vec2;

use super::{Action, Binding, Compiler, Drive, Plan};
use crate::curve::{pulse, shake};
use crate::describe::Value;
use crate::{Envelope, NameId, Problem, Property};

/// What a leaf does to a lasting property. The [`Drive`] gives the property, target and amount.
#[derive(Clone, Debug, PartialEq)]
pub enum Stir {
    /// Kicks the property's spring, so that from rest it would swing out by the amount.
    Bump(Tuning),
    /// Moves the place where the spring rests to the amount.
    Retarget(Tuning),
    /// Moves the property and its resting place by the amount, at once.
    Shift,
    /// Adds to the target's trauma, which tops out at 1. It shakes by the amount times trauma squared.
    Trauma {
        /// How much is added, before intensity.
        added: Value<f32>,
        /// How much drains away each second.
        recovery: f32,
        /// Swings a second. Each frequency has a trauma of its own.
        frequency: f32,
    },
}

/// How a spring moves. The last leaf to stir it sets this.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// Swings a second, were it undamped.
    pub frequency: f32,
    /// Above 0, which would swing for ever, up to 1, which does not overshoot.
    pub damping: f32,
}

pub(crate) struct Lasting {
    pub stir: Stir,
    pub binding: Binding,
    /// Leaves with the same identity share their state on a target.
    pub identity: NameId,
    /// Stirs every camera, less with distance, and none that is this many pixels away.
    pub reach: Option<Value<f32>>,
}

impl Compiler<'_> {
    /// Stirs a lasting property. It takes no time, and `drive`'s envelope is not used.
    pub fn stir(&mut self, drive: Drive, stir: Stir) -> Result<Plan, Problem> {
        self.lasting(drive, stir, None)
    }

    /// Stirs a lasting property of every camera within `reach` pixels of the play: in full at the
    /// play's position, and fading to nothing at that distance.
    pub fn stir_cameras(
        &mut self,
        drive: Drive,
        stir: Stir,
        reach: Value<f32>,
    ) -> Result<Plan, Problem> {
        self.lasting(drive, stir, Some(reach))
    }

    fn lasting(
        &mut self,
        mut drive: Drive,
        stir: Stir,
        reach: Option<Value<f32>>,
    ) -> Result<Plan, Problem> {
        self.refuse_hold()?;
        drive.envelope = match stir {
            Stir::Trauma { frequency, .. } => shake().frequency(frequency).envelope(),
            _ => pulse().envelope(),
        };
        // A spring must come to rest where it is told to. The comfort scale weakens its bumps.
        drive.arrives = !matches!(stir, Stir::Trauma { .. });
        let swings =
            if let Envelope::Shake(shake) = &drive.envelope { shake.frequency } else { 0.0 };
        let identity = NameId::new(&format!("{:?} {swings} {}", drive.property, reach.is_some()));
        let binding = Binding::steered(drive, self.tables, false);
        Ok(self.action(0.0, Action::Lasting(Box::new(Lasting { stir, binding, identity, reach }))))
    }
}

impl Drive {
    /// A drive for [`Compiler::stir`].
    pub fn lasting(property: Property, amount: Value<Vec2>) -> Self {
        Self::new(property, amount, pulse().envelope())
    }
}

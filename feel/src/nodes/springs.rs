//! Springs that last on a target, and that cues bump or retarget.

use super::Animated;
use crate::describe::{Amount, Limits, Value};
use crate::{Compiler, Leaf, Plan, Problem, Role, Stir, Tuning, leaf};

const FREQUENCY: Limits = Limits::between(0.01, 1000.0);
const DAMPING: Limits = Limits::between(0.01, 1.0);

leaf! {
    /// Kicks a spring that lasts on the target, so that quick hits build on one another's motion.
    /// It takes no time, and the spring swings on after the cue has ended or been stopped.
    pub fn spring_bump(
        /// What swings, as for `animate`.
        property: Animated,
        /// Where the first swing from rest reaches, as for `animate`.
        to: Value<Amount>,
    ) -> SpringBump in Motion {
        /// Swings a second.
        frequency: f32 = 4.0 => FREQUENCY,
        /// How soon it rests: near 0 it rings on, and at 1 it does not overshoot.
        damping: f32 = 0.3 => DAMPING,
        /// Whose spring. The default is the owner, or the camera for its properties.
        target: Option<Role> = None,
        /// Takes +x to mean the play's direction, and mirrors angles when that is leftward.
        facing: bool = false,
    }
}

impl Leaf for SpringBump {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let (drive, category) = self.property.drive(&self.to, &self.target, compiler)?;
        let stir = Stir::Bump(Tuning { frequency: self.frequency, damping: self.damping });
        compiler.in_category(category, |compiler| compiler.stir(drive.facing(self.facing), stir))
    }
}

leaf! {
    /// Springs a property to a new resting place, where it stays until another `spring_to` or the
    /// target's removal. It takes no time.
    pub fn spring_to(
        /// What moves, as for `animate`.
        property: Animated,
        /// Where it comes to rest, as for `animate`.
        to: Value<Amount>,
    ) -> SpringTo in Motion {
        /// Swings a second.
        frequency: f32 = 4.0 => FREQUENCY,
        /// How soon it rests: near 0 it rings on, and at 1 it does not overshoot.
        damping: f32 = 0.5 => DAMPING,
        /// Whose spring. The default is the owner, or the camera for its properties.
        target: Option<Role> = None,
        /// Takes +x to mean the play's direction, and mirrors angles when that is leftward.
        facing: bool = false,
    }
}

impl Leaf for SpringTo {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let (drive, category) = self.property.drive(&self.to, &self.target, compiler)?;
        let stir = Stir::Retarget(Tuning { frequency: self.frequency, damping: self.damping });
        compiler.in_category(category, |compiler| compiler.stir(drive.facing(self.facing), stir))
    }
}

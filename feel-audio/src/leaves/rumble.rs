//! The controller's two motors.

use feel::describe::Limits;
use feel::{
    Compiler, Drive, Easing, Leaf, Plan, Player, Problem, Property, Role, Target, Value, Vec2,
    computed, leaf, vec2,
};

use super::channel::world_level;
use super::live_levels;

leaf! {
    /// Rumbles the controller. Rumbles add up toward full strength, and stop during a pause.
    pub fn rumble() -> Rumble in Rumble with pulse(0.25, 0.1, Easing::Linear) {
        /// The heavy motor at the peak, which feels like a thud.
        low: Value<f32> = 0.6 => Limits::UNIT,
        /// The light motor at the peak, which feels like a buzz.
        high: Value<f32> = 0.4 => Limits::UNIT,
        /// Whose controller it is. `world` is everyone's, and `owner` that of whoever plays the owner.
        target: Role = "world",
    }
}

impl Leaf for Rumble {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let amount = match (self.low.clone(), self.high.clone()) {
            (Value::Fixed(low), Value::Fixed(high)) => Value::Fixed(vec2(low, high)),
            (low, high) => computed(move |play| vec2(low.resolve(play), high.resolve(play))),
        };
        let drive = world_level(self, amount, self.envelope()).on(&self.target);
        compiler.drive(Drive { property: Property::Vector("rumble".into()), ..drive })
    }
}

/// How hard each of a controller's motors should run, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motors {
    /// The heavy, low-frequency motor.
    pub low: f32,
    /// The light, high-frequency motor.
    pub high: f32,
}

/// The motors of whoever plays `target`: the world's rumble, with any aimed at that target.
///
/// During a pause only cues on the `ui` clock are felt.
pub fn motors(player: &Player, target: impl Into<Target>) -> Motors {
    let own = Some(target.into()).filter(|target| *target != Target::WORLD);
    let levels = own.into_iter().chain([Target::WORLD]).flat_map(|host| live_levels(player, host));
    let rumbles = levels.filter(|level| level.settings::<Rumble>().is_some());
    // Each takes its share of what the others leave, so that a crowd never passes 1.
    let sum = rumbles.fold(Vec2::ZERO, |sum, rumble| {
        sum + (Vec2::ONE - sum) * rumble.amount.clamp(Vec2::ZERO, Vec2::ONE)
    });
    Motors { low: sum.x, high: sum.y }
}

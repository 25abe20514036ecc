//! Flying one target to another.

use std::sync::Arc;

use glam::Vec2;

use crate::describe::{Limits, Value};
use crate::{
    Behavior, Compiler, Context, Easing, Leaf, Plan, Problem, Property, Role, Target, leaf,
};

leaf! {
    /// Flies the target's picture to another target, following it as it moves, and ends on arrival.
    /// The picture is then back in its place, so retire the target, or remove it in a `call`.
    pub fn fly_to(
        /// Where to: a role whose target the game places.
        to: Role,
    ) -> FlyTo in Motion {
        /// Seconds that it takes, or with a `speed` the most that it takes.
        duration: f32 = 0.5 => Limits::NON_NEGATIVE,
        /// Pixels a second, so that a shorter way takes less time.
        speed: Option<Value<f32>> = None => Limits::POSITIVE,
        /// How far its path bows upward, as a share of the distance.
        arc: Value<f32> = 0.25,
        /// How it gathers pace.
        easing: Easing = Easing::InQuad,
        /// Who flies.
        target: Role = "owner",
    }
}

impl Leaf for FlyTo {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        compiler.steer(self.duration, &self.target, Property::Position, Arc::new(self.clone()))
    }
}

/// One flight.
pub struct Flight {
    /// The flier and its goal.
    ends: Option<(Target, Target)>,
    /// From one to the other, when both were last there.
    way: Vec2,
    arc: f32,
}

impl Flight {
    fn follow(&mut self, context: &Context) {
        let way = self.ends.and_then(|(flier, goal)| {
            Some(context.position_of(goal)? - context.position_of(flier)?)
        });
        self.way = way.unwrap_or(self.way);
    }
}

impl Behavior for FlyTo {
    type State = Flight;

    fn start(&self, context: &mut Context) -> Flight {
        // Slots, because a key names something else once its target has retired.
        let mut stored =
            |role| context.target(role).and_then(|target| context.slot(target)).map(Target::from);
        let ends = stored(&self.target).zip(stored(&self.to));
        let mut flight = Flight { ends, way: Vec2::ZERO, arc: context.resolve(&self.arc) };
        flight.follow(context);
        if let Some(speed) = &self.speed {
            let seconds = flight.way.length() / (context.resolve(speed) * context.unit());
            context.set_length(seconds.min(self.duration));
        }
        flight
    }

    fn update(&self, flight: &mut Flight, context: &mut Context, progress: f32, _: f32) {
        flight.follow(context);
        let along = self.easing.at(progress);
        let across = flight.way.perp();
        let upward = if across.y * context.space().down() > 0.0 { -across } else { across };
        context.set_world_amount(
            flight.way * along + upward * (flight.arc * 4.0 * along * (1.0 - along)),
        );
    }
}

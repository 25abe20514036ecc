//! The leaves that start particles.

use std::sync::Arc;

use feel::describe::Limits;
use feel::{
    Behavior, Compiler, Context, Direction, Interval, Leaf, Plan, Problem, Rgba, Target, Value,
    Vec2, leaf, vec2,
};

use crate::design::Design;
use crate::effect::{Setting, whole_count};
use crate::system::{Moment, RequestId};
use crate::{EmitterRef, Particles};

/// Declares a leaf that has an emitter, and the fields that place it.
macro_rules! emitting_leaf {
    ($(#[doc = $doc:literal])* pub fn $builder:ident -> $name:ident { $($fields:tt)* }) => {
        leaf! {
            $(#[doc = $doc])*
            pub fn $builder(
                /// An emitter, or the name of one.
                emitter: EmitterRef,
            ) -> $name in Particles {
                $($fields)*
                /// Where it is, in world units. The default is the play's position.
                position: Option<Value<Vec2>> = None,
                /// Pixels from there.
                offset: Value<Vec2> = Vec2::ZERO,
                /// Takes the offset's +x to mean the way that it is aimed. Up stays up when that is leftward.
                facing: bool = false,
                /// The way that it is aimed, for particles with no direction of their own.
                direction: Direction = Direction::Trigger,
                /// Pixels above the ground, for particles with a `height`.
                height: Value<f32> = 0.0,
                /// Multiplies the particles' lengths and speeds.
                scale: Value<f32> = 1.0 => Limits::NON_NEGATIVE,
                /// Multiplies the particles' colours.
                color: Value<Rgba> = Rgba::WHITE,
                /// Takes the place of the particles' hues, by its alpha. Their whites and darks stay.
                recolor: Value<Rgba> = [0.0; 4],
            }
        }

        impl $name {
            fn placing(&self, compiler: &mut Compiler) -> Result<Placing, Problem> {
                let design = Design::resolve(&self.emitter, &mut |name| compiler.asset(name));
                let design = design.map_err(|problem| problem.at("emitter"))?;
                design.events().for_each(|event| compiler.raises(event));
                let Self { position, offset, facing, direction, height, scale, color, recolor, .. } =
                    self.clone();
                Ok(Placing { design, position, offset, facing, direction, height, scale, color, recolor })
            }
        }
    };
}

emitting_leaf! {
    /// Throws a handful of particles at once. They live on after the cue has ended.
    pub fn particle_burst -> ParticleBurst {
        /// How many, times the intensity. The default is the emitter's own count.
        count: Option<Value<Interval>> = None => Limits::NON_NEGATIVE,
    }
}

emitting_leaf! {
    /// Runs an emitter that follows the owner. Plays on one owner share it, and do not speed it up.
    pub fn particle_emit -> ParticleEmit {
        /// Seconds that it runs for. In a `state`, it runs until release.
        duration: f32 = 0.25 => Limits::NON_NEGATIVE,
        /// Runs until release, and not for the duration.
        held: bool = false,
        /// Multiplies the rate. With the parameter `intensity`, it follows the play's.
        flow: Value<f32> = 1.0 => Limits::NON_NEGATIVE,
    }
}

impl Leaf for ParticleBurst {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let placing = self.placing(compiler)?;
        if placing.design.ambient.is_some() {
            return Err(
                Problem::new("an ambient emitter cannot burst; use `particle_emit`").at("emitter")
            );
        }
        let [min, max] = placing.design.own.count;
        let count = self.count.clone().unwrap_or(Value::Fixed(Interval { min, max }));
        compiler.timed(0.0, Arc::new(Burst { placing, count }))
    }
}

impl Leaf for ParticleEmit {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let held = self.held || compiler.is_held();
        let emit =
            Arc::new(Emit { placing: self.placing(compiler)?, held, flow: self.flow.clone() });
        if held { Ok(compiler.held(emit)) } else { compiler.timed(self.duration, emit) }
    }
}

/// What both leaves make an effect from.
struct Placing {
    design: Arc<Design>,
    position: Option<Value<Vec2>>,
    offset: Value<Vec2>,
    facing: bool,
    direction: Direction,
    height: Value<f32>,
    scale: Value<f32>,
    color: Value<Rgba>,
    recolor: Value<Rgba>,
}

impl Placing {
    /// The effect's setting at this moment, and the owner's velocity.
    fn setting(&self, context: &mut Context, moment: &Moment) -> Option<(Setting, Vec2)> {
        let (space, scale) = (context.space(), context.checked(&self.scale, Limits::NON_NEGATIVE)?);
        let unit = (context.unit() * scale).min(1e12);
        let screen_unit = (unit / space.unit()).min(1e12);
        let unit = vec2(unit, unit * space.down());
        let on_screen = self.design.types[0].on_screen;
        let given = match &self.position {
            Some(position) => Some(context.checked(position, Limits::ANY)?),
            None => context.play().given_position(),
        };
        let direction = match &self.direction {
            Direction::Trigger => context.play().direction(),
            Direction::Given(direction) => context.checked(direction, Limits::ANY)?,
        };
        let mut offset = context.checked(&self.offset, Limits::ANY)?;
        if self.facing {
            let ahead = direction.normalize_or(Vec2::X);
            offset = ahead.rotate(offset * vec2(1.0, if ahead.x < 0.0 { -1.0 } else { 1.0 }));
        }
        offset *= if on_screen { Vec2::splat(screen_unit) } else { unit };

        let slot = context.owner_slot();
        let motion = slot.map_or(Vec2::ZERO, |slot| context.motion_of(slot.into()));
        let velocity = if moment.step > 0.0 { motion / moment.step as f32 } else { Vec2::ZERO };
        // An owner that has not been placed yet is taken to be at the play's position.
        let placed = slot.map(Target::from).filter(|owner| context.is_placed(*owner));
        let owner_position = placed.and_then(|owner| context.position_of(owner));
        let owner_position = owner_position.unwrap_or_else(|| context.play().position())
            - velocity * moment.late as f32;
        let position = given.unwrap_or(owner_position) + offset;

        let goal = self.design.goal.as_ref().and_then(|(role, _)| context.target(role));
        let setting = Setting {
            clock: context.clock(),
            owner: context.play().owner().unwrap_or(Target::WORLD),
            follows: slot.map(|slot| (slot, position - owner_position)),
            position,
            moved: Vec2::ZERO,
            direction,
            height: context.checked(&self.height, Limits::ANY)?,
            unit,
            screen_unit,
            tint: context.checked(&self.color, Limits::ANY)?,
            hue: context.checked(&self.recolor, Limits::ANY)?,
            flow: 1.0,
            comfort: context.comfort(),
            goal,
            goal_position: goal.and_then(|goal| context.position_of(goal)),
            event: self.design.goal.is_some().then(|| context.event("")),
        };
        Some((setting, velocity))
    }
}

fn moment_of(context: &Context) -> Moment {
    let (time, owner) = (context.time(), context.play().owner().unwrap_or(Target::WORLD));
    Moment {
        update: time.updates(),
        step: time.dt_on(context.clock(), owner),
        late: context.late().into(),
    }
}

struct Burst {
    placing: Placing,
    count: Value<Interval>,
}

impl Burst {
    fn throw(&self, context: &mut Context) -> Option<()> {
        let Interval { min, max } = context.checked(&self.count, Limits::NON_NEGATIVE)?;
        let count =
            (whole_count([min, max], context.rng()) * context.play().intensity()).round() as u32;
        let (moment, seed) = (moment_of(context), context.rng().bits());
        let (mut setting, velocity) = self.placing.setting(context, &moment)?;
        setting.follows = setting.follows.filter(|_| self.placing.design.local);
        context.service::<Particles>()?.burst(
            &self.placing.design,
            setting,
            seed,
            &moment,
            count,
            velocity,
        );
        Some(())
    }
}

impl Behavior for Burst {
    type State = ();

    fn start(&self, context: &mut Context) {
        self.throw(context);
    }
}

struct Emit {
    placing: Placing,
    held: bool,
    flow: Value<f32>,
}

impl Emit {
    fn drop_request(request: Option<RequestId>, context: &mut Context) {
        let moment = moment_of(context);
        if let Some((request, particles)) = request.zip(context.service::<Particles>()) {
            particles.drop_request(request, &moment);
        }
    }
}

impl Behavior for Emit {
    type State = Option<RequestId>;

    fn start(&self, context: &mut Context) -> Self::State {
        let (moment, seed) = (moment_of(context), context.rng().bits());
        let (mut setting, _) = self.placing.setting(context, &moment)?;
        setting.flow = context.checked(&self.flow, Limits::NON_NEGATIVE)?;
        let view = context.service::<feel_render::draw::Canvas>().and_then(|canvas| canvas.view);
        let (playback, particles) = (context.handle(), context.service::<Particles>()?);
        particles.look_through(view);
        let effect = particles.instance(&self.placing.design, setting, seed, &moment)?;
        Some(particles.add_request(playback, effect, &moment))
    }

    fn needs_updates(&self) -> bool {
        false
    }

    fn release(&self, request: &mut Self::State, context: &mut Context) {
        if self.held {
            Self::drop_request(request.take(), context);
        }
    }

    fn finish(&self, request: Self::State, context: &mut Context, _: bool) {
        Self::drop_request(request, context);
    }
}

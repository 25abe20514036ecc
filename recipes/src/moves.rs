//! Recipes for a character's own movement.

use feel::describe::Limits;
use feel::nodes::parallel;
use feel::{Compiler, Easing, Leaf, PerAxis, Plan, Problem, Rgba, Role, Value, Vec2, leaf, record};
use feel_render::leaves::{
    Axis, AxisBlur, BlurAxis, Squash, axis_blur, glow, position_spring, scale_spring, squash,
};
use feel_render::visuals::leaves::{FlightLines, flight_lines};

record! {
    /// The blur of a `dash_burst`.
    pub fn dash_blur() -> DashBlur {
        /// Pixels that it smears by.
        strength: Value<f32> = 14.0 => Limits::NON_NEGATIVE,
        /// Passes. More are smoother and slower.
        quality: u32 = 2u32,
    }
}

record! {
    /// The streaks of a `dash_burst`.
    pub fn dash_lines() -> DashLines {
        /// How many.
        count: Value<u32> = 8 => Limits::between(0.0, 1024.0),
        /// Pixels that they cover across the dash.
        spread: Value<f32> = 52.0 => Limits::NON_NEGATIVE,
        /// Pixels that they cover along it.
        depth: Value<f32> = 76.0 => Limits::NON_NEGATIVE,
        /// Their colour.
        color: Value<Rgba> = 0xffffff,
    }
}

leaf! {
    /// A recipe for a dash: a stretch and a blur along the nearer axis, with streaks of air.
    pub fn dash_burst(
        /// The way of the dash. It cannot be zero.
        direction: Vec2,
    ) -> DashBurst {
        /// Who dashes.
        target: Role = "owner",
        /// Where the streaks are, in the world. The default is the play's position.
        position: Option<Value<Vec2>> = None,
        /// Seconds from start to end.
        duration: f32 = 0.3 => Limits::POSITIVE,
        /// When it is strongest, as a share of the duration.
        peak_at: f32 = 0.3 => Limits::UNIT,
        /// The way up to the peak.
        attack_easing: Easing = Easing::OutQuad,
        /// The way back down.
        release_easing: Easing = Easing::OutQuad,
        /// The share by which the target lengthens.
        stretch: Value<f32> = 0.28,
        /// The look of the blur.
        blur: DashBlur = dash_blur(),
        /// The look of the streaks.
        lines: DashLines = dash_lines(),
    }
}

impl Leaf for DashBurst {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let Self {
            direction,
            target,
            position,
            duration,
            peak_at,
            attack_easing,
            release_easing,
            stretch,
            blur,
            lines,
        } = self.clone();
        if direction == Vec2::ZERO {
            return Err(Problem::new("cannot be zero").at("direction"));
        }
        let (axis, blur_axis) = if direction.x.abs() >= direction.y.abs() {
            (Axis::X, BlurAxis::Horizontal)
        } else {
            (Axis::Y, BlurAxis::Vertical)
        };
        let body = Squash {
            axis,
            duration,
            peak_at,
            attack_easing: attack_easing.clone(),
            release_easing: release_easing.clone(),
            ..squash()
        };
        let smear = AxisBlur {
            axis: blur_axis,
            duration,
            peak_at,
            attack_easing,
            release_easing,
            ..axis_blur()
        };
        let DashLines { count, spread, depth, color } = lines;
        let air = FlightLines { position, count, spread, depth, color, duration, ..flight_lines() };
        let parts = parallel((
            body.target(target.clone()).amount(stretch),
            smear.host(target).strength(blur.strength).quality(blur.quality),
            air.direction(direction),
        ));
        compiler.expand(&parts.into())
    }
}

record! {
    /// The glow of a `spawn_pop`.
    pub fn pop_glow() -> PopGlow {
        /// Its colour.
        color: Value<Rgba> = 0xffd54a,
        /// Pixels that it reaches.
        distance: Value<f32> = 8.0 => Limits::NON_NEGATIVE,
        /// Its strength.
        outer_strength: Value<f32> = 3.0 => Limits::NON_NEGATIVE,
    }
}

leaf! {
    /// A recipe for an arrival: the target springs to its size and place, and glows.
    pub fn spawn_pop() -> SpawnPop {
        /// Who arrives.
        target: Role = "owner",
        /// Seconds from start to end. The glow is over within 0.35.
        duration: f32 = 0.45 => Limits::POSITIVE,
        /// The scale at the start.
        start_scale: Value<PerAxis> = 0.6 => Limits::NON_NEGATIVE,
        /// Pixels from its place at the start.
        offset: Value<Vec2> = (0.0, 8.0),
        /// Full swings before it rests.
        oscillations: f32 = 2.0 => Limits::POSITIVE,
        /// How quickly the swings die away. Higher feels stiffer.
        decay: f32 = 2.5 => Limits::POSITIVE,
        /// The look of the glow.
        glow: PopGlow = pop_glow(),
    }
}

impl Leaf for SpawnPop {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let Self { target, duration, start_scale, offset, oscillations, decay, glow: halo } =
            self.clone();
        let grow = scale_spring().scale(start_scale).target(target.clone());
        let rise = position_spring(offset).target(target.clone());
        let shine =
            glow().color(halo.color).distance(halo.distance).outer_strength(halo.outer_strength);
        let parts = parallel((
            grow.duration(duration).oscillations(oscillations).decay(decay),
            rise.duration(duration).oscillations(oscillations).decay(decay),
            shine.target(target).peak_at(0.2).duration(duration.min(0.35)),
        ));
        compiler.expand(&parts.into())
    }
}

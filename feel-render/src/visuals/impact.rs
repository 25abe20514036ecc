//! The strokes of a comic strip: impact rings and flight lines.

use std::f32::consts::TAU;
use std::sync::Arc;

use feel::describe::Limits;
use feel::{
    Compiler, Context, Direction, Interval, Leaf, Plan, Problem, Rgba, Rng, Value, Vec2, vec2,
};

use super::anchor::Axes;
use super::brush::{Brush, faded, lerp, out_quad};
use super::pool::{Key, Life, Pool};
use super::service::{Visual, Visuals};
use super::spawn::{Spawns, add, checked, visual};
use crate::draw::{Blend, Shape};

/// The most spikes or lines in one visual.
const MOST_STROKES: u32 = 1024;

/// A direction no longer than this points nowhere.
const SHORTEST_DIRECTION: f32 = 1e-6;

visual! {
    /// A spiked ring that bursts outward and fades.
    pub fn impact_ring() -> ImpactRing in Particles
    [offset Vec2::ZERO, facing false, follow false, layer "effects", lifetime_of Cue] {
        /// The ring's radius in pixels, at a scale of 1.
        radius: Value<f32> = 24.0 => Limits::POSITIVE,
        /// Its scale at the end.
        expand: Value<f32> = 2.2 => Limits::POSITIVE,
        /// Its scale at the start.
        start_scale: f32 = 0.35 => Limits::POSITIVE,
        /// The width of its stroke in pixels, at a scale of 1.
        thickness: Value<f32> = 3.0 => Limits::POSITIVE,
        /// Its colour.
        color: Value<Rgba> = 0xffd54a,
        /// Spikes around it, evenly spaced from +x.
        spikes: Value<u32> = 8 => Limits::between(0.0, MOST_STROKES as f32),
        /// Pixels from the foot of a spike to its tip.
        spike_length: Value<f32> = 12.0 => Limits::NON_NEGATIVE,
        /// Multiplies its height on screen. About 0.35 lays it on the floor.
        flatten: f32 = 1.0 => Limits::POSITIVE,
        /// How it is laid over what is behind it.
        blend: Blend = Blend::Alpha,
        /// Seconds from start to end.
        duration: f32 = 0.32 => Limits::NON_NEGATIVE,
    }
}

visual! {
    /// Parallel streaks that slip backward, as the air does around a dash.
    pub fn flight_lines() -> FlightLines in Particles
    [offset Vec2::ZERO, facing false, follow false, layer "effects", lifetime_of Cue] {
        /// The way of the flight. The lines move the other way.
        direction: Direction = Direction::Trigger,
        /// How many lines.
        count: Value<u32> = 8 => Limits::between(0.0, MOST_STROKES as f32),
        /// Each line's length in pixels.
        length: Value<Interval> = [18.0, 42.0] => Limits::POSITIVE,
        /// About each line's width in pixels. It tapers backward.
        width: Value<f32> = 2.0 => Limits::POSITIVE,
        /// Pixels across the direction that the lines are scattered over.
        spread: Value<f32> = 56.0 => Limits::NON_NEGATIVE,
        /// Pixels along the direction that they are scattered over.
        depth: Value<f32> = 72.0 => Limits::NON_NEGATIVE,
        /// Pixels that they slip.
        travel: Value<f32> = 24.0 => Limits::NON_NEGATIVE,
        /// Their colour.
        color: Value<Rgba> = 0xffffff,
        /// Their opacity at the start.
        alpha: Value<f32> = 0.8 => Limits::UNIT,
        /// How they are laid over what is behind them.
        blend: Blend = Blend::Alpha,
        /// Seconds from start to end.
        duration: f32 = 0.3 => Limits::NON_NEGATIVE,
    }
}

impl Leaf for ImpactRing {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        self.timed(compiler, self.duration, self.lifetime_of)
    }
}

impl Spawns for ImpactRing {
    type Item = Burst;

    fn spawn(leaf: &Arc<Self>, context: &mut Context, life: Life) -> Option<Key> {
        let anchor = leaf.spot().anchor(context)?;
        let intensity = context.play().intensity();
        let figure = Figure::Ring(Ring {
            radius: checked(context, &leaf.radius)?,
            scales: [leaf.start_scale, checked(context, &leaf.expand)? * intensity],
            thickness: checked(context, &leaf.thickness)?,
            spikes: checked(context, &leaf.spikes)?.min(MOST_STROKES),
            spike_length: checked(context, &leaf.spike_length)?,
            flatten: leaf.flatten,
        });
        let color = checked(context, &leaf.color)?;
        add(context, life, anchor, Burst { figure, color, blend: leaf.blend })
    }
}

impl Leaf for FlightLines {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        if let Direction::Given(Value::Fixed(direction)) = self.direction
            && direction.length() <= SHORTEST_DIRECTION
        {
            return Err(Problem::new("must point somewhere, but has no length").at("direction"));
        }
        self.timed(compiler, self.duration, self.lifetime_of)
    }
}

impl Spawns for FlightLines {
    type Item = Burst;

    fn spawn(leaf: &Arc<Self>, context: &mut Context, life: Life) -> Option<Key> {
        let direction = match &leaf.direction {
            Direction::Trigger => context.play().direction(),
            Direction::Given(direction) => checked(context, direction)?,
        };
        if direction.length() <= SHORTEST_DIRECTION {
            return None;
        }
        let mut anchor = leaf.spot().anchor(context)?;
        anchor.axes = Axes::aimed(direction.normalize(), anchor.axes.unit(), &anchor.space);
        let intensity = context.play().intensity();
        let figure = Figure::Lines(Lines {
            rng: context.rng().clone(),
            count: checked(context, &leaf.count)?.min(MOST_STROKES),
            length: checked(context, &leaf.length)?,
            width: checked(context, &leaf.width)?,
            field: vec2(checked(context, &leaf.depth)?, checked(context, &leaf.spread)?),
            travel: checked(context, &leaf.travel)? * intensity,
        });
        let color =
            faded(checked(context, &leaf.color)?, checked(context, &leaf.alpha)? * intensity);
        add(context, life, anchor, Burst { figure, color, blend: leaf.blend })
    }
}

/// A live ring or field of lines.
pub(super) struct Burst {
    figure: Figure,
    color: Rgba,
    blend: Blend,
}

enum Figure {
    Ring(Ring),
    Lines(Lines),
}

struct Ring {
    radius: f32,
    /// At the start and at the end.
    scales: [f32; 2],
    thickness: f32,
    spikes: u32,
    spike_length: f32,
    flatten: f32,
}

struct Lines {
    /// The lines are drawn from it afresh each frame, so that none is stored.
    rng: Rng,
    count: u32,
    length: Interval,
    width: f32,
    field: Vec2,
    travel: f32,
}

impl Visual for Burst {
    fn pool(visuals: &mut Visuals) -> &mut Pool<Self> {
        &mut visuals.bursts
    }
}

impl Burst {
    pub fn draw(&self, life: &Life, brush: &mut Brush) {
        let eased = out_quad(life.progress());
        let color = faded(self.color, 1.0 - eased);
        brush.blend = self.blend;
        match &self.figure {
            Figure::Ring(ring) => ring.draw(eased, color, brush),
            Figure::Lines(lines) => lines.draw(eased, color, brush),
        }
    }
}

impl Ring {
    /// Pixels between the ring and the feet of its spikes.
    const GAP: f32 = 3.0;

    fn draw(&self, eased: f32, color: Rgba, brush: &mut Brush) {
        let scale = lerp(self.scales[0], self.scales[1], eased).max(0.0001);
        let (center, unit) = (brush.on_pixel(brush.origin), brush.axes.unit() * scale);
        let ring =
            Shape::ring(center, self.radius * unit, brush.stroke(self.thickness * unit), color);
        brush.shape(Shape { scale: vec2(1.0, self.flatten), ..ring });

        let axes = brush.axes.scaled(Vec2::splat(scale)).flattened(self.flatten);
        // A spike tapers, so on average it is three quarters as wide as the ring.
        let width = 1.5 * self.thickness * unit;
        for spike in 0..if self.spike_length > 0.0 { self.spikes } else { 0 } {
            let way = axes.map(Vec2::from_angle(TAU * spike as f32 / self.spikes as f32));
            let foot = center + way * (self.radius + Self::GAP);
            brush.spike(foot, foot + way * self.spike_length, 0.15, width, color);
        }
    }
}

impl Lines {
    fn draw(&self, eased: f32, color: Rgba, brush: &mut Brush) {
        let (mut rng, width) = (self.rng.clone(), 1.5 * self.width * brush.axes.unit());
        for _ in 0..self.count {
            let place = vec2(rng.unit() - 0.5, rng.unit() - 0.5) * self.field;
            let center = brush.on_pixel(brush.at(place - vec2(self.travel * eased, 0.0)));
            let reach = brush.axes.x * self.length.draw(&mut rng) / 2.0;
            brush.spike(center - reach, center + reach, 0.8, width, color);
        }
    }
}

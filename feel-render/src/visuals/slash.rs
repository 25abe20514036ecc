//! The crescent that a blade leaves in the air.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use feel::describe::Limits;
use feel::{Compiler, Context, Leaf, Plan, Player, Problem, Rgba, Target, Value, Vec2, vec2};

use super::anchor::Anchor;
use super::brush::{Brush, faded, heated, lerp, out_quad};
use super::pool::{Key, Life, Pool};
use super::service::{Visual, Visuals};
use super::spawn::{Spawns, add, checked, visual};
use crate::draw::Blend;

const RADIUS: f32 = 66.0;
const WIDTH: f32 = 30.0;
const COLOR: u32 = 0x6ec8ff;

visual! {
    /// A crescent that sweeps round its position, with a white edge, and thins away.
    pub fn slash_arc() -> SlashArc in Particles
    [offset Vec2::ZERO, facing true, follow true, layer "effects", lifetime_of Cue] {
        /// Pixels from the middle to the cutting edge.
        radius: Value<f32> = RADIUS => Limits::POSITIVE,
        /// Pixels across the crescent at its thickest.
        width: Value<f32> = WIDTH => Limits::POSITIVE,
        /// Radians that it sweeps through: downward if positive, and upward if negative.
        sweep: f32 = 3.0 => Limits::between(-2.0 * TAU, 2.0 * TAU),
        /// Radians by which the whole figure is turned, clockwise when it faces right.
        rotation: f32 = 0.0,
        /// Multiplies its extent across the way that it faces. Lower reads as a level cut.
        aspect: f32 = 0.8 => Limits::POSITIVE,
        /// Its colour.
        color: Value<Rgba> = COLOR,
        /// How white its cutting edge is.
        core: f32 = 1.0 => Limits::UNIT,
        /// How it is laid over what is behind it.
        blend: Blend = Blend::Alpha,
        /// Seconds from start to end. The cut takes the first third.
        duration: f32 = 0.26 => Limits::NON_NEGATIVE,
    }
}

impl Leaf for SlashArc {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        self.timed(compiler, self.duration, self.lifetime_of)
    }
}

impl Spawns for SlashArc {
    type Item = Slash;

    fn spawn(leaf: &Arc<Self>, context: &mut Context, life: Life) -> Option<Key> {
        let anchor = leaf.spot().anchor(context)?;
        let slash = Slash {
            radius: checked(context, &leaf.radius)?,
            width: checked(context, &leaf.width)?,
            color: checked(context, &leaf.color)?,
            ..Slash::shaped_as(leaf)
        };
        add(context, life, anchor, slash)
    }
}

/// Shows the built-in arc `name` for a frame event. Gives `false` if a cue should be played instead.
pub(super) fn show_built_in(
    player: &mut Player,
    target: Target,
    name: &str,
    ahead: Vec2,
    late: f32,
) -> bool {
    let leaf = match name {
        _ if player.cue_id(name).is_some() => return false,
        "arc_wide" => slash_arc(),
        "arc_narrow" => slash_arc().sweep(1.7).aspect(1.0).duration(0.2),
        "arc_rising" => slash_arc().sweep(-2.8).aspect(1.0).rotation(-0.4),
        "arc_spin" => slash_arc().sweep(TAU).aspect(0.42).duration(0.34),
        _ => return false,
    };
    if let Some(slot) = player.slot(target) {
        let life = Life::begin(player, Some((target, slot)), leaf.duration.into());
        let life = Life { age: late.into(), ..life };
        let anchor = Anchor::on(player, slot, None, ahead);
        if let Some(visuals) = player.service_mut::<Visuals>() {
            visuals.slashes.insert(life, anchor, Slash::shaped_as(&leaf));
        }
    }
    true
}

/// A live slash arc.
pub(super) struct Slash {
    radius: f32,
    width: f32,
    sweep: f32,
    rotation: f32,
    aspect: f32,
    color: Rgba,
    core: f32,
    blend: Blend,
}

impl Visual for Slash {
    fn pool(visuals: &mut Visuals) -> &mut Pool<Self> {
        &mut visuals.slashes
    }
}

impl Slash {
    /// The share of its life in which the blade moves.
    const CUT: f32 = 0.34;

    /// With the default values for the fields that a play can fill.
    fn shaped_as(leaf: &SlashArc) -> Self {
        let SlashArc { sweep, rotation, aspect, core, blend, .. } = *leaf;
        let color = Rgba::hex(COLOR);
        Self { radius: RADIUS, width: WIDTH, sweep, rotation, aspect, color, core, blend }
    }

    pub fn draw(&self, life: &Life, brush: &mut Brush) {
        let progress = life.progress();
        let after = ((progress - Self::CUT) / (1.0 - Self::CUT)).max(0.0);
        // It starts a little way in, so that the first frame shows a cut and not a dot.
        let head = lerp(0.25, 1.0, out_quad((progress / Self::CUT).min(1.0)));
        let tail = 0.7 * after * after.sqrt();
        let radius = self.radius * lerp(0.94, 1.06, out_quad(progress));
        let thickest = (self.width * life.intensity.sqrt()).min(radius)
            * head
            * (1.0 - 0.85 * out_quad(after));
        let color = faded(self.color, life.intensity.min(1.0) * (1.0 - after * after * after));
        let edge = heated(color, self.core);

        let axes = brush.axes.turned(self.rotation).scaled(vec2(1.0, self.aspect));
        let (origin, unit) = (brush.origin, brush.axes.unit());
        let (feather, thinnest) = (brush.feather() / unit, brush.stroke(f32::MIN_POSITIVE) / unit);
        let steps = 16 + (self.sweep.abs() * 8.0) as u32;
        brush.blend = self.blend;
        brush.sheet((0..=steps).map(|step| {
            let along = step as f32 / steps as f32;
            let way = axes.map(Vec2::from_angle(self.sweep * (lerp(tail, head, along) - 0.5)));
            // A teardrop: thickest toward the head, and sharp at both ends.
            let swell = (PI * along.powf(1.6)).sin().max(0.0);
            let (depth, shown) = ((thickest * swell).max(thinnest), (swell * 8.0).min(1.0));
            [
                (-feather, faded(color, 0.0)),
                (0.0, color),
                (0.06 * depth, edge),
                (0.34 * depth, edge),
                (0.42 * depth, color),
                (0.72 * depth, faded(color, 0.75)),
                (depth + feather, faded(color, 0.0)),
            ]
            .map(|(inward, color)| (origin + way * (radius - inward), faded(color, shown)))
        }));
    }
}

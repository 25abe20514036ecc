//! Fading copies of a sprite.

use std::sync::Arc;

use feel::describe::{Limits, decimal};
use feel::{
    Behavior, Compiler, Context, Leaf, Name, Plan, Pose, Problem, Rgba, Role, Value, Vec2, leaf,
};

use super::anchor::{Anchor, Axes};
use super::brush::{Brush, faded, lerp};
use super::pool::{EPSILON, Key, Life, Pool};
use super::service::{Visual, Visuals};
use super::spawn::{self, LifetimeOf, checked, layer_named};
use crate::draw::{Blend, Canvas, Ink, LastSprite};

/// The most copies that one run makes in one update. Earlier ones are skipped.
const MOST_COPIES_A_STEP: u64 = 64;

const TINT: u32 = 0x1e3a8a;

leaf! {
    /// Leaves tinted copies of the target's sprite where it has been. In a `state` it goes on
    /// until release.
    pub fn afterimage() -> Afterimage in Particles {
        /// Whose sprite. It must have been drawn by the kit.
        target: Role = "owner",
        /// How many copies.
        count: u32 = 5 => Limits::between(1.0, 1e9),
        /// Seconds between copies.
        interval: f32 = 0.05 => Limits::POSITIVE,
        /// Seconds that each copy lasts.
        lifetime: f32 = 0.25 => Limits::POSITIVE,
        /// Multiplies the copies' colours.
        tint: Value<Rgba> = TINT,
        /// Fills each copy's outline with the tint, so that it shows on any sprite. It is on by
        /// default only for the default tint, as multiplying by that leaves a copy nearly black.
        silhouette: Option<bool> = None,
        /// A copy's opacity at its start.
        alpha: Value<f32> = 0.55 => Limits::UNIT,
        /// A copy's scale at its end.
        end_scale: f32 = 1.0 => Limits::POSITIVE,
        /// How the copies are laid over what is behind them. A silhouette takes only `alpha`.
        blend_mode: Blend = Blend::Alpha,
        /// The layer to draw on. `behind` is just behind the target's sprite.
        layer: Name = "behind",
        /// Whether the copies go with their cue, or play out when that is stopped.
        lifetime_of: LifetimeOf = LifetimeOf::Cue,
    }
}

impl Leaf for Afterimage {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let is_plain =
            self.tint == Value::Fixed(Rgba::hex(TINT)) && self.blend_mode == Blend::Alpha;
        let silhouette = self.silhouette.unwrap_or(is_plain);
        if silhouette && self.blend_mode != Blend::Alpha {
            return Err(Problem::new("must be `alpha` for a silhouette").at("blend_mode"));
        }
        let (interval, lifetime) = (decimal(self.interval), decimal(self.lifetime));
        let copier =
            |count| Arc::new(Copier { leaf: self.clone(), count, interval, lifetime, silhouette });
        if compiler.is_held() {
            return Ok(compiler.held(copier(None)));
        }
        let seconds = f64::from(self.count - 1) * interval + lifetime;
        compiler.timed(seconds as f32, copier(Some(self.count)))
    }
}

struct Copier {
    leaf: Afterimage,
    /// `None` if it is held.
    count: Option<u32>,
    interval: f64,
    lifetime: f64,
    silhouette: bool,
}

#[derive(Default)]
struct Run {
    elapsed: f64,
    next: u64,
    released: bool,
    /// The target had not been drawn when the last copy was due. At the first, that is no mistake.
    lacks_sprite: bool,
    /// The key of its first copy, which marks them all.
    mark: Option<Key>,
}

impl Behavior for Copier {
    type State = Run;

    fn start(&self, _: &mut Context) -> Run {
        Run::default()
    }

    fn update(&self, run: &mut Run, context: &mut Context, _: f32, dt: f32) {
        run.elapsed += f64::from(dt);
        let due = (((run.elapsed + EPSILON) / self.interval) as u64).saturating_add(1);
        let due =
            if run.released { 0 } else { self.count.map_or(due, |count| due.min(count.into())) };
        for copy in run.next.max(due.saturating_sub(MOST_COPIES_A_STEP))..due {
            let key = self.copy(context, run.elapsed - copy as f64 * self.interval, run);
            (run.next, run.mark) = (copy + 1, run.mark.or(key));
        }
    }

    fn release(&self, run: &mut Run, _: &mut Context) {
        run.released = self.count.is_none();
    }

    fn finish(&self, run: Run, context: &mut Context, cancelled: bool) {
        if run.lacks_sprite && !cancelled {
            context.report_once("afterimage", || {
                "`afterimage` had no sprite to copy; draw the target with `draw_sprite`".into()
            });
        }
        if cancelled
            && self.leaf.lifetime_of == LifetimeOf::Cue
            && let Some(visuals) = context.service::<Visuals>()
        {
            let mark_of = |key, ghost: &Ghost| Some(ghost.mark.unwrap_or(key));
            visuals.ghosts.entries.retain(|entry| mark_of(entry.key, &entry.item) != run.mark);
        }
    }
}

impl Copier {
    fn copy(&self, context: &mut Context, age: f64, run: &mut Run) -> Option<Key> {
        let (leaf, life) = (&self.leaf, spawn::life(context)?);
        let target = context.target(&leaf.target)?;
        let (slot, pose) = (context.slot(target)?, context.pose_of(target));
        let sprite = context.service::<Canvas>()?.last_sprite(slot).copied();
        run.lacks_sprite = sprite.is_none();
        let (sprite, mark) = (sprite?, run.mark);
        let (position, space) = (context.position_of(target)?, context.space());
        let opacity = sprite.color.0[3] * pose.opacity * context.play().intensity();
        let color = faded(checked(context, &leaf.tint)?, checked(context, &leaf.alpha)? * opacity);
        let sprite = LastSprite { color, ..sprite.moved_to(position) };
        let (end_scale, blend, silhouette) = (leaf.end_scale, leaf.blend_mode, self.silhouette);
        let ghost =
            pose.visible.then_some(Ghost { sprite, pose, end_scale, blend, silhouette, mark })?;
        let (axes, layer) =
            (Axes::aimed(Vec2::X, 1.0, &space), layer_named(&leaf.layer, Some(slot)));
        let life = Life { age: life.age + age.max(0.0), span: self.lifetime, ..life };
        spawn::add(context, life, Anchor { position, follow: None, axes, layer, space }, ghost)
    }
}

/// One live copy.
pub(super) struct Ghost {
    sprite: LastSprite,
    pose: Pose,
    end_scale: f32,
    blend: Blend,
    silhouette: bool,
    /// The key of its run's first copy, unless it is that one.
    mark: Option<Key>,
}

impl Visual for Ghost {
    fn pool(visuals: &mut Visuals) -> &mut Pool<Self> {
        &mut visuals.ghosts
    }
}

impl Ghost {
    pub fn draw(&self, life: &Life, brush: &mut Brush) {
        let LastSprite { texture, uv, placement, color, .. } = self.sprite;
        let scale = self.pose.scale * lerp(1.0, self.end_scale, life.progress());
        let corners = placement.corners(&Pose { scale, ..self.pose }, &brush.space);
        let color = faded(color, 1.0 - life.progress());
        if self.silhouette {
            // A sprite's alpha serves as a distance field that is one pixel deep.
            let (outline, range) = (faded(color, 0.0), brush.space.units_per_pixel);
            let ink = Ink { fill: [color; 2], outline, outline_width: 0.0, range, weight: 0.0 };
            brush.list.glyph(brush.layer, texture, corners, uv, &ink);
        } else {
            brush.blend = self.blend;
            brush.picture(texture, uv, corners, color);
        }
    }
}

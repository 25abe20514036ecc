//! Marks that stay on the world.

use std::sync::Arc;

use feel::describe::Limits;
use feel::{
    Compiler, Context, Interval, Leaf, Name, PerAxis, Plan, Player, Problem, Rgba, Value, Vec2,
};

use super::anchor::{Anchor, Axes};
use super::brush::{Brush, faded, lerp, out_quad};
use super::card::scattered;
use super::pool::{Key, Life, Pool};
use super::service::{Visual, Visuals};
use super::spawn::{self, add, checked, visual};
use crate::draw::{Blend, Canvas, Image, Layer, image_named};

const SPLAT: &str = "builtin:splat";

visual! {
    /// Leaves a mark on the world, such as a scorch or a splash. The node takes no time, and the
    /// mark outlasts its cue.
    pub fn decal() -> Decal in Particles
    [offset Vec2::ZERO, facing false, follow false, layer "under"] {
        /// The picture. If it has several frames, each mark picks one.
        image: Name = SPLAT,
        /// Its width and height in pixels.
        size: Value<PerAxis> = 96.0 => Limits::POSITIVE,
        /// The share by which each mark may be larger or smaller.
        variation: f32 = 0.15 => Limits::UNIT,
        /// Radians clockwise.
        rotation: Value<Interval> = 0.0,
        /// Multiplies its height on screen after it is turned. About 0.3 lays it on a side view's floor.
        flatten: f32 = 1.0 => Limits::POSITIVE,
        /// It lies up to this many pixels from its position, at random.
        scatter: PerAxis = 0.0 => Limits::NON_NEGATIVE,
        /// Its tint.
        color: Value<Rgba> = [0.06, 0.05, 0.07, 0.8],
        /// How it is laid over what is behind it.
        blend: Blend = Blend::Alpha,
        /// Seconds that it takes to spread to its size.
        grow: f32 = 0.1 => Limits::NON_NEGATIVE,
        /// Seconds that it lasts. With 0 it stays until the level is cleared or the pool is full.
        life: f32 = 30.0 => Limits::NON_NEGATIVE,
        /// Seconds at the end of its life over which it fades.
        fade: f32 = 3.0 => Limits::NON_NEGATIVE,
    }
}

impl Leaf for Decal {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let leaf = self.clone();
        compiler.timed(0.0, Arc::new(move |context: &mut Context, _| _ = leaf.leave(context)))
    }
}

fn span(life: f32) -> f64 {
    if life > 0.0 { life.into() } else { f64::INFINITY }
}

impl Decal {
    fn leave(&self, context: &mut Context) -> Option<Key> {
        let mut anchor = self.spot().anchor(context)?;
        let (image, mut rng) = (image_named(context, &self.image), context.rng().clone());
        let scale =
            context.play().intensity().sqrt() * (1.0 + self.variation * rng.between(-1.0, 1.0));
        let shift = anchor.axes.map(scattered(&mut rng, self.scatter));
        let angle = checked(context, &self.rotation)?.draw(&mut rng);
        let size = checked(context, &self.size)?.0 * scale;
        anchor.axes = anchor.axes.turned(angle).scaled(size).flattened(self.flatten);
        let decal = LiveDecal {
            image,
            frame: rng.below(image.frames()),
            shift,
            color: checked(context, &self.color)?,
            blend: self.blend,
            grow: self.grow,
            fade: self.fade,
        };
        // It belongs to the world, so neither a retimed play nor its owner's time hurries it.
        let life = Life { span: span(self.life), ..spawn::worldly_life(context) };
        add(context, life, anchor, decal)
    }
}

/// A decal for [`leave_decal`], in the world's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// Its middle.
    pub position: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// Radians from +x toward +y.
    pub rotation: f32,
    /// Its tint.
    pub color: Rgba,
    /// Its picture, or `None` for a splat.
    pub image: Option<Image>,
    /// Which of the picture's frames. Any number serves, as they wrap around.
    pub frame: u32,
    /// Seconds that it lasts. With 0 it stays until it is removed.
    pub life: f32,
    /// Seconds at the end of its life over which it fades.
    pub fade: f32,
    /// Where it is drawn.
    pub layer: Layer,
}

impl Mark {
    /// A splat under the sprites that lasts 30 seconds, and fades over the last 3.
    pub fn splat(position: Vec2, size: Vec2, color: Rgba) -> Self {
        let (life, fade, layer) = (30.0, 3.0, Layer::UNDER);
        Self { position, size, rotation: 0.0, color, image: None, frame: 0, life, fade, layer }
    }
}

/// Names a decal that [`leave_decal`] made, and never a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DecalId(Key);

/// Leaves a decal with no cue. If the pool is full, the oldest makes way.
///
/// Gives `None`, with a report, if one of its numbers is not finite.
pub fn leave_decal(player: &mut Player, mark: Mark) -> Option<DecalId> {
    let Mark { position, size, rotation, color, frame, life, fade, layer, .. } = mark;
    if !(position + size + rotation + life + fade + color.0.iter().sum::<f32>()).is_finite() {
        player.report_once("decal", || "a decal had a number that is not finite".into());
        return None;
    }
    let image = mark.image.or_else(|| Canvas::of(player).image(SPLAT))?;
    let space = player.space();
    let axes = Axes::aimed(Vec2::X, 1.0, &space).turned(rotation * space.down()).scaled(size);
    let anchor = Anchor { position, follow: None, axes, layer, space };
    let decal =
        LiveDecal { image, frame, shift: Vec2::ZERO, color, blend: Blend::Alpha, grow: 0.06, fade };
    let life = Life::begin(player, None, span(life));
    player.service_mut::<Visuals>()?.decals.insert(life, anchor, decal).map(DecalId)
}

/// Removes a decal, and gives whether it was still there.
pub fn remove_decal(player: &mut Player, decal: DecalId) -> bool {
    player.service_mut::<Visuals>().is_some_and(|visuals| visuals.decals.remove(decal.0))
}

/// A live decal. Its anchor's axes are its whole width and height.
pub(super) struct LiveDecal {
    image: Image,
    frame: u32,
    shift: Vec2,
    color: Rgba,
    blend: Blend,
    grow: f32,
    fade: f32,
}

impl Visual for LiveDecal {
    fn pool(visuals: &mut Visuals) -> &mut Pool<Self> {
        &mut visuals.decals
    }
}

impl LiveDecal {
    pub fn draw(&self, life: &Life, brush: &mut Brush) {
        let (age, left) = (life.age as f32, (life.span - life.age) as f32);
        let grown = if age < self.grow { lerp(0.45, 1.0, out_quad(age / self.grow)) } else { 1.0 };
        let fade = self.fade.min(life.span as f32);
        let color = faded(self.color, if left < fade { left / fade } else { 1.0 });
        let center = brush.space.snapped(brush.origin + self.shift);
        let corners = brush.axes.scaled(Vec2::splat(grown)).corners(center, Vec2::splat(0.5));
        brush.blend = self.blend;
        brush.picture(self.image.texture, self.image.uv(self.frame), corners, color);
    }
}

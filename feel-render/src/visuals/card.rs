//! Single animated pictures and shapes: the flashes, rings and glows that effects are layered from.

use std::f64::consts::TAU;
use std::sync::Arc;

use feel::describe::Limits;
use feel::{
    Compiler, Context, Easing, Interval, Leaf, Name, PerAxis, Plan, Problem, Rgba, Rng, Value,
    Vec2, choice, vec2,
};

use super::anchor::Axes;
use super::brush::{Brush, Rung, faded, heated, lerp};
use super::pool::{Key, Life, Pool};
use super::service::{Visual, Visuals};
use super::spawn::{Spawns, add, ahead, checked, visual};
use crate::draw::{Blend, Distortion, Image, Shape, image_named};

choice! {
    /// What a card looks like.
    pub enum CardKind {
        /// Its `image`, or a soft disc.
        Sprite = "sprite",
        /// A pointed bar along +x, `size` long and `width` wide.
        Streak = "streak",
        /// A circle's outline, `size` across and `width` thick.
        Ring = "ring",
        /// A filled glow with a white heart.
        Flash = "flash",
        /// A flat mark: its `image`, or a splat.
        Decal = "decal",
        /// A wide glow that swells and dims.
        LightPulse = "light_pulse",
    }
}

visual! {
    /// One picture or shape that grows, turns, drifts and fades. In a `state`, its size, width and
    /// colour go from start to end with the state's amount, which also multiplies `alpha`.
    pub fn card() -> Card in Particles
    [offset Vec2::ZERO, facing false, follow false, layer "effects", lifetime_of Cue] {
        /// Its shape.
        kind: CardKind = CardKind::Sprite,
        /// The picture of a sprite, flash, decal or light pulse, such as `builtin:sparkle`.
        image: Option<Name> = None,
        /// Cuts the image into this many columns and rows of frames.
        grid: Option<Vec2> = None => Limits::between(1.0, 4096.0),
        /// The frame to show, or the first to play. Without it, a still card picks one at random.
        frame: Option<u32> = None,
        /// Frames to play in `duration`. In a `state` they repeat.
        frames: u32 = 0,
        /// Seconds from start to end.
        duration: f32 = 0.3 => Limits::NON_NEGATIVE,
        /// Pixels across at the start.
        size: Value<f32> = 96.0 => Limits::NON_NEGATIVE,
        /// Pixels across at the end. Without it the card grows by half, but a decal, a light pulse
        /// or a card in a `state` keeps its size.
        end_size: Option<Value<f32>> = None => Limits::NON_NEGATIVE,
        /// The way from one size and width to the other. An `out` easing bursts.
        size_easing: Easing = Easing::OutCubic,
        /// The share by which each play's sizes may be larger or smaller.
        variation: f32 = 0.0 => Limits::UNIT,
        /// Multiplies its width and height before it is turned. Negative mirrors a picture.
        stretch: PerAxis = 1.0,
        /// The stretch at the end. Without it, the stretch stays.
        end_stretch: Option<PerAxis> = None,
        /// Multiplies its height on screen after it is turned. About 0.35 lays it on the floor.
        flatten: f32 = 1.0 => Limits::POSITIVE,
        /// The point of it that is at the position, as a share of it from the top left.
        pivot: Vec2 = (0.5, 0.5),
        /// A streak's width or a ring's thickness at the start, in pixels.
        width: Value<f32> = 6.0 => Limits::NON_NEGATIVE,
        /// That width at the end. Without it, the width stays.
        end_width: Option<Value<f32>> = None => Limits::NON_NEGATIVE,
        /// Its colour at the start.
        color: Value<Rgba> = 0xffffff,
        /// Its colour at the end. Without it, the colour stays.
        end_color: Option<Value<Rgba>> = None,
        /// How white its middle is. The default is 1 for a flash, and 0 otherwise.
        core: Option<f32> = None => Limits::UNIT,
        /// Its opacity at the start.
        alpha: Value<f32> = 1.0 => Limits::UNIT,
        /// Its opacity at the end.
        end_alpha: Value<f32> = 0.0 => Limits::UNIT,
        /// The way from one opacity to the other. An `in` easing lingers and then drops.
        alpha_easing: Easing = Easing::InQuad,
        /// The share of the duration over which it first appears.
        fade_in: f32 = 0.0 => Limits::UNIT,
        /// The share by which its size and opacity waver.
        throb: f32 = 0.0 => Limits::UNIT,
        /// Wavers a second. About 1 breathes, and 12 flickers.
        throb_rate: f32 = 2.0 => Limits::POSITIVE,
        /// Radians clockwise at the start.
        rotation: Value<Interval> = 0.0,
        /// Radians a second clockwise.
        spin: Value<Interval> = 0.0,
        /// Pixels a second.
        velocity: Value<Vec2> = Vec2::ZERO,
        /// Pixels a second along the play's direction, on top of `velocity`.
        speed: Value<Interval> = 0.0,
        /// How quickly it slows: the speed falls to about a third in `1 / drag` seconds.
        drag: f32 = 0.0 => Limits::NON_NEGATIVE,
        /// It starts up to this many pixels from its position, at random.
        scatter: PerAxis = 0.0 => Limits::NON_NEGATIVE,
        /// How it is laid over what is behind it. The default is `additive`, or `alpha` for a decal.
        blend: Option<Blend> = None,
        /// Also warps the background. With a clear `color`, it does only that.
        distortion: Option<Distortion> = None,
        /// The strength of that warp, which fades as the card does.
        distortion_strength: Value<f32> = 1.0 => Limits::NON_NEGATIVE,
    }
}

visual! {
    /// A picture that grows evenly and fades, such as the glint of a hit. It is a preset of `card`.
    pub fn growing_sprite() -> GrowingSprite in Particles
    [offset Vec2::ZERO, facing false, follow false, layer "effects", lifetime_of Cue] {
        /// The picture.
        image: Name = "builtin:sparkle",
        /// Pixels across at the start.
        size: Value<f32> = 64.0 => Limits::POSITIVE,
        /// Its size at the end, over its size at the start.
        growth: f32 = 1.8 => Limits::NON_NEGATIVE,
        /// Its tint.
        color: Value<Rgba> = 0xffffff,
        /// Radians clockwise.
        rotation: Value<Interval> = 0.0,
        /// How it is laid over what is behind it.
        blend: Blend = Blend::Additive,
        /// Seconds from start to end.
        duration: f32 = 0.2 => Limits::NON_NEGATIVE,
    }
}

impl Leaf for GrowingSprite {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let growth = self.growth;
        let card = Card {
            image: Some(self.image.clone()),
            size: self.size.clone(),
            end_size: Some(self.size.map(move |size| size * growth)),
            size_easing: Easing::Linear,
            alpha_easing: Easing::Linear,
            color: self.color.clone(),
            rotation: self.rotation.clone(),
            blend: Some(self.blend),
            ..card().duration(self.duration).lifetime_of(self.lifetime_of).placed(self.spot())
        };
        card.lower(compiler)
    }
}

impl Card {
    /// As `frames`, stands for as many as the image turns out to have.
    pub(crate) const ALL_FRAMES: u32 = u32::MAX;
}

impl Leaf for Card {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let usual = match self.kind {
            CardKind::Sprite | CardKind::Flash | CardKind::LightPulse => Some("builtin:soft_disc"),
            CardKind::Decal => Some("builtin:splat"),
            CardKind::Streak | CardKind::Ring => None,
        };
        let pictured = [
            ("image", self.image.is_some()),
            ("grid", self.grid.is_some()),
            ("frame", self.frame.is_some()),
            ("frames", self.frames > 0),
        ];
        if let Some((field, _)) = pictured.into_iter().find(|field| field.1 && usual.is_none()) {
            let message = format!("a `{}` has no picture; use the kind `sprite`", self.kind.name());
            return Err(Problem::new(message).at(field));
        } else if self.grid.is_some_and(|grid| grid.fract() != Vec2::ZERO) {
            return Err(Problem::new("must be whole numbers of columns and rows").at("grid"));
        }
        let rests =
            compiler.is_held() || matches!(self.kind, CardKind::Decal | CardKind::LightPulse);
        let grown = || (!rests).then(|| self.size.map(|size| size * 1.5));
        let card = Self {
            image: self.image.clone().or(usual.map(Name::new)),
            end_size: self.end_size.clone().or_else(grown),
            ..self.clone()
        };
        card.lasting(compiler, self.duration, self.lifetime_of)
    }
}

/// A random point of the ellipse with these radii.
pub(super) fn scattered(rng: &mut Rng, radii: PerAxis) -> Vec2 {
    Vec2::from_angle(rng.unit() * TAU as f32) * rng.unit().sqrt() * radii.0
}

fn ends<T: feel::describe::Bindable>(
    context: &mut Context,
    start: &Value<T>,
    end: Option<&Value<T>>,
) -> Option<[T; 2]> {
    let start = checked(context, start)?;
    Some([start.clone(), end.map_or(Some(start), |end| checked(context, end))?])
}

impl Spawns for Card {
    type Item = LiveCard;

    fn spawn(leaf: &Arc<Self>, context: &mut Context, life: Life) -> Option<Key> {
        let anchor = leaf.spot().anchor(context)?;
        let image = leaf.image.as_ref().map(|name| image_named(context, name));
        let image = image
            .map(|image| leaf.grid.map_or(image, |grid| image.grid(grid.x as u16, grid.y as u16)));
        let mut rng = context.rng().clone();
        let scale = 1.0 + leaf.variation * rng.between(-1.0, 1.0);
        let variant =
            rng.below(image.filter(|_| leaf.frames == 0).map_or(1, |image| image.frames()));
        let thrown = anchor.space.orient(ahead(context)) * anchor.axes.unit();
        let card = LiveCard {
            image,
            frame: leaf.frame.unwrap_or(variant),
            sizes: ends(context, &leaf.size, leaf.end_size.as_ref())?.map(|size| size * scale),
            widths: ends(context, &leaf.width, leaf.end_width.as_ref())?.map(|width| width * scale),
            colors: ends(context, &leaf.color, leaf.end_color.as_ref())?,
            alphas: ends(context, &leaf.alpha, Some(&leaf.end_alpha))?,
            rotation: checked(context, &leaf.rotation)?.draw(&mut rng),
            spin: checked(context, &leaf.spin)?.draw(&mut rng),
            start: anchor.axes.map(scattered(&mut rng, leaf.scatter)),
            velocity: anchor.axes.map(checked(context, &leaf.velocity)?)
                + thrown * checked(context, &leaf.speed)?.draw(&mut rng),
            phase: rng.unit(),
            warp: checked(context, &leaf.distortion_strength)?,
            leaf: leaf.clone(),
        };
        add(context, life, anchor, card)
    }
}

/// A live card. Each pair is a value at the start and at the end.
pub(super) struct LiveCard {
    leaf: Arc<Card>,
    image: Option<Image>,
    frame: u32,
    sizes: [f32; 2],
    widths: [f32; 2],
    colors: [Rgba; 2],
    alphas: [f32; 2],
    rotation: f32,
    spin: f32,
    /// From the anchor, in the world.
    start: Vec2,
    velocity: Vec2,
    phase: f32,
    warp: f32,
}

impl Visual for LiveCard {
    fn pool(visuals: &mut Visuals) -> &mut Pool<Self> {
        &mut visuals.cards
    }
}

/// A card at one moment.
struct Moment {
    center: Vec2,
    /// Its whole width and height, in the world.
    axes: Axes,
    /// A streak's or a ring's, in the world.
    width: f32,
    color: Rgba,
    core: f32,
}

impl LiveCard {
    pub fn distorts(&self) -> bool {
        self.leaf.distortion.is_some()
    }

    fn opacity(&self, life: &Life) -> f32 {
        let (leaf, progress) = (&*self.leaf, life.progress());
        life.held.map_or_else(
            || {
                let appeared = if progress < leaf.fade_in { progress / leaf.fade_in } else { 1.0 };
                appeared * lerp(self.alphas[0], self.alphas[1], leaf.alpha_easing.at(progress))
            },
            |amount| self.alphas[0] * amount,
        )
    }

    fn frame(&self, life: &Life) -> u32 {
        let frames = f64::from(match (self.leaf.frames, self.image) {
            (Card::ALL_FRAMES, Some(image)) => image.frames(),
            (frames, _) => frames,
        });
        let played = match life.held {
            Some(_) => (life.age / f64::from(self.leaf.duration)).fract() * frames,
            None => (f64::from(life.progress()) * frames).min(frames - 1.0),
        };
        self.frame.wrapping_add(played as u32)
    }

    pub fn draw(&self, life: &Life, brush: &mut Brush) {
        let leaf = &*self.leaf;
        let progress = life.held.unwrap_or(life.progress());
        let grown = leaf.size_easing.at(progress);
        let turns = life.age * f64::from(leaf.throb_rate) + f64::from(self.phase);
        let waver = leaf.throb * (turns * TAU).sin() as f32;
        let scale = life.intensity.sqrt();
        let mut size = lerp(self.sizes[0], self.sizes[1], grown).max(0.0) * scale * (1.0 + waver);
        let mut opacity = self.opacity(life)
            * life.intensity.min(1.0)
            * (1.0 + waver - leaf.throb).max(0.0).sqrt();
        if leaf.kind == CardKind::LightPulse && life.held.is_none() {
            let swell = (std::f32::consts::PI * progress.sqrt()).sin();
            (size, opacity) = (size * lerp(0.6, 1.0, swell), opacity * swell);
        }
        let age = life.age as f32;
        let travelled =
            if leaf.drag > 0.0 { -(-leaf.drag * age).exp_m1() / leaf.drag } else { age };
        let angle = self.rotation + (life.age * f64::from(self.spin) % TAU) as f32;
        let stretch = leaf.stretch.0.lerp(leaf.end_stretch.unwrap_or(leaf.stretch).0, grown);
        let width = lerp(self.widths[0], self.widths[1], grown).max(0.0) * scale;
        let extent = match (leaf.kind, self.image.map(|image| image.frame_pixels())) {
            (CardKind::Streak, _) => vec2(size, width),
            (_, Some(pixels)) => pixels / pixels.max_element() * size,
            _ => Vec2::splat(size),
        };
        let axes = brush.axes.turned(angle).scaled(extent * stretch).flattened(leaf.flatten);
        let position = brush.origin + self.start + self.velocity * travelled;
        let moment = Moment {
            center: brush.space.snapped(position) + axes.map(0.5 - leaf.pivot),
            axes,
            width: width * brush.axes.unit(),
            color: faded(self.colors[0].mix(self.colors[1], progress.clamp(0.0, 1.0)), opacity),
            core: leaf.core.unwrap_or(f32::from(leaf.kind == CardKind::Flash)),
        };
        let usual = if leaf.kind == CardKind::Decal { Blend::Alpha } else { Blend::Additive };
        brush.blend = leaf.blend.unwrap_or(usual);
        match (leaf.kind, self.image) {
            _ if size == 0.0 => {}
            (kind, Some(image)) => moment.picture(kind, image, self.frame(life), brush),
            (CardKind::Streak, None) => moment.streak(brush),
            (_, None) => moment.ring(brush),
        }
        if let Some(kind) = leaf.distortion {
            let radius = axes.x.length().max(axes.y.length()) / 2.0;
            brush.warp(kind, moment.center, radius, self.warp * opacity, life.age);
        }
    }
}

impl Moment {
    fn picture(&self, kind: CardKind, image: Image, frame: u32, brush: &mut Brush) {
        let mut layer = |scale: f32, color: Rgba| {
            let corners =
                self.axes.scaled(Vec2::splat(scale)).corners(self.center, Vec2::splat(0.5));
            brush.picture(image.texture, image.uv(frame), corners, color);
        };
        layer(1.0, self.color);
        if kind == CardKind::Flash {
            layer(0.8, self.color);
        }
        if self.core > 0.0 {
            layer(0.55, faded(heated(self.color, 1.0), self.core));
        }
    }

    fn streak(&self, brush: &mut Brush) {
        const STEPS: u32 = 12;
        let (center, width) = (brush.on_pixel(self.center), self.axes.y.length());
        let Some(across) = self.axes.y.try_normalize() else { return };
        brush.ribbon((0..=STEPS).map(|step| {
            let along = step as f32 / STEPS as f32;
            Rung {
                center: center + self.axes.x * (along - 0.5),
                across,
                width: width * 4.0 * along * (1.0 - along),
                color: self.color,
                core: heated(self.color, self.core),
            }
        }));
    }

    fn ring(&self, brush: &mut Brush) {
        let (center, Axes { x, y }) = (brush.on_pixel(self.center), self.axes);
        let extent = (x * x + y * y).powf(0.5);
        let is_upright = (x.x * x.y + y.x * y.y).abs() <= 1e-3 * extent.length_squared();
        let (width, core) = (brush.stroke(self.width), heated(self.color, self.core));
        if is_upright {
            let diameter = extent.max_element();
            let mut stroke = |width, color| {
                let ring = Shape::ring(center, diameter / 2.0, width, color);
                brush.shape(Shape { scale: extent / diameter, ..ring });
            };
            stroke(width, self.color);
            if self.core > 0.0 {
                stroke(width * 0.4, core);
            }
            return;
        }
        // A shape stretches only along the world's axes, so a tilted ellipse is a ribbon.
        const STEPS: u32 = 64;
        brush.ribbon((0..=STEPS).map(|step| {
            let way = Vec2::from_angle(TAU as f32 * step as f32 / STEPS as f32);
            let across = self.axes.map(way.perp()).perp().normalize_or_zero();
            Rung {
                center: center + self.axes.map(way) / 2.0,
                across,
                width,
                color: self.color,
                core,
            }
        }));
    }
}

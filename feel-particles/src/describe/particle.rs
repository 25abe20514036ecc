//! One type of particle: how it is launched, how it flies and how it looks.

use std::f32::consts::TAU;

use feel::describe::Limits;
use feel::{Interval, Name, PerAxis, Rgba, Vec2, choice, record};
use feel_render::draw::Blend;

use super::{
    Area, Attract, Frames, Height, OneOrMore, Orbit, OverLife, ParticleKind, Sway, Turbulence,
};

const DRAG: Limits = Limits::between(-32.0, 1000.0);

record! {
    /// One type of particle. Each particle draws its own value from every range, at birth.
    ///
    /// Life, speed, spread, gravity, drag, size, spin, image, colours, curves, blending and
    /// collision come from the `kind` unless they are given.
    pub fn particle() -> Particle {
        /// A ready-made look and behaviour, which the other fields adjust.
        kind: ParticleKind = ParticleKind::Plain,
        /// Its share of the emitter's births, against the other types' weights.
        weight: f32 = 1.0 => Limits::POSITIVE,
        /// Seconds that it lasts. In an ambient emitter, the default is until it leaves the view.
        life: Option<Interval> = None => Limits::NON_NEGATIVE,

        /// The region that it is born in.
        area: Area = Area::Point,
        /// Pixels from the emitter to the centre of the `area`.
        offset: Vec2 = Vec2::ZERO,
        /// The middle of the cone that it is launched in. The default is the play's direction.
        direction: Option<Vec2> = None,
        /// Radians that the cone is raised by, whether it points left or right.
        tilt: f32 = 0.0 => Limits::between(-TAU, TAU),
        /// Radians across the whole cone: 0 is a jet, and 6.28 or more is every way.
        spread: Option<f32> = None => Limits::NON_NEGATIVE,
        /// Pixels a second along the cone.
        speed: Option<Interval> = None,
        /// Pixels a second away from the centre of the `area`, added at birth. Negative implodes.
        outward: Interval = 0.0,
        /// Pixels a second added at birth.
        velocity: Vec2 = Vec2::ZERO,
        /// Up to this many pixels a second, either way on each axis, added at birth.
        jitter: PerAxis = 0.0 => Limits::NON_NEGATIVE,
        /// The share of the emitter's velocity, or of the parent particle's, added at birth.
        inherit: f32 = 0.0,

        /// Pixels a second squared. Positive y falls.
        gravity: Option<Vec2> = None,
        /// How quickly it slows: its speed falls to 37% in `1 / drag` seconds. Negative speeds up.
        drag: Option<f32> = None => DRAG,
        /// Pixels a second squared away from where the emitter was at its birth.
        radial: Interval = 0.0,
        /// Pixels a second squared clockwise around where the emitter was at its birth.
        tangential: Interval = 0.0,
        /// A swirling wind.
        turbulence: Option<Turbulence> = None,
        /// A target to home on.
        attract: Option<Attract> = None,
        /// Sine waves that add up, for leaves, snow and bubbles.
        sways: Vec<Sway> = Vec::new(),
        /// A circle or spiral around its flight.
        orbit: Option<Orbit> = None,
        /// Height above the ground, for top-down games. The kind's gravity then does not apply.
        height: Option<Height> = None,

        /// What it does when it meets the game's collider or, with a `height`, the ground.
        collision: Option<Collision> = None,
        /// The share of its speed into a surface that it bounces back with.
        bounce: Option<f32> = None => Limits::UNIT,
        /// The share of its speed along a surface that it loses at each touch, and in each 60th
        /// of a second of sliding. The default is 0.2 with the collision `bounce`, and otherwise 0.
        friction: Option<f32> = None => Limits::UNIT,
        /// Pixels that its centre keeps from surfaces.
        radius: f32 = 0.0 => Limits::NON_NEGATIVE,
        /// Whether it turns into a stain where it lands on a floor.
        decal: Option<bool> = None,
        /// The name of an emitter that bursts where it strikes a surface, aimed away from it.
        on_impact: Option<Name> = None,
        /// The name of an emitter that bursts where its life ends or it arrives, aimed as it flew.
        on_death: Option<Name> = None,

        /// An image such as `builtin:leaf`, or several for each particle to pick from.
        image: Option<OneOrMore<Name>> = None,
        /// Plays the image as a flipbook.
        frames: Option<Frames> = None,
        /// Pixels across at birth.
        size: Option<Interval> = None => Limits::NON_NEGATIVE,
        /// Pixels across at death. The default keeps the size.
        end_size: Option<Interval> = None => Limits::NON_NEGATIVE,
        /// Multiplies the size over the life.
        size_curve: Option<OverLife<f32>> = None => Limits::NON_NEGATIVE,
        /// Makes `size` and `end_size` multiples of the image's own width, and not pixels.
        native_size: bool = false,
        /// Multiplies the width alone.
        aspect: f32 = 1.0 => Limits::POSITIVE,
        /// Radians clockwise at birth.
        rotation: Option<Interval> = None,
        /// Radians clockwise at death, in place of `spin`.
        end_rotation: Option<Interval> = None,
        /// Radians a second, clockwise.
        spin: Option<Interval> = None,
        /// How quickly the spin slows, as `drag` does for speed.
        spin_drag: f32 = 0.0 => DRAG,
        /// Turns the image's right edge to where it is going. `rotation` adds to that.
        align: Option<bool> = None,
        /// Lengthens it by the way that it flies in this many seconds, and aligns it.
        stretch: Option<f32> = None => Limits::NON_NEGATIVE,
        /// Multiplies the image.
        color: Option<Rgba> = None,
        /// Multiplies the colour over the life.
        gradient: Option<OverLife<Rgba>> = None,
        /// Colours for each particle to pick one from, which multiplies its own.
        palette: Vec<Rgba> = Vec::new(),
        /// How far each part of the colour may stray, either way, at birth.
        color_variance: Option<Rgba> = None,
        /// How far it may stray at death. The default keeps what it had at birth.
        end_color_variance: Option<Rgba> = None,
        /// Multiplies the opacity over the life. `[1]` never fades.
        alpha_curve: Option<OverLife<f32>> = None => Limits::UNIT,
        /// How it mixes with what is behind it.
        blend: Option<Blend> = None,
        /// How it faces the viewer.
        mode: ParticleMode = ParticleMode::Billboard,
    }
}

choice! {
    /// What a particle does at a surface. A floor faces up, within 45 degrees; the rest are walls.
    pub enum Collision {
        /// It flies through everything.
        None = "none",
        /// It slides along floors, and flies through walls.
        Floor = "floor",
        /// It slides along walls, and falls through floors.
        Wall = "wall",
        /// It bounces off both.
        Bounce = "bounce",
        /// It vanishes at either.
        Despawn = "despawn",
    }
}

choice! {
    /// How a particle faces the viewer.
    pub enum ParticleMode {
        /// In the world, facing the camera.
        Billboard = "billboard",
        /// Over the world, in window pixels, as is the position that it is emitted at.
        Screen = "screen",
        /// Standing upright, like a flame or a beam. Its rotation turns it about the upright
        /// axis, so a spinning coin narrows and widens.
        Axis = "axis",
        /// Lying flat, as seen from a slant: half as tall as it is wide.
        Floor = "floor",
    }
}

//! The three kinds of trail.

use std::sync::Arc;

use feel::describe::{
    Checker, Field, IntoField, Json, Kind, Limits, Reader, choose, decimal, marker,
};
use feel::nodes::state;
use feel::{Compiler, Context, Leaf, Name, Plan, Player, Problem, Rgba, Target, Value, Vec2, leaf};

use super::path::Path;
use super::{Look, Sampling, Trail};
use crate::draw::{Blend, Distortion};
use crate::visuals::anchor::{Anchor, Follow};
use crate::visuals::pool::{Key, Life};
use crate::visuals::service::Visuals;
use crate::visuals::spawn::{LifetimeOf, Spawns, Spot, add, ahead, checked, visual};

const POINTS: Limits = Limits::between(2.0, Path::MOST_POINTS as f32);

/// How long a trail records.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrailDuration {
    /// For this many seconds.
    Seconds(f32),
    /// `"held"`: until the playback is released.
    Held,
}

impl Field for TrailDuration {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Number, Kind::Choice(vec!["held"])])
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        if json.is_string() {
            choose(json, &[("held", Self::Held)])
        } else {
            f32::read(json, reader).map(Self::Seconds)
        }
    }

    fn write(&self) -> Result<Json, Problem> {
        match self {
            Self::Seconds(seconds) => seconds.write(),
            Self::Held => Ok("held".into()),
        }
    }

    fn check(&self, limits: Limits, _: &mut Checker) -> Result<(), Problem> {
        if let Self::Seconds(seconds) = self { limits.check(*seconds) } else { Ok(()) }
    }
}

impl IntoField<TrailDuration, marker::Same> for TrailDuration {
    fn into_field(self) -> Self {
        self
    }
}

impl IntoField<TrailDuration, marker::Same> for f32 {
    fn into_field(self) -> TrailDuration {
        TrailDuration::Seconds(self)
    }
}

impl TrailDuration {
    /// Lowers a trail that records for this long, and then fades for `tail` seconds.
    fn lower<L: Spawns + Leaf>(
        self,
        leaf: &L,
        compiler: &mut Compiler,
        tail: f32,
        lifetime_of: LifetimeOf,
    ) -> Result<Plan, Problem> {
        match self {
            Self::Seconds(seconds) => {
                leaf.lasting(compiler, (decimal(seconds) + decimal(tail)) as f32, lifetime_of)
            }
            Self::Held if compiler.is_held() => leaf.lasting(compiler, 0.0, lifetime_of),
            Self::Held => state(leaf.clone()).release(tail).lower(compiler),
        }
    }
}

visual! {
    /// A ribbon along the way that the owner has come. A `teleport` breaks it.
    pub fn motion_trail() -> MotionTrail in Particles
    [offset Vec2::ZERO, facing false, follow true, layer "behind", lifetime_of Cue] {
        /// Seconds that it records, or `"held"` until release. The node lasts `lifetime` longer.
        duration: TrailDuration = 0.35 => Limits::NON_NEGATIVE,
        /// Seconds that each point shows. Longer makes a longer tail.
        lifetime: f32 = 0.2 => Limits::POSITIVE,
        /// Seconds between points.
        sample_interval: f32 = 1.0 / 60.0 => Limits::POSITIVE,
        /// A point nearer than this many pixels to the one before is skipped.
        min_distance: f32 = 2.0 => Limits::NON_NEGATIVE,
        /// The most points. Past it the oldest goes.
        max_points: u32 = 32 => POINTS,
        /// Pixels across at its head.
        width: Value<f32> = 4.0 => Limits::POSITIVE,
        /// Narrows to a point at its tail.
        taper: bool = true,
        /// Its colour.
        color: Value<Rgba> = 0xffffff,
        /// Its opacity at its head.
        alpha: Value<f32> = 0.65 => Limits::UNIT,
        /// Adds a white middle and a halo.
        glow: f32 = 0.0 => Limits::between(0.0, 2.0),
        /// How it is laid over what is behind it.
        blend: Blend = Blend::Alpha,
    }
}

visual! {
    /// A ribbon behind a head that flies straight, such as a tracer or a bolt.
    pub fn ribbon_trail() -> RibbonTrail in Particles
    [offset Vec2::ZERO, facing false, follow false, layer "effects", lifetime_of Cue] {
        /// Seconds from start to end.
        duration: f32 = 0.3 => Limits::NON_NEGATIVE,
        /// Pixels a second along the play's direction.
        speed: Value<f32> = 520.0,
        /// Pixels a second, on top of `speed`.
        velocity: Value<Vec2> = Vec2::ZERO,
        /// Seconds between points.
        spacing: f32 = 0.02 => Limits::POSITIVE,
        /// The points that are kept. More make a longer tail.
        max_points: u32 = 8 => POINTS,
        /// Pixels across at its head.
        width: Value<f32> = 6.0 => Limits::NON_NEGATIVE,
        /// Its colour.
        color: Value<Rgba> = 0xffffff,
        /// Adds a white middle and a halo.
        glow: f32 = 0.6 => Limits::between(0.0, 2.0),
        /// How it is laid over what is behind it.
        blend: Blend = Blend::Alpha,
        /// Also warps the background around its head.
        distortion: Option<Distortion> = None,
    }
}

const BLADE_WIDTH: f32 = 14.0;
const BLADE_COLOR: Rgba = Rgba([0.55, 0.85, 1.0, 1.0]);
const BLADE_SECONDS: f32 = 0.3;

leaf! {
    /// A glowing ribbon behind a socket of the owner, which stays round on the fastest swing.
    pub fn weapon_trail() -> WeaponTrail in Particles {
        /// The socket to follow.
        socket: Name = "tip",
        /// Seconds that it records, or `"held"` until release. The node lasts `fade` longer.
        duration: TrailDuration = BLADE_SECONDS => Limits::NON_NEGATIVE,
        /// Pixels across at its head.
        width: Value<f32> = BLADE_WIDTH => Limits::POSITIVE,
        /// Its colour.
        color: Value<Rgba> = BLADE_COLOR,
        /// Adds a white middle and a halo. It is held between 0 and 2.
        glow: f32 = 0.6,
        /// Seconds that each point shows. It is held between 0.01 and 1.
        fade: f32 = 0.14,
        /// The layer to draw on. `behind` is just behind the owner's sprite.
        layer: Name = "effects",
        /// Whether it goes with its cue, or plays out when that is stopped.
        lifetime_of: LifetimeOf = LifetimeOf::Cue,
    }
}

impl Trail {
    /// A trail that records until only its tail's worth of `life` is left.
    fn new(look: Look, path: Path, sampling: Sampling, life: &Life) -> Self {
        let until = life.span - f64::from(look.lifetime);
        let (velocity, seen, awaited) = Default::default();
        Self { look, path, sampling, until, velocity, seen, teleports: 0, awaited }
    }

    /// Gives it its first point, where its anchor was at the moment that the hook stands for.
    fn begun(mut self, anchor: &Anchor, context: &Context) -> Self {
        let mut start = anchor.position;
        if let Some((follow, owner)) = anchor.follow.zip(context.play().owner()) {
            if !context.is_placed(follow.slot.into()) {
                return self;
            }
            let step = context.time().dt_on(context.clock(), owner) as f32;
            if step > 0.0 {
                start -= context.motion_of(follow.slot.into()) * (context.late() / step).min(1.0);
            }
            self.teleports = context.teleports(follow.slot.into());
        }
        self.path.begin(start, 0.0);
        self.seen = Some((start, 0.0));
        self
    }
}

impl Leaf for MotionTrail {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        self.duration.lower(self, compiler, self.lifetime, self.lifetime_of)
    }
}

impl Spawns for MotionTrail {
    type Item = Trail;

    fn spawn(leaf: &Arc<Self>, context: &mut Context, life: Life) -> Option<Key> {
        let anchor = leaf.anchor(context)?;
        let look = Look {
            lifetime: leaf.lifetime,
            width: checked(context, &leaf.width)?,
            taper: leaf.taper,
            color: checked(context, &leaf.color)?,
            alpha: checked(context, &leaf.alpha)?,
            glow: leaf.glow,
            blend: leaf.blend,
            distortion: None,
        };
        let path = Path::new(leaf.max_points as usize, leaf.min_distance * anchor.axes.unit());
        let trail = Trail::new(look, path, Sampling::Every(leaf.sample_interval.into()), &life);
        add(context, life, anchor, trail.begun(&anchor, context))
    }

    const STEERS: bool = true;

    fn steer(&self, key: Key, context: &mut Context) {
        if let Some(Value::Computed(_)) = self.position
            && let Some(anchor) = self.anchor(context)
            && let Some(visuals) = context.service::<Visuals>()
            && let Some(entry) = visuals.trails.get_mut(key)
        {
            entry.anchor.position = anchor.position;
        }
    }
}

impl MotionTrail {
    /// A position from a callback is asked for at each update, in place of following the owner.
    fn anchor(&self, context: &mut Context) -> Option<Anchor> {
        let follow = self.follow && !matches!(self.position, Some(Value::Computed(_)));
        Spot { follow, ..self.spot() }.anchor(context)
    }
}

impl Leaf for RibbonTrail {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        self.timed(compiler, self.duration, self.lifetime_of)
    }
}

impl Spawns for RibbonTrail {
    type Item = Trail;

    fn spawn(leaf: &Arc<Self>, context: &mut Context, life: Life) -> Option<Key> {
        let anchor = leaf.spot().anchor(context)?;
        let look = Look {
            lifetime: leaf.spacing * (leaf.max_points - 1) as f32,
            width: checked(context, &leaf.width)?,
            taper: true,
            color: checked(context, &leaf.color)?,
            alpha: 1.5,
            glow: leaf.glow,
            blend: leaf.blend,
            distortion: leaf.distortion,
        };
        let thrown = anchor.space.orient(ahead(context)) * anchor.axes.unit();
        let velocity = anchor.axes.map(checked(context, &leaf.velocity)?)
            + thrown * checked(context, &leaf.speed)?;
        let path = Path::new(leaf.max_points as usize, 0.0);
        let trail = Trail::new(look, path, Sampling::Every(leaf.spacing.into()), &life);
        add(
            context,
            life,
            anchor,
            Trail { velocity, until: life.span, ..trail }.begun(&anchor, context),
        )
    }
}

impl WeaponTrail {
    fn tail(&self) -> f32 {
        self.fade.clamp(0.01, 1.0)
    }

    fn trail(&self, width: f32, color: Rgba, unit: f32, life: &Life) -> Trail {
        let look = Look {
            lifetime: self.tail(),
            width,
            taper: true,
            color,
            alpha: 1.8,
            glow: self.glow.clamp(0.0, 2.0),
            blend: Blend::Alpha,
            distortion: None,
        };
        let trail =
            Trail::new(look, Path::new(Path::MOST_POINTS, unit), Sampling::EachUpdate, life);
        Trail { awaited: Some(self.socket.clone()), ..trail }
    }
}

impl Leaf for WeaponTrail {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        self.duration.lower(self, compiler, self.tail(), self.lifetime_of)
    }
}

impl Spawns for WeaponTrail {
    type Item = Trail;

    fn spawn(leaf: &Arc<Self>, context: &mut Context, life: Life) -> Option<Key> {
        let target = context.target(&feel::Role::Owner)?;
        let (slot, offset, layer) = (context.slot(target)?, &Value::Fixed(Vec2::ZERO), &leaf.layer);
        // The socket may first be set later in this frame, so it is not looked for yet.
        let spot =
            Spot { position: None, offset, facing: false, follow: false, socket: None, layer };
        let follow = Some(Follow { slot, socket: Some(leaf.socket.id()), offset: Vec2::ZERO });
        let anchor = Anchor { follow, ..spot.anchor(context)? };
        let (width, color) = (checked(context, &leaf.width)?, checked(context, &leaf.color)?);
        let trail = leaf.trail(width, color, anchor.axes.unit(), &life);
        add(context, life, anchor, trail)
    }
}

/// Starts a weapon trail in the default style, for a frame event.
pub(in crate::visuals) fn start_on_socket(player: &mut Player, target: Target, socket: &Name) {
    let Some(slot) = player.slot(target) else { return };
    let leaf = weapon_trail().socket(socket.clone());
    let life = Life::begin(player, Some((target, slot)), (BLADE_SECONDS + leaf.tail()).into());
    let anchor = Anchor::on(player, slot, Some(socket.id()), Vec2::X);
    let mut trail = leaf.trail(BLADE_WIDTH, BLADE_COLOR, anchor.axes.unit(), &life);
    trail.sample(&anchor, 0.0, player);
    if let Some(visuals) = player.service_mut::<Visuals>() {
        visuals.trails.insert(life, anchor, trail);
    }
}

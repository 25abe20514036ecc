//! What the spawning leaves share: their placing fields, and the tie between a run and its visual.

use std::sync::Arc;

use feel::describe::{Bindable, Limits, decimal};
use feel::{Behavior, Compiler, Context, Name, NameId, Plan, Problem, Space, Value, Vec2, choice};

use super::anchor::{Anchor, Axes, Follow};
use super::animation::Rigs;
use super::pool::{Entry, Key, Life};
use super::service::{Visual, Visuals};
use crate::draw::Layer;

choice! {
    /// What ends a spawned visual.
    pub enum LifetimeOf {
        /// It goes when its leaf ends, however that happens.
        Cue = "cue",
        /// It plays out even if the cue is stopped or the owner is removed.
        Own = "own",
    }
}

/// Declares a [`leaf!`](feel::leaf) with the fields that say where its visual goes. Their defaults
/// come before its own fields.
macro_rules! visual {
    (
        $(#[$($doc:tt)*])*
        pub fn $builder:ident $required:tt -> $name:ident in $category:ident
        [offset $offset:expr, facing $facing:expr, follow $follow:expr, layer $layer:expr $(, lifetime_of $lifetime:ident)?]
        { $($fields:tt)* }
    ) => {
        feel::leaf! {
            $(#[$($doc)*])*
            pub fn $builder $required -> $name in $category {
                $($fields)*
                /// A point of the world. The default is the play's, or else the owner's.
                position: Option<feel::Value<feel::Vec2>> = None,
                /// Pixels from the position.
                offset: feel::Value<feel::Vec2> = $offset,
                /// Takes +x to mean the play's direction, and keeps up upward when that is leftward.
                facing: bool = $facing,
                /// Moves with the owner and its pose.
                follow: bool = $follow,
                /// A socket of the owner to start from, in place of the position.
                socket: Option<feel::Name> = None,
                /// The layer to draw on. `behind` is just behind the owner's sprite.
                layer: feel::Name = $layer,
                $(
                    /// Whether it goes with its cue, or plays out when that is stopped.
                    lifetime_of: $crate::visuals::spawn::LifetimeOf =
                        $crate::visuals::spawn::LifetimeOf::$lifetime,
                )?
            }
        }

        impl $name {
            fn spot(&self) -> $crate::visuals::spawn::Spot<'_> {
                $crate::visuals::spawn::Spot {
                    position: self.position.as_ref(),
                    offset: &self.offset,
                    facing: self.facing,
                    follow: self.follow,
                    socket: self.socket.as_ref(),
                    layer: &self.layer,
                }
            }

            /// The same leaf, placed as another is.
            #[allow(dead_code, reason = "only the leaves that others are made of use it")]
            fn placed(self, spot: $crate::visuals::spawn::Spot<'_>) -> Self {
                Self {
                    position: spot.position.cloned(),
                    offset: spot.offset.clone(),
                    facing: spot.facing,
                    follow: spot.follow,
                    socket: spot.socket.cloned(),
                    layer: spot.layer.clone(),
                    ..self
                }
            }
        }
    };
}

pub(super) use visual;

/// A leaf's placing fields.
pub(super) struct Spot<'a> {
    pub position: Option<&'a Value<Vec2>>,
    pub offset: &'a Value<Vec2>,
    pub facing: bool,
    pub follow: bool,
    pub socket: Option<&'a Name>,
    pub layer: &'a Name,
}

impl Spot<'_> {
    /// Where the visual of this run goes. `None` if a callback failed.
    pub fn anchor(&self, context: &mut Context) -> Option<Anchor> {
        let layer = layer_named(self.layer, context.owner_slot());
        let space = if layer.is_screen_space() { Space::PIXELS } else { context.space() };
        let unit = context.unit() * (space.unit() / context.space().unit());
        let axes = Axes::aimed(if self.facing { ahead(context) } else { Vec2::X }, unit, &space);
        let offset = axes.map(checked(context, self.offset)?);
        let given = match self.position {
            Some(position) => checked(context, position)?,
            None => context.play().position(),
        };
        let mut anchor = Anchor { position: given + offset, follow: None, axes, layer, space };
        let Some(slot) = context.owner_slot() else { return Some(anchor) };
        let owner = context.position_of(slot.into())?;
        let socket = self.socket.and_then(|name| Some((name.id(), socket(context, name, owner)?)));
        if let Some((_, point)) = socket {
            anchor.position = point + offset;
        }
        if self.follow {
            // An owner that has yet to be placed will turn out to be where the play said.
            let owner = if context.is_placed(slot.into()) { owner } else { given };
            let offset = anchor.position - socket.map_or(owner, |socket| socket.1);
            anchor.follow = Some(Follow { slot, socket: socket.map(|socket| socket.0), offset });
            anchor.position += context.pose_of(slot.into()).offset;
        }
        Some(anchor)
    }
}

fn socket(context: &mut Context, name: &Name, owner: Vec2) -> Option<Vec2> {
    let (slot, space) = (context.owner_slot()?, context.space());
    let point = context.service::<Rigs>()?.socket(slot, name.id(), owner, &space);
    if point.is_none() {
        context.report_once(("socket", name), || format!("the owner has no socket `{name}`"));
    }
    point
}

/// The layer of this name, where `behind` means behind the sprite in `slot`.
pub(super) fn layer_named(name: &Name, slot: Option<feel::Slot>) -> Layer {
    const BEHIND: NameId = NameId::ascii("behind");
    match name.id() {
        BEHIND => slot.map_or(Layer::UNDER, Layer::behind),
        name => Layer::new(name),
    }
}

/// The play's direction in the authored axes, or +x if it has none.
pub(super) fn ahead(context: &Context) -> Vec2 {
    context.play().direction().try_normalize().unwrap_or(Vec2::X)
}

/// A field's value for this play. A callback that gives an unfit one stops the playback.
pub(super) fn checked<T: Bindable>(context: &mut Context, value: &Value<T>) -> Option<T> {
    context.checked(value, Limits::ANY)
}

/// An endless life that this hook begins, on the cue's clock as the world sees it.
pub(super) fn worldly_life(context: &Context) -> Life {
    let (age, clock, intensity) =
        (context.late().into(), context.clock(), context.play().intensity());
    Life { age, clock, intensity, ..Life::endless(context.time().updates()) }
}

/// An endless life that keeps time with this playback. `None` in a play that takes no time.
pub(super) fn life(context: &Context) -> Option<Life> {
    let speed = Some(f64::from(context.stretch()).recip()).filter(|speed| speed.is_finite())?;
    let (life, owner) = (worldly_life(context), context.play().owner().zip(context.owner_slot()));
    Some(Life { age: life.age * speed, speed, owner, ..life })
}

/// A leaf that spawns one visual in each run.
pub(super) trait Spawns: Clone + Send + Sync + 'static {
    type Item: Visual;

    /// Whether it has a [`steer`](Self::steer).
    const STEERS: bool = false;

    /// Spawns it, with this life.
    fn spawn(leaf: &Arc<Self>, context: &mut Context, life: Life) -> Option<Key>;

    /// The run has been updated.
    fn steer(&self, _key: Key, _context: &mut Context) {}

    /// Spawns for `seconds`. It is an error inside a `state`.
    fn timed(
        &self,
        compiler: &mut Compiler,
        seconds: f32,
        of: LifetimeOf,
    ) -> Result<Plan, Problem> {
        let (leaf, span) = (Arc::new(self.clone()), Some(decimal(seconds)));
        compiler.timed(seconds, Arc::new(Spawner { leaf, span, lifetime_of: of }))
    }

    /// Spawns for `seconds`, or for as long as a `state` holds it.
    fn lasting(
        &self,
        compiler: &mut Compiler,
        seconds: f32,
        of: LifetimeOf,
    ) -> Result<Plan, Problem> {
        if !compiler.is_held() {
            return self.timed(compiler, seconds, of);
        }
        let leaf = Arc::new(self.clone());
        Ok(compiler.held(Arc::new(Spawner { leaf, span: None, lifetime_of: of })))
    }
}

/// Adds a visual to its pool.
pub(super) fn add<T: Visual>(
    context: &mut Context,
    life: Life,
    anchor: Anchor,
    item: T,
) -> Option<Key> {
    T::pool(context.service::<Visuals>()?).insert(life, anchor, item)
}

struct Spawner<L> {
    leaf: Arc<L>,
    /// `None` if it is held.
    span: Option<f64>,
    lifetime_of: LifetimeOf,
}

struct Run {
    key: Option<Key>,
    /// Authored seconds since the leaf began.
    elapsed: f64,
}

impl Run {
    fn entry<'a, T: Visual>(&self, context: &'a mut Context) -> Option<&'a mut Entry<T>> {
        T::pool(context.service::<Visuals>()?).get_mut(self.key?)
    }
}

impl<L> Spawner<L> {
    fn drives(&self) -> bool {
        self.lifetime_of == LifetimeOf::Cue || self.span.is_none()
    }
}

impl<L: Spawns> Behavior for Spawner<L> {
    type State = Run;

    fn start(&self, context: &mut Context) -> Run {
        let (span, held) = self.span.map_or((f64::INFINITY, Some(0.0)), |span| (span, None));
        let life =
            life(context).map(|life| Life { span, held, ..life }).filter(|life| !life.is_over());
        let life = life.map(|life| Life { is_driven: self.drives(), ..life });
        Run { key: life.and_then(|life| L::spawn(&self.leaf, context, life)), elapsed: 0.0 }
    }

    fn needs_updates(&self) -> bool {
        L::STEERS || self.drives()
    }

    fn update(&self, run: &mut Run, context: &mut Context, progress: f32, dt: f32) {
        let Some(key) = run.key else { return };
        if L::STEERS {
            self.leaf.steer(key, context);
        }
        if !self.drives() {
            return;
        }
        run.elapsed += f64::from(dt);
        let intensity = context.play().intensity();
        if let Some(Entry { life, .. }) = run.entry::<L::Item>(context) {
            (life.held, life.intensity) = (life.held.and(Some(progress)), intensity);
            let span = self.span.filter(|_| L::Item::RUNS_BACKWARDS);
            life.age = span.map_or(run.elapsed, |span| span * f64::from(progress));
        }
    }

    fn release(&self, run: &mut Run, context: &mut Context) {
        if self.span.is_none()
            && let Some(entry) = run.entry::<L::Item>(context)
        {
            entry.item.let_go(&mut entry.life);
        }
    }

    fn finish(&self, mut run: Run, context: &mut Context, cancelled: bool) {
        self.release(&mut run, context);
        let (late, update) = (f64::from(context.late()), context.time().updates());
        let (Some(key), Some(visuals)) = (run.key, context.service::<Visuals>()) else { return };
        let plays_out =
            if cancelled { self.lifetime_of == LifetimeOf::Own } else { self.span.is_none() };
        let pool = L::Item::pool(visuals);
        match pool.get_mut(key) {
            Some(Entry { life, .. }) if plays_out && life.span.is_finite() => {
                if std::mem::take(&mut life.is_driven) {
                    (life.age, life.as_of) = (life.age + late * life.speed, update);
                }
            }
            _ => _ = pool.remove(key),
        }
    }
}

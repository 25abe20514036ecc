//! An envelope on a property: what nearly every visual leaf lowers to.

use std::any::Any;
use std::sync::Arc;

use glam::{Vec2, vec2};

use super::{Action, Compiler, Hold, Hooked, OPEN, Plan, Route, Shape};
use crate::curve::table::{Curve, Formula, Tables};
use crate::curve::wave::Wave;
use crate::describe::{Checker, Field, Limits, MAX_MAGNITUDE, Rgba, Value, decimal};
use crate::{Behavior, Context, Direction, Envelope, Name, Play, Problem, Role};

/// What a [`Drive`] changes. Below, `a` is its amount times the envelope's level and the intensity.
#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    /// Adds `a` pixels to the offset.
    Position,
    /// Adds `a.x` radians, clockwise on screen.
    Rotation,
    /// Multiplies the scale by `1 + a`. On a camera, x is the zoom.
    Scale,
    /// Multiplies each axis by `1 + a` and divides the other by the same, so that area is kept.
    Stretch,
    /// Multiplies the opacity by `1 + a.x`.
    Opacity,
    /// Hides the target while `a.x` is at least a half.
    Hidden,
    /// Gives a renderer the level `a.x` under this name. See [`Player::levels`](crate::Player::levels).
    Level(Name),
    /// Adds `a.x` to the game's number of this name.
    Number(Name),
    /// Adds `a` to the game's vector of this name.
    Vector(Name),
    /// Mixes the game's colour of this name toward the drive's, by `a.x`.
    Tint(Name),
}

impl Property {
    pub(crate) fn name(&self) -> Option<&Name> {
        match self {
            Self::Level(name) | Self::Number(name) | Self::Vector(name) | Self::Tint(name) => {
                Some(name)
            }
            _ => None,
        }
    }
}

/// An envelope on a property. Hand it to [`Compiler::drive`].
#[derive(Clone)]
pub struct Drive {
    /// What changes.
    pub property: Property,
    /// By how much, when the envelope is at 1.
    pub amount: Value<Vec2>,
    /// The level over time.
    pub envelope: Envelope,
    /// Whose property it is.
    pub target: Role,
    /// Takes the amount's x to lie along the play's direction, and mirrors it for leftward plays.
    pub facing: bool,
    /// Multiplies the amount by this unit vector. A shake's own `direction` does the same.
    pub line: Option<Direction>,
    /// Whether the playback's intensity multiplies the amount.
    pub uses_intensity: bool,
    /// It is no use unless it gets all the way, so the comfort scale does not weaken it, but at 0 hides it.
    pub arrives: bool,
    /// A colour for whoever reads the level.
    pub color: Option<Value<Rgba>>,
    /// A point for whoever reads the level, which is worked out once, as the drive starts.
    pub point: Option<fn(&Play) -> Option<Vec2>>,
    /// Anything else for whoever reads the level, such as the leaf itself.
    pub settings: Option<Arc<dyn Any + Send + Sync>>,
}

impl Drive {
    /// Drives the owner's `property` by `amount`.
    pub fn new(property: Property, amount: Value<Vec2>, envelope: Envelope) -> Self {
        Self {
            property,
            amount,
            envelope,
            target: Role::Owner,
            facing: false,
            line: None,
            uses_intensity: true,
            arrives: false,
            color: None,
            point: None,
            settings: None,
        }
    }

    /// Drives `target` in place of the owner.
    #[must_use]
    pub fn on(self, target: &Role) -> Self {
        Self { target: target.clone(), ..self }
    }

    /// Sets [`facing`](Self#structfield.facing).
    #[must_use]
    pub fn facing(self, facing: bool) -> Self {
        Self { facing, ..self }
    }

    pub(super) fn lower(mut self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        self.envelope.check(Limits::ANY, &mut Checker::default())?;
        if let Envelope::Shake(shake) = &self.envelope {
            self.line = shake.direction.clone().or(self.line);
        }
        let hold = compiler.hold().cloned();
        let seconds = if hold.is_some() { OPEN } else { decimal(self.envelope.duration()) };
        let own_easing = match (&hold, &self.envelope) {
            (Some(hold), _) => hold.attack_easing.is_custom() || hold.release_easing.is_custom(),
            (None, Envelope::Pulse(pulse)) => {
                pulse.attack_easing.is_custom() || pulse.release_easing.is_custom()
            }
            _ => false,
        };
        let tables = &mut *compiler.tables;
        // A closure can fail, so it runs as a hook and not while poses are read.
        let action = if own_easing {
            let behavior = Arc::new(OwnEasing(hold.is_none().then(|| self.envelope.clone())));
            let binding = Some(Binding::steered(self, tables, hold.is_some()));
            Action::Hooked(Box::new(Hooked { behavior, hold, binding }))
        } else if let Some(hold) = hold {
            let binding = Box::new(Binding::new(self, held_curves(&hold, tables), true));
            Action::HeldEnvelope { binding, release: hold.release }
        } else {
            let curve = own_curve(&self.envelope, tables);
            Action::Envelope(Box::new(Binding::new(self, vec![curve], false)))
        };
        Ok(compiler.action(seconds, action))
    }

    /// The amount for one play, in authored axes, before intensity and size.
    #[inline(never)]
    pub(crate) fn aimed(&self, play: &Play) -> Vec2 {
        let mut amount = self.amount.resolve(play);
        let two_axes =
            matches!(self.property, Property::Position | Property::Scale | Property::Vector(_));
        if self.facing {
            let ahead = play.direction();
            let side = if ahead.x < 0.0 { -1.0 } else { 1.0 };
            amount = match self.property {
                Property::Position | Property::Vector(_) => {
                    ahead * amount.x + ahead.perp() * side * amount.y
                }
                Property::Rotation | Property::Number(_) => amount * side,
                Property::Scale | Property::Stretch if ahead.y.abs() > ahead.x.abs() => {
                    vec2(amount.y, amount.x)
                }
                _ => amount,
            };
        }
        if let Some(line) = &self.line {
            let line = match line {
                Direction::Trigger => play.direction(),
                Direction::Given(vector) => vector.resolve(play).normalize_or_zero(),
            };
            amount *=
                if two_axes { line } else { Vec2::splat(if line.x < 0.0 { -1.0 } else { 1.0 }) };
        }
        amount
    }
}

fn own_curve(envelope: &Envelope, tables: &mut Tables) -> Curve {
    let formula = match envelope {
        Envelope::Pulse(pulse) => return tables.pulse(pulse),
        Envelope::Spring(spring) => {
            Formula::Damped { oscillations: spring.oscillations, decay: spring.decay }
        }
        Envelope::Shake(shake) => Formula::Damped { oscillations: 0.0, decay: shake.decay },
        Envelope::Square(_) | Envelope::Keyframes(_) => Formula::ONE,
    };
    tables.curve(formula, envelope.duration())
}

fn held_curves(hold: &Hold, tables: &mut Tables) -> Vec<Curve> {
    vec![
        tables.curve(Formula::Ease(hold.attack_easing.clone()), hold.attack as f32),
        tables.curve(Formula::Fall(hold.release_easing.clone()), hold.release as f32),
    ]
}

/// Follows a pulse with a closure in it or, with `None`, a state's amount.
struct OwnEasing(Option<Envelope>);

impl Behavior for OwnEasing {
    type State = ();

    fn start(&self, _: &mut Context) {}

    fn update(&self, (): &mut (), context: &mut Context, progress: f32, _: f32) {
        let level =
            if let Some(Envelope::Pulse(pulse)) = &self.0 { pulse.at(progress) } else { progress };
        context.set_amount(Vec2::splat(level));
    }
}

/// A compiled [`Drive`].
pub(crate) struct Binding {
    /// The amount, if it is the same for every play.
    pub fixed: Option<Vec2>,
    /// Where the library keeps its first shape. A held one has its release in the second.
    pub shape_ids: [u32; 2],
    pub route: Route,
    pub drive: Drive,
    /// Waiting for the library to take them.
    pub shapes: Vec<Shape>,
}

impl Binding {
    /// One whose amount the leaf's hooks set.
    pub(super) fn steered(drive: Drive, tables: &mut Tables, held: bool) -> Self {
        Self::new(drive, vec![tables.curve(Formula::ONE, 0.0)], held)
    }

    fn new(drive: Drive, curves: Vec<Curve>, held: bool) -> Self {
        let wave = match &drive.envelope {
            Envelope::Pulse(_) | Envelope::Spring(_) => None,
            Envelope::Shake(shake) => Some(Wave::Shake {
                form: shake.wave,
                frequency: decimal(shake.frequency),
                along_line: drive.line.is_some(),
            }),
            Envelope::Square(square) => Some(Wave::Square { interval: decimal(square.interval) }),
            Envelope::Keyframes(curve) => {
                Some(Wave::Keys { curve: Box::new(curve.clone()), repeats: held })
            }
        };
        let warm_up = match &drive.envelope {
            Envelope::Pulse(pulse) => pulse.peak_at * pulse.duration,
            Envelope::Square(square) => 2.0 * square.interval,
            Envelope::Keyframes(curve) => {
                let peak =
                    curve.keys.iter().rev().max_by(|a, b| a.level.abs().total_cmp(&b.level.abs()));
                peak.map_or(0.0, |key| key.at * curve.duration)
            }
            Envelope::Spring(spring) => spring.duration / (2.0 * spring.oscillations).max(1.0),
            Envelope::Shake(_) => 0.0,
        };
        let route = Route::of(&drive.property);
        let shape = |(index, curve)| Shape {
            warm_up,
            wave: wave.clone().map(Box::new),
            releasing: index == 1,
            settings: drive.settings.clone(),
            ..Shape::new(curve, drive.property.clone())
        };
        let shapes = curves.into_iter().enumerate().map(shape).collect();
        let fixed = match drive.amount {
            Value::Fixed(amount) if !drive.facing && drive.line.is_none() => {
                Some(amount).filter(|amount| amount.abs().max_element() <= MAX_MAGNITUDE)
            }
            _ => None,
        };
        Self { fixed, shape_ids: [0; 2], route, drive, shapes }
    }
}

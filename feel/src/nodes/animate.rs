//! Any envelope on any property.

use glam::Vec2;

use crate::describe::{
    Amount, Checker, Field, IntoField, Json, Kind, Limits, Members, Reader, Rgba, Value, marker,
    tagged,
};
use crate::error::excerpt;
use crate::name::suggestion;
use crate::{
    Category, Compiler, Drive, Envelope, Leaf, Name, Plan, Problem, Property, Role, Stir, leaf,
};

leaf! {
    /// Drives any property with any envelope. The other modifiers are presets of this one.
    pub fn animate(
        /// `position`, `rotation`, `scale`, `opacity`, `camera_position`, `camera_rotation`,
        /// `camera_zoom`, the name of a filter, or `{"value": "name"}` for one of the game's own.
        property: Animated,
        /// Where the property is when the envelope is at 1: an offset in pixels, an angle in
        /// radians, a factor for scale, opacity and zoom, a level, or a value's number, vector or
        /// colour.
        to: Value<Amount>,
    ) -> Animate in Motion {
        /// How it gets there and back.
        envelope: Envelope = crate::curve::pulse(),
        /// Whose property. The default is the owner, or the camera or the screen for theirs.
        target: Option<Role> = None,
        /// Takes +x to mean the play's direction, and mirrors angles when that is leftward.
        facing: bool = false,
        /// Leaves the property where the envelope ends, as a tween does. It stays there, as after
        /// `spring_to`, which can take it back.
        keep: bool = false,
    }
}

/// What [`animate`] drives. A `&str` gives a property, and [`named_value`] a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Animated {
    /// A part of a pose, or a filter's level.
    Property(Name),
    /// One of the game's own numbers, vectors or colours.
    Value(Name),
}

/// One of the game's own values, for [`animate`]. Read it with
/// [`Player::value`](crate::Player::value), `vector` or `color`.
pub fn named_value(name: &str) -> Animated {
    Animated::Value(Name::new(name))
}

const POSE: [(&str, Property, &str); 7] = [
    ("position", Property::Position, "owner"),
    ("rotation", Property::Rotation, "owner"),
    ("scale", Property::Scale, "owner"),
    ("opacity", Property::Opacity, "owner"),
    ("camera_position", Property::Position, "camera"),
    ("camera_rotation", Property::Rotation, "camera"),
    ("camera_zoom", Property::Scale, "camera"),
];

impl Animated {
    /// The property, whose it usually is, and the category that driving it falls in.
    fn resolve(&self, compiler: &Compiler) -> Result<(Property, &str, Option<Category>), Problem> {
        let name = match self {
            Self::Value(name) => return Ok((Property::Number(name.clone()), "owner", None)),
            Self::Property(name) => name.as_str(),
        };
        if let Some((_, property, role)) = POSE.into_iter().find(|entry| entry.0 == name) {
            let category = match (&property, role) {
                (Property::Opacity, _) => Category::Flash,
                (_, "camera") => Category::Shake,
                _ => Category::Motion,
            };
            return Ok((property, role, Some(category)));
        }
        let registry = compiler.registry();
        let (category, host) = registry.level(name).ok_or_else(|| {
            let hint =
                suggestion(name, POSE.map(|entry| entry.0).into_iter().chain(registry.levels()));
            let name = excerpt(name);
            let own = format!("(the game's own is written {{\"value\": \"{name}\"}})");
            Problem::new(format!("unknown property `{name}` {own}{hint}")).at("property")
        })?;
        Ok((Property::Level(name.into()), host, Some(category)))
    }

    /// A drive that takes this property to `to`, and its category.
    pub(super) fn drive(
        &self,
        to: &Value<Amount>,
        target: &Option<Role>,
        compiler: &Compiler,
    ) -> Result<(Drive, Option<Category>), Problem> {
        let (mut property, usual_role, category) = self.resolve(compiler)?;
        let given = match to {
            Value::Fixed(to) | Value::Param(_, to) => *to,
            Value::Computed(_) if property == Property::Position => Amount::Vector(Vec2::ZERO),
            Value::Computed(_) => Amount::Number(0.0),
        };
        let zooms = usual_role == "camera" && property == Property::Scale;
        match (&property, given) {
            (Property::Number(name), Amount::Color(_)) => property = Property::Tint(name.clone()),
            (Property::Number(name), Amount::Vector(_)) => {
                property = Property::Vector(name.clone())
            }
            (Property::Position, Amount::Vector(_)) => {}
            (Property::Scale, Amount::Vector(_)) if !zooms => {}
            (Property::Position, _) => return Err(Problem::new("must be [x, y]").at("to")),
            (_, Amount::Number(_)) => {}
            _ => return Err(Problem::new("must be one number for this property").at("to")),
        }
        let rest = if matches!(property, Property::Scale | Property::Opacity) { 1.0 } else { 0.0 };
        let amount = to.map(move |to| match to {
            Amount::Number(number) => Vec2::splat(number - rest),
            Amount::Vector(vector) => vector - rest,
            Amount::Color(_) => Vec2::ONE,
        });
        let mut drive = Drive::lasting(property, amount);
        drive.target = target.clone().unwrap_or_else(|| usual_role.into());
        if let Amount::Color(fallback) = given {
            drive.color = Some(to.map(move |to| color_or(to, fallback)));
        }
        Ok((drive, category))
    }
}

impl Leaf for Animate {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let (drive, category) = self.property.drive(&self.to, &self.target, compiler)?;
        let drive = Drive { envelope: self.envelope.clone(), facing: self.facing, ..drive };
        let shakes =
            category == Some(Category::Motion) && matches!(self.envelope, Envelope::Shake(_));
        let last_level = match &self.envelope {
            Envelope::Pulse(pulse) => pulse.at(1.0),
            Envelope::Keyframes(curve) => curve.at(1.0),
            _ => 0.0,
        };
        if self.keep && (last_level == 0.0 || compiler.is_held()) {
            return Err(Problem::new(
                "has nothing to keep: the envelope must end away from 0, outside a `state`",
            )
            .at("keep"));
        }
        compiler.in_category(if shakes { Some(Category::Shake) } else { category }, |compiler| {
            let kept = Drive {
                amount: drive.amount.map(move |amount| amount * last_level),
                ..drive.clone()
            };
            let moving = compiler.drive(Drive { arrives: self.keep, ..drive })?;
            Ok(if self.keep {
                Plan::sequence(vec![moving, compiler.stir(kept, Stir::Shift)?])
            } else {
                moving
            })
        })
    }
}

fn color_or(amount: Amount, fallback: Rgba) -> Rgba {
    if let Amount::Color(color) = amount { color } else { fallback }
}

impl Field for Animated {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Text, Kind::Tagged("value", Box::new(Kind::Text))])
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        if json.is_object() {
            Members::new(json, &["value"], &[])?.required("value", reader).map(Self::Value)
        } else {
            Name::read(json, reader).map(Self::Property)
        }
    }

    fn write(&self) -> Result<Json, Problem> {
        match self {
            Self::Property(name) => name.write(),
            Self::Value(name) => name.write().map(|name| tagged("value", name)),
        }
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        let (Self::Property(name) | Self::Value(name)) = self;
        name.check(limits, checker)
    }
}

impl IntoField<Animated, marker::Same> for Animated {
    fn into_field(self) -> Self {
        self
    }
}

impl IntoField<Animated, marker::Same> for &str {
    fn into_field(self) -> Animated {
        Animated::Property(self.into())
    }
}

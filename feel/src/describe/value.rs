//! Fields whose value may arrive with the play.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;
use serde_json::json;

use super::marker::{Array, Same, Wrapped};
use super::{
    Checker, Field, IntoField, Json, Kind, Limits, Members, ParamUse, PerAxis, Reader, Rgba,
};
use crate::{Name, Play, Problem};

/// A shared closure. Two are equal only if one is a clone of the other.
pub struct Closure<F: ?Sized>(pub Arc<F>);

impl<F: ?Sized> Closure<F> {
    /// The fault of writing a closure to a file.
    pub fn unwritable(&self) -> Problem {
        Problem::new("a closure cannot be written to a cue file")
    }
}

impl<F: ?Sized> Clone for Closure<F> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<F: ?Sized> PartialEq for Closure<F> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<F: ?Sized> fmt::Debug for Closure<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("<closure>")
    }
}

/// A fixed value, or one that each play decides.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<T> {
    /// The same for every play.
    Fixed(T),
    /// The play's parameter of this name, or the second value if the play gives none.
    Param(Name, T),
    /// Asked for when the leaf starts.
    Computed(Closure<dyn Fn(&Play) -> T + Send + Sync>),
}

/// A field that reads the play's parameter `name`, or `default` if the play gives none.
///
/// `value`, `intensity`, `size`, `direction` and `position` name the play's own.
pub fn param<T, M>(name: &str, default: impl IntoField<T, M>) -> Value<T> {
    Value::Param(Name::new(name), default.into_field())
}

/// A field that `callback` works out when the leaf starts.
pub fn computed<T>(callback: impl Fn(&Play) -> T + Send + Sync + 'static) -> Value<T> {
    Value::Computed(Closure(Arc::new(callback)))
}

impl<T: Bindable> Value<T> {
    /// The value for one play.
    #[inline]
    pub fn resolve(&self, play: &Play) -> T {
        match self {
            Self::Fixed(value) => value.clone(),
            Self::Param(name, default) => {
                play.param(name).and_then(T::from_amount).unwrap_or_else(|| default.clone())
            }
            Self::Computed(callback) => (callback.0)(play),
        }
    }

    /// A value that is `convert` of this one. A fixed value stays fixed.
    pub fn map<U>(&self, convert: impl Fn(T) -> U + Send + Sync + 'static) -> Value<U> {
        match self.clone() {
            Self::Fixed(value) => Value::Fixed(convert(value)),
            varying => computed(move |play| convert(varying.resolve(play))),
        }
    }
}

impl<T: Bindable> Field for Value<T> {
    fn kind() -> Kind {
        Kind::Bindable(Box::new(T::kind()))
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        if json.get("param").is_none() {
            return T::read(json, reader).map(Self::Fixed);
        }
        let members = Members::new(json, &["param", "default"], &[])?;
        Ok(Self::Param(members.required("param", reader)?, members.required("default", reader)?))
    }

    fn write(&self) -> Result<Json, Problem> {
        match self {
            Self::Fixed(value) => value.write(),
            Self::Param(name, default) => {
                Ok(json!({ "param": name.as_str(), "default": default.write()? }))
            }
            Self::Computed(callback) => Err(callback.unwritable()),
        }
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        match self {
            Self::Fixed(value) => value.check(limits, checker),
            Self::Param(name, default) => {
                name.check(limits, checker).map_err(|problem| problem.at("param"))?;
                let fits = |amount, limits| {
                    T::from_amount(amount)
                        .is_some_and(|value| value.check(limits, &mut Checker::default()).is_ok())
                };
                checker.params.push(ParamUse { name: name.clone(), limits, fits });
                default.check(limits, checker).map_err(|problem| problem.at("default"))
            }
            Self::Computed(_) => Ok(()),
        }
    }
}

impl<T> IntoField<Value<T>, Same> for Value<T> {
    fn into_field(self) -> Self {
        self
    }
}

impl<T, M, V: IntoField<T, M>> IntoField<Value<T>, Wrapped<M>> for V {
    fn into_field(self) -> Value<T> {
        Value::Fixed(IntoField::<T, M>::into_field(self))
    }
}

/// A number, a vector or a colour: what a play parameter holds and what `animate` drives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// One number.
    Number(f32),
    /// Two.
    Vector(Vec2),
    /// A colour.
    Color(Rgba),
}

impl Field for Amount {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Number, Kind::Vector, Kind::Color])
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        match json {
            Json::Number(_) => f32::read(json, reader).map(Self::Number),
            Json::Array(parts) if parts.len() == 2 => Vec2::read(json, reader).map(Self::Vector),
            Json::Array(_) | Json::String(_) => Rgba::read(json, reader).map(Self::Color),
            _ => Err(super::expected("a number, a vector or a colour", json)),
        }
    }

    fn write(&self) -> Result<Json, Problem> {
        match self {
            Self::Number(number) => number.write(),
            Self::Vector(vector) => vector.write(),
            Self::Color(color) => color.write(),
        }
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        match self {
            Self::Number(number) => number.check(limits, checker),
            Self::Vector(vector) => vector.check(limits, checker),
            Self::Color(color) => color.check(limits, checker),
        }
    }
}

impl IntoField<Amount, Same> for Amount {
    fn into_field(self) -> Self {
        self
    }
}

impl IntoField<Amount, Same> for f32 {
    fn into_field(self) -> Amount {
        Amount::Number(self)
    }
}

impl IntoField<Amount, Same> for bool {
    fn into_field(self) -> Amount {
        Amount::Number(self.into())
    }
}

impl<V: Into<[f32; 2]>> IntoField<Amount, Array> for V {
    fn into_field(self) -> Amount {
        Amount::Vector(self.into().into())
    }
}

impl<C: Into<[f32; 4]>> IntoField<Amount, Wrapped<Array>> for C {
    fn into_field(self) -> Amount {
        Amount::Color(Rgba(self.into()))
    }
}

/// A field type that a play parameter can fill.
pub trait Bindable: Field {
    /// The parameter as this type, or `None` if it is of another sort.
    fn from_amount(amount: Amount) -> Option<Self>;
}

macro_rules! bindable {
    ($($type:ty { $($sort:pat => $value:expr),+ })*) => {$(
        impl Bindable for $type {
            fn from_amount(amount: Amount) -> Option<Self> {
                match Some(amount) {
                    $(Some($sort) => Some($value),)+
                    _ => None,
                }
            }
        }
    )*};
}

bindable! {
    Amount { amount => amount }
    bool { Amount::Number(number) => number != 0.0 }
    f32 { Amount::Number(number) => number }
    u32 { Amount::Number(number) => number.round() as u32 }
    super::Interval { Amount::Number(number) => number.into_field(), Amount::Vector(ends) => ends.into_field() }
    PerAxis { Amount::Number(both) => Self(Vec2::splat(both)), Amount::Vector(each) => Self(each) }
    Rgba { Amount::Color(color) => color }
    Vec2 { Amount::Vector(vector) => vector }
}

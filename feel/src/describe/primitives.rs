//! Numbers, vectors, names and containers as fields.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::field::too_large;
use super::marker::{Array, Same, Wrapped};
use super::{
    Checker, Field, IntoField, Json, Kind, Limits, MAX_MAGNITUDE, Reader, decimal, expected,
};
use crate::{Name, Problem, Rng};

macro_rules! goes_in_as_it_is {
    ($($type:ty),*) => {$(
        impl IntoField<$type, Same> for $type {
            fn into_field(self) -> Self {
                self
            }
        }
    )*};
}

goes_in_as_it_is!(bool, f32, u32, String, Name, PerAxis, Interval);

impl Field for bool {
    fn kind() -> Kind {
        Kind::Bool
    }

    fn read(json: &Json, _: &mut Reader) -> Result<Self, Problem> {
        json.as_bool().ok_or_else(|| expected("true or false", json))
    }

    fn write(&self) -> Result<Json, Problem> {
        Ok((*self).into())
    }
}

impl Field for f32 {
    fn kind() -> Kind {
        Kind::Number
    }

    fn read(json: &Json, _: &mut Reader) -> Result<Self, Problem> {
        if json.get("param").is_some() {
            return Err(Problem::new(
                "this field is fixed when the cue is defined, so it cannot read a play parameter",
            ));
        }
        let number = json.as_f64().ok_or_else(|| expected("a number", json))?;
        if number.abs() <= MAX_MAGNITUDE.into() {
            Ok(number as f32)
        } else {
            Err(too_large(number))
        }
    }

    fn write(&self) -> Result<Json, Problem> {
        Limits::ANY.check(*self)?;
        Ok(if self.fract() == 0.0 { (*self as i64).into() } else { decimal(*self).into() })
    }

    fn check(&self, limits: Limits, _: &mut Checker) -> Result<(), Problem> {
        limits.check(*self)
    }
}

impl Field for u32 {
    fn kind() -> Kind {
        Kind::Count
    }

    fn read(json: &Json, _: &mut Reader) -> Result<Self, Problem> {
        let whole = json.as_f64().filter(|number| *number == f64::from(*number as u32));
        let wanted = "a whole number from 0 to 1e9";
        whole.map(|number| number as u32).ok_or_else(|| expected(wanted, json))
    }

    fn write(&self) -> Result<Json, Problem> {
        Ok((*self).into())
    }

    fn check(&self, limits: Limits, _: &mut Checker) -> Result<(), Problem> {
        limits.check(*self as f32)
    }
}

impl Field for String {
    fn kind() -> Kind {
        Kind::Text
    }

    fn read(json: &Json, _: &mut Reader) -> Result<Self, Problem> {
        json.as_str().map(str::to_owned).ok_or_else(|| expected("text in quotes", json))
    }

    fn write(&self) -> Result<Json, Problem> {
        Ok(self.as_str().into())
    }
}

impl IntoField<String, Same> for &str {
    fn into_field(self) -> String {
        self.to_owned()
    }
}

impl Field for Name {
    fn kind() -> Kind {
        Kind::Text
    }

    fn read(json: &Json, _: &mut Reader) -> Result<Self, Problem> {
        json.as_str().map(Name::new).ok_or_else(|| expected("a name in quotes", json))
    }

    fn write(&self) -> Result<Json, Problem> {
        Ok(self.as_str().into())
    }

    fn check(&self, _: Limits, _: &mut Checker) -> Result<(), Problem> {
        let text = self.as_str();
        if text.is_empty() {
            Err(Problem::new("a name cannot be empty"))
        } else if text.trim() != text {
            Err(Problem::new("a name cannot begin or end with a space"))
        } else if text.contains(char::is_control) {
            Err(Problem::new("a name cannot hold a line break, tab or other control character"))
        } else {
            Ok(())
        }
    }
}

impl IntoField<Name, Same> for &str {
    fn into_field(self) -> Name {
        Name::new(self)
    }
}

impl IntoField<Name, Same> for String {
    fn into_field(self) -> Name {
        Name::new(&self)
    }
}

/// Reads an array of exactly `N` numbers. `wanted` names it in messages.
pub(crate) fn read_numbers<const N: usize>(
    json: &Json,
    reader: &mut Reader,
    wanted: &str,
) -> Result<[f32; N], Problem> {
    if json.as_array().map(Vec::len) != Some(N) {
        return Err(expected(wanted, json));
    }
    let numbers = Vec::<f32>::read(json, reader)?;
    Ok(std::array::from_fn(|index| numbers[index]))
}

/// Reads two numbers, or one that stands for both.
fn read_one_or_two(json: &Json, reader: &mut Reader, wanted: &str) -> Result<[f32; 2], Problem> {
    match json {
        Json::Number(_) => Ok([f32::read(json, reader)?; 2]),
        _ => read_numbers(json, reader, wanted),
    }
}

fn write_one_or_two(first: f32, second: f32) -> Result<Json, Problem> {
    if first == second { first.write() } else { vec![first, second].write() }
}

impl Field for Vec2 {
    fn kind() -> Kind {
        Kind::Vector
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        read_numbers(json, reader, "a vector such as [12, 0]").map(Vec2::from)
    }

    fn write(&self) -> Result<Json, Problem> {
        vec![self.x, self.y].write()
    }

    fn check(&self, limits: Limits, _: &mut Checker) -> Result<(), Problem> {
        limits.check(self.x).and(limits.check(self.y))
    }
}

impl<V: Into<[f32; 2]>> IntoField<Vec2, Array> for V {
    fn into_field(self) -> Vec2 {
        self.into().into()
    }
}

/// One number for both axes, or one for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PerAxis(pub Vec2);

impl Field for PerAxis {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Number, Kind::Vector])
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        read_one_or_two(json, reader, "a number or [x, y]").map(|pair| Self(pair.into()))
    }

    fn write(&self) -> Result<Json, Problem> {
        write_one_or_two(self.0.x, self.0.y)
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        self.0.check(limits, checker)
    }
}

impl IntoField<PerAxis, Same> for f32 {
    fn into_field(self) -> PerAxis {
        PerAxis(Vec2::splat(self))
    }
}

impl<V: Into<[f32; 2]>> IntoField<PerAxis, Array> for V {
    fn into_field(self) -> PerAxis {
        PerAxis(self.into().into())
    }
}

/// One number, or a range from which each use draws one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The least value.
    pub min: f32,
    /// The greatest value.
    pub max: f32,
}

impl Interval {
    /// A number in the range. A single number takes nothing from `rng`.
    #[inline]
    pub fn draw(self, rng: &mut Rng) -> f32 {
        if self.min == self.max { self.min } else { rng.between(self.min, self.max) }
    }
}

impl Field for Interval {
    fn kind() -> Kind {
        Kind::Interval
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        read_one_or_two(json, reader, "a number or [min, max]").map(IntoField::into_field)
    }

    fn write(&self) -> Result<Json, Problem> {
        write_one_or_two(self.min, self.max)
    }

    fn check(&self, limits: Limits, _: &mut Checker) -> Result<(), Problem> {
        let Self { min, max } = *self;
        limits.check(min).and(limits.check(max))?;
        if min > max {
            return Err(Problem::new(format!(
                "the range [{min}, {max}] must give its lower end first"
            )));
        }
        Ok(())
    }
}

impl IntoField<Interval, Same> for f32 {
    fn into_field(self) -> Interval {
        Interval { min: self, max: self }
    }
}

impl IntoField<Interval, Same> for RangeInclusive<f32> {
    fn into_field(self) -> Interval {
        Interval { min: *self.start(), max: *self.end() }
    }
}

impl<V: Into<[f32; 2]>> IntoField<Interval, Array> for V {
    fn into_field(self) -> Interval {
        let [min, max] = self.into();
        Interval { min, max }
    }
}

impl<T: Field> Field for Option<T> {
    fn kind() -> Kind {
        T::kind()
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        if json.is_null() { Ok(None) } else { T::read(json, reader).map(Some) }
    }

    fn write(&self) -> Result<Json, Problem> {
        self.as_ref().map_or(Ok(Json::Null), T::write)
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        self.as_ref().map_or(Ok(()), |value| value.check(limits, checker))
    }
}

impl<T> IntoField<Option<T>, Same> for Option<T> {
    fn into_field(self) -> Self {
        self
    }
}

impl<T, M, V: IntoField<T, M>> IntoField<Option<T>, Wrapped<M>> for V {
    fn into_field(self) -> Option<T> {
        Some(IntoField::<T, M>::into_field(self))
    }
}

impl<T: Field> Field for Vec<T> {
    fn kind() -> Kind {
        Kind::List(Box::new(T::kind()))
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        let items = json.as_array().ok_or_else(|| expected("a list in [ ]", json))?;
        let read = |(index, item)| T::read(item, reader).map_err(|fault| fault.at_index(index));
        items.iter().enumerate().map(read).collect()
    }

    fn write(&self) -> Result<Json, Problem> {
        let write = |(index, item)| T::write(item).map_err(|fault| fault.at_index(index));
        self.iter().enumerate().map(write).collect()
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        self.iter().enumerate().try_for_each(|(index, item)| {
            item.check(limits, checker).map_err(|fault| fault.at_index(index))
        })
    }
}

impl<T> IntoField<Vec<T>, Same> for Vec<T> {
    fn into_field(self) -> Self {
        self
    }
}

impl<T, M, V: IntoField<T, M>, const N: usize> IntoField<Vec<T>, Wrapped<M>> for [V; N] {
    fn into_field(self) -> Vec<T> {
        self.into_iter().map(V::into_field).collect()
    }
}

//! Lists that usually hold one thing.

use super::marker::{Array, Same, Wrapped};
use super::{Checker, Field, IntoField, Json, Kind, Limits, Reader};
use crate::Problem;

/// A list that is never empty. With one item, its brackets may be left out.
#[derive(Clone, Debug, PartialEq)]
pub struct OneOrMore<T>(pub Vec<T>);

impl<T> OneOrMore<T> {
    /// Places a fault in the item at `index`, as it would be written.
    pub fn place(&self, index: usize, problem: Problem) -> Problem {
        if self.0.len() == 1 { problem } else { problem.at_index(index) }
    }
}

impl<T: Field> Field for OneOrMore<T> {
    fn kind() -> Kind {
        Kind::OneOf(vec![T::kind(), Vec::<T>::kind()])
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        match json {
            Json::Array(_) => Vec::read(json, reader).map(Self),
            _ => T::read(json, reader).map(|item| Self(vec![item])),
        }
    }

    fn write(&self) -> Result<Json, Problem> {
        if let [only] = &self.0[..] { only.write() } else { self.0.write() }
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        match &self.0[..] {
            [] => Err(Problem::new("the list cannot be empty")),
            [only] => only.check(limits, checker),
            _ => self.0.check(limits, checker),
        }
    }
}

impl<T> IntoField<OneOrMore<T>, Same> for OneOrMore<T> {
    fn into_field(self) -> Self {
        self
    }
}

impl<T> IntoField<OneOrMore<T>, Same> for Vec<T> {
    fn into_field(self) -> OneOrMore<T> {
        OneOrMore(self)
    }
}

impl<T, V: Into<T>, const N: usize> IntoField<OneOrMore<T>, Array> for [V; N] {
    fn into_field(self) -> OneOrMore<T> {
        OneOrMore(self.into_iter().map(V::into).collect())
    }
}

impl<T, M, V: IntoField<T, M>> IntoField<OneOrMore<T>, Wrapped<M>> for V {
    fn into_field(self) -> OneOrMore<T> {
        OneOrMore(vec![IntoField::<T, M>::into_field(self)])
    }
}

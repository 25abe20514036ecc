//! The name of a sound, or a list to pick from.

use feel::describe::{Checker, Field, IntoField, Json, Kind, Limits, Reader, marker};
use feel::{Name, Problem};

/// The name of a sound, or a list of names to pick from.
#[derive(Clone, Debug, PartialEq)]
pub struct Aliases(pub Vec<Name>);

impl Field for Aliases {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Text, Vec::<Name>::kind()])
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        match json {
            Json::Array(_) => Vec::read(json, reader).map(Self),
            _ => Name::read(json, reader).map(|name| Self(vec![name])),
        }
    }

    fn write(&self) -> Result<Json, Problem> {
        if let [only] = &self.0[..] { only.write() } else { self.0.write() }
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        match &self.0[..] {
            [] => Err(Problem::new("the list needs at least one sound")),
            [only] => only.check(limits, checker),
            _ => self.0.check(limits, checker),
        }
    }
}

impl IntoField<Aliases, marker::Same> for Aliases {
    fn into_field(self) -> Self {
        self
    }
}

impl IntoField<Aliases, marker::Same> for &str {
    fn into_field(self) -> Aliases {
        Aliases(vec![self.into()])
    }
}

impl<const N: usize> IntoField<Aliases, marker::Same> for [&str; N] {
    fn into_field(self) -> Aliases {
        Aliases(self.map(Name::new).into())
    }
}

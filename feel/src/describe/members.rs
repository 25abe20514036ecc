//! Reading, writing and checking a record's fields, for the code that the macros write.

use serde_json::Map;

use super::{Checker, Field, FieldInfo, Json, Kind, Limits, Reader, expected};
use crate::Problem;
use crate::error::excerpt;
use crate::name::suggestion;

/// The members of a record's JSON form, checked against the fields that it has.
pub struct Members<'a>(Form<'a>);

enum Form<'a> {
    Object(&'a Map<String, Json>),
    /// `{"delay": 0.2}`: a bare value stands for the only required field.
    Short(&'a Json),
}

impl<'a> Members<'a> {
    /// Refuses anything but an object whose keys are all known, or the short form.
    pub fn new(json: &'a Json, required: &[&str], optional: &[&str]) -> Result<Self, Problem> {
        let Json::Object(object) = json else {
            return match required {
                [_] => Ok(Self(Form::Short(json))),
                _ => Err(expected("an object such as {}", json)),
            };
        };
        let known = || required.iter().chain(optional).copied();
        match object.keys().find(|key| !known().any(|name| name == *key)) {
            None => Ok(Self(Form::Object(object))),
            Some(key) => {
                let hint = suggestion(key, known());
                Err(Problem::key(key, format!("unknown field `{}`{hint}", excerpt(key))))
            }
        }
    }

    /// Reads a field that must be there.
    #[inline(never)]
    pub fn required<T: Field>(&self, name: &str, reader: &mut Reader) -> Result<T, Problem> {
        let json = match self.0 {
            Form::Object(object) => object.get(name),
            Form::Short(json) => Some(json),
        };
        let json = json.ok_or_else(|| Problem::new(format!("the field `{name}` is required")))?;
        T::read(json, reader).map_err(|problem| problem.at(name))
    }

    /// Reads a field that may be left out.
    pub fn optional<T: Field>(
        &self,
        name: &str,
        reader: &mut Reader,
    ) -> Result<Option<T>, Problem> {
        let is_given = matches!(self.0, Form::Object(object) if object.contains_key(name));
        is_given.then(|| self.required(name, reader)).transpose()
    }

    /// Reads a field over its default, if it is there.
    #[inline(never)]
    pub fn read_over<T: Field>(
        &self,
        name: &str,
        field: &mut T,
        reader: &mut Reader,
    ) -> Result<(), Problem> {
        if let Some(given) = self.optional(name, reader)? {
            *field = given;
        }
        Ok(())
    }
}

/// Adds a field to a record's JSON form, unless it is at its `default`.
#[inline(never)]
pub fn write_member<T: Field>(
    object: &mut Json,
    name: &str,
    field: &T,
    default: Option<&T>,
) -> Result<(), Problem> {
    if Some(field) != default {
        object[name] = field.write().map_err(|problem| problem.at(name))?;
    }
    Ok(())
}

/// Checks one field of a record.
#[inline(never)]
pub fn check_member<T: Field>(
    name: &str,
    field: &T,
    limits: Limits,
    checker: &mut Checker,
) -> Result<(), Problem> {
    field.check(limits, checker).map_err(|problem| problem.at(name))
}

/// A [`FieldInfo`] as constant data.
#[doc(hidden)]
pub struct Declared {
    pub name: &'static str,
    pub doc: &'static [&'static str],
    pub kind: fn() -> Kind,
    pub limits: Limits,
    pub default: Option<fn() -> Option<Json>>,
}

impl Declared {
    pub fn describe(fields: &[Self]) -> Vec<FieldInfo> {
        let describe = |&Self { name, doc, kind, limits, default }| {
            let default = default.and_then(|default| default());
            FieldInfo { name, doc: docs(doc), kind: kind(), limits, default }
        };
        fields.iter().map(describe).collect()
    }

    #[inline(never)]
    pub fn written<T: Field>(default: T) -> Option<Json> {
        default.write().ok()
    }
}

/// Reads a string as one of `choices`.
pub fn choose<T: Clone>(json: &Json, choices: &[(&str, T)]) -> Result<T, Problem> {
    let text = json.as_str().ok_or_else(|| expected("a name in quotes", json))?;
    let found = choices.iter().find(|(name, _)| *name == text);
    found.map(|(_, choice)| choice.clone()).ok_or_else(|| {
        let hint = suggestion(text, choices.iter().map(|(name, _)| *name));
        Problem::new(format!("unknown value `{}`{hint}", excerpt(text)))
    })
}

/// Splits an object with one key into that key and its value. `wanted` names it in messages.
pub fn read_tagged<'a>(json: &'a Json, wanted: &str) -> Result<(&'a str, &'a Json), Problem> {
    let object = json.as_object().ok_or_else(|| expected(wanted, json))?;
    let mut members = object.iter();
    match (members.next(), members.next()) {
        (Some((key, body)), None) => Ok((key, body)),
        (Some((first, _)), Some((second, _))) => {
            let first = excerpt(first);
            let message = format!("expected {wanted}, but found a second key after `{first}`");
            Err(Problem::key(second, message))
        }
        _ => Err(Problem::new(format!("expected {wanted}, but found {{}}"))),
    }
}

/// An object with one key.
pub fn tagged(key: &str, body: Json) -> Json {
    Json::Object(Map::from_iter([(key.to_owned(), body)]))
}

/// Joins the lines of a doc comment into one paragraph.
pub(crate) fn docs(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| line.split_whitespace()).collect::<Vec<_>>().join(" ")
}

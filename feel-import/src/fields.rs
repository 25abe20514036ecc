//! Reading a foreign JSON object's fields, with their defaults and ranges.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use feel::describe::{Json, expected};
use feel::{Problem, excerpt, suggestion};
use serde_json::Map;

/// The largest magnitude of any number in a foreign file.
pub(crate) const LARGEST: f64 = 1e6;

/// The most items in a list, and effects in a file.
pub(crate) const MAX_ITEMS: usize = 4096;

pub(crate) type Bounds = RangeInclusive<f64>;
pub(crate) const ANY: Bounds = -LARGEST..=LARGEST;
pub(crate) const NON_NEGATIVE: Bounds = 0.0..=LARGEST;
pub(crate) const POSITIVE: Bounds = 1e-30..=LARGEST;
pub(crate) const UNIT: Bounds = 0.0..=1.0;

/// Gathers the unknown fields of a document.
pub(crate) type Notes = RefCell<Vec<String>>;

pub(crate) struct Fields<'a> {
    members: &'a Map<String, Json>,
    asked: RefCell<Vec<&'static str>>,
    notes: &'a Notes,
}

pub(crate) fn within(number: f64, bounds: &Bounds) -> Result<f64, Problem> {
    let (min, max) = (*bounds.start(), *bounds.end());
    if bounds.contains(&number) {
        Ok(number)
    } else if *bounds == POSITIVE {
        Err(Problem::new(format!("must be more than 0 and at most {max}, but is {number:?}")))
    } else {
        Err(Problem::new(format!("must be from {min} to {max}, but is {number:?}")))
    }
}

pub(crate) fn number(json: &Json, bounds: &Bounds) -> Result<f64, Problem> {
    within(json.as_f64().ok_or_else(|| expected("a number", json))?, bounds)
}

/// Reads each item of a list.
pub(crate) fn each<T>(
    json: &Json,
    mut read: impl FnMut(&Json) -> Result<T, Problem>,
) -> Result<Vec<T>, Problem> {
    let items = json.as_array().ok_or_else(|| expected("a list", json))?;
    if items.len() > MAX_ITEMS {
        return Err(Problem::new(format!("has more than {MAX_ITEMS} items")));
    }
    let items = items.iter().enumerate();
    items.map(|(index, item)| read(item).map_err(|problem| problem.at_index(index))).collect()
}

/// Reads a list, or one item that stands for a list.
pub(crate) fn one_or_each<T>(
    json: &Json,
    mut read: impl FnMut(&Json) -> Result<T, Problem>,
) -> Result<Vec<T>, Problem> {
    if json.is_array() { each(json, read) } else { Ok(vec![read(json)?]) }
}

pub(crate) fn one_of(name: &str, names: &[&'static str]) -> Result<&'static str, Problem> {
    names.iter().copied().find(|known| *known == name).ok_or_else(|| {
        Problem::new(format!("`{}` is not one of `{}`", excerpt(name), names.join("`, `")))
    })
}

/// Reads an object with `read`, and notes the fields that it did not ask for.
pub(crate) fn object<T>(
    json: &Json,
    notes: &Notes,
    read: impl FnOnce(&Fields) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let members = json.as_object().ok_or_else(|| expected("an object", json))?;
    let fields = Fields { members, asked: RefCell::default(), notes };
    let value = read(&fields)?;
    let asked = fields.asked.into_inner();
    let room = 200_usize.saturating_sub(notes.borrow().len());
    for key in members.keys().filter(|key| !asked.contains(&key.as_str())).take(room) {
        let hint = suggestion(key, asked.iter().copied());
        notes.borrow_mut().push(format!("the unknown field `{}` is ignored{hint}", excerpt(key)));
    }
    Ok(value)
}

impl Fields<'_> {
    pub fn note(&self, message: impl Into<String>) {
        self.notes.borrow_mut().push(message.into());
    }

    /// Reads a field if it is there and not null.
    pub fn get<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(&Json) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.asked.borrow_mut().push(key);
        let json = self.members.get(key).filter(|json| !json.is_null());
        json.map(read).transpose().map_err(|problem| problem.at(key))
    }

    pub fn number(&self, key: &'static str, default: f64, bounds: Bounds) -> Result<f64, Problem> {
        Ok(self.get(key, |json| number(json, &bounds))?.unwrap_or(default))
    }

    pub fn whole(&self, key: &'static str, default: i64, bounds: Bounds) -> Result<i64, Problem> {
        let whole = self.get(key, |json| match number(json, &bounds)? {
            whole if whole.fract() == 0.0 => Ok(whole as i64),
            _ => Err(expected("a whole number", json)),
        });
        Ok(whole?.unwrap_or(default))
    }

    pub fn flag(&self, key: &'static str, default: bool) -> Result<bool, Problem> {
        let flag =
            self.get(key, |json| json.as_bool().ok_or_else(|| expected("true or false", json)));
        Ok(flag?.unwrap_or(default))
    }

    pub fn text(&self, key: &'static str) -> Result<Option<String>, Problem> {
        self.get(key, |json| json.as_str().map(str::to_owned).ok_or_else(|| expected("text", json)))
    }

    pub fn required_text(&self, key: &'static str) -> Result<String, Problem> {
        let text = self.text(key)?.filter(|text| !text.trim().is_empty());
        text.ok_or_else(|| Problem::new("is required, and cannot be empty").at(key))
    }

    pub fn choice(
        &self,
        key: &'static str,
        names: &[&'static str],
    ) -> Result<Option<&'static str>, Problem> {
        self.get(key, |json| one_of(json.as_str().ok_or_else(|| expected("text", json))?, names))
    }

    pub fn object<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(&Fields) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.get(key, |json| object(json, self.notes, read))
    }

    pub fn objects<T>(
        &self,
        key: &'static str,
        mut read: impl FnMut(&Fields) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let items = self.get(key, |json| each(json, |item| object(item, self.notes, &mut read)));
        Ok(items?.unwrap_or_default())
    }
}

//! The way to a value in a cue file.

use std::fmt;

use feel_kit::Error;
use feel_kit::feel::excerpt;
use serde_json::Value as Json;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(String),
    Index(usize),
}

impl Path {
    /// The definition of `name` in `section`.
    pub fn entry(section: &str, name: &str) -> Self {
        Self::default().key(section).key(name)
    }

    /// Every definition in a file.
    pub fn entries(root: &Json) -> Vec<Self> {
        let sections = root.as_object().into_iter().flatten();
        let sections =
            sections.filter_map(|(section, entries)| Some((section, entries.as_object()?)));
        sections
            .flat_map(|(section, it)| it.keys().map(|name| Self::entry(section, name)))
            .collect()
    }

    pub fn key(&self, key: &str) -> Self {
        Self([&self.0[..], &[Step::Key(key.to_owned())]].concat())
    }

    pub fn index(&self, index: usize) -> Self {
        Self([&self.0[..], &[Step::Index(index)]].concat())
    }

    pub fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    /// Its index, if it is an item of a list.
    pub fn last_index(&self) -> Option<usize> {
        match self.0.last()? {
            Step::Index(index) => Some(*index),
            Step::Key(_) => None,
        }
    }

    pub fn starts_with(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }

    /// The value here, or `null`.
    pub fn of<'a>(&self, root: &'a Json) -> &'a Json {
        self.0.iter().fold(root, |json, step| match step {
            Step::Key(key) => &json[key],
            Step::Index(index) => &json[index],
        })
    }

    /// The value here. Missing members are made, in place of whatever is in their way.
    pub fn of_mut<'a>(&self, root: &'a mut Json) -> &'a mut Json {
        self.0.iter().fold(root, |json, step| match step {
            Step::Key(key) => {
                if !json.is_object() {
                    json.take();
                }
                &mut json[key]
            }
            Step::Index(index) => &mut json[index],
        })
    }

    pub fn remove_from(&self, root: &mut Json) {
        match (self.0.last(), self.parent().of_mut(root)) {
            (Some(Step::Key(key)), Json::Object(members)) => drop(members.shift_remove(key)),
            (Some(Step::Index(index)), Json::Array(items)) => drop(items.remove(*index)),
            _ => {}
        }
    }

    /// Calls `visit` with each value here or below, until it gives `false` for that branch.
    pub fn walk<'a>(&self, json: &'a Json, visit: &mut impl FnMut(&Self, &'a Json) -> bool) {
        match json {
            _ if !visit(self, json) => {}
            Json::Array(items) => {
                items.iter().enumerate().for_each(|(index, it)| self.index(index).walk(it, visit))
            }
            Json::Object(members) => {
                members.iter().for_each(|(key, it)| self.key(key).walk(it, visit))
            }
            _ => {}
        }
    }

    /// The keys, the last first.
    pub fn keys_back(&self) -> impl Iterator<Item = &str> {
        self.0.iter().rev().filter_map(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        })
    }

    /// Whether `error` is about this value, or one inside it.
    pub fn holds(&self, error: &Error) -> bool {
        let rest = error.path.strip_prefix(&self.to_string());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }
}

/// As errors spell it.
impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(place, step)| match step {
            Step::Key(key) if place == 0 => write!(formatter, "{}", excerpt(key)),
            Step::Key(key) => write!(formatter, ".{}", excerpt(key)),
            Step::Index(index) => write!(formatter, "[{index}]"),
        })
    }
}

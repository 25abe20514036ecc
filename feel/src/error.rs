//! What goes wrong when cues are defined, read or written.

use std::fmt::{self, Write};

/// A cue or file that cannot be used. Reads `file:line:column: path: message`.
#[derive(Clone, PartialEq, thiserror::Error)]
pub struct Error {
    /// The file, if the cue came from one.
    pub file: Option<String>,
    /// Line and column in that file, counted from 1.
    pub position: Option<(usize, usize)>,
    /// The way to the field, such as `cues.hit.effect.parallel[0].squash.amount`. May be empty.
    pub path: String,
    /// What is wrong.
    pub message: String,
}

impl Error {
    /// An error about the whole of `file`.
    pub fn in_file(file: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self { file: Some(file.to_string()), ..Problem::new(message).into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.position) {
            (Some(file), Some((line, column))) => write!(formatter, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(formatter, "{file}: ")?,
            (None, _) => {}
        }
        if !self.path.is_empty() {
            write!(formatter, "{}: ", self.path)?;
        }
        formatter.write_str(&self.message)
    }
}

// `main` prints the errors that it returns with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// A fault in a description. It gathers its path on the way out to the caller.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Innermost step first.
    pub(crate) steps: Vec<Step>,
    pub(crate) message: String,
    /// The fault is in the last key itself, not in its value.
    pub(crate) in_key: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Key(String),
    Index(usize),
}

impl Step {
    /// Nobody writes `parallel.children[0]`.
    pub fn is_implied(&self) -> bool {
        matches!(self, Self::Key(key) if key == "children")
    }
}

impl Problem {
    /// A fault in the value at hand.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { steps: Vec::new(), message: message.to_string(), in_key: false }
    }

    /// A fault in the key `key` itself.
    pub fn key(key: &str, message: impl fmt::Display) -> Self {
        Self { in_key: true, ..Self::new(message) }.at(key)
    }

    /// Places the fault inside `field`.
    #[must_use]
    pub fn at(mut self, field: &str) -> Self {
        self.steps.push(Step::Key(field.to_owned()));
        self
    }

    /// Places the fault inside the element at `index`.
    #[must_use]
    pub fn at_index(mut self, index: usize) -> Self {
        self.steps.push(Step::Index(index));
        self
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let path = path_text(problem.steps.iter().rev().filter(|step| !step.is_implied()));
        Self { file: None, position: None, path, message: problem.message }
    }
}

pub(crate) fn path_text<'a>(steps: impl Iterator<Item = &'a Step>) -> String {
    let mut text = String::new();
    for step in steps {
        let _ = match step {
            Step::Key(key) if text.is_empty() => write!(text, "{}", excerpt(key)),
            Step::Key(key) => write!(text, ".{}", excerpt(key)),
            Step::Index(index) => write!(text, "[{index}]"),
        };
    }
    text
}

/// Users' text made safe to quote in a message: one short line, with no control characters.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::new();
    for (count, letter) in text.chars().enumerate() {
        if count == LONGEST {
            shown.push('…');
            break;
        } else if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

//! Names of cues, events, roles, parameters and values.

use std::fmt;

use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;

/// A name reduced to a number, so that it can be copied and compared with no allocation.
///
/// Accents are composed first: "é" is one name however the keyboard or editor spelt it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NameId(pub(crate) u64);

impl NameId {
    /// The id of `text`.
    #[inline]
    pub fn new(text: &str) -> Self {
        if text.is_ascii() {
            Self::ascii(text)
        } else {
            Self(text.nfc().fold(FNV_BASIS, |hash, letter| fnv(hash, letter as u64)))
        }
    }

    /// The id of an ASCII name, as a constant that `match` can use.
    ///
    /// # Panics
    /// If `text` is not ASCII.
    #[inline]
    pub const fn ascii(text: &str) -> Self {
        assert!(text.is_ascii(), "use NameId::new for names that are not ASCII");
        let (mut hash, mut rest) = (FNV_BASIS, text.as_bytes());
        while let [byte, tail @ ..] = rest {
            (hash, rest) = (fnv(hash, *byte as u64), tail);
        }
        Self(hash)
    }
}

const FNV_BASIS: u64 = 0xcbf2_9ce4_8422_2325;

const fn fnv(hash: u64, unit: u64) -> u64 {
    (hash ^ unit).wrapping_mul(0x0100_0000_01b3)
}

impl From<&str> for NameId {
    #[inline]
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<&Name> for NameId {
    fn from(name: &Name) -> Self {
        name.id
    }
}

/// A name with its text. Cloning allocates nothing.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Name {
    id: NameId,
    text: SmolStr,
}

impl Name {
    /// The name spelt `text`.
    pub fn new(text: &str) -> Self {
        let composed = if text.is_ascii() { text.into() } else { text.nfc().collect() };
        Self { id: NameId::new(text), text: composed }
    }

    /// The number that stands for this name.
    pub fn id(&self) -> NameId {
        self.id
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(formatter)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(formatter)
    }
}

/// The end of a message about the unknown name `wrong`: the nearest of `known` or, if none is
/// near and they are few, all of them.
pub fn suggestion<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LONGEST_COMPARED: usize = 64;
    const MOST_LISTED: usize = 12;
    let simplify = |name: &str| -> String {
        let letters = name.chars().filter(|letter| letter.is_alphanumeric());
        letters.take(LONGEST_COMPARED).flat_map(char::to_lowercase).collect()
    };
    let known: Vec<&str> = known.into_iter().collect();
    let wrong = simplify(wrong);
    let likeness = |name: &str| {
        let name = simplify(name);
        let contained =
            name.len().min(wrong.len()) >= 4 && (name.contains(&wrong) || wrong.contains(&name));
        let likeness = strsim::normalized_damerau_levenshtein(&wrong, &name);
        if contained { likeness.max(0.6) } else { likeness }
    };
    let scored = known.iter().rev().map(|name| (likeness(name), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness >= 0.5 => format!("; did you mean `{nearest}`?"),
        Some(_) if known.len() <= MOST_LISTED => format!("; expected `{}`", known.join("`, `")),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn composed_and_decomposed_accents_are_one_name() {
        assert_eq!(Name::new("e\u{301}clair"), Name::new("\u{e9}clair"));
        assert_ne!(NameId::new("eclair"), NameId::new("\u{e9}clair"));
    }

    #[test]
    fn suggestions_see_through_case_and_separators() {
        let known = ["hit_stop", "hit_flash", "camera_shake"];
        assert_eq!(suggestion("HitStop", known), "; did you mean `hit_stop`?");
        assert_eq!(suggestion("shake", known), "; did you mean `camera_shake`?");
        assert_eq!(suggestion("zzz", known), "; expected `hit_stop`, `hit_flash`, `camera_shake`");
    }
}

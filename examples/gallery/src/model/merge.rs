//! Bringing together edits made here and edits made to the file outside.

use serde_json::Value as Json;

use super::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Mine,
    Theirs,
}

pub struct Merge {
    /// Whose value is taken where both changed it.
    pub winner: Side,
    pub conflicts: Vec<Path>,
}

impl Merge {
    /// `base` with the changes of both sides. `None` is a member that is not there.
    pub fn values(&mut self, path: &Path, sides: [Option<&Json>; 3]) -> Option<Json> {
        let [base, mine, theirs] = sides;
        match sides {
            _ if mine == base || mine == theirs => theirs.cloned(),
            _ if theirs == base => mine.cloned(),
            [None | Some(Json::Object(_)), Some(Json::Object(own)), Some(Json::Object(other))]
                // A section that both have added can hold the entries of both.
                if base.is_some() || path.0.len() == 1 =>
            {
                let keys = other.keys().chain(own.keys().filter(|key| !other.contains_key(*key)));
                let member = |key: &String| {
                    let sides = sides.map(|side| side?.get(key));
                    Some((key.clone(), self.values(&path.key(key), sides)?))
                };
                Some(Json::Object(keys.filter_map(member).collect()))
            }
            [Some(Json::Array(old)), Some(Json::Array(own)), Some(Json::Array(other))]
                if lines_up(old, own) && lines_up(old, other) =>
            {
                let item = |index| self.values(&path.index(index), sides.map(|it| it?.get(index)));
                Some((0..old.len()).filter_map(item).collect())
            }
            _ => {
                self.conflicts.push(path.clone());
                if self.winner == Side::Mine { mine.cloned() } else { theirs.cloned() }
            }
        }
    }
}

/// Whether each item is still the same object in the same place, whatever has changed inside it.
fn lines_up(old: &[Json], new: &[Json]) -> bool {
    let sort = |json: &Json| Some(json.as_object()?.keys().next().cloned());
    let stays = |(before, now): (&Json, &Json)| {
        before == now || (sort(now).is_some() && sort(now) == sort(before) && !old.contains(now))
    };
    old.len() == new.len() && old.iter().zip(new).all(stays)
}

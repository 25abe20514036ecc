//! The library as it would be after a change, compiled before anything is touched.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Key, Layers, Library};
use crate::compile::{Failure, Program, compile};
use crate::curve::table::Tables;
use crate::error::excerpt;
use crate::name::suggestion;
use crate::{Cue, CueFile, Error, Name, Problem};

/// The most nodes that one file, with the cues that use it, may expand to.
pub const MAX_FILE_NODES: usize = 1_000_000;

pub(crate) struct Draft<'a> {
    pub library: &'a Library,
    /// What the file gives, then what its source gave before and no longer does.
    pub(super) changes: IndexMap<Key, Layers, FxBuildHasher>,
    /// How many of the changes the file gives.
    pub(super) given: usize,
}

impl<'a> Draft<'a> {
    pub(super) fn new(library: &'a Library, source: Option<&Name>, file: &CueFile) -> Self {
        let mut changes = IndexMap::default();
        for (key, cue) in file.definitions() {
            let mut layers = library.layers(&key).cloned().unwrap_or_default();
            // A file that is reloaded keeps its place under those loaded after it.
            match layers.iter_mut().find(|(from, _)| source.is_some() && from.as_ref() == source) {
                Some(layer) => layer.1 = cue,
                None => {
                    layers.retain(|(from, _)| from.as_ref() != source);
                    layers.push((source.cloned(), cue));
                }
            }
            changes.insert(key, layers);
        }
        let given = changes.len();
        for key in source.and_then(|source| library.sources.get(source)).into_iter().flatten() {
            changes.entry(key.clone()).or_insert_with(|| {
                let layers = library.layers(key).into_iter().flatten();
                layers.filter(|(from, _)| from.as_ref() != source).cloned().collect()
            });
        }
        Self { library, changes, given }
    }

    /// The definition that would be in force under `key`, with its source.
    pub fn top(&self, key: &Key) -> Option<&(Option<Name>, Cue)> {
        let layers = self.changes.get(key).or_else(|| self.library.layers(key));
        layers.and_then(|layers| layers.last()).or_else(|| self.fallback(key))
    }

    fn fallback(&self, key: &Key) -> Option<&(Option<Name>, Cue)> {
        self.library.registry.fallback(key)
    }

    pub fn source_of(&self, key: &Key) -> Option<&Name> {
        self.top(key)?.0.as_ref()
    }

    /// The definition, or a fault that calls it a `noun` and suggests the nearest name.
    pub fn find(&self, key: &Key, noun: &str) -> Result<&Cue, Problem> {
        self.top(key).map(|(_, cue)| cue).ok_or_else(|| {
            let given =
                self.changes.keys().take(self.given).filter(|new| new.section == key.section);
            let known = self.library.names(key.section).chain(given.map(|new| &new.name));
            let known = known.filter(|name| **name != key.name).map(Name::as_str);
            let offered = self.library.registry.fallbacks().filter(|_| key.is_cue());
            let hint = suggestion(key.name.as_str(), known.chain(offered));
            Problem::new(format!("unknown {noun} `{}`{hint}", excerpt(key.name.as_str())))
        })
    }

    /// Compiles the definitions that would differ, and those that use them.
    pub(super) fn compile(&self, tables: &mut Tables) -> Result<Vec<(Key, Program)>, Problem> {
        let library = self.library;
        let differs =
            |key: &Key| self.changes.contains_key(key) && self.top(key) != library.top(key);
        let differing: indexmap::IndexSet<&Key, FxBuildHasher> =
            self.changes.keys().filter(|key| differs(key)).collect();
        let mut stale: Vec<&Key> = differing.iter().copied().collect();
        let shadows = |key: &Key| self.fallback(key).is_some_and(|old| self.top(key) != Some(old));
        if differing.iter().any(|key| library.top(key).is_some() || shadows(key)) {
            let users = library.entries.values().filter(|entry| {
                let uses = entry.program.map_or(&[][..], |index| &library.program(index).uses);
                !differing.contains(&entry.key) && uses.iter().any(|used| differing.contains(used))
            });
            stale.extend(users.map(|entry| &entry.key));
        }

        let (mut programs, mut work, mut fallback) = (Vec::new(), 0, None);
        for key in stale {
            let Some((_, cue)) = self.top(key) else { continue };
            let place = |problem: Problem| match self.changes.get_index_of(key) {
                Some(index) if index < self.given => key.place(problem),
                _ => Problem::new(format!("this would break {}", Error::from(key.place(problem)))),
            };
            match compile(key, cue, self, tables, false, &mut work) {
                Ok(program) => programs.push((key.clone(), program)),
                Err(Failure { problem, in_other_cue: false }) => return Err(place(problem)),
                Err(Failure { problem, .. }) => {
                    fallback = fallback.or_else(|| Some(place(problem)))
                }
            }
            if work > MAX_FILE_NODES {
                let message =
                    format!("the file has more than {MAX_FILE_NODES} nodes once `use` is expanded");
                return Err(fallback.unwrap_or_else(|| place(Problem::new(message))));
            }
        }
        fallback.map_or(Ok(programs), Err)
    }
}

//! The cues and assets that a player knows, and their all-or-nothing replacement.

mod draft;

use std::path::PathBuf;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use slab::Slab;

pub(crate) use draft::Draft;

use crate::compile::{Action, Choice, Program, Shape, Span, compile, timeline};
use crate::curve::table::Tables;
use crate::file::Files;
use crate::{Asset, Cue, CueFile, Name, NameId, Problem, Registry};

/// Names a cue. It stays the same when the cue is defined again or reloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CueId(pub(crate) u32);

impl CueId {
    pub(crate) const UNKNOWN: Self = Self(u32::MAX);
}

/// A name in one section of a cue file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub section: &'static str,
    pub name: Name,
}

impl Key {
    pub const CUES: &'static str = "cues";

    pub fn is_cue(&self) -> bool {
        self.section == Self::CUES
    }

    /// A cue's is the id of its name.
    fn id(&self) -> NameId {
        let section = if self.is_cue() { 0 } else { NameId::new(self.section).0 };
        NameId(self.name.id().0 ^ section.rotate_left(1))
    }

    pub fn place(&self, problem: Problem) -> Problem {
        problem.at(self.name.as_str()).at(self.section)
    }
}

/// What one definition or load has touched. See [`Service::redefined`](crate::Service::redefined).
pub struct Changes {
    keys: Vec<Key>,
    /// The cues whose programs were replaced, in order.
    pub(crate) replaced: Vec<CueId>,
}

impl Changes {
    /// The assets of type `A` that were given, whether or not they differ, or taken away.
    pub fn assets<A: Asset>(&self) -> impl Iterator<Item = &Name> {
        self.keys.iter().filter(|key| key.section == A::SECTION).map(|key| &key.name)
    }
}

pub(crate) struct Library {
    pub registry: Registry,
    pub files: Files,
    /// The files that each source named when it was last tried.
    pub named_files: FxHashMap<Name, Vec<PathBuf>>,
    pub programs: Slab<Program>,
    /// Not a slab, whose check for a vacant entry would slow every update.
    pub shapes: Vec<Shape>,
    free_shapes: Vec<u32>,
    /// Counts the changes.
    pub revision: u64,
    entries: IndexMap<NameId, Definition, FxBuildHasher>,
    /// What each file gave when it was last loaded.
    sources: FxHashMap<Name, Vec<Key>>,
    events: FxHashMap<NameId, Name>,
    /// Programs that have been replaced, and stay until their playbacks end.
    outdated: Vec<u32>,
    tables: Tables,
}

struct Definition {
    key: Key,
    layers: Layers,
    program: Option<u32>,
}

/// A definition as each source gave it, `None` being code. The last shadows the others.
type Layers = Vec<(Option<Name>, Cue)>;

impl Library {
    pub fn new() -> Self {
        Self {
            registry: Registry::default(),
            files: Files::default(),
            named_files: FxHashMap::default(),
            programs: Slab::new(),
            shapes: vec![Shape::idle()],
            free_shapes: Vec::new(),
            revision: 0,
            entries: IndexMap::default(),
            sources: FxHashMap::default(),
            events: FxHashMap::default(),
            outdated: Vec::new(),
            tables: Tables::default(),
        }
    }

    /// Makes `file` the content of `source`, or with `None` adds it as code's. On a fault, nothing
    /// changes.
    pub fn commit(&mut self, source: Option<&Name>, file: &CueFile) -> Result<Changes, Problem> {
        if let Some(source) = source {
            self.named_files.insert(source.clone(), file.named_files(source.as_str()));
        }
        let mut tables = std::mem::take(&mut self.tables);
        let draft = Draft::new(self, source, file);
        let programs = draft.compile(&mut tables);
        let (changes, given) = (draft.changes, draft.given);
        self.tables = tables;
        let programs = programs?;

        self.revision += 1;
        let keys = Vec::from_iter(changes.keys().cloned());
        if let Some(source) = source {
            self.sources.insert(source.clone(), keys[..given].to_vec());
        }
        for (key, layers) in changes {
            let fresh = Definition { key, layers: Vec::new(), program: None };
            let definition = self.entries.entry(fresh.key.id()).or_insert(fresh);
            if layers.is_empty() {
                self.outdated.extend(definition.program.take());
            }
            definition.layers = layers;
        }
        let mut replaced = Vec::new();
        for (key, program) in programs {
            let index = self.entries.get_index_of(&key.id()).expect("it was just entered");
            let program = self.install(program);
            if let Some(old) = self.entries[index].program.replace(program) {
                self.outdated.push(old);
                replaced.push(CueId(index as u32));
            }
        }
        replaced.sort_unstable();
        Ok(Changes { keys, replaced })
    }

    fn install(&mut self, mut program: Program) -> u32 {
        program.revision = self.revision as u32;
        for op in &mut program.ops {
            let (category, Some(binding)) = (op.category, op.action.binding_mut()) else {
                continue;
            };
            let shapes = std::mem::take(&mut binding.shapes)
                .into_iter()
                .map(|shape| Shape { category, ..shape });
            let ids: Vec<u32> = shapes.map(|shape| self.add_shape(shape)).collect();
            binding.shape_ids = [ids[0], ids[ids.len() - 1]];
        }
        for op in &program.ops {
            if let Action::Call { event, .. } = &op.action {
                self.events.insert(event.id(), event.clone());
            }
        }
        program.prepare(&self.shapes);
        self.events.extend(program.events.drain(..).map(|event| (event.id(), event)));
        self.programs.insert(program) as u32
    }

    /// Compiles a finite cue backwards, the first time that a play asks for that.
    #[inline(never)]
    pub fn prepare_mirror(&mut self, cue: CueId) {
        let Some(index) = self.current(cue) else { return };
        let mut tables = std::mem::take(&mut self.tables);
        let program = self.program(index);
        let mirror = (program.mirror.is_none() && program.seconds.is_finite()).then(|| {
            let draft = Draft::new(self, None, &CueFile::default());
            compile(
                &self.entries[cue.0 as usize].key,
                &program.cue,
                &draft,
                &mut tables,
                true,
                &mut 0,
            )
        });
        self.tables = tables;
        if let Some(Ok(mirror)) = mirror {
            self.programs[index as usize].mirror = Some(self.install(mirror));
        }
    }

    pub fn timeline(&self, cue: CueId, release: f64) -> Option<Span> {
        let description = &self.program(self.current(cue)?).cue;
        let draft = Draft::new(self, None, &CueFile::default());
        timeline(&self.entries[cue.0 as usize].key, description, &draft, release)
    }

    /// Lets every `random` pick as though it had never played.
    pub fn forget_picks(&self) {
        for op in self.programs.iter().flat_map(|(_, program)| &program.ops) {
            if let Action::Choose { choice, .. } = &op.action
                && let Choice::Random { last, .. } = &**choice
            {
                last.set(u32::MAX);
            }
        }
    }

    fn add_shape(&mut self, shape: Shape) -> u32 {
        let id = self.free_shapes.pop().unwrap_or(self.shapes.len() as u32);
        crate::player::put(&mut self.shapes, id, shape);
        id
    }

    /// Frees the replaced programs that are not among those `playing`.
    pub fn sweep(&mut self, playing: impl Iterator<Item = u32>) {
        if self.outdated.is_empty() {
            return;
        }
        let playing: FxHashSet<u32> = playing.collect();
        let mirrors =
            self.outdated.iter().filter_map(|index| self.programs[*index as usize].mirror.take());
        let mirrors: Vec<u32> = mirrors.collect();
        self.outdated.extend(mirrors);
        for index in self.outdated.extract_if(.., |index| !playing.contains(index)) {
            for binding in
                self.programs.remove(index as usize).ops.iter().filter_map(|op| op.action.binding())
            {
                let [first, last] = binding.shape_ids;
                self.free_shapes.extend([first].into_iter().chain((last != first).then_some(last)));
            }
        }
    }

    fn layers(&self, key: &Key) -> Option<&Layers> {
        self.entries.get(&key.id()).map(|definition| &definition.layers)
    }

    /// The definition in force under `key`, with its source.
    pub fn top(&self, key: &Key) -> Option<&(Option<Name>, Cue)> {
        self.layers(key)?.last()
    }

    /// The names that are defined in `section`.
    pub fn names(&self, section: &str) -> impl Iterator<Item = &Name> {
        let defined = self.entries.values().filter(|entry| entry.program.is_some());
        defined.filter(move |entry| entry.key.section == section).map(|entry| &entry.key.name)
    }

    #[inline]
    pub fn id(&self, name: NameId) -> Option<CueId> {
        self.entries.get_index_of(&name).map(|index| CueId(index as u32))
    }

    /// The index of the cue's current program, if it is defined.
    #[inline]
    pub fn current(&self, cue: CueId) -> Option<u32> {
        self.entries.get_index(cue.0 as usize)?.1.program
    }

    #[inline]
    pub fn program(&self, index: u32) -> &Program {
        &self.programs[index as usize]
    }

    pub fn name(&self, cue: CueId) -> &str {
        self.entries.get_index(cue.0 as usize).map_or("", |(_, entry)| entry.key.name.as_str())
    }

    /// Why `name` plays nothing, with the nearest name that would.
    pub fn unknown_cue(&self, name: &str) -> String {
        if self.registry.fallback_file(name).is_some() {
            return format!("a hook can play the cue `{name}` only once it has been prepared");
        }
        let known = self.names(Key::CUES).map(Name::as_str).chain(self.registry.fallbacks());
        format!("unknown cue `{}`{}", crate::excerpt(name), crate::suggestion(name, known))
    }

    pub fn name_event(&mut self, name: &Name) {
        self.events.insert(name.id(), name.clone());
    }

    pub fn event_name(&self, event: NameId) -> &str {
        self.events.get(&event).map_or("", Name::as_str)
    }

    /// One more than the largest [`CueId`].
    pub fn id_count(&self) -> usize {
        self.entries.len()
    }

    pub fn cues(&self) -> impl Iterator<Item = CueId> {
        self.names(Key::CUES).filter_map(|name| self.id(name.id()))
    }
}

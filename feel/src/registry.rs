//! The node types and filter levels that cue files may name.

use std::sync::OnceLock;

use indexmap::IndexMap;

use crate::describe::{FieldInfo, Json, Kind, Reader, docs};
use crate::error::excerpt;
use crate::library::Key;
use crate::name::suggestion;
use crate::nodes::*;
use crate::{AnyAsset, Asset, Category, Cue, CueFile, Leaf, Name, Node, Problem};

type ReadNode = fn(&Json, &mut Reader) -> Result<Node, Problem>;

/// How to read one section of assets.
#[derive(Clone, Copy)]
pub(crate) struct Section {
    pub kind: fn() -> Kind,
    pub read: fn(&Json, &mut Reader) -> Result<AnyAsset, Problem>,
}

/// A cue that is read only when something names it.
#[derive(Clone)]
struct Fallback {
    text: &'static str,
    /// The cue and its assets. There are none if the text is faulty.
    read: OnceLock<Vec<(Key, Sourced)>>,
}

/// A definition with its source, as the library keeps them.
type Sourced = (Option<Name>, Cue);

/// What is known about one node type.
#[derive(Clone)]
pub struct NodeInfo {
    /// Its key in a cue file.
    pub name: &'static str,
    /// `None` for a node that only arranges others.
    pub category: Option<Category>,
    doc: &'static [&'static str],
    kind: fn() -> Kind,
    read: ReadNode,
}

impl NodeInfo {
    /// What it does.
    pub fn doc(&self) -> String {
        docs(self.doc)
    }

    /// Its fields, the required ones first.
    pub fn fields(&self) -> Vec<FieldInfo> {
        match (self.kind)() {
            Kind::Record(fields) => fields(),
            _ => Vec::new(),
        }
    }
}

/// The node types and filter levels that cue files may name. It starts with the core's own.
#[derive(Clone)]
pub struct Registry {
    nodes: IndexMap<&'static str, NodeInfo>,
    /// Each with the role that usually hosts it.
    levels: IndexMap<&'static str, (Category, &'static str)>,
    pub(crate) sections: IndexMap<&'static str, Section>,
    fallbacks: IndexMap<&'static str, Fallback>,
    /// The fallbacks whose text may have a section of assets.
    with_assets: OnceLock<Vec<&'static str>>,
}

impl Registry {
    /// Lets cue files name `L`. It replaces any node type of the same name.
    pub fn add<L: Leaf>(&mut self) -> &mut Self {
        let read = |json: &Json, reader: &mut Reader| L::read(json, reader).map(Node::from);
        let info =
            NodeInfo { name: L::NAME, category: L::CATEGORY, doc: L::DOC, kind: L::kind, read };
        self.nodes.insert(L::NAME, info);
        self
    }

    /// Lets cue files have a section of `A`s.
    pub fn add_section<A: Asset>(&mut self) -> &mut Self {
        let read = |json: &Json, reader: &mut Reader| A::read(json, reader).map(AnyAsset::from);
        self.sections.insert(A::SECTION, Section { kind: A::kind, read });
        self
    }

    /// Each section of assets, with the shape of its entries.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, Kind)> {
        self.sections.iter().map(|(name, section)| (*name, (section.kind)()))
    }

    /// Declares a level that a renderer reads, so that `animate` can drive it.
    pub fn add_level(&mut self, name: &'static str, category: Category) -> &mut Self {
        self.levels.insert(name, (category, "owner"));
        self
    }

    /// The same for a level that `animate` drives on the screen, unless it names a target.
    pub fn add_screen_level(&mut self, name: &'static str, category: Category) -> &mut Self {
        self.levels.insert(name, (category, "screen"));
        self
    }

    /// Offers a cue for plays and `use` nodes that name it while nothing else has that name.
    ///
    /// `text` is a cue file that defines that cue alone, and any emitters that it needs. It is not
    /// read until then.
    pub fn add_fallback(&mut self, name: &'static str, text: &'static str) -> &mut Self {
        self.fallbacks.insert(name, Fallback { text, read: OnceLock::new() });
        self.with_assets.take();
        self
    }

    /// The names of the fallback cues, in the order added.
    pub fn fallbacks(&self) -> impl Iterator<Item = &str> {
        self.fallbacks.keys().copied()
    }

    /// The source and text of the fallback cue `name`.
    pub(crate) fn fallback_file(&self, name: &str) -> Option<(String, &'static str)> {
        self.fallbacks.get(name).map(|fallback| (format!("builtin:{name}"), fallback.text))
    }

    /// The fallback cue under `key`, or the asset that stands beside one.
    pub(crate) fn fallback(&self, key: &Key) -> Option<&Sourced> {
        let find = |name: &str| self.definitions_of(name).iter().find(|(known, _)| known == key);
        if key.is_cue() {
            return find(key.name.as_str()).map(|(_, cue)| cue);
        }
        let with_assets = self.with_assets.get_or_init(|| {
            let sections = Vec::from_iter(self.sections.keys().map(|name| format!("\"{name}\"")));
            let has_one =
                |name: &&str| sections.iter().any(|it| self.fallbacks[name].text.contains(it));
            self.fallbacks.keys().copied().filter(has_one).collect()
        });
        with_assets.iter().find_map(|name| find(name)).map(|(_, asset)| asset)
    }

    fn definitions_of(&self, fallback: &str) -> &[(Key, Sourced)] {
        let read = || {
            let (source, text) = self.fallback_file(fallback)?;
            let file = CueFile::parse(&source, text, self).ok()?;
            let sourced = |(key, cue)| (key, (Some(Name::new(&source)), cue));
            Some(file.definitions().map(sourced).collect())
        };
        self.fallbacks
            .get(fallback)
            .map_or(&[], |it| it.read.get_or_init(|| read().unwrap_or_default()))
    }

    /// Every node type, in the order added.
    pub fn nodes(&self) -> impl Iterator<Item = &NodeInfo> {
        self.nodes.values()
    }

    /// Every level's name, in the order added.
    pub fn levels(&self) -> impl Iterator<Item = &'static str> {
        self.levels.keys().copied()
    }

    /// The category of the level `name`.
    pub fn level_category(&self, name: &str) -> Option<Category> {
        self.level(name).map(|(category, _)| category)
    }

    pub(crate) fn level(&self, name: &str) -> Option<(Category, &'static str)> {
        self.levels.get(name).copied()
    }

    pub(crate) fn has_node(&self, name: &str) -> bool {
        self.nodes.contains_key(name)
    }

    pub(crate) fn reader_of(&self, name: &str) -> Result<ReadNode, Problem> {
        self.nodes.get(name).map(|info| info.read).ok_or_else(|| {
            let hint = suggestion(name, self.nodes.keys().copied());
            Problem::key(name, format!("unknown node `{}`{hint}", excerpt(name)))
        })
    }
}

impl Default for Registry {
    fn default() -> Self {
        let mut registry = Self {
            nodes: IndexMap::new(),
            levels: IndexMap::new(),
            sections: IndexMap::new(),
            fallbacks: IndexMap::new(),
            with_assets: OnceLock::new(),
        };
        registry.add::<Parallel>().add::<Sequence>().add::<Delay>();
        registry.add::<Repeat>().add::<Loop>().add::<State>();
        registry.add::<Use>().add::<Call>().add::<Animate>();
        registry.add::<Random>().add::<When>().add::<With>().add::<Stagger>();
        registry.add::<SpringBump>().add::<SpringTo>().add::<FlyTo>();
        registry.add::<HitStop>().add::<SlowMotion>().add::<TargetFreeze>();
        registry
    }
}

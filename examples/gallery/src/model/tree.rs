//! Changing the shape of a cue's tree, in its file's JSON.
//!
//! A node's path leads to the outermost of it, which is the `with` around it if it is muted.

use feel_kit::feel::describe::{Field, FieldInfo, Kind};
use feel_kit::feel::{NodeInfo, Registry};
use serde_json::{Value as Json, json};

use super::Path;
use super::forms::{edit_record, long_form, node_starter, short_field};
use super::path::Step;

pub struct Tree<'a> {
    pub root: &'a mut Json,
    pub registry: &'a Registry,
}

/// Where a node goes, in relation to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Before,
    After,
    /// At the end of what it holds, or after it if it holds nothing.
    Inside,
}

/// A node's type and the path of its fields.
pub fn body_of<'a>(
    root: &Json,
    node: &Path,
    registry: &'a Registry,
) -> Option<(&'a NodeInfo, Path)> {
    let node = unmuted(root, node);
    let name = node.of(root).as_object().filter(|it| it.len() == 1)?.keys().next()?;
    Some((registry.nodes().find(|info| info.name == name)?, node.key(name)))
}

/// The node itself, inside a `with` that only mutes it.
pub fn unmuted(root: &Json, node: &Path) -> Path {
    let with = &node.of(root)["with"];
    let is_muted = with["mute"] == true
        && with.get("effect").is_some()
        && with.as_object().is_some_and(|it| it.len() == 2);
    if is_muted { node.key("with").key("effect") } else { node.clone() }
}

/// The root node of the cue at `cue`.
pub fn effect_of(root: &Json, cue: &Path) -> Path {
    if cue.of(root).get("effect").is_some() { cue.key("effect") } else { cue.clone() }
}

fn field_path(root: &Json, body: &Path, fields: &[FieldInfo], name: &str) -> Path {
    let is_short = !body.of(root).is_object() && short_field(fields) == Some(name);
    if is_short { body.clone() } else { body.key(name) }
}

/// Whether a list's items are nodes, or with `Some(true)` records with a node as their `effect`.
pub fn lists_nodes(kind: &Kind) -> Option<bool> {
    match kind {
        Kind::List(item) => match &**item {
            Kind::Node => Some(false),
            Kind::Record(fields) => fields().iter().any(|it| it.name == "effect").then_some(true),
            _ => None,
        },
        _ => None,
    }
}

/// The nodes that a node holds.
pub fn children(root: &Json, node: &Path, registry: &Registry) -> Vec<Path> {
    let Some((info, body)) = body_of(root, node, registry) else { return Vec::new() };
    let (fields, mut found) = (info.fields(), Vec::new());
    for field in &fields {
        let path = field_path(root, &body, &fields, field.name);
        match (lists_nodes(&field.kind), path.of(root)) {
            (Some(in_records), Json::Array(items)) => {
                let items = (0..items.len()).map(|index| path.index(index));
                found.extend(items.map(|item| if in_records { item.key("effect") } else { item }));
            }
            (None, Json::Object(_)) if matches!(field.kind, Kind::Node) => found.push(path),
            _ => {}
        }
    }
    found
}

/// Whether a node of this type arranges others.
pub fn holds_nodes(info: &NodeInfo) -> bool {
    info.fields().iter().any(|field| field.name == "effect" || lists_nodes(&field.kind).is_some())
}

/// The list that a node stands in, its index, and whether it is the `effect` of a record there.
pub fn listing(node: &Path) -> Option<(Path, usize, bool)> {
    match &node.0[..] {
        [.., Step::Index(index)] => Some((node.parent(), *index, false)),
        [.., Step::Index(index), Step::Key(_)] => Some((node.parent().parent(), *index, true)),
        _ => None,
    }
}

impl Tree<'_> {
    /// Puts `node` by `other`, and gives where it went. A lone node gets a `parallel` to share.
    pub fn add(&mut self, node: Json, relation: Relation, other: &Path) -> Path {
        let holder = body_of(self.root, other, self.registry).filter(|it| holds_nodes(it.0));
        if let Some((info, body)) = holder.filter(|_| relation == Relation::Inside) {
            let fields = info.fields();
            let list = fields.iter().find_map(|it| Some((it.name, lists_nodes(&it.kind)?)));
            if let Some((name, in_record)) = list {
                let list = field_path(self.root, &body, &fields, name);
                return self.insert(&list, usize::MAX, in_record, node);
            } else if body.of(self.root)["effect"].is_object() {
                return self.add(node, Relation::Inside, &body.key("effect"));
            }
            edit_record(&fields, body.of_mut(self.root), |body| body["effect"] = node);
            return body.key("effect");
        }
        let (list, index, in_record) = listing(other).unwrap_or_else(|| {
            let alone = other.of_mut(self.root);
            *alone = json!({ "parallel": [alone.take()] });
            (other.key("parallel"), 0, false)
        });
        self.insert(&list, index + usize::from(relation != Relation::Before), in_record, node)
    }

    fn insert(&mut self, list: &Path, index: usize, in_record: bool, node: Json) -> Path {
        let json = list.of_mut(self.root);
        let mut items = json.as_array_mut().map(std::mem::take).unwrap_or_default();
        let index = index.min(items.len());
        items.insert(index, if in_record { json!({ "effect": node }) } else { node });
        *json = items.into();
        if in_record { list.index(index).key("effect") } else { list.index(index) }
    }

    /// Takes a node out. Where one is required, an empty `parallel` is left.
    pub fn remove(&mut self, node: &Path) {
        let mut keys = node.keys_back();
        let (field, holder) = (keys.next(), keys.next());
        let info = self.registry.nodes().find(|info| Some(info.name) == holder && node.0.len() > 3);
        let is_optional = |it: &FieldInfo| Some(it.name) == field && it.default.is_some();
        match listing(node) {
            Some((list, index, _)) => list.index(index).remove_from(self.root),
            None if info.is_some_and(|it| it.fields().iter().any(is_optional)) => {
                node.remove_from(self.root)
            }
            None => *node.of_mut(self.root) = json!({ "parallel": [] }),
        }
    }

    /// Moves a node to `other`, unless that is inside it, and gives where it is now.
    pub fn move_to(&mut self, node: &Path, relation: Relation, other: &Path) -> Path {
        if other.starts_with(node) {
            return node.clone();
        }
        if let (Some((list, from, in_record)), Some((same, to, _))) =
            (listing(node), listing(other))
            && list == same
            && relation != Relation::Inside
            && let Json::Array(items) = list.of_mut(self.root)
        {
            // The whole item moves, so that an option keeps its weight.
            let to = to + usize::from(relation == Relation::After) - usize::from(from < to);
            let item = items.remove(from);
            items.insert(to, item);
            return if in_record { list.index(to).key("effect") } else { list.index(to) };
        }
        // Marks stand in for it, since adding and removing each shift the other's path.
        let [leaving, arriving] = [0, 1].map(|mark| json!({ "\0": mark }));
        let moved = std::mem::replace(node.of_mut(self.root), leaving.clone());
        self.add(arriving.clone(), relation, other);
        self.remove(&self.path_of(&leaving));
        let place = self.path_of(&arriving);
        *place.of_mut(self.root) = moved;
        place
    }

    fn path_of(&self, mark: &Json) -> Path {
        let mut found = None;
        Path::default().walk(self.root, &mut |path, json| {
            found = found.take().or_else(|| (json == mark).then(|| path.clone()));
            found.is_none()
        });
        found.expect("the mark has just been put in")
    }

    /// Moves a node one place up or down its list.
    pub fn shift(&mut self, node: &Path, relation: Relation) -> Path {
        let Some((list, index, in_record)) = listing(node) else { return node.clone() };
        let other = if relation == Relation::Before { index.wrapping_sub(1) } else { index + 1 };
        let other = if in_record { list.index(other).key("effect") } else { list.index(other) };
        if other.of(self.root).is_null() {
            node.clone()
        } else {
            self.move_to(node, relation, &other)
        }
    }

    pub fn toggle_mute(&mut self, node: &Path) {
        let inner = unmuted(self.root, node);
        let json = inner.of(self.root).clone();
        *node.of_mut(self.root) =
            if inner == *node { json!({ "with": { "mute": true, "effect": json } }) } else { json };
    }

    /// Puts a node inside a new one that [arranges others](holds_nodes).
    pub fn wrap(&mut self, node: &Path, holder: &NodeInfo) {
        let (fields, json) = (holder.fields(), node.of_mut(self.root));
        let (inner, mut wrapper) = (json.take(), node_starter(holder));
        let list = fields.iter().find_map(|it| Some((it.name, lists_nodes(&it.kind)?)));
        edit_record(&fields, &mut wrapper[holder.name], |body| match list {
            Some((name, true)) => body[name] = json!([{ "effect": inner }]),
            Some((name, false)) => body[name] = json!([inner]),
            None => body["effect"] = inner,
        });
        *json = wrapper;
    }

    /// Puts a node's only child in its place.
    pub fn unwrap(&mut self, node: &Path) {
        if let [only] = &children(self.root, node, self.registry)[..] {
            *node.of_mut(self.root) = only.of(self.root).clone();
        }
    }

    /// Starts a node `seconds` later or earlier, by way of a `delay`. Gives where it is now.
    pub fn postpone(&mut self, node: &Path, seconds: f32) -> Path {
        let is_delayed = node.0.len() > 3 && node.keys_back().take(2).eq(["effect", "delay"]);
        let outer = if is_delayed { node.parent().parent() } else { node.clone() };
        let before = outer.of(self.root)["delay"]["seconds"].as_f64().filter(|_| is_delayed);
        let total = rounded(before.unwrap_or(0.0) as f32 + seconds);
        let effect = node.of(self.root).clone();
        if total == 0 {
            *outer.of_mut(self.root) = effect;
            return outer;
        }
        *outer.of_mut(self.root) = json!({ "delay": { "seconds": total, "effect": effect } });
        outer.key("delay").key("effect")
    }

    /// Makes a node last `seconds` longer or shorter, if it has a [`length_field`].
    pub fn lengthen(&mut self, node: &Path, seconds: f32) {
        let Some((info, body)) = body_of(self.root, node, self.registry) else { return };
        if let Some((name, length)) = length_field(info, body.of(self.root)) {
            let set = |body: &mut Json| body[name] = rounded((length + seconds).max(0.01));
            edit_record(&info.fields(), body.of_mut(self.root), set);
        }
    }
}

/// The field that says how long a node lasts, and its value.
pub fn length_field(info: &NodeInfo, body: &Json) -> Option<(&'static str, f32)> {
    let fields = info.fields();
    let field = fields.iter().find(|field| matches!(field.name, "duration" | "seconds"))?;
    let given = long_form(&fields, body).get(field.name).cloned();
    Some((field.name, given.or(field.default.clone())?.as_f64()? as f32))
}

/// To the hundredth of a second, and not below zero.
fn rounded(seconds: f32) -> Json {
    ((seconds.max(0.0) * 100.0).round() / 100.0).write().unwrap_or(json!(0))
}

//! The picked cue as the rows of a tree.

use std::collections::VecDeque;
use std::ops::Range;

use feel_kit::Kit;
use feel_kit::feel::describe::{Field, Reader};
use feel_kit::feel::{Category, Node, Span};
use serde_json::Value as Json;

use super::forms::long_form;
use super::references::named_in;
use super::tree::{body_of, children, effect_of, holds_nodes, length_field, unmuted};
use super::{Path, Place, Shelf};

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub place: Place,
    pub depth: usize,
    pub sort: Sort,
    pub title: String,
    /// The value that best tells it from its like.
    pub note: String,
    pub category: Option<Category>,
    /// It is muted itself.
    pub muted: bool,
    /// It, or something around it, is muted.
    pub silent: bool,
    /// Its length is one of its fields.
    pub resizable: bool,
    /// When it plays, in authored seconds.
    pub runs: Vec<Range<f32>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sort {
    #[default]
    Cue,
    /// A node that arranges others.
    Holder,
    Leaf,
    /// An emitter, sound or the like that the row above names.
    Asset,
}

impl Row {
    pub fn is_node(&self) -> bool {
        matches!(self.sort, Sort::Holder | Sort::Leaf)
    }
}

/// The rows of the picked cue, if it is released after `release` authored seconds.
pub fn outline(shelf: &Shelf, kit: &Kit, release: f32) -> Vec<Row> {
    let (sheet, cue) = (shelf.picked.sheet, shelf.picked.path());
    let timeline = shelf.playable(kit).and_then(|cue| kit.timeline(cue, release));
    let runs = timeline.iter().flat_map(|span| span.runs.clone()).collect();
    // A bare node has the path of its cue, so the cue's row goes by one that no value has.
    let place = Place { sheet, path: cue.key("") };
    let top = Row { place, title: shelf.picked.name.clone(), runs, ..Row::default() };
    let mut outliner = Outliner { shelf, kit, rows: vec![top], claimed: Vec::new() };
    let spans = Vec::from_iter(&timeline);
    outliner.node(effect_of(shelf.sheet().json(), &cue), 1, false, spans);
    outliner.rows
}

struct Outliner<'a> {
    shelf: &'a Shelf,
    kit: &'a Kit,
    rows: Vec<Row>,
    claimed: Vec<&'a Span>,
}

impl<'a> Outliner<'a> {
    fn node(&mut self, path: Path, depth: usize, silent: bool, spans: Vec<&'a Span>) {
        let (root, registry) = (self.shelf.sheet().json(), self.kit.registry());
        let (span, inner) = (self.claim(path.of(root), &spans), unmuted(root, &path));
        let muted = inner != path;
        let mut row = Row {
            place: Place { sheet: self.shelf.picked.sheet, path: path.clone() },
            depth,
            sort: Sort::Leaf,
            title: inner
                .of(root)
                .as_object()
                .and_then(|it| it.keys().next())
                .map_or("?", |it| it)
                .into(),
            muted,
            silent: silent || muted,
            runs: span.map(|span| span.runs.clone()).unwrap_or_default(),
            ..Row::default()
        };
        if let Some((info, body)) = body_of(root, &path, registry) {
            row.sort = if holds_nodes(info) { Sort::Holder } else { Sort::Leaf };
            row.note = note(&long_form(&info.fields(), body.of(root)));
            row.resizable = length_field(info, body.of(root)).is_some();
            row.category = info.category;
        }
        let (index, silent) = (self.rows.len(), row.silent);
        self.rows.push(row);
        let children = children(root, &path, registry);
        let named = named_in(root, &path, &children);
        // A sound plays on for its own length, whatever its leaf's.
        if let Some(alias) = named.iter().find(|it| it.parent() == Path::default().key("sounds"))
            && let Some(seconds) =
                alias.keys_back().next().and_then(|it| self.kit.audio().seconds(it))
        {
            let runs = self.rows[index].runs.iter_mut().filter(|run| run.start == run.end);
            runs.for_each(|run| run.end += seconds);
        }
        self.assets(named, depth + 1, silent, &mut Vec::new());
        // A node with a fault in it has no span, but its sound children are in the last good version.
        let parts = span.map_or(spans, |span| span.parts.iter().collect());
        for child in children {
            self.node(child, depth + 1, silent, parts.clone());
        }
    }

    /// The nearest span of this node, among `spans` and their parts, that no other row has.
    fn claim(&mut self, json: &Json, spans: &[&'a Span]) -> Option<&'a Span> {
        let node = Node::read(json, &mut Reader::new(self.kit.registry())).ok()?;
        let mut waiting = VecDeque::from(spans.to_vec());
        while let Some(span) = waiting.pop_front() {
            if span.node == node && !self.claimed.iter().any(|it| std::ptr::eq(*it, span)) {
                self.claimed.push(span);
                return Some(span);
            }
            waiting.extend(&span.parts);
        }
        None
    }

    fn assets(&mut self, named: Vec<Path>, depth: usize, silent: bool, seen: &mut Vec<Path>) {
        for path in named {
            let [name, section] = Vec::from_iter(path.keys_back())[..] else { continue };
            let is_built_in = section == "sounds" && feel_kit::audio::builtin(name).is_some();
            let sheet =
                self.shelf.defining(&path).or(is_built_in.then_some(self.shelf.picked.sheet));
            let Some(sheet) = sheet.filter(|_| section != "cues" && !seen.contains(&path)) else {
                continue;
            };
            seen.push(path.clone());
            self.rows.push(Row {
                place: Place { sheet, path: path.clone() },
                depth,
                sort: Sort::Asset,
                title: name.to_owned(),
                note: if section == "sounds" { "synth" } else { section.trim_end_matches('s') }
                    .into(),
                silent,
                ..Row::default()
            });
            let further = named_in(self.shelf.sheets[sheet].json(), &path, &[]);
            self.assets(further, depth + 1, silent, seen);
        }
    }
}

fn note(body: &Json) -> String {
    let particles = &body["emitter"]["particles"];
    let names = ["cue", "event", "property", "name", "text", "kind", "image", "param"];
    let telling =
        names.map(|name| &body[name]).into_iter().chain([&particles["kind"], &particles["image"]]);
    match (telling.filter_map(Json::as_str).next(), &body["times"], &body["seconds"]) {
        (Some(text), ..) => feel_kit::feel::excerpt(text.trim_start_matches("builtin:")),
        (_, Json::Number(times), _) => format!("×{times}"),
        (.., Json::Number(seconds)) => format!("{seconds} s"),
        _ => String::new(),
    }
}

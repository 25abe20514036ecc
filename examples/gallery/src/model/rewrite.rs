//! Changing a file's values and nothing else in its text.
//!
//! The parser's own editing tree spreads each object that it touches over many lines, and cannot
//! carry a comment along with a value that moves.

#[cfg(test)]
mod tests;

use std::ops::Range;

use feel_kit::feel::file::{Document, pretty};
use jsonc_parser::ast::Value as Ast;
use jsonc_parser::common::Ranged;
use serde_json::Value as Json;

const WIDTH: usize = 100;

/// A file's values, and where each stands in its text.
pub struct Parsed<'a> {
    text: &'a str,
    ast: Ast<'a>,
    pub json: Json,
}

impl<'a> Parsed<'a> {
    /// `text` must be known to parse, as a sheet's is, and have no byte-order mark.
    pub fn new(text: &'a str) -> Self {
        let json = Document::parse("", text).expect("it has parsed before").json().clone();
        let ast = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
        Self { text, json, ast: ast.ok().and_then(|it| it.value).expect("this dialect is looser") }
    }

    /// The text, changed as little as will make it say `json`.
    ///
    /// Layout, spellings and comments stay, and the comments around a value move with it. Only
    /// those inside a value that is gone are dropped. A value that is new here and stands in one of
    /// `others` is copied as it is written there.
    pub fn rewrite(&self, json: &Json, others: &[&Parsed]) -> String {
        let root = Written::root(self);
        let mut writer = Writer {
            sources: [self].iter().chain(others).map(|it| Written::root(it)).collect(),
            newline: if self.text.contains("\r\n") { "\r\n" } else { "\n" },
            moves: Moves::default(),
            seen: Moves::default(),
        };
        // The first pass only learns which values leave one list and join another.
        writer.value(root, json);
        writer.moves = std::mem::take(&mut writer.seen);
        let Range { start, end } = root.span();
        [&self.text[..start], &writer.value(root, json), &self.text[end..]].concat()
    }
}

/// A value, and the text that it stands in.
#[derive(Clone, Copy)]
struct Written<'a> {
    text: &'a str,
    ast: &'a Ast<'a>,
    json: &'a Json,
}

/// An element or member, with what is written around it.
#[derive(Clone)]
struct Item<'a> {
    key: Option<&'a str>,
    value: Written<'a>,
    /// Space and comments since the item before.
    lead: String,
    /// The key and the colon.
    label: &'a str,
    /// Comments after it, on its line.
    tail: String,
}

/// The inside of an array or object.
struct Contents<'a> {
    /// Comments on the line of the opening bracket.
    head: &'a str,
    items: Vec<Item<'a>>,
    has_trailing_comma: bool,
    /// Space and comments before the closing bracket.
    foot: &'a str,
}

impl<'a> Written<'a> {
    fn root(document: &'a Parsed<'a>) -> Self {
        Self { text: document.text, ast: &document.ast, json: &document.json }
    }

    fn span(self) -> Range<usize> {
        self.ast.start()..self.ast.end()
    }

    fn as_str(self) -> &'a str {
        &self.text[self.span()]
    }

    /// The indentation of the line on which it starts.
    fn indent(self) -> &'a str {
        indent_of(&self.text[..self.ast.start()])
    }

    /// Each child's key, where it starts with that key, and its value.
    fn children(self) -> Vec<(Option<&'a str>, usize, Self)> {
        match (self.ast, self.json) {
            (Ast::Array(array), Json::Array(values)) => (array.elements.iter().zip(values))
                .map(|(ast, json)| (None, ast.start(), Self { ast, json, ..self }))
                .collect(),
            (Ast::Object(object), Json::Object(members)) => (object.properties.iter().zip(members))
                .map(|(member, (key, json))| {
                    let value = Self { ast: &member.value, json, ..self };
                    (Some(key.as_str()), member.name.start(), value)
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    fn find(self, json: &Json) -> Option<Self> {
        if self.json == json {
            return Some(self);
        }
        self.children().into_iter().find_map(|(.., child)| child.find(json))
    }

    fn contents(self) -> Contents<'a> {
        let (children, close) = (self.children(), self.ast.end() - 1);
        let start_of = |index: usize| children.get(index).map_or(close, |child| child.1);
        let (head, mut lead) = split_line(&self.text[self.ast.start() + 1..start_of(0)]);
        let (mut items, mut has_trailing_comma) = (Vec::new(), false);
        for (index, &(key, start, value)) in children.iter().enumerate() {
            let gap = &self.text[value.ast.end()..start_of(index + 1)];
            let comma = outside_comments(gap, ',');
            let (before, after) = comma.map_or(("", gap), |at| (&gap[..at], &gap[at + 1..]));
            let (tail, next) = split_line(after);
            let tail = [if before.trim().is_empty() { "" } else { before }, tail].concat();
            let label = &self.text[start..value.ast.start()];
            items.push(Item { key, value, lead: lead.to_owned(), label, tail });
            (lead, has_trailing_comma) = (next, comma.is_some());
        }
        Contents { head, items, has_trailing_comma, foot: lead }
    }
}

#[derive(Default)]
struct Moves<'a> {
    left: Vec<Item<'a>>,
    joined: Vec<&'a Json>,
}

struct Writer<'a> {
    sources: Vec<Written<'a>>,
    newline: &'static str,
    moves: Moves<'a>,
    seen: Moves<'a>,
}

impl<'a> Writer<'a> {
    fn value(&mut self, old: Written<'a>, new: &'a Json) -> String {
        let is_wrapping = || {
            let is_within = |inner: &Json, outer| has_parts(inner) && holds(outer, inner);
            is_within(old.json, new) || is_within(new, old.json)
        };
        match (old.json, new) {
            _ if old.json == new => old.as_str().to_owned(),
            (Json::Array(_), Json::Array(_)) | (Json::Object(_), Json::Object(_))
                if (has_parts(old.json) || old.as_str().contains('/')) && !is_wrapping() =>
            {
                self.container(old, new)
            }
            _ => self.fresh(new, old.indent(), Some(old)),
        }
    }

    fn container(&mut self, old: Written<'a>, new: &'a Json) -> String {
        let Contents { head, items, has_trailing_comma, foot } = old.contents();
        let parts = parts_of(new);
        let pairs = pair(&items, &parts);
        // The space before an item belongs to its place, and the comments there to the item.
        let space_at = |place: usize| match items.get(place.min(items.len().saturating_sub(1))) {
            Some(item) if item.lead.contains('\n') => {
                let breaks = leading_space(&item.lead).matches('\n').count();
                let breaks = if place < items.len() { breaks.max(1) } else { 1 };
                self.newline.repeat(breaks) + indent_of(&item.lead)
            }
            Some(item) if place == 0 || (place < items.len() && items.len() > 1) => {
                leading_space(&item.lead).to_owned()
            }
            _ => " ".to_owned(),
        };
        let spaces: Vec<String> = (0..=parts.len()).map(space_at).collect();

        let mut stranded = vec![Vec::new(); parts.len() + 1];
        for (index, item) in items.iter().enumerate().filter(|it| !pairs.contains(&Some(it.0))) {
            self.seen.left.push(item.clone());
            if !self.moves.joined.contains(&item.value.json) {
                let next = pairs.iter().position(|pair| pair.is_some_and(|other| other > index));
                let comments = [&item.lead, &item.tail].map(|comment| comment.trim());
                stranded[next.unwrap_or(parts.len())].extend(comments);
            }
        }

        let written = old.as_str();
        let mut text = Text { text: [&written[..1], head].concat(), newline: self.newline };
        let mut after_comment = !head.is_empty();
        for (place, &(key, json)) in parts.iter().enumerate() {
            let space = &spaces[place];
            let indent = if space.contains('\n') { indent_of(space) } else { old.indent() };
            let kept = pairs[place].map(|index| &items[index]);
            if kept.is_none() && has_parts(json) {
                self.seen.joined.push(json);
            }
            let moved =
                || self.moves.left.iter().find(|it| has_parts(json) && it.value.json == json);
            let around = kept.or_else(moved).cloned();
            text.space(space, indent, after_comment);
            stranded[place].iter().for_each(|comment| text.comment_line(comment, indent));
            match &around {
                Some(item) if item.lead.contains('\n') && !space.contains('\n') => {
                    text.comment_line(item.lead.trim(), indent)
                }
                Some(item) => {
                    let lead = item.lead.trim_start();
                    text.text += &reindent(lead, indent_of(&item.lead), indent, self.newline);
                }
                None => {}
            }
            text.text += &match kept {
                Some(item) if item.key == key => item.label.to_owned(),
                _ => label(key),
            };
            text.text += &match kept {
                Some(item) => self.value(item.value, json),
                None => self.fresh(json, indent, None),
            };
            if place + 1 < parts.len() || has_trailing_comma {
                text.text.push(',');
            }
            let tail = around.as_ref().map_or("", |item| &item.tail);
            text.text += tail;
            after_comment = tail.contains("//");
        }
        for comment in stranded[parts.len()].iter().filter(|comment| !comment.is_empty()) {
            text.space(&spaces[parts.len()], old.indent(), after_comment);
            text.text += comment;
            after_comment = comment.contains("//");
        }
        if text.text.len() > 1 || !foot.trim().is_empty() {
            text.space(foot, old.indent(), after_comment);
        }
        text.text + &written[written.len() - 1..]
    }

    /// Writes a value that has no text of its own in this place.
    fn fresh(&self, json: &Json, indent: &str, replaced: Option<Written>) -> String {
        if !has_parts(json) {
            return json.to_string();
        }
        let copy = |json: &Json| {
            let elsewhere = || self.sources.iter().find_map(|source| source.find(json));
            let has_layout = |found: &Written| found.as_str().contains(['/', '\n']);
            replaced.and_then(|old| old.find(json)).or_else(|| elsewhere().filter(has_layout))
        };
        if let Some(found) = copy(json) {
            return reindent(found.as_str(), found.indent(), indent, self.newline);
        }
        let parts = parts_of(json);
        if !any_within(json, &|part| has_parts(part) && copy(part).is_some()) {
            let text = pretty(json, WIDTH.saturating_sub(indent.len()));
            return reindent(&text, "", indent, self.newline);
        }
        // A wrapper stays on the first line of what it wraps.
        if json.is_object()
            && replaced.is_some_and(|old| has_parts(old.json) && holds(json, old.json))
        {
            let member =
                |&(key, part): &(_, &Json)| label(key) + &self.fresh(part, indent, replaced);
            return format!("{{ {} }}", Vec::from_iter(parts.iter().map(member)).join(", "));
        }
        let (open, close) = if json.is_array() { ('[', ']') } else { ('{', '}') };
        let (newline, inner) = (self.newline, format!("{indent}  "));
        let line = |&(key, part): &(_, &Json)| label(key) + &self.fresh(part, &inner, replaced);
        let lines = Vec::from_iter(parts.iter().map(line)).join(&format!(",{newline}{inner}"));
        format!("{open}{newline}{inner}{lines}{newline}{indent}{close}")
    }
}

/// Text being written, in which a `//` must never swallow what follows it.
struct Text {
    text: String,
    newline: &'static str,
}

impl Text {
    fn space(&mut self, space: &str, indent: &str, after_comment: bool) {
        if after_comment && !leading_space(space).contains('\n') {
            self.text.extend([self.newline, indent, space.trim_start()]);
        } else {
            self.text += space;
        }
    }

    fn comment_line(&mut self, comment: &str, indent: &str) {
        if !comment.is_empty() {
            self.text.extend([comment, self.newline, indent]);
        }
    }
}

/// For each new part, the index of the item that it carries on from.
fn pair(items: &[Item], parts: &[(Option<&str>, &Json)]) -> Vec<Option<usize>> {
    type Test = fn(&Item, Option<&str>, &Json) -> bool;
    let same: Test =
        |item, key, json| item.key == key && (key.is_some() || item.value.json == json);
    let renamed: Test =
        |item, key, json| key.is_some() && has_parts(json) && item.value.json == json;
    let edited: Test = |item, key, json| {
        let first_key = |json: &Json| json.as_object()?.keys().next().cloned();
        key.is_none() && first_key(item.value.json) == first_key(json)
    };
    let replaced: Test = |_, key, _| key.is_none();
    let mut pairs = vec![None; parts.len()];
    let mut free = vec![true; items.len()];
    for test in [same, renamed, edited, replaced] {
        for (pair, &(key, json)) in pairs.iter_mut().zip(parts).filter(|it| it.0.is_none()) {
            *pair = (0..items.len()).find(|index| free[*index] && test(&items[*index], key, json));
            pair.inspect(|index| free[*index] = false);
        }
    }
    pairs
}

fn parts_of(json: &Json) -> Vec<(Option<&str>, &Json)> {
    match json {
        Json::Array(values) => values.iter().map(|value| (None, value)).collect(),
        Json::Object(members) => members.iter().map(|(key, it)| (Some(&**key), it)).collect(),
        _ => Vec::new(),
    }
}

fn has_parts(json: &Json) -> bool {
    json.as_array().is_some_and(|it| !it.is_empty())
        || json.as_object().is_some_and(|it| !it.is_empty())
}

fn any_within(json: &Json, test: &dyn Fn(&Json) -> bool) -> bool {
    parts_of(json).into_iter().any(|(_, part)| test(part) || any_within(part, test))
}

fn holds(outer: &Json, inner: &Json) -> bool {
    any_within(outer, &|part| part == inner)
}

fn label(key: Option<&str>) -> String {
    key.map_or_else(String::new, |key| format!("{}: ", Json::from(key)))
}

fn leading_space(text: &str) -> &str {
    &text[..text.len() - text.trim_start().len()]
}

/// The indentation of the last line.
fn indent_of(text: &str) -> &str {
    leading_space(text.rsplit('\n').next().unwrap_or(text))
}

/// Moves every line but the first from one indentation to another.
fn reindent(text: &str, from: &str, to: &str, newline: &str) -> String {
    let mut lines = text.split('\n').map(|line| line.trim_end_matches('\r'));
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |text, line| match line.strip_prefix(from) {
        Some(rest) if !line.is_empty() || from.is_empty() => text + newline + to + rest,
        _ => text + newline + line,
    })
}

/// Splits space and comments into the comments that end this line, if it ends, and the rest.
fn split_line(gap: &str) -> (&str, &str) {
    gap.split_at(outside_comments(gap, '\n').map_or(0, |end| gap[..end].trim_end().len()))
}

/// Where `wanted` first stands among space and comments, outside the comments.
fn outside_comments(gap: &str, wanted: char) -> Option<usize> {
    let mut rest = gap;
    while !rest.starts_with(wanted) {
        let skip = match rest.get(..2) {
            Some("//") => rest.find('\n')?,
            Some("/*") => rest[2..].find("*/")? + 4,
            _ => rest.chars().next()?.len_utf8(),
        };
        rest = &rest[skip..];
    }
    Some(gap.len() - rest.len())
}

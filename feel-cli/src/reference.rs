//! `feel reference`: every node and field, as Markdown, from the leaves' own descriptions.

use std::io::{self, Write};

use feel_kit::Kit;
use feel_kit::feel::describe::{Field, FieldInfo, Json, Kind, Limits};
use feel_kit::feel::{Category, Cue, excerpt, suggestion};

use crate::Failure;

const INTRODUCTION: &str = "\
# Reference

Written by `feel reference`; `feel reference NODE` shows one node. Each field is a key in a cue file
and a setter in the builder, where the required ones are the arguments. Times are seconds, lengths
are pixels with +y down, and angles are radians. A type marked † can also be a play parameter.
";

pub fn run(only: Option<&str>, out: &mut impl Write) -> Result<(), Failure> {
    let kit = Kit::headless();
    let registry = kit.registry();
    let mut page = Page { out, shown: Vec::new() };
    if let Some(name) = only {
        let node = registry.nodes().find(|node| node.name == name).ok_or_else(|| {
            let hint = suggestion(name, registry.nodes().map(|node| node.name));
            Failure::Input(format!("unknown node `{}`{hint}", excerpt(name)))
        })?;
        return Ok(page.entry(node.name, &node.doc(), node.fields())?);
    }
    writeln!(page.out, "{INTRODUCTION}\n## Cue options")?;
    page.records("cue", &Cue::kind())?;
    for category in [None].into_iter().chain(Category::ALL.iter().copied().map(Some)) {
        writeln!(
            page.out,
            "\n## {}",
            category.map_or("Structure".into(), |of| format!("Category `{}`", of.name()))
        )?;
        for node in registry.nodes().filter(|node| node.category == category) {
            page.entry(node.name, &node.doc(), node.fields())?;
        }
    }
    writeln!(page.out, "\n## Sections beside `cues`")?;
    Ok(registry.sections().try_for_each(|(section, kind)| page.records(section, &kind))?)
}

struct Page<'a, W> {
    out: &'a mut W,
    /// Each group of fields that has a table already, with that table's title.
    shown: Vec<(String, String)>,
}

impl<W: Write> Page<'_, W> {
    fn entry(&mut self, title: &str, doc: &str, fields: Vec<FieldInfo>) -> io::Result<()> {
        writeln!(self.out, "\n### `{title}`\n")?;
        if !doc.is_empty() {
            writeln!(self.out, "{doc}\n")?;
        }
        writeln!(self.out, "| Field | Type | Default | Meaning |\n|---|---|---|---|")?;
        for field in &fields {
            let limits = if field.limits == Limits::ANY {
                String::new()
            } else {
                format!(", {}", field.limits)
            };
            let default = match &field.default {
                None => "required".to_owned(),
                Some(Json::Null) => "none".to_owned(),
                Some(default) => format!("`{default}`"),
            };
            let doc = field.doc.replace('|', "\\|");
            writeln!(
                self.out,
                "| `{}` | {}{limits} | {default} | {doc} |",
                field.name,
                type_name(&field.kind)
            )?;
        }
        fields
            .iter()
            .try_for_each(|field| self.records(&format!("{title}.{}", field.name), &field.kind))
    }

    /// Gives a table to each group of fields inside `kind`, or points to the one that it has.
    fn records(&mut self, title: &str, kind: &Kind) -> io::Result<()> {
        match kind {
            Kind::Record(fields) => {
                let fields = fields();
                let identity: String =
                    fields.iter().flat_map(|field| [field.name, &field.doc]).collect();
                if let Some((_, earlier)) = self.shown.iter().find(|(known, _)| *known == identity)
                {
                    return writeln!(self.out, "\n`{title}` has the fields of `{earlier}`.");
                }
                self.shown.push((identity, title.to_owned()));
                self.entry(title, "", fields)
            }
            Kind::Tagged(key, body) => self.records(&format!("{title}.{key}"), body),
            Kind::List(inner) | Kind::Bindable(inner) => self.records(title, inner),
            Kind::OneOf(kinds) => kinds.iter().try_for_each(|kind| self.records(title, kind)),
            _ => Ok(()),
        }
    }
}

fn type_name(kind: &Kind) -> String {
    let either = |names: Vec<String>| names.join(" or ");
    match kind {
        Kind::Bool => "true or false".into(),
        Kind::Number => "number".into(),
        Kind::Count => "whole number".into(),
        Kind::Text => "text".into(),
        Kind::Vector => "`[x, y]`".into(),
        Kind::Interval => "number or `[min, max]`".into(),
        Kind::Color => "colour".into(),
        Kind::Easing => "easing".into(),
        Kind::Node => "node".into(),
        Kind::Record(_) => "object".into(),
        Kind::Choice(names) => either(names.iter().map(|name| format!("`{name}`")).collect()),
        Kind::List(item) => format!("list ({})", type_name(item)),
        Kind::Map(item) => format!("object of names ({})", type_name(item)),
        Kind::Bindable(fixed) => format!("{} †", type_name(fixed)),
        Kind::Tagged(key, _) => format!("`{{\"{key}\": …}}`"),
        Kind::OneOf(kinds) => either(kinds.iter().map(type_name).collect()),
    }
}

//! The JSON Schema of the cue file, made from the nodes' own descriptions.

use serde_json::{Map, json};

use super::VERSION;
use crate::describe::{Field, FieldInfo, Json, Kind, Limits};
use crate::{Cue, Easing, Registry};

/// The JSON Schema (draft 2020-12) of a cue file that may name the nodes in `registry`.
pub fn schema(registry: &Registry) -> Json {
    let nodes = registry.nodes().map(|node| {
        let mut body = record(&node.fields(), true);
        body["description"] = node.doc().into();
        (node.name.to_owned(), body)
    });
    let Kind::Record(cue_fields) = Cue::kind() else { unreachable!("a cue is a record") };
    let easings: Vec<&str> = Easing::NAMED.iter().map(|(name, _)| *name).collect();
    let mut schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "feel cue file",
        "type": "object",
        "additionalProperties": false,
        "properties": {
            "$schema": { "type": "string" },
            "version": { "type": "integer", "minimum": 1, "maximum": VERSION },
            "cues": {
                "type": "object",
                "additionalProperties": { "anyOf": [defined("cue"), defined("node")] },
            },
        },
        "$defs": {
            "cue": record(&cue_fields(), false),
            "node": {
                "type": "object",
                "minProperties": 1,
                "maxProperties": 1,
                "additionalProperties": false,
                "properties": Map::from_iter(nodes),
            },
            "easing": { "anyOf": [{ "enum": easings }, numbers(4, 4, Limits::ANY)] },
            "color": { "anyOf": [{ "type": "string" }, numbers(3, 4, Limits::UNIT)] },
        },
    });
    for (section, kind) in registry.sections() {
        let entry = shape(&kind, Limits::ANY);
        schema["properties"][section] = json!({ "type": "object", "additionalProperties": entry });
    }
    let sections = registry.sections().map(|(section, _)| section).chain(["cues"]);
    schema["anyOf"] = sections.map(|section| json!({ "required": [section] })).collect();
    schema
}

fn defined(name: &str) -> Json {
    json!({ "$ref": format!("#/$defs/{name}") })
}

fn shape(kind: &Kind, limits: Limits) -> Json {
    match kind {
        Kind::Bool => json!({ "type": "boolean" }),
        Kind::Number => number("number", limits),
        Kind::Count => number("integer", Limits { min: limits.min.max(0.0), ..limits }),
        Kind::Text => json!({ "type": "string" }),
        Kind::Vector => numbers(2, 2, limits),
        Kind::Interval => json!({ "anyOf": [number("number", limits), numbers(2, 2, limits)] }),
        Kind::Color => defined("color"),
        Kind::Easing => defined("easing"),
        Kind::Node => defined("node"),
        Kind::Choice(names) => json!({ "enum": names }),
        Kind::List(item) => json!({ "type": "array", "items": shape(item, limits) }),
        Kind::Map(item) => json!({ "type": "object", "additionalProperties": shape(item, limits) }),
        Kind::Record(fields) => record(&fields(), true),
        Kind::Tagged(key, body) => object(&[key], json!({ *key: shape(body, limits) })),
        Kind::OneOf(kinds) => {
            json!({ "anyOf": Json::from_iter(kinds.iter().map(|kind| shape(kind, limits))) })
        }
        Kind::Bindable(kind) => {
            let fixed = shape(kind, limits);
            let bound = json!({ "param": { "type": "string" }, "default": fixed });
            json!({ "anyOf": [fixed, object(&["param", "default"], bound)] })
        }
    }
}

fn number(sort: &str, limits: Limits) -> Json {
    let lower = if limits.above_min { "exclusiveMinimum" } else { "minimum" };
    json!({ "type": sort, lower: limits.min.write().ok(), "maximum": limits.max.write().ok() })
}

fn numbers(fewest: usize, most: usize, limits: Limits) -> Json {
    json!({ "type": "array", "items": number("number", limits), "minItems": fewest, "maxItems": most })
}

fn object(required: &[&str], properties: Json) -> Json {
    json!({ "type": "object", "required": required, "additionalProperties": false, "properties": properties })
}

fn record(fields: &[FieldInfo], has_short_form: bool) -> Json {
    let properties = fields.iter().map(|field| {
        let mut property = shape(&field.kind, field.limits);
        match &field.default {
            Some(Json::Null) => property = json!({ "anyOf": [property, { "type": "null" }] }),
            Some(default) => property["default"] = default.clone(),
            None => {}
        }
        property["description"] = field.doc.as_str().into();
        (field.name.to_owned(), property)
    });
    let required: Vec<&FieldInfo> = fields.iter().filter(|field| field.default.is_none()).collect();
    let names: Vec<&str> = required.iter().map(|field| field.name).collect();
    let long = object(&names, Map::from_iter(properties).into());
    match required[..] {
        [only] if has_short_form && !matches!(only.kind, Kind::Node) => {
            let short = json!({ "allOf": [{ "not": { "type": "object" } }, shape(&only.kind, only.limits)] });
            json!({ "anyOf": [long, short] })
        }
        _ => long,
    }
}

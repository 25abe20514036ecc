//! The forms that a field's value can take, and the value that each starts from.

use std::sync::LazyLock;

use feel_kit::feel::NodeInfo;
use feel_kit::feel::describe::{FieldInfo, Kind, Limits, tagged};
use serde_json::{Value as Json, json};

use super::rewrite::Parsed;

static STARTERS: LazyLock<Json> = LazyLock::new(|| Parsed::new(include_str!("starters.json")).json);

/// `kind` as a flat list of alternatives. In it, `Interval` stands only for `[min, max]`, and
/// `Bindable` only for a parameter.
pub fn forms(kind: &Kind) -> Vec<Kind> {
    match kind {
        Kind::OneOf(kinds) => kinds.iter().flat_map(forms).collect(),
        Kind::Interval => vec![Kind::Number, Kind::Interval],
        Kind::Bindable(fixed) => [forms(fixed), vec![kind.clone()]].concat(),
        _ => vec![kind.clone()],
    }
}

/// Which of `forms` the value has.
pub fn form_of(forms: &[Kind], json: &Json) -> Option<usize> {
    let is_short = |form: &Kind| matches!(form, Kind::Record(fields) if !json.is_null() && short_field(&fields()).is_some());
    forms.iter().position(|form| fits(form, json)).or_else(|| forms.iter().position(is_short))
}

fn fits(form: &Kind, json: &Json) -> bool {
    let numbers = json.as_array().filter(|it| it.iter().all(Json::is_number)).map(Vec::len);
    match form {
        Kind::Bool => json.is_boolean(),
        Kind::Number | Kind::Count => json.is_number(),
        Kind::Text => json.is_string(),
        Kind::Vector | Kind::Interval => numbers == Some(2),
        Kind::Color => json.is_string() || matches!(numbers, Some(3 | 4)),
        Kind::Easing => json.is_string() || numbers == Some(4),
        Kind::Choice(names) => json.as_str().is_some_and(|name| names.contains(&name)),
        Kind::List(_) => json.is_array(),
        Kind::Node | Kind::Map(_) | Kind::Record(_) => json.is_object(),
        Kind::Bindable(_) => json.get("param").is_some(),
        Kind::Tagged(key, _) => json.get(key).is_some(),
        Kind::OneOf(kinds) => kinds.iter().any(|kind| fits(kind, json)),
    }
}

/// What a menu calls a form.
pub fn form_name(form: &Kind) -> String {
    match form {
        Kind::Choice(names) => return names.join(", "),
        Kind::Tagged(key, _) => key,
        Kind::Bool => "on or off",
        Kind::Number | Kind::Count => "one number",
        Kind::Text => "a name",
        Kind::Vector => "x and y",
        Kind::Interval => "a random range",
        Kind::Color => "a colour",
        Kind::Easing => "an easing",
        Kind::Node => "a node",
        Kind::List(_) | Kind::Map(_) | Kind::OneOf(_) => "a list",
        Kind::Bindable(_) => "a play parameter",
        Kind::Record(_) => "written out",
    }
    .to_owned()
}

/// The field that a record's short form gives alone, as in `{"delay": 0.2}`.
pub fn short_field(fields: &[FieldInfo]) -> Option<&'static str> {
    let mut required = fields.iter().filter(|field| field.default.is_none());
    required.next().filter(|_| required.next().is_none()).map(|field| field.name)
}

/// A record as an object, whichever form it was written in.
pub fn long_form(fields: &[FieldInfo], json: &Json) -> Json {
    match short_field(fields) {
        _ if json.is_object() => json.clone(),
        Some(name) => tagged(name, json.clone()),
        None => json!({}),
    }
}

/// Edits a record as an object. One that was in its short form stays so while it can.
pub fn edit_record(fields: &[FieldInfo], json: &mut Json, edit: impl FnOnce(&mut Json)) {
    let before = long_form(fields, json);
    let mut long = before.clone();
    edit(&mut long);
    if long != before {
        let is_alone = |name: &&str| {
            !json.is_object() && !long[name].is_object() && long == tagged(name, long[name].clone())
        };
        *json = short_field(fields).filter(is_alone).map_or(long.clone(), |it| long[it].take());
    }
}

/// A node of this type that plays as it is.
pub fn node_starter(node: &NodeInfo) -> Json {
    let given = STARTERS["nodes"].get(node.name).cloned();
    let fields = node.fields();
    let body = given.unwrap_or_else(|| match short_field(&fields) {
        Some("children") => json!([]),
        _ => record_starter(&fields),
    });
    tagged(node.name, body)
}

fn record_starter(fields: &[FieldInfo]) -> Json {
    let required = fields.iter().filter(|field| field.default.is_none());
    required.map(|field| (field.name, starter(field.name, &field.kind, field.limits))).collect()
}

/// A value for the field `name` that has none.
pub fn starter(name: &str, kind: &Kind, limits: Limits) -> Json {
    let forms = forms(kind);
    hint(name, &forms, limits).unwrap_or_else(|| convert(name, &Json::Null, &forms[0], limits))
}

fn hint(name: &str, forms: &[Kind], limits: Limits) -> Option<Json> {
    let is_allowed = |json: &Json| json.as_f64().is_none_or(|number| limits.allow(number as f32));
    let mut hints = STARTERS["fields"][name].as_array()?.iter();
    hints.find(|json| forms.iter().any(|form| fits(form, json)) && is_allowed(json)).cloned()
}

/// The value of the field `name` in another form, keeping what it can of `old`.
pub fn convert(name: &str, old: &Json, form: &Kind, limits: Limits) -> Json {
    let suits = |kind: &Kind| forms(kind).iter().any(|form| fits(form, old));
    let inner = [old.get("default"), old.get("value"), old.get(0)].into_iter().flatten().next();
    match form {
        _ if !old.is_object() && fits(form, old) => return old.clone(),
        _ if inner.is_some_and(|inner| fits(form, inner)) => return inner.cloned().into(),
        Kind::Vector | Kind::Interval if old.is_number() => return json!([old, old]),
        Kind::List(item) if suits(item) => return json!([old]),
        Kind::Bindable(fixed) => {
            let default = if suits(fixed) { old.clone() } else { starter(name, fixed, limits) };
            return json!({ "param": name, "default": default });
        }
        Kind::Record(fields)
            if fields().first().is_some_and(|it| it.name == "value" && suits(&it.kind)) =>
        {
            return json!({ "value": old });
        }
        _ => {}
    }
    let number = 1_f32.clamp(limits.min, limits.max).round();
    let number = if limits.allow(number) { json!(number as i64) } else { json!(limits.max) };
    hint(name, std::slice::from_ref(form), limits).unwrap_or_else(|| match form {
        Kind::Bool => true.into(),
        Kind::Number | Kind::Count => number,
        Kind::Vector | Kind::Interval => json!([number, number]),
        Kind::Text => name.into(),
        Kind::Color => "#ffffff".into(),
        Kind::Easing => "linear".into(),
        Kind::Choice(names) => names[0].into(),
        Kind::Node => json!({ "parallel": [] }),
        Kind::List(item) => json!([starter(name, item, limits)]),
        Kind::Map(_) => json!({}),
        Kind::Record(fields) => record_starter(&fields()),
        Kind::Tagged(key, body) => tagged(key, starter(key, body, limits)),
        Kind::Bindable(_) | Kind::OneOf(_) => starter(name, form, limits),
    })
}

//! JSON laid out as people write cues: a leaf to a line.

use crate::describe::Json;

/// `json` as text, with each object or array on one line if it fits in `width` columns.
pub fn pretty(json: &Json, width: usize) -> String {
    lay_out(json, 0, width)
}

fn lay_out(json: &Json, depth: usize, room: usize) -> String {
    let part = |key: String, value| {
        let value = lay_out(value, depth + 1, room.saturating_sub(2));
        key + &value
    };
    let (parts, open, close, padding): (Vec<String>, _, _, _) = match json {
        Json::Array(items) if !items.is_empty() => {
            (items.iter().map(|item| part(String::new(), item)).collect(), '[', ']', "")
        }
        Json::Object(members) if !members.is_empty() => {
            let member =
                |(key, value): (&String, _)| part(format!("{}: ", Json::from(key.as_str())), value);
            (members.iter().map(member).collect(), '{', '}', " ")
        }
        scalar => return scalar.to_string(),
    };
    let length: usize = parts.iter().map(|part| part.len() + 2).sum();
    let only_numbers =
        json.as_array().is_some_and(|items| items.len() <= 4 && items.iter().all(Json::is_number));
    if only_numbers || (length <= room && !parts.iter().any(|part| part.contains('\n'))) {
        return format!("{open}{padding}{}{padding}{close}", parts.join(", "));
    }
    let indent = "  ".repeat(depth);
    format!("{open}\n{indent}  {}\n{indent}{close}", parts.join(&format!(",\n{indent}  ")))
}

//! JSON text, and the way back from a path to a line and column.

use jsonc_parser::ast::{ObjectPropName, Value as Ast};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::check_size;
use crate::describe::{Json, too_large};
use crate::error::{Step, excerpt, path_text};
use crate::{Error, Name, Problem};

/// Comments and trailing commas, but nothing that could hide a slip.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: true,
    allow_bare_decimal_point_numbers: true,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Parsed JSON that remembers where each value stood.
pub struct Document<'a> {
    source: &'a str,
    text: &'a str,
    ast: Ast<'a>,
    json: Json,
}

impl<'a> Document<'a> {
    /// Parses `text`. `source` names it in errors. A key given twice is an error.
    pub fn parse(source: &'a str, text: &'a str) -> Result<Self, Error> {
        check_size(source, text.len())?;
        let text = text.trim_start_matches('\u{feff}');
        let parsed = parse_to_ast(text, &CollectOptions::default(), &DIALECT).map_err(|error| {
            let offset = error.range().start;
            let message = error.kind().to_string();
            let mut message = message[..1].to_lowercase() + &message[1..];
            let rest = text.get(offset..).unwrap_or_default();
            let word =
                rest.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
            if let Some(first) = rest.chars().next().filter(|_| message.starts_with("unexpected")) {
                message += &if word.is_empty() {
                    format!(" at {first:?}")
                } else {
                    format!(" `{}`", excerpt(word))
                };
            }
            error_at(source, text, offset, &message)
        })?;
        let ast = parsed.value.ok_or_else(|| error_at(source, text, 0, "the file is empty"))?;
        let mut document = Self { source, text, ast, json: Json::Null };
        document.json = plain(&document.ast).map_err(|problem| document.locate(problem))?;
        Ok(document)
    }

    /// The values.
    pub fn json(&self) -> &Json {
        &self.json
    }

    /// Gives a fault the line and column of the value at its path, or of the nearest one written.
    pub fn locate(&self, problem: Problem) -> Error {
        let (mut value, mut offset) = (&self.ast, self.ast.start());
        let mut shown = Vec::new();
        let mut skipped = Vec::new();
        for (steps_left, step) in problem.steps.iter().enumerate().rev() {
            let found = match (step, value) {
                (Step::Index(index), Ast::Array(array)) => {
                    array.elements.get(*index).map(|element| (element, element.start()))
                }
                (Step::Key(key), Ast::Object(object)) => {
                    let key = Name::new(key);
                    let member =
                        object.properties.iter().rfind(|member| key_of(&member.name) == key);
                    let in_key = problem.in_key && steps_left == 0;
                    member.map(|member| {
                        (
                            &member.value,
                            if in_key { member.name.start() } else { member.value.start() },
                        )
                    })
                }
                _ => None,
            };
            match found {
                // Steps that led nowhere before this one were those that a short form leaves out.
                Some(place) => {
                    (value, offset) = place;
                    skipped.clear();
                    shown.push(step);
                }
                None => skipped.push(step),
            }
        }
        skipped.retain(|step| !step.is_implied());
        let path = path_text(shown.into_iter().chain(skipped));
        Error { path, ..error_at(self.source, self.text, offset, &problem.message) }
    }
}

fn key_of(name: &ObjectPropName) -> Name {
    Name::new(name.as_str())
}

fn plain(ast: &Ast) -> Result<Json, Problem> {
    Ok(match ast {
        Ast::NullKeyword(_) => Json::Null,
        Ast::BooleanLit(literal) => literal.value.into(),
        Ast::StringLit(literal) => literal.value.as_ref().into(),
        Ast::NumberLit(literal) => {
            match (literal.value.parse::<i64>(), literal.value.parse::<f64>()) {
                (Ok(whole), _) => whole.into(),
                (_, Ok(number)) if number.is_finite() => number.into(),
                (_, number) => return Err(too_large(number.unwrap_or(f64::NAN))),
            }
        }
        Ast::Array(array) => {
            let element = |(index, ast)| plain(ast).map_err(|problem| problem.at_index(index));
            array.elements.iter().enumerate().map(element).collect::<Result<_, _>>()?
        }
        Ast::Object(object) => {
            let mut members = serde_json::Map::with_capacity(object.properties.len());
            for member in &object.properties {
                let key = key_of(&member.name);
                let key = key.as_str();
                let value = plain(&member.value).map_err(|problem| problem.at(key))?;
                if members.insert(key.to_owned(), value).is_some() {
                    return Err(Problem::key(key, format!("`{}` is given twice", excerpt(key))));
                }
            }
            members.into()
        }
    })
}

pub(super) fn error_at(source: &str, text: &str, offset: usize, message: &str) -> Error {
    let before = text.get(..offset).unwrap_or(text);
    let line = before.rsplit('\n').next().unwrap_or(before);
    let position = (before.matches('\n').count() + 1, line.chars().count() + 1);
    Error { position: Some(position), ..Error::in_file(source, message) }
}

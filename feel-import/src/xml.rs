//! XML as people save it, and the numbers in it.

use encoding_rs::{Encoding, UTF_8};
use feel::{Error, Problem, excerpt};
use roxmltree::{Document, Node, ParsingOptions};

use crate::fields::{Bounds, within};
use crate::job::Job;

/// The parser recurses, so nesting is bounded before it runs.
const MAX_DEPTH: usize = 64;

pub(crate) fn is_xml(bytes: &[u8]) -> bool {
    let is_filler =
        |byte: &&u8| byte.is_ascii_whitespace() || b"\0\xef\xbb\xbf\xfe\xff".contains(byte);
    bytes.iter().find(|byte| !is_filler(byte)) == Some(&b'<')
}

/// The text, by its byte-order mark, or else its declaration, or else as UTF-8.
pub(crate) fn decode(bytes: &[u8], job: &mut Job) -> String {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let label = head.split_once("?>").and_then(|(declaration, _)| {
        declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
    });
    let declared = label.and_then(|label| Encoding::for_label(label.as_bytes()));
    let (text, encoding, malformed) =
        declared.map_or(UTF_8, Encoding::output_encoding).decode(bytes);
    if malformed {
        job.warn(format_args!("some letters are not {}, and are replaced", encoding.name()));
    }
    // A declaration must come first, so blank lines before one go after it.
    let body =
        text.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    match body.split_once("?>").filter(|_| body.starts_with("<?xml")) {
        Some((declaration, rest)) => {
            let before = text[..text.len() - body.len()].matches('\n').count();
            format!("{declaration}?>{}{rest}", "\n".repeat(before))
        }
        None => text.into_owned(),
    }
}

pub(crate) fn parse<'a>(source: &str, text: &'a str) -> Result<Document<'a>, Error> {
    if text.contains("<!ENTITY") {
        return Err(Error::in_file(source, "declares entities, which are not expanded"));
    } else if is_too_deep(text) {
        return Err(Error::in_file(source, format!("is nested more than {MAX_DEPTH} deep")));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options)
        .map_err(|error| Error::in_file(source, format!("is not well-formed XML: {error}")))
}

fn is_too_deep(mut text: &str) -> bool {
    let mut depth = 0_usize;
    while let Some((_, tag)) = text.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>"), ("!", ">")];
        if let Some((open, close)) = skipped.iter().find(|(open, _)| tag.starts_with(open)) {
            text = tag[open.len()..].split_once(close).map_or("", |(_, rest)| rest);
            continue;
        }
        let mut quote = None;
        let end = tag.bytes().position(|byte| {
            match quote {
                None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
                Some(open) if open == byte => quote = None,
                _ => {}
            }
            quote.is_none() && byte == b'>'
        });
        let Some(end) = end else { break };
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag[..end].ends_with('/') {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return true;
        }
        text = &tag[end..];
    }
    false
}

/// An element's name in lower case.
pub(crate) fn tag(node: Node) -> String {
    node.tag_name().name().to_ascii_lowercase()
}

/// An attribute in any letter case, trimmed. An empty one counts as missing.
pub(crate) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let found = node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name));
    found.map(|attribute| attribute.value().trim()).filter(|value| !value.is_empty())
}

pub(crate) fn number(text: &str, bounds: &Bounds) -> Result<f64, Problem> {
    let parsed = text.trim().parse().map_err(|_| {
        Problem::new(format!("expected a number such as 1.5, but found `{}`", excerpt(text)))
    });
    within(parsed?, bounds)
}

/// Gives a fault the line and column of `node`.
pub(crate) fn locate(source: &str, node: Node, problem: Problem) -> Error {
    let place = node.document().text_pos_at(node.range().start);
    let position = Some((place.row as usize, place.col as usize));
    Error { file: Some(source.to_owned()), position, ..problem.into() }
}

//! JSON text, coloured, and wrapped under its own indentation.

use egui::text::LayoutJob;
use egui::{Color32, Label, TextFormat, TextStyle, Ui};
use feel_kit::feel::Category;

use super::theme;

/// How much further in the rest of a wrapped line stands.
const HANG: f32 = 14.0;

pub fn show(ui: &mut Ui, mut rest: &str) {
    let (mut lines, font) =
        (vec![(0, LayoutJob::default())], TextStyle::Monospace.resolve(ui.style()));
    while let Some((length, color)) = token(rest) {
        for part in rest[..length].split_inclusive('\n') {
            let Some((indent, line)) = lines.last_mut() else { break };
            match part.trim_end_matches(['\r', '\n']) {
                " " | "\t" if line.is_empty() => *indent += 1,
                text => {
                    let outdent = if line.is_empty() { -HANG } else { 0.0 };
                    line.append(text, outdent, TextFormat::simple(font.clone(), color));
                }
            }
            lines.extend(part.ends_with('\n').then(Default::default));
        }
        rest = &rest[length..];
    }
    ui.spacing_mut().item_spacing = egui::vec2(0.0, 2.0);
    ui.spacing_mut().interact_size.y = 0.0;
    let width = ui.available_width() - 8.0;
    for (indent, line) in lines {
        ui.horizontal_top(|ui| {
            ui.set_max_width(width);
            ui.add_space(indent.min(24) as f32 * 4.0 + HANG);
            ui.add(Label::new(line).selectable(true).wrap());
        });
    }
}

/// The length and the colour of what `text` starts with.
fn token(text: &str) -> Option<(usize, Color32)> {
    let until = |end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
    Some(match text.chars().next()? {
        '/' => (until(if text.starts_with("/*") { "*/" } else { "\n" }), theme::FAINT),
        '"' => {
            let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
            let is_whole = strings.next().is_some_and(|string| string.is_ok());
            let length = if is_whole { strings.byte_offset() } else { until("\n") };
            let is_key = text[length..].trim_start().starts_with(':');
            (
                length,
                if is_key { theme::ACCENT } else { theme::of_category(Some(Category::Motion)) },
            )
        }
        first if first.is_alphanumeric() || "-+.".contains(first) => {
            (first.len_utf8(), theme::WARM)
        }
        first => (first.len_utf8(), theme::DIM),
    })
}

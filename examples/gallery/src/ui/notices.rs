//! What is wrong with a file, shown over the stage until it is put right.

use egui::{Color32, Context, Frame, Margin, RichText, TopBottomPanel, Ui};

use super::editor::Tone;
use super::landmarks::Landmark;
use super::{Editor, theme};
use crate::model::{Entry, Outside, Side};

pub fn show(context: &Context, editor: &mut Editor) {
    for index in 0..editor.shelf.sheets.len() {
        let sheet = &editor.shelf.sheets[index];
        let has_fault = !sheet.faults.is_empty()
            && (sheet.built_in.is_none() || index == editor.shelf.picked.sheet);
        let fill = match sheet.outside {
            Outside::Broken { .. } => Color32::from_rgb(0x3d, 0x1f, 0x28),
            Outside::Conflict { .. } => Color32::from_rgb(0x3b, 0x30, 0x1c),
            _ if has_fault => Color32::from_rgb(0x3d, 0x1f, 0x28),
            Outside::Missing => theme::CONTROL,
            Outside::Known => continue,
        };
        TopBottomPanel::top(egui::Id::new(("notice", index)))
            .frame(Frame::new().fill(fill).inner_margin(Margin::symmetric(10, 7)))
            .show(context, |ui| notice(ui, editor, index));
    }
}

fn notice(ui: &mut Ui, editor: &mut Editor, index: usize) {
    let sheet = &editor.shelf.sheets[index];
    let briefly = |error: &feel_kit::Error| {
        feel_kit::Error { file: Some(sheet.title().to_owned()), ..error.clone() }.to_string()
    };
    let picked = &editor.shelf.picked;
    let own = sheet.fault_in(&picked.path()).filter(|_| picked.sheet == index);
    match (&sheet.outside, own.or(sheet.faults.first())) {
        (Outside::Broken { error, line }, _) => {
            theme::prose(ui, &briefly(error), theme::ERROR).landmark("error");
            if let Some((_, column)) = error.position {
                quote(ui, line, column);
            }
            if sheet.is_unsaved()
                && sheet.has_home()
                && ui.button("Overwrite it with my version").landmark("overwrite").clicked()
                && let Err(error) = editor.shelf.overwrite(index)
            {
                editor.tell(Tone::Warning, error);
            }
        }
        (Outside::Conflict { paths, .. }, _) => {
            let more = and_more(paths.len());
            let text = format!(
                "{} was changed outside, and your unsaved edits also change `{}`{more}.",
                sheet.title(),
                paths[0]
            );
            theme::prose(ui, &text, theme::WARM);
            ui.horizontal(|ui| {
                for (side, title) in [(Side::Mine, "Keep mine"), (Side::Theirs, "Take the file's")]
                {
                    if ui.button(title).landmark(title).clicked() {
                        editor.shelf.resolve(index, side);
                    }
                }
                ui.label(theme::dim("All other changes of both are kept."));
            });
        }
        (_, Some(error)) => {
            let text = briefly(error) + &and_more(sheet.faults.len());
            let label = theme::prose(ui, &text, theme::ERROR).landmark("error");
            let entry = |name: &String| Entry { sheet: index, name: name.clone() };
            let faulty = sheet.cue_names().map(entry).find(|entry| entry.path().holds(error));
            if label
                .interact(egui::Sense::CLICK)
                .on_hover_text("The last good version plays. Click to go there.")
                .clicked()
            {
                let entry = faulty.unwrap_or_else(|| editor.shelf.picked.clone());
                editor.shelf.pick(entry);
            }
        }
        _ => {
            let text =
                format!("{} is empty, or is not on the disk. Saving will write it.", sheet.source);
            ui.label(theme::dim(text));
        }
    }
}

fn and_more(count: usize) -> String {
    if count > 1 { format!(" (and {} more)", count - 1) } else { String::new() }
}

/// The part of a line around `column`, with a mark under that.
fn quote(ui: &mut Ui, line: &str, column: usize) {
    let skipped = column.saturating_sub(50);
    let letters = line.chars().skip(skipped).take(80);
    let shown = String::from_iter(letters.map(|it| if it.is_control() { ' ' } else { it }));
    let text = format!("{shown}\n{:>1$}", "^", column - skipped);
    ui.add(egui::Label::new(RichText::new(text).monospace()).extend());
}

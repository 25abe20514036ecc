//! The bar along the top: what is picked, and what can be done with its file.

use egui::{Align, Button, Layout, RichText, TextStyle, Ui};

use super::dialogs::Dialogs;
use super::editor::Tone;
use super::landmarks::Landmark;
use super::{Editor, HAS_FILES, keys, theme};

pub fn show(ui: &mut Ui, editor: &mut Editor, dialogs: &mut Dialogs) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("feel").size(21.0).color(theme::ACCENT));
        ui.add_space(8.0);
        ui.menu_button("Cue ⏷", |ui| cue_menu(ui, editor, dialogs)).response.landmark("Cue");
        let shelf = &mut editor.shelf;
        let undo =
            ui.add_enabled(shelf.can_undo(), Button::new("⟲")).on_hover_text("Undo (Ctrl+Z)");
        if undo.clicked() {
            shelf.undo();
        }
        let redo = ui.add_enabled(shelf.can_redo(), Button::new("⟳"));
        if redo.on_hover_text("Redo (Ctrl+Shift+Z)").clicked() {
            shelf.redo();
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.menu_button("?", help);
            let is_unsaved = editor.shelf.sheet().is_unsaved();
            if HAS_FILES {
                let title = if editor.shelf.sheet().has_home() { "Save" } else { "Save to…" };
                let save = Button::new(title);
                let save = if is_unsaved { save.fill(theme::SELECTED) } else { save };
                if ui.add(save).on_hover_text("Ctrl+S").landmark("Save").clicked() {
                    dialogs.save(editor);
                }
            }
            let copy = ui.button("Copy JSON").landmark("Copy JSON");
            if copy.on_hover_text("A cue file with this cue, and all that it needs").clicked() {
                ui.ctx().copy_text(editor.shelf.picked_as_file());
                editor.tell(Tone::Plain, "Copied, as a cue file");
            }
            let mut room = ui.available_rect_before_wrap();
            room.min.x = (room.min.x + 16.0).max(208.0);
            let (shelf, sheet) = (&editor.shelf, editor.shelf.sheet());
            let from = sheet
                .built_in
                .map_or(sheet.title().into(), |[shelf, group]| format!("{shelf} / {group}"));
            let state = if is_unsaved { "edited" } else { "" };
            room.min.x =
                theme::line(ui, room, &shelf.picked.name, TextStyle::Heading, theme::TEXT) + 12.0;
            room.min.y += 3.0;
            room.min.x = theme::line(ui, room, &from, TextStyle::Body, theme::DIM) + 12.0;
            theme::line(ui, room, state, TextStyle::Body, theme::WARM);
        });
    });
}

fn cue_menu(ui: &mut Ui, editor: &mut Editor, dialogs: &mut Dialogs) {
    let item = |ui: &mut Ui, is_enabled: bool, title: &str| {
        let clicked = ui.add_enabled(is_enabled, Button::new(title)).landmark(title).clicked();
        clicked.then(|| ui.close_menu()).is_some()
    };
    let shelf = &mut editor.shelf;
    if item(ui, true, "New cue") {
        shelf.add_cue(false);
    }
    if item(ui, true, "Duplicate into your file") {
        shelf.add_cue(true);
    }
    if item(ui, shelf.sheet().built_in.is_none(), "Delete cue") {
        let path = shelf.picked.path();
        shelf.edit(shelf.picked.sheet, |json| path.remove_from(json));
    }
    ui.separator();
    if item(ui, shelf.sheet().is_unsaved(), "Revert unsaved edits") {
        shelf.revert();
    }
    if HAS_FILES && item(ui, true, "Open a file…") {
        dialogs.ask_to_open();
    }
}

fn help(ui: &mut Ui) {
    egui::Grid::new("help").spacing([18.0, 2.0]).show(ui, |ui| {
        for (keys, action) in keys::HELP.iter().filter(|it| HAS_FILES || !it.0.contains("Ctrl+S,"))
        {
            ui.add(egui::Label::new(*keys).extend());
            ui.add(egui::Label::new(theme::dim(*action)).extend());
            ui.end_row();
        }
    });
}

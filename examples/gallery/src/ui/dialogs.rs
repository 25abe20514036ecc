//! The questions that must be answered: which file, and what of unsaved work.

use egui::{Button, Context, Id, Key, Modal, TextEdit, Ui};

use super::editor::Tone;
use super::landmarks::Landmark;
use super::{Editor, theme};
use crate::model::{Path, SaveError};

#[derive(Default)]
pub struct Dialogs {
    pub has_closed: bool,
    question: Option<Question>,
    path: String,
    fault: Option<String>,
    /// What saving into `path` would replace, once the user has been told.
    replacing: Vec<Path>,
    is_new: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Open,
    SaveInto,
    Close,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.question.is_some()
    }

    fn ask(&mut self, question: Question, path: &str) {
        *self =
            Self { question: Some(question), path: path.into(), is_new: true, ..Self::default() };
    }

    pub fn ask_to_open(&mut self) {
        self.ask(Question::Open, "");
    }

    pub fn ask_to_close(&mut self, editor: &Editor) {
        self.ask(Question::Close, usual_file(editor));
        self.has_closed = editor.shelf.unsaved().next().is_none();
    }

    /// Saves the user's files, and asks where the picked cue should go if it has none.
    pub fn save(&mut self, editor: &mut Editor) {
        match editor.shelf.save_all(&mut editor.kit) {
            Err(error) => editor.tell(Tone::Warning, error),
            Ok(()) if !editor.shelf.sheet().has_home() => {
                self.ask(Question::SaveInto, usual_file(editor))
            }
            Ok(()) => editor.tell(Tone::Plain, format!("Saved {}", editor.shelf.sheet().title())),
        }
    }

    pub fn show(&mut self, context: &Context, editor: &mut Editor) {
        let Some(question) = self.question else { return };
        let frame = egui::Frame::popup(&context.style()).inner_margin(18);
        let modal = Modal::new(Id::new("dialog")).frame(frame).show(context, |ui| {
            ui.set_width(420.0);
            ui.spacing_mut().item_spacing.y = 9.0;
            let entered = self.explain(ui, editor, question) && self.path_field(ui);
            if let Some(fault) = &self.fault {
                theme::prose(ui, fault, theme::ERROR).landmark("dialog fault");
            }
            ui.horizontal(|ui| {
                let title = match question {
                    Question::Open => "Open",
                    _ if !self.replacing.is_empty() => "Replace",
                    Question::SaveInto => "Save",
                    Question::Close => "Save and quit",
                };
                let clicked =
                    ui.add(Button::new(title).fill(theme::SELECTED)).landmark("confirm").clicked();
                // Replacing takes a click, so that a second Enter cannot do it by accident.
                if clicked || (entered && self.replacing.is_empty()) {
                    self.confirm(editor, question);
                }
                if question == Question::Close
                    && ui.button("Quit without saving").landmark("discard").clicked()
                {
                    self.has_closed = true;
                }
                if ui.button("Cancel").landmark("cancel").clicked() {
                    self.question = None;
                }
            });
        });
        if modal.should_close() {
            self.question = None;
        }
    }

    /// Gives whether a path is needed.
    fn explain(&self, ui: &mut Ui, editor: &Editor, question: Question) -> bool {
        let (shelf, sheet) = (&editor.shelf, editor.shelf.sheet());
        let keeps = "A file that is there already keeps its other cues and its comments.";
        let is_homeless = shelf.unsaved().any(|(_, sheet)| !sheet.has_home());
        let (title, text) = match question {
            Question::Open => {
                ("Open a file", "A cue file, or another tool's effect file.".to_owned())
            }
            Question::SaveInto => {
                let what =
                    if sheet.built_in.is_some() { &shelf.picked.name } else { sheet.title() };
                ("Save to a cue file", format!("`{what}` goes in with all that it needs. {keeps}"))
            }
            Question::Close => {
                let names =
                    Vec::from_iter(shelf.unsaved().map(|(_, it)| format!("`{}`", it.title())));
                let rest =
                    if is_homeless { " Those that have no cue file yet go into:" } else { "" };
                (
                    "Save before quitting?",
                    format!("There are unsaved edits to {}.{rest}", names.join(", ")),
                )
            }
        };
        ui.heading(title);
        theme::prose(ui, &text, theme::DIM);
        question != Question::Close || is_homeless
    }

    /// Gives whether Enter was pressed in it.
    fn path_field(&mut self, ui: &mut Ui) -> bool {
        let field = TextEdit::singleline(&mut self.path).margin(egui::vec2(7.0, 5.0));
        let field = ui
            .add(field.hint_text(theme::dim("Path")).desired_width(f32::INFINITY))
            .landmark("path");
        if field.changed() {
            (self.fault, self.replacing) = (None, Vec::new());
        }
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if entered || (self.is_new && !ui.is_sizing_pass()) {
            self.is_new = false;
            field.request_focus();
        }
        entered
    }

    fn confirm(&mut self, editor: &mut Editor, question: Question) {
        let path = match (self.path.trim().strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => self.path.trim().into(),
        };
        let outcome = match question {
            Question::Open if !path.is_file() => {
                Err(feel_kit::Error::in_file(path.display(), "is not a file").into())
            }
            Question::Open => {
                let sheet = editor.open(&path);
                editor.shelf.pick_first_of(sheet);
                Ok(())
            }
            Question::SaveInto => self.save_into(editor, editor.shelf.picked.sheet, &path),
            Question::Close => {
                editor.shelf.save_all(&mut editor.kit).map_err(SaveError::from).and_then(|()| {
                    let left = Vec::from_iter(editor.shelf.unsaved().map(|(index, _)| index));
                    left.into_iter().try_for_each(|sheet| self.save_into(editor, sheet, &path))
                })
            }
        };
        match outcome {
            Ok(()) => (self.question, self.has_closed) = (None, question == Question::Close),
            Err(SaveError::Failed(error)) => self.fault = Some(error.to_string()),
            Err(SaveError::WouldReplace(paths)) => {
                let names = Vec::from_iter(paths.iter().map(|path| format!("`{path}`")));
                self.fault = Some(format!("That file has {} already.", names.join(", ")));
                self.replacing = paths;
            }
        }
    }

    fn save_into(
        &mut self,
        editor: &mut Editor,
        sheet: usize,
        path: &std::path::Path,
    ) -> Result<(), SaveError> {
        let replacing = std::mem::take(&mut self.replacing);
        editor.shelf.save_into(sheet, path, &replacing, &mut editor.kit)?;
        editor.tell(Tone::Plain, format!("Saved to {}", path.display()));
        Ok(())
    }
}

fn usual_file(editor: &Editor) -> &str {
    let mut own = editor.shelf.own_sheets().map(|(_, sheet)| sheet);
    own.find(|sheet| sheet.has_home()).map_or("cues.json", |sheet| &sheet.source)
}

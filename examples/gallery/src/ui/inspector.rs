//! The fields of whatever is selected, and the picked cue's text.

use egui::{RichText, TextEdit, Ui};
use feel_kit::feel::describe::{Checker, Field, FieldInfo, Kind, Limits};
use feel_kit::feel::{Cue, Name};
use serde_json::{Value as Json, json};

use super::editor::Tone;
use super::fields::{self, Fields};
use super::landmarks::Landmark;
use super::{Editor, plots, theme};
use crate::model::forms::long_form;
use crate::model::outline::{Row, Sort};
use crate::model::tree::body_of;
use crate::model::{Path, Place};

/// The most of a cue's text that is shown.
const LONGEST_TEXT: usize = 20_000;

#[derive(Default)]
pub struct Inspector {
    /// The cue's name while it is being typed.
    name: String,
    /// The picked cue as a file, and the editor's revision that it was made at.
    text: (String, u64),
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let Some(row) = editor.selected_row().cloned() else { return };
        ui.horizontal(|ui| {
            let color =
                if row.sort == Sort::Leaf { theme::of_category(row.category) } else { theme::TEXT };
            ui.add(egui::Label::new(RichText::new(&row.title).heading().color(color)).truncate());
            let sort = match row.sort {
                Sort::Cue => "cue",
                Sort::Asset => &row.note,
                _ if row.muted => "muted",
                _ => row.category.map_or("", |category| category.name()),
            };
            ui.label(theme::dim(sort));
        });
        ui.push_id((row.place.sheet, &row.place.path), |ui| match row.sort {
            Sort::Cue => self.cue(ui, editor),
            Sort::Asset => asset(ui, editor, &row),
            Sort::Holder | Sort::Leaf => node(ui, editor, &row.place),
        });
        ui.add_space(12.0);
    }

    fn cue(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.label(theme::dim("The rules for triggering it."));
        ui.add_space(6.0);
        if editor.shelf.sheet().built_in.is_none() {
            fields::labelled(ui, "name", "What the game plays it by", |ui| {
                self.name_field(ui, editor)
            });
        }
        let Kind::Record(options) = Cue::kind() else { return };
        let place = Place { sheet: editor.shelf.picked.sheet, path: editor.shelf.picked.path() };
        let cue = place.path.of(editor.shelf.sheet().json());
        let whole =
            if cue.get("effect").is_some() { cue.clone() } else { json!({ "effect": cue }) };
        edit(ui, editor, &place, whole, |ui, fields, json| {
            fields.record(ui, &place.path, &options(), json)
        });
    }

    fn name_field(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let field = ui
            .add(TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY))
            .landmark("cue name");
        let name = self.name.trim();
        if field.lost_focus() && name != editor.shelf.picked.name {
            match Name::new(name).check(Limits::ANY, &mut Checker::default()) {
                Err(problem) => editor.tell(Tone::Warning, feel_kit::Error::from(problem)),
                Ok(()) if editor.shelf.is_taken(name) => {
                    editor.tell(Tone::Warning, "another cue has that name")
                }
                Ok(()) => editor.shelf.rename(name),
            }
        }
        if !field.has_focus() {
            self.name.clone_from(&editor.shelf.picked.name);
        }
    }

    pub fn show_json(&mut self, ui: &mut Ui, editor: &Editor) {
        if std::mem::replace(&mut self.text.1, editor.revision) != editor.revision {
            self.text.0 = editor.shelf.picked_as_file().chars().take(LONGEST_TEXT).collect();
        }
        super::code::show(ui, &self.text.0);
    }
}

/// Lets `show` change `json`, and writes it to `place` if it does.
fn edit(
    ui: &mut Ui,
    editor: &mut Editor,
    place: &Place,
    before: Json,
    show: impl FnOnce(&mut Ui, &mut Fields, &mut Json),
) {
    let (mut json, fault) =
        (before.clone(), editor.shelf.sheets[place.sheet].fault_in(&place.path));
    let mut fields = Fields::new(&editor.kit, fault);
    show(ui, &mut fields, &mut json);
    if fault.is_some_and(|fault| fault.path == place.path.to_string()) {
        fields.fault_at(ui, &place.path);
    }
    if json != before {
        editor.shelf.edit(place.sheet, |root| *place.path.of_mut(root) = json);
    }
}

fn node(ui: &mut Ui, editor: &mut Editor, place: &Place) {
    let sheet = &editor.shelf.sheets[place.sheet];
    let Some((info, path)) = body_of(sheet.json(), &place.path, editor.kit.registry()) else {
        let unknown = sheet.fault_in(&place.path);
        theme::prose(
            ui,
            unknown.map_or("This is not a node.", |fault| &fault.message),
            theme::ERROR,
        );
        return;
    };
    theme::prose(ui, &info.doc(), theme::DIM);
    ui.add_space(6.0);
    let (described, body) = (info.fields(), path.of(sheet.json()).clone());
    let used =
        long_form(&described, &body)["cue"].as_str().and_then(|name| editor.shelf.find(name));
    let place = Place { sheet: place.sheet, path };
    edit(ui, editor, &place, body, |ui, fields, json| {
        fields.record(ui, &place.path, &described, json)
    });
    if let Some(entry) = used.filter(|entry| ui.button(format!("Go to {}", entry.name)).clicked()) {
        editor.shelf.pick(entry);
    }
}

fn asset(ui: &mut Ui, editor: &mut Editor, row: &Row) {
    let Place { sheet, path } = &row.place;
    let section = path.parent();
    let mut sections = editor.kit.registry().sections();
    let Some((_, kind)) = sections.find(|(name, _)| Path::default().key(name) == section) else {
        return;
    };
    drop(sections);
    let sheet = &editor.shelf.sheets[*sheet];
    let file = if sheet.built_in.is_some() { "this cue's file" } else { sheet.title() };
    let (about, json) = match (path.of(sheet.json()), feel_kit::audio::builtin(&row.title)) {
        (Json::Null, Some(synth)) => (
            "A built-in sound. Your first edit makes a copy of it in this cue's file.".to_owned(),
            synth.write().unwrap_or_default(),
        ),
        (json, _) => (
            format!("One of the `{section}` of {file}. Every cue that names it follows."),
            json.clone(),
        ),
    };
    theme::prose(ui, &about, theme::DIM);
    ui.add_space(6.0);
    if section == Path::default().key("sounds")
        && plots::waveform(ui, &editor.kit, &json).clicked()
        && let Err(error) = editor.kit.audio_mut().play_once(&row.title, "sfx")
    {
        editor.tell(Tone::Warning, error);
    }
    edit(ui, editor, &row.place, json, |ui, fields, json| {
        let forms = crate::model::forms::forms(&kind);
        match crate::model::forms::form_of(&forms, json).map(|index| &forms[index]) {
            Some(Kind::Record(described)) => fields.record(ui, path, &described(), json),
            _ => {
                let info = FieldInfo {
                    name: "file",
                    doc: String::new(),
                    kind,
                    limits: Limits::ANY,
                    default: None,
                };
                let mut value = Some(json.take());
                fields.field(ui, path, info.name, &info, &mut value);
                *json = value.unwrap_or_default();
            }
        }
    });
}

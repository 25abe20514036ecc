//! The controls of values that are written as text: names, choices, colours and easings.

use egui::ecolor::HsvaGamma;
use egui::{Color32, ComboBox, Key, ScrollArea, TextEdit, Ui, vec2};
use feel_kit::Kit;
use feel_kit::feel::describe::{Field, Reader};
use feel_kit::feel::{Easing, Registry, Rgba};
use feel_kit::particles::Emitter;
use feel_kit::render::draw::Canvas;
use serde_json::{Value as Json, json};

use crate::model::{Path, section_named_by};
use crate::ui::landmarks::Landmark;
use crate::ui::{plots, theme};

/// Longer text is data, such as an embedded image.
const LONGEST_EDITED: usize = 2000;

pub fn combo(ui: &mut Ui, shown: &str, items: impl FnOnce(&mut Ui)) {
    let combo = ComboBox::from_id_salt("combo").selected_text(shown).truncate();
    combo.width(ui.available_width()).show_ui(ui, items);
}

pub fn choice(ui: &mut Ui, names: &[&str], json: &mut Json) {
    combo(ui, json.clone().as_str().unwrap_or_default(), |ui| {
        names.iter().for_each(|name| _ = ui.selectable_value(json, (*name).into(), *name));
    });
}

pub fn easing(ui: &mut Ui, json: &mut Json) {
    let curve = Easing::read(json, &mut Reader::new(&Registry::default()));
    plots::easing_icon(ui, curve.as_ref().unwrap_or(&Easing::Linear));
    combo(ui, json.clone().as_str().unwrap_or("Bézier"), |ui| {
        if ui.selectable_label(json.is_array(), "Bézier").clicked() && !json.is_array() {
            *json = json!([0.25, 0.1, 0.25, 1]);
        }
        for (name, curve) in Easing::NAMED {
            ui.horizontal(|ui| {
                plots::easing_icon(ui, curve);
                ui.selectable_value(json, (*name).into(), *name);
            });
        }
    });
}

pub fn color(ui: &mut Ui, json: &mut Json) {
    let color = Rgba::read(json, &mut Reader::new(&Registry::default())).unwrap_or(Rgba::WHITE);
    let bytes = color.0.map(|part| (part * 255.0).round() as u8);
    // The picker's own state is kept, since bytes lose the hue of a grey.
    let id = ui.id().with("color");
    let known =
        ui.data(|data| data.get_temp::<([u8; 4], HsvaGamma)>(id)).filter(|it| it.0 == bytes);
    let opaque = Color32::from_rgb(bytes[0], bytes[1], bytes[2]);
    let picked = known.map_or(HsvaGamma { a: color.0[3], ..opaque.into() }, |it| it.1);
    let mut picked = egui::ecolor::Hsva::from(picked);
    let alpha = egui::color_picker::Alpha::OnlyBlend;
    if egui::color_picker::color_edit_button_hsva(ui, &mut picked, alpha)
        .landmark("color")
        .changed()
    {
        let bytes = picked.to_srgba_unmultiplied();
        ui.data_mut(|data| data.insert_temp(id, (bytes, HsvaGamma::from(picked))));
        *json = Rgba(bytes.map(|part| f32::from(part) / 255.0)).write().unwrap_or_default();
    }
    let mut text = json.as_str().map_or_else(|| json.to_string(), str::to_owned);
    let field = TextEdit::singleline(&mut text)
        .font(egui::TextStyle::Monospace)
        .interactive(json.is_string());
    if ui.add(field.desired_width(f32::INFINITY)).changed() {
        *json = text.into();
    }
}

pub fn text(ui: &mut Ui, kit: &Kit, path: &Path, json: &mut Json) {
    let mut text = json.as_str().unwrap_or_default().to_owned();
    if text.len() > LONGEST_EDITED {
        ui.label(theme::dim(format!("{} KB of data", text.len() / 1000)));
        return;
    }
    let offered = offered(kit, path);
    let width = ui.available_width() - if offered.is_empty() { 0.0 } else { 26.0 };
    // A line break is shown as it is written in the file, since the field has one line.
    let is_prose = path.keys_back().next() == Some("text");
    if is_prose {
        text = text.replace('\n', "\\n");
    }
    if ui.add_sized(vec2(width, ui.available_height()), TextEdit::singleline(&mut text)).changed() {
        *json = if is_prose { text.replace("\\n", "\n") } else { text }.into();
    }
    if !offered.is_empty() {
        ui.spacing_mut().button_padding.x = 4.0;
        ui.menu_button("…", |ui| {
            ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                if let Some(name) = offered
                    .iter()
                    .filter(|it| ui.selectable_label(json == *it, **it).clicked())
                    .last()
                {
                    *json = (*name).into();
                    ui.close_menu();
                }
            });
        });
    }
}

/// The names that the text at `path` is known to take.
fn offered<'a>(kit: &'a Kit, path: &Path) -> Vec<&'a str> {
    let mut names = match (section_named_by(path), path.keys_back().next().unwrap_or_default()) {
        (Some("sounds"), _) => kit.audio().aliases().collect(),
        (Some("emitters"), _) => kit.asset_names::<Emitter>().map(|name| name.as_str()).collect(),
        (Some("images"), _) => {
            let images = kit.service::<Canvas>().into_iter().flat_map(Canvas::images);
            images.map(|(name, _)| name.as_str()).collect()
        }
        (Some("cues"), _) => {
            kit.cues().map(|cue| kit.cue_name(cue)).chain(kit.registry().fallbacks()).collect()
        }
        (_, "filter") => kit.registry().levels().collect(),
        (_, "property") => {
            let poses = ["position", "rotation", "scale", "opacity"];
            let views = ["camera_position", "camera_rotation", "camera_zoom"];
            return poses.into_iter().chain(views).chain(kit.registry().levels()).collect();
        }
        (_, "host") => vec!["owner", "screen"],
        (_, "target") => vec!["owner", "camera", "screen", "world"],
        _ => Vec::new(),
    };
    names.sort_unstable();
    names.dedup();
    names
}

/// A box in which a name is typed, to add it to an object.
pub fn new_key(ui: &mut Ui, json: &mut Json, value: impl FnOnce() -> Json) {
    let id = ui.id().with("new key");
    let mut name: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let field = TextEdit::singleline(&mut name)
        .hint_text(theme::dim("Add a name"))
        .desired_width(f32::INFINITY);
    let entered = ui.add(field).lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if entered && !name.trim().is_empty() && json.get(name.trim()).is_none() {
        json[std::mem::take(&mut name).trim()] = value();
    }
    ui.data_mut(|data| data.insert_temp(id, name));
}

//! The settings of the stage, of the play, and of the player's comfort.

use egui::{DragValue, Slider, Ui};
use feel_kit::feel::describe::{Field, FieldInfo, Kind, Limits, Reader};
use feel_kit::feel::{Amount, Category, Comfort};

use super::fields::{self, Fields};
use super::landmarks::Landmark;
use super::{Editor, theme};
use crate::model::Path;

pub fn stage_bar(ui: &mut Ui, editor: &mut Editor) {
    let stage = &mut editor.stage;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let setting = &mut stage.setting;
        for (value, title, hint) in [
            (&mut setting.light, "Light", "A light stage"),
            (&mut setting.top_down, "Top-down", "Seen from above, with no floor to fall on"),
            (&mut setting.moving, "Moving", "The character runs about, for trails and emitters"),
            (&mut setting.crowd, "Crowd", "Plays on 27 characters at once"),
        ] {
            ui.toggle_value(value, title).on_hover_text(hint).landmark(title);
        }
        ui.separator();
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.spacing_mut().slider_width =
            ((ui.available_size_before_wrap().x - 250.0) / 2.0).clamp(30.0, 120.0);
        for (value, title, range) in [
            (&mut stage.take.intensity, "Intensity", 0.0..=3.0),
            (&mut stage.speed, "Speed", 0.05..=2.0),
        ] {
            let label = ui.add(egui::Label::new(theme::dim(title)).sense(egui::Sense::CLICK));
            if label.on_hover_text("Click to go back to 1").clicked() {
                *value = 1.0;
            }
            ui.add(Slider::new(value, range).fixed_decimals(2).handle_shape(fields::HANDLE));
        }
    });
}

pub fn play(ui: &mut Ui, editor: &mut Editor) {
    theme::prose(ui, "What the game gives with each `play`. None of it is saved.", theme::DIM);
    let stage = &mut editor.stage;
    theme::section(ui, "Arguments");
    let take = &mut stage.take;
    slider(ui, "value", &mut take.value, 0.0..=999.0, "A number such as the damage dealt");
    slider(ui, "size", &mut take.size, 0.1..=4.0, "Multiplies lengths");
    slider(ui, "intensity", &mut take.intensity, 0.0..=3.0, "At 1, the cue's own range applies");
    let before = take.direction.to_angle().to_degrees().round();
    let mut degrees = before;
    slider(ui, "direction", &mut degrees, -180.0..=180.0, "Degrees clockwise from the right");
    if degrees != before {
        take.direction = macroquad::math::Vec2::from_angle(degrees.to_radians());
    }
    slider(ui, "hold", &mut take.hold, 0.0..=10.0, "Seconds until a lasting cue is released");
    fields::labelled(ui, "seed", "Fixes every random draw", |ui| {
        ui.add(DragValue::new(&mut take.seed).range(0..=u32::MAX));
        ui.checkbox(&mut stage.keeps_seed, "Keep it between plays");
    });

    theme::section(ui, "Parameters");
    let params = parameters(editor);
    if params.is_empty() {
        ui.label(theme::dim("This cue reads none. A field's menu can bind it to one."));
    }
    for (name, default) in params {
        let given = &mut editor.stage.take.params;
        let index = given.iter().position(|(known, _)| *known == name);
        let before = index.and_then(|index| given[index].1.write().ok());
        let kind = if default.is_boolean() { Kind::Bool } else { Amount::kind() };
        let info = FieldInfo {
            name: "",
            doc: String::new(),
            kind,
            limits: Limits::ANY,
            default: Some(default),
        };
        let mut value = before
            .clone()
            .map(|it| if matches!(info.kind, Kind::Bool) { (it != 0).into() } else { it });
        let shown = value.clone();
        Fields::new(&editor.kit, None).field(
            ui,
            &Path::default().key(&name),
            &name,
            &info,
            &mut value,
        );
        if value != shown {
            given.retain(|(known, _)| *known != name);
            let number = value.map(|it| it.as_bool().map_or(it, |on| u8::from(on).into()));
            let amount = number
                .and_then(|it| Amount::read(&it, &mut Reader::new(editor.kit.registry())).ok());
            given.extend(amount.map(|amount| (name, amount)));
        }
    }
}

/// The play parameters that the picked cue reads, each with its default.
fn parameters(editor: &Editor) -> Vec<(String, serde_json::Value)> {
    let mut found: Vec<(String, _)> = Vec::new();
    for (_, json) in editor.shelf.picked_values() {
        let name = json["param"].as_str().filter(|name| {
            !["value", "intensity", "size", "direction", "position", "has_owner"].contains(name)
                && found.iter().all(|(known, _)| known != name)
        });
        found.extend(
            name.map(|name| (name.to_owned(), json.get("default").cloned().unwrap_or(0.into()))),
        );
    }
    found
}

pub fn comfort(ui: &mut Ui, editor: &mut Editor) {
    let about =
        "What a game's options menu would set. Cues keep their lengths and events at any scale.";
    ui.label(theme::dim(about));
    let (mut comfort, mut mixing) = (editor.kit.comfort(), editor.kit.mixing());
    theme::section(ui, "Scales");
    ui.horizontal(|ui| {
        ui.selectable_value(&mut comfort, Comfort::FULL, "Full");
        ui.selectable_value(&mut comfort, Comfort::REDUCED_MOTION, "Reduced motion")
            .landmark("Reduced motion");
    });
    for &category in Category::ALL {
        slider(ui, category.name(), comfort.scale_mut(category), 0.0..=1.0, "");
    }
    theme::section(ui, "Crowds and flashes");
    slider(
        ui,
        "shake_ceiling",
        &mut mixing.shake_ceiling,
        1.0..=8.0,
        "Summed shake stays within this many times the largest",
    );
    slider(
        ui,
        "stack_ceiling",
        &mut mixing.stack_ceiling,
        1.0..=8.0,
        "Stacked changes stay within this many times the largest",
    );
    slider(
        ui,
        "freeze_share",
        &mut mixing.freeze_share,
        0.0..=1.0,
        "The most of any second that hit-stops may take",
    );
    fields::labelled(ui, "carry_restarts", "A cue that restarts goes on from where it was", |ui| {
        ui.checkbox(&mut mixing.carry_restarts, "");
    });
    fields::labelled(ui, "limit_flashes", "At most three large flashes in any second", |ui| {
        ui.checkbox(&mut mixing.limit_flashes, "");
    });
    if (comfort, mixing) != (editor.kit.comfort(), editor.kit.mixing()) {
        editor.kit.set_comfort(comfort);
        if let Err(error) = editor.kit.set_mixing(mixing) {
            editor.tell(super::editor::Tone::Warning, error);
        }
        editor.refresh();
    }
}

fn slider(
    ui: &mut Ui,
    name: &str,
    value: &mut f32,
    range: std::ops::RangeInclusive<f32>,
    doc: &str,
) {
    fields::labelled(ui, name, doc, |ui| {
        let (min, max) = range.into_inner();
        let mut number = feel_kit::feel::describe::decimal(*value);
        if fields::slider(
            ui,
            &mut number,
            Limits::between(min, max),
            min.into()..=max.into(),
            false,
        ) {
            *value = number as f32;
        }
    });
}

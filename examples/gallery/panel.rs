//! The list of cues, the controls, and the picked cue's JSON.

use egui_macroquad::egui::{self, RichText, Ui};
use feel_kit::feel::describe::Field;
use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::shelf::Shelf;
use crate::stage::Stage;

#[derive(Default)]
pub struct Panel {
    search: String,
    /// The pick has moved by key, and the list should follow it.
    reveal: bool,
}

impl Panel {
    pub fn show(&mut self, kit: &mut Kit, shelf: &mut Shelf, stage: &mut Stage) {
        egui_macroquad::ui(|context| {
            context.style_mut(|style| {
                style.visuals.override_text_color = Some(egui::Color32::from_gray(215))
            });
            egui::SidePanel::left("cues")
                .default_width(200.0)
                .show(context, |ui| self.list(ui, kit, shelf, stage));
            egui::SidePanel::right("cue")
                .default_width(270.0)
                .show(context, |ui| details(ui, kit, shelf));
            egui::TopBottomPanel::bottom("controls").show(context, |ui| controls(ui, kit, stage));
            let free = context.available_rect();
            stage.area = Rect::new(free.min.x, free.min.y, free.width(), free.height());

            let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(free);
            let ink = egui::Color32::from_gray(if stage.light { 40 } else { 210 });
            for (at, cue) in stage.captions(kit, shelf) {
                painter.text(
                    egui::pos2(at.x, at.y),
                    egui::Align2::CENTER_TOP,
                    kit.cue_name(cue),
                    egui::FontId::proportional(17.0),
                    ink,
                );
            }
            self.input(context, kit, shelf, stage);
        });
        egui_macroquad::draw();
    }

    fn list(&mut self, ui: &mut Ui, kit: &mut Kit, shelf: &mut Shelf, stage: &mut Stage) {
        ui.add_space(8.0);
        ui.heading("feel");
        ui.add(egui::TextEdit::singleline(&mut self.search).hint_text("Search"));
        let (search, mut clicked) = (self.search.trim().to_lowercase(), None);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
                for (title, cues) in &shelf.groups {
                    let found = cues
                        .iter()
                        .filter(|cue| kit.cue_name(**cue).to_lowercase().contains(&search));
                    for (index, cue) in found.enumerate() {
                        if index == 0 {
                            ui.add_space(8.0);
                            ui.label(RichText::new(*title).strong());
                        }
                        let row = ui.selectable_label(*cue == shelf.picked, kit.cue_name(*cue));
                        clicked = row.clicked().then_some(*cue).or(clicked);
                        if *cue == shelf.picked && std::mem::take(&mut self.reveal) {
                            row.scroll_to_me(None);
                        }
                    }
                }
            });
        });
        if let Some(cue) = clicked {
            shelf.picked = cue;
            stage.tap(kit, shelf);
        }
    }

    fn input(
        &mut self,
        context: &egui::Context,
        kit: &mut Kit,
        shelf: &mut Shelf,
        stage: &mut Stage,
    ) {
        let mouse = Vec2::from(mouse_position());
        let on_stage = stage.area.contains(mouse) && !context.is_using_pointer();
        if is_mouse_button_pressed(MouseButton::Left) && on_stage {
            stage.press(kit, shelf, Some(kit.screen_to_world(mouse)));
        }
        if !context.wants_keyboard_input() {
            let steps = isize::from(is_key_pressed(KeyCode::Down))
                - isize::from(is_key_pressed(KeyCode::Up));
            if steps != 0 {
                (shelf.picked, self.reveal) = (shelf.neighbour(steps), true);
                stage.tap(kit, shelf);
            }
            if is_key_pressed(KeyCode::Space) {
                stage.press(kit, shelf, None);
            }
        }
        if is_key_released(KeyCode::Space) || is_mouse_button_released(MouseButton::Left) {
            stage.let_go(kit);
        }
    }
}

fn details(ui: &mut Ui, kit: &Kit, shelf: &Shelf) {
    ui.add_space(8.0);
    for error in kit.reload_errors() {
        ui.colored_label(ui.visuals().error_fg_color, error.to_string());
        ui.separator();
    }
    let (Some(cue), Some(seconds)) = (kit.cue(shelf.picked), kit.duration(shelf.picked)) else {
        return;
    };
    ui.heading(kit.cue_name(shelf.picked));
    let node = kit.registry().nodes().find(|node| node.name == cue.effect.type_name());
    ui.label(
        node.filter(|_| cue.description.is_empty())
            .map_or_else(|| cue.description.clone(), |node| node.doc()),
    );
    ui.weak(if seconds.is_finite() {
        format!("{seconds:.2} seconds")
    } else {
        "Lasts until release".to_owned()
    });
    let Ok(json) = cue.effect.write() else { return };
    let json = feel_kit::feel::file::pretty(&json, 36);
    if ui.button("Copy JSON").clicked() {
        ui.ctx().copy_text(json.clone());
    }
    ui.separator();
    egui::ScrollArea::both()
        .auto_shrink(false)
        .show(ui, |ui| ui.add(egui::Label::new(RichText::new(json).monospace()).extend()));
}

fn controls(ui: &mut Ui, kit: &mut Kit, stage: &mut Stage) {
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        ui.add(egui::Slider::new(&mut stage.intensity, 0.0..=3.0).text("Intensity"));
        ui.add(egui::Slider::new(&mut stage.speed, 0.05..=1.0).text("Speed"));
        ui.checkbox(&mut stage.replays, "Replay");
        ui.checkbox(&mut stage.line_up, "Line-up");
        ui.checkbox(&mut stage.light, "Light");
        let mut calm = kit.comfort() == Comfort::REDUCED_MOTION;
        if ui.checkbox(&mut calm, "Reduced motion").changed() {
            kit.set_comfort(if calm { Comfort::REDUCED_MOTION } else { Comfort::FULL });
        }
    });
    let hint =
        "Click the stage or press Space to play, and hold for a lasting cue. Up and Down pick.";
    ui.weak(format!("{hint}  Time runs at {:.2}x.", kit.time().world_scale()));
    ui.add_space(4.0);
}

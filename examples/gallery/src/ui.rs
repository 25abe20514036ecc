//! The panels around the stage.

mod browser;
mod code;
mod dialogs;
mod editor;
mod fields;
mod gui;
mod inspector;
mod keys;
pub mod landmarks;
mod menus;
mod monitor;
mod notices;
mod plots;
mod settings;
mod stage_view;
mod theme;
mod timeline;
mod toolbar;

use egui::{CentralPanel, Context, Frame, Margin, ScrollArea, SidePanel, TopBottomPanel, Ui, Vec2};
use feel_kit::Kit;

pub use editor::Editor;
pub use gui::Gui;

use landmarks::Landmark;

/// Whether there are files to open and save. On the web, cues are copied as JSON.
const HAS_FILES: bool = cfg!(not(target_arch = "wasm32"));

#[derive(Default)]
pub struct Panels {
    pub dialogs: dialogs::Dialogs,
    browser: browser::Browser,
    stage: stage_view::StageView,
    timeline: timeline::Timeline,
    inspector: inspector::Inspector,
    monitor: monitor::Monitor,
    tab: Tab,
    /// What had the keyboard in the last frame.
    focus: Option<egui::Id>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    Inspector,
    Json,
    Play,
    Comfort,
    Monitor,
}

/// The whole of a panel, for contents that must not stretch it.
fn contained(ui: &mut Ui) -> Ui {
    let inner = ui.new_child(egui::UiBuilder::new());
    ui.expand_to_include_rect(ui.max_rect());
    inner
}

impl Panels {
    pub fn show(&mut self, context: &Context, editor: &mut Editor) {
        self.divide_gestures(context, editor);
        self.keys(context, editor);
        // egui's own idea of the size is wrong in a first frame that sets its scale.
        let screen =
            Vec2::from(macroquad::miniquad::window::screen_size()) / context.pixels_per_point();
        let panel = |x, y| Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(x, y));

        TopBottomPanel::top("toolbar")
            .frame(panel(12, 7))
            .show(context, |ui| toolbar::show(ui, editor, &mut self.dialogs));
        SidePanel::left("browser")
            .frame(panel(8, 8))
            .default_width(196.0)
            .width_range(120.0..=(screen.x * 0.25).max(120.0))
            .show(context, |ui| self.browser.show(&mut contained(ui), editor));
        SidePanel::right("details")
            .frame(panel(10, 8))
            .default_width(352.0)
            .width_range(310.0..=(screen.x * 0.45).max(310.0))
            .show(context, |ui| self.details(&mut contained(ui), editor));
        let selected = editor.shelf.selected.clone();
        TopBottomPanel::bottom("timeline")
            .frame(panel(8, 6))
            .resizable(true)
            .default_height(screen.y * 0.39)
            .height_range(110.0..=(screen.y * 0.7).max(110.0))
            .show(context, |ui| self.timeline.show(&mut contained(ui), editor));
        if editor.shelf.selected != selected && self.tab != Tab::Json {
            self.tab = Tab::Inspector;
        }
        TopBottomPanel::top("setting")
            .frame(panel(8, 6))
            .show(context, |ui| settings::stage_bar(ui, editor));
        notices::show(context, editor);
        CentralPanel::default().frame(Frame::NONE).show(context, |ui| self.stage.show(ui, editor));
        self.stage.area.max = self.stage.area.max.min(screen.to_pos2());
        self.dialogs.show(context, editor);
    }

    /// One drag, or one visit to a text field, is one step to undo.
    fn divide_gestures(&mut self, context: &Context, editor: &mut Editor) {
        let focus = context.memory(|memory| memory.focused());
        let is_typing = std::mem::replace(&mut self.focus, focus) == focus && focus.is_some();
        let (pressed, down) = context.input(|input| {
            let pointer = &input.pointer;
            (pointer.any_pressed(), pointer.any_down() || pointer.any_released())
        });
        if pressed || !(down || is_typing) {
            editor.end_gesture();
        }
    }

    fn details(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (tab, title) in [
                (Tab::Inspector, "Inspector"),
                (Tab::Json, "JSON"),
                (Tab::Play, "Play"),
                (Tab::Comfort, "Comfort"),
                (Tab::Monitor, "Monitor"),
            ] {
                ui.selectable_value(&mut self.tab, tab, title).landmark(title);
            }
        });
        ui.separator();
        let place = (self.tab == Tab::Inspector).then_some(&editor.shelf.selected.path);
        let area = ScrollArea::vertical().id_salt((self.tab as u8, place));
        area.auto_shrink(false).drag_to_scroll(false).show(ui, |ui| match self.tab {
            Tab::Inspector => self.inspector.show(ui, editor),
            Tab::Json => self.inspector.show_json(ui, editor),
            Tab::Play => settings::play(ui, editor),
            Tab::Comfort => settings::comfort(ui, editor),
            Tab::Monitor => self.monitor.show(ui, editor),
        });
    }

    /// The part of the window that is left for the stage, and its magnification.
    pub fn stage_view(&self, context: &Context) -> (macroquad::math::Rect, f32) {
        let area = self.stage.area * stage_view::window_scale(context);
        (
            macroquad::math::Rect::new(area.min.x, area.min.y, area.width(), area.height()),
            self.stage.zoom,
        )
    }

    /// `costs` are the seconds spent on updating cues, drawing the stage, and the panels.
    pub fn note_frame(&mut self, frame_time: f32, costs: [f32; 3], kit: &Kit) {
        self.monitor.note_frame(frame_time, costs, kit);
    }
}

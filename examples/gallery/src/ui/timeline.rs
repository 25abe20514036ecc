//! The cue's tree, with a bar for each node and a scrubber over them.

mod bars;
mod names;

use egui::{
    Align, Align2, Layout, Rangef, Rect, ScrollArea, Sense, Stroke, TextStyle, Ui, pos2, vec2,
};

use super::landmarks::Landmark;
use super::menus::{self, Command};
use super::{Editor, theme};
use crate::model::Place;
use crate::model::tree::Relation;

const ROW: f32 = 18.0;

#[derive(Default)]
pub struct Timeline {
    node_search: String,
    /// The wheel has magnified it by e to this power.
    zoom: f32,
    /// The seconds that it shows, which stay as they are during a drag.
    shown: f32,
    /// The selection that the list last scrolled to.
    revealed: Place,
}

/// From seconds to the screen, and back.
#[derive(Clone, Copy)]
struct Axis {
    across: Rangef,
    seconds: f32,
}

impl Axis {
    fn x(self, seconds: f32) -> f32 {
        egui::lerp(self.across, (seconds / self.seconds).min(2.0))
    }

    fn per_point(self) -> f32 {
        self.seconds / self.across.span()
    }

    fn at(self, x: f32) -> f32 {
        ((x - self.across.min) * self.per_point()).max(0.0)
    }

    /// Round times that leave room for their figures.
    fn ticks(self) -> impl Iterator<Item = f32> {
        let least = self.per_point() * 56.0;
        let decade = 10_f32.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * decade).into_iter().find(|step| *step >= least);
        let step = step.unwrap_or(10.0 * decade);
        (0..=(self.seconds / step) as u32).map(move |index| index as f32 * step)
    }
}

impl Timeline {
    /// Selects the row that is `steps` further down.
    pub fn step(&self, editor: &mut Editor, steps: isize) {
        let mut places = Vec::new();
        editor
            .rows
            .iter()
            .for_each(|row| places.extend((!places.contains(&&row.place)).then_some(&row.place)));
        let now = places.iter().position(|place| **place == editor.shelf.selected).unwrap_or(0);
        if let Some(&place) = places.get(now.saturating_add_signed(steps)) {
            editor.shelf.selected = place.clone();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.horizontal(|ui| self.buttons(ui, editor));
        let whole = ui.available_rect_before_wrap();
        let split = whole.left() + (whole.width() * 0.34).clamp(120.0, 300.0);
        if ui.ctx().dragged_id().is_none() || self.shown == 0.0 {
            self.shown = shown_for(editor.stage.length()) / self.zoom.exp();
        }
        let axis = Axis {
            across: Rangef::new(split + 8.0, (whole.right() - 10.0).max(split + 40.0)),
            seconds: self.shown,
        };
        let ruler = whole.with_min_x(split).with_max_y(whole.top() + 20.0);
        ui.painter().rect_filled(whole.with_min_x(split), 4.0, theme::WELL);
        self.ruler(ui, editor, ruler, axis);
        let lanes = whole.with_min_x(split).with_min_y(ruler.bottom());
        for x in axis.ticks().map(|tick| axis.x(tick)) {
            ui.painter().vline(x, lanes.y_range(), Stroke::new(1.0_f32, theme::PANEL));
        }

        let reveal = std::mem::replace(&mut self.revealed, editor.shelf.selected.clone())
            != editor.shelf.selected;
        let area =
            ScrollArea::vertical().id_salt(&editor.shelf.picked.name).min_scrolled_height(0.0);
        area.auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for index in 0..editor.rows.len() {
                let (_, rect) = ui.allocate_space(vec2(whole.width(), ROW));
                let is_selected = editor.rows[index].place == editor.shelf.selected;
                if is_selected && reveal {
                    ui.scroll_to_rect(rect, None);
                }
                if ui.is_rect_visible(rect) {
                    if is_selected {
                        ui.painter().rect_filled(rect, 3.0, theme::SELECTED.gamma_multiply(0.65));
                    }
                    let row = editor.rows[index].clone();
                    names::show(ui, editor, &row, index, rect.with_max_x(split - 4.0));
                    bars::show(ui, editor, &row, index, rect.with_min_x(split), axis);
                }
            }
        });

        let painter = ui.painter_at(whole.with_min_x(split));
        if editor.stage.is_held(&editor.kit) {
            let line =
                [ruler.bottom(), whole.bottom()].map(|y| pos2(axis.x(editor.stage.take.hold), y));
            painter.extend(egui::Shape::dashed_line(
                &line,
                Stroke::new(1.0_f32, theme::ACCENT),
                4.0,
                3.0,
            ));
        }
        let head = pos2(axis.x(editor.stage.time()), ruler.bottom());
        painter.vline(head.x, head.y..=whole.bottom(), Stroke::new(1.5_f32, theme::WARM));
        let pointer = vec![head + vec2(-5.0, -7.0), head + vec2(5.0, -7.0), head + vec2(0.0, 1.0)];
        painter.add(egui::Shape::convex_polygon(pointer, theme::WARM, Stroke::NONE));
    }

    fn buttons(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.spacing_mut().item_spacing.x = 3.0;
        menus::add_button(ui, editor, &mut self.node_search);
        ui.add_enabled_ui(Command::Mute.is_possible(editor), |ui| {
            ui.menu_button("Wrap", |ui| menus::wrap_menu(ui, editor)).response.landmark("Wrap");
        });
        for (command, title, hint) in [
            (Command::Shift(Relation::Before), "⬆", "Move up (Alt+Up)"),
            (Command::Shift(Relation::After), "⬇", "Move down (Alt+Down)"),
            (Command::Duplicate, "🗐", "Duplicate (Ctrl+D)"),
            (Command::Remove, "🗑", "Remove (Delete)"),
        ] {
            command.button(ui, editor, title).on_hover_text(hint);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let stage = &mut editor.stage;
            ui.toggle_value(&mut stage.keeps_seed, "Same seed")
                .on_hover_text("Every play makes the same random draws");
            ui.toggle_value(&mut stage.loops, "Loop").landmark("Loop");
            let symbol = if stage.paused { "▶" } else { "⏸" };
            let pause =
                ui.add(egui::Button::new(symbol).min_size(vec2(34.0, 0.0))).landmark("Pause");
            if pause.on_hover_text("Play or pause (P)").clicked() {
                editor.toggle_pause();
            }
            if ui.button("⏮").on_hover_text("Play from the start").clicked() {
                editor.replay();
            }
            ui.add_space(6.0);
            let time = format!("{:.2} / {:.2} s", editor.stage.time(), editor.stage.length());
            ui.label(theme::dim(time).monospace());
        });
    }

    fn ruler(&mut self, ui: &mut Ui, editor: &mut Editor, rect: Rect, axis: Axis) {
        let ruler = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG).landmark("ruler");
        if let Some(at) = ruler.interact_pointer_pos()
            && (!editor.stage.paused
                || axis.at(at.x).min(editor.stage.length()) != editor.stage.time())
        {
            editor.scrub_to(axis.at(at.x));
        }
        if ruler.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).hovered() {
            self.zoom =
                (self.zoom + ui.input(|input| input.smooth_scroll_delta.y) / 200.0).clamp(0.0, 4.0);
        }
        let (painter, font) = (ui.painter_at(rect), TextStyle::Small.resolve(ui.style()));
        painter.rect_filled(
            rect,
            egui::CornerRadius { nw: 4, ne: 4, sw: 0, se: 0 },
            theme::CONTROL,
        );
        for tick in axis.ticks() {
            let (x, figure) = (axis.x(tick), (tick * 1000.0).round() / 1000.0);
            painter.vline(
                x,
                rect.bottom() - 6.0..=rect.bottom(),
                Stroke::new(1.0_f32, theme::FAINT),
            );
            if x + 30.0 < rect.right() {
                painter.text(
                    pos2(x + 4.0, rect.center().y),
                    Align2::LEFT_CENTER,
                    figure,
                    font.clone(),
                    theme::DIM,
                );
            }
        }
        let about = editor.kit.duration(&editor.shelf.picked.name).map(|seconds| {
            match seconds.is_finite() {
                true => format!("Its nodes take {seconds:.2} s"),
                false => "Lasts until release".to_owned(),
            }
        });
        let room = Rect::from_x_y_ranges(ui.max_rect().left() + 4.0..=rect.left(), rect.y_range());
        theme::line(
            ui,
            room,
            &about.unwrap_or("It has not loaded".into()),
            TextStyle::Small,
            theme::DIM,
        );
        if editor.stage.is_held(&editor.kit) {
            release_handle(ui, editor, rect, axis);
        }
    }
}

fn release_handle(ui: &mut Ui, editor: &mut Editor, ruler: Rect, axis: Axis) {
    let rect = Rect::from_center_size(
        pos2(axis.x(editor.stage.take.hold), ruler.center().y),
        vec2(48.0, 15.0),
    );
    let handle = ui
        .interact(rect.intersect(ruler), ui.id().with("release"), Sense::DRAG)
        .landmark("release");
    if let Some(at) = handle.interact_pointer_pos().filter(|_| handle.drag_delta().x != 0.0) {
        editor.stage.take.hold = axis.at(at.x);
    }
    let (painter, font) = (ui.painter_at(ruler), TextStyle::Small.resolve(ui.style()));
    painter.rect_filled(rect, 4.0, theme::SELECTED);
    painter.text(rect.center(), Align2::CENTER_CENTER, "release", font, theme::TEXT);
}

/// A length in coarse steps, so that the scale holds still from one seed to the next.
fn shown_for(length: f32) -> f32 {
    0.25 * 1.25_f32.powf((length.max(0.25) / 0.25).log(1.25).ceil())
}

//! The tree at the left of the timeline.

use egui::{Align2, DragAndDrop, Rect, Sense, Stroke, TextStyle, Ui, pos2, vec2};

use crate::model::Path;
use crate::model::outline::{Row, Sort};
use crate::model::tree::Relation;
use crate::ui::landmarks::Landmark;
use crate::ui::menus::{Command, node_menu};
use crate::ui::{Editor, theme};

const INDENT: f32 = 11.0;

pub fn show(ui: &mut Ui, editor: &mut Editor, row: &Row, index: usize, rect: Rect) {
    let response = ui.interact(rect, ui.id().with(("name", index)), Sense::CLICK | Sense::DRAG);
    let response = response.landmark(format_args!("row {index} {}", row.title));
    if response.clicked() || response.secondary_clicked() || response.drag_started() {
        editor.shelf.selected = row.place.clone();
    }
    if response.hovered() && row.place != editor.shelf.selected {
        ui.painter().rect_filled(rect, 3.0, theme::CONTROL);
    }
    let left =
        rect.left() + 4.0 + (row.depth.saturating_sub(1) as f32 * INDENT).min(rect.width() * 0.5);
    paint(ui, editor, row, index, rect.with_min_x(left).with_max_x(rect.right() - 18.0));
    if !row.is_node() {
        return;
    }
    response.context_menu(|ui| node_menu(ui, editor));
    response.dnd_set_drag_payload((row.place.path.clone(), editor.revision));
    take_drop(ui, editor, row, &response, left);

    let eye = rect.with_min_x(rect.right() - 18.0);
    let mute = ui
        .interact(eye, ui.id().with(("mute", index)), Sense::CLICK)
        .landmark(format_args!("mute {index}"));
    let color = match (row.muted, mute.hovered()) {
        (true, _) => theme::WARM,
        (false, true) => theme::TEXT,
        (false, false) => theme::FAINT,
    };
    let font = egui::FontId::proportional(if row.muted { 12.0 } else { 16.0 });
    ui.painter().text(
        eye.center(),
        Align2::CENTER_CENTER,
        if row.muted { "🚫" } else { "👁" },
        font,
        color,
    );
    if mute.on_hover_text("Mute (M)").clicked() {
        editor.shelf.selected = row.place.clone();
        Command::Mute.run(editor);
    }
}

fn paint(ui: &Ui, editor: &Editor, row: &Row, index: usize, mut room: Rect) {
    let has_fault = |row: &Row| {
        let path =
            if row.sort == Sort::Cue { &editor.shelf.picked.path() } else { &row.place.path };
        editor.shelf.sheets[row.place.sheet].fault_in(path).is_some()
    };
    let mut inner = editor.rows[index + 1..].iter().take_while(|other| other.depth > row.depth);
    let is_faulty = has_fault(row) && !inner.any(has_fault);
    let fade = if row.silent { 0.4 } else { 1.0 };
    let (dot, tint) = (
        room.left_center() + vec2(4.0, 0.0),
        theme::of_category(row.category).gamma_multiply(fade),
    );
    match row.sort {
        Sort::Cue => {}
        Sort::Leaf => _ = ui.painter().circle_filled(dot, 3.5, tint),
        Sort::Holder => _ = ui.painter().circle_stroke(dot, 3.0, Stroke::new(1.2_f32, tint)),
        Sort::Asset => {
            let elbow = vec![dot + vec2(-2.0, -6.0), dot + vec2(-2.0, 0.0), dot + vec2(4.0, 0.0)];
            ui.painter().line(elbow, Stroke::new(1.0_f32, theme::FAINT));
        }
    }
    room.min.x += if row.sort == Sort::Cue { 0.0 } else { 14.0 };
    let color = match row.sort {
        _ if is_faulty => theme::ERROR,
        Sort::Cue => theme::ACCENT,
        Sort::Holder => theme::DIM,
        Sort::Leaf | Sort::Asset => theme::TEXT,
    };
    room.min.x =
        theme::line(ui, room, &row.title, TextStyle::Body, color.gamma_multiply(fade)) + 6.0;
    theme::line(ui, room, &row.note, TextStyle::Small, theme::DIM.gamma_multiply(0.8 * fade));
}

/// Shows where a node that is dragged over this row would go, and moves it there when let go.
fn take_drop(ui: &Ui, editor: &mut Editor, row: &Row, response: &egui::Response, left: f32) {
    let (rect, here) = (response.rect, &row.place.path);
    // A reload during the drag may have taken the node away.
    let dragged = response.dnd_hover_payload::<(Path, u64)>().filter(|it| it.1 == editor.revision);
    let dragged = dragged.map(|it| it.0.clone()).filter(|node| !here.starts_with(node));
    let (Some(node), Some(at)) = (dragged, ui.ctx().pointer_latest_pos()) else { return };
    let (relation, y, left) = match (at.y < rect.center().y, row.sort) {
        (true, _) => (Relation::Before, rect.top(), left),
        (false, Sort::Holder) => (Relation::Inside, rect.bottom(), left + INDENT),
        (false, _) => (Relation::After, rect.bottom(), left),
    };
    let stroke = Stroke::new(2.0_f32, theme::WARM);
    if relation == Relation::Inside {
        ui.painter().rect_stroke(rect, 3.0, stroke, egui::StrokeKind::Inside);
    } else {
        ui.painter().line_segment([pos2(left, y), pos2(rect.right(), y)], stroke);
    }
    if ui.input(|input| input.pointer.any_released()) {
        DragAndDrop::clear_payload(ui.ctx());
        editor.reshape(|tree| tree.move_to(&node, relation, here));
    }
}

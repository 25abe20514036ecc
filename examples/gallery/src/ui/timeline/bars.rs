//! A node's bar, which is dragged to delay the node and by its end to lengthen it.

use egui::{Align2, Color32, CursorIcon, Rect, Sense, Shape, Stroke, TextStyle, Ui, pos2, vec2};

use super::Axis;
use crate::model::outline::{Row, Sort};
use crate::ui::landmarks::Landmark;
use crate::ui::{Editor, theme};

pub(super) fn show(
    ui: &mut Ui,
    editor: &mut Editor,
    row: &Row,
    index: usize,
    lane: Rect,
    axis: Axis,
) {
    let id = ui.id().with(("bar", index));
    if ui.interact(lane, id.with("lane"), Sense::CLICK).clicked() {
        editor.shelf.selected = row.place.clone();
    }
    let rect_of = |start: f32, end: f32| {
        Rect::from_x_y_ranges(axis.x(start)..=axis.x(end), lane.y_range().shrink(3.5))
    };
    let painter = ui.painter_at(lane);
    if row.sort == Sort::Cue {
        // What the nodes leave behind, such as particles, outlasts them.
        let tail = rect_of(0.0, editor.stage.length()).shrink2(vec2(0.0, 4.5));
        painter.rect_filled(tail, 2.0, theme::ACCENT.gamma_multiply(0.25));
    }
    let color =
        if row.sort == Sort::Cue { theme::ACCENT } else { theme::of_category(row.category) };
    let color = color.gamma_multiply(if row.silent { 0.2 } else { 0.85 });
    for (count, run) in row.runs.iter().enumerate() {
        let color = color.gamma_multiply(if count == 0 { 1.0 } else { 0.55 });
        painter.add(bar(rect_of(run.start, run.end), row.sort, run.start == run.end, color));
    }

    let Some(run) = row.runs.first().filter(|_| row.is_node()) else { return };
    let rect = rect_of(run.start, run.end);
    let end = Rect::from_center_size(rect.right_center(), vec2(9.0, lane.height()));
    let parts = [(rect.expand2(vec2(5.0, 2.0)), false), (end, true)];
    for (part, is_end) in
        parts.into_iter().filter(|(_, is_end)| !is_end || (row.resizable && run.end > run.start))
    {
        let cursor = if is_end { CursorIcon::ResizeHorizontal } else { CursorIcon::Move };
        let response =
            ui.interact(part.intersect(lane), id.with(is_end), Sense::CLICK | Sense::DRAG);
        let name = if is_end { "bar end" } else { "bar" };
        let response =
            response.on_hover_and_drag_cursor(cursor).landmark(format_args!("{name} {index}"));
        if response.clicked() || response.drag_started() {
            editor.shelf.selected = row.place.clone();
        }
        // The press is forgotten in the frame that ends the drag.
        let origin = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| response.is_pointer_button_down_on());
        origin.inspect(|origin| ui.data_mut(|data| data.insert_temp(id, origin.x)));
        let from = ui
            .data(|data| data.get_temp::<f32>(id))
            .filter(|_| response.dragged() || response.drag_stopped());
        let Some((from, at)) = from.zip(response.interact_pointer_pos()) else { continue };
        let (edge, least) = if is_end { (run.end, run.start) } else { (run.start, 0.0) };
        let moved = (edge + (at.x - from) * axis.per_point()).max(least);
        let ghost = if is_end {
            rect_of(run.start, moved)
        } else {
            rect_of(moved, moved + run.end - run.start)
        };
        painter.rect_stroke(
            ghost.expand(1.0),
            3.0,
            Stroke::new(1.0_f32, theme::TEXT),
            egui::StrokeKind::Outside,
        );
        let (font, figure) =
            (TextStyle::Small.resolve(ui.style()), format!("{:.2} s", moved - least));
        let beside =
            pos2(ghost.right().max(rect.right()).min(lane.right() - 50.0) + 8.0, lane.center().y);
        painter.text(beside, Align2::LEFT_CENTER, figure, font, theme::TEXT);
        if response.drag_stopped() {
            let (pace, node) = (editor.stage.pace(), &row.place.path);
            let seconds = pace.authored(moved) - pace.authored(edge);
            editor.reshape(|tree| match is_end {
                true => (tree.lengthen(node, seconds), node.clone()).1,
                false => tree.postpone(node, seconds),
            });
        }
    }
}

/// A diamond for what takes no time, a line for what arranges others, and otherwise a block.
fn bar(rect: Rect, sort: Sort, is_instant: bool, color: Color32) -> Shape {
    let rect = rect.with_max_x(rect.right().max(rect.left() + 2.0));
    match sort {
        Sort::Leaf if is_instant => {
            let corners = [(0.0, -5.5), (5.5, 0.0), (0.0, 5.5), (-5.5, 0.0)];
            let corners = corners.map(|(x, y)| rect.left_center() + vec2(x, y));
            Shape::convex_polygon(corners.into(), color, Stroke::NONE)
        }
        Sort::Leaf => Shape::rect_filled(rect, 3.0, color),
        _ => Shape::rect_filled(rect.shrink2(vec2(0.0, 4.5)), 2.0, color),
    }
}

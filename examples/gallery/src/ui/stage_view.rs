//! The pointer on the stage, and what is written over it.

use egui::{
    Align2, Color32, Context, PointerButton, Pos2, Rect, Sense, Stroke, TextStyle, Ui, vec2,
};
use macroquad::math::Vec2;

use super::editor::Tone;
use super::landmarks::Landmark;
use super::{Editor, theme};

/// A click this near the character, in the world's pixels, plays on it and not beside it.
const CHARACTER_RADIUS: f32 = 40.0;

/// A drag that is shorter than this is a click.
const LEAST_AIM: f32 = 14.0;

pub struct StageView {
    pub area: Rect,
    pub zoom: f32,
    /// Where the press under way began, and whether it has become a drag.
    press: Option<(Pos2, bool)>,
}

impl Default for StageView {
    fn default() -> Self {
        Self { area: Rect::ZERO, zoom: 1.0, press: None }
    }
}

/// macroquad's pixels to each of egui's points.
pub fn window_scale(context: &Context) -> f32 {
    context.pixels_per_point() / macroquad::window::screen_dpi_scale()
}

impl StageView {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        self.area = ui.max_rect();
        let response = ui.allocate_rect(self.area, Sense::CLICK | Sense::DRAG).landmark("stage");
        let (pointer, scale) = (ui.input(|input| input.pointer.clone()), window_scale(ui.ctx()));
        let to_world =
            |editor: &Editor, at: Pos2| editor.kit.screen_to_world((at.x * scale, at.y * scale));
        let at = pointer.latest_pos().unwrap_or_default();

        if response.hovered() {
            let wheel = ui.input(|input| input.smooth_scroll_delta.y);
            self.zoom = (self.zoom * (wheel / 300.0).exp()).clamp(0.4, 4.0);
            if pointer.primary_pressed() {
                let origin = pointer.press_origin().unwrap_or(at);
                let point = to_world(editor, origin);
                let is_beside = point.distance(editor.stage.lead()) > CHARACTER_RADIUS;
                editor.stage.take.position = is_beside.then_some(point);
                editor.press();
                self.press = Some((origin, false));
            }
        }
        if response.dragged_by(PointerButton::Secondary) {
            editor.stage.setting.home = to_world(editor, self.area.clamp(at));
            editor.accept_take();
            editor.refresh();
        }
        if let Some((origin, is_aiming)) = &mut self.press {
            let aim = at - *origin;
            if aim.length() > LEAST_AIM {
                *is_aiming = true;
                editor.stage.take.direction = Vec2::new(aim.x, aim.y).normalize();
                arrow(ui, *origin, aim, theme::WARM);
            }
            if !pointer.primary_down() {
                if *is_aiming && !editor.stage.is_held(&editor.kit) {
                    editor.replay();
                }
                editor.let_go();
                self.press = None;
            }
        }
        self.captions(ui, editor);
    }

    fn captions(&self, ui: &Ui, editor: &Editor) {
        let (area, painter) = (self.area.shrink2(vec2(10.0, 8.0)), ui.painter());
        let ink = if editor.stage.setting.light { Color32::from_gray(70) } else { theme::DIM };
        let small = TextStyle::Small.resolve(ui.style());
        let hint = match editor.stage.is_held(&editor.kit) {
            true => "Hold to play, drag to aim, right-drag to move",
            false => "Click to play, drag to aim, right-drag to move",
        };
        painter.text(area.left_bottom(), Align2::LEFT_BOTTOM, hint, small.clone(), ink);
        let (compass, aim) = (area.right_bottom() - vec2(11.0, 11.0), editor.stage.take.direction);
        painter.circle_stroke(compass, 12.0, Stroke::new(1.0_f32, ink.gamma_multiply(0.5)));
        arrow(ui, compass - vec2(aim.x, aim.y) * 7.0, vec2(aim.x, aim.y) * 14.0, ink);
        let speed = editor.kit.time().world_scale();
        if speed != 1.0 {
            let text =
                if speed == 0.0 { "time stopped".to_owned() } else { format!("time ×{speed:.2}") };
            painter.text(compass - vec2(20.0, 0.0), Align2::RIGHT_CENTER, text, small, ink);
        }

        let Some((tone, text, since)) = &editor.toast else { return };
        let (color, seconds) =
            if *tone == Tone::Plain { (theme::TEXT, 2.5) } else { (theme::WARM, 6.0) };
        if macroquad::miniquad::date::now() - since < seconds {
            let font = TextStyle::Body.resolve(ui.style());
            let galley = painter.layout(text.clone(), font, color, area.width() - 40.0);
            let rect =
                Align2::CENTER_TOP.anchor_size(area.center_top() + vec2(0.0, 8.0), galley.size());
            painter.rect_filled(rect.expand2(vec2(11.0, 6.0)), 6.0, theme::CONTROL);
            painter.galley(rect.min, galley, color);
        }
    }
}

fn arrow(ui: &Ui, from: Pos2, along: egui::Vec2, color: Color32) {
    let (tip, stroke) = (from + along, Stroke::new(1.5_f32, color));
    let back = along.normalized() * (along.length() * 0.35).min(10.0);
    ui.painter().line_segment([from, tip], stroke);
    ui.painter()
        .line(vec![tip - back + back.rot90() * 0.7, tip, tip - back - back.rot90() * 0.7], stroke);
}

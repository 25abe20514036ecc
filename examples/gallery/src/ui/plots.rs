//! Curves, gradients and sounds as pictures. The library works out their values.

use std::sync::Arc;

use egui::emath::RectTransform;
use egui::{
    Color32, Id, Mesh, Pos2, Rangef, Rect, Response, Sense, Stroke, TextStyle, Ui, pos2, vec2,
};
use feel_kit::Kit;
use feel_kit::audio::synth::Synth;
use feel_kit::feel::describe::{Checker, Field, FieldInfo, Kind, Limits, Reader, tagged};
use feel_kit::feel::nodes::{animate, named_value};
use feel_kit::feel::{Budgets, Easing, Envelope, Player, Rgba, Settings, Target};
use feel_kit::particles::OverLife;
use serde_json::Value as Json;

use super::landmarks::Landmark;
use super::theme;
use crate::model::Path;
use crate::model::forms::forms;

const SAMPLES: usize = 160;

/// A number as a person would write it.
pub fn number(value: f64) -> Json {
    (value as f32).write().unwrap_or(0.into())
}

fn hundredths(value: f32) -> Json {
    number(f64::from(value * 100.0).round() / 100.0)
}

/// A value that has been read and is within its limits.
fn valid<T: Field>(kit: &Kit, json: &Json) -> Option<T> {
    let value = T::read(json, &mut Reader::new(kit.registry())).ok()?;
    value.check(Limits::ANY, &mut Checker::default()).is_ok().then_some(value)
}

/// What `work` gives, worked out again only when `json` changes.
fn cached<T: Send + Sync + 'static>(
    ui: &Ui,
    id: Id,
    json: &Json,
    work: impl FnOnce() -> T,
) -> Arc<T> {
    let known =
        ui.data(|data| data.get_temp::<(Json, Arc<T>)>(id)).filter(|known| known.0 == *json);
    let value = known.map_or_else(|| Arc::new(work()), |known| known.1);
    ui.data_mut(|data| data.insert_temp(id, (json.clone(), value.clone())));
    value
}

/// A curve over the shares from 0 to 1, in a frame.
struct Plot {
    id: Id,
    to_screen: RectTransform,
}

impl Plot {
    /// The scale covers `least` and the curve, and holds still during a drag.
    fn new(ui: &mut Ui, id: Id, height: f32, least: Rangef, levels: &[f32]) -> Self {
        let (_, frame) = ui.allocate_space(vec2(ui.available_width() - 6.0, height));
        let fit = levels
            .iter()
            .fold(least, |range, it| Rangef::new(range.min.min(*it), range.max.max(*it)));
        let range = ui
            .data(|data| data.get_temp(id))
            .filter(|_| ui.ctx().dragged_id().is_some())
            .unwrap_or(fit);
        ui.data_mut(|data| data.insert_temp(id, range));
        let from = Rect::from_x_y_ranges(0.0..=1.0, range.max..=range.min);
        let to_screen = RectTransform::from_to(from, frame.shrink(9.0));

        let painter = ui.painter_at(frame);
        painter.rect_filled(frame, 4.0, theme::WELL);
        for level in [0.0, 1.0] {
            painter.hline(
                frame.x_range(),
                (to_screen * pos2(0.0, level)).y,
                Stroke::new(1.0_f32, theme::LINE),
            );
        }
        let point = |(index, level): (usize, &f32)| {
            to_screen * pos2(index as f32 / (levels.len() - 1) as f32, *level)
        };
        let points = Vec::from_iter(levels.iter().enumerate().map(point));
        let floor = (to_screen * Pos2::ZERO).y;
        let shade = theme::ACCENT.gamma_multiply(0.12);
        painter.add(band(points.iter().map(|point| (point.x, Rangef::new(point.y, floor), shade))));
        painter.line(points, Stroke::new(1.5_f32, theme::ACCENT));
        Self { id, to_screen }
    }

    /// A point that can be dragged. Gives where to.
    fn handle(&self, ui: &Ui, index: usize, point: Pos2) -> Option<Pos2> {
        let centre = self.to_screen * point;
        let response = ui.interact(
            Rect::from_center_size(centre, vec2(14.0, 14.0)),
            self.id.with(index),
            Sense::DRAG,
        );
        let response = response.landmark(format_args!("handle {index}"));
        ui.painter().circle_filled(centre, if response.hovered() { 5.0 } else { 3.5 }, theme::WARM);
        let moved =
            response.interact_pointer_pos().filter(|_| response.drag_delta() != egui::Vec2::ZERO);
        moved.map(|at| self.to_screen.inverse() * at).map(|at| pos2(at.x.clamp(0.0, 1.0), at.y))
    }
}

/// A filled strip through upright lines.
fn band(lines: impl Iterator<Item = (f32, Rangef, Color32)>) -> Mesh {
    let mut mesh = Mesh::default();
    for (index, (x, ends, color)) in (0..).step_by(2).zip(lines) {
        mesh.colored_vertex(pos2(x, ends.min), color);
        mesh.colored_vertex(pos2(x, ends.max), color);
        if index > 0 {
            mesh.add_triangle(index - 2, index - 1, index);
            mesh.add_triangle(index - 1, index, index + 1);
        }
    }
    mesh
}

fn shares(count: usize) -> impl Iterator<Item = f32> {
    (0..=count).map(move |index| index as f32 / count as f32)
}

/// Plots a record that has all the fields of one of the envelopes.
pub fn envelope(ui: &mut Ui, kit: &Kit, path: &Path, fields: &[FieldInfo], json: &mut Json) {
    let value_of = |wanted: &FieldInfo| {
        let field = fields.iter().find(|field| field.name == wanted.name)?;
        Some((field.name, json.get(field.name).or(field.default.as_ref())?.clone()))
    };
    let found = forms(&Envelope::kind()).into_iter().find_map(|form| {
        let Kind::Tagged(key, body) = form else { return None };
        let Kind::Record(wanted) = *body else { return None };
        let members: Option<Vec<_>> = wanted().iter().map(value_of).collect();
        Some(tagged(key, members?.into_iter().filter(|member| member.0 != "direction").collect()))
    });
    let Some((found, envelope)) =
        found.and_then(|it| Some((it.clone(), valid::<Envelope>(kit, &it)?)))
    else {
        return;
    };
    let id = ui.id().with((path, "envelope"));
    let levels = cached(ui, id, &found, || play(envelope.clone()).unwrap_or_else(|| vec![0.0; 2]));
    let plot = Plot::new(ui, id, 72.0, Rangef::new(0.0, 1.0), &levels);
    match envelope {
        Envelope::Pulse(pulse) => {
            plot.handle(ui, 0, pos2(pulse.peak_at, 1.0))
                .inspect(|at| json["peak_at"] = hundredths(at.x));
        }
        Envelope::Keyframes(curve) => {
            for (index, key) in curve.keys.iter().enumerate() {
                let Some(at) = plot.handle(ui, index, pos2(key.at, key.level)) else { continue };
                let earliest = curve.keys[..index].last().map_or(0.0, |key| key.at);
                let latest = curve.keys.get(index + 1).map_or(1.0, |key| key.at);
                let share = ((at.x * 100.0).round() / 100.0).clamp(earliest, latest);
                json["keys"][index]["at"] = number(share.into());
                json["keys"][index]["level"] = hundredths(at.y);
            }
        }
        _ => {}
    }
    ui.add_space(2.0);
}

/// An envelope's levels from its start to its end, as a player gives them.
fn play(envelope: Envelope) -> Option<Vec<f32>> {
    let budgets = Budgets { playbacks: 2, runs: 4, targets: 4, events: 4, time_requests: 1 };
    let mut player = Player::with_settings(Settings { budgets, ..Settings::default() }).ok()?;
    // The last look falls just short of the end, where the level goes back to nothing.
    let step = f64::from(envelope.duration()) / SAMPLES as f64 * 0.9999;
    let cue = player
        .define("plot", animate(named_value("level"), 1.0).envelope(envelope).target("world"))
        .ok()?;
    player.play(cue, ());
    let mut look = |_| (player.value(Target::WORLD, "level"), player.update(step)).0;
    Some((0..=SAMPLES).map(&mut look).collect())
}

pub fn easing_icon(ui: &mut Ui, curve: &Easing) {
    let (_, rect) = ui.allocate_space(vec2(26.0, 20.0));
    ui.painter().rect_filled(rect, 3.0, theme::WELL);
    let inner = rect.shrink2(vec2(4.0, 4.5));
    let points = shares(32).map(|x| rect.clamp(inner.lerp_inside(vec2(x, 1.0 - curve.at(x)))));
    ui.painter().line(points.collect(), Stroke::new(1.2_f32, theme::ACCENT));
}

/// A Bézier easing, with its two control points to drag.
pub fn bezier(ui: &mut Ui, path: &Path, json: &mut Json) {
    let numbers = [0, 1, 2, 3].map(|index| json[index].as_f64().unwrap_or_default() as f32);
    let levels = Vec::from_iter(shares(SAMPLES).map(|x| Easing::Bezier(numbers).at(x)));
    let reach =
        Rangef::new(numbers[1].min(numbers[3]).min(0.0), numbers[1].max(numbers[3]).max(1.0));
    let plot = Plot::new(ui, ui.id().with((path, "bezier")), 96.0, reach, &levels);
    for (index, end) in [(0, Pos2::ZERO), (2, pos2(1.0, 1.0))] {
        let point = pos2(numbers[index], numbers[index + 1]);
        ui.painter().line_segment(
            [end, point].map(|it| plot.to_screen * it),
            Stroke::new(1.0_f32, theme::FAINT),
        );
        if let Some(at) = plot.handle(ui, index, point) {
            (json[index], json[index + 1]) = (hundredths(at.x), hundredths(at.y));
        }
    }
}

/// Whether a list's items are the stops of a curve or a gradient over a particle's life.
pub fn is_stop(item: &Kind) -> bool {
    let has_stop_fields =
        |fields: Vec<FieldInfo>| fields.iter().map(|it| it.name).eq(["value", "at", "easing"]);
    forms(item).iter().any(|form| matches!(form, Kind::Record(fields) if has_stop_fields(fields())))
}

fn levels_of(curve: &OverLife<f32>, count: usize) -> Vec<f32> {
    shares(count).map(curve.sampler(|from, to, share| from + (to - from) * share)).collect()
}

/// A gradient or a curve in the rest of the row. Gives whether the list is one.
pub fn over_life_strip(ui: &Ui, kit: &Kit, item: &Kind, json: &Json) -> bool {
    if !is_stop(item) {
        return false;
    }
    let rect = ui.available_rect_before_wrap().shrink2(vec2(0.0, 1.0));
    ui.painter().rect_filled(rect, 3.0, theme::WELL);
    if let Some(curve) = valid::<OverLife<f32>>(kit, json) {
        let levels = levels_of(&curve, 48);
        let top = levels.iter().fold(f32::EPSILON, |top, level| top.max(*level));
        let point = |(x, level): (f32, f32)| {
            rect.clamp(rect.shrink(3.0).lerp_inside(vec2(x, 1.0 - level / top)))
        };
        ui.painter()
            .line(shares(48).zip(levels).map(point).collect(), Stroke::new(1.2_f32, theme::ACCENT));
    } else if let Some(gradient) = valid::<OverLife<Rgba>>(kit, json) {
        let color_at = gradient.sampler(Rgba::mix);
        ui.painter().add(band(shares(48).map(|x| {
            let [red, green, blue, alpha] = color_at(x).0.map(|part| (part * 255.0) as u8);
            (
                egui::lerp(rect.x_range(), x),
                rect.y_range(),
                Color32::from_rgba_unmultiplied(red, green, blue, alpha),
            )
        })));
    }
    true
}

/// A curve over a particle's life, with its stops to drag. A stop that is pinned also moves in time.
pub fn over_life(
    ui: &mut Ui,
    kit: &Kit,
    path: &Path,
    item: &Kind,
    limits: Limits,
    json: &mut Json,
) {
    let Some(curve) = valid::<OverLife<f32>>(kit, json).filter(|_| is_stop(item)) else { return };
    let plot = Plot::new(
        ui,
        ui.id().with((path, "life")),
        72.0,
        Rangef::new(0.0, 1.0),
        &levels_of(&curve, SAMPLES),
    );
    let times = curve.times();
    for (index, stop) in curve.0.iter().enumerate() {
        let Some(at) = plot.handle(ui, index, pos2(times[index], stop.value)) else { continue };
        let (level, stop_json) = (hundredths(at.y.clamp(limits.min, limits.max)), &mut json[index]);
        *if stop_json.is_object() { &mut stop_json["value"] } else { &mut *stop_json } = level;
        if stop.at.is_some() {
            let earliest = curve.0[..index].iter().filter_map(|stop| stop.at).fold(0.0, f32::max);
            let latest = curve.0[index + 1..].iter().filter_map(|stop| stop.at).fold(1.0, f32::min);
            stop_json["at"] =
                number(((at.x * 100.0).round() / 100.0).clamp(earliest, latest).into());
        }
    }
}

/// A synthesised sound's samples, as a button that plays it.
pub fn waveform(ui: &mut Ui, kit: &Kit, json: &Json) -> Response {
    let peaks = cached(ui, Id::new("waveform"), json, || {
        let samples = valid::<Synth>(kit, json).map(|synth| synth.samples()).unwrap_or_default();
        let parts = samples.chunks(samples.len().div_ceil(SAMPLES * 2).max(1));
        Vec::from_iter(
            parts.map(|part| part.iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()))),
        )
    });
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width() - 6.0, 60.0), Sense::CLICK);
    ui.painter().rect_filled(
        rect,
        4.0,
        if response.hovered() { theme::CONTROL } else { theme::WELL },
    );
    let (inner, color) =
        (rect.shrink(6.0), theme::of_category(Some(feel_kit::feel::Category::Sound)));
    let loudest = peaks.iter().fold(f32::EPSILON, |loudest, peak| loudest.max(*peak));
    ui.painter().add(band(shares(peaks.len().max(1)).zip(peaks.iter()).map(|(x, peak)| {
        let half = (peak / loudest * inner.height() / 2.0).max(0.5);
        (egui::lerp(inner.x_range(), x), Rangef::point(inner.center().y).expand(half), color)
    })));
    let font = TextStyle::Small.resolve(ui.style());
    ui.painter().text(
        inner.right_top(),
        egui::Align2::RIGHT_TOP,
        "▶ Click to hear",
        font,
        theme::DIM,
    );
    response
}

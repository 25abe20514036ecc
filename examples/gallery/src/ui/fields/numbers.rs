//! Sliders and number boxes.

use std::ops::RangeInclusive;

use egui::style::HandleShape;
use egui::{DragValue, Slider, SliderClamping, Ui, vec2};
use feel_kit::feel::describe::{FieldInfo, Limits, decimal};
use serde_json::Value as Json;

use crate::ui::plots::number;

pub const HANDLE: HandleShape = HandleShape::Rect { aspect_ratio: 0.45 };

const BOX_WIDTH: f32 = 52.0;

/// A slider across `reach`, and a box that takes anything within `limits`. Gives whether it changed.
pub fn slider(
    ui: &mut Ui,
    value: &mut f64,
    limits: Limits,
    reach: RangeInclusive<f64>,
    is_whole: bool,
) -> bool {
    let (mut moved, span) = (*value, reach.end() - reach.start());
    ui.spacing_mut().slider_width = (ui.available_width() - BOX_WIDTH - 4.0).max(20.0);
    ui.visuals_mut().selection.bg_fill = crate::ui::theme::ACCENT.gamma_multiply(0.7);
    let slider = Slider::new(&mut moved, reach).show_value(false).handle_shape(HANDLE);
    let slid = ui.add(slider.clamping(SliderClamping::Never)).changed();
    ui.reset_style();
    let typed = number_box(ui, &mut moved, "", span / 300.0, BOX_WIDTH);
    let moved = allowed(if is_whole { moved.round() } else { moved }, limits);
    (slid || typed) && std::mem::replace(value, moved) != moved
}

fn number_box(ui: &mut Ui, value: &mut f64, prefix: &str, speed: f64, width: f32) -> bool {
    let shortest = |value: f64, _| match value.abs() < 0.01 {
        true => (value as f32).to_string(),
        false => ((value * 1000.0).round() / 1000.0).to_string(),
    };
    let before = *value;
    let field = DragValue::new(value).prefix(prefix).speed(speed).custom_formatter(shortest);
    ui.spacing_mut().button_padding.x = 2.0;
    let changed = ui.add_sized(vec2(width, ui.available_height()), field).changed();
    // Visiting the box must not round its value to what it shows.
    changed && value.is_finite() && shortest(before, 0..=0).parse() != Ok(*value)
}

fn allowed(value: f64, limits: Limits) -> f64 {
    let least = decimal(limits.min) + if limits.above_min { 0.001 } else { 0.0 };
    if limits.allow(value as f32) {
        value
    } else {
        value.clamp(least, decimal(limits.max).max(least))
    }
}

pub fn single(ui: &mut Ui, info: &FieldInfo, is_whole: bool, json: &mut Json) {
    let mut value = json.as_f64().unwrap_or_default();
    let mut limits = info.limits;
    if is_whole {
        limits = Limits::between(limits.min.max(0.0) + f32::from(limits.above_min), limits.max);
    }
    // The reach holds still while the slider is in use, and grows when the value has got to its end.
    let id = ui.id().with("reach");
    let known = ui.data(|data| data.get_temp::<f64>(id));
    let usual = info.default.as_ref().and_then(Json::as_f64).unwrap_or(0.0).abs();
    let reach = known.filter(|reach| value.abs() < *reach || ui.ctx().is_using_pointer());
    let reach = reach.unwrap_or_else(|| round_up((usual * 3.0).max(value.abs() * 2.0), is_whole));
    ui.data_mut(|data| data.insert_temp(id, reach));
    let (min, max) = (decimal(limits.min), decimal(limits.max));
    let reach =
        if max - min <= 2.0 { min..=max } else { min.max(-reach)..=max.min(reach.max(min + 1.0)) };
    if slider(ui, &mut value, limits, reach, is_whole) {
        *json = number(value);
    }
}

/// The next of 1, 2, 5, 10 and so on.
fn round_up(least: f64, is_whole: bool) -> f64 {
    let least = if is_whole {
        least.max(10.0)
    } else if least == 0.0 {
        1.0
    } else {
        least
    };
    let decade = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|it| it * decade)
        .into_iter()
        .find(|it| *it >= least)
        .unwrap_or(10.0 * decade)
}

/// A vector, or a range whose ends push one another.
pub fn pair(ui: &mut Ui, limits: Limits, is_range: bool, json: &mut Json) {
    let ends = [0, 1].map(|index| json[index].as_f64().unwrap_or_default());
    let (width, scale) = ((ui.available_width() - 4.0) / 2.0, ends[0].abs().max(ends[1].abs()));
    let speed = if scale == 0.0 { 0.1 } else { (scale / 100.0).max(0.002) };
    let prefixes = if is_range { ["min ", "max "] } else { ["x ", "y "] };
    for (index, mut value) in ends.into_iter().enumerate() {
        if number_box(ui, &mut value, prefixes[index], speed, width) {
            let value = allowed(value, limits);
            json[index] = number(value);
            if is_range && [value > ends[1], value < ends[0]][index] {
                json[1 - index] = number(value);
            }
        }
    }
}

//! Controls made from the descriptions of fields. They edit the fields' JSON.

mod numbers;
mod words;

use egui::{Align, Align2, Layout, Rect, Response, Sense, Stroke, TextStyle, Ui, UiBuilder, vec2};
use feel_kit::feel::describe::{FieldInfo, Kind, Limits};
use feel_kit::{Error, Kit};
use serde_json::Value as Json;

pub use numbers::{HANDLE, slider};

use super::landmarks::Landmark;
use super::{plots, theme};
use crate::model::Path;
use crate::model::forms::{convert, edit_record, form_name, form_of, forms, starter};
use crate::model::tree::lists_nodes;

const ROW: f32 = 20.0;
const INDENT: f32 = 10.0;

/// A record with more fields than this hides those that it leaves at their defaults.
const MOST_SHOWN: usize = 16;

pub struct Fields<'a> {
    kit: &'a Kit,
    /// The file's fault, until it has been shown by the field that it is about.
    fault: Option<&'a Error>,
    depth: usize,
}

/// What the menu at the end of a list's item can do with it.
#[derive(Clone, Copy)]
pub enum Shuffle {
    Up,
    Down,
    Duplicate,
    Remove,
}

/// A row's label, control and menu.
fn columns(ui: &mut Ui, depth: usize) -> [Rect; 3] {
    let (_, row) = ui.allocate_space(vec2(ui.available_width() - 6.0, ROW));
    for level in 0..depth {
        let x = row.left() + level as f32 * INDENT + 3.0;
        ui.painter().vline(x, row.y_range().expand(2.0), Stroke::new(1.0_f32, theme::LINE));
    }
    let (split, menu) = (row.left() + (row.width() * 0.39).min(170.0), row.right() - 16.0);
    let label = row.with_min_x(row.left() + depth as f32 * INDENT).with_max_x(split - 4.0);
    [label, row.with_min_x(split).with_max_x(menu - 4.0), row.with_min_x(menu)]
}

fn within(ui: &mut Ui, rect: Rect, salt: impl std::hash::Hash) -> Ui {
    let layout = Layout::left_to_right(Align::Center);
    let mut child = ui.new_child(UiBuilder::new().id_salt(salt).max_rect(rect).layout(layout));
    child.spacing_mut().item_spacing.x = 4.0;
    child
}

fn explain(response: Response, name: &str, doc: &str) -> Response {
    if doc.is_empty() {
        return response;
    }
    response.on_hover_ui(|ui| _ = theme::prose(ui, &format!("`{name}`\n{doc}"), theme::TEXT))
}

/// A row like a field's, for a control that has no description.
pub fn labelled(ui: &mut Ui, name: &str, doc: &str, control: impl FnOnce(&mut Ui)) {
    let [label, rect, menu] = columns(ui, 0);
    theme::line(ui, label, name, TextStyle::Body, theme::TEXT);
    explain(ui.interact(label, ui.id().with(name), Sense::hover()), name, doc);
    control(&mut within(ui, rect.union(menu), name));
}

impl<'a> Fields<'a> {
    pub fn new(kit: &'a Kit, fault: Option<&'a Error>) -> Self {
        Self { kit, fault, depth: 0 }
    }

    /// Shows the file's fault here, if it is about `path` and nothing inside has shown it.
    pub fn fault_at(&mut self, ui: &mut Ui, path: &Path) {
        if let Some(fault) = self.fault.take_if(|fault| path.holds(fault)) {
            theme::prose(ui, &fault.message, theme::ERROR).landmark("field fault");
        }
    }

    pub fn record(&mut self, ui: &mut Ui, path: &Path, fields: &[FieldInfo], json: &mut Json) {
        edit_record(fields, json, |json| {
            plots::envelope(ui, self.kit, path, fields, json);
            let more = ui.id().with((path, "more"));
            let is_long = fields.len() > MOST_SHOWN;
            let shows_all = ui.data(|data| data.get_temp(more)).unwrap_or(!is_long);
            let is_shown = |json: &Json, (index, field): (usize, &FieldInfo)| {
                shows_all || json.get(field.name).is_some() || index < 3
            };
            let hidden = fields.iter().enumerate().filter(|it| !is_shown(json, *it)).count();
            for (index, field) in fields.iter().enumerate() {
                // The tree shows the nodes that there are.
                let is_node = matches!(field.kind, Kind::Node) && json[field.name].is_object();
                if is_shown(json, (index, field))
                    && !is_node
                    && lists_nodes(&field.kind) != Some(false)
                {
                    self.member(ui, path, field.name, field, json);
                }
            }
            let keys = json.as_object().into_iter().flat_map(|members| members.keys());
            for key in
                Vec::from_iter(keys.filter(|key| fields.iter().all(|it| it.name != *key)).cloned())
            {
                self.unknown(ui, path, &key, json);
            }
            if is_long {
                let title = if shows_all {
                    "Fewer fields".into()
                } else {
                    format!("{hidden} more fields…")
                };
                let [label, control, _] = columns(ui, self.depth);
                let button =
                    egui::Button::new(egui::RichText::new(title).color(theme::ACCENT)).frame(false);
                if within(ui, label.union(control), more)
                    .add(button)
                    .landmark("more fields")
                    .clicked()
                {
                    ui.data_mut(|data| data.insert_temp(more, !shows_all));
                }
            }
        });
    }

    fn member(&mut self, ui: &mut Ui, path: &Path, key: &str, info: &FieldInfo, object: &mut Json) {
        let mut value = object.get(key).cloned();
        self.field(ui, &path.key(key), key, info, &mut value);
        match value {
            Some(value) => object[key] = value,
            None => Path::default().key(key).remove_from(object),
        }
    }

    fn unknown(&mut self, ui: &mut Ui, path: &Path, key: &str, object: &mut Json) {
        let [label, control, _] = columns(ui, self.depth);
        theme::line(ui, label, key, TextStyle::Body, theme::ERROR);
        if within(ui, control, (path, key)).button("Remove").clicked() {
            Path::default().key(key).remove_from(object);
        }
        self.fault_at(ui, &path.key(key));
    }

    /// One field, whose value is `None` while it is left at its default.
    /// For a list's item, gives what its menu has asked for.
    pub fn field(
        &mut self,
        ui: &mut Ui,
        path: &Path,
        label: &str,
        info: &FieldInfo,
        value: &mut Option<Json>,
    ) -> Option<Shuffle> {
        let is_item = path.last_index().is_some();
        let before = value.clone().or_else(|| info.default.clone()).unwrap_or_default();
        let (mut json, forms) = (before.clone(), forms(&info.kind));
        let form = form_of(&forms, &json).map(|index| &forms[index]);
        let [name, control, menu] = columns(ui, self.depth);
        let id = ui.id().with(path);

        let has_parts = matches!(form, Some(Kind::Record(_) | Kind::List(_) | Kind::Map(_)));
        let mut is_open = !has_parts
            || ui.data(|data| data.get_temp(id)).unwrap_or(opens_at_first(path, info, value));
        let color = match value {
            _ if self.fault.is_some_and(|fault| path.holds(fault)) => theme::ERROR,
            Some(_) => theme::TEXT,
            None => theme::DIM.gamma_multiply(0.85),
        };
        let arrow = if !has_parts {
            ""
        } else if is_open {
            "⏷ "
        } else {
            "⏵ "
        };
        theme::line(ui, name, &format!("{arrow}{label}"), TextStyle::Body, color);
        let response = ui
            .interact(name, id.with("label"), Sense::CLICK)
            .landmark(format_args!("label {label}"));
        is_open ^= explain(response, label, &info.doc).clicked() && has_parts;

        super::landmarks::note(
            ui.ctx(),
            format_args!("field {label}"),
            control.intersect(ui.clip_rect()),
        );
        self.control(&mut within(ui, control, path), path, info, &forms, form, &mut json);
        let (reset, shuffle) = row_menu(
            &mut within(ui, menu, (path, "menu")),
            info,
            &forms,
            value.is_some(),
            is_item,
            &mut json,
        );
        if has_parts {
            ui.data_mut(|data| data.insert_temp(id, is_open || json != before));
        }
        if is_open && let Some(index) = form_of(&forms, &json) {
            self.depth += 1;
            self.parts(ui, path, info, &forms[index], &mut json);
            self.depth -= 1;
        }
        if !matches!(form, Some(Kind::List(_))) || lists_nodes(&info.kind).is_none() {
            self.fault_at(ui, path);
        }
        if reset || (json != before && info.default.as_ref() == Some(&Json::Null) && json.is_null())
        {
            *value = None;
        } else if json != before {
            *value = Some(json);
        }
        shuffle
    }

    /// What stands beside a field's name.
    fn control(
        &self,
        ui: &mut Ui,
        path: &Path,
        info: &FieldInfo,
        forms: &[Kind],
        form: Option<&Kind>,
        json: &mut Json,
    ) {
        let Some(form) = form else {
            let title = if json.is_null() {
                "not set".into()
            } else {
                feel_kit::feel::excerpt(&json.to_string())
            };
            let button = egui::Button::new(egui::RichText::new(title).color(theme::FAINT))
                .fill(theme::WELL)
                .truncate();
            if ui
                .add_sized(ui.available_size(), button)
                .on_hover_text("Click to give it a value")
                .clicked()
            {
                *json = starter(info.name, &info.kind, info.limits);
            }
            return;
        };
        match form {
            Kind::Bool => {
                let mut on = *json == true;
                ui.checkbox(&mut on, "");
                *json = on.into();
            }
            Kind::Number | Kind::Count => {
                numbers::single(ui, info, matches!(form, Kind::Count), json)
            }
            Kind::Vector | Kind::Interval => {
                numbers::pair(ui, info.limits, matches!(form, Kind::Interval), json)
            }
            Kind::Color => words::color(ui, json),
            Kind::Easing => words::easing(ui, json),
            Kind::Text => words::text(ui, self.kit, path, json),
            Kind::Choice(names) if forms.len() == 1 => words::choice(ui, names, json),
            Kind::Choice(_) | Kind::Tagged(..) => {
                let shown = json.as_str().map_or_else(|| form_name(form), str::to_owned);
                words::combo(ui, &shown, |ui| form_items(ui, info, forms, json));
            }
            Kind::Bindable(_) => {
                ui.label(theme::dim("param"));
                words::text(ui, self.kit, &path.key("param"), &mut json["param"]);
            }
            Kind::List(item) => {
                let add = ui.add(egui::Button::new("➕").small()).on_hover_text("Add an item");
                let Json::Array(items) = json else { return };
                if add.clicked() {
                    items.push(
                        items
                            .last()
                            .cloned()
                            .unwrap_or_else(|| starter(info.name, item, info.limits)),
                    );
                }
                if !plots::over_life_strip(ui, self.kit, item, json) {
                    summary(ui, json);
                }
            }
            Kind::Map(item) => words::new_key(ui, json, || starter("", item, info.limits)),
            Kind::Record(_) | Kind::Node | Kind::OneOf(_) => summary(ui, json),
        }
    }

    /// What goes under a field's row.
    fn parts(&mut self, ui: &mut Ui, path: &Path, info: &FieldInfo, form: &Kind, json: &mut Json) {
        let part = |kind: &Kind| FieldInfo { kind: kind.clone(), default: None, ..info.clone() };
        match form {
            Kind::Record(fields) => self.record(ui, path, &inheriting(fields(), info.limits), json),
            Kind::Bindable(fixed) => self.member(ui, path, "default", &part(fixed), json),
            Kind::Tagged(key, body) => match &**body {
                Kind::Record(fields) => self.record(ui, &path.key(key), &fields(), &mut json[*key]),
                _ => self.member(ui, path, key, &part(body), json),
            },
            Kind::Easing if json.is_array() => plots::bezier(ui, path, json),
            Kind::Map(item) => {
                let keys =
                    Vec::from_iter(json.as_object().into_iter().flat_map(|it| it.keys().cloned()));
                let info = FieldInfo { default: Some(Json::Null), ..part(item) };
                keys.iter().for_each(|key| self.member(ui, path, key, &info, json));
            }
            Kind::List(item) => {
                plots::over_life(ui, self.kit, path, item, info.limits, json);
                if let Json::Array(items) = json {
                    self.items(ui, path, &part(item), items);
                }
            }
            _ => {}
        }
    }

    fn items(&mut self, ui: &mut Ui, path: &Path, info: &FieldInfo, items: &mut Vec<Json>) {
        let mut asked = None;
        for (index, item) in items.iter_mut().enumerate() {
            let (mut value, label) = (Some(item.take()), (index + 1).to_string());
            let shuffle = self.field(ui, &path.index(index), &label, info, &mut value);
            (*item, asked) = (value.unwrap_or_default(), shuffle.map(|it| (it, index)).or(asked));
        }
        match asked {
            Some((Shuffle::Up, index)) if index > 0 => items.swap(index, index - 1),
            Some((Shuffle::Down, index)) if index + 1 < items.len() => items.swap(index, index + 1),
            Some((Shuffle::Duplicate, index)) => items.insert(index, items[index].clone()),
            Some((Shuffle::Remove, index)) => drop(items.remove(index)),
            _ => {}
        }
    }
}

/// What is given is unfolded, but for the later of a list's items and the stops of a gradient.
fn opens_at_first(path: &Path, info: &FieldInfo, value: &Option<Json>) -> bool {
    let is_later_item = path.last_index().is_some_and(|index| index > 0);
    let is_curve = matches!(&info.kind, Kind::List(item) if plots::is_stop(item));
    value.is_some() && !is_later_item && !is_curve
}

/// A stop's `value` has the limits of the field that the stop is in.
fn inheriting(mut fields: Vec<FieldInfo>, limits: Limits) -> Vec<FieldInfo> {
    let values =
        fields.iter_mut().filter(|field| field.name == "value" && field.limits == Limits::ANY);
    values.for_each(|field| field.limits = limits);
    fields
}

fn summary(ui: &Ui, json: &Json) {
    let words = ["kind", "image", "wave", "name"].into_iter().filter_map(|key| json[key].as_str());
    let text = match json {
        Json::Array(items) => {
            format!("{} item{}", items.len(), if items.len() == 1 { "" } else { "s" })
        }
        _ if json["at"].is_number() => format!("at {}", json["at"]),
        _ if json["time"].is_number() => format!("at {} s", json["time"]),
        _ => json["effect"]
            .as_object()
            .and_then(|it| it.keys().next().cloned())
            .unwrap_or_else(|| Vec::from_iter(words).join(", ")),
    };
    theme::line(ui, ui.available_rect_before_wrap(), &text, TextStyle::Small, theme::DIM);
}

fn form_items(ui: &mut Ui, info: &FieldInfo, forms: &[Kind], json: &mut Json) {
    let now = form_of(forms, json);
    for (index, form) in forms.iter().enumerate() {
        if ui
            .selectable_label(now == Some(index), form_name(form))
            .landmark(form_name(form))
            .clicked()
        {
            if now != Some(index) {
                *json = convert(info.name, json, form, info.limits);
            }
            ui.close_menu();
        }
    }
}

/// Gives whether the field is to go back to its default, and what is to become of a list's item.
fn row_menu(
    ui: &mut Ui,
    info: &FieldInfo,
    forms: &[Kind],
    is_given: bool,
    is_item: bool,
    json: &mut Json,
) -> (bool, Option<Shuffle>) {
    let (mut reset, mut shuffle) = (false, None);
    let can_reset = is_given && info.default.is_some();
    if !can_reset && !is_item && forms.len() == 1 {
        return (reset, shuffle);
    }
    let button = egui::Button::new("").frame(false).min_size(ui.available_size());
    let menu = egui::menu::menu_custom_button(ui, button, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        if forms.len() > 1 {
            form_items(ui, info, forms, json);
        }
        if forms.len() > 1 && (can_reset || is_item) {
            ui.separator();
        }
        reset = can_reset && ui.button("Back to the default").landmark("reset").clicked();
        let shuffles = [
            (Shuffle::Up, "Move up"),
            (Shuffle::Down, "Move down"),
            (Shuffle::Duplicate, "Duplicate"),
            (Shuffle::Remove, "Remove"),
        ];
        shuffle = shuffles
            .into_iter()
            .filter(|it| is_item && ui.button(it.1).clicked())
            .map(|it| it.0)
            .last();
        if reset || shuffle.is_some() {
            ui.close_menu();
        }
    });
    let menu = menu.response.landmark(format_args!("menu {}", info.name));
    let color = if menu.hovered() {
        theme::TEXT
    } else if can_reset {
        theme::ACCENT
    } else {
        theme::FAINT
    };
    ui.painter().text(
        menu.rect.center(),
        Align2::CENTER_CENTER,
        "⏷",
        TextStyle::Small.resolve(ui.style()),
        color,
    );
    (reset, shuffle)
}

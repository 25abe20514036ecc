//! The list of cues, and its search.

use std::collections::HashSet;

use egui::{Context, Id, Key, Rect, ScrollArea, Sense, TextEdit, TextStyle, Ui, vec2};

use super::landmarks::Landmark;
use super::{Editor, theme};
use crate::model::tree::{body_of, effect_of};
use crate::model::{Entry, Shelf};

const ROW: f32 = 21.0;

#[derive(Default)]
pub struct Browser {
    search: String,
    listings: Vec<Listing>,
    /// The editor's revision that the listings were made at.
    revision: u64,
    /// The built-in groups that are unfolded, and the user's files that are folded.
    toggled: HashSet<String>,
    /// The pick that the list last scrolled to.
    revealed: Option<Entry>,
}

struct Listing {
    entry: Entry,
    shelf: &'static str,
    group: String,
    description: String,
    /// All that a search looks in, in lower case: its name, group, description and node types.
    words: String,
}

fn listings(shelf: &Shelf, editor: &Editor) -> Vec<Listing> {
    let built_in = shelf.sheets.iter().enumerate().filter(|(_, sheet)| sheet.built_in.is_some());
    let (mut listings, registry) = (Vec::new(), editor.kit.registry());
    let nodes = HashSet::<&str>::from_iter(registry.nodes().map(|node| node.name));
    for (index, sheet) in shelf.own_sheets().chain(built_in) {
        let [title, group] = sheet.built_in.unwrap_or(["Your files", sheet.title()]);
        for name in sheet.cue_names() {
            let entry = Entry { sheet: index, name: name.clone() };
            let (root, path) = (sheet.json(), entry.path());
            let mut later = shelf.own_sheets().filter(|(other, _)| *other > index);
            if sheet.built_in.is_none() && later.any(|(_, it)| !path.of(it.json()).is_null()) {
                continue;
            }
            let leaf = || Some(body_of(root, &effect_of(root, &path), registry)?.0.doc());
            let description = path.of(root)["description"].as_str().map(str::to_owned);
            let description = description.or_else(leaf).unwrap_or_default();
            let mut words = format!("{name} {title} {group} {description}");
            add_node_types(path.of(root), &nodes, &mut words);
            let (shelf, words) =
                (sheet.built_in.map_or("Your files", |it| it[0]), searchable(&words));
            listings.push(Listing { entry, shelf, group: group.to_owned(), description, words });
        }
    }
    listings
}

fn add_node_types(json: &serde_json::Value, nodes: &HashSet<&str>, words: &mut String) {
    json.as_array().into_iter().flatten().for_each(|item| add_node_types(item, nodes, words));
    for (key, value) in json.as_object().into_iter().flatten() {
        words.extend([" ", if nodes.contains(key.as_str()) { key } else { "" }]);
        add_node_types(value, nodes, words);
    }
}

fn searchable(text: &str) -> String {
    feel_kit::feel::Name::new(text).as_str().to_lowercase()
}

impl Browser {
    fn search_id() -> Id {
        Id::new("search")
    }

    pub fn has_focus(&self, context: &Context) -> bool {
        context.memory(|memory| memory.has_focus(Self::search_id()))
    }

    pub fn focus(&mut self, context: &Context) {
        self.search.clear();
        context.memory_mut(|memory| memory.request_focus(Self::search_id()));
    }

    /// The listings that the search finds. Those that it names come first.
    fn found(&self) -> Vec<&Listing> {
        let search = searchable(&self.search);
        let has_all = |text: &str| search.split_whitespace().all(|word| text.contains(word));
        let mut found = Vec::from_iter(self.listings.iter().filter(|it| has_all(&it.words)));
        found.sort_by_cached_key(|listing| {
            let name = searchable(&listing.entry.name);
            (name != search.trim().replace(' ', "_"), !has_all(&name))
        });
        found
    }

    /// Picks the cue that is `steps` further down the list.
    pub fn step(&mut self, editor: &mut Editor, steps: isize) {
        let found = self.found();
        let now = found.iter().position(|listing| listing.entry == editor.shelf.picked);
        let next = now.map_or(0, |now| now.saturating_add_signed(steps));
        if let Some(listing) = found.get(next) {
            editor.shelf.pick(listing.entry.clone());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        if std::mem::replace(&mut self.revision, editor.revision) != editor.revision {
            self.listings = listings(&editor.shelf, editor);
        }
        let hint = format!("Search {} cues", self.listings.len());
        let search = TextEdit::singleline(&mut self.search)
            .id(Self::search_id())
            .hint_text(theme::dim(hint))
            .margin(vec2(7.0, 4.0))
            .desired_width(f32::INFINITY);
        let search = ui.add(search).landmark("search");
        if search.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            (self.search, self.revealed) = (String::new(), None);
        } else if search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            let best = self.found().first().map(|listing| listing.entry.clone());
            best.into_iter().for_each(|entry| editor.shelf.pick(entry));
        }
        ui.add_space(2.0);
        let reveal = self.revealed.replace(editor.shelf.picked.clone()).as_ref()
            != Some(&editor.shelf.picked);
        let area = ScrollArea::vertical().id_salt(self.search.trim()).auto_shrink(false);
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if self.search.trim().is_empty() {
                return self.show_groups(ui, editor, reveal);
            }
            let found = self.found();
            theme::section(ui, &format!("{} found", found.len()));
            ui.add_space(3.0);
            found.into_iter().for_each(|listing| row(ui, editor, listing, true, reveal));
        });
    }

    fn show_groups(&mut self, ui: &mut Ui, editor: &mut Editor, reveal: bool) {
        for shelf in self.listings.chunk_by(|a, b| a.shelf == b.shelf) {
            theme::section(ui, shelf[0].shelf);
            ui.add_space(3.0);
            for group in shelf.chunk_by(|a, b| a.group == b.group) {
                let Listing { entry, group: title, .. } = &group[0];
                let is_own = editor.shelf.sheets[entry.sheet].built_in.is_none();
                let key = format!("{is_own} {title}");
                let mut is_open = self.toggled.contains(&key) != is_own;
                is_open |= reveal && group.iter().any(|it| it.entry == editor.shelf.picked);
                let is_unsaved =
                    group.iter().any(|it| editor.shelf.sheets[it.entry.sheet].is_unsaved());
                is_open ^= header(ui, title, group.len(), is_open, is_unsaved);
                _ = if is_open != is_own {
                    self.toggled.insert(key)
                } else {
                    self.toggled.remove(&key)
                };
                if is_open {
                    group.iter().for_each(|listing| row(ui, editor, listing, false, reveal));
                }
            }
        }
    }
}

fn strip(ui: &mut Ui, is_selected: bool) -> (Rect, egui::Response) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    if is_selected || response.hovered() {
        ui.painter().rect_filled(
            rect,
            4.0,
            if is_selected { theme::SELECTED } else { theme::CONTROL },
        );
    }
    (rect, response)
}

/// Gives whether it was clicked.
fn header(ui: &mut Ui, title: &str, count: usize, is_open: bool, is_unsaved: bool) -> bool {
    let (rect, response) = strip(ui, false);
    let (painter, small) = (ui.painter(), TextStyle::Small.resolve(ui.style()));
    let arrow = if is_open { "⏷" } else { "⏵" };
    painter.text(
        rect.left_center() + vec2(8.0, 0.0),
        egui::Align2::CENTER_CENTER,
        arrow,
        small.clone(),
        theme::DIM,
    );
    painter.text(
        rect.right_center() - vec2(10.0, 0.0),
        egui::Align2::RIGHT_CENTER,
        count,
        small,
        theme::FAINT,
    );
    let room = rect.with_min_x(rect.left() + 18.0).with_max_x(rect.right() - 40.0);
    let end = theme::line(ui, room, title, TextStyle::Body, theme::DIM);
    if is_unsaved {
        painter.circle_filled(egui::pos2(end + 7.0, rect.center().y), 2.5, theme::WARM);
    }
    response.clicked()
}

fn row(ui: &mut Ui, editor: &mut Editor, listing: &Listing, is_result: bool, reveal: bool) {
    let Listing { entry, group, description, .. } = listing;
    let is_picked = *entry == editor.shelf.picked;
    let (rect, response) = strip(ui, is_picked);
    if is_picked && reveal {
        response.scroll_to_me(None);
    }
    if !ui.is_rect_visible(rect) {
        return;
    }
    let fault = editor.shelf.sheets[entry.sheet].fault_in(&entry.path());
    let color = if fault.is_some() { theme::ERROR } else { theme::TEXT };
    let room =
        rect.shrink2(vec2(6.0, 0.0)).with_min_x(rect.left() + if is_result { 6.0 } else { 18.0 });
    let end = theme::line(ui, room, &entry.name, TextStyle::Body, color);
    if is_result {
        theme::line(
            ui,
            room.with_min_x(end + 8.0),
            group,
            TextStyle::Small,
            theme::DIM.gamma_multiply(0.8),
        );
    }
    let response = response.landmark(format_args!("cue {}", entry.name));
    if response.on_hover_ui(|ui| _ = theme::prose(ui, description, theme::TEXT)).clicked() {
        editor.shelf.pick(entry.clone());
        editor.replay();
    }
}

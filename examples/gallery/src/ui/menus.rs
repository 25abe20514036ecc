//! What can be done to the selected node, and the menus that offer it.

use egui::{Button, Id, Key, ScrollArea, TextEdit, Ui};
use feel_kit::feel::{Category, NodeInfo};

use super::landmarks::Landmark;
use super::{Editor, theme};
use crate::model::forms::node_starter;
use crate::model::outline::Sort;
use crate::model::tree::{Relation, children, effect_of, holds_nodes, listing};

#[derive(Clone, Copy)]
pub enum Command {
    Mute,
    Duplicate,
    Shift(Relation),
    Unwrap,
    Remove,
}

impl Command {
    pub fn is_possible(self, editor: &Editor) -> bool {
        let Some(row) = editor.selected_row().filter(|row| row.is_node()) else { return false };
        let (root, path) = (editor.shelf.sheet().json(), &row.place.path);
        match self {
            Self::Shift(_) => listing(path).is_some(),
            Self::Unwrap => children(root, path, editor.kit.registry()).len() == 1,
            Self::Mute | Self::Duplicate | Self::Remove => true,
        }
    }

    pub fn run(self, editor: &mut Editor) {
        if !self.is_possible(editor) {
            return;
        }
        let node = editor.shelf.selected.path.clone();
        editor.reshape(|tree| {
            match self {
                Self::Duplicate => {
                    return tree.add(node.of(tree.root).clone(), Relation::After, &node);
                }
                Self::Shift(relation) => return tree.shift(&node, relation),
                Self::Mute => tree.toggle_mute(&node),
                Self::Unwrap => tree.unwrap(&node),
                Self::Remove => tree.remove(&node),
            }
            node
        });
    }

    pub fn button(self, ui: &mut Ui, editor: &mut Editor, title: &str) -> egui::Response {
        let response = ui.add_enabled(self.is_possible(editor), Button::new(title));
        if response.clicked() {
            self.run(editor);
            ui.close_menu();
        }
        response
    }
}

pub fn node_menu(ui: &mut Ui, editor: &mut Editor) {
    let is_muted = editor.selected_row().is_some_and(|row| row.muted);
    Command::Mute.button(ui, editor, if is_muted { "Unmute" } else { "Mute" });
    Command::Duplicate.button(ui, editor, "Duplicate");
    ui.menu_button("Wrap in", |ui| wrap_menu(ui, editor));
    Command::Unwrap.button(ui, editor, "Unwrap");
    if ui.button("Copy JSON").clicked() {
        let json = editor.shelf.selected.path.of(editor.shelf.sheet().json());
        ui.ctx().copy_text(feel_kit::feel::file::pretty(json, 100));
        ui.close_menu();
    }
    Command::Remove.button(ui, editor, "Remove");
}

pub fn wrap_menu(ui: &mut Ui, editor: &mut Editor) {
    let holders =
        Vec::from_iter(editor.kit.registry().nodes().filter(|it| holds_nodes(it)).cloned());
    if let Some(holder) = holders.iter().filter(|holder| item(ui, holder)).last() {
        let node = editor.shelf.selected.path.clone();
        editor.reshape(|tree| (tree.wrap(&node, holder), node.clone()).1);
        ui.close_menu();
    }
}

/// The button that adds a node, with its searchable list of every type.
pub fn add_button(ui: &mut Ui, editor: &mut Editor, search: &mut String) {
    let (button, popup) = (ui.button("➕ Add").landmark("Add"), Id::new("add a node"));
    if button.clicked() {
        search.clear();
        ui.memory_mut(|memory| memory.toggle_popup(popup));
    }
    let close = egui::PopupCloseBehavior::CloseOnClickOutside;
    egui::popup_above_or_below_widget(ui, popup, &button, egui::AboveOrBelow::Above, close, |ui| {
        ui.set_width(210.0);
        let Some(node) = choose_node(ui, editor, search) else { return };
        // An emitter or a sound stands for the leaf that names it.
        let index = editor.rows.iter().position(|row| row.place == editor.shelf.selected);
        let row = editor.rows[..=index.unwrap_or(0)].iter().rfind(|row| row.sort != Sort::Asset);
        let beside = row.filter(|row| row.is_node()).map(|row| row.place.path.clone());
        let cue = editor.shelf.picked.path();
        editor.reshape(|tree| {
            let beside = beside.unwrap_or_else(|| effect_of(tree.root, &cue));
            tree.add(node_starter(&node), Relation::Inside, &beside)
        });
        ui.memory_mut(|memory| memory.close_popup());
    });
}

fn choose_node(ui: &mut Ui, editor: &Editor, search: &mut String) -> Option<NodeInfo> {
    let field = ui
        .add(TextEdit::singleline(search).hint_text(theme::dim("Search")))
        .landmark("node search");
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    field.request_focus();
    let wanted = search.trim().to_lowercase().replace(' ', "_");
    let category = |node: &NodeInfo| node.category.map_or("structure and recipes", Category::name);
    let nodes = editor.kit.registry().nodes();
    let mut found = Vec::from_iter(
        nodes.filter(|it| it.name.contains(&wanted) || category(it).starts_with(&wanted)),
    );
    found.sort_by_key(|node| {
        (node.name != wanted, node.category.map_or(usize::MAX, |it| it as usize))
    });
    let mut chosen = found.first().copied().filter(|_| entered);
    let height = (ui.ctx().screen_rect().height() * 0.42).min(380.0);
    ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink(false).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for group in found.chunk_by(|a, b| a.category == b.category) {
                ui.add_space(6.0);
                let title = egui::RichText::new(category(group[0]).to_uppercase()).small();
                ui.label(title.color(theme::of_category(group[0].category)));
                chosen = group.iter().copied().filter(|node| item(ui, node)).last().or(chosen);
            }
        },
    );
    chosen.cloned()
}

/// Gives whether it was clicked.
fn item(ui: &mut Ui, node: &NodeInfo) -> bool {
    let item = ui.selectable_label(false, node.name);
    item.on_hover_ui(|ui| _ = theme::prose(ui, &node.doc(), theme::TEXT)).clicked()
}

//! The keyboard.

use egui::{Context, Event, Key, Modifiers};

use super::menus::Command;
use super::{Editor, HAS_FILES, Panels};
use crate::model::tree::Relation;
use crate::stage::FRAME;

pub const HELP: &[(&str, &str)] = &[
    ("Click the stage", "Play there; hold for a lasting cue"),
    ("Drag on the stage", "Aim"),
    ("Right-drag, wheel", "Move the character, zoom"),
    ("Space", "Play; hold for a lasting cue"),
    ("P, Left, Right", "Pause, step a frame"),
    ("Up, Down", "Pick a cue"),
    ("Shift+Up, Shift+Down", "Select a node"),
    ("Alt+Up, Alt+Down", "Move the node"),
    ("M, Ctrl+D, Delete", "Mute, duplicate, remove the node"),
    ("Drag a row or a bar", "Reorder, delay, lengthen"),
    ("Wheel on the ruler", "Zoom the timeline"),
    ("Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"),
    ("Ctrl+F", "Search"),
    ("Ctrl+S, Ctrl+O, Ctrl+Q", "Save, open, quit"),
];

impl Panels {
    pub(super) fn keys(&mut self, context: &Context, editor: &mut Editor) {
        let is_typing = context.wants_keyboard_input();
        let is_searching = self.browser.has_focus(context);
        let mut events = context.input_mut(|input| std::mem::take(&mut input.events));
        events.retain(|event| {
            let &Event::Key { key, pressed, repeat, modifiers, .. } = event else { return true };
            if key == Key::Space && !pressed {
                editor.let_go();
            }
            if !pressed || self.dialogs.is_open() {
                return true;
            }
            let is_list_key = modifiers.is_none() && matches!(key, Key::ArrowUp | Key::ArrowDown);
            let is_free = !is_typing || (is_searching && is_list_key);
            let was_used = (modifiers.command
                && self.shortcut(context, editor, key, modifiers, is_free))
                || (!modifiers.command
                    && is_free
                    && self.plain_key(editor, key, modifiers, repeat));
            // The next key must find the rows and the selection as this one has left them.
            if was_used {
                editor.end_gesture();
                editor.settle();
            }
            !was_used
        });
        context.input_mut(|input| input.events = events);
    }

    fn shortcut(
        &mut self,
        context: &Context,
        editor: &mut Editor,
        key: Key,
        modifiers: Modifiers,
        is_free: bool,
    ) -> bool {
        match key {
            Key::S if HAS_FILES => self.dialogs.save(editor),
            Key::O if HAS_FILES => self.dialogs.ask_to_open(),
            Key::Q if HAS_FILES => self.dialogs.ask_to_close(editor),
            Key::F => self.browser.focus(context),
            Key::Z if !modifiers.shift => editor.shelf.undo(),
            Key::Z | Key::Y => editor.shelf.redo(),
            Key::D if is_free => Command::Duplicate.run(editor),
            _ => return false,
        }
        true
    }

    fn plain_key(
        &mut self,
        editor: &mut Editor,
        key: Key,
        modifiers: Modifiers,
        repeat: bool,
    ) -> bool {
        let (steps, relation) =
            if key == Key::ArrowUp { (-1, Relation::Before) } else { (1, Relation::After) };
        match key {
            Key::Space if repeat => {}
            Key::Space => editor.press(),
            Key::P => editor.toggle_pause(),
            Key::ArrowLeft => editor.scrub_to(editor.stage.time() - FRAME),
            Key::ArrowRight => editor.scrub_to(editor.stage.time() + FRAME),
            Key::M => Command::Mute.run(editor),
            Key::Delete => Command::Remove.run(editor),
            Key::ArrowUp | Key::ArrowDown if modifiers.alt => Command::Shift(relation).run(editor),
            Key::ArrowUp | Key::ArrowDown if modifiers.shift => self.timeline.step(editor, steps),
            Key::ArrowUp | Key::ArrowDown => self.browser.step(editor, steps),
            _ => return false,
        }
        true
    }
}

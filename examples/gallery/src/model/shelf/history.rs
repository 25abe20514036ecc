//! Undo and redo.

use super::{Entry, Place, Shelf};
use crate::model::Side;
use crate::model::sheet::merge;

/// The oldest steps are forgotten once the texts of all take this many bytes.
const MOST_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// The sheet that the gesture under way has edited.
    gesture: Option<usize>,
}

/// A sheet as it was, and where the user was looking.
struct Step {
    sheet: usize,
    text: String,
    picked: Entry,
    selected: Place,
}

impl History {
    /// Puts an outside edit into every step, so that no undo takes it back.
    pub fn rebase(&mut self, sheet: usize, base: &str, theirs: &str) {
        let steps = self.undo.iter_mut().chain(&mut self.redo);
        for step in steps.filter(|step| step.sheet == sheet && base != theirs) {
            step.text = merge([base, &step.text, theirs], Side::Theirs).0;
        }
    }

    pub fn forget(&mut self, sheet: usize) {
        self.undo.retain(|step| step.sheet != sheet);
        self.redo.retain(|step| step.sheet != sheet);
    }
}

impl Shelf {
    /// Notes that a sheet has changed from `text`.
    pub(super) fn remember(&mut self, sheet: usize, text: String) {
        let step = self.step(sheet, text);
        let History { undo, redo, gesture } = &mut self.history;
        redo.clear();
        if gesture.replace(sheet) != Some(sheet) {
            while undo.iter().map(|step| step.text.len()).sum::<usize>() > MOST_BYTES {
                undo.remove(0);
            }
            undo.push(step);
        }
    }

    fn step(&self, sheet: usize, text: String) -> Step {
        Step { sheet, text, picked: self.picked.clone(), selected: self.selected.clone() }
    }

    /// Makes the next edit a step of its own. Gives whether the gesture edited anything.
    pub fn end_gesture(&mut self) -> bool {
        self.history.gesture.take().is_some()
    }

    pub fn is_in_gesture(&self) -> bool {
        self.history.gesture.is_some()
    }

    pub fn can_undo(&self) -> bool {
        !self.history.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.redo.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(step) = self.history.undo.pop().and_then(|step| self.restore(step)) {
            self.history.redo.push(step);
        }
    }

    pub fn redo(&mut self) {
        if let Some(step) = self.history.redo.pop().and_then(|step| self.restore(step)) {
            self.history.undo.push(step);
        }
    }

    /// Gives the step that leads back again.
    fn restore(&mut self, step: Step) -> Option<Step> {
        self.end_gesture();
        let text = self.sheets[step.sheet].set_text(step.text).ok()?;
        let mut back = self.step(step.sheet, text);
        (self.picked, self.selected) = (step.picked, step.selected);
        // The way back leads to the edit, even if the user had wandered off.
        if back.picked.sheet != back.sheet {
            back = self.step(back.sheet, back.text);
        }
        Some(back)
    }
}

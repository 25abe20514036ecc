//! The whole gallery, and the order of things in a frame.

use std::path::PathBuf;

use feel_kit::{Error, Kit};
use macroquad::miniquad::date::now;

use crate::ui::{Editor, Gui, Panels};

/// Seconds between looks at the files.
const POLL: f64 = 0.1;

pub struct Gallery {
    pub editor: Editor,
    panels: Panels,
    gui: Gui,
    last_poll: f64,
}

impl Gallery {
    pub fn new(files: &[PathBuf]) -> Result<Self, Error> {
        let mut editor = Editor::new(Kit::new()?)?;
        let sheets = Vec::from_iter(files.iter().map(|file| editor.open(file)));
        let _ = sheets.into_iter().any(|sheet| editor.shelf.pick_first_of(sheet));
        Ok(Self { editor, panels: Panels::default(), gui: Gui::new(), last_poll: now() })
    }

    pub fn frame(&mut self, frame_time: f32) {
        let Self { editor, panels, gui, last_poll } = self;
        let start = now();
        if (start - *last_poll).abs() > POLL {
            *last_poll = start;
            editor.shelf.poll(&mut editor.kit, false);
        }
        editor.settle();
        gui.run(|context| panels.show(context, editor));
        let laid_out = now();
        editor.settle();
        editor.update(frame_time);
        let updated = now();
        let (area, zoom) = panels.stage_view(gui.context());
        editor.stage.draw(&mut editor.kit, area, zoom);
        let drawn = now();
        gui.draw();
        let costs = [updated - laid_out, drawn - updated, laid_out - start + now() - drawn];
        panels.note_frame(frame_time, costs.map(|seconds| seconds as f32), &editor.kit);
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Gallery {
    pub fn pick_by_name(&mut self, name: &str) -> Result<(), String> {
        use feel_kit::feel::{excerpt, suggestion};

        let shelf = &mut self.editor.shelf;
        let entry = shelf.find(name).ok_or_else(|| {
            let names = shelf.sheets.iter().flat_map(|sheet| sheet.cue_names());
            format!("unknown cue `{}`{}", excerpt(name), suggestion(name, names.map(|it| &**it)))
        })?;
        shelf.pick(entry);
        Ok(())
    }

    pub fn ask_to_close(&mut self) {
        self.panels.dialogs.ask_to_close(&self.editor);
    }

    pub fn has_closed(&self) -> bool {
        self.panels.dialogs.has_closed
    }

    pub fn report(&self) -> serde_json::Value {
        let Editor { shelf, stage, .. } = &self.editor;
        let context = self.gui.context();
        serde_json::json!({
            "cue": shelf.picked.name,
            "source": shelf.sheet().source,
            "json": shelf.picked.path().of(shelf.sheet().json()),
            "unsaved": shelf.unsaved().count(),
            "time": stage.time(),
            "paused": stage.paused,
            "aim": stage.take.direction.to_array(),
            "typing": context.wants_keyboard_input(),
            "pointer_down": context.input(|input| input.pointer.any_down()),
            "controls": crate::ui::landmarks::take(context),
        })
    }
}

//! Where the controls are, so that a test can click them without knowing the layout.

use std::collections::BTreeMap;

use egui::{Context, Id, Rect, Response};

type Found = BTreeMap<String, [f32; 4]>;

pub trait Landmark {
    /// Gives this control a name in the report.
    fn landmark(self, name: impl ToString) -> Self;
}

impl Landmark for Response {
    fn landmark(self, name: impl ToString) -> Self {
        note(&self.ctx, name, self.interact_rect);
        self
    }
}

/// Does nothing until [`take`] has been called.
pub fn note(context: &Context, name: impl ToString, rect: Rect) {
    let Rect { min, max } = rect * context.pixels_per_point();
    context.data_mut(|data| {
        if rect.is_positive() && data.get_temp::<()>(Id::NULL).is_some() {
            let found = data.get_temp_mut_or_default::<Found>(Id::NULL);
            found.insert(name.to_string(), [min.x, min.y, max.x, max.y]);
        }
    });
}

/// The left, top, right and bottom pixel of each control shown since the last call.
#[cfg(not(target_arch = "wasm32"))]
pub fn take(context: &Context) -> Found {
    context.data_mut(|data| {
        data.insert_temp(Id::NULL, ());
        std::mem::take(data.get_temp_mut_or_default(Id::NULL))
    })
}

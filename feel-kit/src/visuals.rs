//! Spawned visuals and animation, as the kit offers them.

use feel::{Error, Target};
use feel_render::backend::SpriteParams;
use feel_render::visuals::{self, Animating, DecalId, Mark, VisualBudgets, VisualCounts, Visuals};
use macroquad::prelude::{Rect, Texture2D, Vec2};

use crate::Kit;

/// Makes the figures' glyphs ahead of the first hit, if there is a window to show them in.
pub(crate) fn install(player: &mut feel::Player, headless: bool) {
    if !headless {
        visuals::preload_glyphs(player, "default", "0123456789");
    }
}

pub(crate) mod prelude {
    pub use feel_render::visuals::leaves::*;
    pub use feel_render::visuals::{Animating, DecalId, FrameEvent, LookRig, Mark, VisualBudgets};
}

impl Kit {
    /// As [`draw_sprite`](Self::draw_sprite), with the cell of `sheet` that the target's clip has
    /// reached, mirrored if it faces left. A target with no clips shows the whole sheet.
    pub fn draw_animated(&mut self, target: impl Into<Target>, sheet: &Texture2D, position: Vec2) {
        let target = target.into();
        self.draw_sprite_ex(target, sheet, position, self.clip_params(target));
    }

    /// What [`draw_animated`](Self::draw_animated) draws with, to change and give to
    /// [`draw_sprite_ex`](Self::draw_sprite_ex).
    pub fn clip_params(&self, target: impl Into<Target>) -> SpriteParams {
        self.player.clip_frame(target).map_or_else(SpriteParams::default, |frame| {
            let [x, y, width, height] = frame.source;
            let source = Some(Rect::new(x, y, width, height));
            let size = Some(frame.size * self.player.space().units_per_pixel);
            SpriteParams { source, size, flip_x: frame.flip_x, ..Default::default() }
        })
    }

    /// Lets text styles name a TrueType or OpenType font. The name `default` replaces the built-in one.
    pub fn add_font(&mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<(), Error> {
        visuals::add_font(&mut self.player, name, bytes)
    }

    /// Prepares the glyphs of `text` now, so that the frame that first shows them does not have to.
    pub fn preload_glyphs(&mut self, font: &str, text: &str) {
        visuals::preload_glyphs(&mut self.player, font, text);
    }

    /// Leaves a decal with no cue. If the pool is full, the oldest makes way.
    pub fn leave_decal(&mut self, mark: Mark) -> Option<DecalId> {
        visuals::leave_decal(&mut self.player, mark)
    }

    /// Removes a decal, and gives whether it was still there.
    pub fn remove_decal(&mut self, decal: DecalId) -> bool {
        visuals::remove_decal(&mut self.player, decal)
    }

    /// How many callouts, cards, trails and decals are live, and how many have been dropped.
    pub fn visual_counts(&self) -> VisualCounts {
        VisualCounts::of(&self.player)
    }

    /// Gives the pools of visuals other sizes, and empties them.
    pub fn set_visual_budgets(&mut self, budgets: VisualBudgets) -> Result<(), Error> {
        self.player.service_mut::<Visuals>().map_or(Ok(()), |visuals| visuals.set_budgets(budgets))
    }

    /// Removes every live visual, decals included, and resets their totals.
    pub fn clear_visuals(&mut self) {
        self.player.with_service(|visuals: &mut Visuals, _| visuals.clear());
    }
}

//! Keeps a retired sprite away once it has dissolved.
//!
//! It is drawn until all its cues have ended, and a sound or a damage number often outlasts the
//! dissolve, whose level then goes back to 0.

use feel::{NameId, Player, Rgba, Service, Slot};

use crate::draw::{Canvas, Draw, DrawList, LastSprite};

const DISSOLVE: NameId = NameId::ascii("dissolve");

/// The retired targets that were dissolving when last drawn or updated.
#[derive(Default)]
pub(super) struct Dissolving(Vec<Slot>);

fn is_dissolving(player: &Player, slot: Slot) -> bool {
    player.brief_levels(slot).any(|level| level.name == DISSOLVE)
}

impl Dissolving {
    fn look(&mut self, player: &Player) {
        self.0.clear();
        self.0.extend(player.retiring().filter(|slot| is_dissolving(player, *slot)));
    }
}

impl Service for Dissolving {
    fn update(&mut self, player: &mut Player) {
        for &slot in &self.0 {
            if !is_dissolving(player, slot)
                && let Some(canvas) = player.service_mut::<Canvas>()
                && let Some(&sprite) = canvas.last_sprite(slot)
            {
                canvas.record_sprite(slot, LastSprite { color: Rgba([0.0; 4]), ..sprite });
            }
        }
        self.look(player);
    }
}

impl Draw for Dissolving {
    /// The next update may be longer than the whole of a dissolve that has just been played.
    fn draw(&mut self, player: &Player, _: &mut DrawList) {
        self.look(player);
    }
}

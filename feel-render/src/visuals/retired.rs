//! Keeps a retired sprite away once it has dissolved.
//!
//! It is drawn until all its cues have ended, and a sound or a damage number often outlasts the
//! dissolve, whose level then goes back to 0.

use feel::{NameId, Player, Rgba, Service, Slot};

use crate::draw::{Canvas, LastSprite};

const DISSOLVE: NameId = NameId::ascii("dissolve");

/// The retired targets that were dissolving after the last update.
#[derive(Default)]
pub(super) struct Dissolving(Vec<Slot>);

impl Service for Dissolving {
    fn update(&mut self, player: &mut Player) {
        let is_dissolving =
            |player: &Player, slot| player.levels(slot).any(|(name, _)| name.id() == DISSOLVE);
        for slot in self.0.drain(..) {
            if !is_dissolving(player, slot)
                && let Some(canvas) = player.service_mut::<Canvas>()
                && let Some(&sprite) = canvas.last_sprite(slot)
            {
                canvas.record_sprite(slot, LastSprite { color: Rgba([0.0; 4]), ..sprite });
            }
        }
        self.0.extend(player.retiring().filter(|slot| is_dissolving(player, *slot)));
    }
}

//! Words and numbers that pop up and float away.

mod callout;
mod field;
mod glyphs;
mod leaves;
mod line;
mod pixel_face;
mod threads;

pub use leaves::{
    DamageNumber, FloatingText, Stacking, TextAlign, TextStyle, damage_number, floating_text,
    text_style,
};

pub(super) use callout::{Callout, stack};
pub(super) use glyphs::Glyphs;
pub(super) use threads::Threads;

use feel::{Error, Player};

use super::Visuals;

/// Lets text styles name a TrueType or OpenType font. The name `default` replaces the built-in one.
///
/// Characters that it lacks come from the built-in font, DejaVu Sans Bold.
pub fn add_font(player: &mut Player, name: &str, bytes: impl Into<Vec<u8>>) -> Result<(), Error> {
    let font = ab_glyph::FontArc::try_from_vec(bytes.into())
        .map_err(|_| Error::in_file(name, "this is not a TrueType or OpenType font"))?;
    if let Some(visuals) = player.service_mut::<Visuals>() {
        visuals.glyphs.add_font(name.into(), font);
    }
    Ok(())
}

/// Prepares the glyphs of `text` now, so that the frame that first shows them does not have to.
pub fn preload_glyphs(player: &mut Player, font: &str, text: &str) {
    player.with_service(|visuals: &mut Visuals, player| {
        let Some(face) = visuals.glyphs.face_named(font.into()) else {
            return player.report(&visuals.glyphs.unknown_font(font));
        };
        text.chars().for_each(|letter| _ = visuals.glyphs.find(face, letter));
        visuals.glyphs.publish(player);
    });
}

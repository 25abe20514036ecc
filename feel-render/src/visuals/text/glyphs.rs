//! The fonts, and the one texture that holds every glyph in use at every size.

use ab_glyph::{Font, FontArc};
use feel::{Name, NameId, Player, Vec2, excerpt, suggestion, vec2};
use rustc_hash::FxHashMap;

use super::field::Edges;
use super::line::Annexes;
use super::pixel_face::{self, Bitmap};
use crate::art::Picture;
use crate::draw::{Canvas, TextureId};

/// Texels to the em.
pub(super) const EM: f32 = 48.0;

/// Texels that the field reaches on each side of an edge.
const REACH: f32 = 12.0;

/// How far the field reaches, in ems.
pub(super) const REACH_IN_EMS: f32 = REACH / EM;

/// Texels to a pixel of the pixel face, which keep its edges hard when the view is enlarged.
const TEXELS_A_PIXEL: usize = 6;

const WIDTH: usize = 1024;
const FIRST_HEIGHT: usize = 128;
const MOST_HEIGHT: usize = 2048;

/// The largest glyph in texels. A font with wild bounds has them cut off.
const LARGEST: f32 = 256.0;

const DEFAULT: NameId = NameId::ascii("default");

/// A font by its place in the list, or the pixel face.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Face {
    Outlines(usize),
    Pixels,
}

impl Face {
    pub const BUILT_IN: Self = Self::Outlines(0);
}

/// Lengths are in ems, or for the pixel face in its pixels. The origin is on the baseline.
#[derive(Clone, Copy, Default)]
pub(super) struct Glyph {
    pub advance: f32,
    /// The top left and bottom right of its picture.
    pub bounds: [Vec2; 2],
    /// The same in the texture, in texels. A pixel glyph's outline lies just to its right.
    pub texels: [Vec2; 2],
}

pub struct Glyphs {
    fonts: Vec<(Name, FontArc)>,
    pub(super) glyphs: Vec<Glyph>,
    pub(super) annexes: Annexes,
    known: FxHashMap<(Face, char), u16>,
    picture: Picture,
    /// Where the next glyph goes, and the bottom of that shelf.
    cursor: [usize; 3],
    is_full: bool,
    is_stale: bool,
    /// The texture, and its size, as the canvas has them.
    pub(super) published: Option<(TextureId, Vec2)>,
}

impl Glyphs {
    pub fn new() -> Self {
        let built_in = FontArc::try_from_slice(dejavu::sans::bold()).expect("DejaVu is a font");
        Self {
            fonts: vec![("default".into(), built_in)],
            glyphs: Vec::new(),
            annexes: Annexes::default(),
            known: FxHashMap::default(),
            picture: Picture::from_alpha(WIDTH as u16, 0, &[]),
            cursor: [0; 3],
            is_full: false,
            is_stale: false,
            published: None,
        }
    }

    pub(super) fn add_font(&mut self, name: Name, font: FontArc) {
        match self.face_named(name.id()) {
            // The built-in font stays, for the letters that others lack.
            Some(face @ Face::Outlines(index @ 1..)) => {
                self.fonts[index].1 = font;
                self.known.retain(|(other, _), _| *other != face);
            }
            _ => self.fonts.push((name, font)),
        }
    }

    pub(super) fn face_named(&self, name: NameId) -> Option<Face> {
        self.fonts.iter().rposition(|font| font.0.id() == name).map(Face::Outlines)
    }

    pub(super) fn default_face(&self) -> Face {
        self.face_named(DEFAULT).unwrap_or(Face::BUILT_IN)
    }

    pub(super) fn unknown_font(&self, name: &str) -> String {
        let hint = suggestion(name, self.fonts.iter().map(|font| font.0.as_str()));
        format!("there is no font named `{}`{hint}", excerpt(name))
    }

    /// The font that has `letter`, which is the built-in one if the one at `index` lacks it.
    fn font_with(&self, index: usize, letter: char) -> &FontArc {
        let font = &self.fonts[index].1;
        if font.glyph_id(letter).0 == 0 { &self.fonts[0].1 } else { font }
    }

    /// Ems by which `second` moves when it follows `first`.
    pub(super) fn kerning(&self, face: Face, first: char, second: char) -> f32 {
        match face {
            // Figures are all of one width, and are most of what is shown.
            Face::Outlines(index) if !first.is_ascii_digit() && !second.is_ascii_digit() => {
                let font = &self.fonts[index].1;
                font.kern_unscaled(font.glyph_id(first), font.glyph_id(second)) / em_of(font)
            }
            _ => 0.0,
        }
    }

    /// The place of a glyph in `glyphs`. It is made if it is new, and is `None` if there is no room.
    pub(super) fn find(&mut self, face: Face, letter: char) -> Option<u16> {
        if let Some(index) = self.known.get(&(face, letter)) {
            return Some(*index);
        }
        let index = u16::try_from(self.glyphs.len()).ok().filter(|_| !self.is_full);
        let glyph = index.and_then(|_| match face {
            Face::Outlines(font) => self.trace(font, letter),
            Face::Pixels => self.stamp(pixel_face::bitmap(letter)?),
        });
        self.is_full |= glyph.is_none();
        self.glyphs.push(glyph?);
        self.known.insert((face, letter), index?);
        index
    }

    fn trace(&mut self, font: usize, letter: char) -> Option<Glyph> {
        let font = self.font_with(font, letter);
        let (id, em) = (font.glyph_id(letter), em_of(font));
        let advance = font.h_advance_unscaled(id) / em;
        let Some(outline) = font.outline(id) else {
            return Some(Glyph { advance, ..Glyph::default() });
        };
        let to_texels = |point: Vec2| point * vec2(EM, -EM) / em;
        let [a, b] = [outline.bounds.min, outline.bounds.max].map(|at| to_texels(vec2(at.x, at.y)));
        let corner = (a.min(b) - REACH).floor();
        let size = ((a.max(b) + REACH).ceil() - corner).min(Vec2::splat(LARGEST));
        let edges = Edges::of(&outline.curves, |point| to_texels(point) - corner);
        let cell = [size.x as usize, size.y as usize];
        let depths = edges.depths(cell, REACH);
        let texels = self.paint(cell, |x, y| 0.5 + depths[y * cell[0] + x] / (2.0 * REACH))?;
        Some(Glyph { advance, bounds: [corner / EM, (corner + size) / EM], texels })
    }

    fn stamp(&mut self, bitmap: Bitmap) -> Option<Glyph> {
        // A pixel all round for the outline, and another that stays clear.
        let (width, height) = (bitmap.width() + 4, pixel_face::HEIGHT + 4);
        let [from, to] =
            self.paint([2 * width, height].map(|side| side * TEXELS_A_PIXEL), |x, y| {
                let (column, row) = (x / TEXELS_A_PIXEL, y / TEXELS_A_PIXEL);
                let (x, y) = ((column % width) as i32 - 2, row as i32 - 2);
                let is_near =
                    || (0..9).any(|step| bitmap.is_ink(x + step % 3 - 1, y + step / 3 - 1));
                f32::from(if column < width { bitmap.is_ink(x, y) } else { is_near() })
            })?;
        let corner = vec2(-2.0, 2.0 - height as f32);
        Some(Glyph {
            advance: bitmap.width() as f32 + 1.0,
            bounds: [corner, corner + vec2(width as f32, height as f32)],
            texels: [from, vec2((from.x + to.x) / 2.0, to.y)],
        })
    }

    /// Finds room on a shelf, fills it with `alpha_at`, and gives its corners.
    fn paint(
        &mut self,
        [width, height]: [usize; 2],
        alpha_at: impl Fn(usize, usize) -> f32,
    ) -> Option<[Vec2; 2]> {
        let [mut left, mut top, shelf] = self.cursor;
        if left + width > WIDTH {
            (left, top) = (0, shelf);
        }
        let rows = (top + height).next_power_of_two().max(FIRST_HEIGHT);
        if rows > MOST_HEIGHT {
            return None;
        } else if let Some(added) = rows.checked_sub(self.picture.height.into()) {
            self.picture.bytes.extend([255, 255, 255, 0].repeat(added * WIDTH));
            self.picture.height = rows as u16;
        }
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let texel = (top + y) * WIDTH + left + x;
            self.picture.bytes[4 * texel + 3] = (alpha_at(x, y) * 255.0 + 0.5) as u8;
        }
        (self.cursor, self.is_stale) = ([left + width + 1, top, shelf.max(top + height + 1)], true);
        Some([(left, top), (left + width, top + height)].map(|(x, y)| vec2(x as f32, y as f32)))
    }

    /// Starts again if the texture has filled up. No text may be live.
    pub fn make_room(&mut self) {
        if self.is_full {
            let (fonts, published) = (std::mem::take(&mut self.fonts), self.published);
            *self = Self { fonts, published, ..Self::new() };
        }
    }

    /// The picture, if the canvas has not been given it as it is now.
    pub(super) fn take_edit(&mut self) -> Option<(Option<TextureId>, Picture)> {
        let texture = self.published.map(|(texture, _)| texture);
        std::mem::take(&mut self.is_stale).then(|| (texture, self.picture.clone()))
    }

    /// Gives the canvas any new glyphs.
    pub fn publish(&mut self, player: &mut Player) {
        if let Some(edit) = self.take_edit() {
            self.published = Some(hand_over(edit, Canvas::of(player)));
        }
    }
}

/// Gives `canvas` an edit, and returns what [`Glyphs::published`] then is.
pub(super) fn hand_over(
    (texture, picture): (Option<TextureId>, Picture),
    canvas: &mut Canvas,
) -> (TextureId, Vec2) {
    let size = vec2(picture.width.into(), picture.height.into());
    let texture = texture.unwrap_or_else(|| canvas.new_texture());
    canvas.replace_picture(texture, picture);
    (texture, size)
}

fn em_of(font: &FontArc) -> f32 {
    font.units_per_em().unwrap_or(1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_font_added_again_takes_the_place_of_the_last() {
        let mut glyphs = Glyphs::new();
        let widths = [dejavu::sans::bold(), dejavu::sans::regular()].map(|bytes| {
            glyphs.add_font("default".into(), FontArc::try_from_slice(bytes).unwrap());
            let glyph = glyphs.find(glyphs.default_face(), 'm').unwrap();
            glyphs.glyphs[usize::from(glyph)].advance
        });
        assert!(widths[1] < widths[0]);
        assert_eq!(glyphs.fonts.len(), 2);
    }
}

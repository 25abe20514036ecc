//! Text as characters and then as placed glyphs, with no heap.

use core::fmt::NumBuffer;
use std::fmt::{self, Write};
use std::sync::Arc;

use feel::{Vec2, vec2};

use super::TextAlign;
use super::glyphs::{Face, Glyph, Glyphs};
use super::pixel_face;

/// The most characters in a callout. A long number can reach it, and is then cut off.
pub(super) const MOST_LETTERS: usize = 64;

/// What a template has in the place of its number.
const PLACEHOLDER: &str = "{value}";

/// The height of capitals and figures, in ems. It is near enough for most fonts.
const CAPITALS: f32 = 0.73;

/// Ems from one baseline to the next.
const LEADING: f32 = 1.15;

/// Glyphs are placed to this fraction of an em, so that a place fits in 16 bits.
const STEPS: f32 = 64.0;

pub(super) struct Letters {
    letters: [char; MOST_LETTERS],
    len: usize,
}

impl Write for Letters {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for letter in text.chars().filter(|letter| *letter == '\n' || !letter.is_control()) {
            *self.letters.get_mut(self.len).ok_or(fmt::Error)? = letter;
            self.len += 1;
        }
        Ok(())
    }
}

impl Letters {
    /// `template` with `value` filled in, to at most `decimals` places.
    pub fn new(template: &str, value: f64, decimals: u32) -> Self {
        let mut letters = Self { letters: [' '; MOST_LETTERS], len: 0 };
        let places = 10_f64.powi(decimals as i32);
        // Adding zero turns -0 into 0.
        let value = (value * places).round() / places + 0.0;
        let mut parts = template.split(PLACEHOLDER);
        // The only error is that there is no more room.
        _ = letters.write_str(parts.next().unwrap_or_default());
        _ = parts.try_for_each(|part| match value as i32 {
            // Whole numbers are far quicker to write.
            whole if f64::from(whole) == value => {
                letters.write_str(whole.format_into(&mut NumBuffer::new()))?;
                letters.write_str(part)
            }
            _ => write!(letters, "{value}{part}"),
        });
        letters
    }

    fn as_slice(&self) -> &[char] {
        &self.letters[..self.len]
    }

    pub fn fit_pixel_face(&self) -> bool {
        self.as_slice()
            .iter()
            .all(|letter| *letter == '\n' || pixel_face::bitmap(*letter).is_some())
    }
}

/// A glyph's place in the list, and where its origin goes.
type Placed = (u16, [i16; 2]);

/// The glyphs that a block holds in place. Most texts are numbers, and thousands may be live.
const FEW: usize = 7;

/// Room for the glyphs of longer texts. One that no block holds any more is used again.
#[derive(Default)]
pub(super) struct Annexes {
    all: Vec<Arc<[Placed; MOST_LETTERS]>>,
    next: usize,
}

impl Annexes {
    fn hold(&mut self, placed: &[Placed; MOST_LETTERS]) -> Arc<[Placed; MOST_LETTERS]> {
        for _ in 0..self.all.len() {
            self.next = (self.next + 1) % self.all.len();
            if let Some(free) = Arc::get_mut(&mut self.all[self.next]) {
                *free = *placed;
                return self.all[self.next].clone();
            }
        }
        // Doubling keeps the search short.
        self.next = self.all.len();
        self.all.resize_with(2 * self.next + 16, || Arc::new(*placed));
        self.all[self.next].clone()
    }
}

/// Glyphs about the origin. Lengths are in ems, or for the pixel face in its pixels.
pub(super) struct Block {
    /// From the top of the capitals to the last baseline, and across the widest line.
    pub size: Vec2,
    /// Whether every letter found room in the texture.
    pub is_whole: bool,
    len: u8,
    few: [Placed; FEW],
    /// Takes the place of `few` if there are more.
    many: Option<Arc<[Placed; MOST_LETTERS]>>,
}

impl Block {
    pub fn new(letters: &Letters, face: Face, align: TextAlign, glyphs: &mut Glyphs) -> Self {
        let pixel_height = pixel_face::HEIGHT as f32;
        let is_pixels = face == Face::Pixels;
        let (capitals, leading) =
            if is_pixels { (pixel_height, pixel_height + 2.0) } else { (CAPITALS, LEADING) };
        let whole = |length: f32| if is_pixels { length.floor() } else { length };
        let lines = || letters.as_slice().split(|letter| *letter == '\n');
        let height = capitals + leading * (lines().count() - 1) as f32;
        let (mut placed, mut len) = ([(0, [0; 2]); MOST_LETTERS], 0);
        let (mut size, mut is_whole) = (vec2(0.0, height), true);
        for (row, line) in lines().enumerate() {
            let baseline = capitals + leading * row as f32 - whole(height / 2.0);
            let (first, mut pen, mut before) = (len, 0.0, None);
            for &letter in line {
                let Some(glyph) = glyphs.find(face, letter) else {
                    is_whole = false;
                    continue;
                };
                pen += before
                    .replace(letter)
                    .map_or(0.0, |before| glyphs.kerning(face, before, letter));
                let Glyph { advance, bounds: [from, to], .. } = glyphs.glyphs[usize::from(glyph)];
                placed[len] = (glyph, [pen, baseline].map(|at| (at * STEPS).round() as i16));
                len += usize::from(from != to);
                pen += advance;
            }
            let share = match align {
                TextAlign::Left => 0.0,
                TextAlign::Center => 0.5,
                TextAlign::Right => 1.0,
            };
            let shift = (whole(pen * share) * STEPS).round() as i16;
            for (_, [x, _]) in &mut placed[first..len] {
                *x = x.saturating_sub(shift);
            }
            size.x = size.x.max(pen);
        }
        let few = std::array::from_fn(|index| placed[index]);
        let many = (len > FEW).then(|| glyphs.annexes.hold(&placed));
        Self { size, is_whole, len: len as u8, few, many }
    }

    /// Each glyph that has ink: its place in the list, and where its origin goes.
    #[inline]
    pub fn glyphs(&self) -> impl ExactSizeIterator<Item = (usize, Vec2)> {
        let placed =
            self.many.as_deref().map_or(&self.few[..], |many| many)[..self.len.into()].iter();
        placed.map(|&(glyph, [x, y])| (glyph.into(), vec2(x.into(), y.into()) / STEPS))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_and_lose_their_trailing_zeros() {
        let text = |template, value, decimals| -> String {
            Letters::new(template, value, decimals).as_slice().iter().collect()
        };
        assert_eq!(text("{value}", 41.99, 1), "42");
        assert_eq!(text("+{value} HP", 12.34, 1), "+12.3 HP");
        assert_eq!(text("{value}", 2.5, 0), "3");
        assert_eq!(text("{value}", -0.01, 1), "0");
        assert_eq!(text("{value}{value}", f32::MAX.into(), 0).len(), MOST_LETTERS);
    }
}

//! Pictures made in code, so that a first program needs no files.

pub mod atlas;

mod elements;
mod fields;
mod motifs;

use feel::{Rgba, Vec2, vec2};

/// The names that [`builtin`] knows.
pub const NAMES: [&str; 2] = ["slime", "pixel_slime"];

/// Pixels in rows from the top, four bytes each, with straight alpha.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Pixels across.
    pub width: u16,
    /// Pixels down.
    pub height: u16,
    /// Red, green, blue and alpha.
    pub bytes: Vec<u8>,
    /// Whether it is pixel art, to be drawn without smoothing.
    pub crisp: bool,
}

impl Picture {
    /// Colours each pixel by its centre.
    pub fn paint(width: u16, height: u16, crisp: bool, color_at: impl Fn(Vec2) -> Rgba) -> Self {
        let centres =
            (0..height).flat_map(|y| (0..width).map(move |x| vec2(x.into(), y.into()) + 0.5));
        let bytes =
            centres.flat_map(|centre| color_at(centre).0.map(|part| (part * 255.0).round() as u8));
        Self { width, height, bytes: bytes.collect(), crisp }
    }

    /// A white picture from one byte of alpha a pixel. Pixels past the end of `alpha` are clear.
    pub(crate) fn from_alpha(width: u16, height: u16, alpha: &[u8]) -> Self {
        let mut bytes = [255, 255, 255, 0].repeat(usize::from(width) * usize::from(height));
        bytes
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .zip(alpha)
            .for_each(|(pixel, alpha)| pixel[3] = *alpha);
        Self { width, height, bytes, crisp: false }
    }

    /// Whether it has pixels, and four bytes for each.
    pub fn is_whole(&self) -> bool {
        !self.bytes.is_empty()
            && self.bytes.len() == usize::from(self.width) * usize::from(self.height) * 4
    }

    /// A magenta check, to stand in for a picture that is missing.
    pub fn missing() -> Self {
        let is_even = |point: Vec2| (point / 8.0).floor().element_sum() % 2.0 == 0.0;
        Self::paint(32, 32, true, |point| {
            Rgba::hex(if is_even(point) { 0xff00ff } else { 0x202020 })
        })
    }
}

/// The picture named `name`: a 64-pixel `slime`, or a 16-pixel `pixel_slime`. Both stand on their
/// bottom edge and look to the right.
pub fn builtin(name: &str) -> Option<Picture> {
    match name {
        "slime" => Some(Picture::paint(64, 64, false, slime)),
        "pixel_slime" => Some(Picture::paint(16, 16, true, pixel_slime)),
        _ => None,
    }
}

const INK: u32 = 0x123b33;

/// Roughly the pixels from `point` to the edge of an ellipse, negative inside.
fn outside_ellipse(point: Vec2, centre: Vec2, radii: Vec2) -> f32 {
    let scaled = (point - centre) / radii;
    (scaled.length() - 1.0) * scaled.length() / (scaled / radii).length().max(1e-6)
}

fn slime(point: Vec2) -> Rgba {
    let cover = |outside: f32| (0.5 - outside).clamp(0.0, 1.0);
    let ellipse =
        |centre: (f32, f32), radii: (f32, f32)| outside_ellipse(point, centre.into(), radii.into());
    // A tall dome on a shallow base, with the base pressed flat.
    let body =
        ellipse((32.0, 47.0), (31.0, if point.y < 47.0 { 42.0 } else { 19.0 })).max(point.y - 63.5);
    let lit =
        cover(ellipse((30.0, 36.0), (27.0, 22.0)).min(ellipse((30.0, 27.0), (20.0, 19.0))) / 7.0);
    let smile = ellipse((38.0, 43.0), (5.0, 5.0)).max(44.0 - point.y);
    let layers = [
        (0x2fae6b, cover(body + 2.5)),
        (0x6be585, lit * cover(body + 2.5)),
        (
            0xe4ffe0,
            0.85 * cover(ellipse((21.0, 20.0), (4.0, 6.0)).min(ellipse((15.5, 31.0), (2.0, 2.5)))),
        ),
        (
            0xff9c9c,
            0.55 * cover(
                ellipse((22.0, 44.0), (4.5, 2.5)).min(ellipse((53.0, 44.0), (3.5, 2.5))) / 2.0,
            ),
        ),
        (
            INK,
            cover(
                ellipse((28.5, 35.0), (3.6, 5.6)).min(ellipse((47.0, 35.0), (3.4, 5.6))).min(smile),
            ),
        ),
        (0xffffff, cover(ellipse((29.6, 32.6), (1.4, 1.8)).min(ellipse((48.0, 32.6), (1.4, 1.8))))),
    ];
    // Clear pixels keep the outline's colour, so that smoothing leaves no fringe.
    let mut color = layers
        .into_iter()
        .fold(Rgba::hex(INK), |under, (over, share)| under.mix(Rgba::hex(over), share));
    color.0[3] = cover(body);
    color
}

fn pixel_slime(point: Vec2) -> Rgba {
    const ROWS: [&[u8; 16]; 16] = [
        b"                ",
        b"                ",
        b"      ####      ",
        b"    ##oooo##    ",
        b"   #o**ooooo#   ",
        b"  #o**ooooooo#  ",
        b"  #o*oooooooo#  ",
        b" #ooooo#ooo#oo# ",
        b" #ooooo#ooo#oo# ",
        b"#oooooo#ooo#ooo#",
        b"#oooooooooooooo#",
        b"#.oooooo###ooo.#",
        b"#..oooooooooo..#",
        b"#....oooooo....#",
        b" #............# ",
        b"  ############  ",
    ];
    match ROWS[point.y as usize][point.x as usize] {
        b'#' => Rgba::hex(INK),
        b'o' => Rgba::hex(0x6be585),
        b'.' => Rgba::hex(0x2fae6b),
        b'*' => Rgba::hex(0xe4ffe0),
        _ => Rgba([0.0; 4]),
    }
}

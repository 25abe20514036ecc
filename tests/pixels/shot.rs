//! Capturing the window, and measuring what is in the capture.

use std::cell::RefCell;
use std::path::PathBuf;

use macroquad::prelude::*;

pub const WIDTH: u32 = 640;
pub const HEIGHT: u32 = 360;

thread_local! {
    /// The running test, and how many captures it has made.
    static NAMING: RefCell<(String, usize)> = RefCell::default();
}

pub fn name_next(test: &str) {
    NAMING.set((test.replace("::", "-"), 0));
}

/// The window's colours, in rows from the top.
#[derive(Clone, PartialEq)]
pub struct Shot {
    pub width: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Shot {
    /// Captures all that has been drawn so far.
    pub fn take() -> Self {
        set_default_camera();
        let image = get_screen_data();
        // The capture binds a texture behind miniquad's cache. This clears the cache.
        with_gl(|gl| gl.quad_context.commit_frame());
        let width = image.width();
        let rows = image.get_image_data().chunks(width).rev();
        let shot = Self {
            width,
            pixels: rows.flatten().map(|&[red, green, blue, _]| [red, green, blue]).collect(),
        };
        if let Some(folder) = std::env::var_os("FEEL_SHOTS") {
            shot.save(folder.into());
        }
        shot
    }

    fn save(&self, folder: PathBuf) {
        let name = NAMING.with_borrow_mut(|(test, count)| {
            *count += 1;
            format!("{test}-{count}.png")
        });
        std::fs::create_dir_all(&folder).unwrap();
        let file = std::fs::File::create(folder.join(name)).unwrap();
        let mut encoder =
            png::Encoder::new(file, self.width as u32, (self.pixels.len() / self.width) as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(self.pixels.as_flattened()).unwrap();
    }

    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// The positions of the pixels that `picks`.
    pub fn find(&self, picks: impl Fn([u8; 3]) -> bool) -> impl Iterator<Item = Vec2> {
        let found = self.pixels.iter().enumerate().filter(move |(_, pixel)| picks(**pixel));
        found.map(|(index, _)| vec2((index % self.width) as f32, (index / self.width) as f32))
    }

    /// The box around the pixels that `picks`, if there are any.
    pub fn bounds(&self, picks: impl Fn([u8; 3]) -> bool) -> Option<Rect> {
        self.find(picks).map(|at| Rect::new(at.x, at.y, 1.0, 1.0)).reduce(Rect::combine_with)
    }

    /// The most that any channel of any pixel differs from `other`'s.
    pub fn difference(&self, other: &Self) -> u8 {
        let channels = self.pixels.as_flattened().iter().zip(other.pixels.as_flattened());
        channels.map(|(own, other)| own.abs_diff(*other)).max().unwrap_or(0)
    }
}

#[allow(unsafe_code)]
fn with_gl(work: impl FnOnce(InternalGlContext)) {
    // SAFETY: the callers' closures make no other use of macroquad's context.
    work(unsafe { get_internal_gl() });
}

/// The batches that macroquad makes of what `draw` draws. The test's name must hold `draw_call`.
pub fn count_draw_calls(draw: impl FnOnce()) -> usize {
    set_default_camera();
    let before = macroquad::telemetry::drawcalls().len();
    draw();
    set_default_camera();
    let calls = macroquad::telemetry::drawcalls().len() - before;
    assert!(calls > 0, "no draw call was recorded");
    calls
}

#[track_caller]
pub fn assert_color(found: [u8; 3], expected: [u8; 3]) {
    let close = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 2);
    assert!(close, "found {found:?}, expected {expected:?}");
}

/// A square of one colour.
pub fn square(side: u16, color: Color) -> Texture2D {
    let texture = Texture2D::from_image(&Image::gen_image_color(side, side, color));
    texture.set_filter(FilterMode::Nearest);
    texture
}

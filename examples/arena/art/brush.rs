//! Inked shapes, on tiny-skia.

use macroquad::prelude::{Texture2D, Vec2, vec2};
use tiny_skia::*;

use super::DENSITY;

/// The colour of outlines.
pub const INK: u32 = 0x150f26;

pub struct Brush {
    pixmap: Pixmap,
    transform: Transform,
}

/// Colours from the top of a shape to its bottom, as `0xRRGGBB`. A top byte is their transparency.
type Shades<'a> = &'a [u32];

impl Brush {
    /// A row of `count` cells. `paint` draws each with the origin at `anchor` of its size.
    pub fn sheet(
        cell: (f32, f32),
        count: u32,
        anchor: (f32, f32),
        mut paint: impl FnMut(&mut Self, u32),
    ) -> Self {
        let cell = Vec2::from(cell) * DENSITY;
        let pixmap = Pixmap::new(cell.x as u32 * count, cell.y as u32).expect("it has an area");
        let mut brush = Self { pixmap, transform: Transform::identity() };
        for index in 0..count {
            let origin = cell * (Vec2::from(anchor) + vec2(index as f32, 0.0));
            brush.transform = Transform::from_row(DENSITY, 0.0, 0.0, DENSITY, origin.x, origin.y);
            paint(&mut brush, index);
        }
        brush
    }

    /// Moves the origin by `(x, y)`, and turns clockwise about it.
    pub fn shift(&mut self, x: f32, y: f32, degrees: f32) {
        self.transform = self.transform.pre_translate(x, y).pre_rotate(degrees);
    }

    pub fn scale(&mut self, x: f32, y: f32) {
        self.transform = self.transform.pre_scale(x, y);
    }

    pub fn fill(&mut self, path: &Path, shades: Shades) {
        let paint = paint(shades, path.bounds());
        self.pixmap.fill_path(path, &paint, FillRule::EvenOdd, self.transform, None);
    }

    pub fn stroke(&mut self, path: &Path, width: f32, color: u32) {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        let paint = paint(&[color], path.bounds());
        self.pixmap.stroke_path(path, &paint, &stroke, self.transform, None);
    }

    /// Fills a shape, with an outline of the same width at any scale.
    pub fn ink(&mut self, path: &Path, shades: Shades) {
        self.stroke(path, 3.6 * DENSITY / self.transform.get_scale().0, INK);
        self.fill(path, shades);
    }

    /// An outlined stroke.
    pub fn limb(&mut self, points: &[(f32, f32)], width: f32, color: u32) {
        self.stroke(&line(points), width + 3.6, INK);
        self.stroke(&line(points), width, color);
    }

    pub fn texture(&self) -> Texture2D {
        let mut bytes = Vec::with_capacity(self.pixmap.data().len());
        for pixel in self.pixmap.pixels() {
            let color = pixel.demultiply();
            bytes.extend_from_slice(&[color.red(), color.green(), color.blue(), color.alpha()]);
        }
        Texture2D::from_rgba8(self.pixmap.width() as u16, self.pixmap.height() as u16, &bytes)
    }

    pub fn png(&self) -> Vec<u8> {
        self.pixmap.encode_png().expect("any pixmap can be a PNG")
    }
}

fn paint(shades: Shades, bounds: Rect) -> Paint<'static> {
    let stop = |(index, shade): (usize, &u32)| {
        let [clear, red, green, blue] = shade.to_be_bytes();
        let share = index as f32 / (shades.len() - 1).max(1) as f32;
        GradientStop::new(share, Color::from_rgba8(red, green, blue, 255 - clear))
    };
    let stops = shades.iter().enumerate().map(stop).collect();
    let [from, to] = [bounds.top(), bounds.bottom() + 0.01].map(|y| Point::from_xy(0.0, y));
    let shader = LinearGradient::new(from, to, stops, SpreadMode::Pad, Transform::identity());
    Paint { shader: shader.expect("there is a shade"), ..Paint::default() }
}

fn trace(points: &[(f32, f32)]) -> PathBuilder {
    let mut builder = PathBuilder::new();
    builder.move_to(points[0].0, points[0].1);
    points[1..].iter().for_each(|&(x, y)| builder.line_to(x, y));
    builder
}

fn closed(mut builder: PathBuilder) -> Path {
    builder.close();
    builder.finish().expect("it has points")
}

pub fn line(points: &[(f32, f32)]) -> Path {
    trace(points).finish().expect("it has points")
}

pub fn polygon(points: &[(f32, f32)]) -> Path {
    closed(trace(points))
}

/// A polygon with its corners smoothed away. A corner given twice stays sharp.
pub fn blob(points: &[(f32, f32)]) -> Path {
    let point = |index: usize| Vec2::from(points[index % points.len()]);
    let middle = |index: usize| point(index).lerp(point(index + 1), 0.5);
    let mut builder = trace(&[middle(0).into()]);
    for index in 1..=points.len() {
        builder.quad_to(point(index).x, point(index).y, middle(index).x, middle(index).y);
    }
    closed(builder)
}

pub fn block(x: f32, y: f32, width: f32, height: f32) -> Path {
    polygon(&[(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
}

pub fn oval(x: f32, y: f32, across: f32, down: f32) -> Path {
    let bounds = Rect::from_xywh(x - across, y - down, 2.0 * across, 2.0 * down);
    bounds.and_then(PathBuilder::from_oval).expect("it has an area")
}

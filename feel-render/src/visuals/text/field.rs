//! Signed distance fields of glyph outlines, after Chris Green's alpha-tested magnification.

use ab_glyph::{OutlineCurve, Point};
use feel::{Vec2, vec2};

/// The furthest that a straight piece strays from its curve, in texels.
const FLATNESS: f32 = 0.03;

/// A glyph's outline as straight edges.
pub(super) struct Edges(Vec<[Vec2; 2]>);

impl Edges {
    /// `place` maps the font's units to texels.
    pub fn of(curves: &[OutlineCurve], place: impl Fn(Vec2) -> Vec2) -> Self {
        let at = |point: Point| place(vec2(point.x, point.y));
        let mut edges = Vec::new();
        for curve in curves {
            let [a, b, c, d] = match *curve {
                OutlineCurve::Line(from, to) => {
                    edges.push([at(from), at(to)]);
                    continue;
                }
                OutlineCurve::Quad(from, control, to) => {
                    let [from, control, to] = [from, control, to].map(at);
                    [from, from.lerp(control, 2.0 / 3.0), to.lerp(control, 2.0 / 3.0), to]
                }
                OutlineCurve::Cubic(a, b, c, d) => [a, b, c, d].map(at),
            };
            let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
            let steps = ((0.75 * bend / FLATNESS).sqrt().ceil() as usize).clamp(1, 32);
            let point = |step: usize| {
                let t = step as f32 / steps as f32;
                let u = 1.0 - t;
                a * (u * u * u) + b * (3.0 * u * u * t) + c * (3.0 * u * t * t) + d * (t * t * t)
            };
            edges.extend((0..steps).map(|step| [point(step), point(step + 1)]));
        }
        Self(edges)
    }

    /// How far inside the outline the middle of each texel is, in rows, up to `reach` either way.
    /// It is negative outside.
    pub fn depths(&self, [width, height]: [usize; 2], reach: f32) -> Vec<f32> {
        let mut nearest = vec![reach * reach; width * height];
        // Each edge notes where it crosses a row, and summing along the row gives the winding.
        let mut crossings = vec![0_i32; width * height];
        for &[from, to] in &self.0 {
            let (along, low, high) = (to - from, from.min(to) - reach, from.max(to) + reach);
            let per_length = along / along.length_squared().max(1e-9);
            let columns = (low.x as usize).min(width)..(high.x.ceil() as usize).min(width);
            for y in low.y as usize..(high.y.ceil() as usize).min(height) {
                let middle = y as f32 + 0.5;
                let row = &mut nearest[y * width..][columns.clone()];
                for (x, nearest) in (columns.start as i32..).zip(row) {
                    let toward = vec2(x as f32 + 0.5, middle) - from;
                    let apart = toward - along * toward.dot(per_length).clamp(0.0, 1.0);
                    *nearest = nearest.min(apart.length_squared());
                }
                if (from.y > middle) != (to.y > middle) {
                    let x = (from.x + along.x * (middle - from.y) / along.y).round() as usize;
                    if x < width {
                        crossings[y * width + x] += if along.y > 0.0 { 1 } else { -1 };
                    }
                }
            }
        }
        let mut winding = 0;
        for (index, (depth, crossed)) in nearest.iter_mut().zip(crossings).enumerate() {
            winding = if index % width == 0 { crossed } else { winding + crossed };
            *depth = if winding == 0 { -depth.sqrt() } else { depth.sqrt() };
        }
        nearest
    }
}

#[cfg(test)]
mod tests {
    use ab_glyph::point;

    use super::*;

    #[test]
    fn a_hole_is_outside_and_the_wall_around_it_is_inside() {
        let square = |corners: [(f32, f32); 4]| {
            let corner = move |index: usize| point(corners[index % 4].0, corners[index % 4].1);
            (0..4).map(move |index| OutlineCurve::Line(corner(index), corner(index + 1)))
        };
        let outer = square([(1.0, 0.0), (10.0, 0.0), (10.0, 9.0), (1.0, 9.0)]);
        let hole = square([(4.0, 3.0), (4.0, 6.0), (7.0, 6.0), (7.0, 3.0)]);
        let edges = Edges::of(&outer.chain(hole).collect::<Vec<_>>(), |point| point);
        let expected = [-0.5, 0.5, 1.5, 0.5, -0.5, -1.5, -0.5, 0.5, 1.5, 0.5, -0.5, -1.5, -2.0];
        assert_eq!(edges.depths([13, 9], 2.0)[4 * 13..5 * 13], expected);
    }
}

//! Signed distance fields of glyph outlines, after Chris Green's alpha-tested magnification.

use ab_glyph::{OutlineCurve, Point};
use feel::{Vec2, vec2};

/// The straight pieces that stand in for each curve.
const CURVE_STEPS: usize = 6;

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
            let point = |step: usize| {
                let t = step as f32 / CURVE_STEPS as f32;
                let u = 1.0 - t;
                a * (u * u * u) + b * (3.0 * u * u * t) + c * (3.0 * u * t * t) + d * (t * t * t)
            };
            edges.extend((0..CURVE_STEPS).map(|step| [point(step), point(step + 1)]));
        }
        Self(edges)
    }

    /// How far inside the outline `point` is. It is negative outside.
    pub fn depth(&self, point: Vec2) -> f32 {
        let (mut nearest, mut winding) = (f32::MAX, 0);
        for &[from, to] in &self.0 {
            let (along, toward) = (to - from, point - from);
            let share = (toward.dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0);
            nearest = nearest.min((toward - along * share).length_squared());
            let rises = to.y > point.y;
            if (from.y > point.y) != rises && (along.perp_dot(toward) > 0.0) == rises {
                winding += if rises { 1 } else { -1 };
            }
        }
        if winding == 0 { -nearest.sqrt() } else { nearest.sqrt() }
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
        let outer = square([(0.0, 0.0), (10.0, 0.0), (10.0, 10.0), (0.0, 10.0)]);
        let hole = square([(4.0, 4.0), (4.0, 6.0), (6.0, 6.0), (6.0, 4.0)]);
        let edges = Edges::of(&outer.chain(hole).collect::<Vec<_>>(), |point| point);
        let depths = [-3.0, 1.5, 5.0, 12.0].map(|x| edges.depth(vec2(x, 5.0)));
        assert_eq!(depths, [-3.0, 1.5, -1.0, -2.0]);
    }
}

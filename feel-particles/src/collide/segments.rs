//! Walls made of line segments.

use feel::Vec2;
use wide::f32x4;

use super::{Collider, Contact};
use crate::lanes::{all, indices};

/// Segments in one leaf of the tree.
const LEAF: usize = 4;

/// Cells along each side of a [`Clearing`].
const CELLS: usize = 256;

/// Line segments, solid from both sides. A sweep's cost grows with the logarithm of their number.
#[derive(Clone, Debug, Default)]
pub struct Segments {
    segments: Vec<[Vec2; 2]>,
    /// A tree of boxes, each before those inside it.
    nodes: Vec<Node>,
    clearing: Clearing,
}

/// A coarse map of where there are no segments, which spares most sweeps the tree.
#[derive(Clone, Debug, Default)]
struct Clearing {
    origin: Vec2,
    cells_per_unit: Vec2,
    /// A bit for each cell that a segment may touch. The outer cells go on for ever.
    rows: Vec<[u64; CELLS / 64]>,
}

impl Clearing {
    fn new(segments: &[[Vec2; 2]], min: Vec2, max: Vec2) -> Self {
        let cell = (max - min).max(Vec2::splat(1e-3)) / (CELLS - 8) as f32;
        let mut map = Self {
            origin: min - 4.0 * cell,
            cells_per_unit: cell.recip(),
            rows: vec![[0; CELLS / 64]; CELLS],
        };
        for &[a, b] in segments {
            let pieces =
                (((b - a).abs() * map.cells_per_unit).max_element() as usize).min(CELLS) + 1;
            // The margin covers rounding.
            let margin = cell * 0.01 + a.abs().max(b.abs()) * 1e-6;
            for piece in 0..pieces {
                let [from, to] =
                    [piece, piece + 1].map(|end| a.lerp(b, end as f32 / pieces as f32));
                let [left, top, right, bottom] =
                    map.cells(from.min(to) - margin, from.max(to) + margin);
                for row in &mut map.rows[top..=bottom.max(top)] {
                    (left..=right).for_each(|column| row[column / 64] |= 1 << (column % 64));
                }
            }
        }
        map
    }

    #[inline(always)]
    fn cells(&self, min: Vec2, max: Vec2) -> [usize; 4] {
        let [min, max] = [min, max].map(|corner| (corner - self.origin) * self.cells_per_unit);
        let cells = f32x4::from([min.x, min.y, max.x, max.y]);
        indices(cells.fast_min(all(CELLS as f32)).fast_max(all(0.0)), CELLS)
    }

    #[inline]
    fn is_clear(&self, min: Vec2, max: Vec2) -> bool {
        let [left, top, right, bottom] = self.cells(min, max);
        let Some(rows) = self.rows.get(top..=bottom) else { return true };
        let columns = u64::MAX << (left % 64) & u64::MAX >> (63 - right % 64);
        left / 64 == right / 64 && rows.iter().all(|row| row[left / 64] & columns == 0)
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    min: Vec2,
    max: Vec2,
    /// The first node that is not inside this one.
    skip_to: usize,
    /// A leaf's segments. Other nodes have none.
    segments: [usize; 2],
}

impl Segments {
    /// Segments, each from its two ends. Those that are not finite are left out.
    pub fn new<P: Into<[f32; 2]>>(segments: impl IntoIterator<Item = [P; 2]>) -> Self {
        let segments = segments.into_iter().map(|ends| ends.map(|end| Vec2::from(end.into())));
        let segments = segments.filter(|[a, b]| a.is_finite() && b.is_finite()).collect();
        let mut tree = Self { segments, ..Self::default() };
        if !tree.segments.is_empty() {
            tree.split(0, tree.segments.len());
            tree.clearing = Clearing::new(&tree.segments, tree.nodes[0].min, tree.nodes[0].max);
        }
        tree
    }

    /// The line through `points`. Repeat the first at the end to close it.
    pub fn path<P: Into<[f32; 2]>>(points: impl IntoIterator<Item = P>) -> Self {
        let points: Vec<[f32; 2]> = points.into_iter().map(P::into).collect();
        Self::new(points.array_windows().copied())
    }

    fn split(&mut self, start: usize, end: usize) {
        let ends = || self.segments[start..end].iter().flatten().copied();
        let (min, max) = (ends().fold(Vec2::MAX, Vec2::min), ends().fold(Vec2::MIN, Vec2::max));
        let (index, is_leaf) = (self.nodes.len(), end - start <= LEAF);
        self.nodes.push(Node {
            min,
            max,
            skip_to: 0,
            segments: [start, if is_leaf { end } else { start }],
        });
        if !is_leaf {
            let (axis, half) = (usize::from(max.y - min.y > max.x - min.x), (end - start) / 2);
            let middle = |[a, b]: &[Vec2; 2]| a[axis] + b[axis];
            self.segments[start..end]
                .select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
            self.split(start, start + half);
            self.split(start + half, end);
        }
        self.nodes[index].skip_to = self.nodes.len();
    }

    /// The segments of each leaf that touches a box.
    fn near(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = &[[Vec2; 2]]> {
        let mut index = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(index)?;
                let touches = node.min.cmple(max).all() && min.cmple(node.max).all();
                index = if touches { index + 1 } else { node.skip_to };
                if touches && node.segments[0] < node.segments[1] {
                    return Some(&self.segments[node.segments[0]..node.segments[1]]);
                }
            }
        })
    }
}

impl Collider for Segments {
    #[inline]
    fn is_near(&self, min: Vec2, max: Vec2) -> bool {
        !self.clearing.is_clear(min, max)
    }

    fn sweep(&self, from: Vec2, to: Vec2) -> Option<Contact> {
        let (way, mut first) = (to - from, None::<(f32, Vec2)>);
        for &[a, b] in self.near(from.min(to), from.max(to)).flatten() {
            let normal = (b - a).perp();
            let (before, after) = (normal.dot(from - a), normal.dot(to - a));
            // Segments that share an end work out its side alike, so nothing slips between them.
            let straddles = || way.perp_dot(a - from) * way.perp_dot(b - from) <= 0.0;
            if before != 0.0 && before.signum() * after <= 0.0 && straddles() {
                let share = before / (before - after);
                if first.is_none_or(|(nearest, _)| share < nearest) {
                    first = Some((share, normal * before.signum()));
                }
            }
        }
        first.map(|(share, normal)| Contact::new(from + way * share, normal.normalize_or_zero()))
    }
}

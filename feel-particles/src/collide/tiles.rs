//! Walls made of tiles.

use bytemuck::cast;
use feel::{Vec2, vec2};
use glam::{IVec2, ivec2};
use wide::f32x4;

use super::{Collider, Contact};

/// A grid of solid and empty tiles. All outside it is empty.
///
/// A particle that is born inside solid tiles flies out of them freely.
#[derive(Clone, Debug)]
pub struct TileGrid {
    origin: Vec2,
    tile: Vec2,
    size: IVec2,
    solid: Vec<bool>,
}

impl TileGrid {
    /// A grid whose tile (0, 0) has its corner at `origin`, and whose columns and rows count up
    /// along +x and +y. Give `tile` a negative height for rows that count along -y.
    pub fn new(
        origin: impl Into<[f32; 2]>,
        tile: impl Into<[f32; 2]>,
        [columns, rows]: [u16; 2],
        is_solid: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let (origin, tile) = (origin.into().into(), tile.into().into());
        let width = usize::from(columns);
        let solid =
            (0..width * usize::from(rows)).map(|index| is_solid(index % width, index / width));
        Self { origin, tile, size: ivec2(columns.into(), rows.into()), solid: solid.collect() }
    }

    /// Fills or empties one tile. One outside the grid is left alone.
    pub fn set(&mut self, column: usize, row: usize, solid: bool) {
        if column < self.size.x as usize && row < self.size.y as usize {
            self.solid[row * self.size.x as usize + column] = solid;
        }
    }

    #[inline]
    fn is_solid(&self, cell: IVec2) -> bool {
        let inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        inside && self.solid[cell.y as usize * self.size.x as usize + cell.x as usize]
    }

    /// Two points in tiles from the origin, and their cells. The space around the grid counts as
    /// one endless cell deep.
    #[inline(always)]
    fn locate(&self, a: Vec2, b: Vec2) -> ([Vec2; 2], [IVec2; 2]) {
        let twice = |vector: Vec2| f32x4::from([vector.x, vector.y, vector.x, vector.y]);
        let tiles = (f32x4::from([a.x, a.y, b.x, b.y]) - twice(self.origin)) / twice(self.tile);
        let within = tiles
            .simd_ge(f32x4::ZERO)
            .select(tiles.fast_min(twice(self.size.as_vec2())), -f32x4::ONE);
        (cast(tiles), cast(within.fast_trunc_int()))
    }
}

impl Collider for TileGrid {
    /// Walks the tiles along the way, as in Amanatides and Woo's algorithm.
    fn sweep(&self, from: Vec2, to: Vec2) -> Option<Contact> {
        let ([start, end], [mut cell, last]) = self.locate(from, to);
        let (way, step) = (end - start, (last - cell).signum());
        let mut was_solid = self.is_solid(cell);
        while cell != last {
            let edge = (cell + step.max(IVec2::ZERO)).as_vec2();
            let shares = (edge - start) / way;
            let axis = usize::from(cell.x == last.x || (cell.y != last.y && shares.y < shares.x));
            cell[axis] += step[axis];
            let is_solid = self.is_solid(cell);
            if is_solid && !was_solid {
                let (mut point, mut normal) = (from.lerp(to, shares[axis]), vec2(0.0, 0.0));
                point[axis] = self.origin[axis] + edge[axis] * self.tile[axis];
                normal[axis] = -step[axis] as f32 * self.tile[axis].signum();
                return Some(Contact::new(point, normal));
            }
            was_solid = is_solid;
        }
        None
    }

    #[inline]
    fn is_near(&self, min: Vec2, max: Vec2) -> bool {
        // Within one cell, nothing crosses an edge.
        let (_, [first, last]) = self.locate(min, max);
        first != last
    }
}

//! One frame's geometry, gathered so that each layer and texture is one draw.

use std::ops::Range;

use feel::{NameId, Player, Slot, Vec2, vec2};

use super::primitives::Mode;
use super::{Canvas, Glyph, Ink, Layer, Order, Quad, Shape, TextureId, Vertex, Warp};

/// What the effects look like this frame. It keeps its memory, so a warm frame allocates nothing.
///
/// In a layer, all the quads of one texture are drawn together, as are its triangles and its
/// glyphs. These groups go in the order that they were first written to.
#[derive(Default)]
pub struct DrawList {
    bins: Vec<Bin>,
    /// The last bin written to, which is nearly always the next one too.
    recent: usize,
    /// The unsorted bins in use, in order.
    used: Vec<usize>,
    by_y: Vec<(f32, Piece)>,
    behind: Vec<(Slot, Piece)>,
    warps: Vec<Warp>,
}

/// Geometry that one call can draw.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    /// The name of its layer.
    pub layer: NameId,
    /// What it samples.
    pub texture: TextureId,
    /// What it draws.
    pub geometry: Geometry<'a>,
}

/// The contents of a [`Batch`].
#[derive(Clone, Copy, Debug)]
pub enum Geometry<'a> {
    /// Rectangles.
    Quads(&'a [Quad]),
    /// Three corners for each triangle.
    Triangles(&'a [Vertex]),
    /// Letters and silhouettes.
    Glyphs(&'a [Glyph]),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Quads,
    Triangles,
    Glyphs,
}

#[derive(Clone, Copy, PartialEq)]
struct Key {
    layer: NameId,
    texture: TextureId,
    kind: Kind,
}

/// Its vectors only grow, and `len` says how much is this frame's, so that nothing is cleared.
struct Bin {
    key: Key,
    len: usize,
    quads: Vec<Quad>,
    vertices: Vec<Vertex>,
    glyphs: Vec<Glyph>,
}

struct Piece {
    /// Breaks ties, so that an unstable sort, which allocates nothing, keeps the order of writing.
    serial: usize,
    bin: usize,
    range: Range<usize>,
}

impl DrawList {
    /// Empties the list, then has each of `player`'s [sources](super::add_source) write into it.
    pub fn fill(&mut self, player: &mut Player) {
        self.bins.iter_mut().for_each(|bin| bin.len = 0);
        self.used.clear();
        self.by_y.clear();
        self.behind.clear();
        self.warps.clear();
        let mut index = 0;
        while let Some(source) = player.service::<Canvas>().and_then(|canvas| canvas.source(index))
        {
            source(player, self);
            index += 1;
        }
        let down = player.space().down();
        self.by_y.iter_mut().for_each(|(y, _)| *y *= down);
        self.by_y.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.serial.cmp(&b.1.serial)));
        self.behind.sort_unstable_by_key(|(slot, piece)| (slot.index(), piece.serial));
    }

    /// Room for `count` quads. It holds leftovers, so write every one.
    #[inline]
    pub fn quads(&mut self, layer: Layer, texture: TextureId, count: usize) -> &mut [Quad] {
        let (bin, range) = self.reserve(layer, texture, Kind::Quads, count);
        room(&mut bin.quads, range)
    }

    /// Has `write` fill up to `at_most` quads in place, and keeps as many as it says.
    #[inline]
    pub fn write_quads(
        &mut self,
        layer: Layer,
        texture: TextureId,
        at_most: usize,
        write: impl FnOnce(&mut [Quad]) -> usize,
    ) {
        let bin = self.bin(Key { layer: layer.name, texture, kind: Kind::Quads });
        let written = write(room(&mut bin.quads, bin.len..bin.len + at_most));
        self.extend_recent(layer, written.min(at_most));
    }

    /// Adds one quad.
    #[inline]
    pub fn quad(&mut self, layer: Layer, texture: TextureId, quad: Quad) {
        self.quads(layer, texture, 1)[0] = quad;
    }

    /// Adds triangles, three corners each. Flat ones can name [`TextureId::ATLAS`].
    #[inline]
    pub fn triangles(&mut self, layer: Layer, texture: TextureId, corners: &[Vertex]) {
        let corners = &corners[..corners.len() / 3 * 3];
        let (bin, range) = self.reserve(layer, texture, Kind::Triangles, corners.len());
        bin.vertices.truncate(range.start);
        bin.vertices.extend_from_slice(corners);
    }

    /// Adds a four-sided patch, from its corners in order around it.
    #[inline]
    pub fn patch(&mut self, layer: Layer, texture: TextureId, [a, b, c, d]: [Vertex; 4]) {
        self.triangles(layer, texture, &[a, b, c, a, c, d]);
    }

    /// Adds a ribbon that joins each pair of edge points to the next.
    pub fn strip(
        &mut self,
        layer: Layer,
        texture: TextureId,
        rungs: impl IntoIterator<Item = [Vertex; 2]>,
    ) {
        rungs.into_iter().reduce(|last, next| {
            self.patch(layer, texture, [last[0], last[1], next[1], next[0]]);
            next
        });
    }

    /// Adds a disc, ring or capsule.
    pub fn shape(&mut self, layer: Layer, shape: Shape) {
        let half_length = shape.reach.length();
        let along = shape.reach.try_normalize().unwrap_or(Vec2::X);
        let half_stroke = shape.stroke.map_or(-1.0, |width| width.max(0.0) / 2.0);
        let outer = shape.radius + half_stroke.max(0.0) + shape.softness / 2.0;
        let base = Vertex {
            mode: Mode::new(Mode::SHAPE, shape.blend),
            lengths: [half_length, shape.radius, half_stroke, shape.softness],
            ..Vertex::flat(shape.center, shape.color, shape.blend)
        };
        let corners =
            [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)].map(|side| {
                // The margin leaves room for the smoothed edge.
                let uv = side * (vec2(half_length, 0.0) + outer + (outer * 0.5).min(2.0));
                Vertex { position: shape.center + along.rotate(uv) * shape.scale, uv, ..base }
            });
        self.patch(layer, TextureId::ATLAS, corners);
    }

    /// Room for `count` glyphs. It holds leftovers, so write every one.
    ///
    /// An outline can cover the glyph before it. To avoid that, write a word's glyphs with a clear
    /// fill, and then again with a clear outline.
    #[inline]
    pub fn glyphs(&mut self, layer: Layer, texture: TextureId, count: usize) -> &mut [Glyph] {
        let (bin, range) = self.reserve(layer, texture, Kind::Glyphs, count);
        room(&mut bin.glyphs, range)
    }

    /// Adds one glyph. `corners` go top left, top right, bottom right and bottom left around a
    /// parallelogram, and `uv` is its top left and bottom right in the texture.
    #[inline]
    pub fn glyph(
        &mut self,
        layer: Layer,
        texture: TextureId,
        corners: [Vec2; 4],
        uv: [Vec2; 2],
        ink: &Ink,
    ) {
        let [origin, right, _, below] = corners;
        let sides = [right - origin, below - origin];
        self.glyphs(layer, texture, 1)[0] = Glyph { origin, sides, uv, ..ink.glyph() };
    }

    /// Asks for the background to be warped.
    pub fn warp(&mut self, warp: Warp) {
        if warp.strength != 0.0 && warp.radius > 0.0 {
            self.warps.push(warp);
        }
    }

    /// The requests to warp the background.
    pub fn warps(&self) -> &[Warp] {
        &self.warps
    }

    /// The batches of every layer but the sorted one, in the order to draw them within a layer.
    pub fn unsorted(&self) -> impl Iterator<Item = Batch<'_>> {
        self.used.iter().map(|&bin| self.batch(bin, 0..self.bins[bin].len))
    }

    /// The item at `index` among those sorted by y, with how far down the screen it stands.
    #[inline]
    pub fn sorted(&self, index: usize) -> Option<(f32, Batch<'_>)> {
        self.by_y
            .get(index)
            .map(|(depth, piece)| (*depth, self.batch(piece.bin, piece.range.clone())))
    }

    /// The items that go just behind a sprite, with its target, in the order of the slots.
    pub fn all_behind(&self) -> impl Iterator<Item = (Slot, Batch<'_>)> {
        self.behind_from(0)
    }

    /// The items that go just behind `slot`'s sprite.
    #[inline]
    pub fn behind(&self, slot: Slot) -> impl Iterator<Item = Batch<'_>> {
        let first = self.behind.partition_point(|(other, _)| other.index() < slot.index());
        let same_index =
            self.behind_from(first).take_while(move |(other, _)| other.index() == slot.index());
        same_index.filter(move |(other, _)| *other == slot).map(|(_, batch)| batch)
    }

    /// Whether any item goes among the sprites.
    #[inline]
    #[cfg(feature = "macroquad")]
    pub(crate) fn has_sorted(&self) -> bool {
        !self.by_y.is_empty() || !self.behind.is_empty()
    }

    /// The memory that this frame's geometry takes.
    #[cfg(feature = "macroquad")]
    pub(crate) fn bytes(&self) -> usize {
        let each = |kind| match kind {
            Kind::Quads => size_of::<Quad>(),
            Kind::Triangles => size_of::<Vertex>(),
            Kind::Glyphs => size_of::<Glyph>(),
        };
        self.bins.iter().map(|bin| bin.len * each(bin.key.kind)).sum()
    }

    /// Every batch.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        let by_y = (0..).map_while(|index| self.sorted(index)).map(|(_, batch)| batch);
        self.unsorted().chain(by_y).chain(self.all_behind().map(|(_, batch)| batch))
    }

    /// Frees the memory kept for textures that are gone. Call it just before [`fill`](Self::fill).
    #[cfg(feature = "macroquad")]
    pub(crate) fn retain_textures(&mut self, keep: impl Fn(TextureId) -> bool) {
        self.bins.retain(|bin| keep(bin.key.texture));
        self.used.clear();
        self.by_y.clear();
        self.behind.clear();
    }

    fn behind_from(&self, first: usize) -> impl Iterator<Item = (Slot, Batch<'_>)> {
        self.behind[first..]
            .iter()
            .map(|(slot, piece)| (*slot, self.batch(piece.bin, piece.range.clone())))
    }

    fn batch(&self, bin: usize, range: Range<usize>) -> Batch<'_> {
        let Bin { key, quads, vertices, glyphs, .. } = &self.bins[bin];
        let geometry = match key.kind {
            Kind::Quads => Geometry::Quads(&quads[range]),
            Kind::Triangles => Geometry::Triangles(&vertices[range]),
            Kind::Glyphs => Geometry::Glyphs(&glyphs[range]),
        };
        Batch { layer: key.layer, texture: key.texture, geometry }
    }

    #[inline(always)]
    fn reserve(
        &mut self,
        layer: Layer,
        texture: TextureId,
        kind: Kind,
        count: usize,
    ) -> (&mut Bin, Range<usize>) {
        self.bin(Key { layer: layer.name, texture, kind });
        self.extend_recent(layer, count)
    }

    /// The bin for `key`, which becomes the recent one.
    #[inline(always)]
    fn bin(&mut self, key: Key) -> &mut Bin {
        if self.bins.get(self.recent).is_none_or(|bin| bin.key != key) {
            self.recent = self.find_or_add(key);
        }
        &mut self.bins[self.recent]
    }

    #[inline(never)]
    fn find_or_add(&mut self, key: Key) -> usize {
        self.bins.iter().position(|bin| bin.key == key).unwrap_or_else(|| {
            let (quads, vertices, glyphs) = Default::default();
            self.bins.push(Bin { key, len: 0, quads, vertices, glyphs });
            self.bins.len() - 1
        })
    }

    #[inline(always)]
    fn extend_recent(&mut self, layer: Layer, count: usize) -> (&mut Bin, Range<usize>) {
        let start = self.bins[self.recent].len;
        let range = start..start + count;
        if count > 0 && layer.is_sorted() {
            let serial = self.by_y.len() + self.behind.len();
            let piece = Piece { serial, bin: self.recent, range: range.clone() };
            match layer.order {
                Order::Y(y) => add_piece(&mut self.by_y, y, piece),
                Order::Behind(slot) => add_piece(&mut self.behind, slot, piece),
            }
        } else if count > 0 && start == 0 {
            self.used.push(self.recent);
        }
        let bin = &mut self.bins[self.recent];
        bin.len = range.end;
        (bin, range)
    }
}

/// `range` of `items`, which grow to hold it.
#[inline(always)]
fn room<T: Clone + Default>(items: &mut Vec<T>, range: Range<usize>) -> &mut [T] {
    if items.len() < range.end {
        items.resize(range.end, T::default());
    }
    &mut items[range]
}

/// Joins `piece` to the last one if it carries on from it.
fn add_piece<K: PartialEq>(pieces: &mut Vec<(K, Piece)>, key: K, piece: Piece) {
    match pieces.last_mut() {
        Some((last_key, last))
            if *last_key == key && last.bin == piece.bin && last.range.end == piece.range.start =>
        {
            last.range.end = piece.range.end;
        }
        _ => pieces.push((key, piece)),
    }
}

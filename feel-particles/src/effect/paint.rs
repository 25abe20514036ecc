//! Turning particles into quads.
//!
//! A plain type takes one pass. Any other is worked out chunk by chunk on a scratch sheet, with a
//! pass for each feature that it uses.

use std::f32::consts::TAU;

use bytemuck::{Zeroable, cast};
use feel::{Rgba, Vec2, vec2};
use feel_render::draw::{Canvas, DrawList, Frame, Quad};
use wide::{f32x4, u32x4, u64x2};

use super::lag::Drift;
use super::pictures::{Album, Picture};
use super::{Effect, Setting};
use crate::ParticleMode;
use crate::design::{AGES, Appearance, Species};
use crate::lanes::{Draw, LANES, Seeds, Span, Vectors, all, angle, bits, indices, sine};
use crate::store::{BLOCKS, CHUNK, Extra, Group, Motion, Store, Traits, blocks_in_use};

/// The height of something that lies on the floor, against its width.
const FORESHORTENING: f32 = 0.5;

/// Scratch memory for one frame's painting.
pub struct Easel {
    album: Album,
    sheet: Box<Sheet>,
}

/// One chunk's quads, by column.
#[derive(Clone, Copy, Zeroable)]
struct Sheet {
    age: [f32x4; BLOCKS],
    share: [f32x4; BLOCKS],
    center: [Vectors; BLOCKS],
    size: [Vectors; BLOCKS],
    rotation: [f32x4; BLOCKS],
    color: [u32x4; BLOCKS],
    picture: [[usize; LANES]; BLOCKS],
}

/// How one type of one effect is painted in this frame.
struct Brush<'a> {
    species: &'a Species,
    pictures: &'a [Picture],
    one_shape: bool,
    time: f32,
    drift: Drift,
    unit: Vec2,
    anchor: Vec2,
    tint: Rgba,
    hue: Rgba,
    /// The size of a pixel of art, if quads keep to whole ones.
    snap: Option<f32>,
    /// Whether it has none of the features that [`Brush::embellish`] adds.
    is_plain: bool,
}

impl Easel {
    pub fn new() -> Self {
        Self { album: Album::new(), sheet: Box::new(Sheet::zeroed()) }
    }

    /// Forgets the last frame's images, which may have been replaced since.
    pub fn begin(&mut self) {
        self.album.clear();
    }
}

impl Effect {
    /// Writes its particles, type by type and oldest first. `snap` is the world's pixel, if any.
    pub fn paint(
        &self,
        store: &Store,
        canvas: &Canvas,
        snap: Option<f32>,
        easel: &mut Easel,
        list: &mut DrawList,
    ) {
        for (kind, (group, species)) in self.groups.iter().zip(&self.design.types).enumerate() {
            if group.live == 0 {
                continue;
            }
            let ((pictures, likeness), sheet) =
                (easel.album.of(species, canvas), &mut *easel.sheet);
            let mut tint = self.setting.tint;
            tint.0[3] *= self.fade(kind);
            let snap = snap.filter(|_| !species.on_screen);
            let brush = Brush {
                species,
                pictures,
                one_shape: likeness.one_shape,
                time: self.time(),
                drift: self.drift(kind),
                unit: self.setting.unit_of(species),
                anchor: self.anchor(),
                tint,
                hue: self.setting.hue,
                snap,
                is_plain: species.is_plain
                    && pictures.len() == 1
                    && tint == Rgba::WHITE
                    && self.setting.hue.0[3] == 0.0
                    && snap.is_none(),
            };
            if !likeness.one_texture || species.layer.is_sorted() {
                store
                    .chunks(group)
                    .for_each(|(chunk, live)| brush.paint_singly(store, chunk, live, sheet, list));
                continue;
            }
            let count = group.live as usize;
            list.write_quads(species.layer, pictures[0].texture, count + LANES, |out| {
                match brush.is_plain {
                    true if species.align => brush.paint_plain::<true>(store, group, out),
                    true => brush.paint_plain::<false>(store, group, out),
                    false => {
                        _ = store.chunks(group).fold(0, |written, (chunk, live)| {
                            written + brush.paint(store, chunk, live, sheet, &mut out[written..])
                        })
                    }
                }
                count
            });
        }
    }
}

/// For each mask of live lanes: where each lane goes among those that are kept, and their number.
const PACKING: [[u8; LANES + 1]; 16] = {
    let mut packing = [[0; LANES + 1]; 16];
    let mut entry = 0;
    while entry < 16 * (LANES + 1) {
        let (mask, lane) = (entry / (LANES + 1), entry % (LANES + 1));
        packing[mask][lane] = (mask & ((1 << lane) - 1)).count_ones() as u8;
        entry += 1;
    }
    packing
};

/// Four quads, by column.
struct Columns {
    center: Vectors,
    size: Vectors,
    rotation: f32x4,
    color: u32x4,
    frames: [[Frame; 2]; 2],
}

impl Columns {
    /// Writes the live lanes to the front of `out`, and gives their number. There is no branch: a
    /// dead lane is written too, and then written over, so `out` needs room for four.
    #[inline(always)]
    fn write(self, lanes: u32, out: &mut [Quad]) -> usize {
        let Self { center, size, rotation, color, frames } = self;
        let out: &mut [[[u32; 4]; 2]] = bytemuck::cast_slice_mut(&mut out[..LANES]);
        let heads = f32x4::transpose([center.x, center.y, size.x, size.y]);
        let rotation = rotation.to_bits();
        let [low, high]: [u64x2; 2] =
            [cast(rotation.interleave_low(color)), cast(rotation.interleave_high(color))];
        let [first, second]: [u64x2; 2] = cast(frames);
        let tails = [
            low.interleave_low(first),
            low.interleave_high(first),
            high.interleave_low(second),
            high.interleave_high(second),
        ];
        let places = &PACKING[lanes as usize % 16];
        for lane in 0..LANES {
            out[usize::from(places[lane]) % LANES] = [cast(heads[lane]), cast(tails[lane])];
        }
        places[LANES].into()
    }
}

impl Brush<'_> {
    /// For particles that differ in texture, or in their place among the sprites.
    #[inline(never)]
    fn paint_singly(
        &self,
        store: &Store,
        chunk: usize,
        live: u32,
        sheet: &mut Sheet,
        list: &mut DrawList,
    ) {
        let mut quads = [Quad::default(); CHUNK + LANES];
        self.paint(store, chunk, live, sheet, &mut quads);
        for (place, quad) in bits(live).zip(quads) {
            let (block, lane) = (place / LANES, place % LANES);
            let foot =
                self.drift.carry(store.motion[chunk][block]).position.get(lane).y + self.anchor.y;
            let picture = if self.pictures.len() > 1 { sheet.picture[block][lane] } else { 0 };
            list.quad(self.species.layer.at(foot), self.pictures[picture].texture, quad);
        }
    }

    /// Writes a whole group in one pass.
    #[inline(always)]
    fn paint_plain<const ALIGNED: bool>(&self, store: &Store, group: &Group, out: &mut [Quad]) {
        let Picture { frame, shape, .. } = self.pictures[0];
        let (reach, shift) =
            (self.drift.span.reach, self.drift.push[0] + Vectors::all(self.anchor));
        let (looks, time, shape, mut written) =
            (&*self.species.looks, all(self.time), Vectors::all(shape), 0);
        for (chunk, live) in store.chunks(group) {
            let (motion, traits) = (&store.motion[chunk], &store.traits[chunk]);
            for block in blocks_in_use(live) {
                let (motion, traits) = (&motion[block % BLOCKS], &traits[block % BLOCKS]);
                let age = time - motion.born;
                let (scale, color) = look_up(looks, age * motion.pace);
                let mut center = motion.position + motion.velocity * reach + shift;
                let mut size = shape * (traits.size * scale);
                let mut rotation = traits.rotation + traits.spin * age;
                if ALIGNED {
                    let velocity = self.drift.carry(*motion).velocity;
                    self.align(velocity, age, &mut center, &mut size.x, &mut rotation);
                }
                let columns = Columns { center, size, rotation, color, frames: [[frame; 2]; 2] };
                written += columns.write(live >> (block * LANES), &mut out[written..]);
            }
        }
    }

    /// Writes a chunk's live particles to the front of `out`, and gives their number.
    #[inline(never)]
    fn paint(
        &self,
        store: &Store,
        chunk: usize,
        live: u32,
        sheet: &mut Sheet,
        out: &mut [Quad],
    ) -> usize {
        let (blocks, first) = (0..blocks_in_use(live).end.min(BLOCKS), self.pictures[0]);
        let shape = if self.one_shape { first.shape } else { Vec2::ONE };
        self.embellish(
            &store.motion[chunk][blocks.clone()],
            &store.traits[chunk],
            &store.extra[chunk],
            shape,
            sheet,
        );
        blocks.fold(0, |written, block| {
            let frame = |lane: usize| self.pictures[sheet.picture[block][lane]].frame;
            let frames = match self.pictures.len() {
                1 => [[first.frame; 2]; 2],
                _ => [[frame(0), frame(1)], [frame(2), frame(3)]],
            };
            let (center, size) = (sheet.center[block], sheet.size[block]);
            let columns = Columns {
                center,
                size,
                rotation: sheet.rotation[block],
                color: sheet.color[block],
                frames,
            };
            written + columns.write(live >> (block * LANES), &mut out[written..])
        })
    }

    #[inline(always)]
    fn embellish(
        &self,
        motion: &[Motion],
        traits: &[Traits; BLOCKS],
        extra: &[Extra; BLOCKS],
        shape: Vec2,
        sheet: &mut Sheet,
    ) {
        let (species, given) = (self.species, &self.species.given);
        let blocks = 0..motion.len().min(BLOCKS);
        let down = all(self.unit.y.signum());
        for block in blocks.clone() {
            let Motion { position: mut center, born, pace, .. } = self.drift.carry(motion[block]);
            let Traits { mut size, seeds, rotation, spin } = traits[block];
            let age = all(self.time) - born;
            let share = age * pace;
            let (scale, color) = look_up(&species.looks, share);
            sheet.color[block] = color;
            if let Some(end) = given.end_size {
                size += (seeds.within(Draw::EndSize, end) * all(self.unit.x) - size) * share;
            }
            let spun =
                if given.spin_drag == 0.0 { age } else { Span::new(given.spin_drag, age).reach };
            if given.height.is_some() {
                center.y -= extra[block].height * down;
            }
            (sheet.age[block], sheet.share[block]) = (age, share);
            sheet.rotation[block] = rotation + spin * spun;
            sheet.center[block] = center + Vectors::all(self.anchor);
            sheet.size[block] = Vectors::all(shape) * (size * scale);
        }
        if self.pictures.len() > 1 {
            blocks
                .clone()
                .for_each(|block| self.choose_pictures(traits[block].seeds, sheet, block));
        }
        self.displace(&traits[blocks.clone()], sheet);
        if species.align {
            for block in blocks.clone() {
                let mut velocity = self.drift.carry(motion[block]).velocity;
                if given.height.is_some() {
                    velocity.y -= extra[block].rise * down;
                }
                let (center, length) = (&mut sheet.center[block], &mut sheet.size[block].x);
                self.align(velocity, sheet.age[block], center, length, &mut sheet.rotation[block]);
            }
        }
        if matches!(given.mode, ParticleMode::Axis | ParticleMode::Floor) {
            blocks.clone().for_each(|block| {
                face(given.mode, &mut sheet.size[block], &mut sheet.rotation[block])
            });
        }
        if self.tint != Rgba::WHITE || species.is_dyed {
            for block in blocks.clone() {
                sheet.color[block] = dye(
                    species,
                    self.tint,
                    traits[block].seeds,
                    sheet.share[block],
                    sheet.color[block],
                );
            }
        }
        if self.hue.0[3] > 0.0 {
            blocks
                .clone()
                .for_each(|block| sheet.color[block] = recolored(sheet.color[block], self.hue));
        }
        if let Some(pixel) = self.snap {
            for (center, size) in sheet.center.iter_mut().zip(&mut sheet.size).take(blocks.end) {
                (center.x, size.x) = snapped(center.x, size.x, pixel);
                (center.y, size.y) = snapped(center.y, size.y, pixel);
            }
        }
    }

    /// Turns quads along their velocities, and stretches them backwards, though no further than
    /// their particles have come.
    #[inline(always)]
    fn align(
        &self,
        velocity: Vectors,
        age: f32x4,
        center: &mut Vectors,
        length: &mut f32x4,
        rotation: &mut f32x4,
    ) {
        let Species { stretch, head_start, .. } = *self.species;
        let streak = velocity * (age + all(head_start)).fast_min(all(stretch));
        *rotation += angle(velocity);
        *length += streak.length();
        *center = *center - streak * all(0.5);
    }

    /// Adds the sways and the orbit.
    #[inline(always)]
    fn displace(&self, traits: &[Traits], sheet: &mut Sheet) {
        let given = &self.species.given;
        for (index, sway) in given.sways.iter().enumerate() {
            let axis = Vectors::all(sway.axis * self.unit);
            for ((traits, age), center) in traits.iter().zip(sheet.age).zip(&mut sheet.center) {
                let seeds = traits.seeds.branch(index);
                let phase = seeds.within(Draw::Phase, sway.phase) * all(1.0 / TAU);
                let swing = sine(seeds.within(Draw::Frequency, sway.frequency) * age + phase);
                *center = *center + axis * (swing * seeds.within(Draw::Amplitude, sway.amplitude));
            }
        }
        let Some(orbit) = &given.orbit else { return };
        let flat = if given.mode == ParticleMode::Floor { FORESHORTENING } else { 1.0 };
        for (block, &Traits { seeds, .. }) in traits.iter().enumerate() {
            let mut radius = seeds.within(Draw::Radius, orbit.radius);
            if let Some(end) = orbit.end_radius {
                radius += (seeds.within(Draw::EndRadius, end) - radius) * sheet.share[block];
            }
            let turned = seeds.within(Draw::OrbitSpeed, orbit.speed) * sheet.age[block];
            let way = Vectors::heading(seeds.within(Draw::OrbitAngle, orbit.angle) + turned);
            sheet.center[block] =
                sheet.center[block] + way * radius * (self.unit * vec2(1.0, flat));
        }
    }

    #[inline(always)]
    fn choose_pictures(&self, seeds: Seeds, sheet: &mut Sheet, block: usize) {
        let picked = match &self.species.given.frames {
            None => seeds.below(Draw::Picture, self.pictures.len()),
            Some(frames) => {
                let count = frames.in_use().len();
                let images = seeds.below(Draw::Picture, self.species.images.len());
                let shown = match frames.rate {
                    Some(rate) => indices(sheet.age[block] * all(rate), usize::MAX),
                    None => indices(sheet.share[block] * all(count as f32), count),
                };
                let starts =
                    if frames.random_start { seeds.below(Draw::Frame, count) } else { [0; LANES] };
                std::array::from_fn(|lane| {
                    images[lane] * count + shown[lane].wrapping_add(starts[lane]) % count
                })
            }
        };
        sheet.picture[block] = picked;
        if !self.one_shape {
            for (lane, picture) in picked.into_iter().enumerate() {
                let size = &mut sheet.size[block];
                size.set(lane, size.get(lane) * self.pictures[picture].shape);
            }
        }
    }
}

/// The scales and colours at these shares of the life.
#[inline(always)]
fn look_up(looks: &[Appearance; AGES], share: f32x4) -> (f32x4, u32x4) {
    let [a, b, c, d] = (share * all((AGES - 1) as f32)).fast_round_int().to_array();
    // A live particle's index is in range, but a hole can hold anything.
    let pair = |a: i32, b: i32| -> u32x4 {
        cast(u64x2::from([
            cast::<_, u64>(looks[a as usize % AGES]),
            cast(looks[b as usize % AGES]),
        ]))
    };
    let (even, odd) = (pair(a, c), pair(b, d));
    let [low, high]: [u64x2; 2] = [cast(even.interleave_low(odd)), cast(even.interleave_high(odd))];
    (cast(low.interleave_low(high)), cast(low.interleave_high(high)))
}

/// Shows quads that stand upright or lie flat as the camera would see them.
#[inline(always)]
fn face(mode: ParticleMode, size: &mut Vectors, rotation: &mut f32x4) {
    let along = Vectors::heading(*rotation);
    if mode == ParticleMode::Axis {
        (size.x, *rotation) = (size.x * along.x, all(0.0));
        return;
    }
    // Flattened, a turned rectangle is skewed. This is the rectangle of the same ellipse.
    let flat = vec2(1.0, FORESHORTENING);
    let (width, height) =
        (along * size.x * flat, Vectors { x: -along.y, y: along.x } * size.y * flat);
    let spread = Vectors {
        x: width.x * width.x + height.x * height.x - width.y * width.y - height.y * height.y,
        y: (width.x * width.y + height.x * height.y) * all(2.0),
    };
    let (total, excess) = (width.dot(width) + height.dot(height), spread.length());
    *rotation = angle(spread) * all(0.5);
    *size = Vectors {
        x: ((total + excess) * all(0.5)).sqrt(),
        y: ((total - excess).abs() * all(0.5)).sqrt(),
    };
}

/// A middle and a length that cover whole pixels, and at least one.
#[inline(always)]
fn snapped(middle: f32x4, length: f32x4, pixel: f32) -> (f32x4, f32x4) {
    let whole = |length: f32x4| (length * all(pixel.recip())).round_ties_even() * all(pixel);
    let length = length
        .simd_eq(all(0.0))
        .select(length, whole(length.abs()).fast_max(all(pixel)).copysign(length));
    (whole(middle - length * all(0.5)) + length * all(0.5), length)
}

/// Applies variance, the palette and the tint to four packed colours.
#[inline(always)]
fn dye(species: &Species, tint: Rgba, seeds: Seeds, share: f32x4, colors: u32x4) -> u32x4 {
    let given = &species.given;
    let mut factors = [all(1.0); 4];
    if !given.palette.is_empty() {
        let picked = seeds.below(Draw::Palette, given.palette.len());
        factors = f32x4::transpose(picked.map(|index| given.palette[index].0.into()));
    }
    let mut dyed = u32x4::splat(0);
    for (part, factor) in factors.into_iter().enumerate() {
        let shift = u32::from_le(0xff << (8 * part)).trailing_zeros();
        let mut level = f32x4::from_i32x4(((colors >> shift) & u32x4::splat(0xff)).cast_signed());
        if given.color_variance.is_some() || given.end_color_variance.is_some() {
            let seeds = seeds.branch(!part);
            let stray = |variance: Rgba, draw| seeds.signed(draw) * all(variance.0[part] * 255.0);
            let start =
                given.color_variance.map_or(all(0.0), |variance| stray(variance, Draw::Stray));
            let end =
                given.end_color_variance.map_or(start, |variance| stray(variance, Draw::EndStray));
            level += start + (end - start) * share;
        }
        let level = level.fast_max(all(0.0)).fast_min(all(255.0)) * factor * all(tint.0[part]);
        dyed |= level.fast_round_int().cast_unsigned() << shift;
    }
    dyed
}

/// Four packed colours with `hue` in place of their own, keeping their shares of white and black.
#[inline(never)]
fn recolored(colors: u32x4, hue: Rgba) -> u32x4 {
    let shifts = [0, 1, 2].map(|part| u32::from_le(0xff << (8 * part)).trailing_zeros());
    let levels = shifts
        .map(|shift| f32x4::from_i32x4(((colors >> shift) & u32x4::splat(0xff)).cast_signed()));
    let [red, green, blue] = levels;
    let (most, least) = (red.fast_max(green).fast_max(blue), red.fast_min(green).fast_min(blue));
    let mut recolored = colors & u32x4::splat(u32::from_ne_bytes([0, 0, 0, 0xff]));
    for part in 0..3 {
        let wanted = least + (most - least) * all(hue.0[part].min(1.0));
        let level = levels[part] + (wanted - levels[part]) * all(hue.0[3]);
        recolored |= level.fast_round_int().cast_unsigned() << shifts[part];
    }
    recolored
}

/// One particle's colour at birth, but opaque.
pub(super) fn own_color(species: &Species, setting: &Setting, seeds: Seeds, lane: usize) -> Rgba {
    let colors = u32x4::splat(cast(species.looks[0].color));
    let dyed = dye(species, setting.tint, seeds, all(0.0), colors);
    let [red, green, blue, _] = recolored(dyed, setting.hue).as_array()[lane].to_ne_bytes();
    Rgba([red, green, blue, 0xff].map(|part| f32::from(part) / 255.0))
}

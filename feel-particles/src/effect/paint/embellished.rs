//! Painting a type that has more than a plain one does.
//!
//! It is worked out chunk by chunk on a scratch sheet, with a pass for each feature that it uses.

use std::f32::consts::TAU;

use bytemuck::Zeroable;
use feel::{Rgba, Vec2, vec2};
use feel_render::draw::{DrawList, Quad};
use wide::{f32x4, u32x4};

use super::color::{dye, recolored};
use super::columns::{Columns, ROOM, align, entries_at, look_up, room_after};
use crate::ParticleMode;
use crate::design::Species;
use crate::effect::Effect;
use crate::effect::lag::Drift;
use crate::effect::pictures::{Likeness, Picture};
use crate::lanes::{Draw, LANES, Seeds, Span, Vectors, all, angle, bits, indices, sine};
use crate::store::{BLOCKS, Extra, Life, Motion, Store, Traits, blocks_in_use};

/// The height of something that lies on the floor, against its width.
const FORESHORTENING: f32 = 0.5;

/// One chunk's quads, by column.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Sheet {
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
}

impl Effect {
    /// Writes one type's particles. `snap` is the size of a pixel of art, if they keep to whole ones.
    #[inline(never)]
    pub(super) fn paint_embellished(
        &self,
        store: &Store,
        kind: usize,
        (pictures, likeness): (&[Picture], Likeness),
        snap: Option<f32>,
        sheet: &mut Sheet,
        list: &mut DrawList,
    ) {
        let (group, species) = (&self.groups[kind], &self.design.types[kind]);
        let mut tint = self.setting.tint;
        tint.0[3] *= self.fade(kind);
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
        };
        let (chunks, count) = (store.chunks(group), group.live as usize);
        if !likeness.one_texture || species.layer.is_sorted() {
            return chunks
                .for_each(|(chunk, live)| brush.paint_singly(store, chunk, live, sheet, list));
        }
        list.write_quads(species.layer, pictures[0].texture, count + ROOM, |out| {
            chunks.fold(0, |written, (chunk, live)| {
                written + brush.paint(store, chunk, live, sheet, room_after(out, written))
            })
        });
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
        let mut quads = [Quad::default(); ROOM];
        self.paint(store, chunk, live, sheet, &mut quads);
        for (place, quad) in bits(live).zip(quads) {
            let (block, lane) = (place / LANES, place % LANES);
            let foot =
                self.drift.carry(store.motion[chunk][block]).position.get(lane).y + self.anchor.y;
            let picture = if self.pictures.len() > 1 { sheet.picture[block][lane] } else { 0 };
            list.quad(self.species.layer.at(foot), self.pictures[picture].texture, quad);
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
        out: &mut [Quad; ROOM],
    ) -> usize {
        let (blocks, first) = (blocks_in_use(live), self.pictures[0]);
        let shape = if self.one_shape { first.shape } else { Vec2::ONE };
        self.embellish(
            &store.motion[chunk][blocks.clone()],
            &store.life[chunk],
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
            columns.write(live >> (block * LANES), out, written)
        })
    }

    #[inline(always)]
    fn embellish(
        &self,
        motion: &[Motion],
        life: &[Life; BLOCKS],
        traits: &[Traits; BLOCKS],
        extra: &[Extra; BLOCKS],
        shape: Vec2,
        sheet: &mut Sheet,
    ) {
        let (species, given) = (self.species, &self.species.given);
        let blocks = 0..motion.len().min(BLOCKS);
        let (down, entries) = (all(self.unit.y.signum()), entries_at(life, all(self.time)));
        for block in blocks.clone() {
            let mut center = self.drift.carry(motion[block]).position;
            let Life { born, pace } = life[block];
            let Traits { mut size, seeds, rotation, spin } = traits[block];
            let age = all(self.time) - born;
            let share = age * pace;
            let (scale, color) = look_up(&species.looks, &entries[block]);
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
                align(
                    species,
                    velocity,
                    sheet.age[block],
                    center,
                    length,
                    &mut sheet.rotation[block],
                );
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

//! Turning particles into quads. A plain type takes one pass.

mod color;
mod columns;
mod embellished;

use bytemuck::Zeroable;
use feel::prefetch;
use feel_render::draw::{Canvas, DrawList, Quad};
use wide::f32x4;

pub(super) use color::own_color;

use super::Effect;
use super::pictures::{Album, Picture};
use crate::lanes::{LANES, Vectors, all};
use crate::store::{BLOCKS, READ_AHEAD, Store, live_blocks};
use columns::{Columns, ROOM, align, entries_at, look_up, room_after};
use embellished::Sheet;

/// Scratch memory for one frame's painting.
pub struct Easel {
    album: Album,
    sheet: Box<Sheet>,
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
    #[inline(always)]
    pub fn paint(
        &self,
        store: &Store,
        canvas: &Canvas,
        snap: Option<f32>,
        easel: &mut Easel,
        list: &mut DrawList,
    ) {
        let is_untinted = f32x4::from(self.setting.tint.0).simd_eq(all(1.0)).all()
            && self.setting.hue.0[3] == 0.0;
        for (kind, (group, species)) in self.groups.iter().zip(&self.design.types).enumerate() {
            if group.live == 0 {
                continue;
            }
            let (pictures, likeness) = easel.album.of(species, canvas);
            let snap = snap.filter(|_| !species.on_screen);
            match pictures {
                [picture]
                    if species.is_plain && is_untinted && snap.is_none() && !self.is_fading() =>
                {
                    let room = group.live as usize + ROOM;
                    list.write_quads(species.layer, picture.texture, room, |out| {
                        match species.align {
                            true => self.paint_plain::<true>(store, kind, picture, out),
                            false => self.paint_plain::<false>(store, kind, picture, out),
                        }
                        group.live as usize
                    });
                }
                _ => {
                    let sheet = &mut easel.sheet;
                    self.paint_embellished(store, kind, (pictures, likeness), snap, sheet, list)
                }
            }
        }
    }

    #[inline(never)]
    fn paint_plain<const ALIGNED: bool>(
        &self,
        store: &Store,
        kind: usize,
        &Picture { frame, shape, .. }: &Picture,
        out: &mut [Quad],
    ) {
        let (species, drift) = (&self.design.types[kind], self.drift(kind));
        let shift = drift.push[0] + Vectors::all(self.anchor());
        let (looks, time, shape) = (&*species.looks, all(self.time()), Vectors::all(shape));
        let mut total = 0;
        for (chunk, live) in store.chunks(&self.groups[kind]) {
            let (motion, life, traits) =
                (&store.motion[chunk], &store.life[chunk], &store.traits[chunk]);
            let entries = entries_at(life, time);
            let (out, mut written) = (room_after(out, total), 0);
            prefetch::ahead(life, READ_AHEAD);
            for block in live_blocks(live) {
                let (motion, life, traits) = (&motion[block], &life[block], &traits[block]);
                prefetch::ahead(motion, READ_AHEAD * BLOCKS as isize);
                prefetch::ahead(traits, READ_AHEAD * BLOCKS as isize);
                let age = time - life.born;
                let (scale, color) = look_up(looks, &entries[block]);
                let mut center = motion.position + motion.velocity * drift.span.reach + shift;
                let mut size = shape * (traits.size * scale);
                let mut rotation = traits.rotation + traits.spin * age;
                if ALIGNED {
                    let velocity = drift.carry(*motion).velocity;
                    align(species, velocity, age, &mut center, &mut size.x, &mut rotation);
                }
                let columns = Columns { center, size, rotation, color, frames: [[frame; 2]; 2] };
                written = columns.write(live >> (block * LANES), out, written);
            }
            total += written;
        }
    }
}

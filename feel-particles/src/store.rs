//! The memory of all particles: chunks of 32 from one pool, chained into groups.
//!
//! A group keeps its particles in order of birth. A dead one leaves a hole, and the holes are
//! closed up only once there are many, so deaths are cheap and never reorder the living.

use bytemuck::{Pod, Zeroable};
use wide::f32x4;

use crate::lanes::{LANES, Seeds, Vectors, all, bits};
use crate::vacancies::Vacancies;

pub const BLOCKS: usize = 8;
pub const CHUNK: usize = BLOCKS * LANES;

/// How many chunks ahead a loop fetches. They are taken in turn, so the next are usually beside.
pub const READ_AHEAD: isize = 4;

const NONE: u32 = u32::MAX;

/// Where they are, and how they move.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Motion {
    pub position: Vectors,
    pub velocity: Vectors,
}

/// When they live, which is all that most updates read.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Life {
    /// Seconds after its effect's epoch.
    pub born: f32x4,
    /// One over its life.
    pub pace: f32x4,
}

impl Life {
    /// A mask of those whose lives are not over at `time`.
    #[inline(always)]
    pub fn lasts_at(&self, time: f32x4) -> f32x4 {
        ((time - self.born) * self.pace).simd_lt(all(1.0))
    }
}

/// What is fixed at birth.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Traits {
    pub size: f32x4,
    pub rotation: f32x4,
    pub spin: f32x4,
    pub seeds: Seeds,
}

/// What only some types use.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Extra {
    pub height: f32x4,
    pub rise: f32x4,
    /// Where the emitter was at its birth.
    pub origin: Vectors,
}

/// Four particles.
pub struct Block<'a> {
    pub motion: &'a mut Motion,
    pub life: &'a mut Life,
    pub traits: &'a mut Traits,
    pub extra: &'a mut Extra,
}

#[derive(Clone, Copy)]
struct Link {
    next: u32,
    /// A bit for each particle that is alive.
    live: u32,
}

/// The particles of one type in one effect.
#[derive(Clone, Copy)]
pub struct Group {
    first: u32,
    last: u32,
    /// Places in use, holes included. Only the last chunk can have any left.
    places: u32,
    pub live: u32,
}

impl Group {
    pub const EMPTY: Self = Self { first: NONE, last: NONE, places: 0, live: 0 };
}

pub struct Store {
    pub motion: Vec<[Motion; BLOCKS]>,
    pub life: Vec<[Life; BLOCKS]>,
    pub traits: Vec<[Traits; BLOCKS]>,
    pub extra: Vec<[Extra; BLOCKS]>,
    links: Vec<Link>,
    vacancies: Vacancies,
    pub live: usize,
}

impl Store {
    /// The memory is reserved now, and first touched when it is needed.
    pub fn new(most_chunks: usize) -> Self {
        Self {
            motion: Vec::with_capacity(most_chunks),
            life: Vec::with_capacity(most_chunks),
            traits: Vec::with_capacity(most_chunks),
            extra: Vec::with_capacity(most_chunks),
            links: Vec::with_capacity(most_chunks),
            vacancies: Vacancies::new(most_chunks),
            live: 0,
        }
    }

    #[inline(always)]
    pub fn block(&mut self, chunk: usize, block: usize) -> Block<'_> {
        Block {
            motion: &mut self.motion[chunk][block],
            life: &mut self.life[chunk][block],
            traits: &mut self.traits[chunk][block],
            extra: &mut self.extra[chunk][block],
        }
    }

    /// Each of a group's chunks, with the bits of its live particles.
    #[inline(always)]
    pub fn chunks(&self, group: &Group) -> impl Iterator<Item = (usize, u32)> {
        let mut next = group.first as usize;
        std::iter::from_fn(move || {
            let link = self.links.get(next)?;
            Some((std::mem::replace(&mut next, link.next as usize), link.live))
        })
    }

    /// Runs `visit` on each chunk and its live bits. It gives back the bits that stay alive.
    #[inline(always)]
    pub fn retain(
        &mut self,
        group: &mut Group,
        mut visit: impl FnMut(&mut Self, usize, u32) -> u32,
    ) {
        self.retain_while(group, |store, chunk, live| Some(visit(store, chunk, live)));
    }

    /// As [`retain`](Self::retain), until `visit` gives `None`.
    #[inline(always)]
    pub fn retain_while(
        &mut self,
        group: &mut Group,
        mut visit: impl FnMut(&mut Self, usize, u32) -> Option<u32>,
    ) {
        let (mut before, mut chunk, mut died) = (NONE, group.first, 0);
        while let Some(&Link { next, live }) = self.links.get(chunk as usize) {
            let Some(left) = visit(self, chunk as usize, live).map(|left| left & live) else {
                break;
            };
            self.links[chunk as usize].live = left;
            died += (live ^ left).count_ones();
            if left == 0 && next != NONE {
                self.unlink(group, before, chunk);
            } else {
                before = chunk;
            }
            chunk = next;
        }
        self.bury(group, died);
    }

    fn bury(&mut self, group: &mut Group, died: u32) {
        group.live -= died;
        self.live -= died as usize;
        if group.live == 0 {
            self.clear(group);
        }
    }

    /// Frees a chunk that is not the group's last.
    fn unlink(&mut self, group: &mut Group, before: u32, chunk: u32) {
        let next = self.release(chunk);
        *self.links.get_mut(before as usize).map_or(&mut group.first, |link| &mut link.next) = next;
        group.places -= CHUNK as u32;
    }

    /// Frees all of a group.
    pub fn clear(&mut self, group: &mut Group) {
        self.release_from(group.first);
        self.live -= group.live as usize;
        *group = Group::EMPTY;
    }

    /// Closes up the holes, if they take more than a third of a group's places.
    #[inline]
    pub fn tidy(&mut self, group: &mut Group, has_extra: bool) {
        if group.places > group.live + group.live / 2 + CHUNK as u32 {
            self.compact(group, has_extra);
        }
    }

    fn compact(&mut self, group: &mut Group, has_extra: bool) {
        let (mut from, mut to, mut filled) = (group.first as usize, group.first as usize, 0);
        while let Some(&Link { next, live }) = self.links.get(from) {
            for place in bits(live) {
                if filled == CHUNK {
                    self.links[to].live = u32::MAX;
                    (to, filled) = (self.links[to].next as usize, 0);
                }
                shift(&mut self.motion, (from, place), (to, filled));
                shift(&mut self.life, (from, place), (to, filled));
                shift(&mut self.traits, (from, place), (to, filled));
                if has_extra {
                    shift(&mut self.extra, (from, place), (to, filled));
                }
                filled += 1;
            }
            from = next as usize;
        }
        let kept = Link { next: NONE, live: u32::MAX >> (CHUNK - filled) };
        let spare = std::mem::replace(&mut self.links[to], kept).next;
        self.release_from(spare);
        (group.last, group.places) = (to as u32, group.live);
    }

    /// Adds the lanes of `block` that `live` picks, and gives how many found no room.
    #[inline(always)]
    pub fn append(&mut self, group: &mut Group, block: &Block, live: u32, has_extra: bool) -> u32 {
        if live == 0b1111 && (group.places as usize).is_multiple_of(LANES) {
            let Some((chunk, place)) = self.claim(group, LANES) else { return LANES as u32 };
            self.motion[chunk][place / LANES] = *block.motion;
            self.life[chunk][place / LANES] = *block.life;
            self.traits[chunk][place / LANES] = *block.traits;
            if has_extra {
                self.extra[chunk][place / LANES] = *block.extra;
            }
            return 0;
        }
        for lane in bits(live) {
            let Some((chunk, place)) = self.claim(group, 1) else {
                return (live >> lane).count_ones();
            };
            let (index, to) = (place / LANES, place % LANES);
            copy_lane(block.motion, lane % LANES, &mut self.motion[chunk][index], to);
            copy_lane(block.life, lane % LANES, &mut self.life[chunk][index], to);
            copy_lane(block.traits, lane % LANES, &mut self.traits[chunk][index], to);
            if has_extra {
                copy_lane(block.extra, lane % LANES, &mut self.extra[chunk][index], to);
            }
        }
        0
    }

    /// Marks the next `count` places as alive. They must lie in one chunk.
    #[inline(always)]
    fn claim(&mut self, group: &mut Group, count: usize) -> Option<(usize, usize)> {
        let place = group.places as usize % CHUNK;
        if place == 0 {
            let chunk = self.take_chunk()?;
            *self
                .links
                .get_mut(group.last as usize)
                .map_or(&mut group.first, |link| &mut link.next) = chunk;
            group.last = chunk;
        }
        self.links[group.last as usize].live |= ((1 << count) - 1) << place;
        group.places += count as u32;
        group.live += count as u32;
        self.live += count;
        Some((group.last as usize, place))
    }

    /// Marks a chunk as free, and gives the one after it.
    #[inline]
    fn release(&mut self, chunk: u32) -> u32 {
        self.vacancies.give_back(chunk);
        self.links[chunk as usize].next
    }

    fn release_from(&mut self, mut chunk: u32) {
        while chunk != NONE {
            chunk = self.release(chunk);
        }
    }

    fn take_chunk(&mut self) -> Option<u32> {
        if self.vacancies.is_full() {
            return None;
        }
        let (fresh, chunk) = (Link { next: NONE, live: 0 }, self.vacancies.take() as usize);
        if chunk == self.links.len() {
            self.motion.push(Zeroable::zeroed());
            self.life.push(Zeroable::zeroed());
            self.traits.push(Zeroable::zeroed());
            self.extra.push(Zeroable::zeroed());
            self.links.push(fresh);
        }
        self.links[chunk] = fresh;
        Some(chunk as u32)
    }

    /// When a group's oldest particle was born.
    pub fn oldest(&self, group: &Group) -> Option<f32> {
        let (chunk, live) = self.chunks(group).next()?;
        let place = bits(live).next()?;
        Some(self.life[chunk][place / LANES].born.as_array()[place % LANES])
    }

    /// Removes the oldest particle of a group that has one.
    pub fn remove_oldest(&mut self, group: &mut Group) {
        let link = &mut self.links[group.first as usize];
        link.live &= link.live - 1;
        if link.live == 0 && link.next != NONE {
            self.unlink(group, NONE, group.first);
        }
        self.bury(group, 1);
    }
}

#[inline(always)]
fn columns<T: Pod>(block: &mut T) -> &mut [[u32; LANES]] {
    bytemuck::cast_slice_mut(std::slice::from_mut(block))
}

#[inline(always)]
fn copy_lane<T: Pod>(from: &T, from_lane: usize, to: &mut T, to_lane: usize) {
    let from: &[[u32; LANES]] = bytemuck::cast_slice(std::slice::from_ref(from));
    for (to, from) in columns(to).iter_mut().zip(from) {
        to[to_lane] = from[from_lane];
    }
}

#[inline(always)]
fn shift<T: Pod>(chunks: &mut [[T; BLOCKS]], from: (usize, usize), to: (usize, usize)) {
    let width = size_of::<T>() / size_of::<u32>();
    let start =
        |(chunk, place): (usize, usize)| (chunk * BLOCKS + place / LANES) * width + place % LANES;
    let words =
        std::cell::Cell::from_mut(bytemuck::cast_slice_mut::<_, u32>(chunks)).as_slice_of_cells();
    let (from, to) =
        (&words[start(from)..][..=width - LANES], &words[start(to)..][..=width - LANES]);
    for column in 0..width / LANES {
        to[column * LANES].set(from[column * LANES].get());
    }
}

/// The blocks of a chunk that have a live particle.
#[inline(always)]
pub fn live_blocks(live: u32) -> impl Iterator<Item = usize> {
    let pairs = live | live >> 2;
    bits((pairs | pairs >> 1) & 0x1111_1111).map(|first| first / LANES)
}

/// The blocks of a chunk up to the last that has a live particle.
#[inline(always)]
pub fn blocks_in_use(live: u32) -> std::ops::Range<usize> {
    0..BLOCKS - live.leading_zeros() as usize / LANES
}

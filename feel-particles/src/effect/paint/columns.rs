//! The steps from four particles to their quads that every type shares.

use bytemuck::cast;
use feel_render::draw::{Frame, Quad};
use wide::{f32x4, i16x8, i32x8, u8x16, u32x4, u64x2};

use crate::design::{AGES, Appearance, Species};
use crate::lanes::{LANES, Vectors, all, angle};
use crate::store::{BLOCKS, CHUNK, Life};

/// The quads that writing one chunk needs room for. A power of two, and a block, saves checking each index.
pub(super) const ROOM: usize = 2 * CHUNK + LANES;

/// Where one of four quads begins, in words of eight bytes. The compiler knows an enum's range.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Start {
    First = 0,
    Second = 4,
    Third = 8,
    Fourth = 12,
}

/// For each mask of live lanes: where each lane goes among those that are kept.
const STARTS: [[Start; LANES]; 16] = {
    let mut starts = [[Start::First; LANES]; 16];
    let mut entry = 0;
    while entry < 16 * LANES {
        let (mask, lane) = (entry / LANES, entry % LANES);
        let before = (mask & ((1 << lane) - 1)).count_ones() as usize;
        starts[mask][lane] = [Start::First, Start::Second, Start::Third, Start::Fourth][before];
        entry += 1;
    }
    starts
};

/// For each mask, its live lanes. Plain x86-64 has no instruction that counts them.
const COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// Four quads, by column.
pub(super) struct Columns {
    pub center: Vectors,
    pub size: Vectors,
    pub rotation: f32x4,
    pub color: u32x4,
    pub frames: [[Frame; 2]; 2],
}

impl Columns {
    /// Writes the live lanes after the `written` quads of their chunk, and gives the new number.
    /// There is no branch: a dead lane is written too, and then written over.
    #[inline(always)]
    pub fn write(self, lanes: u32, out: &mut [Quad; ROOM], written: usize) -> usize {
        let Self { center, size, rotation, color, frames } = self;
        let out = &mut out[written % (2 * CHUNK)..][..LANES];
        feel::prefetch::ahead(&out[0], 64);
        feel::prefetch::ahead(&out[2], 64);
        let out: &mut [[u32; 2]] = bytemuck::cast_slice_mut(out);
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
        let mask = lanes as usize % 16;
        for lane in 0..LANES {
            let start = if lane == 0 { 0 } else { STARTS[mask][lane] as usize };
            out[start..][..2].copy_from_slice(&cast::<_, [[u32; 2]; 2]>(heads[lane]));
            out[start + 2..][..2].copy_from_slice(&cast::<_, [[u32; 2]; 2]>(tails[lane]));
        }
        written + usize::from(COUNTS[mask])
    }
}

/// The room for one chunk, after the `written` quads of a group.
#[inline(always)]
pub(super) fn room_after(out: &mut [Quad], written: usize) -> &mut [Quad; ROOM] {
    out[written..].first_chunk_mut().expect("a group is given room to spare")
}

/// For each particle of a chunk, its entry in its type's table of looks at `time`.
///
/// This is a pass of its own so that the look-ups do not wait for it.
#[inline(always)]
pub(super) fn entries_at(life: &[Life; BLOCKS], time: f32x4) -> [[u8; LANES]; BLOCKS] {
    const { assert!(AGES == 256) };
    let entry = |life: &Life| ((time - life.born) * life.pace * all(255.0)).fast_round_int();
    let eights = cast::<_, [i32x8; 4]>(life.each_ref().map(entry)).map(i16x8::from_i32x8_saturate);
    cast([u8x16::narrow_i16x8(eights[0], eights[1]), u8x16::narrow_i16x8(eights[2], eights[3])])
}

/// The scales and colours of four entries.
#[inline(always)]
pub(super) fn look_up(looks: &[Appearance; AGES], entries: &[u8; LANES]) -> (f32x4, u32x4) {
    let look = |lane: usize| cast::<_, u64>(looks[usize::from(entries[lane])]);
    let pair = |a, b| cast::<_, u32x4>(u64x2::from([look(a), look(b)]));
    let (even, odd) = (pair(0, 2), pair(1, 3));
    let [low, high]: [u64x2; 2] = [cast(even.interleave_low(odd)), cast(even.interleave_high(odd))];
    (cast(low.interleave_low(high)), cast(low.interleave_high(high)))
}

/// Turns quads along their velocities, and stretches them backwards, though no further than their
/// particles have come.
#[inline(always)]
pub(super) fn align(
    &Species { stretch, head_start, .. }: &Species,
    velocity: Vectors,
    age: f32x4,
    center: &mut Vectors,
    length: &mut f32x4,
    rotation: &mut f32x4,
) {
    let streak = velocity * (age + all(head_start)).fast_min(all(stretch));
    *rotation += angle(velocity);
    *length += streak.length();
    *center = *center - streak * all(0.5);
}

//! Distances and noise to paint with. Distances are negative inside.

use std::f32::consts::TAU;

use feel::{Vec2, vec2};

/// 0 at `from` and 1 at `to`, eased at both.
pub fn ramp(from: f32, to: f32, at: f32) -> f32 {
    let share = ((at - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A bell curve that is 1 at 0.
pub fn bell(at: f32, width: f32) -> f32 {
    (-(at * at) / (width * width)).exp()
}

/// A fixed random number from 0 to 1 for each pair.
pub fn hash(a: u32, b: u32) -> f32 {
    let mut bits = a.wrapping_mul(0x9e37_79b1) ^ b.wrapping_add(0x7f4a).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from 0 to 1, with cells one unit wide.
pub fn noise(point: Vec2, seed: u32) -> f32 {
    let (x, y) = (point.x + 64.0, point.y + 64.0);
    let (column, row) = (x as u32 + seed * 131, y as u32);
    let (across, down) = (ramp(0.0, 1.0, x.fract()), ramp(0.0, 1.0, y.fract()));
    let line = |row| hash(column, row) * (1.0 - across) + hash(column + 1, row) * across;
    line(row) * (1.0 - down) + line(row + 1) * down
}

/// Three octaves of [`noise`].
pub fn cloud(point: Vec2, seed: u32) -> f32 {
    0.55 * noise(point, seed)
        + 0.3 * noise(point * 2.1, seed + 7)
        + 0.15 * noise(point * 4.3, seed + 13)
}

/// The distance to a segment.
pub fn segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let (offset, line) = (point - from, to - from);
    (offset - line * (offset.dot(line) / line.length_squared()).clamp(0.0, 1.0)).length()
}

/// The distance to the line through `points`.
pub fn path(point: Vec2, points: &[Vec2]) -> f32 {
    points.array_windows().map(|&[from, to]| segment(point, from, to)).fold(f32::MAX, f32::min)
}

/// The distance to a polygon.
pub fn polygon(point: Vec2, corners: &[Vec2]) -> f32 {
    let (mut nearest, mut sign, mut from) = (f32::MAX, 1.0, corners[corners.len() - 1]);
    for &to in corners {
        nearest = nearest.min(segment(point, from, to));
        let spans = (from.y > point.y) != (to.y > point.y);
        if spans && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x) {
            sign = -sign;
        }
        from = to;
    }
    nearest * sign
}

/// `point` turned into the nearest of `count` sectors around +x, and that sector's number.
pub fn sector(point: Vec2, count: u32) -> (Vec2, u32) {
    let step = TAU / count as f32;
    let nearest = (point.y.atan2(point.x) / step).round();
    (Vec2::from_angle(-nearest * step).rotate(point), (nearest + count as f32) as u32 % count)
}

/// The distance to a star with a tip along +x.
pub fn star(point: Vec2, tips: u32, outer: f32, inner: f32) -> f32 {
    let folded = sector(point, tips).0.abs();
    let (tip, notch) = (vec2(outer, 0.0), Vec2::from_angle(TAU / 2.0 / tips as f32) * inner);
    segment(folded, tip, notch) * (folded - tip).perp_dot(notch - tip).signum()
}

/// The lesser of two distances, with the join rounded over `width`.
pub fn blend(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (width - (a - b).abs()).max(0.0) / width;
    a.min(b) - overlap * overlap * width / 4.0
}

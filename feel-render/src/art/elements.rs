//! The atlas's pictures of fire, smoke, water, ice and lightning, several of them animated.
//!
//! They have hard edges and a few flat tones, so that they read when small and on any background.

use std::f32::consts::{PI, TAU};

use feel::{Vec2, vec2};

use super::fields::*;
use super::motifs::{fine, solid};

/// The frames of each animated picture.
pub const FRAMES: u16 = 10;

const CLEAR: (f32, f32) = (1.0, 0.0);

fn progress(frame: u32) -> f32 {
    frame as f32 / f32::from(FRAMES)
}

/// A cloud that swells, is worn away from below, and ends as a few wisps.
pub fn billow(p: Vec2, frame: u32) -> (f32, f32) {
    // Each lobe's place and radius.
    const LOBES: [[f32; 3]; 5] = [
        [-0.1, -0.28, 0.54],
        [0.44, -0.08, 0.4],
        [-0.5, 0.14, 0.34],
        [0.26, 0.38, 0.37],
        [-0.2, 0.42, 0.33],
    ];
    if p.length_squared() > 0.98 {
        return CLEAR;
    }
    let decay = ((progress(frame) - 0.15) / 0.85).max(0.0);
    let (apart, shrunk) = (1.0 + 0.4 * decay, 1.0 - 0.7 * decay * decay);
    let lobes = |p: Vec2| {
        let lobe = |[x, y, radius]: [f32; 3]| p.distance(vec2(x, y) * apart) - radius * shrunk;
        LOBES
            .map(lobe)
            .into_iter()
            .fold(p.length() - 0.55 * (1.0 - decay * decay), |a, b| blend(a, b, 0.06))
    };
    let ripple = 0.06 * (p.x * 7.0).sin();
    let hollow = p.distance(vec2(0.3, 1.8 - 1.35 * decay)) - 0.95 + ripple;
    let cover = solid(lobes(p).max(-hollow));
    if cover == 0.0 {
        return CLEAR;
    }
    let lit = solid(lobes(p + vec2(0.1, 0.17) * shrunk));
    (0.8 + 0.2 * lit, cover)
}

/// An upright flame that loops: bites climb its sides and cut tongues from it.
pub fn blaze(p: Vec2, frame: u32) -> (f32, f32) {
    let (time, height) = (progress(frame), (0.94 - p.y) / 1.88);
    if !(0.0..1.0).contains(&height) {
        return CLEAR;
    }
    let x = p.x - 0.17 * height * (TAU * (height * 1.1 - time)).sin();
    let width = 1.95 * height.sqrt() * (1.0 - height).powf(1.05);
    let mut outside = (x.abs() - width) * 0.75;
    for bite in 0..4_u8 {
        let climbed = (time + f32::from(bite) / 4.0).fract();
        let side = [1.0, -1.0][usize::from(bite % 2)];
        let centre = vec2(side * (0.78 - 0.72 * climbed), 0.35 - 1.45 * climbed);
        let radius = 0.3 * (PI * climbed.powf(0.8)).sin().max(0.0).sqrt();
        outside = outside.max(radius - ((vec2(x, p.y) - centre) * vec2(1.25, 0.85)).length());
    }
    (1.0, solid(outside))
}

/// Liquid that is thrown along +x in fingers, which thin and break into drops.
pub fn spurt(p: Vec2, frame: u32) -> (f32, f32) {
    // Each finger's angle, length and thickness.
    const FINGERS: [[f32; 3]; 7] = [
        [-0.95, 0.8, 0.07],
        [-0.58, 1.3, 0.1],
        [-0.25, 1.15, 0.06],
        [0.0, 1.7, 0.12],
        [0.3, 1.45, 0.07],
        [0.58, 1.1, 0.1],
        [1.0, 0.85, 0.06],
    ];
    let (time, from) = (progress(frame), p - vec2(-0.82, 0.0));
    let (head, tail) = (1.0 - 0.6 * (1.0 - time).powi(3), ramp(0.1, 1.1, time));
    let mut outside = (from - vec2(0.22, 0.0)).length() - 0.3 + 0.75 * time;
    for [angle, length, thickness] in FINGERS {
        let along = Vec2::from_angle(-angle).rotate(from);
        if along.y.abs() > 0.4 {
            continue;
        }
        let (tip, root) = (length * head, length * head * tail);
        let share = ((along.x - root) / (tip - root)).clamp(0.0, 1.0);
        let waist = (2.0 * share - 0.9).powi(2) + 0.75 - 1.25 * time * (1.6 - share);
        let neck = segment(along, vec2(root, 0.0), vec2(tip, 0.0)) - thickness * 0.6 * waist;
        let bead = along.distance(vec2(tip, 0.0)) - thickness * (1.0 - 0.65 * time * time);
        outside = blend(outside, neck.min(bead), 0.2 * (1.05 - time));
    }
    (0.82 + 0.18 * solid(outside + 0.04), solid(outside))
}

/// The distance from a point of a picture three times as wide as it is tall to a forked bolt.
fn from_bolt(p: Vec2, variant: u32) -> f32 {
    const KINKS: u32 = 13;
    let p = p * vec2(3.0, 1.0);
    let kink = |index: u32| {
        let share = index as f32 / KINKS as f32;
        let (slow, quick) = (noise(vec2(share * 3.0, 0.0), variant), hash(index, variant + 20));
        let side = (slow - 0.5) * 0.7 + (quick - 0.5) * 0.62 + [0.07, -0.07][index as usize % 2];
        let slip = (hash(index, variant + 40) - 0.5) * 0.36;
        vec2(-2.7 + 5.4 * share + slip * 0.8, side * (PI * share).sin().max(0.0).powf(0.3))
    };
    let near = (((p.x + 2.7) / 5.4 * KINKS as f32) as u32).clamp(1, KINKS - 2);
    let trunk = path(p, &[near - 1, near, near + 1, near + 2].map(kink));
    let fork = kink(if p.x < 0.3 { 2 + variant % 2 } else { 8 + variant / 2 });
    let room = 0.8_f32.copysign(fork.y) - fork.y;
    let twig = [[0.0, 0.0], [0.3, 0.6], [0.55, 0.45], [0.9, 0.95]];
    let twig = path(p, &twig.map(|[x, y]| fork + vec2(x, y * room)));
    (trunk + 0.05 * ramp(2.0, 2.7, p.x.abs())).min(twig + 0.03 + 0.045 * (p.x - fork.x).abs())
}

/// The core of a bolt along x.
pub fn lightning(p: Vec2, variant: u32) -> (f32, f32) {
    (1.0, solid(from_bolt(p, variant) - 0.06))
}

/// The sheath and halo of the same variant of [`lightning`].
pub fn lightning_halo(p: Vec2, variant: u32) -> (f32, f32) {
    let away = from_bolt(p, variant);
    (1.0, solid(away - 0.13).max(0.55 * bell(away, 0.24) * ramp(1.0, 0.8, p.y.abs())))
}

/// A star of uneven needles.
pub fn spikes(p: Vec2, variant: u32) -> (f32, f32) {
    let (folded, index) = sector(p, 13);
    let long = (index + variant).is_multiple_of(3);
    let reach = if long { 0.8 } else { 0.36 } + 0.18 * hash(index, variant);
    let width = if long { 0.085 } else { 0.07 } * (1.0 - folded.x / reach);
    (1.0, fine((folded.y.abs() - width).min(p.length() - 0.17)) * ramp(0.0, 0.004, width))
}

/// The fire at a barrel's mouth, which is at the left edge.
pub fn muzzle(p: Vec2, variant: u32) -> (f32, f32) {
    let from = vec2((p.x + 0.94) * 2.0, p.y);
    let tongue = |angle: f32, length: f32, width: f32| {
        let along = Vec2::from_angle(-angle).rotate(from);
        let share = (along.x / length).clamp(0.0, 1.0);
        let teeth = 1.0 - 0.3 * (1.0 - (share * 3.0 + hash(variant, 1)).fract());
        let width = width * 3.0 * share.powf(0.7) * (1.0 - share) * teeth;
        solid(along.y.abs() - width) * ramp(0.0, 0.02, width)
    };
    let fan = 0.42 + 0.12 * hash(variant, 2);
    let sides =
        [fan, -fan].map(|angle| tongue(angle, 1.85, 0.2).max(tongue(angle * 2.3, 1.0, 0.14)));
    (1.0, tongue(0.0, 3.8, 0.46).max(sides[0]).max(sides[1]))
}

/// A shaft of light that is brightest at the bottom, with streaks in it.
pub fn pillar(p: Vec2, _: u32) -> (f32, f32) {
    let streaks = noise(vec2(p.x * 6.0, 0.0), 3);
    let top = ramp(-1.0 + 0.5 * (1.0 - streaks), 0.7, p.y);
    let foot = ramp(0.0, 0.06, 0.86 + 0.12 * (1.0 - p.x * p.x).max(0.0).sqrt() - p.y);
    (1.0, ramp(0.98, 0.7, p.x.abs()) * top * foot * (0.6 + 0.5 * streaks))
}

/// An upright, pointed crystal with three faces.
pub fn crystal(p: Vec2, _: u32) -> (f32, f32) {
    let p = p * vec2(0.5, 1.0);
    let outline = [[0.05, -0.97], [0.4, -0.3], [0.24, 0.95], [-0.24, 0.95], [-0.42, -0.12]];
    let outside = polygon(p, &outline.map(Vec2::from));
    let ridge = 0.05 + 0.08 * ramp(-0.97, -0.2, p.y) - 0.08 * ramp(-0.2, 0.95, p.y);
    let tone = 0.74 + 0.16 * fine(p.x - ridge) + 0.1 * fine(p.x + 0.17 - 0.06 * p.y);
    (
        tone.max(fine((p.x - ridge).abs() - 0.012)) * (0.85 + 0.15 * fine(outside + 0.025)),
        fine(outside),
    )
}

/// A see-through block with bright edges and two glints.
pub fn ice(p: Vec2, _: u32) -> (f32, f32) {
    let outer =
        [[-0.45, -0.9], [0.3, -0.96], [0.82, -0.45], [0.92, 0.92], [-0.9, 0.92], [-0.86, -0.3]];
    let inner =
        [[-0.34, -0.62], [0.22, -0.66], [0.58, -0.3], [0.64, 0.7], [-0.62, 0.7], [-0.6, -0.2]];
    let (outer, inner) = (outer.map(Vec2::from), inner.map(Vec2::from));
    let (outside, face) = (polygon(p, &outer), polygon(p, &inner));
    let seams = outer.iter().zip(inner).map(|(from, to)| segment(p, *from, to));
    let edges = fine(seams.fold(face.abs(), f32::min) - 0.012).max(fine(-outside - 0.035));
    let slant = p.x + p.y * 0.8;
    let glints = fine(((slant + 0.42).abs() - 0.08).min((slant + 0.2).abs() - 0.025).max(face));
    let bevel = fine(-face);
    let shade = (0.9 - 0.16 * bevel * (slant + 0.5)).max(edges).max(glints);
    (shade, fine(outside) * (0.42 + 0.33 * bevel + 0.4 * glints).max(edges))
}

/// Ferns of frost that grow out from the middle.
pub fn frost(p: Vec2, _: u32) -> (f32, f32) {
    let (folded, index) = sector(p, 8);
    let (arm, reach) = (folded.abs(), if index % 2 == 0 { 0.96 } else { 0.76 });
    let root = arm.x - arm.y * 0.9;
    let twig = (((root * 6.0 + 6.0).fract() - 0.5).abs() - 0.5).abs() / 8.0;
    let length = (reach - root) * 0.42;
    let twigs = fine(twig - 0.03 * (1.0 - arm.y / length.max(1e-3))) * fine(arm.y - length);
    let stem = fine(arm.y - 0.04 * (1.0 - arm.x / reach)) * fine(arm.x - reach);
    (1.0, stem.max(twigs).max(0.6 * ramp(0.5, 0.0, p.length())))
}

/// A pool with a darker rim and a sheen.
pub fn puddle(p: Vec2, variant: u32) -> (f32, f32) {
    let angle = p.y.atan2(p.x) + variant as f32 * 2.0;
    let lobes = 0.08 * (angle * 3.0).sin() + 0.07 * (angle * 5.0 + variant as f32).sin();
    let outside = p.length() - 0.8 - lobes;
    let sheen = fine((outside + 0.26).abs() - 0.05 * ramp(0.3, 0.65, -p.x * 0.6 - p.y) + 0.01);
    (0.62 + 0.24 * fine(outside + 0.09) + 0.14 * sheen, fine(outside))
}

/// Runs of something thick, which hang from a cap or, in the second variant, from a ceiling.
pub fn ooze(p: Vec2, variant: u32) -> (f32, f32) {
    // Each run's x, the y of its end, and its radius there.
    const RUNS: [[f32; 3]; 4] =
        [[-0.68, 0.5, 0.13], [-0.27, 0.05, 0.11], [0.16, 0.76, 0.15], [0.66, 0.26, 0.12]];
    let top = match variant {
        0 => (p.distance(vec2(0.0, 0.02)) - 0.92).max(p.y + 0.36),
        _ => (-0.6 - p.y).max(p.y + 0.36 + 0.26 * p.x.powi(4)),
    };
    let run = |outside: f32, [x, end, radius]: [f32; 3]| {
        let strand = segment(p, vec2(x, -0.3), vec2(x, end)) - radius * 0.55;
        blend(outside, blend(strand, p.distance(vec2(x, end)) - radius, 0.12), 0.3)
    };
    let outside = RUNS.into_iter().fold(top, run);
    let shine = fine(segment(p, vec2(-0.42, -0.56), vec2(-0.14, -0.7)) - 0.05);
    ((0.66 + 0.2 * fine(outside + 0.05)).max(shine), fine(outside))
}

/// A made-up seal of fine strokes: an eye in a triangle, on a staff with horns.
pub fn sigil(p: Vec2, _: u32) -> (f32, f32) {
    let half = vec2(p.x.abs(), p.y);
    let strokes = [
        path(half, &[[0.0, 0.62], [0.62, -0.36], [0.2, -0.36]].map(Vec2::from)),
        path(half, &[[0.0, 0.2], [0.0, 0.9], [0.16, 0.74]].map(Vec2::from)),
        path(half, &[[0.0, -0.36], [0.0, -0.9]].map(Vec2::from)),
        path(half, &[[0.4, 0.36], [0.66, 0.36], [0.66, 0.14]].map(Vec2::from)),
        (half.distance(vec2(0.0, -0.86)) - 0.3).abs().max(-0.84 - p.y),
        (half.distance(vec2(0.0, -0.08)) - 0.2).abs(),
        half.distance(vec2(0.0, -0.08)) - 0.04,
        half.distance(vec2(0.62, -0.58)) - 0.03,
    ];
    let away = strokes.into_iter().fold(1.0, f32::min);
    (1.0, fine(away - 0.03).max(0.35 * bell(away, 0.07)))
}

/// A chunk of stone with sharp corners and three faces.
pub fn boulder(p: Vec2, variant: u32) -> (f32, f32) {
    let corners: [Vec2; 5] = std::array::from_fn(|index| {
        let angle = TAU * (index as f32 + 0.5 * hash(index as u32, variant + 2)) / 5.0;
        Vec2::from_angle(angle) * (0.72 + 0.24 * hash(variant, index as u32)) * vec2(1.0, 0.8)
    });
    let (peak, outside) = (p - vec2(-0.12, -0.1), polygon(p, &corners));
    let past = |corner: usize| solid((corners[corner] - p + peak).normalize().perp_dot(peak));
    let tone = 0.8 + 0.2 * past(4) * (1.0 - past(2)) - 0.22 * past(2) * (1.0 - past(0));
    (tone * (0.7 + 0.3 * solid(outside + 0.06)), solid(outside))
}

/// A line of wind along x that ends in a curl.
pub fn gust(p: Vec2, _: u32) -> (f32, f32) {
    let p = p * vec2(2.0, 1.0);
    let from = p - vec2(1.2, -0.1);
    let turned = from.x.atan2(from.y).rem_euclid(TAU);
    let curl = (from.length() - 0.62 + 0.062 * turned).abs() - 0.06 * (1.0 - turned / 5.6);
    let behind = -from.x / 3.1;
    let line = (from.y - 0.62 + 0.3 * (PI * behind).sin().powi(2)).abs() - 0.06 * (1.0 - behind);
    let line = if from.x < 0.0 { solid(line) * ramp(1.0, 0.4, behind) } else { 0.0 };
    (1.0, line.max(solid(curl) * ramp(5.6, 5.2, turned)))
}

/// An upright wavy line.
pub fn wave(p: Vec2, _: u32) -> (f32, f32) {
    let taper = 1.0 - p.y * p.y;
    (
        1.0,
        solid(((p.x - 0.45 * (p.y * 7.0).sin()).abs() - 0.24 * taper) * 0.35)
            * ramp(0.0, 0.3, taper),
    )
}

/// A cartridge case along x, with its darker base on the left.
pub fn casing(p: Vec2, _: u32) -> (f32, f32) {
    let half = if p.x < -0.74 { 0.44 } else { 0.36 };
    let outside = (p.x.abs() - 0.9).max(p.y.abs() - half);
    let tone = 0.74 - 0.5 * p.y.max(0.0) + 0.26 * solid((p.y + 0.14).abs() - 0.07);
    let groove = 1.0 - 0.4 * solid((p.x + 0.62).abs() - 0.05);
    (tone * groove * (0.6 + 0.4 * solid(outside + 0.06)), solid(outside))
}

/// A pair of scowling eyes with slit pupils.
pub fn eyes(p: Vec2, _: u32) -> (f32, f32) {
    let eye = vec2(p.x.abs() * 2.0 - 1.05, p.y);
    let brow = -(eye.y + 0.5 * eye.x + 0.05) * 0.9;
    let outside = brow.max(eye.distance(vec2(0.0, -0.3)) - 0.85);
    let pupil = ((eye - vec2(0.08, 0.14)) * vec2(3.5, 1.0)).length() - 0.32;
    (1.0 - 0.85 * solid(pupil * 0.4), solid(outside))
}

/// A little ghost whose tail fades away beneath it.
pub fn ghost(p: Vec2, _: u32) -> (f32, f32) {
    let p = p * vec2(0.5, 1.0);
    let down = ((p.y + 0.5) / 1.45).max(0.0);
    let tail = (p.x - 0.16 * down * (down * 7.0).sin()).abs()
        - 0.42 * (1.0 - down * down) * (1.0 - 0.4 * down);
    let outside = if p.y < -0.5 { p.distance(vec2(0.0, -0.5)) - 0.42 } else { tail };
    let eyes = ((vec2(p.x.abs(), p.y) - vec2(0.16, -0.52)) * vec2(1.4, 1.0)).length() - 0.1;
    let mouth = ((p - vec2(0.0, -0.27)) * vec2(1.3, 1.0)).length() - 0.065;
    let shade = (0.68 + 0.32 * fine(outside + 0.035)) * (1.0 - 0.75 * fine(eyes.min(mouth)));
    (shade, fine(outside) * ramp(1.15, 0.5, down))
}

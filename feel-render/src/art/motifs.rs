//! The pictures of the atlas. Each gives a shade and an alpha for a point from -1 to 1, +y down.

use std::f32::consts::{PI, TAU};

use feel::{Vec2, vec2};

use super::elements::{self, FRAMES};
use super::fields::*;

pub struct Motif {
    pub name: &'static str,
    /// The width and height of one variant, in pixels.
    pub size: [u16; 2],
    pub variants: u16,
    pub paint: fn(Vec2, u32) -> (f32, f32),
}

const fn sized(
    name: &'static str,
    size: [u16; 2],
    variants: u16,
    paint: fn(Vec2, u32) -> (f32, f32),
) -> Motif {
    Motif { name, size, variants, paint }
}

const fn large(name: &'static str, paint: fn(Vec2, u32) -> (f32, f32)) -> Motif {
    sized(name, [128; 2], 1, paint)
}

const fn small(name: &'static str, variants: u16, paint: fn(Vec2, u32) -> (f32, f32)) -> Motif {
    sized(name, [64; 2], variants, paint)
}

pub const MOTIFS: &[Motif] = &[
    large("sparkle", sparkle),
    large("flare", flare),
    large("ring", |p, _| (1.0, fine((p.length() - 0.9).abs() - 0.055))),
    large("shockwave", |p, _| {
        (1.0, ramp(0.35, 0.92, p.length()).powi(3) * ramp(0.98, 0.92, p.length()))
    }),
    large("burst", burst),
    large("rays", rays),
    large("slash", slash),
    large("magic_circle", magic_circle),
    large("crack", crack),
    large("swirl", swirl),
    large("ice", elements::ice),
    large("frost", elements::frost),
    large("sigil", elements::sigil),
    sized("ooze", [128; 2], 2, elements::ooze),
    sized("spikes", [128; 2], 2, elements::spikes),
    sized("puddle", [128; 2], 2, elements::puddle),
    sized("pillar", [64, 128], 1, elements::pillar),
    sized("crystal", [64, 128], 1, elements::crystal),
    sized("ghost", [64, 128], 1, elements::ghost),
    sized("blaze", [96, 128], FRAMES, elements::blaze),
    sized("billow", [96; 2], FRAMES, elements::billow),
    sized("spurt", [96; 2], FRAMES, elements::spurt),
    sized("frame", [128, 96], 1, |p, _| {
        let corner = (p.abs() * vec2(4.0 / 3.0, 1.0) - vec2(0.86, 0.53)).max(Vec2::ZERO);
        (1.0, fine((corner.length() - 0.38).abs() - 0.045))
    }),
    sized("lightning", [192, 64], 4, elements::lightning),
    sized("lightning_halo", [192, 64], 4, elements::lightning_halo),
    sized("muzzle", [128, 64], 3, elements::muzzle),
    sized("gust", [128, 64], 1, elements::gust),
    sized("eyes", [128, 64], 1, elements::eyes),
    sized("wave", [24, 64], 1, elements::wave),
    small("boulder", 3, elements::boulder),
    small("casing", 1, elements::casing),
    small("smoke", 4, smoke),
    small("flame", 4, flame),
    small("splat", 4, splat),
    small("shard", 4, shard),
    small("puff", 3, puff),
    small("bolt", 3, bolt),
    small("glyph", 6, glyph),
    small("rock", 2, rock),
    small("scorch", 1, |p, _| {
        (
            1.0,
            ramp(0.95, 0.25, p.length() + 0.5 * (cloud(p.normalize_or_zero() * 4.0 + p, 3) - 0.35)),
        )
    }),
    small("soft_disc", 1, |p, _| (1.0, ramp(1.0, 0.0, p.length()))),
    small("glow", 1, |p, _| {
        (1.0, ramp(1.0, 0.4, p.length()) * 1.1 / (1.0 + 14.0 * p.length_squared()))
    }),
    small("disc", 1, |p, _| (1.0, solid(p.length() - 0.94))),
    small("square", 1, |_, _| (1.0, 1.0)),
    small("soft_ring", 1, |p, _| (1.0, bell(p.length() - 0.7, 0.13))),
    small("spark", 1, |p, _| (1.0, ramp(0.98, 0.3, p.length()).powi(2) * 1.2)),
    small("streak", 1, streak),
    small("beam", 1, |p, _| (1.0, ramp(1.0, 0.0, p.y.abs()) * ramp(1.0, 0.6, p.x.abs()))),
    small("drop", 1, drop),
    small("leaf", 1, leaf),
    small("petal", 1, petal),
    small("star", 1, |p, _| faceted(p, star(p.perp() + vec2(0.06, 0.0), 5, 0.86, 0.42) - 0.09)),
    small("twinkle", 1, |p, _| {
        (1.0, solid((p.x.abs().powf(0.6) + p.y.abs().powf(0.6) - 0.97) * 0.7))
    }),
    small("coin", 1, coin),
    small("gem", 1, gem),
    small("heart", 1, heart),
    small("broken_heart", 1, |p, _| {
        let (shade, cover) = heart(p, 0);
        let crack = p.x - 0.5 * (((p.y + 1.0) * 1.6).fract() - 0.5).abs() + 0.12;
        let drained = 0.62 + 0.38 * solid(0.05 - p.y);
        (shade * drained, cover * solid(0.09 - 0.07 * p.y - crack.abs()))
    }),
    small("motes", 2, |p, variant| {
        let mote = |index: u32| {
            let angle = index as f32 * 2.4 + hash(index, variant);
            let centre = Vec2::from_angle(angle) * 0.3 * (index as f32 + 0.3).sqrt();
            p.distance(centre) - 0.035 - 0.05 * hash(variant + 7, index)
        };
        (1.0, solid((0..8).map(mote).fold(1.0, f32::min)))
    }),
    small("plus", 1, |p, _| {
        (1.0, solid(segment(sector(p, 4).0, Vec2::ZERO, vec2(0.62, 0.0)) - 0.27))
    }),
    small("bubble", 1, bubble),
    small("snowflake", 1, snowflake),
    small("triangle", 1, |p, _| (1.0, solid(star(p, 3, 0.86, 0.43) - 0.06))),
    small("diamond", 1, |p, _| (1.0, solid((p.x.abs() + p.y.abs() - 0.94) * 0.707))),
    small("hexagon", 1, hexagon),
    small("arrow", 1, |p, _| {
        (1.0, solid(segment(vec2(p.x, p.y.abs()), vec2(0.45, 0.0), vec2(-0.35, 0.68)) - 0.22))
    }),
    small("crescent", 1, |p, _| {
        (1.0, solid((p.length() - 0.92).max(0.86 - p.distance(vec2(-0.36, 0.0)))))
    }),
    small("note", 1, note),
    small("feather", 1, feather),
];

/// The cover of a small picture's pixel that is `distance` outside an edge.
pub(super) fn solid(distance: f32) -> f32 {
    (0.5 - distance * 28.0).clamp(0.0, 1.0)
}

/// As [`solid`], for a large picture.
pub(super) fn fine(distance: f32) -> f32 {
    solid(distance * 2.0)
}

/// A bright line with a halo.
fn neon(distance: f32, width: f32) -> f32 {
    solid(distance - width).max(0.45 * bell(distance, width * 3.2))
}

/// A solid that is lit from the top left, with a darker rim.
fn faceted(p: Vec2, distance: f32) -> (f32, f32) {
    ((0.96 - 0.12 * (p.x + p.y)) * (0.78 + 0.22 * ramp(-0.07, -0.14, distance)), solid(distance))
}

/// A ray along both ways of x that thins to nothing at `length`.
fn needle(p: Vec2, length: f32, width: f32) -> f32 {
    let left = (1.0 - p.x.abs() / length).max(0.0);
    bell(p.y, width * left * left + 0.008) * ramp(0.0, 0.35, left)
}

fn sparkle(p: Vec2, _: u32) -> (f32, f32) {
    let turned = Vec2::from_angle(PI / 4.0).rotate(p);
    let cross =
        |p: Vec2, length, width| needle(p, length, width).max(needle(p.perp(), length, width));
    let halo = 0.4 * ramp(0.75, 0.0, p.length()).powi(2) + bell(p.length(), 0.15);
    (1.0, 1.15 * cross(p, 1.0, 0.15) + 0.6 * cross(turned, 0.5, 0.07) + halo)
}

fn flare(p: Vec2, _: u32) -> (f32, f32) {
    let halo = ramp(0.8, 0.0, p.length()) * 0.9 / (1.0 + 45.0 * p.length_squared());
    (
        1.0,
        needle(p, 1.0, 0.07)
            + 0.5 * needle(p.perp(), 0.4, 0.04)
            + halo
            + 0.1 * bell(p.length() - 0.42, 0.04),
    )
}

fn burst(p: Vec2, _: u32) -> (f32, f32) {
    let (folded, index) = sector(p, 11);
    let tip = vec2(if index % 2 == 0 { 0.86 } else { 0.6 } + 0.12 * hash(index, 4), 0.0);
    let edge = Vec2::from_angle(PI / 11.0) * 0.34 - tip;
    (1.0, fine((folded.abs() - tip).perp_dot(edge.normalize())))
}

fn rays(p: Vec2, _: u32) -> (f32, f32) {
    let (folded, index) = sector(p, 14);
    let (width, reach) = (0.07 + 0.1 * hash(index, 1), 0.72 + 0.28 * hash(index, 2));
    let ray = ramp(0.025, -0.025, folded.y.abs() - width * folded.x) * ramp(reach, 0.1, p.length());
    (1.0, 0.85 * ray + bell(p.length(), 0.26))
}

fn slash(p: Vec2, _: u32) -> (f32, f32) {
    let sweep = (1.0 - (p.y.atan2(p.x) / 1.75).powi(2)).max(0.0);
    let depth = 0.94 - p.length();
    let grain = 0.55 + 0.9 * noise(vec2(depth * 34.0, p.y * 0.8), 2);
    let body = ramp(0.2 * sweep + 1e-4, 0.1 * sweep, depth)
        + 0.6 * grain * ramp(0.5 * sweep + 1e-4, 0.0, depth);
    (1.0, body.min(1.0) * fine(-depth) * ramp(0.0, 0.2, sweep))
}

fn magic_circle(p: Vec2, _: u32) -> (f32, f32) {
    let radius = p.length();
    let circles = [0.94, 0.72, 0.34].map(|at| (radius - at).abs()).into_iter().fold(1.0, f32::min);
    let squares = (sector(p, 4).0.x - 0.51)
        .abs()
        .min((sector(Vec2::from_angle(PI / 4.0).rotate(p), 4).0.x - 0.51).abs());
    let (folded, index) = sector(p, 18);
    let runes = if (0.72..0.94).contains(&radius) {
        rune((folded - vec2(0.83, 0.0)).perp() * 11.0, index) / 11.0
    } else {
        1.0
    };
    let lines = circles.min(squares).min(runes + 0.003).min(star(p, 4, 0.2, 0.06).max(0.0));
    (1.0, fine(lines - 0.012).max(0.3 * bell(lines, 0.04)))
}

/// The distance to the strokes of a made-up letter.
fn rune(p: Vec2, which: u32) -> f32 {
    const STROKES: [&[[f32; 4]]; 6] = [
        &[
            [-5.0, 6.0, 0.0, -3.0],
            [0.0, -3.0, 5.0, 6.0],
            [5.0, 6.0, 0.0, 6.0],
            [-3.0, -7.0, 3.0, -7.0],
        ],
        &[
            [-5.0, -6.0, 4.0, -6.0],
            [4.0, -6.0, -1.0, 7.0],
            [-5.0, 0.0, -4.5, 0.0],
            [5.0, 4.0, 5.0, 4.5],
        ],
        &[
            [-5.0, -5.0, -5.0, 1.0],
            [-5.0, 1.0, 1.0, 7.0],
            [1.0, 7.0, 5.0, 1.0],
            [1.0, -7.0, 1.0, 0.0],
        ],
        &[
            [0.0, -7.0, 5.0, -1.0],
            [5.0, -1.0, -5.0, 3.0],
            [-5.0, 3.0, -2.0, 7.0],
            [-4.0, -3.0, -3.5, -3.0],
        ],
        &[
            [-5.0, -6.0, 0.0, -1.0],
            [0.0, -1.0, 5.0, -6.0],
            [-4.0, 3.0, 4.0, 3.0],
            [-1.0, 7.0, 1.0, 7.0],
        ],
        &[
            [4.0, -7.0, -5.0, 0.0],
            [-5.0, 0.0, 4.0, 7.0],
            [4.0, 7.0, 4.0, 3.0],
            [2.0, -0.5, 2.5, -0.5],
        ],
    ];
    let strokes = STROKES[which as usize % STROKES.len()].iter();
    strokes
        .map(|[a, b, c, d]| segment(p * 10.0, vec2(*a, *b), vec2(*c, *d)) / 10.0)
        .fold(1.0, f32::min)
}

fn glyph(p: Vec2, variant: u32) -> (f32, f32) {
    (1.0, neon(rune(p * 1.05, variant), 0.07))
}

fn smoke(p: Vec2, variant: u32) -> (f32, f32) {
    let billows = cloud(p * 2.2, variant);
    let lit = billows - cloud(p * 2.2 - vec2(0.2, 0.3), variant);
    let density =
        ramp(1.0, 0.15, p.length() + 0.75 * (0.55 - billows)) * ramp(1.0, 0.75, p.length());
    (0.88 + 0.4 * lit - 0.1 * p.y, density * (0.65 + 0.45 * billows))
}

/// A cartoon cloud of round lobes, shaded underneath.
fn puff(p: Vec2, variant: u32) -> (f32, f32) {
    let lobes = |p: Vec2| {
        let lobe = |index: u32| {
            let radius = 0.3 + 0.14 * hash(index, variant);
            let angle = TAU * (index as f32 + 0.4 * hash(variant + 9, index)) / 6.0;
            p.distance(Vec2::from_angle(angle) * (0.9 - radius)) - radius
        };
        (0..6).map(lobe).fold(p.length() - 0.58, f32::min)
    };
    (0.8 + 0.2 * solid(lobes(p + vec2(0.1, 0.2)) * 0.5), solid(lobes(p)))
}

fn flame(p: Vec2, variant: u32) -> (f32, f32) {
    let height = (0.92 - p.y) / 1.86;
    let sway = (height * 6.0 + variant as f32 * 1.7).sin() * 0.2 * height * height;
    let licks = (cloud(vec2(p.x * 3.5, p.y * 1.5), variant) - 0.5) * 0.6 * height;
    let width = 1.62 * height.max(0.0).sqrt() * (1.0 - height).max(0.0).powf(1.15);
    let inside = width - (p.x - sway).abs() + licks * ramp(1.0, 0.8, height);
    (0.8 + 0.2 * ramp(0.1, 0.4, inside), ramp(0.0, 0.24, inside))
}

fn splat(p: Vec2, variant: u32) -> (f32, f32) {
    let arm = |distance: f32, index: u32| {
        let way = Vec2::from_angle(TAU * (index as f32 + 0.7 * hash(index, variant)) / 8.0);
        let (reach, radius) =
            (0.48 + 0.36 * hash(index + 20, variant), 0.06 + 0.07 * hash(index + 40, variant));
        let neck =
            if reach < 0.72 { segment(p, Vec2::ZERO, way * reach) - radius * 0.45 } else { 1.0 };
        blend(distance, neck.min(p.distance(way * reach) - radius), 0.16)
    };
    (1.0, solid((0..8).fold(p.length() - 0.4, arm)))
}

fn shard(p: Vec2, variant: u32) -> (f32, f32) {
    let jitter = |index| hash(index, variant + 3) - 0.5;
    let (tip, tail) = (vec2(0.94, 0.3 * jitter(0)), vec2(-0.9, 0.6 * jitter(1)));
    let corners = [
        tip,
        vec2(-0.25 + jitter(2), 0.42 + 0.3 * jitter(3)),
        tail,
        vec2(-0.3 + jitter(4), -0.42 + 0.3 * jitter(5)),
    ];
    (0.72 + 0.28 * solid((tip - tail).normalize().perp_dot(p - tail)), solid(polygon(p, &corners)))
}

fn rock(p: Vec2, variant: u32) -> (f32, f32) {
    let corners: [Vec2; 7] = std::array::from_fn(|index| {
        let angle = TAU * (index as f32 + 0.6 * hash(index as u32, variant)) / 7.0;
        Vec2::from_angle(angle) * (0.7 + 0.24 * hash(variant + 5, index as u32))
    });
    let top = solid(polygon((p + vec2(0.14, 0.18)) * 1.5, &corners) / 1.5);
    ((0.72 - 0.14 * (p.x + p.y)).max(top), solid(polygon(p, &corners)))
}

fn bolt(p: Vec2, variant: u32) -> (f32, f32) {
    let trunk: [Vec2; 8] = std::array::from_fn(|index| {
        let side = if index % 7 == 0 { 0.0 } else { [1.0, -1.0][(index + variant as usize) % 2] };
        vec2(index as f32 * 0.26 - 0.91, side * (0.05 + 0.3 * hash(index as u32, variant)))
    });
    let fork = trunk[2 + variant as usize];
    let way = fork.y.signum();
    let branch = [
        fork,
        fork + vec2(0.12, 0.24 * way),
        fork + vec2(0.3, 0.2 * way),
        fork + vec2(0.44, 0.42 * way),
    ];
    (1.0, neon(path(p, &trunk), 0.055 * (1.1 - 0.6 * p.x * p.x)).max(neon(path(p, &branch), 0.022)))
}

fn crack(p: Vec2, _: u32) -> (f32, f32) {
    let (folded, index) = sector(p, 7);
    let zigzag = ((folded.x * (3.0 + hash(index, 1)) + hash(index, 2)).fract() - 0.5).abs() - 0.25;
    let width = 0.075 * (1.0 - folded.x / (0.7 + 0.28 * hash(index, 3)));
    (
        1.0,
        fine((folded.y - zigzag * 0.5 * folded.x.min(0.6)).abs() - width)
            * ramp(-0.01, 0.01, width),
    )
}

fn streak(p: Vec2, _: u32) -> (f32, f32) {
    let along = (p.x + 1.0) / 2.0;
    let width = (1.9 * along * (1.0 - along).max(0.0).powf(0.35)).min(0.98) + 1e-3;
    (1.0, ramp(width, width * 0.25, p.y.abs()) * ramp(-0.15, 0.65, along) * ramp(1.0, 0.93, along))
}

fn drop(p: Vec2, _: u32) -> (f32, f32) {
    let cone = polygon(p, &[vec2(0.0, -0.93), vec2(0.52, 0.07), vec2(-0.52, 0.07)]);
    let shine = solid(((p - vec2(-0.22, 0.25)) * vec2(1.5, 0.9)).length() - 0.17);
    ((0.86 - 0.1 * p.x).max(shine), solid(cone.min(p.distance(vec2(0.0, 0.34)) - 0.585)))
}

fn leaf(p: Vec2, _: u32) -> (f32, f32) {
    let across = p.y + 0.16 * (p.x * p.x - 0.4);
    let blade = vec2(p.x - 0.1, across.abs() + 0.6).length() - 1.04;
    let stem = (across.abs() - 0.035).max(p.x.abs() - 0.93);
    let veins = ramp(0.14, 0.0, (((p.x - across.abs()) * 3.0 + 9.0).fract() - 0.5).abs());
    (0.9 - 0.1 * across.signum() - 0.14 * veins.max(solid(stem)), solid(blade.min(stem)))
}

fn petal(p: Vec2, _: u32) -> (f32, f32) {
    let body = vec2(p.x / 0.92, p.y / (0.46 + 0.24 * p.x)).length() - 1.0;
    let notch = p.x - 0.7 - 1.3 * p.y.abs();
    (0.9 + 0.14 * p.x, solid((body * 0.5).max(notch * 0.6)))
}

fn feather(p: Vec2, _: u32) -> (f32, f32) {
    let across = p.y + 0.22 * (p.x * p.x - 0.4);
    let vane = (vec2((p.x - 0.15) / 0.78, across / 0.32).length() - 1.0) * 0.32;
    let splits = ramp(
        0.1,
        0.03,
        (((p.x - across.abs() * 1.2) * 2.2 + 9.0 + across.signum() * 0.2).fract() - 0.5).abs(),
    );
    let quill = solid((across.abs() - 0.028).max(p.x.abs() - 0.92));
    (1.0 - 0.2 * quill, (solid(vane) * (1.0 - splits * ramp(0.05, 0.2, across.abs()))).max(quill))
}

fn coin(p: Vec2, _: u32) -> (f32, f32) {
    let radius = p.length();
    let face = 0.8 + 0.2 * solid(star(p.perp(), 5, 0.44, 0.2) - 0.03)
        - 0.18 * solid((radius - 0.68).abs() - 0.04);
    let rim = solid(0.72 - radius);
    (face * (1.0 - rim) + (0.92 - 0.16 * (p.x + p.y)) * rim, solid(radius - 0.93))
}

fn gem(p: Vec2, _: u32) -> (f32, f32) {
    let corners =
        [vec2(-0.5, -0.7), vec2(0.5, -0.7), vec2(0.92, -0.2), vec2(0.0, 0.9), vec2(-0.92, -0.2)];
    let (crown, middle) = (solid(p.y + 0.2), (0.9 - p.y).min(1.1 + (p.y + 0.2)) * 0.36);
    (
        0.8 + 0.16 * crown - 0.13 * p.x.signum() * solid(middle - p.x.abs()),
        solid(polygon(p, &corners)),
    )
}

fn heart(p: Vec2, _: u32) -> (f32, f32) {
    let half = vec2(p.x.abs(), p.y);
    let point =
        polygon(p, &[vec2(0.0, 0.88), vec2(0.78, 0.02), vec2(0.0, -0.4), vec2(-0.78, 0.02)]);
    let shine = solid(p.distance(vec2(-0.5, -0.42)) - 0.13);
    ((0.88 - 0.1 * p.y).max(shine), solid(point.min(half.distance(vec2(0.43, -0.3)) - 0.48)))
}

fn bubble(p: Vec2, _: u32) -> (f32, f32) {
    let skin = 0.1 + 0.8 * ramp(0.55, 0.95, p.length()).powi(2);
    let shine = solid(((p + 0.38) * vec2(1.0, 1.2)).length() - 0.16);
    let bounce = 0.5 * bell(p.length() - 0.68, 0.05) * ramp(0.6, 0.95, p.x + p.y);
    (1.0, (skin + shine + bounce).min(1.0) * solid(p.length() - 0.93))
}

fn snowflake(p: Vec2, _: u32) -> (f32, f32) {
    let arm = sector(p.perp(), 6).0.abs();
    let twig = |at: f32, length: f32| segment(arm, vec2(at, 0.0), vec2(at + length * 0.7, length));
    (
        1.0,
        solid(
            segment(arm, Vec2::ZERO, vec2(0.88, 0.0)).min(twig(0.34, 0.2)).min(twig(0.6, 0.17))
                - 0.05,
        ),
    )
}

fn hexagon(p: Vec2, _: u32) -> (f32, f32) {
    let distance = sector(p, 6).0.x - 0.8;
    (1.0, solid(distance) * (0.2 + 0.3 * ramp(-0.6, 0.0, distance)).max(solid(-distance - 0.1)))
}

fn swirl(p: Vec2, _: u32) -> (f32, f32) {
    let arms = (p.y.atan2(p.x) * 3.0 - p.length() * 8.0).sin();
    (
        1.0,
        ramp(0.0, 0.9, arms) * ramp(0.98, 0.5, p.length()) * ramp(0.0, 0.2, p.length())
            + bell(p.length(), 0.16),
    )
}

fn note(p: Vec2, _: u32) -> (f32, f32) {
    let head =
        (Vec2::from_angle(0.4).rotate(p - vec2(-0.26, 0.56)) * vec2(0.75, 1.0)).length() - 0.29;
    let stem =
        path(p, &[vec2(0.03, 0.5), vec2(0.03, -0.8), vec2(0.5, -0.4), vec2(0.5, -0.1)]) - 0.085;
    (1.0, solid(head.min(stem)))
}

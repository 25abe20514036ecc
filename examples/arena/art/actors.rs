//! The knight, the enemies and what they drop. The cue file's `animations` number these cells.

use std::f32::consts::TAU;

use macroquad::prelude::{Vec2, vec2};

use super::brush::{Brush, INK, blob, block, line, oval, polygon};

/// From the sword's grip to its tip, and where the grip is in its picture.
pub const SWORD_LENGTH: f32 = 54.0;
pub const SWORD_GRIP: Vec2 = vec2(0.2, 0.5);

const STEEL: [u32; 3] = [0xffffff, 0xd3dcf2, 0x8f9cc8];
const GOLD: [u32; 2] = [0xffe680, 0xf09a28];
const RED: [u32; 2] = [0xff5a4e, 0xc42348];

/// Actors stand at the bottom of their cells, with room below for the outline.
fn standing(cell: (f32, f32), count: u32, paint: impl FnMut(&mut Brush, u32)) -> Brush {
    Brush::sheet(cell, count, (0.5, 1.0 - 3.0 / cell.1), paint)
}

struct Stance {
    feet: [(f32, f32); 2],
    /// How far the hips sink.
    sink: f32,
    /// Degrees forward.
    lean: f32,
    /// How far the cape streams out, from 0 to 1, and its flutter.
    wind: f32,
    flutter: f32,
}

/// Cells 0 to 3 idle and 4 to 11 run. Then: jump, fall, dash, wind-up, strike, follow and hurt.
fn stance(cell: u32) -> Stance {
    let still = |feet, sink, lean, wind| Stance { feet, sink, lean, wind, flutter: 0.0 };
    match cell {
        0..4 => {
            let flutter = (cell as f32 / 4.0 * TAU).sin();
            Stance { flutter, ..still([(-6.0, 0.0), (6.0, 0.0)], flutter, 0.0, 0.1) }
        }
        4..12 => {
            let turn = (cell - 4) as f32 / 8.0 * TAU;
            let foot = |turn: f32| (14.0 * turn.cos() - 2.0, 10.0 * turn.sin().min(0.0));
            let (feet, flutter) = ([foot(turn), foot(turn + TAU / 2.0)], (2.0 * turn).sin());
            Stance { flutter, ..still(feet, 1.5 * flutter, 11.0, 0.75) }
        }
        12 => still([(-7.0, 0.0), (9.0, -9.0)], -1.0, 4.0, 0.0),
        13 => still([(-9.0, -5.0), (8.0, -1.0)], -1.0, -3.0, 1.25),
        14 => still([(-22.0, -6.0), (-8.0, -2.0)], 4.0, 30.0, 0.7),
        15 => still([(-9.0, 0.0), (9.0, 0.0)], 2.0, -12.0, 0.2),
        16 => still([(-16.0, 0.0), (13.0, 0.0)], 5.0, 22.0, 0.9),
        17 => still([(-13.0, 0.0), (11.0, 0.0)], 3.0, 12.0, 0.45),
        _ => still([(4.0, -3.0), (13.0, -8.0)], 0.0, -22.0, 0.1),
    }
}

pub fn knight() -> Brush {
    standing((88.0, 84.0), 19, |brush, cell| {
        let Stance { feet, sink, lean, wind, flutter } = stance(cell);
        let hips = -18.0 + sink;
        for ((x, y), (hip, color)) in feet.into_iter().zip([(-3.0, 0x6a74a4), (3.0, 0xa9b5dc)]) {
            let knee = ((x + hip) / 2.0 + 2.5, (y + hips) / 2.0 - 1.0);
            brush.limb(&[(hip, hips), knee, (x, y - 3.0), (x + 3.5, y - 3.0)], 6.0, color);
        }
        brush.shift(0.0, hips, lean);

        let hem = vec2(-17.0, 9.0).lerp(vec2(-38.0, -12.0), wind) + vec2(-1.0, 3.0) * flutter;
        let (tip, fold) = (hem.into(), (hem + vec2(13.0, 6.0 - 2.0 * flutter)).into());
        let billow = (hem.x / 2.0 - 6.0, hem.y / 2.0 - 13.0 - 2.0 * flutter);
        brush.ink(&blob(&[(2.0, -22.0), billow, tip, tip, fold, fold, (0.0, -2.0)]), &RED);

        let (left, right) = ((-11.0, 3.0), (11.0, 3.0));
        let tunic = blob(&[(-9.0, -21.0), (10.0, -21.0), right, right, left, left]);
        brush.ink(&tunic, &[0x59b4ff, 0x2f5fd0]);
        brush.fill(&block(-10.0, -4.5, 20.0, 3.5), &[0x3a2448]);
        brush.fill(&oval(3.0, -2.8, 2.8, 2.8), &GOLD);

        brush.shift(1.0, -30.0, -0.4 * lean);
        let end = (-21.0 - 6.0 * wind, -5.0 - 9.0 * wind + 2.0 * flutter);
        let plume = [(3.0, -11.0), (1.0, -25.0), (-15.0, -22.0), end, end, (-9.0, -13.0)];
        brush.ink(&blob(&plume), &RED);
        let (jaw, nape) = ((14.0, 12.5), (-14.0, 12.5));
        let helmet = [(-15.0, -15.0), (15.0, -15.0), (15.5, 7.0), jaw, nape, (-15.0, 7.0)];
        brush.ink(&blob(&helmet), &STEEL);
        brush.stroke(&line(&[(0.0, 0.5), (12.5, 0.5)]), 8.0, INK);
        brush.stroke(&line(&[(7.0, 3.0), (7.0, 10.0)]), 3.0, INK);
        for x in [2.5, 10.5] {
            brush.fill(&oval(x, 0.5, 1.8, if cell == 18 { 0.8 } else { 2.6 }), &[0x8ff4ff]);
        }
        brush.ink(&oval(-8.5, 1.5, 2.2, 2.2), &GOLD);
    })
}

pub fn sword() -> Brush {
    Brush::sheet((72.0, 24.0), 1, SWORD_GRIP.into(), |brush, _| {
        let (point, tip) = (SWORD_LENGTH - 9.0, (SWORD_LENGTH, 0.0));
        let blade = polygon(&[(6.0, -3.5), (point, -4.5), tip, (point, 4.5), (6.0, 3.5)]);
        brush.ink(&blade, &[0xffffff, 0xffffff, 0xa8c4f0, 0x8fa8e0]);
        brush.limb(&[(-7.0, 0.0), (4.0, 0.0)], 3.0, 0xf09a28);
        brush.limb(&[(7.0, -7.5), (5.5, 0.0), (7.0, 7.5)], 3.0, 0xffd35a);
        brush.ink(&oval(-1.0, 0.0, 4.2, 4.2), &STEEL);
    })
}

/// Four cells of wobble, and a crouch.
fn jelly(brush: &mut Brush, cell: u32, shades: [u32; 3]) {
    let swell = if cell == 4 { -0.2 } else { 0.04 * (cell as f32 / 4.0 * TAU).sin() };
    brush.scale(1.0 - 0.7 * swell, 1.0 + swell);
    let body = [(-30.0, 0.0), (-25.0, -26.0), (-9.0, -42.0), (11.0, -42.0), (26.0, -25.0)];
    brush.ink(&blob(&[&body[..], &[(29.0, 0.0), (0.0, 0.0)]].concat()), &shades);
    brush.fill(&oval(0.0, -5.0, 19.0, 3.0), &[0xc8ffffff]);
    brush.stroke(&line(&[(-17.0, -24.0), (-14.0, -29.5), (-9.0, -33.5)]), 3.6, 0x40ffffff);
    for (x, slant) in [(1.0, 1.0), (15.0, -1.0)] {
        brush.fill(&oval(x, -20.0, 4.6, 5.4), &[0xffffff]);
        brush.fill(&oval(x + 1.2, -19.5, 2.7, 3.5), &[INK]);
        let brow = [(x - 5.0 * slant, -27.5), (x + 4.5 * slant, -23.5)];
        brush.stroke(&line(&brow), 2.6, INK);
    }
    brush.fill(&blob(&[(2.0, -8.0), (5.0, -13.0), (12.0, -13.0), (15.0, -8.0)]), &[INK]);
    for x in [5.5, 11.5] {
        brush.fill(&polygon(&[(x - 1.5, -8.2), (x, -11.5), (x + 1.5, -8.2)]), &[0xffffff]);
    }
}

pub fn slime() -> Brush {
    standing((76.0, 52.0), 5, |brush, cell| jelly(brush, cell, [0xb4f56e, 0x5fd455, 0x239a62]))
}

pub fn king() -> Brush {
    standing((216.0, 180.0), 5, |brush, cell| {
        brush.scale(3.0, 3.0);
        jelly(brush, cell, [0xff9cc4, 0xf5478f, 0x9c1f78]);
        brush.shift(-1.0, -39.0, -7.0);
        let points = [(-12.0, -11.0), (-5.5, -6.0), (0.0, -13.0), (5.5, -6.0), (12.0, -11.0)];
        brush.ink(&polygon(&[&points[..], &[(9.5, 1.0), (-9.5, 1.0)]].concat()), &GOLD);
        for (x, color) in [(-5.5, 0x59b4ff), (0.0, 0xff3b5c), (5.5, 0x59b4ff)] {
            brush.fill(&oval(x, -2.4, 1.5, 1.7), &[color]);
        }
    })
}

pub fn bat() -> Brush {
    Brush::sheet((84.0, 60.0), 4, (0.5, 0.7), |brush, cell| {
        let beat = [-24.0, -10.0, 8.0, -6.0][cell as usize];
        for side in [-1.0, 1.0] {
            let (tip, rib) = ((37.0, beat), (24.0, 0.5 * beat + 9.0));
            let (wrist, scallop) = ((22.0, 0.7 * beat - 15.0), (26.0, 0.7 * beat + 1.0));
            let wing = [(5.0, -6.0), wrist, tip, tip, scallop, rib, rib, (15.0, 1.0), (5.0, 8.0)];
            brush.ink(&blob(&wing.map(|(x, y)| (x * side, y))), &[0xb07cff, 0x6a3cc8]);
            let ear = [(2.0, -10.0), (10.0, -21.0), (11.5, -4.0)];
            brush.ink(&polygon(&ear.map(|(x, y)| (x * side, y))), &[0xc9a0ff]);
        }
        brush.ink(&oval(0.0, 0.0, 13.0, 12.5), &[0xc9a0ff, 0x7d4ae0]);
        for x in [-3.0, 6.5] {
            brush.fill(&oval(x, -2.0, 3.4, 3.8), &[0xfff07a]);
            brush.fill(&oval(x + 0.8, -2.0, 1.3, 2.6), &[INK]);
            brush.fill(&polygon(&[(x - 1.8, 5.0), (x + 1.8, 5.0), (x, 10.0)]), &[0xffffff]);
        }
    })
}

pub fn shock() -> Brush {
    standing((64.0, 56.0), 2, |brush, cell| {
        let (tail, toe, crest) = ((-28.0, 0.0), (18.0, 0.0), (24.0, -36.0 - 5.0 * cell as f32));
        let wave = [tail, tail, (-10.0, -10.0), (0.0, -48.0), crest, crest, (5.0, -22.0), toe, toe];
        brush.ink(&blob(&wave), &[0xffffff, 0xff7ab4, 0xc42a80]);
    })
}

pub fn coin() -> Brush {
    Brush::sheet((30.0, 30.0), 1, (0.5, 0.5), |brush, _| {
        brush.ink(&oval(0.0, 0.0, 12.0, 12.0), &GOLD);
        brush.fill(&oval(0.0, 0.0, 8.4, 8.4), &[0xe88a1e, 0xffc83c]);
        let gem = [(0.0, -6.0), (4.2, 0.0), (0.0, 6.0), (-4.2, 0.0)];
        brush.fill(&polygon(&gem), &[0xfffbe0, 0xffe680]);
    })
}

pub fn heart() -> Brush {
    Brush::sheet((32.0, 30.0), 1, (0.5, 0.5), |brush, _| {
        let (dip, point) = ((0.0, -5.5), (0.0, 11.5));
        let right = [dip, dip, (4.0, -12.0), (13.0, -10.5), (13.0, 1.0), point, point];
        let left = [(-13.0, 1.0), (-13.0, -10.5), (-4.0, -12.0)];
        brush.ink(&blob(&[&right[..], &left].concat()), &RED);
        brush.fill(&oval(-6.5, -5.5, 2.6, 2.0), &[0x40ffffff]);
    })
}

//! A ruined temple at dusk.

use std::f32::consts::TAU;

use feel_kit::feel::Rng;

use super::brush::{Brush, INK, blob, block, line, oval, polygon};
use crate::level::TILE;

pub const SKY: [u32; 5] = [0x15122e, 0x241a4a, 0x48266a, 0x8a3a72, 0xd8706a];

/// How far a band goes before it repeats.
const PERIOD: f32 = 720.0;

pub fn sky() -> Brush {
    Brush::sheet((1.0, 128.0), 1, (0.0, 0.0), |brush, _| {
        brush.fill(&block(0.0, 0.0, 1.0, 128.0), &SKY);
    })
}

/// A band `height` tall, whose origin is on the floor.
fn band(height: f32, mut paint: impl FnMut(&mut Brush)) -> Brush {
    Brush::sheet((PERIOD, height), 1, (0.0, 1.0), |brush, _| paint(brush))
}

pub fn bands() -> [Brush; 4] {
    [
        heavens(),
        ridge(220.0, 0.0, &[0x53306e, 0x8a4474]),
        ridge(140.0, 2.0, &[0x3a2460, 0x57306a]),
        ruins(),
    ]
}

fn heavens() -> Brush {
    let mut rng = Rng::new(3);
    // It is wide enough that no window shows two moons.
    Brush::sheet((2.0 * PERIOD, 470.0), 1, (0.0, 1.0), |brush, _| {
        for _ in 0..90 {
            let (x, y) = (rng.between(4.0, 2.0 * PERIOD - 4.0), rng.between(-465.0, -230.0));
            let radius = rng.between(0.6, 1.5);
            brush.fill(&oval(x, y, radius, radius), &[0x60ffeedd]);
        }
        brush.shift(330.0, -290.0, 0.0);
        for radius in [92.0, 74.0, 58.0] {
            brush.fill(&oval(0.0, 0.0, radius, radius), &[0xf4ffc8d8]);
        }
        brush.fill(&oval(0.0, 0.0, 44.0, 44.0), &[0xd8bcc8, 0xc88ca4]);
        for (x, y, radius) in [(-15.0, -14.0, 9.0), (16.0, 8.0, 12.0), (-10.0, 22.0, 5.0)] {
            brush.fill(&oval(x, y, radius, radius), &[0xd8703c70]);
        }
    })
}

fn ridge(height: f32, phase: f32, shades: &[u32]) -> Brush {
    let peak = |step: u32| {
        let share = step as f32 / 48.0;
        let crease = |waves: f32| 1.0 - (TAU * share * waves / 2.0 + phase * waves).sin().abs();
        let rise = 0.36 + 0.36 * crease(2.0) + 0.2 * crease(5.0) + 0.07 * crease(13.0);
        (share * PERIOD, -height * rise)
    };
    let outline: Vec<_> = (0..=48).map(peak).chain([(PERIOD, 0.0), (0.0, 0.0)]).collect();
    band(height, |brush| brush.fill(&polygon(&outline), shades))
}

fn ruins() -> Brush {
    const STONE: u32 = 0x2b1d4c;
    const LIT: u32 = 0x3c2860;
    band(270.0, |brush| {
        for (x, height) in
            [(70.0, 215.0), (200.0, 215.0), (350.0, 96.0), (500.0, 168.0), (630.0, 60.0)]
        {
            let top = [(-15.0, 0.0), (-5.0, -9.0), (3.0, 3.0), (15.0, -3.0)];
            let shaft = top.map(|(across, down)| (x + across, down - height));
            brush.fill(
                &polygon(&[&shaft[..], &[(x + 17.0, 0.0), (x - 17.0, 0.0)]].concat()),
                &[STONE],
            );
            for across in [-7.0, 1.0, 9.0] {
                brush.fill(&block(x + across, 12.0 - height, 2.5, height), &[LIT, STONE]);
            }
            brush.fill(&block(x - 23.0, -34.0, 46.0, 34.0), &[STONE]);
        }
        for x in [70.0, 200.0] {
            brush.fill(&block(x - 22.0, -224.0, 44.0, 14.0), &[STONE]);
        }
        let beam =
            [(36.0, -223.0), (36.0, -246.0), (150.0, -266.0), (176.0, -248.0), (226.0, -244.0)];
        brush.fill(&polygon(&[&beam[..], &[(240.0, -223.0)]].concat()), &[LIT, STONE]);
        let mut rng = Rng::new(5);
        for _ in 0..26 {
            let (x, size) = (rng.between(40.0, PERIOD - 40.0), rng.between(14.0, 32.0));
            brush.fill(&oval(x, -8.0, size * 1.2, size), &[STONE]);
        }
        brush.fill(&block(0.0, -18.0, PERIOD, 18.0), &[STONE]);
    })
}

pub fn tiles() -> Brush {
    Brush::sheet((TILE, TILE), 6, (0.0, 0.0), |brush, cell| match cell {
        0..4 => {
            let stone = [0x433a6a, 0x3d3462, 0x483e70, 0x403766][cell as usize];
            brush.fill(&block(0.0, 0.0, TILE, TILE), &[0x1f1838]);
            for (x, y, width) in [(0.8, 0.8, 30.4), (0.0, 16.8, 15.2), (16.8, 16.8, 15.2)] {
                brush.fill(&block(x, y, width, 14.4), &[stone]);
                brush.fill(&block(x, y, width, 1.6), &[0xe0ffffff]);
            }
            if cell == 1 {
                brush.stroke(
                    &line(&[(19.0, 1.5), (16.0, 6.0), (20.0, 9.0), (18.0, 13.0)]),
                    1.0,
                    0x1f1838,
                );
            }
        }
        // The top is seen a little from above, so that stains and cracks have somewhere to lie.
        _ => {
            brush.fill(&block(0.0, 0.0, TILE, 19.0), &[0x60000000 | INK]);
            brush.fill(&block(0.0, 1.0, TILE, 14.0), &[0x6a5c94, 0x8273ac]);
            brush.fill(&block(0.0, 14.0, TILE, 2.0), &[0xb0a0d0]);
            if cell == 4 {
                brush.stroke(&line(&[(9.0, 1.5), (6.0, 15.0)]), 1.0, 0x4d4278);
            }
        }
    })
}

pub fn brazier() -> Brush {
    Brush::sheet((52.0, 76.0), 1, (0.5, 1.0), |brush, _| {
        brush.ink(&block(-5.0, -44.0, 10.0, 38.0), &[0x3a3058, 0x51457a]);
        brush.ink(
            &polygon(&[(-13.0, -3.0), (-9.0, -11.0), (9.0, -11.0), (13.0, -3.0)]),
            &[0x5d5088],
        );
        brush.ink(&oval(0.0, -57.0, 15.0, 7.0), &[0xffd060, 0xe04818]);
        let (left, right) = ((-21.0, -56.0), (21.0, -56.0));
        let bowl = blob(&[left, left, right, right, (15.0, -40.0), (-15.0, -40.0)]);
        brush.ink(&bowl, &[0x7a68a4, 0x3a3058]);
    })
}

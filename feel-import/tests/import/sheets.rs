//! Packing generated sheets, whose frames are known.

use feel::{Rgba, Rng, Vec2, vec2};
use feel_import::pack::{Align, Options, Packed, pack};
use feel_import::pixels::{Picture, decode, key_black};

use crate::assert_near;

const PITCH: f32 = 90.3;

fn radius(frame: usize) -> f32 {
    8.0 + frame as f32 * 0.5
}

/// Discs that grow frame by frame, in cells whose lines drift by up to a fifth, with specks.
fn sheet(grid: [usize; 2], frames: usize, seed: u64) -> Picture {
    let mut rng = Rng::new(seed);
    let lines = grid.map(|cells| {
        let mut drift = |line| if line % cells == 0 { 0.0 } else { rng.between(-0.2, 0.2) };
        Vec::from_iter((0..=cells).map(|line| (line as f32 + drift(line)) * PITCH))
    });
    let [width, height] = grid.map(|cells| (cells as f32 * PITCH) as usize);
    let mut pixels = vec![[0, 0, 0, 255]; width * height];
    for frame in 0..frames {
        let middle = |axis: usize, cell: usize| (lines[axis][cell] + lines[axis][cell + 1]) / 2.0;
        let center = vec2(middle(0, frame % grid[0]), middle(1, frame / grid[0]));
        for y in center.y as usize - 25..center.y as usize + 25 {
            for x in center.x as usize - 25..center.x as usize + 25 {
                let inside = radius(frame) - center.distance(vec2(x as f32, y as f32) + 0.5);
                let level = |full: f32| (full * (inside / 3.0).clamp(0.0, 1.0)) as u8;
                pixels[y * width + x] = [level(255.0), level(150.0), level(60.0), 255];
            }
        }
    }
    for _ in 0..30 {
        let at = rng.below((pixels.len() - 5 * width) as u32) as usize + 2 * width;
        if [at - 2 * width, at + 2 * width, at - 2, at + 2].iter().all(|near| pixels[*near][0] == 0)
        {
            pixels[at] = [140, 140, 140, 255];
        }
    }
    Picture {
        width: width as u16,
        height: height as u16,
        bytes: pixels.into_flattened(),
        crisp: false,
    }
}

fn through_jpeg(picture: &Picture, quality: u8) -> Picture {
    let mut bytes = Vec::new();
    let encoder = jpeg_encoder::Encoder::new(&mut bytes, quality);
    encoder
        .encode(&picture.bytes, picture.width, picture.height, jpeg_encoder::ColorType::Rgba)
        .unwrap();
    decode(&bytes).unwrap()
}

/// A frame's centre of opacity from the middle of its cell, and the radius of a disc of its area.
fn measure(packed: &Packed, frame: usize) -> (Vec2, f32) {
    let (width, columns) = (usize::from(packed.picture.width), packed.grid[0]);
    let cell = width / columns;
    let (mut sum, mut area) = (Vec2::ZERO, 0.0);
    for (x, y) in (0..cell * cell).map(|index| (index % cell, index / cell)) {
        let pixel = (frame / columns * cell + y) * width + frame % columns * cell + x;
        let alpha = f32::from(packed.picture.bytes[pixel * 4 + 3]) / 255.0;
        sum += (vec2(x as f32, y as f32) + 0.5 - cell as f32 / 2.0) * alpha;
        area += alpha;
    }
    (sum / area, (area / std::f32::consts::PI).sqrt())
}

#[test]
fn every_frame_is_found_in_order_whole_and_centred() {
    for (seed, (grid, frames)) in
        [([5, 6], 30), ([5, 5], 23), ([8, 4], 32), ([2, 2], 4), ([4, 4], 12), ([6, 1], 6)]
            .repeat(2)
            .into_iter()
            .enumerate()
    {
        let clean = sheet(grid, frames, seed as u64);
        for (quality, picture) in
            [(90, through_jpeg(&clean, 90)), (75, through_jpeg(&clean, 75)), (0, clean)]
        {
            let packed = pack(&picture, &Options::default()).unwrap();
            assert_eq!((packed.grid, packed.frames), (grid, frames), "quality {quality}");
            for frame in 0..frames {
                let (offset, found) = measure(&packed, frame);
                assert!(offset.abs().max_element() <= 1.0, "{grid:?} {quality} {frame}: {offset}");
                assert_near(found, radius(frame) - 1.5, 0.45);
            }
        }
    }
}

#[test]
fn frames_shrink_alike_and_can_stand_on_the_bottom() {
    let options = Options { cell: Some(24), align: Align::Bottom, ..Options::default() };
    let packed = pack(&sheet([4, 4], 16, 1), &options).unwrap();
    assert_eq!(packed.picture.width, 96);
    let [(first, small), (last, large)] = [0, 15].map(|frame| measure(&packed, frame));
    assert_near(small / large, (radius(0) - 1.5) / (radius(15) - 1.5), 0.04);
    assert_near(first.y + small, last.y + large, 1.0);
}

#[test]
fn a_faint_last_frame_is_kept() {
    let glow = |point: Vec2| {
        let level = [1.0, 0.8, 0.5, 6.0 / 255.0][(point.x / 50.0) as usize];
        let level = level * f32::from((point % 50.0).distance(Vec2::splat(25.0)) < 12.0);
        Rgba([level, level, level, 1.0])
    };
    let packed = pack(&Picture::paint(200, 50, false, glow), &Options::default()).unwrap();
    assert_eq!((packed.grid, packed.frames), ([4, 1], 4));
}

#[test]
fn a_sheet_with_no_gaps_needs_its_grid() {
    let solid = Picture::paint(60, 40, false, |_| Rgba::WHITE);
    assert!(pack(&solid, &Options::default()).unwrap_err().contains("give its columns"));
    let packed = pack(&solid, &Options { grid: Some([3, 2]), ..Options::default() }).unwrap();
    assert_eq!((packed.frames, packed.warnings.len()), (6, 2));
}

#[test]
fn noise_and_odd_options_never_panic() {
    let mut rng = Rng::new(3);
    let mut packed = 0;
    for _ in 0..500 {
        let [width, height, density] = [40, 40, 20].map(|most| 1 + rng.below(most));
        let pixels =
            (0..width * height).flat_map(|_| [255 * u8::from(rng.below(density) == 0), 0, 0, 255]);
        let picture = Picture {
            width: width as u16,
            height: height as u16,
            bytes: pixels.collect(),
            crisp: false,
        };
        let mut maybe = |most| (rng.below(3) > 0).then(|| rng.below(most) as usize);
        let grid = maybe(12).zip(maybe(12)).map(Into::into);
        let align = [Align::Center, Align::Bottom, Align::Keep][maybe(3).unwrap_or(0)];
        let options = Options { grid, frames: maybe(4), cell: maybe(30), align, white: 1.0 };
        packed +=
            usize::from(pack(&picture, &options).is_ok_and(|packed| packed.picture.is_whole()));
    }
    assert!(packed > 20, "{packed}");
}

#[test]
fn the_key_matches_the_source_over_black_and_has_no_dark_fringe() {
    let source =
        Picture::paint(256, 16, false, |point| Rgba([point.x / 256.0, point.y / 16.0, 0.0, 1.0]));
    let mut keyed = source.clone();
    key_black(&mut keyed, 0.03, 1.0);
    for (before, after) in source.bytes.chunks(4).zip(keyed.bytes.chunks(4)) {
        let alpha = f32::from(after[3]) / 255.0;
        (0..3)
            .for_each(|part| assert_near(f32::from(after[part]) * alpha, before[part].into(), 8.5));
        assert!(after[3] == 0 || after[..3].contains(&255), "{after:?}");
    }
}

//! The filters that a sprite wears with no pass.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use super::*;
use crate::shot::{assert_color, square};

fn white_square(kit: &mut Kit) -> Shot {
    frame(kit, BLACK, |kit| kit.draw_sprite(1, &square(40, WHITE), MIDDLE))
}

pub fn an_outline_lies_outside_the_edge_and_past_the_quad() {
    let mut kit = holding(outline().color(PURE_RED).thickness(4.0));
    let shot = white_square(&mut kit);
    assert_eq!(shot.bounds(is_red), Some(Rect::new(296.0, 156.0, 48.0, 48.0)));
    assert_eq!(shot.find(|pixel| pixel == [255; 3]).count(), 40 * 40);
    assert_eq!(shot.at(296, 156), [0; 3], "its corners are round");

    hold(&mut kit, outline().color(PURE_RED).thickness(4.0).knockout(true).alpha(0.5));
    let hollow = white_square(&mut kit);
    assert_color(hollow.at(320, 180), [0; 3]);
    assert_color(hollow.at(298, 180), [128, 0, 0]);
    assert_eq!(kit.gpu_counts().offscreen_passes, 0);
}

pub fn edges_take_nothing_from_atlas_neighbours_when_flipped_or_turned() {
    // A solid blue sheet whose middle cell is clear but for a block in its top left corner.
    let mut sheet = Image::gen_image_color(96, 96, BLUE);
    for (x, y) in (32..64).flat_map(|x| (32..64).map(move |y| (x, y))) {
        sheet.set_pixel(x, y, if x < 42 && y < 42 { WHITE } else { BLANK });
    }
    let sheet = Texture2D::from_image(&sheet);
    let cell =
        SpriteParams { source: Some(Rect::new(32.0, 32.0, 32.0, 32.0)), ..Default::default() };
    let mut kit = Kit::new().unwrap();
    for (params, corner) in [
        (cell, vec2(304.0, 164.0)),
        (SpriteParams { flip_x: true, ..cell }, vec2(326.0, 164.0)),
        (SpriteParams { flip_y: true, ..cell }, vec2(304.0, 186.0)),
        (SpriteParams { rotation: std::f32::consts::FRAC_PI_2, ..cell }, vec2(326.0, 164.0)),
    ] {
        let shot =
            |kit: &mut Kit| frame(kit, BLACK, |kit| kit.draw_sprite_ex(1, &sheet, MIDDLE, params));
        hold(&mut kit, outline().color(PURE_RED).thickness(3.0));
        assert_eq!(
            shot(&mut kit).bounds(is_lit),
            Some(Rect::new(corner.x - 3.0, corner.y - 3.0, 16.0, 16.0))
        );
        hold(&mut kit, glow().color(PURE_RED).distance(6.0));
        let halo = shot(&mut kit).bounds(is_lit).unwrap();
        assert!(
            halo.center().distance(corner + 5.0) < 1.5 && (17.0..=22.0).contains(&halo.w),
            "{halo:?}"
        );
    }
}

pub fn a_glow_falls_off_outside_and_can_tint_the_inside() {
    let mut kit = holding(glow().color(PURE_RED).distance(20.0).outer_strength(2.0));
    let shot = white_square(&mut kit);
    let reds = [341, 345, 350, 355, 361].map(|x| shot.at(x, 180)[0]);
    assert!(reds.is_sorted_by(|near, far| near > far) && reds[0] > 190 && reds[4] == 0, "{reds:?}");
    assert_eq!(shot.at(338, 180), [255; 3]);

    hold(&mut kit, glow().color(PURE_RED).outer_strength(0.0).inner_strength(2.0));
    let inner = white_square(&mut kit);
    assert!(inner.at(339, 180)[1] < 80);
    assert_eq!([inner.at(320, 180), inner.at(342, 180)], [[255; 3], [0; 3]]);
    hold(&mut kit, glow().color(PURE_RED).knockout(true));
    let hollow = white_square(&mut kit);
    assert!(hollow.at(320, 180) == [0; 3] && is_red(hollow.at(341, 180)));
    assert_eq!(kit.gpu_counts().offscreen_passes, 0);
}

pub fn colorize_keeps_the_brightness_and_takes_the_hue() {
    let green = square(40, Color::new(0.0, 1.0, 0.0, 1.0));
    for (strength, expected) in [(1.0, [150, 0, 0]), (0.5, [75, 127, 0])] {
        let mut kit = holding(colorize(PURE_RED).strength(strength));
        assert_color(
            frame(&mut kit, BLACK, |kit| kit.draw_sprite(1, &green, MIDDLE)).at(320, 180),
            expected,
        );
        assert_eq!(kit.gpu_counts().offscreen_passes, 0);
    }
}

pub fn a_dissolve_eats_holes_with_a_bright_edge_until_no_pixel_is_left() {
    let mut kit = Kit::new().unwrap();
    let white = square(120, WHITE);
    let shot = |kit: &mut Kit| frame(kit, BLACK, |kit| kit.draw_sprite(1, &white, MIDDLE));
    let burn = dissolve().edge_color(PURE_RED).duration(1.0).easing(Easing::Linear);
    start(&mut kit, burn.clone(), on(1));
    assert_eq!(shot(&mut kit).find(|pixel| pixel == [255; 3]).count(), 120 * 120);
    kit.update(0.25);
    let early = shot(&mut kit);
    kit.update(0.25);
    let half = shot(&mut kit);
    assert!((5000..9500).contains(&half.find(is_lit).count()) && half.find(is_red).count() > 500);
    assert!(
        half.find(is_lit).all(|at| is_lit(early.at(at.x as usize, at.y as usize))),
        "holes only grow"
    );

    start(&mut kit, burn.clone().seed(5u32).duration(0.5), on(1));
    kit.update(0.25);
    assert!(changes(&half, &shot(&mut kit)).len() > 3000);
    hold(&mut kit, parallel((burn, outline().color(PURE_RED), glow())));
    assert_eq!(shot(&mut kit).bounds(is_lit), None);
    assert_eq!(kit.gpu_counts().offscreen_passes, 0);
}

pub fn an_outline_keeps_its_width_as_the_sprite_and_its_cue_change() {
    let mut kit = Kit::new().unwrap();
    let cue =
        kit.define("ink", state(outline().color(PURE_RED).thickness(param("wide", 2.0)))).unwrap();
    let white = square(40, WHITE);
    let border = |kit: &mut Kit, side: f32| {
        let params = SpriteParams { size: Some(Vec2::splat(side)), ..Default::default() };
        let shot = frame(kit, BLACK, |kit| kit.draw_sprite_ex(1, &white, MIDDLE, params));
        (shot.bounds(is_red).unwrap().w - side) / 2.0
    };
    kit.play(cue, on(1));
    assert_eq!([40.0, 80.0, 20.0].map(|side| border(&mut kit, side)), [2.0; 3]);
    kit.stop_all();
    kit.play(cue, on(1).param("wide", 3.0).size(2.0));
    assert_eq!(border(&mut kit, 20.0), 6.0);
    kit.set_size(1, 0.5);
    assert_eq!(border(&mut kit, 20.0), 3.0);
}

pub fn each_sprite_has_its_own_style_even_past_the_table_of_styles() {
    let mut kit = Kit::new().unwrap();
    let cue = kit.define("ink", state(outline().color(param("ink", WHITE)))).unwrap();
    let ink = |key: u64| [(key % 30 * 8) as u8, (key / 30 * 12) as u8, 255];
    let place = |key: u64| vec2((key % 30) as f32, (key / 30) as f32) * 16.0 + 16.0;
    for key in 0..600 {
        kit.play(
            cue,
            on(key).param(
                "ink",
                Rgba([ink(key)[0], ink(key)[1], 255, 255].map(|part| f32::from(part) / 255.0)),
            ),
        );
    }
    let textures = [square(8, WHITE), square(16, WHITE)];
    let params = SpriteParams { size: Some(Vec2::splat(8.0)), ..Default::default() };
    let draw = |kit: &mut Kit| {
        (0..600).for_each(|key| {
            kit.draw_sprite_ex(key, &textures[key as usize / 100 % 2], place(key), params)
        })
    };
    let shot = frame(&mut kit, BLACK, draw);
    (0..600).for_each(|key| {
        assert_color(shot.at(place(key).x as usize + 5, place(key).y as usize), ink(key))
    });
    assert_eq!(frame(&mut kit, BLACK, |kit| kit.batch(draw)).difference(&shot), 0);
}

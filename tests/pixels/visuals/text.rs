//! Floating text and damage numbers.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use super::stage::{NOTHING, Stage};

const FILL: [u8; 3] = [255, 255, 255];
const OUTLINE: [u8; 3] = [255, 0, 0];

fn still(text: &str, size: f32, outline: f32) -> FloatingText {
    let style = text_style().size(size).outline_width(outline).outline_color(0xff0000);
    let text = floating_text(text).style(style).offset(Vec2::ZERO).travel(Vec2::ZERO).spread(0.0);
    text.start_scale(1.0).peak_scale(1.0)
}

pub fn text_is_upright_and_its_outline_lies_outside_its_fill() {
    Stage::each(|stage| {
        // The pixel face lacks this letter, so every stage gets outlines.
        stage.play(still("Ŀ", 120.0, 8.0), Vec2::X);
        stage.shoot();
        stage.expect_color(&[(-16.0, -38.0), (-16.0, 0.0), (28.0, 36.0)], FILL);
        stage.expect_color(&[(-31.0, 0.0), (-16.0, -48.0), (20.0, 48.0)], OUTLINE);
        stage.expect_color(&[(-40.0, 0.0), (20.0, -44.0), (20.0, 57.0)], NOTHING);
    });
}

pub fn a_damage_number_is_where_it_has_risen_to_and_fades() {
    Stage::each(|stage| {
        let number =
            damage_number().value(1.0).font_size(48.0).spread(0.0).sway(0.0).outline_width(0.0);
        stage.play(number.duration(1.0).fade_at(0.5), Vec2::X);
        stage.wait(0.5);
        stage.shoot();
        stage.expect_color(&[(-1.5, -55.0)], FILL);
        stage.expect_color(&[(1.0, -16.0), (30.0, -55.0)], NOTHING);
        stage.wait(0.25);
        stage.shoot();
        stage.expect_color(&[(-1.5, -65.0)], [128; 3]);
    });
}

pub fn text_is_as_crisp_at_twenty_times_its_size() {
    for size in [24.0, 480.0] {
        let mut stage = Stage::plain();
        stage.play(still("I", size, 0.0), Vec2::X);
        let shot = stage.shoot();
        let row = || (0..shot.width).map(|x| shot.at(x, 180)[0]);
        let stem = row().map(f32::from).sum::<f32>() / 255.0;
        assert!((stem / size - 0.188).abs() < 0.012, "the stem is {stem} wide");
        assert!(row().filter(|level| (8..248).contains(level)).count() <= 4, "{size} is blurred");
    }
}

pub fn text_survives_the_growth_of_its_texture() {
    let mut stage = Stage::plain();
    stage.play(still("42", 60.0, 4.0), Vec2::X);
    let before = stage.shoot().clone();
    stage.kit.preload_glyphs("default", &('A'..='z').collect::<String>());
    assert!(before.find(|pixel| pixel == FILL).count() > 500);
    assert!(stage.shoot().difference(&before) <= 2);
}

pub fn pixel_art_numbers_are_whole_pixels_with_an_outline() {
    let mut stage = Stage::pixel_art();
    stage.play(damage_number().value(42.0).outline_color(0xff0000), Vec2::X);
    stage.wait(0.13);
    let shot = stage.shoot();
    let area = shot.bounds(|pixel| pixel != NOTHING).unwrap();
    let letter =
        |x: usize, y: usize| match shot.at(area.x as usize + 2 * x, area.y as usize + 2 * y) {
            FILL => '#',
            OUTLINE => '-',
            NOTHING => ' ',
            _ => '?',
        };
    let rows: Vec<String> = (0..9).map(|y| (0..11).map(|x| letter(x, y)).collect()).collect();
    let expected = [
        "---------- ",
        "-#--#--##--",
        "-#--#-#--#-",
        "-#--#----#-",
        "-####---#--",
        "----#--#-- ",
        "   -#-#----",
        "   -#-####-",
        "   --------",
    ];
    assert_eq!(rows, expected);
    assert_eq!(area.size(), vec2(22.0, 18.0));
}

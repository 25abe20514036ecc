//! What each filter that needs a pass does to the screen.

use feel::Category;
use feel_kit::prelude::*;
use macroquad::prelude::*;

use super::*;
use crate::shot::assert_color;

/// A white square of 20 pixels on black.
fn spot(kit: &mut Kit, center: Vec2) -> Shot {
    frame(kit, BLACK, |_| draw_rectangle(center.x - 10.0, center.y - 10.0, 20.0, 20.0, WHITE))
}

fn flat(kit: &mut Kit, color: Color) -> Shot {
    frame(kit, color, |_| {})
}

pub fn flashes_fades_and_desaturation_mix_by_their_levels() {
    let mut kit = holding(screen_flash().alpha(0.5));
    assert_color(flat(&mut kit, PURE_RED).at(5, 5), [255, 128, 128]);
    hold(&mut kit, desaturate());
    assert_color(flat(&mut kit, PURE_RED).at(5, 5), [76; 3]);
    hold(&mut kit, parallel((fade().color(0x0000ff), screen_flash(), desaturate())));
    assert_color(flat(&mut kit, PURE_RED).at(5, 5), [0, 0, 255]);
    draw_rectangle(0.0, 0.0, 10.0, 10.0, PURE_RED);
    assert!(is_red(Shot::take().at(5, 5)), "the HUD is outside the filters");
}

pub fn a_letterbox_covers_its_share_of_the_top_and_bottom() {
    let shot = flat(&mut holding(letterbox().size(0.1)), WHITE);
    assert_eq!(shot.bounds(is_lit), Some(Rect::new(0.0, 36.0, 640.0, 288.0)));
}

pub fn a_vignette_darkens_by_the_distance_from_the_middle() {
    let shot = flat(&mut holding(vignette()), WHITE);
    for (x, y) in [(320, 180), (500, 180), (560, 100), (639, 180), (0, 0)] {
        let away = (vec2(x as f32, y as f32) + 0.5).distance(MIDDLE) / 640.0;
        let kept = 1.0 - 0.6 * (1.0 - ((0.6 - away) / 0.3).clamp(0.0, 1.0));
        assert_color(shot.at(x, y), [(kept * 255.0) as u8; 3]);
    }
}

pub fn chromatic_moves_red_left_and_blue_right() {
    let shot = spot(&mut holding(chromatic()), MIDDLE);
    let lefts = [0, 1, 2].map(|part| shot.bounds(|pixel| pixel[part] > 128).unwrap().point());
    assert_eq!(lefts, [306.0, 310.0, 314.0].map(|x| vec2(x, 170.0)));
}

pub fn bloom_spills_from_bright_pixels_alone() {
    let mut kit = holding(bloom());
    let shot = frame(&mut kit, BLACK, |_| {
        draw_rectangle(100.0, 170.0, 20.0, 20.0, Color::new(0.4, 0.4, 0.4, 1.0));
        draw_rectangle(310.0, 170.0, 20.0, 20.0, WHITE);
    });
    let spill = [332, 338, 345, 360].map(|x| shot.at(x, 180)[0]);
    assert!(
        spill.is_sorted_by(|near, far| near > far) && spill[0] > 50 && spill[3] == 0,
        "{spill:?}"
    );
    assert!(shot.at(320, 192)[0].abs_diff(spill[0]) < 10);
    assert_eq!([shot.at(110, 180), shot.at(122, 180)], [[102; 3], [0; 3]]);
    hold(&mut kit, bloom().brightness(0.5));
    assert_color(flat(&mut kit, Color::new(0.4, 0.4, 0.4, 1.0)).at(9, 9), [51; 3]);
}

pub fn pixelate_makes_blocks_of_one_colour() {
    let shot = frame(&mut holding(pixelate().size(10.0).host("screen")), BLACK, |_| {
        draw_circle(320.0, 180.0, 77.0, WHITE)
    });
    assert!(shot.find(is_lit).all(|at| shot.at(at.x as usize / 10 * 10, at.y as usize / 10 * 10)
        == shot.at(at.x as usize, at.y as usize)));
    assert_eq!(shot.bounds(is_lit), Some(Rect::new(240.0, 100.0, 160.0, 160.0)));
}

pub fn an_axis_blur_smears_along_its_axis_and_keeps_the_light() {
    let mut kit = Kit::new().unwrap();
    let blur = || axis_blur().host("screen");
    for (effect, spread) in [
        (blur(), vec2(11.0, 0.0)),
        (blur().axis(BlurAxis::Vertical), vec2(0.0, 11.0)),
        (blur().perpendicular_strength(6.0), vec2(11.0, 6.0)),
    ] {
        hold(&mut kit, effect);
        let shot = spot(&mut kit, MIDDLE);
        let size = shot.bounds(is_lit).unwrap().size();
        assert!(size.abs_diff_eq(20.0 + 2.0 * spread, 2.0), "{size}");
        let light: f32 = shot.pixels.iter().map(|pixel| f32::from(pixel[0]) / 255.0).sum();
        assert!((light - 400.0).abs() < 8.0, "{light}");
    }
}

pub fn a_zoom_blur_streaks_along_the_line_from_its_centre() {
    let mut kit = holding(zoom_blur().strength(0.2));
    let streak = |kit: &mut Kit| spot(kit, vec2(480.0, 180.0)).bounds(is_lit).unwrap();
    let outward = streak(&mut kit);
    assert!(outward.x >= 470.0 && outward.right() > 520.0 && outward.h < 28.0, "{outward:?}");
    hold(&mut kit, zoom_blur().strength(-0.2));
    assert!(streak(&mut kit).x < 452.0);
    for sharp in [zoom_blur().inner_radius(250.0), zoom_blur().radius(100.0)] {
        hold(&mut kit, sharp);
        assert_eq!(streak(&mut kit), Rect::new(470.0, 170.0, 20.0, 20.0));
    }
    hold(&mut kit, zoom_blur().strength(0.2).center(vec2(480.0, 0.0)));
    assert!(streak(&mut kit).bottom() > 220.0);
}

pub fn a_glitch_slides_whole_bands_and_changes_at_its_rate() {
    let still = || glitch().host("screen").seed(3u32).red(Vec2::ZERO).blue(Vec2::ZERO);
    let mut kit = holding(still().average(true).refresh_rate(10.0));
    let pole =
        |kit: &mut Kit| frame(kit, BLACK, |_| draw_rectangle(310.0, 0.0, 20.0, 360.0, WHITE));
    let shot = pole(&mut kit);
    let lefts: Vec<usize> =
        (0..360).map(|y| (0..640).find(|x| shot.at(*x, y)[0] > 128).unwrap()).collect();
    assert!(
        lefts
            .chunks(45)
            .all(|band| band.iter().all(|left| *left == band[0] && left.abs_diff(310) <= 24))
    );
    assert!(lefts.chunk_by(usize::eq).count() >= 6);
    kit.update(0.09);
    assert_eq!(pole(&mut kit).difference(&shot), 0);
    kit.update(0.02);
    assert!(changes(&shot, &pole(&mut kit)).len() > 1000);

    hold(&mut kit, glitch().host("screen").offset(0.0));
    assert_eq!(spot(&mut kit, MIDDLE).bounds(|[red, ..]| red > 128).unwrap().x, 314.0);
    // What shows in the gaps tells the fill modes apart.
    let ramp = |_: &mut Kit| {
        (0..640).for_each(|x| {
            draw_rectangle(x as f32, 0.0, 1.0, 360.0, Color::new(x as f32 / 640.0, 1.0, 0.0, 1.0))
        })
    };
    let filled = GlitchFill::ALL.iter().map(|fill| {
        hold(&mut kit, still().offset(200.0).fill_mode(*fill));
        frame(&mut kit, BLACK, ramp)
    });
    let filled: Vec<Shot> = filled.collect();
    assert!((0..5).all(|a| (0..a).all(|b| filled[a].difference(&filled[b]) > 20)));
}

pub fn an_implosion_pulls_in_and_darkens_within_its_radius() {
    let mut kit = holding(implosion().swirl(0.0).darkness(0.0));
    let pulled =
        spot(&mut kit, MIDDLE + vec2(100.0, 0.0)).bounds(is_lit).unwrap().center() - MIDDLE;
    assert!((50.0..65.0).contains(&pulled.x) && pulled.y == 0.0, "{pulled}");
    hold(&mut kit, implosion().darkness(0.0).swirl(1.0));
    assert!(spot(&mut kit, MIDDLE + vec2(100.0, 0.0)).bounds(is_lit).unwrap().center().y < 150.0);
    hold(&mut kit, implosion().radius(100.0));
    let shot = flat(&mut kit, WHITE);
    assert_color(shot.at(320, 180), [26; 3]);
    assert_eq!(shot.at(421, 180), [255; 3]);
}

pub fn shockwaves_ring_their_own_places_at_their_own_radii() {
    let mut kit = Kit::new().unwrap();
    let calm = plaid_frame(&mut kit);
    let ring = shockwave().speed(200.0).wavelength(30.0).amplitude(6.0);
    let wave = kit.define("wave", ring.clone()).unwrap();
    let (first, second) = (vec2(150.0, 120.0), vec2(480.0, 250.0));
    kit.place(1, first);
    kit.play(wave, on(1));
    kit.update(0.2);
    kit.place(1, MIDDLE);
    kit.play(wave, at(second));
    kit.update(0.2);
    let (left, right): (Vec<_>, Vec<_>) =
        changes(&calm, &plaid_frame(&mut kit)).into_iter().partition(|at| at.x < 320.0);
    let is_ring = |(least, most): (f32, f32), radius: f32| {
        (least - (radius - 14.0)).abs() < 1.5 && (most - (radius + 14.0)).abs() < 1.5
    };
    assert!(is_ring(distances(&left, first), 80.0) && is_ring(distances(&right, second), 40.0));

    start(&mut kit, ring.clone().travel(WaveTravel::In), at(MIDDLE));
    kit.update(0.25);
    assert!(is_ring(distances(&changes(&calm, &plaid_frame(&mut kit)), MIDDLE), 150.0));
    start(&mut kit, ring.brightness(2.0).radius(100.0), at(MIDDLE));
    kit.update(0.25);
    assert_color(flat(&mut kit, Color::new(0.4, 0.4, 0.4, 1.0)).at(370, 180), [178; 3]);
}

pub fn heat_haze_wavers_within_its_radius_and_moves_on() {
    let mut kit = Kit::new().unwrap();
    let calm = plaid_frame(&mut kit);
    start(&mut kit, state(heat_haze().radius(80.0)), at(vec2(200.0, 100.0)));
    let hazy = plaid_frame(&mut kit);
    assert!((60.0..80.0).contains(&distances(&changes(&calm, &hazy), vec2(200.0, 100.0)).1));
    kit.update(0.2);
    assert!(changes(&hazy, &plaid_frame(&mut kit)).len() > 1000);
    assert!(
        spot(&mut kit, vec2(200.0, 100.0)).bounds(is_lit).unwrap().size().max_element() <= 30.0
    );
}

pub fn speed_lines_point_at_a_clear_centre() {
    let shot = flat(&mut holding(speed_lines().alpha(1.0).color(PURE_RED)), BLACK);
    let lines: Vec<Vec2> = shot.find(is_red).map(|at| (at + 0.5 - MIDDLE) / MIDDLE).collect();
    assert!(lines.len() > 5000 && distances(&lines, Vec2::ZERO).0 > 0.45);
    let further_out = lines.iter().map(|at| *at * 1.15).filter(|at| at.abs().max_element() < 1.0);
    let misses = further_out
        .map(|at| at * MIDDLE + MIDDLE)
        .filter(|at| !is_lit(shot.at(at.x as usize, at.y as usize)));
    assert!(misses.count() < 20);
}

pub fn animate_and_filter_pulse_draw_each_filter_as_its_leaf_does() {
    let mut kit = Kit::new().unwrap();
    let scene = |kit: &mut Kit| frame(kit, DARKBLUE, |_| draw_circle(400.0, 150.0, 40.0, YELLOW));
    let calm = scene(&mut kit);
    for (name, leaf) in [
        ("bloom", Node::from(bloom())),
        ("chromatic", chromatic().into()),
        ("vignette", vignette().into()),
        ("implosion", implosion().into()),
    ] {
        let mut shot = |effect: Node| {
            start(&mut kit, state(effect), ().into());
            scene(&mut kit)
        };
        let own = shot(leaf);
        assert!(own.difference(&calm) > 20);
        assert_eq!(shot(animate(name, 1.0).into()).difference(&own), 0, "{name}");
        assert_eq!(shot(filter_pulse(name).into()).difference(&own), 0, "{name}");
    }
}

pub fn a_game_can_add_a_shader_of_its_own() {
    let mut kit = Kit::new().unwrap();
    let source =
        "vec4 apply(vec2 p) { return p.y < A.x ? mix(source(p), Color, Level) : source(p); }";
    kit.add_filter("band", Category::Distortion, source).unwrap();
    let broken =
        kit.add_filter("band", Category::Distortion, "vec4 apply(vec2 p) { return nonsense; }");
    assert!(broken.unwrap_err().to_string().contains("nonsense"));
    hold(&mut kit, shader_filter("band").value(50.0).color(PURE_RED));
    assert_eq!(flat(&mut kit, BLACK).bounds(is_red), Some(Rect::new(0.0, 0.0, 640.0, 50.0)));
}

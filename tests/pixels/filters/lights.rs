//! Lights, shadows and warps.

use feel_kit::prelude::*;
use feel_kit::render::draw::{Distortion, Warp};
use macroquad::prelude::*;

use super::*;
use crate::shot::assert_color;

pub fn a_light_brightens_surfaces_in_its_colour_within_its_radius() {
    let mut kit = holding(light().radius(100.0).color(PURE_RED));
    let scene =
        |_: &mut Kit| draw_rectangle(320.0, 0.0, 320.0, 360.0, Color::new(0.4, 0.4, 0.4, 1.0));
    let shot = frame(&mut kit, BLACK, scene);
    let reds = [325, 350, 380, 421].map(|x| shot.at(x, 180)[0]);
    assert!(
        reds.is_sorted_by(|near, far| near > far) && reds[0] > 200 && reds[3] == 102,
        "{reds:?}"
    );
    assert!(shot.at(325, 180)[1].abs_diff(102) <= 1);
    assert!(shot.at(290, 180)[0] * 3 < reds[1] - 102, "black takes far less light than grey");

    kit.lights_mut().ambient = Rgba([0.1, 0.1, 0.1, 1.0]);
    let night = frame(&mut kit, BLACK, scene);
    assert_color(night.at(500, 180), [10; 3]);
    assert!(night.at(325, 180)[0] > 180);
}

pub fn a_hundred_lights_are_one_draw_and_those_out_of_sight_are_none() {
    let mut kit = Kit::new().unwrap();
    kit.lights_mut().set_budget(100).unwrap();
    let cue = kit.define("lamp", state(light().radius(12.0))).unwrap();
    let place = |key: u64| vec2((key % 10) as f32, (key / 10) as f32) * 30.0 + 20.0;
    let mut shine = |shift: f32| {
        kit.stop_all();
        for key in 0..100 {
            kit.place(key, place(key) + shift);
            kit.play(cue, on(key));
        }
        (frame(&mut kit, MID_GREY, |_| {}), kit.gpu_counts())
    };
    let (_, unseen) = shine(700.0);
    assert_eq!((unseen.draw_calls, unseen.offscreen_passes), (0, 0));
    let (shot, seen) = shine(0.0);
    assert_eq!((seen.draw_calls, seen.offscreen_passes), (1, 1));
    for [x, y] in (0..100).map(|key| place(key).to_array().map(|at| at as usize)) {
        assert!(shot.at(x, y)[0] > 220 && shot.at(x + 13, y)[0] < 130, "at {x}, {y}");
    }
}

pub fn walls_shadow_the_lights_that_ask_for_it() {
    let mut kit = Kit::new().unwrap();
    kit.place(1, MIDDLE);
    kit.lights_mut().walls =
        vec![[vec2(350.0, 160.0), vec2(350.0, 200.0)], [vec2(-900.0, 178.0), vec2(900.0, 170.0)]];
    for shadow in [false, true] {
        hold(&mut kit, light().shadow(shadow));
        let shot = frame(&mut kit, Color::new(0.4, 0.4, 0.4, 1.0), |_| {});
        let lit =
            [(340, 185), (380, 250), (400, 190), (320, 100)].map(|(x, y)| shot.at(x, y)[0] > 110);
        assert_eq!(lit, [true, true, !shadow, !shadow]);
    }
}

pub fn each_kind_of_warp_moves_the_background_in_its_own_way() {
    let center = vec2(200.0, 120.0);
    let warping = |kind| {
        showing(move |_, list| {
            list.warp(Warp { kind, center, radius: 100.0, strength: 1.0, seconds: 0.0 })
        })
    };
    let calm = plaid_frame(&mut Kit::new().unwrap());
    for (kind, inner) in
        [(Distortion::Heat, 0.0), (Distortion::Shockwave, 50.0), (Distortion::Magic, 0.0)]
    {
        let mut kit = warping(kind);
        let (least, most) = distances(&changes(&calm, &plaid_frame(&mut kit)), center);
        assert!(
            (inner..inner + 8.0).contains(&least) && (85.0..100.0).contains(&most),
            "{kind:?}: {least} to {most}"
        );
        let dot = frame(&mut kit, BLACK, |_| draw_circle(240.0, 120.0, 3.0, WHITE))
            .bounds(is_lit)
            .unwrap();
        assert_eq!(dot.center().y < 110.0, kind == Distortion::Magic, "only magic swirls");
    }
}

//! Filters on one sprite, on the game's own shapes, and on a layer.

use feel_kit::prelude::*;
use feel_kit::render::draw::{Blend, Layer, Shape, TextureId};
use macroquad::prelude::*;

use super::*;
use crate::shot::{assert_color, square};

pub fn a_pass_on_a_sprite_follows_its_axes_and_spares_the_rest() {
    let mut kit = holding(parallel((axis_blur(), hit_flash().color(PURE_RED))));
    let white = square(40, WHITE);
    for (rotation, size) in
        [(0.0, vec2(62.0, 40.0)), (std::f32::consts::FRAC_PI_2, vec2(40.0, 62.0))]
    {
        let shot = frame(&mut kit, BLACK, |kit| {
            draw_rectangle(250.0, 175.0, 140.0, 10.0, Color::new(0.0, 0.0, 1.0, 1.0));
            kit.draw_sprite_ex(1, &white, MIDDLE, SpriteParams { rotation, ..Default::default() });
            draw_rectangle(318.0, 178.0, 4.0, 4.0, Color::new(0.0, 1.0, 0.0, 1.0));
        });
        let smear = shot.bounds(|[red, ..]| red > 0).unwrap();
        assert!(
            smear.size().abs_diff_eq(size, 2.0) && smear.center().distance(MIDDLE) < 1.0,
            "{smear:?}"
        );
        assert_eq!(
            [shot.at(250, 175), shot.at(315, 180), shot.at(318, 178)],
            [[0, 0, 255], [255, 0, 0], [0, 255, 0]]
        );
    }
    hold(&mut kit, axis_blur().repeat_edge_pixels(true));
    let kept = frame(&mut kit, BLACK, |kit| kit.draw_sprite(1, &white, MIDDLE));
    assert_eq!(
        [kept.find(is_lit).count(), kept.find(|pixel| pixel == [255; 3]).count()],
        [1600; 2]
    );
}

pub fn the_games_own_shapes_take_a_pose_and_every_style() {
    let mut kit = Kit::new().unwrap();
    let mut shot = |effect: Node| {
        hold(&mut kit, effect);
        frame(&mut kit, BLACK, |kit| {
            kit.draw_posed(1, Rect::new(300.0, 160.0, 40.0, 40.0), || {
                draw_rectangle(300.0, 160.0, 40.0, 40.0, WHITE)
            });
            draw_rectangle(0.0, 0.0, 4.0, 4.0, Color::new(0.0, 0.0, 1.0, 1.0));
        })
    };
    let posed = shot(
        parallel((
            squash().amount(-0.5),
            animate("position", (10.0, 0.0)),
            hit_flash().color(PURE_RED),
        ))
        .into(),
    );
    assert_eq!(posed.bounds(is_red), Some(Rect::new(290.0, 170.0, 80.0, 20.0)));
    assert_eq!(posed.at(3, 3), [0, 0, 255]);
    assert_eq!(
        shot(outline().color(PURE_RED).thickness(4.0).into()).bounds(is_red),
        Some(Rect::new(296.0, 156.0, 48.0, 48.0))
    );
    assert!(is_red(shot(glow().color(PURE_RED).into()).at(341, 180)));
    assert!(is_red(shot(colorize(PURE_RED).into()).at(320, 180)));
    assert_color(shot(opacity().into()).at(320, 180), [64; 3]);
    for gone in [Node::from(dissolve()), blink().into()] {
        assert_eq!(shot(gone).bounds(|[red, ..]| red > 0), None);
    }
}

pub fn a_layers_filter_takes_its_effects_and_the_games_drawing_on_it() {
    let mut kit = showing(|_, list| {
        list.shape("back".into(), Shape::disc(vec2(100.0, 100.0), 10.0, Rgba::WHITE));
        list.shape(Layer::EFFECTS, Shape::disc(vec2(200.0, 100.0), 10.0, Rgba::WHITE));
    });
    kit.add_layer("back");
    let white = square(20, WHITE);
    let mut reds = |effect: Node| {
        hold(&mut kit, parallel((effect, pixelate().size(2.0))));
        let shot = frame(&mut kit, DARKBLUE, |kit| {
            kit.draw_on_layer("back", |kit| {
                draw_circle(300.0, 100.0, 10.0, WHITE);
                kit.draw_sprite(1, &white, vec2(400.0, 100.0));
            });
            draw_circle(500.0, 100.0, 10.0, WHITE);
        });
        assert_color(shot.at(5, 5), [0, 82, 171]);
        [100, 200, 300, 400, 500].map(|x| is_red(shot.at(x, 100)))
    };
    assert_eq!(
        reds(colorize(PURE_RED).target("layer:back").into()),
        [true, false, true, true, false]
    );
    assert_eq!(
        reds(colorize(PURE_RED).target("layer:effects").into()),
        [false, true, false, false, false]
    );
    assert_eq!(kit.gpu_counts().dropped, 0);
}

pub fn a_hud_sprite_takes_filters_after_the_world_has_ended() {
    let mut kit = holding(chromatic().host("owner"));
    frame(&mut kit, BLACK, |_| {});
    kit.draw_sprite(1, &square(20, WHITE), vec2(50.0, 40.0));
    assert_eq!(Shot::take().bounds(is_red), Some(Rect::new(36.0, 30.0, 4.0, 20.0)));
}

pub fn soft_particles_do_not_darken_through_offscreen_passes() {
    let mut kit = showing(|_, list| {
        for (x, blend) in [(200.0, Blend::Alpha), (400.0, Blend::Additive)] {
            list.quad(
                Layer::EFFECTS,
                TextureId::ATLAS,
                quad("soft_disc", vec2(x, 180.0), 150.0, [255, 255, 255, 120], blend),
            );
        }
    });
    let direct = frame(&mut kit, MID_GREY, |_| {});
    assert!(direct.at(200, 180)[0] > 180 && direct.at(400, 180)[0] > 240);
    for host in ["screen", "layer:effects"] {
        let idle = || chromatic().separation(0.0).host(host);
        hold(&mut kit, parallel((idle(), idle(), idle())));
        let passes = kit.gpu_counts().offscreen_passes;
        let through = frame(&mut kit, MID_GREY, |_| {});
        assert_eq!(kit.gpu_counts().offscreen_passes - passes, 3);
        assert!(
            through.difference(&direct) <= 2 && through.find(|[red, ..]| red < 127).count() == 0
        );
    }
}

//! The draw list, as macroquad draws it.

use feel::{Player, Service};
use feel_kit::prelude::*;
use feel_kit::render::art::atlas;
use feel_kit::render::draw::{Blend, Draw, DrawList, Layer, Quad, Shape, TextureId, add_source};
use macroquad::prelude::*;

use super::{MIDDLE, frame};
use crate::shot::{Shot, assert_color, square};

type Writer = Box<dyn Fn(&Player, &mut DrawList) + Send>;

struct Source(Writer);

impl Service for Source {}

impl Draw for Source {
    fn draw(&mut self, player: &Player, list: &mut DrawList) {
        (self.0)(player, list);
    }
}

/// A kit in whose list `write` writes.
pub fn showing(write: impl Fn(&Player, &mut DrawList) + Send + 'static) -> Kit {
    let mut kit = Kit::new().unwrap();
    kit.add_service(Source(Box::new(write)));
    add_source::<Source>(&mut kit);
    kit
}

pub fn quad(image: &str, center: Vec2, side: f32, color: [u8; 4], blend: Blend) -> Quad {
    let frame = atlas::image(image).unwrap().frame(0, blend);
    Quad { center, size: Vec2::splat(side), rotation: 0.0, color, frame }
}

pub fn every_built_in_image_draws() {
    let frames = atlas::images()
        .flat_map(|(_, image)| (0..image.frames()).map(move |at| image.frame(at, Blend::Alpha)));
    let place = |index: usize| vec2((index % 16) as f32, (index / 16) as f32) * 39.0 + 20.0;
    let quads: Vec<Quad> = frames
        .enumerate()
        .map(|(index, frame)| Quad {
            center: place(index),
            size: Vec2::splat(38.0),
            rotation: 0.0,
            color: [255; 4],
            frame,
        })
        .collect();
    let count = quads.len();
    let mut kit = showing(move |_, list| {
        list.quads(Layer::EFFECTS, TextureId::ATLAS, count).copy_from_slice(&quads)
    });
    let lit: Vec<Vec2> =
        frame(&mut kit, Color::from_hex(0x202438), |_| {}).find(|[red, ..]| red > 128).collect();
    assert!((0..count).all(|index| lit.iter().any(|at| at.distance(place(index)) < 18.0)));
}

pub fn quads_blend_three_ways_in_one_draw() {
    let mut kit = showing(|_, list| {
        let looks = [
            (Blend::Alpha, 128),
            (Blend::Additive, 128),
            (Blend::Cutout, 140),
            (Blend::Cutout, 110),
        ];
        for (index, (blend, alpha)) in looks.into_iter().enumerate() {
            let center = vec2(100.0 + 100.0 * index as f32, 100.0);
            list.quad(
                Layer::EFFECTS,
                TextureId::ATLAS,
                quad("square", center, 60.0, [200, 0, 0, alpha], blend),
            );
        }
    });
    let shot = frame(&mut kit, Color::from_rgba(100, 100, 100, 255), |_| {});
    for (x, expected) in
        [(100, [150, 50, 50]), (200, [200, 100, 100]), (300, [200, 0, 0]), (400, [100; 3])]
    {
        assert_color(shot.at(x, 100), expected);
    }
    assert_eq!(kit.gpu_counts().draw_calls, 1);
}

pub fn shapes_have_their_sizes_at_any_zoom() {
    let mut kit = showing(|_, list| {
        list.shape(Layer::EFFECTS, Shape::ring(Vec2::ZERO, 20.0, 4.0, Rgba::hex(0xff0000)));
        list.shape(
            Layer::EFFECTS,
            Shape::capsule(vec2(30.0, -10.0), vec2(30.0, 10.0), 6.0, Rgba::hex(0x00ff00)),
        );
    });
    for zoom in [1.0, 6.0] {
        kit.begin_with(&Camera2D { zoom: zoom / MIDDLE, ..Default::default() });
        clear_background(BLACK);
        kit.end();
        let shot = Shot::take();
        let off_centre = |at: Vec2| ((at + 0.5).distance(MIDDLE) - 20.0 * zoom).abs();
        assert!(shot.find(|[red, ..]| red > 0).all(|at| off_centre(at) < 2.0 * zoom + 0.6));
        assert_eq!(shot.bounds(|[red, ..]| red > 128).unwrap().size(), Vec2::splat(44.0 * zoom));
        assert_eq!(
            shot.bounds(|[_, green, _]| green > 128).unwrap().size(),
            vec2(6.0, 26.0) * zoom
        );
    }
}

pub fn layers_go_under_among_and_over_the_sprites() {
    let mut kit = showing(|player, list| {
        let behind = player.slot(1).map_or(Layer::UNDER, Layer::behind);
        let layers = [
            Layer::UNDER,
            Layer::SORTED.at(170.0),
            Layer::SORTED.at(190.0),
            behind,
            Layer::EFFECTS,
            "mine".into(),
            Layer::HUD,
        ];
        for (index, layer) in layers.into_iter().enumerate() {
            let center = vec2(260.0 + 20.0 * index as f32, 180.0);
            list.shape(
                layer,
                Shape::capsule(center, center + vec2(0.0, 150.0), 10.0, Rgba::hex(0xff0000)),
            );
        }
    });
    let white = square(200, WHITE);
    let covered = |shot: Shot| {
        assert!((0..7).all(|index| shot.at(260 + 20 * index, 310) == [255, 0, 0]));
        std::array::from_fn(|index| shot.at(260 + 20 * index, 200) == [255; 3])
    };
    kit.place(1, MIDDLE);
    let automatic = frame(&mut kit, BLACK, |kit| kit.draw_sprite(1, &white, MIDDLE));
    assert_eq!(covered(automatic), [true, true, false, true, false, false, false]);
    let by_hand = frame(&mut kit, BLACK, |kit| {
        kit.draw_layer("mine");
        kit.draw_sprite(1, &white, MIDDLE);
    });
    assert_eq!(covered(by_hand), [true, true, false, true, false, true, false]);
}

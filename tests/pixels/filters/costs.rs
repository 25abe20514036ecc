//! What drawing asks of the GPU and of the heap.

use feel_kit::prelude::*;
use feel_kit::render::draw::{Blend, Distortion, Layer, Shape, TextureId, Warp};
use macroquad::prelude::*;

use super::*;
use crate::shot::{count_draw_calls, square};

fn busy_kit() -> Kit {
    let mut kit = showing(|_, list| {
        list.quad(
            Layer::EFFECTS,
            TextureId::ATLAS,
            quad("star", MIDDLE, 20.0, [255; 4], Blend::Alpha),
        );
        list.shape(Layer::SORTED.at(10.0), Shape::disc(MIDDLE, 5.0, Rgba::WHITE));
        list.warp(Warp {
            kind: Distortion::Heat,
            center: MIDDLE,
            radius: 30.0,
            strength: 1.0,
            seconds: 0.0,
        });
    });
    kit.lights_mut().walls.push([vec2(350.0, 160.0), vec2(350.0, 200.0)]);
    kit
}

pub fn no_filter_makes_a_shader_or_a_target_and_the_game_keeps_24_materials() {
    let shader = || ShaderSource::Glsl {
        vertex: "#version 100\nattribute vec3 position; void main() { gl_Position = vec4(position, 1.0); }",
        fragment: "#version 100\nvoid main() { gl_FragColor = vec4(1.0); }",
    };
    // macroquad has 28 slots to give, and panics past them.
    let _materials: Vec<_> =
        (0..24).map(|_| load_material(shader(), Default::default()).unwrap()).collect();
    let mut kit = busy_kit();
    hold(&mut kit, outline().alpha(0.0));
    let at_start = kit.gpu_counts();
    let slime = kit.builtin_texture("slime");
    let scene = |kit: &mut Kit| frame(kit, DARKBLUE, |kit| kit.draw_sprite(1, &slime, MIDDLE));
    let calm = scene(&mut kit);
    for cue in
        kit.load_str("filters.json", include_str!("../../../examples/cues/filters.json")).unwrap()
    {
        kit.stop_all();
        kit.play(cue, on(1));
        kit.update(if kit.cue_name(cue).contains("flash") { 0.05 } else { 0.2 });
        assert!(scene(&mut kit).difference(&calm) > 20, "`{}` shows nothing", kit.cue_name(cue));
    }
    let counts = kit.gpu_counts();
    assert_eq!(
        (counts.shaders_made, counts.targets_made),
        (at_start.shaders_made, at_start.targets_made)
    );
}

pub fn a_warm_frame_of_layers_lights_passes_and_a_batch_allocates_nothing() {
    let mut kit = busy_kit();
    let white = square(20, WHITE);
    kit.place(1, MIDDLE);
    hold(&mut kit, parallel((outline(), bloom(), shockwave(), light().shadow(true))));
    let mut run = || {
        kit.update(0.01);
        kit.begin();
        kit.batch(|kit| kit.draw_sprite(1, &white, MIDDLE));
        kit.end();
    };
    (0..3).for_each(|_| run());
    assert_eq!(allocation_counter::measure(|| (0..3).for_each(|_| run())).count_total, 0);
}

pub fn styled_sprites_allocate_only_macroquads_own_uniforms_once_a_batch() {
    let (mut kit, white) = (holding(outline()), square(4, WHITE));
    let mut run = |sprites: usize| {
        let frame = || {
            kit.begin();
            (0..sprites).for_each(|_| kit.draw_sprite(1, &white, MIDDLE));
            kit.end();
        };
        allocation_counter::measure(frame).count_total
    };
    run(1000);
    // One of macroquad's batches holds 833.
    assert_eq!([run(1), run(800), run(1000)], [1, 1, 2]);
}

pub fn a_texture_that_has_lost_its_name_is_freed() {
    let mut kit = Kit::new().unwrap();
    let first = kit.add_image("level", &square(4, WHITE));
    let second = kit.add_image("level", &square(4, WHITE));
    for _ in 0..700 {
        kit.begin();
        kit.end();
    }
    let mut shows = |image: feel_kit::render::draw::Image| {
        kit.name_image("shown", image);
        start(&mut kit, particle_burst(particle().image("shown").speed(0.0)), at(MIDDLE));
        frame(&mut kit, BLACK, |_| {}).bounds(is_lit).is_some()
    };
    assert_eq!([shows(first), shows(second)], [false, true]);
}

pub fn styled_sprites_take_no_more_draw_calls_than_plain_ones() {
    let mut kit = Kit::new().unwrap();
    let styles =
        [("a", Node::from(hit_flash())), ("b", outline().into()), ("c", dissolve().into())];
    let cues = styles.map(|(name, style)| kit.define(name, style).unwrap());
    for key in 0..2000 {
        kit.play(cues[key as usize % 3], on(key).duration(0.25 + key as f32 / 2000.0));
    }
    kit.update(0.2);
    let white = square(4, WHITE);
    frame(&mut kit, BLACK, |kit| kit.draw_sprite(0, &white, MIDDLE));
    let place = |key: u64| vec2((key % 50) as f32, (key / 50) as f32) * 8.0;
    let nothing: &dyn Fn(Vec2) = &|_| {};
    let from_atlas: &dyn Fn(Vec2) = &|at| draw_texture(&white, at.x, at.y, RED);
    let as_shape: &dyn Fn(Vec2) = &|at| draw_rectangle(at.x, at.y, 4.0, 1.0, RED);
    // Each batch keeps 410 KB for good, so the scene that ends one at each sprite is small.
    for (count, bar) in [(2000, nothing), (2000, from_atlas), (20, as_shape)] {
        let scene = |sprite: &mut dyn FnMut(u64, Vec2)| {
            for key in 0..count {
                bar(place(key));
                sprite(key, place(key));
                bar(place(key));
            }
        };
        let plain =
            count_draw_calls(|| scene(&mut |_, at| draw_texture(&white, at.x, at.y, WHITE)));
        let ours = count_draw_calls(|| {
            kit.begin();
            scene(&mut |key, at| kit.draw_sprite(key, &white, at));
            kit.end();
        });
        assert_eq!(ours, plain);
    }
    assert_eq!((kit.gpu_counts().draw_calls, kit.gpu_counts().offscreen_passes), (0, 0));
    let queued = macroquad::telemetry::drawcalls().len();
    frame(&mut kit, BLACK, |kit| {
        kit.batch(|kit| (0..2000).for_each(|key| kit.draw_sprite(key, &white, place(key))))
    });
    assert_eq!((kit.gpu_counts().draw_calls, macroquad::telemetry::drawcalls().len()), (1, queued));
}

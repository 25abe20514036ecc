//! Pixel tests of particles.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::shot::{HEIGHT, Shot, WIDTH, assert_color};

crate::tests![
    every_gallery_cue_shows_and_then_leaves_only_stains,
    soft_edges_do_not_darken_through_the_post_chain,
    an_empty_emitter_changes_no_pixel,
    two_hundred_emitters_of_any_blend_are_one_draw,
    each_blend_mixes_as_it_says,
];

const BACKDROP: Color = Color::new(0.1, 0.11, 0.15, 1.0);
const MIDDLE: Vec2 = vec2(WIDTH as f32 / 2.0, HEIGHT as f32 / 2.0);

fn shoot(kit: &mut Kit, backdrop: Color, scene: impl FnOnce(&mut Kit)) -> Shot {
    kit.begin();
    clear_background(backdrop);
    scene(kit);
    kit.end();
    Shot::take()
}

fn one(particle: feel_kit::particles::Particle) -> Node {
    particle_burst(particle.speed(0.0).size(120.0).life(100.0)).count(1.0).into()
}

/// With `FEEL_SHOTS`, this gives a filmstrip of each.
fn every_gallery_cue_shows_and_then_leaves_only_stains() {
    let mut kit = Kit::new().unwrap();
    let cues = kit.load_str("gallery", include_str!("../../examples/cues/particles.json")).unwrap();
    let (slime, floor) = (kit.builtin_texture("slime"), 280.0);
    kit.set_collider(FloorLine(floor));
    let scene = |kit: &mut Kit| {
        draw_rectangle(0.0, floor, WIDTH as f32, 200.0, Color::new(0.24, 0.25, 0.3, 1.0));
        kit.draw_sprite(1u64, &slime, vec2(260.0, floor - 32.0));
    };
    let empty = shoot(&mut kit, BACKDROP, scene);
    for cue in cues {
        let name = kit.cue_name(cue).to_owned();
        crate::shot::name_next(&name);
        kit.clear_level();
        kit.place(1u64, (260.0, floor - 32.0));
        kit.play(cue, on(1u64));
        let mut most = 0;
        for seconds in [0.1, 0.15, 0.3, 0.3, 0.5, 0.4] {
            (0..6).for_each(|_| _ = kit.update(seconds / 6.0));
            let shot = shoot(&mut kit, BACKDROP, scene);
            most = most.max(shot.pixels.iter().zip(&empty.pixels).filter(|(a, b)| a != b).count());
        }
        assert!(most > 800, "{name} changed only {most} pixels");
        (0..30).for_each(|_| _ = kit.update(0.25));
        crate::shot::name_next("after");
        let is_clean = shoot(&mut kit, BACKDROP, scene) == empty;
        assert_eq!(
            is_clean,
            !["particles_blood", "particles_top_down"].contains(&&*name),
            "{name}"
        );
    }
}

fn soft_edges_do_not_darken_through_the_post_chain() {
    for blend in [Blend::Alpha, Blend::Additive] {
        let mut kit = Kit::new().unwrap();
        let soft = kit.define("soft", one(particle().blend(blend))).unwrap();
        kit.play(soft, at(MIDDLE));
        let grey = Color::new(0.5, 0.5, 0.5, 1.0);
        let direct = shoot(&mut kit, grey, |_| {});
        let draws = kit.gpu_counts();

        kit.load_str("faint", r#"{"cues": {"faint": {"state": {"effect": {"vignette": {}}}}}}"#)
            .unwrap();
        kit.play("faint", at(MIDDLE).intensity(0.002));
        kit.update(0.01);
        let filtered = shoot(&mut kit, grey, |_| {});
        assert!(kit.gpu_counts().draw_calls > draws.draw_calls, "no post pass ran");
        assert!(direct.difference(&filtered) <= 2);
        assert_color(filtered.at(320, 180), [255; 3]);
        assert!(
            filtered.pixels.as_flattened().iter().all(|level| *level >= direct.at(0, 0)[0] - 1)
        );
    }
}

fn an_empty_emitter_changes_no_pixel() {
    let before = || draw_circle(200.0, 100.0, 70.0, Color::new(1.0, 0.5, 0.0, 0.5));
    let after = || draw_rectangle(180.0, 90.0, 200.0, 50.0, Color::new(0.0, 0.5, 1.0, 0.5));
    clear_background(BACKDROP);
    before();
    after();
    let without = Shot::take();

    let mut kit = Kit::new().unwrap();
    let empty = kit.add_emitter(emitter(particle()).rate(0.0)).unwrap();
    kit.emitter(empty).place(MIDDLE).start();
    kit.update(0.1);
    kit.begin();
    clear_background(BACKDROP);
    before();
    kit.end();
    after();
    assert_eq!((Shot::take().difference(&without), kit.particle_counts().emitters), (0, 1));
}

fn two_hundred_emitters_of_any_blend_are_one_draw() {
    let mut kit = Kit::new().unwrap();
    for index in 0..200 {
        let kind = ParticleKind::ALL[index % ParticleKind::ALL.len()];
        let id = kit.add_emitter(particle().kind(kind)).unwrap();
        kit.emitter(id)
            .place((40.0 + (index % 8) as f32 * 78.0, 40.0 + (index / 8) as f32 * 11.0))
            .burst(3);
    }
    kit.update(0.1);
    let shot = shoot(&mut kit, BLACK, |_| {});
    assert!(shot.find(|pixel| pixel != [0; 3]).count() > 10_000);
    assert_eq!(kit.gpu_counts().draw_calls, 1);
}

fn each_blend_mixes_as_it_says() {
    for (blend, middle) in [
        (Blend::Alpha, [153, 0, 102]),
        (Blend::Additive, [153, 0, 255]),
        (Blend::Cutout, [255, 0, 0]),
    ] {
        let mut kit = Kit::new().unwrap();
        let red = kit
            .define(
                "red",
                one(particle().image("builtin:square").color([1.0, 0.0, 0.0, 0.6]).blend(blend)),
            )
            .unwrap();
        kit.play(red, at(MIDDLE));
        let shot = shoot(&mut kit, Color::new(0.0, 0.0, 1.0, 1.0), |_| {});
        assert_color(shot.at(320, 180), middle);
        let bounds = shot.bounds(|pixel| pixel[0] > 0).unwrap();
        assert!(bounds.center().distance(MIDDLE) < 1.0 && (bounds.w - 120.0).abs() < 7.0);
    }
}

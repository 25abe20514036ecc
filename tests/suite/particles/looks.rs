//! What is written into the draw list.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3, PI};

use feel_kit::render::draw::{Blend, Canvas, Image};

use super::*;

fn after(seconds: f32, particle: Particle) -> Quad {
    let mut kit = playing(burst_of(1, particle.life(1.0)));
    (*kit).update(seconds);
    quads(&mut kit)[0]
}

#[test]
fn size_colour_and_angle_change_over_the_life() {
    let particle =
        still().end_size(30.0).size_curve([1.0, 3.0]).aspect(0.5).rotation(1.0).end_rotation(3.0);
    let quad = after(
        0.6,
        particle
            .gradient([0xff0000u32, 0x0000ff])
            .color(0x808080u32)
            .alpha_curve([1.0, 0.0])
            .blend(Blend::Cutout),
    );
    assert_near(quad.size, (24.2, 48.4), 0.02);
    assert_eq!((quad.color, quad.frame.blend()), ([51, 0, 77, 102], Blend::Cutout));
    assert!((quad.rotation - 2.2).abs() < 1e-4);
    assert!(
        (after(0.5, still().spin(4.0).spin_drag(2.0)).rotation - 2.0 * (1.0 - (-1f32).exp())).abs()
            < 1e-4
    );
}

#[test]
fn a_stretched_particle_trails_behind_its_head() {
    let quad = after(0.5, still().velocity((0.0, 200.0)).stretch(0.1));
    assert_near(quad.size, (30.0, 10.0), 1e-3);
    assert_near(quad.center, (0.0, 90.0), 1e-3);
    assert!((quad.rotation - FRAC_PI_2).abs() < 1e-3);
    let quad = after(0.5, still().velocity((-5.0, 0.0)).align(true).rotation(0.25));
    assert!((quad.rotation - PI - 0.25).abs() < 1e-3 && quad.size == vec2(10.0, 10.0));
}

#[test]
fn sways_and_orbits_add_to_the_drawn_place() {
    let wave =
        |amplitude: f32, axis: (f32, f32)| sway(amplitude).axis(axis).frequency(0.5).phase(0.0);
    let swayed =
        jet(10.0).sways([wave(4.0, (1.0, 0.0)), wave(3.0, (1.0, 0.0)), wave(2.0, (0.0, 1.0))]);
    assert_near(after(0.5, swayed).center, (12.0, 2.0), 1e-3);
    assert_near(
        after(0.5, still().orbit(orbit(40.0).end_radius(0.0).angle(0.0).speed(PI))).center,
        (0.0, 20.0),
        0.01,
    );
}

#[test]
fn modes_stand_up_lie_flat_or_leave_the_world() {
    let upright = after(0.0, still().mode(ParticleMode::Axis).rotation(FRAC_PI_3));
    assert_near(upright.size, (5.0, 10.0), 1e-3);
    let flat = after(0.0, still().mode(ParticleMode::Floor).rotation(1.0));
    assert_near(flat.size, (10.0, 5.0), 1e-3);
    assert!(upright.rotation == 0.0 && flat.rotation.abs() < 1e-3);

    let mut kit =
        Kit::headless_with(Settings { space: Space::y_up(32.0), ..Default::default() }).unwrap();
    play(
        &mut kit,
        burst_of(1, still().velocity((0.0, 40.0)).mode(ParticleMode::Screen)),
        at((300.0, 200.0)),
    );
    kit.update(0.25);
    assert_near(quads_on(&mut kit, "hud")[0].center, (300.0, 210.0), 1e-3);
}

#[test]
fn flipbooks_play_across_the_life_or_loop_and_images_are_picked_at_random() {
    let drawn = |seconds: f32, particle: Particle| {
        let mut kit = Kit::headless();
        let canvas = Canvas::of(&mut kit);
        for (name, pixels) in [("sheet", vec2(64.0, 8.0)), ("tall", vec2(4.0, 12.0))] {
            let image = Image::whole(canvas.new_texture(), pixels);
            canvas.name_image(name, image);
        }
        play(&mut kit, burst_of(60, particle.life(1.0)), ());
        (*kit).update(seconds);
        quads(&mut kit)
    };
    let shown = |seconds, frames| {
        let quads = drawn(seconds, still().image("sheet").frames(frames));
        Vec::from_iter(std::collections::BTreeSet::from_iter(
            quads.iter().map(|quad| (quad.frame.uv()[0].x * 8.0).round() as u32),
        ))
    };
    let strip = || frames(8u32, 1u32).first(2u32).count(4u32);
    assert_eq!([0.0, 0.3, 0.99].map(|seconds| shown(seconds, strip())), [[2], [3], [5]]);
    assert_eq!(shown(0.55, strip().rate(10.0)), [3]);
    assert_eq!(shown(0.5, strip().rate(0.0).random_start(true)), [2, 3, 4, 5]);

    let mixed = drawn(0.0, still().image(["sheet", "tall"]).native_size(true).size(2.0));
    let tall = mixed.iter().filter(|quad| quad.size == vec2(8.0, 24.0)).count();
    assert!(
        (15..45).contains(&tall)
            && mixed.iter().filter(|quad| quad.size == vec2(128.0, 16.0)).count() == 60 - tall
    );
}

#[test]
fn colours_come_from_the_palette_the_variance_and_the_play() {
    let mut kit = Kit::headless();
    let speckled = still()
        .color([0.5, 1.0, 1.0])
        .palette([0xff00ffu32, 0xffff00])
        .color_variance([0.2, 0.0, 0.0, 0.0]);
    let effect = burst_of(200, speckled.life(1.0).alpha_curve([1.0]).end_color_variance([0.0; 4]))
        .color(param("tint", 0xffffffu32));
    play(&mut kit, effect, at((0.0, 0.0)).param("tint", [1.0, 0.4, 0.2, 1.0]));
    let reds = |kit: &mut Kit| {
        Vec::from_iter(quads(kit).iter().map(|quad| quad.color[0].abs_diff(128)))
            .into_iter()
            .max()
            .unwrap()
    };
    assert!((48..=51).contains(&reds(&mut kit)));
    let rest = std::collections::BTreeSet::from_iter(
        quads(&mut kit).iter().map(|quad| quad.color[1..].to_vec()),
    );
    assert_eq!(Vec::from_iter(rest), [[0, 51, 255], [102, 0, 255]]);
    (*kit).update(0.995);
    assert!(reds(&mut kit) <= 1);
}

#[test]
fn survivors_keep_their_order_as_others_die() {
    let stream = emitter(particle().life(0.0..=1.5).size(1.0..=1000.0)).rate(700.0);
    let mut kit = playing(parallel((
        burst_of(100, particle().size(1.0..=1000.0)),
        particle_emit(stream).duration(1.0),
    )));
    let mut before: Vec<Quad> = Vec::new();
    for _ in 0..70 {
        kit.update(1.0 / 30.0);
        let now = quads(&mut kit);
        let places =
            now.iter().filter_map(|quad| before.iter().position(|old| old.size == quad.size));
        assert!(places.is_sorted());
        before = now;
    }
    assert!(kit.particle_counts().spawned == 800 && !before.is_empty());
}

#[test]
fn sorted_particles_go_by_their_feet_and_pixel_art_keeps_to_whole_pixels() {
    let hopping = still().area(Area::Line(vec2(0.0, 100.0))).height(height().start(0.0..=500.0));
    let mut kit = playing(particle_burst(emitter(hopping).layer("sorted")));
    let mut by_feet = states(&mut kit);
    by_feet.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
    let drawn = Vec::from_iter(quads_on(&mut kit, "sorted").iter().map(|quad| quad.center.y));
    assert_eq!(drawn, Vec::from_iter(by_feet.iter().map(|state| state.position.y - state.height)));

    let mut kit =
        Kit::headless_with(Settings { space: Space::PIXEL_ART, ..Default::default() }).unwrap();
    play(&mut kit, burst_of(50, particle().size(1.0..=20.0)), ());
    kit.update(0.2);
    for quad in quads(&mut kit) {
        assert!(
            quad.size.min_element() >= 1.0 && (quad.center - quad.size / 2.0).fract() == Vec2::ZERO
        );
    }
}

#[test]
fn a_missing_image_is_reported_once_and_has_a_stand_in() {
    let mut kit = playing(burst_of(3, still().image("builtin:sparkel")));
    let lines = reports(&mut kit);
    kit.play("cue", ());
    run(&mut kit, 0.2, 10);
    assert_eq!(
        *lines.lock().unwrap(),
        ["there is no image named `builtin:sparkel`; did you mean `builtin:sparkle`?"]
    );
    assert_eq!(quads(&mut kit).len(), 6);
}

#[test]
fn recolouring_swaps_the_hue_and_keeps_white_and_black() {
    let recolored = |color: u32| {
        let burst = burst_of(1, still().color(color)).recolor(Rgba::hex(0x0000ff));
        quads(&mut playing(burst))[0].color
    };
    assert_eq!(recolored(0xc08020), [0x20, 0x20, 0xc0, 255]);
    assert_eq!(recolored(0x909090), [0x90, 0x90, 0x90, 255]);
}

//! Effects that fill the view.

use macroquad::prelude::{Camera2D, Rect};

use super::*;

fn look_at(kit: &mut Kit, view: Rect) {
    kit.begin_with(&Camera2D {
        target: view.center(),
        zoom: 2.0 / view.size(),
        ..Default::default()
    });
    kit.end();
}

/// Each quarter of the view should hold its share of 2,000 particles, by its part of the region.
#[track_caller]
fn assert_full(kit: &mut Kit, view: Rect) {
    let drawn = quads(kit);
    assert_eq!(drawn.len(), 2000);
    let expected = 500.0 * view.w * view.h / ((view.w + 100.0) * (view.h + 100.0));
    for corner in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
        let quarter =
            Rect { w: view.w / 2.0, h: view.h / 2.0, ..view }.offset(corner * view.size() / 2.0);
        let inside = drawn.iter().filter(|quad| quarter.contains(quad.center)).count() as f32;
        assert!((inside / expected - 1.0).abs() < 0.2, "{inside} of {expected} in {quarter:?}");
    }
}

#[test]
fn the_view_stays_evenly_full_as_it_moves_and_zooms() {
    let snow = particle().direction((0.5, 1.0)).spread(0.5).speed(300.0);
    let mut kit = playing(particle_emit(emitter(snow).ambient(ambient(2000u32))).held(true));
    let mut view = Rect::new(-900.0, 300.0, 640.0, 360.0);
    look_at(&mut kit, view);
    assert_full(&mut kit, view);
    for (pan, zoom) in [(0.0, 1.0), (-40.0, 1.0), (0.0, 1.04), (25.0, 0.95), (9000.0, 1.0)] {
        for _ in 0..25 {
            view = Rect::new(view.x + pan, view.y - pan / 2.0, view.w * zoom, view.h * zoom);
            kit.update(1.0 / 15.0);
            look_at(&mut kit, view);
        }
        assert_full(&mut kit, view);
    }
}

#[test]
fn nothing_appears_in_plain_sight_and_a_stopped_effect_ends() {
    let rain =
        emitter([particle().direction((0.0, 1.0)).spread(0.0).speed(400.0), particle().speed(0.0)]);
    let mut kit = playing(particle_emit(rain.ambient(ambient(100u32))).duration(2.0));
    run(&mut kit, 1.5, 30);
    let newcomers: Vec<_> = states(&mut kit).into_iter().filter(|state| state.age < 1.4).collect();
    assert!(newcomers.len() > 25);
    assert!(
        newcomers.iter().all(|state| (state.position.y - 400.0 * state.age + 50.0).abs() < 0.1)
    );
    run(&mut kit, 1.25, 20);
    assert!(quads(&mut kit).iter().all(|quad| quad.color[3].abs_diff(127) <= 1));
    run(&mut kit, 1.0, 20);
    assert_eq!((kit.particle_counts().alive, kit.particle_counts().effects), (0, 0));
}

#[test]
fn mortal_particles_start_at_all_ages_and_are_replaced() {
    let mut kit =
        playing(particle_emit(emitter(still().life(1.0)).ambient(ambient(200u32))).held(true));
    assert!((70..130).contains(&states(&mut kit).iter().filter(|state| state.age > 0.5).count()));
    run(&mut kit, 3.0, 10);
    assert_eq!((kit.particle_counts().alive, kit.particle_counts().spawned), (200, 800));
}

#[test]
fn rain_is_streaks_from_its_first_frame() {
    let drop =
        particle().direction(vec2(0.0, 1.0)).spread(0.0).speed(500.0).size(2.0).stretch(0.04);
    let mut kit = playing(particle_emit(emitter(drop).ambient(ambient(50u32))).held(true));
    let lengths = Vec::from_iter(quads(&mut kit).iter().map(|quad| quad.size.x.round()));
    assert_eq!(lengths, [22.0; 50]);
}

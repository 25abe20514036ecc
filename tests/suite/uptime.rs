//! A game that has been running for a week.

use feel_kit::catalogue::ENTRIES;
use feel_kit::prelude::*;
use feel_kit::render::draw::{DrawList, Geometry};
use macroquad::prelude::{Vec2, vec2};

const OWNER: u64 = 1;

fn wait_a_week(kit: &mut Kit) {
    // An odd step, so that no clock ends on a round number.
    (0..168).for_each(|_| _ = feel::Player::update(kit, 3600.013));
}

/// Where everything is, as a list of points.
fn scene(kit: &mut Kit) -> Vec<Vec2> {
    let parts = [OWNER.into(), Target::CAMERA, Target::SCREEN].map(|it| kit.contributions(it));
    let mut points = Vec::from_iter(parts.into_iter().flatten().map(|part| part.amount));
    let mut list = DrawList::default();
    list.fill(kit);
    for batch in list.batches() {
        match batch.geometry {
            Geometry::Quads(quads) => {
                points.extend(quads.iter().flat_map(|it| [it.center, it.size]))
            }
            Geometry::Triangles(corners) => points.extend(corners.iter().map(|it| it.position)),
            Geometry::Glyphs(glyphs) => points.extend(glyphs.iter().map(|it| it.origin)),
        }
    }
    points
}

fn step(kit: &mut Kit, frames: u32, seconds: f32) -> Vec<Vec2> {
    for _ in 0..frames {
        kit.place(OWNER, vec2(10.0, 20.0));
        kit.update(seconds);
    }
    scene(kit)
}

#[test]
fn every_catalogue_cue_plays_after_a_week_as_in_the_first_second() {
    let mut old = Kit::headless();
    wait_a_week(&mut old);
    for entry in ENTRIES {
        let [early, late] = [&mut Kit::headless(), &mut old].map(|kit| {
            kit.place(OWNER, vec2(10.0, 20.0));
            kit.play(entry.name, on(OWNER).seed(5)).accepted().unwrap();
            [2, 6, 12].map(|frames| step(kit, frames, 0.0171)).concat()
        });
        assert!(!early.is_empty() && early.len() == late.len(), "{}", entry.name);
        let worst = early.iter().zip(&late).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max);
        assert!(worst < 1e-3, "{} is off by {worst}", entry.name);
        old.clear_level();
        feel::Player::update(&mut old, 10.0);
    }
}

/// An `f32` clock would move in steps of 60 ms by then, and so stand still through these.
#[test]
fn cues_that_were_held_for_a_week_still_move_in_each_millisecond() {
    let orbiting = emitter(particle().life(1.0).speed(40.0).sways([sway(20.0)])).rate(5.0);
    let effects: [Node; 4] = [
        state(transform_shake()).into(),
        looped(position_punch((8.0, 0.0)).duration(0.7)).into(),
        state(particle_emit(orbiting)).into(),
        state(card().spin(2.0)).into(),
    ];
    for effect in effects {
        let mut kit = Kit::headless();
        kit.define("held", effect.clone()).unwrap();
        kit.play("held", on(OWNER));
        wait_a_week(&mut kit);
        let mut last = step(&mut kit, 20, 0.05);
        for _ in 0..20 {
            let next = step(&mut kit, 1, 0.001);
            assert_ne!(next, last, "{effect:?}");
            last = next;
        }
    }
}

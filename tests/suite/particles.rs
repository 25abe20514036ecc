//! Particles, in a headless kit.

mod ambient;
mod budgets;
mod collision;
mod emission;
mod files;
mod looks;
mod motion;
mod rules;

use std::sync::{Arc, Mutex};

use feel_kit::particles::{Particle, ParticleState};
use feel_kit::prelude::*;
use feel_kit::render::draw::{DrawList, Geometry, Quad};
use macroquad::prelude::{Vec2, vec2};

const GALLERY: &str = include_str!("../../examples/cues/particles.json");

/// A particle that stays where it is born, for long.
fn still() -> Particle {
    particle().speed(0.0).life(100.0).size(10.0)
}

/// A particle that flies straight along the play's direction, for long.
fn jet(speed: f32) -> Particle {
    still().speed(speed).spread(0.0)
}

/// A kit in which `effect` has just been played, with no owner, at the origin.
fn playing(effect: impl Into<Cue>) -> Kit {
    let mut kit = Kit::headless();
    play(&mut kit, effect, at((0.0, 0.0)));
    kit
}

fn play(kit: &mut Kit, effect: impl Into<Cue>, trigger: impl Into<feel::Trigger>) -> Handle {
    let cue = kit.define("cue", effect).unwrap();
    kit.play(cue, trigger).accepted().unwrap()
}

fn burst_of(count: u32, particle: Particle) -> feel_kit::particles::ParticleBurst {
    particle_burst(particle).count(count as f32)
}

fn run(kit: &mut Kit, seconds: f32, fps: u32) {
    for _ in 0..(seconds * fps as f32).round() as u32 {
        kit.update(1.0 / fps as f32);
    }
}

fn states(kit: &mut Kit) -> Vec<ParticleState> {
    kit.particles().iter().collect()
}

fn positions(kit: &mut Kit) -> Vec<Vec2> {
    kit.particles().iter().map(|particle| particle.position).collect()
}

/// The quads on one layer.
fn quads_on(kit: &mut Kit, layer: &str) -> Vec<Quad> {
    let mut list = DrawList::default();
    list.fill(kit);
    let batches = list.batches().filter(|batch| batch.layer == layer.into());
    let quads = batches.filter_map(|batch| match batch.geometry {
        Geometry::Quads(quads) => Some(quads),
        _ => None,
    });
    quads.flatten().copied().collect()
}

fn quads(kit: &mut Kit) -> Vec<Quad> {
    quads_on(kit, "effects")
}

fn reports(kit: &mut Kit) -> Arc<Mutex<Vec<String>>> {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let sink = lines.clone();
    kit.set_reporter(move |line| sink.lock().unwrap().push(line.to_owned()));
    lines
}

#[track_caller]
fn assert_near(found: Vec2, expected: (f32, f32), within: f32) {
    assert!(
        found.distance(vec2(expected.0, expected.1)) <= within,
        "found {found}, expected {expected:?}"
    );
}

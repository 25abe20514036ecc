//! Particles, beside macroquad-particles and a plain loop.
//!
//! `xvfb-run -a cargo run --release -p feel-benches --bin particles -- [rival] [limit] [features]`
//!
//! To profile one row, set `ONLY` to a part of its name.

mod features;
mod limit;
mod rival;

use feel_benches::window::is_null_driver;
use feel_benches::{Goal, allocations, cpu_nanoseconds, goal};
use feel_kit::particles::{Emitter, Particle};
use feel_kit::prelude::*;
use feel_kit::render::draw::DrawList;

const STEP: f32 = 1.0 / 60.0;

/// With lives of 0.5 to 1 s, this share of the particles is born in each frame.
const TURNOVER: f32 = 0.022;

/// The work that every contender does for a particle.
const GRAVITY: f32 = 200.0;
const DRAG: f32 = 0.5;
const SPEED: [f32; 2] = [100.0, 200.0];
const SPIN: [f32; 2] = [1.5, 3.0];
const SIZE: f32 = 4.0;
const SIZES: [f32; 3] = [0.5, 1.0, 0.25];
const COLORS: [[f32; 4]; 3] = [[1.0, 1.0, 0.6, 1.0], [1.0, 0.5, 0.1, 0.8], [0.6, 0.1, 0.1, 0.0]];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Load {
    /// Particles are born and die all the time.
    Churn,
    /// None is born or dies.
    Steady,
}

impl Load {
    fn life(self) -> [f32; 2] {
        if self == Self::Churn { [0.5, 1.0] } else { [5e3, 1e4] }
    }

    fn particle(self) -> Particle {
        let flying =
            particle().life(self.life()).speed(SPEED).gravity((0.0, GRAVITY)).drag(DRAG).spin(SPIN);
        flying
            .image("builtin:square")
            .size(SIZE)
            .size_curve(SIZES)
            .gradient(COLORS)
            .alpha_curve([1.0])
    }

    /// Starts `emitters` emitters that keep about `each` particles alive.
    fn start(self, kit: &mut Kit, definition: Emitter, emitters: usize, each: usize) {
        kit.particles_mut().clear();
        kit.clear_level();
        let budget =
            ParticleBudget::new((emitters * each * 3 / 2).max(16_384), Overflow::DropNewest);
        kit.set_particle_budget(budget).unwrap();
        for index in 0..emitters {
            let id =
                kit.add_emitter(definition.clone().rate(each as f32 * TURNOVER / STEP)).unwrap();
            let control = kit.emitter(id).place(place_of(index));
            _ = if self == Self::Churn { control.start() } else { control.burst(each as u32) };
        }
    }
}

fn place_of(emitter: usize) -> (f32, f32) {
    (400.0 + (emitter % 20) as f32 * 5.0, 200.0 + (emitter / 20) as f32 * 5.0)
}

/// Frames in one timing: enough to drown the cost of reading the clock.
fn frames_for(particles: usize) -> usize {
    (400_000 / particles).clamp(6, 200)
}

/// Nanoseconds for each particle in each frame.
fn cost(particles: usize, mut frame: impl FnMut()) -> f64 {
    let frames = frames_for(particles);
    // The last contender has had the caches.
    frame();
    cpu_nanoseconds(|| (0..frames).for_each(|_| frame())) / (frames * particles) as f64
}

/// Runs frames for more than two lifetimes, and then counts the allocations of some more.
fn warm_up(mut frame: impl FnMut()) -> u64 {
    (0..150).for_each(|_| frame());
    allocations(|| (0..20).for_each(|_| frame()))
}

/// A frame with everything but the graphics driver.
fn headless_frame(kit: &mut Kit, list: &mut DrawList) {
    kit.update(STEP);
    list.fill(kit);
    std::hint::black_box(list);
}

fn is_left_out(row: &str) -> bool {
    std::env::var("ONLY").is_ok_and(|only| !row.contains(&only))
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let is_wanted = |part: &str| wanted.is_empty() || wanted.iter().any(|word| word == part);
    if is_wanted("limit") && !is_null_driver() {
        limit::run();
    }
    if is_wanted("features") && !is_null_driver() {
        features::run();
    }
    if is_wanted("rival") {
        rival::run();
    }
}

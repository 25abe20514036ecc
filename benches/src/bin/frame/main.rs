//! A whole frame: 500 enemies, each hit twice a second by a full cue, beside the same scene made
//! from other crates. An argument names a folder to save a picture of each in.
//!
//! To profile our side alone, set `ONLY` to a number of enemies. To time it on a real driver, set `ON_GPU`.

mod by_hand;
mod on_gpu;
mod with_cues;

use std::path::PathBuf;

use feel_benches::window::{SIZE, assert_alike, capture, in_window, on_null_driver};
use feel_benches::{Costs, Goal, allocations, cpu_nanoseconds, goal, interleave, median};
use macroquad::prelude::*;

use by_hand::ByHand;
use with_cues::WithCues;

const ENEMIES: usize = 500;
const FRAMES_BETWEEN_HITS: usize = 30;
const FRAMES_IN_A_ROUND: usize = 60;

const SPARKS: usize = 20;
const LIGHT_RADIUS: f32 = 120.0;
const LIGHT_COLOR: Color = Color::new(1.0, 0.7, 0.35, 1.0);
const GROUND: Color = Color::new(0.13, 0.15, 0.2, 1.0);

/// The samples in a frame. A device would mix them on another thread, but they are CPU time too.
const SAMPLES: usize = 800;

struct Hit {
    enemy: usize,
    direction: Vec2,
    damage: u32,
}

/// The game, which is the same on both sides.
struct Field {
    enemies: Vec<Vec2>,
    camera: Camera2D,
    frame: usize,
}

impl Field {
    fn new(enemies: usize) -> Self {
        let size = SIZE * (enemies as f32 / 100.0).sqrt();
        // Steps of the plastic number cover a rectangle evenly.
        let place = |index| (vec2(0.754_877_7, 0.569_840_3) * index as f32).fract() * size;
        let camera = Camera2D { target: size / 2.0, zoom: 2.0 / size, ..Default::default() };
        Self { enemies: (0..enemies).map(place).collect(), camera, frame: 0 }
    }

    fn hits(&self) -> impl Iterator<Item = Hit> + use<> {
        let count = self.enemies.len();
        let so_far = |frame: usize| frame * count / FRAMES_BETWEEN_HITS;
        (so_far(self.frame)..so_far(self.frame + 1)).map(move |hit| Hit {
            enemy: hit * 7919 % count,
            direction: if hit % 3 == 0 { Vec2::NEG_X } else { Vec2::X },
            damage: 50 + (hit * 37 % 100) as u32,
        })
    }
}

/// One way of showing the hits.
trait Effects {
    fn new(enemies: usize) -> Self;

    /// Updates, starts the field's hits, draws, and mixes the frame's sound.
    fn frame(&mut self, field: &Field, samples: &mut [[f32; 2]]);
}

struct Game<E> {
    field: Field,
    effects: E,
    samples: [[f32; 2]; SAMPLES],
    /// Each frame's nanoseconds.
    times: Vec<f64>,
}

impl<E: Effects> Game<E> {
    /// A game that has run for two seconds, and its worst frame in them.
    fn warm(enemies: usize) -> (Self, f64) {
        let (field, effects) = (Field::new(enemies), E::new(enemies));
        let mut game = Self { field, effects, samples: [[0.0; 2]; SAMPLES], times: Vec::new() };
        (0..2).for_each(|_| _ = game.round());
        assert!(game.samples.iter().any(|[left, _]| left.abs() > 0.01), "it is silent");
        let worst = game.times.drain(..).fold(0.0, f64::max);
        (game, worst)
    }

    fn frame(&mut self) {
        self.effects.frame(&self.field, &mut self.samples);
        self.field.frame += 1;
    }

    fn time_frame(&mut self) -> f64 {
        cpu_nanoseconds(|| self.frame())
    }

    /// The median frame of a second.
    fn round(&mut self) -> f64 {
        // The last contender has had the caches.
        if !self.times.is_empty() {
            self.frame();
        }
        let times = [(); FRAMES_IN_A_ROUND].map(|()| self.time_frame());
        self.times.extend(times);
        median(times)
    }

    fn print_row(&mut self, name: &str, costs: &Costs, worst_cold: f64) {
        self.times.sort_by(f64::total_cmp);
        let at = |share: f64| self.times[((self.times.len() - 1) as f64 * share) as usize];
        let [usual, bad, worst, cold] =
            [costs.median(), at(0.99), at(1.0), worst_cold].map(|nanos| nanos / 1e3);
        let allocated = allocations(|| (0..FRAMES_IN_A_ROUND).for_each(|_| self.frame()));
        let (enemies, each) =
            (self.field.enemies.len(), allocated as f64 / FRAMES_IN_A_ROUND as f64);
        println!(
            "| {enemies} | {name} | {usual:.0} | {bad:.0} | {worst:.0} | {cold:.0} | {each:.0} |"
        );
    }

    fn picture() -> Image {
        let (mut game, _) = Self::warm(ENEMIES);
        game.frame();
        capture()
    }
}

fn look() {
    let shots = [Game::<WithCues>::picture(), Game::<ByHand>::picture()];
    if let Some(folder) = std::env::args().nth(1).map(PathBuf::from) {
        for (shot, name) in shots.iter().zip(["feel.png", "by-hand.png"]) {
            shot.export_png(&folder.join(name).to_string_lossy());
        }
    }
    assert_alike("enemies", &shots, 1.5, |[red, green, ..]| green > red.saturating_add(50));
    assert_alike("sparks and lights", &shots, 3.0, |[red, _, blue, _]| {
        red > blue.saturating_add(40)
    });
}

fn time() {
    if let Ok(enemies) = std::env::var("ONLY") {
        let enemies = enemies.parse().expect("a number of enemies");
        let (mut game, _) = Game::<WithCues>::warm(enemies);
        // Small scenes run for as long as large ones, so that a profile has as many samples.
        let rounds = (0..=100_000 / enemies).map(|_| game.round());
        return println!("{:.0} µs", median(rounds) / 1e3);
    }
    let [(mut ours, our_cold), (mut our_crowd, our_crowd_cold)] =
        [ENEMIES, 10 * ENEMIES].map(Game::<WithCues>::warm);
    let [(mut theirs, their_cold), (mut their_crowd, their_crowd_cold)] =
        [ENEMIES, 10 * ENEMIES].map(Game::<ByHand>::warm);
    let [own, rival, own_crowd, rival_crowd] = interleave([
        &mut || ours.round(),
        &mut || theirs.round(),
        &mut || our_crowd.round(),
        &mut || their_crowd.round(),
    ]);
    println!(
        "\n| Enemies | Made with | Median, µs | 99th percentile | Worst | Worst of the first 2 s | Allocations a frame |"
    );
    println!("|--:|---|--:|--:|--:|--:|--:|");
    ours.print_row("feel", &own, our_cold);
    theirs.print_row("other crates", &rival, their_cold);
    our_crowd.print_row("feel", &own_crowd, our_crowd_cold);
    their_crowd.print_row("other crates", &rival_crowd, their_crowd_cold);
    println!();
    ours.effects.assert_whole(&theirs.effects);
    our_crowd.effects.assert_whole(&their_crowd.effects);
    goal("A whole frame, over the same from other crates", own.over(&rival), Goal::AtMost(0.25));
    goal("The same with 5,000 enemies", own_crowd.over(&rival_crowd), Goal::None);
    goal("Ten times the scene, over the scene", own_crowd.over(&own), Goal::AtMost(12.0));

    // Above, the small scene stays in the processor's cache from frame to frame, and the large one
    // cannot. Here each frame finds the cache as other work has left it.
    let mut costs = [(); 4].map(|()| Costs(Vec::new()));
    for _ in 0..2 * FRAMES_IN_A_ROUND {
        let frames = [
            ours.time_frame(),
            their_crowd.time_frame(),
            our_crowd.time_frame(),
            theirs.time_frame(),
        ];
        costs.iter_mut().zip(frames).for_each(|(costs, frame)| costs.0.push(frame));
    }
    let [own, _, own_crowd, rival] = &costs;
    goal("A whole frame, over other crates, with cold caches", own.over(rival), Goal::None);
    goal("Ten times the scene, with cold caches", own_crowd.over(own), Goal::None);
}

fn main() {
    match std::env::var_os("ON_GPU") {
        Some(_) => in_window(on_gpu::run),
        None => on_null_driver(look, time),
    }
}

//! The scenes on the usual driver, by the wall clock, with their uploads and rasterising.

use std::time::Instant;

use feel_benches::cues::DT;
use feel_benches::window::{finish_drawing, renderer};
use feel_kit::catalogue::ENTRIES;
use feel_kit::prelude::{Kit, on};

use super::*;

/// Microseconds until `draw`'s work has been drawn.
fn until_drawn(draw: impl FnOnce()) -> f64 {
    let start = Instant::now();
    draw();
    finish_drawing();
    start.elapsed().as_secs_f64() * 1e6
}

impl<E: Effects> Game<E> {
    /// The mean frame of a second in which the driver may work behind the game.
    fn round_in_a_row(&mut self) -> f64 {
        until_drawn(|| (0..FRAMES_IN_A_ROUND).for_each(|_| self.frame())) / FRAMES_IN_A_ROUND as f64
    }

    /// The median frame of a second in which each is waited for.
    fn round_one_by_one(&mut self) -> f64 {
        median((0..FRAMES_IN_A_ROUND).map(|_| until_drawn(|| self.frame())))
    }
}

fn time_scenes() {
    println!("| Enemies | Frames | feel, µs | Other crates, µs | Ratio |\n|--:|---|--:|--:|--:|");
    for enemies in [ENEMIES, 10 * ENEMIES] {
        let (mut ours, _) = Game::<WithCues>::warm(enemies);
        let (mut theirs, _) = Game::<ByHand>::warm(enemies);
        let in_a_row = interleave([&mut || ours.round_in_a_row(), &mut || theirs.round_in_a_row()]);
        let one_by_one =
            interleave([&mut || ours.round_one_by_one(), &mut || theirs.round_one_by_one()]);
        for (how, [own, rival]) in [("In a row", in_a_row), ("Each waited for", one_by_one)] {
            let (ratio, own, rival) = (own.over(&rival), own.median(), rival.median());
            println!("| {enemies} | {how} | {own:.0} | {rival:.0} | {ratio:.2} |");
        }
    }
}

/// A driver may finish compiling a shader only at its first draw, which shows in the first plays.
fn time_catalogue() {
    let mut kit = Kit::new().unwrap();
    let slime = kit.builtin_texture("slime");
    ENTRIES.iter().for_each(|entry| _ = kit.prepare(entry.name).unwrap());
    let frame = |kit: &mut Kit| {
        until_drawn(|| {
            kit.update(DT);
            kit.begin();
            clear_background(GROUND);
            kit.draw_sprite(1, &slime, SIZE / 2.0);
            kit.end();
        })
    };
    (0..3).for_each(|_| _ = frame(&mut kit));
    println!("\n| A catalogue cue's worst frame, in µs | Median cue | Worst cues |\n|---|--:|---|");
    for when in ["At its first play, after `prepare`", "At a later play"] {
        let mut costs = Vec::from_iter(ENTRIES.iter().map(|entry| {
            kit.clear_level();
            kit.stop_all();
            assert_eq!(kit.play(entry.name, on(1).at(SIZE / 2.0).value(42)).refusal(), None);
            ((0..FRAMES_IN_A_ROUND).map(|_| frame(&mut kit)).fold(0.0, f64::max), entry.name)
        }));
        costs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let worst =
            Vec::from_iter(costs[..3].iter().map(|(cost, cue)| format!("`{cue}` {cost:.0}")));
        println!("| {when} | {:.0} | {} |", costs[costs.len() / 2].0, worst.join(", "));
    }
}

pub fn run() {
    let start = Instant::now();
    drop(Kit::new().unwrap());
    println!("{}: `Kit::new` takes {} ms\n", renderer(), start.elapsed().as_millis());
    time_catalogue();
    println!();
    look();
    time_scenes();
}

//! Damage numbers, against outlined `draw_text_ex`.

use feel_benches::cues::DT;
use feel_benches::numbers::{FRAMES, Numbers, SIDES};
use feel_benches::window::{assert_alike, capture, on_null_driver};
use feel_benches::{Goal, allocations, cpu_nanoseconds, goal, interleave};
use feel_kit::prelude::*;
use macroquad::prelude::*;

const CORNERS: [Vec2; 4] = [vec2(0.7, 0.7), vec2(-0.7, 0.7), vec2(0.7, -0.7), vec2(-0.7, -0.7)];

/// Hits at a rate that keeps `live` numbers showing.
#[derive(Clone)]
struct Hits {
    live: usize,
    digits: u32,
    frame: usize,
}

impl Hits {
    /// The next frame's hits, each as its enemy, position and damage.
    fn next(&mut self) -> impl Iterator<Item = (u64, Vec2, u32)> + use<> {
        let (live, least) = (self.live, 10_u32.pow(self.digits - 1));
        self.frame += 1;
        ((self.frame - 1) * live / FRAMES..self.frame * live / FRAMES).map(move |hit| {
            let enemy = hit % (live / 2);
            let position =
                vec2((enemy * 97 % 760) as f32 + 20.0, (enemy * 61 % 480) as f32 + 110.0);
            (enemy as u64, position, least + (hit as u32).wrapping_mul(7919) % (9 * least))
        })
    }
}

struct Ours {
    kit: Kit,
    cue: CueId,
    hits: Hits,
}

impl Ours {
    fn new(hits: Hits) -> Self {
        let mut kit = Kit::new().unwrap();
        kit.set_visual_budgets(VisualBudgets { callouts: 8192, ..Default::default() }).unwrap();
        let cue = kit.define("number", cue(damage_number()).overlap(Overlap::Allow)).unwrap();
        Self { kit, cue, hits }
    }

    fn round(&mut self) {
        for _ in 0..FRAMES {
            self.kit.update(DT);
            for (enemy, position, damage) in self.hits.next() {
                self.kit.play(self.cue, on(enemy).at(position).value(damage));
            }
            self.kit.begin();
            clear_background(BLACK);
            self.kit.end();
        }
    }
}

struct ByHand {
    numbers: Numbers,
    outline: Vec<Vec2>,
    hits: Hits,
}

impl ByHand {
    fn new(hits: &Hits, outline: &[Vec2]) -> Self {
        Self { numbers: Numbers::default(), outline: outline.to_vec(), hits: hits.clone() }
    }

    fn round(&mut self) {
        for _ in 0..FRAMES {
            self.numbers.update();
            self.hits.next().for_each(|(_, position, damage)| self.numbers.add(damage, position));
            clear_background(BLACK);
            self.numbers.draw(&self.outline);
            // This hands the batches to the driver, as the kit's `end` does.
            set_default_camera();
        }
    }
}

fn resident_kib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse().ok()
}

fn compare(live: usize, digits: u32) {
    let hits = Hits { live, digits, frame: 0 };
    let [mut four, mut eight] =
        [&SIDES[..], &[SIDES, CORNERS].concat()].map(|outline| ByHand::new(&hits, outline));
    let mut ours = Ours::new(hits.clone());
    ours.round();
    four.round();
    eight.round();
    assert_eq!([ours.kit.visual_counts().callouts.live, four.numbers.live()], [live; 2]);
    let [own, four, eight] = interleave([
        &mut || cpu_nanoseconds(|| ours.round()),
        &mut || cpu_nanoseconds(|| four.round()),
        &mut || cpu_nanoseconds(|| eight.round()),
    ]);
    let microseconds = own.median() / FRAMES as f64 / 1e3;
    let (four, eight) = (four.over(&own), eight.over(&own));
    println!("| {live} | {digits} | {microseconds:.0} µs | {four:.1}x | {eight:.1}x |");
    if (live, digits) == (500, 3) {
        goal("500 numbers by outlined `draw_text_ex`, over ours", four, Goal::AtLeast(3.0));
    }
}

fn memory() {
    const ROUNDS: usize = 100;
    let mut ours = Ours::new(Hits { live: 500, digits: 3, frame: 0 });
    let first = cpu_nanoseconds(|| ours.kit.preload_glyphs("default", "ABCDEFGHIJ"));
    println!("\nMaking ten letters' glyphs: {:.1} ms", first / 1e6);
    // The queue of unread events takes this long to fill.
    (0..30).for_each(|_| ours.round());
    let before = resident_kib();
    let made = allocations(|| (0..ROUNDS).for_each(|_| ours.round()));
    goal("Allocations in 4,800 frames of 500 numbers", made as f64, Goal::AtMost(0.0));
    if let Some((before, after)) = before.zip(resident_kib()) {
        println!("Resident memory: {before} KiB before, {after} KiB after");
    }
}

fn look() {
    let hits = Hits { live: 50, digits: 3, frame: 0 };
    Ours::new(hits.clone()).round();
    let ours = capture();
    ByHand::new(&hits, &SIDES).round();
    // Ours are bold.
    assert_alike("50 numbers", &[ours, capture()], 6.0, |[red, ..]| red > 64);
}

fn time() {
    println!(
        "| Live | Digits | A frame | 4-way outline costs | 8-way outline costs |\n|---|---|---|---|---|"
    );
    for (live, digits) in [(500, 3), (50, 3), (5000, 3), (500, 1), (500, 7)] {
        compare(live, digits);
    }
    memory();
}

fn main() {
    on_null_driver(look, time);
}

//! Damage numbers, against outlined `draw_text_ex`. It needs a display.
//!
//! `GALLIUM_NOOP=1 GALLIUM_THREAD=0` selects Mesa's null driver, which leaves out the rasteriser.

use feel_benches::{allocations, cpu_nanoseconds, interleave};
use feel_kit::prelude::*;
use macroquad::prelude::*;

const STEP: f32 = 1.0 / 60.0;
/// The frames in a damage number's life, and in a round.
const FRAMES: usize = 48;

const SIDES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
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
            self.kit.update(STEP);
            for (enemy, position, damage) in self.hits.next() {
                self.kit.play(self.cue, on(enemy).at(position).value(damage));
            }
            self.kit.begin();
            self.kit.end();
        }
    }
}

/// What a game would write with care: one glyph size, scaled, and each string formatted once.
struct ByHand {
    numbers: Vec<(String, Vec2, f32, usize)>,
    outline: Vec<Vec2>,
    hits: Hits,
}

impl ByHand {
    fn round(&mut self) {
        for _ in 0..FRAMES {
            self.numbers.retain_mut(|(.., age)| {
                *age += 1;
                *age < FRAMES
            });
            self.numbers.extend(self.hits.next().map(|(_, position, damage)| {
                let text = damage.to_string();
                let width = measure_text(&text, None, 24, 1.0).width;
                (text, position, width, 0)
            }));
            for (text, position, width, age) in &self.numbers {
                let progress = *age as f32 / FRAMES as f32;
                let (font_scale, alpha) = ((0.7 + 3.0 * progress).min(1.0), 1.5 - 1.5 * progress);
                let at =
                    *position - vec2(width * font_scale / 2.0, 52.0 * progress * (2.0 - progress));
                let draw = |at: Vec2, color: Color| {
                    let color = color.with_alpha(alpha.min(1.0));
                    let params =
                        TextParams { font_size: 24, font_scale, color, ..Default::default() };
                    draw_text_ex(text, at.x, at.y, params);
                };
                self.outline.iter().for_each(|offset| draw(at + *offset * 3.0, BLACK));
                draw(at, WHITE);
            }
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
    let by_hand = |outline: &[Vec2]| ByHand {
        numbers: Vec::new(),
        outline: outline.to_vec(),
        hits: hits.clone(),
    };
    let (mut four, mut eight) = (by_hand(&SIDES), by_hand(&[SIDES, CORNERS].concat()));
    let mut ours = Ours::new(hits.clone());
    ours.round();
    four.round();
    eight.round();
    assert_eq!([ours.kit.visual_counts().callouts.live, four.numbers.len()], [live; 2]);
    let [own, four, eight] = interleave([
        &mut || cpu_nanoseconds(|| ours.round()),
        &mut || cpu_nanoseconds(|| four.round()),
        &mut || cpu_nanoseconds(|| eight.round()),
    ]);
    let microseconds = own.median() / FRAMES as f64 / 1e3;
    let (four, eight) = (four.over(&own), eight.over(&own));
    println!("| {live} | {digits} | {microseconds:.0} µs | {four:.1}x | {eight:.1}x |");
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
    println!("{} frames of 500 numbers: {made} allocations", ROUNDS * FRAMES);
    if let Some((before, after)) = before.zip(resident_kib()) {
        println!("Resident memory: {before} KiB before, {after} KiB after");
    }
}

#[macroquad::main("numbers")]
async fn main() {
    println!(
        "| Live | Digits | A frame | 4-way outline costs | 8-way outline costs |\n|---|---|---|---|---|"
    );
    for (live, digits) in [(500, 3), (50, 3), (5000, 3), (500, 1), (500, 7)] {
        compare(live, digits);
        next_frame().await;
    }
    memory();
}

//! The frames of each catalogue cue: that of its first play, and the worst of the second after.

use feel_benches::cues::DT;
use feel_benches::window::SIZE;
use feel_kit::audio::{Output, synth};
use feel_kit::catalogue::ENTRIES;

use super::*;

const COLUMNS: [&str; 4] = [
    "The frame of the first play",
    "The same after `prepare`",
    "The frame of a later play",
    "The worst frame of the second after a play",
];

struct Stage {
    kit: Kit,
    slime: macroquad::texture::Texture2D,
}

impl Stage {
    fn new() -> Self {
        let mut kit = Kit::new().unwrap();
        kit.audio_mut().set_output(Output::offline(synth::SAMPLE_RATE).0);
        let mut stage = Self { slime: kit.builtin_texture("slime"), kit };
        (0..3).for_each(|_| _ = stage.frame(None));
        stage
    }

    fn frame(&mut self, cue: Option<&str>) -> f64 {
        let Self { kit, slime } = self;
        cpu_nanoseconds(|| {
            kit.update(DT);
            assert_eq!(cue.and_then(|cue| kit.play(cue, on(1).value(42)).refusal()), None);
            kit.begin();
            kit.draw_sprite(1, slime, SIZE / 2.0);
            kit.end();
        })
    }

    /// The frame that plays `cue`, and the worst after it.
    fn play(&mut self, cue: &str) -> [f64; 2] {
        let first = self.frame(Some(cue));
        let worst = (0..60).map(|_| self.frame(None)).fold(0.0, f64::max);
        self.kit.clear_level();
        self.kit.stop_all();
        self.frame(None);
        [first, worst]
    }
}

pub fn run() {
    let attempt = |_| {
        let (mut cold, mut prepared) = (Stage::new(), Stage::new());
        let all = cpu_nanoseconds(|| {
            ENTRIES.iter().for_each(|entry| _ = prepared.kit.prepare(entry.name).unwrap());
        });
        let costs = ENTRIES.iter().map(|entry| {
            let [first, worst] = cold.play(entry.name);
            [first, prepared.play(entry.name)[0], cold.play(entry.name)[0], worst]
        });
        (all, Vec::from_iter(costs))
    };
    let attempts = Vec::from_iter((0..TRIES).map(attempt));
    row("`prepare` for the whole catalogue", median(attempts.iter().map(|(all, _)| *all)));

    println!("\n| A catalogue cue, in µs | Median cue | Worst cues |\n|---|--:|---|");
    for (column, name) in COLUMNS.into_iter().enumerate() {
        let cost = |cue: usize| median(attempts.iter().map(|(_, costs)| costs[cue][column])) / 1e3;
        let mut costs =
            Vec::from_iter(ENTRIES.iter().enumerate().map(|(cue, it)| (cost(cue), it.name)));
        costs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let worst =
            Vec::from_iter(costs[..3].iter().map(|(cost, cue)| format!("`{cue}` {cost:.0}")));
        println!("| {name} | {:.0} | {} |", costs[costs.len() / 2].0, worst.join(", "));
    }
}

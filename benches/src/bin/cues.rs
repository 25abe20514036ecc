//! The cue player by itself: small and large crowds, idle targets, allocations and loading.

use feel_benches::cues::{Crowd, Load};
use feel_benches::{Goal, allocations, cpu_nanoseconds, goal, interleave};
use feel_kit::Kit;

fn main() {
    println!("live leaves  steady ns/leaf  churn ns/leaf  ns/start  allocations");
    for leaves in [30, 300, 10_000, 100_000, 1_000_000] {
        let [mut steady, mut churn] =
            [Load::Steady, Load::Churn].map(|load| Crowd::playing(leaves, 0, load));
        let mut starter = Crowd::new(leaves / 3, 0, Load::Churn);
        let [steady, churning, start] =
            interleave([&mut || steady.time_frames(), &mut || churn.time_frames(), &mut || {
                starter.time_starts()
            }]);
        let allocated = allocations(|| (0..40).for_each(|_| churn.frame()));
        println!(
            "{leaves:>11}  {:>14.1}  {:>13.1}  {:>8.0}  {allocated:>11}",
            steady.median(),
            churning.median(),
            start.median()
        );
        if leaves == 10_000 {
            goal("Allocations in 40 frames of 10,000 leaves", allocated as f64, Goal::AtMost(0.0));
        }
    }

    let [mut alone, mut among] =
        [0, 1_000_000].map(|idle| Crowd::playing(10_000, idle, Load::Churn));
    let [alone, among] = interleave([&mut || alone.time_frames(), &mut || among.time_frames()]);
    goal(
        "10,000 leaves among a million idle targets, over alone",
        among.over(&alone),
        Goal::AtMost(1.1),
    );

    for count in [100, 1_000, 10_000] {
        let text = cue_file(count);
        let [load] = interleave([&mut || {
            let mut kit = Kit::headless();
            cpu_nanoseconds(|| drop(kit.load_str("cues.json", &text).expect("a valid file")))
        }]);
        println!("loading {count} four-leaf cues: {:.1} ms", load.median() / 1e6);
    }
}

fn cue_file(count: usize) -> String {
    let cue = |index: usize| {
        let amount = index as f32 / count as f32;
        format!(
            r#""hit {index}": {{"cooldown": 0.05, "effect": {{"parallel": [{{"squash": {{"amount": {amount}}}}},
            {{"hit_flash": {{"color": "gold"}}}}, {{"hit_stop": {{}}}}, {{"camera_shake": {{"decay": 2}}}}]}}}}"#
        )
    };
    format!(r#"{{"cues": {{{}}}}}"#, (0..count).map(cue).collect::<Vec<_>>().join(",\n"))
}

//! What an editor needs of the core: when each node plays, and replaying from a seed.

use feel::nodes::*;
use feel::{Player, Span};

fn listed(span: &Span) -> String {
    let runs = span.runs.iter().map(|run| format!(" {:.2}-{:.2}", run.start, run.end));
    let parts = span.parts.iter().map(|part| format!(" ({})", listed(part)));
    [span.node.type_name().to_owned()].into_iter().chain(runs).chain(parts).collect()
}

#[test]
fn a_timeline_follows_the_tree_and_the_release() {
    let mut player = Player::new();
    player.define("stop", hit_stop().duration(0.1)).unwrap();
    let steps = (
        repeat(2, use_cue("stop")).gap(0.05),
        parallel((state(animate("scale", 2.0)).release(0.2), looped(delay(0.4)))),
        call("done"),
    );
    let cue = player.define("all", sequence(steps)).unwrap();
    assert_eq!(
        listed(&player.timeline(cue, 1.0).unwrap()),
        "sequence 0.00-1.20 (repeat 0.00-0.25 (use 0.00-0.10 0.15-0.25 (hit_stop 0.00-0.10 0.15-0.25))) \
         (parallel 0.25-1.20 (state 0.25-1.20 (animate 0.25-1.20)) \
         (loop 0.25-1.05 (delay 0.25-0.65 0.65-1.05))) (call 1.20-1.20)"
    );
    assert_eq!(player.timeline("unknown", 1.0), None);
}

#[test]
fn a_seed_picks_the_same_again_once_the_level_is_cleared() {
    let mut player = Player::new();
    let cue = player.define("pick", random([call("a"), call("b"), call("c")])).unwrap();
    let mut pick = || {
        player.clear_level();
        player.play(cue, feel::at((0.0, 0.0)).seed(7));
        let events = std::iter::from_fn(|| player.next_event());
        Vec::from_iter(events.map(|event| event.kind))
    };
    assert_eq!(pick(), pick());
}

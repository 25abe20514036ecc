//! Cues that follow a condition.

use feel_kit::prelude::*;

fn glowing() -> Kit {
    let mut kit = Kit::headless();
    let level = state(animate(named_value("level"), 1.0)).attack(0.2).release(0.2);
    kit.define("glow", level).unwrap();
    kit
}

#[test]
fn a_held_cue_plays_once_for_each_owner_and_fades_when_its_condition_ends() {
    let mut kit = glowing();
    let levels = [true, true, true, false, false, false].map(|is_held| {
        assert_eq!(kit.hold("glow", 1, is_held).is_some(), is_held);
        kit.hold("glow", 2, true);
        kit.update(0.1);
        [1, 2].map(|owner| (kit.value(owner, "level") * 10.0).round() as u8)
    });
    assert_eq!(levels, [[5, 5], [10, 10], [10, 10], [5, 10], [0, 10], [0, 10]]);
    let starts = std::iter::from_fn(|| kit.next_event()).filter(|it| it.kind == EventKind::Started);
    assert_eq!(starts.count(), 2);
}

#[test]
fn a_held_cue_comes_back_after_a_level_change_and_after_feel_was_off() {
    let mut kit = glowing();
    // This one is the catalogue's, and has no id until its first play.
    let first = kit.hold("rain", 1, true).unwrap();
    assert_eq!(kit.hold("rain", 1, true), Some(first));
    kit.clear_level();
    assert!(kit.hold("rain", 1, true).is_some_and(|next| next != first));

    kit.set_feel(false);
    assert_eq!((kit.hold("rain", 1, true), kit.recent_refusals().count()), (None, 0));
    kit.set_feel(true);
    kit.hold("rain", 1, true);
    assert_eq!(kit.playing().count(), 1);
}

#[test]
fn a_warm_hold_allocates_nothing() {
    let mut kit = glowing();
    let mut run = || {
        for frame in 0..200 {
            (0..8).for_each(|owner| _ = kit.hold("glow", owner, (frame + owner) % 20 < 10));
            kit.update(0.05);
            while kit.next_event().is_some() {}
        }
    };
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}

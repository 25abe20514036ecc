//! States, release and loops.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::support::*;

#[test]
fn release_during_the_attack_falls_from_where_it_is() {
    let log = Log::default();
    let built_in = state(bounce().distance(-1.0)).attack(1.0).release(1.0);
    let (mut rig, handle) = Rig::playing(parallel((log.state(1.0, 1.0), built_in)));
    rig.step(0.5);
    near(rig.owner_pose().offset.y, 0.5);
    rig.release(handle);
    rig.release(handle);
    rig.step(0.5);
    near(rig.owner_pose().offset.y, 0.25);
    rig.step(0.5);
    assert_eq!(
        log.all(),
        "S start, S (0 0), S (0.5 0.5), S release, S (0.25 0.5), S (0 0.5), S finish"
    );
    assert_eq!(rig.events(), "started:cue, completed:cue");
}

#[test]
fn the_leftover_of_an_attack_is_a_second_update() {
    let log = Log::default();
    Rig::playing(log.state(0.1, 0.0)).0.step(0.3);
    assert_eq!(log.all(), "S start, S (0 0), S (1 0.1), S (1 0.2)");
}

#[test]
fn a_state_holds_up_a_sequence() {
    let log = Log::default();
    let (mut rig, handle) = Rig::playing(sequence((log.state(0.0, 0.1), log.mark())));
    rig.release(handle);
    log.lines();
    rig.step(0.1);
    assert_eq!(log.hooks(), "S finish, mark start, mark finish");
    assert!(!rig.is_active(handle));
}

#[test]
fn release_spares_finite_siblings() {
    let log = Log::default();
    let (mut rig, handle) = Rig::playing(parallel((log.timed("A", 0.2), log.state(0.0, 0.0))));
    rig.release(handle);
    assert_eq!(log.hooks(), "A start, S start, A release, S release, S finish");
    assert!(rig.is_active(handle));
    rig.step(0.2);
    assert_eq!((log.hooks(), rig.is_active(handle)), ("A finish".into(), false));
}

#[test]
fn a_delayed_state_starts_when_reached() {
    let log = Log::default();
    let (mut rig, handle) = Rig::playing(delay(0.1).effect(log.state(0.0, 0.0)));
    assert_eq!(log.all(), "");
    rig.step(0.1);
    assert_eq!(log.all(), "S start, S (1 0)");
    rig.release(handle);
    assert!(!rig.is_active(handle));
}

#[test]
fn a_state_or_loop_reached_after_release_takes_no_time() {
    let log = Log::default();
    let (mut rig, handle) = Rig::playing(sequence((
        delay(0.1),
        log.state(1.0, 1.0),
        state(bounce()),
        looped(log.timed("A", 1.0)),
    )));
    rig.release(handle);
    rig.step(0.1);
    assert_eq!(
        (log.all(), rig.is_active(handle)),
        ("S start, S (0 0), S release, S finish".into(), false)
    );
}

#[test]
fn a_states_own_source_ends_it_but_does_not_cut_its_tail() {
    let (log, ended) = (Log::default(), Arc::new(AtomicBool::new(false)));
    let source = || held(log.probe("S").with_source(&ended));
    let (mut rig, handle) = Rig::playing(source());
    ended.store(true, Ordering::Relaxed);
    rig.step(0.0);
    assert_eq!((log.hooks(), rig.is_active(handle)), ("S start, S finish".into(), false));

    ended.store(false, Ordering::Relaxed);
    let (mut rig, handle) = Rig::playing(state(source()).release(1.0));
    rig.release(handle);
    rig.step(0.5);
    rig.step(0.5);
    assert_eq!(log.all(), "S start, S (1 0), S release, S (0.5 0.5), S (0 0.5), S finish");
}

#[test]
fn a_lingering_source_keeps_the_playback_live_and_lets_the_sequence_go_on() {
    let log = Log::default();
    for after_state in [false, true] {
        let ended = Arc::new(AtomicBool::new(false));
        let source = timed(0.0, log.probe("L").with_source(&ended));
        let steps =
            if after_state { (state(bounce()).into(), source) } else { (source, log.mark()) };
        let (mut rig, handle) = Rig::playing(sequence(steps));
        if after_state {
            rig.release(handle);
            assert_eq!(log.hooks(), "", "a sequence moves on only in an update");
            rig.step(0.0);
        }
        assert_eq!(
            log.hooks(),
            if after_state { "L start" } else { "L start, mark start, mark finish" }
        );
        assert!(rig.is_active(handle));
        ended.store(true, Ordering::Relaxed);
        rig.step(0.0);
        assert_eq!((log.hooks(), rig.is_active(handle)), ("L finish".into(), false));
    }
}

#[test]
fn a_released_loop_ends_its_run_or_its_gap() {
    let log = Log::default();
    let (mut rig, handle) = Rig::playing(looped(log.timed("A", 0.1)));
    rig.step(0.1);
    assert_eq!(log.hooks(), "A start, A finish, A start");
    rig.release(handle);
    rig.step(0.1);
    assert_eq!((log.hooks(), rig.is_active(handle)), ("A release, A finish".into(), false));

    let (mut rig, handle) = Rig::playing(looped(log.mark()).gap(0.1));
    rig.release(handle);
    assert!(!rig.is_active(handle));
}

#[test]
fn releasing_a_loop_releases_the_sources_of_its_earlier_runs() {
    let (log, ended) = (Log::default(), Arc::new(AtomicBool::new(false)));
    let (mut rig, handle) =
        Rig::playing(looped(timed(0.0, log.probe("L").with_source(&ended))).gap(0.1));
    rig.step(0.15);
    rig.release(handle);
    assert_eq!(log.hooks(), "L start, L start, L release, L finish, L release, L finish");
    assert!(!rig.is_active(handle));
}

#[test]
fn a_held_shake_keeps_its_phase_through_release() {
    let offset = |releases: bool| {
        let (mut rig, handle) = Rig::playing(state(transform_shake()).release(1.0));
        rig.step(0.313);
        if releases {
            rig.release(handle);
        }
        rig.step(0.5);
        rig.owner_pose().offset
    };
    assert_ne!(offset(false), Vec2::ZERO);
    near2(offset(true), (offset(false) / 2.0).into());
}

#[test]
fn held_keyframes_repeat() {
    let saw = keyframes([(0.0, 0.0), (1.0, 1.0)]).duration(0.4);
    let (mut rig, _) = Rig::playing(state(animate("rotation", 2.0).envelope(saw)));
    rig.step(4.1);
    near(rig.owner_pose().rotation, 0.5);
}

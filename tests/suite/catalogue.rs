//! Every cue of the catalogue, and how a game comes by one.

use feel_kit::catalogue::ENTRIES;
use feel_kit::prelude::*;

const OWNER: u64 = 1;

fn stage() -> Kit {
    let mut kit = Kit::headless();
    kit.set_collider(FloorLine(32.0));
    kit
}

fn run(kit: &mut Kit, frames: u32) {
    for _ in 0..frames {
        kit.place(OWNER, (0.0, 0.0));
        kit.update(0.05);
    }
}

fn start(kit: &mut Kit, name: &str) -> Handle {
    kit.place(OWNER, (0.0, 0.0));
    kit.play(name, on(OWNER).direction((1.0, 0.0))).accepted().expect(name)
}

/// The particles and visuals that are alive, decals aside.
fn showing(kit: &Kit) -> usize {
    let pools = kit.visual_counts();
    let pools = [pools.impacts, pools.slashes, pools.cards, pools.afterimages];
    assert!(pools.iter().all(|pool| pool.dropped == 0));
    assert_eq!(kit.particle_counts().dropped, 0);
    pools.iter().map(|pool| pool.live).sum::<usize>() + kit.particle_counts().alive
}

#[test]
fn every_cue_shows_something_repeats_and_leaves_nothing_behind() {
    for entry in ENTRIES {
        let name = entry.name;
        let film = |stop_at: Option<u32>| {
            let mut kit = stage();
            let handle = start(&mut kit, name);
            let held = kit.duration(name) == Some(f32::INFINITY);
            assert_eq!(kit.cue(name).unwrap().description.ends_with("Held."), held, "{name}");
            let mut frames = Vec::new();
            for _ in 0..stop_at.unwrap_or(16) {
                run(&mut kit, 1);
                frames.push((showing(&kit), kit.pose(OWNER), kit.particle_counts().spawned));
            }
            match stop_at {
                Some(_) => drop(kit.stop(handle)),
                None => kit.release(handle),
            }
            run(&mut kit, 110);
            let left = (showing(&kit), kit.playing().count(), kit.contributions(OWNER).count());
            assert_eq!(left, (0, 0, 0), "{name}, stopped at {stop_at:?}");
            frames
        };
        let whole = film(None);
        assert!(whole.iter().any(|frame| frame.0 > 0), "{name} shows nothing");
        for frame in [0, 3, 12] {
            assert_eq!(film(Some(frame)), whole[..frame as usize], "{name}");
        }
    }
}

#[test]
fn only_cues_that_say_so_change_game_time() {
    for entry in ENTRIES {
        let nodes = ["\"hit_stop\"", "\"slow_motion\"", "\"target_freeze\""];
        let changes = nodes.iter().any(|node| entry.text.contains(node));
        assert_eq!(changes, entry.text.contains("game time"), "{}", entry.name);
    }
}

#[test]
fn a_cue_is_compiled_only_when_it_is_used() {
    let mut kit = stage();
    assert_eq!(kit.cues().count(), 0);
    start(&mut kit, "heavy_slash");
    assert_eq!(kit.cues().count(), 1);
    let error = kit.define("typo", use_cue("heavy_slsh")).unwrap_err();
    assert!(error.to_string().contains("heavy_slash"), "{error}");
}

#[test]
fn the_games_own_cue_shadows_the_catalogues_until_it_is_dropped() {
    for played_first in [false, true] {
        let mut kit = stage();
        kit.define("attack", use_cue("slash")).unwrap();
        let built_in = kit.duration("attack");
        if played_first {
            start(&mut kit, "slash");
        }
        kit.load_str("mine", r#"{"cues": {"slash": {"delay": 9}}}"#).unwrap();
        start(&mut kit, "slash");
        assert_eq!([kit.duration("attack"), kit.duration("slash")], [Some(9.0); 2]);
        kit.load_str("mine", r#"{"cues": {}}"#).unwrap();
        assert_eq!([kit.duration("attack"), kit.duration("slash")], [built_in; 2]);
    }
}

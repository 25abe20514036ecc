//! Faults that users of other libraries have met, where they cross several parts of the kit. Those
//! within one part are tested with that part.

use feel_kit::catalogue::ENTRIES;
use feel_kit::prelude::*;
use feel_kit::render::draw::{DrawList, Geometry};
use macroquad::prelude::{Vec2, vec2};

const OWNER: u64 = 1;

fn strict_kit() -> Kit {
    let mut kit = Kit::headless();
    kit.set_reporter(|line| panic!("{line}"));
    kit
}

/// Where the game has put the owner in this frame.
fn show(kit: &mut Kit, position: Vec2) {
    let texture = kit.builtin_texture("slime");
    kit.draw_sprite(OWNER, &texture, position);
}

/// The middle of every particle, and the corners of all else that is drawn.
fn points(kit: &mut Kit) -> Vec<Vec2> {
    let mut list = DrawList::default();
    list.fill(kit);
    let mut points = Vec::new();
    for batch in list.batches() {
        if let Geometry::Quads(quads) = batch.geometry {
            points.extend(quads.iter().map(|quad| quad.center));
        } else if let Geometry::Triangles(corners) = batch.geometry {
            points.extend(corners.iter().map(|corner| corner.position));
        }
    }
    points
}

/// A kit whose owner trails a ribbon, particles and copies of itself.
fn comet() -> Kit {
    let mut kit = strict_kit();
    let tail = emitter(particle().speed(0.0).life(0.3)).rate(300.0);
    let comet = state(parallel((motion_trail(), particle_emit(tail), afterimage())));
    kit.define("comet", parallel((comet, spring_bump("scale", 1.5)))).unwrap();
    show(&mut kit, Vec2::ZERO);
    kit.play("comet", on(OWNER));
    kit
}

fn fly(kit: &mut Kit, from: f32, frames: u32) {
    for frame in 1..=frames {
        show(kit, vec2(from + 5.0 * frame as f32, 0.0));
        kit.update(1.0 / 60.0);
    }
}

#[test]
fn a_thousand_updates_of_no_time_move_no_particle_trail_or_spring() {
    let after = |stops: u32| {
        let mut kit = comet();
        fly(&mut kit, 0.0, 6);
        let state = |kit: &mut Kit| (points(kit), kit.pose(OWNER), kit.particle_counts().spawned);
        let before = state(&mut kit);
        assert!(before.0.len() > 50 && before.1 != Pose::NEUTRAL);
        (0..stops).for_each(|_| _ = kit.update(0.0));
        assert_eq!(state(&mut kit), before);
        fly(&mut kit, 30.0, 6);
        state(&mut kit)
    };
    assert_eq!(after(1000), after(0));
}

#[test]
fn nothing_is_drawn_between_the_ends_of_a_teleport_or_two_holders_of_a_key() {
    for is_recycled in [false, true] {
        let mut kit = comet();
        fly(&mut kit, 0.0, 6);
        if is_recycled {
            kit.retire(OWNER);
            show(&mut kit, vec2(2000.0, 0.0));
            kit.play("comet", on(OWNER));
        } else {
            kit.teleport(OWNER, (2000.0, 0.0));
        }
        fly(&mut kit, 2000.0, 4);
        let points = points(&mut kit);
        let count = |range: std::ops::Range<f32>| {
            points.iter().filter(|point| range.contains(&point.x)).count()
        };
        assert!(count(-100.0..100.0) > 20 && count(1900.0..2100.0) > 20);
        assert_eq!(count(100.0..1900.0), 0);
    }
}

/// All that is applied or alive, decals aside.
fn leftovers(kit: &Kit) -> [usize; 7] {
    let hosts = [Target::WORLD, Target::CAMERA, Target::SCREEN];
    [
        kit.counts().runs,
        hosts.into_iter().map(|host| kit.contributions(host).count()).sum(),
        kit.time().requests().count(),
        kit.particle_counts().alive + kit.particle_counts().emitters,
        kit.visual_counts().live(),
        kit.audio().counts().voices,
        usize::from(kit.rumble() != Motors::default()),
    ]
}

#[test]
fn every_catalogue_cue_can_lose_its_owner_or_be_stopped_at_every_frame() {
    const FRAME: f32 = 1.0 / 30.0;
    /// A held cue has shown all that it does by then.
    const MOST_FRAMES: u32 = 36;
    const LONGEST_TAIL: f32 = 8.0;

    let mut kit = strict_kit();
    kit.set_collider(FloorLine(32.0));
    for (name, removes) in ENTRIES.iter().flat_map(|it| [(it.name, true), (it.name, false)]) {
        // One playback for each frame, each on a key of its own and begun a frame after the last.
        let cue = kit.prepare(name).unwrap();
        let length = kit.duration(cue).unwrap();
        let keys = 0..u64::from(((length / FRAME).ceil() as u32).min(MOST_FRAMES)) + 1;
        let texture = kit.builtin_texture("slime");
        let mut handles = Vec::new();
        for key in keys.clone() {
            kit.update(FRAME);
            kit.draw_sprite(key, &texture, Vec2::ZERO);
            handles.push(kit.play(cue, on(key)).accepted().expect(name));
        }
        for (key, handle) in keys.clone().zip(&handles) {
            if removes {
                kit.remove_target(key);
            } else {
                kit.stop(*handle);
            }
        }

        let mut waited = 0.0;
        while leftovers(&kit) != [0; 7] {
            assert!(waited < LONGEST_TAIL, "`{name}` leaves {:?}", leftovers(&kit));
            for key in keys.clone() {
                kit.place(key, (5000.0, 0.0));
                // A lasting spring belongs to its target, and is meant to outlive a stop.
                let is_touched =
                    kit.contributions(key).next().is_some() && kit.counts().springs == 0;
                assert!(!is_touched, "`{name}` reaches the next holder of its key");
            }
            waited += 0.25;
            kit.update(0.25);
            let has_followed = removes && points(&mut kit).iter().any(|point| point.x > 4000.0);
            assert!(!has_followed, "`{name}` follows the next holder of its key");
        }
        let is_end =
            |event: &Event| matches!(event.kind, EventKind::Completed | EventKind::Stopped);
        let ends = Vec::from_iter(std::iter::from_fn(|| kit.next_event()).filter(is_end));
        for handle in handles {
            assert_eq!(ends.iter().filter(|end| end.handle == handle).count(), 1, "{name}");
        }
        kit.clear_level();
    }
}

#[test]
fn a_late_play_of_any_catalogue_cue_is_the_same_as_one_made_on_time() {
    let (mut prompt, mut late) = (strict_kit(), strict_kit());
    for entry in ENTRIES {
        let [prompt, late] = [(&mut prompt, 0.0), (&mut late, 0.03)].map(|(kit, seconds)| {
            kit.stop_all();
            kit.clear_level();
            show(kit, Vec2::ZERO);
            kit.play(entry.name, on(OWNER).seed(1).late(seconds));
            kit.update(0.04 - seconds);
            (kit.pose(OWNER).scale, kit.camera_pose().offset, kit.particle_counts().alive)
        });
        let is_near = prompt.0.abs_diff_eq(late.0, 1e-3) && prompt.1.abs_diff_eq(late.1, 1e-2);
        let is_as_full = prompt.2 == late.2 || entry.text.contains("particle_emit");
        assert!(is_near && is_as_full, "{}: {prompt:?} and {late:?}", entry.name);
    }
    late.set_reporter(|_| {});
    for seconds in [-1.0, f32::NAN] {
        assert_eq!(late.play("jump", on(OWNER).late(seconds)).refusal(), Some(Refusal::Invalid));
    }
}

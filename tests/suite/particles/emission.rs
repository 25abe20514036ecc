//! When and where particles are born.

use std::f32::consts::FRAC_PI_2;

use super::*;

#[test]
fn plays_on_one_owner_share_an_emitter_and_a_burst_rounds_halves_up() {
    let mut kit = Kit::headless();
    let owner = kit.add_target();
    let emit = particle_emit(emitter(still()).rate(100.0)).duration(1.0);
    let emit = kit.define("emit", cue(emit).overlap(Overlap::Allow)).unwrap();
    let (first, _) = (kit.play(emit, owner), kit.play(emit, owner));
    run(&mut kit, 0.5, 60);
    let counts = kit.particle_counts();
    assert_eq!((counts.requests, counts.emitters, counts.alive), (2, 1, 50));

    kit.stop(first);
    assert_eq!(kit.particle_counts().requests, 1);
    run(&mut kit, 1.0, 60);
    let counts = kit.particle_counts();
    assert_eq!((counts.requests, counts.alive), (0, 100));

    let burst = play(&mut kit, burst_of(5, still()), on(owner).intensity(1.5));
    assert_eq!(kit.particle_counts().alive, 108);
    assert!(!kit.is_active(burst), "particles keep no playback live");
}

#[test]
fn plays_with_no_owner_have_an_emitter_each() {
    let mut kit = Kit::headless();
    let emit =
        cue(particle_emit(emitter(still()).rate(10.0)).duration(1.0)).overlap(Overlap::Allow);
    play(&mut kit, emit, at((0.0, 0.0)).intensity(3.0));
    kit.play("cue", at((50.0, 0.0)));
    run(&mut kit, 2.0, 30);
    assert_eq!(kit.particle_counts().alive, 20);
}

#[test]
fn release_ends_a_held_emitter_but_not_a_timed_one() {
    let emit = || particle_emit(emitter(still()).rate(10.0)).duration(2.0);
    for (effect, born) in [
        (Node::from(emit()), 20),
        (emit().held(true).into(), 10),
        (state(emit()).release(1.0).into(), 10),
    ] {
        let mut kit = playing(effect);
        run(&mut kit, 1.0, 20);
        kit.release_all();
        run(&mut kit, 3.0, 20);
        assert_eq!(kit.particle_counts().alive, born);
    }
}

#[test]
fn a_count_range_gives_every_whole_number_in_it() {
    let mut kit = playing(particle_burst(still()).count(2.0..=4.0));
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..40 {
        seen.insert(kit.particle_counts().alive);
        kit.particles_mut().clear();
        kit.play("cue", ());
    }
    assert_eq!(Vec::from_iter(seen), [2, 3, 4]);
}

#[test]
fn the_remainder_is_forgotten_when_an_emitter_goes_idle() {
    let mut kit = Kit::headless();
    let id = kit.add_emitter(emitter(still()).rate(1.0)).unwrap();
    for _ in 0..3 {
        kit.emitter(id).start();
        run(&mut kit, 0.9, 10);
        kit.emitter(id).stop();
        run(&mut kit, 0.1, 10);
    }
    assert_eq!(kit.emitter(id).alive(), Some(0));
}

#[test]
fn a_fast_emitter_leaves_an_even_line() {
    for (fps, by_hand) in [(30, false), (144, false), (30, true), (144, true)] {
        let mut kit = Kit::headless();
        let (owner, stream) = (kit.add_target(), emitter(still()).rate(600.0));
        let id = kit.add_emitter(stream.clone()).unwrap();
        kit.place(owner, (0.0, 0.0));
        kit.emitter(id).place((0.0, 0.0)).running(by_hand);
        if !by_hand {
            play(&mut kit, particle_emit(stream).duration(1.0), owner);
        }
        kit.update(0.0);
        for frame in 1..=fps {
            let position = (3000.0 * frame as f32 / fps as f32, 0.0);
            kit.place(owner, position);
            kit.emitter(id).place(position);
            kit.update(1.0 / fps as f32);
        }
        let line = positions(&mut kit);
        assert_eq!(line.len(), 600);
        assert!(
            line.windows(2).all(|pair| (pair[1].x - pair[0].x - 5.0).abs() < 0.01),
            "{fps} fps"
        );
    }
}

#[test]
fn spacing_emits_by_distance_and_a_teleport_leaves_no_streak() {
    let mut kit = Kit::headless();
    let (owner, trail) = (kit.add_target(), emitter(still()).spacing(10.0));
    kit.place(owner, (0.0, 0.0));
    play(&mut kit, particle_emit(trail.clone()).held(true), owner);
    let id = kit.add_emitter(trail).unwrap();
    kit.emitter(id).place((0.0, 0.0)).start();
    run(&mut kit, 1.0, 10);
    assert_eq!(kit.particle_counts().alive, 0);

    for (x, teleports) in [(55.0, false), (2000.0, true), (2045.0, false)] {
        if teleports {
            kit.teleport(owner, (x, 0.0));
            kit.emitter(id).teleport((x, 0.0));
        } else {
            kit.place(owner, (x, 0.0));
            kit.emitter(id).place((x, 0.0));
        }
        kit.update(0.1);
    }
    let found: Vec<i32> = positions(&mut kit).iter().map(|at| at.x.round() as i32).collect();
    assert_eq!(found, [10, 20, 30, 40, 50, 2005, 2015, 2025, 2035, 2045].repeat(2));
}

#[test]
fn births_cover_their_area_evenly() {
    let born_in =
        |area| positions(&mut playing(burst_of(2000, still().area(area).offset((100.0, 0.0)))));
    let share = |area, picks: fn(Vec2) -> bool| {
        born_in(area).into_iter().filter(|at| picks(*at - vec2(100.0, 0.0))).count() as f32 / 2000.0
    };
    let (line, ring, rectangle) = (
        Area::Line(vec2(20.0, 20.0)),
        Area::Ring(feel::Interval { min: 8.0, max: 8.0 }),
        Area::Box(vec2(40.0, 10.0)),
    );
    assert_eq!(share(line, |at| (at.x - at.y).abs() < 1e-4 && at.x.abs() <= 10.0), 1.0);
    assert_eq!(share(ring, |at| (at.length() - 8.0).abs() < 1e-3), 1.0);
    assert_eq!(share(rectangle, |at| at.x.abs() <= 20.0 && at.y.abs() <= 5.0), 1.0);
    assert_eq!(share(Area::Circle(10.0), |at| at.length() <= 10.001), 1.0);
    for quarter in [
        share(line, |at| at.x > 5.0),
        share(ring, |at| at.x > 0.0 && at.y < 0.0),
        share(rectangle, |at| at.x > 0.0 && at.y > 0.0),
        share(Area::Circle(10.0), |at| at.length() < 5.0),
    ] {
        assert!((quarter - 0.25).abs() < 0.03, "{quarter}");
    }
}

#[test]
fn the_cone_follows_the_play_and_is_mirrored_for_the_left() {
    let thrown = |direction: f32| {
        let mut kit = Kit::headless();
        play(
            &mut kit,
            burst_of(200, jet(100.0).spread(FRAC_PI_2).tilt(0.5)),
            at((0.0, 0.0)).direction((direction, 0.0)).seed(3),
        );
        states(&mut kit)
    };
    let (right, left) = (thrown(1.0), thrown(-1.0));
    let angles = || right.iter().map(|particle| (particle.velocity.to_angle() + 0.5).to_degrees());
    assert!(angles().all(|angle| angle.abs() <= 45.001));
    assert!(angles().any(|angle| angle > 42.0) && angles().any(|angle| angle < -42.0));
    for (right, left) in right.iter().zip(left) {
        assert_near(left.velocity, (-right.velocity.x, right.velocity.y), 1e-3);
    }
}

#[test]
fn launch_velocities_add_up() {
    let ring = Area::Ring(feel::Interval { min: 10.0, max: 10.0 });
    let mut kit = playing(burst_of(
        200,
        jet(100.0).area(ring).outward(-30.0).velocity((0.0, 7.0)).jitter((0.0, 2.0)),
    ));
    let jitter: Vec<Vec2> = states(&mut kit)
        .iter()
        .map(|state| state.velocity - vec2(100.0, 7.0) + state.position * 3.0)
        .collect();
    assert!(jitter.iter().all(|jitter| jitter.x.abs() < 1e-2 && jitter.y.abs() < 2.01));
    assert!(jitter.iter().any(|jitter| jitter.y < -1.8));
}

#[test]
fn particles_inherit_velocity_and_local_ones_ride_along() {
    let mut kit = Kit::headless();
    let owner = kit.add_target();
    let rider = particle_burst(emitter(still()).space(EmitterSpace::Local)).count(1.0);
    let effect = parallel((rider, delay(0.25).effect(burst_of(1, still().inherit(0.5)))));
    kit.place(owner, (0.0, 0.0));
    play(&mut kit, effect, owner);
    kit.update(0.0);
    for frame in 1..=5 {
        kit.place(owner, (frame as f32 * 20.0, 0.0));
        kit.update(0.1);
    }
    let found = states(&mut kit);
    assert_near(found[0].position, (100.0, 0.0), 1e-3);
    assert_near(found[1].velocity, (100.0, 0.0), 1e-2);
    assert_near(found[1].position, (50.0 + 25.0, 0.0), 1e-2);
}

#[test]
fn a_warm_up_is_the_same_as_having_run() {
    let stream = emitter(particle().gravity((0.0, 90.0)).drag(1.0)).rate(50.0);
    let (mut warmed, mut waited) = (
        playing(particle_emit(stream.clone().warm_up(1.5)).held(true)),
        playing(particle_emit(stream).held(true)),
    );
    run(&mut waited, 1.5, 60);
    let (warmed, waited) = (positions(&mut warmed), positions(&mut waited));
    assert!(warmed.len() > 30 && warmed.len() == waited.len());
    assert!(warmed.iter().zip(waited).all(|(a, b)| a.distance(b) < 0.01));
}

#[test]
fn types_share_births_by_weight() {
    let mixed = emitter([still().weight(24.0), still().weight(8.0)]).count(32.0).rate(400.0);
    let second = |kit: &mut Kit| states(kit).iter().filter(|state| state.type_index == 1).count();
    assert_eq!(second(&mut playing(particle_burst(mixed.clone()))), 8);
    let mut kit = playing(particle_emit(mixed).duration(1.0));
    run(&mut kit, 1.0, 30);
    assert!(second(&mut kit).abs_diff(100) <= 3);
}

#[test]
fn children_burst_where_and_when_their_parent_dies() {
    let mut kit = Kit::headless();
    kit.define_asset("stars", emitter(jet(10.0).inherit(0.5)).count(3.0)).unwrap();
    play(
        &mut kit,
        burst_of(2, jet(100.0).life(0.33).on_death("stars")),
        at((0.0, 0.0)).direction((0.0, 1.0)),
    );
    run(&mut kit, 1.0, 4);
    let children = states(&mut kit);
    assert_eq!(children.len(), 6);
    children.iter().for_each(|child| assert_near(child.position, (0.0, 33.0 + 60.0 * 0.67), 0.01));
}

#[test]
fn a_hand_run_emitter_is_steered_and_shares_its_owners_instance() {
    let mut kit = Kit::headless();
    let (owner, lines) = (kit.add_target(), reports(&mut kit));
    kit.define_asset("jet", emitter(jet(10.0)).rate(10.0)).unwrap();
    kit.place(owner, (5.0, 5.0));
    let id = kit.add_emitter_on("jet", owner).unwrap();
    play(&mut kit, particle_emit("jet").duration(1.0), owner);
    kit.emitter(id)
        .start()
        .aim((0.0, -3.0))
        .scale(2.0)
        .flow(3.0)
        .place((1.0, 0.0))
        .place((f32::NAN, 0.0));
    run(&mut kit, 2.0, 10);
    assert_eq!(kit.emitter(id).alive(), Some(60));
    assert_near(states(&mut kit)[59].velocity, (0.0, -20.0), 1e-3);
    assert_near(states(&mut kit)[59].position, (6.0, 5.0), 1e-3);
    assert_eq!(lines.lock().unwrap().len(), 1);

    kit.remove_target(owner);
    run(&mut kit, 1.0, 10);
    assert_eq!(kit.emitter(id).burst(5).start().alive(), None);
    assert_eq!((kit.particle_counts().alive, kit.particle_counts().emitters), (60, 0));
    assert!(kit.add_emitter("jot").unwrap_err().message.contains("did you mean `jet`"));
}

#[test]
fn an_owner_that_is_not_placed_yet_emits_from_the_plays_position() {
    let mut kit = Kit::headless();
    play(
        &mut kit,
        particle_emit(emitter(still()).rate(10.0)).held(true),
        on(7u64).at((500.0, 0.0)),
    );
    kit.update(0.1);
    kit.place(7u64, (510.0, 0.0));
    kit.update(0.1);
    assert_near(positions(&mut kit)[0], (500.0, 0.0), 1e-3);
    assert_near(positions(&mut kit)[1], (510.0, 0.0), 1e-3);
}

#[test]
fn the_comfort_setting_thins_every_kind_of_emission() {
    let mut kit = Kit::headless();
    kit.set_comfort(feel::Comfort { particles: 0.5, ..feel::Comfort::FULL });
    let stream = emitter(still()).rate(20.0);
    let id = kit.add_emitter(stream.clone()).unwrap();
    kit.emitter(id).start().burst(200);
    play(&mut kit, parallel((burst_of(2000, still()), particle_emit(stream).held(true))), ());
    run(&mut kit, 1.0, 10);
    assert_eq!(kit.particle_counts().alive, 1120);
}

#[test]
fn a_facing_offset_turns_with_the_play_and_keeps_up_upward() {
    for (direction, expected) in [((-2.0, 0.0), (-30.0, -10.0)), ((0.0, 1.0), (10.0, 30.0))] {
        let mut kit = Kit::headless();
        let burst = burst_of(1, still()).offset((30.0, -10.0)).facing(true);
        play(&mut kit, burst, at((0.0, 0.0)).direction(direction));
        assert_near(positions(&mut kit)[0], expected, 1e-4);
    }
}

#[test]
fn flow_lets_a_running_emitter_follow_the_intensity() {
    let mut kit = Kit::headless();
    let emit = particle_emit(emitter(still()).rate(10.0)).held(true).flow(param("intensity", 1.0));
    play(&mut kit, emit, at((0.0, 0.0)).intensity(3.0));
    run(&mut kit, 1.0, 60);
    assert_eq!(states(&mut kit).len(), 30);
}

#[test]
fn an_emitter_waits_while_all_its_playbacks_are_paused() {
    let mut kit = Kit::headless();
    let smoke = particle_emit(emitter(jet(10.0)).rate(20.0)).held(true);
    let smoke = kit.define("smoke", cue(smoke).overlap(Overlap::Allow)).unwrap();
    let [first, second] = [(); 2].map(|()| kit.play(smoke, on(1)));
    let after_a_second = |kit: &mut Kit| {
        run(kit, 1.0, 60);
        kit.particle_counts().alive
    };
    kit.pause(first);
    assert_eq!(after_a_second(&mut kit), 20);
    kit.pause(second);
    assert_eq!(after_a_second(&mut kit), 20);
    assert!((positions(&mut kit)[19].length() - 10.0).abs() < 0.01, "the last one has flown on");
    kit.resume(first);
    assert_eq!(after_a_second(&mut kit), 40);
    kit.stop(first);
    assert_eq!(after_a_second(&mut kit), 40);
}

#[test]
fn the_event_of_an_emitter_that_is_only_run_by_hand_has_its_name() {
    let mut kit = Kit::headless();
    kit.add_emitter(still().attract(attract("purse").event("paid"))).unwrap();
    kit.define("later", squash()).unwrap();
    assert_eq!(kit.event_name("paid".into()), "paid");
}

#[test]
fn slow_emitters_give_the_same_particles_together_as_alone() {
    let flying = particle().life([0.2, 0.6]).speed([50.0, 90.0]).gravity((0.0, 80.0)).drag(1.5);
    // Each has an age, place, aim and rate of its own. Some share a size, and one has another design.
    let scene = |which: std::ops::Range<u8>| {
        let mut kit = Kit::headless();
        for index in 0..9 {
            if which.contains(&index) {
                let design = emitter(flying.clone()).rate(if index == 4 { 70.0 } else { 40.0 });
                let (id, step) = (kit.add_emitter(design).unwrap(), f32::from(index));
                let control = kit.emitter(id).seed(index.into()).flow(0.5 + step * 0.4);
                let control = control.scale(if index < 7 { 1.0 } else { 2.0 });
                control.place((step * 30.0, 5.0)).aim(Vec2::from_angle(step)).start();
            }
            kit.update(0.023);
        }
        run(&mut kit, 1.0, 60);
        (states(&mut kit), kit.particle_counts().spawned)
    };
    let (together, spawned) = scene(0..9);
    let alone = Vec::from_iter((0..9).map(|index| scene(index..index + 1)));
    assert!(together.len() > 200);
    assert_eq!(spawned, alone.iter().map(|(_, spawned)| spawned).sum::<u64>());
    assert_eq!(together, Vec::from_iter(alone.into_iter().flat_map(|(states, _)| states)));
}

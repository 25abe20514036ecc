//! Forces and clocks.

use feel_kit::particles::Emitter;

use super::*;

#[test]
fn gravity_and_drag_follow_the_closed_form() {
    let mut kit = playing(burst_of(1, jet(300.0).gravity((0.0, 500.0)).drag(2.0)));
    run(&mut kit, 1.0, 7);
    let reach = (1.0 - (-2f32).exp()) / 2.0;
    assert_near(positions(&mut kit)[0], (300.0 * reach, 250.0 * (1.0 - reach)), 0.001);
}

fn drawn_after(effect: &Node, steps: impl Iterator<Item = f32>) -> Vec<Quad> {
    let mut kit = Kit::headless();
    kit.define_asset("child", emitter(particle().drag(3.0).inherit(0.3)).count(1.0..=3.0)).unwrap();
    play(&mut kit, effect.clone(), at((0.0, 0.0)).seed(9));
    steps.for_each(|step| _ = kit.update(step));
    let mut quads = quads(&mut kit);
    // Children of one step are born in their parents' order, and not that of their deaths.
    quads.sort_by(|a, b| a.size.x.total_cmp(&b.size.x));
    quads
}

#[test]
fn the_same_seed_gives_the_same_particles_at_any_frame_rate() {
    let rich = particle()
        .gravity((30.0, 400.0))
        .drag(1.5)
        .spin(-5.0..=5.0)
        .area(Area::Circle(20.0))
        .sways([sway(9.0)])
        .orbit(orbit(12.0));
    let stream = |emitter: Emitter| {
        Node::from(sequence((delay(0.13), particle_emit(emitter).duration(1.31))))
    };
    let effects = [
        ("a stream", stream(emitter([rich.clone(), still()]).rate(173.0)), 0.01),
        (
            "ends on frames",
            particle_emit(emitter(particle().life(0.5)).rate(120.0)).held(true).into(),
            0.01,
        ),
        ("bursts", looped(burst_of(7, rich.clone())).gap(0.11).into(), 0.01),
        ("a cap that drops", stream(emitter(rich.clone()).rate(200.0).cap(60u32)), 0.01),
        (
            "a cap that replaces",
            stream(
                emitter([rich.clone().life(0.05..=0.9), rich.clone()])
                    .rate(200.0)
                    .cap(60u32)
                    .when_full(Overflow::ReplaceOldest),
            ),
            0.01,
        ),
        ("children", stream(emitter(rich.clone().on_death("child")).rate(40.0)), 0.02),
        (
            "ambient",
            particle_emit(emitter(particle().speed(300.0..=600.0)).ambient(ambient(80u32)))
                .held(true)
                .into(),
            0.1,
        ),
        (
            "forces",
            stream(
                emitter(rich.radial(80.0).tangential(60.0).turbulence(turbulence(100.0)))
                    .rate(90.0),
            ),
            0.5,
        ),
    ];
    for (name, effect, within) in effects {
        let even =
            |fps: usize| drawn_after(&effect, std::iter::repeat_n(1.0 / fps as f32, fps * 3 / 2));
        let jittered =
            drawn_after(&effect, [0.003, 0.09, 0.0, 0.041, 0.016].into_iter().cycle().take(50));
        let expected = even(60);
        assert!(expected.len() > 30, "{name}");
        for found in [even(24), even(240), jittered] {
            assert_eq!(found.len(), expected.len(), "{name}");
            for quad in found {
                let is_twin = |other: &Quad| {
                    other.center.distance(quad.center) < within
                        && (other.rotation - quad.rotation).abs() < 1e-3
                };
                assert!(expected.iter().any(is_twin), "{name}: {quad:?}");
            }
        }
    }
}

#[test]
fn ages_stay_exact_after_hours() {
    let mut kit = playing(particle_emit(emitter(jet(100.0).life(1.0)).rate(10.0)).held(true));
    (*kit).update(36_000.0);
    run(&mut kit, 20.0, 60);
    let found = positions(&mut kit);
    assert_eq!(found.len(), 10);
    assert_near(found[0], (90.0, 0.0), 0.01);
}

#[test]
fn particles_follow_their_cues_clock() {
    let travelled = |clock: Clock, prepare: &dyn Fn(&mut Kit)| {
        let mut kit = playing(cue(burst_of(1, jet(100.0))).clock(clock));
        prepare(&mut kit);
        run(&mut kit, 1.0, 20);
        positions(&mut kit)[0].x.round()
    };
    let freeze = |kit: &mut Kit| _ = kit.time_mut().request(freeze_for(0.4));
    let slow = |kit: &mut Kit| _ = kit.time_mut().request(scale_by(0.25));
    let pause = |kit: &mut Kit| kit.time_mut().set_paused(true);
    let on = |clock| [travelled(clock, &freeze), travelled(clock, &slow), travelled(clock, &pause)];
    assert_eq!(on(Clock::Effects), [100.0, 25.0, 0.0]);
    assert_eq!(on(Clock::Owner), [60.0, 25.0, 0.0]);
    assert_eq!(on(Clock::Ui), [100.0; 3]);
}

#[test]
fn updates_of_no_time_change_nothing() {
    let after = |stops: usize| {
        let mut kit = Kit::headless();
        kit.set_collider(FloorLine(40.0));
        kit.load_str("gallery", GALLERY).unwrap();
        for cue in kit.cues().collect::<Vec<_>>() {
            kit.play(cue, on(1u64));
        }
        run(&mut kit, 0.3, 30);
        let before = quads(&mut kit);
        (0..stops).for_each(|_| _ = kit.update(0.0));
        assert_eq!(quads(&mut kit), before);
        run(&mut kit, 0.3, 30);
        quads(&mut kit)
    };
    assert_eq!(after(1000), after(0));
}

#[test]
fn radial_and_tangential_forces_act_from_the_place_of_birth() {
    let flown = |particle: Particle| {
        let mut kit = Kit::headless();
        play(&mut kit, burst_of(1, particle.offset((1000.0, 0.0))), at((0.0, 500.0)));
        run(&mut kit, 1.0, 60);
        positions(&mut kit)[0]
    };
    assert_near(flown(still().radial(-20.0)), (990.0, 500.0), 0.01);
    assert_near(flown(still().tangential(20.0)), (1000.0, 510.0), 0.05);
}

#[test]
fn turbulence_pushes_neighbours_alike_and_the_crowd_nowhere() {
    let mut kit = playing(burst_of(
        800,
        still().area(Area::Box(vec2(800.0, 800.0))).turbulence(turbulence(100.0)),
    ));
    kit.update(0.1);
    let found = states(&mut kit);
    let mean = |of: fn(&ParticleState) -> Vec2| found.iter().map(of).sum::<Vec2>() / 800.0;
    assert!(
        mean(|state| state.velocity.abs()).min_element() > 4.0
            && mean(|state| state.velocity).length() < 1.5
    );
    for (a, b) in found.iter().flat_map(|a| found.iter().map(move |b| (a, b))) {
        assert!(a.position.distance(b.position) > 3.0 || a.velocity.distance(b.velocity) < 3.0);
    }
}

#[test]
fn every_coin_reaches_a_moving_counter_on_the_screen() {
    for fps in [20, 144] {
        let mut kit = Kit::headless();
        let counter = kit.add_target();
        kit.bind("counter", counter);
        kit.place(counter, (700.0, 20.0));
        let to_world = macroquad::math::Affine2::from_translation(vec2(5000.0, 0.0));
        feel_kit::render::draw::Canvas::of(&mut kit).view =
            Some(feel_kit::render::draw::View { to_world, size: vec2(800.0, 600.0) });
        let coin = particle()
            .life(5.0)
            .speed(400.0)
            .gravity((0.0, 900.0))
            .attract(attract("counter").screen(true).event("coin"));
        play(&mut kit, burst_of(25, coin), at((5100.0, 400.0)).tag(7));
        let mut arrived = 0;
        for frame in 0..2 * fps {
            let x = 700.0 - 100.0 * frame as f32 / fps as f32;
            kit.place(counter, (x, 20.0));
            kit.update(1.0 / fps as f32);
            while let Some(event) = kit.next_event() {
                if event.is_call("coin") {
                    assert_near(event.position, (5000.0 + x, 20.0), 0.01);
                    assert_eq!(event.tag, 7);
                    arrived += 1;
                }
            }
        }
        assert_eq!((arrived, kit.particle_counts().alive), (25, 0));
        assert_eq!(kit.event_name("coin".into()), "coin");
    }
}

#[test]
fn a_world_in_metres_with_y_up_gets_the_same_picture() {
    let drawn = |space: Space| {
        let mut kit = Kit::headless_with(Settings { space, ..Default::default() }).unwrap();
        kit.set_collider(FloorLine(space.offset(vec2(0.0, 60.0)).y));
        kit.load_str("gallery", GALLERY).unwrap();
        for name in [
            "particle_emit",
            "particles_fire",
            "particles_firework",
            "particles_confetti",
            "particles_top_down",
        ] {
            kit.play(name, at((0.0, 0.0)).direction(space.orient(vec2(1.0, -1.0))));
        }
        run(&mut kit, 0.6, 30);
        quads(&mut kit)
    };
    let (pixels, metres) = (drawn(Space::PIXELS), drawn(Space::y_up(32.0)));
    assert!(pixels.len() > 200 && pixels.len() == metres.len());
    for (pixels, metres) in pixels.iter().zip(metres) {
        assert_near(metres.center * vec2(32.0, -32.0), pixels.center.into(), 0.05);
        assert_near(metres.size * 32.0, pixels.size.into(), 0.05);
        // A disc's angle means nothing.
        assert!(
            (pixels.rotation + metres.rotation).sin().abs() < 0.01
                || (pixels.size.x - pixels.size.y).abs() < 0.1
        );
    }
}

#[test]
fn particles_in_flight_do_not_jump_when_the_rules_change() {
    let mut kit = Kit::headless();
    let falling = jet(100.0).gravity((0.0, 200.0)).collision(Collision::Despawn);
    let id = kit.add_emitter(falling).unwrap();
    kit.emitter(id).burst(1);
    run(&mut kit, 0.3, 10);
    kit.emitter(id).scale(2.0).burst(1);
    run(&mut kit, 0.2, 10);
    kit.set_collider(FloorLine(1000.0));
    run(&mut kit, 0.2, 10);
    assert_near(positions(&mut kit)[0], (70.0, 9.0 + 24.0 + 32.0), 1e-3);
    assert_near(positions(&mut kit)[1], (80.0, 32.0), 1e-3);
}

#[test]
fn a_hand_run_emitter_says_once_that_its_role_is_unbound_and_homes_once_it_is() {
    let mut kit = Kit::headless();
    let lines = reports(&mut kit);
    let id = kit.add_emitter(still().attract(attract("purse"))).unwrap();
    kit.emitter(id).burst(3);
    run(&mut kit, 1.0, 20);
    assert_eq!((lines.lock().unwrap().len(), kit.emitter(id).alive()), (1, Some(3)));
    kit.place(5u64, (300.0, 0.0));
    kit.bind("purse", 5u64);
    run(&mut kit, 1.0, 20);
    assert_eq!(kit.emitter(id).alive(), Some(0));
}

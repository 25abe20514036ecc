//! Walls, floors and the ground.

use feel_kit::particles::Collider;
use proptest::prelude::*;

use super::*;

fn bouncing(speed: f32) -> Particle {
    jet(speed).collision(Collision::Bounce).bounce(1.0).friction(0.0)
}

/// Checks in every frame that 200 very fast particles are `inside`.
fn assert_contained(collider: impl Collider, direction: (f32, f32), inside: impl Fn(Vec2) -> bool) {
    let mut kit = Kit::headless();
    kit.set_collider(collider);
    play(
        &mut kit,
        burst_of(200, bouncing(6000.0).spread(0.6).gravity((0.0, 700.0))),
        at((1.0, 1.0)).direction(direction),
    );
    for _ in 0..20 {
        kit.update(1.0 / 20.0);
        let quads = quads(&mut kit);
        assert_eq!(quads.len(), 200);
        assert!(
            quads.iter().all(|quad| inside(quad.center)),
            "{:?}",
            quads.iter().find(|quad| !inside(quad.center))
        );
    }
}

#[test]
fn fast_particles_never_pass_a_thin_wall_or_a_corner() {
    let wall = |x: f32| [(x, -1e5), (x, 1e5)];
    assert_contained(Segments::new([wall(100.0), wall(102.0)]), (1.0, 0.0), |at| at.x < 100.0);
    assert_contained(FloorLine(100.0), (0.0, 1.0), |at| at.y < 100.0);
    let room = Segments::path([
        (-100.0, -100.0),
        (100.0, -100.0),
        (100.0, 100.0),
        (-100.0, 100.0),
        (-100.0, -100.0),
    ]);
    assert_contained(room, (1.0, 1.0), |at| at.abs().max_element() < 100.0);
    let wedge = Segments::path([(-100.0, -40.0), (300.0, 0.0), (-100.0, 40.0), (-100.0, -40.0)]);
    assert_contained(wedge, (1.0, 0.0), |at| at.x > -100.0 && at.y.abs() < (300.0 - at.x) / 10.0);
    let tiles = TileGrid::new((-102.0, -102.0), (2.0, 2.0), [102, 102], |x, y| {
        x % 101 == 0 || y % 101 == 0
    });
    assert_contained(tiles, (1.0, 1.0), |at| at.abs().max_element() < 100.0);
    assert_contained((FloorLine(50.0), Segments::new([wall(100.0)])), (1.0, 0.5), |at| {
        at.x < 100.0 && at.y < 50.0
    });
}

/// One particle half a second after it was thrown at `velocity` in a corner at (20, 20).
fn thrown(particle: Particle, velocity: (f32, f32)) -> Option<ParticleState> {
    let mut kit = Kit::headless();
    kit.set_collider((FloorLine(20.0), Segments::new([[(20.0, -1e3), (20.0, 1e3)]])));
    play(&mut kit, burst_of(1, particle.velocity(velocity)), at((0.0, 0.0)));
    run(&mut kit, 0.5, 30);
    states(&mut kit).pop()
}

#[test]
fn each_mode_meets_floors_and_walls_in_its_own_way() {
    let velocities = |mode| {
        [(-10.0, 100.0), (100.0, -10.0)].map(|velocity| {
            let state = thrown(still().collision(mode).bounce(0.5), velocity)?;
            Some(<(f32, f32)>::from(state.velocity.round()))
        })
    };
    assert_eq!(velocities(Collision::None), [Some((-10.0, 100.0)), Some((100.0, -10.0))]);
    assert_eq!(velocities(Collision::Floor), [Some((-10.0, 0.0)), Some((100.0, -10.0))]);
    assert_eq!(velocities(Collision::Wall), [Some((-10.0, 100.0)), Some((0.0, -10.0))]);
    assert_eq!(velocities(Collision::Bounce), [Some((-8.0, -50.0)), Some((-50.0, -8.0))]);
    assert_eq!(velocities(Collision::Despawn), [None, None]);
}

#[test]
fn a_bounce_keeps_the_rest_of_its_step_and_its_radius() {
    assert_near(thrown(bouncing(0.0), (0.0, 90.0)).unwrap().position, (0.0, -5.0), 0.1);
    assert_near(
        thrown(bouncing(0.0).radius(5.0), (0.0, 90.0)).unwrap().position,
        (0.0, -15.0),
        0.1,
    );
}

#[test]
fn a_chip_comes_to_rest_in_one_place_at_any_frame_rate() {
    let rest = |fps| {
        let mut kit = playing(burst_of(1, jet(150.0).kind(ParticleKind::Chip)));
        kit.set_collider(FloorLine(50.0));
        run(&mut kit, 3.0, fps);
        let before = quads(&mut kit)[0];
        run(&mut kit, 1.0, fps);
        let after = quads(&mut kit)[0];
        assert!(
            before.center.distance(after.center) < 0.01
                && (before.rotation - after.rotation).abs() < 0.01
        );
        after.center
    };
    assert!((rest(240).y - 50.0).abs() < 0.1);
    assert_near(rest(24), rest(240).into(), 4.0);
}

#[test]
fn a_liquid_stains_the_floor_where_it_lands_and_runs_down_walls() {
    let mut kit = Kit::headless();
    kit.set_collider((FloorLine(100.0), Segments::new([[(150.0, -1e3), (150.0, 1e3)]])));
    let drop = jet(6000.0).kind(ParticleKind::Ichor).gravity((0.0, 0.0)).color(0x33cc11u32);
    play(&mut kit, burst_of(1, drop), at((0.0, 0.0)).direction((1.0, 1.0)));
    kit.play("cue", at((0.0, 0.0)).direction((1.0, 0.2)));
    run(&mut kit, 0.5, 20);
    let mut list = DrawList::default();
    list.fill(&mut kit);
    let Some(Geometry::Triangles(corners)) = list.batches().next().map(|batch| batch.geometry)
    else {
        panic!("there are no stains");
    };
    assert_eq!((corners.len(), kit.particle_counts().alive), (12, 0));
    let (first, second) =
        ([0, 2].map(|at| corners[at].position), [6, 8].map(|at| corners[at].position));
    assert_near(first[0].midpoint(first[1]), (100.0, 100.0), 0.01);
    assert_near(second[0].midpoint(second[1]), (150.0, 100.0), 0.05);
    let size = first[1] - first[0];
    assert!(corners[0].color[..3] == [0x33, 0xcc, 0x11] && size.x > 2.0 * size.y.abs());
}

#[test]
fn an_impact_throws_children_away_from_the_surface_but_a_rest_does_not() {
    let mut kit = Kit::headless();
    kit.set_collider(|from: Vec2, to: Vec2| FloorLine(20.0).sweep(from, to));
    kit.define_asset("splash", emitter(jet(10.0)).count(4.0)).unwrap();
    play(
        &mut kit,
        burst_of(1, still().gravity((0.0, 1000.0)).collision(Collision::Floor).on_impact("splash")),
        (),
    );
    run(&mut kit, 1.2, 60);
    let children = &states(&mut kit)[1..];
    assert_eq!(children.len(), 4);
    assert_near(children[0].position, (0.0, 10.0), 0.1);
}

struct Terrace;

impl Collider for Terrace {
    fn sweep(&self, from: Vec2, to: Vec2) -> Option<Contact> {
        Some(Contact { top: 30.0, ..FloorLine(10.0).sweep(from, to)? })
    }

    fn ground(&self, point: Vec2) -> Option<f32> {
        (point.x > -10.0).then_some(5.0)
    }
}

#[test]
fn with_a_height_particles_land_clear_low_walls_and_fall_into_pits() {
    let flown = |velocity: (f32, f32), start: f32, mode| {
        let mut kit = Kit::headless();
        kit.set_collider(Terrace);
        let particle = still()
            .velocity(velocity)
            .collision(mode)
            .height(height().start(start - 10.0).gravity(100.0));
        play(&mut kit, burst_of(1, particle).height(10.0), ());
        run(&mut kit, 2.0, 30);
        Some((states(&mut kit).pop()?, quads(&mut kit)[0].center))
    };
    let (landed, drawn) = flown((10.0, 0.0), 50.0, Collision::Floor).unwrap();
    assert_eq!(landed.height, 5.0);
    assert_near(drawn, (20.0, -5.0), 0.01);
    assert!(flown((0.0, 100.0), 50.0, Collision::Wall).unwrap().0.position.y > 199.0);
    assert!(flown((0.0, 100.0), 20.0, Collision::Wall).unwrap().0.position.y < 10.0);
    assert!((flown((-100.0, 0.0), 50.0, Collision::Bounce).unwrap().0.height + 150.0).abs() < 0.01);
    assert!(flown((0.0, 0.0), 190.0, Collision::Bounce).unwrap().0.height > 9.0);
    assert!(flown((0.0, 0.0), 50.0, Collision::Despawn).is_none());
}

#[test]
fn a_collider_can_be_changed_in_place() {
    let mut kit = playing(burst_of(1, jet(100.0).collision(Collision::Despawn)));
    kit.set_collider(TileGrid::new((0.0, -8.0), (16.0, 16.0), [8, 1], |x, _| x == 2));
    kit.particles_mut().collider_mut::<TileGrid>().unwrap().set(2, 0, false);
    run(&mut kit, 2.0, 10);
    assert_eq!(kit.particle_counts().alive, 1);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn tiles_and_segments_agree(solid: u64, from in (-30f32..0.0, -30f32..110.0), to in (-30f32..110.0, -30f32..110.0)) {
        let is_solid = |x: usize, y: usize| (solid & solid.rotate_left(17)) >> (y * 8 + x) & 1 == 1;
        let cells = (0..64).map(|cell| (cell % 8, cell / 8)).filter(|(x, y)| is_solid(*x, *y));
        let edges = cells.flat_map(|(x, y)| {
            let corner = |index: usize| (vec2(x as f32, y as f32) + [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y][index % 4]) * 10.0;
            [0, 1, 2, 3].map(|side| [corner(side), corner(side + 1)])
        });
        let segments = Segments::new(edges);
        let by_segments = segments.sweep(from.into(), to.into());
        prop_assert!(by_segments.is_none_or(|contact| segments.is_near(contact.point, contact.point)));
        let by_tiles = TileGrid::new((0.0, 0.0), (10.0, 10.0), [8, 8], is_solid).sweep(from.into(), to.into());
        prop_assert_eq!(by_segments.is_some(), by_tiles.is_some());
        if let Some((a, b)) = by_segments.zip(by_tiles) {
            prop_assert!(a.point.distance(b.point) < 1e-3 && a.normal.distance(b.normal) < 1e-5);
        }
    }
}

//! Full pools, and what is counted.

use super::*;

fn with_budget(particles: usize, when_full: Overflow) -> Kit {
    let mut kit = Kit::headless();
    kit.set_particle_budget(ParticleBudget::new(particles, when_full)).unwrap();
    kit.define("forty", cue(burst_of(40, still().life(1.0))).overlap(Overlap::Allow)).unwrap();
    kit
}

/// Plays a burst at x = 0, 1 and so on, and gives how many of each are left.
fn overfill(kit: &mut Kit) -> [usize; 4] {
    for x in 0..4 {
        kit.play("forty", at((x as f32, 0.0)));
        kit.update(0.01);
    }
    let left = positions(kit);
    [0.0, 1.0, 2.0, 3.0].map(|x| left.iter().filter(|at| at.x.round() == x).count())
}

#[test]
fn a_full_pool_drops_the_newest_says_so_once_and_refills() {
    let mut kit = with_budget(100, Overflow::DropNewest);
    let lines = reports(&mut kit);
    for round in 1..=2 {
        assert_eq!(overfill(&mut kit), [40, 40, 20, 0]);
        let counts = kit.particle_counts();
        assert_eq!((counts.spawned, counts.dropped, counts.replaced), (100 * round, 60 * round, 0));
        assert_eq!((counts.alive, counts.peak, counts.capacity), (100, 100, 100));
        run(&mut kit, 1.0, 10);
    }
    assert_eq!(lines.lock().unwrap().len(), 1);
    kit.particles_mut().reset_counts();
    assert_eq!(
        kit.particle_counts(),
        feel_kit::particles::ParticleCounts { capacity: 100, ..Default::default() }
    );
}

#[test]
fn a_full_pool_can_replace_the_oldest_across_effects() {
    let mut kit = with_budget(100, Overflow::ReplaceOldest);
    assert_eq!(overfill(&mut kit), [0, 20, 40, 40]);
    assert_eq!((kit.particle_counts().replaced, kit.particle_counts().overflow()), (60, 60));

    let mut kit = with_budget(100, Overflow::ReplaceOldest);
    for rate in [100.0, 300.0] {
        let id = kit.add_emitter(emitter(still()).rate(rate)).unwrap();
        kit.emitter(id).start();
    }
    run(&mut kit, 2.0, 60);
    assert_eq!(kit.particle_counts().alive, 100);
    assert!(states(&mut kit).iter().all(|state| state.age < 0.27));
}

#[test]
fn a_cap_limits_one_effect() {
    for (when_full, oldest) in [(Overflow::DropNewest, 0.99), (Overflow::ReplaceOldest, 0.09)] {
        let mut kit = playing(
            particle_emit(emitter(still()).rate(100.0).cap(10u32).when_full(when_full)).held(true),
        );
        run(&mut kit, 1.0, 24);
        let counts = kit.particle_counts();
        assert_eq!((counts.alive, counts.capped, counts.overflow()), (10, 90, 0));
        assert!((states(&mut kit)[0].age - oldest).abs() < 1e-3);
    }
}

#[test]
fn the_effects_have_a_budget_too() {
    for (when_full, left) in
        [(Overflow::DropNewest, [40, 40, 0, 0]), (Overflow::ReplaceOldest, [0, 0, 40, 40])]
    {
        let mut kit = with_budget(1, when_full);
        kit.set_particle_budget(ParticleBudget { particles: 1000, effects: 2, when_full }).unwrap();
        assert_eq!(overfill(&mut kit), left);
        assert_eq!((kit.particle_counts().effects_lost, kit.particle_counts().overflow()), (2, 80));
    }
    let refused = Kit::headless().set_particle_budget(ParticleBudget::new(0, Overflow::DropNewest));
    assert_eq!(
        refused.unwrap_err().to_string(),
        "particle budget.particles: must be from 1 to 16777216, but is 0"
    );
}

#[test]
fn holes_never_use_up_the_pool() {
    let mut kit = Kit::headless();
    kit.set_particle_budget(ParticleBudget {
        particles: 600,
        effects: 1,
        when_full: Overflow::DropNewest,
    })
    .unwrap();
    play(
        &mut kit,
        particle_emit(emitter(still().life(0.0..=1.0).radial(1.0)).rate(1000.0)).held(true),
        (),
    );
    run(&mut kit, 5.0, 30);
    assert_eq!((kit.particle_counts().spawned, kit.particle_counts().dropped), (5000, 0));
}

#[test]
fn absurd_counts_and_rates_do_bounded_work() {
    for when_full in [Overflow::DropNewest, Overflow::ReplaceOldest] {
        let mut kit = with_budget(100, when_full);
        kit.define_asset("many", emitter(still()).count(1e9)).unwrap();
        let stream =
            particle_emit(emitter(still().life(0.1).on_death("many")).rate(1e9).warm_up(1.0))
                .held(true);
        play(&mut kit, parallel((particle_burst("many"), stream)), at((0.0, 0.0)).intensity(1e9));
        (*kit).update(1e12);
        run(&mut kit, 0.5, 10);
        assert_eq!(kit.particle_counts().alive, 100);
    }
}

#[test]
fn clearing_keeps_emitters_and_a_new_level_keeps_only_the_menus_particles() {
    let mut kit =
        playing(cue(particle_emit(emitter(still()).rate(10.0)).held(true)).clock(Clock::Ui));
    let torch = kit.add_emitter(emitter(still()).rate(100.0)).unwrap();
    kit.emitter(torch).start().burst(7);
    run(&mut kit, 1.0, 10);
    assert_eq!(kit.particle_counts().alive, 117);
    kit.particles_mut().clear();
    run(&mut kit, 1.0, 10);
    assert_eq!(kit.particle_counts().alive, 110);
    kit.clear_level();
    run(&mut kit, 1.0, 10);
    assert_eq!((kit.particle_counts().alive, kit.emitter(torch).alive()), (20, None));
}

#[test]
fn an_older_slow_emitter_gets_the_last_of_the_budget_before_a_newer_fast_one() {
    for when_full in [Overflow::DropNewest, Overflow::ReplaceOldest] {
        let mut kit = Kit::headless();
        kit.set_particle_budget(ParticleBudget::new(13, when_full)).unwrap();
        let [slow, _] = [10.0, 100.0].map(|rate| {
            let id = kit.add_emitter(emitter(still()).rate(rate)).unwrap();
            kit.emitter(id).start();
            id
        });
        run(&mut kit, 0.2, 10);
        let counts = kit.particle_counts();
        assert_eq!((counts.alive, counts.peak, counts.overflow()), (13, 13, 9));
        assert_eq!(kit.emitter(slow).alive(), Some(2), "{when_full:?}");
    }
}

//! What each feature adds to the cost of 10,000 particles that come and go.

use feel_benches::{ROUNDS, median};

use super::*;

const COUNT: usize = 10_000;

/// Times frames that begin with `play`, and prints their cost for each live particle.
fn report(name: &str, mut kit: Kit, mut play: impl FnMut(&mut Kit)) {
    if is_left_out(name) {
        return;
    }
    let mut list = DrawList::default();
    let mut frame = |kit: &mut Kit| {
        play(kit);
        headless_frame(kit, &mut list);
    };
    let allocations = warm_up(|| frame(&mut kit));
    let alive = kit.particle_counts().alive;
    let each = median((0..3 * ROUNDS).map(|_| cost(alive, || frame(&mut kit))));
    println!(
        "| {name} | {alive} | {each:.1} | {:.0} | {allocations} |",
        each * alive as f64 / 1000.0
    );
}

fn stream(name: &str, definition: Emitter, prepare: impl FnOnce(&mut Kit)) {
    let mut kit = Kit::headless();
    kit.define_asset("child", emitter(Load::Churn.particle().life(0.1)).count(3.0)).unwrap();
    Load::Churn.start(&mut kit, definition, 1, COUNT);
    prepare(&mut kit);
    report(name, kit, |_| {});
}

pub fn run() {
    println!(
        "\n| Feature | Alive | ns a particle | µs a frame | Allocations |\n|---|---|---|---|---|"
    );
    let base = || Load::Churn.particle();
    let (x, y) = place_of(0);
    for (name, particle) in [
        ("None", base()),
        ("Stretch", base().stretch(0.05)),
        (
            "Random images and a palette",
            base().image("builtin:smoke").palette([0xff0000u32, 0xffff00]),
        ),
        ("Flipbook", base().frames(frames(4u32, 4u32))),
        ("Two sways", base().sways([sway(5.0..=9.0), sway(2.0..=4.0)])),
        ("Radial and tangential forces", base().radial(10.0..=50.0).tangential(10.0..=50.0)),
        ("Turbulence", base().turbulence(turbulence(100.0))),
        ("Three children at each death", base().on_death("child")),
        (
            "Height, bouncing",
            base().height(height().speed(50.0..=150.0)).collision(Collision::Bounce),
        ),
    ] {
        stream(name, emitter(particle), |_| {});
    }
    let bouncing = || emitter(base().collision(Collision::Bounce));
    stream("Bouncing on a floor line", bouncing(), |kit| kit.set_collider(FloorLine(y + 60.0)));
    stream("Bouncing in a tile grid", bouncing(), |kit| {
        kit.set_collider(TileGrid::new((8.0, 0.0), (16.0, 16.0), [200, 200], |x, y| {
            (x * 7 + y * 3) % 11 == 0
        }));
    });
    stream("Bouncing among 1,000 segments", bouncing(), |kit| {
        let corner = |index: usize| {
            (x - 800.0 + (index % 40) as f32 * 40.0, y - 490.0 + (index / 40) as f32 * 40.0)
        };
        kit.set_collider(Segments::new(
            (0..1000).map(corner).map(|(x, y)| [(x, y), (x + 20.0, y + 6.0)]),
        ));
    });
    stream(
        "At a cap, replacing",
        emitter(base()).cap(8000u32).when_full(Overflow::ReplaceOldest),
        |_| {},
    );
    stream("At the budget, replacing", emitter(base()), |kit| {
        kit.set_particle_budget(ParticleBudget::HIGH).unwrap()
    });
    stream("Ambient", emitter(base().life(1e9)).ambient(ambient(COUNT as u32)), |_| {});

    let mut kit = Kit::headless();
    Load::Churn.start(&mut kit, emitter(base()), 200, COUNT / 200);
    report("None, in 200 emitters", kit, |_| {});

    for (life, name) in [
        (0.05, "500 bursts of 20 a frame, living 3 frames"),
        (0.5, "500 bursts of 20 a frame, living 30 frames"),
    ] {
        let mut kit = Kit::headless();
        kit.set_particle_budget(ParticleBudget::new(400_000, Overflow::DropNewest)).unwrap();
        let burst = cue(particle_burst(base().life(life)).count(20.0)).overlap(Overlap::Allow);
        let burst = kit.define("burst", burst).unwrap();
        report(name, kit, |kit| {
            (0..500).for_each(|index| _ = kit.play(burst, at(place_of(index))))
        });
    }
}

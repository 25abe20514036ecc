//! Re2D's operations and counters, through the kit.

use feel_kit::prelude::*;
use feel_kit::{SpawnCounts, Spawned};

const BUNDLE: &[u8] = br#"{
    "particles": [{"count": 7}, {"count": 2}], "cards": [{}, {"distortion": "heat"}],
    "trail": {}, "light": {"life": 1}, "decal": {}, "shake": 0.5
}"#;

fn kit() -> Kit {
    let mut kit = Kit::headless();
    kit.set_reporter(|_| {});
    kit.load_bytes("blast.json", BUNDLE).unwrap();
    kit.lights_mut().set_budget(1).unwrap();
    kit
}

#[test]
fn a_spawn_says_what_it_made_and_only_those_that_play_are_counted() {
    let mut kit = kit();
    for lights in [1, 0] {
        let made = kit.spawn("blast", at((0.0, 0.0))).unwrap();
        let (handle, distorting_cards) = (made.handle, 1);
        assert_eq!(
            made,
            Spawned {
                handle,
                particles: 9,
                cards: 2,
                distorting_cards,
                trails: 1,
                lights,
                decals: 1
            }
        );
    }
    assert!(kit.spawn("unknown", ()).is_err() && kit.spawn("blast", at((f32::NAN, 0.0))).is_err());
    assert_eq!(kit.spawn_counts(), SpawnCounts { spawns: 2, refused_lights: 1 });
}

#[test]
fn clearing_keeps_particles_definitions_and_the_light_budget() {
    let mut kit = kit();
    for _ in 0..2 {
        kit.spawn("blast", ()).unwrap();
    }
    kit.clear_spawned();
    kit.update(0.01);
    assert_eq!((kit.visual_counts(), kit.spawn_counts()), Default::default());
    assert_eq!((kit.lights().lamps().count(), kit.lights().budget()), (0, 1));
    assert_eq!((kit.particle_counts().alive, kit.particle_counts().spawned), (18, 0));
    assert_eq!(kit.spawn("blast", ()).unwrap().lights, 1);
}

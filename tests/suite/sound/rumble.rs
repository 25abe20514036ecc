//! The motors' levels.

use feel_kit::prelude::*;

use super::rig::assert_near;

#[test]
fn rumbles_mix_toward_full_strength_and_end_at_zero() {
    let mut kit = Kit::headless();
    let cue = kit.define("cue", state(rumble().low(0.5).high(param("value", 0.0)))).unwrap();
    kit.set_size(1, 3.0);
    kit.play(cue, on(1).value(0.25).size(2.0));
    assert_eq!(kit.rumble(), Motors { low: 0.5, high: 0.25 });
    kit.play(cue, on(2));
    assert_eq!(kit.rumble(), Motors { low: 0.75, high: 0.25 });
    kit.play(cue, on(3).intensity(100.0));
    assert_eq!(kit.rumble(), Motors { low: 1.0, high: 0.25 });
    kit.release_all();
    assert_eq!(kit.rumble(), Motors::default());
}

#[test]
fn rumble_is_the_same_in_a_world_of_metres() {
    let settings = Settings { space: Space::y_up(32.0), ..Settings::default() };
    let mut kit = Kit::headless_with(settings).unwrap();
    let cue = kit.define("cue", state(rumble())).unwrap();
    kit.play(cue, ());
    assert_eq!(kit.rumble(), Motors { low: 0.6, high: 0.4 });
}

#[test]
fn rumble_aimed_at_one_player_is_theirs_alone() {
    let mut kit = Kit::headless();
    let cue = kit.define("cue", state(rumble().low(1.0).high(0.0).target("owner"))).unwrap();
    kit.play(cue, on(1));
    assert_eq!([kit.rumble_of(1).low, kit.rumble_of(2).low, kit.rumble().low], [1.0, 0.0, 0.0]);
}

#[test]
fn a_pause_stops_rumble_and_it_goes_on_from_where_it_was() {
    let mut kit = Kit::headless();
    let felt = kit.define("felt", parallel((camera_shake().duration(1.0), rumble().duration(1.0))));
    let slow = kit.define("slow", state(slow_motion().scale(0.5))).unwrap();
    let slow = kit.play(slow, ());
    kit.play(felt.unwrap(), ());
    kit.update(0.1);
    let (motors, camera) = (kit.rumble(), kit.camera_pose());
    assert_near(motors.low, 0.3, 1e-3);

    kit.time_mut().set_paused(true);
    for frame in 0..50 {
        assert_eq!((kit.rumble(), kit.camera_pose()), (Motors::default(), camera));
        assert_eq!(kit.update(0.1), 0.0);
        if frame == 20 {
            kit.release(slow);
        }
    }
    kit.time_mut().set_paused(false);
    assert_eq!((kit.rumble(), kit.camera_pose()), (motors, camera));
    kit.update(0.05);
    assert_near(kit.rumble().low, 0.6, 1e-3);
}

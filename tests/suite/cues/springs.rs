//! Lasting springs, trauma, impulses and several cameras.

use super::support::*;

fn peak(rig: &mut Rig, read: impl Fn(&Rig) -> f32) -> f32 {
    (0..2000).map(|_| (rig.step(0.001), read(rig)).1).fold(0.0, f32::max)
}

#[test]
fn a_bump_reaches_its_mark_outlives_its_cue_and_comes_to_exact_rest() {
    for damping in [0.2, 0.7, 1.0] {
        let (mut rig, handle) = Rig::playing(spring_bump("scale", 1.5).damping(damping));
        assert_eq!(
            (rig.is_active(handle), rig.counts().playing, rig.counts().springs),
            (false, 0, 1)
        );
        assert!((peak(&mut rig, |rig| rig.owner_pose().scale.y) - 1.5).abs() < 1e-3);
        assert_eq!((rig.owner_pose(), rig.counts().runs), (Pose::NEUTRAL, 0));
        assert_eq!(rig.events(), "started:cue, completed:cue");
    }
}

#[test]
fn one_long_update_equals_many_short_ones_and_a_nan_bump_is_refused() {
    let swing = |frames: u32| {
        let bump = || spring_bump(named_value("x"), param("by", 10.0)).frequency(0.5).damping(0.05);
        let (mut rig, _) = Rig::playing(sequence((bump(), delay(1.234), bump())));
        (0..frames).for_each(|_| _ = rig.step(5.0 / f64::from(frames)));
        let owner = rig.owner;
        assert_eq!(
            rig.play("cue", on(owner).param("by", f32::NAN)).refusal(),
            Some(Refusal::Invalid)
        );
        rig.step(0.3);
        rig.value(owner, "x")
    };
    assert!(swing(1).abs() > 0.1);
    near(swing(1), swing(300));
}

#[test]
fn a_retargeted_spring_stays_until_it_is_sent_back_or_its_target_goes() {
    let mut rig = Rig::new();
    rig.define("cue", spring_to("position", param("to", (40.0, 0.0)))).unwrap();
    rig.play("cue", on(1));
    assert!(peak(&mut rig, |rig| rig.pose(1).offset.x) > 44.0, "it overshoots");
    rig.step(60.0);
    assert_eq!((rig.pose(1).offset.x, rig.counts().springs), (40.0, 0));
    rig.play("cue", on(1).param("to", (0.0, 0.0)));
    assert_eq!(rig.pose(1).offset.x, 40.0);
    rig.step(5.0);
    assert_eq!((rig.pose(1), rig.counts().runs), (Pose::NEUTRAL, 0));
    rig.play("cue", on(1));
    rig.remove_target(1);
    assert_eq!(rig.counts().runs, 0);
}

#[test]
fn trauma_builds_up_by_its_square_tops_out_and_drains() {
    let widest = |hits: u64| {
        let mut rig = Rig::new();
        rig.define("cue", trauma().amount(0.5).amplitude(20.0).recovery(0.1)).unwrap();
        (0..hits).for_each(|key| _ = rig.play("cue", on(key)));
        let widest = peak(&mut rig, |rig| rig.camera_pose().offset.abs().max_element());
        rig.step(8.0);
        assert_eq!((rig.pose(Target::CAMERA), rig.counts().runs), (Pose::NEUTRAL, 0));
        widest
    };
    let found = [1, 2, 40].map(widest);
    assert!(
        (4.0..=5.0).contains(&found[0])
            && (16.0..=20.0).contains(&found[1])
            && found[2] == found[1],
        "{found:?}"
    );
}

#[test]
fn an_impulse_reaches_each_camera_by_its_distance() {
    let mut rig = Rig::new();
    let cameras = [Target::CAMERA, rig.add_camera(), rig.add_camera()];
    rig.define("cue", impulse().distance(12.0).reach(800.0)).unwrap();
    for (camera, x) in cameras.into_iter().zip([100.0, 500.0, 2000.0]) {
        rig.place(camera, (x, 0.0));
    }
    for (camera, kick) in cameras.into_iter().zip([12.0, 9.0, 0.0]) {
        rig.play("cue", at((100.0, 0.0)).direction((0.0, 3.0)));
        assert!((peak(&mut rig, |rig| rig.pose(camera).offset.y) - kick).abs() < 0.01);
    }
    (0..40).for_each(|key| _ = rig.play("cue", on(key).at((100.0, 0.0))));
    assert!((12.0..=18.001).contains(&peak(&mut rig, |rig| rig.camera_pose().offset.length())));
}

#[test]
fn a_light_knock_does_not_calm_a_heavy_trauma() {
    let (mut rig, _) = Rig::playing(trauma().amount(1.0).amplitude(30.0));
    rig.start("knock", trauma().amount(0.05).amplitude(2.0));
    assert!(rig.camera_pose().offset.length() > 20.0);
}

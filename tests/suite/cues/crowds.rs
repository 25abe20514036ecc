//! Many cues at once.

use feel::Overflow;

use super::support::*;

/// Forty hits in one frame, then sixty a second for five seconds. Gives the widest shake, the
/// largest change of scale, and the share of real time that the game advanced.
fn barrage(mixing: Mixing) -> (f32, f32, f64) {
    let mut rig = Rig::new();
    rig.set_mixing(mixing).unwrap();
    let hit = parallel((
        camera_shake().amplitude(5.0),
        scale_punch().scale(1.1).target("boss"),
        hit_stop(),
        hit_flash(),
    ));
    rig.define("hit", cue(hit).overlap(Overlap::Allow)).unwrap();
    rig.bind("boss", 99);
    let (mut shake, mut change) = (0.0_f32, 0.0_f32);
    for frame in 0..300 {
        (0..if frame == 0 { 40 } else { 1 }).for_each(|key| _ = rig.play("hit", on(key)));
        shake = shake.max(rig.camera_pose().offset.length());
        change = change.max(rig.pose(99).scale.x - 1.0);
        rig.update(1.0 / 60.0);
    }
    (shake, change, rig.time().elapsed() / 5.0)
}

#[test]
fn a_barrage_stays_within_its_ceilings_and_the_game_goes_on() {
    let (shake, change, advanced) = barrage(Mixing::default());
    assert!(
        (5.0..=7.5001).contains(&shake) && (0.2..=0.3001).contains(&change) && advanced >= 0.65,
        "{shake} {change} {advanced}"
    );
    let (shake, change, advanced) = barrage(Mixing::UNMIXED);
    assert!(shake > 15.0 && change > 10.0 && advanced < 0.01, "{shake} {change} {advanced}");
}

#[test]
fn a_lone_cue_is_untouched_however_much_it_stacks() {
    let frames = |mixing| {
        let mut rig = Rig::new();
        rig.set_mixing(mixing).unwrap();
        let stack: Vec<Node> =
            (0..6).flat_map(|_| [transform_shake().into(), scale_punch().into()]).collect();
        rig.start("cue", parallel((parallel(stack), repeat(5, hit_stop().duration(0.2)))));
        Vec::from_iter((0..70).map(|_| (rig.update(1.0 / 60.0), rig.owner_pose())))
    };
    assert_eq!(frames(Mixing::default()), frames(Mixing::UNMIXED));
}

#[test]
fn past_their_share_only_essential_freezes_apply_and_cues_keep_their_timing() {
    let (mut rig, _) = Rig::playing(hit_stop().duration(0.25));
    rig.step(0.3);
    rig.events();
    rig.start("plain", sequence((hit_stop(), call("after"))));
    assert_eq!((rig.time().is_frozen(), rig.counts().skipped_freezes), (false, 1));
    near(rig.step(0.05), 0.05);
    assert_eq!(rig.events(), "started:plain, call:after, completed:plain");
    rig.start("finisher", hit_stop().essential(true));
    assert!(rig.time().is_frozen());
    rig.step(0.8);
    rig.again("plain");
    assert!(rig.time().is_frozen());
}

#[test]
fn an_enemy_hit_on_every_frame_still_pulses() {
    let range = |carry_restarts| {
        let mut rig = Rig::new();
        rig.set_mixing(Mixing { carry_restarts, ..Default::default() }).unwrap();
        rig.define("hit", parallel((hit_flash(), squash(), blink()))).unwrap();
        let frames = Vec::from_iter((0..120).map(|_| {
            rig.update(1.0 / 60.0);
            rig.again("hit");
            [
                rig.level(rig.owner, "hit_flash"),
                (rig.owner_pose().scale.y - 1.0) / 0.25,
                f32::from(rig.owner_pose().visible),
            ]
        }));
        [0, 1, 2].map(|part| {
            [f32::min, f32::max]
                .map(|pick| frames[60..].iter().map(|frame| frame[part]).reduce(pick).unwrap())
        })
    };
    assert!(
        range(true).iter().all(|[least, most]| *least < 0.1 && *most > 0.85),
        "{:?}",
        range(true)
    );
    assert_eq!(range(false), [[0.0; 2]; 3]);
}

#[test]
fn a_second_hit_after_the_peak_starts_afresh() {
    let (mut rig, _) = Rig::playing(bounce());
    rig.step(0.1);
    rig.again("cue");
    rig.step(0.045);
    near(rig.owner_pose().offset.y, -8.0);
}

#[test]
fn a_higher_priority_takes_the_place_of_the_oldest_of_the_lowest() {
    let mut rig = Rig::with(Settings {
        budgets: Budgets { playbacks: 3, ..Default::default() },
        ..Default::default()
    });
    for priority in 0..3 {
        rig.define(
            &priority.to_string(),
            cue(delay(1.0)).priority(priority).overlap(Overlap::Allow),
        )
        .unwrap();
    }
    let handles = ["1", "0", "0", "0", "2", "1", "1", "2"].map(|name| rig.again(name));
    assert_eq!(
        handles.map(|handle| u8::from(handle.refusal().is_some())),
        [0, 0, 0, 1, 0, 0, 1, 0]
    );
    assert_eq!(handles.map(|handle| u8::from(rig.is_active(handle))), [0, 0, 0, 0, 1, 1, 0, 1]);
}

#[test]
fn a_cap_counts_a_cues_playbacks_over_all_owners() {
    for (overflow, live) in [
        (Overflow::DropNewest, [true, true, false]),
        (Overflow::ReplaceOldest, [false, true, true]),
    ] {
        let mut rig = Rig::with(Settings { overflow, ..Default::default() });
        rig.define("cue", cue(delay(1.0)).max_playing(2)).unwrap();
        let handles = [1, 2, 3].map(|key| rig.play("cue", on(key)));
        assert_eq!(handles.map(|handle| rig.is_active(handle)), live);
        assert_eq!(
            rig.recent_refusals().next().map(|event| event.kind),
            (!live[2]).then_some(EventKind::Refused(Refusal::Cap))
        );
    }
}

#[test]
fn the_targets_of_a_stagger_are_a_crowd() {
    let mut rig = Rig::new();
    rig.define("cue", stagger(["all"], camera_shake().direction(Direction::Trigger)).interval(0.0))
        .unwrap();
    rig.play("cue", on(99).group("all", 0..40));
    near(rig.camera_pose().offset.x, 9.0);
}

//! Comfort scales, withheld categories and the flash limiter.

use feel::FlashGate;

use super::support::*;

/// Does what it does in the `Particles` category, by hooks.
struct Puff(Log);

feel::leaf! {
    /// A custom leaf with a category.
    fn puff() -> PuffLeaf in Particles {}
}

thread_local!(static PUFFS: Log = Log::default());

impl feel::Leaf for PuffLeaf {
    fn lower(&self, compiler: &mut feel::Compiler) -> Result<feel::Plan, feel::Problem> {
        compiler.timed(0.1, Puff(PUFFS.with(Log::clone)).into())
    }
}

impl Behavior for Puff {
    type State = ();

    fn start(&self, context: &mut Context) {
        self.0.push(context.play().intensity().to_string());
    }
}

/// The frames of each call, the widest offset, and the game time that passed.
fn run_with(comfort: Comfort) -> (Vec<usize>, f32, f32) {
    let steps = (
        parallel((bounce(), camera_shake(), hit_flash())),
        call("a"),
        hit_stop().duration(0.1),
        call("b"),
        puff(),
        slow_motion().scale(0.5).include_owner(true),
        call("c"),
    );
    let mut rig = Rig::new();
    rig.set_comfort(comfort);
    let handle = rig.start(
        "cue",
        parallel((sequence(steps), sequence((state(squash()).release(0.2), call("d"))))),
    );
    let (mut frames, mut widest) = (Vec::new(), 0.0_f32);
    for frame in 0..200 {
        if frame == 10 {
            rig.release(handle);
        }
        rig.step(0.005);
        frames.extend(rig.events().matches("call").map(|_| frame));
        widest = widest.max(-rig.owner_pose().offset.y);
        let is_blank = rig.owner_pose() == Pose::NEUTRAL
            && rig.pose(Target::CAMERA) == Pose::NEUTRAL
            && rig.level(rig.owner, "hit_flash") == 0.0;
        assert!(is_blank || comfort.motion > 0.0);
    }
    (frames, widest, rig.time().elapsed() as f32)
}

#[test]
fn comfort_scales_what_is_shown_and_keeps_every_length_and_call() {
    let all = |scale| {
        let mut comfort = Comfort::FULL;
        Category::ALL.iter().for_each(|category| *comfort.scale_mut(*category) = scale);
        comfort
    };
    let [full, half, none] = [1.0, 0.5, 0.0].map(|scale| run_with(all(scale)));
    assert_eq!((full.0.len(), &half.0, &none.0), (4, &full.0, &full.0));
    for (run, widest, game_time) in [(full, 8.0, 0.8), (half, 4.0, 0.9), (none, 0.0, 1.0)] {
        near(run.1, widest);
        near(run.2, game_time);
    }
    assert_eq!(PUFFS.with(Log::all), "1, 0.5");
}

#[test]
fn comfort_reaches_live_leaves_and_survives_serialising() {
    let (mut rig, _) = Rig::playing(state(parallel((bounce().distance(10.0), camera_shake()))));
    let saved = serde_json::to_string(&Comfort::REDUCED_MOTION).unwrap();
    rig.set_comfort(serde_json::from_str(&saved).unwrap());
    assert_eq!((rig.owner_pose().offset.y, rig.camera_pose().offset), (-3.0, Vec2::ZERO));
    rig.set_comfort(serde_json::from_str(r#"{"shake": 7, "flash": -1}"#).unwrap());
    assert_eq!(
        (rig.comfort(), rig.owner_pose().offset.y),
        (Comfort { flash: 0.0, ..Comfort::FULL }, -10.0)
    );
}

#[test]
fn a_withheld_leaf_comes_back_as_an_event_with_its_values() {
    let mut rig = Rig::new();
    let tree = sequence((parallel((camera_shake().amplitude(9.0), slow_motion())), call("end")));
    rig.define("cue", cue(tree).withhold([Category::Time])).unwrap();
    rig.play("cue", on(1).withhold(Category::Shake).intensity(2.0));
    assert_eq!((rig.pose(Target::CAMERA), rig.time().world_scale()), (Pose::NEUTRAL, 1.0));
    let Some(EventKind::Withheld(shake)) =
        std::iter::from_fn(|| rig.next_event()).nth(1).map(|event| event.kind)
    else {
        panic!()
    };
    assert_eq!(
        (shake.intensity, rig.withheld_leaf(shake).unwrap().downcast()),
        (2.0, Some(&camera_shake().amplitude(9.0)))
    );
    rig.step(0.19);
    assert_eq!(rig.events(), "withheld:time");
    rig.step(0.01);
    assert_eq!(rig.events(), "call:end, completed:cue");

    rig.play("cue", on(1).accept(Category::Time));
    near(rig.time().world_scale(), 0.35);
}

/// The times at which `levels`, one a frame, has swung by a tenth the other way.
fn swings(levels: &[f32], fps: f64) -> Vec<f64> {
    let (mut times, mut extreme, mut rising) = (Vec::new(), 0.0_f32, false);
    for (frame, level) in levels.iter().enumerate() {
        if (*level > extreme) == rising {
            extreme = *level;
        } else if (level - extreme).abs() >= 0.1 {
            (extreme, rising) = (*level, !rising);
            times.push(frame as f64 / fps);
        }
    }
    times
}

fn most_flashes_in(seconds: f64, swings: &[f64]) -> usize {
    (0..swings.len())
        .map(|first| {
            swings[first..].iter().take_while(|time| **time <= swings[first] + seconds).count() / 2
        })
        .max()
        .unwrap_or(0)
}

#[test]
fn no_source_of_flashes_gets_past_the_limiter() {
    let screen = || hit_flash().host("screen").duration(0.04).peak_at(0.0);
    let strobe = animate("hit_flash", 1.0).target("screen").envelope(square().interval(0.04));
    let faint_crowd = parallel(vec![Node::from(screen().peak(0.03)); 30]);
    let relay = looped(sequence((screen().duration(0.02), screen().duration(0.02).color(0))));
    let sources: [Node; 4] = [
        relay.into(),
        looped(screen()).gap(0.05).into(),
        state(strobe).into(),
        looped(faint_crowd).gap(0.05).into(),
    ];
    for (source, fps, limit_flashes) in sources.iter().flat_map(|source| {
        [(source, 30.0, true), (source, 50.0, true), (source, 144.0, true), (source, 60.0, false)]
    }) {
        let (mut rig, _) = Rig::playing(source.clone());
        rig.set_mixing(Mixing { limit_flashes, ..Default::default() }).unwrap();
        let level = |_| {
            (
                rig.step(1.0 / fps),
                rig.levels(Target::SCREEN)
                    .map(|(_, level)| level.amount.x * (2.0 * level.color().0[0] - 1.0))
                    .sum(),
            )
                .1
        };
        let swings = swings(&Vec::from_iter((0..8 * fps as usize).map(level)), fps);
        let most = [1.0, 5.0].map(|seconds| most_flashes_in(seconds, &swings));
        assert_eq!(
            most[0] <= 3 && (3..10).contains(&most[1]),
            limit_flashes,
            "{most:?} at {fps} fps"
        );
    }
}

#[test]
fn a_lone_flash_and_small_targets_are_untouched() {
    let levels = |limit_flashes| {
        let mut rig = Rig::new();
        rig.set_mixing(Mixing { limit_flashes, ..Default::default() }).unwrap();
        rig.start(
            "cue",
            parallel((
                hit_flash().host("screen"),
                hit_flash().host("screen").color(0xff0000),
                repeat(9, hit_flash()),
            )),
        );
        let owner = rig.owner;
        Vec::from_iter((0..60).map(|_| {
            (rig.step(0.01), rig.level(Target::SCREEN, "hit_flash"), rig.level(owner, "hit_flash"))
        }))
    };
    assert_eq!(levels(true), levels(false));
}

#[test]
fn a_lasting_rise_that_must_wait_arrives_late_and_whole() {
    let (mut rig, mut gate) = (Rig::new(), FlashGate::default());
    let shown = [1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0]
        .map(|level| (rig.step(0.02), rig.limit_flash(&mut gate, level)).1);
    assert_eq!(shown, [1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.04]);
    rig.step(1.0);
    assert_eq!((rig.limit_flash(&mut gate, 1.0), rig.counts().softened_flashes), (1.0, 1));
}

#[test]
fn a_large_target_cannot_strobe_by_blinking() {
    let mut rig = Rig::new();
    let owner = rig.owner;
    rig.set_large(owner, true);
    rig.start("cue", state(blink()));
    let hidden = Vec::from_iter(
        (0..300).map(|_| (rig.step(1.0 / 60.0), f32::from(!rig.owner_pose().visible)).1),
    );
    assert_eq!(most_flashes_in(1.0, &swings(&hidden, 60.0)), 3);
}

#[test]
fn reduced_motion_weakens_a_bump_and_lets_what_must_arrive_do_so() {
    let peak = |comfort, effect: Node, read: fn(&Rig) -> f32| {
        let mut rig = Rig::new();
        rig.set_comfort(comfort);
        rig.define("cue", effect).unwrap();
        rig.again("cue");
        (0..300).map(|_| (rig.update(0.01), read(&rig)).1).fold(0.0, f32::max)
    };
    type Reading = fn(&Rig) -> f32;
    let across: Reading = |rig| rig.owner_pose().offset.x;
    let cases: [(Node, Reading, f32); 5] = [
        (fade().into(), |rig| rig.level(Target::SCREEN, "fade"), 1.0),
        (dissolve().into(), |rig| rig.level(rig.owner, "dissolve"), 1.0),
        (spring_to("position", (40.0, 0.0)).into(), across, 1.0),
        (
            animate("position", (40.0, 0.0))
                .envelope(keyframes(vec![keyframe(0.0, 0.0), keyframe(1.0, 1.0)]))
                .keep(true)
                .into(),
            across,
            1.0,
        ),
        (spring_bump("position", (40.0, 0.0)).into(), across, 0.3),
    ];
    let nothing = Comfort { motion: 0.0, flash: 0.0, ..Comfort::FULL };
    for (effect, read, share) in cases {
        let [full, reduced, off] = [Comfort::FULL, Comfort::REDUCED_MOTION, nothing]
            .map(|comfort| peak(comfort, effect.clone(), read));
        assert!(
            (reduced / full - share).abs() < 1e-3 && off == 0.0,
            "{effect:?}: {full}, {reduced}, {off}"
        );
    }
}

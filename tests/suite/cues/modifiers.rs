//! What the modifier leaves and `animate` add to poses and values.

use std::f32::consts::TAU;

use super::support::*;

fn pose_after(leaf: impl Into<Cue>, trigger: feel::Trigger, seconds: f64) -> Rig {
    let mut rig = Rig::new();
    rig.define("cue", leaf).unwrap();
    rig.play("cue", trigger).accepted().unwrap();
    rig.step(seconds);
    rig
}

/// The pose of key 1, an eighth of the way through a pulse of 0.18 s, where it is at 0.75.
fn early(leaf: impl Into<Cue>) -> Pose {
    pose_after(leaf, on(1), 0.0225).pose(1)
}

/// The pose of key 1 at full strength.
fn full(leaf: impl Into<Node>, trigger: feel::Trigger) -> Pose {
    pose_after(state(leaf.into()), trigger, 0.0).pose(1)
}

#[test]
fn pulses_follow_their_defaults() {
    near2(early(recoil().direction((1.0, 0.0))).offset, (-6.0, 0.0));
    near2(early(recoil().direction((0.0, 0.0))).offset, (0.0, 0.0));
    near2(early(bounce()).offset, (0.0, -6.0));
    near(early(opacity().alpha(0.0)).opacity, 0.25);
    near2(early(squash()).scale, (0.842105, 1.1875));
    near2(early(position_punch((4.0, 8.0))).offset, (3.0, 6.0));
    near(early(rotation_punch(0.4)).rotation, 0.3);
    near2(early(scale_punch()).scale, (1.15, 1.15));
    near(pose_after(camera_zoom(), on(1), 0.025).camera_pose().zoom, 1.06);
    near(pose_after(camera_rotation(), on(1), 0.0625).camera_pose().rotation, 0.04);
}

#[test]
fn every_modifier_has_its_default_length() {
    let lengths: [(Node, f32); 18] = [
        (position_punch((1.0, 0.0)).into(), 0.18),
        (recoil().into(), 0.18),
        (bounce().into(), 0.18),
        (rotation_punch(1.0).into(), 0.18),
        (scale_punch().into(), 0.18),
        (squash().into(), 0.18),
        (position_spring((1.0, 0.0)).into(), 0.5),
        (rotation_spring(1.0).into(), 0.5),
        (scale_spring().into(), 0.5),
        (transform_shake().into(), 0.16),
        (rotation_shake().into(), 0.16),
        (scale_shake().into(), 0.16),
        (opacity().into(), 0.18),
        (blink().into(), 0.3),
        (camera_shake().into(), 0.18),
        (camera_rotation().into(), 0.25),
        (camera_zoom().into(), 0.2),
        (hit_flash().into(), 0.12),
    ];
    for (leaf, seconds) in lengths {
        assert_eq!(Rig::playing(leaf).0.duration("cue"), Some(seconds));
    }
}

#[test]
fn springs_start_displaced_and_follow_their_formula() {
    for progress in [0.0_f32, 0.13, 0.5, 0.91] {
        let level = (TAU * 2.5 * progress).cos() * (1.0 - progress).powi(2);
        let springs = parallel((position_spring((2.0, 0.0)), rotation_spring(0.5), scale_spring()));
        let pose = pose_after(springs, on(1), f64::from(progress) / 2.0).pose(1);
        near(pose.offset.x, 2.0 * level);
        near(pose.rotation, 0.5 * level);
        near(pose.scale.y, 1.0 + 0.2 * level);
    }
}

#[test]
fn shakes_stay_within_their_amplitude_and_are_never_duds() {
    let shakes = parallel((
        transform_shake().amplitude((4.0, 0.0)),
        rotation_shake(),
        scale_shake(),
        camera_shake(),
    ));
    for seed in 0..20 {
        let mut rig = pose_after(shakes.clone(), on(1).seed(seed), 0.0);
        for frame in 0..10 {
            let (pose, camera) = (rig.pose(1), rig.camera_pose());
            let shares = [
                pose.offset.x / 4.0,
                pose.rotation / 0.08,
                (pose.scale.y - 1.0) / 0.08,
                camera.offset.y / 6.0,
            ];
            let least = if frame == 0 { 0.5 } else { 0.0 };
            assert!(
                shares.iter().all(|share| (least..=1.0001).contains(&share.abs())),
                "{shares:?}"
            );
            assert_eq!(pose.offset.y, 0.0);
            rig.step(1.0 / 60.0);
        }
    }
}

#[test]
fn a_directed_shake_kicks_along_its_line_first() {
    let shake = || transform_shake().direction(Direction::Trigger);
    let offset = pose_after(shake(), on(1).direction((-3.0, 4.0)), 0.0).pose(1).offset;
    near2(offset.normalize(), (-0.6, 0.8));
    let sine = shake().wave(Waveform::Sine).frequency(1.0).decay(0.0).duration(1.0);
    near2(pose_after(sine, on(1).direction((0.0, -2.0)), 0.25).pose(1).offset, (0.0, -4.0));
}

#[test]
fn a_shake_is_the_same_at_any_frame_rate() {
    let samples = |steps: u32| {
        let (mut rig, _) = Rig::playing(camera_shake().duration(1.0));
        let sample = |_| {
            (0..steps).for_each(|_| _ = rig.update(1.0 / (30 * steps) as f32));
            rig.camera_pose().offset
        };
        Vec::from_iter((0..30).map(sample))
    };
    let slow = samples(1);
    assert!(slow.iter().any(|offset| offset.length() > 2.0));
    for fast in [samples(2), samples(8)] {
        assert!(slow.iter().zip(fast).all(|(slow, fast)| slow.distance(fast) < 0.006));
    }
}

#[test]
fn blink_starts_hidden_and_ignores_intensity() {
    let mut rig = pose_after(blink(), on(1).intensity(0.0), 0.0);
    let seen = [(); 8].map(|()| (rig.pose(1).visible, rig.step(0.05)).0);
    assert_eq!(seen, [false, true, false, true, false, true, true, true]);
}

#[test]
fn scales_and_opacity_keep_their_floors_at_high_intensity() {
    let hard = || on(1).intensity(100.0);
    assert_eq!(full(scale_punch().scale(0.5), hard()).scale, Vec2::splat(0.0001));
    near2(full(squash().amount(-0.5), hard()).scale / vec2(100.0, 0.01), (1.0, 1.0));
    assert_eq!(full(opacity(), hard()).opacity, 0.0);
}

#[test]
fn custom_easings_shape_a_pulse_and_a_nan_stops_it() {
    let kick = |attack: fn(f32) -> f32| {
        let kick = recoil().distance(10.0).duration(1.0).peak_at(0.5);
        kick.attack_easing(Easing::custom(attack)).release_easing(Easing::custom(|x| 0.2 * x))
    };
    let mut rig = pose_after(kick(|x| 0.4 * x), on(1), 0.25);
    near(rig.pose(1).offset.x, -2.0);
    rig.step(0.5);
    near(rig.pose(1).offset.x, -9.0);

    let mut rig = pose_after(kick(|x| if x > 0.0 { f32::NAN } else { 0.0 }), on(1), 0.25);
    assert_eq!((rig.pose(1), rig.events()), (Pose::NEUTRAL, "started:cue, stopped:cue".into()));
    assert!(rig.reports.all().starts_with("cue `cue` was stopped: `recoil`"));
}

#[test]
fn a_retimed_flash_keeps_its_shape_and_goes_on_stop() {
    let mut rig = pose_after(hit_flash(), on(1).duration(0.24), 0.0);
    assert_eq!((rig.levels(1).count(), rig.level(1, "hit_flash")), (1, 0.0));
    rig.step(0.06);
    near(rig.level(1, "hit_flash"), 0.5);
    rig.stop_all();
    assert_eq!(rig.levels(1).count(), 0);
}

#[test]
fn facing_mirrors_a_cue_for_leftward_plays() {
    let lunge =
        || parallel((position_punch((12.0, -4.0)).facing(true), rotation_punch(0.2).facing(true)));
    let [right, left] = [1.0, -5.0].map(|x| full(lunge(), on(1).direction((x, 0.0))));
    assert_eq!(
        [(right.offset, right.rotation), (left.offset, left.rotation)],
        [(vec2(12.0, -4.0), 0.2), (vec2(-12.0, -4.0), -0.2)]
    );
    let stretch = |direction: (f32, f32)| {
        full(squash().amount(1.0).axis(Axis::Along), on(1).direction(direction)).scale
    };
    assert_eq!([stretch((-1.0, 0.2)), stretch((0.2, 1.0))], [vec2(2.0, 0.5), vec2(0.5, 2.0)]);
}

#[test]
fn lengths_follow_the_plays_size_the_targets_and_the_space() {
    let mut rig = Rig::with(Settings { space: Space::y_up(32.0), ..Default::default() });
    rig.define("cue", state(parallel((bounce(), scale_punch(), recoil())))).unwrap();
    rig.set_size(1, 2.0);
    rig.play("cue", on(1).size(3.0).direction((0.0, -1.0)));
    near2(rig.pose(1).offset, (0.0, 2.0 * 8.0 * 6.0 / 32.0));
    near2(rig.pose(1).scale, (1.2, 1.2));

    rig.set_space(Space::PIXEL_ART).unwrap();
    rig.play("cue", on(2).size(1.1));
    assert_eq!(rig.pose(2).offset, vec2(-2.0, -2.0));
}

#[test]
fn animate_drives_the_games_own_numbers_vectors_and_colours() {
    let steps = keyframes([
        keyframe(0.0, 0.0),
        keyframe(0.5, 1.0).easing(Easing::InQuad),
        keyframe(1.0, 0.0),
    ])
    .duration(1.0);
    let values = parallel((
        animate(named_value("fov"), 10.0).envelope(steps.clone()).target("world"),
        animate(named_value("wind"), (4.0, -8.0)).envelope(steps.clone()),
        animate(named_value("sky"), Rgba::hex(0xff0000)).envelope(steps.clone()),
        animate("hit_flash", 0.8).envelope(steps),
    ));
    let mut rig = pose_after(values, on(1), 0.25);
    near(rig.value(Target::WORLD, "fov"), 2.5);
    near2(rig.vector(1, "wind"), (1.0, -2.0));
    assert_eq!(rig.color(1, "sky", [0.0, 0.0, 1.0, 1.0]), [0.25, 0.0, 0.75, 1.0]);
    near(rig.level(1, "hit_flash"), 0.2);
    rig.step(1.0);
    assert_eq!((rig.value(Target::WORLD, "fov"), rig.color(1, "sky", [0.5; 4])), (0.0, [0.5; 4]));
}

#[test]
fn fields_read_play_parameters_and_callbacks() {
    let hop = || bounce().distance(param("height", 8.0));
    assert_eq!(full(hop(), on(1)).offset.y, -8.0);
    assert_eq!(full(hop(), on(1).param("height", 20.0)).offset.y, -20.0);
    assert_eq!(full(bounce().distance(param("value", 0.0)), on(1).value(5)).offset.y, -5.0);
    assert_eq!(
        full(bounce().distance(computed(|play| play.tag() as f32)), on(1).tag(3)).offset.y,
        -3.0
    );

    let mut rig = pose_after(
        state(hit_flash().color(param("tint", 0xffffff))),
        on(1).param("tint", [1.0, 0.0, 0.0, 1.0]),
        0.0,
    );
    assert_eq!(feel_kit::render::filters::flash_of(&rig, 1), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(rig.play("cue", on(1).param("tint", 0.5)).refusal(), Some(Refusal::Invalid));
    assert_eq!(
        rig.reports.all(),
        "cue `cue` was not played: its parameter `tint` is of the wrong sort"
    );
}

/// Circles its target, steering by hand.
struct Orbit;

impl Behavior for Orbit {
    type State = ();

    fn start(&self, _: &mut Context) {}

    fn update(&self, (): &mut (), context: &mut Context, progress: f32, _: f32) {
        context.set_amount(Vec2::from_angle(TAU * progress) * 10.0);
    }
}

feel::leaf! {
    /// Circles once.
    fn orbit() -> OrbitLeaf in Motion {
        /// Seconds.
        duration: f32 = 1.0,
    }
}

impl feel::Leaf for OrbitLeaf {
    fn lower(&self, compiler: &mut feel::Compiler) -> Result<feel::Plan, feel::Problem> {
        compiler.steer(self.duration, &feel::Role::Owner, feel::Property::Position, Orbit.into())
    }
}

#[test]
fn a_games_own_leaf_works_from_the_builder_and_from_json() {
    near2(pose_after(orbit(), on(1), 0.25).pose(1).offset, (0.0, 10.0));
    let mut rig = Rig::new();
    rig.registry_mut().add::<OrbitLeaf>();
    rig.load_str("own.json", r#"{"cues": {"cue": {"orbit": {"duration": 2}}}}"#).unwrap();
    rig.again("cue");
    rig.step(1.0);
    near2(rig.owner_pose().offset, (-10.0, 0.0));
    assert!(feel::file::schema(rig.registry())["$defs"]["node"]["properties"]["orbit"].is_object());
}

//! Sprite clips, keyframe clips, frame events and the look-at rig.

use std::f32::consts::{FRAC_PI_3, FRAC_PI_4};

use super::*;

const KNIGHT: &str = r#"{
  "animations": { "knight": {
    "cell": [32, 48], "columns": 4,
    "clips": [
      { "name": "idle", "frames": [0, 1], "fps": 10 },
      { "name": "run", "frames": [2, 3, 4, 5], "fps": 10 },
      { "name": "attack", "frames": [6, 7, 8], "fps": 10,
        "sockets": [{ "name": "tip", "points": [[0, -40], [30, -30], [40, 0]] }] },
      { "name": "die", "frames": [9, 10], "fps": 10, "looping": false }
    ],
    "events": ["run@3=step:right", "run@1=step:left", "run@1=dust", "attack@0=trail:tip",
               "attack@1=fx:swish", "attack@1=slash:arc_wide"]
  } },
  "cues": { "swish": { "card": { "size": 40, "offset": [20, 0], "facing": true } } }
}"#;

fn knight() -> Kit {
    let mut kit = stage();
    kit.load_str("knight.json", KNIGHT).unwrap();
    kit.set_animation(OWNER, "knight");
    kit
}

fn showing(kit: &Kit) -> String {
    let frame = kit.clip_frame(OWNER).unwrap();
    format!("{}@{}", frame.clip, frame.frame)
}

fn frame_events(kit: &mut Kit) -> String {
    let events = std::iter::from_fn(|| kit.next_frame_event());
    events.map(|event| format!("{}:{}", event.action, event.argument)).collect::<Vec<_>>().join(" ")
}

fn calls(kit: &mut Kit) -> Vec<&'static str> {
    let events = std::iter::from_fn(|| kit.next_event());
    events
        .filter_map(|event| ["done", "cut"].into_iter().find(|name| event.is_call(*name)))
        .collect()
}

#[test]
fn clips_loop_or_hold_and_give_their_cell() {
    let mut kit = knight();
    assert_eq!(showing(&kit), "idle@0");
    for _ in 0..7 {
        kit.play_clip(OWNER, "run");
        kit.update(0.1);
    }
    assert_eq!(showing(&kit), "run@3");
    kit.set_facing(OWNER, (-1.0, 0.0));
    let params = kit.clip_params(OWNER);
    assert_eq!((params.source, params.flip_x), (Some(Rect::new(32.0, 48.0, 32.0, 48.0)), true));
    kit.play_clip(OWNER, "die");
    (0..40).for_each(|_| _ = kit.update(0.25));
    assert_eq!(showing(&kit), "die@1");
}

#[test]
fn a_clip_freezes_in_a_hit_stop() {
    let mut kit = knight();
    kit.time_mut().request(freeze_for(0.2)).unwrap();
    kit.update(0.25);
    assert_eq!(showing(&kit), "idle@0");
    kit.update(0.05);
    assert_eq!(showing(&kit), "idle@1");
}

#[test]
fn events_fire_once_a_pass_in_order_at_any_frame_rate() {
    for frames in [1, 3, 24, 240] {
        let mut kit = knight();
        kit.play_clip(OWNER, "run");
        (0..frames).for_each(|_| _ = feel_kit::Player::update(&mut kit, 0.95 / f64::from(frames)));
        let pass = "step:left dust: step:right";
        assert_eq!(frame_events(&mut kit), format!("{pass} {pass} step:left dust:"), "{frames}");
    }
}

#[test]
fn the_events_of_two_targets_are_in_order_of_time() {
    let mut kit = knight();
    kit.set_animation(2, "knight");
    kit.play_clip(2, "run");
    kit.update(0.05);
    kit.play_clip(OWNER, "run");
    kit.update(0.12);
    let targets: Vec<_> = std::iter::from_fn(|| kit.next_frame_event()?.target.key()).collect();
    assert_eq!(targets, [2, 2, OWNER, OWNER]);
}

#[test]
fn a_games_own_animator_gets_the_same_events() {
    let mut kit = stage();
    let events = ["run@3=step:right", "run@1=step:left", "run@1=dust", "jump@0=whoosh"];
    kit.define_asset("own", animation().events(events)).unwrap();
    kit.set_animation(OWNER, "own");
    [0, 0, 2, 2, 0, 3, 1].into_iter().for_each(|frame| kit.feed_frame(OWNER, "run", frame));
    let pass = "step:left dust: step:right";
    assert_eq!(frame_events(&mut kit), format!("{pass} {pass} step:left dust:"));
    kit.feed_frame(OWNER, "jump", u32::MAX);
    kit.feed_frame(OWNER, "jump", 0);
    kit.update(0.25);
    assert_eq!(frame_events(&mut kit), "whoosh: whoosh:");
}

#[test]
fn built_in_actions_play_a_cue_a_trail_and_an_arc_the_way_the_actor_faces() {
    let mut kit = knight();
    kit.set_facing(OWNER, (-1.0, 0.0));
    kit.play_clip_as(OWNER, "attack", ClipMode::OneShot);
    assert_eq!((kit.visual_counts().trails.live, kit.visual_counts().live()), (1, 1));
    (0..3).for_each(|_| _ = kit.update(0.05));
    let counts = kit.visual_counts();
    assert_eq!([counts.trails.live, counts.cards.live, counts.slashes.live], [1; 3]);
    assert_eq!(kit.socket(OWNER, "tip"), Some(HOME + vec2(-30.0, -30.0)));
    let all = bounds(&drawn(&mut kit));
    assert!(all.left() < HOME.x - 60.0 && all.right() < HOME.x + 30.0, "{all:?}");
    assert_eq!(frame_events(&mut kit), "");
}

#[test]
fn a_cue_shadows_the_built_in_arc_of_its_name() {
    let mut kit = knight();
    kit.define("arc_wide", impact_ring()).unwrap();
    kit.feed_frame(OWNER, "attack", 1);
    assert_eq!([kit.visual_counts().impacts.live, kit.visual_counts().slashes.live], [1, 0]);
}

fn with_attack(leaf: impl FnOnce(SpriteAnimation) -> SpriteAnimation) -> (Kit, Handle) {
    let mut kit = knight();
    let attack =
        sprite_animation("attack").mode(ClipMode::OneShot).on_complete("done").on_cancel("cut");
    kit.define("attack", cue(leaf(attack)).overlap(Overlap::Allow)).unwrap();
    kit.play_clip(OWNER, "run");
    let handle = kit.play("attack", on(OWNER));
    (kit, handle)
}

#[test]
fn a_one_shot_holds_the_lock_then_goes_back() {
    let (mut kit, handle) = with_attack(|attack| attack);
    assert!(!kit.is_active(handle));
    kit.update(0.25);
    kit.play_clip(OWNER, "idle");
    kit.play("attack", on(OWNER));
    assert_eq!((showing(&kit), calls(&mut kit)), ("attack@2".into(), vec![]));
    kit.update(0.16);
    assert_eq!((showing(&kit), calls(&mut kit)), ("run@1".into(), vec!["done"]));
}

#[test]
fn a_duration_is_the_lock_and_the_node_and_a_stop_undoes_nothing() {
    let (mut kit, handle) = with_attack(|attack| attack.duration(0.5));
    assert_eq!(kit.duration("attack"), Some(0.5));
    kit.update(0.25);
    assert!(kit.stop(handle));
    kit.update(0.24);
    assert_eq!((showing(&kit), calls(&mut kit)), ("attack@2".into(), vec![]));
    kit.update(0.01);
    assert_eq!(calls(&mut kit), ["done"]);
}

#[test]
fn a_one_shot_is_cancelled_by_another_a_force_an_unlock_or_removal() {
    let cuts: [fn(&mut Kit); 4] = [
        |kit| assert!(kit.play_clip_as(OWNER, "die", ClipMode::OneShot)),
        |kit| assert!(kit.play_clip_as(OWNER, "attack", ClipMode::Force)),
        |kit| kit.unlock_clip(OWNER),
        |kit| kit.remove_target(OWNER),
    ];
    for cut in cuts {
        let (mut kit, _) = with_attack(|attack| attack);
        kit.set_reporter(|_| {});
        cut(&mut kit);
        (0..3).for_each(|_| _ = kit.update(0.25));
        assert_eq!(calls(&mut kit), ["cut"]);
    }
}

#[test]
fn a_clip_started_within_an_update_gets_only_the_rest_of_it() {
    let mut kit = knight();
    kit.define("later", delay(0.14).effect(sprite_animation("run"))).unwrap();
    kit.play("later", on(OWNER));
    kit.update(0.25);
    assert_eq!(showing(&kit), "run@1");
}

#[test]
fn an_edit_reaches_a_clip_that_is_playing() {
    let mut kit = knight();
    kit.play_clip(OWNER, "run");
    kit.update(0.25);
    frame_events(&mut kit);
    kit.load_str("knight.json", &KNIGHT.replace("step:right", "stomp:right")).unwrap();
    kit.update(0.1);
    assert_eq!((showing(&kit), frame_events(&mut kit)), ("run@3".into(), "stomp:right".into()));
}

#[test]
fn a_reused_id_starts_with_no_animation() {
    let mut kit = knight();
    kit.remove_target(OWNER);
    kit.place(OWNER, HOME);
    assert_eq!(kit.clip_frame(OWNER), None);
    kit.set_animation(OWNER, "knight");
    kit.update(0.1);
    assert_eq!(showing(&kit), "idle@1");
}

#[test]
fn an_event_that_restarts_its_own_clip_does_bounded_work() {
    let mut kit = stage();
    let echo = animation().clips([clip("echo", [0])]).events(["echo@0=fx:again"]);
    kit.define_asset("echo", echo).unwrap();
    kit.define("again", sprite_animation("echo").animation("echo").mode(ClipMode::Force)).unwrap();
    kit.play("again", on(OWNER));
    feel_kit::Player::update(&mut kit, 1e9);
    assert_eq!(showing(&kit), "echo@0");
}

#[test]
fn case_2_one_shot_extras_are_errors_in_other_modes() {
    assert_refused(
        sprite_animation("a").duration(0.2),
        "sprite_animation.duration: needs the mode `one_shot`",
    );
    assert_refused(sprite_animation("a").mode(ClipMode::Force).on_cancel("x"), "on_cancel");
}

#[test]
fn mistakes_in_an_animation_are_placed_and_named() {
    let faults = [
        ("run@3=", "run3=", "events[0]: expected CLIP@FRAME=ACTION:ARGUMENT"),
        ("run@3=", "run@-1=", "events[0]: expected CLIP@FRAME"),
        ("fx:swish", "fx", "events[4]: expected CLIP@FRAME"),
        ("run@3=", "rnu@3=", "unknown clip `rnu`; did you mean `run`?"),
        ("run@3=", "run@4=", "`run` has frames 0 to 3, so it never reaches 4"),
        ("[9, 10]", "[]", "clips[3].frames: needs at least one frame"),
        ("\"die\"", "\"run\"", "clips[3].name: `run` names two clips"),
        (", [40, 0]]", "]", "sockets[0].points: needs one point for each of the 3 frames"),
    ];
    for (good, bad, expected) in faults {
        let error =
            stage().load_str("knight.json", &KNIGHT.replace(good, bad)).unwrap_err().to_string();
        assert!(error.starts_with("knight.json:") && error.contains(expected), "{error}");
    }
}

#[test]
fn unknown_names_are_reported_once() {
    let mut kit = knight();
    let lines = reports(&mut kit);
    for _ in 0..2 {
        kit.play_clip(OWNER, "atack");
        kit.set_animation(OWNER, "night");
        kit.play_clip(2, "run");
    }
    let lines = lines.lock().unwrap();
    let expected = ["did you mean `attack`", "did you mean `knight`", "no animation"];
    assert!(
        lines.len() == 3 && lines.iter().zip(expected).all(|(line, part)| line.contains(part)),
        "{lines:?}"
    );
}

fn hop() -> KeyframeClip {
    let top = clip_key(0.2).offset(vec2(10.0, -20.0)).scale(2.0).easing(Easing::Linear);
    let end = clip_key(0.4).offset(Vec2::ZERO).scale(1.0).rotation(1.0).opacity(0.0);
    keyframe_clip([top, end.easing(Easing::Linear)])
}

#[test]
fn a_keyframe_animation_plays_on_after_its_cue_and_ends_neutral() {
    let mut kit = stage();
    kit.define("hop", hop()).unwrap();
    kit.define("start", keyframe_animation("hop")).unwrap();
    let handle = kit.play("start", on(OWNER).intensity(3.0));
    assert!(!kit.is_active(handle));
    kit.update(0.1);
    let pose = kit.pose(OWNER);
    assert_near(pose.offset, (5.0, -10.0));
    assert_near(pose.scale, (1.5, 1.5));
    assert_near((pose.rotation, pose.opacity), (0.25, 0.75));
    kit.update(0.25);
    kit.update(0.05);
    assert_eq!(kit.pose(OWNER), Pose::NEUTRAL);
}

#[test]
fn a_held_keyframe_clip_repeats_and_bad_keys_are_refused() {
    let (mut kit, _) = playing(state(hop()));
    (0..5).for_each(|_| _ = kit.update(0.2));
    assert_near(kit.pose(OWNER).offset, (10.0, -20.0));
    assert_refused(
        keyframe_clip([clip_key(0.4), clip_key(0.2)]),
        "keys[1].time: keys must be in order",
    );
    assert_refused(keyframe_clip([clip_key(0.0).rotation(1.0)]), "more than 0");
    assert_refused(keyframe_clip([clip_key(1.0)]), "no key moves the target");
}

#[test]
fn a_look_turns_smoothly_within_its_limit_and_eases_back() {
    let angle_after = |frames: u32, facing: f32, point: Vec2| {
        let mut kit = stage();
        kit.set_facing(OWNER, (facing, 0.0));
        kit.look_at(OWNER, Some(HOME + point));
        (0..frames).for_each(|_| _ = kit.update(0.08 / frames as f32));
        (kit.look_angle(OWNER) / (1.0 - (-1.0_f32).exp()), kit)
    };
    let [slow, fast] = [1, 20].map(|frames| angle_after(frames, 1.0, vec2(50.0, 50.0)).0);
    assert_near((slow, fast), Vec2::splat(FRAC_PI_4));
    let (mirrored, _) = angle_after(1, -1.0, vec2(-50.0, 50.0));
    let (behind, mut kit) = angle_after(1, 1.0, vec2(-50.0, -5.0));
    assert_near((mirrored, behind), (-FRAC_PI_4, -FRAC_PI_3));

    kit.look_at(OWNER, None);
    kit.update(0.05);
    assert!((-0.6..-0.1).contains(&kit.look_angle(OWNER)));
    (0..4).for_each(|_| _ = kit.update(0.25));
    assert_eq!(kit.look_angle(OWNER), 0.0);

    kit.set_look_rig(OWNER, LookRig { limit: 1.5, lag: 0.0, joint: vec2(0.0, -20.0) });
    kit.look_at(OWNER, Some(HOME + vec2(20.0, 0.0)));
    kit.update(0.001);
    assert_eq!(kit.look_angle(OWNER), FRAC_PI_4);
}

#[test]
fn an_animation_keeps_an_idle_key_and_does_not_place_it() {
    let mut kit = knight();
    kit.set_animation(2, "knight");
    kit.place(2, HOME);
    kit.update(0.1);
    assert_eq!(kit.motion(2), Vec2::ZERO);
    (0..20).for_each(|_| _ = kit.update(0.25));
    assert_eq!(showing(&kit), "idle@1");
}

#[test]
fn the_cue_of_a_frame_event_is_as_far_along_at_any_frame_rate() {
    let after = |fps: u32| {
        let mut kit = knight();
        // A weapon trail has a point for each update, so it differs.
        kit.load_str("knight.json", &KNIGHT.replace(r#""attack@0=trail:tip","#, "")).unwrap();
        let sparks = particle_burst(particle().life(1.0).speed(200.0)).count(3.0);
        let stream = particle_emit(emitter(particle().life(1.0)).rate(130.0));
        let swish = parallel((bounce().duration(1.0), card().duration(1.0), sparks, stream));
        let later = delay(0.01).effect(parallel((call("done"), rotation_spring(1.0))));
        kit.define("swish", parallel((swish, later))).unwrap();
        kit.play_clip_as(OWNER, "attack", ClipMode::OneShot);
        // The event is at 0.1 s.
        (0..fps / 4).for_each(|_| _ = kit.update(1.0 / fps as f32));
        assert_eq!(calls(&mut kit), ["done"]);
        let (pose, spark) = (kit.pose(OWNER), kit.particles().iter().next().unwrap());
        let all = bounds(&drawn(&mut kit));
        assert_eq!(kit.particle_counts().alive, 3 + 19);
        [pose.offset, vec2(pose.rotation, spark.age), spark.position, all.size(), all.point()]
    };
    let fine = after(240);
    assert!((fine[1].y - 0.15).abs() < 1e-4);
    for fps in [4, 12, 28] {
        after(fps).into_iter().zip(fine).for_each(|(found, fine)| assert_near(found, fine));
    }
}

#[test]
fn with_feel_off_only_the_games_own_frame_events_go_on() {
    let mut kit = knight();
    kit.set_feel(false);
    kit.feed_frame(OWNER, "attack", 2);
    kit.feed_frame(OWNER, "run", 1);
    assert_eq!((kit.visual_counts().live(), kit.playing().count()), (0, 0));
    assert_eq!(frame_events(&mut kit), "step:left dust:");
}

#[test]
fn a_scaled_sheet_is_drawn_smaller_and_one_point_serves_every_frame() {
    let mut kit = stage();
    let walk =
        clip("walk", vec![0, 1, 2]).sockets(vec![socket_track("hat", vec![vec2(4.0, -30.0)])]);
    kit.define_asset("fine", animation().cell((128.0, 96.0)).scale(0.5).clips(vec![walk])).unwrap();
    kit.set_animation(OWNER, "fine");
    kit.update(0.2);
    let params = kit.clip_params(OWNER);
    assert_eq!(params.source, Some(Rect::new(256.0, 0.0, 128.0, 96.0)));
    assert_eq!(params.size, Some(vec2(64.0, 48.0)));
    assert_eq!(kit.socket(OWNER, "hat"), Some(HOME + vec2(4.0, -30.0)));
}

//! Motion, ribbon and weapon trails.

use feel_kit::feel::Play;
use feel_kit::render::draw::Distortion;

use super::*;

const FRAME: f32 = 1.0 / 60.0;

/// Moves the owner by `velocity` for so many frames.
fn travel(kit: &mut Kit, velocity: Vec2, frames: u32, step: f32) {
    for _ in 0..frames {
        let position = kit.position(OWNER).unwrap();
        kit.place(OWNER, position + velocity * step);
        kit.update(step);
    }
}

fn visible(kit: &mut Kit) -> Vec<Vertex> {
    drawn(kit).into_iter().filter(|corner| corner.color[3] > 0).collect()
}

#[test]
fn case_34_a_held_trail_has_a_tail_of_its_lifetime() {
    let (mut kit, handle) = playing(motion_trail().duration(TrailDuration::Held));
    kit.update(0.1);
    kit.release(handle);
    kit.update(0.19);
    assert!(kit.is_active(handle) && kit.visual_counts().trails.live == 1);
    kit.update(0.01);
    assert!(!kit.is_active(handle) && kit.visual_counts().trails.live == 0);
}

#[test]
fn case_34_a_retimed_trail_lasts_as_long_as_its_play() {
    let mut kit = stage();
    kit.define("trail", motion_trail().duration(0.2)).unwrap();
    let handle = kit.play("trail", on(OWNER).duration(0.8));
    feel_kit::Player::update(&mut kit, 0.4);
    assert!(kit.is_active(handle) && kit.visual_counts().trails.live == 1);
    feel_kit::Player::update(&mut kit, 0.4);
    assert!(!kit.is_active(handle) && kit.visual_counts().trails.live == 0);
}

#[test]
fn a_trail_reaches_back_its_lifetime_and_tapers() {
    let (mut kit, _) = playing(state(motion_trail().width(10.0)));
    travel(&mut kit, vec2(600.0, 0.0), 60, FRAME);
    let trail = visible(&mut kit);
    // 0.2 seconds at 600 a second, less the last point, which has just faded out.
    assert!((bounds(&trail).left() - 590.0).abs() < 0.1, "{:?}", bounds(&trail));
    for (x, left) in [(700.0, 1.0), (640.0, 0.5)] {
        let rung: Vec<_> =
            trail.iter().copied().filter(|at| (at.position.x - x).abs() < 0.1).collect();
        // Half a pixel on each side is feathered.
        assert!((bounds(&rung).h + 1.0 - 10.0 * left).abs() < 0.01, "{:?}", bounds(&rung));
        assert_opacity(&rung, 0.65 * left);
    }
}

#[test]
fn max_points_shortens_a_trail_and_a_callback_can_lead_it() {
    let (mut kit, _) = playing(state(motion_trail().max_points(4).taper(false)));
    travel(&mut kit, vec2(600.0, 0.0), 30, FRAME);
    assert!((bounds(&visible(&mut kit)).left() - 370.0).abs() < 0.1);

    let mirrored = computed(|play: &Play| -play.position());
    let (mut kit, _) = playing(state(motion_trail().position(Some(mirrored))));
    travel(&mut kit, vec2(600.0, 0.0), 30, FRAME);
    assert!(bounds(&visible(&mut kit)).contains(vec2(-399.0, -80.0)));
}

#[test]
fn a_trails_head_keeps_up_with_an_owner_placed_after_the_update() {
    let (mut kit, _) = playing(state(motion_trail()));
    travel(&mut kit, vec2(600.0, 0.0), 10, FRAME);
    kit.place(OWNER, (260.0, 80.0));
    assert!(bounds(&visible(&mut kit)).right() > 260.0);
}

#[test]
fn scenario_4_a_trail_stands_still_while_time_does() {
    let run = |stalls: u32| {
        let (mut kit, _) =
            playing(parallel((state(motion_trail()), ribbon_trail(), card().speed(90.0))));
        travel(&mut kit, vec2(300.0, 100.0), 6, FRAME);
        let before = drawn(&mut kit);
        (0..stalls).for_each(|_| _ = kit.update(0.0));
        assert_eq!(drawn(&mut kit), before);
        travel(&mut kit, vec2(300.0, -100.0), 6, FRAME);
        drawn(&mut kit)
    };
    let stalled = run(1000);
    assert!(!stalled.is_empty() && stalled.iter().all(|corner| corner.position.is_finite()));
    assert_eq!(stalled, run(0));
}

fn widest_triangle(kit: &mut Kit) -> f32 {
    drawn(kit).chunks(3).map(|triangle| bounds(triangle).w).fold(0.0, f32::max)
}

#[test]
fn scenario_11_a_teleport_breaks_a_trail_and_the_old_part_fades_where_it_was() {
    let (mut kit, _) = playing(state(motion_trail()));
    travel(&mut kit, vec2(600.0, 0.0), 10, FRAME);
    kit.teleport(OWNER, (2000.0, 80.0));
    assert!(widest_triangle(&mut kit) < 11.0);
    travel(&mut kit, vec2(600.0, 0.0), 5, FRAME);
    assert!(widest_triangle(&mut kit) < 11.0);
    let both = bounds(&visible(&mut kit));
    assert!(both.left() < 200.0 && both.right() > 2050.0);
    travel(&mut kit, vec2(600.0, 0.0), 8, FRAME);
    assert!(bounds(&visible(&mut kit)).left() > 2000.0);
}

#[test]
fn scenario_11_a_reused_id_does_not_inherit_a_trail() {
    let (mut kit, _) = playing(state(motion_trail().lifetime_of(LifetimeOf::Own)));
    travel(&mut kit, vec2(600.0, 0.0), 10, FRAME);
    kit.remove_target(OWNER);
    kit.place(OWNER, (2000.0, 80.0));
    kit.play("cue", on(OWNER));
    travel(&mut kit, vec2(600.0, 0.0), 5, FRAME);
    assert_eq!(kit.visual_counts().trails.live, 2);
    assert!(widest_triangle(&mut kit) < 11.0);
    travel(&mut kit, vec2(600.0, 0.0), 8, FRAME);
    assert_eq!(kit.visual_counts().trails.live, 1);
}

#[test]
fn a_ribbon_flies_straight_keeps_eight_points_and_warps_at_its_head() {
    let mut kit = stage();
    let ribbon = ribbon_trail().speed(100.0).velocity((0.0, -400.0)).glow(0.0).duration(1.0);
    kit.define("bolt", ribbon.distortion(Distortion::Heat)).unwrap();
    kit.play("bolt", on(OWNER).direction((0.0, -1.0)));
    kit.update(0.2);
    assert_near(list(&mut kit).warps()[0].center, (100.0, -20.0));
    assert!((bounds(&drawn(&mut kit)).bottom() - (-20.0 + 7.0 * 10.0)).abs() < 0.01);
}

#[test]
fn a_tiny_spacing_does_not_stall_a_step() {
    let (mut kit, _) =
        playing(motion_trail().sample_interval(1e-9).min_distance(0.0).duration(1e6));
    kit.place(OWNER, (1e7, 0.0));
    feel_kit::Player::update(&mut kit, 1e5);
    assert_eq!(kit.visual_counts().trails.live, 1);
}

#[test]
fn a_swing_seen_in_four_frames_is_still_round() {
    let (mut kit, _) = playing(weapon_trail().width(2.0).glow(0.0).fade(1.0));
    for frame in 0..4 {
        kit.set_socket(OWNER, "tip", HOME + Vec2::from_angle(frame as f32 * 1.2) * 100.0);
        kit.update(FRAME);
    }
    let trail = visible(&mut kit);
    // Straight pieces between the samples would cut the radius to 83.
    for triangle in trail.as_chunks::<3>().0 {
        let middle = triangle[0].position.lerp(triangle[1].position, 0.5);
        assert!((middle.distance(HOME) - 100.0).abs() < 1.5, "{middle}");
    }
    assert!(bounds(&trail).w > 195.0);
}

#[test]
fn a_weapon_trails_style_is_clamped_and_a_missing_socket_is_reported() {
    let mut kit = stage();
    let lines = reports(&mut kit);
    kit.define("swing", weapon_trail().socket("hilt").fade(50.0).glow(-3.0)).unwrap();
    assert_eq!(kit.duration("swing"), Some(1.3));
    kit.play("swing", on(OWNER));
    (0..6).for_each(|_| _ = kit.update(0.25));
    assert_eq!(*lines.lock().unwrap(), ["a trail found no socket `hilt`"]);
}

#[test]
fn a_trail_played_before_its_owner_is_placed_does_not_come_from_the_origin() {
    for trigger in [on(2), on(2).at((500.0, 80.0))] {
        let mut kit = stage();
        kit.define("cue", motion_trail()).unwrap();
        kit.play("cue", trigger);
        for frame in 0..6 {
            kit.update(FRAME);
            kit.place(2, (500.0 + 10.0 * frame as f32, 80.0));
        }
        let trail = bounds(&drawn(&mut kit));
        assert!(trail.left() > 499.0 && (550.0..553.0).contains(&trail.right()), "{trail:?}");
    }
}

//! What every visual keeps to, shown on the example cues.

use feel_kit::feel::{Comfort, Play};
use feel_kit::render::draw::Distortion;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const EXAMPLES: &str = include_str!("../../../examples/cues/visuals.json");

fn draw_owner(kit: &mut Kit, position: Vec2) {
    let slime = kit.builtin_texture("slime");
    kit.draw_sprite(OWNER, &slime, position);
}

fn examples() -> (Kit, Vec<CueId>) {
    let mut kit = stage();
    let cues = kit.load_str("visuals.json", EXAMPLES).unwrap();
    kit.keep(OWNER);
    draw_owner(&mut kit, HOME);
    (kit, cues)
}

#[test]
fn the_picture_is_the_same_at_any_frame_rate() {
    let effect = || {
        // What starts where the owner is reads that once an update, so it gets a position here.
        let number = || damage_number().position(HOME);
        delay(0.013).effect(parallel((
            card().speed(200.0).drag(3.0).spin([1.0, 4.0]).position(HOME),
            ribbon_trail().position(HOME),
            motion_trail().lifetime(0.11),
            impact_ring().position(HOME),
            flight_lines().position(HOME),
            slash_arc(),
            decal().position(HOME),
            number(),
            delay(0.05).effect(number()),
        )))
    };
    let picture = |steps: &[f32]| {
        let (mut kit, _) = playing(effect());
        kit.update(0.0);
        let mut now = 0.0;
        for step in steps {
            now += step;
            kit.place(OWNER, HOME + vec2(500.0, 200.0) * now);
            kit.update(*step);
        }
        drawn(&mut kit)
    };
    let smooth = picture(&[0.25 / 60.0; 60]);
    assert!(smooth.len() > 1000);
    for steps in [&[0.25 / 6.0; 6][..], &[0.25 / 15.0; 15], &[0.002, 0.11, 0.0, 0.031, 0.107]] {
        let other = picture(steps);
        assert_eq!(other.len(), smooth.len());
        for (a, b) in other.iter().zip(&smooth) {
            assert!(
                a.position.distance(b.position) < 0.02 && a.color[3].abs_diff(b.color[3]) <= 1,
                "{a:?} {b:?}"
            );
        }
    }
}

#[test]
fn the_same_seed_gives_the_same_bits_and_another_does_not() {
    let picture = |seed| {
        let (mut kit, cues) = examples();
        cues.into_iter().for_each(|cue| _ = kit.play(cue, on(OWNER).seed(seed)));
        (0..9).for_each(|_| _ = kit.update(0.016));
        drawn(&mut kit)
    };
    assert!(picture(1) == picture(1) && picture(1) != picture(2));
}

#[test]
fn nothing_is_allocated_once_warm() {
    let (mut kit, cues) = examples();
    let mut list = DrawList::default();
    let mut round = || {
        kit.clear_visuals();
        cues.iter().for_each(|cue| _ = kit.play(*cue, on(OWNER).seed(3)));
        kit.leave_decal(Mark::splat(HOME, Vec2::ONE, Rgba::WHITE));
        for frame in 0..40 {
            kit.play_clip(OWNER, "idle");
            kit.set_socket(OWNER, "hand", HOME);
            kit.look_at(OWNER, Some(Vec2::ZERO));
            kit.set_animation(OWNER, "swordsman");
            if frame == 10 {
                kit.play("weapon_trail", on(OWNER));
            }
            kit.update(0.03);
            list.fill(&mut kit);
        }
        kit.stop_all();
    };
    round();
    round();
    assert_eq!(allocation_counter::measure(round).count_total, 0);
}

#[test]
fn scenario_9_nothing_outlives_a_removal_or_a_stop_at_any_frame() {
    let (mut kit, cues) = examples();
    // A trail whose clip was taken away has no socket.
    kit.set_reporter(|line| assert!(line.contains("no socket"), "{line}"));
    for (cue, frame, removes) in
        cues.iter().flat_map(|cue| (0..60).map(move |case| (*cue, case / 2, case % 2 == 0)))
    {
        kit.clear_visuals();
        kit.remove_target(OWNER);
        draw_owner(&mut kit, HOME);
        let handle = kit.play(cue, on(OWNER));
        (0..frame).for_each(|_| _ = kit.update(1.0 / 30.0));
        if removes {
            kit.remove_target(OWNER);
            draw_owner(&mut kit, vec2(5000.0, 0.0));
            kit.update(0.01);
            assert_eq!((kit.pose(OWNER), kit.clip_frame(OWNER)), (Pose::NEUTRAL, None));
            assert!(drawn(&mut kit).iter().all(|corner| corner.position.x < 1000.0));
        } else {
            kit.stop(handle);
        }
        (0..4).for_each(|_| _ = kit.update(0.25));
        let name = kit.cue_name(cue).to_owned();
        assert_eq!(
            (kit.visual_counts().live(), kit.pose(OWNER)),
            (0, Pose::NEUTRAL),
            "{name} {frame}"
        );
        let is_end = |event: &Event| {
            event.handle == handle
                && matches!(event.kind, EventKind::Completed | EventKind::Stopped)
        };
        assert_eq!(
            std::iter::from_fn(|| kit.next_event()).filter(is_end).count(),
            1,
            "{name} {frame}"
        );
    }
}

#[test]
fn visuals_move_through_a_hit_stop_unless_on_the_owners_clock() {
    for (clock, expected) in [(Clock::Effects, 0.5), (Clock::Owner, 1.0)] {
        let mut kit = stage();
        kit.define("cue", cue(growing_sprite()).clock(clock)).unwrap();
        kit.time_mut().request(freeze_for(1.0)).unwrap();
        kit.play("cue", on(OWNER));
        kit.update(0.1);
        assert_opacity(&drawn(&mut kit), expected);
    }
}

#[test]
fn a_level_change_clears_the_world_and_spares_the_menus() {
    let (mut kit, _) = playing(parallel((damage_number(), card())));
    kit.define("menu", cue(impact_ring()).clock(Clock::Ui)).unwrap();
    kit.play("menu", at(HOME));
    kit.clear_level();
    assert_eq!((kit.visual_counts().live(), kit.visual_counts().impacts.live), (1, 1));
}

#[test]
fn a_callback_that_gives_no_number_stops_its_cue_with_a_report() {
    let mut kit = stage();
    let lines = reports(&mut kit);
    kit.define("cue", card().size(computed(|_: &Play| f32::NAN))).unwrap();
    let handle = kit.play("cue", on(OWNER));
    assert!(!kit.is_active(handle) && drawn(&mut kit).is_empty());
    assert!(lines.lock().unwrap()[0].contains("`card`: the result of a callback must be finite"));
}

#[test]
fn a_visual_of_the_cue_pauses_hurries_seeks_and_reverses_with_it() {
    let (mut kit, handle) = playing(growing_sprite().duration(1.0));
    kit.set_speed(handle, 0.5);
    kit.update(0.2);
    kit.pause(handle);
    (0..8).for_each(|_| _ = kit.update(0.25));
    assert_opacity(&drawn(&mut kit), 0.9);
    kit.seek(handle, 0.6);
    assert_opacity(&drawn(&mut kit), 0.4);
    assert_eq!(kit.visual_counts().cards.live, 1);

    kit.stop(handle);
    kit.play("cue", on(OWNER).backwards());
    kit.update(0.0);
    kit.update(0.25);
    assert_opacity(&drawn(&mut kit), 0.25);
}

#[test]
fn comfort_and_a_change_of_intensity_reach_what_is_live() {
    let (mut kit, handle) = playing(state(card().size(100.0).distortion(Distortion::Heat)));
    kit.set_intensity(handle, 0.25);
    kit.update(0.1);
    assert_near(bounds(&drawn(&mut kit)).size(), (50.0, 50.0));
    assert_eq!(list(&mut kit).warps()[0].strength, 0.25);
    kit.set_comfort(Comfort { distortion: 0.0, ..Comfort::FULL });
    assert!(list(&mut kit).warps().is_empty());
    assert_opacity(&drawn(&mut kit), 0.25);

    // What frame events show without a cue obeys the settings too.
    let (mut kit, _) = examples();
    kit.set_comfort(Comfort { particles: 0.0, ..Comfort::FULL });
    kit.play("sprite_animation", on(OWNER));
    kit.update(0.05);
    assert!(kit.clip_frame(OWNER).is_some_and(|frame| frame.locked) && drawn(&mut kit).is_empty());
}

fn extreme() -> impl Strategy<Value = f32> {
    prop::sample::select(vec![0.0, 1e-30, 1e-6, 0.3, 1.0, 7.0, 1e9])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn extreme_plays_and_fields_draw_only_finite_points(
        [a, b, c, intensity, size, step] in prop::array::uniform6(extreme()),
        direction in prop::array::uniform2(-1..=1),
        snap: bool,
    ) {
        let (mut kit, mut cues) = examples();
        kit.set_reporter(|_| {});
        kit.set_space(if snap { Space::PIXEL_ART } else { Space::y_up(32.0) }).unwrap();
        let cards = CardKind::ALL.iter().map(|kind| {
            Node::from(card().kind(*kind).size(a).width(b).stretch((c, a)).drag(c).rotation(b).speed(a).duration(c))
        });
        let others: [Node; 7] = [
            floating_text("{value}\n").style(text_style().size(a).outline_width(b)).duration(c).into(),
            impact_ring().radius(a).thickness(b).spike_length(c).into(),
            slash_arc().radius(a).width(b).aspect(c).into(),
            motion_trail().lifetime(a).sample_interval(b).width(c).into(),
            ribbon_trail().speed(a).spacing(b).width(c).into(),
            afterimage().interval(a).lifetime(b).end_scale(c).into(),
            decal().size(a).grow(b).fade(c).life(a).into(),
        ];
        for (index, node) in cards.chain(others).enumerate() {
            cues.extend(kit.define(&index.to_string(), node));
        }
        for cue in cues {
            let direction = direction.map(|part| part as f32);
            kit.play(cue, on(OWNER).intensity(intensity).size(size).value(f32::MAX).direction(direction));
        }
        for step in [0.0, 0.05, step] {
            kit.place(OWNER, HOME + step * a);
            feel_kit::Player::update(&mut kit, step);
            let wild = drawn(&mut kit).into_iter().find(|corner| !corner.position.is_finite());
            prop_assert_eq!(wild, None);
        }
    }
}

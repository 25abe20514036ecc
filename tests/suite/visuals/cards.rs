//! Rings, flight lines, cards, decals and afterimages.

use std::f32::consts::FRAC_PI_2;
use std::sync::atomic::{AtomicUsize, Ordering};

use feel_kit::feel::{Overflow, Play};
use feel_kit::render::draw::{Blend, Distortion, Layer};

use super::*;

/// Steps further than the kit's longest frame.
fn step(kit: &mut Kit, seconds: f32) {
    feel_kit::Player::update(kit, seconds);
}

#[test]
fn case_32_a_ring_grows_and_fades_and_goes_with_its_cue() {
    let (mut kit, handle) = playing(impact_ring().duration(1.0));
    step(&mut kit, 0.5);
    let ring = drawn(&mut kit);
    // From the tip of one spike to the tip of the one opposite.
    assert_near(bounds(&ring).size() / (2.0 * (24.0 + 3.0 + 12.0)), Vec2::splat(1.7375));
    assert_near(bounds(&ring).center(), HOME);
    assert_opacity(&ring, 0.25);
    kit.stop(handle);
    assert!(drawn(&mut kit).is_empty());
}

#[test]
fn case_33_flight_lines_slip_against_their_direction() {
    let (mut kit, _) = playing(flight_lines().direction((3.0, 4.0)).travel(20.0).duration(1.0));
    let before = drawn(&mut kit);
    step(&mut kit, 0.5);
    let after = drawn(&mut kit);
    assert_eq!(before.len(), after.len());
    before
        .iter()
        .zip(&after)
        .for_each(|(a, b)| assert_near(b.position - a.position, (-9.0, -12.0)));
    assert_opacity(&before, 0.8);
    assert_opacity(&after, 0.2);
}

#[test]
fn case_33_a_direction_of_no_length_shows_nothing_but_takes_its_time() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let tiny = Vec2::splat(0.7e-6);
    let direction = computed(move |_: &Play| {
        CALLS.fetch_add(1, Ordering::Relaxed);
        tiny
    });
    let position = computed(|_: &Play| -> Vec2 { panic!("the position was read") });
    let (mut kit, handle) = playing(flight_lines().direction(direction).position(Some(position)));
    step(&mut kit, 0.299);
    assert!(kit.is_active(handle) && drawn(&mut kit).is_empty());
    step(&mut kit, 0.001);
    assert!(!kit.is_active(handle));
    assert_eq!(CALLS.load(Ordering::Relaxed), 1);
    assert_refused(flight_lines().direction(tiny), "flight_lines.direction: must point somewhere");
}

fn draw_owner(kit: &mut Kit, position: Vec2) {
    let slime = kit.builtin_texture("slime");
    let params = SpriteParams { size: Some(vec2(40.0, 20.0)), ..Default::default() };
    kit.draw_sprite_ex(OWNER, &slime, position, params);
}

#[test]
fn case_35_afterimages_freeze_the_drawn_pose() {
    let mut kit = stage();
    let modifiers =
        (animate("position", vec2(5.0, -3.0)), animate("rotation", 0.1), animate("scale", 1.2));
    kit.define("pose", state(parallel(modifiers))).unwrap();
    kit.define("ghosts", afterimage().count(2).interval(0.05).lifetime(0.1)).unwrap();
    kit.play("pose", on(OWNER));
    draw_owner(&mut kit, HOME);
    let pose = kit.pose(OWNER);
    let handle = kit.play("ghosts", on(OWNER));

    let first = drawn(&mut kit);
    assert_near(bounds(&first).center(), (105.0, 77.0));
    assert_near(first[1].position - first[0].position, Vec2::from_angle(0.1) * 40.0 * 1.2);
    assert_opacity(&first, 0.55);
    let slot = kit.slot(OWNER).unwrap();
    assert_eq!(list(&mut kit).behind(slot).count(), 1);

    draw_owner(&mut kit, vec2(130.0, 90.0));
    let centers_after_a_step = |kit: &mut Kit| {
        kit.update(0.05);
        drawn(kit).chunks(6).map(|copy| bounds(copy).center().round()).collect::<Vec<_>>()
    };
    assert_eq!(centers_after_a_step(&mut kit), [vec2(105.0, 77.0), vec2(135.0, 87.0)]);
    assert_eq!(centers_after_a_step(&mut kit), [vec2(135.0, 87.0)]);
    assert_eq!(centers_after_a_step(&mut kit), []);
    assert!(!kit.is_active(handle));
    assert_eq!(kit.pose(OWNER), pose);
}

#[test]
fn late_afterimages_are_born_old_and_a_stop_takes_only_its_own() {
    let mut kit = stage();
    draw_owner(&mut kit, HOME);
    kit.define("ghosts", cue(afterimage().alpha(1.0)).overlap(Overlap::Allow)).unwrap();
    let handle = kit.play("ghosts", on(OWNER));
    kit.update(0.125);
    let copies = drawn(&mut kit);
    assert_eq!(copies.len(), 18);
    copies.chunks(6).zip([0.5, 0.7, 0.9]).for_each(|(copy, left)| assert_opacity(copy, left));
    kit.play("ghosts", on(OWNER));
    kit.stop(handle);
    assert_eq!(kit.visual_counts().afterimages.live, 1);
}

#[test]
fn held_afterimages_go_on_until_release() {
    let mut kit = stage();
    draw_owner(&mut kit, HOME);
    kit.define("dash", state(afterimage())).unwrap();
    let handle = kit.play("dash", on(OWNER));
    (0..10).for_each(|_| _ = kit.update(0.101));
    kit.release(handle);
    assert_eq!(kit.visual_counts().afterimages.live, 5);
    kit.update(0.25);
    assert_eq!(kit.visual_counts().afterimages.live, 0);
}

#[test]
fn case_2_afterimages_need_a_count_and_say_when_there_is_no_sprite() {
    assert_refused(afterimage().count(0), "afterimage.count");
    assert_refused(afterimage().silhouette(true).blend_mode(Blend::Additive), "blend_mode");
    let (mut kit, _) = playing(afterimage());
    let lines = reports(&mut kit);
    step(&mut kit, 1.0);
    assert!(lines.lock().unwrap()[0].contains("no sprite to copy"));
}

#[test]
fn a_growing_sprite_grows_and_fades_evenly() {
    let (mut kit, _) = playing(growing_sprite().size(100.0).growth(1.5).duration(0.2));
    kit.update(0.05);
    let sprite = drawn(&mut kit);
    assert_near(bounds(&sprite).size(), (112.5, 112.5));
    assert_opacity(&sprite, 0.75);
}

#[test]
fn a_card_follows_its_easings_drag_and_tint() {
    let leaf =
        card().size(10.0).end_size(110.0).size_easing(Easing::OutQuad).alpha_easing(Easing::InQuad);
    let leaf = leaf.color(param("tint", 0xffffff)).end_color(0x000000).speed(100.0).drag(2.0);
    let mut kit = stage();
    kit.define("card", leaf.duration(1.0)).unwrap();
    kit.play("card", on(OWNER).direction((0.0, 1.0)).param("tint", [1.0, 0.0, 0.0, 1.0]));
    step(&mut kit, 0.5);
    let card = drawn(&mut kit);
    assert_near(bounds(&card).size(), (85.0, 85.0));
    assert_near(bounds(&card).center(), HOME + vec2(0.0, 50.0 * (1.0 - (-1.0_f32).exp())));
    assert_eq!(card[0].color, [128, 0, 0, 191]);
}

#[test]
fn a_card_with_no_end_size_grows_by_half_unless_it_is_a_mark_or_held() {
    let width = |effect: Node| {
        let (mut kit, _) = playing(effect);
        kit.update(0.15);
        bounds(&drawn(&mut kit)).w.round()
    };
    let card = || card().size(40.0).size_easing(Easing::Linear);
    let cards = [card().into(), card().kind(CardKind::Decal).into(), state(card()).into()];
    assert_eq!(cards.map(width), [50.0, 40.0, 40.0]);
}

#[test]
fn a_facing_card_turns_with_the_play_and_stays_upright_leftward() {
    let top_right = |direction: (f32, f32)| {
        let mut kit = stage();
        kit.define("card", card().size(20.0).offset((30.0, -5.0)).facing(true)).unwrap();
        kit.play("card", on(OWNER).direction(direction));
        drawn(&mut kit)[1].position - HOME
    };
    assert_near(top_right((1.0, 0.0)), (40.0, -15.0));
    assert_near(top_right((-1.0, 0.0)), (-40.0, -15.0));
    assert_near(top_right((0.0, 1.0)), (15.0, 40.0));
}

#[test]
fn a_card_is_stretched_then_turned_then_flattened_about_its_pivot() {
    let leaf =
        card().size(20.0).stretch((2.0, 1.0)).rotation(FRAC_PI_2).flatten(0.5).pivot((0.0, 0.5));
    let card = bounds(&drawn(&mut playing(leaf).0));
    assert_near(card.size(), (20.0, 20.0));
    assert_near(card.center(), HOME + vec2(0.0, 10.0));
}

#[test]
fn a_held_card_follows_its_state_and_its_owner() {
    let aura = card().size(20.0).end_size(60.0).size_easing(Easing::Linear).follow(true);
    let (mut kit, handle) = playing(state(aura).attack(0.2).release(0.4));
    kit.update(0.1);
    assert_near(bounds(&drawn(&mut kit)).size(), (40.0, 40.0));
    step(&mut kit, 1.5);
    kit.place(OWNER, (300.0, 10.0));
    assert_near(bounds(&drawn(&mut kit)).center(), (300.0, 10.0));
    assert_opacity(&drawn(&mut kit), 1.0);
    kit.release(handle);
    kit.update(0.1);
    assert_opacity(&drawn(&mut kit), 0.75);
    step(&mut kit, 0.3);
    assert!(drawn(&mut kit).is_empty());
}

#[test]
fn a_card_plays_its_frames_in_order_and_holds_the_last() {
    let (mut kit, _) =
        playing(card().image("builtin:flame").frames(4).end_alpha(1.0).duration(0.4));
    let first = drawn(&mut kit);
    let frames = [0.05, 0.1, 0.1, 0.1, 0.049].map(|seconds| {
        kit.update(seconds);
        ((drawn(&mut kit)[0].uv.x - first[0].uv.x) / (first[1].uv.x - first[0].uv.x)).round()
    });
    assert_eq!(frames, [0.0, 1.0, 2.0, 3.0, 3.0]);
    assert_refused(card().kind(CardKind::Ring).frames(4), "card.frames: a `ring` has no picture");
}

#[test]
fn a_card_asks_for_distortion_as_large_and_as_strong_as_it_is() {
    for kind in [Distortion::Heat, Distortion::Shockwave, Distortion::Magic] {
        let leaf = card()
            .size(80.0)
            .end_size(80.0)
            .color([1.0, 1.0, 1.0, 0.0])
            .alpha_easing(Easing::Linear);
        let (mut kit, _) = playing(leaf.distortion(kind).distortion_strength(2.0));
        kit.update(0.075);
        let [warp] = *list(&mut kit).warps() else { panic!("there is not one warp") };
        assert_eq!((warp.kind, warp.center, kit.visual_counts().distorting_cards), (kind, HOME, 1));
        assert_near((warp.radius, warp.strength), (40.0, 1.5));
        assert!(drawn(&mut kit).is_empty());
    }
}

#[test]
fn a_card_on_the_hud_is_in_window_pixels_whatever_the_world() {
    let mut kit =
        Kit::headless_with(Settings { space: Space::y_up(32.0), ..Default::default() }).unwrap();
    kit.define("card", card().size(20.0).offset((0.0, 5.0)).layer("hud")).unwrap();
    kit.play("card", at((200.0, 100.0)));
    assert_eq!(bounds(&drawn(&mut kit)), Rect::new(190.0, 95.0, 20.0, 20.0));
    assert_eq!(list(&mut kit).batches().next().unwrap().layer, Layer::HUD.name);
}

#[test]
fn a_full_pool_replaces_the_most_spent_card_or_drops_the_newcomer() {
    let sizes = |overflow| {
        let mut kit = stage();
        kit.set_visual_budgets(VisualBudgets { cards: 2, overflow, ..Default::default() }).unwrap();
        for (name, size, duration) in
            [("long", 10.0, 9.0), ("short", 20.0, 1.0), ("new", 30.0, 1.0)]
        {
            kit.define(name, card().size(size).end_size(size).duration(duration)).unwrap();
            kit.play(name, on(OWNER));
            kit.update(0.1);
        }
        assert_eq!((kit.visual_counts().cards.dropped, kit.visual_counts().dropped()), (1, 1));
        drawn(&mut kit).chunks(6).map(|card| bounds(card).w).collect::<Vec<_>>()
    };
    assert_eq!(sizes(Overflow::ReplaceOldest), [10.0, 30.0]);
    assert_eq!(sizes(Overflow::DropNewest), [10.0, 20.0]);
    let error =
        stage().set_visual_budgets(VisualBudgets { trails: usize::MAX, ..Default::default() });
    assert!(error.unwrap_err().to_string().contains("trails: must be from 0 to 65536"));
}

#[test]
fn a_decal_outlasts_its_cue_and_fades_over_its_last_three_seconds() {
    let (mut kit, handle) = playing(decal().color(0xff0000));
    assert!(!kit.is_active(handle));
    kit.remove_target(OWNER);
    step(&mut kit, 27.0);
    assert_opacity(&drawn(&mut kit), 1.0);
    assert_near(bounds(&drawn(&mut kit)).center(), HOME);
    step(&mut kit, 2.25);
    assert_opacity(&drawn(&mut kit), 0.25);
    step(&mut kit, 0.75);
    assert_eq!(kit.visual_counts().decals.live, 0);
}

#[test]
fn permanent_decals_go_when_removed_or_oldest_first_or_with_the_level() {
    let mut kit = stage();
    kit.set_visual_budgets(VisualBudgets { decals: 3, ..VisualBudgets::combat_recipes() }).unwrap();
    let mark =
        |x: f32| Mark { life: 0.0, ..Mark::splat(vec2(x, 0.0), Vec2::splat(8.0), Rgba::WHITE) };
    let marks = [0.0, 1.0, 2.0, 3.0].map(|x| kit.leave_decal(mark(x)).unwrap());
    assert_eq!([marks[0], marks[2]].map(|mark| kit.remove_decal(mark)), [false, true]);
    step(&mut kit, 1e6);
    assert_eq!(
        drawn(&mut kit).chunks(6).map(|mark| bounds(mark).center().x).collect::<Vec<_>>(),
        [1.0, 3.0]
    );
    kit.clear_level();
    let decals = kit.visual_counts().decals;
    assert!(decals.live == 0 && decals.spawned > 0, "{decals:?}");
    kit.clear_visuals();
    assert_eq!(kit.visual_counts().decals, Default::default());

    let lines = reports(&mut kit);
    assert_eq!(kit.leave_decal(mark(f32::NAN)), None);
    assert_eq!(lines.lock().unwrap().len(), 1);
}

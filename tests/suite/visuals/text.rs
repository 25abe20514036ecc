//! Floating text and damage numbers.

use super::*;

/// What a text looks like at rest, at the owner's position.
fn still(text: &str, style: TextStyle) -> Vec<Vertex> {
    let leaf = floating_text(text).style(style).offset(Vec2::ZERO).travel(Vec2::ZERO).spread(0.0);
    let (mut kit, _) = playing(leaf.duration(1.0).fade_at(0.9));
    kit.update(0.25);
    kit.update(0.25);
    drawn(&mut kit)
}

fn plain() -> TextStyle {
    text_style().outline_width(0.0)
}

/// The glyphs of the letters, as the sizes of their parts of the texture's first shelf.
fn shapes(corners: &[Vertex]) -> Vec<i32> {
    corners.chunks(6).map(|quad| ((quad[2].uv.x - quad[0].uv.x) * 1024.0).round() as i32).collect()
}

#[test]
fn case_32_text_rises_from_where_it_began_and_outlives_a_stop() {
    let (mut kit, handle) = playing(floating_text("Hi").style(plain()).duration(1.0).spread(0.0));
    kit.place(OWNER, (500.0, 500.0));
    kit.update(0.25);
    kit.update(0.25);
    let (text, at_rest) = (drawn(&mut kit), bounds(&still("Hi", plain())));
    assert_near(bounds(&text).center() - at_rest.center(), (0.0, -52.0));
    assert_near(bounds(&text).size(), at_rest.size());
    assert_opacity(&text, 0.833333);

    kit.stop(handle);
    kit.remove_target(OWNER);
    kit.update(0.25);
    assert_opacity(&drawn(&mut kit), 0.416667);
    kit.update(0.25);
    assert!(drawn(&mut kit).is_empty());
}

#[test]
fn text_pops_from_its_start_scale_to_its_peak() {
    let pitch =
        |corners: &[Vertex]| bounds(&corners[6..]).center().x - bounds(&corners[..6]).center().x;
    let at_rest = pitch(&still("00", plain()));
    let (mut kit, _) = playing(floating_text("00").style(plain()).duration(1.0));
    let start = pitch(&drawn(&mut kit));
    kit.update(0.15);
    assert_near((start / at_rest, pitch(&drawn(&mut kit)) / at_rest), (0.7, 1.12));
}

#[test]
fn text_of_the_cue_goes_with_it() {
    let (mut kit, handle) = playing(floating_text("Hi").lifetime_of(LifetimeOf::Cue));
    kit.stop(handle);
    assert!(drawn(&mut kit).is_empty());
}

#[test]
fn lines_are_aligned_and_stacked() {
    let [left, center, right] = [TextAlign::Left, TextAlign::Center, TextAlign::Right]
        .map(|align| bounds(&still("HHHH", plain().align(align))));
    assert!((left.left() - HOME.x).abs() < 3.0 && (right.right() - HOME.x).abs() < 3.0);
    assert!(center.center().distance(HOME) < 1.0, "{center:?}");
    let two = bounds(&still("HHHH\nHH", plain()));
    assert!(two.center().distance(HOME) < 1.0 && two.h > 2.0 * center.h && two.w == center.w);
}

#[test]
fn a_critical_number_is_larger_and_gold_and_its_style_wins() {
    let look = |number: DamageNumber, critical: bool| {
        let mut kit = stage();
        kit.define("hit", number.outline_width(0.0).spread(0.0).sway(0.0)).unwrap();
        kit.play("hit", on(OWNER).value(88).param("critical", critical));
        kit.update(0.25);
        kit.update(0.03);
        let corners = drawn(&mut kit);
        (bounds(&corners[6..]).center().x - bounds(&corners[..6]).center().x, corners[0].color)
    };
    let (usual, critical) = (look(damage_number(), false), look(damage_number(), true));
    assert!((critical.0 / usual.0 - 1.35).abs() < 1e-3);
    assert_eq!([usual.1, critical.1], [[255; 4], [0xff, 0xd5, 0x4a, 255]]);

    let styled = damage_number().style(text_style().color(0x0000ff));
    assert_eq!(look(styled.clone(), true).1, [0, 0, 255, 255]);
    assert_eq!(look(styled.critical_style(text_style().color(0xff0000)), true).1, [255, 0, 0, 255]);
}

#[test]
fn a_format_replaces_the_prefix_and_the_suffix() {
    let number = || damage_number().value(7.0).prefix("-").suffix("HP").outline_width(0.0);
    let letters = |number: DamageNumber| drawn(&mut playing(number).0).len() / 6;
    assert_eq!([letters(number()), letters(number().format("x{value}"))], [4, 2]);
}

fn five_quick_hits(number: DamageNumber) -> Kit {
    let mut kit = stage();
    kit.define("hit", number).unwrap();
    for _ in 0..5 {
        kit.play("hit", on(OWNER).value(10));
        kit.update(0.02);
    }
    kit
}

#[test]
fn scenario_17_quick_hits_never_cover_one_another() {
    let mut kit = five_quick_hits(damage_number());
    for _ in 0..34 {
        kit.update(0.02);
        let corners = drawn(&mut kit);
        assert_eq!(corners.len(), 5 * 24);
        // The second half of each number is its fill, with two pixels to spare all round.
        let numbers: Vec<_> = corners.chunks(24).map(|number| bounds(&number[12..])).collect();
        assert!(
            numbers.windows(2).all(|pair| pair[0].bottom() - 2.0 < pair[1].top() + 2.0),
            "{numbers:?}"
        );
    }
    kit.update(0.1);
    assert_eq!(kit.visual_counts().callouts.live, 0);
}

#[test]
fn scenario_17_merged_hits_show_their_sum() {
    let merging = || damage_number().stacking(Stacking::Merge).outline_width(0.0);
    let mut kit = five_quick_hits(merging());
    let sum = drawn(&mut kit);
    // The same texture then shows a 50 of its own, on another owner.
    kit.play("hit", on(2).value(50));
    kit.update(0.02);
    let fifty = drawn(&mut kit).split_off(12);
    assert_eq!(shapes(&sum).len(), 2);
    assert!(sum.iter().zip(&fifty).all(|(sum, fifty)| sum.uv == fifty.uv));

    kit.update(0.25);
    kit.update(0.25);
    kit.play("hit", on(OWNER).value(10));
    assert_eq!(kit.visual_counts().callouts.live, 3, "a late hit starts another number");
    (0..4).for_each(|_| _ = kit.update(0.2));
    assert_eq!(kit.visual_counts().callouts.live, 0);
}

#[test]
fn numbers_on_other_owners_or_set_to_overlap_are_not_pushed() {
    let number = || damage_number().spread(0.0).sway(0.0);
    let height = |number: DamageNumber, second: u64| {
        let (mut kit, _) = playing(number);
        kit.play("cue", on(second).at(HOME));
        kit.update(0.1);
        bounds(&drawn(&mut kit)).h
    };
    let alone = height(number(), 2);
    assert_eq!(height(number().stacking(Stacking::Overlap), OWNER), alone);
    assert!(height(number(), OWNER) > alone + 20.0);
}

#[test]
fn a_games_font_is_used_and_a_missing_or_broken_one_is_named() {
    let width = |kit: &mut Kit, font: &str| {
        kit.clear_visuals();
        kit.define("text", floating_text("iiii").style(plain().font(font))).unwrap();
        kit.play("text", on(OWNER));
        bounds(&drawn(kit)).w
    };
    let mut kit = stage();
    let (usual, lines) = (width(&mut kit, "default"), reports(&mut kit));
    kit.add_font("mono", dejavu::sans_mono::bold()).unwrap();
    assert!(width(&mut kit, "mono") > 1.3 * usual);
    assert!(
        [width(&mut kit, "serif"), width(&mut kit, "serif")]
            .iter()
            .all(|width| (width - usual).abs() < 1e-3)
    );
    assert_eq!(*lines.lock().unwrap(), ["cue `text`: there is no font named `serif`"]);

    kit.add_font("default", dejavu::sans_mono::bold()).unwrap();
    assert!(width(&mut kit, "default") > 1.3 * usual);
    let error = kit.add_font("broken", &dejavu::sans_mono::bold()[..100]).unwrap_err();
    assert!(error.to_string().contains("not a TrueType or OpenType font"), "{error}");
}

#[test]
fn accents_greek_and_cyrillic_have_glyphs_of_their_own() {
    let mut widths = shapes(&still("łΩЖ→\u{e000}", plain()));
    widths.sort_unstable();
    widths.dedup();
    assert_eq!(widths.len(), 5, "each differs from the box of a missing character");
}

#[test]
fn bad_timing_and_long_text_are_refused() {
    assert_refused(floating_text("a").fade_at(1.0), "floating_text.fade_at: must be below 1");
    assert_refused(floating_text("a").peak_at(0.0), "floating_text.peak_at");
    assert_refused(floating_text("a").settle_at(0.1), "below `settle_at`");
    assert_refused(
        floating_text("a".repeat(65)),
        "text: the text can have 64 characters, but has 65",
    );
    assert_refused(damage_number().prefix("a".repeat(65)), "damage_number.prefix");
    assert_refused(state(damage_number()), "cannot be held");
}

#[test]
fn a_full_glyph_texture_is_reported_and_starts_again_once_no_text_is_live() {
    let mut kit = stage();
    let lines = reports(&mut kit);
    // Private-use characters all get the same plain box, which is quick to make.
    kit.preload_glyphs("default", &('\u{e000}'..'\u{e400}').collect::<String>());
    kit.define("text", floating_text("new").style(plain())).unwrap();
    kit.play("text", on(OWNER));
    assert!(drawn(&mut kit).is_empty() && lines.lock().unwrap()[0].contains("too many different"));
    (0..3).for_each(|_| _ = kit.update(0.25));
    kit.play("text", on(OWNER));
    assert_eq!(drawn(&mut kit).len(), 18);
}

#[test]
fn a_large_value_keeps_every_digit() {
    let (mut kit, _) = playing(damage_number().outline_width(0.0));
    kit.clear_visuals();
    kit.play("cue", on(OWNER).value(123_456_789));
    kit.update(0.25);
    assert_eq!(shapes(&drawn(&mut kit)), shapes(&still("123456789", plain())));
}

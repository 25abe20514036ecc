//! Rings, lines, trails, cards, decals and sprites.

use feel_kit::prelude::*;
use feel_kit::render::draw::{Blend, Distortion};
use macroquad::prelude::*;

use super::stage::{NOTHING, OWNER, Stage, flag};
use crate::shot::square;

const RED_ONLY: [u8; 3] = [255, 0, 0];
const GREEN_ONLY: [u8; 3] = [0, 255, 0];
const BLUE_ONLY: [u8; 3] = [0, 0, 255];

fn is_lit(pixel: [u8; 3]) -> bool {
    pixel.iter().any(|part| *part > 60)
}

pub fn a_ring_is_at_its_radius_with_spikes_on_its_axes() {
    Stage::each(|stage| {
        let ring = impact_ring().radius(30.0).start_scale(1.0).expand(2.0).thickness(4.0).spikes(4);
        stage.play(ring.color(0xff0000).duration(1.0), Vec2::X);
        stage.wait(0.5);
        stage.shoot();
        // At a scale of 1.75 and an opacity of a quarter.
        stage.expect_color(&[(37.0, 37.0), (-52.5, 0.0), (63.0, 0.0), (0.0, -63.0)], [64, 0, 0]);
        stage.expect_color(&[(0.0, 0.0), (32.0, 32.0), (45.0, 45.0), (82.0, 0.0)], NOTHING);
    });
}

pub fn flight_lines_run_along_their_direction() {
    Stage::each(|stage| {
        let line = flight_lines().count(1).spread(0.0).depth(0.0).length(100.0).width(6.0);
        stage.play(line.travel(40.0).duration(1.0), (3.0, -4.0));
        stage.shoot();
        stage.expect_color(&[(0.0, 0.0), (18.0, -24.0)], [204; 3]);
        stage.expect_color(&[(18.0, 24.0), (-18.0, -24.0), (36.0, -48.0)], NOTHING);
        stage.wait(0.5);
        stage.shoot();
        stage.expect_color(&[(-18.0, 24.0)], [51; 3]);
        stage.expect_color(&[(18.0, -24.0)], NOTHING);
    });
}

pub fn a_slash_is_a_crescent_ahead_with_a_white_edge() {
    Stage::each(|stage| {
        for side in [1.0, -1.0] {
            stage.play(slash_arc().color(0xff0000).aspect(1.0), (side, 0.0));
            stage.shoot();
            // It starts at the top, whichever way it faces.
            stage.expect(&[(side * 32.0, -51.0)], is_lit);
            stage.expect_color(&[(side * 32.0, 51.0)], NOTHING);
            stage.wait(0.088);
            stage.shoot();
            stage.expect_color(&[(side * 61.0, 0.0)], [255; 3]);
            stage.expect(&[(side * 52.0, 0.0)], |[red, green, _]| red > 180 && green < 20);
            stage.expect_color(
                &[(side * 30.0, 0.0), (side * 72.0, 0.0), (side * -61.0, 0.0)],
                NOTHING,
            );
        }
    });
}

pub fn a_motion_trail_lies_behind_its_owner_and_breaks_at_a_teleport() {
    Stage::each(|stage| {
        let walk = |stage: &mut Stage, from: Vec2| {
            let start = stage.world(from);
            stage.kit.teleport(OWNER, start);
            for frame in 1..=6 {
                let position = stage.world(from + vec2(10.0 * frame as f32, 0.0));
                stage.kit.place(OWNER, position);
                stage.wait(1.0 / 60.0);
            }
        };
        stage.play(
            motion_trail().width(12.0).lifetime(1.0).alpha(1.0).taper(false).color(0xff0000),
            Vec2::X,
        );
        walk(stage, vec2(-100.0, -40.0));
        walk(stage, vec2(20.0, 40.0));
        let (body, position) =
            (square(10, Color::new(0.0, 1.0, 0.0, 1.0)), stage.world((80.0, 40.0)));
        stage.shoot_with(|kit| kit.draw_sprite(OWNER, &body, position));
        stage.expect_color(&[(-70.0, -36.0)], [217, 0, 0]);
        stage.expect_color(&[(50.0, 40.0)], [242, 0, 0]);
        stage.expect_color(&[(77.0, 40.0)], GREEN_ONLY);
        stage.expect_color(&[(-10.0, 0.0), (50.0, 50.0), (-70.0, 40.0)], NOTHING);
    });
}

pub fn a_ribbon_lies_between_its_start_and_its_head() {
    Stage::each(|stage| {
        stage.play(
            ribbon_trail().speed(500.0).width(12.0).color(0x0000ff).duration(1.0),
            (0.6, 0.8),
        );
        stage.wait(0.18);
        stage.shoot();
        stage.expect(&[(52.0, 69.0)], |[red, _, blue]| red > 150 && blue > 240);
        stage.expect(&[(36.0, 48.0)], is_lit);
        stage.expect_color(&[(6.0, 8.0), (63.0, 84.0), (36.0, -48.0), (60.0, 30.0)], NOTHING);
    });
}

pub fn a_weapon_trail_follows_the_arc_and_not_the_chord() {
    Stage::each(|stage| {
        stage.play(weapon_trail().glow(0.0).width(10.0).fade(1.0).color(0x00ff00), Vec2::X);
        for way in [Vec2::NEG_X, Vec2::NEG_Y, Vec2::X, Vec2::Y] {
            let tip = stage.world(way * 70.0);
            stage.kit.set_socket(OWNER, "tip", tip);
            stage.wait(1.0 / 30.0);
        }
        stage.shoot();
        stage.expect_color(&[(-49.5, -49.5), (49.5, -49.5), (49.5, 49.5)], GREEN_ONLY);
        stage.expect_color(&[(35.0, -35.0), (35.0, 35.0), (-49.5, 49.5)], NOTHING);
    });
}

pub fn afterimages_are_tinted_upright_copies_behind_the_sprite() {
    Stage::each(|stage| {
        let (flag, start, end) = (flag(), stage.world((0.0, 0.0)), stage.world((30.0, 0.0)));
        let ghost = || afterimage().count(1).lifetime(1.0).alpha(1.0).tint(0xff80ff);
        for (ghost, left, right, below) in [
            (ghost(), [128, 0, 0], [0, 64, 0], [0, 0, 128]),
            (ghost().silhouette(true), [128, 64, 128], [128, 64, 128], [128, 64, 128]),
        ] {
            stage.shoot_with(|kit| kit.draw_sprite(OWNER, &flag, start));
            stage.play(ghost, Vec2::X);
            stage.wait(0.5);
            stage.shoot_with(|kit| kit.draw_sprite(OWNER, &flag, end));
            stage.expect_color(&[(-10.0, -10.0)], left);
            stage.expect_color(&[(5.0, -10.0)], right);
            stage.expect_color(&[(-10.0, 10.0)], below);
            stage.expect_color(&[(15.0, -10.0)], RED_ONLY);
            stage.expect_color(&[(-24.0, 0.0)], NOTHING);
        }
    });
}

pub fn a_sprite_card_is_upright_and_a_growing_sprite_grows() {
    Stage::each(|stage| {
        stage.kit.add_image("flag", &flag());
        stage.play(card().image("flag").size(80.0), Vec2::X);
        stage.shoot();
        stage.expect_color(&[(-36.0, -36.0)], RED_ONLY);
        stage.expect_color(&[(36.0, -36.0)], GREEN_ONLY);
        stage.expect_color(&[(-44.0, 0.0), (0.0, 44.0)], NOTHING);

        stage.play(
            card().image("flag").size(80.0).spin(std::f32::consts::PI).duration(1.0).end_alpha(1.0),
            Vec2::X,
        );
        stage.wait(0.5);
        stage.shoot();
        stage.expect_color(&[(20.0, -20.0)], RED_ONLY);
        stage.expect_color(&[(-20.0, 20.0)], BLUE_ONLY);

        stage.play(growing_sprite().image("flag").size(40.0).growth(3.0), Vec2::X);
        stage.wait(0.1);
        stage.shoot();
        stage.expect_color(&[(-36.0, -36.0)], [128, 0, 0]);
        stage.expect_color(&[(-44.0, -36.0)], NOTHING);
    });
}

pub fn streak_and_ring_cards_have_their_size_and_width() {
    Stage::each(|stage| {
        let shape = |kind| card().kind(kind).size(120.0).width(12.0).color(0xff0000);
        stage.play(shape(CardKind::Streak).facing(true), (0.0, 1.0));
        stage.shoot();
        stage.expect_color(&[(4.0, 0.0), (0.5, 45.0), (0.5, -45.0)], RED_ONLY);
        stage.expect_color(&[(9.0, 0.0), (6.0, 50.0), (0.0, 64.0)], NOTHING);

        stage.play(shape(CardKind::Ring), Vec2::X);
        stage.shoot();
        stage.expect_color(&[(56.0, 0.0), (0.0, -63.0), (-42.0, 42.0)], RED_ONLY);
        stage.expect_color(&[(0.0, 0.0), (51.0, 0.0), (69.0, 0.0)], NOTHING);

        stage.play(shape(CardKind::Ring).flatten(0.5).rotation(1.0), Vec2::X);
        stage.shoot();
        stage.expect_color(&[(60.0, 0.0), (0.0, 30.0)], RED_ONLY);
        stage.expect_color(&[(0.0, 60.0)], NOTHING);

        stage.play(shape(CardKind::Ring).stretch((1.0, 0.4)).facing(true), (1.0, 1.0));
        stage.shoot();
        stage.expect_color(&[(42.0, 42.0), (17.0, -17.0)], RED_ONLY);
        stage.expect_color(&[(42.0, -42.0), (0.0, 0.0)], NOTHING);
    });
}

pub fn flash_and_pulse_cards_add_light_and_a_decal_card_covers() {
    Stage::each(|stage| {
        stage.backdrop = Color::from_rgba(0, 0, 100, 255);
        let shape = |kind| card().kind(kind).size(120.0).color(0xff0000).duration(1.0);
        stage.play(shape(CardKind::Flash), Vec2::X);
        stage.shoot();
        stage.expect_color(&[(0.0, 0.0)], [255; 3]);
        stage.expect(&[(36.0, 0.0), (0.0, -36.0)], |[red, green, blue]| {
            red > 60 && green < 10 && blue >= 99
        });
        stage.expect_color(&[(62.0, 0.0)], [0, 0, 100]);

        stage.play(shape(CardKind::LightPulse), Vec2::X);
        let levels = [0.01, 0.24, 0.65].map(|seconds| {
            stage.wait(seconds);
            stage.shoot();
            stage.at((0.0, 0.0))[0]
        });
        assert!(levels[0] < 100 && levels[1] > 220 && levels[2] < 30, "{levels:?}");

        stage.play(shape(CardKind::Decal), Vec2::X);
        stage.shoot();
        stage.expect(&[(0.0, 0.0)], |[red, _, blue]| red > 200 && blue < 10);
    });
}

pub fn a_decal_lies_under_the_sprites_and_fades() {
    Stage::each(|stage| {
        let mark =
            decal().image("builtin:square").size((120.0, 60.0)).variation(0.0).color(0xff0000);
        stage.play(mark.blend(Blend::Alpha), Vec2::X);
        stage.wait(1.0);
        let (body, home) = (square(20, Color::new(0.0, 1.0, 0.0, 1.0)), stage.world((0.0, 0.0)));
        stage.shoot_with(|kit| kit.draw_sprite(OWNER, &body, home));
        stage.expect_color(&[(0.0, 0.0)], GREEN_ONLY);
        stage.expect_color(&[(52.0, 24.0), (-52.0, -24.0)], RED_ONLY);
        stage.expect_color(&[(64.0, 0.0), (0.0, 34.0)], NOTHING);
        stage.wait(27.5);
        stage.shoot();
        stage.expect_color(&[(52.0, 24.0)], [128, 0, 0]);
    });
}

pub fn an_animated_sprite_shows_its_cell_and_its_facing() {
    Stage::each(|stage| {
        let clips = [clip("flip", [0, 1]).fps(10.0)];
        stage
            .kit
            .define_asset("flag", animation().cell((40.0, 20.0)).columns(1).clips(clips))
            .unwrap();
        stage.kit.set_animation(OWNER, "flag");
        let (sheet, home) = (flag(), stage.world((0.0, 0.0)));
        for (facing, seconds, left) in
            [(1.0, 0.0, RED_ONLY), (-1.0, 0.0, GREEN_ONLY), (1.0, 0.1, BLUE_ONLY)]
        {
            stage.kit.set_facing(OWNER, (facing, 0.0));
            stage.wait(seconds);
            stage.shoot_with(|kit| kit.draw_animated(OWNER, &sheet, home));
            stage.expect_color(&[(-10.0, 0.0)], left);
            stage.expect_color(&[(-10.0, 14.0)], NOTHING);
        }
    });
}

pub fn pixel_art_strokes_stay_a_pixel_wide() {
    let line = flight_lines().count(1).spread(0.0).depth(0.0).length(80.0).width(0.5).alpha(1.0);
    let streak = card().kind(CardKind::Streak).size(80.0).width(0.5);
    let ring = impact_ring().radius(40.0).start_scale(1.0).thickness(0.5).spikes(0).color(0xffffff);
    for (effect, crossings) in [(Node::from(line), 1), (streak.into(), 1), (ring.into(), 2)] {
        let mut stage = Stage::pixel_art();
        stage.play(effect, Vec2::X);
        let shot = stage.shoot();
        let column: Vec<_> =
            (0..360).step_by(2).map(|y| shot.at(320, y)[0]).filter(|red| *red > 20).collect();
        assert!(column.len() == crossings && column.iter().all(|red| *red > 235), "{column:?}");
    }
}

pub fn a_clear_card_warps_only_what_is_within_it() {
    Stage::each(|stage| {
        let (unit, home) = (stage.kit.space().unit() * stage.size, stage.world((0.0, 0.0)));
        let checks = |_: &mut Kit| {
            for (x, y) in (-15..15).flat_map(|x| (-10..10).map(move |y| (x, y))) {
                let corner = home + vec2(x as f32, y as f32) * 8.0 * unit;
                let color = if (x + y) % 2 == 0 { WHITE } else { DARKBLUE };
                draw_rectangle(corner.x, corner.y, 8.0 * unit, 8.0 * unit, color);
            }
        };
        let plain = stage.shoot_with(checks).clone();
        let center = stage.kit.world_to_screen(stage.world((40.0, -20.0)));
        let radius = center.distance(stage.kit.world_to_screen(stage.world((90.0, -20.0))));
        for kind in Distortion::ALL {
            let clear = card().size(100.0).end_size(100.0).offset((40.0, -20.0)).color([0.0; 4]);
            stage.play(clear.distortion(*kind).duration(1.0), Vec2::X);
            stage.wait(0.2);
            let shot = stage.shoot_with(checks);
            let pixels = (0..640 * 360).map(|index| (index % 640, index / 640));
            let moved = pixels.filter(|&(x, y)| shot.at(x, y)[0].abs_diff(plain.at(x, y)[0]) > 60);
            let distances: Vec<_> =
                moved.map(|(x, y)| vec2(x as f32, y as f32).distance(center)).collect();
            assert!(distances.len() > 200, "{kind:?} moved {} pixels", distances.len());
            assert!(distances.iter().all(|distance| *distance < radius + 3.0), "{kind:?}");
        }
    });
}

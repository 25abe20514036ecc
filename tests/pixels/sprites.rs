//! Sprites with their poses and flashes, under the kit's cameras.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::shot::{Shot, assert_color, square};

crate::tests![
    an_idle_kit_changes_no_pixel,
    a_flash_whitens_a_dark_half_clear_sprite_and_keeps_its_alpha,
    a_red_flash_shows_on_white_and_spares_the_neighbours,
    the_flash_is_seen_during_the_hit_stop,
    a_squash_keeps_the_feet_on_the_floor,
    opacity_fades_and_blink_hides,
    the_camera_moves_the_world_and_not_the_hud,
    conversions_agree_with_the_pixels_under_any_camera,
    a_world_in_metres_with_y_up_looks_the_same,
    pixel_art_shakes_by_whole_source_pixels,
    a_retired_target_is_drawn_until_its_cue_ends,
    flashing_sprites_keep_call_order_and_share_a_draw_call,
];

const PURE_RED: Color = Color::new(1.0, 0.0, 0.0, 1.0);
const MIDDLE: Vec2 = vec2(320.0, 180.0);

fn is_red([red, green, _]: [u8; 3]) -> bool {
    red > 200 && green < 50
}

/// A kit in which `effect` is held at full strength on the key 1.
fn holding(space: Space, effect: impl Into<Node>) -> Kit {
    let mut kit = Kit::with_settings(Settings { space, ..Default::default() }).unwrap();
    let cue = kit.define("held", state(effect.into())).unwrap();
    kit.play(cue, on(1));
    kit
}

fn frame(kit: &mut Kit, draw: impl FnOnce(&mut Kit)) -> Shot {
    kit.begin();
    clear_background(BLACK);
    draw(kit);
    kit.end();
    Shot::take()
}

fn red_square(kit: &mut Kit) -> Option<Rect> {
    frame(kit, |kit| kit.draw_sprite(1, &square(40, PURE_RED), MIDDLE)).bounds(is_red)
}

fn an_idle_kit_changes_no_pixel() {
    let mut kit = Kit::new().unwrap();
    let slime = kit.builtin_texture("slime");
    let (source, color) = (Some(Rect::new(8.0, 4.0, 40.0, 50.0)), Color::new(1.0, 0.5, 1.0, 0.6));
    let hud = || draw_circle(330.0, 170.0, 20.0, Color::new(0.2, 0.4, 1.0, 0.5));

    clear_background(DARKGRAY);
    draw_texture(&slime, 288.0, 148.0, WHITE);
    draw_texture_ex(
        &slime,
        80.0,
        75.0,
        color,
        DrawTextureParams { source, flip_x: true, ..Default::default() },
    );
    hud();
    let plain = Shot::take();

    kit.update(0.016);
    kit.begin();
    clear_background(DARKGRAY);
    kit.draw_sprite(1, &slime, MIDDLE);
    kit.draw_sprite_ex(
        2,
        &slime,
        vec2(100.0, 100.0),
        SpriteParams { source, color, flip_x: true, ..Default::default() },
    );
    kit.end();
    hud();
    assert!(plain.find(|[_, green, _]| green > 200).count() > 500);
    assert_eq!(Shot::take().difference(&plain), 0);
}

fn a_flash_whitens_a_dark_half_clear_sprite_and_keeps_its_alpha() {
    let dark = square(40, Color::new(0.1, 0.0, 0.1, 0.5));
    let shot =
        frame(&mut holding(Space::PIXELS, hit_flash()), |kit| kit.draw_sprite(1, &dark, MIDDLE));
    assert_color(shot.at(320, 180), [127; 3]);
    assert_color(shot.at(345, 180), [0; 3]);
}

fn a_red_flash_shows_on_white_and_spares_the_neighbours() {
    let white = square(40, WHITE);
    let shot = frame(&mut holding(Space::PIXELS, hit_flash().color(PURE_RED).peak(0.5)), |kit| {
        kit.draw_sprite(1, &white, MIDDLE);
        kit.draw_sprite(2, &white, vec2(400.0, 180.0));
        draw_rectangle(0.0, 0.0, 10.0, 10.0, Color::new(0.0, 1.0, 0.0, 0.5));
    });
    assert_color(shot.at(320, 180), [255, 127, 127]);
    assert_color(shot.at(400, 180), [255; 3]);
    assert_color(shot.at(5, 5), [0, 127, 0]);
}

fn the_flash_is_seen_during_the_hit_stop() {
    for fps in [20.0, 60.0, 240.0] {
        let mut kit = Kit::new().unwrap();
        let hit = kit.define("hit", parallel((hit_stop(), hit_flash()))).unwrap();
        kit.play(hit, on(1));
        assert_eq!(kit.update(1.0 / fps), 0.0);
        let shot = frame(&mut kit, |kit| kit.draw_sprite(1, &square(40, BLACK), MIDDLE));
        assert_color(shot.at(320, 180), [(255.0 / fps / 0.06) as u8; 3]);
    }
}

fn a_squash_keeps_the_feet_on_the_floor() {
    let mut kit = holding(Space::PIXELS, squash().amount(-0.5));
    assert_eq!(red_square(&mut kit), Some(Rect::new(280.0, 170.0, 80.0, 20.0)));
    kit.set_pivot(1, (0.5, 1.0));
    assert_eq!(red_square(&mut kit), Some(Rect::new(280.0, 160.0, 80.0, 20.0)));
}

fn opacity_fades_and_blink_hides() {
    let white = square(40, WHITE);
    let faded =
        frame(&mut holding(Space::PIXELS, opacity()), |kit| kit.draw_sprite(1, &white, MIDDLE));
    assert_color(faded.at(320, 180), [64; 3]);
    let mut kit = holding(Space::PIXELS, blink());
    assert_eq!(red_square(&mut kit), None);
    kit.update(0.06);
    assert!(red_square(&mut kit).is_some());
}

fn the_camera_moves_the_world_and_not_the_hud() {
    let mut kit = holding(
        Space::PIXELS,
        parallel((animate("camera_position", (10.0, -5.0)), camera_zoom().scale(2.0))),
    );
    assert_eq!(red_square(&mut kit), Some(Rect::new(260.0, 150.0, 80.0, 80.0)));
    kit.begin();
    clear_background(BLACK);
    kit.end();
    draw_rectangle(4.0, 6.0, 10.0, 10.0, PURE_RED);
    assert_eq!(Shot::take().bounds(is_red), Some(Rect::new(4.0, 6.0, 10.0, 10.0)));
}

fn conversions_agree_with_the_pixels_under_any_camera() {
    let moves = (
        animate("camera_position", (12.0, 7.0)),
        camera_zoom().scale(1.3),
        camera_rotation().radians(0.3),
    );
    let mut kit = holding(Space::PIXELS, parallel(moves));
    let (point, target) = (vec2(30.0, -20.0), render_target(320, 180));
    let base =
        || Camera2D { zoom: vec2(2.0 / 320.0, 2.0 / 180.0), rotation: 10.0, ..Default::default() };
    for camera in [
        base(),
        Camera2D { viewport: Some((100, 20, 320, 180)), ..base() },
        Camera2D { render_target: Some(target.clone()), ..base() },
    ] {
        clear_background(BLACK);
        kit.begin_with(&camera);
        clear_background(BLACK);
        kit.draw_sprite(1, &square(8, PURE_RED), point);
        kit.end();
        if camera.render_target.is_some() {
            let whole_window =
                DrawTextureParams { dest_size: Some(MIDDLE * 2.0), ..Default::default() };
            draw_texture_ex(&target.texture, 0.0, 0.0, WHITE, whole_window);
        }
        let drawn = Shot::take().bounds(is_red).unwrap().center();
        assert!(
            kit.world_to_screen(point).distance(drawn) < 1.5,
            "{drawn} and {}",
            kit.world_to_screen(point)
        );
        assert!(kit.screen_to_world(drawn).distance(point) < 1.5);
    }
}

fn a_world_in_metres_with_y_up_looks_the_same() {
    let shot = |space: Space, position: Vec2| {
        let mut kit = holding(
            space,
            parallel((bounce().distance(30.0), rotation_punch(0.5), camera_rotation())),
        );
        let slime = kit.builtin_texture("slime");
        kit.set_pivot(1, (0.5, 1.0));
        frame(&mut kit, |kit| kit.draw_sprite(1, &slime, position))
    };
    let in_pixels = shot(Space::PIXELS, vec2(320.0, 264.0));
    let body = in_pixels.bounds(|[_, green, _]| green > 150).unwrap();
    assert!(
        body.center().x > 325.0 && body.center().y < 220.0,
        "it leans right and is lifted: {body:?}"
    );
    assert!(shot(Space::y_up(32.0), vec2(10.0, 3.0)).difference(&in_pixels) <= 3);
}

fn pixel_art_shakes_by_whole_source_pixels() {
    let mut kit = Kit::with_settings(Settings {
        space: Space { snap: true, ..Space::PIXELS },
        ..Default::default()
    })
    .unwrap();
    let shake = kit.define("shake", camera_shake().amplitude(3.0)).unwrap();
    // Four window pixels to each source pixel.
    let camera = Camera2D { zoom: 4.0 / MIDDLE, ..Default::default() };
    kit.play(shake, ());
    let offsets: Vec<Vec2> = std::iter::repeat_with(|| {
        kit.update(1.0 / 60.0);
        kit.begin_with(&camera);
        clear_background(BLACK);
        kit.draw_sprite(1, &square(4, PURE_RED), Vec2::ZERO);
        kit.end();
        Shot::take().bounds(is_red).unwrap().center() - MIDDLE
    })
    .take(12)
    .collect();
    assert!(offsets.iter().all(|offset| *offset % 4.0 == Vec2::ZERO), "{offsets:?}");
    assert!(offsets.iter().any(|offset| *offset != Vec2::ZERO));
    assert_eq!(offsets[11], Vec2::ZERO);
}

fn a_retired_target_is_drawn_until_its_cue_ends() {
    let mut kit = Kit::new().unwrap();
    let death = kit.define("death", sequence((bounce().duration(0.4), call("drop_loot")))).unwrap();
    red_square(&mut kit);
    kit.play(death, on(1));
    kit.retire(1);
    kit.update(0.1);
    assert_eq!(frame(&mut kit, |_| {}).bounds(is_red), Some(Rect::new(300.0, 152.0, 40.0, 40.0)));
    kit.update(0.2);
    kit.update(0.1);
    assert_eq!(frame(&mut kit, |_| {}).bounds(is_red), None);
    assert!(
        std::iter::from_fn(|| kit.next_event())
            .any(|event| event.is_call("drop_loot") && event.position == MIDDLE)
    );
}

fn flashing_sprites_keep_call_order_and_share_a_draw_call() {
    let mut kit = holding(Space::PIXELS, hit_flash());
    let red = square(40, PURE_RED);
    let shot = frame(&mut kit, |kit| {
        kit.draw_sprite(1, &red, MIDDLE);
        draw_rectangle(310.0, 100.0, 100.0, 200.0, Color::new(0.0, 0.0, 1.0, 1.0));
        kit.draw_sprite(2, &red, vec2(350.0, 180.0));
    });
    assert_eq!([305, 320, 335].map(|x| shot.at(x, 180)), [[255; 3], [0, 0, 255], [255, 0, 0]]);

    let draw_calls = crate::shot::count_draw_calls(|| {
        kit.begin();
        (0..200).for_each(|index| kit.draw_sprite(1 + index % 2, &red, MIDDLE));
        kit.end();
    });
    assert_eq!(draw_calls, 1);
}

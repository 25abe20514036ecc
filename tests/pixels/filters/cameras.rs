//! Filters under every kind of camera.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use super::*;
use crate::shot::square;

/// A frame through `camera`, with its render target, if any, stretched over the window.
fn through(kit: &mut Kit, camera: &Camera2D, draw: impl FnOnce(&mut Kit)) -> Shot {
    clear_background(BLACK);
    kit.begin_with(camera);
    clear_background(BLACK);
    draw(kit);
    kit.end();
    if let Some(target) = &camera.render_target {
        let whole = DrawTextureParams { dest_size: Some(MIDDLE * 2.0), ..Default::default() };
        draw_texture_ex(&target.texture, 0.0, 0.0, WHITE, whole);
    }
    Shot::take()
}

fn crisp_target() -> RenderTarget {
    let target = render_target(320, 180);
    target.texture.set_filter(FilterMode::Nearest);
    target
}

pub fn rings_and_lights_stay_on_their_world_position_under_any_camera() {
    let base = |zoom: f32| Camera2D {
        zoom: zoom / MIDDLE,
        target: vec2(20.0, 10.0),
        rotation: 25.0,
        ..Default::default()
    };
    let cameras = [
        (base(1.0), 1.0),
        (base(2.0), 2.0),
        (Camera2D { zoom: vec2(1.0, -1.0) / MIDDLE, ..base(1.0) }, 1.0),
        (Camera2D { viewport: Some((300, 20, 320, 180)), ..base(2.0) }, 1.0),
        (Camera2D { render_target: Some(crisp_target()), ..base(1.0) }, 1.0),
        (Camera2D { render_target: Some(render_target_msaa(640, 360)), ..base(1.0) }, 1.0),
        (Camera2D { render_target: Some(render_target(1280, 720)), ..base(1.0) }, 1.0),
    ];
    let (mut kit, point) = (Kit::new().unwrap(), vec2(-10.0, -15.0));
    let ground = |_: &mut Kit| {
        draw_rectangle(-900.0, -900.0, 1800.0, 1800.0, Color::new(0.4, 0.4, 0.4, 1.0))
    };
    for (camera, zoom) in &cameras {
        let ring = shockwave().speed(200.0).wavelength(20.0).brightness(2.0);
        for (effect, radius) in
            [(Node::from(ring), 49.5), (state(light().radius(50.0).intensity(50.0)).into(), 48.0)]
        {
            start(&mut kit, effect, at(point));
            kit.update(0.2);
            let bright = through(&mut kit, camera, ground).bounds(|[red, ..]| red > 110).unwrap();
            assert!(bright.center().distance(kit.world_to_screen(point)) < 1.5, "{bright:?}");
            assert!(bright.size().abs_diff_eq(Vec2::splat(2.0 * radius * zoom), 4.0), "{bright:?}");
        }
    }
}

pub fn a_marker_stays_top_left_through_any_number_of_passes() {
    let (mut kit, marker) = (Kit::new().unwrap(), vec2(40.0, 30.0));
    for render_target in [None, Some(crisp_target())] {
        let camera =
            Camera2D { zoom: MIDDLE.recip(), target: MIDDLE, render_target, ..Default::default() };
        for passes in 0..=3 {
            let ring = shockwave().speed(100.0).wavelength(8.0).amplitude(0.0).brightness(2.0);
            let idle = (1..passes).map(|_| Node::from(state(chromatic().separation(0.0))));
            let all: Vec<Node> =
                idle.chain((passes > 0).then(|| ring.into())).chain([delay(1.0).into()]).collect();
            start(&mut kit, parallel(all), at(marker));
            kit.update(0.2);
            let shot = through(&mut kit, &camera, |_| {
                clear_background(Color::new(0.0, 0.4, 0.0, 1.0));
                draw_rectangle(36.0, 26.0, 8.0, 8.0, PURE_RED);
            });
            assert_eq!(shot.bounds(is_red).map(|it| it.center()), Some(marker));
            assert_eq!(
                shot.bounds(|[_, green, _]| green > 120).map(|it| it.center()),
                (passes > 0).then_some(marker)
            );
        }
    }
}

pub fn filters_look_the_same_in_metres_with_y_up() {
    let shot = |space: Space, position: Vec2| {
        let mut kit = Kit::with_settings(Settings { space, ..Default::default() }).unwrap();
        let slime = kit.builtin_texture("slime");
        kit.place(1, position);
        let own = (outline().color(PURE_RED), glow(), glitch().seed(1u32));
        hold(
            &mut kit,
            parallel((parallel(own), implosion(), light().offset(vec2(0.0, -60.0)), letterbox())),
        );
        frame(&mut kit, DARKBLUE, |kit| kit.draw_sprite(1, &slime, position))
    };
    let in_pixels = shot(Space::PIXELS, vec2(320.0, 264.0));
    assert!(changes(&in_pixels, &shot(Space::y_up(32.0), vec2(10.0, 3.0))).len() < 10);
}

pub fn pixel_art_gets_an_outline_of_one_whole_pixel() {
    let mut kit =
        Kit::with_settings(Settings { space: Space::PIXEL_ART, ..Default::default() }).unwrap();
    let (slime, block) = (kit.builtin_texture("pixel_slime"), square(6, WHITE));
    let camera =
        Camera2D { zoom: 2.0 / MIDDLE, render_target: Some(crisp_target()), ..Default::default() };
    let draw = |kit: &mut Kit| kit.draw_sprite(1, &slime, vec2(0.3, 0.0));
    let body = through(&mut kit, &camera, draw).bounds(is_lit).unwrap();
    hold(&mut kit, outline().color(PURE_RED));
    let shot = through(&mut kit, &camera, draw);
    assert_eq!(
        shot.bounds(is_red),
        Some(Rect::new(body.x - 2.0, body.y - 2.0, body.w + 4.0, body.h + 4.0))
    );
    assert_eq!(shot.find(|[red, green, _]| green == 0 && red % 255 != 0).count(), 0);
    hold(&mut kit, chromatic());
    assert_eq!(
        through(&mut kit, &camera, |kit| kit.draw_sprite(1, &block, Vec2::ZERO))
            .bounds(is_red)
            .unwrap()
            .w,
        2.0
    );
}

pub fn each_half_of_a_split_screen_has_its_own_view_and_its_own_filters() {
    let mut kit = holding(parallel((letterbox().size(0.25), animate("position", (30.0, 0.0)))));
    clear_background(WHITE);
    for (view, x) in [(1, 0), (2, 320)] {
        kit.begin_view(
            view,
            &Camera2D {
                zoom: 2.0 / MIDDLE,
                viewport: Some((x, 0, 320, 180)),
                ..Default::default()
            },
        );
        draw_circle(0.0, 0.0, 5.0, PURE_RED);
        kit.end();
    }
    let shot = Shot::take();
    assert!(is_red(shot.at(130, 270)) && is_red(shot.at(480, 270)));
    assert_eq!(shot.bounds(|pixel| !is_lit(pixel)), Some(Rect::new(0.0, 180.0, 640.0, 180.0)));
    assert_eq!(shot.find(|pixel| !is_lit(pixel)).count(), 640 * 90);
}

//! Pixel tests of the draw list, filters and lights.

mod cameras;
mod costs;
mod hosts;
mod lights;
mod list;
mod screen;
mod styles;
pub mod window;

use feel_kit::prelude::*;
use macroquad::prelude::*;

use self::{cameras::*, costs::*, hosts::*, lights::*, list::*, screen::*, styles::*, window::*};
use crate::shot::Shot;

crate::tests![
    rings_and_lights_stay_on_their_world_position_under_any_camera,
    a_marker_stays_top_left_through_any_number_of_passes,
    filters_look_the_same_in_metres_with_y_up,
    pixel_art_gets_an_outline_of_one_whole_pixel,
    each_half_of_a_split_screen_has_its_own_view_and_its_own_filters,
    no_filter_makes_a_shader_or_a_target_and_the_game_keeps_24_materials,
    a_warm_frame_of_layers_lights_passes_and_a_batch_allocates_nothing,
    styled_sprites_allocate_only_macroquads_own_uniforms_once_a_batch,
    a_texture_that_has_lost_its_name_is_freed,
    styled_sprites_take_no_more_draw_calls_than_plain_ones,
    a_pass_on_a_sprite_follows_its_axes_and_spares_the_rest,
    the_games_own_shapes_take_a_pose_and_every_style,
    a_layers_filter_takes_its_effects_and_the_games_drawing_on_it,
    a_hud_sprite_takes_filters_after_the_world_has_ended,
    soft_particles_do_not_darken_through_offscreen_passes,
    a_light_brightens_surfaces_in_its_colour_within_its_radius,
    a_hundred_lights_are_one_draw_and_those_out_of_sight_are_none,
    walls_shadow_the_lights_that_ask_for_it,
    each_kind_of_warp_moves_the_background_in_its_own_way,
    every_built_in_image_draws,
    quads_blend_three_ways_in_one_draw,
    shapes_have_their_sizes_at_any_zoom,
    layers_go_under_among_and_over_the_sprites,
    flashes_fades_and_desaturation_mix_by_their_levels,
    a_letterbox_covers_its_share_of_the_top_and_bottom,
    a_vignette_darkens_by_the_distance_from_the_middle,
    chromatic_moves_red_left_and_blue_right,
    bloom_spills_from_bright_pixels_alone,
    pixelate_makes_blocks_of_one_colour,
    an_axis_blur_smears_along_its_axis_and_keeps_the_light,
    a_zoom_blur_streaks_along_the_line_from_its_centre,
    a_glitch_slides_whole_bands_and_changes_at_its_rate,
    an_implosion_pulls_in_and_darkens_within_its_radius,
    shockwaves_ring_their_own_places_at_their_own_radii,
    heat_haze_wavers_within_its_radius_and_moves_on,
    speed_lines_point_at_a_clear_centre,
    animate_and_filter_pulse_draw_each_filter_as_its_leaf_does,
    a_game_can_add_a_shader_of_its_own,
    an_outline_lies_outside_the_edge_and_past_the_quad,
    edges_take_nothing_from_atlas_neighbours_when_flipped_or_turned,
    a_glow_falls_off_outside_and_can_tint_the_inside,
    colorize_keeps_the_brightness_and_takes_the_hue,
    a_dissolve_eats_holes_with_a_bright_edge_until_no_pixel_is_left,
    an_outline_keeps_its_width_as_the_sprite_and_its_cue_change,
    each_sprite_has_its_own_style_even_past_the_table_of_styles,
    filters_follow_a_resized_window_and_its_targets_do_not_pile_up,
    filters_keep_their_logical_sizes_at_any_density,
    all_draws_on_a_driver_with_no_instancing,
];

const MIDDLE: Vec2 = vec2(320.0, 180.0);
const PURE_RED: Color = Color::new(1.0, 0.0, 0.0, 1.0);
const MID_GREY: Color = Color::new(0.5, 0.5, 0.5, 1.0);

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 200 && green < 60 && blue < 60
}

fn is_lit(pixel: [u8; 3]) -> bool {
    pixel != [0; 3]
}

/// Holds `effect` at full strength on the key 1, in place of all else.
fn hold(kit: &mut Kit, effect: impl Into<Node>) {
    start(kit, state(effect.into()), on(1));
}

/// Plays `effect` in place of all else.
fn start(kit: &mut Kit, effect: impl Into<Node>, trigger: feel::Trigger) {
    kit.stop_all();
    kit.set_mixing(feel::Mixing { limit_flashes: false, ..Default::default() }).unwrap();
    let cue = kit.define("trial", effect.into()).unwrap();
    kit.play(cue, trigger);
}

fn holding(effect: impl Into<Node>) -> Kit {
    let mut kit = Kit::new().unwrap();
    kit.place(1, MIDDLE);
    hold(&mut kit, effect);
    kit
}

fn frame(kit: &mut Kit, background: Color, draw: impl FnOnce(&mut Kit)) -> Shot {
    kit.begin();
    clear_background(background);
    draw(kit);
    kit.end();
    Shot::take()
}

/// Stripes both ways, in which any movement shows.
fn plaid(area: Rect) {
    draw_rectangle(area.x, area.y, area.w, area.h, BLACK);
    for at in (0..area.w.max(area.h) as usize).step_by(8).map(|at| at as f32) {
        draw_rectangle(area.x + at, area.y, 4.0, area.h, Color::new(0.8, 0.0, 0.0, 1.0));
        draw_rectangle(area.x, area.y + at, area.w, 4.0, Color::new(0.0, 0.8, 0.0, 0.5));
    }
}

fn plaid_frame(kit: &mut Kit) -> Shot {
    frame(kit, BLACK, |_| plaid(Rect::new(0.0, 0.0, 640.0, 360.0)))
}

/// The centres of the pixels in which two shots differ visibly.
fn changes(before: &Shot, after: &Shot) -> Vec<Vec2> {
    let differs = |(a, b): (&[u8; 3], &[u8; 3])| (0..3).any(|part| a[part].abs_diff(b[part]) > 8);
    let changed =
        before.pixels.iter().zip(&after.pixels).enumerate().filter(|(_, pair)| differs(*pair));
    changed
        .map(|(index, _)| vec2((index % before.width) as f32, (index / before.width) as f32) + 0.5)
        .collect()
}

/// The least and the greatest distance of `points` from `center`.
fn distances(points: &[Vec2], center: Vec2) -> (f32, f32) {
    assert!(points.len() > 50, "only {} pixels have changed", points.len());
    points
        .iter()
        .map(|point| point.distance(center))
        .fold((f32::MAX, 0.0), |(least, most), it| (least.min(it), it.max(most)))
}

//! Pixel tests of visuals.

mod shapes;
mod stage;
mod strips;
mod text;

use shapes::*;
use strips::*;
use text::*;

crate::tests![
    every_example_shows_and_then_leaves_the_stage_as_it_was,
    text_is_upright_and_its_outline_lies_outside_its_fill,
    a_damage_number_is_where_it_has_risen_to_and_fades,
    text_is_as_crisp_at_twenty_times_its_size,
    text_survives_the_growth_of_its_texture,
    pixel_art_numbers_are_whole_pixels_with_an_outline,
    a_ring_is_at_its_radius_with_spikes_on_its_axes,
    flight_lines_run_along_their_direction,
    a_slash_is_a_crescent_ahead_with_a_white_edge,
    a_motion_trail_lies_behind_its_owner_and_breaks_at_a_teleport,
    a_ribbon_lies_between_its_start_and_its_head,
    a_weapon_trail_follows_the_arc_and_not_the_chord,
    afterimages_are_tinted_upright_copies_behind_the_sprite,
    a_sprite_card_is_upright_and_a_growing_sprite_grows,
    streak_and_ring_cards_have_their_size_and_width,
    flash_and_pulse_cards_add_light_and_a_decal_card_covers,
    a_decal_lies_under_the_sprites_and_fades,
    a_clear_card_warps_only_what_is_within_it,
    an_animated_sprite_shows_its_cell_and_its_facing,
    pixel_art_strokes_stay_a_pixel_wide,
];

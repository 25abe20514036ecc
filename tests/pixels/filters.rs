//! Pixel tests of the draw list, filters and lights.

mod list;

use feel_kit::prelude::*;
use macroquad::prelude::*;

use self::list::*;
use crate::shot::Shot;

crate::tests![
    every_built_in_image_draws,
    quads_blend_three_ways_in_one_draw,
    shapes_have_their_sizes_at_any_zoom,
    layers_go_under_among_and_over_the_sprites,
];

const MIDDLE: Vec2 = vec2(320.0, 180.0);

fn frame(kit: &mut Kit, background: Color, draw: impl FnOnce(&mut Kit)) -> Shot {
    kit.begin();
    clear_background(background);
    draw(kit);
    kit.end();
    Shot::take()
}

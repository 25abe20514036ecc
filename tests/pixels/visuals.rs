//! Pixel tests of visuals.

mod strips;

use strips::*;

crate::tests![every_example_shows_and_then_leaves_the_stage_as_it_was];

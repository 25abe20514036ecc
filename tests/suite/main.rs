//! Tests that cross crates and need no window.

mod cues;
mod filters;
mod particles;
mod sound;
mod visuals;

//! Tests that cross crates and need no window.

mod catalogue;
mod cues;
mod filters;
mod particles;
mod sound;
mod spawns;
mod uptime;
mod visuals;

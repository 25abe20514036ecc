//! Tests that cross crates and need no window.

mod atlas;
mod catalogue;
mod cues;
mod filters;
mod holding;
mod particles;
mod scenarios;
mod sound;
mod spawns;
mod uptime;
mod visuals;

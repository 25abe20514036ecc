//! The manual's Rust, compiled among the parts of a game that it mentions. `build.rs` gathers it.

#![allow(unused, clippy::all, reason = "fragments show a call, and do nothing with its result")]

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use feel_kit::audio::kira::AudioManager;
use feel_kit::prelude::*;
use macroquad::prelude::*;

type Outcome = Result<(), Box<dyn std::error::Error>>;

const SLIME: u64 = 1;

struct Enemy {
    id: u64,
    position: Vec2,
}

struct World;

impl World {
    fn step(&mut self, seconds: f32) {}
}

struct Animator;

impl Animator {
    fn clip_name(&self) -> &str {
        "attack"
    }

    fn frame(&self) -> u32 {
        1
    }
}

fn draw_ground() {}
fn draw_hud() {}
fn draw_hills(kit: &mut Kit) {}

include!(concat!(env!("OUT_DIR"), "/snippets.rs"));

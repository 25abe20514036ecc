//! Coins on the floor, and the count of those picked up.

use feel_kit::feel::Rng;
use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::id::COUNTER;
use crate::level::Body;

/// How long a coin bounces before it can be picked up.
const LOOSE_SECONDS: f32 = 0.45;
const MAGNET_RADIUS: f32 = 130.0;

pub struct Coin {
    pub id: u64,
    pub body: Body,
    pub age: f32,
}

impl Coin {
    pub fn thrown(id: u64, from: Vec2, rng: &mut Rng) -> Self {
        let mut body = Body::new(from, Vec2::splat(18.0));
        body.velocity = vec2(rng.between(-220.0, 220.0), rng.between(-720.0, -420.0));
        Self { id, body, age: 0.0 }
    }

    /// Moves, and gives whether it has reached the hero.
    pub fn step(&mut self, hero: Vec2, dt: f32) -> bool {
        self.age += dt;
        let to_hero = hero - self.body.center;
        if self.age > LOOSE_SECONDS && to_hero.length() < MAGNET_RADIUS {
            self.body.velocity = to_hero.normalize_or_zero() * 520.0;
            self.body.slide(dt);
            return to_hero.length() < 24.0;
        }
        if let Some(speed) = self.body.fall(dt).filter(|speed| *speed > 120.0) {
            self.body.velocity *= 0.6;
            self.body.velocity.y = -0.5 * speed;
        } else if self.body.is_grounded {
            self.body.steer(0.0, 600.0 * dt);
        }
        false
    }
}

/// The total is the game's. Only the figure on show waits for coins to arrive.
#[derive(Default)]
pub struct Purse {
    pub total: u32,
    in_flight: u32,
}

impl Purse {
    pub fn collect(&mut self, kit: &mut Kit, position: Vec2) {
        self.total += 1;
        self.in_flight += u32::from(kit.play("coin_collect", at(position)).refusal().is_none());
    }

    pub fn coin_arrived(&mut self, kit: &mut Kit) {
        self.in_flight = self.in_flight.saturating_sub(1);
        kit.play("counter_bump", on(COUNTER));
    }

    /// Stops waiting for the coins in flight.
    pub fn catch_up(&mut self) {
        self.in_flight = 0;
    }

    pub fn shown(&self) -> u32 {
        self.total - self.in_flight
    }
}

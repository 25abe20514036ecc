//! Slimes, bats, and the king with his shocks.

use feel_kit::feel::Rng;
use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::hero::Swing;
use crate::level::{Body, SIZE, TILE};

const SHOCK_SPEED: f32 = 430.0;
/// How long a newcomer is harmless.
const ARRIVAL_SECONDS: f32 = 0.7;
/// How long a hop or a leap is telegraphed.
const CROUCH_SECONDS: f32 = 0.3;
const KING_CROUCH_SECONDS: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Slime,
    Bat,
    King,
    /// The wave that runs along the floor from the king's landing. It cannot be hit.
    Shock,
}

pub struct Traits {
    /// Its animation in the cue file.
    pub name: &'static str,
    pub size: Vec2,
    pub health: u32,
    pub coins: u32,
    /// The colour of its goo.
    pub tint: Color,
}

impl Kind {
    pub const fn traits(self) -> Traits {
        let (name, size, health, coins, tint) = match self {
            Self::Slime => ("slime", vec2(46.0, 40.0), 40, 4, 0x6fe05a),
            Self::Bat => ("bat", vec2(36.0, 30.0), 20, 3, 0xb07cff),
            Self::King => ("king", vec2(132.0, 120.0), 420, 30, 0xff4f9a),
            Self::Shock => ("shock", vec2(28.0, 36.0), 1, 0, 0xff4f9a),
        };
        Traits { name, size, health, coins, tint: Color::from_hex(tint) }
    }
}

pub struct Enemy {
    pub id: u64,
    pub kind: Kind,
    pub body: Body,
    pub health: u32,
    facing: f32,
    age: f32,
    /// Seconds until its next hop, or until a bat has recovered from a blow.
    wait: f32,
    leaps: u32,
}

/// What the king's landing sets off.
pub struct Slam {
    pub feet: Vec2,
    pub summons: bool,
}

impl Enemy {
    pub fn new(kit: &mut Kit, id: u64, kind: Kind, feet: Vec2, facing: f32) -> Self {
        let Traits { name, size, health, tint, .. } = kind.traits();
        let mut body = Body::new(feet - vec2(0.0, size.y / 2.0), size);
        body.stands_on_ledges = kind == Kind::Slime;
        kit.set_animation(id, name);
        kit.place(id, body.center);
        let arrival = match kind {
            Kind::Slime | Kind::Bat => "arrive",
            Kind::King => "king_arrive",
            Kind::Shock => "shock",
        };
        kit.play(arrival, on(id).direction((facing, 0.0)).param("tint", tint));
        Self { id, kind, body, health, facing, age: 0.0, wait: 1.0, leaps: 0 }
    }

    pub fn is_harmful(&self) -> bool {
        match self.kind {
            Kind::Slime | Kind::Bat => self.age > ARRIVAL_SECONDS,
            Kind::King => self.body.velocity.y > 0.0,
            Kind::Shock => true,
        }
    }

    pub fn step(&mut self, kit: &mut Kit, rng: &mut Rng, hero: Vec2, dt: f32) -> Option<Slam> {
        self.age += dt;
        let to_hero = hero - self.body.center;
        if self.body.is_grounded || self.kind == Kind::Bat {
            self.facing = to_hero.x.signum();
        }
        kit.set_facing(self.id, (self.facing, 0.0));
        match self.kind {
            Kind::Slime => self.hop(kit, rng, to_hero, dt),
            Kind::Bat => self.fly(to_hero, dt),
            Kind::King => return self.leap(kit, to_hero, dt),
            Kind::Shock => {
                self.body.center.x += self.facing * SHOCK_SPEED * dt;
                self.health = (TILE..SIZE.x - TILE).contains(&self.body.center.x).into();
            }
        }
        None
    }

    fn hop(&mut self, kit: &mut Kit, rng: &mut Rng, to_hero: Vec2, dt: f32) {
        if self.is_ready(kit, CROUCH_SECONDS, dt) {
            let rise = if to_hero.y < -80.0 && to_hero.x.abs() < 200.0 { 850.0 } else { 480.0 };
            self.body.velocity = vec2(self.facing * rng.between(170.0, 230.0), -rise);
            self.wait = rng.between(0.55, 1.0);
            kit.play("slime_hop", on(self.id));
        }
        if self.body.fall(dt).is_some() {
            kit.play("slime_land", on(self.id));
        }
    }

    fn fly(&mut self, to_hero: Vec2, dt: f32) {
        self.wait -= dt;
        let weave = vec2(0.0, 110.0 * (3.0 * self.age).sin());
        let chase = (to_hero - vec2(0.0, 24.0)).normalize_or_zero() * 130.0 + weave;
        let wanted = if self.wait > 0.0 { Vec2::ZERO } else { chase };
        self.body.velocity = wanted.lerp(self.body.velocity, (-4.0 * dt).exp());
        self.body.slide(dt);
    }

    fn leap(&mut self, kit: &mut Kit, to_hero: Vec2, dt: f32) -> Option<Slam> {
        if self.is_ready(kit, KING_CROUCH_SECONDS, dt) {
            // It is in the air for about a second, so it comes down where the hero was.
            self.body.velocity = vec2(to_hero.x.clamp(-520.0, 520.0), -1120.0);
            self.wait = if self.is_enraged() { 1.3 } else { 2.0 };
            self.leaps += 1;
            kit.play("king_leap", on(self.id));
        }
        kit.hold("king_crouch", self.id, self.is_crouching(KING_CROUCH_SECONDS));
        kit.hold("king_rage", self.id, self.is_enraged());
        self.body.fall(dt)?;
        self.body.velocity.x = 0.0;
        kit.place(self.id, self.body.center);
        kit.play("king_slam", on(self.id));
        let feet = self.body.center + vec2(0.0, self.body.half.y);
        Some(Slam { feet, summons: self.leaps % 3 == 2 })
    }

    /// Waits on the ground, crouching toward the end, and gives whether it is time to jump.
    fn is_ready(&mut self, kit: &mut Kit, crouch: f32, dt: f32) -> bool {
        if self.body.is_grounded {
            self.wait -= dt;
            self.body.steer(0.0, 1400.0 * dt);
        }
        kit.play_clip(self.id, if self.is_crouching(crouch) { "crouch" } else { "idle" });
        self.body.is_grounded && self.wait <= 0.0
    }

    fn is_crouching(&self, seconds: f32) -> bool {
        self.body.is_grounded && self.wait < seconds
    }

    fn is_enraged(&self) -> bool {
        self.health < self.kind.traits().health / 2
    }

    /// Takes a blow that travels the way of `side`.
    pub fn hit(&mut self, kit: &mut Kit, swing: &Swing, side: f32) {
        self.health = self.health.saturating_sub(swing.damage);
        if self.kind != Kind::King {
            let push = if swing.is_heavy { vec2(520.0, -420.0) } else { vec2(170.0, -110.0) };
            (self.body.velocity, self.wait) = (push * vec2(side, 1.0), 0.7);
        }
        let blow = on(self.id)
            .direction((side, 0.0))
            .value(swing.damage)
            .param("boss", self.kind == Kind::King)
            .param("critical", swing.is_heavy)
            .param("goo", self.kind.traits().tint);
        kit.play("enemy_hit", blow);
    }

    pub fn die(self, kit: &mut Kit) {
        let backward = on(self.id).direction((-self.facing, 0.0));
        let death = backward.param("goo", self.kind.traits().tint);
        match self.kind {
            Kind::Slime | Kind::Bat => _ = kit.play("enemy_death", death),
            Kind::King => _ = kit.play("king_death", death.size(1.15)),
            Kind::Shock => {}
        }
        // The kit goes on drawing it until its death has played out.
        kit.retire(self.id);
    }
}

//! The knight.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::id::{FIRST_HEART, HERO};
use crate::input::{Buffer, Input};
use crate::level::{Body, FLOOR, MIDDLE};

pub const HEARTS: u32 = 5;

const RUN_SPEED: f32 = 340.0;
const JUMP_SPEED: f32 = 860.0;
const DASH_SPEED: f32 = 980.0;
const DASH_SECONDS: f32 = 0.17;
const DASH_COOLDOWN: f32 = 0.5;
/// How long after running off a ledge a jump still works.
const COYOTE_SECONDS: f32 = 0.09;
/// How long after one swing has opened that the next continues the combo.
const COMBO_SECONDS: f32 = 0.45;
const SAFE_SECONDS: f32 = 1.2;

/// One blow of the combo. Its clip's frame events say when it strikes.
pub struct Swing {
    clip: &'static str,
    lunge: f32,
    pub damage: u32,
    pub is_heavy: bool,
}

const COMBO: [Swing; 3] = [
    Swing { clip: "slash_down", lunge: 200.0, damage: 10, is_heavy: false },
    Swing { clip: "slash_up", lunge: 240.0, damage: 12, is_heavy: false },
    Swing { clip: "cleave", lunge: 380.0, damage: 30, is_heavy: true },
];

pub struct Hero {
    pub body: Body,
    /// -1 or 1.
    pub facing: f32,
    pub hearts: u32,
    input: Input,
    jump: Buffer,
    dash: Buffer,
    attack: Buffer,
    swing: usize,
    /// Whether the swing has come far enough for the next to cut in.
    is_open: bool,
    since_open: f32,
    since_ground: f32,
    since_dash: f32,
    since_hurt: f32,
}

impl Hero {
    pub fn new(kit: &mut Kit) -> Self {
        let body = Body::new(vec2(MIDDLE, FLOOR - 32.0), vec2(30.0, 64.0));
        kit.set_animation(HERO, "knight");
        kit.teleport(HERO, body.center);
        Self {
            body,
            facing: 1.0,
            hearts: HEARTS,
            input: Input::default(),
            jump: Buffer::default(),
            dash: Buffer::default(),
            attack: Buffer::default(),
            swing: 0,
            is_open: true,
            since_open: f32::INFINITY,
            since_ground: 0.0,
            since_dash: f32::INFINITY,
            since_hurt: f32::INFINITY,
        }
    }

    /// Takes a frame's input, whether or not any game time passes in that frame.
    pub fn listen(&mut self, input: Input) {
        self.input = input;
        self.jump.note(input.jump);
        self.dash.note(input.dash);
        self.attack.note(input.attack);
    }

    pub fn step(&mut self, kit: &mut Kit, dt: f32) {
        let is_busy = kit.clip_frame(HERO).is_some_and(|frame| frame.locked);
        let is_free = (!is_busy || self.is_open) && !self.is_dashing();
        if is_free && self.input.run != 0.0 {
            self.facing = self.input.run.signum();
        }
        kit.set_facing(HERO, (self.facing, 0.0));
        let ahead = on(HERO).direction((self.facing, 0.0));

        if self.dash.take(self.since_dash > DASH_COOLDOWN, dt) {
            self.since_dash = 0.0;
            kit.unlock_clip(HERO);
            kit.play("dash", ahead);
        } else if self.jump.take(self.since_ground < COYOTE_SECONDS && !self.is_dashing(), dt) {
            (self.body.velocity.y, self.since_ground) = (-JUMP_SPEED, COYOTE_SECONDS);
            kit.play("jump", ahead);
        } else if self.attack.take(is_free, dt) {
            self.start_swing(kit);
        }
        self.travel(kit, is_busy, dt);

        self.since_ground = if self.body.is_grounded { 0.0 } else { self.since_ground + dt };
        self.since_open += dt;
        self.since_dash += dt;
        self.since_hurt += dt;
        kit.play_clip(HERO, self.clip());
    }

    fn start_swing(&mut self, kit: &mut Kit) {
        let continues = self.since_open < COMBO_SECONDS;
        self.swing = if continues { (self.swing + 1) % COMBO.len() } else { 0 };
        self.is_open = false;
        self.body.velocity.x = self.facing * self.swing().lunge;
        kit.play_clip_as(HERO, self.swing().clip, ClipMode::OneShot);
    }

    fn travel(&mut self, kit: &mut Kit, is_busy: bool, dt: f32) {
        if self.is_dashing() {
            self.body.velocity = vec2(self.facing * DASH_SPEED, 0.0);
            self.body.slide(dt);
            return;
        }
        let body = &mut self.body;
        body.velocity.x = body.velocity.x.clamp(-1.3 * RUN_SPEED, 1.3 * RUN_SPEED);
        match is_busy && body.is_grounded {
            true => body.steer(0.0, 1500.0 * dt),
            false => body.steer(self.input.run * RUN_SPEED, 3200.0 * dt),
        }
        if body.velocity.y < 0.0 && !self.input.rise {
            body.velocity.y *= (-9.0 * dt).exp();
        }
        if let Some(speed) = body.fall(dt).filter(|speed| *speed > 200.0) {
            kit.place(HERO, body.center);
            kit.play("land", on(HERO).intensity(speed / JUMP_SPEED));
        }
    }

    fn clip(&self) -> &'static str {
        match self.body.velocity {
            _ if self.is_dashing() => "dash",
            velocity if !self.body.is_grounded && velocity.y < 0.0 => "jump",
            _ if !self.body.is_grounded => "fall",
            velocity if velocity.x.abs() > 40.0 => "run",
            _ => "idle",
        }
    }

    pub fn swing(&self) -> &'static Swing {
        &COMBO[self.swing]
    }

    /// Lets the next swing cut in.
    pub fn open(&mut self) {
        (self.is_open, self.since_open) = (true, 0.0);
    }

    /// What the sword covers.
    pub fn reach(&self) -> Rect {
        let size = if self.swing().is_heavy { vec2(150.0, 130.0) } else { vec2(116.0, 110.0) };
        let ahead = vec2(self.facing * (size.x / 2.0 - 16.0), -18.0);
        Body::new(self.body.center + ahead, size).rect()
    }

    fn is_dashing(&self) -> bool {
        self.since_dash < DASH_SECONDS
    }

    /// Whether a hit a moment ago still keeps harm off.
    pub fn is_recovering(&self) -> bool {
        self.since_hurt < SAFE_SECONDS
    }

    /// Takes a hit from something at `x`, unless dashing or just hit.
    pub fn hurt(&mut self, kit: &mut Kit, x: f32) {
        if self.is_dashing() || self.is_recovering() {
            return;
        }
        let away = (self.body.center.x - x).signum();
        self.hearts -= 1;
        (self.since_hurt, self.is_open) = (0.0, false);
        self.body.velocity = vec2(away * 420.0, -480.0);
        kit.play_clip_as(HERO, "hurt", ClipMode::OneShot);
        kit.play("hero_hurt", on(HERO).direction((away, 0.0)));
        kit.play("heart_lost", on(FIRST_HEART + u64::from(self.hearts)));
    }
}

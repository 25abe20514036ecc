//! The rules: waves, blows, winning and losing.

use feel_kit::feel::Rng;
use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::coin::{Coin, Purse};
use crate::enemy::{Enemy, Kind, Slam};
use crate::hero::Hero;
use crate::id::{BANNER, BOSS_BAR, COUNTER, FIRST_BRAZIER, FIRST_SPAWNED, HERO};
use crate::input::Input;
use crate::level::{self, BRAZIERS, FLOOR, MIDDLE, SIZE, TILE};

/// The longest step of the physics, in seconds.
const LONGEST_STEP: f32 = 1.0 / 120.0;
const SECONDS_BETWEEN_WAVES: f32 = 1.6;

/// Each enemy's kind, its distance right of the middle, and its height.
pub const WAVES: [&[(Kind, f32, f32)]; 4] = {
    use Kind::*;
    [
        &[(Slime, 230.0, 0.0), (Slime, -330.0, 0.0), (Slime, 470.0, 0.0)],
        &[(Slime, -320.0, 128.0), (Slime, 320.0, 128.0), (Bat, -200.0, 300.0), (Bat, 420.0, 260.0)],
        &[
            (Slime, -480.0, 0.0),
            (Slime, -300.0, 128.0),
            (Slime, 300.0, 128.0),
            (Slime, 480.0, 0.0),
            (Bat, -380.0, 300.0),
            (Bat, 0.0, 340.0),
            (Bat, 380.0, 300.0),
        ],
        &[(King, 260.0, 520.0)],
    ]
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// The hero can move about. The first attack starts the waves.
    Title,
    /// The wave with this index is announced.
    Before(usize),
    Fight(usize),
    Won,
    Lost,
}

/// The whole state of the game.
pub struct Game {
    pub(crate) hero: Hero,
    pub(crate) enemies: Vec<Enemy>,
    pub(crate) coins: Vec<Coin>,
    pub(crate) purse: Purse,
    pub(crate) phase: Phase,
    /// Game seconds since the phase began.
    pub(crate) phase_time: f32,
    /// Where the camera looks, a little behind the hero's moves.
    pub(crate) focus: f32,
    rng: Rng,
    last_id: u64,
}

impl Game {
    /// Starts at the title. `kit` must have loaded [`CUES`](crate::CUES).
    pub fn new(kit: &mut Kit) -> Self {
        kit.clear_level();
        kit.set_collider(level::collider());
        kit.bind("counter", COUNTER);
        kit.bind("boss_bar", BOSS_BAR);
        Self {
            hero: Hero::new(kit),
            enemies: Vec::new(),
            coins: Vec::new(),
            purse: Purse::default(),
            phase: Phase::Title,
            phase_time: 0.0,
            focus: MIDDLE,
            rng: Rng::new(1),
            last_id: FIRST_SPAWNED,
        }
    }

    /// Starts with the wave of this index, whose enemies have at most `health`. The king's is 3.
    pub fn skip_to_wave(&mut self, kit: &mut Kit, wave: usize, health: u32) {
        self.enter(kit, Phase::Fight(wave));
        self.enemies.iter_mut().for_each(|enemy| enemy.health = enemy.health.min(health));
    }

    /// Moves on by a frame of `real_dt` seconds.
    pub fn update(&mut self, kit: &mut Kit, input: Input, real_dt: f32) {
        if input.switch_feel {
            kit.set_feel(!kit.is_enabled());
        }
        if input.restart && self.phase != Phase::Title {
            *self = Self::new(kit);
            self.enter(kit, Phase::Before(0));
        } else if input.attack && self.phase == Phase::Title {
            self.enter(kit, Phase::Before(0));
        }
        self.hero.listen(input);

        // Hit-stop and slow motion need nothing more than moving by what this gives.
        let dt = kit.update(real_dt);
        self.take_events(kit);
        let steps = (dt / LONGEST_STEP).ceil();
        for _ in 0..steps as u32 {
            self.step(kit, dt / steps);
        }
        self.hold_states(kit);
    }

    fn take_events(&mut self, kit: &mut Kit) {
        while let Some(event) = kit.next_frame_event() {
            if event.is("strike") {
                self.strike(kit);
            } else if event.is("open") {
                self.hero.open();
            }
        }
        while let Some(event) = kit.next_event() {
            if event.is_call("coin_arrived") {
                self.purse.coin_arrived(kit);
            }
        }
        if !kit.is_enabled() {
            self.purse.catch_up();
        }
    }

    fn hold_states(&self, kit: &mut Kit) {
        kit.hold("dusk", Target::WORLD, true);
        kit.hold("music", Target::WORLD, !matches!(self.phase, Phase::Title | Phase::Lost));
        kit.hold("defeat", Target::WORLD, self.phase == Phase::Lost);
        kit.hold("victory", HERO, self.phase == Phase::Won);
        kit.hold("low_health", HERO, self.hero.hearts == 1 && self.phase != Phase::Won);
        for (id, flame) in (FIRST_BRAZIER..).zip(BRAZIERS) {
            kit.place(id, flame);
            kit.hold("brazier", id, true);
        }
    }

    fn step(&mut self, kit: &mut Kit, dt: f32) {
        self.phase_time += dt;
        let hero = self.hero.body.center;
        self.focus += (hero.x - self.focus) * (1.0 - (-5.0 * dt).exp());
        if self.phase != Phase::Lost {
            self.hero.step(kit, dt);
            self.coins.retain_mut(|coin| {
                let is_collected = coin.step(hero, dt);
                if is_collected {
                    self.purse.collect(kit, coin.body.center);
                }
                !is_collected
            });
        }
        for index in 0..self.enemies.len() {
            let enemy = &mut self.enemies[index];
            let slam = enemy.step(kit, &mut self.rng, hero, dt);
            let touches = enemy.body.rect().overlaps(&self.hero.body.rect());
            if touches && enemy.is_harmful() && enemy.health > 0 && self.hero.hearts > 0 {
                self.hero.hurt(kit, enemy.body.center.x);
            } else if touches && enemy.kind == Kind::King {
                self.hero.body.steer((hero.x - enemy.body.center.x).signum() * 300.0, 6000.0 * dt);
            }
            if let Some(slam) = slam {
                self.follow_slam(kit, slam);
            }
        }
        self.bury_the_dead(kit);
        self.advance_phase(kit);
    }

    fn strike(&mut self, kit: &mut Kit) {
        let reach = self.hero.reach();
        for enemy in &mut self.enemies {
            if enemy.kind != Kind::Shock && enemy.body.rect().overlaps(&reach) {
                enemy.hit(kit, self.hero.swing(), self.hero.facing);
                // A blow that lands stops the lunge, and the king's bulk throws the knight back.
                let rebound = if enemy.kind == Kind::King { -230.0 } else { 60.0 };
                self.hero.body.velocity.x = rebound * self.hero.facing;
            }
        }
    }

    fn follow_slam(&mut self, kit: &mut Kit, Slam { feet, summons }: Slam) {
        let kind = if summons { Kind::Slime } else { Kind::Shock };
        for side in [-1.0, 1.0] {
            let x = (feet.x + 70.0 * side).clamp(2.0 * TILE, SIZE.x - 2.0 * TILE);
            self.spawn(kit, kind, feet.with_x(x), side);
        }
    }

    fn spawn(&mut self, kit: &mut Kit, kind: Kind, feet: Vec2, facing: f32) {
        self.last_id += 1;
        self.enemies.push(Enemy::new(kit, self.last_id, kind, feet, facing));
    }

    fn bury_the_dead(&mut self, kit: &mut Kit) {
        let has_king_fallen = self.king().is_some_and(|king| king.health == 0);
        for enemy in self.enemies.extract_if(.., |enemy| enemy.health == 0 || has_king_fallen) {
            for _ in 0..enemy.kind.traits().coins {
                self.last_id += 1;
                self.coins.push(Coin::thrown(self.last_id, enemy.body.center, &mut self.rng));
            }
            enemy.die(kit);
        }
    }

    pub(crate) fn king(&self) -> Option<&Enemy> {
        self.enemies.iter().find(|enemy| enemy.kind == Kind::King)
    }

    fn advance_phase(&mut self, kit: &mut Kit) {
        let next = match self.phase {
            Phase::Fight(_) if self.hero.hearts == 0 => Phase::Lost,
            Phase::Fight(_) if !self.enemies.is_empty() => return,
            Phase::Fight(wave) if wave + 1 == WAVES.len() => Phase::Won,
            Phase::Fight(wave) => Phase::Before(wave + 1),
            Phase::Before(wave) if self.phase_time > SECONDS_BETWEEN_WAVES => Phase::Fight(wave),
            _ => return,
        };
        self.enter(kit, next);
    }

    fn enter(&mut self, kit: &mut Kit, phase: Phase) {
        (self.phase, self.phase_time) = (phase, 0.0);
        match phase {
            Phase::Before(_) => _ = kit.play("announce", on(BANNER)),
            Phase::Fight(wave) => {
                for &(kind, x, height) in WAVES[wave] {
                    self.spawn(kit, kind, vec2(MIDDLE + x, FLOOR - height), -x.signum());
                }
            }
            Phase::Lost => {
                kit.play("hero_death", on(HERO));
                kit.play("verdict", on(BANNER));
                kit.retire(HERO);
            }
            Phase::Won => _ = kit.play("verdict", on(BANNER)),
            Phase::Title => {}
        }
    }
}

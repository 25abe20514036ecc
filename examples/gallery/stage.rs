//! The characters, their backdrop, and the playing of cues on them.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::shelf::Shelf;

/// A character's centre is at 0, so its feet are here.
const FLOOR: f32 = 32.0;

/// Characters in a line-up, and the pixels between them.
const LINE_UP: u64 = 5;
const SPACING: f32 = 104.0;

/// The key of the point that cues fly things to.
const GOAL: u64 = 100;

/// Seconds between the end of a cue and its replay.
const REST: f32 = 0.6;

/// Seconds for which a replay holds a cue that lasts until release.
const HOLD: f32 = 1.5;

pub struct Stage {
    pub intensity: f32,
    pub speed: f32,
    pub replays: bool,
    pub line_up: bool,
    pub light: bool,
    /// The part of the window that the panels leave free.
    pub area: Rect,
    direction: Vec2,
    /// Seconds until a replay lets go, unless a key or button does the holding.
    holding: Option<f32>,
    idle: f32,
    /// Game time as each character has lived it.
    ages: [f32; LINE_UP as usize],
    slime: Texture2D,
}

impl Stage {
    pub fn new(kit: &mut Kit) -> Self {
        kit.set_collider(feel_kit::feel_particles::FloorLine(FLOOR));
        Self {
            intensity: 1.0,
            speed: 1.0,
            replays: true,
            line_up: false,
            light: false,
            area: Rect::new(0.0, 0.0, screen_width(), screen_height()),
            direction: Vec2::X,
            holding: None,
            idle: 0.0,
            ages: [0.0; LINE_UP as usize],
            slime: kit.builtin_texture("slime"),
        }
    }

    /// Each character's key and centre.
    fn cast(&self) -> impl Iterator<Item = (u64, Vec2)> + use<> {
        let count = if self.line_up { LINE_UP } else { 1 };
        (0..count)
            .map(move |key| (key, vec2((key as f32 - (count - 1) as f32 / 2.0) * SPACING, 0.0)))
    }

    /// Plays the picked cue and holds it until [`let_go`](Self::let_go). `from` is where the blow comes from.
    pub fn press(&mut self, kit: &mut Kit, shelf: &Shelf, from: Option<Vec2>) {
        self.release(kit);
        self.direction =
            from.map_or(self.direction, |from| (-from).try_normalize().unwrap_or(Vec2::X));
        kit.place(GOAL, (150.0, -150.0));
        kit.bind("goal", GOAL);
        kit.bind_group("everyone", self.cast().map(|(key, _)| key));
        for (key, centre) in self.cast() {
            kit.place(key, centre);
            let trigger = on(key).direction(self.direction).intensity(self.intensity).value(42);
            kit.play(shelf.neighbour(key as isize), trigger);
        }
        (self.holding, self.idle) = (None, 0.0);
    }

    /// Plays the picked cue, and lets go of it after a while.
    pub fn tap(&mut self, kit: &mut Kit, shelf: &Shelf) {
        self.press(kit, shelf, None);
        self.holding = Some(HOLD);
    }

    /// Ends a [`press`](Self::press).
    pub fn let_go(&mut self, kit: &mut Kit) {
        if self.holding.is_none() {
            self.release(kit);
        }
    }

    /// Lets go of the cues that last until release. The others play out, sounds included.
    fn release(&mut self, kit: &mut Kit) {
        let held: Vec<Handle> = kit
            .playing()
            .filter(|handle| kit.duration(handle.cue()) == Some(f32::INFINITY))
            .collect();
        held.into_iter().for_each(|handle| kit.release(handle));
        self.holding = None;
    }

    pub fn update(&mut self, kit: &mut Kit, shelf: &Shelf, frame_time: f32) {
        let dt = frame_time.clamp(0.0, Kit::LONGEST_FRAME) * self.speed;
        kit.update(dt);
        while kit.next_event().is_some() {}
        for (key, age) in (0..).zip(&mut self.ages) {
            *age += kit.time().dt_of(key);
        }
        self.holding = self.holding.map(|left| left - dt);
        if self.holding.is_some_and(|left| left <= 0.0) {
            self.release(kit);
        }
        self.idle =
            if kit.counts().playing + kit.counts().springs == 0 { self.idle + dt } else { 0.0 };
        if self.replays && self.idle > REST {
            self.tap(kit, shelf);
        }
    }

    pub fn draw(&self, kit: &mut Kit) {
        let window = vec2(screen_width(), screen_height()).max(Vec2::ONE);
        let needed =
            vec2(if self.line_up { SPACING * LINE_UP as f32 + 20.0 } else { 400.0 }, 340.0);
        let zoom = (self.area.size() / needed).min_element().max(0.25);
        let offset = (self.area.center() / window * 2.0 - 1.0) * vec2(1.0, -1.0);
        kit.begin_with(&Camera2D {
            zoom: 2.0 * zoom / window,
            offset,
            target: vec2(0.0, -55.0),
            ..Default::default()
        });
        self.draw_backdrop(kit.time().elapsed() as f32);
        for (key, centre) in self.cast() {
            let pose = kit.pose(key);
            let shadow = 30.0 * pose.scale.x / (1.0 + pose.offset.y.abs() / 80.0);
            draw_ellipse(
                centre.x + pose.offset.x,
                FLOOR,
                shadow,
                shadow / 6.0,
                0.0,
                Color::new(0.0, 0.0, 0.0, 0.3),
            );
        }
        for (key, centre) in self.cast() {
            // It breathes on its own clock, which shows a freeze of this one target.
            let breath = 1.0 + 0.025 * (self.ages[key as usize] * 4.0).sin();
            let size = Some(vec2(64.0 / breath, 64.0 * breath));
            let params = SpriteParams { size, pivot: Some(vec2(0.5, 1.0)), ..Default::default() };
            kit.draw_sprite_ex(key, &self.slime, centre + vec2(0.0, FLOOR), params);
            kit.place(key, centre);
        }
        kit.end();
    }

    /// Where each character's name goes in the window.
    pub fn captions(&self, kit: &Kit, shelf: &Shelf) -> Vec<(Vec2, CueId)> {
        let caption = |(key, centre): (u64, Vec2)| {
            (kit.world_to_screen(centre + vec2(0.0, FLOOR + 24.0)), shelf.neighbour(key as isize))
        };
        self.cast().map(caption).collect()
    }

    /// Pillars that show the camera moving, and fireflies that show time passing.
    fn draw_backdrop(&self, game_time: f32) {
        let colors = if self.light {
            [0xdde6f0, 0xcfdae8, 0xb4c0d0, 0x98a6ba, 0xe08a1e]
        } else {
            [0x171a2b, 0x1e2338, 0x2a2f49, 0x434b72, 0xffd98a]
        };
        let [sky, pillar, ground, edge, firefly] = colors.map(Color::from_hex);
        clear_background(sky);
        for column in -16..16 {
            let (x, height) =
                (column as f32 * 64.0 + 10.0, 110.0 + 45.0 * (column as f32 * 2.4).sin());
            draw_rectangle(x, FLOOR - height, 44.0, height, pillar);
        }
        draw_rectangle(-2000.0, FLOOR, 4000.0, 2000.0, ground);
        draw_rectangle(-2000.0, FLOOR, 4000.0, 2.0, edge);
        for index in 0..12 {
            let (index, angle) = (index as f32, game_time * 1.8 + index as f32 * 2.4);
            let home = vec2((index - 5.5) * 52.0, -130.0 + 40.0 * (index * 1.7).sin());
            let at = home + vec2(22.0 * angle.cos(), 12.0 * (angle * 1.3).sin());
            draw_circle(at.x, at.y, 4.5, firefly.with_alpha(0.15));
            draw_circle(at.x, at.y, 1.6, firefly);
        }
    }
}

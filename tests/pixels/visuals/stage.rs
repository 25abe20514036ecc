//! One scene under several cameras and spaces, probed in authored pixels from its owner.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::shot::{HEIGHT, Shot, WIDTH};

pub const OWNER: u64 = 1;
pub const NOTHING: [u8; 3] = [0, 0, 0];
const WINDOW: Vec2 = vec2(WIDTH as f32, HEIGHT as f32);

pub struct Stage {
    pub kit: Kit,
    pub backdrop: Color,
    /// The size of the plays.
    pub size: f32,
    name: &'static str,
    camera: Camera2D,
    home: Vec2,
    shot: Option<Shot>,
}

impl Stage {
    fn new(name: &'static str, space: Space, home: Vec2, camera: Camera2D) -> Self {
        let mut kit = Kit::with_settings(Settings { space, ..Default::default() }).unwrap();
        kit.set_reporter(|line| panic!("{line}"));
        kit.place(OWNER, home);
        Self { kit, backdrop: BLACK, size: 1.0, name, camera, home, shot: None }
    }

    pub fn plain() -> Self {
        let camera = Camera2D { target: WINDOW / 2.0, zoom: 2.0 / WINDOW, ..Default::default() };
        Self::new("plain", Space::PIXELS, WINDOW / 2.0, camera)
    }

    /// A 320x180 render target, shown at twice its size.
    pub fn pixel_art() -> Self {
        let (home, target) = (vec2(160.0, 90.0), render_target(320, 180));
        target.texture.set_filter(FilterMode::Nearest);
        let camera = Camera2D {
            target: home,
            zoom: 1.0 / home,
            render_target: Some(target),
            ..Default::default()
        };
        Self::new("pixel art", Space::PIXEL_ART, home, camera)
    }

    /// Runs `test` plainly, under a moved, turned and zoomed camera, in metres with +y up, and in
    /// pixel art with plays large enough to probe.
    pub fn each(test: impl Fn(&mut Self)) {
        let turned = Camera2D {
            target: vec2(-880.0, 510.0),
            zoom: 2.8 / WINDOW,
            rotation: 30.0,
            ..Default::default()
        };
        let metres = Camera2D {
            target: vec2(3.0, 2.0),
            zoom: vec2(64.0, -64.0) / WINDOW,
            ..Default::default()
        };
        test(&mut Self::plain());
        test(&mut Self::new("turned", Space::PIXELS, vec2(-900.0, 500.0), turned));
        test(&mut Self::new("+y up", Space::y_up(32.0), vec2(3.5, 2.25), metres));
        test(&mut Self { size: 4.0, ..Self::pixel_art() });
    }

    pub fn world(&self, authored: impl Into<Vec2>) -> Vec2 {
        self.home + self.kit.space().offset(authored.into()) * self.size
    }

    /// Plays `effect` on an empty stage, in an authored direction.
    pub fn play(&mut self, effect: impl Into<Node>, direction: impl Into<Vec2>) {
        self.kit.stop_all();
        self.kit.clear_visuals();
        let cue = self.kit.define("cue", effect.into()).unwrap();
        let direction = self.kit.space().orient(direction.into());
        self.kit.play(cue, on(OWNER).direction(direction).size(self.size));
    }

    pub fn wait(&mut self, seconds: f32) {
        feel_kit::Player::update(&mut self.kit, seconds);
    }

    pub fn shoot(&mut self) -> &Shot {
        self.shoot_with(|_| {})
    }

    pub fn shoot_with(&mut self, draw: impl FnOnce(&mut Kit)) -> &Shot {
        self.kit.begin_with(&self.camera);
        clear_background(self.backdrop);
        draw(&mut self.kit);
        self.kit.end();
        if let Some(target) = &self.camera.render_target {
            clear_background(self.backdrop);
            let params = DrawTextureParams { dest_size: Some(WINDOW), ..Default::default() };
            draw_texture_ex(&target.texture, 0.0, 0.0, WHITE, params);
        }
        self.shot.insert(Shot::take())
    }

    /// The last shot's colour at an authored offset from where the owner began.
    pub fn at(&self, authored: impl Into<Vec2>) -> [u8; 3] {
        let pixel = self.kit.world_to_screen(self.world(authored));
        self.shot.as_ref().expect("nothing was shot").at(pixel.x as usize, pixel.y as usize)
    }

    #[track_caller]
    pub fn expect(&self, points: &[(f32, f32)], holds: impl Fn([u8; 3]) -> bool) {
        for point in points {
            assert!(holds(self.at(*point)), "{}: {point:?} is {:?}", self.name, self.at(*point));
        }
    }

    #[track_caller]
    pub fn expect_color(&self, points: &[(f32, f32)], color: [u8; 3]) {
        self.expect(points, |found| {
            found.iter().zip(color).all(|(found, part)| found.abs_diff(part) <= 12)
        });
    }
}

/// A texture with red at the top left, green at the top right, and blue below.
pub fn flag() -> Texture2D {
    let color = |index: usize| match (index % 40 < 20, index / 40 < 20) {
        (true, true) => [255, 0, 0, 255],
        (false, true) => [0, 255, 0, 255],
        _ => [0, 0, 255, 255],
    };
    let texture = Texture2D::from_rgba8(40, 40, &(0..1600).flat_map(color).collect::<Vec<_>>());
    texture.set_filter(FilterMode::Nearest);
    texture
}

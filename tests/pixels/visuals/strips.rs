//! The example cues as filmstrips. Keep them with `FEEL_SHOTS` to look at them.

use feel_kit::prelude::*;
use macroquad::prelude::*;

use crate::shot::{HEIGHT, Shot, WIDTH};

const EXAMPLES: &str = include_str!("../../../examples/cues/visuals.json");

/// The window is cut into two rows of three pictures, at these times.
const TIMES: [f32; 6] = [0.017, 0.05, 0.1, 0.167, 0.25, 0.45];
const CELL: Vec2 = vec2(WIDTH as f32 / 3.0, HEIGHT as f32 / 2.0);
const SLIME: u64 = 1;

struct Stage {
    kit: Kit,
    slime: Texture2D,
    backdrop: Color,
}

impl Stage {
    fn draw(&mut self, cell: usize) {
        let corner = vec2((cell % 3) as f32, (1 - cell / 3) as f32) * CELL;
        // Pixel art is shown at its true size, to be enlarged by whoever looks at it.
        let viewport = Some((corner.x as i32, corner.y as i32, 212, 178));
        let target = vec2(0.0, -24.0 * self.kit.space().unit());
        let camera =
            Camera2D { target, zoom: 2.0 / vec2(212.0, 178.0), viewport, ..Default::default() };
        self.kit.begin_with(&camera);
        draw_rectangle(-200.0, -200.0, 400.0, 400.0, self.backdrop);
        self.kit.draw_sprite(SLIME, &self.slime, Vec2::ZERO);
        self.kit.end();
    }

    fn strip(&mut self) -> Shot {
        clear_background(BLACK);
        let mut now = 0.0;
        for (cell, time) in TIMES.into_iter().enumerate() {
            while now + 0.005 < time {
                now += self.kit.update(1.0 / 60.0);
            }
            self.draw(cell);
        }
        Shot::take()
    }
}

pub fn every_example_shows_and_then_leaves_the_stage_as_it_was() {
    let stages = [
        (Space::PIXELS, "slime", 0x1c2030),
        (Space::PIXELS, "slime", 0xc8d4dc),
        (Space::PIXEL_ART, "pixel_slime", 0x1c2030),
    ];
    for (space, slime, backdrop) in stages {
        let mut kit = Kit::with_settings(Settings { space, ..Default::default() }).unwrap();
        kit.set_reporter(|line| panic!("{line}"));
        let cues = kit.load_str("visuals.json", EXAMPLES).unwrap();
        let slime = kit.builtin_texture(slime);
        kit.keep(SLIME);
        let mut stage = Stage { kit, slime, backdrop: Color::from_hex(backdrop) };
        let idle = stage.strip();
        for cue in cues {
            let name = stage.kit.cue_name(cue).to_owned();
            stage.kit.play(cue, on(SLIME));
            assert!(stage.strip() != idle, "{name} shows nothing");
            stage.kit.release_all();
            (0..14).for_each(|_| _ = stage.kit.update(0.25));
            assert_eq!(
                stage.kit.visual_counts().live() + stage.kit.visual_counts().decals.live,
                0,
                "{name}"
            );
        }
        assert!(stage.strip() == idle);
    }
}

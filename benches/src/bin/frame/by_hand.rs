//! The scene from `tween`, macroquad-particles, `draw_text_ex` and kira, written to be quick.
//!
//! Each kind of thing keeps one batch. Where the crates cannot match the cue, this does less: its
//! sparks are not streaks, its lights are glows laid on top, and its numbers do not avoid each other.

use std::collections::VecDeque;

use feel_benches::cues::DT;
use feel_benches::numbers::{Numbers, SIDES};
use feel_benches::sound::{Mixer, mixer, sound_data};
use feel_kit::feel::Rgba;
use feel_kit::render::art::{self, Picture};
use feel_kit::render::backend::texture_of;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad_particles::{BlendMode, ColorCurve, Curve, Emitter, EmitterConfig};
use tween::{Linear, QuadOut, Tweener};

use super::*;

const SIDE: f32 = 64.0;
const LONGEST_SPARK: f32 = 0.7;

/// The crate's cost for each death grows with an emitter's size, and each emitter is a draw call.
/// From 16 to 64 bursts to an emitter cost about the same, and 8 cost more.
const BURSTS_AN_EMITTER: usize = 32;

/// As many as the cue's sound may have.
const VOICES: usize = 4;

struct Reaction {
    squash: Tweener<f32, f32, QuadOut>,
    flash: Tweener<f32, f32, Linear>,
    shake: Tweener<f32, f32, Linear>,
}

pub struct ByHand {
    reactions: Vec<Option<Reaction>>,
    /// The slime, and beside it the same in white.
    sheet: Texture2D,
    numbers: Numbers,
    emitters: Vec<Emitter>,
    bursts: usize,
    lights: VecDeque<(Vec2, Tweener<f32, f32, QuadOut>)>,
    glow: Texture2D,
    additive: Material,
    mixer: Mixer,
    sound: StaticSoundData,
    voices: VecDeque<StaticSoundHandle>,
}

impl Effects for ByHand {
    fn new(enemies: usize) -> Self {
        let glow = texture_of(&Picture::paint(64, 64, false, |pixel| {
            Rgba([1.0, 1.0, 1.0, (1.0 - pixel.distance(Vec2::splat(32.0)) / 32.0).max(0.0).powi(2)])
        }));
        let live_bursts = (2.0 * enemies as f32 * LONGEST_SPARK) as usize;
        let emitters = (0..live_bursts / BURSTS_AN_EMITTER).map(|_| Emitter::new(sparks(&glow)));
        Self {
            reactions: (0..enemies).map(|_| None).collect(),
            sheet: slime_sheet(),
            numbers: Numbers::default(),
            emitters: emitters.collect(),
            bursts: 0,
            lights: VecDeque::new(),
            glow,
            additive: additive(),
            mixer: mixer(128),
            sound: sound_data("hit"),
            voices: VecDeque::new(),
        }
    }

    fn frame(&mut self, field: &Field, samples: &mut [[f32; 2]]) {
        self.numbers.update();
        // The margin is for the rounding in a sum of steps.
        while self.lights.front().is_some_and(|(_, it)| it.current_time + DT > it.duration + 1e-4) {
            self.lights.pop_front();
        }
        field.hits().for_each(|hit| self.start(&hit, field.enemies[hit.enemy]));
        // One sound stands for all of a frame's hits.
        if self.voices.len() == VOICES {
            self.voices.pop_front().unwrap().stop(Default::default());
        }
        self.voices.push_back(self.mixer.play(self.sound.clone()).unwrap());

        set_camera(&field.camera);
        clear_background(GROUND);
        self.draw_enemies(&field.enemies);
        self.emitters.iter_mut().for_each(|emitter| emitter.draw(Vec2::ZERO));
        self.draw_lights();
        self.numbers.draw(&SIDES);
        set_default_camera();
        self.mixer.backend_mut().render(samples);
    }
}

impl ByHand {
    /// The live numbers and lights.
    pub fn live(&self) -> [usize; 2] {
        [self.numbers.live(), self.lights.len()]
    }

    fn start(&mut self, hit: &Hit, position: Vec2) {
        self.reactions[hit.enemy] = Some(Reaction {
            squash: Tweener::quad_out(1.25, 1.0, 0.18),
            flash: Tweener::linear(1.0, 0.0, 0.12),
            shake: Tweener::linear(4.0, 0.0, 0.16),
        });
        self.numbers.add(hit.damage, position - vec2(0.0, 16.0));
        self.lights.push_back((position, Tweener::quad_out(0.8, 0.0, 0.1)));
        let turn = self.bursts / BURSTS_AN_EMITTER % self.emitters.len();
        self.emitters[turn].config.initial_direction = hit.direction;
        self.emitters[turn].emit(position, SPARKS);
        self.bursts += 1;
    }

    fn draw_enemies(&mut self, positions: &[Vec2]) {
        let draw = |cell: f32, center: Vec2, size: Vec2, alpha: f32| {
            let source = Some(Rect::new(cell * SIDE, 0.0, SIDE, SIDE));
            let params = DrawTextureParams { source, dest_size: Some(size), ..Default::default() };
            let corner = center - size / 2.0;
            draw_texture_ex(&self.sheet, corner.x, corner.y, WHITE.with_alpha(alpha), params);
        };
        for (reaction, position) in self.reactions.iter_mut().zip(positions) {
            reaction.take_if(|reaction| reaction.squash.is_finished());
            let Some(Reaction { squash, flash, shake }) = reaction else {
                draw(0.0, *position, Vec2::splat(SIDE), 1.0);
                continue;
            };
            let (stretch, flash) = (squash.move_by(DT), flash.move_by(DT));
            let jolt = vec2(rand::gen_range(-1.0, 1.0), rand::gen_range(-1.0, 1.0));
            let center = *position + jolt * shake.move_by(DT);
            let size = vec2(SIDE / stretch, SIDE * stretch);
            draw(0.0, center, size, 1.0);
            if flash > 0.0 {
                draw(1.0, center, size, flash);
            }
        }
    }

    fn draw_lights(&mut self) {
        gl_use_material(&self.additive);
        for (position, fade) in &mut self.lights {
            let (corner, color) =
                (*position - LIGHT_RADIUS, LIGHT_COLOR.with_alpha(fade.move_by(DT)));
            let dest_size = Some(Vec2::splat(2.0 * LIGHT_RADIUS));
            let params = DrawTextureParams { dest_size, ..Default::default() };
            draw_texture_ex(&self.glow, corner.x, corner.y, color, params);
        }
        gl_use_default_material();
    }
}

/// As near to the `spark` kind as the crate goes.
fn sparks(texture: &Texture2D) -> EmitterConfig {
    let [start, mid, end] = [0xfff6c8, 0xffb84c, 0xff6018].map(Color::from_hex);
    EmitterConfig {
        emitting: false,
        lifetime: LONGEST_SPARK,
        lifetime_randomness: 4.0 / 7.0,
        initial_direction_spread: 1.6,
        initial_velocity: 520.0,
        initial_velocity_randomness: 0.65,
        linear_accel: -1.5,
        gravity: vec2(0.0, 700.0),
        size: 10.0,
        size_randomness: 0.45,
        size_curve: Some(Curve { points: vec![(0.0, 1.0), (1.0, 0.65)], ..Default::default() }),
        colors_curve: ColorCurve { start, mid, end: end.with_alpha(0.0) },
        blend_mode: BlendMode::Additive,
        texture: Some(texture.clone()),
        ..Default::default()
    }
}

fn slime_sheet() -> Texture2D {
    let slime = art::builtin("slime").unwrap();
    let whiten = |pixel: &[u8]| [255, 255, 255, pixel[3]];
    let rows = slime.bytes.chunks(4 * SIDE as usize);
    let bytes = rows.flat_map(|row| row.iter().copied().chain(row.chunks(4).flat_map(whiten)));
    Texture2D::from_rgba8(2 * slime.width, slime.height, &Vec::from_iter(bytes))
}

fn additive() -> Material {
    let vertex = "#version 100
        attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
        uniform mat4 Model; uniform mat4 Projection;
        varying mediump vec2 uv; varying lowp vec4 tint;
        void main() { gl_Position = Projection * Model * vec4(position, 1.0); uv = texcoord; tint = color0 / 255.0; }";
    let fragment = "#version 100
        uniform sampler2D Texture; varying mediump vec2 uv; varying lowp vec4 tint;
        void main() { gl_FragColor = tint * texture2D(Texture, uv); }";
    let alpha = BlendFactor::Value(BlendValue::SourceAlpha);
    let color_blend = Some(BlendState::new(Equation::Add, alpha, BlendFactor::One));
    let pipeline_params = PipelineParams { color_blend, ..Default::default() };
    let params = MaterialParams { pipeline_params, ..Default::default() };
    load_material(ShaderSource::Glsl { vertex, fragment }, params).unwrap()
}

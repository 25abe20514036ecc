//! A frame, from its camera to its last layer.

use feel::{Error, Player, Problem, Slot, Target};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

use super::SpriteParams;
use super::geometry::GeometryRenderer;
use super::gpu::{Gpu, GpuCounts, Surface};
use super::layers::Progress;
use super::textures::Textures;
use crate::draw::{Canvas, DrawList, Image, LastSprite, Layer};
use crate::flash_of;

/// Where drawing goes now, and the means to put batches there.
pub(super) struct Stage {
    pub gpu: Gpu,
    pub surface: Surface,
    pub textures: Textures,
    pub geometry: GeometryRenderer,
}

/// Draws sprites, layers, lights and filters. It needs a window, and one of macroquad's materials.
pub struct Painter {
    pub(super) stage: Stage,
    pub(super) list: DrawList,
    pub(super) progress: Progress,
    /// The whole of the camera's target, in the window's pixels.
    pub(super) hud: Surface,
    material: Material,
    material_is_on: bool,
    quad: Mesh,
}

impl Painter {
    /// Compiles every shader.
    pub fn new() -> Result<Self, Error> {
        let mut gpu = Gpu::new()?;
        let over = BlendState::new(
            Equation::Add,
            BlendFactor::Value(BlendValue::SourceAlpha),
            BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        );
        let shader = ShaderSource::Glsl {
            vertex: include_str!("shaders/sprite.vert"),
            fragment: include_str!("shaders/sprite.frag"),
        };
        let pipeline_params = PipelineParams { color_blend: Some(over), ..Default::default() };
        let material =
            load_material(shader, MaterialParams { pipeline_params, ..Default::default() })
                .map_err(|error| {
                    Problem::new(format!("the sprite shader did not compile: {error}"))
                })?;
        let vertices = vec![Vertex::new2(Vec3::ZERO, Vec2::ZERO, WHITE); 4];
        let quad = Mesh { vertices, indices: vec![0, 1, 2, 0, 2, 3], texture: None };
        let surface = Surface::of(&Camera2D::default());
        let stage = Stage {
            geometry: GeometryRenderer::new(&mut gpu)?,
            textures: Textures::new(),
            gpu,
            surface,
        };
        Ok(Self {
            stage,
            list: DrawList::default(),
            progress: Progress::default(),
            hud: surface,
            material,
            material_is_on: false,
            quad,
        })
    }

    /// What it has asked of the GPU so far.
    pub fn counts(&self) -> GpuCounts {
        self.stage.gpu.counts
    }

    /// One of the game's textures as an image, which is kept for as long as the painter is.
    pub fn keep_texture(&mut self, canvas: &mut Canvas, texture: &Texture2D) -> Image {
        self.stage.textures.keep(canvas, texture)
    }

    /// Sets `camera`, and gathers what the player's pools show.
    pub fn begin_frame(&mut self, player: &mut Player, camera: &Camera2D) {
        set_camera(camera);
        self.stage.surface = Surface::of(camera);
        let window =
            super::screen_camera(vec2(screen_width(), screen_height()), &feel::Space::PIXELS);
        self.hud = Surface::of(&Camera2D { render_target: camera.render_target.clone(), ..window });
        if self.stage.textures.age() {
            self.list.retain_textures(|id| self.stage.textures.has(id));
        }
        self.list.fill(player);
        self.stage.textures.upload(Canvas::of(player));
        self.progress.begin_frame();
    }

    /// Draws a sprite with its pivot at `position`. A target with no `slot` has a neutral pose.
    pub fn draw_sprite(
        &mut self,
        player: &mut Player,
        slot: Option<Slot>,
        texture: &Texture2D,
        position: Vec2,
        params: &SpriteParams,
    ) {
        let known = self.stage.textures.identify(Canvas::of(player), texture);
        let sprite =
            params.resolve(player, slot.map_or(Target::WORLD, Target::from), known, position);
        if let Some(slot) = slot {
            Canvas::of(player).record_sprite(slot, sprite);
        }
        self.draw_resolved(player, slot, texture, &sprite);
    }

    fn draw_resolved(
        &mut self,
        player: &Player,
        slot: Option<Slot>,
        texture: &Texture2D,
        sprite: &LastSprite,
    ) {
        if self.progress.waiting {
            self.draw_before_sprite(player, slot, sprite.placement.position.y);
        }
        let target = slot.map_or(Target::WORLD, Target::from);
        let (pose, space) = (player.pose(target), player.space());
        if !pose.visible {
            return;
        }
        let flash = Vec4::from(flash_of(player, target));
        let tint = Color::from(sprite.color.0);
        let color = Color { a: (tint.a * pose.opacity).min(1.0), ..tint }.into();
        let [from, to] = sprite.uv;
        let uvs = [from, vec2(to.x, from.y), to, vec2(from.x, to.y)];
        for ((vertex, corner), uv) in
            self.quad.vertices.iter_mut().zip(sprite.placement.corners(&pose, &space)).zip(uvs)
        {
            *vertex = Vertex { position: corner.extend(0.0), uv, color, normal: flash };
        }
        if flash.w > 0.0 {
            gl_use_material(&self.material);
            self.material_is_on = true;
        }
        self.quad.texture = Some(texture.weak_clone());
        draw_mesh(&self.quad);
    }

    /// Draws each retired target as it was last drawn.
    pub fn draw_retired(&mut self, player: &Player) {
        for slot in player.retiring() {
            let Some(mut sprite) =
                player.service::<Canvas>().and_then(|canvas| canvas.last_sprite(slot)).copied()
            else {
                continue;
            };
            sprite.placement.position = player.position(slot).unwrap_or_default();
            if let Some(texture) = self.stage.textures.get(sprite.texture).map(|(it, _)| it.clone())
            {
                self.draw_resolved(player, Some(slot), &texture, &sprite);
            }
        }
    }

    /// Draws the layers that are left, and puts macroquad's default material and camera back.
    pub fn end_frame(&mut self, player: &mut Player) {
        self.draw_world_layers(player);
        self.draw_if_left(player, Layer::TEXT);
        self.draw_if_left(player, Layer::HUD);
        self.progress.waiting = false;
        if std::mem::take(&mut self.material_is_on) {
            gl_use_default_material();
        }
        set_default_camera();
    }
}

impl Drop for Painter {
    fn drop(&mut self) {
        // macroquad panics if a material goes while draws that use it are queued. This flushes them.
        if !std::thread::panicking() {
            gl_use_default_material();
            set_default_camera();
        }
    }
}

//! Sprites, drawn through macroquad's batcher so that they keep their order with the game's draws.

use feel::{Error, Player, Problem, Slot, Target};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

use crate::art::Picture;
use crate::{Placement, flash_of};

/// How to draw a sprite, beyond its texture and position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteParams {
    /// The part of the texture to draw, in its pixels. The default is all of it.
    pub source: Option<Rect>,
    /// Width and height in world units. The default is the source's own.
    pub size: Option<Vec2>,
    /// Radians from +x toward +y.
    pub rotation: f32,
    /// Mirrors the picture and its pivot left to right.
    pub flip_x: bool,
    /// Mirrors the picture and its pivot top to bottom.
    pub flip_y: bool,
    /// Multiplies the texture.
    pub color: Color,
    /// The point of the picture that goes at the position. The default is the target's pivot.
    pub pivot: Option<Vec2>,
}

impl Default for SpriteParams {
    fn default() -> Self {
        Self {
            source: None,
            size: None,
            rotation: 0.0,
            flip_x: false,
            flip_y: false,
            color: WHITE,
            pivot: None,
        }
    }
}

/// What a target was last drawn as.
struct LastSprite {
    slot: Slot,
    texture: Texture2D,
    texture_size: Vec2,
    params: SpriteParams,
}

/// Draws sprites with their poses and flashes. It needs a window, and one of macroquad's materials.
pub struct Painter {
    material: Material,
    /// macroquad ends a batch at each change of material, so ours stays on once a flash needs it.
    /// It draws everything else as the default one does.
    material_is_on: bool,
    quad: Mesh,
    /// By the index of each target's slot.
    last_sprites: Vec<Option<LastSprite>>,
    sweep_from: usize,
}

impl Painter {
    /// Compiles the sprite shader.
    pub fn new() -> Result<Self, Error> {
        let over = BlendState::new(
            Equation::Add,
            BlendFactor::Value(BlendValue::SourceAlpha),
            BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        );
        #[cfg(target_vendor = "apple")]
        if macroquad::miniquad::window::apple_gfx_api()
            == macroquad::miniquad::conf::AppleGfxApi::Metal
        {
            return Err(Problem::new(
                "feel draws with OpenGL; leave `apple_gfx_api` at its default",
            )
            .into());
        }
        let shader = ShaderSource::Glsl {
            vertex: include_str!("sprite.vert"),
            fragment: include_str!("sprite.frag"),
        };
        let pipeline_params = PipelineParams { color_blend: Some(over), ..Default::default() };
        let material =
            load_material(shader, MaterialParams { pipeline_params, ..Default::default() })
                .map_err(|error| {
                    Problem::new(format!("the sprite shader did not compile: {error}"))
                })?;
        let vertices = vec![Vertex::new2(Vec3::ZERO, Vec2::ZERO, WHITE); 4];
        let quad = Mesh { vertices, indices: vec![0, 1, 2, 0, 2, 3], texture: None };
        Ok(Self { material, material_is_on: false, quad, last_sprites: Vec::new(), sweep_from: 0 })
    }

    /// Draws a sprite with its pivot at `position`. A target with no `slot` has a neutral pose.
    pub fn draw_sprite(
        &mut self,
        player: &Player,
        slot: Option<Slot>,
        texture: &Texture2D,
        position: Vec2,
        params: &SpriteParams,
    ) {
        let texture_size =
            slot.map_or_else(|| texture.size(), |slot| self.remember(slot, texture, params));
        // The world's own pose is always neutral.
        let target = slot.map_or(Target::WORLD, Target::from);
        let (pose, space) = (player.pose(target), player.space());
        if !pose.visible {
            return;
        }
        let source = params.source.unwrap_or(Rect::new(0.0, 0.0, texture_size.x, texture_size.y));
        let flips = BVec2::new(params.flip_x, params.flip_y);
        let mirrored = |share: Vec2| Vec2::select(flips, 1.0 - share, share);
        let placement = Placement {
            position,
            size: params.size.unwrap_or(source.size() * space.units_per_pixel),
            pivot: mirrored(params.pivot.unwrap_or_else(|| player.pivot(target))),
            rotation: params.rotation,
        };
        let flash = Vec4::from(flash_of(player, target));
        let color = Color { a: (params.color.a * pose.opacity).min(1.0), ..params.color }.into();
        let shares = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        for ((vertex, corner), share) in
            self.quad.vertices.iter_mut().zip(placement.corners(&pose, &space)).zip(shares)
        {
            let uv = (source.point() + mirrored(share) * source.size()) / texture_size;
            *vertex = Vertex { position: corner.extend(0.0), uv, color, normal: flash };
        }
        if flash.w > 0.0 {
            gl_use_material(&self.material);
            self.material_is_on = true;
        }
        self.quad.texture = Some(texture.weak_clone());
        draw_mesh(&self.quad);
    }

    /// Keeps the sprite for when its target retires, and gives the texture's size.
    fn remember(&mut self, slot: Slot, texture: &Texture2D, params: &SpriteParams) -> Vec2 {
        if self.last_sprites.len() <= slot.index() {
            self.last_sprites.resize_with(slot.index() + 1, || None);
        }
        match &mut self.last_sprites[slot.index()] {
            Some(last) if last.texture == *texture => {
                (last.slot, last.params) = (slot, *params);
                last.texture_size
            }
            other => {
                other
                    .insert(LastSprite {
                        slot,
                        texture: texture.clone(),
                        texture_size: texture.size(),
                        params: *params,
                    })
                    .texture_size
            }
        }
    }

    /// Draws each retired target as it was last drawn.
    pub fn draw_retired(&mut self, player: &Player) {
        for slot in player.retiring() {
            let last = self.last_sprites.get(slot.index()).and_then(Option::as_ref);
            if let Some(last) = last.filter(|last| last.slot == slot) {
                let (texture, params) = (last.texture.clone(), last.params);
                self.draw_sprite(
                    player,
                    Some(slot),
                    &texture,
                    player.position(slot).unwrap_or_default(),
                    &params,
                );
            }
        }
    }

    /// Puts the default material back, and lets go of a few textures whose targets are gone.
    pub fn end_frame(&mut self, player: &Player) {
        if std::mem::take(&mut self.material_is_on) {
            gl_use_default_material();
        }
        for _ in 0..self.last_sprites.len().min(64) {
            self.sweep_from = (self.sweep_from + 1) % self.last_sprites.len();
            self.last_sprites[self.sweep_from].take_if(|last| !player.has_target(last.slot));
        }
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

/// Uploads a picture.
pub fn texture_of(picture: &Picture) -> Texture2D {
    let texture = Texture2D::from_rgba8(picture.width, picture.height, &picture.bytes);
    texture.set_filter(if picture.crisp { FilterMode::Nearest } else { FilterMode::Linear });
    texture
}

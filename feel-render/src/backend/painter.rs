//! A frame, from its camera to its last layer.

use feel::{Error, Player, Pose, Slot, Target};
use macroquad::prelude::*;

use super::SpriteParams;
use super::geometry::GeometryRenderer;
use super::gpu::{Gpu, GpuCounts, Surface, window_sizes};
use super::hosts::Body;
use super::layers::Progress;
use super::lighting::Lighting;
use super::passes::{Job, Programs};
use super::sprites::{Corners, Dress, Measures, SpriteRenderer};
use super::targets::{Sheet, Targets};
use super::textures::Textures;
use crate::Placement;
use crate::draw::{Canvas, DrawList, Image, LastSprite, Layer, TextureId, bytes_of};
use crate::filters::{Pass, Shader, Style, watch_layers};

/// Filling a list of this size pushes what the update left out of the processor's nearer caches.
const CROWDING_BYTES: usize = 128 << 10;

/// Where drawing goes now, and the means to put things there.
pub(super) struct Stage {
    pub gpu: Gpu,
    pub surface: Surface,
    /// The camera's render target, if it has one.
    pub scene: Option<Sheet>,
    /// How many hosts' offscreen drawing is under way.
    pub depth: usize,
    pub is_in_frame: bool,
    pub textures: Textures,
    pub targets: Targets,
    pub geometry: GeometryRenderer,
    pub sprites: SpriteRenderer,
    pub programs: Programs,
}

/// Draws sprites, layers, lights and filters. It needs a window, and two of macroquad's materials.
///
/// It keeps the textures and styles of one player, so another player needs another painter.
pub struct Painter {
    pub(super) stage: Stage,
    pub(super) list: DrawList,
    pub(super) progress: Progress,
    /// The passes of the hosts that are being drawn, the innermost last.
    pub(super) passes: Vec<Pass>,
    pub(super) lighting: Lighting,
    /// Where the world's layers go.
    pub(super) world: Surface,
    /// Where the HUD's layer goes, in the window's pixels.
    pub(super) hud: Surface,
}

impl Painter {
    /// Compiles every shader, and makes every render target.
    pub fn new() -> Result<Self, Error> {
        let mut gpu = Gpu::new()?;
        let surface = window_surface();
        let lighting = Lighting::new(&mut gpu)?;
        let stage = Stage {
            geometry: GeometryRenderer::new(&mut gpu)?,
            sprites: SpriteRenderer::new(&mut gpu)?,
            programs: Programs::new(&mut gpu)?,
            targets: Targets::new(surface.whole, Vec2::ONE, &mut gpu.counts),
            textures: Textures::new(),
            gpu,
            surface,
            scene: None,
            depth: 0,
            is_in_frame: false,
        };
        let (list, progress, passes) =
            (DrawList::default(), Progress::default(), Vec::with_capacity(64));
        Ok(Self { stage, list, progress, passes, lighting, world: surface, hud: surface })
    }

    /// What it has asked of the GPU so far.
    pub fn counts(&self) -> GpuCounts {
        self.stage.gpu.counts
    }

    /// One of the game's textures as an image, which is kept until it is [let go of](Self::let_go_of).
    pub fn keep_texture(&mut self, canvas: &mut Canvas, texture: &Texture2D) -> Image {
        self.stage.textures.keep(canvas, texture)
    }

    /// Frees one of the game's textures, once nothing has drawn it for a while.
    pub fn let_go_of(&mut self, texture: TextureId) {
        self.stage.textures.let_go_of(texture);
    }

    /// Compiles the shader for the level `name`: GLSL 100 that defines `vec4 apply(vec2 p)`.
    pub fn add_filter(&mut self, name: &str, source: &str) -> Result<(), Error> {
        self.stage.programs.add(
            &mut self.stage.gpu,
            Job::Filter(Shader::Custom(name.into())),
            name,
            source,
        )
    }

    /// Sets `camera`, and gathers what the player's pools show.
    pub fn begin_frame(&mut self, player: &mut Player, camera: &Camera2D) {
        let stage = &mut self.stage;
        stage.flush_for_camera();
        set_camera(camera);
        let (pixels, logical) = window_sizes();
        self.world = Surface::of(camera, pixels);
        self.hud = Surface::whole(self.world.pass, self.world.whole, logical);
        (stage.surface, stage.is_in_frame) = (self.world, true);
        let size = self.world.whole;
        stage.scene = camera
            .render_target
            .as_ref()
            .map(|it| Sheet { texture: it.texture.raw_miniquad_id(), size });
        stage.targets.fit(pixels, size, &mut stage.gpu.counts);
        if stage.textures.age() {
            self.list.retain_textures(|id| stage.textures.has(id));
        }
        watch_layers(player);
        self.list.fill(player);
        if self.list.bytes() > CROWDING_BYTES {
            player.prefetch_poses();
        }
        stage.textures.suit(&player.space());
        stage.textures.upload(Canvas::of(player));
        stage.gpu.begin_frame();
        stage.sprites.begin_frame();
        self.progress.begin_frame();
    }

    /// Draws the layers that are left, the lights and the screen's filters, and puts macroquad's
    /// default material and camera back.
    pub fn end_frame(&mut self, player: &mut Player) {
        if self.stage.is_in_frame && self.stage.depth == 0 {
            self.draw_world_layers(player);
            self.light_scene(player);
            self.warp_scene(player);
            self.draw_if_left(player, Layer::TEXT);
            self.filter_screen(player);
            self.draw_if_left(player, Layer::HUD);
        }
        if self.stage.gpu.counts.dropped > 0 {
            player.report_once("dropped filters", || {
                "some filters were not drawn: a host shows 16, hosts nest two deep, and a frame has 64 warps".into()
            });
        }
        self.stage.flush_for_camera();
        self.stage.sprites.put_away();
        set_default_camera();
        self.hud = window_surface();
        (self.stage.surface, self.stage.is_in_frame, self.progress.waiting) =
            (self.hud, false, false);
    }

    /// Starts or stops gathering sprites into draw calls of their own, and gives whether it was.
    pub fn set_batching(&mut self, is_batching: bool) -> bool {
        if !is_batching {
            self.stage.flush();
        }
        std::mem::replace(&mut self.stage.sprites.is_batching, is_batching)
    }

    /// Draws a sprite with its pivot at `position`. A target with no `slot` has a neutral pose.
    #[inline(always)]
    pub fn draw_sprite(
        &mut self,
        player: &mut Player,
        slot: Option<Slot>,
        texture: &Texture2D,
        position: Vec2,
        params: &SpriteParams,
    ) {
        let (id, sheet) =
            self.stage.textures.identify(texture, || Canvas::of(player).new_texture());
        let sprite = params.resolve(
            player,
            slot.map_or(Target::WORLD, Target::from),
            (id, sheet.size),
            position,
        );
        if let (Some(slot), Some(canvas)) = (slot, player.service_mut::<Canvas>()) {
            canvas.record_sprite(slot, sprite);
        }
        self.draw_resolved(player, slot, sheet, &sprite);
    }

    /// Draws each retired target as it was last drawn.
    pub fn draw_retired(&mut self, player: &Player) {
        for slot in player.retiring() {
            let last = player.service::<Canvas>().and_then(|canvas| canvas.last_sprite(slot));
            let Some(sprite) = last else { continue };
            let sprite = sprite.moved_to(player.position(slot).unwrap_or_default());
            if let Some(sheet) = self.stage.textures.get(sprite.texture) {
                self.draw_resolved(player, Some(slot), sheet, &sprite);
            }
        }
    }

    #[inline(always)]
    fn draw_resolved(
        &mut self,
        player: &Player,
        slot: Option<Slot>,
        Sheet { texture, size }: Sheet,
        sprite: &LastSprite,
    ) {
        if self.progress.waiting {
            self.draw_before_sprite(player, slot, sprite.placement.position.y);
        }
        // The world's own pose is always neutral.
        let target = slot.map_or(Target::WORLD, Target::from);
        let (pose, space) = (player.pose(target), player.space());
        if !pose.visible {
            return;
        }
        let [red, green, blue, alpha] = sprite.color.0;
        let color = bytes_of([red, green, blue, alpha * pose.opacity], 0.0);
        let style = Style::of(player, target);
        let mut dress = Dress::default();
        if let Some((slot, style)) = slot.zip(style) {
            let mut fitting = None;
            if style.has_settings() {
                let span = (sprite.uv[1] - sprite.uv[0]) * size;
                let measures = Measures {
                    texels: [span.x, span.y, size.x, size.y],
                    width: sprite.placement.size.x / (space.unit() * player.size(target)),
                    outline: if style.outline > 1.0 { style.outline.ceil() } else { 1.0 },
                };
                fitting = Some(self.stage.fit(player, slot, style.source, measures));
            }
            dress = Dress::of(&style, fitting);
        }
        let points = sprite.placement.corners_with_margin(&pose, &space, dress.margin);
        let corners = dress.corners(points, sprite.uv, color);
        if style.is_some_and(|style| style.has_others) {
            self.draw_with_passes(
                player,
                target,
                (sprite.placement, pose, dress.margin),
                texture,
                &corners,
            );
        } else {
            self.stage.queue(texture, &corners, style.is_some());
        }
    }

    #[inline(never)]
    fn draw_with_passes(
        &mut self,
        player: &Player,
        target: Target,
        (placement, pose, margin): (Placement, Pose, Vec2),
        texture: miniquad::TextureId,
        corners: &Corners,
    ) {
        let margin = (margin * placement.size * pose.scale).abs().max_element();
        let body =
            Body { corners: placement.corners(&pose, &player.space()), margin, styled: true };
        let diversion = self.divert_body(player, target, &body, 1.0);
        self.stage.queue(texture, corners, true);
        self.resume(diversion);
    }
}

/// The whole window in its own logical pixels.
fn window_surface() -> Surface {
    let (pixels, logical) = window_sizes();
    Surface::whole(None, pixels, logical)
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

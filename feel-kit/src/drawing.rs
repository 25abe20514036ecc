//! The kit's frame: its camera and its sprites.

mod filters;
mod images;

use feel::{Error, Target};
use feel_render::backend::{
    GpuCounts, Painter, SpriteParams, modified_camera, screen_camera, to_clip,
};
use feel_render::draw::{Canvas, TextureId, View};
use macroquad::prelude::*;

use crate::Kit;

pub(crate) mod prelude {
    pub use feel_render::backend::SpriteParams;
    pub use feel_render::leaves::*;
}

/// The window that a headless kit pretends to have: macroquad's default.
const HEADLESS_WINDOW: Vec2 = vec2(800.0, 600.0);

/// What a headless kit takes every texture to be, since it cannot ask.
const HEADLESS_TEXTURE: (TextureId, Vec2) = (TextureId::ATLAS, vec2(64.0, 64.0));

pub(crate) struct Drawing {
    /// `None` in a headless kit.
    painter: Option<Painter>,
    /// The modified camera of the last frame.
    camera: Option<Camera2D>,
    retired_are_drawn: bool,
    textures: Vec<(String, Texture2D)>,
    /// The texture made for each name that an image has been loaded under.
    decoded: std::collections::HashMap<String, TextureId>,
}

impl Drawing {
    pub fn headless() -> Self {
        Self {
            painter: None,
            camera: None,
            retired_are_drawn: false,
            textures: Vec::new(),
            decoded: Default::default(),
        }
    }

    pub fn in_window() -> Result<Self, Error> {
        Ok(Self { painter: Some(Painter::new()?), ..Self::headless() })
    }

    pub fn is_headless(&self) -> bool {
        self.painter.is_none()
    }

    /// The window's size in logical pixels, and the physical pixels to each.
    fn window(&self) -> (Vec2, f32) {
        match self.painter {
            Some(_) => {
                let dpi = screen_dpi_scale();
                (Vec2::from(miniquad::window::screen_size()) / dpi, dpi)
            }
            None => (HEADLESS_WINDOW, 1.0),
        }
    }
}

impl Kit {
    /// Starts drawing the world in the window's own pixels, as cues have moved the view.
    pub fn begin(&mut self) {
        self.begin_with(&self.window_camera());
    }

    /// Starts drawing the world through `camera`, as cues have moved it.
    pub fn begin_with(&mut self, camera: &Camera2D) {
        self.begin_view(Target::CAMERA, camera);
    }

    /// As [`begin_with`](Self::begin_with), with the pose of `view` in place of the main camera's.
    /// A split screen begins and ends once for each view.
    pub fn begin_view(&mut self, view: impl Into<Target>, camera: &Camera2D) {
        let view = view.into();
        self.player.place(view, camera.target);
        self.drawing.camera = Some(modified_camera(camera, self.player.pose(view).into()));
        self.drawing.retired_are_drawn = false;
        let view =
            View { to_world: self.world_to_window().inverse(), size: self.drawing.window().0 };
        Canvas::of(&mut self.player).view = Some(view);
        if let Drawing { painter: Some(painter), camera: Some(camera), .. } = &mut self.drawing {
            painter.begin_frame(&mut self.player, camera);
        }
    }

    /// Draws the layers that are left, the lights and the screen's filters. Whatever is drawn
    /// next, such as a HUD, is in the window's own pixels and does not shake.
    pub fn end(&mut self) {
        self.draw_retired();
        if let Some(painter) = &mut self.drawing.painter {
            painter.end_frame(&mut self.player);
        }
    }

    /// [Places](feel::Player::place) `target` at `position`, and draws `texture` there with its
    /// pose and filters. The target's pivot, at first the centre, goes at the position.
    #[inline]
    pub fn draw_sprite(&mut self, target: impl Into<Target>, texture: &Texture2D, position: Vec2) {
        self.draw_whole_sprite(target.into(), texture, position);
    }

    /// A copy of the work in which the default parameters cost nothing.
    #[inline(never)]
    fn draw_whole_sprite(&mut self, target: Target, texture: &Texture2D, position: Vec2) {
        self.draw_sprite_in_place(target, texture, position, &SpriteParams::default());
    }

    /// As [`draw_sprite`](Self::draw_sprite), with a source rectangle, size, angle, flips or tint.
    #[inline]
    pub fn draw_sprite_ex(
        &mut self,
        target: impl Into<Target>,
        texture: &Texture2D,
        position: Vec2,
        params: SpriteParams,
    ) {
        self.draw_any_sprite(target.into(), texture, position, &params);
    }

    #[inline(never)]
    fn draw_any_sprite(
        &mut self,
        target: Target,
        texture: &Texture2D,
        position: Vec2,
        params: &SpriteParams,
    ) {
        self.draw_sprite_in_place(target, texture, position, params);
    }

    #[inline(always)]
    fn draw_sprite_in_place(
        &mut self,
        target: Target,
        texture: &Texture2D,
        position: Vec2,
        params: &SpriteParams,
    ) {
        let slot = self.player.place(target, position);
        match (&mut self.drawing.painter, slot) {
            (Some(painter), _) => {
                painter.draw_sprite(&mut self.player, slot, texture, position, params)
            }
            (None, Some(slot)) => {
                let sprite = params.resolve(&self.player, slot.into(), HEADLESS_TEXTURE, position);
                Canvas::of(&mut self.player).record_sprite(slot, sprite);
            }
            (None, None) => {}
        }
    }

    /// Runs `draw`, and sends the sprites that it draws to the GPU together: one draw call for
    /// each run of one texture. Whatever else it draws with macroquad goes under them.
    pub fn batch(&mut self, draw: impl FnOnce(&mut Self)) {
        let outer = self.drawing.painter.as_mut().is_some_and(|painter| painter.set_batching(true));
        draw(self);
        if let Some(painter) = &mut self.drawing.painter {
            painter.set_batching(outer);
        }
    }

    /// Draws the effects on the layer `name` now, in place of when the kit would.
    ///
    /// Call it every frame. `hud` can be drawn after [`end`](Self::end), over the game's own HUD.
    pub fn draw_layer(&mut self, name: &str) {
        if let Some(painter) = &mut self.drawing.painter {
            painter.draw_layer(&self.player, name.into());
        }
    }

    /// Draws the effects on the `sorted` layer that stand no further down the screen than `y`.
    /// [`draw_sprite`](Self::draw_sprite) does so itself; call this before a draw of your own.
    pub fn draw_sorted_up_to(&mut self, y: f32) {
        if let Some(painter) = &mut self.drawing.painter {
            painter.draw_sorted_up_to(&self.player, y);
        }
    }

    /// What the kit has asked of the GPU so far.
    pub fn gpu_counts(&self) -> GpuCounts {
        self.drawing.painter.as_ref().map(Painter::counts).unwrap_or_default()
    }

    /// Draws the [retired](feel::Player::retire) targets now. Otherwise [`end`](Self::end) does,
    /// over everything else.
    pub fn draw_retired(&mut self) {
        let drawn_already = std::mem::replace(&mut self.drawing.retired_are_drawn, true);
        if let Some(painter) = self.drawing.painter.as_mut().filter(|_| !drawn_already) {
            painter.draw_retired(&self.player);
        }
    }

    /// `camera` as cues have moved it now.
    pub fn camera(&self, camera: &Camera2D) -> Camera2D {
        modified_camera(camera, self.player.camera_pose())
    }

    /// The point of the world that the last frame showed at `point` of the window, such as the mouse.
    pub fn screen_to_world(&self, point: impl Into<Vec2>) -> Vec2 {
        self.world_to_window().inverse().transform_point2(point.into())
    }

    /// The point of the window at which the last frame showed `point` of the world.
    ///
    /// A camera that draws to a render target is taken to fill the window.
    pub fn world_to_screen(&self, point: impl Into<Vec2>) -> Vec2 {
        self.world_to_window().transform_point2(point.into())
    }

    /// `Camera2D`'s own conversions are upside down for a render target, and off for a viewport at high DPI.
    fn world_to_window(&self) -> Affine2 {
        match &self.drawing.camera {
            Some(camera) => self.through(camera),
            None => self.through(&self.camera(&self.window_camera())),
        }
    }

    fn through(&self, camera: &Camera2D) -> Affine2 {
        let (window, dpi) = self.drawing.window();
        let surface =
            camera.render_target.as_ref().map_or(window * dpi, |target| target.texture.size());
        let (x, y, width, height) =
            camera.viewport.unwrap_or((0, 0, surface.x as i32, surface.y as i32));
        let (corner, size) = (vec2(x as f32, y as f32), vec2(width as f32, height as f32));

        let to_surface =
            Affine2::from_scale_angle_translation(size / 2.0, 0.0, corner + size / 2.0);
        // The screen's rows count from the bottom, and a render target's from the top.
        let (down, top) =
            if camera.render_target.is_some() { (1.0, 0.0) } else { (-1.0, window.y) };
        let to_window = Affine2::from_scale_angle_translation(
            window / surface * vec2(1.0, down),
            0.0,
            vec2(0.0, top),
        );
        to_window * to_surface * to_clip(camera)
    }

    fn window_camera(&self) -> Camera2D {
        screen_camera(self.drawing.window().0, &self.player.space())
    }
}

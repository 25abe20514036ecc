//! The kit's frame: its camera and its sprites.

use feel::{Error, Target, excerpt, suggestion};
use feel_render::art::{self, Picture};
use feel_render::backend::{Painter, SpriteParams, modified_camera, screen_camera, texture_of};
use macroquad::miniquad::{RawId, TextureId};
use macroquad::prelude::*;

use crate::Kit;

pub(crate) mod prelude {
    pub use feel_render::backend::SpriteParams;
    pub use feel_render::leaves::*;
}

/// The window that a headless kit pretends to have: macroquad's default.
const HEADLESS_WINDOW: Vec2 = vec2(800.0, 600.0);

pub(crate) struct Drawing {
    /// `None` in a headless kit.
    painter: Option<Painter>,
    /// The modified camera of the last frame.
    camera: Option<Camera2D>,
    retired_are_drawn: bool,
    textures: Vec<(String, Texture2D)>,
}

impl Drawing {
    pub fn headless() -> Self {
        Self { painter: None, camera: None, retired_are_drawn: false, textures: Vec::new() }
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
            Some(_) => (vec2(screen_width(), screen_height()), screen_dpi_scale()),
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
        let camera = self.drawing.camera.insert(modified_camera(camera, self.player.camera_pose()));
        self.drawing.retired_are_drawn = false;
        if self.drawing.painter.is_some() {
            set_camera(camera);
        }
    }

    /// Ends the world's drawing. Whatever is drawn next, such as a HUD, is in the window's own
    /// pixels and does not shake.
    pub fn end(&mut self) {
        self.draw_retired();
        if let Some(painter) = &mut self.drawing.painter {
            painter.end_frame(&self.player);
            set_default_camera();
        }
    }

    /// [Places](feel::Player::place) `target` at `position`, and draws `texture` there with its
    /// pose and flash. The target's pivot, at first the centre, goes at the position.
    pub fn draw_sprite(&mut self, target: impl Into<Target>, texture: &Texture2D, position: Vec2) {
        self.draw_sprite_ex(target, texture, position, SpriteParams::default());
    }

    /// As [`draw_sprite`](Self::draw_sprite), with a source rectangle, size, angle, flips or tint.
    pub fn draw_sprite_ex(
        &mut self,
        target: impl Into<Target>,
        texture: &Texture2D,
        position: Vec2,
        params: SpriteParams,
    ) {
        let slot = self.player.place(target, position);
        if let Some(painter) = &mut self.drawing.painter {
            painter.draw_sprite(&self.player, slot, texture, position, &params);
        }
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
        let fallback = self.camera(&self.window_camera());
        let camera = self.drawing.camera.as_ref().unwrap_or(&fallback);
        let (window, dpi) = self.drawing.window();
        let surface =
            camera.render_target.as_ref().map_or(window * dpi, |target| target.texture.size());
        let (x, y, width, height) =
            camera.viewport.unwrap_or((0, 0, surface.x as i32, surface.y as i32));
        let (corner, size) = (vec2(x as f32, y as f32), vec2(width as f32, height as f32));

        let matrix = camera.matrix();
        let to_clip =
            Affine2::from_cols(matrix.x_axis.xy(), matrix.y_axis.xy(), matrix.w_axis.xy());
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
        to_window * to_surface * to_clip
    }

    fn window_camera(&self) -> Camera2D {
        screen_camera(self.drawing.window().0, &self.player.space())
    }

    /// A picture that needs no file: the 64-pixel `slime`, or the 16-pixel `pixel_slime`.
    ///
    /// An unknown name is reported and gets a stand-in. A headless kit gives an empty handle.
    pub fn builtin_texture(&mut self, name: &str) -> Texture2D {
        if let Some((_, texture)) = self.drawing.textures.iter().find(|(known, _)| known == name) {
            return texture.clone();
        }
        let picture = art::builtin(name).unwrap_or_else(|| {
            let hint = suggestion(name, art::NAMES);
            self.player.report(&format!("unknown built-in texture `{}`{hint}", excerpt(name)));
            Picture::missing()
        });
        let texture = match self.drawing.painter {
            Some(_) => texture_of(&picture),
            None => Texture2D::from_miniquad_texture(TextureId::from_raw_id(RawId::OpenGl(0))),
        };
        self.drawing.textures.push((name.to_owned(), texture.clone()));
        texture
    }
}

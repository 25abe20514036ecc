//! The offscreen pictures that passes read and write.

use macroquad::miniquad::{self as mq, TextureFormat, TextureParams};
use macroquad::prelude::*;

use super::gpu::{GpuCounts, delete, with_gl};

/// A chain of passes needs three, and each host that it is drawn inside needs one more.
pub const TARGETS: usize = 4;

/// A texture with its size. In those that passes read, pixels line up with the framebuffer's.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub texture: mq::TextureId,
    pub size: Vec2,
}

pub struct Target {
    pub pass: mq::RenderPass,
    pub sheet: Sheet,
}

impl Drop for Target {
    fn drop(&mut self) {
        delete(|context| context.delete_render_pass(self.pass));
    }
}

pub struct Targets {
    pub pool: [Target; TARGETS],
    /// For copies of the window. It has no alpha, since the window may have none.
    screen: Sheet,
}

impl Targets {
    /// Targets as large as the `window`, and at least `least`.
    pub fn new(window: Vec2, least: Vec2, counts: &mut GpuCounts) -> Self {
        let params = |size: Vec2, format| TextureParams {
            width: size.x as u32,
            height: size.y as u32,
            format,
            ..Default::default()
        };
        counts.targets_made += TARGETS as u64 + 1;

        with_gl(|gl| {
            let (context, size) = (&mut *gl.quad_context, window.max(least));
            let pool = [(); TARGETS].map(|()| {
                let texture = context.new_render_texture(params(size, TextureFormat::RGBA8));
                Target {
                    pass: context.new_render_pass(texture, None),
                    sheet: Sheet { texture, size },
                }
            });
            let texture = context.new_render_texture(params(window, TextureFormat::RGB8));
            Self { pool, screen: Sheet { texture, size: window } }
        })
    }

    /// Makes them again if the window has been resized, or if they are smaller than `least`.
    pub fn fit(&mut self, window: Vec2, least: Vec2, counts: &mut GpuCounts) {
        let size = self.pool[0].sheet.size;
        if self.screen.size != window {
            *self = Self::new(window, least, counts);
        } else if size.cmplt(least).any() {
            // A wide camera and a tall one must not take turns at making them.
            *self = Self::new(window, least.max(size), counts);
        }
    }

    /// Copies the window as it is now.
    pub fn copy_window(&self) -> Sheet {
        Texture2D::from_miniquad_texture(self.screen.texture).grab_screen();
        // The copy binds a texture behind miniquad's cache. This clears the cache.
        with_gl(|gl| gl.quad_context.commit_frame());
        self.screen
    }
}

impl Drop for Targets {
    fn drop(&mut self) {
        delete(|context| context.delete_texture(self.screen.texture));
    }
}

//! Cameras with a pose applied.

use feel::{CameraPose, Space};
use macroquad::prelude::{Affine2, Camera, Camera2D, Mat4, Vec2, Vec4Swizzles, vec2};

/// `camera` as cues have moved it. Draw with it, and convert the mouse with it.
pub fn modified_camera(camera: &Camera2D, pose: CameraPose) -> Camera2D {
    Camera2D {
        target: camera.target + pose.offset,
        // macroquad's angle turns the picture, which is the opposite of turning the camera.
        rotation: camera.rotation - pose.rotation.to_degrees(),
        zoom: camera.zoom * pose.zoom,
        offset: camera.offset,
        render_target: camera.render_target.clone(),
        viewport: camera.viewport,
    }
}

/// A camera that shows one pixel of art on each of a window's `pixels`, with the origin in the
/// top left corner, or the bottom left if +y is up.
pub fn screen_camera(pixels: Vec2, space: &Space) -> Camera2D {
    let size = pixels.max(Vec2::ONE) * space.units_per_pixel;
    Camera2D {
        target: size / 2.0,
        zoom: vec2(2.0, 2.0 * space.down()) / size,
        ..Default::default()
    }
}

/// From the world to clip space, as `camera` draws it.
pub fn to_clip(camera: &Camera2D) -> Affine2 {
    flattened(camera.matrix())
}

/// What `matrix` does to the plane.
pub(super) fn flattened(matrix: Mat4) -> Affine2 {
    Affine2::from_cols(matrix.x_axis.xy(), matrix.y_axis.xy(), matrix.w_axis.xy())
}

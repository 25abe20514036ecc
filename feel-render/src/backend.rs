//! Drawing with macroquad.

mod camera;
mod painter;

pub use camera::{modified_camera, screen_camera};
pub use painter::{Painter, SpriteParams, texture_of};

//! Drawing with macroquad.

mod camera;
mod geometry;
mod gpu;
mod layers;
mod painter;
mod params;
mod textures;

pub use camera::{modified_camera, screen_camera, to_clip};
pub use gpu::GpuCounts;
pub use painter::Painter;
pub use params::SpriteParams;
pub use textures::texture_of;

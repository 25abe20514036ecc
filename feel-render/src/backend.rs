//! Drawing with macroquad.

mod camera;
mod geometry;
mod gpu;
mod hosts;
mod instances;
mod layers;
mod lighting;
mod painter;
mod params;
mod passes;
mod sprites;
mod targets;
mod textures;

pub use camera::{modified_camera, screen_camera, to_clip};
pub use gpu::GpuCounts;
pub use hosts::Diversion;
pub use painter::Painter;
pub use params::SpriteParams;
pub use textures::texture_of;

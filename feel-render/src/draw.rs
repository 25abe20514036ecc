//! The draw list: what effects look like this frame, in terms that need no engine.
//!
//! A pool implements [`Draw`] and is added with [`add_source`]. Each frame it is asked to write
//! [`Quad`]s, [`Vertex`] triangles, [`Shape`]s, [`Glyph`]s and [`Warp`]s onto [`Layer`]s. Positions and
//! sizes are in world units, and angles in radians from +x toward +y.

mod canvas;
mod image;
mod layer;
mod list;
mod primitives;

pub use canvas::{Canvas, Draw, LastSprite, View, add_source, image_named};
pub use image::{Frame, Image, TextureId};
pub use layer::{Layer, Order};
pub use list::{Batch, DrawList, Geometry};
#[cfg(feature = "macroquad")]
pub(crate) use primitives::bytes_of;
pub use primitives::{Blend, Distortion, Glyph, Ink, Quad, Shape, Vertex, Warp, pack_color};

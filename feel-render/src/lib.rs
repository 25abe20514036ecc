//! What cues look like: the leaves that move sprites and cameras, and the drawing of them.
//!
//! The leaves and their geometry need no engine. The `macroquad` feature adds `backend`, which
//! draws them.

pub mod art;
#[cfg(feature = "macroquad")]
pub mod backend;
pub mod draw;
pub mod filters;
pub mod leaves;
pub mod lights;
pub mod visuals;

mod flipbook;
mod modifiers;
mod sprite;

pub use sprite::Placement;

use feel::Player;
use leaves::*;

/// Lets `player`'s cue files name this crate's leaves.
pub fn install(player: &mut Player) {
    draw::Canvas::of(player);
    visuals::install(player);
    let registry = player.registry_mut();
    registry.add::<PositionPunch>().add::<Recoil>().add::<Bounce>().add::<RotationPunch>();
    registry.add::<ScalePunch>().add::<Squash>();
    registry.add::<PositionSpring>().add::<RotationSpring>().add::<ScaleSpring>();
    registry.add::<TransformShake>().add::<RotationShake>().add::<ScaleShake>();
    registry.add::<Opacity>().add::<Blink>();
    registry.add::<CameraShake>().add::<CameraRotation>().add::<CameraZoom>();
    registry.add::<Trauma>().add::<Impulse>();
    registry.add::<Light>().add::<Flipbook>();
    filters::install(player);
    player.add_service(lights::Lights::default());
}

//! Sprite clips, keyframe clips, frame events, sockets and the look-at rig.

mod animator;
mod clips;
mod control;
mod frame_event;
mod keyframes;
mod leaves;
mod look;
mod rigs;

pub use animator::{ClipFrame, ClipMode};
pub use clips::{Animation, Clip, SocketTrack, animation, clip, socket_track};
pub use control::Animating;
pub use frame_event::FrameEvent;
pub use keyframes::{
    ClipKey, KeyframeAnimation, KeyframeClip, clip_key, keyframe_animation, keyframe_clip,
};
pub use leaves::{SpriteAnimation, sprite_animation};
pub use look::LookRig;

pub(super) use rigs::Rigs;

pub(super) fn install(player: &mut feel::Player) {
    let registry = player.registry_mut();
    registry.add::<SpriteAnimation>().add::<KeyframeAnimation>().add::<KeyframeClip>();
    registry.add_section::<Animation>();
    player.add_service(Rigs::default());
    player.add_service(control::Driver);
}

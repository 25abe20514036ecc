//! Things that cues spawn, such as text, rings, trails, cards and decals, and animation.
//!
//! Their leaves are in [`leaves`]. [`Visuals`] holds what is live, and writes it into the draw list.

mod afterimage;
mod anchor;
mod animation;
mod brush;
mod card;
mod decal;
mod impact;
mod pool;
mod retired;
mod service;
mod slash;
mod spawn;
mod text;
mod trails;

pub use animation::{Animating, ClipFrame, FrameEvent, LookRig};
pub use decal::{DecalId, Mark, leave_decal, remove_decal};
pub use pool::PoolCounts;
pub use service::{VisualBudgets, VisualCounts, Visuals};
pub use text::{add_font, preload_glyphs};

/// The leaves that spawn visuals and animate, with their builders and the types of their fields.
pub mod leaves {
    pub use super::afterimage::{Afterimage, afterimage};
    pub use super::animation::{
        Animation, Clip, ClipKey, ClipMode, KeyframeAnimation, KeyframeClip, SocketTrack,
        SpriteAnimation, animation, clip, clip_key, keyframe_animation, keyframe_clip,
        socket_track, sprite_animation,
    };
    pub use super::card::{Card, CardKind, GrowingSprite, card, growing_sprite};
    pub use super::decal::{Decal, decal};
    pub use super::impact::{FlightLines, ImpactRing, flight_lines, impact_ring};
    pub use super::slash::{SlashArc, slash_arc};
    pub use super::spawn::LifetimeOf;
    pub use super::text::{
        DamageNumber, FloatingText, Stacking, TextAlign, TextStyle, damage_number, floating_text,
        text_style,
    };
    pub use super::trails::{
        MotionTrail, RibbonTrail, TrailDuration, WeaponTrail, motion_trail, ribbon_trail,
        weapon_trail,
    };
}

/// Lets `player` play them.
pub fn install(player: &mut feel::Player) {
    use leaves::*;
    // Animation comes first, so that trails sample the sockets of the frame that is shown.
    self::animation::install(player);
    let registry = player.registry_mut();
    registry.add::<FloatingText>().add::<DamageNumber>();
    registry.add::<ImpactRing>().add::<FlightLines>().add::<SlashArc>();
    registry.add::<MotionTrail>().add::<RibbonTrail>().add::<WeaponTrail>().add::<Afterimage>();
    registry.add::<Card>().add::<GrowingSprite>().add::<Decal>();
    player.add_service(Visuals::default());
    player.add_service(retired::Dissolving::default());
    crate::draw::add_source::<Visuals>(player);
    crate::draw::add_source::<retired::Dissolving>(player);
}

//! Game feel as data. Describe a hit once, as a *cue*, and play it on anything.
//!
//! This is the core: it draws nothing and needs no engine. A macroquad game wants `feel-kit`.
//!
//! ```
//! use feel::nodes::*;
//! use feel::{Player, curve::spring, on};
//!
//! let mut player = Player::new();
//! let wobble = animate("scale", 1.3).envelope(spring());
//! let hit = player.define("hit", parallel((wobble, hit_stop(), call("drop_loot"))))?;
//!
//! let slime = player.add_target();
//! player.play(hit, on(slime));
//! let game_dt = player.update(1.0 / 60.0);
//!
//! assert_eq!(game_dt, 0.0); // the hit-stop
//! assert!(player.pose(slime).scale.x > 1.0);
//! while let Some(event) = player.next_event() {
//!     if event.is_call("drop_loot") { /* … */ }
//! }
//! # Ok::<(), feel::Error>(())
//! ```
//!
//! Times are seconds. Cues are written in pixels with +y down, and radians clockwise on screen;
//! [`Space`] maps that to other worlds. To add a leaf, see [`leaf!`].

pub mod curve;
pub mod describe;
pub mod file;
pub mod nodes;
pub mod prefetch;
pub mod random;
pub mod time;

mod asset;
mod comfort;
mod compile;
mod cue;
mod error;
mod library;
mod name;
mod node;
mod player;
mod registry;
mod space;
mod target;
mod trigger;

pub use glam::{Vec2, vec2};

pub use asset::{AnyAsset, Asset};
pub use comfort::{Comfort, Mixing};
pub use compile::{Compiler, Drive, MAX_DEPTH, Plan, Property, Span, Stir, Tuning};
pub use cue::{Cue, Overlap, OwnerRemoved, cue};
pub use curve::{Direction, Easing, Envelope, Waveform};
pub use describe::{Amount, Interval, PerAxis, Rgba, Value, computed, param};
pub use error::{Error, Problem, excerpt};
pub use file::CueFile;
pub use library::{Changes, CueId};
pub use name::{Name, NameId, suggestion};
pub use node::{Category, Leaf, Node, NodeType};
pub use player::{
    Behavior, BriefLevel, Budgets, CameraPose, Context, Contribution, Counts, CueName, Dropped,
    Event, EventKind, Finished, FlashGate, Handle, LeafInfo, Overflow, PlaybackInfo, Player, Pose,
    Refusal, Service, Settings, Slot, Withheld, check_budget,
};
pub use random::Rng;
pub use registry::{NodeInfo, Registry};
pub use space::Space;
pub use target::{Role, Target};
pub use time::Clock;
pub use trigger::{Number, Play, Trigger, at, on};

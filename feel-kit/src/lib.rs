//! Game feel for macroquad. Describe a hit once, as a cue, and play it with one line.
//!
//! ```no_run
#![doc = include_str!("first_program.rs")]
//! ```
//!
//! [`Kit`] draws, and dereferences to a [`Player`], which has the rest: defining and playing cues,
//! targets, events and time.

mod drawing;
mod emitters;
mod files;
mod holding;
#[cfg(feature = "import")]
mod importing;
mod kit;
mod recipes;
mod sound;
mod visuals;
#[cfg(feature = "hot-reload")]
mod watch;

pub use feel::{self, Error, Player};
pub use feel_audio as audio;
#[cfg(feature = "import")]
pub use feel_import as import;
pub use feel_particles as particles;
pub use feel_recipes::catalogue;
pub use feel_render as render;
#[cfg(feature = "import")]
pub use importing::{SpawnCounts, Spawned};
pub use kit::Kit;

/// All that a game usually needs. It can be glob-imported together with macroquad's prelude.
pub mod prelude {
    pub use feel::curve::{keyframe, keyframes, pulse, shake, spring, square};
    pub use feel::nodes::{
        Per, animate, call, call_fn, delay, fly_to, held, hit_stop, looped, named_value, parallel,
        random, repeat, sequence, slow_motion, spring_bump, spring_to, stagger, state,
        target_freeze, timed, use_cue, weighted, when, with,
    };
    pub use feel::time::{freeze_for, scale_by};
    pub use feel::{
        Budgets, Category, Clock, Comfort, Context, Cue, CueId, Direction, Easing, Event,
        EventKind, Handle, Mixing, Node, Overflow, Overlap, OwnerRemoved, Pose, Refusal, Rgba,
        Settings, Space, Target, Trigger, Waveform, at, computed, cue, on, param,
    };

    pub use crate::Kit;
    pub use crate::{
        drawing::prelude::*, emitters::prelude::*, recipes::prelude::*, sound::prelude::*,
        visuals::prelude::*,
    };
}

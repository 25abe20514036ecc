//! The core's own nodes.

mod animate;
mod call;
mod composite;
mod inline;
mod time;

pub use animate::{Animate, Animated, animate, named_value};
pub use call::{Call, Use, call, use_cue};
pub use composite::{
    Delay, Loop, Parallel, Repeat, Sequence, State, delay, looped, parallel, repeat, sequence,
    state,
};
pub use inline::{call_fn, held, timed};
pub use time::{HitStop, SlowMotion, TargetFreeze, hit_stop, slow_motion, target_freeze};

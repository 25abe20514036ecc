//! The core's own nodes.

mod animate;
mod call;
mod choice;
mod composite;
mod fly_to;
mod inline;
mod springs;
mod time;

pub use animate::{Animate, Animated, animate, named_value};
pub use call::{Call, Overrides, Use, call, use_cue};
pub use choice::{
    Per, Random, Stagger, Weighted, When, With, random, stagger, weighted, when, with,
};
pub use composite::{
    Delay, Loop, Parallel, Repeat, Sequence, State, delay, looped, parallel, repeat, sequence,
    state,
};
pub use fly_to::{FlyTo, fly_to};
pub use inline::{call_fn, held, timed};
pub use springs::{SpringBump, SpringTo, spring_bump, spring_to};
pub use time::{HitStop, SlowMotion, TargetFreeze, hit_stop, slow_motion, target_freeze};

//! Sound and rumble. Most of these assert on samples that kira renders offline.

mod builtin;
mod channels;
mod crowd;
mod files;
mod lifetimes;
mod outputs;
mod pitch;
mod rig;
mod rules;
mod rumble;

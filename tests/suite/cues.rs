//! The cue tree, the clocks, the modifiers and cue files.

mod bad_input;
mod files;
mod modifiers;
mod properties;
mod reference;
mod reload;
mod rules;
mod states;
mod support;
mod targets;
mod time;
mod tree;
mod triggers;

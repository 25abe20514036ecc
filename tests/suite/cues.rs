//! The cue tree, the clocks, the modifiers and cue files.

mod bad_input;
mod choices;
mod comfort;
mod controls;
mod crowds;
mod files;
mod modifiers;
mod properties;
mod reference;
mod reload;
mod rules;
mod springs;
mod states;
mod support;
mod targets;
mod time;
mod tree;
mod triggers;

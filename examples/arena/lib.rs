//! The arena: a knight, three waves and a slime king.
//!
//! The code decides what happens, and names a cue for it. `cues.json` decides how that feels. The
//! game never waits on a cue, so it is the same game with all of them switched off.

mod art;
mod autopilot;
mod coin;
mod enemy;
mod game;
mod hero;
mod hud;
mod input;
mod level;
#[cfg(test)]
mod tests;
mod view;

pub use art::coin_png;
pub use autopilot::autopilot;
pub use game::Game;
pub use input::Input;
pub use view::View;

/// The cue file: beside the page on the web, and beside this code elsewhere.
pub const CUES: &str = if cfg!(target_arch = "wasm32") {
    "cues.json"
} else {
    concat!(env!("CARGO_MANIFEST_DIR"), "/arena/cues.json")
};

/// The keys that name things to the kit. They need no adding or removing.
mod id {
    pub const HERO: u64 = 0;
    pub const SWORD: u64 = 1;
    pub const COUNTER: u64 = 2;
    pub const BANNER: u64 = 3;
    pub const BOSS_BAR: u64 = 4;
    pub const FIRST_HEART: u64 = 10;
    pub const FIRST_BRAZIER: u64 = 20;
    /// Enemies, shocks and coins count up from here.
    pub const FIRST_SPAWNED: u64 = 100;
}

//! The one object that a macroquad game holds.

use std::ops::{Deref, DerefMut};

use feel::{Error, Player, Settings};

use crate::drawing::Drawing;

/// A [`Player`] that knows every built-in leaf, and the means to draw them.
///
/// It dereferences to the player, so `kit.define`, `kit.play` and `kit.pose` are all there.
pub struct Kit {
    pub(crate) player: Player,
    pub(crate) drawing: Drawing,
    #[cfg(feature = "hot-reload")]
    pub(crate) watcher: crate::watch::Watcher,
}

impl Kit {
    /// A kit that draws in macroquad's window. Call it inside `#[macroquad::main]`.
    pub fn new() -> Result<Self, Error> {
        Self::with_settings(Settings::default())
    }

    /// As [`new`](Self::new), with a seed, budgets or another [`Space`](feel::Space).
    pub fn with_settings(settings: Settings) -> Result<Self, Error> {
        Ok(Self::assemble(Player::with_settings(settings)?, Drawing::in_window()?))
    }

    /// A kit for tests and servers. It plays every leaf, needs no window, and draws nothing.
    pub fn headless() -> Self {
        Self::assemble(Player::new(), Drawing::headless())
    }

    /// As [`headless`](Self::headless), with other settings.
    pub fn headless_with(settings: Settings) -> Result<Self, Error> {
        Ok(Self::assemble(Player::with_settings(settings)?, Drawing::headless()))
    }

    fn assemble(mut player: Player, drawing: Drawing) -> Self {
        feel_render::install(&mut player);
        let headless = drawing.is_headless();
        crate::visuals::install(&mut player, headless);
        feel_particles::install(&mut player);
        crate::recipes::install(&mut player);
        crate::sound::install(&mut player, headless);
        #[cfg(feature = "import")]
        crate::importing::install(&mut player);
        // A browser has no standard error.
        #[cfg(target_arch = "wasm32")]
        player.set_reporter(|line| macroquad::logging::warn!("feel: {}", line));
        Self {
            player,
            drawing,
            #[cfg(feature = "hot-reload")]
            watcher: Default::default(),
        }
    }

    /// The longest frame that [`update`](Self::update) passes on, in seconds.
    pub const LONGEST_FRAME: f32 = 0.25;

    /// Moves everything on by a frame's real seconds, and gives the game time that has passed:
    /// less in slow motion, and 0 in a hit-stop or a pause.
    ///
    /// A stall counts as [`LONGEST_FRAME`](Self::LONGEST_FRAME), and a negative or non-finite step as 0.
    pub fn update(&mut self, frame_time: f32) -> f32 {
        let real_dt =
            if frame_time.is_finite() { frame_time.clamp(0.0, Self::LONGEST_FRAME) } else { 0.0 };
        #[cfg(feature = "hot-reload")]
        self.watcher.update(real_dt, &mut self.player);
        self.player.update(real_dt)
    }

    /// Switches all feel off or on, to compare the game with and without it.
    ///
    /// Off [disables](Player::set_enabled) the player, so no cue plays or raises a `call`, and
    /// also clears the particles and visuals that are live. Clips and their events go on.
    pub fn set_feel(&mut self, is_on: bool) {
        self.set_enabled(is_on);
        if !is_on {
            self.particles_mut().clear();
            self.clear_visuals();
        }
    }
}

impl Deref for Kit {
    type Target = Player;

    #[inline]
    fn deref(&self) -> &Player {
        &self.player
    }
}

impl DerefMut for Kit {
    #[inline]
    fn deref_mut(&mut self) -> &mut Player {
        &mut self.player
    }
}

//! The player: one for the whole world.
//!
//! A playback walks its program only when one of its spans ends. In between, an envelope is just
//! a start time and an amount. Each update evaluates them all in one pass, and reading a pose adds
//! up those on the target's list.

mod admission;
mod behavior;
mod choices;
mod context;
mod controls;
mod crowd;
mod define;
mod end;
mod engine;
mod events;
mod finished;
mod flashes;
mod handle;
mod hooks;
mod inspect;
mod leaves;
mod links;
mod motion;
mod opening;
mod placing;
mod play;
mod playbacks;
mod pose;
mod read_ahead;
mod reports;
mod roles;
mod runs;
mod service;
mod settings;
mod springs;
mod stagger;
mod targets;
mod terms;
mod update;
mod walk;

pub use behavior::Behavior;
pub use context::Context;
pub use events::{Event, EventKind, Withheld};
pub use finished::Finished;
pub use flashes::FlashGate;
pub use handle::{CueName, Handle, Refusal};
pub use inspect::{LeafInfo, PlaybackInfo};
pub use pose::{BriefLevel, CameraPose, Contribution, Pose};
pub use service::Service;
pub use settings::{Budgets, Counts, Dropped, Overflow, Settings, check_budget};
pub use targets::Slot;

pub(crate) use behavior::AnyBehavior;
pub(crate) use links::put;

use crate::library::Library;
use crate::time::Time;
use crate::{Error, Problem, Space, Trigger};
use behavior::States;
use engine::{Engine, Scene};

/// Holds the cues, plays them, and keeps time. One serves a whole world.
pub struct Player {
    library: Library,
    states: States,
    scene: Scene,
}

impl Player {
    /// A player with default settings that knows the core's nodes.
    pub fn new() -> Self {
        Self::build(Settings::default())
    }

    /// A player with these settings, if they are valid.
    pub fn with_settings(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self::build(settings))
    }

    fn build(settings: Settings) -> Self {
        Self { library: Library::new(), states: States::default(), scene: Scene::new(settings) }
    }

    #[inline]
    fn engine(&mut self) -> Engine<'_> {
        Engine { library: &self.library, states: &mut self.states, scene: &mut self.scene }
    }

    /// Moves everything on by `real_dt` seconds, and gives the game time that has passed: less in
    /// slow motion, and 0 in a hit-stop or a pause. A negative or non-finite step counts as 0.
    pub fn update(&mut self, real_dt: impl Into<f64>) -> f32 {
        self.engine().update(real_dt.into());
        self.each_service(|service, player| service.update(player));
        self.scene.time.dt()
    }

    /// Plays a cue, named by its id or its name. Its first leaves take effect at once.
    ///
    /// If the play is refused, the handle is inactive and [says why](Handle::refusal).
    #[inline(always)]
    pub fn play(&mut self, cue: impl CueName, trigger: impl Into<Trigger>) -> Handle {
        let trigger = trigger.into();
        let ordinary = trigger.is_ordinary();
        let (id, name) = (self.resolve(&cue), cue.text());
        if !ordinary && trigger.backwards {
            self.library.prepare_mirror(id);
        }
        let mut engine = self.engine();
        let handle = engine.play(id, name, &trigger, ordinary);
        engine.apply_commands();
        handle.into()
    }

    /// Ends a playback gracefully: states fade, loops finish their run, and the rest plays out.
    pub fn release(&mut self, handle: Handle) {
        self.engine().now(engine::Command::Release(handle));
    }

    /// Cancels a playback now. Gives whether it was live.
    pub fn stop(&mut self, handle: Handle) -> bool {
        let was_live = self.is_active(handle);
        self.engine().now(engine::Command::Stop(handle));
        was_live
    }

    /// Releases every playback of `cue`.
    pub fn release_cue(&mut self, cue: impl CueName) {
        let cue = self.known(cue);
        self.engine().each_playback(
            |playback| playback.handle.cue == cue && !playback.hidden,
            engine::Command::Release,
        );
    }

    /// Stops every playback of `cue`.
    pub fn stop_cue(&mut self, cue: impl CueName) {
        let cue = self.known(cue);
        self.engine().each_playback(
            |playback| playback.handle.cue == cue && !playback.hidden,
            engine::Command::Stop,
        );
    }

    /// Releases every playback, and lets every lasting spring go back to nothing.
    pub fn release_all(&mut self) {
        self.engine().each_playback(|_| true, engine::Command::Release);
    }

    /// Stops every playback and every lasting spring.
    pub fn stop_all(&mut self) {
        self.engine().each_playback(|_| true, engine::Command::Stop);
    }

    /// Whether a playback is live. One that was released counts until its tail ends.
    pub fn is_active(&self, handle: Handle) -> bool {
        self.scene.playbacks.find(handle).is_some()
    }

    /// Whether any playback of `cue` is live.
    pub fn is_playing(&self, cue: impl CueName) -> bool {
        let cue = cue.id_in(self);
        self.playing().any(|handle| handle.cue == cue)
    }

    /// The live playbacks.
    pub fn playing(&self) -> impl Iterator<Item = Handle> {
        self.scene
            .playbacks
            .live()
            .filter(|playback| !playback.hidden)
            .map(|playback| playback.handle)
    }

    /// A disabled player stops everything and refuses new plays. Its time service still runs.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.scene.enabled = enabled;
        if !enabled {
            self.stop_all();
        }
    }

    /// Whether it accepts plays.
    pub fn is_enabled(&self) -> bool {
        self.scene.enabled
    }

    /// The time service.
    pub fn time(&self) -> &Time {
        &self.scene.time
    }

    /// The time service, to pause, set the base speed or make requests.
    pub fn time_mut(&mut self) -> &mut Time {
        &mut self.scene.time
    }

    /// The seed that it was made with.
    pub fn seed(&self) -> u64 {
        self.scene.seed
    }

    /// How authored pixels map to the world.
    pub fn space(&self) -> Space {
        self.scene.space
    }

    /// Sets how authored pixels map to the world, for the leaves that start from now on.
    pub fn set_space(&mut self, space: Space) -> Result<(), Error> {
        if !space.is_valid() {
            return Err(Problem::new(settings::BAD_SPACE).at("space").into());
        }
        self.scene.space = space;
        Ok(())
    }

    /// How much is live, and how much has been dropped for want of room.
    pub fn counts(&self) -> Counts {
        let scene = &self.scene;
        Counts {
            playing: scene.playbacks.count() - scene.runs.springs.len(),
            springs: scene.runs.springs.iter().filter(|(_, spring)| !spring.sleeps).count(),
            skipped_freezes: scene.skipped_freezes,
            softened_flashes: scene.flashes.softened,
            runs: scene.runs.count(),
            targets: scene.targets.count(),
            dropped: Dropped { time_requests: scene.time.dropped(), ..scene.dropped },
        }
    }
}

impl Default for Player {
    fn default() -> Self {
        Self::new()
    }
}

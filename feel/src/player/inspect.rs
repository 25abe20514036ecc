//! Looking inside the player, for debugging panels and editors.

use super::runs::RunState;
use super::{Budgets, CueName, Event, Handle, Player, Withheld};
use crate::compile::OPEN;
use crate::describe::{MAX_MAGNITUDE, decimal};
use crate::{Category, Clock, Node, Span, Target};

/// One live playback.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaybackInfo {
    /// The target that it was played on.
    pub owner: Option<Target>,
    /// The clock that it runs on.
    pub clock: Clock,
    /// How far it has come, in seconds after any retiming.
    pub seconds: f32,
    /// Its length after any retiming, unless it lasts until release.
    pub duration: Option<f32>,
    /// Its intensity.
    pub intensity: f32,
    /// What its clock is multiplied by.
    pub speed: f32,
    /// Whether it is paused.
    pub paused: bool,
    /// Whether it has been released.
    pub released: bool,
}

/// One live leaf.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LeafInfo<'a> {
    /// Its description.
    pub node: &'a Node,
    /// Its category.
    pub category: Option<Category>,
    /// Authored seconds since it began.
    pub seconds: f32,
}

impl Player {
    /// What a playback is doing, while it is live. See also [`contributions`](Self::contributions).
    pub fn inspect(&self, handle: Handle) -> Option<PlaybackInfo> {
        let playbacks = &self.scene.playbacks;
        let slot = playbacks.find(handle)?;
        let playback = &playbacks[slot];
        let seconds = self.library.program(playback.program).seconds;
        Some(PlaybackInfo {
            owner: Some(playback.cause.owner).filter(|owner| *owner != Target::WORLD),
            clock: playbacks.timers[slot as usize].clock,
            seconds: (playbacks.now[slot as usize] / playback.rate) as f32,
            duration: (seconds != OPEN).then(|| (seconds / playback.rate) as f32),
            intensity: playback.intensity,
            speed: playback.speed,
            paused: playback.paused,
            released: playback.released,
        })
    }

    /// A playback's live leaves, the latest to start first.
    pub fn live_leaves(&self, handle: Handle) -> impl Iterator<Item = LeafInfo<'_>> {
        let scene = &self.scene;
        scene.playbacks.find(handle).into_iter().flat_map(move |slot| {
            let (playback, now) = (&scene.playbacks[slot], scene.playbacks.now[slot as usize]);
            let ops = &self.library.program(playback.program).ops;
            let run = |index: u32| scene.runs.records.get(index as usize);
            let runs =
                std::iter::successors(run(playback.first_run), move |last| run(last.links.next));
            runs.filter(|run| run.state != RunState::Resume).filter_map(move |run| {
                let op = &ops[run.op as usize];
                Some(LeafInfo {
                    node: op.node.as_ref()?,
                    category: op.category,
                    seconds: (now - run.start) as f32,
                })
            })
        })
    }

    /// When each node of a cue plays, if it is released after `release` seconds.
    ///
    /// The seconds are those of the cue's clock, and a `stagger` counts one target.
    pub fn timeline(&self, cue: impl CueName, release: f32) -> Option<Span> {
        self.library.timeline(cue.id_in(self), decimal(release.clamp(0.0, MAX_MAGNITUDE)))
    }

    /// The last 32 plays that were refused, the latest first, whether or not their events were read.
    pub fn recent_refusals(&self) -> impl Iterator<Item = &Event> {
        self.scene.refusals.iter()
    }

    /// The size of each pool, to set beside [`counts`](Self::counts).
    pub fn budgets(&self) -> Budgets {
        self.scene.budgets
    }

    /// The leaf that was withheld, with its values: [downcast](Node::downcast) it, or write it as JSON.
    ///
    /// `None` if its cue has been replaced since.
    pub fn withheld_leaf(&self, withheld: Withheld) -> Option<&Node> {
        let program = self.library.programs.get(withheld.program as usize)?;
        program
            .ops
            .get(usize::from(withheld.op))
            .filter(|_| program.revision == withheld.revision)?
            .node
            .as_ref()
    }
}

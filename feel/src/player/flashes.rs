//! The flash limiter.
//!
//! WCAG 2.3.1 counts a pair of opposite swings in brightness or in red as a flash. Each source may
//! fall freely, but may rise only on a token, and tokens are rationed over all sources together.
//! Watching levels, and not the starts of leaves, also catches one leaf that strobes.

use super::engine::Scene;
use super::{Context, Player};
use crate::library::Library;
use crate::random::derive;
use crate::{Category, Target};

/// The most flashes in any [`WINDOW`].
const BURST: usize = 3;

/// A little over a second, for the frame on which a flash is first seen.
const WINDOW: f64 = 1.1;

/// Flashes a second once the burst is spent: with it, 8 in 5 seconds.
const STEADY_RATE: f64 = 1.15;

/// Sources that rise within this many seconds of a token's grant can share it.
const SHARING: f64 = 0.1;

/// All sources without a token may together rise by this much, which is too faint to count.
const FAINT: f32 = 0.04;

/// What the limiter remembers of one source. Keep one for each, and start with the default.
#[derive(Clone, Copy, Debug, Default)]
pub struct FlashGate {
    /// It has a token, and has not begun to fall.
    rising: bool,
    /// Its peak while it rises, and otherwise its trough.
    mark: f32,
    asked: f32,
}

pub(super) struct FlashLimiter {
    now: f64,
    tokens: f64,
    /// When the last tokens were granted, the latest first.
    grants: [f64; BURST],
    /// The playback and the sort of source that the latest token went to, until one of them falls.
    sharers: Option<(u64, u64)>,
    faint_left: f32,
    /// All the levels shown, in this frame and the one before.
    totals: [f32; 2],
    pub softened: u64,
}

impl FlashLimiter {
    pub fn new() -> Self {
        Self {
            now: 0.0,
            tokens: BURST as f64,
            grants: [f64::NEG_INFINITY; BURST],
            sharers: None,
            faint_left: FAINT,
            totals: [0.0; 2],
            softened: 0,
        }
    }

    pub fn begin_frame(&mut self, real_dt: f64) {
        self.now += real_dt;
        self.tokens = (self.tokens + real_dt * STEADY_RATE).min(BURST as f64);
        self.faint_left = FAINT;
        // A service's source can also fall by ending, which no gate sees.
        if self.totals[0] < self.totals[1] {
            self.sharers = None;
        }
        self.totals = [0.0, self.totals[0]];
    }

    /// A source has ended, which is a fall that its gate will not see.
    pub fn forget(&mut self, gate: &FlashGate) {
        self.sharers.take_if(|_| gate.rising);
    }

    fn limit(&mut self, gate: &mut FlashGate, level: f32, playback: u64, sort: u64) -> f32 {
        let shown = self.allowed(gate, level, playback, sort);
        self.totals[0] += shown;
        shown
    }

    /// The level that a source may show. A rise that must wait goes ahead when a token comes.
    fn allowed(&mut self, gate: &mut FlashGate, level: f32, playback: u64, sort: u64) -> f32 {
        let was_asked = std::mem::replace(&mut gate.asked, level);
        if gate.rising && level >= gate.mark - FAINT {
            gate.mark = gate.mark.max(level);
            return level;
        } else if std::mem::take(&mut gate.rising) {
            self.sharers = None;
        }
        gate.mark = gate.mark.min(level);
        let rise = level - gate.mark;
        if rise > self.faint_left && level >= was_asked && self.grant(playback, sort) {
            (gate.rising, gate.mark) = (true, level);
            return level;
        }
        let shown = rise.min(self.faint_left);
        self.faint_left -= shown;
        self.softened += u64::from(shown < rise);
        if shown < rise { gate.mark + shown } else { level }
    }

    fn grant(&mut self, playback: u64, sort: u64) -> bool {
        // One cue's parts are one flash, and so are like sources that rise together.
        let belongs = |(first, like): (u64, u64)| {
            like == sort || first == playback || sort == SERVICE || like == SERVICE
        };
        if self.now - self.grants[0] <= SHARING && self.sharers.is_some_and(belongs) {
            return true;
        } else if self.tokens < 1.0 || self.now - self.grants[BURST - 1] < WINDOW {
            return false;
        }
        self.tokens -= 1.0;
        self.grants.rotate_right(1);
        (self.grants[0], self.sharers) = (self.now, Some((playback, sort)));
        true
    }
}

/// The sort of the sources that services keep, such as lights, whose cues are not known.
const SERVICE: u64 = 0;

impl Scene {
    /// Limits every flash on a large target.
    pub(super) fn limit_flashes(&mut self, library: &Library) {
        for index in 0..self.large.len() {
            let Some(host) = self.targets.find(self.large[index]) else { continue };
            for mut run in self.targets.heads[host as usize].shares {
                while let Some(share) = self.runs.shares.get(run as usize) {
                    let next = share.links.next;
                    self.limit_share(library, std::mem::replace(&mut run, next));
                }
            }
        }
    }

    /// Limits one share, if it is a flash on a large target.
    pub(super) fn limit_share(&mut self, library: &Library, run: u32) {
        let (term, share) = (&self.runs.terms[run as usize], &mut self.runs.shares[run as usize]);
        let shape = &library.shapes[term.shape as usize];
        let is_large =
            self.targets.records.get(share.host as usize / 2).is_some_and(|host| host.large);
        let is_flash = shape.category == Some(Category::Flash) && share.route().can_flash();
        if !is_large || !is_flash || !self.mixing.limit_flashes {
            return;
        }
        let named = &mut self.runs.named[run as usize];
        let hue = named.color.0.iter().fold(0, |hue, part| hue << 1 | u64::from(*part > 0.5));
        let name = shape.property.name().map_or(0, |name| name.id().0);
        let (playback, sort) = (self.playbacks[term.playback].handle.serial, derive(name, hue));
        let level = self.flashes.limit(&mut named.gate, share.value.x.abs(), playback, sort);
        share.value = glam::Vec2::splat(level.copysign(share.value.x));
    }

    pub(super) fn limit_flash(&mut self, gate: &mut FlashGate, level: f32) -> f32 {
        let level = if level.is_finite() { level.max(0.0) } else { 0.0 };
        if self.mixing.limit_flashes { self.flashes.limit(gate, level, 0, SERVICE) } else { level }
    }
}

impl Player {
    /// Says whether `target` covers much of the picture, as a layer or a huge boss does. The levels
    /// of flashes on such a target are limited, as those on the screen are.
    pub fn set_large(&mut self, target: impl Into<Target>, large: bool) {
        let scene = &mut self.scene;
        let Some(index) = scene.claim(target.into()) else { return };
        let handle = scene.targets.slot(index).into();
        scene.targets.records[index as usize].large = large;
        scene.large.retain(|other| *other != handle && scene.targets.find(*other).is_some());
        scene.large.extend(large.then_some(handle));
    }

    /// The level that a large-area source of the game's own may show, when it asks for `level`.
    ///
    /// Ask once an update for each source, with 1 standing for the whole range of brightness.
    pub fn limit_flash(&mut self, gate: &mut FlashGate, level: f32) -> f32 {
        self.scene.limit_flash(gate, level)
    }
}

impl Context<'_> {
    /// See [`Player::limit_flash`].
    pub fn limit_flash(&mut self, gate: &mut FlashGate, level: f32) -> f32 {
        self.scene.limit_flash(gate, level)
    }
}

//! A headless kit with one target, and leaves that log their hooks.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

pub use feel::{Behavior, Budgets, Vec2, vec2};
pub use feel_kit::prelude::*;

#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    pub fn push(&self, line: impl Into<String>) {
        self.0.lock().unwrap().push(line.into());
    }

    /// All that has been logged since the last look.
    pub fn lines(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    /// The same as one text, with updates.
    pub fn all(&self) -> String {
        self.lines().join(", ")
    }

    /// The same without updates.
    pub fn hooks(&self) -> String {
        let hooks: Vec<String> =
            self.lines().into_iter().filter(|line| !line.contains('(')).collect();
        hooks.join(", ")
    }

    pub fn probe(&self, name: &str) -> Probe {
        Probe { name: name.to_owned(), log: self.clone(), source: None }
    }

    pub fn timed(&self, name: &str, seconds: f32) -> Node {
        timed(seconds, self.probe(name))
    }

    pub fn mark(&self) -> Node {
        self.timed("mark", 0.0)
    }

    pub fn state(&self, attack: f32, release: f32) -> Node {
        state(held(self.probe("S"))).attack(attack).release(release).into()
    }
}

/// Logs `start`, `(progress dt)`, `release`, and `finish` or `cancel`.
pub struct Probe {
    name: String,
    log: Log,
    /// Whether its source has ended. Release ends it.
    pub source: Option<Arc<AtomicBool>>,
}

impl Probe {
    pub fn with_source(self, ended: &Arc<AtomicBool>) -> Self {
        Self { source: Some(ended.clone()), ..self }
    }

    fn say(&self, what: &str) {
        self.log.push(format!("{} {what}", self.name));
    }
}

impl Behavior for Probe {
    type State = ();

    fn start(&self, _: &mut Context) {
        self.say("start");
    }

    fn update(&self, (): &mut (), _: &mut Context, progress: f32, dt: f32) {
        let rounded = |number: f32| (number * 1e5).round() / 1e5;
        self.say(&format!("({} {})", rounded(progress), rounded(dt)));
    }

    fn release(&self, (): &mut (), _: &mut Context) {
        self.say("release");
        self.source.iter().for_each(|ended| ended.store(true, Ordering::Relaxed));
    }

    fn is_complete(&self, (): &mut (), _: &mut Context) -> Option<bool> {
        self.source.as_ref().map(|ended| ended.load(Ordering::Relaxed))
    }

    fn finish(&self, (): (), _: &mut Context, cancelled: bool) {
        self.say(if cancelled { "cancel" } else { "finish" });
    }
}

pub struct Rig {
    kit: Kit,
    pub owner: Target,
    pub reports: Log,
}

impl Rig {
    pub fn new() -> Self {
        Self::with(Settings::default())
    }

    pub fn with(settings: Settings) -> Self {
        let mut kit = Kit::headless_with(settings).unwrap();
        let reports = Log::default();
        let sink = reports.clone();
        kit.set_reporter(move |line| sink.push(line));
        Self { owner: kit.add_target(), kit, reports }
    }

    /// A rig in which `cue`, named "cue", has just been played on the owner.
    pub fn playing(cue: impl Into<Cue>) -> (Self, Handle) {
        let mut rig = Self::new();
        let handle = rig.start("cue", cue);
        (rig, handle)
    }

    pub fn start(&mut self, name: &str, cue: impl Into<Cue>) -> Handle {
        self.define(name, cue).unwrap();
        self.again(name)
    }

    pub fn again(&mut self, name: &str) -> Handle {
        self.kit.play(name, self.owner)
    }

    /// Updates with no cap on the step.
    pub fn step(&mut self, seconds: f64) -> f32 {
        feel::Player::update(&mut self.kit, seconds)
    }

    pub fn owner_pose(&self) -> Pose {
        self.pose(self.owner)
    }

    /// The unread events, such as `started:hit, call:dead`.
    pub fn events(&mut self) -> String {
        let mut lines = Vec::new();
        while let Some(event) = self.next_event() {
            lines.push(match event.kind {
                EventKind::Call(name) => format!("call:{}", self.event_name(name)),
                EventKind::Withheld(leaf) => format!("withheld:{}", leaf.category.name()),
                kind => {
                    format!("{}:{}", format!("{kind:?}").to_lowercase(), self.cue_name(event.cue()))
                }
            });
        }
        lines.join(", ")
    }
}

impl Deref for Rig {
    type Target = Kit;

    fn deref(&self) -> &Kit {
        &self.kit
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut Kit {
        &mut self.kit
    }
}

#[track_caller]
pub fn near(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 1e-5, "found {found}, expected {expected}");
}

#[track_caller]
pub fn near2(found: Vec2, expected: (f32, f32)) {
    assert!(found.abs_diff_eq(expected.into(), 1e-5), "found {found}, expected {expected:?}");
}

//! Mistakes that are worth one line in the log, however often they happen.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Player;

/// Past this many different reports, further ones are left out.
const MOST_REPORTS: usize = 1024;

pub(super) struct Reports {
    seen: FxHashSet<u64>,
    sink: Box<dyn FnMut(&str) + Send>,
}

impl Reports {
    pub fn new() -> Self {
        Self { seen: FxHashSet::default(), sink: Box::new(|line| eprintln!("feel: {line}")) }
    }

    #[cold]
    pub fn once(&mut self, subject: impl Hash, message: impl FnOnce() -> String) {
        if self.seen.len() < MOST_REPORTS && self.seen.insert(FxBuildHasher.hash_one(subject)) {
            (self.sink)(&message());
            if self.seen.len() == MOST_REPORTS {
                (self.sink)("that makes 1,024 reports; no more will be made");
            }
        }
    }
}

impl Player {
    /// Sends reports to `sink` in place of standard error.
    pub fn set_reporter(&mut self, sink: impl FnMut(&str) + Send + 'static) {
        self.scene.reports.sink = Box::new(sink);
    }

    /// Reports a line now.
    pub fn report(&mut self, line: &str) {
        (self.scene.reports.sink)(line);
    }

    /// Reports `message`, unless there has been a report on `subject` already.
    pub fn report_once(&mut self, subject: impl Hash, message: impl FnOnce() -> String) {
        self.scene.reports.once(subject, message);
    }
}

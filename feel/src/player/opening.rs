//! Starting a playback's first leaves.

use super::engine::{Cursor, Engine, Scene};
use super::links::NONE;
use super::runs::{Run, RunState};
use super::targets::WORLD;
use super::terms::{Share, Term};
use crate::compile::{Next, Opening, Route};
use crate::random::derive;

impl<'a> Engine<'a> {
    /// Starts a new playback, by way of its [`Opening`] unless something about the play is unusual.
    #[inline(always)]
    pub fn open(&mut self, at: &Cursor<'a>) {
        let (scene, opening) = (&mut *self.scene, &at.program.opening);
        let playback = &scene.playbacks[at.playback];
        let is_usual = !playback.instant && playback.withheld.is_empty() && playback.owner != WORLD;
        let mut others = &[0][..];
        if is_usual && !scene.agenda.is_open() && scene.carried.is_empty() {
            scene.start_plain(at.playback, opening);
            if opening.waves > 0 {
                self.start_waves(at.playback, opening.waves);
            }
            others = &opening.others;
            if others.is_empty() {
                return;
            }
        }
        others.iter().for_each(|op| self.walk(at, Next::Op(*op), NONE));
        self.settle(at.playback);
    }

    /// Seeds the last `count` runs that a playback has started.
    #[inline(never)]
    fn start_waves(&mut self, slot: u32, count: usize) {
        let scene = &mut *self.scene;
        let (mut run, seed) = (scene.playbacks[slot].first_run, scene.playbacks[slot].seed);
        for _ in 0..count {
            scene.runs.terms[run as usize].seed = derive(seed, scene.runs[run].op.into()) as u32;
            scene.evaluate(self.library, run);
            run = scene.runs[run].links.next;
        }
    }
}

impl Scene {
    /// Looking up the playback and its owner once, and not for each leaf, is most of the saving.
    #[inline(never)]
    fn start_plain(&mut self, slot: u32, opening: &Opening) {
        let Self { playbacks, runs, targets, space, comfort, .. } = self;
        playbacks.timers[slot as usize].wake = opening.first_end;
        let playback = &mut playbacks.records[slot as usize];
        let (owner, intensity) = (playback.owner, playback.intensity);
        let to_world =
            Route::to_world(space, playback.cause.size * targets.records[owner as usize].size);
        let leaves = opening.plain.iter().map(|leaf| {
            let (amount, gain) =
                (to_world(leaf.amount), intensity * comfort[leaf.category as usize]);
            let (value, source) = (amount * gain * leaf.first_level, slot << 3 | leaf.route as u32);
            (
                Run { end: leaf.seconds, state: RunState::LastSpan, op: leaf.op, ..Run::IDLE },
                Term { amount, playback: slot, shape: leaf.shape, gain, ..Term::IDLE },
                Share { value, host: 2 * owner, source, ..Share::NOTHING },
            )
        });
        let first_share = &mut targets.heads[owner as usize].shares[0];
        runs.add(leaves, &mut playback.first_run, Some(first_share));
    }
}

//! Steering one playback: pause, speed, intensity, seeking and skipping.

use super::engine::Engine;
use super::links::NONE;
use super::update::Jump;
use super::{Handle, Player};
use crate::Stir;
use crate::compile::{Action, Next};
use crate::describe::Limits;
use crate::trigger::Extra;

/// Later than any finite cue ends.
const FOREVER: f64 = 1e300;

impl Player {
    /// Holds a playback where it is. What it has spawned, and its time requests, go on.
    pub fn pause(&mut self, handle: Handle) {
        self.steer(handle, 0.0, "", |engine, slot| {
            engine.scene.playbacks.set_pace(slot, |playback| playback.paused = true)
        });
    }

    /// Lets a paused playback go on.
    pub fn resume(&mut self, handle: Handle) {
        self.steer(handle, 0.0, "", |engine, slot| {
            engine.scene.playbacks.set_pace(slot, |playback| playback.paused = false)
        });
    }

    /// Multiplies the speed of a playback's clock.
    pub fn set_speed(&mut self, handle: Handle, speed: f32) {
        self.steer(handle, speed, "speed", |engine, slot| {
            engine.scene.playbacks.set_pace(slot, |playback| playback.speed = speed)
        });
    }

    /// Changes a playback's intensity, for the leaves that are live too.
    pub fn set_intensity(&mut self, handle: Handle, intensity: f32) {
        self.steer(handle, intensity, "intensity", |engine, slot| {
            engine.scene.playbacks[slot].intensity = intensity;
            engine.regain(slot);
        });
    }

    /// Puts a playback `seconds` from its start, earlier or later, with the poses that playing to
    /// there gives. Past its end, it completes.
    ///
    /// Nothing on the way happens: no `call`, time request, bump or spawn. Custom leaves that
    /// are live there start again. The seconds are those of the cue's clock, after any retiming.
    pub fn seek(&mut self, handle: Handle, seconds: f32) {
        self.steer(handle, seconds, "time to seek", |engine, slot| {
            engine
                .seek(slot, crate::describe::decimal(seconds) * engine.scene.playbacks[slot].rate);
        });
    }

    /// Releases a playback and completes it now. The `call`s still to come are raised and lasting
    /// values reach their ends, but nothing more is spawned, sounded or frozen.
    pub fn skip_to_end(&mut self, handle: Handle) {
        self.steer(handle, 0.0, "", |engine, slot| {
            engine.release(slot);
            if engine.scene.playbacks.find(handle).is_some() {
                engine.jump(slot, Jump::Skip, FOREVER, |_| {});
            }
            // All that can be left is lingering sources.
            if engine.scene.playbacks.find(handle).is_some() {
                engine.cancel_runs(slot);
                engine.settle(slot);
            }
        });
    }

    fn steer(
        &mut self,
        handle: Handle,
        number: f32,
        what: &str,
        change: impl FnOnce(&mut Engine, u32),
    ) {
        let playbacks = &self.scene.playbacks;
        let Some(slot) = playbacks.find(handle).filter(|slot| !playbacks[*slot].hidden) else {
            return;
        };
        if !Limits::NON_NEGATIVE.allow(number) {
            return self.scene.reports.once(what, || {
                format!("a playback's {what} must be from 0 to 1e9, but was {number}")
            });
        }
        let mut engine = self.engine();
        change(&mut engine, slot);
        engine.apply_commands();
    }
}

impl Engine<'_> {
    fn seek(&mut self, slot: u32, time: f64) {
        let playback = self.scene.playbacks[slot];
        let ops = &self.library.program(playback.program).ops;
        if ops
            .iter()
            .any(|op| matches!(&op.action, Action::Lasting(lasting) if lasting.stir == Stir::Shift))
        {
            self.replay(slot, Jump::Undo, self.scene.playbacks.now[slot as usize]);
        }
        if self.scene.playbacks.find(playback.handle).is_some() {
            self.replay(slot, Jump::Seek, time);
        }
    }

    /// Goes through a playback again from its start, with its release where that was.
    fn replay(&mut self, slot: u32, jump: Jump, time: f64) {
        self.cancel_runs(slot);
        let playbacks = &mut self.scene.playbacks;
        let playback = &mut playbacks.records[slot as usize];
        let (handle, released_at) =
            (playback.handle, playback.released.then_some(playback.released_at));
        playback.released = false;
        for (_, extra) in playbacks.extras.get_mut(playback.extras as usize).into_iter().flatten() {
            if let Extra::Memory([first, last]) = extra {
                *last = *first;
            }
        }
        let released_at = released_at.filter(|released_at| *released_at <= time);
        self.jump(slot, jump, released_at.unwrap_or(time), |engine| {
            engine.walk(&engine.cursor(slot, 0.0), Next::Op(0), NONE);
        });
        if released_at.is_some() && self.scene.playbacks.find(handle).is_some() {
            self.release(slot);
            if self.scene.playbacks.find(handle).is_some() {
                self.jump(slot, jump, time, |_| {});
            }
        }
    }
}

//! Storage for playbacks.

use slab::Slab;

use super::Handle;
use super::links::{Linked, Links, NONE, Vacancies};
use crate::Clock;
use crate::comfort::Categories;
use crate::time::EPSILON;
use crate::trigger::{Cause, Extras};

#[derive(Clone, Copy)]
pub(super) struct Playback {
    /// Its serial is 0 while the slot is free.
    pub handle: Handle,
    pub cause: Cause,
    pub seed: u64,
    /// Authored seconds to each second of its clock, from retiming alone.
    pub rate: f64,
    pub released_at: f64,
    pub speed: f32,
    /// The runs that it has reserved.
    pub reserved: u32,
    pub withheld: Categories,
    pub paused: bool,
    /// It holds a lasting spring, and the game does not see it.
    pub hidden: bool,
    pub intensity: f32,
    pub program: u32,
    pub owner: u32,
    /// Among the playbacks of its owner.
    pub links: Links,
    pub extras: u32,
    pub first_run: u32,
    /// Ops that its loops and staggers have started in this update.
    pub work: u32,
    /// `call` nodes outside any loop that it has raised, and those that a reload must not raise again.
    pub calls_raised: u16,
    pub calls_to_skip: u16,
    pub released: bool,
    /// A hook has stopped it, and the walk is unwinding.
    pub halted: bool,
    pub detached: bool,
    /// Its play gave its seed, so earlier plays have no say in its draws.
    pub seeded: bool,
    /// It was played with a duration of 0.
    pub instant: bool,
    /// It was made during this update, and gets none of its time.
    pub newborn: bool,
}

impl Playback {
    /// One that has not begun. Its handle and links come when it is added.
    #[inline(always)]
    pub fn new(cause: Cause, program: u32, owner: u32, seed: u64) -> Self {
        Self {
            handle: Handle::default(),
            cause,
            seed,
            rate: 1.0,
            released_at: 0.0,
            speed: 1.0,
            reserved: 1,
            withheld: Categories::default(),
            paused: false,
            hidden: false,
            intensity: 1.0,
            program,
            owner,
            links: Links::LOOSE,
            extras: NONE,
            first_run: NONE,
            work: 0,
            calls_raised: 0,
            calls_to_skip: 0,
            released: false,
            halted: false,
            detached: false,
            seeded: false,
            instant: false,
            newborn: false,
        }
    }
}

impl Linked for Playback {
    fn links(&mut self) -> &mut Links {
        &mut self.links
    }
}

/// All that an update touches of a playback with nothing due.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    /// The authored time at which it next needs a visit.
    pub wake: f64,
    /// Authored seconds to each second of its clock.
    pub speed: f64,
    /// Which of the time service's paces it follows in this update.
    pub pace: u32,
    pub clock: Clock,
}

impl Timer {
    pub const EVERY_UPDATE: f64 = f64::NEG_INFINITY;

    /// The latest end that counts as reached at `now`.
    #[inline]
    pub fn horizon(&self, now: f64) -> f64 {
        now + EPSILON * if self.speed > 1.0 { self.speed } else { 1.0 }
    }
}

pub(super) struct Playbacks {
    pub records: Vec<Playback>,
    pub timers: Vec<Timer>,
    /// Authored seconds since each began.
    pub now: Vec<f64>,
    pub extras: Slab<Extras>,
    pub slots: Vacancies,
    pub budget: usize,
}

impl Playbacks {
    pub fn new(budget: usize) -> Self {
        Self {
            records: Vec::with_capacity(budget),
            timers: Vec::with_capacity(budget),
            now: Vec::with_capacity(budget),
            extras: Slab::with_capacity(budget),
            slots: Vacancies::new(budget),
            budget,
        }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.slots.taken()
    }

    pub fn live(&self) -> impl Iterator<Item = &Playback> {
        self.records[..self.slots.reach].iter().filter(|playback| playback.handle.serial != 0)
    }

    #[inline]
    pub fn find(&self, handle: Handle) -> Option<u32> {
        let found = self.records.get(handle.slot as usize)?.handle == handle;
        (found && handle.serial != 0).then_some(handle.slot)
    }

    /// Takes a slot, which [`Self::fill`] must be given next.
    #[inline(always)]
    pub fn vacancy(&mut self) -> u32 {
        let slot = self.slots.take();
        if slot as usize == self.records.len() {
            self.grow();
        }
        slot
    }

    /// Apart from `fill`, so that a playback is written straight into its place.
    #[cold]
    fn grow(&mut self) {
        self.records.push(Playback::new(crate::Trigger::default().cause, 0, 0, 0));
        self.timers.push(Timer { wake: f64::INFINITY, speed: 0.0, pace: 0, clock: Clock::Ui });
        self.now.push(0.0);
    }

    #[inline(always)]
    pub fn fill(&mut self, playback: Playback, timer: Timer) {
        let slot = playback.handle.slot as usize;
        self.records[slot] = playback;
        self.timers[slot] = timer;
        self.now[slot] = 0.0;
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        self.records[slot as usize].handle.serial = 0;
        let timer = &mut self.timers[slot as usize];
        (timer.wake, timer.speed, timer.pace) = (f64::INFINITY, 0.0, 0);
        self.slots.give_back(slot);
    }

    /// Pauses a playback or changes its speed.
    pub fn set_pace(&mut self, slot: u32, change: impl FnOnce(&mut Playback)) {
        let playback = &mut self.records[slot as usize];
        change(playback);
        self.timers[slot as usize].speed =
            if playback.paused { 0.0 } else { playback.rate * f64::from(playback.speed) };
    }
}

impl std::ops::Index<u32> for Playbacks {
    type Output = Playback;

    #[inline]
    fn index(&self, slot: u32) -> &Playback {
        &self.records[slot as usize]
    }
}

impl std::ops::IndexMut<u32> for Playbacks {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut Playback {
        &mut self.records[slot as usize]
    }
}

//! Storage for what is running inside playbacks, and for the terms that it adds to targets.

use slab::Slab;

use super::hooks::HookRun;
use super::links::{Linked, Links, NONE, Vacancies, lead, put_sparsely, unlink};
use super::targets::Heads;
use super::terms::{Share, Term};
use crate::compile::Shape;
use crate::time::TimeHandle;
use crate::{NameId, Property, Rgba};

/// A live leaf, wait, fork or cycle.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// Authored times, on its playback's clock.
    pub start: f64,
    pub end: f64,
    pub state: RunState,
    pub op: u32,
    /// The fork or cycle that it returns to.
    pub parent: u32,
    /// Among the runs of its playback.
    pub links: Links,
    /// Tells it from earlier runs in its slot. 0 while the slot is free.
    pub stamp: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RunState {
    /// Moves on at `end`.
    Span,
    /// A span that nothing follows, so that its end needs no place in the order of events.
    LastSpan,
    /// An envelope that waits for release.
    Held,
    /// Starts its op at the next update.
    Resume,
    Fork {
        pending: u32,
    },
    /// In a gap if `end` is finite.
    Cycle {
        done: u32,
        recent: u16,
    },
    Time(TimeHandle),
    /// A custom leaf. One that sleeps is timed, and needs no visit before its end.
    Hooked {
        sleeps: bool,
    },
    /// One target of a stagger. It waits its turn while `end` is finite.
    Member(super::Slot),
    Spring(u32),
}

/// What only the shares that [can flash](crate::compile::Route::can_flash) have.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Named {
    /// Its name, if it is a filter's level.
    pub level: Option<NameId>,
    /// No other share has had it.
    pub serial: u64,
    pub color: Rgba,
    pub point: Option<crate::Vec2>,
    pub gate: super::FlashGate,
}

impl Run {
    pub const IDLE: Self = Self {
        start: 0.0,
        end: 0.0,
        state: RunState::Span,
        op: 0,
        parent: NONE,
        links: Links::LOOSE,
        stamp: 0,
    };
}

impl Linked for Run {
    fn links(&mut self) -> &mut Links {
        &mut self.links
    }
}

#[inline(always)]
pub(super) fn head_of(heads: &mut [Heads], host: u32) -> Option<&mut u32> {
    Some(&mut heads.get_mut(host as usize / 2)?.shares[host as usize % 2])
}

#[inline(always)]
fn next_stamp(last: &mut u32) -> u32 {
    *last = last.wrapping_add(1).max(1);
    *last
}

pub(super) struct Runs {
    pub records: Vec<Run>,
    pub terms: Vec<Term>,
    pub shares: Vec<Share>,
    pub named: Vec<Named>,
    pub springs: Slab<super::springs::Spring>,
    pub hooked: Vec<HookRun>,
    pub slots: Vacancies,
    stamp: u32,
    named_so_far: u64,
    /// Room that no playback has reserved.
    pub spare: usize,
}

impl Runs {
    pub fn new(budget: usize) -> Self {
        let (spare, budget) = (budget, budget.next_multiple_of(4));
        Self {
            records: Vec::with_capacity(budget),
            terms: Vec::with_capacity(budget),
            shares: Vec::with_capacity(budget),
            named: Vec::with_capacity(budget),
            springs: Slab::with_capacity(budget.min(4096)),
            hooked: Vec::with_capacity(budget),
            slots: Vacancies::new(budget),
            stamp: 0,
            named_so_far: 0,
            spare,
        }
    }

    pub fn count(&self) -> usize {
        self.slots.taken()
    }

    #[inline(always)]
    pub fn fresh_stamp(&mut self) -> u32 {
        next_stamp(&mut self.stamp)
    }

    /// Adds idle slots up to `length`, in the fours that are evaluated at a time.
    #[cold]
    fn grow(&mut self, length: usize) {
        let length = length.next_multiple_of(4);
        self.records.resize(length, Run::IDLE);
        self.terms.resize(length, Term::IDLE);
        self.shares.resize(length, Share::NOTHING);
    }

    /// Puts each run at the head of its playback's list, and its share at that of their one host's.
    #[inline(always)]
    pub fn add(
        &mut self,
        added: impl ExactSizeIterator<Item = (Run, Term, Share)>,
        first_run: &mut u32,
        first_share: Option<&mut u32>,
    ) {
        let needed = self.slots.taken() + added.len();
        if needed > self.records.len() {
            self.grow(needed);
        }
        // With equal lengths and local heads, the loop has one bounds check and stays in registers.
        let records = &mut self.records[..];
        let (terms, shares) = (&mut self.terms[..records.len()], &mut self.shares[..records.len()]);
        let (mut runs_head, mut shares_head) = (*first_run, first_share.as_deref().copied());
        let mut stamp = self.stamp;
        for (mut run, term, mut share) in added {
            let index = self.slots.take();
            run.stamp = next_stamp(&mut stamp);
            run.links = lead(records, &mut runs_head, index);
            if let Some(head) = &mut shares_head {
                share.links = lead(shares, head, index);
            }
            let index = index as usize;
            (records[index], terms[index], shares[index]) = (run, term, share);
        }
        (self.stamp, *first_run) = (stamp, runs_head);
        if let Some((first_share, head)) = first_share.zip(shares_head) {
            *first_share = head;
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, index: u32, first_run: &mut u32, heads: &mut [Heads]) {
        if let Some(head) = head_of(heads, self.shares[index as usize].host) {
            unlink(&mut self.shares, head, index);
        }
        unlink(&mut self.records, first_run, index);
        self.records[index as usize].stamp = 0;
        self.terms[index as usize].shape = Shape::IDLE;
        self.shares[index as usize].host = NONE;
        self.slots.give_back(index);
    }

    /// Gives a new share that can flash a fresh record.
    pub fn name(&mut self, index: u32, property: &Property) {
        self.named_so_far += 1;
        let serial = self.named_so_far;
        let level = if let Property::Level(name) = property { Some(name.id()) } else { None };
        let fresh =
            Named { level, serial, color: Rgba::WHITE, point: None, gate: Default::default() };
        put_sparsely(&mut self.named, index, fresh);
    }

    /// The shares of the list that starts at `next`, with their indices.
    #[inline(always)]
    pub fn shares_from(&self, mut next: u32) -> impl Iterator<Item = (u32, &Share)> {
        std::iter::from_fn(move || {
            let share = self.shares.get(next as usize)?;
            Some((std::mem::replace(&mut next, share.links.next), share))
        })
    }

    /// Turns every share on a removed target into a no-op.
    pub fn orphan(&mut self, heads: Heads) {
        for mut index in heads.shares {
            while let Some(share) = self.shares.get_mut(index as usize) {
                (share.host, index) = (NONE, share.links.next);
            }
        }
    }
}

impl std::ops::Index<u32> for Runs {
    type Output = Run;

    #[inline]
    fn index(&self, index: u32) -> &Run {
        &self.records[index as usize]
    }
}

impl std::ops::IndexMut<u32> for Runs {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut Run {
        &mut self.records[index as usize]
    }
}

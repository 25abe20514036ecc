//! Storage for targets, named by handle or by the game's key.

use glam::Vec2;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::links::{NONE, put};
use super::motion::Motion;
use crate::target::Identity;
use crate::{NameId, Target, prefetch};

pub(super) const WORLD: u32 = 0;
const BUILT_IN: usize = Target::BUILT_IN.len();

/// Real seconds for which an unused key keeps its storage.
const KEY_IDLE_SECONDS: f64 = 2.0;

/// Where a target is stored, for adapters that keep a table of their own beside the player's.
///
/// As a [`Target`] it reads the same poses as the key or handle that it came from, more quickly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl Slot {
    /// A small number that no other live target has. A later target may reuse it.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

impl From<Slot> for Target {
    #[inline]
    fn from(slot: Slot) -> Self {
        Self::slot(slot.index, slot.generation)
    }
}

/// All that reading a pose touches.
#[derive(Clone, Copy)]
pub(super) struct Heads {
    pub generation: u32,
    /// The first share of the pose, and the first of the levels and values.
    pub shares: [u32; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    /// How the game names it.
    pub name: Target,
    pub position: Vec2,
    pub size: f32,
    pub first_playback: u32,
    pub pivot: Vec2,
    pub motion: Motion,
    /// Cooldowns and roles that need the storage to stay.
    pub pins: u32,
    pub live: bool,
    pub enabled: bool,
    pub retiring: bool,
    /// Its flashes are limited.
    pub large: bool,
    /// Outlives a level change.
    pub persistent: bool,
    last_used: f64,
    /// A guess at which keyed target will be placed after it: the one that was last time.
    successor: u32,
}

impl Record {
    const CENTRE: Vec2 = Vec2::splat(0.5);

    fn new(name: Target, now: f64) -> Self {
        Self {
            name,
            position: Vec2::ZERO,
            size: 1.0,
            first_playback: NONE,
            pivot: Self::CENTRE,
            motion: Motion::default(),
            pins: 0,
            live: true,
            enabled: true,
            retiring: false,
            large: name == Target::SCREEN,
            persistent: false,
            last_used: now,
            successor: WORLD,
        }
    }

    /// Whether dropping it would lose nothing but a position.
    fn is_spare(&self) -> bool {
        let unchanged = self.size == 1.0
            && self.pivot == Self::CENTRE
            && self.enabled
            && !self.large
            && !self.persistent;
        unchanged && self.first_playback == NONE && self.pins == 0
    }
}

pub(super) struct Targets {
    pub heads: Vec<Heads>,
    pub records: Vec<Record>,
    free: Vec<u32>,
    keys: IndexMap<u64, u32, FxBuildHasher>,
    /// The last key's target to be placed.
    last_placed: u32,
    pub bound: FxHashMap<NameId, Target>,
    pub groups: FxHashMap<NameId, Vec<Target>>,
    pub retiring: Vec<Slot>,
    budget: usize,
    /// Real seconds since the start.
    now: f64,
    /// Where the search for idle keys goes on from, and how many it owes beyond its usual few.
    sweep_from: usize,
    sweep_debt: usize,
    swept_in_full: bool,
}

impl Targets {
    pub fn new(budget: usize) -> Self {
        let mut targets = Self {
            heads: Vec::with_capacity(budget + BUILT_IN),
            records: Vec::with_capacity(budget + BUILT_IN),
            free: Vec::with_capacity(budget),
            // It grows with the most keys in use. Spread over room for the budget, they would miss the cache.
            keys: IndexMap::with_capacity_and_hasher(2 * budget.min(1024), FxBuildHasher),
            last_placed: WORLD,
            bound: Target::BUILT_IN
                .iter()
                .map(|(name, target)| (NameId::new(name), *target))
                .collect(),
            groups: FxHashMap::default(),
            retiring: Vec::with_capacity(budget),
            budget,
            now: 0.0,
            sweep_from: 0,
            sweep_debt: 0,
            swept_in_full: false,
        };
        for (_, target) in Target::BUILT_IN {
            targets.heads.push(Heads { generation: 0, shares: [NONE; 2] });
            targets.records.push(Record { persistent: true, ..Record::new(target, 0.0) });
        }
        targets
    }

    pub fn count(&self) -> usize {
        self.records.len() - self.free.len() - BUILT_IN
    }

    pub fn is_built_in(index: u32) -> bool {
        (index as usize) < BUILT_IN
    }

    #[inline(always)]
    pub fn find(&self, target: Target) -> Option<u32> {
        match target.0 {
            Identity::Slot(both) => {
                let (index, generation) = ((both >> 32) as u32, both as u32);
                (self.heads.get(index as usize)?.generation == generation).then_some(index)
            }
            Identity::Key(key) => self.keys.get(&key).copied(),
        }
    }

    #[inline]
    pub fn slot(&self, index: u32) -> Slot {
        Slot { index, generation: self.heads[index as usize].generation }
    }

    #[inline]
    pub fn record(&self, target: Target) -> Option<&Record> {
        self.find(target).map(|index| &self.records[index as usize])
    }

    /// Finds a target, taking storage for a key that has none. `None` if it is gone or there is no room.
    #[inline(always)]
    pub fn claim(&mut self, target: Target) -> Option<u32> {
        let Identity::Key(key) = target.0 else { return self.find(target) };
        self.claim_key(key)
    }

    #[inline(never)]
    fn claim_key(&mut self, key: u64) -> Option<u32> {
        let index = self.keys.get(&key).copied().or_else(|| self.add(Some(key)))?;
        self.records[index as usize].last_used = self.now;
        Some(index)
    }

    /// As [`claim`](Self::claim). Games place their objects in much the same order in every frame,
    /// so this first tries the key that came next last time, which saves the hashing.
    #[inline(always)]
    pub fn claim_in_turn(&mut self, target: Target) -> Option<u32> {
        let Identity::Key(key) = target.0 else { return self.find(target) };
        let mut index = self.records[self.last_placed as usize].successor;
        match &mut self.records[index as usize] {
            record if record.name == target => record.last_used = self.now,
            _ => {
                index = self.claim_key(key)?;
                self.records[self.last_placed as usize].successor = index;
            }
        }
        self.last_placed = index;
        prefetch::at(&self.records, self.records[index as usize].successor);
        Some(index)
    }

    pub fn add(&mut self, key: Option<u64>) -> Option<u32> {
        if self.count() == self.budget && !std::mem::replace(&mut self.swept_in_full, true) {
            self.sweep(2 * self.keys.len(), 0.0);
        }
        if self.count() == self.budget {
            return None;
        }
        let index = self.free.pop().unwrap_or_else(|| {
            self.heads.push(Heads { generation: 0, shares: [NONE; 2] });
            self.records.len() as u32
        });
        let name = key.map_or_else(|| self.slot(index).into(), Target::from);
        put(&mut self.records, index, Record::new(name, self.now));
        if let Some(key) = key {
            self.keys.insert(key, index);
            self.sweep_debt += 2;
        }
        Some(index)
    }

    /// Frees a target's key for another object, while the target lives on under its handle.
    pub fn drop_key(&mut self, index: u32) {
        let handle = self.slot(index).into();
        if let Some(key) = std::mem::replace(&mut self.records[index as usize].name, handle).key() {
            self.keys.swap_remove(&key);
        }
    }

    /// Its playbacks and shares must have been seen to.
    pub fn remove(&mut self, index: u32) {
        self.drop_key(index);
        let heads = &mut self.heads[index as usize];
        *heads = Heads { generation: heads.generation.wrapping_add(1), shares: [NONE; 2] };
        self.records[index as usize].live = false;
        self.free.push(index);
    }

    /// Reclaims a few idle keys, at a cost that does not depend on how many there are.
    pub fn tidy(&mut self, real_dt: f64) {
        let checks = 16 + std::mem::take(&mut self.sweep_debt);
        self.sweep(checks.min(self.keys.len()), KEY_IDLE_SECONDS);
        self.now += real_dt;
        self.swept_in_full = false;
    }

    fn sweep(&mut self, checks: usize, idle_seconds: f64) {
        for _ in 0..checks {
            if self.sweep_from >= self.keys.len() {
                self.sweep_from = 0;
            }
            let Some((_, &index)) = self.keys.get_index(self.sweep_from) else { return };
            let record = &self.records[index as usize];
            let idle = self.now - record.last_used > idle_seconds && record.is_spare();
            if idle && self.heads[index as usize].shares == [NONE; 2] {
                self.remove(index);
            } else {
                self.sweep_from += 1;
            }
        }
    }
}

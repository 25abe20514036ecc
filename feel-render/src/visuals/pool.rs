//! The bounded store that each kind of visual lives in, and the ageing that they share.

use std::collections::VecDeque;
use std::mem::offset_of;

pub(super) use feel::time::EPSILON;
use feel::{Clock, Player, Slot, Target, prefetch};

use super::anchor::Anchor;

/// Names one visual in its pool, and never a later one.
pub(super) type Key = u64;

/// How many visuals ahead a loop over a pool fetches.
pub(super) const READ_AHEAD: isize = 12;

/// How old a visual is, and the time that it runs on.
#[derive(Clone, Copy)]
pub(super) struct Life {
    /// Authored seconds since it appeared.
    pub age: f64,
    /// The age at which it goes. It is infinite while a `state` holds it.
    pub span: f64,
    /// The amount of the `state` that holds it.
    pub held: Option<f32>,
    /// Its playback sets its age and ends it, so it pauses, hurries and runs backwards with that.
    pub is_driven: bool,
    /// Its playback's, which can change while it is driven.
    pub intensity: f32,
    /// Authored seconds to each second of its clock.
    pub speed: f64,
    pub clock: Clock,
    /// Whose time it follows: as the game named it, and where it was stored then.
    pub owner: Option<(Target, Slot)>,
    /// The last update that `age` accounts for.
    pub as_of: u64,
}

impl Life {
    /// A life that begins now on the `effects` clock, for what no cue has spawned.
    pub fn begin(player: &Player, owner: Option<(Target, Slot)>, span: f64) -> Self {
        let as_of = player.time().updates();
        Self { span, owner, intensity: player.comfort().particles, ..Self::endless(as_of) }
    }

    /// A life that begins with the update `as_of`, and has no end and no owner.
    pub fn endless(as_of: u64) -> Self {
        Self {
            age: 0.0,
            span: f64::INFINITY,
            held: None,
            is_driven: false,
            intensity: 1.0,
            speed: 1.0,
            clock: Clock::Effects,
            owner: None,
            as_of,
        }
    }

    /// From 0 to 1, and 0 while it is held.
    pub fn progress(&self) -> f32 {
        (self.age / self.span).min(1.0) as f32
    }

    pub fn is_over(&self) -> bool {
        !self.is_driven && self.age + EPSILON >= self.span
    }

    #[inline]
    fn advance(&mut self, player: &Player) {
        let time = player.time();
        if std::mem::replace(&mut self.as_of, time.updates()) == time.updates() || self.is_driven {
            return;
        }
        let mut dt = time.dt_on(self.clock, Target::WORLD);
        if let Some((name, slot)) = self.owner {
            let own = time.dt_on(self.clock, name);
            // A key that has passed to another object brings that object's time with it.
            if own != dt && player.slot(name) == Some(slot) {
                dt = own;
            }
        }
        self.age += dt * self.speed;
    }
}

/// A visual with what every kind has. That comes first, so that an update can fetch it alone.
#[repr(C)]
pub(super) struct Entry<T> {
    pub key: Key,
    pub life: Life,
    pub anchor: Anchor,
    pub item: T,
}

/// How one pool is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PoolCounts {
    /// Those that show now.
    pub live: usize,
    /// All that have been let in, since the start or the last clearing.
    pub spawned: u64,
    /// Those refused or replaced for want of room, since then.
    pub dropped: u64,
}

/// How much of a pool goes.
#[derive(Clone, Copy)]
pub(super) enum Clearing {
    /// The visuals of the world, and not those of menus.
    Level,
    /// Every visual, and the totals.
    All,
}

/// Which visual makes way in a full pool.
#[derive(Clone, Copy)]
pub(super) enum Victim {
    Oldest,
    MostSpent,
}

/// Visuals in the order spawned, which is also the order drawn.
pub(super) struct Pool<T> {
    pub entries: VecDeque<Entry<T>>,
    budget: usize,
    victim: Option<Victim>,
    next_key: Key,
    spawned: u64,
    dropped: u64,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        let entries = VecDeque::new();
        Self { entries, budget: 0, victim: None, next_key: 0, spawned: 0, dropped: 0 }
    }
}

impl<T> Pool<T> {
    /// Empties the pool. With no `victim`, a newcomer to a full one is refused.
    pub fn resize(&mut self, budget: usize, victim: Option<Victim>) {
        (self.entries, self.budget, self.victim) =
            (VecDeque::with_capacity(budget), budget, victim);
    }

    /// Lets a visual in if it has life left and there is room, or room can be made.
    pub fn insert(&mut self, life: Life, anchor: Anchor, item: T) -> Option<Key> {
        if life.is_over() {
            return None;
        } else if self.entries.len() == self.budget {
            self.dropped += 1;
            let place = match self.victim? {
                Victim::Oldest => 0,
                Victim::MostSpent => {
                    let spent = self.entries.iter().map(|entry| entry.life.progress()).enumerate();
                    spent.rev().max_by(|a, b| a.1.total_cmp(&b.1))?.0
                }
            };
            self.entries.remove(place)?;
        }
        self.spawned += 1;
        self.next_key += 1;
        self.entries.push_back(Entry { key: self.next_key, life, anchor, item });
        Some(self.next_key)
    }

    pub fn place(&self, key: Key) -> Option<usize> {
        // Keys count up, so this is its place unless one before it has gone out of turn.
        let likely = usize::try_from(key.checked_sub(self.entries.front()?.key)?).ok();
        likely
            .filter(|place| self.entries.get(*place).is_some_and(|entry| entry.key == key))
            .or_else(|| self.entries.binary_search_by_key(&key, |entry| entry.key).ok())
    }

    pub fn get_mut(&mut self, key: Key) -> Option<&mut Entry<T>> {
        self.place(key).map(|place| &mut self.entries[place])
    }

    pub fn remove(&mut self, key: Key) -> bool {
        self.place(key).and_then(|place| self.entries.remove(place)).is_some()
    }

    /// Ages every visual, and drops those whose life is over.
    pub fn advance(&mut self, player: &Player) {
        let mut over = 0;
        for entry in &mut self.entries {
            prefetch::start_ahead(entry, READ_AHEAD, offset_of!(Entry<T>, item));
            entry.life.advance(player);
            entry.anchor.update(player);
            over += usize::from(entry.life.is_over());
        }
        // Most go in the order that they came, and taking those from the front moves nothing.
        while self.entries.pop_front_if(|entry| entry.life.is_over()).is_some() {
            over -= 1;
        }
        if over > 0 {
            self.entries.retain(|entry| !entry.life.is_over());
        }
    }

    pub fn clear(&mut self, what: Clearing) {
        match what {
            Clearing::Level => self.entries.retain(|entry| entry.life.clock == Clock::Ui),
            Clearing::All => {
                self.entries.clear();
                (self.spawned, self.dropped) = (0, 0);
            }
        }
    }

    pub fn counts(&self) -> PoolCounts {
        PoolCounts { live: self.entries.len(), spawned: self.spawned, dropped: self.dropped }
    }
}

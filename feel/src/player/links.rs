//! Lists threaded through a pool by index, so that joining or leaving one allocates nothing.

/// The index of nothing.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Links {
    pub previous: u32,
    pub next: u32,
}

impl Links {
    pub const LOOSE: Self = Self { previous: NONE, next: NONE };
}

pub(super) trait Linked {
    fn links(&mut self) -> &mut Links;
}

/// Makes `index` the head, and gives the links that its item must then hold.
#[inline(always)]
pub(super) fn lead(pool: &mut [impl Linked], head: &mut u32, index: u32) -> Links {
    let next = std::mem::replace(head, index);
    if let Some(old_head) = pool.get_mut(next as usize) {
        old_head.links().previous = index;
    }
    Links { previous: NONE, next }
}

#[inline(always)]
pub(super) fn unlink(pool: &mut [impl Linked], head: &mut u32, index: u32) {
    let Links { previous, next } = *pool[index as usize].links();
    match pool.get_mut(previous as usize) {
        Some(before) => before.links().next = next,
        None => *head = next,
    }
    if let Some(after) = pool.get_mut(next as usize) {
        after.links().previous = previous;
    }
}

/// Hands out the slots of a pool.
pub(super) struct Vacancies {
    free: Vec<u32>,
    /// No slot from here on is taken.
    pub reach: usize,
}

impl Vacancies {
    pub fn new(budget: usize) -> Self {
        Self { free: Vec::with_capacity(budget), reach: 0 }
    }

    #[inline]
    pub fn taken(&self) -> usize {
        self.reach - self.free.len()
    }

    #[inline(always)]
    pub fn take(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.reach += 1;
            self.reach as u32 - 1
        })
    }

    #[inline(always)]
    pub fn give_back(&mut self, slot: u32) {
        self.free.push(slot);
    }

    /// Once none is taken, starts again from the first, so that updates stop paying for the
    /// busiest moment and neighbours stay close in memory.
    pub fn rewind_if_idle(&mut self) {
        if self.taken() == 0 {
            self.free.clear();
            self.reach = 0;
        }
    }
}

/// Writes `item` at `index`, which is at most one past the end.
#[inline(always)]
pub(crate) fn put<T>(pool: &mut Vec<T>, index: u32, item: T) {
    match pool.get_mut(index as usize) {
        Some(slot) => *slot = item,
        None => pool.push(item),
    }
}

/// As [`put`], for a pool that only some indices use. Copies fill any gap before `index`.
#[inline(always)]
pub(super) fn put_sparsely<T: Clone>(pool: &mut Vec<T>, index: u32, item: T) {
    match pool.get_mut(index as usize) {
        Some(slot) => *slot = item,
        None => pool.resize(index as usize + 1, item),
    }
}

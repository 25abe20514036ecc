//! How far a target moves from one update to the next, worked out only when it is placed.

use glam::Vec2;

#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    /// The update after which it was last placed, if it ever was.
    placed_after: Option<u32>,
    /// Where it stood at that update, and how far it had come since the one before.
    from: Vec2,
    came: Vec2,
    pub teleports: u32,
}

impl Motion {
    /// Notes a move from `old` to `new`, after so many `updates`.
    #[inline]
    pub fn place(&mut self, old: Vec2, new: Vec2, updates: u64) {
        if self.placed_after != Some(updates as u32) {
            self.came = self.last(old, updates);
            self.from = if self.placed_after.is_some() { old } else { new };
            self.placed_after = Some(updates as u32);
        }
    }

    pub fn is_placed(&self) -> bool {
        self.placed_after.is_some()
    }

    pub fn teleport(&mut self, new: Vec2, updates: u64) {
        let teleports = self.teleports.wrapping_add(1);
        *self = Self { placed_after: Some(updates as u32), from: new, came: Vec2::ZERO, teleports };
    }

    /// The way from where it stood at the update before last to where it stood at the last.
    #[inline]
    pub fn last(&self, position: Vec2, updates: u64) -> Vec2 {
        match self.placed_after.map(|placed| (updates as u32).wrapping_sub(placed)) {
            Some(0) => self.came,
            Some(1) => position - self.from,
            _ => Vec2::ZERO,
        }
    }
}

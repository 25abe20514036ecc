//! What playbacks tell the game.

use std::collections::VecDeque;

use glam::Vec2;

use super::{Handle, Player, Refusal};
use crate::{CueId, NameId, Target};

/// Something that happened to a playback.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The playback.
    pub handle: Handle,
    /// The target that it was played on, as the game named it.
    pub owner: Option<Target>,
    /// The play's position or, if it gave none, where the owner was.
    pub position: Vec2,
    /// The play's value.
    pub value: f64,
    /// The play's tag.
    pub tag: u64,
}

/// What happened. After `Started` comes exactly one of `Completed` and `Stopped`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[repr(u32)]
pub enum EventKind {
    /// A play was accepted.
    Started,
    /// The playback ran to its end.
    Completed,
    /// The playback was cancelled.
    Stopped,
    /// A play was refused.
    Refused(Refusal),
    /// A `call` node was reached. [`Player::event_name`] gives its name.
    Call(NameId),
    /// A leaf of a withheld category was reached, and left for the game to act on or not.
    Withheld(Withheld),
}

/// A leaf that did not play. [`Player::withheld_leaf`] gives its values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Withheld {
    /// Its category.
    pub category: crate::Category,
    /// The intensity that it would have had.
    pub intensity: f32,
    pub(super) program: u32,
    pub(super) revision: u32,
    pub(super) op: u16,
}

impl Event {
    /// `placed` is where the owner is.
    #[inline(always)]
    pub(super) fn of(
        kind: EventKind,
        handle: Handle,
        cause: &crate::trigger::Cause,
        placed: Vec2,
    ) -> Self {
        let owner = Some(cause.owner).filter(|owner| *owner != Target::WORLD);
        Self {
            kind,
            handle,
            owner,
            position: cause.position.unwrap_or(placed),
            value: cause.value,
            tag: cause.tag,
        }
    }

    /// The cue that was played.
    pub fn cue(&self) -> CueId {
        self.handle.cue()
    }

    /// Whether a `call` node named `name` raised this.
    pub fn is_call(&self, name: impl Into<NameId>) -> bool {
        self.kind == EventKind::Call(name.into())
    }
}

impl Player {
    /// Takes the oldest unread event. It holds no borrow, so the loop that reads them can play.
    pub fn next_event(&mut self) -> Option<Event> {
        self.scene.events.pop()
    }

    /// Queues an event that a hook made with [`Context::event`](super::Context::event), for a
    /// service whose work outlives the playback.
    pub fn raise(&mut self, event: Event) {
        self.scene.raise(event);
    }

    /// The name in an [`EventKind::Call`].
    pub fn event_name(&self, name: NameId) -> &str {
        self.library.event_name(name)
    }

    /// Lets [`event_name`](Self::event_name) know an event that no cue raises.
    pub fn name_event(&mut self, name: &crate::Name) {
        self.library.name_event(name);
    }
}

/// Calls and withheld leaves queue apart from the rest, which therefore never push one out.
pub(super) struct Events {
    /// A ring, written in place. A `VecDeque` would build each event on the stack first.
    lifecycle: Vec<Event>,
    /// Where the next one goes, and how many are unread.
    next: usize,
    unread: usize,
    /// Each with the number of lifecycle events that came before it.
    calls: VecDeque<(u64, Event)>,
    lifecycle_pushed: u64,
    budget: usize,
}

impl Events {
    pub fn new(budget: usize) -> Self {
        let (lifecycle, calls) = (Vec::with_capacity(budget), VecDeque::with_capacity(budget));
        Self { lifecycle, next: 0, unread: 0, calls, lifecycle_pushed: 0, budget }
    }

    /// Gives whether an unread event was pushed out.
    #[inline(always)]
    pub fn push_lifecycle(&mut self, event: Event) -> bool {
        if self.next == self.lifecycle.len() {
            self.wrap_or_grow();
        }
        let next = self.next;
        self.lifecycle[next] = event;
        self.next = next + 1;
        self.lifecycle_pushed += 1;
        let pushes_out = self.unread == self.budget;
        if !pushes_out {
            self.unread += 1;
        }
        pushes_out
    }

    #[cold]
    fn wrap_or_grow(&mut self) {
        if self.next == self.budget {
            self.next = 0;
            return;
        }
        let (kind, handle) = (EventKind::Started, Handle::default());
        self.lifecycle.push(Event {
            kind,
            handle,
            owner: None,
            position: Vec2::ZERO,
            value: 0.0,
            tag: 0,
        });
    }

    /// Gives whether an unread call was pushed out.
    pub fn push_call(&mut self, event: Event) -> bool {
        let pushed_out = self.calls.len() == self.budget && self.calls.pop_front().is_some();
        self.calls.push_back((self.lifecycle_pushed, event));
        pushed_out
    }

    #[inline]
    fn pop(&mut self) -> Option<Event> {
        let lifecycle_gone = self.lifecycle_pushed - self.unread as u64;
        match self.calls.front() {
            Some((before, _)) if *before <= lifecycle_gone => {
                self.calls.pop_front().map(|call| call.1)
            }
            _ => {
                let oldest =
                    if self.next >= self.unread { self.next } else { self.next + self.budget }
                        - self.unread;
                self.unread = self.unread.checked_sub(1)?;
                // An empty ring starts again, so that a game which reads its events stays in cache.
                self.next = if self.unread == 0 { 0 } else { self.next };
                Some(self.lifecycle[oldest])
            }
        }
    }
}

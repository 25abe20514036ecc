//! Finding an owner's texts without looking at everyone's.

use feel::Slot;

use crate::visuals::pool::Key;

/// Leads from each owner to its latest text, and from each text to the one before.
///
/// A link outlives its text, so that one which ends early hides none. It is forgotten once twice
/// the budget of texts have come after it.
pub struct Threads {
    /// For no owner, and then by the index of each slot. No text has the key 0.
    latest: Vec<Key>,
    /// Each text with the one before, in a ring.
    links: Vec<[Key; 2]>,
}

fn place_of(owner: Option<Slot>) -> usize {
    owner.map_or(0, |slot| slot.index() + 1)
}

impl Threads {
    pub fn new(budget: usize) -> Self {
        Self {
            latest: Vec::with_capacity(1024),
            links: vec![[0; 2]; (2 * budget).next_power_of_two()],
        }
    }

    pub(super) fn add(&mut self, owner: Option<Slot>, text: Key) {
        let (place, link) = (place_of(owner), self.link_of(text));
        self.latest.resize(self.latest.len().max(place + 1), 0);
        self.links[link] = [text, std::mem::replace(&mut self.latest[place], text)];
    }

    /// The texts of whoever has had `owner`'s storage, from the latest back to the key `oldest`.
    pub(super) fn of(&self, owner: Option<Slot>, oldest: Key) -> impl Iterator<Item = Key> + Clone {
        let before = |text: &Key| {
            let [known, before] = self.links[self.link_of(*text)];
            (known == *text).then_some(before)
        };
        std::iter::successors(self.latest.get(place_of(owner)).copied(), before)
            .take_while(move |text| *text >= oldest)
    }

    fn link_of(&self, text: Key) -> usize {
        text as usize & (self.links.len() - 1)
    }
}

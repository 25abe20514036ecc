//! The memory of all effects.

use std::mem::offset_of;
use std::ops::{Index, IndexMut};

use super::InstanceKey;
use crate::design::MAX_TYPES;
use crate::effect::{Effect, Groups};
use crate::store::Group;
use crate::vacancies::Vacancies;

/// Names an effect, and never a later one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct EffectId {
    place: u32,
    serial: u32,
}

#[repr(C, align(64))]
pub struct Entry {
    serial: u32,
    pub effect: Effect,
    pub(super) key: Option<InstanceKey>,
}

pub struct Effects {
    entries: Vec<Option<Entry>>,
    vacancies: Vacancies,
    serial: u32,
    /// Left by effects with too many types to hold their groups in place, for the next ones.
    spare_groups: Vec<Groups>,
}

impl Effects {
    pub fn new(most: usize) -> Self {
        let (entries, spare_groups) = (Vec::with_capacity(most), Vec::with_capacity(most));
        Self { entries, vacancies: Vacancies::new(most), serial: 0, spare_groups }
    }

    pub fn grow_to(&mut self, most: usize) {
        self.entries.reserve(most.saturating_sub(self.entries.len()));
        self.spare_groups.reserve(most);
        self.vacancies.grow_to(most);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.vacancies.taken()
    }

    /// Adds an effect, and gives it an empty group for each of its types.
    #[inline(always)]
    pub fn insert(&mut self, effect: Effect) -> EffectId {
        let place = self.vacancies.take() as usize;
        if place == self.entries.len() {
            self.entries.push(None);
        }
        self.serial = self.serial.wrapping_add(1);
        let Entry { effect, .. } =
            self.entries[place].insert(Entry { effect, key: None, serial: self.serial });
        let types = effect.design.types.len();
        if types > Groups::inline_size() {
            effect.groups =
                self.spare_groups.pop().unwrap_or_else(|| Groups::with_capacity(MAX_TYPES));
        }
        effect.groups.resize(types, Group::EMPTY);
        EffectId { place: place as u32, serial: self.serial }
    }

    pub fn remove(&mut self, id: EffectId) {
        let Some(Entry { effect, .. }) = self.get_mut(id) else { return };
        if effect.groups.spilled() {
            let mut groups = std::mem::take(&mut effect.groups);
            groups.clear();
            self.spare_groups.push(groups);
        }
        self.entries[id.place as usize] = None;
        self.vacancies.give_back(id.place);
    }

    #[inline(always)]
    pub fn get(&self, id: EffectId) -> Option<&Entry> {
        self.entries.get(id.place as usize)?.as_ref().filter(|entry| entry.serial == id.serial)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: EffectId) -> Option<&mut Entry> {
        self.entries.get_mut(id.place as usize)?.as_mut().filter(|entry| entry.serial == id.serial)
    }

    /// An effect, for a loop over all of them in order, whose later ones this starts fetching.
    #[inline(always)]
    pub fn in_turn(&mut self, id: EffectId) -> &mut Effect {
        let entry = &mut self[id];
        feel::prefetch::start_ahead(entry, 6, offset_of!(Entry, effect) + Effect::HOT_BYTES);
        &mut entry.effect
    }

    pub fn iter(&self) -> impl Iterator<Item = (EffectId, &Effect)> {
        (0..).zip(&self.entries).filter_map(|(place, entry)| {
            entry.as_ref().map(|entry| (EffectId { place, serial: entry.serial }, &entry.effect))
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Effect> {
        self.entries.iter_mut().flatten().map(|entry| &mut entry.effect)
    }
}

impl Index<EffectId> for Effects {
    type Output = Entry;

    #[inline(always)]
    fn index(&self, id: EffectId) -> &Entry {
        self.get(id).expect("the effect is live")
    }
}

impl IndexMut<EffectId> for Effects {
    #[inline(always)]
    fn index_mut(&mut self, id: EffectId) -> &mut Entry {
        self.get_mut(id).expect("the effect is live")
    }
}

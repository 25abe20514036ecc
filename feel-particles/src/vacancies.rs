//! Handing out the places of a pool in turn.

/// Says which place of a pool to fill next.
///
/// Places are taken round and round, and an eighth are kept spare. What was made in order then lies
/// in order in memory, however the pool has churned, and the processor can read ahead.
pub struct Vacancies {
    /// A bit for each place that is free, how many are, and the place to look on from.
    free: Vec<u64>,
    free_count: usize,
    cursor: usize,
    /// No place from here on has ever been taken.
    reach: usize,
    budget: usize,
}

impl Vacancies {
    /// For a pool with room for `budget`.
    pub fn new(budget: usize) -> Self {
        Self { free: vec![0; budget.div_ceil(64)], free_count: 0, cursor: 0, reach: 0, budget }
    }

    /// Raises the budget, if `budget` is more.
    pub fn grow_to(&mut self, budget: usize) {
        self.budget = self.budget.max(budget);
        self.free.resize(self.budget.div_ceil(64), 0);
    }

    /// How many places are taken.
    #[inline]
    pub fn taken(&self) -> usize {
        self.reach - self.free_count
    }

    /// Whether the budget is spent.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.taken() >= self.budget
    }

    /// A place that has been given back, or else the first that has never been taken. The pool
    /// must not be full.
    #[inline(always)]
    pub fn take(&mut self) -> u32 {
        if self.free_count > 0 && (self.free_count > self.reach / 8 || self.reach >= self.budget) {
            return self.take_next_free();
        }
        self.reach += 1;
        self.reach as u32 - 1
    }

    #[inline]
    fn take_next_free(&mut self) -> u32 {
        let (mut word, mut ahead) = (self.cursor / 64, u64::MAX << (self.cursor % 64));
        while self.free[word] & ahead == 0 {
            (word, ahead) = (if (word + 1) * 64 < self.reach { word + 1 } else { 0 }, u64::MAX);
        }
        self.cursor = word * 64 + (self.free[word] & ahead).trailing_zeros() as usize;
        self.free[word] &= !(1 << (self.cursor % 64));
        self.free_count -= 1;
        self.cursor as u32
    }

    /// Frees a place that has been taken.
    #[inline(always)]
    pub fn give_back(&mut self, place: u32) {
        self.free[place as usize / 64] |= 1 << (place % 64);
        self.free_count += 1;
    }
}

#[cfg(test)]
mod tests {
    use feel::Rng;

    use super::*;

    #[test]
    fn no_place_is_given_twice_or_beyond_the_budget() {
        let (mut vacancies, mut held, mut rng) = (Vacancies::new(150), Vec::new(), Rng::new(1));
        for step in 0..20_000 {
            let is_filling = rng.unit() < if step / 1000 % 2 == 0 { 0.7 } else { 0.3 };
            if is_filling && !vacancies.is_full() {
                let place = vacancies.take();
                assert!(place < 150 && !held.contains(&place));
                held.push(place);
            } else if !held.is_empty() {
                vacancies.give_back(held.swap_remove(rng.below(held.len() as u32) as usize));
            }
            assert_eq!(vacancies.taken(), held.len());
        }
    }
}

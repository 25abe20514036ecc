//! The pools of live visuals.

use feel::{Error, Overflow, Player, Service};

use super::afterimage::Ghost;
use super::animation::Rigs;
use super::brush::Brush;
use super::card::LiveCard;
use super::decal::LiveDecal;
use super::impact::Burst;
use super::pool::{Clearing, Life, Pool, PoolCounts, Victim};
use super::slash::Slash;
use super::text::{self, Callout, Glyphs, Threads};
use super::trails::{self, Trail};
use crate::draw::{Draw, DrawList};

/// A kind of visual.
pub(super) trait Visual: Sized + Send + 'static {
    /// Whether its look depends only on its age, so that it can be played in reverse.
    const RUNS_BACKWARDS: bool = true;

    fn pool(visuals: &mut Visuals) -> &mut Pool<Self>;

    /// The `state` that held it has been released. To outlast its leaf, it gives its life an end.
    fn let_go(&mut self, _life: &mut Life) {}
}

/// How many of each visual can be live, from 0 to 65,536. Room is reserved at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VisualBudgets {
    /// Floating texts and damage numbers.
    pub callouts: usize,
    /// Impact rings and fields of flight lines, and separately slash arcs.
    pub impacts: usize,
    /// Cards and growing sprites.
    pub cards: usize,
    /// Motion, ribbon and weapon trails.
    pub trails: usize,
    /// Copies left by `afterimage`.
    pub afterimages: usize,
    /// Decals. The oldest always makes way.
    pub decals: usize,
    /// What a full pool does. By default, the visual with the least of its life left makes way.
    pub overflow: Overflow,
}

impl Default for VisualBudgets {
    fn default() -> Self {
        Self {
            callouts: 1024,
            impacts: 512,
            cards: 1024,
            trails: 256,
            afterimages: 512,
            decals: 512,
            overflow: Overflow::ReplaceOldest,
        }
    }
}

impl VisualBudgets {
    /// The budgets of the Re2D engine.
    pub fn re2d() -> Self {
        Self { cards: 128, trails: 32, decals: 128, ..Self::default() }
    }

    /// The budgets that combat recipes were made for.
    pub fn combat_recipes() -> Self {
        Self { cards: 32, decals: 64, overflow: Overflow::DropNewest, ..Self::default() }
    }
}

/// How each pool is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VisualCounts {
    /// Floating texts and damage numbers.
    pub callouts: PoolCounts,
    /// Impact rings and fields of flight lines.
    pub impacts: PoolCounts,
    /// Slash arcs.
    pub slashes: PoolCounts,
    /// Cards and growing sprites.
    pub cards: PoolCounts,
    /// Motion, ribbon and weapon trails.
    pub trails: PoolCounts,
    /// Copies left by `afterimage`.
    pub afterimages: PoolCounts,
    /// Decals.
    pub decals: PoolCounts,
    /// Live cards that ask for distortion.
    pub distorting_cards: usize,
    /// Frame events lost because 4,096 were waiting.
    pub dropped_frame_events: u64,
}

impl VisualCounts {
    /// The counts of `player`'s visuals.
    pub fn of(player: &Player) -> Self {
        let Some(visuals) = player.service::<Visuals>() else { return Self::default() };
        let cards = visuals.cards.entries.iter();
        Self {
            callouts: visuals.callouts.counts(),
            impacts: visuals.bursts.counts(),
            slashes: visuals.slashes.counts(),
            cards: visuals.cards.counts(),
            trails: visuals.trails.counts(),
            afterimages: visuals.ghosts.counts(),
            decals: visuals.decals.counts(),
            distorting_cards: cards.filter(|card| card.item.distorts()).count(),
            dropped_frame_events: player.service::<Rigs>().map_or(0, Rigs::dropped),
        }
    }

    fn passing(&self) -> impl Iterator<Item = PoolCounts> {
        [self.callouts, self.impacts, self.slashes, self.cards, self.trails, self.afterimages]
            .into_iter()
    }

    /// Every live visual but the decals.
    pub fn live(&self) -> usize {
        self.passing().map(|pool| pool.live).sum()
    }

    /// All that has been lost to budgets.
    pub fn dropped(&self) -> u64 {
        let pools: u64 = self.passing().map(|pool| pool.dropped).sum();
        pools + self.decals.dropped + self.dropped_frame_events
    }
}

/// The service that holds the live visuals.
pub struct Visuals {
    pub(super) callouts: Pool<Callout>,
    pub(super) bursts: Pool<Burst>,
    pub(super) slashes: Pool<Slash>,
    pub(super) cards: Pool<LiveCard>,
    pub(super) trails: Pool<Trail>,
    pub(super) ghosts: Pool<Ghost>,
    pub(super) decals: Pool<LiveDecal>,
    pub(super) glyphs: Glyphs,
    pub(super) threads: Threads,
}

impl Default for Visuals {
    fn default() -> Self {
        let mut visuals = Self {
            callouts: Pool::default(),
            bursts: Pool::default(),
            slashes: Pool::default(),
            cards: Pool::default(),
            trails: Pool::default(),
            ghosts: Pool::default(),
            decals: Pool::default(),
            glyphs: Glyphs::new(),
            threads: Threads::new(0),
        };
        visuals.resize(VisualBudgets::default());
        visuals
    }
}

impl Visuals {
    /// Gives the pools other sizes, and empties them.
    pub fn set_budgets(&mut self, budgets: VisualBudgets) -> Result<(), Error> {
        let VisualBudgets { callouts, impacts, cards, trails, afterimages, decals, .. } = budgets;
        let sizes = [
            ("callouts", callouts),
            ("impacts", impacts),
            ("cards", cards),
            ("trails", trails),
            ("afterimages", afterimages),
            ("decals", decals),
        ];
        sizes
            .into_iter()
            .try_for_each(|(name, size)| feel::check_budget(name, size, 0..=1 << 16))?;
        self.resize(budgets);
        Ok(())
    }

    fn resize(&mut self, budgets: VisualBudgets) {
        let victim = (budgets.overflow == Overflow::ReplaceOldest).then_some(Victim::MostSpent);
        self.callouts.resize(budgets.callouts, victim);
        self.threads = Threads::new(budgets.callouts);
        self.bursts.resize(budgets.impacts, victim);
        self.slashes.resize(budgets.impacts, victim);
        self.cards.resize(budgets.cards, victim);
        self.trails.resize(budgets.trails, victim);
        self.ghosts.resize(budgets.afterimages, victim);
        self.decals.resize(budgets.decals, Some(Victim::Oldest));
    }

    /// Removes every live visual, decals included, and resets the totals.
    pub fn clear(&mut self) {
        self.clear_pools(Clearing::All);
    }

    fn clear_pools(&mut self, what: Clearing) {
        self.callouts.clear(what);
        self.bursts.clear(what);
        self.slashes.clear(what);
        self.cards.clear(what);
        self.trails.clear(what);
        self.ghosts.clear(what);
        self.decals.clear(what);
    }
}

impl Service for Visuals {
    fn update(&mut self, player: &mut Player) {
        self.callouts.advance(player);
        self.bursts.advance(player);
        self.slashes.advance(player);
        self.cards.advance(player);
        self.trails.advance(player);
        self.ghosts.advance(player);
        self.decals.advance(player);
        text::stack(&mut self.callouts);
        trails::sample(&mut self.trails, player);
        if self.callouts.entries.is_empty() {
            self.glyphs.make_room();
        }
        self.glyphs.publish(player);
    }

    fn clear_level(&mut self, _: &mut Player) {
        self.clear_pools(Clearing::Level);
    }
}

impl Draw for Visuals {
    fn draw(&mut self, player: &Player, list: &mut DrawList) {
        macro_rules! each {
            ($($pool:ident($($with:expr)?)),*) => {$(
                for entry in &self.$pool.entries {
                    feel::prefetch::ahead(entry, 4);
                    let brush = &mut Brush::new(list, &entry.anchor, player);
                    entry.item.draw(&entry.life, brush, $($with)?);
                }
            )*};
        }
        each!(
            decals(),
            ghosts(),
            trails(player),
            cards(),
            slashes(),
            bursts(),
            callouts(&self.glyphs)
        );
    }
}

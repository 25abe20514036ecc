//! Evaluating every live envelope.

use glam::Vec2;

use super::engine::Scene;
use super::links::{Linked, Links, NONE};
use crate::compile::{Route, Shape};
use crate::curve::table::{Curve, Places};
use crate::library::Library;

/// The fours of terms that go through each pass together. Short passes keep the processor from
/// waiting on one long chain of results.
const FOURS: usize = 16;

/// A run's envelope: all that an update reads of it. It shares the run's index.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Term {
    /// When its curve began, or if it runs backwards when it will reach its beginning.
    pub origin: f64,
    pub amount: Vec2,
    pub playback: u32,
    pub shape: u32,
    pub seed: u32,
    /// The intensity and the comfort scale, which can change while it runs.
    pub gain: f32,
}

/// What a term adds to its target now: all that reading a pose touches. It shares the run's index.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub value: Vec2,
    /// Among the shares of its host.
    pub links: Links,
    /// Twice the target's index, plus 1 for the list of levels and values. Or [`NONE`].
    pub host: u32,
    /// Tells its playback, or its target of a stagger, from the others. It has its route in the lowest three bits.
    pub source: u32,
}

impl Term {
    pub const IDLE: Self = Self {
        origin: 0.0,
        amount: Vec2::ZERO,
        playback: 0,
        shape: Shape::IDLE,
        seed: 0,
        gain: 1.0,
    };
}

impl Share {
    pub const NOTHING: Self =
        Self { value: Vec2::ZERO, links: Links::LOOSE, host: NONE, source: Route::Named as u32 };

    /// Whether it is among a host's levels and values.
    #[inline(always)]
    pub fn is_named(&self) -> bool {
        self.host % 2 == 1 && self.host != NONE
    }

    #[inline(always)]
    pub fn route(&self) -> Route {
        Route::numbered(self.source)
    }
}

impl Linked for Share {
    fn links(&mut self) -> &mut Links {
        &mut self.links
    }
}

impl Scene {
    /// Brings every share up to its playback's time. Free slots have the idle shape.
    pub(super) fn evaluate_all(&mut self, library: &Library) {
        let (shapes, now, runs) = (&library.shapes[..], &self.playbacks.now[..], &mut self.runs);
        let terms = runs.terms[..runs.slots.reach.next_multiple_of(4)].as_chunks::<4>().0;
        let shares = runs.shares.as_chunks_mut::<4>().0;
        let mut located = [([&shapes[Shape::IDLE as usize]; 4], Places::default()); FOURS];
        for (batch, (terms, shares)) in
            terms.chunks(FOURS).zip(shares.chunks_mut(FOURS)).enumerate()
        {
            for (terms, located) in terms.iter().zip(&mut located) {
                let shapes = terms.each_ref().map(|term| &shapes[term.shape as usize]);
                let seconds = terms
                    .each_ref()
                    .map(|term| ((now[term.playback as usize] - term.origin) as f32).abs());
                *located = (shapes, Curve::locate(shapes.map(|shape| &shape.curve), seconds));
            }
            // The waves wait for a pass of their own, which spares a branch that is hard to predict.
            let mut waves = 0u64;
            for (four, ((terms, shares), (shapes, places))) in
                terms.iter().zip(&mut *shares).zip(&located).enumerate()
            {
                let levels = Curve::levels(shapes.map(|shape| &shape.curve), places);
                for lane in 0..4 {
                    shares[lane].value = terms[lane].amount * terms[lane].gain * levels[lane];
                    waves |= u64::from(shapes[lane].wave.is_some()) << (4 * four + lane);
                }
            }
            while let Some(index) = waves.lowest_one().map(|index| index as usize) {
                waves &= waves - 1;
                let (term, shape) = (&terms.as_flattened()[index], located[index / 4].0[index % 4]);
                let start = || runs.records[4 * FOURS * batch + index].start;
                shares.as_flattened_mut()[index].value *=
                    wave_at(shape, term, now[term.playback as usize], start);
            }
        }
    }

    /// Brings one share up to its playback's time.
    pub(super) fn evaluate(&mut self, library: &Library, run: u32) {
        let term = &self.runs.terms[run as usize];
        let (shape, now) =
            (&library.shapes[term.shape as usize], self.playbacks.now[term.playback as usize]);
        let level = shape.curve.at((now - term.origin).abs() as f32);
        let wave = if shape.wave.is_some() {
            wave_at(shape, term, now, || self.runs[run].start)
        } else {
            Vec2::ONE
        };
        let share = &mut self.runs.shares[run as usize];
        share.value = term.amount * term.gain * level * wave;
        // An update limits all the flashes together, once it has ended their spans.
        if share.route().can_flash() && !self.agenda.is_open() {
            self.limit_share(library, run);
        }
    }

    pub(super) fn set_amount(&mut self, library: &Library, run: u32, amount: Vec2) {
        self.runs.terms[run as usize].amount = amount;
        self.evaluate(library, run);
    }
}

#[inline(never)]
fn wave_at(shape: &Shape, term: &Term, now: f64, start: impl FnOnce() -> f64) -> Vec2 {
    let start = if shape.releasing { start() } else { term.origin };
    shape.wave.as_ref().map_or(Vec2::ONE, |wave| wave.at((now - start).abs(), term.seed))
}

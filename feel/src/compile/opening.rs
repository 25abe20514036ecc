//! The leaves that a program starts with, laid out so that a play can start them in one go.
//!
//! Most cues open with a few fixed envelopes on their owner's pose. Nothing about those can fail or
//! depend on the order that they start in.

use glam::Vec2;

use super::{Action, Next, Op, Route, Shape};
use crate::{Category, Role};

#[derive(Default)]
pub(crate) struct Opening {
    /// Those with a wave come last.
    pub plain: Box<[Plain]>,
    pub waves: usize,
    /// The length of the shortest.
    pub first_end: f64,
    /// The other ops that a playback starts with.
    pub others: Box<[u32]>,
}

/// A fixed amount on the owner's pose, with nothing after it.
pub(crate) struct Plain {
    /// See [`Route::split`].
    pub amount: [Vec2; 3],
    pub seconds: f64,
    pub first_level: f32,
    pub op: u32,
    pub shape: u32,
    pub route: Route,
    pub category: Category,
}

impl Opening {
    pub fn of(ops: &[Op], shapes: &[Shape]) -> Self {
        let first = match &ops[0].action {
            Action::Fork { branches, joins: false } => &branches[..],
            _ => &[0],
        };
        let (mut plain, mut others) = (Vec::new(), Vec::new());
        for index in first.iter().copied() {
            match Plain::of(index, &ops[index as usize], shapes) {
                Some(leaf) => plain.push(leaf),
                None => others.push(index),
            }
        }
        let has_wave = |leaf: &Plain| shapes[leaf.shape as usize].wave.is_some();
        plain.sort_by_key(has_wave);
        Self {
            waves: plain.iter().filter(|leaf| has_wave(leaf)).count(),
            first_end: plain.iter().map(|leaf| leaf.seconds).fold(f64::INFINITY, f64::min),
            plain: plain.into(),
            others: others.into(),
        }
    }
}

impl Plain {
    fn of(index: u32, op: &Op, shapes: &[Shape]) -> Option<Self> {
        let Action::Envelope(binding) = &op.action else { return None };
        let (route, drive, shape) = (binding.route, &binding.drive, binding.shape_ids[0]);
        let is_bare = op.then == Next::End && op.scope.is_none() && !op.backwards;
        let is_scaled = drive.uses_intensity && !drive.arrives;
        let is_owners = !route.can_flash() && drive.target == Role::Owner && is_scaled;
        (is_bare && is_owners && op.seconds > 0.0).then_some(Self {
            amount: route.split(binding.fixed?),
            seconds: op.seconds,
            first_level: shapes[shape as usize].curve.at(0.0),
            op: index,
            shape,
            route,
            category: op.category?,
        })
    }
}

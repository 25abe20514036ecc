//! When each node of a cue plays.

use std::ops::Range;

use super::{Form, Plan};
use crate::Node;
use crate::compile::{Action, OPEN, Op};

/// The most runs that are listed for one node.
const MOST_RUNS: usize = 256;

/// When one node plays. [`Player::timeline`](crate::Player::timeline) gives the root's.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// Its description.
    pub node: Node,
    /// Authored seconds from the start of the cue. Under a `repeat` or `loop` there are several, of
    /// which the first 256 are given.
    pub runs: Vec<Range<f32>>,
    /// The nodes that it holds, uses or is made of, with every branch of a choice.
    pub parts: Vec<Span>,
}

impl Plan {
    /// This plan, behind a mark that says which node it came from.
    pub(in crate::compile) fn marked(self, node: &Node) -> Self {
        let mark = Op { node: Some(node.clone()), ..Op::new(Action::Wait, 0.0) };
        Self::sequence(vec![Self::single(mark), self])
    }

    /// Adds the marked nodes to `spans`, for a plan that begins at `start`. Gives when it ends.
    pub(in crate::compile) fn lay_out(
        &self,
        start: f64,
        release: f64,
        spans: &mut Vec<Span>,
    ) -> f64 {
        let mut together = |parts: &[Self]| {
            parts.iter().map(|part| part.lay_out(start, release, spans)).fold(start, f64::max)
        };
        match &self.form {
            Form::Single(op) if op.seconds != OPEN => start + op.seconds,
            Form::Single(op) if start < release => release + op.action.release(),
            Form::Single(_) => start,
            Form::Branching(Op { action: Action::Cycle(cycle), .. }, body) => {
                let until_release = ((release - start) / cycle.period).ceil().max(0.0);
                let times = cycle.times.map_or(until_release, f64::from);
                let mut inner = Vec::new();
                let first_end = body[0].lay_out(start, release, &mut inner);
                inner.iter_mut().for_each(|span| span.repeat(times as usize, cycle.period));
                spans.append(&mut inner);
                let last_end = first_end + (times - 1.0) * cycle.period;
                last_end.max(if cycle.times.is_some() { start } else { release.max(start) })
            }
            Form::Parallel(parts) | Form::Branching(_, parts) => together(parts),
            Form::Sequence(steps) => {
                let Some(node) = steps.first().and_then(Self::mark) else {
                    return steps.iter().fold(start, |now, step| step.lay_out(now, release, spans));
                };
                let mut parts = Vec::new();
                let end = steps[1].lay_out(start, release, &mut parts);
                let runs = Vec::from_iter(Some(start as f32..end as f32));
                spans.push(Span { node: node.clone(), runs, parts });
                end
            }
        }
    }

    fn mark(&self) -> Option<&Node> {
        match &self.form {
            Form::Single(Op { action: Action::Wait, node, .. }) => node.as_ref(),
            _ => None,
        }
    }
}

impl Span {
    fn repeat(&mut self, times: usize, period: f64) {
        let shifts = (0..times.min(MOST_RUNS)).map(|run| (run as f64 * period) as f32);
        let shifted =
            |shift: f32| self.runs.iter().map(move |run| run.start + shift..run.end + shift);
        self.runs = shifts.flat_map(shifted).take(MOST_RUNS).collect();
        self.parts.iter_mut().for_each(|part| part.repeat(times, period));
    }
}

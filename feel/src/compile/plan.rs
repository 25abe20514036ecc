//! A lowered tree, and its flattening into a list of ops that name their successors.

use super::{Action, Cycle, Next, OPEN, Op};
use crate::Category;
use crate::describe::decimal;

/// What a node does, ready to be laid out as a program. The [`Compiler`](super::Compiler) makes them.
pub struct Plan {
    pub(crate) seconds: f64,
    form: Form,
}

enum Form {
    Parallel(Vec<Plan>),
    Sequence(Vec<Plan>),
    Cycle(Box<Plan>, Cycle),
    Single(Op),
}

impl Plan {
    /// Starts all of `parts` together.
    pub fn parallel(parts: Vec<Self>) -> Self {
        let seconds = parts.iter().fold(0.0, |longest, part| part.seconds.max(longest));
        Self { seconds, form: Form::Parallel(parts) }
    }

    /// Plays `steps` one after another.
    pub fn sequence(steps: Vec<Self>) -> Self {
        let seconds = steps.iter().fold(0.0, |total, step| total + step.seconds);
        Self { seconds, form: Form::Sequence(steps) }
    }

    /// Does nothing for `seconds`.
    pub fn wait(seconds: f32) -> Self {
        Self::action(decimal(seconds.max(0.0)), Action::Wait, "delay", None)
    }

    /// Runs `body` so many `times`, or with `None` until release.
    pub(crate) fn cycle(body: Self, times: Option<u32>, gap: f64) -> Self {
        let period = body.seconds + gap;
        let seconds = match times {
            Some(0) => return Self::sequence(Vec::new()),
            Some(times) => (f64::from(times) * period - gap).min(1e300),
            None => OPEN,
        };
        Self { seconds, form: Form::Cycle(Box::new(body), Cycle { times, gap, period }) }
    }

    pub(super) fn action(
        seconds: f64,
        action: Action,
        node_type: &'static str,
        category: Option<Category>,
    ) -> Self {
        let op = Op { action, seconds, then: Next::End, node_type, category };
        Self { seconds, form: Form::Single(op) }
    }

    /// The most runs that can be live at once.
    pub(super) fn width(&self) -> usize {
        match &self.form {
            Form::Parallel(parts) => 1 + parts.iter().map(Self::width).sum::<usize>(),
            Form::Sequence(steps) => steps.iter().map(Self::width).max().unwrap_or(0),
            Form::Cycle(body, _) => 1 + body.width(),
            Form::Single(_) => 1,
        }
    }

    /// The ops in tree order. The first is where a playback starts.
    pub(super) fn into_ops(self) -> Vec<Op> {
        let mut ops = Vec::new();
        self.flatten(Next::End, &mut ops);
        ops.reverse();
        let last = ops.len() as u32 - 1;
        let mirror = |next: &mut Next| {
            if let Next::Op(index) = next {
                *index = last - *index;
            }
        };
        for op in &mut ops {
            mirror(&mut op.then);
            if let Action::Fork { branches, .. } = &mut op.action {
                branches.iter_mut().for_each(|branch| *branch = last - *branch);
            }
        }
        ops
    }

    /// Pushes at least one op, last first, so that each one's successor is known. Gives the entry.
    fn flatten(self, then: Next, ops: &mut Vec<Op>) -> u32 {
        let structure = |action| Op { action, seconds: 0.0, then, node_type: "", category: None };
        let op = match self.form {
            Form::Single(op) => Op { then, ..op },
            Form::Sequence(parts) | Form::Parallel(parts) if parts.is_empty() => {
                structure(Action::Wait)
            }
            Form::Sequence(steps) => {
                steps.into_iter().rev().fold(then, |then, step| Next::Op(step.flatten(then, ops)));
                return ops.len() as u32 - 1;
            }
            Form::Parallel(parts) => {
                // With nothing to follow, the branches need not wait for one another.
                let joins = then != Next::End;
                let after = if joins { Next::Return } else { Next::End };
                let mut branches: Box<[u32]> =
                    parts.into_iter().rev().map(|part| part.flatten(after, ops)).collect();
                branches.reverse();
                structure(Action::Fork { branches, joins })
            }
            Form::Cycle(body, cycle) => {
                body.flatten(Next::Return, ops);
                structure(Action::Cycle(cycle))
            }
        };
        ops.push(op);
        ops.len() as u32 - 1
    }
}

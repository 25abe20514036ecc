//! A lowered tree, and its flattening into a list of ops that name their successors.

mod timeline;

pub use timeline::Span;

use super::{Action, Choice, Cycle, Next, OPEN, Op, Stagger};
use crate::describe::decimal;

/// What a node does, ready to be laid out as a program. The [`Compiler`](super::Compiler) makes them.
pub struct Plan {
    pub(crate) seconds: f64,
    /// The least that it can take, where a choice has shorter branches.
    pub(crate) shortest: f64,
    form: Form,
}

enum Form {
    Parallel(Vec<Plan>),
    Sequence(Vec<Plan>),
    /// An op that leads into the given branches.
    Branching(Op, Vec<Plan>),
    Single(Op),
}

impl Plan {
    /// Starts all of `parts` together.
    pub fn parallel(parts: Vec<Self>) -> Self {
        let longest = |length: fn(&Self) -> f64| parts.iter().map(length).fold(0.0, f64::max);
        Self {
            seconds: longest(|part| part.seconds),
            shortest: longest(|part| part.shortest),
            form: Form::Parallel(parts),
        }
    }

    /// Plays `steps` one after another.
    pub fn sequence(steps: Vec<Self>) -> Self {
        let total =
            |length: fn(&Self) -> f64| steps.iter().fold(0.0, |total, step| total + length(step));
        Self {
            seconds: total(|step| step.seconds),
            shortest: total(|step| step.shortest),
            form: Form::Sequence(steps),
        }
    }

    /// Does nothing for `seconds`.
    pub fn wait(seconds: f32) -> Self {
        Self::pause(decimal(seconds.max(0.0)))
    }

    /// Does nothing for `seconds`, or if they are [`OPEN`] until release.
    pub(crate) fn pause(seconds: f64) -> Self {
        Self::single(Op::new(Action::Wait, seconds))
    }

    pub(super) fn single(op: Op) -> Self {
        Self { seconds: op.seconds, shortest: op.seconds, form: Form::Single(op) }
    }

    /// Runs `body` so many `times`, or with `None` until release.
    pub(crate) fn cycle(body: Self, times: Option<u32>, gap: f64) -> Self {
        if times == Some(0) {
            return Self::pause(0.0);
        }
        let total = |run: f64| {
            times.map_or(OPEN, |times| (f64::from(times) * (run + gap) - gap).min(1e300))
        };
        let op = Op::new(
            Action::Cycle(Cycle { times, gap, period: body.seconds + gap, ops: body.op_count() }),
            0.0,
        );
        Self {
            seconds: total(body.seconds),
            shortest: total(body.shortest),
            form: Form::Branching(op, vec![body]),
        }
    }

    /// Plays the one of `branches` that `op`, a choice, picks; or plays its one branch on several targets.
    pub(super) fn branching(op: Op, branches: Vec<Self>) -> Self {
        let seconds = branches.iter().map(|branch| branch.seconds).fold(0.0, f64::max);
        // A stagger may find no targets.
        let least = if matches!(op.action, Action::Stagger(_)) { 0.0 } else { OPEN };
        let shortest = branches.iter().map(|branch| branch.shortest).fold(least, f64::min);
        Self { seconds, shortest, form: Form::Branching(op, branches) }
    }

    /// Takes as long as this does, and does nothing.
    pub(crate) fn silenced(&self) -> Self {
        match self.seconds {
            OPEN => {
                Self::single(Op::new(Action::Silence { release: self.longest_release() }, OPEN))
            }
            seconds => Self::pause(seconds),
        }
    }

    fn parts(&self) -> &[Self] {
        match &self.form {
            Form::Parallel(parts) | Form::Sequence(parts) | Form::Branching(_, parts) => parts,
            Form::Single(_) => &[],
        }
    }

    fn longest_release(&self) -> f64 {
        match &self.form {
            Form::Single(op) if op.seconds == OPEN => op.action.release(),
            _ => self.parts().iter().map(Self::longest_release).fold(0.0, f64::max),
        }
    }

    pub(crate) fn op_count(&self) -> u32 {
        1 + self.parts().iter().map(Self::op_count).sum::<u32>()
    }

    /// The same played from its end to its start.
    pub(super) fn mirrored(self) -> Self {
        let Self { seconds, shortest, form } = self;
        let form = match form {
            Form::Sequence(steps) => {
                Form::Sequence(steps.into_iter().rev().map(Self::mirrored).collect())
            }
            Form::Parallel(parts) => {
                let ending_together = |part: Self| {
                    Self::sequence(vec![Self::pause(seconds - part.seconds), part.mirrored()])
                };
                Form::Parallel(parts.into_iter().map(ending_together).collect())
            }
            Form::Branching(op, branches) => {
                Form::Branching(op, branches.into_iter().map(Self::mirrored).collect())
            }
            Form::Single(op) => Form::Single(Op { backwards: true, ..op }),
        };
        Self { seconds, shortest, form }
    }

    /// The most runs that can be live at once. A stagger reserves its body's for each target.
    pub(super) fn width(&self) -> usize {
        let widest = |plans: &[Self]| plans.iter().map(Self::width).max().unwrap_or(0);
        match &self.form {
            Form::Parallel(parts) => 1 + parts.iter().map(Self::width).sum::<usize>(),
            Form::Sequence(steps) => widest(steps),
            Form::Branching(_, branches) => 1 + widest(branches),
            Form::Single(_) => 1,
        }
    }

    /// The ops in tree order. The first is where a playback starts.
    pub(super) fn into_ops(self) -> Vec<Op> {
        let mut ops = Vec::new();
        self.flatten(Next::End, &mut ops);
        ops.reverse();
        let last = ops.len() as u32 - 1;
        for op in &mut ops {
            if let Next::Op(index) = &mut op.then {
                *index = last - *index;
            }
            if let Action::Fork { branches, .. } | Action::Choose { branches, .. } = &mut op.action
            {
                branches.iter_mut().for_each(|branch| *branch = last - *branch);
            }
        }
        ops
    }

    /// Pushes at least one op, last first, so that each one's successor is known. Gives the entry.
    fn flatten(self, then: Next, ops: &mut Vec<Op>) -> u32 {
        let mut flatten_all = |plans: Vec<Self>, after: Next| {
            let mut entries: Box<[u32]> =
                plans.into_iter().rev().map(|plan| plan.flatten(after, ops)).collect();
            entries.reverse();
            entries
        };
        let op = match self.form {
            Form::Single(op) => op,
            Form::Sequence(parts) | Form::Parallel(parts) if parts.is_empty() => {
                Op::new(Action::Wait, 0.0)
            }
            Form::Sequence(steps) => {
                steps.into_iter().rev().fold(then, |then, step| Next::Op(step.flatten(then, ops)));
                return ops.len() as u32 - 1;
            }
            Form::Parallel(parts) => {
                // With nothing to follow, the branches need not wait for one another.
                let joins = then != Next::End;
                let branches = flatten_all(parts, if joins { Next::Return } else { Next::End });
                Op::new(Action::Fork { branches, joins }, 0.0)
            }
            Form::Branching(mut op, plans) => {
                match &mut op.action {
                    Action::Choose { branches, .. } => *branches = flatten_all(plans, then),
                    Action::Stagger(stagger) => {
                        stagger.width = 1 + plans.iter().map(Self::width).sum::<usize>();
                        flatten_all(plans, Next::Return);
                    }
                    _ => drop(flatten_all(plans, Next::Return)),
                }
                op
            }
        };
        ops.push(Op { then, ..op });
        ops.len() as u32 - 1
    }
}

impl From<Choice> for Action {
    fn from(choice: Choice) -> Self {
        Self::Choose { choice: Box::new(choice), branches: Box::default() }
    }
}

impl From<Stagger> for Action {
    fn from(stagger: Stagger) -> Self {
        Self::Stagger(Box::new(stagger))
    }
}

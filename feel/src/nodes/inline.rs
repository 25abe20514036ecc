//! Nodes made of the game's own code, for the builder only.

use std::any::Any;
use std::sync::Arc;

use crate::compile::Action;
use crate::describe::{Closure, Json, Limits};
use crate::node::AnyNode;
use crate::{Behavior, Compiler, Context, Name, Node, Plan, Problem};

/// Runs `closure` and raises the event `event`, as [`call`](super::call()) does.
pub fn call_fn(event: &str, closure: impl Fn(&mut Context) + Send + Sync + 'static) -> Node {
    let event = Name::new(event);
    let closure = Arc::new(closure);
    inline("call", move |compiler| {
        compiler.refuse_hold()?;
        let closure = Some(Closure(closure.clone() as _));
        Ok(compiler.action(0.0, Action::Call { event: event.clone(), closure }))
    })
}

/// Runs `behavior` for `seconds`, with its progress from 0 to 1.
///
/// ```
/// # use feel::{Context, nodes::timed};
/// let count_up = timed(0.5, |_: &mut Context, progress: f32| println!("{progress:.2}"));
/// ```
pub fn timed(seconds: f32, behavior: impl Behavior) -> Node {
    let behavior = Arc::new(behavior);
    inline("timed", move |compiler| {
        Limits::NON_NEGATIVE.check(seconds).map_err(|problem| problem.at("seconds"))?;
        compiler.timed(seconds, behavior.clone())
    })
}

/// Runs `behavior` until release, with the amount of the [`state`](super::state()) around it.
/// Outside one, the amount is 1 from start to release.
pub fn held(behavior: impl Behavior) -> Node {
    let behavior = Arc::new(behavior);
    inline("held", move |compiler| Ok(compiler.held(behavior.clone())))
}

type Lower = dyn Fn(&mut Compiler) -> Result<Plan, Problem> + Send + Sync;

#[derive(Debug, PartialEq)]
struct Inline {
    name: &'static str,
    lower: Closure<Lower>,
}

fn inline(
    name: &'static str,
    lower: impl Fn(&mut Compiler) -> Result<Plan, Problem> + Send + Sync + 'static,
) -> Node {
    Node(Arc::new(Inline { name, lower: Closure(Arc::new(lower)) }))
}

impl AnyNode for Inline {
    fn name(&self) -> &'static str {
        self.name
    }

    fn body(&self) -> Result<Json, Problem> {
        Err(self.lower.unwritable())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn compile(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        (self.lower.0)(compiler)
    }
}

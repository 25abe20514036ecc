//! Turns a description into a program that any number of playbacks share.

mod compiler;
mod drive;
mod lasting;
mod opening;
mod plan;
mod program;
mod shape;

pub use compiler::{Compiler, MAX_DEPTH};
pub use drive::{Drive, Property};
pub use lasting::{Stir, Tuning};
pub use plan::{Plan, Span};

pub(crate) use crate::time::Ramp as Hold;
pub(crate) use compiler::{Failure, compile, timeline};
pub(crate) use drive::Binding;
pub(crate) use lasting::Lasting;
pub(crate) use opening::Opening;
pub(crate) use program::{
    Action, CallHook, Choice, Cycle, Hooked, Next, OPEN, Op, Program, Scope, Stagger, TimeAction,
};
pub(crate) use shape::{Route, Shape, bounded};

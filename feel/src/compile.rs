//! Turns a description into a program that any number of playbacks share.

mod compiler;
mod drive;
mod plan;
mod program;
mod shape;

pub use compiler::{Compiler, MAX_DEPTH, MAX_NODES};
pub use drive::{Drive, Property};
pub use plan::Plan;

pub(crate) use crate::time::Ramp as Hold;
pub(crate) use compiler::{Failure, compile};
pub(crate) use drive::Binding;
pub(crate) use program::{Action, CallHook, Cycle, Hooked, Next, OPEN, Op, Program, TimeAction};
pub(crate) use shape::{Route, Shape};

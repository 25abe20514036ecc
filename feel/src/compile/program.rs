//! The compiled form of a cue.

use std::sync::Arc;

use super::{Binding, Hold, Plan};
use crate::describe::{Closure, ParamUse, Value};
use crate::library::Key;
use crate::player::AnyBehavior;
use crate::time::Ramp;
use crate::{Category, Context, Cue, Name, Role};

/// The length of something that lasts until release.
pub(crate) const OPEN: f64 = f64::INFINITY;

pub(crate) struct Program {
    pub name: Name,
    pub cue: Cue,
    pub ops: Box<[Op]>,
    pub seconds: f64,
    /// The most runs that one playback can have live.
    pub width: usize,
    /// Some leaf needs to be told when it is cancelled.
    pub has_cleanup: bool,
    /// Every cue and asset that went into it.
    pub uses: Vec<Key>,
    /// Events that its custom leaves raise, waiting for the library to take them.
    pub events: Vec<Name>,
    pub params: Vec<ParamUse>,
}

impl Program {
    pub fn new(name: &Name, cue: &Cue, plan: Plan) -> Self {
        let (seconds, width) = (plan.seconds, plan.width().max(1));
        let ops: Box<[Op]> = plan.into_ops().into();
        let has_cleanup =
            ops.iter().any(|op| matches!(op.action, Action::Hooked(_) | Action::Time(_)));
        Self {
            name: name.clone(),
            cue: cue.clone(),
            ops,
            seconds,
            width,
            has_cleanup,
            uses: Vec::new(),
            events: Vec::new(),
            params: Vec::new(),
        }
    }

    pub fn bindings_mut(&mut self) -> impl Iterator<Item = &mut Binding> {
        self.ops.iter_mut().filter_map(|op| match &mut op.action {
            Action::Envelope(binding) | Action::HeldEnvelope { binding, .. } => {
                Some(&mut **binding)
            }
            Action::Hooked(hooked) => hooked.binding.as_mut(),
            _ => None,
        })
    }
}

/// One step of a program. Sequences and delays are only the `then` of the ops in them.
pub(crate) struct Op {
    pub action: Action,
    /// Authored length, or [`OPEN`].
    pub seconds: f64,
    pub then: Next,
    pub node_type: &'static str,
    pub category: Option<Category>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Next {
    Op(u32),
    /// Back to the enclosing fork or cycle.
    Return,
    End,
}

#[repr(u8)]
pub(crate) enum Action {
    Wait,
    Fork {
        branches: Box<[u32]>,
        joins: bool,
    },
    /// Its body is the next op.
    Cycle(Cycle),
    Envelope(Box<Binding>),
    HeldEnvelope {
        binding: Box<Binding>,
        release: f64,
    },
    Hooked(Box<Hooked>),
    Call {
        event: Name,
        closure: Option<Closure<CallHook>>,
    },
    Time(Box<TimeAction>),
}

pub(crate) type CallHook = dyn Fn(&mut Context) + Send + Sync;

#[derive(Clone, Copy)]
pub(crate) struct Cycle {
    /// `None` runs until release.
    pub times: Option<u32>,
    pub gap: f64,
    /// From the start of one run to the start of the next.
    pub period: f64,
}

/// A leaf that runs code of its own.
pub(crate) struct Hooked {
    pub behavior: Arc<dyn AnyBehavior>,
    /// Makes it a state leaf.
    pub hold: Option<Hold>,
    /// The contribution whose level its hooks set.
    pub binding: Option<Binding>,
}

pub(crate) struct TimeAction {
    /// `None` freezes.
    pub scale: Option<Value<f32>>,
    /// `None` is the whole world.
    pub target: Option<Role>,
    pub excluded: Vec<Role>,
    pub ramp: Option<Ramp>,
    pub key: Name,
    pub label: Option<Name>,
}

impl TimeAction {
    pub fn freeze(key: &Name, label: &Option<Name>) -> Self {
        let (key, label) = (key.clone(), label.clone());
        Self { scale: None, target: None, excluded: Vec::new(), ramp: None, key, label }
    }
}

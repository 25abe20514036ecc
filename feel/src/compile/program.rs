//! The compiled form of a cue.

use std::cell::Cell;
use std::sync::Arc;

use super::{Binding, Hold, Lasting, Opening, Plan, Shape};
use crate::comfort::Categories;
use crate::describe::{Amount, Closure, ParamUse, Value};
use crate::library::Key;
use crate::player::AnyBehavior;
use crate::time::Ramp;
use crate::{Category, Context, Cue, Name, NameId, Node, Play, Role};

/// The length of something that lasts until release.
pub(crate) const OPEN: f64 = f64::INFINITY;

pub(crate) struct Program {
    pub name: Name,
    pub cue: Cue,
    pub ops: Box<[Op]>,
    pub opening: Opening,
    /// It has a parameter, a cooldown, a chance, a cap or an overlap that can refuse a play.
    pub is_guarded: bool,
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
    pub withheld: Categories,
    /// The library's, when this was made.
    pub revision: u32,
    /// The same played backwards, once a play has asked for that.
    pub mirror: Option<u32>,
    pub backwards: bool,
}

impl Program {
    /// Works out how its plays start, once the library has taken its `shapes`.
    pub fn prepare(&mut self, shapes: &[Shape]) {
        let Cue { cooldown, chance, max_playing, overlap, .. } = self.cue;
        self.opening = Opening::of(&self.ops, shapes);
        self.is_guarded = !self.params.is_empty()
            || cooldown > 0.0
            || chance < 1.0
            || max_playing.is_some()
            || overlap == crate::Overlap::Ignore;
    }

    pub fn new(name: &Name, cue: &Cue, plan: Plan) -> Self {
        let (seconds, width) = (plan.seconds, plan.width().max(1));
        let ops: Box<[Op]> = plan.into_ops().into();
        let has_cleanup = ops.iter().any(|op| {
            matches!(op.action, Action::Hooked(_) | Action::Time(_) | Action::Lasting(_))
        });
        Self {
            name: name.clone(),
            cue: cue.clone(),
            ops,
            opening: Opening::default(),
            is_guarded: true,
            seconds,
            width,
            has_cleanup,
            uses: Vec::new(),
            events: Vec::new(),
            params: Vec::new(),
            withheld: cue.withhold.iter().copied().fold(Categories::default(), Categories::with),
            revision: 0,
            mirror: None,
            backwards: false,
        }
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
    /// It runs from its end to its start.
    pub backwards: bool,
    pub scope: Option<Arc<Scope>>,
    /// The leaf that it came from.
    pub node: Option<Node>,
}

impl Op {
    pub fn new(action: Action, seconds: f64) -> Self {
        Self {
            action,
            seconds,
            then: Next::End,
            node_type: "",
            category: None,
            backwards: false,
            scope: None,
            node: None,
        }
    }
}

/// What the nodes around an op change about its play.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub intensities: Vec<Value<f32>>,
    /// The outermost first.
    pub params: Vec<(NameId, Amount)>,
    /// A `stagger` gives it its owner.
    pub staggered: bool,
}

impl Scope {
    pub fn intensity(&self, play: &Play) -> f32 {
        let product: f32 = self.intensities.iter().map(|factor| factor.resolve(play)).product();
        if product > 0.0 { product.min(crate::describe::MAX_MAGNITUDE) } else { 0.0 }
    }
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
    /// Stands for something held that is left out, and takes as long to release.
    Silence {
        release: f64,
    },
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
    Choose {
        choice: Box<Choice>,
        branches: Box<[u32]>,
    },
    /// Its body is the next op.
    Stagger(Box<Stagger>),
    Lasting(Box<Lasting>),
}

impl Action {
    /// The seconds that it takes to release, if it is held.
    pub fn release(&self) -> f64 {
        match self {
            Self::HeldEnvelope { release, .. } | Self::Silence { release } => *release,
            Self::Hooked(hooked) => hooked.hold.as_ref().map_or(0.0, |hold| hold.release),
            Self::Time(time) => time.ramp.as_ref().map_or(0.0, |ramp| ramp.release),
            _ => 0.0,
        }
    }

    pub fn binding(&self) -> Option<&Binding> {
        match self {
            Self::Envelope(binding) | Self::HeldEnvelope { binding, .. } => Some(binding),
            Self::Hooked(hooked) => hooked.binding.as_ref(),
            Self::Lasting(lasting) => Some(&lasting.binding),
            _ => None,
        }
    }

    pub fn binding_mut(&mut self) -> Option<&mut Binding> {
        match self {
            Self::Envelope(binding) | Self::HeldEnvelope { binding, .. } => Some(binding),
            Self::Hooked(hooked) => hooked.binding.as_mut(),
            Self::Lasting(lasting) => Some(&mut lasting.binding),
            _ => None,
        }
    }
}

/// How a branch is picked. Of two, the first is "yes".
pub(crate) enum Choice {
    Random { weights: Vec<f32>, repeats: bool, last: Cell<u32> },
    When(Value<bool>),
    Gate { chance: f32, cooldown: f64, shared: bool },
}

pub(crate) struct Stagger {
    pub targets: Vec<Role>,
    pub interval: f64,
    /// The most runs that each target can have live.
    pub width: usize,
    /// In its body.
    pub ops: u32,
}

pub(crate) type CallHook = dyn Fn(&mut Context) + Send + Sync;

#[derive(Clone, Copy)]
pub(crate) struct Cycle {
    /// `None` runs until release.
    pub times: Option<u32>,
    pub gap: f64,
    /// From the start of one run to the start of the next.
    pub period: f64,
    /// In its body.
    pub ops: u32,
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
    pub essential: bool,
    pub key: Name,
    pub label: Option<Name>,
}

impl TimeAction {
    pub fn freeze(key: &Name, label: &Option<Name>) -> Self {
        let (key, label) = (key.clone(), label.clone());
        Self {
            scale: None,
            target: None,
            excluded: Vec::new(),
            ramp: None,
            essential: false,
            key,
            label,
        }
    }
}

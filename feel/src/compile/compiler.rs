//! Walks a description, checking it and lowering each node.

use std::sync::Arc;

use glam::Vec2;

use super::{Action, Binding, Drive, Hold, Hooked, OPEN, Op, Plan, Program, Property, Scope, Span};
use crate::curve::pulse;
use crate::curve::table::Tables;
use crate::describe::{Checker, Field, Limits, Value, decimal};
use crate::library::{Draft, Key};
use crate::{Asset, Behavior, Category, Cue, Error, Name, Node, Problem, Registry, Role};

/// The deepest that nodes may nest, counting through `use`.
pub const MAX_DEPTH: usize = 64;

/// The most nodes in one cue, once `use` is expanded.
pub const MAX_NODES: usize = 10_000;

/// What a [`Leaf`](crate::Leaf) builds its [`Plan`] with.
pub struct Compiler<'a> {
    definitions: &'a Draft<'a>,
    pub(super) tables: &'a mut Tables,
    checker: Checker,
    /// The cue being compiled, then each one that `use` has led into.
    trail: Vec<Name>,
    source: Option<&'a Name>,
    uses: Vec<Key>,
    events: Vec<Name>,
    nodes: usize,
    depth: usize,
    hold: Option<Hold>,
    node_type: &'static str,
    node: Option<Node>,
    scope: Option<Arc<Scope>>,
    category: Option<Category>,
    failed_in_other_cue: bool,
    /// Plans say which nodes they came from, for a timeline.
    marks: bool,
}

/// Why a cue did not compile.
pub(crate) struct Failure {
    pub problem: Problem,
    /// The fault lies in a cue that this one uses, where it can be placed more exactly.
    pub in_other_cue: bool,
}

/// Compiles `cue`, and adds the nodes that it visited to `work`.
pub(crate) fn compile(
    key: &Key,
    cue: &Cue,
    definitions: &Draft,
    tables: &mut Tables,
    backwards: bool,
    work: &mut usize,
) -> Result<Program, Failure> {
    let name = &key.name;
    let mut compiler = Compiler::new(key, definitions, tables);
    let plan = name
        .check(Limits::ANY, &mut compiler.checker)
        .map_err(|problem| Problem { in_key: true, ..problem })
        .and_then(|()| cue.check(Limits::ANY, &mut compiler.checker))
        .and_then(|()| match key.is_cue() {
            true => compiler.child("effect", &cue.effect),
            false => cue.effect.0.compile(&mut compiler),
        });
    *work += compiler.nodes;
    match plan.map(|plan| if backwards { plan.mirrored() } else { plan }) {
        Ok(plan) => Ok(Program {
            backwards,
            uses: compiler.uses,
            events: compiler.events,
            params: compiler.checker.params,
            ..Program::new(name, cue, plan)
        }),
        Err(problem) => Err(Failure { problem, in_other_cue: compiler.failed_in_other_cue }),
    }
}

/// When each node of `cue` plays, if it is released after `release` seconds.
pub(crate) fn timeline(key: &Key, cue: &Cue, definitions: &Draft, release: f64) -> Option<Span> {
    let (mut tables, mut spans) = (Tables::default(), Vec::new());
    let mut compiler = Compiler { marks: true, ..Compiler::new(key, definitions, &mut tables) };
    compiler.expand(&cue.effect).ok()?.lay_out(0.0, release, &mut spans);
    spans.pop()
}

impl<'a> Compiler<'a> {
    fn new(key: &Key, definitions: &'a Draft<'a>, tables: &'a mut Tables) -> Self {
        Self {
            definitions,
            tables,
            checker: Checker::default(),
            trail: vec![key.name.clone()],
            source: definitions.source_of(key),
            uses: Vec::new(),
            events: Vec::new(),
            nodes: 0,
            depth: 0,
            hold: None,
            node_type: "",
            node: None,
            scope: None,
            category: None,
            failed_in_other_cue: false,
            marks: false,
        }
    }

    /// The asset named `name`. The cue is compiled again whenever that asset is replaced.
    ///
    /// One from the file being loaded may not have been checked yet; if it is faulty, nothing loads.
    pub fn asset<A: Asset>(&mut self, name: &Name) -> Result<&'a A, Problem> {
        let key = Key { section: A::SECTION, name: name.clone() };
        let stored = self.definitions.find(&key, A::NOUN)?;
        self.uses.push(key);
        crate::asset::stored_in(&stored.effect)
            .ok_or_else(|| Problem::new("two asset types share a section"))
    }

    /// The file that the node or asset at hand was loaded from, if it was not code.
    pub fn source(&self) -> Option<&'a str> {
        self.source.map(Name::as_str)
    }

    /// Where the files that assets name come from.
    pub fn files(&self) -> &'a crate::file::Files {
        &self.definitions.library.files
    }

    /// Declares an event that the leaf raises, so that [`Player::event_name`](crate::Player::event_name) knows it.
    pub fn raises(&mut self, event: &Name) {
        self.events.push(event.clone());
    }

    /// An envelope on a property. Inside a `state`, it follows the state.
    pub fn drive(&mut self, drive: Drive) -> Result<Plan, Problem> {
        drive.lower(self)
    }

    /// Runs `behavior` for `seconds`, which may be 0. It is an error inside a `state`.
    pub fn timed(&mut self, seconds: f32, behavior: Arc<impl Behavior>) -> Result<Plan, Problem> {
        self.refuse_hold()?;
        Limits::NON_NEGATIVE.check(seconds)?;
        let hooked = Hooked { behavior, hold: None, binding: None };
        Ok(self.action(decimal(seconds), Action::Hooked(Box::new(hooked))))
    }

    /// Runs `behavior` until release, following the `state` around it if there is one.
    pub fn held(&mut self, behavior: Arc<impl Behavior>) -> Plan {
        let hooked =
            Hooked { behavior, hold: Some(self.hold.clone().unwrap_or_default()), binding: None };
        self.action(OPEN, Action::Hooked(Box::new(hooked)))
    }

    /// Runs `behavior` for `seconds`, or for as long as a `state` holds it, with a contribution to
    /// `target`'s `property` that it sets by [`Context::set_amount`](crate::Context::set_amount).
    pub fn steer(
        &mut self,
        seconds: f32,
        target: &Role,
        property: Property,
        behavior: Arc<impl Behavior>,
    ) -> Result<Plan, Problem> {
        Limits::NON_NEGATIVE.check(seconds)?;
        let unit = Drive::new(property, Value::Fixed(Vec2::ONE), pulse().envelope());
        let drive = Drive { uses_intensity: false, ..unit.on(target) };
        let hold = self.hold.clone();
        let seconds = if hold.is_some() { OPEN } else { decimal(seconds) };
        let binding = Some(Binding::steered(drive, self.tables, hold.is_some()));
        Ok(self.action(seconds, Action::Hooked(Box::new(Hooked { behavior, hold, binding }))))
    }

    /// Whether a `state` holds the node at hand.
    pub fn is_held(&self) -> bool {
        self.hold.is_some()
    }

    /// Lowers the node in this node's `field`.
    pub fn child(&mut self, field: &str, node: &Node) -> Result<Plan, Problem> {
        self.expand(node).map_err(|problem| problem.at(field))
    }

    /// Lowers the nodes in this node's `field`.
    pub fn children(&mut self, field: &str, nodes: &[Node]) -> Result<Vec<Plan>, Problem> {
        let lower =
            |(index, node)| self.expand(node).map_err(|fault| fault.at_index(index).at(field));
        nodes.iter().enumerate().map(lower).collect()
    }

    /// Lowers `node` in place of the node at hand. This is how a leaf is made of others.
    pub fn expand(&mut self, node: &Node) -> Result<Plan, Problem> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            let message = format!("the cue has more than {MAX_NODES} nodes once `use` is expanded");
            return Err(Problem::new(message));
        } else if self.depth == MAX_DEPTH {
            return Err(Self::too_deep());
        }
        let outer = std::mem::replace(&mut self.node_type, node.type_name());
        let outer_node = self.node.replace(node.clone());
        self.depth += 1;
        let plan =
            node.0.compile(self).map(|plan| if self.marks { plan.marked(node) } else { plan });
        self.depth -= 1;
        (self.node_type, self.node) = (outer, outer_node);
        plan.map_err(|problem| problem.at(node.type_name()))
    }

    /// The node types and levels that are known.
    pub fn registry(&self) -> &Registry {
        &self.definitions.library.registry
    }

    /// Fails if a `state` holds the node at hand.
    pub fn refuse_hold(&self) -> Result<(), Problem> {
        if !self.is_held() {
            return Ok(());
        }
        let allowed = "a `state` holds a lasting leaf, or a `parallel` of them";
        Err(Problem::new(format!("`{}` cannot be held: {allowed}", self.node_type)))
    }

    /// Files what `lower` makes under `category`, in place of the node's own.
    pub fn in_category<T>(
        &mut self,
        category: Option<Category>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.category, category);
        let lowered = lower(self);
        self.category = outer;
        lowered
    }

    pub(crate) fn too_deep() -> Problem {
        Problem::new(format!("nodes are nested more than {MAX_DEPTH} deep"))
    }

    pub(crate) fn checker(&mut self) -> &mut Checker {
        &mut self.checker
    }

    pub(crate) fn hold(&self) -> Option<&Hold> {
        self.hold.as_ref()
    }

    pub(crate) fn holding<T>(&mut self, hold: Hold, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.hold = Some(hold);
        let lowered = lower(self);
        self.hold = None;
        lowered
    }

    pub(crate) fn action(&self, seconds: f64, action: Action) -> Plan {
        Plan::single(Op {
            category: self.category,
            node: self.node.clone(),
            ..self.op(action, seconds)
        })
    }

    pub(crate) fn branching(&self, action: Action, branches: Vec<Plan>) -> Plan {
        Plan::branching(self.op(action, 0.0), branches)
    }

    fn op(&self, action: Action, seconds: f64) -> Op {
        Op { node_type: self.node_type, scope: self.scope.clone(), ..Op::new(action, seconds) }
    }

    pub(crate) fn category(&self) -> Option<Category> {
        self.category
    }

    /// Lowers with `change` made to what the leaves see of their play.
    pub(crate) fn scoped<T>(
        &mut self,
        change: impl FnOnce(&mut Scope),
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.scope.clone();
        change(Arc::make_mut(self.scope.get_or_insert_default()));
        let lowered = lower(self);
        self.scope = outer;
        lowered
    }

    pub(crate) fn insert_cue(&mut self, name: &Name) -> Result<Plan, Problem> {
        if self.trail.contains(name) {
            let trail: Vec<&str> = self.trail.iter().chain([name]).map(Name::as_str).collect();
            return Err(Problem::new(format!("cues cannot use themselves: {}", trail.join(" > "))));
        }
        let definitions = self.definitions;
        let key = Key { section: Key::CUES, name: name.clone() };
        let cue = definitions.find(&key, "cue")?;
        let outer = std::mem::replace(&mut self.source, definitions.source_of(&key));
        self.uses.push(key);
        self.trail.push(name.clone());
        let plan = self.expand(&cue.effect);
        self.source = outer;
        self.trail.pop();
        // The path goes on in another cue, so it becomes part of the message.
        plan.map_err(|problem| match std::mem::replace(&mut self.failed_in_other_cue, true) {
            false => Problem::new(format!("in `{name}`: {}", Error::from(problem))),
            true => Problem::new(problem.message),
        })
    }
}

//! The cue tree as plain data.

use std::any::Any;
use std::fmt::{self, Debug};
use std::sync::Arc;

use crate::compile::MAX_DEPTH;
use crate::describe::{Field, IntoField, Json, Kind, Limits, Reader, marker, read_tagged, tagged};
use crate::{Compiler, Plan, Problem, choice};

choice! {
    /// What sort of thing a leaf does to the player's senses.
    pub enum Category {
        /// Moves, turns or scales.
        Motion = "motion",
        /// Shakes a target or the camera.
        Shake = "shake",
        /// Changes brightness or colour.
        Flash = "flash",
        /// Warps or blurs the picture.
        Distortion = "distortion",
        /// Spawns particles and other passing visuals.
        Particles = "particles",
        /// Shows text.
        Text = "text",
        /// Stops or slows time.
        Time = "time",
        /// Plays or shapes sound.
        Sound = "sound",
        /// Rumbles the controller.
        Rumble = "rumble",
    }
}

/// A node type's name, docs and category. [`leaf!`](crate::leaf) implements it.
pub trait NodeType: Field {
    /// Its key in a cue file.
    const NAME: &'static str;
    /// The lines of its doc comment.
    const DOC: &'static [&'static str];
    /// `None` for a node that only arranges others.
    const CATEGORY: Option<Category>;
}

/// The extension point: says what a node does. The adapters' leaves use nothing else.
pub trait Leaf: NodeType {
    /// Turns the node into something that plays. Its fields' limits have been checked already.
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem>;
}

/// A node with its type erased.
pub(crate) trait AnyNode: Any + Debug + Send + Sync {
    fn name(&self) -> &'static str;
    fn body(&self) -> Result<Json, Problem>;
    fn equals(&self, other: &dyn Any) -> bool;
    fn compile(&self, compiler: &mut Compiler) -> Result<Plan, Problem>;
    /// See [`Asset::file`](crate::Asset::file).
    fn file(&self) -> Option<&str> {
        None
    }
}

impl<L: Leaf> AnyNode for L {
    fn name(&self) -> &'static str {
        L::NAME
    }

    fn body(&self) -> Result<Json, Problem> {
        let body = self.write()?;
        // `{"parallel": [...]}` and `{"call": "dead"}` read better than their long forms.
        if let (None, Kind::Record(fields), Some(members)) =
            (L::CATEGORY, L::kind(), body.as_object())
            && let [only] = Vec::from_iter(members.values())[..]
            && !only.is_object()
            && fields()[0].default.is_none()
        {
            return Ok(only.clone());
        }
        Ok(body)
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn compile(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        self.check(Limits::ANY, compiler.checker())?;
        // A leaf that is made of others lends them its category, where they have none.
        let category = L::CATEGORY.or(compiler.category());
        compiler.in_category(category, |compiler| self.lower(compiler))
    }
}

/// Any node of a cue tree. Cloning shares it.
#[derive(Clone)]
pub struct Node(pub(crate) Arc<dyn AnyNode>);

impl Node {
    /// The name of its type, such as `squash`.
    pub fn type_name(&self) -> &'static str {
        self.0.name()
    }

    /// Its fields, if it is an `L`.
    pub fn downcast<L: Leaf>(&self) -> Option<&L> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl<L: Leaf> From<L> for Node {
    fn from(leaf: L) -> Self {
        Self(Arc::new(leaf))
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl Debug for Node {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Field for Node {
    fn kind() -> Kind {
        Kind::Node
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        let (name, body) = read_tagged(json, "one node, such as {\"squash\": {}}")?;
        let read = reader.registry.reader_of(name)?;
        if reader.depth == MAX_DEPTH {
            return Err(Compiler::too_deep());
        }
        reader.depth += 1;
        let node = read(body, reader);
        reader.depth -= 1;
        node.map_err(|problem| problem.at(name))
    }

    fn write(&self) -> Result<Json, Problem> {
        let name = self.type_name();
        self.0.body().map(|body| tagged(name, body)).map_err(|problem| problem.at(name))
    }
}

impl<N: Into<Node>> IntoField<Node, marker::Same> for N {
    fn into_field(self) -> Node {
        self.into()
    }
}

macro_rules! tuples_of_nodes {
    () => {
        impl IntoField<Vec<Node>, marker::Same> for () {
            fn into_field(self) -> Vec<Node> {
                Vec::new()
            }
        }
    };
    ($first:ident $($rest:ident)*) => {
        #[allow(non_snake_case)]
        impl<$first: Into<Node>, $($rest: Into<Node>),*> IntoField<Vec<Node>, marker::Same> for ($first, $($rest),*) {
            fn into_field(self) -> Vec<Node> {
                let ($first, $($rest),*) = self;
                vec![$first.into(), $($rest.into()),*]
            }
        }
        tuples_of_nodes!($($rest)*);
    };
}

tuples_of_nodes!(A B C D E F G H I J K L M N O P);

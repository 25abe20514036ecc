//! Named definitions that stand beside `cues` in a file, such as emitters and sounds.

use std::any::Any;
use std::sync::Arc;

use crate::describe::{Field, Json, Limits};
use crate::node::AnyNode;
use crate::{Compiler, Node, Plan, Problem};

/// A [`record!`](crate::record) that cue files define by name, in a section of its own.
///
/// Assets load, shadow and reload as cues do. [Register](crate::Registry::add_section) the type,
/// and a leaf can then [look one up](Compiler::asset).
pub trait Asset: Field {
    /// The section's key in a cue file, such as `emitters`.
    const SECTION: &'static str;
    /// What one is called in messages, such as `emitter`.
    const NOUN: &'static str;

    /// Checks what the fields' limits cannot, such as the other assets that it names.
    fn validate(&self, _compiler: &mut Compiler) -> Result<(), Problem> {
        Ok(())
    }

    /// The path of the file that it stands for, as written. That is checked to stay below the cue
    /// file, and the kit watches or fetches it. Read it through [`Files`](crate::file::Files).
    fn file(&self) -> Option<&str> {
        None
    }
}

/// An [`Asset`] of any type. Cloning shares it.
#[derive(Clone, Debug, PartialEq)]
pub struct AnyAsset(pub(crate) Node);

impl AnyAsset {
    /// The section that it belongs in.
    pub fn section(&self) -> &'static str {
        self.0.type_name()
    }

    /// Its fields, if it is an `A`.
    pub fn downcast<A: Asset>(&self) -> Option<&A> {
        stored_in(&self.0)
    }
}

impl<A: Asset> From<A> for AnyAsset {
    fn from(asset: A) -> Self {
        Self(Node(Arc::new(Stored(asset))))
    }
}

pub(crate) fn stored_in<A: Asset>(node: &Node) -> Option<&A> {
    (&*node.0 as &dyn Any).downcast_ref().map(|Stored(asset)| asset)
}

/// The library keeps an asset as a cue that does nothing, so that one mechanism tracks both.
#[derive(Debug, PartialEq)]
struct Stored<A>(A);

impl<A: Asset> AnyNode for Stored<A> {
    fn name(&self) -> &'static str {
        A::SECTION
    }

    fn body(&self) -> Result<Json, Problem> {
        self.0.write()
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn compile(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        self.0.check(Limits::ANY, compiler.checker())?;
        self.file().map(crate::file::relative_path).transpose()?;
        self.0.validate(compiler).map(|()| Plan::wait(0.0))
    }

    fn file(&self) -> Option<&str> {
        self.0.file()
    }
}

//! Nodes that reach outside their cue: to the game, and to other cues.

use crate::compile::Action;
use crate::{Compiler, Leaf, Name, Plan, Problem, leaf};

leaf! {
    /// Raises a named event for the game to act on. It takes no time.
    pub fn call(
        /// The event's name.
        event: Name,
    ) -> Call {}
}

impl Leaf for Call {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        compiler.refuse_hold()?;
        Ok(compiler.action(0.0, Action::Call { event: self.event.clone(), closure: None }))
    }
}

leaf! {
    /// Plays another cue's effect here. That cue's options, such as its cooldown, do not apply.
    pub fn use_cue(
        /// The other cue's name.
        cue: Name,
    ) -> Use as "use" {}
}

impl Leaf for Use {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        compiler.insert_cue(&self.cue)
    }
}

//! Nodes that arrange others in time.

use crate::compile::{Hold, OPEN};
use crate::describe::{Limits, decimal};
use crate::{Compiler, Easing, Leaf, Node, Plan, Problem, leaf};

leaf! {
    /// Starts all its children together, and ends with the last.
    pub fn parallel(
        /// What plays.
        children: Vec<Node>,
    ) -> Parallel {}
}

impl Leaf for Parallel {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        compiler.children("children", &self.children).map(Plan::parallel)
    }
}

leaf! {
    /// Plays its children one after another.
    pub fn sequence(
        /// What plays, in order.
        children: Vec<Node>,
    ) -> Sequence {}
}

impl Leaf for Sequence {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        compiler.refuse_hold()?;
        compiler.children("children", &self.children).map(Plan::sequence)
    }
}

leaf! {
    /// Waits, then plays its effect. With no effect it is a pause in a sequence.
    pub fn delay(
        /// How long to wait.
        seconds: f32 => Limits::NON_NEGATIVE,
    ) -> Delay {
        /// What plays afterwards.
        effect: Option<Node> = None,
    }
}

impl Leaf for Delay {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        compiler.refuse_hold()?;
        let mut steps = vec![Plan::wait(self.seconds)];
        if let Some(effect) = &self.effect {
            steps.push(compiler.child("effect", effect)?);
        }
        Ok(Plan::sequence(steps))
    }
}

leaf! {
    /// Plays its effect a number of times.
    pub fn repeat(
        /// How many times.
        times: u32 => Limits::NON_NEGATIVE,
        /// What plays. It must end by itself.
        effect: Node,
    ) -> Repeat {
        /// Seconds between the end of one run and the start of the next.
        gap: f32 = 0.0 => Limits::NON_NEGATIVE,
    }
}

impl Leaf for Repeat {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        Ok(Plan::cycle(finite_body(compiler, &self.effect)?, Some(self.times), decimal(self.gap)))
    }
}

leaf! {
    /// Plays its effect again and again, until the playback is released.
    pub fn looped(
        /// What plays. It must end by itself.
        effect: Node,
    ) -> Loop as "loop" {
        /// Seconds between the end of one run and the start of the next.
        gap: f32 = 0.0 => Limits::NON_NEGATIVE,
    }
}

impl Leaf for Loop {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let body = finite_body(compiler, &self.effect)?;
        if body.shortest == 0.0 && self.gap == 0.0 {
            return Err(
                Problem::new("must be more than 0, as the effect can take no time").at("gap")
            );
        }
        Ok(Plan::cycle(body, None, decimal(self.gap)))
    }
}

fn finite_body(compiler: &mut Compiler, effect: &Node) -> Result<Plan, Problem> {
    compiler.refuse_hold()?;
    let body = compiler.child("effect", effect)?;
    if body.seconds == OPEN {
        let message = "must end by itself, but a `state` or `loop` in it lasts until release";
        return Err(Problem::new(message).at("effect"));
    }
    Ok(body)
}

leaf! {
    /// Holds a leaf, or a `parallel` of leaves, at full strength until the playback is released.
    /// Its attack and release take the place of the leaves' own timing.
    pub fn state(
        /// What is held.
        effect: Node,
    ) -> State {
        /// Seconds to reach full strength.
        attack: f32 = 0.0 => Limits::NON_NEGATIVE,
        /// Seconds to fade after release.
        release: f32 = 0.0 => Limits::NON_NEGATIVE,
        /// The way up.
        attack_easing: Easing = Easing::Linear,
        /// The way down.
        release_easing: Easing = Easing::Linear,
    }
}

impl Leaf for State {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        compiler.refuse_hold()?;
        let hold = Hold {
            attack: decimal(self.attack),
            release: decimal(self.release),
            attack_easing: self.attack_easing.clone(),
            release_easing: self.release_easing.clone(),
        };
        let plan = compiler.holding(hold, |compiler| compiler.child("effect", &self.effect))?;
        if plan.seconds != OPEN {
            return Err(Problem::new("has no leaf to hold").at("effect"));
        }
        Ok(plan)
    }
}

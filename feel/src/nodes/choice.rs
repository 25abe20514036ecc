//! Nodes that decide, as they play, whether and how their effect plays.

use crate::compile::{Choice, Stagger as StaggerAction};
use crate::describe::{IntoField, Limits, Value, decimal, marker};
use crate::{Compiler, Leaf, Name, Node, Plan, Problem, Role, choice, leaf, record};

record! {
    /// One of the things that `random` may pick.
    pub fn weighted(
        /// What plays.
        effect: Node,
    ) -> Weighted {
        /// How likely it is, beside the others.
        weight: f32 = 1.0 => Limits::POSITIVE,
    }
}

impl<N: Into<Node>> IntoField<Weighted, marker::Array> for N {
    fn into_field(self) -> Weighted {
        weighted(self.into())
    }
}

leaf! {
    /// Plays one of its options, never the same one twice running.
    pub fn random(
        /// What it picks from.
        options: Vec<Weighted>,
    ) -> Random {
        /// Lets it pick the same option twice running, so that the weights are followed exactly.
        repeats: bool = false,
    }
}

impl Leaf for Random {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        if self.options.is_empty() {
            return Err(Problem::new("needs at least one option").at("options"));
        }
        let lower = |(index, option): (usize, &Weighted)| {
            compiler
                .child("effect", &option.effect)
                .map_err(|problem| problem.at_index(index).at("options"))
        };
        let branches = self.options.iter().enumerate().map(lower).collect::<Result<_, _>>()?;
        let weights = self.options.iter().map(|option| option.weight).collect();
        let choice = Choice::Random { weights, repeats: self.repeats, last: u32::MAX.into() };
        Ok(compiler.branching(choice.into(), branches))
    }
}

leaf! {
    /// Plays its effect only if a number of the play is in a band. With no bounds, the number
    /// must not be 0, so that a parameter can be a switch.
    pub fn when(
        /// What plays.
        effect: Node,
    ) -> When {
        /// The play parameter to look at, or `intensity`, `value` or `has_owner`. One that is not given is 0.
        param: Name = "intensity",
        /// The least that it may be.
        at_least: Option<f32> = None,
        /// What it must be less than.
        below: Option<f32> = None,
        /// What plays in its place. With none, the node takes no time.
        otherwise: Option<Node> = None,
    }
}

impl Leaf for When {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        if let (Some(least), Some(below)) = (self.at_least, self.below)
            && least >= below
        {
            return Err(Problem::new(format!(
                "must be more than `at_least` ({least}), but is {below}"
            ))
            .at("below"));
        }
        let number = Value::Param(self.param.clone(), 0.0);
        crate::describe::Field::check(&number, Limits::ANY, compiler.checker())?;
        let effect = compiler.child("effect", &self.effect)?;
        let otherwise = self
            .otherwise
            .as_ref()
            .map_or(Ok(Plan::wait(0.0)), |node| compiler.child("otherwise", node))?;
        let (least, below) = (self.at_least, self.below);
        let holds = number.map(move |number| match (least, below) {
            (None, None) => number != 0.0,
            _ => {
                least.is_none_or(|least| number >= least)
                    && below.is_none_or(|below| number < below)
            }
        });
        Ok(compiler.branching(Choice::When(holds).into(), vec![effect, otherwise]))
    }
}

choice! {
    /// Who shares a cooldown.
    pub enum Per {
        /// Each owner has its own.
        Owner = "owner",
        /// All plays share one.
        World = "world",
    }
}

leaf! {
    /// Gives one node options of its own. When it is left out, its time still passes, so that what
    /// follows it keeps its place.
    pub fn with(
        /// What plays.
        effect: Node,
    ) -> With {
        /// The probability that it plays.
        chance: f32 = 1.0 => Limits::UNIT,
        /// Multiplies the intensity of its leaves.
        intensity: Value<f32> = 1.0 => Limits::NON_NEGATIVE,
        /// Leaves it out.
        mute: bool = false,
        /// The least seconds between its plays, on the cue's clock.
        cooldown: f32 = 0.0 => Limits::NON_NEGATIVE,
        /// Who shares the cooldown.
        per: Per = Per::Owner,
    }
}

impl Leaf for With {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let effect = compiler.scoped(
            |scope| scope.intensities.push(self.intensity.clone()),
            |compiler| compiler.child("effect", &self.effect),
        )?;
        let silence = effect.silenced();
        if self.mute {
            return Ok(silence);
        } else if self.chance == 1.0 && self.cooldown == 0.0 {
            return Ok(effect);
        }
        let gate = Choice::Gate {
            chance: self.chance,
            cooldown: decimal(self.cooldown),
            shared: self.per == Per::World,
        };
        Ok(compiler.branching(gate.into(), vec![effect, silence]))
    }
}

leaf! {
    /// Plays its effect on several targets, each a little after the one before, and ends with the
    /// last. Inside it, each target is the owner.
    pub fn stagger(
        /// The roles to play on. A role that was given, or bound, to several targets means them all.
        targets: Vec<Role>,
        /// What plays on each.
        effect: Node,
    ) -> Stagger {
        /// Seconds from one start to the next. They come on top of the cue's authored length.
        interval: f32 = 0.05 => Limits::NON_NEGATIVE,
    }
}

impl Leaf for Stagger {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        compiler.refuse_hold()?;
        on_targets(compiler, &self.targets, self.interval, |compiler| {
            compiler.child("effect", &self.effect)
        })
    }
}

pub(super) fn on_targets(
    compiler: &mut Compiler,
    targets: &[Role],
    interval: f32,
    lower: impl FnOnce(&mut Compiler) -> Result<Plan, Problem>,
) -> Result<Plan, Problem> {
    let body = compiler.scoped(|scope| scope.staggered = true, lower)?;
    let stagger = StaggerAction {
        targets: targets.to_vec(),
        interval: decimal(interval),
        width: 0,
        ops: body.op_count(),
    };
    Ok(compiler.branching(stagger.into(), vec![body]))
}

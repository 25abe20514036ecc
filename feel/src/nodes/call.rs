//! Nodes that reach outside their cue: to the game, and to other cues.

use crate::compile::Action;
use crate::describe::{Amount, Field, IntoField, Json, Kind, ParamUse, Reader, expected, marker};
use crate::{Compiler, Leaf, Name, Plan, Problem, Role, leaf, suggestion};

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
    ) -> Use as "use" {
        /// Values for the play parameters that its fields read, in place of the play's.
        params: Overrides = Overrides::default(),
        /// The role that it plays on, in place of the owner.
        target: Option<Role> = None,
    }
}

impl Leaf for Use {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let insert = |compiler: &mut Compiler| {
            if self.params.0.is_empty() {
                return compiler.insert_cue(&self.cue);
            }
            let known = compiler.checker().params.len();
            let given = self.params.0.iter().map(|(name, amount)| (name.id(), *amount));
            let plan = compiler.scoped(
                |scope| scope.params.extend(given),
                |compiler| compiler.insert_cue(&self.cue),
            )?;
            self.params
                .check_against(&compiler.checker().params[known..])
                .map_err(|problem| problem.at("params"))?;
            Ok(plan)
        };
        match &self.target {
            Some(target) => {
                super::choice::on_targets(compiler, std::slice::from_ref(target), 0.0, insert)
            }
            None => insert(compiler),
        }
    }
}

impl Use {
    /// Gives the play parameter `name` this value, within the other cue.
    #[must_use]
    pub fn param<M>(mut self, name: &str, value: impl IntoField<Amount, M>) -> Self {
        self.params.0.retain(|(other, _)| other.as_str() != name);
        self.params.0.push((name.into(), value.into_field()));
        self
    }
}

/// Values for play parameters, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides(pub Vec<(Name, Amount)>);

impl Overrides {
    /// Refuses a value that no field reads, or that one cannot take.
    fn check_against(&self, readers: &[ParamUse]) -> Result<(), Problem> {
        self.0.iter().try_for_each(|(name, amount)| {
            let mut own = readers.iter().filter(|reader| reader.name == *name).peekable();
            if own.peek().is_none() {
                let hint =
                    suggestion(name.as_str(), readers.iter().map(|reader| reader.name.as_str()));
                return Err(Problem::key(
                    name.as_str(),
                    format!("no field of that cue reads this parameter{hint}"),
                ));
            }
            own.find_map(|reader| reader.fault(*amount))
                .map_or(Ok(()), |why| Err(Problem::new(why).at(name.as_str())))
        })
    }
}

impl Field for Overrides {
    fn kind() -> Kind {
        Kind::Map(Box::new(Amount::kind()))
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        let members =
            json.as_object().ok_or_else(|| expected("an object of values by name", json))?;
        let read = |(name, json): (&String, _)| {
            Ok((
                Name::new(name),
                Amount::read(json, reader).map_err(|problem: Problem| problem.at(name))?,
            ))
        };
        members.iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    fn write(&self) -> Result<Json, Problem> {
        self.0.iter().map(|(name, amount)| Ok((name.to_string(), amount.write()?))).collect()
    }
}

impl IntoField<Overrides, marker::Same> for Overrides {
    fn into_field(self) -> Self {
        self
    }
}

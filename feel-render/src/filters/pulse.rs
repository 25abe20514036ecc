//! Any filter under a pulse.

use feel::{Compiler, Drive, Leaf, Plan, Problem, Role, leaf};

use super::{Filter, shader_filter};

leaf! {
    /// Plays any filter with a pulse's timing.
    pub fn filter_pulse(
        /// The filter's name, or the filter with its settings, such as `{"bloom": {"blur": 12}}`.
        filter: Filter,
    ) -> FilterPulse in Distortion with pulse(0.2) {
        /// What is filtered. The default is the filter's own.
        host: Option<Role> = None,
    }
}

impl Leaf for FilterPulse {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let parts = match (self.filter.unpack(), &self.filter) {
            (Some(parts), _) => parts,
            (None, Filter::Named(name)) => shader_filter(name.as_str()).unpack(compiler),
            (None, _) => unreachable!("only a name can fail to be a built-in filter"),
        };
        let (drive, category, untimed) = parts.map_err(|problem| problem.at("filter"))?;
        if !untimed {
            return Err(
                Problem::new("takes no timing here; give that to `filter_pulse`").at("filter")
            );
        }
        let target = self.host.clone().unwrap_or_else(|| drive.target.clone());
        compiler.in_category(category, |compiler| {
            compiler.drive(Drive { envelope: self.envelope(), target, ..drive })
        })
    }
}

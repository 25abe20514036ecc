//! The game's own shaders as filters.

use std::sync::Arc;

use feel::describe::{IntoField, Limits};
use feel::{
    Category, Compiler, Drive, Leaf, Name, NameId, Plan, Problem, Property, Rgba, Role, Value,
    Vec2, excerpt, leaf, suggestion,
};

use super::{Live, NAMES, Pass, Shader};

leaf! {
    /// Plays one of the game's own shaders as a filter.
    pub fn shader_filter(
        /// The name that the game added the shader under.
        name: Name,
    ) -> ShaderFilter in Distortion with pulse(0.2) {
        /// Up to twelve numbers, which the shader reads as the vectors `A`, `B` and `C`.
        values: Vec<Value<f32>> = Vec::<Value<f32>>::new(),
        /// The shader's `Color`.
        color: Value<Rgba> = 0xffffff,
        /// The shader's `Center`, in pixels from the host's top left. The default is the play's
        /// position, or else the host's middle.
        center: Option<Value<Vec2>> = None,
        /// The pixels that the shader may draw beyond a sprite.
        reach: f32 = 32.0 => Limits::NON_NEGATIVE,
        /// What is filtered.
        host: Role = "screen",
    }
}

impl ShaderFilter {
    /// Adds one number, or one play parameter, to its `values`.
    #[must_use]
    pub fn value<M>(mut self, value: impl IntoField<Value<f32>, M>) -> Self {
        self.values.push(value.into_field());
        self
    }

    /// Whether `name` is taken by a built-in filter.
    pub fn is_reserved(name: &str) -> bool {
        NAMES.contains(&name)
    }

    /// As [`Filter::unpack`](super::Filter::unpack).
    pub(super) fn unpack(
        &self,
        compiler: &Compiler,
    ) -> Result<(Drive, Option<Category>, bool), Problem> {
        let (registry, name) = (compiler.registry(), self.name.as_str());
        let category = registry.level_category(name).ok_or_else(|| {
            Problem::new(format!(
                "unknown filter `{}`{}",
                excerpt(name),
                suggestion(name, registry.levels())
            ))
        })?;
        let drive = Drive::new(
            Property::Level(self.name.clone()),
            Value::Fixed(Vec2::ONE),
            self.envelope(),
        );
        let (color, settings) = (Some(self.color.clone()), Arc::new(self.clone()));
        Ok((
            Drive { color, settings: Some(settings), ..drive.on(&self.host) },
            Some(category),
            true,
        ))
    }

    pub(super) fn pass(live: &Live, name: NameId) -> Pass {
        let Some(leaf) = live.level.settings::<Self>() else {
            return Pass { reach: 32.0, ..live.pass(Shader::Custom(name), &[]) };
        };
        let values = std::array::from_fn(|index| {
            leaf.values.get(index).map_or(0.0, |value| live.number(value))
        });
        let pass = live.centered(Shader::Custom(name), &[], &leaf.center);
        Pass { values, color: live.level.color(), reach: leaf.reach, ..pass }
    }
}

impl Leaf for ShaderFilter {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        if self.values.len() > 12 {
            return Err(Problem::new(format!(
                "has {} numbers, but 12 is the most",
                self.values.len()
            ))
            .at("values"));
        } else if Self::is_reserved(self.name.as_str()) {
            return Err(Problem::new(format!(
                "`{}` is built in; play it as a leaf of its own",
                self.name
            ))
            .at("name"));
        }
        let (drive, category, _) = self.unpack(compiler).map_err(|problem| problem.at("name"))?;
        compiler.in_category(category, |compiler| compiler.drive(drive))
    }
}

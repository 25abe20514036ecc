//! The recipes and the catalogue, as the kit offers them.

pub(crate) use feel_recipes::install;

pub(crate) mod prelude {
    pub use feel_recipes::recipes::*;
}

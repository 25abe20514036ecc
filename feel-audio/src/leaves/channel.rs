//! Leaves that change how a whole channel sounds.

use std::sync::Arc;

use feel::describe::Limits;
use feel::{
    Compiler, Drive, Easing, Envelope, Leaf, Name, NodeType, Plan, Problem, Property, Value, Vec2,
    leaf,
};

use crate::command::OPEN_CUTOFF;

leaf! {
    /// Turns a channel down for a moment, to make room for something bigger. Of several ducks on
    /// one channel, the deepest decides.
    pub fn duck() -> Duck in Sound with pulse(0.8, 0.06, Easing::InOutSine) {
        /// The share of the volume that it takes away at the peak.
        amount: Value<f32> = 0.6 => Limits::UNIT,
        /// The channel. `master` is all of them.
        channel: Name = "music",
    }
}

leaf! {
    /// Muffles a channel for a moment, as if stunned or under water. Of several on one channel,
    /// the lowest decides.
    pub fn low_pass() -> LowPass in Sound with pulse(1.0, 0.06, Easing::InOutSine) {
        /// Hertz above which sound is cut at the peak. Lower is duller.
        cutoff: Value<f32> = 500.0 => Limits::between(20.0, OPEN_CUTOFF),
        /// The channel. `master` is all of them.
        channel: Name = "master",
    }
}

impl Leaf for Duck {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        compiler.drive(world_level(self, self.amount.map(Vec2::splat), self.envelope()))
    }
}

impl Leaf for LowPass {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        // In octaves, so that the sweep is even to the ear.
        let octaves =
            self.cutoff.map(|cutoff| Vec2::splat((OPEN_CUTOFF / cutoff.max(20.0)).log2()));
        compiler.drive(world_level(self, octaves, self.envelope()))
    }
}

/// A number of the world's, named after `leaf` and carrying it.
pub(super) fn world_level<L: NodeType>(leaf: &L, amount: Value<Vec2>, envelope: Envelope) -> Drive {
    let drive = Drive::new(Property::Number(L::NAME.into()), amount, envelope).on(&"world".into());
    Drive { settings: Some(Arc::new(leaf.clone())), ..drive }
}

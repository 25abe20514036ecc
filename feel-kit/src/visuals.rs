//! Spawned visuals and animation, as the kit offers them.

pub(crate) fn install(_player: &mut feel::Player, _headless: bool) {}

pub(crate) mod prelude {}

//! Things that cues spawn: text, rings, trails, cards and decals.

/// Lets `player` play them.
pub fn install(_player: &mut feel::Player) {}

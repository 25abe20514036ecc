//! The leaves that are heard or felt.

mod channel;
pub(crate) mod rumble;
mod sound;

pub use channel::{Duck, LowPass, duck, low_pass};
pub use rumble::{Rumble, rumble};
pub use sound::{Combo, Sound, SoundLifetime, combo, sound};

use feel::{Clock, Contribution, Player, Target};

/// What leaves add to `target`, without what a pause has frozen part-way.
pub(crate) fn live_levels(
    player: &Player,
    target: Target,
) -> impl Iterator<Item = Contribution<'_>> {
    let runs_on = |level: &Contribution| {
        !player.time().is_paused()
            || player.cue(level.handle().cue()).is_some_and(|cue| cue.clock == Clock::Ui)
    };
    player.contributions(target).filter(runs_on)
}

//! Leaves that stop or slow time. They ignore intensity, and last in real seconds.

use crate::compile::{Action, OPEN, TimeAction};
use crate::describe::{Limits, Value, decimal};
use crate::time::{MAX_EXCLUSIONS, Ramp};
use crate::{Compiler, Easing, Leaf, Name, Plan, Problem, Role, leaf};

leaf! {
    /// Freezes the game for a moment, so that a blow seems to land. Cues on the `effects` clock
    /// play on through it.
    pub fn hit_stop() -> HitStop in Time {
        /// Real seconds.
        duration: f32 = 0.05 => Limits::NON_NEGATIVE,
        /// Whether the owner freezes too.
        include_owner: bool = true,
        /// Freezes even when other cues' freezes have used up their share of the last second.
        essential: bool = false,
        /// Roles that keep moving, seven at most.
        exclude_updates: Vec<Role> = Vec::new(),
        /// Of the requests that share a key only the strongest applies. Different keys multiply.
        key: Name = "feel:hitstop",
        /// Its name in lists of requests. The default is the key.
        label: Option<Name> = None,
    }
}

impl Leaf for HitStop {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        if self.exclude_updates.len() >= MAX_EXCLUSIONS {
            let message = format!("can name at most {} roles", MAX_EXCLUSIONS - 1);
            return Err(Problem::new(message).at("exclude_updates"));
        }
        let mut freeze = TimeAction::freeze(&self.key, &self.label);
        freeze.essential = self.essential;
        freeze.excluded = self.exclude_updates.clone();
        freeze.excluded.extend((!self.include_owner).then_some(Role::Owner));
        finite(compiler, self.duration, freeze)
    }
}

leaf! {
    /// Slows the game, or one target, down. In a `state` it follows the attack and release.
    pub fn slow_motion() -> SlowMotion in Time {
        /// The speed of time. Above 1 speeds it up.
        scale: Value<f32> = 0.35 => Limits::POSITIVE,
        /// Real seconds, ramps included.
        duration: f32 = 0.2 => Limits::NON_NEGATIVE,
        /// Real seconds that it takes to slow down.
        ramp_in: f32 = 0.0 => Limits::NON_NEGATIVE,
        /// Real seconds that it takes to speed up again.
        ramp_out: f32 = 0.0 => Limits::NON_NEGATIVE,
        /// The shape of both ramps.
        ramp_easing: Easing = Easing::InOutSine,
        /// Whether the owner slows with the game. Not for use with `target`.
        include_owner: bool = false,
        /// Slows this role alone. `"owner"` names the owner.
        target: Option<Role> = None,
        /// Of the requests that share a key only the strongest applies. The default is
        /// `feel:slowmo`, or `feel:target-slowmo` with a `target`.
        key: Option<Name> = None,
        /// Its name in lists of requests. The default is the key.
        label: Option<Name> = None,
    }
}

impl Leaf for SlowMotion {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        if self.include_owner && self.target.is_some() {
            return Err(Problem::new("does not apply when a `target` is given").at("include_owner"));
        }
        let usual_key = if self.target.is_some() { "feel:target-slowmo" } else { "feel:slowmo" };
        let key = self.key.clone().unwrap_or_else(|| usual_key.into());
        let mut slow = TimeAction::freeze(&key, &self.label);
        slow.scale = Some(self.scale.clone());
        slow.target = self.target.clone();
        slow.excluded.extend((!self.include_owner && self.target.is_none()).then_some(Role::Owner));
        if let Some(hold) = compiler.hold() {
            slow.ramp = Some(hold.clone());
            return Ok(compiler.action(OPEN, Action::Time(Box::new(slow))));
        }
        let (attack, release) = (decimal(self.ramp_in), decimal(self.ramp_out));
        if attack + release > decimal(self.duration) + 1e-9 {
            let message = format!(
                "must cover both ramps ({}), but is {}",
                (attack + release) as f32,
                self.duration
            );
            return Err(Problem::new(message).at("duration"));
        }
        slow.ramp = (attack + release > 0.0).then(|| Ramp {
            attack,
            release,
            attack_easing: self.ramp_easing.clone(),
            release_easing: self.ramp_easing.clone(),
        });
        finite(compiler, self.duration, slow)
    }
}

leaf! {
    /// Freezes one target for a moment while the game goes on.
    pub fn target_freeze() -> TargetFreeze in Time {
        /// Who freezes.
        target: Role = "owner",
        /// Real seconds.
        duration: f32 = 0.05 => Limits::NON_NEGATIVE,
        /// Of the requests that share a key only the strongest applies. Different keys multiply.
        key: Name = "feel:target-freeze",
        /// Its name in lists of requests. The default is the key.
        label: Option<Name> = None,
    }
}

impl Leaf for TargetFreeze {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let mut freeze = TimeAction::freeze(&self.key, &self.label);
        freeze.target = Some(self.target.clone());
        finite(compiler, self.duration, freeze)
    }
}

fn finite(compiler: &mut Compiler, duration: f32, action: TimeAction) -> Result<Plan, Problem> {
    compiler.refuse_hold()?;
    Ok(compiler.action(decimal(duration), Action::Time(Box::new(action))))
}

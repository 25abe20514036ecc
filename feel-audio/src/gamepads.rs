//! Rumble on gamepads, through gilrs.

use feel::{Player, Service, Target};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Error};
use gilrs::{EventType, GamepadId, Gilrs};

use crate::{Motors, motors};

/// The motors of some gamepads, for a game that has a [`Gilrs`] of its own. Dropping it stops them.
pub struct GamepadRumble {
    low: Effect,
    high: Effect,
    running: Motors,
}

impl GamepadRumble {
    /// Takes the motors of `gamepads`, which must be connected and support force feedback.
    pub fn new(gilrs: &mut Gilrs, gamepads: &[GamepadId]) -> Result<Self, Error> {
        let mut motor = |kind| {
            let effect = BaseEffect { kind, ..Default::default() };
            EffectBuilder::new().add_effect(effect).gamepads(gamepads).finish(gilrs)
        };
        let low = motor(BaseEffectType::Strong { magnitude: u16::MAX })?;
        let high = motor(BaseEffectType::Weak { magnitude: u16::MAX })?;
        Ok(Self { low, high, running: Motors::default() })
    }

    /// Runs the motors at these levels until the next call.
    pub fn set(&mut self, motors: Motors) -> Result<(), Error> {
        let before = std::mem::replace(&mut self.running, motors);
        run(&self.low, before.low, motors.low)?;
        run(&self.high, before.high, motors.high)
    }
}

fn run(motor: &Effect, before: f32, level: f32) -> Result<(), Error> {
    if level == before {
        Ok(())
    } else if level > 0.0 {
        motor.set_gain(level)?;
        if before > 0.0 { Ok(()) } else { motor.play() }
    } else {
        motor.stop()
    }
}

/// A service that sends the world's rumble to every gamepad, as they come and go.
///
/// It looks for gamepads when the first rumble plays.
#[derive(Default)]
pub struct AllGamepads(Option<Result<Connected, String>>);

struct Connected {
    gilrs: Gilrs,
    rumble: Option<GamepadRumble>,
}

impl Connected {
    fn set(&mut self, motors: Motors) -> Result<(), Error> {
        while let Some(event) = self.gilrs.next_event() {
            if matches!(event.event, EventType::Connected | EventType::Disconnected) {
                self.rumble = None;
            }
        }
        let rumble = match &mut self.rumble {
            Some(rumble) => rumble,
            none => {
                let able = self.gilrs.gamepads().filter(|(_, gamepad)| gamepad.is_ff_supported());
                let gamepads: Vec<GamepadId> = able.map(|(id, _)| id).collect();
                none.insert(GamepadRumble::new(&mut self.gilrs, &gamepads)?)
            }
        };
        rumble.set(motors)
    }
}

impl Service for AllGamepads {
    fn update(&mut self, player: &mut Player) {
        let motors = motors(player, Target::WORLD);
        if self.0.is_none() && motors == Motors::default() {
            return;
        }
        let connect =
            || Ok(Connected { gilrs: Gilrs::new().map_err(|why| why.to_string())?, rumble: None });
        let mut report = |why: &dyn std::fmt::Display| {
            player.report_once("no rumble", || format!("rumble is off: {why}"));
        };
        match self.0.get_or_insert_with(connect) {
            Ok(connected) => connected.set(motors).unwrap_or_else(|why| report(&why)),
            Err(why) => report(why),
        }
    }
}

#[cfg(test)]
mod tests {
    use feel::nodes::state;

    use super::*;
    use crate::leaves::rumble;

    #[test]
    fn gamepads_are_not_looked_for_until_a_rumble_plays() {
        let mut player = Player::new();
        crate::install(&mut player);
        player.add_service(AllGamepads::default());
        let has_looked = |player: &Player| player.service::<AllGamepads>().unwrap().0.is_some();
        player.update(0.1);
        assert!(!has_looked(&player));
        // Too faint to be felt by whoever runs the tests.
        let cue = player.define("cue", state(rumble().low(1e-4).high(1e-4))).unwrap();
        player.play(cue, ());
        player.update(0.1);
        assert!(has_looked(&player));
    }
}

//! The optional parts of a particle. One that is left out costs nothing.

use std::f32::consts::TAU;

use feel::describe::Limits;
use feel::{Interval, Name, Role, Vec2, record};

record! {
    /// A sine wave added to where a particle is drawn. It does not change its flight.
    pub fn sway(
        /// Pixels to each side.
        amplitude: Interval,
    ) -> Sway {
        /// The line that it swings along. Its length multiplies the amplitude.
        axis: Vec2 = Vec2::X,
        /// Full swings a second.
        frequency: Interval = 0.5..=1.0,
        /// Radians into the swing at birth.
        phase: Interval = 0.0..=TAU,
    }
}

record! {
    /// A circle or spiral added to where a particle is drawn. It does not change its flight.
    pub fn orbit(
        /// Pixels from the centre at birth.
        radius: Interval,
    ) -> Orbit {
        /// Pixels from the centre at death. 0 spirals in. The default keeps the radius.
        end_radius: Option<Interval> = None,
        /// Radians a second, clockwise.
        speed: Interval = 3.0,
        /// Radians clockwise from +x at birth.
        angle: Interval = 0.0..=TAU,
    }
}

record! {
    /// A shifting, swirling wind. Particles near one another are pushed alike.
    pub fn turbulence(
        /// Pixels a second squared.
        strength: f32 => Limits::NON_NEGATIVE,
    ) -> Turbulence {
        /// Pixels across one swirl.
        scale: f32 = 80.0 => Limits::POSITIVE,
        /// Times a second that the wind turns.
        frequency: f32 = 0.5 => Limits::between(0.0, 100.0),
    }
}

record! {
    /// Homes on a target, wherever it moves, and ends there: coins fly to the counter.
    pub fn attract(
        /// `"owner"`, or a role that the play gives or the game has bound.
        target: Role,
    ) -> Attract {
        /// Whether the target is placed in window pixels, as a HUD is, and not in the world.
        screen: bool = false,
        /// Seconds of free flight before it turns.
        delay: Interval = 0.3..=0.5 => Limits::NON_NEGATIVE,
        /// Pixels a second squared. While it homes, it ignores gravity and walls.
        acceleration: f32 = 2400.0 => Limits::POSITIVE,
        /// Pixels from the target at which it has arrived.
        radius: f32 = 6.0 => Limits::NON_NEGATIVE,
        /// Raised once for each particle, when it arrives or ends on the way.
        event: Option<Name> = None,
    }
}

record! {
    /// Height above the ground, for top-down games. A particle is drawn that far up the screen.
    pub fn height() -> Height {
        /// Pixels above the emitter at birth.
        start: Interval = 0.0,
        /// Pixels a second upwards at birth.
        speed: Interval = 0.0,
        /// Pixels a second squared downwards.
        gravity: f32 = 600.0,
    }
}

record! {
    /// Cuts the image into a grid of frames, read in rows from the top left.
    pub fn frames(
        /// Frames across.
        columns: u32 => Limits::between(1.0, 1024.0),
        /// Frames down.
        rows: u32 => Limits::between(1.0, 1024.0),
    ) -> Frames {
        /// The first frame in use, counted from 0.
        first: u32 = 0u32,
        /// How many are in use. The default is all the rest.
        count: Option<u32> = None => Limits::POSITIVE,
        /// Frames a second, looping. The default plays them once across the life.
        rate: Option<f32> = None => Limits::between(0.0, 1000.0),
        /// Starts each particle on a random frame. With a `rate` of 0, it stays there.
        random_start: bool = false,
    }
}

impl Frames {
    pub(crate) fn in_use(&self) -> std::ops::Range<u32> {
        self.first..self.count.map_or(self.columns * self.rows, |count| self.first + count)
    }
}

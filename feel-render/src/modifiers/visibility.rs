//! Fading and blinking.

use feel::curve::square;
use feel::describe::Limits;
use feel::{Drive, Envelope, Property, Role, Value, Vec2, leaf};

leaf! {
    /// Fades the target out and in again.
    pub fn opacity() -> Opacity in Flash with pulse(0.18) {
        /// The opacity at the peak.
        alpha: Value<f32> = 0.25 => Limits::NON_NEGATIVE,
        /// Who fades.
        target: Role = "owner",
    }
}

leaf! {
    /// Switches the target off and on, as if invulnerable. It starts hidden, and ignores intensity.
    pub fn blink() -> Blink in Flash {
        /// Seconds between switches.
        interval: f32 = 0.05 => Limits::POSITIVE,
        /// Seconds from start to end.
        duration: f32 = 0.3 => Limits::NON_NEGATIVE,
        /// Who blinks.
        target: Role = "owner",
    }
}

presets! {
    Opacity |fade| Drive::new(Property::Opacity, fade.alpha.map(|alpha| Vec2::splat(alpha - 1.0)), fade.envelope())
        .on(&fade.target);
    Blink |blink| {
        let switching = Envelope::Square(square().duration(blink.duration).interval(blink.interval));
        let drive = Drive::new(Property::Hidden, Value::Fixed(Vec2::ONE), switching).on(&blink.target);
        Drive { uses_intensity: false, ..drive }
    };
}

//! The recipe for space folding in on a point.

use feel::describe::Limits;
use feel::nodes::{delay, parallel};
use feel::{Compiler, Easing, Leaf, Node, Plan, Problem, Rgba, Role, Value, Vec2, leaf};
use feel_render::leaves::{Implosion, ZoomBlur, colorize, implosion, zoom_blur};

/// Seconds by which rounding may take a sum past its limit.
const SLACK: f32 = 1e-6;

leaf! {
    /// A recipe for a black hole: a blur, an implosion and a tint that peak, hold and end together.
    pub fn void_collapse() -> VoidCollapse {
        /// What collapses.
        host: Role = "screen",
        /// The point that it falls into, as for `implosion`.
        center: Option<Value<Vec2>> = None,
        /// Pixels that it reaches.
        radius: Value<f32> = 180.0 => Limits::POSITIVE,
        /// How hard it pulls.
        strength: Value<f32> = 0.8,
        /// How black its middle is.
        darkness: Value<f32> = 0.9 => Limits::UNIT,
        /// How much it twists.
        swirl: Value<f32> = 0.35,
        /// Grows from the centre, in place of appearing at its full radius.
        expand_from_center: bool = true,
        /// The strength of the zoom blur. Negative streaks inward.
        zoom_strength: Value<f32> = -0.28,
        /// Seconds by which the implosion starts late. It cannot start after the peak.
        implosion_delay: f32 = 0.06 => Limits::NON_NEGATIVE,
        /// Seconds at full strength, which must fit between the peak and the end.
        hold_duration: f32 = 0.16 => Limits::NON_NEGATIVE,
        /// The tint, or `null` for none.
        color: Option<Value<Rgba>> = 0x6366f1,
        /// How much of the tint is taken.
        color_strength: Value<f32> = 0.65 => Limits::UNIT,
        /// Seconds from start to end.
        duration: f32 = 0.85 => Limits::POSITIVE,
        /// When it reaches full strength, as a share of the duration.
        peak_at: f32 = 0.5 => Limits::UNIT,
        /// The way up to the peak.
        attack_easing: Easing = Easing::OutQuad,
        /// The way back down.
        release_easing: Easing = Easing::OutQuad,
    }
}

impl VoidCollapse {
    /// The way down from the peak at `peak` seconds, with the hold at its start.
    fn held_release(&self, peak: f32) -> Easing {
        let (easing, hold) = (self.release_easing.clone(), self.hold_duration);
        let after_peak = self.duration - peak;
        let fall = (after_peak - hold).max(SLACK);
        Easing::custom(move |x| easing.at((x * after_peak - hold) / fall))
    }
}

impl Leaf for VoidCollapse {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let Self {
            host,
            center,
            radius,
            strength,
            darkness,
            swirl,
            expand_from_center,
            implosion_delay: late,
            duration,
            peak_at,
            attack_easing,
            ..
        } = self.clone();
        let peak = duration * peak_at;
        if late > peak + SLACK || late >= duration {
            let message = format!("must be before the end, and at most the {peak} s to the peak");
            return Err(Problem::new(message).at("implosion_delay"));
        } else if peak + self.hold_duration > duration + SLACK {
            let message = format!("must fit in the {} s after the peak", duration - peak);
            return Err(Problem::new(message).at("hold_duration"));
        }
        let release_easing = self.held_release(peak);
        let blur = ZoomBlur {
            center: center.clone(),
            radius: radius.clone(),
            expand_from_center,
            duration,
            peak_at,
            ..zoom_blur()
        };
        let blur = blur.host(host.clone()).strength(self.zoom_strength.clone());
        let blur = blur.attack_easing(attack_easing.clone()).release_easing(release_easing.clone());
        let tint = self.color.clone().map(|color| {
            let tint = colorize(color).target(host.clone()).strength(self.color_strength.clone());
            let tint = tint.duration(duration).peak_at(peak_at);
            Node::from(
                tint.attack_easing(attack_easing.clone()).release_easing(release_easing.clone()),
            )
        });
        let pull = Implosion {
            host,
            center,
            radius,
            strength,
            darkness,
            swirl,
            expand_from_center,
            attack_easing,
            release_easing,
            ..implosion()
        };
        let pull =
            pull.duration(duration - late).peak_at((peak - late).max(0.0) / (duration - late));
        let mut parts = vec![Node::from(blur), delay(late).effect(pull).into()];
        parts.extend(tint);
        compiler.expand(&parallel(parts).into())
    }
}

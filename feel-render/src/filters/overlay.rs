//! Filters that draw over the picture.

use feel::describe::Limits;
use feel::{Drive, Easing, Problem, Rgba, Role, Value, Vec2, leaf};

use super::{Live, Look, Pass, Shader, color_of, plateau};

leaf! {
    /// Darkens the edges of the picture. In red, it says that the player is hurt.
    pub fn vignette() -> Vignette in Flash with pulse(0.2) {
        /// How far in it comes: from 0, which is barely at all, to 1, which is everywhere.
        radius: Value<f32> = 0.4 => Limits::UNIT,
        /// Its opacity at the peak.
        alpha: Value<f32> = 0.6 => Limits::UNIT,
        /// The width of its soft edge, as a share of the host's.
        blur: f32 = 0.3 => Limits::between(0.001, 2.0),
        /// The colour that the edges go toward.
        color: Value<Rgba> = 0x000000,
        /// What it frames.
        host: Role = "screen",
    }
}

impl Look for Vignette {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        Ok(self.tinted(&self.host, self.envelope(), &self.color))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let numbers = [live.number(&self.radius), live.number(&self.alpha), self.blur];
        out.push(Pass {
            color: color_of::<Self>(&live.level, &self.color),
            ..live.pass(Shader::Vignette, &numbers)
        });
    }
}

leaf! {
    /// Slides bars in at the top and bottom, as a film does. In a `state` they stay until released.
    pub fn letterbox() -> Letterbox in Motion {
        /// The height of each bar, as a share of the host's.
        size: Value<f32> = 0.12 => Limits::between(0.0, 0.5),
        /// The bars' colour.
        color: Value<Rgba> = 0x000000,
        /// Seconds from start to end.
        duration: f32 = 1.2 => Limits::NON_NEGATIVE,
        /// When the bars are in, as a share of the duration.
        peak_at: f32 = 0.2 => Limits::UNIT,
        /// When they start to leave.
        release_at: f32 = 0.75 => Limits::UNIT,
        /// The way in.
        attack_easing: Easing = Easing::OutCubic,
        /// The way out.
        release_easing: Easing = Easing::InCubic,
        /// What it frames.
        host: Role = "screen",
    }
}

impl Look for Letterbox {
    fn drive(&self, held: bool) -> Result<Drive, Problem> {
        let easings = [&self.attack_easing, &self.release_easing];
        let envelope = plateau(held, self.duration, [self.peak_at, self.release_at], easings)?;
        Ok(self.tinted(&self.host, envelope, &self.color))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let pass = live.pass(Shader::Letterbox, &[live.number(&self.size)]);
        out.push(Pass { color: color_of::<Self>(&live.level, &self.color), ..pass });
    }
}

leaf! {
    /// Draws flickering lines in from the edges toward a point, as a comic does.
    pub fn speed_lines() -> SpeedLines in Motion with pulse(0.5, 0.15, Easing::InOutSine) {
        /// The lines' colour.
        color: Value<Rgba> = 0xffffff,
        /// The lines' opacity at the peak.
        alpha: Value<f32> = 0.7 => Limits::UNIT,
        /// About how many lines there are.
        count: Value<f32> = 56.0 => Limits::between(1.0, 512.0),
        /// The share of the way from the centre to the edge that stays clear.
        clearing: Value<f32> = 0.45 => Limits::UNIT,
        /// New patterns a second.
        refresh_rate: f32 = 18.0 => Limits::between(0.0, 1000.0),
        /// Pixels from the host's top left. The default is the play's position, or else the host's middle.
        center: Option<Value<Vec2>> = None,
        /// What they are drawn over.
        host: Role = "screen",
    }
}

impl Look for SpeedLines {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        Ok(self.tinted(&self.host, self.envelope(), &self.color))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let [alpha, count, clearing] =
            [&self.alpha, &self.count, &self.clearing].map(|field| live.number(field));
        let pattern = (live.level.seconds() * f64::from(self.refresh_rate)) as u64
            + u64::from(live.level.seed());
        let numbers = [alpha, count, clearing, (pattern % 997) as f32];
        let pass = live.centered(Shader::SpeedLines, &numbers, &self.center);
        out.push(Pass { color: color_of::<Self>(&live.level, &self.color), ..pass });
    }
}

//! Filters that recolour each pixel.

use feel::describe::Limits;
use feel::{Drive, Easing, Problem, Rgba, Role, Value, Vec2, leaf};

use super::{Live, Look, Pass, Shader, color_of, plateau};

leaf! {
    /// Washes the host in one colour for an instant, and keeps its outline.
    pub fn hit_flash() -> HitFlash in Flash with pulse(0.12, 0.5, Easing::Linear) {
        /// The colour that it mixes toward. Its alpha weakens the flash.
        color: Value<Rgba> = 0xffffff,
        /// How far it mixes at the peak.
        peak: Value<f32> = 1.0 => Limits::NON_NEGATIVE,
        /// Who flashes.
        host: Role = "owner",
    }
}

impl Look for HitFlash {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        let drive = self.tinted(&self.host, self.envelope(), &self.color);
        Ok(Drive { amount: self.peak.map(Vec2::splat), ..drive })
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        out.push(Pass {
            color: color_of::<Self>(&live.level, &self.color),
            ..live.pass(Shader::Wash, &[])
        });
    }
}

leaf! {
    /// Washes the whole screen in one colour for an instant.
    pub fn screen_flash() -> ScreenFlash in Flash with pulse(0.18, 0.1, Easing::OutQuad) {
        /// The colour that it mixes toward.
        color: Value<Rgba> = 0xffffff,
        /// How much of the picture it hides at the peak.
        alpha: Value<f32> = 0.6 => Limits::UNIT,
        /// What flashes.
        host: Role = "screen",
    }
}

impl Look for ScreenFlash {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        let drive = self.tinted(&self.host, self.envelope(), &self.color);
        Ok(Drive { amount: self.alpha.map(Vec2::splat), ..drive })
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        out.push(Pass {
            color: color_of::<Self>(&live.level, &self.color),
            ..live.pass(Shader::Wash, &[])
        });
    }
}

leaf! {
    /// Fades to a colour, stays there, and fades back. It ignores intensity, so that a
    /// weak play still hides a change of scene. In a `state` it stays until released.
    pub fn fade() -> Fade in Flash {
        /// The colour that it fades to.
        color: Value<Rgba> = 0x000000,
        /// How much of the picture it hides.
        alpha: Value<f32> = 1.0 => Limits::UNIT,
        /// Seconds from start to end.
        duration: f32 = 1.0 => Limits::NON_NEGATIVE,
        /// When it has faded out, as a share of the duration.
        peak_at: f32 = 0.4 => Limits::UNIT,
        /// When it starts to fade back.
        release_at: f32 = 0.6 => Limits::UNIT,
        /// The way out, and the way back.
        easing: Easing = Easing::InOutSine,
        /// What fades.
        host: Role = "screen",
    }
}

impl Look for Fade {
    fn drive(&self, held: bool) -> Result<Drive, Problem> {
        let envelope =
            plateau(held, self.duration, [self.peak_at, self.release_at], [&self.easing; 2])?;
        let drive = self.tinted(&self.host, envelope, &self.color);
        Ok(Drive {
            amount: self.alpha.map(Vec2::splat),
            uses_intensity: false,
            arrives: true,
            ..drive
        })
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        out.push(Pass {
            color: color_of::<Self>(&live.level, &self.color),
            ..live.pass(Shader::Wash, &[])
        });
    }
}

leaf! {
    /// Turns the target into shades of one colour, as if frozen or poisoned.
    pub fn colorize(
        /// The colour that white becomes.
        color: Value<Rgba>,
    ) -> Colorize in Flash with pulse(0.2) {
        /// How far the colours go at the peak.
        strength: Value<f32> = 1.0 => Limits::NON_NEGATIVE,
        /// Who is recoloured.
        target: Role = "owner",
    }
}

impl Look for Colorize {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        let drive = self.tinted(&self.target, self.envelope(), &self.color);
        Ok(Drive { amount: self.strength.map(Vec2::splat), ..drive })
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        out.push(Pass {
            color: color_of::<Self>(&live.level, &self.color),
            ..live.pass(Shader::Colorize, &[])
        });
    }
}

leaf! {
    /// Drains the colour away, as at a death or a stop in time.
    pub fn desaturate() -> Desaturate in Distortion with pulse(0.6, 0.15, Easing::InOutSine) {
        /// How much goes at the peak: 1 leaves grey.
        amount: Value<f32> = 1.0 => Limits::UNIT,
        /// What turns grey.
        host: Role = "screen",
    }
}

impl Look for Desaturate {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        Ok(Drive {
            amount: self.amount.map(Vec2::splat),
            ..self.level(&self.host, self.envelope())
        })
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        out.push(live.pass(Shader::Colorize, &[]));
    }
}

//! Filters that work on the edge of what is drawn.

use feel::curve::{keyframe, keyframes};
use feel::describe::Limits;
use feel::{Contribution, Drive, Easing, Envelope, Problem, Rgba, Role, Value, leaf};

use super::{Live, Look, Pass, Shader, color_of, number, unless_held};

leaf! {
    /// Draws a hard border around the target's opaque pixels.
    pub fn outline() -> Outline in Flash with pulse(0.2) {
        /// The border's width at the peak, in pixels. On pixel art it is at least one.
        thickness: Value<f32> = 2.0 => Limits::between(0.0, 256.0),
        /// The border's colour.
        color: Value<Rgba> = 0x000000,
        /// The border's opacity.
        alpha: Value<f32> = 1.0 => Limits::UNIT,
        /// Higher rounds a wide border better, and takes more samples.
        quality: f32 = 0.1 => Limits::UNIT,
        /// Hides the target, and leaves the border.
        knockout: bool = false,
        /// Who is outlined.
        target: Role = "owner",
    }
}

impl Outline {
    pub(super) fn samples(&self) -> u8 {
        4 * (4.0 + self.quality * 8.0) as u8
    }

    pub(super) fn ink(&self, level: &Contribution) -> Rgba {
        let mut color = color_of::<Self>(level, &self.color);
        color.0[3] *= number(level, &self.alpha);
        color
    }
}

impl Look for Outline {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        Ok(self.tinted(&self.target, self.envelope(), &self.color))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let width = (live.number(&self.thickness) * live.amount()).max(0.0);
        let pass =
            live.pass(Shader::Outline, &[width, self.samples().into(), self.knockout.into()]);
        out.push(Pass { color: self.ink(&live.level), reach: width, ..pass });
    }
}

leaf! {
    /// Surrounds the target with a soft halo.
    pub fn glow() -> Glow in Flash with pulse(0.2) {
        /// The halo's colour.
        color: Value<Rgba> = 0xffffff,
        /// How far it reaches, in pixels.
        distance: Value<f32> = 10.0 => Limits::between(0.0, 256.0),
        /// How dense it is outside the target.
        outer_strength: Value<f32> = 4.0 => Limits::between(0.0, 15.0),
        /// How far it tints the inside of the target's edge.
        inner_strength: Value<f32> = 0.0 => Limits::between(0.0, 15.0),
        /// Multiplies both strengths.
        alpha: Value<f32> = 1.0 => Limits::UNIT,
        /// Higher smooths a wide halo better, and takes more samples.
        quality: f32 = 0.1 => Limits::UNIT,
        /// Hides the target, and leaves the halo.
        knockout: bool = false,
        /// Who glows.
        target: Role = "owner",
    }
}

impl Glow {
    pub(super) fn samples(&self) -> u8 {
        (40.0 + self.quality * 88.0) as u8
    }

    /// The outer and inner strengths.
    pub(super) fn strengths(&self, level: &Contribution) -> [f32; 2] {
        let alpha = number(level, &self.alpha);
        [&self.outer_strength, &self.inner_strength].map(|field| number(level, field) * alpha)
    }
}

impl Look for Glow {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        Ok(self.tinted(&self.target, self.envelope(), &self.color))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let (reach, [outer, inner]) = (live.number(&self.distance), self.strengths(&live.level));
        let pass = live.pass(
            Shader::Glow,
            &[reach, self.samples().into(), outer, inner, self.knockout.into()],
        );
        out.push(Pass { color: color_of::<Self>(&live.level, &self.color), reach, ..pass });
    }
}

leaf! {
    /// Burns the target away along a bright edge. It ignores intensity.
    ///
    /// The target comes back when the leaf ends, unless it has been retired or removed.
    pub fn dissolve() -> Dissolve in Motion {
        /// The colour of the burning edge.
        edge_color: Value<Rgba> = 0x67e8f9,
        /// The width of that edge, as a share of the whole burn.
        edge_width: f32 = 0.08 => Limits::between(0.001, 0.5),
        /// The size of the holes, in pixels.
        noise_scale: f32 = 12.0 => Limits::between(1.0, 1024.0),
        /// How blurred the holes' edges are.
        softness: f32 = 0.025 => Limits::between(0.001, 0.25),
        /// Picks the pattern of holes.
        seed: u32 = 0u32,
        /// Seconds until nothing is left.
        duration: f32 = 0.6 => Limits::POSITIVE,
        /// The pace of the burn.
        easing: Easing = Easing::InQuad,
        /// Who dissolves.
        target: Role = "owner",
    }
}

impl Dissolve {
    pub(super) fn pattern(&self) -> u8 {
        (self.seed % 251) as u8
    }
}

impl Look for Dissolve {
    fn drive(&self, held: bool) -> Result<Drive, Problem> {
        let keys = vec![keyframe(0.0, 0.0), keyframe(1.0, 1.0).easing(self.easing.clone())];
        let envelope =
            unless_held(held, Envelope::Keyframes(keyframes(keys).duration(self.duration)));
        Ok(Drive {
            uses_intensity: false,
            arrives: true,
            ..self.tinted(&self.target, envelope, &self.edge_color)
        })
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let numbers = [self.noise_scale, self.edge_width, self.softness, self.pattern().into()];
        out.push(Pass {
            color: color_of::<Self>(&live.level, &self.edge_color),
            ..live.pass(Shader::Dissolve, &numbers)
        });
    }
}

//! Filters that smear or coarsen the picture.

use feel::describe::Limits;
use feel::{Drive, Problem, Role, Value, Vec2, choice, leaf};

use super::{Live, Look, Pass, Shader};

leaf! {
    /// Makes bright pixels spill their light.
    pub fn bloom() -> Bloom in Flash with pulse(0.2) {
        /// How bright a pixel must be to spill.
        threshold: f32 = 0.5 => Limits::UNIT,
        /// How much light is added at the peak.
        bloom_scale: Value<f32> = 1.0 => Limits::NON_NEGATIVE,
        /// Multiplies the picture under the spill, at the peak.
        brightness: Value<f32> = 1.0 => Limits::NON_NEGATIVE,
        /// How wide the spill is, in pixels. It dies away at about three times this.
        blur: Value<f32> = 8.0 => Limits::between(0.0, 256.0),
        /// Higher smooths a wide spill better, and takes more samples.
        quality: u32 = 4u32 => Limits::between(1.0, 16.0),
        /// What blooms.
        host: Role = "screen",
    }
}

impl Look for Bloom {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        Ok(self.level(&self.host, self.envelope()))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let (reach, taps) = (live.number(&self.blur) * 3.0, self.quality as f32 * 4.0 + 1.0);
        let numbers = [
            reach,
            taps,
            self.threshold,
            live.number(&self.bloom_scale),
            live.number(&self.brightness),
        ];
        out.push(live.pass(Shader::BloomPrepare, &numbers));
        out.push(Pass { reach, ..live.pass(Shader::Bloom, &numbers) });
    }
}

leaf! {
    /// Coarsens the picture into blocks.
    pub fn pixelate() -> Pixelate in Distortion with pulse(0.2) {
        /// The side of a block at the peak, in pixels.
        size: Value<f32> = 8.0 => Limits::POSITIVE,
        /// What is coarsened.
        host: Role = "owner",
    }
}

impl Look for Pixelate {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        Ok(self.level(&self.host, self.envelope()))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let block = (live.number(&self.size) * live.amount()).round();
        out.extend(
            (block > 1.0).then(|| Pass { reach: block, ..live.pass(Shader::Pixelate, &[block]) }),
        );
    }
}

choice! {
    /// The way that an [`axis_blur`] smears.
    pub enum BlurAxis {
        /// Left and right.
        Horizontal = "horizontal",
        /// Up and down.
        Vertical = "vertical",
    }
}

leaf! {
    /// Smears the picture both ways along one axis, as fast motion does.
    pub fn axis_blur() -> AxisBlur in Distortion with pulse(0.2) {
        /// The way that it smears.
        axis: BlurAxis = BlurAxis::Horizontal,
        /// How far it smears each way at the peak, in pixels.
        strength: Value<f32> = 12.0 => Limits::NON_NEGATIVE,
        /// How far it smears across the axis.
        perpendicular_strength: Value<f32> = 0.0 => Limits::NON_NEGATIVE,
        /// Multiplies the number of samples.
        quality: u32 = 2u32 => Limits::between(1.0, 4.0),
        /// The samples at a quality of 1. It must be odd.
        kernel_size: u32 = 5u32 => Limits::between(5.0, 15.0),
        /// Stretches the host's edge pixels outward, in place of smearing past them.
        repeat_edge_pixels: bool = false,
        /// What is smeared.
        host: Role = "owner",
    }
}

impl Look for AxisBlur {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        if self.kernel_size.is_multiple_of(2) {
            return Err(
                Problem::new(format!("must be odd, but is {}", self.kernel_size)).at("kernel_size")
            );
        }
        Ok(self.level(&self.host, self.envelope()))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let along = if self.axis == BlurAxis::Horizontal { Vec2::X } else { Vec2::Y };
        let taps = (self.kernel_size * self.quality + 1) as f32;
        for (way, strength) in
            [(along, &self.strength), (along.perp(), &self.perpendicular_strength)]
        {
            let reach = (live.number(strength) * live.amount()).abs();
            let numbers = [way.x * reach, way.y * reach, taps, self.repeat_edge_pixels.into()];
            out.extend(
                (reach > 0.0).then(|| Pass { reach, ..live.pass(Shader::AxisBlur, &numbers) }),
            );
        }
    }
}

leaf! {
    /// Streaks the picture away from a point, as if the camera lunged at it.
    pub fn zoom_blur() -> ZoomBlur in Distortion with pulse(0.2) {
        /// The streaks' length at the peak, as a share of their distance from the centre. Negative
        /// pulls inward.
        strength: Value<f32> = 0.12 => Limits::between(-1.0, 1.0),
        /// Pixels from the host's top left. The default is the play's position, or else the host's middle.
        center: Option<Value<Vec2>> = None,
        /// Pixels around the centre that stay sharp.
        inner_radius: Value<f32> = 0.0 => Limits::NON_NEGATIVE,
        /// Pixels from the centre beyond which all is sharp. Negative means no limit.
        radius: Value<f32> = -1.0,
        /// Grows the radius from nothing as the level rises.
        expand_from_center: bool = false,
        /// The most samples for a pixel.
        max_kernel_size: u32 = 32u32 => Limits::between(2.0, 64.0),
        /// What is streaked.
        host: Role = "screen",
    }
}

impl Look for ZoomBlur {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        Ok(self.level(&self.host, self.envelope()))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let mut radius = live.number(&self.radius);
        if self.expand_from_center && radius >= 0.0 {
            radius = (radius * live.amount().clamp(0.0, 1.0).powf(1.35)).max(1.0);
        }
        let strength = live.number(&self.strength) * live.amount();
        let numbers =
            [strength, live.number(&self.inner_radius), radius, self.max_kernel_size as f32];
        out.push(Pass {
            reach: strength.abs() * 256.0,
            ..live.centered(Shader::ZoomBlur, &numbers, &self.center)
        });
    }
}

//! Filters that move pixels about.

use feel::curve::{keyframe, keyframes};
use feel::describe::Limits;
use feel::{Contribution, Drive, Easing, Envelope, Problem, Role, Value, Vec2, choice, leaf, vec2};

use super::pass::origin_of;
use super::{Live, Look, Pass, Shader, plateau, unless_held};

leaf! {
    /// Splits red from blue, as a cheap lens does.
    pub fn chromatic() -> Chromatic in Distortion with pulse(0.2) {
        /// How far red goes left and blue goes right at the peak, in pixels.
        separation: Value<f32> = 4.0,
        /// What is split.
        host: Role = "screen",
    }
}

impl Look for Chromatic {
    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        Ok(self.level(&self.host, self.envelope()))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let shift = live.number(&self.separation) * live.amount();
        out.push(Pass { reach: shift.abs(), ..live.pass(Shader::Chromatic, &[shift]) });
    }
}

choice! {
    /// What a [`glitch`] shows where a band has slid past the host's edge.
    pub enum GlitchFill {
        /// The picture as it was.
        Original = "original",
        /// Nothing.
        Transparent = "transparent",
        /// The other side of the picture.
        Loop = "loop",
        /// The edge pixel, stretched.
        Clamp = "clamp",
        /// The picture, reflected.
        Mirror = "mirror",
    }
}

leaf! {
    /// Tears the picture into bands that jump sideways, and splits its colours.
    pub fn glitch() -> Glitch in Distortion {
        /// The number of bands.
        slices: u32 = 8u32 => Limits::between(1.0, 64.0),
        /// The furthest that a band slides, in pixels.
        offset: Value<f32> = 24.0,
        /// Degrees that the bands are turned, clockwise.
        angle: f32 = 0.0,
        /// Pixels that red is moved.
        red: Vec2 = vec2(4.0, 0.0),
        /// Pixels that green is moved.
        green: Vec2 = Vec2::ZERO,
        /// Pixels that blue is moved.
        blue: Vec2 = vec2(-4.0, 0.0),
        /// What shows where a band has slid past the edge.
        fill_mode: GlitchFill = GlitchFill::Original,
        /// The least height of a band, out of `sample_size`.
        min_size: f32 = 8.0 => Limits::NON_NEGATIVE,
        /// What the host's height counts as, for `min_size`.
        sample_size: f32 = 512.0 => Limits::POSITIVE,
        /// Makes the bands equally high.
        average: bool = false,
        /// Picks the first pattern. The default differs from play to play.
        seed: Option<u32> = None,
        /// New patterns a second.
        refresh_rate: f32 = 24.0 => Limits::POSITIVE,
        /// Seconds from start to end.
        duration: f32 = 0.25 => Limits::NON_NEGATIVE,
        /// When it reaches full strength, as a share of the duration.
        peak_at: f32 = 0.08 => Limits::UNIT,
        /// When it starts to fade. The default is 0.72, or `peak_at` if that is later.
        release_at: Option<f32> = None => Limits::UNIT,
        /// The way up.
        attack_easing: Easing = Easing::OutQuad,
        /// The way down.
        release_easing: Easing = Easing::InQuad,
        /// What is torn.
        host: Role = "owner",
    }
}

impl Glitch {
    /// The number of the pattern that `level` shows now: the seed, plus one for each refresh.
    pub fn pattern(&self, level: &Contribution) -> u32 {
        let refreshes = (level.seconds() * f64::from(self.refresh_rate) + 1e-6) as u32;
        self.seed.unwrap_or(level.seed()).wrapping_add(refreshes)
    }
}

impl Look for Glitch {
    fn drive(&self, held: bool) -> Result<Drive, Problem> {
        let times = [self.peak_at, self.release_at.unwrap_or(self.peak_at.max(0.72))];
        let easings = [&self.attack_easing, &self.release_easing];
        Ok(self.level(&self.host, plateau(held, self.duration, times, easings)?))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let (slices, offset) = (self.slices as f32, live.number(&self.offset) * live.amount());
        let least = if self.average {
            1.0 / slices
        } else {
            (self.min_size / self.sample_size).min(0.9 / slices)
        };
        let [red, green, blue] =
            [self.red, self.green, self.blue].map(|shift| shift * live.amount());
        let (pattern, fill) =
            ((self.pattern(&live.level) % 997) as f32, f32::from(self.fill_mode as u8));
        let numbers = [
            slices,
            offset,
            least,
            pattern,
            red.x,
            red.y,
            green.x,
            green.y,
            blue.x,
            blue.y,
            self.angle.to_radians(),
            fill,
        ];
        let reach = offset.abs() + red.length().max(green.length()).max(blue.length());
        out.push(Pass { reach, ..live.pass(Shader::Glitch, &numbers) });
    }
}

leaf! {
    /// Sucks the picture into a dark, swirling point.
    pub fn implosion() -> Implosion in Distortion with pulse(0.2) {
        /// Pixels from the host's top left. The default is the play's position, or else the host's middle.
        center: Option<Value<Vec2>> = None,
        /// Pixels from the centre beyond which nothing moves.
        radius: Value<f32> = 180.0 => Limits::between(1.0, 1e9),
        /// How hard it pulls at the peak. Negative bulges outward.
        strength: Value<f32> = 0.8,
        /// How dark the centre goes.
        darkness: Value<f32> = 0.9 => Limits::UNIT,
        /// Radians that the centre is twisted.
        swirl: Value<f32> = 0.35,
        /// Spreads outward from the centre as the level rises.
        expand_from_center: bool = false,
        /// What is sucked in.
        host: Role = "screen",
    }
}

impl Look for Implosion {
    const STACKS: bool = true;

    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        Ok(self.level(&self.host, self.envelope()))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let [radius, strength, darkness, swirl] =
            [&self.radius, &self.strength, &self.darkness, &self.swirl]
                .map(|field| live.number(field));
        let numbers = [radius.max(1.0), strength, darkness, swirl, self.expand_from_center.into()];
        out.push(Pass {
            reach: radius,
            ..live.centered(Shader::Implosion, &numbers, &self.center)
        });
    }
}

choice! {
    /// The way that a [`shockwave`] goes.
    pub enum WaveTravel {
        /// Away from the centre.
        Out = "out",
        /// Toward the centre, which it reaches as it ends.
        In = "in",
    }
}

leaf! {
    /// Sends a ring through the picture that bends it like a lens. In a `state` it repeats.
    pub fn shockwave() -> Shockwave in Distortion {
        /// Pixels a second that the ring moves.
        speed: Value<f32> = 500.0 => Limits::NON_NEGATIVE,
        /// The furthest that it moves the picture, in pixels.
        amplitude: Value<f32> = 30.0,
        /// The ring's width, in pixels.
        wavelength: Value<f32> = 160.0 => Limits::POSITIVE,
        /// Multiplies the colours in the ring.
        brightness: Value<f32> = 1.0 => Limits::NON_NEGATIVE,
        /// Pixels from the centre at which it has faded away. If negative, it fades over the outer
        /// fifth of its journey.
        radius: Value<f32> = -1.0,
        /// The way that it goes.
        travel: WaveTravel = WaveTravel::Out,
        /// Pixels from the host's top left. The default is where the play began, or else the host's middle.
        center: Option<Value<Vec2>> = None,
        /// Seconds from start to end.
        duration: f32 = 1.0 => Limits::NON_NEGATIVE,
        /// What it passes through.
        host: Role = "screen",
    }
}

impl Look for Shockwave {
    const STACKS: bool = true;

    fn drive(&self, held: bool) -> Result<Drive, Problem> {
        let steady =
            Envelope::Keyframes(keyframes(vec![keyframe(0.0, 1.0)]).duration(self.duration));
        // A ring stays where it began, although its owner moves on.
        Ok(Drive { point: Some(origin_of), ..self.level(&self.host, unless_held(held, steady)) })
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let [speed, amplitude, wavelength, brightness, limit] =
            [&self.speed, &self.amplitude, &self.wavelength, &self.brightness, &self.radius]
                .map(|field| live.number(field));
        let mut journey =
            (live.level.seconds() / f64::from(self.duration.max(1e-6))).fract() as f32;
        if self.travel == WaveTravel::In {
            journey = 1.0 - journey;
        }
        let radius = speed * journey * self.duration;
        let fade = if limit < 0.0 {
            ((1.0 - journey) * 5.0).min(1.0)
        } else {
            (1.0 - (radius / limit).powi(2)).max(0.0)
        };
        // At full strength, a ring that is smaller than its own width would mangle its owner.
        let grown = (radius / wavelength.max(1e-3)).min(1.0);
        let push = amplitude * live.amount() * fade * grown;
        let numbers = [radius, wavelength.max(1e-3) / 2.0, push, (brightness - 1.0) * fade];
        let mut pass =
            Pass { reach: push.abs(), ..live.centered(Shader::Shockwave, &numbers, &self.center) };
        if live.level.settings::<Self>().is_some() {
            pass.world_center = live.level.point().filter(|_| live.has_place);
        }
        out.extend((fade > 0.0).then_some(pass));
    }
}

leaf! {
    /// Makes the picture waver, as hot air does.
    pub fn heat_haze() -> HeatHaze in Distortion with pulse(1.2, 0.25, Easing::InOutSine) {
        /// The furthest that it moves the picture, in pixels.
        amplitude: Value<f32> = 4.0 => Limits::NON_NEGATIVE,
        /// The size of the ripples, in pixels.
        scale: Value<f32> = 22.0 => Limits::POSITIVE,
        /// Pixels a second that the ripples rise.
        speed: Value<f32> = 70.0,
        /// Pixels from the centre beyond which nothing moves. Negative means no limit.
        radius: Value<f32> = -1.0,
        /// Pixels from the host's top left. The default is the play's position, or else the host's middle.
        center: Option<Value<Vec2>> = None,
        /// What wavers.
        host: Role = "screen",
    }
}

impl Look for HeatHaze {
    const STACKS: bool = true;

    fn drive(&self, _: bool) -> Result<Drive, Problem> {
        Ok(self.level(&self.host, self.envelope()))
    }

    fn passes(&self, live: &Live, out: &mut Vec<Pass>) {
        let [amplitude, scale, speed, radius] =
            [&self.amplitude, &self.scale, &self.speed, &self.radius]
                .map(|field| live.number(field));
        let push = amplitude * live.amount();
        let numbers = [push, scale.max(1e-3), speed, radius];
        out.push(Pass {
            reach: push.abs(),
            ..live.centered(Shader::HeatHaze, &numbers, &self.center)
        });
    }
}

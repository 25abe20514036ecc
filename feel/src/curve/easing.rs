//! Robert Penner's easing families, and CSS-style cubic Béziers.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use crate::Problem;
use crate::describe::{
    Checker, Closure, Field, IntoField, Json, Kind, Limits, Reader, choose, marker, read_numbers,
};

macro_rules! easings {
    ($($variant:ident $name:literal => $formula:expr,)*) => {
        /// A curve from (0, 0) to (1, 1). `In` starts slowly, `Out` ends slowly.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Easing {
            $(#[doc = concat!("`\"", $name, "\"`")] $variant,)*
            /// A cubic Bézier with the control points `[x1, y1, x2, y2]`, as in CSS.
            Bezier([f32; 4]),
            /// The game's own. See [`Easing::custom`].
            Custom(Closure<dyn Fn(f32) -> f32 + Send + Sync>),
        }

        impl Easing {
            /// Every named easing.
            pub const NAMED: &[(&str, Easing)] = &[$(($name, Self::$variant)),*];

            pub(crate) fn exact(&self, x: f64) -> f64 {
                let x = x.clamp(0.0, 1.0);
                match self {
                    Self::Custom(curve) => (curve.0)(x as f32).into(),
                    _ if x == 0.0 || x == 1.0 => x,
                    Self::Bezier(points) => bezier(points.map(f64::from), x),
                    $(Self::$variant => $formula(x),)*
                }
            }
        }
    };
}

easings! {
    Linear "linear" => power(1),
    InQuad "in_quad" => power(2),
    OutQuad "out_quad" => out(power(2)),
    InOutQuad "in_out_quad" => in_out(power(2)),
    InCubic "in_cubic" => power(3),
    OutCubic "out_cubic" => out(power(3)),
    InOutCubic "in_out_cubic" => in_out(power(3)),
    InQuart "in_quart" => power(4),
    OutQuart "out_quart" => out(power(4)),
    InOutQuart "in_out_quart" => in_out(power(4)),
    InQuint "in_quint" => power(5),
    OutQuint "out_quint" => out(power(5)),
    InOutQuint "in_out_quint" => in_out(power(5)),
    InSine "in_sine" => sine,
    OutSine "out_sine" => out(sine),
    InOutSine "in_out_sine" => in_out(sine),
    InExpo "in_expo" => expo,
    OutExpo "out_expo" => out(expo),
    InOutExpo "in_out_expo" => in_out(expo),
    InCirc "in_circ" => circ,
    OutCirc "out_circ" => out(circ),
    InOutCirc "in_out_circ" => in_out(circ),
    InBack "in_back" => back(BACK),
    OutBack "out_back" => out(back(BACK)),
    InOutBack "in_out_back" => in_out(back(BACK * 1.525)),
    InElastic "in_elastic" => elastic(0.3),
    OutElastic "out_elastic" => out(elastic(0.3)),
    InOutElastic "in_out_elastic" => in_out(elastic(0.45)),
    InBounce "in_bounce" => out(bounce_out),
    OutBounce "out_bounce" => bounce_out,
    InOutBounce "in_out_bounce" => in_out(out(bounce_out)),
}

impl Easing {
    /// An easing of the game's own. A result that is not finite stops the playback, with a report.
    pub fn custom(curve: impl Fn(f32) -> f32 + Send + Sync + 'static) -> Self {
        Self::Custom(Closure(Arc::new(curve)))
    }

    /// The curve's height at `x`, which is held between 0 and 1.
    pub fn at(&self, x: f32) -> f32 {
        self.exact(x.into()) as f32
    }

    pub(crate) fn is_custom(&self) -> bool {
        matches!(self, Self::Custom(_))
    }
}

/// Overshoots by a tenth.
const BACK: f64 = 1.70158;

fn out(ease_in: impl Fn(f64) -> f64) -> impl Fn(f64) -> f64 {
    move |x| 1.0 - ease_in(1.0 - x)
}

fn in_out(ease_in: impl Fn(f64) -> f64) -> impl Fn(f64) -> f64 {
    move |x| if x < 0.5 { ease_in(2.0 * x) / 2.0 } else { 1.0 - ease_in(2.0 - 2.0 * x) / 2.0 }
}

fn power(exponent: i32) -> impl Fn(f64) -> f64 {
    move |x| x.powi(exponent)
}

fn sine(x: f64) -> f64 {
    1.0 - (x * FRAC_PI_2).cos()
}

/// The usual formula jumps by a thousandth at 0. This one is shifted to start there smoothly.
fn expo(x: f64) -> f64 {
    ((10.0 * x).exp2() - 1.0) / 1023.0
}

fn circ(x: f64) -> f64 {
    1.0 - (1.0 - x * x).sqrt()
}

fn back(pull: f64) -> impl Fn(f64) -> f64 {
    move |x| x * x * ((pull + 1.0) * x - pull)
}

fn elastic(period: f64) -> impl Fn(f64) -> f64 {
    move |x| expo(x) * ((x - 1.0) * TAU / period).cos()
}

/// Four parabolas, which meet the floor at 4, 8, 10 and 11 elevenths.
fn bounce_out(x: f64) -> f64 {
    let (apex, half_width) = match x * 11.0 {
        ..4.0 => (0.0, 4.0),
        ..8.0 => (6.0, 2.0),
        ..10.0 => (9.0, 1.0),
        _ => (10.5, 0.5),
    };
    1.0 + ((x * 11.0 - apex).powi(2) - half_width * half_width) / 16.0
}

fn bezier([x1, y1, x2, y2]: [f64; 4], x: f64) -> f64 {
    let along = |first: f64, second: f64, t: f64| {
        let rest = 1.0 - t;
        3.0 * rest * t * (rest * first + t * second) + t * t * t
    };
    // Bisection, because Newton's method stalls where the curve is vertical.
    let (mut t, mut step) = (0.5, 0.25);
    for _ in 0..28 {
        t += f64::copysign(step, x - along(x1, x2, t));
        step /= 2.0;
    }
    along(y1, y2, t)
}

impl Field for Easing {
    fn kind() -> Kind {
        Kind::Easing
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        if json.is_string() {
            return choose(json, Self::NAMED);
        }
        let wanted = "an easing such as \"out_quad\" or [0.25, 0.1, 0.25, 1]";
        read_numbers(json, reader, wanted).map(Self::Bezier)
    }

    fn write(&self) -> Result<Json, Problem> {
        match self {
            Self::Bezier(points) => points.to_vec().write(),
            Self::Custom(curve) => Err(curve.unwritable()),
            named => {
                Ok(Self::NAMED.iter().find(|entry| entry.1 == *named).map(|entry| entry.0).into())
            }
        }
    }

    fn check(&self, _: Limits, _: &mut Checker) -> Result<(), Problem> {
        let Self::Bezier(points) = self else { return Ok(()) };
        points.iter().enumerate().try_for_each(|(index, point)| {
            let limits = if index % 2 == 0 { Limits::UNIT } else { Limits::between(-100.0, 100.0) };
            limits.check(*point).map_err(|problem| problem.at_index(index))
        })
    }
}

impl IntoField<Easing, marker::Same> for Easing {
    fn into_field(self) -> Self {
        self
    }
}

#[cfg(test)]
mod tests {
    use simple_easing as oracle;

    use super::*;

    #[test]
    fn named_easings_match_another_implementation() {
        #[rustfmt::skip]
        let expected: [fn(f32) -> f32; 31] = [
            oracle::linear,
            oracle::quad_in, oracle::quad_out, oracle::quad_in_out,
            oracle::cubic_in, oracle::cubic_out, oracle::cubic_in_out,
            oracle::quart_in, oracle::quart_out, oracle::quart_in_out,
            oracle::quint_in, oracle::quint_out, oracle::quint_in_out,
            oracle::sine_in, oracle::sine_out, oracle::sine_in_out,
            oracle::expo_in, oracle::expo_out, oracle::expo_in_out,
            oracle::circ_in, oracle::circ_out, oracle::circ_in_out,
            oracle::back_in, oracle::back_out, oracle::back_in_out,
            oracle::elastic_in, oracle::elastic_out, oracle::elastic_in_out,
            oracle::bounce_in, oracle::bounce_out, oracle::bounce_in_out,
        ];
        assert_eq!(Easing::NAMED.len(), expected.len());
        for ((name, easing), expected) in Easing::NAMED.iter().zip(expected) {
            let shifted = name.ends_with("expo") || name.ends_with("elastic");
            for x in (0..=200).map(|step| step as f32 / 200.0) {
                let error = (easing.at(x) - expected(x)).abs();
                assert!(error < if shifted { 1e-3 } else { 1e-5 }, "{name} at {x}: {error}");
            }
        }
    }

    #[test]
    fn a_bezier_with_even_x_controls_is_its_y_polynomial() {
        let smoothstep = Easing::Bezier([1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0]);
        for x in [0.0, 0.1, 0.5, 0.8, 1.0] {
            assert!((smoothstep.at(x) - x * x * (3.0 - 2.0 * x)).abs() < 1e-6);
        }
    }
}

//! What every field type can do: describe itself, be read, be written and be checked.

use std::fmt::Debug;

use super::{Amount, Json};
use crate::error::excerpt;
use crate::{Name, Problem, Registry};

/// The largest magnitude of any number in a cue.
pub const MAX_MAGNITUDE: f32 = 1e9;

/// A type that a leaf's field can have.
pub trait Field: Clone + PartialEq + Debug + Send + Sync + 'static {
    /// The shape of the JSON form, for the schema, the reference and inspectors.
    fn kind() -> Kind;

    /// Reads the JSON form.
    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem>;

    /// The JSON form. Fails only for closures.
    fn write(&self) -> Result<Json, Problem>;

    /// Checks a value, whether it was read or built.
    fn check(&self, _limits: Limits, _checker: &mut Checker) -> Result<(), Problem> {
        Ok(())
    }
}

/// What a builder's setter accepts for a field of type `T`.
///
/// `Marker` only tells overlapping conversions apart, and is always inferred.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be given for a field of type `{T}`")]
pub trait IntoField<T, Marker> {
    /// Converts.
    fn into_field(self) -> T;
}

/// Marker types for [`IntoField`].
pub mod marker {
    /// The value goes in as it is.
    pub struct Same;
    /// The value goes in by way of an array of numbers.
    pub struct Array;
    /// The value is converted by `M` and then wrapped.
    pub struct Wrapped<M>(M);
}

/// The shape of a field's JSON form.
#[derive(Clone, Debug)]
pub enum Kind {
    /// `true` or `false`.
    Bool,
    /// A number.
    Number,
    /// A whole number, 0 or more.
    Count,
    /// A string.
    Text,
    /// `[x, y]`.
    Vector,
    /// A number, or `[min, max]`.
    Interval,
    /// A CSS string, or `[r, g, b]` or `[r, g, b, a]` from 0 to 1.
    Color,
    /// An easing's name, or the four numbers of a cubic Bézier.
    Easing,
    /// One of these strings.
    Choice(Vec<&'static str>),
    /// A node of the cue tree.
    Node,
    /// An array of any length.
    List(Box<Kind>),
    /// An object with any keys.
    Map(Box<Kind>),
    /// This, or a named play parameter.
    Bindable(Box<Kind>),
    /// An object with these fields.
    Record(fn() -> Vec<FieldInfo>),
    /// An object with this one key.
    Tagged(&'static str, Box<Kind>),
    /// Any of these.
    OneOf(Vec<Kind>),
}

/// One field of a leaf or record.
#[derive(Clone, Debug)]
pub struct FieldInfo {
    /// Its key in JSON and its setter in the builder.
    pub name: &'static str,
    /// What it does.
    pub doc: String,
    /// Its shape.
    pub kind: Kind,
    /// What its numbers may be.
    pub limits: Limits,
    /// Its value when left out, or `None` if it is required. `null` stands for "off".
    pub default: Option<Json>,
}

/// The numbers that a field accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The lower bound.
    pub min: f32,
    /// The upper bound, which is itself allowed.
    pub max: f32,
    /// Whether `min` itself is refused.
    pub above_min: bool,
}

impl Limits {
    /// Any number up to [`MAX_MAGNITUDE`].
    pub const ANY: Self = Self::between(-MAX_MAGNITUDE, MAX_MAGNITUDE);
    /// 0 or more.
    pub const NON_NEGATIVE: Self = Self::between(0.0, MAX_MAGNITUDE);
    /// More than 0.
    pub const POSITIVE: Self = Self { above_min: true, ..Self::NON_NEGATIVE };
    /// From 0 to 1.
    pub const UNIT: Self = Self::between(0.0, 1.0);

    /// From `min` to `max`, both included.
    pub const fn between(min: f32, max: f32) -> Self {
        Self { min, max, above_min: false }
    }

    /// Whether `number` is allowed.
    #[inline]
    pub fn allow(self, number: f32) -> bool {
        (number > self.min || (number == self.min && !self.above_min)) && number <= self.max
    }

    /// Refuses `number`, saying what is allowed, if it is out of bounds.
    pub fn check(self, number: f32) -> Result<(), Problem> {
        if self.allow(number) {
            Ok(())
        } else if number.abs() <= MAX_MAGNITUDE {
            Err(Problem::new(format!("must be {self}, but is {number}")))
        } else {
            Err(too_large(number.into()))
        }
    }
}

impl std::fmt::Display for Limits {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { min, max, above_min } = *self;
        match (above_min, max < MAX_MAGNITUDE) {
            (false, false) => write!(formatter, "{min} or more"),
            (true, false) => write!(formatter, "more than {min}"),
            (false, true) => write!(formatter, "from {min} to {max}"),
            (true, true) => write!(formatter, "more than {min} and at most {max}"),
        }
    }
}

pub(crate) fn too_large(number: f64) -> Problem {
    Problem::new(format!("must be finite and at most 1e9 in size, but is {number:e}"))
}

/// What reading needs to know: the node types, and how deep it has gone.
pub struct Reader<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) depth: usize,
}

impl<'a> Reader<'a> {
    /// A reader of the nodes in `registry`.
    pub fn new(registry: &'a Registry) -> Self {
        Self { registry, depth: 0 }
    }
}

/// What checking finds out about a description besides its faults.
#[derive(Default)]
pub struct Checker {
    pub(crate) params: Vec<ParamUse>,
}

/// A field that reads a play parameter, so that a play can be told when it gives an unfit one.
#[derive(Clone)]
pub(crate) struct ParamUse {
    pub name: Name,
    pub limits: Limits,
    pub fits: fn(Amount, Limits) -> bool,
}

impl ParamUse {
    /// Why the field cannot take `amount`, if it cannot.
    pub fn fault(&self, amount: Amount) -> Option<String> {
        (!(self.fits)(amount, self.limits)).then(|| {
            let out_of_bounds = amount.check(self.limits, &mut Checker::default()).err();
            out_of_bounds.map_or("is of the wrong sort".into(), |problem| problem.message)
        })
    }
}

/// The fault of finding `found` where `wanted` belongs.
pub fn expected(wanted: &str, found: &Json) -> Problem {
    let found = match found {
        Json::Object(_) => "an object".to_owned(),
        Json::String(text) => format!("the text \"{}\"", excerpt(text)),
        other => excerpt(&other.to_string()),
    };
    Problem::new(format!("expected {wanted}, but found {found}"))
}

/// The number that a person means by `number`: 0.1 and not 0.100000001.
pub fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

//! Where particles are born.

use feel::describe::{
    Checker, Field, IntoField, Json, Kind, Limits, Reader, choose, marker, read_tagged, tagged,
};
use feel::{Interval, Problem, Vec2, excerpt, suggestion};

/// The region that births are spread over, evenly. It is centred on the emitter, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Area {
    /// `"point"`
    Point,
    /// `{"line": [x, y]}`: the way from one end to the other.
    Line(Vec2),
    /// `{"circle": radius}`: a filled disc.
    Circle(f32),
    /// `{"ring": radius}`, or `{"ring": [inner, outer]}` for a band.
    Ring(Interval),
    /// `{"box": [width, height]}`: a filled rectangle.
    Box(Vec2),
}

impl Area {
    /// A [`Ring`](Self::Ring) of one radius, or a band such as `90.0..=110.0`.
    pub fn ring<M>(radii: impl IntoField<Interval, M>) -> Self {
        Self::Ring(radii.into_field())
    }
}

impl Field for Area {
    fn kind() -> Kind {
        let tag = |name, kind| Kind::Tagged(name, Box::new(kind));
        Kind::OneOf(vec![
            Kind::Choice(vec!["point"]),
            tag("line", Kind::Vector),
            tag("circle", Kind::Number),
            tag("ring", Kind::Interval),
            tag("box", Kind::Vector),
        ])
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        if let Ok(point) = choose(json, &[("point", Self::Point)]) {
            return Ok(point);
        }
        let (name, body) = read_tagged(json, r#""point" or an area such as {"circle": 12}"#)?;
        let area = match name {
            "line" => Field::read(body, reader).map(Self::Line),
            "circle" => Field::read(body, reader).map(Self::Circle),
            "ring" => Field::read(body, reader).map(Self::Ring),
            "box" => Field::read(body, reader).map(Self::Box),
            _ => {
                let hint = suggestion(name, ["line", "circle", "ring", "box"]);
                return Err(Problem::key(name, format!("unknown area `{}`{hint}", excerpt(name))));
            }
        };
        area.map_err(|problem| problem.at(name))
    }

    fn write(&self) -> Result<Json, Problem> {
        Ok(match self {
            Self::Point => "point".into(),
            Self::Line(span) => tagged("line", span.write()?),
            Self::Circle(radius) => tagged("circle", radius.write()?),
            Self::Ring(radii) => tagged("ring", radii.write()?),
            Self::Box(size) => tagged("box", size.write()?),
        })
    }

    fn check(&self, _: Limits, checker: &mut Checker) -> Result<(), Problem> {
        let (name, checked) = match self {
            Self::Point => return Ok(()),
            Self::Line(span) => ("line", span.check(Limits::ANY, checker)),
            Self::Circle(radius) => ("circle", radius.check(Limits::NON_NEGATIVE, checker)),
            Self::Ring(radii) => ("ring", radii.check(Limits::NON_NEGATIVE, checker)),
            Self::Box(size) => ("box", size.check(Limits::NON_NEGATIVE, checker)),
        };
        checked.map_err(|problem| problem.at(name))
    }
}

impl IntoField<Area, marker::Same> for Area {
    fn into_field(self) -> Self {
        self
    }
}

//! Curves and gradients over a particle's life.

use feel::describe::marker::{Same, Wrapped};
use feel::describe::{Checker, Field, FieldInfo, IntoField, Json, Kind, Limits, Members, Reader};
use feel::{Easing, Problem};

/// Values that a particle passes through, from birth at 0 to death at 1.
///
/// `[1, 0]` spaces its values evenly. `[0, {"at": 0.1, "value": 1}, 0]` pins one, and the rest
/// share the time around it. The builder takes `[1.0, 0.0]` or `[(0.0, 0.0), (0.1, 1.0)]`.
#[derive(Clone, Debug, PartialEq)]
pub struct OverLife<T>(pub Vec<Stop<T>>);

/// One value of an [`OverLife`].
#[derive(Clone, Debug, PartialEq)]
pub struct Stop<T> {
    /// When, as a share of the life. `None` spaces it evenly between its neighbours.
    pub at: Option<f32>,
    /// The value then.
    pub value: T,
    /// The way here from the stop before.
    pub easing: Easing,
}

impl<T> Stop<T> {
    /// A stop that is spaced evenly and reached in a straight line.
    pub fn new(value: T) -> Self {
        Self { at: None, value, easing: Easing::Linear }
    }
}

impl<T: Copy> OverLife<T> {
    /// When each stop is reached. There must be at least one.
    pub fn times(&self) -> Vec<f32> {
        let last = self.0.len() - 1;
        let mut times = vec![self.0[0].at.unwrap_or(0.0)];
        for (index, stop) in self.0.iter().enumerate().skip(1) {
            if let Some(at) = stop.at.or((index == last).then_some(1.0)) {
                let (from, steps) = (times[times.len() - 1], index + 1 - times.len());
                times
                    .extend((1..steps).map(|step| from + (at - from) * step as f32 / steps as f32));
                times.push(at);
            }
        }
        times
    }

    /// The value at each share of the life. There must be at least one stop.
    pub fn sampler(&self, mix: fn(T, T, f32) -> T) -> impl Fn(f32) -> T {
        let times = self.times();
        move |share| {
            let passed = times.partition_point(|at| *at <= share);
            let from = passed.saturating_sub(1);
            match self.0.get(passed).filter(|_| passed > 0) {
                Some(to) => {
                    let between = (share - times[from]) / (times[passed] - times[from]);
                    mix(self.0[from].value, to.value, to.easing.at(between))
                }
                None => self.0[from].value,
            }
        }
    }
}

impl<T: Field> Field for Stop<T> {
    fn kind() -> Kind {
        let fields = || {
            let field = |name, doc: &str, kind, limits, default| FieldInfo {
                name,
                doc: doc.into(),
                kind,
                limits,
                default,
            };
            let (off, linear) = (Some(Json::Null), Some("linear".into()));
            vec![
                field("value", "The value then.", T::kind(), Limits::ANY, None),
                field("at", "When, as a share of the life.", Kind::Number, Limits::UNIT, off),
                field("easing", "The way here.", Kind::Easing, Limits::ANY, linear),
            ]
        };
        Kind::OneOf(vec![T::kind(), Kind::Record(fields)])
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        if !json.is_object() {
            return T::read(json, reader).map(Self::new);
        }
        let members = Members::new(json, &["value"], &["at", "easing"])?;
        Ok(Self {
            at: members.optional("at", reader)?.flatten(),
            value: members.required("value", reader)?,
            easing: members.optional("easing", reader)?.unwrap_or(Easing::Linear),
        })
    }

    fn write(&self) -> Result<Json, Problem> {
        let mut object = Json::Null;
        if let Some(at) = self.at {
            object["at"] = at.write()?;
        }
        if self.easing != Easing::Linear {
            object["easing"] = self.easing.write()?;
        }
        if object.is_null() {
            return self.value.write();
        }
        object["value"] = self.value.write()?;
        Ok(object)
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        self.at.check(Limits::UNIT, checker).map_err(|problem| problem.at("at"))?;
        self.easing.check(Limits::ANY, checker).map_err(|problem| problem.at("easing"))?;
        self.value.check(limits, checker)
    }
}

impl<T: Field> Field for OverLife<T> {
    fn kind() -> Kind {
        Vec::<Stop<T>>::kind()
    }

    fn read(json: &Json, reader: &mut Reader) -> Result<Self, Problem> {
        Vec::read(json, reader).map(Self)
    }

    fn write(&self) -> Result<Json, Problem> {
        self.0.write()
    }

    fn check(&self, limits: Limits, checker: &mut Checker) -> Result<(), Problem> {
        if self.0.is_empty() {
            return Err(Problem::new("needs at least one value"));
        }
        self.0.check(limits, checker)?;
        let mut earlier = 0.0;
        for (index, at) in
            self.0.iter().enumerate().filter_map(|(index, stop)| Some((index, stop.at?)))
        {
            if at < earlier {
                let message = format!("stops must be in order, but {at} follows {earlier}");
                return Err(Problem::new(message).at("at").at_index(index));
            }
            earlier = at;
        }
        Ok(())
    }
}

/// Tells the builder's `(at, value)` pairs from bare values.
pub struct Pinned<M>(M);

impl<T> IntoField<OverLife<T>, Same> for OverLife<T> {
    fn into_field(self) -> Self {
        self
    }
}

impl<T, M, V: IntoField<T, M>, const N: usize> IntoField<OverLife<T>, Wrapped<M>> for [V; N] {
    fn into_field(self) -> OverLife<T> {
        OverLife(self.into_iter().map(|value| Stop::new(value.into_field())).collect())
    }
}

impl<T, M, V: IntoField<T, M>, const N: usize> IntoField<OverLife<T>, Pinned<M>> for [(f32, V); N] {
    fn into_field(self) -> OverLife<T> {
        let pin = |(at, value): (f32, V)| Stop { at: Some(at), ..Stop::new(value.into_field()) };
        OverLife(self.into_iter().map(pin).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loose_stops_share_the_time_around_a_pinned_one() {
        let mut curve: OverLife<f32> = [0.0, 4.0, 8.0, 2.0, 0.0].into_field();
        curve.0[2].at = Some(0.2);
        assert_eq!(curve.times(), [0.0, 0.1, 0.2, 0.6, 1.0]);
        let at = curve.sampler(|from, to, share| from + (to - from) * share);
        assert_eq!([0.0, 0.05, 0.2, 1.0].map(at), [0.0, 2.0, 8.0, 0.0]);
    }
}

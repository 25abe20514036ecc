//! One description per leaf: its struct gives the defaults, limits, docs, builder, JSON form and
//! schema. Declare one with [`leaf!`](crate::leaf), [`record!`](crate::record) or
//! [`choice!`](crate::choice).

mod color;
mod field;
mod macros;
mod members;
mod one_or_more;
mod primitives;
mod value;

pub use color::Rgba;
pub use field::{
    Checker, Field, FieldInfo, IntoField, Kind, Limits, MAX_MAGNITUDE, Reader, decimal, expected,
    marker,
};
pub use members::{Declared, Members, check_member, choose, read_tagged, tagged, write_member};
pub use one_or_more::OneOrMore;
pub use primitives::{Interval, PerAxis};
pub use serde_json::Value as Json;
pub use value::{Amount, Bindable, Closure, Value, computed, param};

pub(crate) use field::{ParamUse, too_large};
pub(crate) use members::docs;
pub(crate) use primitives::read_numbers;

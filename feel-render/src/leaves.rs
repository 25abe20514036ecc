//! Every leaf of this crate, with its builder.

pub use crate::filters::leaves::*;
pub use crate::flipbook::{Flipbook, flipbook};
pub use crate::lights::{Light, light};
pub use crate::modifiers::{camera::*, punch::*, shake::*, spring::*, visibility::*};

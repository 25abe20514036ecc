//! Every leaf of this crate, with its builder.

pub use crate::filters::{HitFlash, hit_flash};
pub use crate::modifiers::{camera::*, punch::*, shake::*, spring::*, visibility::*};

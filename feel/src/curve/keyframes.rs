//! Envelopes drawn point by point.

use crate::describe::{IntoField, Limits, marker};
use crate::{Easing, Problem, record};

record! {
    /// One point of a keyframe curve.
    pub fn keyframe(
        /// When, as a share of the duration.
        at: f32 => Limits::UNIT,
        /// The level then.
        level: f32,
    ) -> Keyframe {
        /// The way here from the key before.
        easing: Easing = Easing::Linear,
    }
}

record! {
    /// Passes through the given levels. In a `state` it repeats for as long as it is held.
    pub fn keyframes(
        /// The points, in order of time. Two at one time make a step.
        keys: Vec<Keyframe>,
    ) -> Keyframes {
        /// Seconds from start to end.
        duration: f32 = 0.5 => Limits::NON_NEGATIVE,
    }
}

impl IntoField<Keyframe, marker::Same> for (f32, f32) {
    fn into_field(self) -> Keyframe {
        keyframe(self.0, self.1)
    }
}

impl Keyframes {
    /// The level at `progress`, from 0 to 1. It is flat before the first key and after the last.
    pub fn at(&self, progress: f32) -> f32 {
        let passed = self.keys.partition_point(|key| key.at <= progress);
        match (self.keys[..passed].last(), self.keys.get(passed)) {
            (Some(from), Some(to)) => {
                let share = to.easing.at((progress - from.at) / (to.at - from.at));
                from.level + (to.level - from.level) * share
            }
            (Some(only), None) | (None, Some(only)) => only.level,
            (None, None) => 0.0,
        }
    }

    pub(crate) fn check_keys(&self) -> Result<(), Problem> {
        if self.keys.is_empty() {
            return Err(Problem::new("needs at least one key").at("keys"));
        }
        check_key_list("at", self.keys.iter().map(|key| (key.at, &key.easing))).map(drop)
    }
}

/// Checks that a leaf's `keys` are in the order of their field `moment`, and that their easings
/// can be tabled. It gives the last moment.
pub fn check_key_list<'a>(
    moment: &str,
    keys: impl Iterator<Item = (f32, &'a Easing)>,
) -> Result<f32, Problem> {
    keys.enumerate().try_fold(0.0, |earlier, (index, (at, easing))| {
        let problem = if at < earlier {
            Problem::new(format!("keys must be in order, but {at} follows {earlier}")).at(moment)
        } else if easing.is_custom() {
            Problem::new("a key takes a named or Bézier easing").at("easing")
        } else {
            return Ok(at);
        };
        Err(problem.at_index(index).at("keys"))
    })
}

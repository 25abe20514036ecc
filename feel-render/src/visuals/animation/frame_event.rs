//! What happens when a clip reaches a frame.

use feel::{Name, Problem, Target, Vec2, excerpt};

/// One line of an animation's `events`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Marker {
    pub clip: Name,
    pub frame: u32,
    pub action: Name,
    pub argument: Name,
}

impl Marker {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let parts = || {
            let (place, deed) = text.split_once('=')?;
            let (clip, frame) = place.rsplit_once('@')?;
            let (action, argument) = deed.split_once(':').unwrap_or((deed, ""));
            let [clip, action, argument] = [clip, action, argument].map(str::trim);
            let lacks_argument = argument.is_empty() && ["fx", "trail", "slash"].contains(&action);
            (!clip.is_empty() && !action.is_empty() && !lacks_argument).then_some(Self {
                clip: clip.into(),
                frame: frame.trim().parse().ok()?,
                action: action.into(),
                argument: argument.into(),
            })
        };
        parts().ok_or_else(|| {
            Problem::new(format!(
                "expected CLIP@FRAME=ACTION:ARGUMENT, such as \"attack@1=fx:heavy_slash\", but found \"{}\"",
                excerpt(text)
            ))
        })
    }
}

/// A frame event whose action is the game's own: any but `fx`, `trail` and `slash`.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameEvent {
    /// Whose clip it was.
    pub target: Target,
    /// The clip.
    pub clip: Name,
    /// The frame, from 0.
    pub frame: u32,
    /// What stands before the colon.
    pub action: Name,
    /// What stands after it, which may be nothing.
    pub argument: Name,
    /// Which way the target faced, in the world's axes.
    pub facing: Vec2,
}

impl FrameEvent {
    /// Whether its action is `action`.
    pub fn is(&self, action: &str) -> bool {
        self.action.id() == action.into()
    }
}

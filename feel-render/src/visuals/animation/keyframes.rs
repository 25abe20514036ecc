//! Clips that move a target's pose from key to key.

use std::sync::Arc;

use feel::curve::{check_key_list, keyframe, keyframes};
use feel::describe::Limits;
use feel::{
    Behavior, Compiler, Context, Drive, Easing, Envelope, Leaf, Name, PerAxis, Plan, Problem,
    Property, Role, Value, Vec2, leaf, on, record,
};

record! {
    /// A pose at one moment of a keyframe clip. A part that it leaves out passes through.
    pub fn clip_key(
        /// Seconds from the start of the clip.
        time: f32 => Limits::NON_NEGATIVE,
    ) -> ClipKey {
        /// Pixels from where the target is.
        offset: Option<Vec2> = None,
        /// Radians, clockwise on screen.
        rotation: Option<f32> = None,
        /// A factor for both axes, or one for each.
        scale: Option<PerAxis> = None => Limits::NON_NEGATIVE,
        /// A factor for the alpha.
        opacity: Option<f32> = None => Limits::UNIT,
        /// The way here from the key before.
        easing: Easing = Easing::InOutSine,
    }
}

leaf! {
    /// Moves the target through poses, and lasts until the last of them. In a `state` it repeats.
    pub fn keyframe_clip(
        /// The poses, in order of time.
        keys: Vec<ClipKey>,
    ) -> KeyframeClip in Motion {
        /// Who moves.
        target: Role = "owner",
        /// Takes +x to mean the play's direction, and mirrors angles when that is leftward.
        facing: bool = false,
    }
}

/// One number of a pose: its property, its axis, and a key's distance from rest.
type Track = (Property, Vec2, fn(&ClipKey) -> Option<f32>);

const TRACKS: [Track; 6] = [
    (Property::Position, Vec2::X, |key| Some(key.offset?.x)),
    (Property::Position, Vec2::Y, |key| Some(key.offset?.y)),
    (Property::Rotation, Vec2::ONE, |key| key.rotation),
    (Property::Scale, Vec2::X, |key| Some(key.scale?.0.x - 1.0)),
    (Property::Scale, Vec2::Y, |key| Some(key.scale?.0.y - 1.0)),
    (Property::Opacity, Vec2::ONE, |key| Some(key.opacity? - 1.0)),
];

impl KeyframeClip {
    fn length(&self) -> Result<f32, Problem> {
        let keys = self.keys.iter().map(|key| (key.time, &key.easing));
        let length = check_key_list("time", keys)?;
        let too_short = || Problem::new("needs a key with a `time` of more than 0").at("keys");
        (length > 0.0).then_some(length).ok_or_else(too_short)
    }
}

impl Leaf for KeyframeClip {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let length = self.length()?;
        let mut plans = Vec::new();
        for (property, axis, level_of) in TRACKS {
            let to_keyframe = |key: &ClipKey| {
                Some(keyframe(key.time / length, level_of(key)?).easing(key.easing.clone()))
            };
            let mut keys: Vec<_> = self.keys.iter().filter_map(to_keyframe).collect();
            if keys.iter().all(|key| key.level == 0.0) {
                continue;
            } else if keys[0].at > 0.0 {
                keys.insert(0, keyframe(0.0, 0.0));
            }
            let curve = Envelope::Keyframes(keyframes(keys).duration(length));
            let drive = Drive::new(property, Value::Fixed(axis), curve);
            plans.push(compiler.drive(drive.on(&self.target).facing(self.facing))?);
        }
        if plans.is_empty() {
            return Err(Problem::new("no key moves the target from its own pose").at("keys"));
        }
        Ok(Plan::parallel(plans))
    }
}

leaf! {
    /// Starts a clip on the target and does not wait for it. Stopping this cue does not stop it.
    pub fn keyframe_animation(
        /// The cue that holds the clip, which is usually a `keyframe_clip`.
        name: Name,
    ) -> KeyframeAnimation {
        /// Who it plays on.
        target: Role = "owner",
    }
}

impl Leaf for KeyframeAnimation {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        compiler.timed(0.0, Arc::new(self.clone()))
    }
}

impl Behavior for KeyframeAnimation {
    type State = ();

    fn start(&self, context: &mut Context) {
        if let Some(target) = context.target(&self.target) {
            let direction = context.space().orient(context.play().direction());
            context.play_cue(self.name.as_str(), on(target).direction(direction));
        }
    }
}

//! Sprite sheets played once, as effects.

use feel::describe::Limits;
use feel::{Compiler, Easing, Leaf, Name, PerAxis, Plan, Problem, Rgba, Value, Vec2, leaf, vec2};

use crate::draw::Blend;
use crate::visuals::leaves::{Card, card};

/// The share of a play that is its impact.
const IMPACT: f32 = 0.2;

leaf! {
    /// Plays a sheet's frames once at an even pace, since the artwork holds the timing. It is a
    /// preset of `card`.
    pub fn flipbook(
        /// The sheet, read in rows from the top left.
        image: Name,
    ) -> Flipbook in Particles {
        /// The sheet's columns and rows. The default keeps the image's own grid.
        grid: Option<Vec2> = None => Limits::between(1.0, 4096.0),
        /// The frames in use. The default is all of them.
        frames: Option<u32> = None => Limits::POSITIVE,
        /// Seconds for them all. A 60th of a second for each is smoothest.
        duration: f32 = 0.5 => Limits::NON_NEGATIVE,
        /// Pixels along a frame's longer side.
        size: Value<f32> = 128.0 => Limits::NON_NEGATIVE,
        /// The point of a frame that is at the position, as a share of it from the top left.
        anchor: Vec2 = (0.5, 1.0),
        /// The share of the duration over which it first appears.
        fade_in: f32 = IMPACT => Limits::UNIT,
        /// The share by which it grows taller in its first fifth. It is back by two fifths.
        squash: f32 = 0.0 => Limits::between(-1.0, 10.0),
        /// Its tint.
        color: Value<Rgba> = 0xffffff,
        /// How it is laid over what is behind it.
        blend: Blend = Blend::Additive,
        /// Pixels from the play's position.
        offset: Value<Vec2> = Vec2::ZERO,
        /// Takes +x to mean the play's direction, and keeps up upward when that is leftward.
        facing: bool = false,
        /// Moves with the owner and its pose.
        follow: bool = false,
        /// The layer to draw on. `behind` is just behind the owner's sprite.
        layer: Name = "effects",
    }
}

impl Leaf for Flipbook {
    fn lower(&self, compiler: &mut Compiler) -> Result<Plan, Problem> {
        let cells = self.grid.map(|grid| grid.element_product() as u32);
        let frames = self.frames.or(cells).unwrap_or(Card::ALL_FRAMES);
        if let Some(cells) = cells.filter(|cells| frames > *cells) {
            return Err(Problem::new(format!("the grid has only {cells} frames")).at("frames"));
        }
        let card = Card {
            image: Some(self.image.clone()),
            grid: self.grid,
            frames,
            size: self.size.clone(),
            end_size: Some(self.size.clone()),
            end_stretch: Some(PerAxis(vec2(1.0, 1.0 + self.squash))),
            size_easing: Easing::custom(|share| (1.0 - (share / IMPACT - 1.0).abs()).max(0.0)),
            pivot: self.anchor,
            color: self.color.clone(),
            blend: Some(self.blend),
            offset: self.offset.clone(),
            facing: self.facing,
            follow: self.follow,
            layer: self.layer.clone(),
            ..card().duration(self.duration).fade_in(self.fade_in).end_alpha(1.0)
        };
        card.lower(compiler)
    }
}

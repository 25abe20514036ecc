//! Where a visual is, and which way its own axes point.

use feel::{NameId, Player, Slot, Space, Vec2};

use super::animation::Rigs;
use crate::draw::{Layer, Order};

/// The point that a visual is drawn about, with its axes and its layer.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    /// Where it was at the last update, which is where it stays once its target is gone.
    pub position: Vec2,
    pub follow: Option<Follow>,
    pub axes: Axes,
    pub layer: Layer,
    /// The world's, or on the HUD the window's.
    pub space: Space,
}

/// A point that moves with a target and its pose.
#[derive(Clone, Copy)]
pub(super) struct Follow {
    pub slot: Slot,
    pub socket: Option<NameId>,
    /// From the target or its socket, in the world.
    pub offset: Vec2,
}

impl Anchor {
    /// An anchor that follows `slot`, for what no cue has spawned. `ahead` is in the world's axes.
    pub fn on(player: &Player, slot: Slot, socket: Option<NameId>, ahead: Vec2) -> Self {
        let space = player.space();
        Self {
            position: player.position(slot).unwrap_or_default(),
            follow: Some(Follow { slot, socket, offset: Vec2::ZERO }),
            axes: Axes::aimed(space.orient(ahead), space.unit() * player.size(slot), &space),
            layer: Layer::EFFECTS,
            space,
        }
    }

    pub fn is_behind(&self) -> bool {
        matches!(self.layer.order, Order::Behind(_))
    }

    /// Games place their targets as they draw them, so drawing asks again and does not lag a frame.
    #[inline]
    pub fn now(&self, player: &Player) -> Vec2 {
        self.follow.and_then(|follow| follow.locate(player)).unwrap_or(self.position)
    }

    #[inline]
    pub fn update(&mut self, player: &Player) {
        self.position = self.now(player);
    }
}

impl Follow {
    /// `None` if the target is gone, has yet to be placed, or has no such socket now.
    pub fn locate(&self, player: &Player) -> Option<Vec2> {
        let mut point = player.position(self.slot).filter(|_| player.is_placed(self.slot))?;
        if let Some(socket) = self.socket {
            point = player.service::<Rigs>()?.socket(self.slot, socket, point, &player.space())?;
        }
        Some(point + player.pose(self.slot).offset + self.offset)
    }
}

/// Maps a visual's authored pixels to the world: scaled, turned and perhaps mirrored.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    /// One authored pixel along +x.
    pub x: Vec2,
    /// One authored pixel along +y.
    pub y: Vec2,
}

impl Axes {
    /// Axes whose +x is `ahead`, an authored unit vector. Up stays up when that is leftward.
    pub fn aimed(ahead: Vec2, unit: f32, space: &Space) -> Self {
        let side = if ahead.x < 0.0 { -1.0 } else { 1.0 };
        Self { x: space.orient(ahead) * unit, y: space.orient(ahead.perp()) * unit * side }
    }

    #[inline]
    pub fn map(&self, authored: Vec2) -> Vec2 {
        self.x * authored.x + self.y * authored.y
    }

    /// These axes, turned from their +x toward their +y.
    pub fn turned(&self, angle: f32) -> Self {
        let turn = Vec2::from_angle(angle);
        Self { x: self.map(turn), y: self.map(turn.perp()) }
    }

    /// These axes, each made longer by its own factor.
    pub fn scaled(&self, by: Vec2) -> Self {
        Self { x: self.x * by.x, y: self.y * by.y }
    }

    /// These axes as they look when their plane is tilted away, to `height` of its height.
    pub fn flattened(&self, height: f32) -> Self {
        let squash = Vec2::new(1.0, height);
        Self { x: self.x * squash, y: self.y * squash }
    }

    /// The corners of the unit square about `center`, of which `pivot` is the share that lies there.
    pub fn corners(&self, center: Vec2, pivot: Vec2) -> [Vec2; 4] {
        super::brush::CORNERS.map(|corner| center + self.map(corner - pivot))
    }

    /// World units in one authored pixel.
    pub fn unit(&self) -> f32 {
        self.x.length()
    }
}

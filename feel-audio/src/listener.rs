//! Pan and falloff from where a sound is played.

use feel::Vec2;

/// The pan of a sound at the edge of the view. A hard pan is tiring on headphones.
const WIDEST_PAN: f32 = 0.75;

/// Where sounds are heard from, which is usually the middle of the view.
///
/// Its distances are authored pixels, so the defaults also suit metres and pixel art.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listener {
    /// In world units.
    pub position: Vec2,
    /// Pixels to either side at which a sound is panned furthest. Default: 640.
    pub width: f32,
    /// Pixels within which a sound has its full volume. Default: 640.
    pub near: f32,
    /// Pixels beyond which a sound is silent. Default: 2400.
    pub far: f32,
}

impl Listener {
    /// A listener at `position`, with distances that suit a view 1280 pixels wide.
    pub fn at(position: impl Into<[f32; 2]>) -> Self {
        Self { position: position.into().into(), width: 640.0, near: 640.0, far: 2400.0 }
    }

    /// One that only pans. Nothing says how far a camera sees, so nothing may fade.
    pub(crate) fn of_camera(position: Vec2) -> Self {
        Self { near: f32::MAX / 2.0, far: f32::MAX, ..Self::at(position) }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let Self { position, width, near, far } = *self;
        position.is_finite() && width > 0.0 && 0.0 <= near && near < far && far.is_finite()
    }

    /// The gain and pan of a sound at `position`, with `unit` world units to the pixel.
    pub(crate) fn hear(&self, position: Vec2, unit: f32) -> (f32, f32) {
        let offset =
            ((position - self.position) / unit).clamp(Vec2::splat(-1e18), Vec2::splat(1e18));
        let closeness = ((self.far - offset.length()) / (self.far - self.near)).clamp(0.0, 1.0);
        (closeness * closeness, (offset.x / self.width).clamp(-1.0, 1.0) * WIDEST_PAN)
    }
}

impl<P: Into<[f32; 2]>> From<P> for Listener {
    fn from(position: P) -> Self {
        Self::at(position)
    }
}

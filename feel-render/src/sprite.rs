//! Where a sprite's corners go.

use feel::{Pose, Space, Vec2, vec2};

/// A rectangle in the world, before any pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Where its pivot is.
    pub position: Vec2,
    /// Its width and height in world units.
    pub size: Vec2,
    /// The point that it turns and scales about, as a share of its size from the top left.
    pub pivot: Vec2,
    /// Radians from +x toward +y.
    pub rotation: f32,
}

impl Placement {
    /// The corners with `pose` applied: top left, top right, bottom right, bottom left on screen.
    #[inline(always)]
    pub fn corners(&self, pose: &Pose, space: &Space) -> [Vec2; 4] {
        self.corners_with_margin(pose, space, Vec2::ZERO)
    }

    /// As [`corners`](Self::corners), with each side moved out by a share of the size.
    #[inline(always)]
    pub(crate) fn corners_with_margin(&self, pose: &Pose, space: &Space, share: Vec2) -> [Vec2; 4] {
        let extent = space.orient(self.size);
        let (top_left, margin) = (-self.pivot * extent, share * extent);
        let mut centre = self.position;
        if space.snap {
            // The corner goes on the pixel grid and not the pivot, which is between pixels at odd sizes.
            centre = space.snapped(centre + top_left) - top_left;
        }
        centre += pose.offset;
        let (from, to) =
            ((top_left - margin) * pose.scale, (top_left + extent + margin) * pose.scale);
        let [a, b, c, d] = [from, vec2(to.x, from.y), to, vec2(from.x, to.y)];
        let angle = self.rotation + pose.rotation;
        if angle == 0.0 {
            return [centre + a, centre + b, centre + c, centre + d];
        }
        let turn = Vec2::from_angle(angle);
        [a, b, c, d].map(|corner| centre + turn.rotate(corner))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STANDING: Placement = Placement {
        position: vec2(100.0, 50.0),
        size: vec2(20.0, 40.0),
        pivot: vec2(0.5, 1.0),
        rotation: 0.0,
    };

    #[test]
    fn a_squash_about_the_feet_keeps_them_on_the_floor() {
        let pose = Pose { scale: vec2(2.0, 0.5), ..Pose::NEUTRAL };
        let expected = [vec2(80.0, 30.0), vec2(120.0, 30.0), vec2(120.0, 50.0), vec2(80.0, 50.0)];
        assert_eq!(STANDING.corners(&pose, &Space::PIXELS), expected);
    }

    #[test]
    fn with_y_up_the_head_is_above_the_feet() {
        assert_eq!(STANDING.corners(&Pose::NEUTRAL, &Space::y_up(1.0))[0], vec2(90.0, 90.0));
    }

    #[test]
    fn snapping_puts_an_odd_sized_sprite_on_whole_pixels() {
        let odd = Placement {
            position: vec2(10.2, 10.0),
            size: vec2(15.0, 15.0),
            pivot: Vec2::splat(0.5),
            ..STANDING
        };
        assert!(
            odd.corners(&Pose::NEUTRAL, &Space::PIXEL_ART)
                .iter()
                .all(|corner| corner.fract() == Vec2::ZERO)
        );
    }
}

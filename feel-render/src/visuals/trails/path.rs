//! A trail's points, and the smooth curve through them.

use feel::Vec2;

/// The most that the curve turns between two of its steps, in radians.
const TURN_A_STEP: f32 = 0.1;

/// Where two pieces meet at a cosine below this, the way has doubled back and is not a curve.
const SHARPEST_BEND: f32 = -0.5;

#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    pub position: Vec2,
    /// The trail's age when it was recorded.
    pub born: f64,
    /// It is not joined to the point before it.
    pub begins: bool,
}

/// Points from the oldest to the newest.
pub(super) struct Path {
    points: [Point; Self::MOST_POINTS],
    len: usize,
    most: usize,
    min_distance: f32,
    /// When a point was last skipped for lying too near, and the birth of the oldest that shows.
    rested: f64,
    horizon: f64,
}

impl Path {
    pub const MOST_POINTS: usize = 128;

    pub fn new(most: usize, min_distance: f32) -> Self {
        let points = [Point::default(); Self::MOST_POINTS];
        Self { points, len: 0, most, min_distance, rested: 0.0, horizon: f64::MIN }
    }

    fn points(&self) -> &[Point] {
        &self.points[..self.len]
    }

    pub fn newest(&self) -> Option<&Point> {
        self.points().last()
    }

    fn drop_oldest(&mut self, count: usize) {
        self.points.copy_within(count..self.len, 0);
        self.len -= count;
    }

    fn push(&mut self, point: Point) {
        if self.len == self.most {
            self.drop_oldest(1);
        }
        self.points[self.len] = point;
        self.len += 1;
    }

    /// Starts a new stroke.
    pub fn begin(&mut self, position: Vec2, born: f64) {
        self.push(Point { position, born, begins: true });
    }

    /// Carries the stroke on to `position`, unless that is too near its end.
    pub fn extend(&mut self, position: Vec2, born: f64) {
        let Some(&newest) = self.newest() else { return self.begin(position, born) };
        if newest.position == position || newest.position.distance(position) < self.min_distance {
            self.rested = born;
            return;
        } else if newest.born <= self.horizon && newest.born < self.rested {
            // All has faded during a rest, so the stroke sets out afresh from when that ended.
            self.len = 0;
            self.begin(newest.position, self.rested);
        }
        self.push(Point { position, born, begins: false });
    }

    /// Drops the points born before `horizon`, but for two that still shape the fading tail.
    pub fn expire(&mut self, horizon: f64) {
        self.horizon = horizon;
        let expired = self.points().partition_point(|point| point.born <= horizon);
        self.drop_oldest(expired.saturating_sub(2));
    }

    /// The unbroken parts. The last reaches on to `head`, if that has moved away from it.
    pub fn strokes(&self, head: Option<Point>) -> impl Iterator<Item = Stroke<'_>> {
        let mut left = self.len;
        self.points().chunk_by(|_, next| !next.begins).map(move |points| {
            left -= points.len();
            let end = points[points.len() - 1].position;
            let has_moved =
                |head: &Point| head.position.distance(end) > self.min_distance.max(1e-6);
            Stroke { points, head: head.filter(|head| left == 0 && has_moved(head)) }
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stroke<'a> {
    points: &'a [Point],
    head: Option<Point>,
}

impl Stroke<'_> {
    /// When its first point was born.
    pub fn start(&self) -> f64 {
        self.points[0].born
    }

    fn get(&self, index: usize) -> Option<Point> {
        self.points.get(index).copied().or(self.head.filter(|_| index == self.points.len()))
    }

    /// The tangent at a point of the circle through it and its neighbours, if they make a curve.
    fn tangent(&self, index: usize) -> Option<Vec2> {
        let here = self.get(index)?.position;
        let before = here - self.get(index.checked_sub(1)?)?.position;
        let after = self.get(index + 1)?.position - here;
        if before.dot(after) < SHARPEST_BEND * before.length() * after.length() {
            return None;
        }
        (before * after.length_squared() + after * before.length_squared()).try_normalize()
    }

    /// Places along the curve, each with its unit tangent and its time of birth.
    ///
    /// Points of a circle give that circle back, so a swing is round however few frames saw it.
    pub fn curve(self) -> impl Iterator<Item = (Vec2, Vec2, f64)> {
        let pairs =
            (0..).map_while(move |index| Some((index, self.get(index)?, self.get(index + 1)?)));
        pairs.flat_map(move |(index, from, to)| {
            let chord = to.position - from.position;
            let straight = chord.normalize_or_zero();
            // A piece much longer than its neighbour would loop if it followed their circle.
            let tamed =
                |tangent: Vec2| if tangent.dot(straight) > 0.35 { tangent } else { straight };
            let mirrored = |tangent: Vec2| 2.0 * straight * straight.dot(tangent) - tangent;
            let (leaving, arriving) = (self.tangent(index), self.tangent(index + 1));
            let out = tamed(leaving.or(arriving.map(mirrored)).unwrap_or(straight));
            let into = tamed(arriving.or(leaving.map(mirrored)).unwrap_or(straight));

            let bend = |tangent: Vec2| tangent.dot(straight).min(1.0).acos();
            let turn = bend(out) + bend(into);
            let handle = chord.length() / (3.0 * (turn / 4.0).cos().powi(2));
            let (a, d) = (from.position, to.position);
            let (b, c) = (a + out * handle, d - into * handle);
            let steps = 1 + (turn / TURN_A_STEP) as u32;
            (u32::from(leaving.is_some())..=steps).map(move |step| {
                let t = step as f32 / steps as f32;
                let [ab, bc, cd] = [a.lerp(b, t), b.lerp(c, t), c.lerp(d, t)];
                let (near, far) = (ab.lerp(bc, t), bc.lerp(cd, t));
                let born = from.born + (to.born - from.born) * f64::from(t);
                (near.lerp(far, t), (far - near).try_normalize().unwrap_or(straight), born)
            })
        })
    }
}

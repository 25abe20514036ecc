//! Ribbons behind things that move.

mod leaves;
mod path;

pub use leaves::{
    MotionTrail, RibbonTrail, TrailDuration, WeaponTrail, motion_trail, ribbon_trail, weapon_trail,
};

pub(super) use leaves::start_on_socket;

use feel::{Name, Player, Rgba, Vec2};

use super::anchor::Anchor;
use super::brush::{Brush, Rung, faded, heated, out_quad};
use super::pool::{EPSILON, Life, Pool};
use super::service::{Visual, Visuals};
use crate::draw::{Blend, Distortion};
use path::{Path, Point};

/// How a trail is drawn.
#[derive(Clone, Copy)]
struct Look {
    /// Seconds that each point shows.
    lifetime: f32,
    /// In authored pixels.
    width: f32,
    taper: bool,
    color: Rgba,
    /// Multiplies a point's share of life left, to give its opacity.
    alpha: f32,
    glow: f32,
    blend: Blend,
    distortion: Option<Distortion>,
}

/// When a trail records a point.
#[derive(Clone, Copy)]
enum Sampling {
    /// At each multiple of these seconds, along the straight way between updates.
    Every(f64),
    /// Wherever an update finds it, since a swing is not straight between them.
    EachUpdate,
}

/// A live trail.
pub(super) struct Trail {
    look: Look,
    path: Path,
    sampling: Sampling,
    /// The age at which it stops recording.
    until: f64,
    /// The head's own, in the world.
    velocity: Vec2,
    /// Where the head was last seen, and at what age.
    seen: Option<(Vec2, f64)>,
    teleports: u32,
    /// The socket that it follows, until that has been found.
    awaited: Option<Name>,
}

impl Visual for Trail {
    const RUNS_BACKWARDS: bool = false;

    fn pool(visuals: &mut Visuals) -> &mut Pool<Self> {
        &mut visuals.trails
    }

    fn let_go(&mut self, life: &mut Life) {
        self.until = self.until.min(life.age);
        life.span = self.until + f64::from(self.look.lifetime);
    }
}

/// Brings every trail's points up to its age.
pub(super) fn sample(trails: &mut Pool<Trail>, player: &mut Player) {
    for entry in &mut trails.entries {
        entry.item.sample(&entry.anchor, entry.life.age, player);
    }
}

impl Trail {
    /// Where its head is, and how often that has been teleported. `None` while there is no head.
    fn head(&self, anchor: &Anchor, age: f64, player: &Player) -> Option<(Vec2, u32)> {
        let (point, teleports) = match anchor.follow {
            Some(follow) => (follow.locate(player)?, player.teleports(follow.slot)),
            None => (anchor.position, self.teleports),
        };
        Some((point + self.velocity * age as f32, teleports))
    }

    fn sample(&mut self, anchor: &Anchor, age: f64, player: &mut Player) {
        self.path.expire(age - f64::from(self.look.lifetime));
        let head = self.head(anchor, age, player);
        if let Some(socket) = self.awaited.take_if(|_| head.is_some() || age >= self.until)
            && head.is_none()
        {
            player
                .report_once(("socket", &socket), || format!("a trail found no socket `{socket}`"));
        }
        let Some((to, teleports)) = head else {
            self.seen = None;
            return;
        };
        let jumped = std::mem::replace(&mut self.teleports, teleports) != teleports;
        let Some((from, then)) = self.seen.filter(|_| !jumped) else {
            if age <= self.until + EPSILON {
                self.path.begin(to, age);
            }
            self.seen = Some((to, age));
            return;
        };
        if age <= then {
            return;
        }
        self.seen = Some((to, age));
        let place = |time: f64| from.lerp(to, ((time - then) / (age - then)).min(1.0) as f32);
        let end = age.min(self.until);
        if let Sampling::Every(interval) = self.sampling {
            let [done, due] = [then, end].map(|time| ((time + EPSILON) / interval) as u64);
            for count in done.max(due.saturating_sub(Path::MOST_POINTS as u64))..due {
                let time = (count + 1) as f64 * interval;
                self.path.extend(place(time), time);
            }
        }
        let is_last = then < end && end == self.until;
        let spacing = f64::from(self.look.lifetime) / (Path::MOST_POINTS - 8) as f64;
        let is_due = matches!(self.sampling, Sampling::EachUpdate)
            && then < end
            && self.path.newest().is_none_or(|newest| end - newest.born >= spacing);
        if is_last || is_due {
            self.path.extend(place(end), end);
        }
    }

    pub fn draw(&self, life: &Life, brush: &mut Brush, player: &Player) {
        let look = self.look;
        let head = self.head(brush.anchor, life.age, player).filter(|(_, teleports)| {
            *teleports == self.teleports && self.seen.is_some() && life.age <= self.until
        });
        let head = head.map(|(position, _)| Point { position, born: life.age, begins: false });
        // One that flies is cut off with its head still moving, so all of it fades first.
        let left = (life.span - life.age) / (0.35 * life.span).min(look.lifetime.into());
        let closing = if self.until >= life.span { left.min(1.0) as f32 } else { 1.0 };
        let width = look.width * brush.axes.unit();
        for stroke in self.path.strokes(head) {
            let start = stroke.start();
            let rung = |(center, along, born): (Vec2, Vec2, f64)| {
                let left = (1.0 - (life.age - born) as f32 / look.lifetime).clamp(0.0, 1.0);
                let color = faded(look.color, look.alpha * life.intensity * left * closing);
                // A young stroke has no faded points yet, and would end in a square edge.
                let opened = out_quad(
                    ((born - start) as f32 / (0.5 * look.lifetime).min((life.age - start) as f32))
                        .min(1.0),
                );
                let width = if look.taper { width * left.min(opened) } else { width };
                Rung {
                    center,
                    across: along.perp(),
                    width,
                    color,
                    core: heated(color, 1.6 * look.glow * left),
                }
            };
            let tip = stroke.curve().last().map(rung);
            let rungs = || stroke.curve().map(rung).chain(tip.into_iter().flat_map(rounded));
            if look.glow > 0.0 {
                brush.blend = Blend::Additive;
                let halo = |rung: Rung| Rung {
                    width: rung.width * 2.8,
                    color: faded(rung.color, 0.5 * look.glow),
                    ..rung
                };
                brush.halo(rungs().map(halo));
            }
            brush.blend = look.blend;
            brush.ribbon(rungs());
        }
        if let Some((kind, head)) = look.distortion.zip(head) {
            let radius = (4.0 * look.width).max(24.0) * brush.axes.unit();
            brush.warp(kind, head.position, radius, life.intensity * closing, life.age);
        }
    }
}

/// The rungs of a round cap beyond `tip`.
fn rounded(tip: Rung) -> [Rung; 3] {
    [(0.5, 0.87), (0.87, 0.5), (1.0, 0.0)].map(|(ahead, width)| Rung {
        center: tip.center - tip.across.perp() * tip.width * ahead / 2.0,
        width: tip.width * width,
        ..tip
    })
}

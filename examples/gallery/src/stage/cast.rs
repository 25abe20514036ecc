//! Who is on the stage, and where.

use feel_kit::prelude::*;
use macroquad::prelude::*;

/// The key of the character that the take is played on. The crowd's keys follow it.
pub const LEAD: u64 = 0;

/// The key of the second character, who has every role that the cue names.
pub const PARTNER: u64 = 1000;

/// From a character's centre to its feet.
pub const FEET: f32 = 32.0;

const COLUMNS: usize = 9;
pub const ROWS: usize = 3;
pub const SPACING: Vec2 = vec2(88.0, 130.0);

/// Seconds over which a crowd's plays are spread.
const CROWD_SPREAD: f32 = 0.5;

#[derive(Clone, Default, PartialEq)]
pub struct Setting {
    pub light: bool,
    pub top_down: bool,
    pub crowd: bool,
    /// The characters move about, so that trails and emitters have something to follow.
    pub moving: bool,
    /// Where the lead has been dragged to.
    pub home: Vec2,
    /// The roles and the layers that the cue names.
    pub roles: Vec<String>,
}

impl Setting {
    /// How many characters are played on.
    pub fn count(&self) -> usize {
        if self.crowd { COLUMNS * ROWS } else { 1 }
    }

    /// When a character's play begins. It is never, for one who is not there.
    pub(super) fn start_of(&self, index: usize) -> f32 {
        if index < self.count() {
            index as f32 / self.count() as f32 * CROWD_SPREAD
        } else {
            f32::INFINITY
        }
    }

    /// Each character's key and centre, when the lead has lived for `age` seconds.
    pub fn cast(&self, age: f32) -> impl Iterator<Item = (u64, Vec2)> {
        let swing =
            vec2((age * 2.6).sin(), if self.top_down { (age * 5.2).sin() * 0.4 } else { 0.0 });
        let stride = if self.moving { swing * 110.0 } else { Vec2::ZERO };
        let players = (0..self.count()).map(move |index| {
            // A stride that shares no factor with the count scatters the order of the plays.
            let place = (index * 7 + COLUMNS / 2) % (COLUMNS * ROWS);
            let cell =
                vec2((place % COLUMNS) as f32 - (COLUMNS / 2) as f32, -((place / COLUMNS) as f32));
            (index as u64, if index == 0 { self.home } else { cell * SPACING } + stride)
        });
        let has_partner = self.roles.iter().any(|role| !role.starts_with("layer:"));
        players.chain(has_partner.then_some((PARTNER, vec2(150.0, 0.0))))
    }

    /// The height of each surface that is stood on, in the side view.
    pub(super) fn floors(&self) -> impl Iterator<Item = f32> + use<> {
        (0..if self.crowd { ROWS } else { 1 }).map(|row| FEET - row as f32 * SPACING.y)
    }

    pub(super) fn set_up(&self, kit: &mut Kit, age: f32) {
        for (key, centre) in self.cast(age) {
            kit.teleport(key, centre);
            // A kept target remembers its sprite, which afterimages need during a seek.
            kit.keep(key);
        }
        for role in &self.roles {
            match role.strip_prefix("layer:") {
                Some(layer) => drop(kit.add_layer(layer)),
                None => kit.bind(role.as_str(), PARTNER),
            }
        }
        kit.bind_group("everyone", self.cast(age).map(|(key, _)| key));
        if self.top_down {
            kit.particles_mut().remove_collider();
        } else {
            let ledge = |y| [(-Self::LEDGE, y), (Self::LEDGE, y)];
            kit.set_collider((FloorLine(FEET), Segments::new(self.floors().skip(1).map(ledge))));
        }
    }

    /// Half the width of the ledges that a crowd stands on.
    pub(super) const LEDGE: f32 = COLUMNS as f32 * SPACING.x / 2.0;

    pub(super) fn place(&self, kit: &mut Kit, age: f32) {
        self.cast(age).for_each(|(key, centre)| _ = kit.place(key, centre));
    }
}

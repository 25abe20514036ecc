//! Playing the picked cue, in a way that can be played again to any moment.
//!
//! A *take* is one play with its seed. Seeking clears the stage and runs the take again in silence.

mod cast;
mod losses;
mod pace;
mod scenery;

use feel_kit::feel::{Amount, Player, Trigger};
use feel_kit::prelude::*;
use macroquad::prelude::*;

pub use cast::Setting;
pub use losses::Losses;
pub use pace::Pace;

/// The step that seeking takes, and the arrow keys.
pub const FRAME: f32 = 1.0 / 60.0;

/// Seconds between the end of a take and the next.
const REST: f32 = 0.5;

/// A press that is shorter than this is a tap, and leaves the holding to the stage.
const TAP: f32 = 0.25;

/// Seconds for which a rehearsal waits for what a cue leaves behind.
const LONGEST_TAIL: f32 = 8.0;

/// The most updates in one seek. A longer take is run in longer steps.
const MOST_STEPS: f32 = 400.0;

/// The arguments of a play.
#[derive(Clone, PartialEq)]
pub struct Take {
    /// `None` is wherever the character is.
    pub position: Option<Vec2>,
    pub direction: Vec2,
    /// Multiplies the strength. At 1, the cue's own range applies.
    pub intensity: f32,
    pub size: f32,
    pub value: f32,
    pub params: Vec<(String, Amount)>,
    pub seed: u64,
    /// Seconds until a lasting cue is released.
    pub hold: f32,
}

pub struct Stage {
    pub take: Take,
    pub setting: Setting,
    pub speed: f32,
    pub loops: bool,
    pub keeps_seed: bool,
    pub paused: bool,
    cue: Option<CueId>,
    /// Real seconds since the take began, and until the last of it is gone.
    time: f32,
    length: f32,
    pace: Pace,
    /// One for each character that has been played on so far.
    handles: Vec<Handle>,
    /// A key or a button holds the cue.
    pressed: bool,
    released: bool,
    /// Game time as the world and the lead have lived it, which the scenery moves by.
    ages: Vec2,
    /// The same when the take began.
    first_ages: Vec2,
    /// The totals when the stage was last cleared.
    earlier_losses: Losses,
    slime: Texture2D,
}

impl Stage {
    pub fn new(kit: &mut Kit) -> Self {
        Self {
            take: Take {
                position: None,
                direction: Vec2::X,
                intensity: 1.0,
                size: 1.0,
                value: 42.0,
                params: Vec::new(),
                seed: 0,
                hold: 1.5,
            },
            setting: Setting::default(),
            speed: 1.0,
            loops: true,
            keeps_seed: false,
            paused: false,
            cue: None,
            time: 0.0,
            length: 0.0,
            pace: Pace::default(),
            handles: Vec::new(),
            pressed: false,
            released: false,
            ages: Vec2::ZERO,
            first_ages: Vec2::ZERO,
            earlier_losses: Losses::default(),
            slime: kit.builtin_texture("slime"),
        }
    }

    /// Where the playhead is.
    pub fn time(&self) -> f32 {
        self.time.min(self.length)
    }

    pub fn length(&self) -> f32 {
        self.length
    }

    pub fn pace(&self) -> &Pace {
        &self.pace
    }

    /// What has been lost since the stage was last cleared.
    pub fn losses(&self, kit: &mut Kit) -> Losses {
        Losses::since(self.earlier_losses, kit)
    }

    /// Whether the cue lasts until it is released.
    pub fn is_held(&self, kit: &Kit) -> bool {
        self.cue.and_then(|cue| kit.duration(cue)) == Some(f32::INFINITY)
    }

    /// Takes up `cue` as it is defined now: measures it, and comes back to the playhead.
    pub fn prepare(&mut self, kit: &mut Kit, cue: Option<CueId>) {
        let (time, pressed) = (self.time, std::mem::take(&mut self.pressed));
        self.cue = cue;
        let timeline = cue.and_then(|cue| kit.timeline(cue, self.take.hold));
        let authored = timeline.map_or(0.0, |span| span.runs[0].end).min(3600.0);
        let horizon = authored * 2.0 + LONGEST_TAIL;
        self.clear(kit);
        self.pace = Pace::default();
        loop {
            let step =
                if self.time < 1.0 { FRAME } else { (horizon / MOST_STEPS).max(2.0 * FRAME) };
            self.advance(kit, step, true);
            let lead = self.handles.first().and_then(|handle| kit.inspect(*handle));
            lead.inspect(|lead| self.pace.note(lead.seconds, self.time));
            if self.is_over(kit) || self.time > horizon {
                break;
            }
        }
        (self.length, self.pressed) = (self.time, pressed);
        self.seek(kit, time.min(self.length + REST));
    }

    /// Makes the take last at least this long, for what a silent rehearsal cannot know of.
    pub fn last_until(&mut self, seconds: f32) {
        self.length = self.length.max(seconds);
    }

    /// Shows the take as it is `seconds` in.
    pub fn seek(&mut self, kit: &mut Kit, seconds: f32) {
        self.clear(kit);
        let step = FRAME.max(seconds / MOST_STEPS);
        self.advance(kit, 0.0, true);
        while self.time < seconds {
            self.advance(kit, step.min(seconds - self.time).max(1e-6), true);
        }
        while kit.next_event().is_some() {}
    }

    /// Plays the take from its start on an empty stage. While paused it waits there.
    pub fn replay(&mut self, kit: &mut Kit) {
        self.first_ages = self.ages;
        self.clear(kit);
        self.advance(kit, 0.0, self.paused);
    }

    /// Plays a new take over whatever is still there, and holds it until [`let_go`](Self::let_go).
    pub fn press(&mut self, kit: &mut Kit) {
        self.release(kit);
        self.take.seed += u64::from(!self.keeps_seed);
        self.rewind();
        (self.first_ages, self.pressed, self.paused) = (self.ages, true, false);
        self.advance(kit, 0.0, false);
    }

    /// Gives whether the press has set how long takes are held.
    pub fn let_go(&mut self, kit: &mut Kit) -> bool {
        let was_held = std::mem::take(&mut self.pressed) && self.time > TAP && self.is_held(kit);
        if was_held {
            self.length += self.time - self.take.hold;
            self.take.hold = self.time;
            self.release(kit);
        }
        was_held
    }

    pub fn update(&mut self, kit: &mut Kit, frame_time: f32) {
        if self.paused {
            return;
        }
        self.advance(kit, frame_time.clamp(0.0, Kit::LONGEST_FRAME) * self.speed, false);
        if !self.is_over(kit) {
            // Another seed can last a little longer than the one that was measured.
            if !self.pressed && self.time < self.length + LONGEST_TAIL {
                self.length = self.length.max(self.time.min(self.length + FRAME));
            }
        } else if self.loops && !self.pressed && self.time > self.length + REST {
            self.take.seed += u64::from(!self.keeps_seed);
            self.replay(kit);
        } else if !self.pressed {
            self.time = self.time.min(self.length + REST);
        }
    }

    fn is_over(&self, kit: &mut Kit) -> bool {
        let counts = kit.counts();
        let live = counts.playing + counts.springs + kit.particle_counts().alive;
        self.handles.len() >= self.setting.count()
            && live + kit.visual_counts().live() + kit.lights().lamps().count() == 0
    }

    fn clear(&mut self, kit: &mut Kit) {
        kit.stop_all();
        kit.clear_level();
        kit.clear_visuals();
        kit.particles_mut().clear();
        // The flash limiter and the limit on freezes forget the take before.
        Player::update(kit, 6.0);
        self.earlier_losses = Losses::since(Losses::default(), kit);
        self.rewind();
        self.ages = self.first_ages;
        self.setting.set_up(kit, self.ages.y);
    }

    fn rewind(&mut self) {
        (self.time, self.released) = (0.0, false);
        self.handles.clear();
    }

    /// Moves on, stopping on the way for each play and for the release.
    fn advance(&mut self, kit: &mut Kit, seconds: f32, silent: bool) {
        let end = self.time + seconds;
        loop {
            let next_play = self.setting.start_of(self.handles.len());
            let release =
                if self.released || self.pressed { f32::INFINITY } else { self.take.hold };
            let until = end.min(next_play).min(release);
            if until > self.time {
                let world = Player::update(kit, until - self.time);
                self.ages += vec2(world, kit.time().dt_of(cast::LEAD));
                self.time = until;
                self.setting.place(kit, self.ages.y);
            }
            if next_play <= self.time {
                let trigger = self.trigger(self.handles.len() as u64, silent);
                self.handles
                    .push(self.cue.map_or_else(Handle::default, |it| kit.play(it, trigger)));
            } else if release <= self.time {
                self.release(kit);
            } else {
                return;
            }
        }
    }

    /// A cue that ends by itself is left alone, since releasing it would cut its sounds.
    fn release(&mut self, kit: &mut Kit) {
        if self.is_held(kit) {
            self.handles.iter().for_each(|handle| kit.release(*handle));
        }
        self.released = true;
    }

    fn trigger(&self, key: u64, silent: bool) -> Trigger {
        let Take { position, direction, intensity, size, value, seed, .. } = self.take;
        let mut trigger =
            on(key).direction(direction).size(size).value(value).seed(seed ^ key << 32);
        if let Some(position) = position.filter(|_| key == cast::LEAD) {
            trigger = trigger.at(position);
        }
        if intensity != 1.0 {
            trigger = trigger.intensity(intensity);
        }
        if silent {
            trigger = trigger.withhold(Category::Sound).withhold(Category::Rumble);
        }
        self.take.params.iter().fold(trigger, |it, (name, amount)| it.param(name.as_str(), *amount))
    }
}

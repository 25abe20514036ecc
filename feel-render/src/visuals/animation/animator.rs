//! One target's place in its clips.

use std::sync::Arc;

use feel::time::EPSILON;
use feel::{Event, Name, NameId, Vec2, choice};

use super::clips::{Clip, Sheet};
use super::frame_event::Marker;

/// The most frames whose events one step fires. Earlier ones are skipped.
const MOST_FRAMES_A_STEP: u64 = 1024;

choice! {
    /// How a clip takes over from the one that is playing.
    pub enum ClipMode {
        /// Switches, unless the clip is playing already or a one-shot holds the lock.
        Play = "play",
        /// Clears the lock, and plays the clip from its start.
        Force = "force",
        /// Plays once under a lock, then goes back to the clip before it.
        OneShot = "one_shot",
    }
}

/// The picture that a target's clip has reached.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipFrame {
    /// The clip.
    pub clip: Name,
    /// The frame of the clip, from 0.
    pub frame: u32,
    /// That frame's cell of the sheet.
    pub cell: u32,
    /// The cell's x, y, width and height in the sheet's pixels.
    pub source: [f32; 4],
    /// The width and height to draw it at, in pixels.
    pub size: Vec2,
    /// Whether the target faces left, so that the picture should be mirrored.
    pub flip_x: bool,
    /// Whether a one-shot holds the lock.
    pub locked: bool,
}

/// What a one-shot asks for beyond its clip.
#[derive(Clone, Copy, Default)]
pub(super) struct OneShot {
    pub seconds: Option<f32>,
    pub on_complete: Option<Event>,
    pub on_cancel: Option<Event>,
}

/// How a clip is asked for.
pub(super) struct Request {
    pub mode: ClipMode,
    pub shot: OneShot,
    /// Seconds into the clip to be at the end of `update`, for a leaf that was reached within it.
    pub late: f64,
    pub update: Option<u64>,
}

/// Something that an animator has come to.
pub(super) enum Reached<'a> {
    Marker(&'a Marker),
    Event(Event),
}

/// Takes what was reached, and how many seconds before the end of the step.
pub(super) type Sink<'a> = &'a mut dyn FnMut(Reached, f64);

struct Lock {
    seconds: f64,
    shot: OneShot,
    /// The clip to go back to.
    resting: NameId,
}

pub(super) struct Animator {
    pub sheet: Arc<Sheet>,
    clip: usize,
    time: f64,
    /// The frames that have begun since the clip did, over all its passes.
    begun: u64,
    lock: Option<Lock>,
    /// The clip and frame that the game's own animator last gave.
    fed: Option<(NameId, u32)>,
    /// The last update that `time` accounts for.
    as_of: u64,
}

impl Animator {
    pub fn new(sheet: Arc<Sheet>) -> Self {
        Self { sheet, clip: 0, time: 0.0, begun: 0, lock: None, fed: None, as_of: 0 }
    }

    fn clip(&self) -> Option<&Clip> {
        self.sheet.animation.clips.get(self.clip)
    }

    /// Takes an edited sheet, and keeps its place if the clip is still there.
    pub fn reload(&mut self, sheet: Arc<Sheet>) {
        let kept = self.clip().and_then(|clip| sheet.find(clip.name.id()));
        self.sheet = sheet;
        match kept {
            Some(clip) => (self.clip, self.begun) = (clip, self.begun.min(1)),
            None => self.switch(0, 0.0),
        }
        if self.begun > 0 {
            self.begun = self.frames_due();
        }
    }

    fn switch(&mut self, clip: usize, time: f64) {
        (self.clip, self.time, self.begun, self.fed) = (clip, time, 0, None);
    }

    /// Asks for a clip, and gives whether it was started.
    pub fn request(&mut self, clip: usize, request: Request, sink: Sink) -> bool {
        let Request { mode, shot, late, update } = request;
        let (locked, current) = (self.lock.is_some(), self.clip == clip && self.fed.is_none());
        match mode {
            ClipMode::Play if locked || current => return false,
            ClipMode::OneShot if locked && current => return false,
            _ => {}
        }
        let clips = &self.sheet.animation.clips;
        let resting = self.lock.as_ref().map_or(clips[self.clip].name.id(), |lock| lock.resting);
        let seconds = shot.seconds.map_or(clips[clip].seconds(), f64::from);
        self.cancel(sink);
        self.lock = (mode == ClipMode::OneShot).then_some(Lock { seconds, shot, resting });
        self.switch(clip, late);
        self.as_of = update.unwrap_or(self.as_of);
        self.advance(0.0, sink);
        true
    }

    /// Clears the lock. The clip stays until another is asked for.
    pub fn cancel(&mut self, sink: Sink) {
        if let Some(event) = self.lock.take().and_then(|lock| lock.shot.on_cancel) {
            sink(Reached::Event(event), 0.0);
        }
    }

    /// Moves on by an update's `dt`, unless a leaf started the clip within that update.
    pub fn step(&mut self, dt: f64, update: u64, sink: Sink) {
        if std::mem::replace(&mut self.as_of, update) != update {
            self.advance(dt, sink);
        }
    }

    fn advance(&mut self, dt: f64, sink: Sink) {
        if self.fed.is_some() {
            return;
        }
        self.time += dt;
        self.begin_frames(sink);
        if let Some(lock) = self.lock.take_if(|lock| self.time + EPSILON >= lock.seconds) {
            let over = (self.time - lock.seconds).max(0.0);
            if let Some(event) = lock.shot.on_complete {
                sink(Reached::Event(event), over);
            }
            self.switch(self.sheet.find(lock.resting).unwrap_or(0), over);
            self.begin_frames(sink);
        }
    }

    fn frames_due(&self) -> u64 {
        let Some(clip) = self.clip() else { return 0 };
        // A frame that would begin just as the lock ends is never shown.
        let limit = self.lock.as_ref().map_or(f64::MAX, |lock| lock.seconds - 2.0 * EPSILON);
        let due =
            (((self.time.min(limit) + EPSILON) * f64::from(clip.fps)) as u64).saturating_add(1);
        if clip.looping && self.lock.is_none() { due } else { due.min(clip.frames.len() as u64) }
    }

    fn begin_frames(&mut self, sink: Sink) {
        let due = self.frames_due();
        let first =
            std::mem::replace(&mut self.begun, due).max(due.saturating_sub(MOST_FRAMES_A_STEP));
        let Some(clip) = self.clip() else { return };
        for count in first..due {
            let frame = (count % clip.frames.len() as u64) as u32;
            let ago = self.time - count as f64 / f64::from(clip.fps);
            for marker in self.sheet.markers(clip.name.id(), frame..=frame) {
                sink(Reached::Marker(marker), ago);
            }
        }
    }

    /// Follows the game's own animator, through every frame that it has passed.
    pub fn feed(&mut self, clip: NameId, frame: u32, sink: Sink) {
        self.cancel(sink);
        let before = self.fed.replace((clip, frame)).filter(|before| before.0 == clip);
        let mut pass = |frames| {
            self.sheet.markers(clip, frames).for_each(|marker| sink(Reached::Marker(marker), 0.0));
        };
        match before {
            Some((_, last)) if last == frame => {}
            Some((_, last)) if last < frame => pass(last + 1..=frame),
            Some((_, last)) => {
                if let Some(next) = last.checked_add(1) {
                    pass(next..=u32::MAX);
                }
                pass(0..=frame);
            }
            None => pass(0..=frame),
        }
    }

    fn showing(&self) -> Option<(&Clip, usize)> {
        let (clip, count) = match self.fed {
            Some((clip, frame)) => {
                (&self.sheet.animation.clips[self.sheet.find(clip)?], frame.into())
            }
            None => (self.clip()?, self.begun.saturating_sub(1)),
        };
        Some((clip, (count % clip.frames.len() as u64) as usize))
    }

    pub fn frame(&self, flip_x: bool) -> Option<ClipFrame> {
        let (clip, frame) = self.showing()?;
        let cell = clip.frames[frame];
        Some(ClipFrame {
            clip: clip.name.clone(),
            frame: frame as u32,
            cell,
            source: self.sheet.animation.source(cell),
            size: self.sheet.animation.cell * self.sheet.animation.scale,
            flip_x,
            locked: self.lock.is_some(),
        })
    }

    /// Where the current frame puts a socket, in pixels.
    pub fn socket(&self, name: NameId) -> Option<Vec2> {
        let (clip, frame) = self.showing()?;
        clip.sockets
            .iter()
            .find(|socket| socket.name.id() == name)
            .map(|socket| socket.points[frame % socket.points.len()])
    }
}

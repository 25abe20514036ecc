//! A character's clips and frame events, as they are written and as they are played.

use feel::describe::Limits;
use feel::{Asset, Compiler, Name, Problem, Vec2, excerpt, record, suggestion};

use super::frame_event::Marker;

record! {
    /// One character's sprite clips and frame events.
    pub fn animation() -> Animation {
        /// The width and height of one cell of the sheet, in its pixels.
        cell: Vec2 = (64.0, 64.0) => Limits::POSITIVE,
        /// The pixels that each of the sheet's is drawn as: 0.5 for art of twice the resolution.
        scale: f32 = 1.0 => Limits::POSITIVE,
        /// Cells in one row of the sheet. With 0 they are all in one row.
        columns: u32 = 0,
        /// The first plays until another is asked for. A game with its own animator needs none.
        clips: Vec<Clip> = Vec::new(),
        /// Each is `CLIP@FRAME=ACTION:ARGUMENT`, such as `attack@1=fx:heavy_slash`.
        events: Vec<String> = Vec::new(),
    }
}

record! {
    /// A run of cells from a sprite sheet.
    pub fn clip(
        /// What the game, leaves and frame events call it.
        name: Name,
        /// The cell of each frame, counted along the rows from 0. Repeat one to hold it longer.
        frames: Vec<u32>,
    ) -> Clip {
        /// Frames a second.
        fps: f32 = 12.0 => Limits::POSITIVE,
        /// Starts again at its end. Otherwise it stays on its last frame.
        looping: bool = true,
        /// Points that move with the picture, such as the tip of a sword.
        sockets: Vec<SocketTrack> = Vec::new(),
    }
}

record! {
    /// Where a socket is on each frame of a clip.
    pub fn socket_track(
        /// The socket.
        name: Name,
        /// Pixels from the target's position, facing right: one for each frame, or one for all.
        points: Vec<Vec2>,
    ) -> SocketTrack {}
}

impl Asset for Animation {
    const SECTION: &'static str = "animations";
    const NOUN: &'static str = "animation";

    fn validate(&self, _: &mut Compiler) -> Result<(), Problem> {
        for (index, clip) in self.clips.iter().enumerate() {
            clip.validate(&self.clips[..index])
                .map_err(|problem| problem.at_index(index).at("clips"))?;
        }
        self.events.iter().enumerate().try_for_each(|(index, text)| {
            self.marker(text).map(drop).map_err(|problem| problem.at_index(index).at("events"))
        })
    }
}

impl Animation {
    fn marker(&self, text: &str) -> Result<Marker, Problem> {
        let marker = Marker::parse(text)?;
        match self.clips.iter().find(|clip| clip.name == marker.clip) {
            Some(clip) if marker.frame as usize >= clip.frames.len() => Err(Problem::new(format!(
                "`{}` has frames 0 to {}, so it never reaches {}",
                clip.name,
                clip.frames.len().saturating_sub(1),
                marker.frame
            ))),
            None if !self.clips.is_empty() => Err(Problem::new(self.unknown(marker.clip.as_str()))),
            _ => Ok(marker),
        }
    }

    /// The message about a clip that is not here.
    pub(super) fn unknown(&self, clip: &str) -> String {
        let hint = suggestion(clip, self.clips.iter().map(|clip| clip.name.as_str()));
        format!("unknown clip `{}`{hint}", excerpt(clip))
    }

    /// The rectangle of `cell` in the sheet: x, y, width and height.
    pub(super) fn source(&self, cell: u32) -> [f32; 4] {
        let row = cell.checked_div(self.columns).unwrap_or(0);
        let column = cell - row * self.columns;
        [column as f32 * self.cell.x, row as f32 * self.cell.y, self.cell.x, self.cell.y]
    }
}

impl Clip {
    fn validate(&self, earlier: &[Self]) -> Result<(), Problem> {
        let frames = self.frames.len();
        if earlier.iter().any(|other| other.name == self.name) {
            return Err(Problem::new(format!("`{}` names two clips", self.name)).at("name"));
        } else if frames == 0 {
            return Err(Problem::new("needs at least one frame").at("frames"));
        }
        match self.sockets.iter().position(|socket| ![1, frames].contains(&socket.points.len())) {
            Some(index) => {
                let message =
                    format!("needs one point for each of the {frames} frames, or one for all");
                Err(Problem::new(message).at("points").at_index(index).at("sockets"))
            }
            None => Ok(()),
        }
    }

    /// Seconds that one pass takes.
    pub(super) fn seconds(&self) -> f64 {
        self.frames.len() as f64 / f64::from(self.fps)
    }
}

/// An [`Animation`] with its events read.
pub(super) struct Sheet {
    pub name: Name,
    pub animation: Animation,
    /// In order of frame, and then as listed.
    markers: Vec<Marker>,
}

impl Sheet {
    pub fn new(name: Name, animation: &Animation) -> Self {
        let mut markers: Vec<_> =
            animation.events.iter().filter_map(|text| Marker::parse(text).ok()).collect();
        markers.sort_by_key(|marker| marker.frame);
        Self { name, animation: animation.clone(), markers }
    }

    pub fn find(&self, clip: feel::NameId) -> Option<usize> {
        self.animation.clips.iter().position(|other| other.name.id() == clip)
    }

    /// The events of `clip` on the given frames.
    pub fn markers(
        &self,
        clip: feel::NameId,
        frames: std::ops::RangeInclusive<u32>,
    ) -> impl Iterator<Item = &Marker> {
        let is_due =
            move |marker: &&Marker| marker.clip.id() == clip && frames.contains(&marker.frame);
        self.markers.iter().filter(is_due)
    }
}

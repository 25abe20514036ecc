//! `feel sheet`: many cues at a glance, with a row of moments for each.

use std::path::PathBuf;

use clap::Args;
use feel_kit::catalogue::ENTRIES;
use feel_kit::prelude::*;
use macroquad::prelude::vec2;

use super::output::{naming, write_grid};
use super::scene::{PIXEL_ART_VIEW, Scene};
use crate::Failure;
use crate::stage::{Staging, find_cue};

const CELL: [u16; 2] = [320, 240];
const MOST_ROWS: usize = 256;
const FPS: f32 = 60.0;

/// The world's y at the middle of a cell, since most effects rise.
const MIDDLE: f32 = -40.0;

/// Here the floor is at the character's feet.
const FEET: f32 = 32.0;

/// The moments shown, as shares of a one-shot's run, and in seconds for a cue that is held.
const SHARES: [f32; 6] = [0.03, 0.08, 0.16, 0.28, 0.45, 0.68];
const HELD_SECONDS: [f32; 6] = [0.15, 0.45, 0.8, 1.2, 1.65, 2.1];

/// A run counts as no longer than this many frames.
const LONGEST: u32 = 120;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    staging: Staging,
    /// Cues, or categories of the catalogue [default: every cue of the files]
    #[arg(value_name = "CUE", required_unless_present = "files")]
    names: Vec<String>,
    /// Draws a pale backdrop in place of the dark one
    #[arg(long)]
    light: bool,
    /// Leaves out the cues' names and the times
    #[arg(long)]
    no_captions: bool,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    if !arguments.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
    {
        return Err(Failure::Usage("a sheet is a .png file".into()));
    }
    let mut rehearsal = Kit::headless_with(arguments.staging.settings())?;
    rehearsal.set_reporter(|_| {});
    let cues = arguments.cues(&mut rehearsal)?;
    let rows = Vec::from_iter(cues.into_iter().map(|cue| arguments.moments(&mut rehearsal, cue)));
    super::in_window(move || arguments.draw(&rows))
}

impl Arguments {
    fn cues(&self, kit: &mut Kit) -> Result<Vec<CueId>, Failure> {
        self.staging.load(kit)?;
        let mut cues = Vec::from_iter(kit.cues().filter(|_| self.names.is_empty()));
        for name in &self.names {
            let group = Vec::from_iter(ENTRIES.iter().filter(|entry| entry.category == name));
            if group.is_empty() || kit.cue_id(name).is_some() {
                cues.push(find_cue(kit, name)?);
            } else {
                for entry in group {
                    cues.push(kit.prepare(entry.name)?);
                }
            }
        }
        if !(1..=MOST_ROWS).contains(&cues.len()) {
            let count = cues.len();
            return Err(Failure::Input(format!("a sheet has 1 to {MOST_ROWS} cues, not {count}")));
        }
        Ok(cues)
    }

    /// Plays `cue` on an empty stage, and gives its owner.
    fn start(&self, kit: &mut Kit, cue: CueId) -> Target {
        let owner = kit.add_target();
        kit.place(owner, (0.0, 0.0));
        kit.set_collider(FloorLine(FEET * kit.space().unit()));
        kit.play(cue, self.staging.trigger(owner).seed(self.staging.settings().seed));
        owner
    }

    /// The cue's name, and the frames to show of it.
    fn moments(&self, kit: &mut Kit, cue: CueId) -> (String, [u32; 6]) {
        clear(kit);
        self.start(kit, cue);
        let mut frames = 0;
        while frames < LONGEST
            && kit.particle_counts().alive + kit.visual_counts().live() + kit.counts().playing > 0
        {
            kit.update(1.0 / FPS);
            frames += 1;
        }
        // A decal spreads after its cue has ended.
        let frames = frames.max(if kit.visual_counts().decals.live > 0 { 60 } else { 20 });
        let moments = match kit.duration(cue) {
            Some(f32::INFINITY) => HELD_SECONDS.map(|seconds| seconds * FPS),
            _ => SHARES.map(|share| share * frames as f32),
        };
        (kit.cue_name(cue).to_owned(), moments.map(|frame| frame.round() as u32))
    }

    fn draw(&self, rows: &[(String, [u32; 6])]) -> Result<(), Failure> {
        let mut kit = super::silent_kit(self.staging.settings())?;
        self.staging.load(&mut kit)?;
        let is_pixel_art = self.staging.pixel_art;
        let view = if is_pixel_art { PIXEL_ART_VIEW } else { CELL };
        let (scene, mut cells) = (Scene::new(&mut kit, view, self.light, MIDDLE), Vec::new());
        let corner =
            vec2(0.0, MIDDLE * kit.space().unit()) - vec2(view[0].into(), view[1].into()) / 2.0;
        for (name, moments) in rows {
            clear(&mut kit);
            let cue = kit.prepare(name)?;
            let owner = self.start(&mut kit, cue);
            for frame in 0..=moments[5] {
                // Afterimages and weather need the first frame drawn.
                if frame == 0 || moments.contains(&frame) {
                    scene.draw(&mut kit, owner);
                }
                if let Some(column) = moments.iter().position(|moment| *moment == frame) {
                    let time = format!("{:.2} s", frame as f32 / FPS);
                    if !self.no_captions {
                        scene.caption(if column == 0 { name } else { &time }, corner);
                    }
                    cells.push(scene.pixels());
                }
                kit.update(1.0 / FPS);
            }
        }
        let written = write_grid(&self.output, view, SHARES.len(), &cells);
        Ok(written.map_err(|error| naming(&self.output, error))?)
    }
}

/// Ends all that the last row left, and lets the flash limiter forget it.
fn clear(kit: &mut Kit) {
    kit.stop_all();
    kit.clear_level();
    kit.particles_mut().clear();
    kit.clear_visuals();
    feel_kit::Player::update(kit, 10.0);
}

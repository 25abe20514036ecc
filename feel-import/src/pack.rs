//! Realigning a sprite sheet whose cells are uneven, so that it plays without jitter.

mod content;
mod grid;

use std::ops::Range;

use feel::file::pretty;
use serde_json::json;

use crate::pixels::{self, BLACK_LEVEL, MAX_SIDE, Picture};
use content::{Area, Content};

/// Clear pixels around each frame, so that none bleeds into its neighbour.
const BORDER: usize = 2;

/// Pixels kept around a frame's content, for its faint fringe.
const FRINGE: usize = 2;

/// Where a frame goes in its new cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// In the middle, for bursts.
    #[default]
    Center,
    /// Standing on the bottom edge, for flames.
    Bottom,
    /// Where it was in an even cell, for effects that travel.
    Keep,
}

/// How to [`pack`]. What is left out is worked out from the sheet.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The sheet's columns and rows.
    pub grid: Option<[usize; 2]>,
    /// The frames in use. The default drops the empty cells at the end.
    pub frames: Option<usize>,
    /// Pixels across a new cell. The default just fits the largest frame.
    pub cell: Option<usize>,
    /// Where a frame goes in it.
    pub align: Align,
    /// The brightness from which an opaque sheet stays solid. See [`pixels::key_black`].
    pub white: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self { grid: None, frames: None, cell: None, align: Align::Center, white: 1.0 }
    }
}

/// A sheet of equal, square cells, with clear where there was black.
#[derive(Clone, Debug)]
pub struct Packed {
    /// The new sheet.
    pub picture: Picture,
    /// Its columns and rows.
    pub grid: [usize; 2],
    /// The frames in use.
    pub frames: usize,
    /// What could not be told for sure.
    pub warnings: Vec<String>,
}

impl Packed {
    /// The JSON entry that plays it as the cue `id`, once it is saved at `src`.
    pub fn entry(&self, id: &str, src: &str) -> String {
        // Each frame lasts a whole number of refreshes at 60 Hz, near half a second in all.
        let refreshes = self.frames * (30 / self.frames).max(1);
        let entry = json!({
            "id": id, "src": src,
            "layout": {"cols": self.grid[0], "rows": self.grid[1], "total": self.frames},
            "physics": {"duration": (refreshes as f64 * 1000.0 / 60.0).round() as u32, "blendMode": "lighter"},
        });
        pretty(&entry, 100) + "\n"
    }
}

/// Finds the frames of `sheet`, and lays them out again in an even grid.
///
/// A fault's text reads on from the sheet's name.
pub fn pack(sheet: &Picture, options: &Options) -> Result<Packed, String> {
    if !sheet.is_whole() {
        return Err("does not have four bytes for each pixel".into());
    } else if !(options.white > BLACK_LEVEL && options.white <= 1.0) {
        return Err(format!("needs a white point above {BLACK_LEVEL}, and at most 1"));
    }
    let content = Content::of(sheet);
    if content.is_empty() {
        return Err("has nothing in it that is brighter than its background".into());
    }
    let profiles = content.profiles();
    let grid = options.grid.or_else(|| grid::detect(&profiles));
    let grid @ [columns, rows] =
        grid.ok_or("has no gaps that make a clear grid; give its columns and rows")?;
    if (0..2).any(|axis| !(1..=(profiles[axis].len() / 2).min(256)).contains(&grid[axis])) {
        return Err(format!("cannot be cut into {columns}x{rows} cells"));
    }
    let mut warnings = Vec::new();
    let cuts = [0, 1].map(|axis| {
        let (cuts, guessed) = grid::cuts(&profiles[axis], grid[axis]);
        if guessed > 0 {
            let between = ["columns", "rows"][axis];
            warnings.push(format!(
                "{guessed} of the lines between {between} have no gap, and are cut evenly"
            ));
        }
        cuts
    });
    let mut areas = content.frames(&cuts);
    let frames = options
        .frames
        .unwrap_or_else(|| areas.iter().rposition(Option::is_some).map_or(1, |last| last + 1));
    if !(1..=areas.len()).contains(&frames) {
        return Err(format!("cannot have {frames} frames in {columns}x{rows} cells"));
    }
    areas.truncate(frames);
    let crops = Vec::from_iter(areas.into_iter().enumerate().map(|(frame, area)| {
        let place = [frame % columns, frame / columns];
        area.map(|area| Crop::new(&area, content.center(&area), place, &cuts, options.align))
    }));
    let mut picture = lay_out(sheet, &crops, grid, options)?;
    if pixels::is_opaque(sheet) {
        pixels::key_black(&mut picture, BLACK_LEVEL, options.white);
    }
    Ok(Packed { picture, grid, frames, warnings })
}

/// A frame's pixels in the old sheet, and the point of them that is pinned in the new cell.
struct Crop {
    area: Area,
    pin: [f32; 2],
}

impl Crop {
    fn new(
        content: &Area,
        center: [f32; 2],
        place: [usize; 2],
        cuts: &[Vec<usize>; 2],
        align: Align,
    ) -> Self {
        let area = [0, 1].map(|axis| {
            let (cell, Range { start, end }) = (&cuts[axis][place[axis]..], &content[axis]);
            start.saturating_sub(FRINGE).max(cell[0])..(end + FRINGE).min(cell[1])
        });
        let pin = [0, 1].map(|axis| match (align, axis) {
            (Align::Keep, _) => {
                let cells = cuts[axis].len() - 1;
                (place[axis] as f32 + 0.5) * cuts[axis][cells] as f32 / cells as f32
            }
            (Align::Bottom, 1) => (content[1].end + FRINGE) as f32,
            _ => center[axis],
        });
        Self { area, pin }
    }

    /// Pixels across the smallest cell that holds it, border aside.
    fn reach(&self, align: Align) -> f32 {
        let [across, down] = [0, 1].map(|axis| {
            let (area, pin) = (&self.area[axis], self.pin[axis]);
            (pin - area.start as f32).max(area.end as f32 - pin)
        });
        (2.0 * across).max(if align == Align::Bottom { down } else { 2.0 * down })
    }
}

fn lay_out(
    sheet: &Picture,
    crops: &[Option<Crop>],
    grid: [usize; 2],
    options: &Options,
) -> Result<Picture, String> {
    let reach = crops.iter().flatten().map(|crop| crop.reach(options.align)).fold(1.0, f32::max);
    let largest = MAX_SIDE / grid[0].max(grid[1]);
    let fitting = (reach.ceil() as usize + 2 * BORDER).next_multiple_of(8);
    let cell = options.cell.unwrap_or(fitting.min(largest));
    if !(8..=largest).contains(&cell) {
        return Err(format!("needs a cell of 8 to {largest} pixels, not {cell}"));
    }
    // One factor for all frames keeps their growth.
    let scale = ((cell - 2 * BORDER) as f32 / reach).min(1.0);
    let [width, height] = grid.map(|cells| cells * cell);
    let mut pixels = vec![[0; 4]; width * height];
    let (source, stride) = (sheet.bytes.as_chunks::<4>().0, usize::from(sheet.width));
    let middle = cell as f32 / 2.0;
    let pin =
        [middle, if options.align == Align::Bottom { (cell - BORDER) as f32 } else { middle }];
    for (frame, crop) in crops.iter().enumerate() {
        let Some(crop) = crop else { continue };
        let size =
            crop.area.clone().map(|span| ((span.len() as f32 * scale).round() as usize).max(1));
        let [left, top] = [0, 1].map(|axis| {
            let start = pin[axis] - (crop.pin[axis] - crop.area[axis].start as f32) * scale;
            let start = (start.round() as usize).clamp(BORDER, cell - BORDER - size[axis]);
            start + [frame % grid[0], frame / grid[0]][axis] * cell
        });
        // The old pixels that the new one at `index` covers.
        let under = |axis: usize, index: usize| {
            let edge = |index| crop.area[axis].start + index * crop.area[axis].len() / size[axis];
            edge(index)..edge(index + 1)
        };
        for y in 0..size[1] {
            let row = &mut pixels[(top + y) * width + left..][..size[0]];
            let lines = under(1, y).map(|line| &source[line * stride..][..stride]);
            if scale == 1.0 {
                lines.for_each(|line| row.copy_from_slice(&line[crop.area[0].clone()]));
                continue;
            }
            for (x, pixel) in row.iter_mut().enumerate() {
                let span = under(0, x);
                *pixel = average(lines.clone().flat_map(|line| &line[span.clone()]));
            }
        }
    }
    Ok(Picture {
        width: width as u16,
        height: height as u16,
        bytes: pixels.into_flattened(),
        crisp: false,
    })
}

/// Weighted by alpha, so that the colour under clear pixels does not show.
fn average<'a>(pixels: impl Iterator<Item = &'a [u8; 4]>) -> [u8; 4] {
    let (mut sums, mut count) = ([0_u64; 4], 0);
    for pixel in pixels {
        let alpha = u64::from(pixel[3]);
        (0..3).for_each(|part| sums[part] += u64::from(pixel[part]) * alpha);
        sums[3] += alpha;
        count += 1;
    }
    let divisors = [sums[3], sums[3], sums[3], count];
    std::array::from_fn(|part| ((sums[part] + divisors[part] / 2) / divisors[part].max(1)) as u8)
}

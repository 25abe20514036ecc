//! Telling a sheet's frames from its haze, compression noise and specks.

use std::ops::Range;

use crate::pixels::Picture;

/// Columns and rows of pixels.
pub(super) type Area = [Range<usize>; 2];

/// How far above the background content is, out of 255, in a clean sheet.
const CLEAN_THRESHOLD: u8 = 8;

/// The same for a cell with nothing else in it, since a faint frame is still a frame.
const FAINT_THRESHOLD: u8 = 3;

/// A blob of at most this many pixels is a speck, unless the frame is made of such.
const LARGEST_SPECK: usize = 16;

/// A faint patch of up to this many pixels may be one block of a JPEG, and not a frame.
const JPEG_BLOCK: usize = 64;

/// A speck dimmer than this is taken for compression noise.
const BRIGHTEST_NOISE: u8 = 64;

/// Bright pixels side by side.
struct Run {
    row: usize,
    columns: Range<usize>,
    /// An earlier run of its blob, and at last the first.
    parent: usize,
}

/// Runs that touch. A blob's totals are kept at its first run's index.
#[derive(Clone, Copy, Default)]
struct Blob {
    pixels: usize,
    peak: u8,
    /// The sum of its brightness.
    mass: usize,
}

impl Blob {
    fn of(levels: &[u8]) -> Self {
        let mass = levels.iter().map(|level| u32::from(*level)).sum::<u32>() as usize;
        Self { pixels: levels.len(), peak: levels.iter().copied().fold(0, u8::max), mass }
    }

    fn join(self, other: Self) -> Self {
        Self {
            pixels: self.pixels + other.pixels,
            peak: self.peak.max(other.peak),
            mass: self.mass + other.mass,
        }
    }

    /// Compression gives a speck a wide halo, but little brightness to it.
    fn is_speck(self) -> bool {
        self.pixels <= LARGEST_SPECK || self.mass <= 8 * usize::from(self.peak)
    }
}

struct Blobs {
    runs: Vec<Run>,
    totals: Vec<Blob>,
}

pub(super) struct Content {
    /// The largest of red, green and blue, times alpha.
    brightness: Vec<u8>,
    size: [usize; 2],
    background: u8,
    blobs: Blobs,
}

impl Content {
    pub fn of(sheet: &Picture) -> Self {
        let brightness = Vec::from_iter(sheet.bytes.as_chunks::<4>().0.iter().map(
            |&[red, green, blue, alpha]| {
                ((u16::from(red.max(green).max(blue)) * (u16::from(alpha) + 1)) >> 8) as u8
            },
        ));
        let size = [usize::from(sheet.width), usize::from(sheet.height)];
        let sample = Vec::from_iter(brightness.iter().step_by(61).copied());
        let background = percentile(sample, 10).min(32);
        let find =
            |threshold| Blobs::find(&brightness, size[0], &size.map(|side| 0..side), threshold);
        let mut blobs = find(background + CLEAN_THRESHOLD);
        // The same noise that makes dim specks also clings to the frames, and would shift them.
        let dim = |blob: &&Blob| {
            (1..=LARGEST_SPECK).contains(&blob.pixels) && blob.peak < BRIGHTEST_NOISE
        };
        let noise = Vec::from_iter(blobs.totals.iter().filter(dim).map(|blob| blob.peak));
        if noise.len() >= 30 {
            blobs = find(percentile(noise, 99) + 2 * CLEAN_THRESHOLD);
        }
        Self { brightness, size, background, blobs }
    }

    pub fn is_empty(&self) -> bool {
        self.blobs.runs.is_empty()
    }

    /// The brightness of each column of pixels, and of each row, specks aside.
    pub fn profiles(&self) -> [Vec<u32>; 2] {
        let [mut columns, mut rows] = self.size.map(|side| vec![0; side]);
        let has_large = self.blobs.large().next().is_some();
        for run in self.blobs.runs.iter().filter(|run| !has_large || !self.blobs.is_speck(run)) {
            let levels = &self.brightness[run.row * self.size[0]..][run.columns.clone()];
            for (sum, level) in columns[run.columns.clone()].iter_mut().zip(levels) {
                *sum += u32::from(*level);
            }
            rows[run.row] += levels.iter().map(|level| u32::from(*level)).sum::<u32>();
        }
        [columns, rows]
    }

    /// The bounds of the frame in each cell between `cuts`, in reading order.
    pub fn frames(&self, cuts: &[Vec<usize>; 2]) -> Vec<Option<Area>> {
        let columns = cuts[0].len() - 1;
        let mut cells = vec![[Tally::default(), Tally::default()]; columns * (cuts[1].len() - 1)];
        let cell_at = |axis: usize, pixel| cuts[axis].partition_point(|cut| *cut <= pixel) - 1;
        for (index, run) in self.blobs.runs.iter().enumerate() {
            if self.blobs.is_speck(run) && self.blobs.totals[run.parent].peak < BRIGHTEST_NOISE {
                continue;
            }
            let first_cell = cell_at(1, run.row) * columns;
            for column in cell_at(0, run.columns.start)..=cell_at(0, run.columns.end - 1) {
                let part = run.columns.start.max(cuts[0][column])
                    ..run.columns.end.min(cuts[0][column + 1]);
                let tally = &mut cells[first_cell + column][usize::from(self.blobs.is_speck(run))];
                tally.add(&[part, run.row..run.row + 1]);
                tally.blobs += usize::from(run.parent == index);
            }
        }
        let last_solid = cells.iter().rposition(|[large, _]| large.pixels > 0);
        let frame = |(index, [mut large, specks]): (usize, [Tally; 2])| {
            let is_inner = last_solid.is_none_or(|last| index < last);
            let is_past_end = last_solid.is_some_and(|last| index > last);
            let are_sparks = specks.blobs >= (if is_past_end { 12 } else { 6 })
                && specks.pixels * 10 > large.pixels;
            if let Some(area) = specks.area.as_ref().filter(|_| are_sparks) {
                large.add(area);
            }
            let [column, row] = [index % columns, index / columns];
            let cell = [cuts[0][column]..cuts[0][column + 1], cuts[1][row]..cuts[1][row + 1]];
            // Before the end, a lone speck is a frame that has only just begun.
            large.area.or_else(|| self.faint(&cell)).or(specks.area.filter(|_| is_inner))
        };
        cells.into_iter().enumerate().map(frame).collect()
    }

    /// The middle of `area`, leaning by less than half a pixel to its brighter side, so that
    /// rounding to whole pixels goes that way.
    pub fn center(&self, area: &Area) -> [f32; 2] {
        let sum = |levels: &[u8]| levels.iter().map(|level| i32::from(*level)).sum::<i32>();
        let mut lean = [0_i64; 2];
        for row in area[1].clone() {
            let line = &self.brightness[row * self.size[0]..][area[0].clone()];
            let (left, right) =
                (sum(&line[..line.len() / 2]), sum(&line[line.len().div_ceil(2)..]));
            let below = (2 * row + 1).cmp(&(area[1].start + area[1].end)) as i64;
            lean = [lean[0] + i64::from(right - left), lean[1] + below * i64::from(left + right)];
        }
        [0, 1].map(|axis| {
            (area[axis].start + area[axis].end) as f32 / 2.0 + lean[axis].signum() as f32 / 8.0
        })
    }

    fn faint(&self, cell: &Area) -> Option<Area> {
        let blobs =
            Blobs::find(&self.brightness, self.size[0], cell, self.background + FAINT_THRESHOLD);
        let is_haze = |run: &&Run| blobs.totals[run.parent].pixels > JPEG_BLOCK;
        let mut tally = Tally::default();
        blobs
            .large()
            .filter(is_haze)
            .for_each(|run| tally.add(&[run.columns.clone(), run.row..run.row + 1]));
        tally.area
    }
}

fn percentile(mut values: Vec<u8>, percent: usize) -> u8 {
    let index = values.len() * percent / 100;
    *values.select_nth_unstable(index).1
}

#[derive(Clone, Default)]
struct Tally {
    area: Option<Area>,
    pixels: usize,
    blobs: usize,
}

impl Tally {
    fn add(&mut self, more: &Area) {
        self.pixels += more[0].len();
        for (span, more) in self.area.get_or_insert_with(|| more.clone()).iter_mut().zip(more) {
            *span = span.start.min(more.start)..span.end.max(more.end);
        }
    }
}

impl Blobs {
    fn find(brightness: &[u8], stride: usize, within: &Area, threshold: u8) -> Self {
        let (mut runs, mut totals) = (Vec::<Run>::new(), Vec::new());
        let mut above = 0..0;
        for row in within[1].clone() {
            let (line, first) = (&brightness[row * stride..][..within[0].end], runs.len());
            let mut end = within[0].start;
            while let Some(gap) = line[end..].iter().position(|level| *level > threshold) {
                let start = end + gap;
                end = line[start..]
                    .iter()
                    .position(|level| *level <= threshold)
                    .map_or(line.len(), |length| start + length);
                let index = runs.len();
                runs.push(Run { row, columns: start..end, parent: index });
                totals.push(Blob::of(&line[start..end]));
                above.start += runs[above.clone()].partition_point(|run| run.columns.end < start);
                for other in above.clone() {
                    if runs[other].columns.start > end {
                        break;
                    }
                    let (one, two) = (root(&mut runs, index), root(&mut runs, other));
                    runs[one.max(two)].parent = one.min(two);
                }
            }
            above = first..runs.len();
        }
        for index in 0..runs.len() {
            let first = runs[runs[index].parent].parent;
            runs[index].parent = first;
            let own = std::mem::take(&mut totals[index]);
            totals[first] = totals[first].join(own);
        }
        Self { runs, totals }
    }

    fn is_speck(&self, run: &Run) -> bool {
        self.totals[run.parent].is_speck()
    }

    fn large(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| !self.is_speck(run))
    }
}

fn root(runs: &mut [Run], mut index: usize) -> usize {
    while runs[index].parent != index {
        runs[index].parent = runs[runs[index].parent].parent;
        index = runs[index].parent;
    }
    index
}

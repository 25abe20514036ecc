//! Saving frames as a GIF, a filmstrip or a folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::Failure;

/// The most frames in a filmstrip, and in one of its rows.
const STRIP_FRAMES: u64 = 12;
const STRIP_COLUMNS: usize = 4;

/// Viewers slow down a GIF whose frames are shorter than this many hundredths of a second.
const SHORTEST_GIF_FRAME: f64 = 2.0;

pub struct Output {
    path: PathBuf,
    size: [u16; 2],
    frames: u64,
    fps: f64,
    /// The frames that a filmstrip shows.
    picks: Vec<u64>,
    format: Format,
}

enum Format {
    /// The file is made at the first frame, so that a failure before then leaves none.
    Gif(Option<gif::Encoder<BufWriter<File>>>),
    Strip(Vec<Vec<u8>>),
    Folder,
}

impl Output {
    /// The output that `path` asks for, for a run of `frames`.
    pub fn choose(
        path: &Path,
        size: [u16; 2],
        frames: u64,
        fps: f64,
        is_burst: bool,
    ) -> Result<Self, Failure> {
        let extension =
            path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        let format = match extension.as_deref() {
            _ if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) => {
                Format::Folder
            }
            None => Format::Folder,
            Some("gif") => Format::Gif(None),
            Some("png") => Format::Strip(Vec::new()),
            Some(other) => {
                let choices = "name a .gif, a .png, a .wav, or a folder (end it with `/`)";
                return Err(Failure::Usage(format!("cannot write a .{other} file; {choices}")));
            }
        };
        let picks = picks(frames - 1, is_burst);
        Ok(Self { path: path.to_owned(), size, frames, fps, picks, format })
    }

    /// Whether it has a use for this frame.
    pub fn wants(&self, frame: u64) -> bool {
        match self.format {
            Format::Gif(_) => frame == 0 || self.gif_tick(frame) > self.gif_tick(frame - 1),
            Format::Strip(_) => self.picks.contains(&frame),
            Format::Folder => true,
        }
    }

    pub fn add(&mut self, frame: u64, rgb: Vec<u8>) -> io::Result<()> {
        let next = (frame + 1..self.frames).find(|later| self.wants(*later)).unwrap_or(self.frames);
        let ticks = (self.gif_tick(next) - self.gif_tick(frame)).max(1);
        let written = match &mut self.format {
            Format::Gif(encoder) => add_to_gif(encoder, &self.path, self.size, &rgb, ticks),
            Format::Strip(cells) => {
                cells.push(rgb);
                Ok(())
            }
            Format::Folder => fs::create_dir_all(&self.path).and_then(|()| {
                write_png(&self.path.join(format!("{frame:04}.png")), self.size[0].into(), &rgb)
            }),
        };
        written.map_err(|error| naming(&self.path, error))
    }

    pub fn finish(self) -> io::Result<()> {
        let written = match self.format {
            Format::Gif(Some(encoder)) => {
                encoder.into_inner().map_err(io::Error::other).and_then(|mut file| file.flush())
            }
            Format::Strip(cells) => write_grid(&self.path, self.size, STRIP_COLUMNS, &cells),
            Format::Gif(None) | Format::Folder => Ok(()),
        };
        written.map_err(|error| naming(&self.path, error))
    }

    /// How many of the shortest GIF frames have passed by `frame`.
    fn gif_tick(&self, frame: u64) -> u64 {
        (frame as f64 / self.fps * 100.0 / SHORTEST_GIF_FRAME + 1e-6) as u64
    }
}

/// Frames from 0 to `last` for a filmstrip. Most of a burst happens early, so they crowd its start.
fn picks(last: u64, is_burst: bool) -> Vec<u64> {
    let pick = |cell: u64| {
        let share = cell as f64 / (STRIP_FRAMES - 1) as f64;
        let frame = (share.powf(if is_burst { 2.0 } else { 1.0 }) * last as f64).round() as u64;
        frame.max(cell).min(last)
    };
    (0..STRIP_FRAMES).map(pick).collect()
}

pub fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

fn add_to_gif(
    encoder: &mut Option<gif::Encoder<BufWriter<File>>>,
    path: &Path,
    [width, height]: [u16; 2],
    rgb: &[u8],
    ticks: u64,
) -> io::Result<()> {
    let encoder = match encoder {
        Some(encoder) => encoder,
        None => {
            let mut fresh =
                gif::Encoder::new(BufWriter::new(File::create(path)?), width, height, &[])
                    .map_err(io::Error::other)?;
            fresh.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
            encoder.insert(fresh)
        }
    };
    let mut frame = gif::Frame::from_rgb_speed(width, height, rgb, 10);
    frame.delay = (ticks as f64 * SHORTEST_GIF_FRAME) as u16;
    encoder.write_frame(&frame).map_err(io::Error::other)
}

pub fn write_grid(
    path: &Path,
    [width, height]: [u16; 2],
    columns: usize,
    cells: &[Vec<u8>],
) -> io::Result<()> {
    let (columns, row_bytes) = (cells.len().min(columns), usize::from(width) * 3);
    let mut sheet = Vec::new();
    for cells in cells.chunks(columns) {
        for row in 0..usize::from(height) {
            cells
                .iter()
                .for_each(|cell| sheet.extend_from_slice(&cell[row * row_bytes..][..row_bytes]));
            sheet.resize(sheet.len() + (columns - cells.len()) * row_bytes, 0);
        }
    }
    write_png(path, columns * usize::from(width), &sheet)
}

fn write_png(path: &Path, width: usize, rgb: &[u8]) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (rgb.len() / 3 / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    writer.finish()?;
    fs::write(path, bytes)
}

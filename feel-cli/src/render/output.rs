//! Saving frames as a GIF, a filmstrip or a folder.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::scene::{HEIGHT, WIDTH};
use crate::Failure;

/// The most frames in a filmstrip, and in one of its rows.
const STRIP_FRAMES: u64 = 12;
const STRIP_COLUMNS: usize = 4;

/// Viewers slow down a GIF whose frames are shorter than this many hundredths of a second.
const SHORTEST_GIF_FRAME: f64 = 2.0;

pub struct Output {
    path: PathBuf,
    frames: u64,
    fps: f64,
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
    pub fn choose(path: &Path, frames: u64, fps: f64) -> Result<Self, Failure> {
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
        Ok(Self { path: path.to_owned(), frames, fps, format })
    }

    /// Whether it has a use for this frame.
    pub fn wants(&self, frame: u64) -> bool {
        match self.format {
            Format::Gif(_) => frame == 0 || self.gif_tick(frame) > self.gif_tick(frame - 1),
            Format::Strip(_) => {
                let last = self.frames - 1;
                (0..STRIP_FRAMES)
                    .any(|cell| (cell * last + STRIP_FRAMES / 2 - 1) / (STRIP_FRAMES - 1) == frame)
            }
            Format::Folder => true,
        }
    }

    pub fn add(&mut self, frame: u64, rgb: Vec<u8>) -> io::Result<()> {
        let next = (frame + 1..self.frames).find(|later| self.wants(*later)).unwrap_or(self.frames);
        let ticks = (self.gif_tick(next) - self.gif_tick(frame)).max(1);
        let written = match &mut self.format {
            Format::Gif(encoder) => add_to_gif(encoder, &self.path, &rgb, ticks),
            Format::Strip(cells) => {
                cells.push(rgb);
                Ok(())
            }
            Format::Folder => fs::create_dir_all(&self.path).and_then(|()| {
                write_png(&self.path.join(format!("{frame:04}.png")), WIDTH.into(), &rgb)
            }),
        };
        written.map_err(|error| naming(&self.path, error))
    }

    pub fn finish(self) -> io::Result<()> {
        let written = match self.format {
            Format::Gif(Some(encoder)) => {
                encoder.into_inner().map_err(io::Error::other).and_then(|mut file| file.flush())
            }
            Format::Strip(cells) => write_strip(&self.path, &cells),
            Format::Gif(None) | Format::Folder => Ok(()),
        };
        written.map_err(|error| naming(&self.path, error))
    }

    /// How many of the shortest GIF frames have passed by `frame`.
    fn gif_tick(&self, frame: u64) -> u64 {
        (frame as f64 / self.fps * 100.0 / SHORTEST_GIF_FRAME + 1e-6) as u64
    }
}

fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

fn add_to_gif(
    encoder: &mut Option<gif::Encoder<BufWriter<File>>>,
    path: &Path,
    rgb: &[u8],
    ticks: u64,
) -> io::Result<()> {
    let encoder = match encoder {
        Some(encoder) => encoder,
        None => {
            let mut fresh =
                gif::Encoder::new(BufWriter::new(File::create(path)?), WIDTH, HEIGHT, &[])
                    .map_err(io::Error::other)?;
            fresh.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
            encoder.insert(fresh)
        }
    };
    let mut frame = gif::Frame::from_rgb_speed(WIDTH, HEIGHT, rgb, 10);
    frame.delay = (ticks as f64 * SHORTEST_GIF_FRAME) as u16;
    encoder.write_frame(&frame).map_err(io::Error::other)
}

fn write_strip(path: &Path, cells: &[Vec<u8>]) -> io::Result<()> {
    let (columns, row_bytes) = (cells.len().min(STRIP_COLUMNS), usize::from(WIDTH) * 3);
    let mut sheet = Vec::new();
    for cells in cells.chunks(columns) {
        for row in 0..usize::from(HEIGHT) {
            cells
                .iter()
                .for_each(|cell| sheet.extend_from_slice(&cell[row * row_bytes..][..row_bytes]));
            sheet.resize(sheet.len() + (columns - cells.len()) * row_bytes, 0);
        }
    }
    write_png(path, columns * usize::from(WIDTH), &sheet)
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

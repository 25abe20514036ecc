//! `feel pack`.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use feel_kit::Error;
use feel_kit::import::pack::{Align, Options, pack};
use feel_kit::import::pixels;

use crate::Failure;
use crate::import::save;

#[derive(Args)]
pub struct Arguments {
    /// A PNG or JPEG of frames, on black or on clear
    sheet: PathBuf,
    /// The new sheet. Its entry is written beside it, as OUT.json
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The sheet's grid [default: found from its gaps]
    #[arg(long, value_name = "COLSxROWS", value_parser = grid)]
    grid: Option<[usize; 2]>,
    /// The frames in use [default: up to the last that is not empty]
    #[arg(long, value_name = "N")]
    frames: Option<usize>,
    /// Pixels across a new cell [default: just fits the largest frame]
    #[arg(long, value_name = "PX")]
    cell: Option<usize>,
    /// Where a frame goes in its cell
    #[arg(long, default_value = "center")]
    align: Place,
    /// The brightness from which pixels stay solid; 0.25 suits dark smoke
    #[arg(long, default_value_t = 1.0)]
    white: f32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Place {
    Center,
    Bottom,
    Keep,
}

fn grid(text: &str) -> Result<[usize; 2], &'static str> {
    let count = |text: &str| text.trim().parse().ok().filter(|count| *count > 0);
    let grid = text
        .split_once(['x', 'X', '×'])
        .and_then(|(columns, rows)| Some([count(columns)?, count(rows)?]));
    grid.ok_or("expected columns and rows, such as 5x6")
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let Arguments { sheet, output, grid, frames, cell, align, white } = arguments;
    if !output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Failure::Usage("the output must be a .png".into()));
    }
    let fault = |why: String| Error::in_file(sheet.display(), why);
    let bytes = feel_kit::feel::file::read_named(sheet).map_err(fault)?;
    let align = match align {
        Place::Center => Align::Center,
        Place::Bottom => Align::Bottom,
        Place::Keep => Align::Keep,
    };
    let options = Options { grid: *grid, frames: *frames, cell: *cell, align, white: *white };
    let packed = pixels::decode(&bytes).and_then(|sheet| pack(&sheet, &options)).map_err(fault)?;
    packed.warnings.iter().for_each(|warning| eprintln!("{}: {warning}", sheet.display()));
    save(output, &pixels::encode(&packed.picture).map_err(fault)?, sheet)?;
    let [id, src] = [output.file_stem(), output.file_name()]
        .map(|name| name.unwrap_or_default().to_string_lossy());
    save(&output.with_extension("json"), packed.entry(&id, &src).as_bytes(), sheet)?;
    let [columns, rows] = packed.grid;
    let cell = usize::from(packed.picture.width) / columns;
    Ok(writeln!(out, "{id}: {} frames in {columns}x{rows} cells of {cell} px", packed.frames)?)
}

//! `feel import`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use feel_kit::feel::file::{MAX_FILE_BYTES, decode, read_bytes};
use feel_kit::import::{GooUnits, Importer, View};
use feel_kit::{Error, Kit};

use crate::Failure;

#[derive(Args)]
pub struct Arguments {
    /// A combat recipe, Re2D bundle or manifest, fx.xml, .pex, .plist, macroquad-particles
    /// emitter or flipbook entry
    file: PathBuf,
    /// The cue file to write [default: standard output]
    #[arg(short, long, value_name = "OUT.json")]
    output: Option<PathBuf>,
    /// The folder that the file's paths start from
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// Looks at Re2D's effects from above, and not from the side
    #[arg(long)]
    top_down: bool,
    /// Keeps Re2D's tiny, faint shapes as they are written
    #[arg(long)]
    literal: bool,
    /// Which World of Goo an fx.xml is for [default: told from the file]
    #[arg(long, value_name = "GAME")]
    goo: Option<Game>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Game {
    #[value(name = "1")]
    First,
    #[value(name = "2")]
    Sequel,
}

pub fn run(arguments: Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let importer = Importer {
        root: arguments.root,
        view: if arguments.top_down { View::TopDown } else { View::Side },
        literal: arguments.literal,
        goo_units: arguments.goo.map(|game| match game {
            Game::First => GooUnits::First,
            Game::Sequel => GooUnits::Sequel,
        }),
        ..Importer::default()
    };
    let (mut kit, source) = (Kit::headless(), arguments.file.display().to_string());
    let bytes = read_bytes(&arguments.file)?;
    let text = match importer.translate(&source, &bytes, kit.registry())? {
        Some(imported) => {
            imported.warnings.iter().for_each(|warning| kit.report(warning));
            kit.load_cues(&source, &imported.cues)?;
            imported.cues.to_json()?
        }
        // A cue file is its own equivalent, comments and all.
        None => {
            kit.load_bytes(&source, &bytes)?;
            if !kit.named_files(&source).is_empty() {
                eprintln!("{source}: the files that it names must also be beside the output");
            }
            decode(&source, &bytes)?.into()
        }
    };
    if text.len() > MAX_FILE_BYTES {
        let message = "with its images, makes more than a cue file's 16 MiB; load it directly";
        return Err(Error::in_file(source, message).into());
    }
    match arguments.output {
        Some(output) => save(&output, text.as_bytes(), &arguments.file),
        None => Ok(out.write_all(text.as_bytes())?),
    }
}

/// Writes a file, unless it is the one that was read.
pub fn save(path: &Path, bytes: &[u8], input: &Path) -> Result<(), Failure> {
    if path.canonicalize().is_ok_and(|path| input.canonicalize().is_ok_and(|input| input == path)) {
        return Err(Error::in_file(path.display(), "is the input; choose another output").into());
    }
    let fault = |error| Error::in_file(path.display(), format!("cannot be written: {error}"));
    Ok(std::fs::write(path, bytes).map_err(fault)?)
}

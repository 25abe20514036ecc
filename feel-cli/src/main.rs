//! The `feel` command.

mod check;
mod import;
mod list;
mod pack;
mod reference;
mod render;
mod stage;
mod trace;
mod wav;
mod web;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use feel_kit::Kit;

/// Checks, traces, renders and imports cue files. Exits with 1 for bad input and 2 for bad usage.
#[derive(Parser)]
#[command(name = "feel", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Validates cue files, loading them in order as a game would, and prints one line a cue
    Check {
        /// The cue files
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Prints the catalogue's cues, which play by name with no file
    List {
        /// Prints this cue's file, to save and edit
        #[arg(long, value_name = "CUE")]
        copy: Option<String>,
    },
    /// Prints the JSON Schema of the cue file
    Schema,
    /// Prints every node with its fields and defaults, as Markdown
    Reference {
        /// Shows this node only
        node: Option<String>,
    },
    /// Plays cues on a headless stage, and prints one JSON object a frame
    Trace(stage::Script),
    /// Plays cues on the same stage, and saves what is seen or heard
    Render {
        #[command(flatten)]
        script: stage::Script,
        /// Draws a pale backdrop in place of the dark one
        #[arg(long)]
        light: bool,
        /// A .gif, a .png filmstrip, a .wav of the mix, or a folder for 0000.png and so on
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
    },
    /// Draws a contact sheet, with a row of moments for each cue
    Sheet(render::sheet::Arguments),
    /// Converts another tool's effect file to a cue file that plays the same
    Import(import::Arguments),
    /// Realigns a sprite sheet and turns its black clear
    Pack(pack::Arguments),
    /// Builds the game in this folder into a static web page, with sound
    Web(web::Arguments),
}

/// Why a command fails.
enum Failure {
    /// It has said why already.
    Told,
    Input(String),
    Usage(String),
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<feel_kit::Error> for Failure {
    fn from(error: feel_kit::Error) -> Self {
        Self::Input(error.to_string())
    }
}

fn run(command: Command) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    match command {
        Command::Check { files } => check::run(&files, &mut out)?,
        Command::Import(arguments) => import::run(arguments, &mut out)?,
        Command::List { copy } => list::run(copy.as_deref(), &mut out)?,
        Command::Pack(arguments) => pack::run(&arguments, &mut out)?,
        Command::Schema => {
            writeln!(out, "{:#}", feel_kit::feel::file::schema(Kit::headless().registry()))?
        }
        Command::Reference { node } => reference::run(node.as_deref(), &mut out)?,
        Command::Web(arguments) => web::run(&arguments, &mut out)?,
        Command::Trace(script) => trace::run(&script, &mut out)?,
        Command::Render { script, light, output } => match output.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("wav") => wav::run(&script, &output)?,
            _ => render::run(script, light, &output)?,
        },
        Command::Sheet(arguments) => render::sheet::run(arguments)?,
    }
    Ok(out.flush()?)
}

fn main() -> ExitCode {
    match run(Arguments::parse().command) {
        Ok(()) => return ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Output(error)) => eprintln!("cannot write the output: {error}"),
        Err(Failure::Input(message)) => eprintln!("{message}"),
        Err(Failure::Usage(message)) => {
            eprintln!("{message}");
            return ExitCode::from(2);
        }
        Err(Failure::Told) => {}
    }
    ExitCode::FAILURE
}

//! Other tools' effect files and sprite sheets, turned into ordinary [`feel`] cues.
//!
//! ```
//! use feel::Player;
//!
//! let mut player = Player::new();
//! feel_render::install(&mut player);
//! feel_particles::install(&mut player);
//! feel_import::install(&mut player);
//!
//! let recipe = br#"{"name": "clang", "particles": [{"kind": "spark"}], "shake": 2}"#;
//! let importer = feel_import::Importer::default();
//! let imported = importer.translate("clang.json", recipe, player.registry())?.unwrap();
//! player.load_cues("clang.json", &imported.cues)?;
//! # Ok::<(), feel::Error>(())
//! ```
//!
//! Importers only translate: no format has a runtime of its own.

pub mod pack;
pub mod pixels;
pub mod recipe;

mod designer;
mod fields;
mod flipbook;
mod goo;
mod images;
mod job;
mod macroquad;
mod paths;
mod re2d;
mod xml;

pub use images::{ImageFile, image_file, install};

use std::path::PathBuf;

use feel::describe::Json;
use feel::file::{Document, Files, MAX_FILE_BYTES};
use feel::{CueFile, Error, Name, Player, Registry};

use job::Job;

/// Translates files. Its fields are the choices that a file cannot make for itself.
#[derive(Clone, Debug, Default)]
pub struct Importer {
    /// The folder that paths such as `/assets/vfx/hit.png` start from. Without it, that is the
    /// folder that holds `assets`, or a World of Goo game's or mod's folder.
    pub root: Option<PathBuf>,
    /// How Re2D's three axes become two.
    pub view: View,
    /// Takes Re2D's units as pixels and its shapes as plain discs, which are hard to see in one spawn.
    pub literal: bool,
    /// The game's image that Re2D's `frame` and `frames` count in, with its columns and rows.
    pub atlas: Option<(Name, u32, u32)>,
    /// The units of an `fx.xml`. Without it, they are told from the file.
    pub goo_units: Option<GooUnits>,
    /// Where the files that a file names come from. A kit uses its player's.
    pub files: Files,
}

/// How a game looks at Re2D's ground plane and height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// Height is up the screen, and depth is dropped.
    #[default]
    Side,
    /// The ground is the screen, and height lifts a thing up it.
    TopDown,
}

/// Which World of Goo an `fx.xml` was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GooUnits {
    /// Pixels.
    First,
    /// Hundreds of pixels.
    Sequel,
}

/// What a foreign file amounts to.
#[derive(Clone, Debug)]
pub struct Imported {
    /// Its cues, with their emitters, and with their images embedded.
    pub cues: CueFile,
    /// What was skipped, guessed or stood in for, one line each.
    pub warnings: Vec<String>,
    /// The other files that were looked for, found or not.
    pub files: Vec<PathBuf>,
    /// A manifest's bundles that are missing or bad.
    left_out: Vec<Name>,
}

impl Imported {
    /// Adds `player`'s present version of each bundle that was left out, so that a bad save of one
    /// does not take its cue away.
    pub fn keep_last_good(&mut self, player: &Player) {
        for name in std::mem::take(&mut self.left_out) {
            let known = player.cue(name.as_str()).filter(|cue| cue.description == re2d::ORIGIN);
            let is_new = self.cues.cues.iter().all(|(given, _)| *given != name);
            self.cues.cues.extend(known.filter(|_| is_new).map(|cue| (name, cue.clone())));
        }
    }
}

impl Importer {
    /// Translates the file at the path `source`, whose format is told from its `bytes`.
    ///
    /// Gives `None` for what is not foreign, which is then best read as a cue file. `registry`
    /// must know the leaves that the file needs.
    pub fn translate(
        &self,
        source: &str,
        bytes: &[u8],
        registry: &Registry,
    ) -> Result<Option<Imported>, Error> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Error::in_file(source, "is larger than the limit of 16 MiB"));
        } else if let Some(cause) = binary_cause(source, bytes) {
            return Err(Error::in_file(source, cause));
        }
        let mut job = Job::new(self, source);
        if xml::is_xml(bytes) {
            let text = xml::decode(bytes, &mut job);
            let document = xml::parse(source, &text)?;
            match xml::tag(document.root_element()).as_str() {
                "particleemitterconfig" => designer::pex(&document, &mut job)?,
                "plist" => designer::plist(&document, &mut job)?,
                _ => goo::translate(&document, &mut job)?,
            }
            return job.finish(registry).map(Some);
        }
        let text = feel::file::decode(source, bytes)?;
        // Spares the usual cue file from being parsed twice.
        if text.contains("\"cues\":") {
            return Ok(None);
        }
        let document = Document::parse(source, &text)?;
        let json = document.json();
        let first = json.get(0).unwrap_or(json);
        let has = |keys: &[&str]| keys.iter().any(|key| first.get(key).is_some());
        let translated = if has(&["cues"]) {
            return Ok(None);
        } else if has(&["categories"]) || json.get("format").is_some_and(Json::is_string) {
            re2d::manifest(json, &mut job)
        } else if has(&["src", "layout"]) {
            flipbook::translate(json, &mut job)
        } else if has(&macroquad::TELLING_KEYS) {
            macroquad::translate(json, &mut job)
        } else if has(&recipe::TELLING_KEYS) || json.is_array() {
            recipe::check_size(source, bytes.len())?;
            recipe::translate(json, &mut job)
        } else if has(&re2d::TELLING_KEYS) {
            re2d::bundle(&job.stem(), json, &mut job)
        } else {
            return Ok(None);
        };
        translated.map_err(|problem| document.locate(problem))?;
        job.finish(registry).map(Some)
    }
}

/// Why a file that is not text cannot be loaded.
fn binary_cause(source: &str, bytes: &[u8]) -> Option<&'static str> {
    let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    let is_control = |byte: &u8| matches!(byte, 0..=8 | 14..=25);
    if pixels::Format::of(bytes).is_some() {
        Some("is an image; load the entry that `feel pack` makes of a sprite sheet")
    } else if bytes.starts_with(b"bplist") {
        Some("is a binary property list; convert it with `plutil -convert xml1`")
    } else if is_utf16 || !bytes.iter().take(512).any(is_control) {
        None
    } else if source.to_lowercase().ends_with(".bin") {
        Some("is binary, as World of Goo's encrypted `fx.xml.bin` is; only plain XML is read")
    } else {
        Some("is binary, or UTF-16 with no byte-order mark; expected JSON or XML text")
    }
}

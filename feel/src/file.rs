//! The cue file: JSON, with comments, trailing commas and a byte-order mark allowed.

mod named;
mod pretty;
mod schema;
mod text;

use std::io::Read;
use std::path::{Path, PathBuf};

pub use named::{Files, Stamp, folder_of, read_named, relative_path};
pub use pretty::pretty;
pub use schema::schema;
pub use text::Document;

use crate::describe::{Field, Json, Members, Reader, expected};
use crate::library::Key;
use crate::{AnyAsset, Cue, Error, Name, Node, Problem, Registry};

/// The version of the format that this release writes, and the latest that it reads.
const VERSION: u32 = 1;

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// The cues of one file, as plain data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CueFile {
    /// The cues, in the file's order.
    pub cues: Vec<(Name, Cue)>,
    /// What its other sections define.
    pub assets: Vec<(Name, AnyAsset)>,
}

impl CueFile {
    /// Reads the cues in `text`. `source` names it in errors.
    ///
    /// This checks names and types. Limits and `use` are checked when a player loads the cues.
    pub fn parse(source: &str, text: &str, registry: &Registry) -> Result<Self, Error> {
        let document = Document::parse(source, text)?;
        Self::read(document.json(), registry).map_err(|problem| document.locate(problem))
    }

    /// The file as JSON text, with the fields that are at their defaults left out.
    ///
    /// Fails if a cue holds a closure.
    pub fn to_json(&self) -> Result<String, Error> {
        self.check_names()?;
        let mut root = serde_json::json!({ "version": VERSION, "cues": {} });
        for (key, cue) in self.definitions() {
            let body = if key.is_cue() { cue.write() } else { cue.effect.0.body() };
            root[key.section][key.name.as_str()] = body.map_err(|problem| key.place(problem))?;
        }
        Ok(pretty(&root, 100) + "\n")
    }

    /// The other files that it names, if it lies at `source`.
    pub fn named_files(&self, source: &str) -> Vec<PathBuf> {
        let written = self.assets.iter().filter_map(|(_, asset)| asset.0.0.file());
        written.filter_map(|path| Some(folder_of(source).join(relative_path(path).ok()?))).collect()
    }

    /// The assets and then the cues, in the form that the library keeps.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (Key, Cue)> {
        let assets =
            self.assets.iter().map(|(name, asset)| (asset.section(), name, asset.0.clone().into()));
        let cues = self.cues.iter().map(|(name, cue)| (Key::CUES, name, cue.clone()));
        assets.chain(cues).map(|(section, name, cue)| (Key { section, name: name.clone() }, cue))
    }

    pub(crate) fn check_names(&self) -> Result<(), Problem> {
        let mut seen = rustc_hash::FxHashSet::default();
        match self.definitions().find(|(key, _)| !seen.insert(key.clone())) {
            Some((key, _)) => Err(key.place(Problem::new("this name is given twice"))),
            None => Ok(()),
        }
    }

    pub(crate) fn read(json: &Json, registry: &Registry) -> Result<Self, Problem> {
        let reader = &mut Reader::new(registry);
        let root = json.as_object().ok_or_else(|| expected("{\"cues\": {…}}", json))?;
        // The version comes first, since a later one explains any unknown field.
        let version = root.get("version").map_or(Ok(VERSION), |version| u32::read(version, reader));
        match version.map_err(|problem| problem.at("version"))? {
            1..=VERSION => {}
            0 => return Err(Problem::new("versions start at 1").at("version")),
            later => {
                let message = format!(
                    "version {later} needs a later release of feel; this one reads {VERSION}"
                );
                return Err(Problem::new(message).at("version"));
            }
        }
        let sections = || registry.sections.keys().copied().chain([Key::CUES]);
        Members::new(json, &[], &Vec::from_iter(sections().chain(["version", "$schema"])))?;
        if !sections().any(|section| root.contains_key(section)) {
            return Err(Problem::new("the field `cues` is required"));
        }
        let mut assets = Vec::new();
        for (name, section) in &registry.sections {
            assets.extend(read_section(json, name, |asset| (section.read)(asset, reader))?);
        }
        Ok(Self { cues: read_section(json, Key::CUES, |cue| read_cue(cue, reader))?, assets })
    }
}

fn read_section<T>(
    root: &Json,
    section: &str,
    mut read: impl FnMut(&Json) -> Result<T, Problem>,
) -> Result<Vec<(Name, T)>, Problem> {
    let Some(json) = root.get(section) else { return Ok(Vec::new()) };
    let entries = json
        .as_object()
        .ok_or_else(|| expected(&format!("an object of {section} by name"), json).at(section))?;
    let entry = |(name, json): (&String, &Json)| match read(json) {
        Ok(item) => Ok((Name::new(name), item)),
        Err(problem) => Err(problem.at(name).at(section)),
    };
    entries.iter().map(entry).collect()
}

/// Reads a cue with its options, or a bare node.
fn read_cue(json: &Json, reader: &mut Reader) -> Result<Cue, Problem> {
    let members =
        json.as_object().ok_or_else(|| expected("a cue such as {\"effect\": …}", json))?;
    let Some(first) = members.keys().next().filter(|_| !members.contains_key("effect")) else {
        return Cue::read(json, reader);
    };
    match members.keys().find(|key| reader.registry.has_node(key)) {
        Some(_) if members.len() == 1 => Node::read(json, reader).map(Cue::from),
        Some(node) => Err(Problem::key(
            node,
            "a bare node stands alone: put it under `effect` to give options, or in a `parallel` to add nodes",
        )),
        // A lone unknown key is a misspelt node, unless it is an option or nearly `effect`.
        None if members.len() == 1
            && strsim::damerau_levenshtein(first, "effect") > 2
            && Cue::read(json, reader).is_err_and(|problem| problem.in_key) =>
        {
            Node::read(json, reader).map(Cue::from)
        }
        None => Cue::read(json, reader),
    }
}

/// Reads a file's bytes, refusing one past [`MAX_FILE_BYTES`] without reading it all.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::in_file(path.display(), format!("cannot be read: {error}")))?;
    check_size(&path.display().to_string(), bytes.len())?;
    Ok(bytes)
}

/// Turns a file's bytes into text: UTF-8, or UTF-16 with a byte-order mark.
pub fn decode<'a>(source: &str, bytes: &'a [u8]) -> Result<std::borrow::Cow<'a, str>, Error> {
    check_size(source, bytes.len())?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    match text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
        Some(offset) => Err(text::error_at(
            source,
            &text,
            offset,
            "this is not UTF-8 text; save the file as UTF-8",
        )),
        None => Ok(text),
    }
}

fn check_size(source: &str, bytes: usize) -> Result<(), Error> {
    if bytes > MAX_FILE_BYTES {
        return Err(Error::in_file(source, "is larger than the limit of 16 MiB"));
    }
    Ok(())
}

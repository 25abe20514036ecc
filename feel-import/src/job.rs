//! One translation under way: what has been made so far, and the way to other files.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use feel::describe::Json;
use feel::file::folder_of;
use feel::{CueFile, Error, Name, Problem, Registry, excerpt};
use serde_json::{Map, json};

use crate::paths::inside;
use crate::{ImageFile, Imported, Importer};

pub(crate) const MAX_WARNINGS: usize = 100;

/// The most bytes of other files that one file may pull in.
const MAX_PULLED_BYTES: usize = 256 << 20;

/// The most effects, particle types, sways, cards and so on in one file and those that it names.
const MAX_PARTS: usize = 16_384;

pub(crate) struct Job<'a> {
    pub importer: &'a Importer,
    pub source: &'a str,
    pub cues: Map<String, Json>,
    pub emitters: Map<String, Json>,
    pub images: Vec<(Name, ImageFile)>,
    pub left_out: Vec<Name>,
    parts: usize,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
    pub pulled_bytes: usize,
}

impl<'a> Job<'a> {
    pub fn new(importer: &'a Importer, source: &'a str) -> Self {
        Self {
            importer,
            source,
            cues: Map::new(),
            emitters: Map::new(),
            images: Vec::new(),
            left_out: Vec::new(),
            parts: 0,
            warnings: Vec::new(),
            files: Vec::new(),
            pulled_bytes: 0,
        }
    }

    /// The name of the effect in a file that gives none.
    pub fn stem(&self) -> String {
        Path::new(self.source).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn warn(&mut self, message: impl Display) {
        match self.warnings.len() {
            ..MAX_WARNINGS => self.warnings.push(format!("{}: {message}", self.source)),
            MAX_WARNINGS => self.warnings.push(format!("{}: and more", self.source)),
            _ => {}
        }
    }

    /// Counts `more` parts, and fails once there are too many.
    pub fn count_parts(&mut self, more: usize) -> Result<(), Problem> {
        self.parts += more;
        if self.parts > MAX_PARTS {
            return Err(Problem::new(format!(
                "the effects have more than {MAX_PARTS} parts in all"
            )));
        }
        Ok(())
    }

    /// Adds a cue that plays beside itself and outlives its owner, as effects in other tools do.
    pub fn add_cue(&mut self, name: &str, origin: &str, effect: Json) -> &mut Json {
        let name = Name::new(name).as_str().to_owned();
        if self.cues.contains_key(&name) {
            self.warn(format_args!("`{}` is given twice, and the last wins", excerpt(&name)));
        }
        let cue = self.cues.entry(name).or_insert(Json::Null);
        *cue = json!({
            "description": origin, "overlap": "allow", "on_owner_removed": "detach", "effect": effect,
        });
        cue
    }

    /// Adds an emitter, and a cue of the same name that runs it.
    pub fn add_emitter(&mut self, name: &str, origin: &str, emitter: Json, run: Run) {
        self.emitters.insert(Name::new(name).as_str().to_owned(), emitter);
        let effect = match run {
            Run::Burst => json!({"particle_burst": {"emitter": name}}),
            Run::For(seconds) => json!({"particle_emit": {"emitter": name, "duration": seconds}}),
            Run::Held => json!({"particle_emit": {"emitter": name, "held": true}}),
        };
        self.add_cue(name, origin, effect);
    }

    /// Reads the file at `relative` from `root`, if it is there.
    pub fn read(&mut self, root: &Path, relative: &Path) -> Option<(PathBuf, Vec<u8>)> {
        let path = root.join(relative);
        self.files.push(path.clone());
        let read = if self.pulled_bytes > MAX_PULLED_BYTES {
            Err("is past the limit of 256 MiB for all that one file names".to_owned())
        } else {
            self.importer.files.read(root, relative)
        };
        let shown = excerpt(&relative.to_string_lossy());
        let bytes = read.map_err(|why| self.warn(format_args!("`{shown}` {why}"))).ok()??;
        self.pulled_bytes += bytes.len();
        Some((path, std::sync::Arc::unwrap_or_clone(bytes)))
    }

    /// Looks for a file that this one names: from the asset root, then from this file's folder
    /// with ever fewer of the path's own folders. Fails if the path climbs out.
    pub fn find(&mut self, written: &str) -> Result<Option<(PathBuf, Vec<u8>)>, Problem> {
        let relative = inside(written)?;
        let folder = folder_of(self.source);
        let root = self.importer.root.clone().or_else(|| {
            let assets = folder.ancestors().find(|folder| folder.ends_with("assets"))?;
            assets.parent().filter(|_| relative.starts_with("assets")).map(Path::to_owned)
        });
        let mut places = Vec::from_iter(root.map(|root| (root, relative.clone())));
        let steps = Vec::from_iter(&relative);
        for kept in [steps.len(), 2, 1].into_iter().filter(|kept| *kept <= steps.len()) {
            places.push((folder.to_owned(), steps[steps.len() - kept..].iter().collect()));
        }
        if steps.len() == 1 && !written.starts_with(['/', '\\']) {
            places.reverse();
        }
        places.dedup();
        Ok(places.into_iter().find_map(|(root, relative)| self.read(&root, &relative)))
    }

    /// Going through the cue file's own reader keeps a direct load equal to a converted one.
    pub fn finish(mut self, registry: &Registry) -> Result<Imported, Error> {
        if self.cues.is_empty() {
            self.warn("there are no effects in it");
        }
        let mut root = Map::from_iter([("cues".to_owned(), self.cues.into())]);
        if !self.emitters.is_empty() {
            root.insert("emitters".to_owned(), self.emitters.into());
        }
        let mut root = Json::from(root);
        drop_signs_of_zeros(&mut root);
        let parsed = CueFile::parse(self.source, &root.to_string(), registry);
        let mut cues = parsed.map_err(|error| Error { position: None, ..error })?;
        cues.assets.extend(self.images.into_iter().map(|(name, image)| (name, image.into())));
        self.files.sort_unstable();
        self.files.dedup();
        Ok(Imported { cues, warnings: self.warnings, files: self.files, left_out: self.left_out })
    }
}

/// Flipping an axis makes -0, which a cue file writes as 0.
fn drop_signs_of_zeros(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(drop_signs_of_zeros),
        Json::Object(members) => members.values_mut().for_each(drop_signs_of_zeros),
        _ if json.as_f64() == Some(0.0) => *json = 0.into(),
        _ => {}
    }
}

/// The direction `radians` clockwise from +x, with exact zeros along the axes.
pub(crate) fn direction(radians: f64) -> [f64; 2] {
    [radians.cos(), radians.sin()].map(|part| if part.abs() < 1e-9 { 0.0 } else { part })
}

/// How a cue runs its emitter.
pub(crate) enum Run {
    Burst,
    For(f64),
    Held,
}

/// The range between two numbers, in either order.
pub(crate) fn range(one: f64, other: f64) -> Json {
    json!([one.min(other), one.max(other)])
}

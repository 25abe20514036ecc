//! Hot reload, by polling: a game has few cue files, and this survives every editor's way of saving.

use std::path::{Path, PathBuf};

use feel::file::Stamp;
use feel::{CueId, Error, Player};

use crate::files::load_file;

const SECONDS_BETWEEN_LOOKS: f32 = 0.1;

#[derive(Default)]
pub(crate) struct Watcher {
    files: Vec<Watched>,
    since_last_look: f32,
}

struct Watched {
    path: PathBuf,
    stamp: Option<Stamp>,
    /// The files that it draws on, such as sounds, images and a manifest's bundles.
    others: Vec<(PathBuf, Option<Stamp>)>,
    error: Option<Error>,
}

impl Watcher {
    /// Loads a file and watches it, even if it is broken now, so that mending it is enough.
    pub fn load(&mut self, path: &Path, player: &mut Player) -> Result<Vec<CueId>, Error> {
        // The stamp comes first, so that a save during the read is seen next time.
        let mut watched = Watched {
            path: path.to_owned(),
            stamp: Stamp::of(path),
            others: Vec::new(),
            error: None,
        };
        let loaded = watched.load(player);
        watched.error = loaded.clone().err();
        match self.files.iter_mut().find(|known| known.path == path) {
            Some(known) => *known = watched,
            None => self.files.push(watched),
        }
        loaded
    }

    pub fn update(&mut self, real_dt: f32, player: &mut Player) {
        self.since_last_look += real_dt;
        if self.since_last_look < SECONDS_BETWEEN_LOOKS {
            return;
        }
        self.since_last_look = 0.0;
        let mut any_loaded = false;
        for file in &mut self.files {
            if file.has_changed() {
                any_loaded |= file.reload(player);
            }
        }
        // One file's edit can mend another, by defining a cue that it uses.
        while std::mem::take(&mut any_loaded) {
            for file in self.files.iter_mut().filter(|file| file.error.is_some()) {
                any_loaded |= file.reload(player);
            }
        }
    }

    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.files.iter().filter_map(|file| file.error.as_ref())
    }
}

impl Watched {
    fn has_changed(&mut self) -> bool {
        let others = self.others.iter_mut().map(|(path, known)| (&*path, known));
        let all = others.chain([(&self.path, &mut self.stamp)]);
        all.fold(false, |changed, (path, known)| {
            let stamp = Stamp::of(path);
            changed | (std::mem::replace(known, stamp) != stamp)
        })
    }

    fn load(&mut self, player: &mut Player) -> Result<Vec<CueId>, Error> {
        let mut others = Vec::new();
        let loaded = load_file(&self.path, player, &mut others);
        self.others = others.iter().map(|path| (path.clone(), Stamp::of(path))).collect();
        loaded
    }

    fn reload(&mut self, player: &mut Player) -> bool {
        let error = self.load(player).err();
        if let Some(error) = error.as_ref().filter(|error| Some(*error) != self.error.as_ref()) {
            player.report(&format!("{error} (the cues loaded before stay)"));
        }
        self.error = error;
        self.error.is_none()
    }
}

//! The sounds that an alias can name: the game's own, then its cue files', then the built-in ones.

use std::sync::{Arc, LazyLock};

use feel::{CueFile, Name, NameId, Player, Registry, excerpt, suggestion};
use rustc_hash::FxHashMap;

use crate::SoundSource;
use crate::recording::{Origin, Recording};
use crate::synth::Synth;

/// Synthesised ahead of use; any more waits until it is played.
const MOST_SECONDS_PREPARED: f64 = 300.0;

/// Constant data, parsed and synthesised once for all players.
static BUILTIN: LazyLock<Vec<(Name, Arc<Recording>)>> = LazyLock::new(|| {
    let mut registry = Registry::default();
    registry.add_section::<SoundSource>();
    let file = CueFile::parse("builtin.json", include_str!("builtin.json"), &registry);
    let assets = file.expect("the built-in sounds are tested").assets.into_iter();
    assets
        .filter_map(|(name, asset)| match asset.downcast()? {
            SoundSource::Synth(synth) => Some((name, Arc::new(Recording::of_synth(synth)))),
            SoundSource::File(_) => None,
        })
        .collect()
});

/// The names of the sounds that need no file.
pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    BUILTIN.iter().map(|(name, _)| name.as_str())
}

/// The layers of a built-in sound, to copy and change.
pub fn builtin(name: &str) -> Option<&'static Synth> {
    match &builtin_recording(name.into())?.origin {
        Origin::Synth(synth) => Some(synth),
        Origin::File(_) => None,
    }
}

fn builtin_recording(alias: NameId) -> Option<&'static Arc<Recording>> {
    static BY_NAME: LazyLock<FxHashMap<NameId, &Arc<Recording>>> =
        LazyLock::new(|| BUILTIN.iter().map(|(name, recording)| (name.id(), recording)).collect());
    BY_NAME.get(&alias).copied()
}

#[derive(Default)]
pub(crate) struct Bank {
    loaded: FxHashMap<NameId, (Name, Arc<Recording>)>,
    /// Each with its recording, or with why it has none.
    defined: FxHashMap<NameId, (Name, Result<Arc<Recording>, String>)>,
    /// Replaced recordings, kept so that the audio thread is never the one to free them.
    retired: Vec<Arc<Recording>>,
    /// What is wrong with a file that was good when it was last loaded.
    pub reload_fault: Option<String>,
}

impl Bank {
    pub fn get(&self, alias: NameId) -> Option<&Arc<Recording>> {
        match (self.loaded.get(&alias), self.defined.get(&alias)) {
            (Some((_, recording)), _) => Some(recording),
            (None, Some((_, recording))) => recording.as_ref().ok(),
            (None, None) => builtin_recording(alias),
        }
    }

    /// Why [`get`](Self::get) gives nothing.
    pub fn explain(&self, alias: &Name) -> String {
        let shown = excerpt(alias.as_str());
        match self.defined.get(&alias.id()) {
            Some((_, Err(why))) => format!("the sound `{shown}` is not loaded: {why}"),
            _ if alias.as_str().contains('.') => {
                format!("unknown sound `{shown}`; give a file a name under `sounds` first")
            }
            _ => format!("unknown sound `{shown}`{}", suggestion(alias.as_str(), self.names())),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let loaded = self.loaded.values().map(|(name, _)| name);
        let own = loaded.chain(self.defined.values().map(|(name, _)| name));
        let mut names: Vec<&str> =
            own.chain(BUILTIN.iter().map(|(name, _)| name)).map(Name::as_str).collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter()
    }

    pub fn load(&mut self, alias: &str, recording: Recording) {
        self.unload(alias);
        self.loaded.insert(alias.into(), (alias.into(), Arc::new(recording)));
    }

    pub fn unload(&mut self, alias: &str) -> bool {
        self.loaded.remove(&alias.into()).map(|(_, old)| self.retired.push(old)).is_some()
    }

    /// Takes over one of the player's `sounds`, keeping its recording if it has not changed.
    pub fn refresh(&mut self, name: &Name, player: &Player) {
        let previous = self.defined.remove(&name.id()).and_then(|(_, known)| known.ok());
        let Some((sound, source)) = player.asset::<SoundSource>(name) else {
            return self.retired.extend(previous);
        };
        let recording = match (sound, &previous) {
            (SoundSource::File(file), None) => file.load(player.files(), source, None),
            (SoundSource::File(file), Some(known)) => {
                file.load(player.files(), source, Some(known)).or_else(|why| {
                    self.reload_fault = Some(why);
                    Ok(known.clone())
                })
            }
            (SoundSource::Synth(synth), Some(known)) if matches!(&known.origin, Origin::Synth(old) if old == synth) => {
                Ok(known.clone())
            }
            (SoundSource::Synth(synth), _) => Ok(Arc::new(Recording::of_synth(synth))),
        };
        let is_kept = |old: &_| recording.as_ref().is_ok_and(|new| Arc::ptr_eq(new, old));
        self.retired.extend(previous.filter(|old| !is_kept(old)));
        self.defined.insert(name.id(), (name.clone(), recording));
    }

    /// Synthesises ahead of the first plays: beside the game if there are threads, and now if not.
    pub fn prepare(&self) {
        let defined = self.defined.values().filter_map(|(_, recording)| recording.as_ref().ok());
        let all = defined.chain(BUILTIN.iter().map(|(_, recording)| recording));
        let mut seconds = 0.0;
        let within_limit = |recording: &&Arc<Recording>| {
            seconds += recording.seconds;
            seconds < MOST_SECONDS_PREPARED
        };
        let synthesised = all.filter(|recording| matches!(recording.origin, Origin::Synth(_)));
        let wanted: Vec<_> = synthesised
            .take_while(within_limit)
            .filter(|it| it.claim_preparing())
            .cloned()
            .collect();
        if !wanted.is_empty() {
            let work = move || wanted.iter().for_each(|recording| _ = recording.clip());
            if std::thread::Builder::new().spawn(work.clone()).is_err() {
                work();
            }
        }
    }

    pub fn free_retired(&mut self) {
        self.retired.retain(|recording| Arc::strong_count(recording) > 1);
    }
}

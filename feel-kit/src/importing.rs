//! Other tools' effect files.

use std::path::PathBuf;

use feel::{CueId, Error, Player};
use feel_import::Importer;

use crate::Kit;

/// Keeps the choices with the player, where hot reload finds them.
#[derive(Default)]
struct Choices(Importer);

impl feel::Service for Choices {}

pub(crate) fn install(player: &mut Player) {
    feel_import::install(player);
    player.add_service(Choices::default());
}

fn importer(player: &mut Player) -> &mut Importer {
    &mut player.service_mut::<Choices>().expect("the kit has installed it").0
}

impl Kit {
    /// The choices that foreign files are loaded with from now on, such as the asset root.
    pub fn importer(&mut self) -> &mut Importer {
        importer(&mut self.player)
    }

    /// Fetches the files that a foreign file names, and those that they name, and then loads it.
    pub(crate) async fn fetch_and_load(
        &mut self,
        source: &str,
        bytes: &[u8],
    ) -> Result<Vec<CueId>, Error> {
        let (mut importer, mut tried) = (self.importer().clone(), Vec::new());
        loop {
            let imported = importer.translate(source, bytes, self.registry())?;
            let mut wanted = imported.map_or_else(Vec::new, |imported| imported.files);
            // What is on a disk is read from there, with the checks on links and sizes.
            wanted.retain(|path| !tried.contains(path) && !path.exists());
            if wanted.is_empty() {
                return load_with(&importer, source, bytes, &mut self.player, &mut Vec::new());
            }
            for path in wanted {
                if let Ok(bytes) = macroquad::file::load_file(&path.to_string_lossy()).await {
                    importer.fetched.insert(path.clone(), bytes);
                }
                tried.push(path);
            }
        }
    }
}

/// Loads a file of any format, and adds the other files that it draws on to `others`.
pub(crate) fn load_bytes(
    source: &str,
    bytes: &[u8],
    player: &mut Player,
    others: &mut Vec<PathBuf>,
) -> Result<Vec<CueId>, Error> {
    load_with(&importer(player).clone(), source, bytes, player, others)
}

fn load_with(
    importer: &Importer,
    source: &str,
    bytes: &[u8],
    player: &mut Player,
    others: &mut Vec<PathBuf>,
) -> Result<Vec<CueId>, Error> {
    let Some(imported) = importer.translate(source, bytes, player.registry())? else {
        let loaded = player.load_bytes(source, bytes);
        others.extend(feel_import::image_paths(player, source));
        return loaded;
    };
    imported.warnings.iter().for_each(|warning| player.report(warning));
    others.extend(imported.files);
    player.load_cues(source, &imported.cues)
}

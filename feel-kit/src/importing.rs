//! Other tools' effect files.

mod spawns;

pub use spawns::{SpawnCounts, Spawned};

use feel::{Error, Player};
use feel_import::{Imported, Importer};

use crate::Kit;

/// Keeps the choices with the player, where hot reload finds them.
#[derive(Default)]
struct Choices(Importer);

impl feel::Service for Choices {}

pub(crate) fn install(player: &mut Player) {
    feel_import::install(player);
    player.add_service(Choices::default());
    player.add_service(spawns::Tally::default());
}

fn importer(player: &mut Player) -> &mut Importer {
    &mut player.service_mut::<Choices>().expect("the kit has installed it").0
}

impl Kit {
    /// The choices that foreign files are loaded with from now on, such as the asset root.
    pub fn importer(&self) -> &Importer {
        &self.player.service::<Choices>().expect("the kit has installed it").0
    }

    /// The importer, to change its choices.
    pub fn importer_mut(&mut self) -> &mut Importer {
        importer(&mut self.player)
    }
}

/// The file as cues, if it is another tool's.
pub(crate) fn translate(
    source: &str,
    bytes: &[u8],
    player: &mut Player,
) -> Result<Option<Imported>, Error> {
    let importer = Importer { files: player.files().clone(), ..importer(player).clone() };
    let mut imported = importer.translate(source, bytes, player.registry())?;
    imported.iter_mut().for_each(|imported| imported.keep_last_good(player));
    Ok(imported)
}

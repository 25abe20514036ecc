//! The importers, through a player that needs no window.

mod bad_input;
mod formats;
mod pictures;
mod sheets;

use std::sync::{Arc, Mutex};

use feel::{Error, Player, Rgba, at};
use feel_import::pixels::{Picture, encode};
use feel_import::{Imported, Importer};
use feel_particles::{ParticleState, Particles};
use feel_render::draw::DrawList;

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../files/", $name)))),*] };
}

const FILES: [(&str, &str); 7] = files![
    "recipe.json",
    "bundle.json",
    "fx.xml",
    "jet.pex",
    "jet.plist",
    "embers.json",
    "entry.json"
];

fn file(name: &str) -> &'static str {
    FILES.iter().find(|file| file.0 == name).unwrap().1
}

fn dot() -> Vec<u8> {
    encode(&Picture::paint(80, 40, false, |_| Rgba::WHITE)).unwrap()
}

struct Rig {
    player: Player,
    importer: Importer,
    reports: Arc<Mutex<Vec<String>>>,
}

impl Rig {
    fn new() -> Self {
        let (mut player, reports) = (Player::new(), Arc::<Mutex<Vec<String>>>::default());
        feel_render::install(&mut player);
        feel_particles::install(&mut player);
        feel_audio::install(&mut player);
        feel_import::install(&mut player);
        let sink = reports.clone();
        player.set_reporter(move |line| sink.lock().unwrap().push(line.to_owned()));
        let mut importer = Importer::default();
        importer.files.supply("dot.png", dot());
        Self { player, importer, reports }
    }

    fn with(name: &str, text: &str) -> Self {
        let mut rig = Self::new();
        rig.load(name, text).unwrap();
        rig
    }

    fn load(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Imported, Error> {
        let imported = self.importer.translate(name, bytes.as_ref(), self.player.registry())?;
        let imported = imported.ok_or_else(|| Error::in_file(name, "is not foreign"))?;
        self.player.load_cues(name, &imported.cues)?;
        Ok(imported)
    }

    /// Plays a cue at the origin, and gives the particles that there are `seconds` later.
    fn play(&mut self, cue: &str, seconds: f32) -> Vec<ParticleState> {
        self.player.play(cue, at((0.0, 0.0)));
        self.run(seconds)
    }

    fn run(&mut self, seconds: f32) -> Vec<ParticleState> {
        for _ in 0..10 {
            self.player.update(seconds / 10.0);
        }
        Particles::of(&mut self.player).iter().collect()
    }

    fn list(&mut self) -> DrawList {
        let mut list = DrawList::default();
        list.fill(&mut self.player);
        list
    }
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
}

#[test]
fn a_converted_file_plays_as_the_original_does() {
    for (name, text) in FILES {
        let (mut direct, mut converted) = (Rig::new(), Rig::new());
        let cues = direct.load(name, text).unwrap().cues;
        converted.player.load_str("elsewhere/out.json", &cues.to_json().unwrap()).unwrap();
        let [first, second] = [&mut direct, &mut converted].map(|rig| {
            for (cue, _) in &cues.cues {
                rig.player.play(cue.as_str(), at((5.0, 7.0)));
            }
            (
                rig.run(0.15),
                Vec::from_iter(rig.list().batches().map(|batch| format!("{:?}", batch.geometry))),
            )
        });
        assert!(!first.1.is_empty(), "{name} draws nothing");
        assert_eq!(first, second, "{name}");
        assert_eq!(*converted.reports.lock().unwrap(), [""; 0]);
    }
}

//! Sound files, and the `sounds` section of cue files.

use std::fs;
use std::path::{Path, PathBuf};

use feel::{CueFile, Rng};
use feel_kit::prelude::*;

use super::rig::*;

/// A quarter of a second of 440 Hz at half scale, made by `sox` and `lame`.
const TONES: [(&str, &[u8]); 4] = [
    ("tone.wav", include_bytes!("tone.wav")),
    ("tone.ogg", include_bytes!("tone.ogg")),
    ("tone.mp3", include_bytes!("tone.mp3")),
    ("tone.flac", include_bytes!("tone.flac")),
];

/// Saves `game/cues.json`, whose cue `cue` plays a sound defined as `definition`.
fn save_cues(root: &Path, definition: &str) -> PathBuf {
    fs::create_dir_all(root.join("game/sfx")).unwrap();
    let text =
        format!(r#"{{"sounds": {{"own": {definition}}}, "cues": {{"cue": {{"sound": "own"}}}}}}"#);
    fs::write(root.join("game/cues.json"), text).unwrap();
    root.join("game/cues.json")
}

#[test]
fn each_format_plays_from_a_path_and_from_bytes() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in TONES {
        let mut rig = Rig::new();
        fs::write(folder.path().join(name), bytes).unwrap();
        rig.kit.load_sound("path", folder.path().join(name)).unwrap();
        rig.kit.load_sound_bytes("bytes", bytes).unwrap();
        for alias in ["path", "bytes"] {
            assert_near(rig.kit.audio().seconds(alias).unwrap(), 0.25, 0.002);
            rig.play(alias, sound(alias));
            let heard = rig.run(0.3);
            assert_near(amplitude_at(440.0, &heard[RATE / 10..RATE / 5]), 0.5, 0.03);
        }
    }
}

#[test]
fn a_corrupt_file_is_an_error_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("broken.wav");
    let faulty = [
        &b""[..],
        b"not a sound at all",
        &TONES[0].1[..30],
        &TONES[0].1[..5000],
        &TONES[1].1[..200],
        &wav(&[]),
        &wav(&[0.0, f32::NAN]),
    ];
    let mut kit = Kit::headless();
    for bytes in faulty {
        fs::write(&path, bytes).unwrap();
        let error = kit.load_sound("own", &path).unwrap_err().to_string();
        assert!(error.contains("broken.wav: "), "{error}");
        let error = kit.load_sound_bytes("own", bytes).unwrap_err().to_string();
        assert!(error.starts_with("the sound `own` "), "{error}");
    }
    assert!(kit.load_sound("own", folder.path()).unwrap_err().message.contains("not a file"));
    assert_eq!(kit.audio().seconds("own"), None);
}

#[test]
fn damaged_files_never_panic_or_put_bad_samples_out() {
    let (mut rng, mut rig) = (Rng::new(5), Rig::new());
    let cue = rig.kit.define("cue", sound("damaged")).unwrap();
    let mut refused = 0;
    for (_, bytes) in TONES.into_iter().cycle().take(200) {
        let mut bytes = bytes.to_vec();
        for reach in [48, 400, bytes.len() as u32] {
            bytes[rng.below(reach) as usize] = rng.bits() as u8;
        }
        refused += usize::from(rig.kit.load_sound_bytes("damaged", &bytes).is_err());
        rig.kit.play(cue, ());
        assert!(rig.run(0.01).iter().all(|sample| sample.abs() < 0.96));
    }
    assert!((20..200).contains(&refused), "{refused}");
}

#[test]
fn a_cue_file_finds_its_sounds_beside_itself_and_can_play_them_at_once() {
    let root = tempfile::tempdir().unwrap();
    for path in [r#""sfx/a.wav""#, r#""sfx\\a.wav""#, r#""./sfx/../sfx/a.wav""#] {
        let cues = save_cues(root.path(), path);
        fs::write(root.path().join("game/sfx/a.wav"), tone(300.0, 0.2)).unwrap();
        let mut rig = Rig::new();
        rig.kit.load(cues).unwrap();
        rig.kit.play("cue", ());
        assert_near(hertz(&rig.run(0.1)), 300.0, 0.1);
    }
}

#[test]
fn a_cue_file_with_a_bad_sound_file_loads_nothing_and_says_where() {
    let root = tempfile::tempdir().unwrap();
    let outside = root.path().join("outside.wav");
    fs::write(&outside, tone(300.0, 0.2)).unwrap();
    save_cues(root.path(), "0");
    fs::write(root.path().join("game/bad.ogg"), "text").unwrap();
    let absolute = format!("{outside:?}");
    let mut cases = vec![
        (r#""../outside.wav""#, "leaves the asset root"),
        (r#""sfx\\..\\..\\outside.wav""#, "leaves the asset root"),
        (r#""C:\\outside.wav""#, "leaves the asset root"),
        (&absolute, "leaves the asset root"),
        (r#""gone.wav""#, "`gone.wav` is not found"),
        (r#""bad.ogg""#, "`bad.ogg` is not a WAV"),
        (r#""""#, "expected the path"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, root.path().join("game/link.wav")).unwrap();
        cases.push((r#""link.wav""#, "is a link that leaves"));
    }
    for (path, expected) in cases {
        let mut kit = Kit::headless();
        let error = kit.load(save_cues(root.path(), path)).unwrap_err();
        assert!(error.message.contains(expected), "{error}");
        assert_eq!((&*error.path, error.position.is_some()), ("sounds.own", true));
        assert_eq!(kit.cue_id("cue"), None);
    }
}

#[test]
fn a_reload_keeps_an_unchanged_sound_playing_and_picks_up_a_changed_one() {
    let root = tempfile::tempdir().unwrap();
    let (cues, file) = (save_cues(root.path(), r#""a.wav""#), root.path().join("game/a.wav"));
    fs::write(&file, tone(300.0, 0.2)).unwrap();
    let mut rig = Rig::new();
    rig.kit.load(&cues).unwrap();
    rig.play("hum", state(sound("own")));
    rig.kit.load(&cues).unwrap();
    assert_near(hertz(&rig.run(0.1)), 300.0, 0.1);
    assert_eq!(rig.kit.audio().counts().started, 1);

    fs::write(&file, tone(500.0, 0.2)).unwrap();
    rig.kit.load(&cues).unwrap();
    assert_near(hertz(&rig.run(0.1)[RATE / 25..]), 500.0, 0.1);
    fs::write(&file, "half saved").unwrap();
    rig.kit.load(&cues).unwrap();
    assert_near(hertz(&rig.run(0.05)), 500.0, 0.1);
    assert!(matches!(&rig.reports.lines()[..], [line] if line.starts_with("`a.wav` is")));

    let synthesised = r#"[{"wave": "sine", "frequency": 700, "hold": 1}]"#;
    rig.kit.load(save_cues(root.path(), synthesised)).unwrap();
    assert_near(hertz(&rig.run(0.1)[RATE / 25..]), 700.0, 0.5);
}

#[test]
fn cues_from_memory_can_have_their_sounds_supplied() {
    let mut rig = Rig::new();
    let text = r#"{"sounds": {"own": "a.wav"}, "cues": {"cue": {"sound": "own"}}}"#;
    let error = rig.kit.load_str("fetched/cues.json", text).unwrap_err();
    assert_eq!(error.message, "`a.wav` is not found");
    assert_eq!(rig.kit.named_files("fetched/cues.json"), [Path::new("fetched/a.wav")]);

    rig.kit.supply_file("fetched/a.wav", tone(300.0, 0.2));
    rig.kit.load_str("fetched/cues.json", text).unwrap();
    rig.kit.play("cue", ());
    assert_near(hertz(&rig.run(0.1)), 300.0, 0.1);
}

#[test]
fn saving_a_sound_file_is_enough_to_mend_or_change_the_cues_that_name_it() {
    let root = tempfile::tempdir().unwrap();
    let (cues, file) = (save_cues(root.path(), r#""a.wav""#), root.path().join("game/a.wav"));
    let mut kit = Kit::headless();
    kit.load(&cues).unwrap_err();
    for seconds in [0.25, 0.5] {
        fs::write(&file, tone(300.0, seconds)).unwrap();
        kit.update(0.2);
        assert_near(kit.audio().seconds("own").unwrap(), seconds as f32, 0.001);
    }
}

#[test]
fn a_files_sound_shadows_a_built_in_one_until_it_is_taken_out() {
    let mut kit = Kit::headless();
    let built_in = kit.audio().seconds("hit");
    let text = r#"{"sounds": {"hit": [{"wave": "noise", "attack": 1, "decay": 2}]}}"#;
    kit.load_str("cues.json", text).unwrap();
    assert_eq!(kit.audio().seconds("hit"), Some(3.0));
    kit.load_str("cues.json", r#"{"cues": {}}"#).unwrap();
    assert_eq!(kit.audio().seconds("hit"), built_in);
}

#[test]
fn a_faulty_synthesised_sound_is_refused_with_its_path() {
    let cases = [
        (r#"{"layers": []}"#, "layers", "at least one layer"),
        (r#"[{"wave": "sin"}]"#, "[0].wave", "did you mean `sine`?"),
        (r#"[{"wave": "saw", "frequency": 0}]"#, "[0].frequency", "from 1 to 20000"),
        (r#"[{"wave": "saw", "notes": []}]"#, "[0].notes", "at least one note"),
        (r#"[{"wave": "noise", "fm": {"ratio": 1, "depth": 1}}]"#, "[0].fm", "no phase"),
        (r#"[{"wave": "saw", "hold": 9, "decay": 9}]"#, "own", "may last 10 seconds"),
        (r#"[{"wave": "saw", "hold": 9, "notes": [0, 1, 2, 3, 4, 5, 6]}]"#, "own", "60 seconds"),
        (r#"{"file": "a.wav"}"#, "file", "the path alone"),
    ];
    for (definition, path, message) in cases {
        let text = format!(r#"{{"sounds": {{"own": {definition}}}}}"#);
        let error = Kit::headless().load_str("cues.json", &text).unwrap_err();
        assert!(error.path.ends_with(path) && error.message.contains(message), "{error}");
    }
}

#[test]
fn the_gallery_has_every_sound_and_its_file_round_trips() {
    let text = include_str!("../../../examples/cues/sound.json");
    let mut kit = Kit::headless();
    let reports = Reports::of(&mut kit);
    for cue in kit.load_str("sound.json", text).unwrap() {
        kit.play(cue, ());
    }
    for name in feel_kit::audio::builtin_names() {
        assert!(kit.cue(&format!("sound_{name}")).is_some_and(|cue| !cue.description.is_empty()));
    }
    assert_eq!(reports.lines(), [""; 0]);
    let file = CueFile::parse("sound.json", text, kit.registry()).unwrap();
    assert_eq!(CueFile::parse("again", &file.to_json().unwrap(), kit.registry()).unwrap(), file);
}

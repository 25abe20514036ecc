//! Files that are wrong, hostile or damaged.

use feel::Rng;
use feel_import::pixels::decode;

use crate::{FILES, Rig, dot, file};

#[test]
fn a_refusal_names_its_cause() {
    let recipe = |from, to| file("recipe.json").replace(from, to);
    let bundle = |from, to| file("bundle.json").replace(from, to);
    let cases = [
        (recipe("32", "201"), "4:33: particles[0].count: must be from 0 to 200"),
        (recipe("spark", "sprak"), "`sprak` is not one of"),
        (recipe("0.8, 0.3", "204, 77"), "color[1]"),
        (recipe("480", "1e999"), "speed"),
        (recipe("\"name\"", "\"title\""), "name: is required"),
        (recipe("cleave", ""), "name: is required"),
        (recipe("\n}", "}") + &" ".repeat(128 << 10), "128 KiB"),
        (r#"[{"name": "a"}, {"name": "a"}]"#.into(), "given twice"),
        (format!("[{}]", r#"{"name": "a"},"#.repeat(65)), "more than 64 recipes"),
        (format!(r#"{{"name": "a", "particles": [{}]}}"#, "{},".repeat(9)), "more than 8 groups"),
        (bundle("#70FFc0", "#7fc"), "a colour such as"),
        (bundle("3.0", "3.5"), "light.priority: expected a whole number"),
        (bundle("magic", "Magic"), "cards[0].distortion"),
        (file("fx.xml").replace("1.1", "1,1"), "4:5: geyser.finalscale: expected a number"),
        (file("jet.pex").replace("\"40\"", "\"NaN\""), "gravityy"),
        (file("entry.json").replace("/assets/vfx", ".."), "leaves the asset root"),
        (file("entry.json").replace('6', "9"), "layout.total"),
        (format!(r#"{{"cards": [{}]}}"#, "{},".repeat(4097)), "more than 4096 items"),
        (format!("<effects>{}</effects>", "<particleeffect/>".repeat(16_384)), "16384 parts"),
        ("<html/>".into(), "<html> is not an effect file"),
        ("<a>".repeat(100_000), "nested"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><effects/>".into(), "entities"),
        ("bplist00".into(), "binary property list"),
        ("\u{1}\u{2}".into(), "is binary"),
    ];
    for (text, cause) in cases {
        let mut rig = Rig::new();
        let error = rig.load("file", text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(rig.player.cues().count(), 0);
    }
}

#[test]
fn a_manifest_cannot_multiply_one_bundle_without_end() {
    let mut rig = Rig::new();
    rig.importer.files.supply("b.json", format!(r#"{{"cards": [{}]}}"#, "{},".repeat(4096)));
    let entries = r#"{"name": "b", "path": "b.json"},"#.repeat(4096);
    let error = rig.load("pack.json", format!(r#"{{"categories": {{"a": [{entries}]}}}}"#));
    assert!(error.unwrap_err().to_string().contains("16384 parts"));
}

#[test]
fn a_misspelt_designer_field_is_warned_of() {
    for name in ["jet.pex", "jet.plist"] {
        let mut rig = Rig::new();
        let clean = rig.load(name, file(name)).unwrap().warnings;
        assert!(!clean.concat().contains("unknown"), "{clean:?}");
        let warnings = rig.load(name, file(name).replace("speed", "sped")).unwrap().warnings;
        assert!(warnings[0].contains("did you mean `speed`"), "{warnings:?}");
    }
}

#[test]
fn a_missing_image_is_stood_in_for_by_the_picture_that_it_is_named_after() {
    let mut rig = Rig::with("fx.xml", &file("fx.xml").replace("MIST_B", "IMAGE_FX_LEAF2"));
    let canvas = feel_render::draw::Canvas::of(&mut rig.player);
    assert_eq!(canvas.image("IMAGE_FX_LEAF2"), canvas.image("builtin:leaf"));
    assert_ne!(canvas.image("MIST_A"), canvas.image("builtin:leaf"));
}

#[test]
fn a_huge_image_is_refused_from_its_header() {
    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, 60_000, 60_000).write_header().map(drop).unwrap();
    assert!(decode(&bytes).unwrap_err().contains("8192"));
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_out_of_the_root() {
    let folder = tempfile::tempdir().unwrap();
    let (inner, outer) = (folder.path().join("fx"), folder.path().join("outer.png"));
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(&outer, dot()).unwrap();
    std::os::unix::fs::symlink(outer, inner.join("dot.png")).unwrap();
    let imported =
        Rig::new().load(inner.join("jet.pex").to_str().unwrap(), file("jet.pex")).unwrap();
    assert!(imported.warnings[0].contains("leaves the asset root"), "{:?}", imported.warnings);
    assert!(!imported.cues.to_json().unwrap().contains("data:"));
}

fn mutated(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    const PIECES: [&str; 12] =
        ["0", "-", "999999", "1e-30", "e9", ",", "\"", "<", "null", "[]", "é", ".5"];
    let mut bytes = bytes.to_vec();
    for _ in 0..=rng.below(2) {
        let digits = Vec::from_iter((0..bytes.len()).filter(|at| bytes[*at].is_ascii_digit()));
        let anywhere = rng.below(bytes.len() as u32) as usize;
        let digit = digits.get(rng.below(digits.len().max(1) as u32) as usize).copied();
        let at = digit.filter(|_| rng.below(4) > 0).unwrap_or(anywhere);
        match rng.below(6) {
            0 => bytes[at] = rng.below(256) as u8,
            kind => drop(
                bytes
                    .splice(at..at + usize::from(kind < 3), PIECES[rng.below(12) as usize].bytes()),
            ),
        }
    }
    bytes
}

#[test]
fn mutated_files_load_and_play_or_are_refused() {
    let mut rng = Rng::new(7);
    for (name, text) in FILES {
        let (mut rig, mut loaded) = (Rig::new(), 0);
        for _ in 0..200 {
            let Ok(imported) = rig.load(name, mutated(text.as_bytes(), &mut rng)) else { continue };
            loaded += 1;
            for (cue, _) in &imported.cues.cues {
                rig.player.play(cue.as_str(), feel::at((0.0, 0.0)));
            }
            rig.player.update(0.02);
            rig.list();
            rig.player.clear_level();
        }
        assert!((10..200).contains(&loaded), "{name}: {loaded}");
    }
}

#[test]
fn mutated_images_decode_whole_or_are_refused() {
    let mut jpeg = Vec::new();
    jpeg_encoder::Encoder::new(&mut jpeg, 80)
        .encode(&[90; 768], 16, 16, jpeg_encoder::ColorType::Rgb)
        .unwrap();
    let mut rng = Rng::new(7);
    for bytes in [dot(), jpeg] {
        for _ in 0..200 {
            assert!(decode(&mutated(&bytes, &mut rng)).map_or(true, |picture| picture.is_whole()));
        }
    }
}

//! `feel import` and `feel pack`, and foreign files in the kit.

use std::fs;
use std::path::Path;
use std::process::Command;

use feel_kit::import::pixels::{Picture, encode};
use feel_kit::prelude::*;
use feel_kit::render::draw::Canvas;

fn feel(folder: &Path, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_feel"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// Orange discs on black, 20 pixels apart.
fn discs(width: u16) -> Vec<u8> {
    let color = |point: feel_kit::feel::Vec2| {
        Rgba::hex(if (point % 20.0 - 10.0).length() < 6.0 { 0xff8020 } else { 0 })
    };
    encode(&Picture::paint(width, 40, false, color)).unwrap()
}

/// Needs a display.
#[test]
fn a_converted_file_renders_the_same_pixels() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, files) =
        (folder.path(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../feel-import/tests/files"));
    fs::create_dir(folder.join("out")).unwrap();
    fs::write(folder.join("dot.png"), discs(80)).unwrap();
    let mut strips = Vec::new();
    for (name, cue) in [
        ("recipe.json", "cleave"),
        ("bundle.json", "bundle"),
        ("fx.xml", "puff"),
        ("jet.pex", "jet"),
        ("jet.plist", "jet"),
        ("embers.json", "embers"),
        ("entry.json", "VFX_DOT"),
    ] {
        fs::copy(files.join(name), folder.join(name)).unwrap();
        feel(folder, &format!("import {name} -o out/cues.json")).unwrap();
        let [direct, converted] = [name, "out/cues.json"].map(|file| {
            feel(
                folder,
                &format!("render --file {file} {cue} --fps 10 --seconds 0.1 -o strip.png"),
            )
            .unwrap();
            fs::read(folder.join("strip.png")).unwrap()
        });
        assert!(direct == converted && !strips.contains(&direct), "{name}");
        strips.push(direct);
    }
    let converted = fs::read_to_string(folder.join("out/cues.json")).unwrap();
    assert_eq!(feel(folder, "import out/cues.json").unwrap(), converted);
    assert!(
        feel(folder, "import recipe.json -o ./recipe.json").unwrap_err().contains("is the input")
    );
}

#[test]
fn a_packed_sheet_comes_with_an_entry_that_loads() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("raw.png"), discs(60)).unwrap();
    let said = feel(folder.path(), "pack raw.png --frames 5 --cell 32 -o boom.png").unwrap();
    assert_eq!(said, "boom: 5 frames in 3x2 cells of 32 px\n");
    assert!(feel(folder.path(), "check boom.json").unwrap().starts_with("boom  0.5 s"));
}

#[test]
fn saving_an_image_reloads_the_files_that_name_it() {
    let native = r#"{"images": {"VFX": "dot.png"}, "cues": {}}"#;
    for text in [native, r#"{"id": "VFX", "src": "dot.png"}"#] {
        let (folder, mut kit) = (tempfile::tempdir().unwrap(), Kit::headless());
        fs::write(folder.path().join("a.json"), text).unwrap();
        kit.load(folder.path().join("a.json")).unwrap();
        let width = |kit: &mut Kit| Canvas::of(kit).image("VFX").unwrap().pixels.x;
        assert_eq!(width(&mut kit), 64.0, "the stand-in");
        fs::write(folder.path().join("dot.png"), discs(100)).unwrap();
        kit.update(0.2);
        assert_eq!(width(&mut kit), 100.0);
        fs::write(folder.path().join("dot.png"), "half a save").unwrap();
        kit.update(0.2);
        assert_eq!(width(&mut kit), 100.0, "the last good picture");
    }
}

#[test]
fn a_bad_save_of_a_bundle_leaves_its_last_good_cue() {
    let (folder, mut kit) = (tempfile::tempdir().unwrap(), Kit::headless());
    let manifest = r#"{"format": "r2d-vfx-pack", "categories": {"a": [{"name": "lamp", "path": "lamp.json"}]}}"#;
    fs::write(folder.path().join("pack.json"), manifest).unwrap();
    kit.load(folder.path().join("pack.json")).unwrap();
    for (text, seconds) in
        [(r#"{"light": {"life": 2}}"#, 2.0), ("{", 2.0), (r#"{"light": {"life": 0.5}}"#, 0.5)]
    {
        fs::write(folder.path().join("lamp.json"), text).unwrap();
        kit.update(0.2);
        assert_eq!(kit.duration("lamp"), Some(seconds));
    }
}

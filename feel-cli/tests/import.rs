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
    assert!(feel(folder, "import out/cues.json").unwrap_err().contains("a cue file already"));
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
    }
}

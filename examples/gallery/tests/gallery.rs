//! The gallery and the cues that it shows. Opening it needs a display.

use std::process::Command;

use feel_kit::prelude::*;

#[test]
fn the_gallery_opens_and_shows_its_characters() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("gallery.png");
    assert!(
        Command::new(env!("CARGO_BIN_EXE_gallery"))
            .arg("--picture")
            .arg(&path)
            .status()
            .unwrap()
            .success()
    );
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    let slime_green =
        bytes.chunks(3).filter(|pixel| pixel[1] > 150 && pixel[0] < 130 && pixel[2] < 150);
    assert!(slime_green.count() > 5000);
}

#[test]
fn every_leaf_is_on_show() {
    let mut kit = Kit::headless();
    kit.add_filter("negative", Category::Flash, include_str!("../negative.glsl")).unwrap();
    let mut texts = String::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../cues")).unwrap() {
        let path = file.unwrap().path();
        let before = kit.cues().count();
        let given = kit.load(&path).unwrap().len();
        assert_eq!(kit.cues().count(), before + given, "{path:?} reuses a name");
        texts += &std::fs::read_to_string(path).unwrap();
    }
    let leaves = kit.registry().nodes().filter(|node| node.category.is_some());
    let missing = Vec::from_iter(
        leaves.map(|leaf| leaf.name).filter(|name| !texts.contains(&format!("\"{name}\":"))),
    );
    assert!(missing.is_empty(), "{missing:?}");
}

//! The manual says what the code does.

use std::path::Path;

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).unwrap().replace('\r', "")
}

#[test]
fn the_readme_shows_the_program_that_is_built() {
    assert!(read("README.md").contains(&read("feel-kit/src/first_program.rs")));
}

#[test]
fn every_link_leads_somewhere_and_every_page_is_listed() {
    let pages = Vec::from_iter(
        std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path()),
    );
    for page in &pages {
        assert!(
            read("README.md").contains(&format!("(docs/{})", page.file_name().unwrap().display())),
            "{page:?}"
        );
    }
    for page in pages.into_iter().chain([root().join("README.md")]) {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.starts_with("http")) {
            assert!(page.with_file_name(link).exists(), "{page:?} links to {link}");
        }
    }
}

#[test]
fn the_examples_of_cue_files_load() {
    let block =
        |page| read(page).split("```jsonc").nth(1).unwrap().split("```").next().unwrap().to_owned();
    let mut kit = feel_kit::Kit::headless();
    assert_eq!(kit.load_str("files.md", &block("docs/files.md")).unwrap().len(), 2);
    let flash = r#"{"hit_flash": {"color": {"param": "tint", "default": "red"}}}"#;
    let used =
        ["flinch", "stumble", "spin", "burst"].map(|name| format!("\"{name}\": {flash},")).concat();
    kit.load_str(
        "directing.md",
        &format!("{{\"cues\": {{{used} \"all\": {}}}}}", block("docs/directing.md")),
    )
    .unwrap();
}

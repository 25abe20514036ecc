//! The manual says what the code does.

mod pages;
mod snippets;

use feel_kit::Kit;
use pages::{blocks, pages, read, root};

#[test]
fn the_readme_shows_the_program_that_is_built() {
    assert!(read("README.md").contains(&read("feel-kit/src/first_program.rs")));
}

#[test]
fn every_page_is_listed() {
    for page in pages().iter().filter(|page| !page.ends_with("README.md")) {
        let link = format!("(docs/{})", page.file_name().unwrap().display());
        assert!(read("README.md").contains(&link), "{page:?}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_to_its_heading() {
    let anchor_of = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    for page in pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            let is_heading = |line: &str| line.starts_with('#') && anchor_of(line) == anchor;
            let found = path.exists() && (anchor.is_empty() || read(&path).lines().any(is_heading));
            assert!(found, "{page:?} links to {link}");
        }
    }
}

#[test]
fn the_architecture_lists_folders_that_exist() {
    let text = read("ARCHITECTURE.md");
    let folders = Vec::from_iter(text.split('`').filter(|word| word.ends_with('/')));
    assert!(folders.len() > 8);
    folders.iter().for_each(|folder| assert!(root().join(folder).is_dir(), "{folder}"));
}

#[test]
fn every_block_of_json_loads_with_no_warning() {
    const SOUND: &[u8] = include_bytes!("../suite/sound/tone.ogg");
    const IMAGE: &[u8] = include_bytes!("../../examples/arena/assets/coin.png");
    let blocks = blocks("json");
    assert!(blocks.len() > 10);
    for (page, block) in blocks {
        let mut kit = Kit::headless();
        kit.set_reporter(|line| panic!("{line}"));
        kit.supply_file("sfx/door.ogg", SOUND);
        for image in ["boom.png", "boom.jpg", "art/smoke.png"] {
            kit.supply_file(image, IMAGE);
        }
        for name in ["flinch", "stumble", "spin", "burst"] {
            let tint = feel::param("tint", feel::Rgba::WHITE);
            kit.define(name, feel_kit::prelude::hit_flash().color(tint)).unwrap();
        }
        // A block is a whole file, some of its sections, some cues, or one node.
        let forms = [
            block.clone(),
            format!("{{ {block}\n}}"),
            format!("{{\"cues\": {{ {block}\n}} }}"),
            format!("{{\"cues\": {{\"cue\": {block}\n}} }}"),
        ];
        let errors = forms.iter().map(|text| kit.load_bytes(&page, text.as_bytes()).err());
        let errors = Option::<Vec<_>>::from_iter(errors);
        assert!(errors.is_none(), "{block}\n{errors:#?}");
    }
}

//! The manual's pages, and the blocks of code in them.

use std::path::{Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).unwrap().replace('\r', "")
}

/// Those in `docs`, and then the README.
pub fn pages() -> Vec<PathBuf> {
    let files = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages = Vec::from_iter(files.filter(|path| path.extension() == Some("md".as_ref())));
    pages.sort();
    pages.push(root().join("README.md"));
    pages
}

/// Each block whose language starts with `language`, and the name of its page.
pub fn blocks(language: &str) -> Vec<(String, String)> {
    let mut blocks = Vec::new();
    for page in pages() {
        for block in read(&page).split("\n```").skip(1).step_by(2) {
            if let Some((_, code)) = block.split_once('\n').filter(|_| block.starts_with(language))
            {
                blocks.push((page.file_stem().unwrap().display().to_string(), code.to_owned()));
            }
        }
    }
    blocks
}

//! `feel web`.

use std::fs;
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Args;
use feel_kit::Error;
use feel_kit::feel::Problem;
use serde_json::Value;

use crate::Failure;

#[derive(Args)]
pub struct Arguments {
    /// The folder to write the page into
    #[arg(short, long, default_value = "target/web")]
    output: PathBuf,
    /// A file or folder that the game loads, by the relative path that it loads it by
    #[arg(long, value_name = "PATH")]
    assets: Vec<PathBuf>,
    /// Passed on to Cargo, such as `-- --bin my_game`
    #[arg(last = true, value_name = "CARGO OPTIONS")]
    cargo: Vec<String>,
}

pub fn run(
    Arguments { output, assets, cargo }: &Arguments,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let assets = asset_files(assets, output)?;
    let built = build(cargo)?;
    let name = built.program.file_stem().unwrap_or_default().to_string_lossy();
    let mut scripts = String::new();
    for script in built.scripts() {
        let file = script.file_name().unwrap_or_default().to_string_lossy();
        copy(&script, &output.join(&*file))?;
        scripts += &format!("<script src=\"{file}\"></script>\n");
    }
    copy(&built.program, &output.join(format!("{name}.wasm")))?;
    assets.iter().try_for_each(|file| copy(file, &output.join(file)))?;
    let page = output.join("index.html");
    let text =
        include_str!("web/page.html").replace("{name}", &name).replace("{scripts}", &scripts);
    fs::write(&page, text).map_err(|error| Error::in_file(page.display(), error))?;
    Ok(writeln!(out, "{}", page.display())?)
}

/// The files to publish. Hidden ones, such as `.git` and `.env`, stay behind.
fn asset_files(assets: &[PathBuf], output: &Path) -> Result<Vec<PathBuf>, Failure> {
    let whole = |path: &Path| std::path::absolute(path).unwrap_or_default();
    let mut files = Vec::new();
    for asset in assets {
        let leads_down = |step| matches!(step, Component::Normal(_) | Component::CurDir);
        if !asset.components().all(leads_down) {
            let shown = asset.display();
            return Err(Failure::Usage(format!("`{shown}` must be below the current folder")));
        } else if whole(output).starts_with(whole(asset)) {
            let shown = asset.display();
            return Err(Failure::Usage(format!("the output cannot be inside `{shown}`")));
        }
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in
            walkdir::WalkDir::new(asset).follow_links(true).into_iter().filter_entry(is_shown)
        {
            let entry = entry.map_err(|error| Error::in_file(asset.display(), error))?;
            if entry.file_type().is_file() {
                files.push(entry.into_path());
            }
        }
    }
    Ok(files)
}

struct Built {
    program: PathBuf,
    /// The folder of each package that went into it.
    packages: Vec<PathBuf>,
}

fn build(options: &[String]) -> Result<Built, Error> {
    let fault = |why: String| Error::from(Problem::new(why));
    let cargo = Command::new("cargo")
        .args(["rustc", "--release", "--target", "wasm32-unknown-unknown"])
        .args(["--message-format", "json-render-diagnostics"])
        .args(options)
        // Plugins' functions are bound only when the page loads.
        .args(["--", "-Clink-arg=--allow-undefined", "-Cstrip=symbols"])
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| fault(format!("cargo cannot be run: {error}")))?;
    if !cargo.status.success() {
        return Err(fault("the game did not build".into()));
    }
    let (mut program, mut packages) = (None, Vec::new());
    for message in
        serde_json::Deserializer::from_slice(&cargo.stdout).into_iter::<Value>().flatten()
    {
        let path = |key: &str| message[key].as_str().map(PathBuf::from);
        program = path("executable").or(program);
        packages.extend(path("manifest_path").and_then(|path| Some(path.parent()?.to_owned())));
    }
    packages.sort();
    packages.dedup();
    let program = program
        .ok_or_else(|| fault("Cargo built no program; name one with `-- --bin NAME`".into()))?;
    Ok(Built { program, packages })
}

impl Built {
    /// miniquad's loader, and then the plugins for it, which crates keep in their `js` folders.
    fn scripts(&self) -> Vec<PathBuf> {
        let files = self.packages.iter().flat_map(|package| package.join("js").read_dir());
        let mut scripts = Vec::from_iter(files.flatten().flatten().map(|entry| entry.path()));
        scripts.retain(|script| {
            // macroquad's bundle holds another copy of the loader, which fails as it loads.
            script.extension().is_some_and(|extension| extension == "js")
                && !script.ends_with("mq_js_bundle.js")
                && fs::read_to_string(script).is_ok_and(|text| text.contains("miniquad_add_plugin"))
        });
        scripts.sort_by_key(|script| !script.ends_with("gl.js"));
        scripts
    }
}

fn copy(from: &Path, to: &Path) -> Result<(), Error> {
    // Reading first makes a copy onto itself harmless.
    let bytes = fs::read(from).map_err(|error| Error::in_file(from.display(), error))?;
    fs::create_dir_all(to.parent().unwrap_or(to))
        .and_then(|()| fs::write(to, bytes))
        .map_err(|error| Error::in_file(to.display(), format!("cannot be written: {error}")))
}

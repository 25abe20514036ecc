//! `feel list`: the catalogue's cues, or the file of one.

use std::io::Write;

use feel_kit::Kit;
use feel_kit::catalogue::{self, ENTRIES};
use feel_kit::feel::{excerpt, suggestion};

use crate::Failure;

pub fn run(copy: Option<&str>, out: &mut impl Write) -> Result<(), Failure> {
    if let Some(name) = copy {
        let entry = catalogue::find(name).ok_or_else(|| {
            let hint = suggestion(name, ENTRIES.iter().map(|entry| entry.name));
            Failure::Input(format!("the catalogue has no cue `{}`{hint}", excerpt(name)))
        })?;
        return Ok(out.write_all(entry.text.as_bytes())?);
    }
    let mut kit = Kit::headless();
    for entry in ENTRIES {
        let id = kit.prepare(entry.name)?;
        let description = kit.cue(id).map_or("", |cue| cue.description.as_str());
        writeln!(out, "{:<20} {:<12} {description}", entry.name, entry.category)?;
    }
    Ok(())
}

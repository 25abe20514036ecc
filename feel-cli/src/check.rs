//! `feel check`.

use std::io::Write;
use std::path::PathBuf;

use feel_kit::Kit;

use crate::Failure;

pub fn run(files: &[PathBuf], out: &mut impl Write) -> Result<(), Failure> {
    let mut kit = Kit::headless();
    let mut outcome = Ok(());
    for file in files {
        let cues = kit.load(file).unwrap_or_else(|error| {
            eprintln!("{error}");
            outcome = Err(Failure::Told);
            Vec::new()
        });
        let width =
            cues.iter().map(|cue| kit.cue_name(*cue).chars().count()).max().unwrap_or(0).min(32);
        for cue in cues {
            let length = match kit.duration(cue) {
                Some(seconds) if seconds.is_finite() => format!("{seconds} s"),
                _ => "until release".to_owned(),
            };
            let description =
                kit.cue(cue).map_or("", |cue| &cue.description).replace(char::is_control, " ");
            let line = format!("{:width$}  {length:13}  {description}", kit.cue_name(cue));
            writeln!(out, "{}", line.trim_end())?;
        }
        out.flush()?;
    }
    outcome
}

//! Paths as other tools write them.

use std::path::PathBuf;

use feel::Problem;

/// `written` as a path down from the asset root. A leading slash or drive means that root.
pub(crate) fn inside(written: &str) -> Result<PathBuf, Problem> {
    let after_drive = written.rsplit(':').next().unwrap_or(written);
    feel::file::relative_path(after_drive.trim().trim_start_matches(['/', '\\']))
}

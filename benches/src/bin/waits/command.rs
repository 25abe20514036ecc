//! The `feel` command, by the wall clock.

use std::process::{Command, Stdio};

use super::loading::cue_file;
use super::*;

pub fn run() {
    let program = std::env::current_exe().unwrap().with_file_name("feel");
    let folder = tempfile::tempdir().unwrap();
    for count in [10, 1000] {
        std::fs::write(folder.path().join(format!("{count}.json")), cue_file(count)).unwrap();
    }
    for line in [
        "list",
        "schema",
        "check 10.json",
        "check 1000.json",
        "trace explosion",
        "trace --file 1000.json cue7",
        "trace rain --seconds 600",
        "render explosion -o out.png",
        "render explosion -o out.gif",
        "render explosion -o frames",
        "render --file 10.json cue7 -o out.wav",
    ] {
        let mut command = Command::new(&program);
        command.args(line.split(' ')).current_dir(&folder).stdout(Stdio::null());
        report(&format!("`feel {line}`"), || {
            wall_nanoseconds(|| assert!(command.status().expect("`feel` is built").success()))
        });
    }
}

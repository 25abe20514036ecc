//! Input past each stated limit is refused under a cap on memory and processor time.

#![cfg(target_os = "linux")]

use std::fs::File;
use std::path::Path;
use std::process::Command;

/// Loose enough for a debug build on any machine, and far below what expanding these would take.
const CAPS: &str = "ulimit -v 700000 -t 60";

#[track_caller]
fn assert_refused(folder: &Path, file: &str, cause: &str) {
    let script = format!("{CAPS} && exec \"$0\" check \"$1\"");
    let mut shell = Command::new("bash");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_feel"), file]).current_dir(folder);
    let output = shell.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(cause), "{cause}: {message}");
    assert!(message.len() < 2000, "{cause}: the message is {} bytes", message.len());
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(",")
}

#[test]
fn cues_past_a_limit_are_refused() {
    let burst = |particles: String| {
        format!(r#""a": {{"particle_burst": {{"emitter": {{"particles": [{particles}]}}}}}}"#)
    };
    let doubling = |level| {
        format!(r#""c{level}": {{"parallel": [{{"use": "c{0}"}}, {{"use": "c{0}"}}]}}"#, level + 1)
    };
    let wide =
        |count| format!(r#""a": {{"parallel": [{}]}}"#, list(count, |_| r#"{"delay": 1}"#.into()));
    let cases = [
        (format!(r#""a": {}"#, "[".repeat(1_000_000)), "nesting"),
        (
            format!(r#""a": {}{{"delay": 1}}{}"#, r#"{"parallel": ["#.repeat(64), "]}".repeat(64)),
            "more than 64 deep",
        ),
        (wide(10_000), "more than 10000 nodes"),
        (list(30, doubling) + r#", "c30": {"delay": 1}"#, "more than 10000 nodes"),
        (
            wide(9000) + "," + &list(5000, |user| format!(r#""u{user}": {{"use": "a"}}"#)),
            "more than 1000000 nodes",
        ),
        (r#""a": {"use": "b"}, "b": {"use": "a"}"#.into(), "cannot use themselves"),
        (r#""a": {"delay": 1e39}"#.into(), "1e9"),
        (burst(list(33, |_| "{}".into())), "more than 32 particle types"),
        (
            burst(format!(r#"{{"sways": [{}]}}"#, list(1025, |_| r#"{"amplitude": 1}"#.into()))),
            "more than 1024 sways",
        ),
        (format!(r#""a": {{"{}": {{}}}}"#, "x".repeat(1_000_000)), "unknown node"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (cues, cause) in cases {
        std::fs::write(folder.path().join("cues.json"), format!(r#"{{"cues": {{{cues}}}}}"#))
            .unwrap();
        assert_refused(folder.path(), "cues.json", cause);
    }
}

#[test]
fn files_and_sounds_past_a_limit_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    // Sparse, so it takes no room.
    File::create(folder.join("huge")).unwrap().set_len(8 << 30).unwrap();
    assert_refused(folder, "huge", "limit of 16 MiB");
    assert_refused(folder, "/dev/zero", "limit of 16 MiB");
    let notes = list(100_000, |_| "0".into());
    let sounds = [
        (r#""huge""#.to_owned(), "limit of 128 MiB"),
        (r#"[{"wave": "saw", "hold": 1e9}]"#.to_owned(), "10"),
        (format!(r#"[{{"wave": "saw", "hold": 9, "notes": [{notes}]}}]"#), "60 seconds"),
    ];
    for (sound, cause) in sounds {
        std::fs::write(folder.join("cues.json"), format!(r#"{{"sounds": {{"a": {sound}}}}}"#))
            .unwrap();
        assert_refused(folder, "cues.json", cause);
    }
}

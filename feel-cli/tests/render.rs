//! `feel render` to pictures, run as a user runs it. All but the refusals need a display.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// Red over the whole picture, from nothing at 0 s to all of it at 0.1 s and nothing at 0.2 s.
const CUES: &str = r#"{"cues": {"red": {"fade": {"color": "red", "duration": 0.2, "peak_at": 0.5, "release_at": 0.5}}}}"#;

/// The folder that it ran in, the exit status and standard error.
fn render(arguments: &str, has_display: bool) -> (TempDir, i32, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cues.json"), CUES).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_feel"));
    command.args(["render", "--file", "cues.json"]).args(arguments.split(' ')).current_dir(&folder);
    if !has_display {
        command.env_remove("DISPLAY");
    }
    let output = command.output().unwrap();
    (folder, output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// Its width and height, and its pixel at each of `points`.
fn sample<const N: usize>(path: &Path, points: [(usize, usize); N]) -> ([u32; 2], [[u8; 3]; N]) {
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    (
        [info.width, info.height],
        points.map(|(x, y)| bytes.as_chunks().0[y * info.width as usize + x]),
    )
}

#[test]
fn a_folder_gets_every_frame_upright() {
    let (folder, status, errors) = render("red --fps 20 -o frames", true);
    assert_eq!((status, errors.as_str()), (0, ""));
    let frames = folder.path().join("frames");
    assert_eq!(frames.read_dir().unwrap().count(), 5);
    let (size, [character, floor]) = sample(&frames.join("0000.png"), [(240, 150), (5, 300)]);
    assert_eq!((size, floor), ([480, 320], [0x31, 0x36, 0x53]));
    assert!(character[1] > 100);
    assert_eq!(sample(&frames.join("0002.png"), [(240, 150)]).1, [[255, 0, 0]]);
}

#[test]
fn a_filmstrip_spans_the_run_in_twelve_frames() {
    let (folder, ..) = render("red --fps 110 --seconds 0.2 -o strip.png", true);
    let (size, [first, middle, last]) =
        sample(&folder.path().join("strip.png"), [(5, 300), (485, 620), (1445, 940)]);
    assert_eq!((size, first), ([1920, 960], last));
    assert!(first[0] < 60 && middle[0] > 240);
}

#[test]
fn a_filmstrip_of_one_burst_dwells_on_its_start() {
    let (folder, ..) = render("red --fps 600 -o strip.png", true);
    // The ninth of twelve frames is half way through.
    assert!(sample(&folder.path().join("strip.png"), [(5, 940)]).1[0][0] > 240);
}

#[test]
fn a_sheet_has_a_row_for_each_cue_in_the_look_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "sheet frost fire_large --light --tint blue --pixel-art -o sheet.png";
    let mut command = Command::new(env!("CARGO_BIN_EXE_feel"));
    assert!(command.args(arguments.split(' ')).current_dir(&folder).status().unwrap().success());
    let (size, [wall, flame]) = sample(&folder.path().join("sheet.png"), [(1910, 30), (1760, 992)]);
    assert_eq!(size, [6 * 320, 6 * 180]);
    assert!(wall[0] > 190 && flame[2] > flame[0] + 30, "{wall:?} {flame:?}");
}

#[test]
fn a_gif_lasts_as_long_as_the_run() {
    let (folder, ..) = render("red -o clip.gif", true);
    let decoder = gif::Decoder::new(File::open(folder.path().join("clip.gif")).unwrap()).unwrap();
    assert_eq!(decoder.into_iter().map(|frame| frame.unwrap().delay).collect::<Vec<_>>(), [2; 11]);
}

#[test]
fn refusals_say_why_and_leave_no_file() {
    let mut cases =
        vec![("rde -o a.gif", 1, "did you mean `red`"), ("red -o a.mp4", 2, "cannot write a .mp4")];
    if cfg!(target_os = "linux") {
        cases.push(("red -o a.gif", 1, "xvfb-run"));
    }
    for (arguments, expected, hint) in cases {
        let (folder, status, errors) = render(arguments, false);
        assert!(
            status == expected && errors.contains(hint) && !errors.contains("panick"),
            "{errors}"
        );
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

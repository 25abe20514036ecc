//! The gallery's real window, under real mouse and key events.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;

use feel_driver::Window;
use serde_json::Value as Json;

const FILE: &str = r#"// My cues.
{
  "cues": {
    "other": { "blink": {} },
    "grow_big": { "parallel": [
      { "scale_punch": { "scale": 1.1, "duration": 1, "peak_at": 0.5 } }, // Tuned by eye.
      { "particle_burst": { "emitter": { "particles": { "kind": "spark", "life": 1 } } } }
    ] }
  }
}
"#;

/// The window, and the last that it has said of itself.
struct Gallery {
    window: Window,
    report: Json,
}

impl Gallery {
    fn open(arguments: &[&str], file: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gallery"));
        command.arg("--report").args(arguments).arg(file);
        let mut gallery =
            Self { window: Window::open(&mut command, [1280, 720]), report: Json::Null };
        // The panels take a few frames to find their sizes.
        (0..4).for_each(|_| gallery.wait("a frame", |_| true));
        gallery
    }

    fn wait(&mut self, what: &str, is_so: impl Fn(&Json) -> bool) {
        let look = |line: &str| serde_json::from_str(line).ok().filter(&is_so);
        self.report = self.window.wait_for_line(what, look);
    }

    fn rect(&mut self, control: &str) -> [f32; 4] {
        self.wait(control, |report| report["controls"][control].is_array());
        serde_json::from_value(self.report["controls"][control].clone()).unwrap()
    }

    /// The point that is `share` of the way along a control.
    fn along(&mut self, control: &str, share: f32) -> [f32; 2] {
        let [left, top, right, bottom] = self.rect(control);
        [left + (right - left) * share, (top + bottom) / 2.0]
    }

    fn drag(&mut self, control: &str, [from, to]: [f32; 2], has_worked: impl Fn(&Json) -> bool) {
        let [from, to] = [from, to].map(|share| self.along(control, share));
        self.window.point_at(from);
        self.window.xdotool(&["mousedown", "1"]);
        self.wait("the press", |report| report["pointer_down"] == true);
        self.window.point_at(to);
        self.wait(control, has_worked);
        self.window.xdotool(&["mouseup", "1"]);
        self.wait("the release", |report| report["pointer_down"] == false);
    }

    /// Drags the playhead to the peak of the cue, and gives what the stage shows.
    fn scrub_to_peak(&mut self, from: f32) -> Vec<[u8; 3]> {
        let is_there = |report: &Json| (report["time"].as_f64().unwrap() - 0.5).abs() < 0.1;
        self.drag("ruler", [from, 0.42], |report| report["paused"] == true && is_there(report));
        let stage = self.rect("stage").map(|edge| edge as usize);
        self.window.pixels(stage)
    }
}

fn slime_pixels(pixels: &[[u8; 3]]) -> usize {
    pixels.iter().filter(|[red, green, blue]| *green > 150 && *red < 130 && *blue < 150).count()
}

fn scale(report: &Json) -> f64 {
    report["json"]["parallel"][0]["scale_punch"]["scale"].as_f64().unwrap_or_default()
}

#[test]
fn a_cue_is_found_played_tuned_scrubbed_saved_and_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cues.json");
    std::fs::write(&file, FILE).unwrap();
    let mut gallery = Gallery::open(&[], &file);

    let search = gallery.along("search", 0.5);
    gallery.window.click(search);
    gallery.wait("the search's focus", |report| report["typing"] == true);
    gallery.window.xdotool(&["type", "big grow"]);
    gallery.wait("the search", |report| report["controls"]["cue other"].is_null());
    gallery.window.key("Return");
    gallery.wait("the pick", |report| report["cue"] == "grow_big");

    let before = gallery.scrub_to_peak(0.1);
    assert!(before == gallery.scrub_to_peak(0.9), "the same moment looks different from each side");
    gallery
        .drag("stage", [0.5, 0.3], |report| report["paused"] == false && report["aim"][0] == -1.0);

    gallery.drag("field scale", [0.2, 0.3], |report| scale(report) > 1.8);
    let tuned = scale(&gallery.report);
    for close in [|window: &Window| window.key("ctrl+q"), Window::interrupt] {
        close(&gallery.window);
        gallery.rect("discard");
        gallery.window.key("Escape");
        gallery.wait("the question to go", |report| report["controls"]["discard"].is_null());
    }
    assert_eq!(std::fs::read_to_string(&file).unwrap(), FILE);
    gallery.window.key("ctrl+s");
    gallery.wait("the save", |report| report["unsaved"] == 0);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), FILE.replace("1.1", &tuned.to_string()));
    gallery.window.key("ctrl+q");
    assert!(gallery.window.wait_until("the end", Window::exit_status).success());

    let mut gallery = Gallery::open(&["--cue", "grow_big"], &file);
    let [before, after] = [before, gallery.scrub_to_peak(0.1)].map(|it| slime_pixels(&it));
    assert!(before > 2000 && after > 2 * before, "{before} pixels, and then {after}");
    std::fs::write(&file, FILE.replace("peak_at", "peek_at")).unwrap();
    gallery.rect("field fault");
}

#[test]
fn a_picture_shows_the_character() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gallery.png");
    let mut command = Command::new(env!("CARGO_BIN_EXE_gallery"));
    assert!(command.args(["--cue", "hop", "--picture"]).arg(&path).status().unwrap().success());
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    assert!(slime_pixels(bytes.as_chunks().0) > 2000);
}

//! Drives a program's real window in tests, with Xvfb and xdotool.
//!
//! Each window has a screen of its own, so tests can run side by side. To stay steady on a busy
//! machine, follow each action with a wait for its result, and never with a sleep.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// How long a wait lasts before it fails the test.
const PATIENCE: Duration = Duration::from_secs(60);

/// A running program and its screen. Dropping it ends both.
pub struct Window {
    program: Process,
    _server: Process,
    display: String,
    lines: Receiver<String>,
    framebuffer: tempfile::TempDir,
}

struct Process(Child);

impl Process {
    /// Sends the signal of this name, and gives whether that worked.
    fn signal(&self, name: &str) -> bool {
        let kill = format!("kill -{name} {}", self.0.id());
        Command::new("sh").args(["-c", &kill]).status().is_ok_and(|status| status.success())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Xvfb removes its socket only if it is asked to end.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            if !self.signal("TERM") {
                let _ = self.0.kill();
            }
            let _ = self.0.wait();
        }
    }
}

impl Window {
    /// Starts `command` on a new screen of this size, and waits for its window. That is put at the
    /// top left, with the pointer in its corner and the keyboard's focus.
    pub fn open(command: &mut Command, [width, height]: [u32; 2]) -> Self {
        let framebuffer = tempfile::tempdir().unwrap();
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"])
            .arg(format!("{width}x{height}x24"))
            .arg("-fbdir")
            .arg(framebuffer.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Process(server.expect("Xvfb is needed: run `scripts/setup --xvfb`"));
        let number = lines_of(&mut server).recv_timeout(PATIENCE).expect("Xvfb did not start");
        let display = format!(":{number}");
        let program = command.env("DISPLAY", &display).stdout(Stdio::piped()).spawn();
        let mut program = Process(program.expect("the program did not start"));
        let lines = lines_of(&mut program);
        let mut window = Self { program, _server: server, display, lines, framebuffer };

        let id = window.wait_until("its window", |window| {
            let found = window.run_xdotool(&["search", "--onlyvisible", "--name", "."]);
            found?.lines().next().map(str::to_owned)
        });
        window.xdotool(&["windowmove", &id, "0", "0", "windowfocus", &id, "mousemove", "1", "1"]);
        window
    }

    /// Does what Ctrl+C in the program's terminal would.
    pub fn interrupt(&self) {
        assert!(self.program.signal("INT"), "the program has ended");
    }

    /// Runs xdotool on this screen, as in `["keydown", "Right"]` or `["mousedown", "1"]`.
    pub fn xdotool(&self, arguments: &[&str]) {
        assert!(self.run_xdotool(arguments).is_some(), "xdotool failed: {arguments:?}");
    }

    fn run_xdotool(&self, arguments: &[&str]) -> Option<String> {
        let output = Command::new("xdotool").args(arguments).env("DISPLAY", &self.display).output();
        let output = output.expect("xdotool is needed: run `scripts/setup --xvfb`");
        output.status.success().then(|| String::from_utf8_lossy_owned(output.stdout))
    }

    /// Presses and releases a key, such as `space` or `ctrl+s`.
    pub fn key(&self, key: &str) {
        self.xdotool(&["key", key]);
    }

    /// Moves the pointer.
    pub fn point_at(&self, [x, y]: [f32; 2]) {
        self.xdotool(&["mousemove", &x.round().to_string(), &y.round().to_string()]);
    }

    /// Moves the pointer and clicks the left button.
    pub fn click(&self, at: [f32; 2]) {
        self.point_at(at);
        self.xdotool(&["click", "1"]);
    }

    /// Reads what the program prints until `accept` makes something of a line.
    pub fn wait_for_line<T>(&self, what: &str, mut accept: impl FnMut(&str) -> Option<T>) -> T {
        let (deadline, mut last) = (Instant::now() + PATIENCE, String::new());
        loop {
            let left = deadline.checked_duration_since(Instant::now());
            let line = left.and_then(|left| self.lines.recv_timeout(left).ok());
            last = line.unwrap_or_else(|| panic!("never saw {what}; the last line was: {last}"));
            if let Some(found) = accept(&last) {
                return found;
            }
        }
    }

    /// Asks `look` again and again until it finds something.
    pub fn wait_until<T>(&mut self, what: &str, mut look: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let ended = self.exit_status();
            if let Some(found) = look(self) {
                return found;
            }
            assert!(ended.is_none(), "the program ended before {what}: {ended:?}");
            assert!(Instant::now() < deadline, "never saw {what}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// How the program ended, if it has.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.program.0.try_wait().unwrap()
    }

    /// The colours on the screen now, in rows, within `[left, top, right, bottom]`.
    pub fn pixels(&self, [left, top, right, bottom]: [usize; 4]) -> Vec<[u8; 3]> {
        // Xvfb keeps its screen in this file, in the format of `xwd`.
        let dump = std::fs::read(self.framebuffer.path().join("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(dump.as_chunks().0[index]) as usize;
        let (start, stride) = (word(0) + word(19) * 12, word(12));
        let rows = dump[start..].chunks(stride).take(bottom).skip(top);
        let pixels = rows.flat_map(|row| row[left * 4..right * 4].chunks(4));
        pixels.map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect()
    }
}

fn lines_of(process: &mut Process) -> Receiver<String> {
    let (sender, receiver) = channel();
    let lines = BufReader::new(process.0.stdout.take().expect("it is piped")).lines();
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    receiver
}

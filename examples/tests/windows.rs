//! Each example in a real window, with real key events.
#![cfg(target_os = "linux")]

use std::process::Command;

use feel_driver::Window;

/// Runs `play` on a program's window, and fails if the kit has reported a mistake meanwhile.
fn drive(program: &str, screen: [u32; 2], play: impl FnOnce(&mut Window)) {
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut window = Window::open(Command::new(program).stderr(log.reopen().unwrap()), screen);
    play(&mut window);
    assert_eq!(window.exit_status(), None);
    let log = std::fs::read_to_string(log).unwrap();
    let is_mistake = |line: &str| line.starts_with("feel:") && !line.contains("sound is off");
    assert!(!log.lines().any(is_mistake), "{log}");
}

/// The examples stand still until Space is pressed.
fn space_changes_the_picture(program: &str) {
    drive(program, [800, 600], |window| {
        let picture = |window: &Window| window.pixels([200, 150, 600, 450]);
        let mut last = Vec::new();
        let at_rest = window.wait_until("a still picture", |window| {
            let before = std::mem::replace(&mut last, picture(window));
            (before == last && !last.contains(&[0; 3])).then_some(before)
        });
        // A slow machine may draw no frame of one short effect, so it keeps on pressing.
        let mut strokes = ["keydown", "keyup"].into_iter().cycle();
        window.wait_until("an effect", |window| {
            window.xdotool(&[strokes.next().unwrap(), "space"]);
            let changed = picture(window).iter().zip(&at_rest).filter(|(a, b)| a != b).count();
            (changed > 300).then_some(())
        });
    });
}

macro_rules! examples {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            space_changes_the_picture(env!(concat!("CARGO_BIN_EXE_", stringify!($name))));
        }
    )*};
}

examples!(hit builder hot_reload held_state custom_leaf custom_shader fixed_step particles_alone);

#[test]
fn no_engine() {
    let output = Command::new(env!("CARGO_BIN_EXE_no_engine")).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let columns: Vec<usize> = text.lines().filter_map(|line| line.find('@')).collect();
    assert!(output.status.success() && output.stderr.is_empty());
    assert!(columns[0] > columns[columns.len() - 1] + 10, "{text}");
    assert!(text.contains("frozen") && text.matches("drop_loot").count() == 1, "{text}");
}

#[test]
fn the_arena_is_played_through_a_kill_and_its_feel_switched_off() {
    const TOP: [usize; 4] = [0, 0, 1280, 80];
    const SWITCH: [usize; 4] = [1100, 660, 1280, 720];
    const DEFEATED: [u8; 3] = [0x3f, 0xf0, 0xc8];
    const FEEL_ON: [u8; 3] = [0xff, 0xcf, 0x4a];
    let shows = |window: &Window, area, color| {
        window.pixels(area).iter().filter(|pixel| **pixel == color).count() > 40
    };
    drive(env!("CARGO_BIN_EXE_arena"), [1280, 720], |window| {
        window.wait_until("the title", |window| shows(window, SWITCH, FEEL_ON).then_some(()));
        assert!(!shows(window, TOP, DEFEATED));
        // The first slime comes from the side that the knight faces, so swinging is enough.
        window.wait_until("a kill", |window| {
            window.key("j");
            shows(window, TOP, DEFEATED).then_some(())
        });
        window.key("f");
        window.wait_until("no feel", |window| (!shows(window, SWITCH, FEEL_ON)).then_some(()));
    });
}

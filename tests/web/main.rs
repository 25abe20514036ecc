//! Tries the web build in headless Chromium. `scripts/web --test` builds it and runs this.
//!
//! It takes the site's folder, and leaves a picture of each page beside that.

mod browser;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use base64::Engine;

use browser::Browser;

/// On the gallery's stage, and in the arena.
const CLICKED: [u32; 2] = [620, 300];

fn main() {
    let site = PathBuf::from(std::env::args_os().nth(1).expect("give the site's folder"));
    let (address, served) = browser::serve(site.clone());
    let browser = Browser::open(include_str!("probe.js"));
    for page in ["gallery", "arena"] {
        let address = format!("{address}/{page}/index.html");
        let [untouched, again, clicked] =
            [false, false, true].map(|click| play(&browser, &address, click));
        save(&clicked, &site.with_file_name(format!("web-{page}.png")));
        assert!(untouched == again, "{page}: two runs with no click differ");
        assert!(clicked != untouched, "{page}: the click changed no pixel");
        wait_until(&browser, "loudest > 0.1");

        for [level, message] in browser.console() {
            println!("{page}: {level}: {message}");
            assert!(
                level != "SEVERE" && !message.contains("feel: ") && !message.contains("WebGL: ")
            );
        }
        println!(
            "{page}: a click changes the pixels, and the sound peaks at {}",
            browser.evaluate("loudest")
        );
    }
    let served = Vec::from_iter(served.try_iter());
    for kind in [".json", ".png", ".wav"] {
        let fetched = served.iter().find(|path| path.ends_with(kind));
        println!("fetched {}", fetched.unwrap_or_else(|| panic!("no {kind} was fetched")));
    }
}

/// Loads the page, steps it by hand, and gives its picture.
fn play(browser: &Browser, address: &str, click: bool) -> String {
    browser.visit(address);
    wait_until(browser, "typeof wasm_exports === 'object'");
    // Loading takes some number of frames, so no time passes in them.
    wait_until(browser, "fetching === 0 && step(3, 0) && fetching === 0");
    browser.mouse(CLICKED, "pause");
    browser.evaluate("step(20, 50)");
    for action in ["pointerDown", "pointerUp"] {
        browser.mouse(CLICKED, if click { action } else { "pause" });
        browser.evaluate("step(2, 16)");
    }
    browser.evaluate("step(4, 16)").as_str().unwrap().to_owned()
}

fn wait_until(browser: &Browser, condition: &str) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while browser.evaluate(condition) != true {
        assert!(Instant::now() < deadline, "never saw `{condition}`: {:#?}", browser.console());
        std::thread::sleep(Duration::from_millis(50));
    }
}

fn save(picture: &str, path: &Path) {
    let bytes = base64::engine::general_purpose::STANDARD.decode(picture).unwrap();
    std::fs::write(path, bytes).unwrap();
}

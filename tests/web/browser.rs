//! Headless Chromium, by way of ChromeDriver, and a folder served to it on loopback.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

/// Gives the folder's address, and the path of each file as it is served.
pub fn serve(folder: PathBuf) -> (String, Receiver<String>) {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let (address, (sender, served)) = (format!("http://{}", server.server_addr()), channel());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let path = request.url().trim_start_matches('/').to_owned();
            let file = feel::file::relative_path(&path).ok().map(|path| folder.join(path));
            let Some(bytes) = file.and_then(|file| std::fs::read(file).ok()) else {
                request.respond(tiny_http::Response::empty(404)).ok();
                continue;
            };
            let kind = match path.rsplit('.').next() {
                Some("html") => "text/html",
                Some("js") => "text/javascript",
                Some("wasm") => "application/wasm",
                _ => "application/octet-stream",
            };
            let header = tiny_http::Header::from_bytes("Content-Type", kind).unwrap();
            sender.send(path).ok();
            request.respond(tiny_http::Response::from_data(bytes).with_header(header)).ok();
        }
    });
    (address, served)
}

pub struct Browser {
    driver: Child,
    session: String,
}

impl Browser {
    /// `probe` runs in each page before the page's own scripts.
    pub fn open(probe: &str) -> Self {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = driver.expect("ChromeDriver and Chromium are needed");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| {
            line.split_once("successfully on port ")?.1.trim_end_matches('.').parse::<u16>().ok()
        });
        let mut browser =
            Self { session: format!("http://127.0.0.1:{}/session", port.unwrap()), driver };
        let mut flags = vec![
            "--headless",
            "--window-size=1280,860",
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ];
        // Chromium refuses to start as root with its sandbox on.
        if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
            flags.push("--no-sandbox");
        }
        let wanted = json!({
            "goog:chromeOptions": {"args": flags},
            "goog:loggingPrefs": {"browser": "ALL"},
            "timeouts": {"script": 300_000},
        });
        let opened = browser.post("", json!({"capabilities": {"alwaysMatch": wanted}}));
        browser.session += &format!("/{}", opened["sessionId"].as_str().unwrap());
        let add =
            json!({"cmd": "Page.addScriptToEvaluateOnNewDocument", "params": {"source": probe}});
        browser.post("/goog/cdp/execute", add);
        browser
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let request = minreq::post(format!("{}{path}", self.session)).with_body(body.to_string());
        let response = request.send().unwrap();
        assert_eq!(response.status_code, 200, "{path}: {}", response.as_str().unwrap());
        serde_json::from_slice::<Value>(response.as_bytes()).unwrap()["value"].take()
    }

    pub fn visit(&self, address: &str) {
        self.post("/url", json!({ "url": address }));
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// Moves the mouse to a point, and then does `pointerDown`, `pointerUp` or `pause`.
    pub fn mouse(&self, [x, y]: [u32; 2], action: &str) {
        let actions =
            json!([{"type": "pointerMove", "x": x, "y": y}, {"type": action, "button": 0}]);
        self.post(
            "/actions",
            json!({"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]}),
        );
    }

    /// What the console has said since the last call, as levels and messages.
    pub fn console(&self) -> Vec<[String; 2]> {
        let entries = self.post("/se/log", json!({"type": "browser"}));
        let read =
            |entry: &Value| ["level", "message"].map(|key| entry[key].as_str().unwrap().into());
        entries.as_array().unwrap().iter().map(read).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        minreq::delete(&self.session).send().ok();
        self.driver.kill().and_then(|()| self.driver.wait()).ok();
    }
}

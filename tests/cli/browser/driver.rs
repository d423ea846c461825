//! Headless Chromium, through chromedriver.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::board::server::{Server, client};

/// Chromium without its user interface, which takes less CPU. The script of this name on `PATH`
/// would leave it running when the session ends.
const SHELL: &str = "/usr/lib/chromium/chromium-headless-shell";
const PATIENCE: Duration = Duration::from_secs(60);
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";
pub const ENTER: &str = "\u{e007}";

pub struct Browser {
    session: String,
    _driver: Server,
    _home: tempfile::TempDir,
}

pub fn file_url(folder: &Path) -> String {
    let escaped = folder.to_str().unwrap().split('/').map(|part| {
        percent_encoding::utf8_percent_encode(part, percent_encoding::NON_ALPHANUMERIC).to_string()
    });
    format!("file://{}/", escaped.collect::<Vec<_>>().join("/"))
}

impl Browser {
    pub fn start(javascript: bool) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").env("TMPDIR", home.path()).env("HOME", home.path());
        let driver = Server::start(&mut command, |line| {
            Some(format!(
                "http://127.0.0.1:{}/",
                line.split_once("successfully on port ")?.1.trim_end_matches('.')
            ))
        });
        let mut arguments = vec![
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            "--window-size=1200,1000",
        ];
        // Chromium's sandbox refuses to run as root.
        arguments.extend(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let wanted = json!({
            "goog:chromeOptions": { "args": arguments, "binary": SHELL },
            "goog:loggingPrefs": { "browser": "WARNING" },
            "timeouts": { "script": 300_000 },
        });
        let created = post(
            &format!("{}session", driver.url),
            json!({ "capabilities": { "alwaysMatch": wanted } }),
        )
        .unwrap();
        let session = format!("{}session/{}", driver.url, created["sessionId"].as_str().unwrap());
        let browser = Self { session, _driver: driver, _home: home };
        browser.devtools("Emulation.setScriptExecutionDisabled", json!({ "value": !javascript }));
        browser
    }

    #[track_caller]
    pub fn call(&self, path: &str, body: Value) -> Value {
        post(&format!("{}/{path}", self.session), body).unwrap()
    }

    pub fn devtools(&self, command: &str, parameters: Value) {
        self.call("goog/cdp/execute", json!({ "cmd": command, "params": parameters }));
    }

    /// Runs the body of an async function in the page.
    #[track_caller]
    pub fn script(&self, body: &str) -> Value {
        self.call(
            "execute/sync",
            json!({ "script": format!("return (async () => {{ {body} }})()"), "args": [] }),
        )
    }

    #[track_caller]
    pub fn open(&self, url: &str) -> &Self {
        self.call("url", json!({ "url": url }));
        self
    }

    /// Waits until an element that the selector finds has the text, and returns the first such.
    #[track_caller]
    fn find(&self, selector: &str, text: &str) -> String {
        const FIND: &str = "const all = [...document.querySelectorAll(arguments[0])], text = e => (e.innerText ?? e.textContent).replace(/\\s+/g, ' ');
            return all.find(e => text(e).includes(arguments[1])) ?? location + ' has ' + all.map(text).join(' | ')";
        let started = Instant::now();
        loop {
            let found = post(
                &format!("{}/execute/sync", self.session),
                json!({ "script": FIND, "args": [selector, text] }),
            );
            if let Some(element) = found.as_ref().ok().and_then(|found| found[ELEMENT].as_str()) {
                return element.into();
            }
            assert!(started.elapsed() < PATIENCE, "no `{selector}` with `{text}`: {found:?}");
            std::thread::sleep(Duration::from_millis(25));
        }
    }

    #[track_caller]
    pub fn sees(&self, selector: &str, text: &str) -> &Self {
        self.find(selector, text);
        self
    }

    /// The text of each element that the selector finds now, as it would be copied.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        serde_json::from_value(self.script(&format!("return {all}.map(it => it.textContent)")))
            .unwrap()
    }

    /// The selector finds something, and nothing that it finds has the text.
    #[track_caller]
    pub fn lacks(&self, selector: &str, text: &str) -> &Self {
        let found = self.sees(selector, "").texts(selector).join(" | ");
        assert!(!found.contains(text), "`{selector}` has `{text}`: {found}");
        self
    }

    /// Clicks with the mouse; again if the viewer replaced the element in the meantime.
    #[track_caller]
    pub fn click(&self, selector: &str, text: &str) -> &Self {
        loop {
            match post(
                &format!("{}/element/{}/click", self.session, self.find(selector, text)),
                json!({}),
            ) {
                Err(error) if error.contains("stale element") => {}
                result => return result.map(|_| self).unwrap(),
            }
        }
    }

    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) -> &Self {
        let element = self.find(selector, "");
        self.call(&format!("element/{element}/clear"), json!({}));
        self.call(&format!("element/{element}/value"), json!({ "text": text }));
        self
    }

    /// Presses each key, wherever the focus is.
    pub fn press(&self, keys: &str) -> &Self {
        let strokes: Vec<_> = keys
            .chars()
            .flat_map(|key| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key })))
            .collect();
        self.call(
            "actions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": strokes }] }),
        );
        self
    }

    /// The console's warnings and errors since the last call: a blocked request, a failed load, an exception.
    pub fn complaints(&self) -> Vec<String> {
        let entries = self.call("se/log", json!({ "type": "browser" }));
        entries.as_array().unwrap().iter().map(|entry| entry["message"].to_string()).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = client().delete(&self.session).call();
    }
}

fn post(url: &str, body: Value) -> Result<Value, String> {
    let mut response = client().post(url).send_json(body).map_err(|error| error.to_string())?;
    let mut answer: Value = response.body_mut().read_json().map_err(|error| error.to_string())?;
    if response.status().is_success() {
        Ok(answer["value"].take())
    } else {
        Err(answer["value"]["message"].to_string())
    }
}

//! The board and the viewer in a real browser, over HTTP under a sub-path and from `file://`.

mod access;
mod board;
mod charts;
mod driver;
mod new_user;
mod questions;
mod tickets;
mod viewer;

use self::driver::{Browser, file_url};
use crate::board::server::Server;
use crate::support::{Sandbox, have};

const SUB_PATH: &str = "some/sub-path";

/// A project's board, built and served, and a browser to read it with.
struct Visit {
    browser: Browser,
    /// The board's root over HTTP, and on disk.
    roots: [String; 2],
    _server: Server,
    sandbox: Sandbox,
}

impl Visit {
    fn to(sandbox: Sandbox, javascript: bool) -> Option<Self> {
        have(&["chromedriver", "chromium-headless-shell"]).then(|| {
            sandbox.run(&format!("site --out diffboard-site/{SUB_PATH}")).exits(0);
            let server = Server::board(&sandbox);
            let roots = [
                format!("{}{SUB_PATH}/", server.url),
                file_url(&sandbox.path("diffboard-site").join(SUB_PATH)),
            ];
            Self { browser: Browser::start(javascript), roots, _server: server, sandbox }
        })
    }

    /// Takes the same steps from both roots, with nothing blocked, missing or thrown.
    fn both_ways(&self, steps: impl Fn(&Browser, &str)) {
        for root in &self.roots {
            steps(&self.browser, root);
            assert_eq!(self.browser.complaints(), [""; 0], "at {root}");
        }
    }
}

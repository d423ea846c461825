//! The viewer beside `JSON.parse` and a `Map`, at 100,000 and 500,000 cases, each in a page that has just loaded.

use diffboard_manifest::{Case, Manifest};
use serde_json::{Value, json};

use super::driver::Browser;
use super::results::Results;
use super::server::Server;
use super::{has, sample};
use crate::measure::{Figures, Target};
use crate::support::{Sandbox, source};

const RUNS: usize = 5;

/// Each script gives the regressions that it found, the milliseconds from having the data to having
/// the result, and the milliseconds with the loading. The viewer's include filtering and drawing.
const VIEWER: &str = "
    let working = 0;
    const deliver = wasm_bindgen.deliver, started = performance.now();
    const verdict = await new Promise(done => {
        wasm_bindgen.deliver = (path, bytes) => {
            const before = performance.now();
            deliver(path, bytes);
            working += performance.now() - before;
            const shown = document.querySelector('.verdict .regressed');
            if (shown) done(shown.textContent);
        };
        location.hash = '';
    });
    return [Number(verdict.match(/\\d+/)[0]), working, performance.now() - started];";

const PLAIN: &str = "
    const started = performance.now();
    const texts = await Promise.all(['0.json', '1.json'].map(async name => (await fetch(name)).text()));
    const before = performance.now();
    const [a, b] = texts.map(text => JSON.parse(text));
    const old = new Map(a.cases.map(row => [row.id, row])), changes = [];
    for (const row of b.cases) {
        const was = old.get(row.id);
        if (!was || was.input !== row.input || was.outcome !== row.outcome || was.answer !== row.answer) changes.push([was, row]);
    }
    const regressed = changes.filter(([was, row]) => was?.outcome === 'pass' && row.outcome === 'diff').length;
    return [regressed, performance.now() - before, performance.now() - started];";

/// Gives the milliseconds to list all cases, and to go to the last one with the End key.
const LIST_ALL: &str = "
    const started = performance.now(), list = document.getElementById('list');
    location.hash = 'q=';
    await new Promise(done => addEventListener('hashchange', done, { once: true }));
    list.dispatchEvent(new KeyboardEvent('keydown', { key: 'End' }));
    const last = document.activeElement.getBoundingClientRect();
    const isInSight = Math.abs(last.bottom - list.getBoundingClientRect().bottom) < last.height;
    return [document.activeElement.id, isInSight, performance.now() - started];";

pub fn run(figures: &mut Figures, results: &Results) {
    let bundle = std::fs::read_to_string(source("site/assets/viewer.js")).unwrap();
    let base64 = bundle.lines().map(str::len).max().unwrap();
    figures.add(
        "the viewer's wasm, gzipped",
        base64 as f64 * 0.75 / 1000.0,
        "KB",
        Target::AtMost(200.0),
        "gzip -9",
    );
    let what =
        "the viewer loads and compares 100,000 cases, beside `fetch`, `JSON.parse` and a `Map`";
    if !has("chromedriver") || !has("chromium-headless-shell") {
        return figures.not_measured(what, "chromedriver and chromium-headless-shell");
    }
    let browser = Browser::start(true);
    let mut add_ratio = |what: &str, target, [ours, theirs]: [f64; 2]| {
        let from = format!("{ours:.0} ms against {theirs:.0} ms");
        figures.add(what, ours / theirs, "of its time", target, &from);
    };
    let small = measure(&browser, results, 10);
    add_ratio(what, Target::AtMost(1.0), small.with_loading);
    add_ratio(
        "the same without loading: packed rows against JSON",
        Target::AtMost(0.6),
        small.in_memory,
    );
    let large = measure(&browser, results, 50);
    add_ratio("the same at 500,000 cases, with loading", Target::AtMost(1.0), large.with_loading);
    let what = "listing all 500,000 cases, and going to the last";
    figures.add(what, large.listing_all, "ms", Target::None, "Chromium");
}

/// Median milliseconds; in a pair, the viewer's and then the peer's.
struct Times {
    with_loading: [f64; 2],
    in_memory: [f64; 2],
    listing_all: f64,
}

/// On two commits that each have `copies` of every case of the results.
fn measure(browser: &Browser, results: &Results, copies: usize) -> Times {
    let sandbox = Sandbox::new();
    sandbox.write("diffboard.toml", "").write("diffboard-site/plain.html", "<!doctype html>");
    let mut cases = 0;
    for commit in 0..2 {
        let manifest = enlarged(results.at(commit), copies);
        cases = manifest.cases.len();
        sample::record(&sandbox, commit, &manifest, 0);
        sandbox.write(&format!("diffboard-site/{commit}.json"), manifest.to_canonical());
    }
    let server = Server::board(&sandbox);
    let run = |_| {
        browser.open(&format!("{}compare.html#b=none", server.url)).sees("[role=alert]", "");
        let (ours, listed) = (browser.script(VIEWER), browser.script(LIST_ALL));
        let theirs = browser.open(&format!("{}plain.html", server.url)).script(PLAIN);
        for answer in [&ours, &theirs] {
            assert_eq!(answer[0], results.regressions(1) * copies);
        }
        assert_eq!((&listed[0], &listed[1]), (&json!(format!("line-{}", cases - 1)), &json!(true)));
        [ours, theirs, listed]
    };
    let runs: Vec<[Value; 3]> = (0..RUNS).map(run).collect();
    let median = |script: usize, figure: usize| {
        let mut times: Vec<f64> =
            runs.iter().filter_map(|run| run[script][figure].as_f64()).collect();
        *times.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1
    };
    Times {
        with_loading: [median(0, 2), median(1, 2)],
        in_memory: [median(0, 1), median(1, 1)],
        listing_all: median(2, 2),
    }
}

/// Without evidence, so that the peer parses only what the viewer does.
fn enlarged(mut manifest: Manifest, copies: usize) -> Manifest {
    let copy = |case: &Case, copy: usize| Case {
        id: format!("{}-{copy}", case.id),
        input: diffboard_manifest::digest::short([&case.input, &copy.to_string()]),
        evidence: Vec::new(),
        expected: None,
        size: None,
        ..case.clone()
    };
    let cases = manifest
        .cases
        .iter()
        .flat_map(|case| (0..copies).map(|number| copy(case, number)))
        .collect();
    manifest.put_suite("layout", manifest.suites["layout"].clone(), cases);
    manifest
}

//! Every kind of page is checked by axe-core, in light on a desk and in dark on a phone.

use serde_json::json;

use super::Visit;
use crate::board::extras::{self, BRANCH};
use crate::board::sample::{LATEST, sha};
use crate::support::{Ran, have, left_out};

fn axe_core() -> Option<String> {
    let root = have(&["npm"])
        .then(|| Ran::of(std::process::Command::new("npm").args(["root", "--global"])).stdout)?;
    let source = std::fs::read_to_string(format!("{}/axe-core/axe.min.js", root.trim())).ok();
    (source.is_some() || left_out("axe-core")).then_some(source?)
}

#[test]
fn axe_finds_no_violation_and_nothing_is_wider_than_a_phone() {
    let Some(axe) = axe_core() else { return };
    let Some(visit) = Visit::to(extras::project(), true) else { return };
    let browser = &visit.browser;
    let front = visit.sandbox.read(&format!("diffboard-site/{}/index.html", super::SUB_PATH));
    let mut links = crate::board::reader::links(&front).into_iter();
    let (list, _) = links.find(|(address, _)| address.starts_with("l/")).unwrap();
    let pages = [
        (list, ".names"),
        (format!("c/{}/index.html", sha(2)), "#build-log"),
        (format!("c/{}/index.html", sha(BRANCH)), "#flaky"),
        (format!("c/{}/suite-headers.html", sha(LATEST)), ".topics"),
        ("branches.html".into(), ".forks"),
        ("costs.html".into(), ".chart"),
        ("hunts.html".into(), ".hunt"),
        ("h/csmith-checksum/index.html".into(), ".commands"),
        ("scoreboard.html".into(), ".best"),
        ("scoreboard/headers/topic-wchar.h.html".into(), ".contested"),
        ("glossary.html".into(), "#word-cause"),
        ("index.html".into(), ".verdict"),
        ("history.html".into(), ".chart"),
        (format!("c/{}/index.html", sha(3)), ".conditions"),
        (format!("c/{}/suite-families.html", sha(LATEST)), ".matrix"),
        ("d/wide-field/index.html".into(), ".predictors"),
        ("d/probe-output/index.html".into(), ".outputs"),
        ("tickets.html".into(), "#search input"),
        ("tickets/open-1.html".into(), ".rows"),
        ("t/early/index.html".into(), ".prose table"),
        ("compare.html#group=wide-field&case=layout/r3".into(), ".before"),
    ];
    for (page, shown) in pages {
        browser.open(&format!("{}{page}", visit.roots[0])).sees(shown, "");
        browser.call("execute/sync", json!({ "script": axe, "args": [] }));
        for (scheme, width) in [("light", 1200), ("dark", 360)] {
            browser.devtools(
                "Emulation.setEmulatedMedia",
                json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] }),
            );
            browser.devtools(
                "Emulation.setDeviceMetricsOverride",
                json!({ "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false }),
            );
            assert_eq!(
                browser.script("return document.documentElement.scrollWidth <= innerWidth"),
                true,
                "{page} at {width}"
            );
            let violations = browser.script(VIOLATIONS);
            assert_eq!(violations, json!([]), "{page} in {scheme}: {violations:#}");
        }
    }
    browser.script("document.querySelector('.verdict').style.color = 'var(--card)'");
    assert!(
        browser.script(VIOLATIONS).to_string().contains("color-contrast"),
        "axe-core missed a planted fault"
    );
}

/// Preloading would fetch the style sheet, which the content security policy forbids.
const VIOLATIONS: &str =
    "return (await axe.run({ preload: false, resultTypes: ['violations'] })).violations
    .flatMap(rule => rule.nodes.map(node => [rule.id, node.html, node.failureSummary]))";

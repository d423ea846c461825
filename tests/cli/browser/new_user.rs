//! What a project's first days show: few commits, a second `accept`, a hunt, a phone.

use diffboard_manifest::{Bucket, Case, Commit, Manifest, Outcome, Side};
use serde_json::json;

use super::charts::set_width;
use super::driver::{Browser, file_url};
use crate::board::sample::{self, LATEST, sha, short};
use crate::board::server::Server;
use crate::needs;
use crate::support::Sandbox;
use crate::write_ups::{project, record};

const TAB: &str = "\u{e004}";

#[test]
fn the_pages_are_right_from_the_first_day() {
    needs!("chromedriver", "chromium-headless-shell", "tcc");
    let browser = Browser::start(true);
    tickets_follow_each_accept(&browser);
    a_ticket_links_only_to_tickets_and_says_if_it_covers_nothing(&browser);
    a_hunt_alone_has_a_board_with_each_compilers_own_case(&browser);
    a_lone_side_branch_is_labelled(&browser);
    a_suite_that_could_not_be_judged_says_why(&browser);
    a_long_chart_opens_the_commit_under_the_pointer(&browser);
    let project = sample::project(LATEST);
    the_viewer_shows_the_write_up_and_keeps_its_place_on_a_drop(&browser, &project);
    a_phone_shows_the_verdict_first_and_the_list_after_a_tap(&browser, &project);
    assert_eq!(browser.complaints(), [""; 0]);

    std::fs::remove_file(project.path("diffboard-site/assets/viewer.js")).unwrap();
    let root = file_url(&project.path("diffboard-site"));
    browser.open(&format!("{root}index.html")).open(&format!("{root}compare.html"));
    browser.sees("#not-started:not([hidden])", "could not be loaded");
}

#[track_caller]
fn open<'a>(browser: &'a Browser, project: &Sandbox, page: &str) -> &'a Browser {
    project.run("site").exits(0);
    browser.open(&format!("{}{page}", file_url(&project.path("diffboard-site"))))
}

fn tickets_follow_each_accept(browser: &Browser) {
    let project = project();
    record(&project, "a1 a2 a3 .");
    let server = Server::board(&project);
    let served = |page: &str| browser.open(&server.url).open(&format!("{}{page}", server.url));
    project.run("accept").exits(0);
    served("t/a/index.html").sees("#cases h2", "3 failing").lacks("#first-seen", "earlier");
    served("d/a/index.html").sees(".event", "since the project's first commit");

    record(&project, ". a2 a3 .");
    project.run("accept").exits(0);
    served("t/a/index.html").sees(".prose", "return 2;").lacks(".prose", "return 1;");
    assert_eq!(browser.texts(".chart .value"), ["3", "2"]);

    record(&project, "a1 a2 a3 a4");
    served("t/a/index.html").sees("#cases h2", "2 failing");
    assert_eq!(browser.texts(".chart .value"), ["3", "2", "2"]);
    record(&project, ". a2 a3 a4");
    served("d/a/index.html").sees("#ticket .command", "diffboard ticket s/p3 ");

    std::fs::remove_file(project.path("diffboard-tickets/a.md")).unwrap();
    served("t/a/index.html").sees("h1", "deleted").lacks("main", "open");
}

fn a_ticket_links_only_to_tickets_and_says_if_it_covers_nothing(browser: &Browser) {
    let project = sample::project(0);
    let links = "# Links\n[out](../docs/wide.md) [root](/docs/wide.md) [in](../tickets/wide.md)";
    project.write("tickets/links.md", links).write("docs/wide.md", "");
    project.write("tickets/void.md", "---\ntitle: Void\ncovers: signatur:x\n---\n");
    assert_eq!(open(browser, &project, "t/links/index.html").texts(".prose a"), ["in"]);
    open(browser, &project, "tickets.html").sees("#open li", "Void ! covers nothing");
    browser
        .sees("#open li", "Wide fields ! covers nothing")
        .sees("#open li", "Early fields 4 failing");
}

fn a_hunt_alone_has_a_board_with_each_compilers_own_case(browser: &Browser) {
    let project = Sandbox::new();
    let suite = |name: &str| {
        project.script(name, r#"exec gcc -fpack-struct=1 "$@""#);
        format!("[suite.{name}]\noracle = 'layout'\nsubject = '{{checkout}}/{name}'\n")
    };
    project.write("diffboard.toml", suite("one") + &suite("two")).commit("Start");
    project.run("run --for 0.1s").exits(1);
    // Each hunt draws its own seeds, so the second is given the findings of the first.
    let files =
        diffboard_engine::input::files_below(&project.path("diffboard-data/hunts")).unwrap();
    let first = std::fs::read_to_string(&files[0]).unwrap();
    let second =
        first.replace("/one", "/two").replace("one/", "two/").replace("\"one\"", "\"two\"");
    std::fs::write(&files[1], second).unwrap();
    let causes = serde_json::from_str::<serde_json::Value>(&first).unwrap()["findings"].clone();

    for (hunt, name) in [(1, "one"), (2, "two")] {
        open(browser, &project, "index.html").sees(".notice", "No commit is recorded");
        browser.click(&format!(".hunt:nth-of-type({hunt}) a.title"), "");
        browser
            .sees("#wrong", &format!("{name} lays out"))
            .sees(".commands", &format!("./{name} "));
    }
    project.run("run one").exits(0);
    let count = format!("Found {} cause", causes.as_array().unwrap().len());
    open(browser, &project, "index.html").sees("#last-hunt", &count);
}

fn a_lone_side_branch_is_labelled(browser: &Browser) {
    let project = project();
    project.commit("Start");
    project.git("checkout -q -b topic");
    record(&project, "a1 .");
    open(browser, &project, "index.html").sees(".eyebrow", "branch topic not on main");
    browser.sees(".fork", "merge base is not measured").lacks("main", "earlier commit");
}

fn a_suite_that_could_not_be_judged_says_why(browser: &Browser) {
    let (project, mut manifest) = (sample::project(0), sample::manifest(0));
    let lost = |name: &str| Case {
        bucket: Some(Bucket::ToolMissing.word().into()),
        side: Some(Side::Reference),
        note: Some("`gcc-99` is not installed".into()),
        ..Case::new(format!("probes/{name}"), "input", Outcome::Error)
    };
    let (suite, _) = manifest.remove_suite("probes").unwrap();
    manifest.put_suite("probes", suite, vec![lost("io-1"), lost("math-1")]);
    sample::record(&project, 0, &manifest, 0);
    open(browser, &project, "index.html").sees("#suites", "gcc-99 is not installed");
    browser.click("#suites a.title", "probes").sees(".hero", "gcc-99 is not installed");
    browser.lacks("main", "left to do");
}

fn a_long_chart_opens_the_commit_under_the_pointer(browser: &Browser) {
    const COMMITS: usize = 101;
    let project = sample::project(0);
    for commit in 1..COMMITS {
        let own = Commit { sha: sha(commit), ..Commit::default() };
        sample::record(&project, commit, &Manifest { commit: own, ..sample::manifest(0) }, 0);
    }
    let hit = open(browser, &project, "index.html").script(
        "const chart = document.querySelector('.chart > svg');
         chart.scrollIntoView({ block: 'center' });
         const box = chart.getBoundingClientRect();
         return document.elementFromPoint(box.x + 0.4 * box.width, box.y + 50).closest('a').textContent",
    );
    assert!(hit.as_str().unwrap().starts_with(&short(40)), "{hit}");
}

fn the_viewer_shows_the_write_up_and_keeps_its_place_on_a_drop(
    browser: &Browser,
    project: &Sandbox,
) {
    let page = format!("compare.html#a={0}&b={0}&q=suite:layout&case=layout/r4", short(0));
    open(browser, project, &page).sees("#case h2", "layout/r4");
    project.write("mine.json", sample::manifest(1).to_canonical());
    browser
        .fill("#local", project.path("mine.json").to_str().unwrap())
        .sees(".verdict", "4 regressed");
    browser.sees("#case .command", &format!("repro layout/r4 --commit {}", short(1)));
    assert_eq!(browser.script("return document.getElementById('filter').value"), "suite:layout");

    open(browser, project, "compare.html#case=layout-i386/r2").click("#write-up summary", "");
    browser.sees("#write-up", "mycc lays out").sees("#write-up", "layout-i386/r2");
    browser.sees("#write-up .commands", "mycc layout.c -o actual");
}

fn a_phone_shows_the_verdict_first_and_the_list_after_a_tap(browser: &Browser, project: &Sandbox) {
    let top = |selector: &str| {
        let script = format!(
            "return document.querySelector({}).getBoundingClientRect().top",
            json!(selector)
        );
        browser.sees(selector, "").script(&script).as_f64().unwrap()
    };
    set_width(browser, 360);
    for page in [format!("c/{}/index.html", sha(3)), format!("compare.html#b={}", short(3))] {
        open(browser, project, &page);
        assert!(top(".verdict") < top(".conditions"), "{page}");
    }
    assert!(top("#list") > 800.0);
    browser.click(".verdict a", "fixed").sees("#listed", "6 cases");
    assert!((0.0..700.0).contains(&top("#list")));

    browser.fill("#find-b", "Start").sees("#found-b a", "Start").press(&TAB.repeat(2));
    browser.sees("#found-b:empty", "").sees(".actions :focus", "");
}

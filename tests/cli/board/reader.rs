//! Reads a built board without a browser: its files, its links, and the viewer's logic.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use diffboard_view::Viewer;
use regex::Regex;

static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[^>]*>").unwrap());
static LINK: LazyLock<Regex> = LazyLock::new(|| {
    let anchor = r#"<a\b[^>]*?\bhref="([^"]*)"(?: data-viewer="([^"]*)")?[^>]*>(.*?)</a>"#;
    let other = r#"<[^>]*?(?:\b(?:href|src)="|; url=)([^"]*)""#;
    Regex::new(&format!("(?s){anchor}|{other}")).unwrap()
});

/// Every published file and its content, by its path in the folder.
pub fn files(folder: &Path) -> BTreeMap<String, String> {
    let (mut found, mut pending) = (BTreeMap::new(), vec![folder.to_owned()]);
    while let Some(next) = pending.pop() {
        for path in std::fs::read_dir(next).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_file() {
                found.insert(
                    path.strip_prefix(folder).unwrap().to_str().unwrap().into(),
                    std::fs::read_to_string(&path).unwrap(),
                );
            } else if !path.ends_with(".diffboard") {
                pending.push(path);
            }
        }
    }
    found
}

/// What a reader sees of some HTML, on one line.
pub fn text(html: &str) -> String {
    unescape(&TAG.replace_all(html, "")).split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn unescape(html: &str) -> String {
    let entities = [
        ("&#60;", "<"),
        ("&#62;", ">"),
        ("&#34;", "\""),
        ("&#39;", "'"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&amp;", "&"),
        ("&#38;", "&"),
    ];
    entities
        .iter()
        .fold(html.into(), |html: String, (entity, character)| html.replace(entity, character))
}

/// Every address in a page, with the link's text if it has one. A link may have a second, for the viewer.
pub fn links(html: &str) -> Vec<(String, String)> {
    let link = |found: regex::Captures<'_>| {
        let label = found.get(3).map(|inner| text(inner.as_str())).unwrap_or_default();
        let addresses = [1, 2, 4].into_iter().filter_map(|group| found.get(group));
        addresses.map(|address| (unescape(address.as_str()), label.clone())).collect::<Vec<_>>()
    };
    LINK.captures_iter(html).flat_map(link).collect()
}

/// The names on a list of cases, and on its parts.
pub fn listed(files: &BTreeMap<String, String>, path: &str) -> Vec<String> {
    let page = &files[path];
    let sections = page.split(r#"<pre class="card names">"#).skip(1);
    let own = sections.flat_map(|section| section.split_once("</pre>").unwrap().0.lines());
    let parts = page.split(r#"<a class="size" href="../"#).skip(1);
    let parts = parts.flat_map(|link| listed(files, link.split_once('"').unwrap().0));
    own.map(unescape).chain(parts).collect()
}

/// The number of cases that a link's text starts with.
fn number_in(label: &str) -> Option<usize> {
    let first_word = label.split(' ').find(|word| word.chars().any(char::is_alphanumeric))?;
    let is_of_cases =
        !label.starts_with('!') && !label.contains("out of date") && !label.contains('→');
    first_word.parse().ok().filter(|_| first_word.len() < 7 && is_of_cases)
}

/// The file and the fragment that a page's relative link leads to.
pub fn follow(page: &str, link: &str) -> (String, String) {
    let (address, fragment) = link.split_once('#').unwrap_or((link, ""));
    let mut path = PathBuf::from(page);
    for (index, part) in
        address.split('?').next().unwrap().split('/').filter(|_| !address.is_empty()).enumerate()
    {
        assert!(!part.is_empty(), "{page}: {link} is not relative");
        if index == 0 {
            path.pop();
        }
        match part {
            ".." => assert!(path.pop(), "{page}: {link} leaves the board"),
            _ => path.push(part),
        }
    }
    (path.to_str().unwrap().into(), fragment.into())
}

/// The HTML of the viewer's panels, once it has all the files that it asks for.
pub fn view(viewer: &mut Viewer, files: &BTreeMap<String, String>, fragment: &str) -> String {
    loop {
        let screen = viewer.show(fragment);
        if screen.wanted.is_empty() {
            return screen.panels.into_iter().map(|(_, html)| html).collect::<Vec<_>>().join("\n");
        }
        for path in screen.wanted {
            viewer.deliver(
                &path,
                files
                    .get(&path)
                    .map(|script| payload(script))
                    .ok_or_else(|| format!("{path} is missing")),
            );
        }
    }
}

pub fn payload(script: &str) -> Vec<u8> {
    let (gzipped, mut bytes) =
        (BASE64_STANDARD.decode(script.split('"').nth(1).unwrap()).unwrap(), Vec::new());
    flate2::read::GzDecoder::new(&gzipped[..]).read_to_end(&mut bytes).unwrap();
    bytes
}

/// Follows the links of every page but those of commits whose sha does not start with `viewed`, and
/// those into the viewer as well. Returns how many of these were numbers, each of which must list as many cases
/// there and on its static list.
pub fn check_links(files: &BTreeMap<String, String>, viewed: &str) -> usize {
    let (mut viewer, mut numbers) = (Viewer::default(), 0);
    let mut seen = std::collections::BTreeSet::new();
    let is_page = |path: &str| path.ends_with(".html") || path.ends_with(".xml");
    // The pages of the other commits are made in the same way.
    let is_wanted = |path: &str| path.strip_prefix("c/").is_none_or(|sha| sha.starts_with(viewed));
    for (page, html) in files.iter().filter(|(path, _)| is_page(path) && is_wanted(path)) {
        for (link, label) in links(html) {
            if ["data:image/svg", "https://", "http://"]
                .iter()
                .any(|scheme| link.starts_with(scheme))
            {
                continue;
            }
            let (target, fragment) = follow(page, &link);
            let content =
                files.get(&target).unwrap_or_else(|| panic!("{page}: {link} leads nowhere"));
            if let Some(number) = number_in(&label).filter(|_| target.starts_with("l/")) {
                assert_eq!(
                    listed(files, &target).len(),
                    number,
                    "{page}: `{label}` leads to {link}"
                );
            }
            // Without JavaScript the viewer shows nothing, so a number must have a list too.
            let is_about_tickets = page.starts_with("t/");
            if target == "compare.html" && number_in(&label).is_some() && !is_about_tickets {
                let second = format!("data-viewer=\"{}\"", link.replace('&', "&#38;"));
                assert!(html.contains(&second), "{page}: `{label}` leads only to the viewer");
            }
            if target != "compare.html" || !fragment.contains('=') {
                assert!(
                    fragment.is_empty() || content.contains(&format!("id=\"{fragment}\"")),
                    "{page}: {link} has no anchor"
                );
            } else if fragment.contains(&format!("b={viewed}"))
                && seen.insert((fragment.clone(), label.clone()))
            {
                let shown = view(&mut viewer, files, &fragment);
                assert!(!shown.contains("role=\"alert\""), "{page}: {link} shows {shown}");
                for (inner, _) in links(&shown).iter().filter(|(inner, _)| !inner.starts_with('#'))
                {
                    assert!(
                        files.contains_key(inner),
                        "the viewer at {fragment}: {inner} leads nowhere"
                    );
                }
                if let Some(number) = number_in(&label) {
                    assert_eq!(
                        viewer.line_count(),
                        Some(number),
                        "{page}: `{label}` leads to {link}"
                    );
                    numbers += 1;
                }
            }
        }
    }
    numbers
}

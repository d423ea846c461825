//! The text of a ticket that diffboard writes: write-ups as Markdown.

use diffboard_manifest::visible::markdown_phrase;
use diffboard_manifest::{Case, Commit, Exhibit, Manifest, Row, digest, wording};

use super::scope::{Scope, front_matter};
use crate::write_up::{WriteUp, by_title, plain};

/// Markdown shows neither mark. The second has a digest of the text between them.
const START: &str = "[//]: # (diffboard keeps this part up to date, unless you edit it)\n\n";
const END: &str = "\n[//]: # (end of diffboard's part ";

/// What a ticket's text is written for.
#[derive(Clone, Copy, Debug)]
pub struct Drafter<'a> {
    /// Where its cases were seen to fail.
    pub commit: &'a Commit,
    pub board_url: Option<&'a str>,
}

impl Drafter<'_> {
    /// The name and the text of a ticket for a failing case, and `others` that have its cause.
    pub fn draft(
        &self,
        write_up: &WriteUp<'_>,
        case: &Case,
        others: &[String],
    ) -> (String, String) {
        let (filters, ids) = ([Scope::of(case).filter()], others.iter().chain([&case.id]));
        let start = front_matter(&write_up.title, &filters, ids, self.commit);
        // One bug is one signature, so that names the ticket.
        let name = super::ticket::id_of(case.signature.as_ref().unwrap_or(&case.id));
        (name, format!("{start}\n{}", marked(&self.write_up(write_up))))
    }

    pub(super) fn write_up(&self, write_up: &WriteUp<'_>) -> String {
        let WriteUp { case, names, files, commands, reduced, .. } = write_up;
        let mut parts = vec![markdown_phrase(&write_up.sentence()), self.circumstances(write_up)];

        let mut shown = case.clone();
        let sources = shown.evidence.extract_if(.., |it| matches!(it, Exhibit::Source { .. }));
        let sources = Vec::from_iter(sources.filter_map(|it| it.file()));
        let files = if files.is_empty() { &sources } else { files };
        if !files.is_empty() {
            let reduced = reduced.iter().map(|progress| format!(", reduced from {progress}"));
            parts.push(format!("## The case{}", String::from_iter(reduced)));
        }
        for (name, text) in files {
            parts.extend([markdown_phrase(&format!("`{name}`:")), fenced(language_of(name), text)]);
        }

        let answers = [("got       ", &shown.answer), ("expected  ", &shown.expected)];
        let has_outputs = shown.evidence.iter().any(|it| matches!(it, Exhibit::Outputs { .. }));
        let answers = answers.into_iter().filter(|_| shown.shows_answers() && !has_outputs);
        let answers = answers.filter_map(|(label, it)| Some([label, it.as_ref()?].concat()));
        let lines = Vec::from_iter(answers.chain(plain::evidence(&shown, names)));
        if !lines.is_empty() {
            let heading = if shown.expected.is_some() { "Both answers" } else { "What happens" };
            parts.extend([format!("## {heading}"), fenced("", &lines.join("\n"))]);
        }

        parts.push("## To reproduce".into());
        parts.extend((!commands.is_empty()).then(|| markdown_phrase(&write_up.task())));
        for (label, text) in commands {
            parts.push(fenced("sh", &format!("# {}\n{text}", label.replace('\n', " "))));
        }
        parts.push("This writes the case to a folder, with a script that runs it:".into());
        parts.push(fenced("sh", &write_up.repro_command()));
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n") + "\n"
    }

    /// Where and with which compilers it was seen, and since when.
    fn circumstances(&self, write_up: &WriteUp<'_>) -> String {
        let tools = write_up.compilers().into_iter().map(|(command, version)| match version {
            Some(version) => format!("`{command}` ({version})"),
            None => format!("`{command}`"),
        });
        let tools = Vec::from_iter(tools).join(" against ");
        let with = if tools.is_empty() { "" } else { ", with " };
        let (id, commit) = (&write_up.case.id, wording::commit(self.commit));
        let mut sentences = vec![format!("Seen in `{id}` at {commit}{with}{tools}.")];
        sentences.extend(write_up.origin.iter().map(ToString::to_string));
        if write_up.origin.as_ref().is_some_and(|origin| origin.is_vague()) {
            sentences.push("`diffboard bisect` finds the commit that brought the bug in.".into());
        }
        let page = match write_up.case.signature() {
            Some(signature) => format!("d/{signature}/index.html"),
            None => format!("c/{}/index.html", self.commit.sha),
        };
        let link = match self.board_url.map(|url| url.trim_end_matches('/')) {
            Some(board) if super::markdown::is_web_address(board) => format!("<{board}/{page}>"),
            Some(board) => format!("`{board}/{page}`"),
            None => format!("`{page}`"),
        };
        let sentences = Vec::from_iter(sentences.iter().map(|it| markdown_phrase(it)));
        format!("{} On the board: {link}", sentences.join(" "))
    }
}

/// A table of the features that these cases need, the most needed first.
pub(super) fn features(manifest: &Manifest, cases: &[&Case]) -> String {
    let mut text = "These are no wrong code: the compiler refuses even the plainest use of each \
                    feature. `without` in the config leaves a feature out of the generated programs.\n\n\
                    | feature | cases | what happens |\n|---|---|---|\n"
        .to_owned();
    for (title, cases) in by_title(manifest, cases.iter().copied()) {
        let names = wording::Names::of(&manifest.suites[cases[0].suite()]);
        let note = wording::note(cases[0], &names).unwrap_or_default();
        let [title, note] = [title, note].map(|it| markdown_phrase(&it).replace("\\|", "|"));
        let [title, note] = [title, note].map(|it| it.replace('|', "\\|"));
        text += &format!("| {title} | {} | {note} |\n", wording::count(cases.len(), "case"));
    }
    text
}

/// The text between marks, by which a later `accept` knows that nobody has edited it.
pub(super) fn marked(text: &str) -> String {
    let text = crate::scrub::text(text);
    format!("{START}{text}{END}{})\n", digest::short([&*text]))
}

/// What stands before, between and after the marks, if they are there and the text is unedited.
fn split_at_marks(file: &str) -> Option<[&str; 3]> {
    let (before, rest) = file.rsplit_once(START)?;
    let (text, rest) = rest.split_once(END)?;
    let after = rest.strip_prefix(&digest::short([text]))?.strip_prefix(')')?;
    Some([before, text, after.strip_prefix('\n').unwrap_or(after)])
}

/// The text between the marks, unless it was edited.
pub(super) fn unedited(file: &str) -> Option<&str> {
    split_at_marks(file).map(|[_, text, _]| text)
}

/// The file with another text between its marks, unless the old one was edited.
pub(super) fn with_marked(file: &str, text: &str) -> Option<String> {
    split_at_marks(file).map(|[before, _, after]| [before, &marked(text), after].concat())
}

fn language_of(file: &str) -> &'static str {
    match file.rsplit('.').next() {
        Some("c" | "h") => "c",
        Some("pas") => "pascal",
        _ => "",
    }
}

/// A code block whose fence is longer than any in the text.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end().replace("\r\n", "\n"))
}

//! `diffboard accept`.

use std::path::Path;

use diffboard_engine::gate::{Gate, LaneStatus, Question};
use diffboard_engine::oracle::Kind;
use diffboard_engine::project::{Project, Request};
use diffboard_engine::tickets::{Acceptance, Edit, Fixed, Ticket, Tickets};
use diffboard_engine::write_up::Writer;
use diffboard_engine::{Complaint, Error, atomic};
use diffboard_manifest::wording::{self, count};
use diffboard_manifest::{Decision, Gap, Manifest, Outcome, Row, Ruling, Side, State};
use serde_json::json;

use crate::exit::Exit;
use crate::options::{Format, Options};
use crate::report::style::printable;
use crate::report::{print, print_json, shown_path};

/// For a project whose config names no tickets folder.
const DEFAULT_FOLDER: &str = "diffboard-tickets";

const EXAMPLES: &str = "\
Examples:
  diffboard accept --dry-run    see which tickets it would write
  diffboard accept              write them; once they are committed, `diffboard gate` passes

Exit status: 0 the gate passes with these tickets, 1 a closed ticket must be reopened first,
3 evidence is missing, which no ticket makes up for.";

/// Accept today's failures, as one ticket for each cause
///
/// A ticket lists its cases, so any other case that fails later still fails the gate. Run it again to
/// accept more, and to take fixed cases off the lists. It judges HEAD first if that is not recorded.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What `gate` will compare with, so that tickets older than a change are renewed [default: the nearest recorded ancestor]
    #[arg(value_name = "BASE")]
    base: Option<String>,
    /// Say what would be written, and change no ticket or config
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, options: &Options) -> anyhow::Result<Exit> {
    let format = options.format_among(&[Format::Text, Format::Json])?;
    let project = options.project()?;
    judge_head(&project, options)?;
    let question = Question { head: "HEAD".into(), base: args.base, ..Question::default() };
    let gate = Gate::open(&project, &question)?;
    let has_folder = project.config.tickets_folder().is_some();
    let tickets = match project.config.base.join(DEFAULT_FOLDER) {
        _ if has_folder => Tickets::of(&project.config)?,
        folder if folder.exists() => Tickets::load(&folder)?,
        folder => Tickets::none_in(folder),
    };
    let ruling = Ruling::of(&gate.baseline, &gate.head, tickets.claims());
    let board_url = project.config.project.board_url.as_deref();
    let broad = project.config.suites.iter().filter(|suite| Kind::of(suite).has_broad_signatures);
    let broad = Vec::from_iter(broad.map(|suite| &*suite.name));
    let acceptance = tickets.accept(&ruling, &Writer::of(&project.store), board_url, &broad)?;
    let missing = missing_evidence(&gate, &ruling, &project)?;
    let sets_folder = !has_folder && (!acceptance.edits.is_empty() || tickets.iter().len() > 0);
    if !args.dry_run {
        // Tickets that the config does not name would be out of everyone's sight.
        if sets_folder {
            set_tickets_folder(&project.config_file)?;
        }
        acceptance.edits.iter().try_for_each(Edit::write)?;
    }
    let report = Report {
        tickets: &tickets,
        acceptance,
        missing,
        manifest: &gate.head,
        dry_run: args.dry_run,
    };
    let config = sets_folder.then(|| shown_path(&project.config_file));
    match format {
        Format::Json => print_json(&report.json(config))?,
        _ => print(|out| writeln!(out, "{}", printable(&report.lines(config).join("\n"))))?,
    }
    Ok(match (report.acceptance.to_reopen.is_empty(), report.missing.is_empty()) {
        (false, _) => Exit::Findings,
        (true, false) => Exit::CouldNotJudge,
        (true, true) => Exit::Fine,
    })
}

/// Runs the suites unless HEAD has the verdicts of them all.
fn judge_head(project: &Project, options: &Options) -> anyhow::Result<()> {
    let stored =
        project.recorded_sha("HEAD").ok().map(|sha| project.store.load(&sha)).transpose()?;
    let has_every_suite = |manifest: &Manifest| {
        project.config.suites.iter().all(|suite| !manifest.cases_of(&suite.name).is_empty())
    };
    let manifest = match stored.filter(has_every_suite) {
        Some(manifest) => manifest,
        None => project.run(&options.engine()?, &Request::default())?.manifest,
    };
    let short = manifest.commit.short_sha();
    let why = match (manifest.commit.dirty, manifest.has_verdicts()) {
        (true, _) => format!("the work tree's verdicts are not those of {short}"),
        (_, false) => format!("no case was judged at {short}"),
        _ => return Ok(()),
    };
    Err(Error::cannot_judge(Side::Harness, format!("{why}; `diffboard run` shows why")).into())
}

/// What keeps the gate from passing, whatever is accepted. Reviews and other platforms are not asked.
fn missing_evidence(
    gate: &Gate<'_>,
    ruling: &Ruling<'_>,
    project: &Project,
) -> anyhow::Result<Vec<String>> {
    let is_suite = |name: &str| project.config.suites.iter().any(|suite| suite.name == name);
    let mut lanes = gate.lanes(ruling, &mut Vec::new())?;
    lanes.retain(|lane| {
        lane.status == LaneStatus::Incomplete
            && (is_suite(&lane.name) || lane.name == Gate::BASELINE_LANE)
            && !ruling.gap(&lane.name).is_some_and(Gap::can_be_accepted)
    });
    let lost = ruling.objections().filter(|it| {
        let is_lost = it.pair.new.is_some_and(|case| case.state() == State::Unjudged);
        is_lost && it.decision == Decision::Fail
    });
    let lost = Vec::from_iter(lost.map(|objection| objection.pair.id()));
    let lost = lost.first().map(|id| {
        format!("{} had a verdict before and now none, such as {id}", count(lost.len(), "case"))
    });
    Ok(lanes.iter().map(|lane| format!("{}: {}", lane.name, lane.detail)).chain(lost).collect())
}

/// Adds the `tickets` key, and keeps the config's comments and layout.
fn set_tickets_folder(config: &Path) -> Result<(), Error> {
    atomic::edit(config, |old| {
        let fix = format!("cannot be edited; add `tickets = \"{DEFAULT_FOLDER}\"` under [project]");
        let mut document: toml_edit::DocumentMut =
            old.parse().map_err(|_| Complaint::in_file(config, fix))?;
        document.entry("project").or_insert(toml_edit::table())["tickets"] =
            toml_edit::value(DEFAULT_FOLDER);
        Ok(document.to_string())
    })
}

struct Report<'a> {
    tickets: &'a Tickets,
    acceptance: Acceptance<'a>,
    /// Why the gate cannot pass all the same.
    missing: Vec<String>,
    manifest: &'a Manifest,
    dry_run: bool,
}

impl Report<'_> {
    fn file_of(&self, ticket: &Ticket) -> String {
        shown_path(&self.tickets.path_of(ticket))
    }

    /// Errors of the reference or the harness, which say nothing about the subject.
    fn unjudged(&self) -> usize {
        let errors = self.manifest.cases.iter().filter(|case| case.outcome == Outcome::Error);
        errors.filter(|case| case.state() == State::Unjudged).count()
    }

    fn json(&self, config: Option<String>) -> serde_json::Value {
        let Acceptance { edits, to_reopen, to_close } = &self.acceptance;
        json!({
            "commit": self.manifest.commit,
            "dry_run": self.dry_run,
            "tickets": edits,
            "edited_config": config,
            "to_reopen": Vec::from_iter(to_reopen.values().map(|ticket| self.file_of(ticket))),
            "to_close": Vec::from_iter(to_close.iter().map(|it| self.file_of(it.ticket))),
            "unjudged": self.unjudged(),
            "missing": self.missing,
        })
    }

    fn lines(&self, config: Option<String>) -> Vec<String> {
        let Acceptance { edits, to_reopen, to_close } = &self.acceptance;
        let mut lines: Vec<String> = edits.iter().map(describe).collect();
        lines.extend(config.map(|file| format!("{file}: sets tickets = \"{DEFAULT_FOLDER}\"")));
        for Fixed { ticket, all_pass } in to_close {
            let why = match all_pass {
                true => "its cases all pass",
                false => "its cases pass, or fail for another cause",
            };
            lines.push(format!("{}: {why}; close it", self.file_of(ticket)));
        }
        for ticket in to_reopen.values() {
            lines.push(format!(
                "{}: it is closed, but its cases fail; reopen it",
                self.file_of(ticket)
            ));
        }
        if self.unjudged() > 0 {
            lines.push(format!(
                "Not accepted: {} of the reference or the harness. `diffboard show -q outcome:error` says why.",
                count(self.unjudged(), "error")
            ));
        }
        let commit = wording::commit(&self.manifest.commit);
        let accepted = || edits.iter().map(|edit| edit.added.len() + edit.renewed.len());
        let cases = count(accepted().sum(), "failing case");
        let causes = count(accepted().filter(|cases| *cases > 0).count(), "cause");
        lines.push(match (edits.is_empty(), self.dry_run) {
            (true, _) => format!("Nothing to accept at {commit}."),
            (false, false) if accepted().sum::<usize>() == 0 => {
                format!("Updated {} at {commit}. Commit these files.", count(edits.len(), "ticket"))
            }
            (false, true) => {
                format!("Would accept {cases} with {causes} at {commit}. Nothing was written.")
            }
            (false, false) => {
                format!("Accepted {cases} with {causes} at {commit}. Commit these files.")
            }
        });
        lines.extend(self.missing.iter().map(|why| format!("The gate cannot pass yet. {why}")));
        lines
    }
}

fn describe(edit: &Edit<'_>) -> String {
    let (file, added) = (shown_path(&edit.file), count(edit.added.len(), "case"));
    match edit.is_new {
        true => format!("{file}: {added}: {}", edit.title),
        false if !edit.moved.is_empty() => {
            format!("{file}: {} of other bugs moved out", count(edit.moved.len(), "case"))
        }
        false if !edit.renewed.is_empty() => {
            format!("{file}: renewed for {} that got worse", count(edit.renewed.len(), "case"))
        }
        false if edit.added.is_empty() && edit.dropped.is_empty() => {
            format!("{file}: its program passes, so it now shows one that fails")
        }
        false => {
            format!("{file}: {added} added, {} taken off", count(edit.dropped.len(), "fixed case"))
        }
    }
}

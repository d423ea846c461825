//! `diffboard check`.

use std::collections::HashMap;

use diffboard_engine::project::Project;
use diffboard_engine::tickets::{Ledger, Mismatch, Tickets};
use diffboard_engine::{Complaint, Error, Result, Session};
use diffboard_manifest::{Manifest, wording};
use serde::Serialize;
use serde_json::json;

use crate::context::{Context, Format};
use crate::exit::Exit;
use crate::report::style::{BAD, NOTICE, paint, printable};
use crate::report::{print, print_json};

const EXAMPLES: &str = "\
Examples:
  diffboard check
  diffboard check --format json";

/// Check the store, the suites' inputs and the tickets, without building anything
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The recorded commit to check the tickets against [default: HEAD if it is recorded, else the latest]
    #[arg(value_name = "REV")]
    revision: Option<String>,
}

#[derive(Serialize)]
struct Item {
    kind: &'static str,
    #[serde(flatten)]
    complaint: Complaint,
}

fn items(kind: &'static str, complaints: Vec<Complaint>) -> impl Iterator<Item = Item> {
    complaints.into_iter().map(move |complaint| Item { kind, complaint })
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    let format = context.format_among(&[Format::Text, Format::Json])?;
    let project = context.project()?;
    let tickets = Tickets::of(&project.config)?;
    let mut found: Vec<Item> = items("store", project.store.verify()?).collect();
    found.extend(items("suite", suite_complaints(&project, context)?));
    found.extend(items("ticket", tickets.complaints()));
    if let Some(folder) = project.config.tickets_folder().filter(|folder| !folder.exists()) {
        found.extend(items(
            "ticket",
            vec![Complaint::in_file(folder, "is not there; create it, or mend `tickets`").warning()],
        ));
    }
    let mut ledger = Ledger::new(&tickets);
    let latest = replay(&project, args.revision.as_deref(), &tickets, &mut ledger)?;
    for mismatch in latest.iter().flat_map(|latest| tickets.mismatches(&ledger, latest)) {
        found.push(Item { kind: mismatch.kind(), complaint: locate(&project, &tickets, &mismatch) });
    }
    found.sort_by_key(|item| !item.complaint.is_warning);
    let failures = found.iter().filter(|item| !item.complaint.is_warning).count();
    let (manifests, commit) = (project.store.shas()?.len(), latest.map(|latest| latest.commit));
    if format == Format::Json {
        let (other_files, tickets) = (tickets.other_files, tickets.iter().len());
        print_json(
            &json!({"commit": commit, "manifests": manifests, "tickets": tickets, "other_files": other_files, "complaints": found}),
        )?;
    } else {
        let against = commit.map_or("not checked against any verdicts".into(), |commit| {
            format!("against {}", commit.short_sha())
        });
        let others = (tickets.other_files > 0).then(|| {
            format!("; {} there are not tickets", wording::count(tickets.other_files, "Markdown file"))
        });
        let summary = format!(
            "{}, {}. Checked {}, {} and {} ({against}{}).",
            wording::count(failures, "failure"),
            wording::count(found.len() - failures, "warning"),
            wording::count(manifests, "manifest"),
            wording::count(project.config.suites.len(), "suite"),
            wording::count(tickets.iter().len(), "ticket"),
            others.unwrap_or_default(),
        );
        print(|out| {
            for Item { complaint, .. } in &found {
                let label =
                    if complaint.is_warning { paint(NOTICE, "warning:") } else { paint(BAD, "failure:") };
                writeln!(out, "{label} {}", printable(&complaint.to_string()))?;
            }
            writeln!(out, "{summary}")
        })?;
    }
    Ok(if failures > 0 { Exit::Findings } else { Exit::Fine })
}

/// One suite's broken input must not hide what is wrong with the others.
fn suite_complaints(project: &Project, context: &Context) -> Result<Vec<Complaint>> {
    let engine = context.engine()?;
    let session = Session::new(&engine, &project.config, None);
    let mut complaints = Vec::new();
    for suite in &project.config.suites {
        match (suite.kind.check)(session.setup(suite)) {
            Err(Error::Input(complaint)) => complaints.push(complaint),
            Err(Error::CannotJudge(problem)) => complaints.push(suite.complain("", problem.message)),
            checked => complaints.extend(checked?),
        }
    }
    // Suites often share their files.
    complaints.sort();
    complaints.dedup();
    Ok(complaints)
}

/// Takes the ledger through the commit's recorded ancestors, and returns the last manifest that judged anything.
fn replay(
    project: &Project,
    revision: Option<&str>,
    tickets: &Tickets,
    ledger: &mut Ledger,
) -> Result<Option<Manifest>> {
    let history = project.store.history()?;
    let last = match revision {
        Some(revision) => Some(project.recorded_sha(revision)?),
        None => project.recorded_sha("HEAD").ok().or_else(|| history.last().map(|commit| commit.sha.clone())),
    };
    let ancestors: HashMap<&String, Option<&String>> =
        history.iter().map(|commit| (&commit.sha, commit.ancestor.as_ref())).collect();
    let line: Vec<&String> = std::iter::successors(last.as_ref(), |sha| *ancestors.get(sha)?).collect();
    let mut latest = None;
    // The store's own check has named each manifest that does not load.
    for manifest in line
        .into_iter()
        .rev()
        .filter_map(|sha| project.store.load(sha).ok())
        .filter(Manifest::judged_anything)
    {
        ledger.record(tickets, &manifest);
        latest = Some(manifest);
    }
    Ok(latest)
}

fn locate(project: &Project, tickets: &Tickets, mismatch: &Mismatch<'_>) -> Complaint {
    match mismatch.ticket() {
        Some(ticket) => Complaint::at(tickets.path_of(ticket), ticket.claim_line, mismatch.to_string()),
        // A project that keeps no tickets has not promised to cover anything.
        None => Complaint {
            is_warning: project.config.tickets_folder().is_none(),
            ..Complaint::new(mismatch.to_string())
        },
    }
}

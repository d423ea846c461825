//! `diffboard ticket`.

use std::path::Path;
use std::time::Duration;

use diffboard_engine::project::Project;
use diffboard_engine::store::Example;
use diffboard_engine::tickets::{Drafter, Tickets};
use diffboard_engine::write_up::{Past, WriteUp, Writer};
use diffboard_engine::{Result, atomic};
use diffboard_manifest::{Case, Manifest, Row, Ruling};

use super::repro::{Found, Target};
use crate::exit::Exit;
use crate::options::{Format, Options};
use crate::progress::say;
use crate::report::style::printable;
use crate::report::{print, shown_path};

const EXAMPLES: &str = "\
Examples:
  diffboard ticket layout/20260830-r17                    write it to the `tickets` folder, and print it
  diffboard ticket csmith/17 --budget 10m                 give the reduction more time
  diffboard ticket probes/strtol-0x --format markdown     only print it, say for an outside tracker";

/// Draft a ticket that covers the cases of a cause
///
/// The draft is written at once, and gets the reduced case when the budget is spent or you press Ctrl-C.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// How long to reduce the case, such as 90s or 10m
    #[arg(long, value_name = "DURATION", default_value = "1m", value_parser = super::hunt::duration)]
    budget: Duration,
    /// Show the case as it is
    #[arg(long, conflicts_with = "budget")]
    no_reduce: bool,
}

pub fn run(args: Args, options: &Options) -> anyhow::Result<Exit> {
    let format = options.format_among(&[Format::Text, Format::Markdown])?;
    let project = options.project()?;
    let tickets = Tickets::of(&project.config)?;
    let lacks_ticket = |case: &Case| tickets.of_case(case).is_none();
    args.target.open_preferring(options, &project, lacks_ticket, |found| {
        found.require_finding()?;
        let recorded = recorded(&project, &found)?;
        let past = |at: &Manifest| Past::read(&project.store, &at.commit.sha, &[&found.case], None);
        let origin =
            recorded.as_ref().map(past).transpose()?.and_then(|mut it| it.remove(0).origin);
        let alike = recorded.iter().flat_map(|recorded| &recorded.cases).filter(|case| {
            let has_cause = case.signature.is_some() && case.signature == found.case.signature;
            has_cause && case.state().is_finding() && tickets.of_case(case).is_none()
        });
        let others = Vec::from_iter(alike.map(|case| case.id.clone()));
        let board_url = project.config.project.board_url.as_deref();
        let drafter = Drafter { commit: &found.checkout.commit, board_url };
        let draft = |example: Example| {
            let write_up = Writer::of(&project.store).example(&found.described, example);
            drafter.draft(&WriteUp { origin: origin.clone(), ..write_up }, &found.case, &others)
        };
        let (name, first) = draft(found.example(found.case.clone(), None));
        let holder = tickets.of_case(&found.case).filter(|_| format == Format::Text);
        let has_folder = project.config.tickets_folder().is_some();
        let writes = format == Format::Text && holder.is_none() && has_folder;
        let file = writes.then(|| tickets.path_for_new(&name));
        if let Some(file) = &file {
            write_new(file, &first)?;
        }

        let reduces = !args.no_reduce && holder.is_none();
        let text = match reduces.then(|| found.reduce(args.budget)) {
            Some(Ok((_, example))) => draft(example).1,
            Some(Err(why)) => {
                say(format!("The draft has the case as it is, not reduced: {why}"));
                first.clone()
            }
            None => first.clone(),
        };
        print(|out| out.write_all(printable(&text).as_bytes()))?;
        match (file, holder) {
            (Some(file), _) if text != first => update(&file, &first, &text)?,
            (_, Some(ticket)) => {
                let advice = match ticket.is_in_force() {
                    true if is_outdated(&project, &tickets, recorded.as_ref(), &found.case)? => {
                        tickets.renew(ticket, &found.checkout.commit).write()?;
                        "was older than this failure, and is now renewed"
                    }
                    true => "covers it already, so nothing was written",
                    false => "is the closed ticket for it, so nothing was written; reopen that one",
                };
                say(format!("{} {advice}", shown_path(&tickets.path_of(ticket))));
            }
            (None, None) if format == Format::Text => {
                say("Set `tickets` under [project] to have drafts written to that folder.")
            }
            _ => {}
        }
        Ok(Exit::Fine)
    })
}

/// The verdicts of the checked-out commit, or of its nearest recorded ancestor.
fn recorded(project: &Project, found: &Found<'_>) -> Result<Option<Manifest>> {
    let (store, commit) = (&project.store, &found.checkout.commit);
    let own = store.has(&commit.sha).then(|| commit.sha.clone());
    own.or(project.recorded_before(commit)?).map(|sha| store.load(&sha)).transpose()
}

/// Whether the case got worse after its ticket was written.
fn is_outdated(
    project: &Project,
    tickets: &Tickets,
    head: Option<&Manifest>,
    case: &Case,
) -> Result<bool> {
    let Some(head) = head else { return Ok(false) };
    let baseline = project.baseline_of(head)?;
    Ok(Ruling::of(&baseline, head, tickets.claims()).unknown().any(|pair| pair.id() == case.id))
}

fn write_new(file: &Path, text: &str) -> std::io::Result<()> {
    atomic::create(file, text)?;
    say(format!("wrote {}", shown_path(file)));
    Ok(())
}

/// Its author may have begun to edit the draft while the reduction ran.
fn update(file: &Path, written: &str, text: &str) -> std::io::Result<()> {
    if std::fs::read(file).is_ok_and(|now| now == written.as_bytes()) {
        atomic::replace(file, |out| out.write_all(text.as_bytes()))?;
        say(format!("put the reduced case into {}", shown_path(file)));
    } else {
        say(format!("{} was edited meanwhile; copy the reduced case from above", shown_path(file)));
    }
    Ok(())
}

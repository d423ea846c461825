//! What has become of the cases that a ticket lists.

use diffboard_manifest::{Case, Claim, Cover, Manifest, Row, State};

use super::scope::Scope;
use super::{Ticket, draft};

pub(super) struct Progress<'a> {
    /// The ids of those that pass. A flaky case may pass by chance, so it is not among them.
    pub fixed: Vec<String>,
    /// Those that still fail as the ticket says.
    pub failing: Vec<&'a Case>,
    /// Whether a fix has been seen, and every other case is `failing` or has a wrong answer for
    /// another cause. Any other error may hide the bug.
    pub shows_fix: bool,
}

impl<'a> Progress<'a> {
    pub fn of(ticket: &Ticket, claim: &Claim, manifest: &'a Manifest) -> Self {
        let (mut fixed, mut failing, mut is_known) = (Vec::new(), Vec::new(), true);
        for id in &claim.only_cases {
            match manifest.case(id) {
                Some(case) if case.state().is_finding() && claim.selects(case) => {
                    is_known &= !case.may_be_chance();
                    failing.push(case);
                }
                Some(case) if case.is_lately_flaky() || claim.selects_when_flaky(case) => {
                    is_known = false
                }
                Some(case) if case.state() == State::Pass => fixed.push(id.clone()),
                other => is_known &= other.is_some_and(|case| case.state() == State::Diff),
            }
        }
        let shows_fix = is_known && !(fixed.is_empty() && ticket.fixed_cases.is_empty());
        Self { fixed, failing, shows_fix }
    }
}

/// The filter of the cause that a ticket is named after, if `accept` joined other causes to it and
/// nobody has edited its write-up since.
pub(super) fn first_of_joined<'t>(ticket: &Ticket, claim: &'t Claim) -> Option<&'t Cover> {
    let stem = ticket.name.trim_end_matches(|it: char| it.is_ascii_digit()).trim_end_matches('-');
    let cover_of = |signature: &str| {
        let filter = Scope::Cause { signature }.filter();
        claim.covers.iter().find(|cover| cover.text() == filter)
    };
    let is_joined = claim.covers.len() > 1 && claim.pins.is_empty();
    let is_ours = is_joined && draft::is_unedited(&ticket.body);
    cover_of(&ticket.name).or_else(|| cover_of(stem)).filter(|_| is_ours)
}

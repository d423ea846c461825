//! What the board's own pages must not get wrong. A browser is slow to start, so all steps share one.

mod causes;
mod commands;
mod history;

use std::path::Path;

use diffboard_manifest::{Commit, Manifest};

use super::driver::{Browser, file_url};
use crate::board::sample::{self, LATEST, sha};
use crate::needs;
use crate::support::Sandbox;

#[test]
fn the_board_neither_misleads_nor_strands_its_reader() {
    needs!("chromedriver", "chromium-headless-shell", "gcc", "abidiff");
    let browser = Browser::start(true);

    let project = sample::project(LATEST);
    let board = Board::build(&browser, &project);
    history::a_comparison_says_which_commits_it_spans(&board);
    history::a_failed_build_shows_its_log(&board);
    history::a_badge_says_that_its_suite_is_unproven(&board);
    causes::first_seen_names_the_commit_or_says_that_it_was_earlier(&board);
    causes::cases_that_broke_in_different_commits_are_told_apart(&board);

    let pxx = Board::at(&browser, crate::board::pxx_board());
    causes::a_pascal_cause_is_told_in_words_and_names_fpc(&pxx);
    causes::probes_that_fail_alike_share_a_row(&pxx);
    causes::a_header_that_was_stored_as_two_causes_does_not_read_as_fixed(&pxx);

    history::a_partial_run_hides_no_regression(&browser);
    history::only_the_followed_branch_leads_the_board(&browser);
    causes::a_suite_counts_only_its_own_tickets(&browser);
    causes::a_closed_ticket_stays_with_its_cause(&browser);
    causes::causes_that_came_and_went_together_are_shown_together(&browser);
    commands::a_project_gets_commands_that_work(&browser);
    assert_eq!(browser.complaints(), [""; 0]);
}

/// A built board, open from disk.
struct Board<'a> {
    browser: &'a Browser,
    root: String,
}

impl<'a> Board<'a> {
    fn at(browser: &'a Browser, folder: &Path) -> Self {
        Self { browser, root: file_url(folder) }
    }

    fn build(browser: &'a Browser, project: &Sandbox) -> Self {
        project.run("site").exits(0);
        Self::at(browser, &project.path("diffboard-site"))
    }

    #[track_caller]
    fn open(&self, page: &str) -> &'a Browser {
        self.browser.open(&format!("{}{page}", self.root))
    }

    #[track_caller]
    fn front(&self) -> &'a Browser {
        self.open("index.html")
    }

    #[track_caller]
    fn commit(&self, sha: &str) -> &'a Browser {
        self.open(&format!("c/{sha}/index.html"))
    }

    #[track_caller]
    fn cause(&self, signature: &str) -> &'a Browser {
        self.open(&format!("d/{signature}/index.html"))
    }
}

/// Records a commit with the verdicts of the sample's commit 1, after an edit.
fn record(project: &Sandbox, commit: usize, edit: impl Fn(&mut Manifest)) {
    let own = Commit { dirty: false, sha: sha(commit), subject: format!("Step {commit}") };
    let mut manifest = Manifest { commit: own, ..sample::manifest(1) };
    edit(&mut manifest);
    sample::record(project, commit, &manifest, 0);
}

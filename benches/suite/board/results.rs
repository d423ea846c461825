//! Real layout verdicts with their evidence, dealt out into a history of any length.

use diffboard_manifest::{Case, Commit, Manifest, Outcome, digest};

use super::sample;
use crate::support::Sandbox;

/// Each case takes the wrong answer for this many commits of every [`PERIOD`]. A third of the cases
/// then diverge at any commit, as on pxx, and every commit flips about sixty.
const FAILING: usize = 114;
const PERIOD: usize = 200;

/// One suite as gcc judges itself, and as it judges `gcc -mms-bitfields`.
pub struct Results {
    right: Manifest,
    wrong: Manifest,
}

impl Results {
    pub fn measure(cases: usize) -> Self {
        let sandbox = Sandbox::new();
        sandbox.gcc_project(&format!(
            "[suite.layout]\noracle = 'layout'\nsubject = 'mycc'\nreference = 'gcc'\ncount = {cases}\n"
        ));
        let [right, wrong] = ["", "-mms-bitfields"].map(|flags| {
            let sha = sandbox.write("flags", flags).commit("Set the flags");
            sandbox.run("run").exits(0);
            Manifest::parse(&sandbox.manifest_text(&sha)).unwrap()
        });
        Self { right, wrong }
    }

    fn cases(&self, commit: usize) -> impl Iterator<Item = &Case> {
        let both = self.right.cases.iter().zip(&self.wrong.cases).enumerate();
        both.map(
            move |(index, (right, wrong))| {
                if (index + commit) % PERIOD < FAILING { wrong } else { right }
            },
        )
    }

    pub fn at(&self, commit: usize) -> Manifest {
        self.manifest(commit, self.cases(commit))
    }

    /// A history with as many diffs and flips that never repeats itself, as git would pack that too well.
    pub fn drifting(&self) -> impl Iterator<Item = Manifest> {
        let cases = self.right.cases.len();
        let mut is_wrong = Vec::from_iter((0..cases).map(|index| index % PERIOD < FAILING));
        (0..).map(move |commit| {
            for swap in 0..cases / PERIOD * 2 {
                let seed = digest::of(format!("{commit} {swap}").as_bytes());
                let place = |hex| usize::from_str_radix(hex, 16).unwrap() % cases;
                is_wrong.swap(place(&seed[..8]), place(&seed[8..16]));
            }
            let side = |wrong: &bool| if *wrong { &self.wrong } else { &self.right };
            let cases = is_wrong.iter().zip(0..).map(|(wrong, index)| &side(wrong).cases[index]);
            self.manifest(commit, cases)
        })
    }

    fn manifest<'a>(&self, commit: usize, cases: impl Iterator<Item = &'a Case>) -> Manifest {
        let mut manifest = Manifest::new(Commit {
            dirty: false,
            sha: sample::sha(commit),
            subject: format!("Commit {commit}"),
        });
        manifest.put_suite("layout", self.wrong.suites["layout"].clone(), cases.cloned().collect());
        manifest
    }

    pub fn regressions(&self, commit: usize) -> usize {
        let outcomes = self
            .cases(commit - 1)
            .zip(self.cases(commit))
            .map(|(old, new)| (old.outcome, new.outcome));
        outcomes.filter(|outcomes| *outcomes == (Outcome::Pass, Outcome::Diff)).count()
    }

    pub fn project(&self, commits: usize) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("diffboard.toml", "");
        (0..commits).for_each(|commit| sample::record(&sandbox, commit, &self.at(commit), 0));
        sandbox
    }
}

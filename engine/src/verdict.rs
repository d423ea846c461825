//! The only way to a pass or a diff is through a comparison of observations.

use diffboard_manifest::{
    Basis, Bucket, Case, Exhibit, FLAKY_COMPILE_TAG, Outcome, Proof, ProofStatus, Row, Side,
    digest, visible,
};

use crate::lab::{Failure, Observed};

/// Texts to paste into a shell in a built checkout, each after a label that says whose answer it prints.
pub type PlainCommands = Vec<(String, String)>;

pub(crate) const VARYING_ANSWER: &str = "another wrong answer on each run";
const VARYING_FAILURE: &str = "failed in another way on each run";
const MAX_SLUG_BYTES: usize = 96;
const MAX_ANSWER_BYTES: usize = 240;

#[derive(Clone, Debug, Default)]
pub struct Repro {
    /// By path inside the folder; the case's own source comes first.
    pub files: Vec<(String, Vec<u8>)>,
    /// Lines for `sh`, run in that folder, that show both answers and end with status 1 while they differ.
    pub commands: Vec<String>,
}

/// How the tags of [`Verdict::needs`] start.
pub(crate) const NEEDS: &str = "needs-";

/// The cause of a finding. One bug is one signature, however many cases hit it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    slug: String,
    title: String,
}

impl Signature {
    /// `name` starts with the oracle's, and becomes a part of URLs; `title` is a phrase for people.
    pub fn new(name: &str, title: impl Into<String>) -> Self {
        let name = crate::scrub::cause(name);
        let words = name
            .split(|character: char| !character.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
        Self { slug: shorten(slug, MAX_SLUG_BYTES, "-"), title: title.into() }
    }

    pub fn slug(&self) -> &str {
        &self.slug
    }
}

/// How two observations differ.
#[derive(Clone, Debug)]
pub struct Finding {
    pub bucket: Bucket,
    pub signature: Signature,
    /// What the subject said. It must change whenever the wrong answer does; a long one is cut to a digest.
    pub answer: String,
    pub expected: String,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    case: Case,
    title: Option<String>,
    commands: PlainCommands,
    /// For a case that fails only beside others: their program.
    pub(crate) group: Option<Box<Repro>>,
}

impl Verdict {
    /// A pass if `differ` finds nothing, and a diff otherwise.
    pub fn compare<A, B>(
        subject: &Observed<A>,
        other: &Observed<B>,
        differ: impl FnOnce(&A, &B) -> Option<Finding>,
    ) -> Self {
        Self::against_truth(subject, |subject| differ(subject, other))
    }

    /// A pass if the answers are equal, a diff as `name` says, and a skip with nothing to expect.
    pub fn differing<A: PartialEq>(
        answer: &Observed<A>,
        expected: Option<&Observed<A>>,
        name: impl FnOnce(&A, &A) -> Finding,
    ) -> Self {
        let Some(expected) = expected else {
            return Self::skip(
                "there is no reference for the subject's processor, and no second level",
            );
        };
        Self::compare(answer, expected, |answer, expected| {
            (answer != expected).then(|| name(answer, expected))
        })
    }

    /// As `compare`, where the other side is a known answer.
    pub fn against_truth<T>(
        subject: &Observed<T>,
        differ: impl FnOnce(&T) -> Option<Finding>,
    ) -> Self {
        differ(subject).map_or_else(|| Self::of(Outcome::Pass), Self::diff)
    }

    /// The same diff under another finding, without its evidence.
    pub(crate) fn restated(&self, finding: Finding) -> Self {
        assert_eq!(self.outcome(), Outcome::Diff, "only a comparison makes a diff");
        Self::diff(finding)
    }

    fn diff(finding: Finding) -> Self {
        let mut verdict =
            Self::of(Outcome::Diff).bucket(finding.bucket).signature(finding.signature);
        verdict.case.expected = Some(short_line(&finding.expected));
        verdict.answer(&finding.answer)
    }

    pub fn error(failure: Failure) -> Self {
        let mut verdict = Self::of(Outcome::Error).bucket(failure.bucket);
        verdict.case.side = Some(failure.side);
        verdict.explained_by(failure)
    }

    /// For a case on which the subject was right in one run and wrong in another. What went wrong
    /// is chance, so none of it is kept. `place` names the case, or its topic if it is generated.
    pub fn flaky(oracle: &str, place: &str) -> Self {
        let what = "was wrong on one run and right on the next";
        let failure = Failure::new(Side::Subject, Bucket::Unstable, what);
        let title = format!("{place}: {}", failure.note);
        Self::error(failure).signature(Signature::new(&format!("{oracle} unstable {title}"), title))
    }

    /// The same for a case that had this verdict on one run, and passed on another.
    pub(crate) fn by_chance(&self, oracle: &str, place: &str) -> Self {
        let flaky = Self::flaky(oracle, place);
        match self.case.failed_to_compile() {
            true => flaky.tag(FLAKY_COMPILE_TAG),
            false => flaky,
        }
    }

    /// For a case that fails on every run, but not in one way. None of the runs' output is kept.
    pub(crate) fn erratic(oracle: &str, place: &str, bucket: Bucket, runs: &[&Self]) -> Self {
        let title = format!("{place}: the wrong result differs from run to run");
        let signature = Signature::new(&format!("{oracle} {place} erratic"), title);
        if runs.iter().all(|run| run.outcome() != Outcome::Diff) {
            let buckets = runs.iter().filter_map(|run| Bucket::named(run.case.bucket()?));
            let failure =
                Failure::new(Side::Subject, buckets.max().unwrap_or(bucket), VARYING_FAILURE);
            return Self::error(failure).signature(signature);
        }
        let expected = "the right answer on every run".into();
        Self::diff(Finding { bucket, signature, answer: VARYING_ANSWER.into(), expected })
    }

    /// Whether the runs of this case did not agree with each other.
    pub fn varies(&self) -> bool {
        self.case.is_in(Bucket::Unstable)
            || self.case.answer() == Some(VARYING_ANSWER)
            || self.case.note.as_ref().is_some_and(|note| note.ends_with(VARYING_FAILURE))
    }

    /// Whether the subject is to blame for something.
    pub fn is_finding(&self) -> bool {
        self.case.state().is_finding()
    }

    pub fn skip(reason: impl AsRef<str>) -> Self {
        Self::of(Outcome::Skip).note(reason)
    }

    /// A skip for a case that the reference cannot answer.
    pub fn skip_for(failure: Failure) -> Self {
        Self::of(Outcome::Skip).explained_by(failure)
    }

    fn of(outcome: Outcome) -> Self {
        Self { case: Case::new("", "", outcome), title: None, commands: Vec::new(), group: None }
    }

    fn explained_by(self, failure: Failure) -> Self {
        let label = format!("the {}'s message", failure.side);
        let log = match (failure.log.is_empty(), failure.bucket) {
            (false, _) => Some(Exhibit::log(label, failure.log)),
            (true, Bucket::CompileFail) => Some(Exhibit::Facts(vec![(label, "none".into())])),
            (true, _) => None,
        };
        self.note(failure.note).evidence(log)
    }

    /// A [`Bucket`], or a word that the oracle's `Kind` explains.
    pub fn bucket(mut self, bucket: impl std::fmt::Display) -> Self {
        self.case.bucket = Some(bucket.to_string());
        self
    }

    pub fn signature(mut self, signature: Signature) -> Self {
        (self.case.signature, self.title) = (Some(signature.slug), Some(signature.title));
        self
    }

    /// For a reduced case, which stands for the cause of the case that it was made from.
    pub(crate) fn under(mut self, slug: &str) -> Self {
        (self.case.signature, self.title) = (Some(slug.into()), None);
        self
    }

    /// What the subject did, where another answer must read as a change.
    pub fn answer(mut self, answer: &str) -> Self {
        self.case.answer = Some(short_line(answer));
        self
    }

    pub fn basis(mut self, basis: Basis) -> Self {
        self.case.basis = Some(basis);
        self
    }

    pub fn note(mut self, note: impl AsRef<str>) -> Self {
        self.case.note = Some(visible::one_line(note.as_ref()));
        self
    }

    pub fn tag(mut self, tag: &str) -> Self {
        self.case.tags.push(tag.into());
        self
    }

    pub fn size(mut self, size: usize) -> Self {
        self.case.size = Some(size.try_into().unwrap_or(u32::MAX));
        self
    }

    pub fn evidence(mut self, exhibits: impl IntoIterator<Item = Exhibit>) -> Self {
        self.case.evidence.extend(exhibits);
        self
    }

    /// Tags it with the things that its reduced program cannot do without.
    pub fn needs(self, things: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let tag = |thing: &str| Signature::new(&format!("{NEEDS}{thing}"), "").slug;
        things.into_iter().fold(self, |verdict, thing| verdict.tag(&tag(thing.as_ref())))
    }

    /// What the page of its cause offers, to show the fault. They are stored beside the manifest.
    pub fn commands(self, commands: PlainCommands) -> Self {
        Self { commands, ..self }
    }

    pub(crate) fn has_commands(&self) -> bool {
        !self.commands.is_empty()
    }

    pub(crate) fn take_commands(&mut self) -> PlainCommands {
        std::mem::take(&mut self.commands)
    }

    pub(crate) fn has_sources(&self) -> bool {
        self.case.evidence.iter().any(is_source)
    }

    /// For a verdict that is to be shown with another program.
    pub fn without_sources(mut self) -> Self {
        self.case.evidence.retain(|exhibit| !is_source(exhibit));
        (self.case.size, self.commands) = (None, Vec::new());
        self
    }

    /// Shows each source that is among `files` with its own line ends and byte order mark.
    pub(crate) fn with_exact_sources(mut self, files: &[(String, Vec<u8>)]) -> Self {
        for exhibit in &mut self.case.evidence {
            if let Exhibit::Source { name, text } = exhibit
                && let Some((_, exact)) = files.iter().find(|(own, _)| own == name)
            {
                *text = String::from_utf8_lossy(exact).into_owned().into();
            }
        }
        self
    }

    /// The verdict so far. Its id and input are not filled in yet.
    pub fn case(&self) -> &Case {
        &self.case
    }

    pub fn outcome(&self) -> Outcome {
        self.case.outcome
    }

    /// The case, and its signature's title.
    pub(crate) fn into_parts(self) -> (Case, Option<String>) {
        (self.case, self.title)
    }
}

fn short_line(text: &str) -> String {
    shorten(visible::escape(text.as_bytes()).replace('\n', "\\n"), MAX_ANSWER_BYTES, "… #")
}

fn is_source(exhibit: &Exhibit) -> bool {
    matches!(exhibit, Exhibit::Source { .. })
}

/// Judges a planted fault: it is proven only if it is a diff while the same case without it is a pass.
pub fn proof(name: &str, kind: &str, control: &Verdict, faulty: &Verdict) -> Proof {
    let why = |verdict: &Verdict| {
        verdict.case.note.clone().unwrap_or_else(|| verdict.outcome().to_string())
    };
    let (status, note) = match (control.outcome(), faulty.outcome()) {
        (Outcome::Pass, Outcome::Diff) => (ProofStatus::Pass, "the planted fault was seen".into()),
        (Outcome::Pass, Outcome::Pass) => {
            (ProofStatus::Fail, "the planted fault went unseen".into())
        }
        (Outcome::Pass, _) => {
            (ProofStatus::Unproven, format!("the planted fault was not judged: {}", why(faulty)))
        }
        _ => (
            ProofStatus::Unproven,
            format!("the case does not pass without the fault: {}", why(control)),
        ),
    };
    Proof { kind: kind.into(), name: name.into(), note, status }
}

/// Cuts a text to a length, and keeps it distinct through a digest of all of it.
fn shorten(text: String, max_bytes: usize, joint: &str) -> String {
    if text.len() <= max_bytes {
        return text;
    }
    [&text[..text.floor_char_boundary(max_bytes - 24)], joint, &digest::short([&text])].concat()
}

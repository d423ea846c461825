//! Shows that each topic can see a bug.

use diffboard_clanguage::{Case, TOPICS, Topic};
use diffboard_manifest::{Outcome, Proof, ProofStatus, Row};

use super::corpus::Corpus;
use super::features::Features;
use super::printed::Printed;
use super::{CLanguage, RULES};
use crate::differential::{Pipeline, Planted};
use crate::{Result, SuiteContext};

/// How many of a topic's cases are searched for its fault, or for a subject's bug.
const SEARCHED: usize = 400;
/// How many cases get a topic's fault. In some of them it changes nothing, by chance.
const TWINS: usize = 10;

/// Cases of a topic that can share a program.
fn cases_of(corpus: &Corpus, topic: &Topic) -> impl Iterator<Item = Case> {
    let numbers = (0..).filter(move |number| Topic::at(*number).name == topic.name);
    numbers.take(SEARCHED).map(|number| corpus.case(number)).filter(|case| !case.is_alone())
}

/// Has the reference build cases of each topic, and twins of them that behave as a compiler with
/// the topic's fault would make them. The topic is proven if a case gives the same answer in two
/// programs, and its twin gives another.
pub(super) fn prove(context: SuiteContext<'_>, corpus: &Corpus) -> Result<Vec<Proof>> {
    let pipeline = Pipeline::of_reference(context, &RULES)?;
    let topics = Vec::from_iter(corpus.topics.iter().map(|topic| topic.name)).join(" ");
    pipeline.cached_proofs(&topics, || prove_topics(&pipeline, corpus.for_proofs()))
}

fn prove_topics(pipeline: &Pipeline<'_>, mut corpus: Corpus) -> Result<Vec<Proof>> {
    corpus.fit_to(pipeline)?;
    let with_twin = |case: Case| Some((case.with_fault()?, case));
    let pairs =
        |topic: &&Topic| Vec::from_iter(cases_of(&corpus, topic).filter_map(with_twin).take(TWINS));
    let pairs = Vec::from_iter(corpus.topics.iter().flat_map(pairs));
    let (features, mut proofs) = (Features::of(pipeline), Vec::new());
    for pairs in pairs.chunk_by(|one, other| one.1.is_preprocessed() == other.1.is_preprocessed()) {
        let planted = pairs.iter().map(|(twin, case)| Planted {
            kind: "twin",
            ..Planted::new(case.topic.name, case, twin)
        });
        proofs.extend(pipeline.proofs(&Printed { features: &features }, &Vec::from_iter(planted))?);
    }

    let prove_topic = |topic: &&Topic| {
        let own = proofs.iter().filter(|proof| proof.name == topic.name);
        let best = own.min_by_key(|proof| proof.status != ProofStatus::Pass);
        let mut proof = best.cloned().unwrap_or_else(|| Proof {
            kind: "twin".into(),
            name: topic.name.into(),
            note: "the reference lacks what the planted fault needs".into(),
            status: ProofStatus::Unproven,
        });
        proof.note = format!("{}: {}", proof.note, topic.fault);
        proof
    };
    Ok(corpus.topics.iter().map(prove_topic).collect())
}

/// Looks for a case of the topic that the subject gets wrong. A refusal shows nothing about what
/// the topic observes.
pub(super) fn fires(context: SuiteContext<'_>, name: &str) -> Result<(ProofStatus, String)> {
    let topic = TOPICS.iter().find(|topic| topic.name == name).expect("only topics are offered");
    let oracle = CLanguage::without_cases(context)?;
    if oracle.corpus.topics.iter().all(|it| it.name != name) {
        return Ok((ProofStatus::Unproven, "the suite leaves this topic out".into()));
    }
    let (mut passes, mut obstacle) = (0, String::new());
    for batch in Vec::from_iter(cases_of(&oracle.corpus, topic)).chunks(50) {
        for verdict in oracle.verdicts(batch)? {
            let case = verdict.case();
            match (case.outcome, case.signature()) {
                (Outcome::Diff, Some(signature)) => {
                    return Ok((ProofStatus::Pass, signature.into()));
                }
                (Outcome::Pass, _) => passes += 1,
                _ => obstacle = case.note.clone().unwrap_or_default(),
            }
        }
    }
    Ok(match passes {
        0 => (ProofStatus::Unproven, format!("no case was judged: {obstacle}")),
        _ => (ProofStatus::Fail, format!("silent on all {passes} cases that were judged")),
    })
}

//! Shows that the programs reveal the bugs of an optimiser.

use diffboard_clanguage::optimiser::{FAULTS, Fault};
use diffboard_manifest::{Proof, ProofStatus};

use super::RULES;
use super::checkpoints::Checkpoints;
use super::corpus::Corpus;
use crate::differential::{Pipeline, Planted};
use crate::{Result, SuiteContext};

/// Has the reference build programs, and twins of them that behave as a compiler with a fault would
/// make them. The subject plays no part, so one that refuses a program cannot spoil the proof.
pub(super) fn prove(context: SuiteContext<'_>) -> Result<Vec<Proof>> {
    let pipeline = Pipeline::of_reference(context, &RULES)?;
    pipeline.cached_proofs("", || FAULTS.iter().map(|it| prove_fault(&pipeline, it)).collect())
}

/// In most programs a fault changes nothing that is printed, so it looks for one where it does.
fn prove_fault(pipeline: &Pipeline<'_>, fault: &Fault) -> Result<Proof> {
    let (corpus, mut last) = (Corpus::portable(), None);
    for program in (0..corpus.count).map(|index| corpus.program(index)) {
        let Some(twin) = program.with_fault(fault) else { continue };
        let planted = Planted { kind: "twin", ..Planted::new(fault.name, &program, &twin) };
        last = pipeline.proofs(&Checkpoints::UNEXPLAINED, &[planted])?.pop();
        if last.as_ref().is_some_and(|proof| proof.status != ProofStatus::Fail) {
            break;
        }
    }
    Ok(last.expect("each fault applies to some of the default programs"))
}

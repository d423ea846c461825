//! The names that the headers of C11 and POSIX must provide.

mod ask;
mod check;
mod corpus;
mod program;
mod proofs;
mod table;
mod verdicts;

use diffboard_manifest::{Bucket, Exhibit, Outcome, Proof, Side, digest};

pub use table::Table;

use crate::differential::{
    Compiler, Executor, Pipeline, Rules, Varying, confirm, report_crash, subject_failure,
};
use crate::lab::Observed;
use crate::oracle::{Description, Kind, Listed, Options, Oracle, Repro, Starter};
use crate::{Error, Result, SuiteContext, Verdict};
use ask::{Answer, Answers, Asker};
use corpus::{Corpus, Keys};
use program::Question;
use proofs::Trials;
use table::Name;

const RULES: Rules = Rules {
    plain_flags: &["-fno-builtin", "-lm"],
    varying_bucket: Bucket::WrongDeclaration,
    ..Rules::new("libc-headers", ["libc-headers-subject", "libc-headers-reference"])
};

pub static KIND: Kind = Kind {
    options: Options::of::<Keys>(),
    caches: &RULES.caches,
    check: |context| Corpus::read(context).map(|_| Vec::new()),
    starters: |_| {
        vec![Starter::new(RULES.oracle, "The names that C11 and POSIX ask of each header.")]
    },
    ..Kind::new(RULES.oracle, "the names that the headers of C11 and POSIX must provide", open)
};

struct LibcHeaders<'a> {
    corpus: Corpus,
    pipeline: Pipeline<'a>,
    trials: Trials,
}

fn open<'a>(context: SuiteContext<'a>) -> Result<Box<dyn Oracle + 'a>> {
    let (corpus, pipeline) = (Corpus::read(context)?, Pipeline::open(context, &RULES)?);
    if corpus.is_binary_compatible && pipeline.sides.other_targets().is_some() {
        let why =
            "`binary_compatible` needs a reference for the subject's processor; set `reference`";
        return Err(Error::cannot_judge(Side::Reference, why));
    }
    let checks = corpus.names.iter().flat_map(|name| corpus.checks(name)).collect();
    let trials = Trials::run(&pipeline, checks)?;
    Ok(Box::new(LibcHeaders { corpus, pipeline, trials }))
}

impl LibcHeaders<'_> {
    /// What can be asked of the subject. If it cannot tell whether the name is there, that is only
    /// asked to learn whether the header is.
    fn questions<'n>(&self, name: &'n Name) -> Vec<Question<'n>> {
        let is_usable = |check: &check::Check| !self.trials.unusable.contains_key(check);
        let mut checks = self.corpus.checks(name);
        if is_usable(&checks[0]) {
            checks.retain(is_usable)
        } else {
            checks.truncate(1)
        }
        checks.into_iter().map(|check| Question { name, check }).collect()
    }

    fn asker<'s>(
        &'s self,
        executor: Executor<'s>,
        compiler: &'s Compiler<'s>,
        header: &str,
    ) -> Asker<'s> {
        let redeclarable =
            if compiler.side() == Side::Subject { &self.trials.redeclarable[..] } else { &[] };
        Asker::new(executor, compiler, self.corpus.prelude(header), redeclarable)
    }

    /// The verdict on a name that the reference has.
    fn decide(
        &self,
        questions: &[Question<'_>],
        answers: &Answers,
        expected: &[Observed<Answer>],
    ) -> Result<Verdict> {
        let mut pass = None;
        for ((question, answer), expected) in questions.iter().zip(answers).zip(expected) {
            let is_on_name = answer.as_ref().is_ok_and(|it| matches!(**it, Answer::Number(_)));
            if is_on_name && self.trials.unusable.contains_key(&question.check) {
                break;
            }
            let verdict = verdicts::compare(*question, answer, expected);
            if verdict.outcome() != Outcome::Pass {
                return self.confirmed(verdict, *question, expected);
            }
            pass = Some(verdict);
        }
        let checks = self.corpus.checks(questions[0].name);
        Ok(match checks.iter().find(|check| self.trials.unusable.contains_key(check)) {
            Some(check) => Verdict::skip(format!(
                "nothing wrong was found, but the subject cannot make the check `{}`",
                check.word()
            )),
            None => pass.expect("a name has a check"),
        })
    }

    /// Asks a failed question again, and adds its program. A missing name is not built for again,
    /// since a young library has a thousand of them.
    fn confirmed(
        &self,
        mut verdict: Verdict,
        question: Question<'_>,
        expected: &Observed<Answer>,
    ) -> Result<Verdict> {
        let Pipeline { executor, sides } = &self.pipeline;
        let subject = self.asker(executor.without_cache(), &sides.subject, &question.name.header);
        if !question.check.is_presence() {
            let varying = Varying {
                oracle: RULES.oracle,
                place: &question.name.header,
                bucket: RULES.varying_bucket,
                expected: verdicts::requirement(question),
            };
            verdict = confirm(verdict, varying, |_| {
                Ok(vec![verdicts::compare(question, &subject.alone(question)?, expected)])
            })?;
        }
        let source =
            String::from_utf8_lossy(subject.program(&[question]).main_source()).into_owned();
        Ok(verdict.evidence([Exhibit::source(RULES.main_file, source)]))
    }
}

/// The reference's answers if all are sound, and otherwise the case's verdict.
fn expectation(
    questions: &[Question<'_>],
    answers: Answers,
) -> Result<Vec<Observed<Answer>>, Box<Verdict>> {
    let skip = |why: String| Err(Box::new(Verdict::skip(why)));
    let sound =
        questions.iter().zip(answers).map(|(Question { name, check }, answer)| match answer {
            Err(failure) => Err(Box::new(Verdict::error(failure))),
            Ok(answer) if answer.is_sound(*check) => Ok(answer),
            Ok(answer) if matches!(*answer, Answer::NoHeader(_)) => {
                skip(format!("the reference lacks {}", name.header))
            }
            Ok(_) if check.is_presence() => skip("the reference lacks this name".into()),
            Ok(_) => skip(format!("the reference fails the check `{}`", check.word())),
        });
    sound.collect()
}

impl Oracle for LibcHeaders<'_> {
    fn cases(&self) -> Vec<Listed> {
        let list = |name: &Name| {
            let checks = self.corpus.checks(name).into_iter();
            let questions = Vec::from_iter(checks.map(|check| Question { name, check }));
            let program = program::asking(&self.corpus.prelude(&name.header), &questions);
            Listed {
                name: name.id(),
                input: digest::short([program.main_source()]),
                tags: vec![name.standard.word().into()],
                features: vec![name.header.clone()],
            }
        };
        self.corpus.names.iter().map(list).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        Ok(self.judge_batch(&[index])?.remove(0))
    }

    fn batches(&self, wanted: &[usize]) -> Vec<Vec<usize>> {
        let header = |index: &usize| &self.corpus.names[*index].header;
        wanted.chunk_by(|a, b| header(a) == header(b)).map(<[usize]>::to_vec).collect()
    }

    fn judge_batch(&self, batch: &[usize]) -> Result<Vec<Verdict>> {
        if let Some(obstacle) = &self.trials.obstacle {
            return Ok(vec![subject_failure(RULES.oracle, "", obstacle.clone()); batch.len()]);
        }
        let Pipeline { executor, sides } = &self.pipeline;
        let header = &self.corpus.names[batch[0]].header;
        let reference = sides.reference.as_ref().expect("a reference for any processor will do");
        let [reference, subject] =
            [reference, &sides.subject].map(|it| self.asker(*executor, it, header));

        let names =
            Vec::from_iter(batch.iter().map(|index| self.questions(&self.corpus.names[*index])));
        let expected = names.iter().zip(reference.ask(header, &names)?);
        let expected = Vec::from_iter(expected.map(|(name, answers)| expectation(name, answers)));
        let wanted = names.iter().zip(&expected).filter(|(_, expected)| expected.is_ok());
        let wanted = Vec::from_iter(wanted.map(|(name, _)| name.clone()));
        let mut answers = subject.ask(header, &wanted)?.into_iter();
        if wanted.len() == names.len() {
            let runs = [&reference, &subject].map(|asker| asker.first_run.get().cloned());
            self.pipeline.count_costs(&Vec::from_iter(runs.into_iter().flatten()));
        }

        let mut verdicts = Vec::new();
        for (name, expected) in names.iter().zip(expected) {
            verdicts.push(match expected {
                Ok(expected) => {
                    self.decide(name, &answers.next().expect("it was asked"), &expected)?
                }
                Err(verdict) => *verdict,
            });
        }
        if let Some(crash) = subject.crash.into_inner() {
            report_crash(RULES.oracle, crash, &mut verdicts);
        }
        Ok(verdicts)
    }

    fn describe(&self) -> Description {
        let mut description = self.pipeline.describe();
        description.conditions.extend(self.corpus.conditions());
        description.titles.extend(self.corpus.titles.clone());
        description.warnings.extend(self.trials.unusable.iter().map(|(check, why)| {
            let word = check.word();
            let advice = match check.is_presence() {
                true => String::new(),
                false => format!("; add `{word}` to `without` to judge them by the other checks"),
            };
            format!("the check `{word}` is not made, since the subject {why}. Names that need it cannot pass{advice}")
        }));
        if self.trials.finds_glibc_headers {
            description.warnings.push(
                "the subject finds glibc's headers as well as its own, so a header that it lacks may \
                 pass as glibc's; keep the system's folders out of its search, as -nostdinc does"
                    .into(),
            );
        }
        description
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        Ok(self.trials.proofs.clone())
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        let name = &self.corpus.names[index];
        self.pipeline
            .repro(&program::asking(&self.corpus.prelude(&name.header), &self.questions(name)))
    }
}

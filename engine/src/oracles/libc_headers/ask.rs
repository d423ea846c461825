//! Gets one compiler's answers on one header, from as few builds as will do.
//!
//! One program holds every question, and for a complete header that is all. If it is refused, the
//! questions go stage by stage, and the names in the compiler's message are set aside until the
//! rest builds. The message only guides the search: each answer comes from a build that shows it.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use diffboard_manifest::Bucket;
use regex::Regex;

use super::check::Check;
use super::program::{self, END, Question, VARIABLE_PREFIX};
use crate::Result;
use crate::differential::{Compiler, Executor, Program, Run, gist, halve};
use crate::lab::{End, Failure, Observation};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Number(i64),
    /// The program did not build or did not load, with this message.
    Refused(String),
    /// The header was not found, with this message.
    NoHeader(String),
}

impl Answer {
    /// Whether the name's next check is worth making.
    pub fn is_sound(&self, check: Check) -> bool {
        matches!(self, Self::Number(number) if *number == 1 || check.is_binary())
    }
}

/// A name's answers in the order of its checks, at least as far as the first that is not sound.
pub type Answers = Vec<Observation<Answer>>;

pub struct Asker<'a> {
    executor: Executor<'a>,
    compiler: &'a Compiler<'a>,
    prelude: String,
    /// The checks for which the compiler is known to refuse a second declaration of the name.
    redeclarable: &'a [Check],
    /// A crash of the compiler on a program of several questions.
    pub crash: OnceCell<Failure>,
    /// That of the program with every question, which both sides build alike.
    pub first_run: OnceCell<Observation<Run>>,
}

impl<'a> Asker<'a> {
    pub fn new(
        executor: Executor<'a>,
        compiler: &'a Compiler<'a>,
        prelude: String,
        redeclarable: &'a [Check],
    ) -> Self {
        let (crash, first_run) = Default::default();
        Self { executor, compiler, prelude, redeclarable, crash, first_run }
    }

    /// Takes each name's questions, and gives each name's answers.
    pub fn ask(&self, header: &str, names: &[Vec<Question<'_>>]) -> Result<Vec<Answers>> {
        let owned =
            |(owner, own): (usize, &Vec<_>)| Vec::from_iter(own.iter().map(|it| (owner, *it)));
        let mut all: Vec<(usize, Question<'_>)> =
            names.iter().enumerate().flat_map(owned).collect();
        all.sort_by_key(|(_, question)| question.check.stage());
        let mut answers = vec![Answers::new(); names.len()];
        if names.is_empty() {
            return Ok(answers);
        }

        let mut obstacle = None;
        if !self.is_reference_mode() {
            let whole = self.program(&Vec::from_iter(all.iter().map(|(_, question)| *question)));
            match self.together(&whole, all.len())? {
                Ok(joint) => {
                    for ((owner, _), answer) in all.iter().zip(joint.split()) {
                        answers[*owner].push(Ok(answer));
                    }
                    return Ok(answers);
                }
                Err(failure) if not_found(header, &failure.log).is_some() => {
                    obstacle = Some(failure)
                }
                Err(failure) => self.note_crash(Some(failure)),
            }
        }
        if obstacle.is_none() {
            obstacle = self.together(&self.program(&[]), 0)?.err();
        }
        if let Some(failure) = obstacle {
            return Ok(vec![vec![self.without_header(header, failure)?]; names.len()]);
        }

        for stage in all.chunk_by(|a, b| a.1.check.stage() == b.1.check.stage()) {
            let is_open = |(owner, _): &&(usize, Question<'_>)| {
                let mut so_far = answers[*owner].iter().zip(&names[*owner]);
                so_far
                    .all(|(answer, asked)| answer.as_ref().is_ok_and(|it| it.is_sound(asked.check)))
            };
            let (owners, open): (Vec<usize>, Vec<_>) =
                stage.iter().filter(is_open).copied().unzip();
            for (owner, answer) in owners.into_iter().zip(self.settle(&open)?) {
                answers[owner].push(answer);
            }
        }
        Ok(answers)
    }

    /// Confirms that a header is missing. One that is there and does not compile is an error.
    fn without_header(&self, header: &str, failure: Failure) -> Result<Observation<Answer>> {
        if not_found(header, &failure.log).is_none() {
            return Ok(Err(failure));
        }
        let refusal = self.executor.refusal(self.compiler, &self.program(&[]))?;
        let read = |log: Option<String>| {
            log.and_then(|log| not_found(header, &log)).map(Answer::NoHeader).ok_or(failure)
        };
        Ok(refusal.and_then(|refusal| refusal.try_map(read)))
    }

    /// The answers to questions that do not depend on each other.
    fn settle(&self, questions: &[Question<'_>]) -> Result<Vec<Observation<Answer>>> {
        let mut answers = vec![None; questions.len()];
        let pick = |places: &[usize]| Vec::from_iter(places.iter().map(|place| questions[*place]));
        let together = |places: &[usize]| self.together(&self.program(&pick(places)), places.len());
        let absent = |places: &[usize]| self.all_absent(&pick(places));

        let (mut rest, mut suspects) = (Vec::from_iter(0..questions.len()), Vec::new());
        while !rest.is_empty() && !self.is_reference_mode() {
            let found = match together(&rest)? {
                Ok(joint) => Vec::from_iter(joint.split().map(Some)),
                Err(failure) => {
                    let named = named_in(&failure.log, &pick(&rest));
                    if !named.is_empty() && failure.bucket != Bucket::CompilerCrash {
                        let is_named =
                            |it: &mut usize| named.contains(questions[*it].name.identifier());
                        suspects.extend(rest.extract_if(.., is_named));
                        continue;
                    }
                    let halved = halve(&rest, &together)?;
                    self.note_crash(halved.crash);
                    halved.answers
                }
            };
            rest.drain(..).zip(found).for_each(|(place, answer)| answers[place] = answer);
        }
        suspects.retain(|place| self.redeclarable.contains(&questions[*place].check));
        for (place, answer) in suspects.iter().zip(halve(&suspects, &absent)?.answers) {
            answers[*place] = answer;
        }
        let answers = answers.into_iter().zip(questions);
        answers
            .map(|(answer, it)| answer.map_or_else(|| self.alone(*it), |it| Ok(Ok(it))))
            .collect()
    }

    /// The answer from a program that asks nothing else.
    pub fn alone(&self, question: Question<'_>) -> Result<Observation<Answer>> {
        let program = self.program(&[question]);
        let refusal = match self.executor.refusal(self.compiler, &program)? {
            Ok(refusal) => refusal,
            Err(failure) => return Ok(Err(failure)),
        };
        if refusal.is_some() {
            // A missing name has no message, since it may as well be found beside others.
            return Ok(Ok(refusal.map(|log| match question.check.is_presence() {
                true => Answer::Number(0),
                false => Answer::Refused(log.unwrap_or_default()),
            })));
        }
        let read = |run: Run| match read(&run, 1) {
            // Some compilers leave every symbol to the dynamic loader.
            Err(failure) if question.check.is_link() && run.end == End::Exited(127) => {
                Ok(Answer::Refused(failure.log))
            }
            answers => Ok(answers?.remove(0)),
        };
        Ok(self.executor.run(self.compiler, &program)?.and_then(|run| run.try_map(read)))
    }

    /// Shows in one build that the header has none of these names.
    pub fn all_absent(&self, questions: &[Question<'_>]) -> Result<Observation<Vec<Answer>>> {
        let program = program::redeclaring(&self.prelude, questions);
        let read = |log: Option<String>| match log {
            None => Ok(vec![Answer::Number(0); questions.len()]),
            Some(_) => Err(Failure::new(self.compiler.side(), Bucket::CompileFail, "has the name")),
        };
        Ok(self.executor.refusal(self.compiler, &program)?.and_then(|it| it.try_map(read)))
    }

    pub fn program(&self, questions: &[Question<'_>]) -> Program {
        program::asking(&self.prelude, questions)
    }

    pub fn together(&self, program: &Program, count: usize) -> Result<Observation<Vec<Answer>>> {
        let run = self.executor.run(self.compiler, program)?;
        self.first_run.get_or_init(|| run.clone());
        Ok(run.and_then(|run| run.try_map(|run| read(&run, count))))
    }

    fn note_crash(&self, failure: Option<Failure>) {
        if let Some(crash) = failure.filter(|it| it.bucket == Bucket::CompilerCrash) {
            self.crash.get_or_init(|| crash);
        }
    }

    fn is_reference_mode(&self) -> bool {
        self.executor.context.engine.reference_mode
    }
}

fn read(run: &Run, count: usize) -> Result<Vec<Answer>, Failure> {
    if let End::Signalled(_) = run.end {
        return Err(run.failure(Bucket::RunCrash, &run.end));
    }
    let output = String::from_utf8_lossy(&run.output);
    let numbers = output.trim_end().strip_suffix(END).and_then(|numbers| {
        numbers
            .lines()
            .map(|line| line.parse().ok().map(Answer::Number))
            .collect::<Option<Vec<_>>>()
    });
    let whole = numbers.filter(|numbers| numbers.len() == count);
    whole.ok_or_else(|| run.failure(Bucket::BadOutput, "did not print the program's answers"))
}

/// The compiler's message, if it says that there is no such header.
fn not_found(header: &str, log: &str) -> Option<String> {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)no such file|not found|(can't|not|unable to) (find|open)")
            .expect("the pattern is valid")
    });
    gist(log).filter(|gist| gist.contains(header) && WORDS.is_match(gist))
}

/// The first of the names in each line of a message that reports an error.
fn named_in<'n>(log: &str, questions: &[Question<'n>]) -> BTreeSet<&'n str> {
    let asked = BTreeSet::from_iter(questions.iter().map(|question| question.name.identifier()));
    let is_error = |line: &&str| line.contains("error") || line.contains("undefined");
    let first_name = |line: &str| {
        let words = line.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        words
            .map(|word| word.trim_start_matches(VARIABLE_PREFIX))
            .find_map(|it| asked.get(it).copied())
    };
    log.lines().filter(is_error).filter_map(first_name).collect()
}

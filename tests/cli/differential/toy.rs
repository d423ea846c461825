//! A whole oracle: a program's exit status must equal the reference's.

use diffboard_engine::differential::{Observer, Pipeline, Planted, Program, Rules, Run};
use diffboard_engine::lab::{Failure, Observed};
use diffboard_engine::oracle::{Description, Kind, Listed, Oracle, Repro};
use diffboard_engine::{Finding, Result, Signature, SuiteContext, Verdict, input};
use diffboard_manifest::{Bucket, Proof, digest};

const RULES: Rules = Rules::new("status", ["status-subject", "status-reference"]);

pub const KIND: Kind = Kind {
    checks: "Checks the exit statuses that {subject} gives.",
    caches: &RULES.caches,
    ..Kind::new("status", "exit statuses of C programs", open)
};

type Status = Observed<String>;

struct Case {
    name: String,
    source: Vec<u8>,
}

impl Observer for Statuses<'_> {
    type Case = Case;
    type Answer = String;

    fn program(&self, cases: &[&Case]) -> Program {
        Program::new(RULES.main_file, cases[0].source.clone())
    }

    fn read(&self, _: &[&Case], run: &Run) -> Result<Vec<String>, Failure> {
        Ok(vec![run.end.to_string()])
    }

    fn place(&self, case: &Case) -> String {
        case.name.clone()
    }

    fn judge(&self, _: &Case, status: &Status, expected: Option<&Status>) -> Verdict {
        Verdict::differing(status, expected, |status, expected| Finding {
            bucket: Bucket::ExitDiff,
            signature: Signature::new("status wrong", "a program ends with the wrong status"),
            answer: status.clone(),
            expected: expected.clone(),
        })
    }
}

struct Statuses<'a> {
    cases: Vec<Case>,
    pipeline: Pipeline<'a>,
}

fn open<'a>(context: SuiteContext<'a>) -> Result<Box<dyn Oracle + 'a>> {
    let mut cases = Vec::new();
    for file in context.files(&["c"])? {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        cases.push(Case { name, source: input::read_source(&file)? });
    }
    Ok(Box::new(Statuses { cases, pipeline: Pipeline::open(context, &RULES)? }))
}

impl Oracle for Statuses<'_> {
    fn cases(&self) -> Vec<Listed> {
        let list = |case: &Case| Listed {
            name: case.name.clone(),
            input: digest::short([&case.source]),
            ..Listed::default()
        };
        self.cases.iter().map(list).collect()
    }

    fn judge(&self, index: usize) -> Result<Verdict> {
        self.pipeline.verdict(self, &self.cases[index])
    }

    fn describe(&self) -> Description {
        self.pipeline.describe()
    }

    fn prove(&self) -> Result<Vec<Proof>> {
        let [sound, faulty] = [1, 2].map(|status| Case {
            name: "proof".into(),
            source: format!("int main(void) {{ return {status}; }}").into(),
        });
        self.pipeline.proofs(self, &[Planted::new("another status", &sound, &faulty)])
    }

    fn repro(&self, index: usize) -> Result<Repro> {
        self.pipeline.repro(&self.example(&self.cases[index]))
    }
}

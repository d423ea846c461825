//! A manifest's results in the peers' own formats, with the same evidence.

use diffboard_manifest::{Case, Manifest, Outcome};
use serde_json::{Map, json};

use crate::support::Sandbox;

fn evidence(case: &Case) -> String {
    if case.evidence.is_empty() { String::new() } else { json!(case.evidence).to_string() }
}

pub fn write_for_piglit(sandbox: &Sandbox, folder: &str, manifest: &Manifest) {
    let test = |case: &Case| {
        let result = if case.outcome == Outcome::Pass { "pass" } else { "fail" };
        let err = case.answer.clone().unwrap_or_default();
        (
            case.id.replace('/', "@"),
            json!({ "__type__": "TestResult", "result": result, "out": evidence(case), "err": err }),
        )
    };
    let tests: Map<_, _> = manifest.cases.iter().map(test).collect();
    let time = json!({ "__type__": "TimeAttribute", "start": 0, "end": 1 });
    let run = json!({ "__type__": "TestrunResult", "results_version": 10, "name": folder, "info": {}, "options": {}, "time_elapsed": time, "tests": tests });
    sandbox.write(&format!("{folder}/results.json"), run.to_string());
}

pub fn write_for_allure(sandbox: &Sandbox, folder: &str, manifest: &Manifest) {
    for (index, case) in manifest.cases.iter().enumerate() {
        let result = json!({
            "uuid": index.to_string(),
            "historyId": case.id,
            "name": case.id,
            "fullName": case.id,
            "status": if case.outcome == Outcome::Pass { "passed" } else { "failed" },
            "statusDetails": { "message": case.answer.clone().unwrap_or_default(), "trace": evidence(case) },
            "labels": [{ "name": "suite", "value": "layout" }],
        });
        sandbox.write(&format!("{folder}/{index}-result.json"), result.to_string());
    }
}

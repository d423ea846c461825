//! Files of `name|body|probes` lines.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::c::syntax::{Base, Field, Role, Unreadable};
use crate::config::MAX_CASES;
use crate::oracles::layout::case::{Origin, Source, TypeCase};
use crate::pattern::pattern;
use crate::{Complaint, Result};

/// glibc's headers define `__attribute__` away for compilers that do not claim to be gcc.
const STANDARD_INCLUDES: &str = "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\
    #include <stdio.h>\n#undef __attribute__\n";
const FORM: &str = "write `name|members|probes`, as in `pair|char a; int b|a b`";

/// Names from the standard headers.
static NEEDS_INCLUDES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b([a-z0-9_]+_t|bool|offsetof|[A-Z][A-Z0-9_]{2,})\b"));
/// What could declare a name, or reach into the next case.
static MAY_LEAK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"[{}#"'\\]|/[*/]|%[:>]|\b(struct|union|enum|_Pragma)\b"#));
static PROBE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[A-Za-z_][A-Za-z0-9_]*(\.[A-Za-z_][A-Za-z0-9_]*|\[[0-9]+\])*$"));

/// Each case's name starts with `prefix`. `file` is for messages.
pub fn parse(file: &Path, prefix: &str, text: &str) -> Result<Vec<TypeCase>> {
    if let Some((extra, _)) =
        text.lines().enumerate().filter(|(_, line)| line.contains('|')).nth(MAX_CASES)
    {
        return Err(Complaint::at(
            file,
            extra + 1,
            format!("a suite holds at most {MAX_CASES} cases; split the file"),
        )
        .into());
    }
    let mut first_lines = HashMap::new();
    let mut cases = Vec::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.is_empty() || line.starts_with('#') || line.starts_with("//") {
            continue;
        }
        let complain = |message: String| Complaint::at(file, number, message);
        // Only the first and the last bar divide: the body may hold an `|` of its own.
        let parts =
            line.split_once('|').and_then(|(name, rest)| Some((name, rest.rsplit_once('|')?)));
        let Some((name, (body, probes))) = parts else {
            return Err(complain(format!("this line lacks a `|`; {FORM}")).into());
        };
        let (name, body) = (name.trim(), body.trim());
        if [name, body, probes.trim()].map(str::to_lowercase) == ["name", "body", "probes"] {
            continue;
        }
        if name.is_empty() || name.contains(char::is_control) {
            return Err(complain(format!("this case needs a name; {FORM}")).into());
        }
        if let Some(first) = first_lines.insert(name, number) {
            return Err(complain(format!(
                "`{name}` is the name of the case on line {first} too; rename one"
            ))
            .into());
        }
        let probes: Vec<&str> =
            probes.split([' ', '\t', ',']).filter(|probe| !probe.is_empty()).collect();
        if let Some(odd) = probes.iter().find(|probe| !PROBE.is_match(probe)) {
            return Err(complain(format!("the probe `{odd}` is no member's name; {FORM}")).into());
        }
        cases.push(case(format!("{prefix}/{name}"), body, &probes)?);
    }
    Ok(cases)
}

fn case(name: String, body: &str, probes: &[&str]) -> Result<TypeCase> {
    let mut case = TypeCase::from_body(name, body, Vec::new());
    let mut parsed = TypeCase::all_in(&case.source.text())?.into_iter();
    match parsed.find(|found| found.spelling == case.spelling) {
        Some(found) => {
            (case.fields, case.shape, case.origin) = (found.fields, found.shape, found.origin)
        }
        None => case.origin = Origin::Unreadable(Unreadable::Syntax),
    }
    for field in
        case.fields.iter_mut().filter(|field| field.has_offset() && !probes.contains(&&*field.name))
    {
        field.role = Role::Ignored;
    }
    // A probe that is no plain member is asked for all the same, and the reference says what is
    // wrong with it.
    for probe in probes {
        if !case.fields.iter().any(|field| field.has_offset() && *field.name == **probe) {
            case.fields.push(Field::new(probe, Base::Unknown, Role::Plain));
        }
    }
    let needs_includes = NEEDS_INCLUDES.is_match(body);
    if needs_includes {
        case.source = Source::Text(format!("{STANDARD_INCLUDES}{}", case.source.text()));
    }
    if matches!(case.origin, Origin::Alone) && !MAY_LEAK.is_match(body) {
        case.origin = Origin::Body { needs_includes };
    }
    Ok(case)
}

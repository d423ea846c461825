//! Keeps another library from passing on glibc's headers, where its compiler falls back on them.

use std::collections::BTreeSet;

use diffboard_manifest::{Bucket, Side};
use regex::regex;

use super::RULES;
use super::observer::Answer;
use crate::Result;
use crate::differential::{Goal, Pipeline, Program};
use crate::lab::{Failure, Observation, quote};
use crate::oracle::Repro;

/// Only glibc has these. The first includes nothing, and Debian keeps the second in a folder for
/// the processor.
const OWN_FILES: [&str; 2] = ["gnu-versions.h", "gnu/libc-version.h"];
const SUBFOLDERS: [&str; 6] = ["", "arpa", "bits", "net", "netinet", "sys"];
/// A compiler may bring these, whatever its library.
const COMPILERS_HEADERS: [&str; 13] = [
    "complex.h",
    "float.h",
    "inttypes.h",
    "iso646.h",
    "limits.h",
    "stdalign.h",
    "stdarg.h",
    "stdatomic.h",
    "stdbool.h",
    "stddef.h",
    "stdint.h",
    "stdnoreturn.h",
    "tgmath.h",
];

/// Where a subject with another library finds glibc's headers.
pub struct Fallback {
    /// Each ends with a slash. There is none if the subject's preprocessor does not name its files.
    folders: Vec<String>,
}

impl Fallback {
    /// Nothing if the subject's library is glibc, or it cannot include glibc's headers.
    /// `headers` are all those of the standards.
    pub fn find(pipeline: &Pipeline<'_>, headers: &[String]) -> Result<Option<Self>> {
        let files = files_read(pipeline, &including(&OWN_FILES))?;
        let folder =
            |path: &String| Some(OWN_FILES.iter().find_map(|it| path.strip_suffix(it))?.into());
        let fallback = Self { folders: files.iter().filter_map(folder).collect() };
        let is_other = builds(pipeline, "#include <stdio.h>\n#ifdef __GLIBC__\n#error\n#endif\n")?;
        let is_open = match fallback.folders.is_empty() {
            true => is_other && builds(pipeline, &including(&OWN_FILES[..1]))?,
            false => is_other || fallback.hides_one_of(pipeline, headers)?,
        };
        Ok(is_open.then_some(fallback))
    }

    /// Whether the subject takes one of a library's headers from another place, and not from glibc.
    fn hides_one_of(&self, pipeline: &Pipeline<'_>, headers: &[String]) -> Result<bool> {
        let headers = headers.iter().map(String::as_str);
        let headers = Vec::from_iter(headers.filter(|header| !COMPILERS_HEADERS.contains(header)));
        let mut files = files_read(pipeline, &including(&headers))?;
        if files.is_empty() {
            for header in &headers {
                files.extend(files_read(pipeline, &including(&[header]))?);
            }
        }
        let of_glibc = BTreeSet::from_iter(files.iter().filter_map(|path| self.name_of(path)));
        let is_read = |header: &str| {
            files
                .iter()
                .any(|path| path.ends_with(&format!("/{header}")) && self.name_of(path).is_none())
        };
        Ok(headers.iter().any(|header| is_read(header) && !of_glibc.contains(header)))
    }

    /// The name under which a file is included, if it is glibc's.
    fn name_of<'p>(&self, path: &'p str) -> Option<&'p str> {
        let mut names = self.folders.iter().filter_map(|folder| path.strip_prefix(folder));
        names.find(|name| SUBFOLDERS.contains(&name.rsplit_once('/').unwrap_or_default().0))
    }

    /// The answer for all the names of a header that is glibc's, or needs one that is.
    pub fn answer(
        &self,
        pipeline: &Pipeline<'_>,
        prelude: &str,
    ) -> Result<Option<Observation<Answer>>> {
        if self.folders.is_empty() {
            let what = "cannot tell the subject's headers from glibc's, which it also finds; keep \
                        the system's folders out of its search, as -nostdinc does";
            return Ok(Some(Err(Failure::new(Side::Harness, Bucket::BadOutput, what))));
        }
        // A header that fails here fails the programs of its names too.
        let Ok(paths) = preprocess(pipeline, prelude)? else { return Ok(None) };
        let path = paths.iter().find(|path| self.name_of(path).is_some()).cloned();
        Ok(path.map(|path| Ok(paths.map(|_| Answer::OfGlibc(path)))))
    }

    /// Commands that end with status 1 for as long as the subject reads a file for this text.
    pub fn repro(pipeline: &Pipeline<'_>, prelude: &str, path: &str) -> Result<Repro> {
        let program = Program { goal: Goal::Preprocess, ..Program::new(RULES.main_file, prelude) };
        let (mut repro, outputs) =
            pipeline.executor.repro_runs(&[&pipeline.sides.levels[0]], &program)?;
        let (marker, output) = (quote(format!("\"{path}\"")), &outputs[0]);
        repro
            .commands
            .push(format!("grep -qxF '[status 0]' {output} && ! grep -F -m 1 {marker} {output}"));
        Ok(repro)
    }
}

fn including(headers: &[&str]) -> String {
    headers.iter().map(|header| format!("#include <{header}>\n")).collect()
}

fn builds(pipeline: &Pipeline<'_>, start: &str) -> Result<bool> {
    let program = Program::new(RULES.main_file, format!("{start}int main(void) {{ return 0; }}\n"));
    let run = pipeline
        .executor
        .run(&pipeline.sides.levels[0], &Program { goal: Goal::Compile, ..program })?;
    Ok(run.is_ok_and(|run| !run.is_refused()))
}

fn files_read(pipeline: &Pipeline<'_>, text: &str) -> Result<Vec<String>> {
    Ok(preprocess(pipeline, text)?.map(|paths| paths.into_inner()).unwrap_or_default())
}

/// The files that the subject reads for a text, by its line markers. Those that it reads unasked,
/// such as glibc's `stdc-predef.h`, are left out.
fn preprocess(pipeline: &Pipeline<'_>, text: &str) -> Result<Observation<Vec<String>>> {
    const START: &str = "check_starts_here";
    let marker = regex!(r#"(?m)^#(?:line)? +[0-9]+ "(.*)""#);
    let program = Program::new(RULES.main_file, format!("{START}\n{text}"));
    let run = pipeline
        .executor
        .run(&pipeline.sides.levels[0], &Program { goal: Goal::Preprocess, ..program })?;
    let paths = |output: &[u8]| {
        let output = String::from_utf8_lossy(output);
        let asked = output.split_once(START).unwrap_or_default().1;
        marker.captures_iter(asked).map(|found| found[1].replace("//", "/")).collect()
    };
    Ok(run.map(|run| run.map(|run| paths(&run.output))))
}

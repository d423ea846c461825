//! Reads manifest files, in a store or not.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use diffboard_manifest::{Case, Manifest, ReadError};
use serde::de::IgnoredAny;

use crate::{Complaint, Result};

const MAX_MANIFEST_BYTES: u64 = 1 << 30;

pub(super) fn read_manifest_text(path: &Path) -> Result<String> {
    let unreadable =
        |error: io::Error| Complaint::in_file(path, format!("cannot be read as a manifest ({error})"));
    if std::fs::metadata(path).map_err(unreadable)?.len() > MAX_MANIFEST_BYTES {
        return Err(Complaint::in_file(path, "is larger than the limit of 1 GiB for a manifest").into());
    }
    Ok(std::fs::read_to_string(path).map_err(unreadable)?)
}

pub fn read_manifest(path: &Path) -> Result<Manifest> {
    Ok(Manifest::parse(&read_manifest_text(path)?).map_err(|error| unreadable_manifest(path, &error))?)
}

/// A manifest that may lack its cases' evidence, which is most of its bytes.
pub fn read_verdicts(path: &Path) -> Result<Manifest> {
    stream_verdicts(path).map_or_else(|| read_manifest(path), Ok)
}

/// The canonical form has a case a line, so it need not be in memory at once. Anything else is left to the full parser.
fn stream_verdicts(path: &Path) -> Option<Manifest> {
    let file = File::open(path)
        .ok()
        .filter(|file| file.metadata().is_ok_and(|file| file.len() <= MAX_MANIFEST_BYTES))?;
    let mut lines = BufReader::with_capacity(1 << 16, file);
    let (mut line, mut rest, mut cases, mut in_cases) = (String::new(), String::new(), Vec::new(), false);
    while lines.read_line(&mut line).ok()? > 0 {
        in_cases = in_cases && line != "],\n";
        if in_cases {
            cases.push(
                serde_json::from_str::<Case<IgnoredAny>>(line.trim_end_matches([',', '\n'])).ok()?.into(),
            );
        } else {
            rest += &line;
            in_cases = line == "\"cases\":[\n";
        }
        line.clear();
    }
    let manifest = Manifest::<Case>::parse(&rest).ok().filter(|manifest| manifest.cases.is_empty())?;
    Some(Manifest { cases, ..manifest }).filter(|manifest| manifest.validate().is_ok())
}

fn unreadable_manifest(path: &Path, error: &ReadError) -> Complaint {
    let fix = if matches!(error, ReadError::Damaged(_)) {
        "; restore it, or delete it and run its commit again"
    } else {
        ""
    };
    Complaint::in_file(path, format!("{error}{fix}"))
}

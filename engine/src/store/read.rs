//! Reads manifest files, in a store or not.

use std::io;
use std::path::Path;

use diffboard_manifest::{Manifest, ReadError};

use crate::{Complaint, Result};

const MAX_MANIFEST_BYTES: u64 = 1 << 30;

pub(super) fn read_manifest_text(path: &Path) -> Result<String> {
    let unreadable = |error: io::Error| {
        Complaint::in_file(path, format!("cannot be read as a manifest ({error})"))
    };
    if std::fs::metadata(path).map_err(unreadable)?.len() > MAX_MANIFEST_BYTES {
        return Err(
            Complaint::in_file(path, "is larger than the limit of 1 GiB for a manifest").into()
        );
    }
    Ok(std::fs::read_to_string(path).map_err(unreadable)?)
}

pub fn read_manifest(path: &Path) -> Result<Manifest> {
    let mut manifest = Manifest::parse(&read_manifest_text(path)?)
        .map_err(|error| unreadable_manifest(path, &error))?;
    manifest.cases.shrink_to_fit();
    Ok(manifest)
}

fn unreadable_manifest(path: &Path, error: &ReadError) -> Complaint {
    let fix = if matches!(error, ReadError::Damaged(_)) {
        "; restore it, or delete it and run its commit again"
    } else {
        ""
    };
    Complaint::in_file(path, format!("{error}{fix}"))
}

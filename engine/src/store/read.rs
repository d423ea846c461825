//! Reads manifest files, in a store or not.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use diffboard_manifest::{Case, Manifest, ReadError};

use crate::{Complaint, Result};

const MAX_MANIFEST_BYTES: u64 = 1 << 30;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Parses as it reads, so that a large manifest is never in memory twice.
pub fn read_manifest(path: &Path) -> Result<Manifest> {
    let unreadable = |error: io::Error| {
        Complaint::in_file(path, format!("cannot be read as a manifest ({error})"))
    };
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > MAX_MANIFEST_BYTES {
        return Err(
            Complaint::in_file(path, "is larger than the limit of 1 GiB for a manifest").into()
        );
    }
    let mut reader = BufReader::new(file);
    if reader.fill_buf().map_err(unreadable)?.starts_with(BYTE_ORDER_MARK) {
        reader.consume(BYTE_ORDER_MARK.len());
    }
    let mut manifest: Manifest = serde_json::from_reader(reader).map_err(|error| {
        let damaged = || ReadError::Damaged(error.to_string());
        unreadable_manifest(path, &newer_format(path).unwrap_or_else(damaged))
    })?;
    manifest.validate().map_err(|error| unreadable_manifest(path, &error))?;
    manifest.cases.shrink_to_fit();
    Ok(manifest)
}

/// A file that does not parse may be whole, and of a later format. Its last lines say so.
fn newer_format(path: &Path) -> Option<ReadError> {
    let text = path.is_file().then(|| std::fs::read_to_string(path))?.ok()?;
    Manifest::<Case>::parse(&text).err().filter(|error| matches!(error, ReadError::NewerFormat(_)))
}

fn unreadable_manifest(path: &Path, error: &ReadError) -> Complaint {
    let fix = if matches!(error, ReadError::Damaged(_)) {
        "; restore it, or delete it and run its commit again"
    } else {
        ""
    };
    Complaint::in_file(path, format!("{error}{fix}"))
}

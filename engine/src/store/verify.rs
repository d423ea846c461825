//! Finds damage in a store.

use std::collections::BTreeSet;

use diffboard_manifest::{Manifest, Row, Text, digest};

use super::Store;
use crate::{Complaint, Error, Result};

impl Store {
    /// Names each file that is damaged, missing, or not as diffboard wrote it.
    pub fn verify(&self) -> Result<Vec<Complaint>> {
        let mut complaints = Vec::new();
        let mut checked = BTreeSet::new();
        for sha in BTreeSet::from_iter(self.shas()?) {
            let (path, short) =
                (self.manifest_path(&sha), diffboard_manifest::wording::short_sha(&sha));
            let mut manifest = match self.load_as_stored(&sha) {
                Err(Error::Input(complaint)) => {
                    complaints.push(complaint);
                    continue;
                }
                loaded => loaded?,
            };
            let again = format!("run `diffboard run --commit {short}`");
            if manifest.to_canonical() != super::read::read_manifest_text(&path)? {
                complaints.push(Complaint::in_file(
                    &path,
                    format!("is not in canonical form, so it was edited; restore it, or {again}"),
                ));
            }
            for name in manifest.suites.keys().filter(|name| has_lost_cases(&manifest, name)) {
                complaints.push(Complaint::in_file(
                    &path,
                    format!(
                        "does not hold the cases that `{name}` ran, as after a bad merge; restore it, or {again}"
                    ),
                ));
            }
            if self.recorded(&sha).is_none() {
                let path = self.json_path("commits", &sha);
                let complaint = Complaint::in_file(
                    &path,
                    format!(
                        "is missing or damaged, so the commit has no place in history; {again}"
                    ),
                );
                complaints.push(if path.exists() { complaint } else { complaint.warning() });
            }
            for text in manifest.texts_mut() {
                if let Text::Digest(name) = &*text
                    && checked.insert(name.clone())
                    && self.text(text).is_none()
                {
                    let path = self.evidence_path(name).unwrap_or_else(|| path.clone());
                    complaints.push(Complaint::in_file(
                        path,
                        format!("is missing or damaged evidence; restore it, or {again}"),
                    ));
                }
            }
        }
        Ok(complaints)
    }
}

/// Whether a suite's stored cases differ from those that its `corpus` condition is the digest of.
pub(crate) fn has_lost_cases(manifest: &Manifest, suite: &str) -> bool {
    let corpus = manifest.suites.get(suite).and_then(|suite| suite.conditions.get("corpus"));
    let cases = manifest.cases_of(suite).iter().flat_map(|case| [case.name(), case.input()]);
    corpus.is_some_and(|corpus| *corpus != digest::short(cases))
}

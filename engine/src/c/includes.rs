//! Finds the headers that a program may include, so that they can go where the program goes.
//!
//! Which of them it really includes is the compiler's to decide: they are copied as they are.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use regex::bytes::regex;

use crate::differential::Program;
use crate::input::normalise;
use crate::{Result, input};

/// Every existing file that is named in quotes in a preprocessor line of `source`, which lies in
/// `folder`, or of a file that was found this way. Each is read once, with its own bytes.
pub fn find(source: &[u8], folder: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let (mut found, mut pending) = (BTreeMap::new(), named_files(source, folder));
    while let Some(path) = pending.pop() {
        if let Entry::Vacant(entry) = found.entry(path) {
            let path = entry.key();
            let text = input::read_source(path)?;
            pending.extend(named_files(&text, path.parent().unwrap_or(folder)));
            entry.insert(text);
        }
    }
    Ok(found)
}

fn named_files(source: &[u8], folder: &Path) -> Vec<PathBuf> {
    let (directive, quoted) = (regex!(r"(?-u)#(?:\\\r?\n|[^\n])*"), regex!(r#"(?-u)"([^"\n]+)""#));
    let names = directive.find_iter(source).flat_map(|line| quoted.captures_iter(line.as_bytes()));
    let paths = names.map(|name| normalise(&folder.join(&*String::from_utf8_lossy(&name[1]))));
    paths.filter(|path| path.is_file()).collect()
}

impl Program {
    /// A program from the user's files in `folder`: the main source under the name `main_file`,
    /// further sources, and the headers that any of them may include, each in its place.
    pub fn of_c_files(
        main_file: &str,
        source: Vec<u8>,
        folder: &Path,
        with: &[PathBuf],
    ) -> Result<Self> {
        let folder = normalise(&std::path::absolute(folder)?);
        let with = Vec::from_iter(with.iter().map(|path| normalise(&folder.join(path))));
        let mut others = find(&source, &folder)?;
        for path in &with {
            let is_object = input::has_extension(path, &["o", "a", "so"]);
            let text = if is_object { fs_err::read(path)? } else { input::read_source(path)? };
            others.extend(find(&text, path.parent().unwrap_or(&folder))?);
            others.insert(path.clone(), text);
        }
        let holds_all = |top: &&Path| others.keys().all(|path| path.starts_with(top));
        let top = folder.ancestors().find(holds_all).unwrap_or(Path::new("/"));
        let from_top =
            |path: &Path| path.strip_prefix(top).unwrap_or(path).to_string_lossy().into_owned();
        let upwards = "../".repeat(folder.components().count() - top.components().count());
        let main = (from_top(&folder.join(main_file)), source);
        let others = others.iter().map(|(path, text)| (from_top(path), text.clone()));
        Ok(Self {
            files: [main.clone()]
                .into_iter()
                .chain(others.filter(|(name, _)| *name != main.0))
                .collect(),
            folder: from_top(&folder),
            sources: [main_file.into()]
                .into_iter()
                .chain(with.iter().map(|path| upwards.clone() + &from_top(path)))
                .collect(),
            ..Self::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_keep_their_places_and_are_read_once() {
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().join("probes");
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(top.path().join("common.h"), "#include \"probes/loop.h\"").unwrap();
        std::fs::write(folder.join("loop.h"), " # include \"./loop.h\"\n#include \"../common.h\"")
            .unwrap();
        std::fs::write(folder.join("data.txt"), "").unwrap();
        let source =
            "#define H \\\n \"loop.h\"\n#include H\n#include \"stdio.h\"\nchar *s = \"data.txt\";";
        let program = Program::of_c_files("case.c", source.into(), &folder, &[]).unwrap();
        let names = Vec::from_iter(program.files.iter().map(|(name, _)| name.as_str()));
        assert_eq!(names, ["probes/case.c", "common.h", "probes/loop.h"]);
        assert_eq!((&*program.folder, program.main_source()), ("probes", source.as_bytes()));
    }
}

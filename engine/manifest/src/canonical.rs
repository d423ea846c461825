//! The one way a manifest is written, and the checks on reading it back.

use std::{fmt, io};

use serde::{Deserialize, Deserializer};

use crate::{FORMAT, Manifest, Outcome, Row};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    NewerFormat(u32),
    Damaged(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewerFormat(format) => write!(
                f,
                "the manifest has format {format}, and this diffboard reads up to format {FORMAT}: upgrade diffboard"
            ),
            Self::Damaged(why) => write!(f, "not a whole manifest: {why}"),
        }
    }
}

impl std::error::Error for ReadError {}

impl Manifest {
    /// Sorted keys, and one case or suite a line, so that `git diff` and `grep` work on a store.
    pub fn write_canonical(&self, mut out: impl io::Write) -> io::Result<()> {
        out.write_all(b"{\n")?;
        if let Some(log) = &self.build_failure {
            out.write_all(b"\"build_failure\":")?;
            serde_json::to_writer(&mut out, log)?;
            out.write_all(b",\n")?;
        }
        out.write_all(b"\"cases\":[")?;
        for (index, case) in self.cases.iter().enumerate() {
            out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
            serde_json::to_writer(&mut out, case)?;
        }
        out.write_all(b"\n],\n\"commit\":")?;
        serde_json::to_writer(&mut out, &self.commit)?;
        write!(out, ",\n\"format\":{},\n\"suites\":{{", self.format)?;
        for (index, (name, suite)) in self.suites.iter().enumerate() {
            out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
            serde_json::to_writer(&mut out, name)?;
            out.write_all(b":")?;
            serde_json::to_writer(&mut out, suite)?;
        }
        out.write_all(b"\n}\n}\n")
    }

    pub fn to_canonical(&self) -> String {
        let mut bytes = Vec::new();
        self.write_canonical(&mut bytes).expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("JSON is UTF-8")
    }
}

impl<'a, R: Row + Deserialize<'a>> Manifest<R> {
    pub fn parse(json: &'a str) -> Result<Self, ReadError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }

        let json = json.trim_start_matches('\u{feff}');
        let manifest: Self =
            serde_json::from_str(json).map_err(|error| match serde_json::from_str(json) {
                Ok(Version { format }) if format > FORMAT => ReadError::NewerFormat(format),
                _ => ReadError::Damaged(error.to_string()),
            })?;
        manifest.validate()?;
        Ok(manifest)
    }
}

impl<R: Row> Manifest<R> {
    /// Checks what the diff and the board rely on and the types cannot say.
    pub fn validate(&self) -> Result<(), ReadError> {
        let damaged = |what: &str, why: &str| Err(ReadError::Damaged([what, " ", why].concat()));
        match self.format {
            0 => return damaged("format 0", "does not exist"),
            1..=FORMAT => {}
            newer => return Err(ReadError::NewerFormat(newer)),
        }
        // The sha and the signatures become file names.
        if !self.commit.sha.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return damaged(&self.commit.sha, "is not a sha");
        }
        let mut previous: Option<&R> = None;
        for case in &self.cases {
            if previous.is_some_and(|previous| previous.id() >= case.id()) {
                return damaged(case.id(), "is out of order or stands twice");
            }
            if previous.map(Row::suite) != Some(case.suite())
                && !self.suites.contains_key(case.suite())
            {
                return damaged(case.id(), "belongs to no suite");
            }
            if (case.outcome() == Outcome::Error) != case.side().is_some() {
                return damaged(case.id(), "must name a side if, and only if, it is an error");
            }
            if case.signature().is_some_and(|signature| !is_slug(signature)) {
                return damaged(
                    case.id(),
                    "has a signature that is not letters, digits and hyphens",
                );
            }
            previous = Some(case);
        }
        Ok(())
    }
}

/// Reads a list with no room to grow. Every case has several short ones, whose spare room adds up.
pub(crate) fn exact_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    Box::<[T]>::deserialize(deserializer).map(Vec::from)
}

fn is_slug(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

//! What came of a program.

use std::fmt::Display;

use bstr::ByteSlice;
use diffboard_manifest::{Bucket, Side};
use regex::bytes::{NoExpand, regex};
use serde::{Deserialize, Serialize};

use crate::costs::Cost;
use crate::lab::{End, Failure, Output, Scratch};
use crate::toolchain::Libc;

const LOG_LIMIT_CHARS: usize = 2000;

/// What a program did, from its start to its own end. For another [`Goal`](super::Goal), it is
/// what the compiler made, and how that ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub side: Side,
    /// With stderr, unless the program has two pipes.
    #[serde(with = "as_text")]
    pub output: Vec<u8>,
    #[serde(with = "as_text")]
    pub stderr: Vec<u8>,
    pub end: End,
    /// What the compiler printed, if the oracle keeps warnings or the goal allows a refusal.
    pub warnings: String,
    pub libc: Option<Libc>,
    /// It ended, but only past the time limit.
    pub was_slow: bool,
    pub(crate) cost: Cost,
    #[serde(skip)]
    pub(super) was_cached: bool,
}

/// Two runs are equal if they printed the same and ended alike.
impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        (&self.output, &self.stderr, &self.end) == (&other.output, &other.stderr, &other.end)
    }
}

impl Run {
    pub(super) fn of(side: Side, output: &Output, scratch: &Scratch) -> Self {
        Self {
            side,
            output: own_output(&output.stdout, &output.end, scratch),
            stderr: own_output(&output.stderr, &output.end, scratch),
            end: output.end.clone(),
            was_slow: output.was_slow,
            ..Self::empty(side)
        }
    }

    pub(super) fn empty(side: Side) -> Self {
        Self {
            side,
            output: Vec::new(),
            stderr: Vec::new(),
            end: End::Exited(0),
            warnings: String::new(),
            libc: None,
            was_slow: false,
            cost: Cost::default(),
            was_cached: false,
        }
    }

    /// Where the goal allows it: whether the compiler refused the program. `warnings` says why.
    pub fn is_refused(&self) -> bool {
        self.end != End::Exited(0)
    }

    /// For a run that holds no answer. `what` continues a sentence that starts with the side.
    pub fn failure(&self, bucket: Bucket, what: impl Display) -> Failure {
        let printed = [&self.stderr[..], &self.output].concat();
        let log: String = printed.trim_ascii_end().chars().take(LOG_LIMIT_CHARS).collect();
        Failure { log, ..Failure::new(self.side, bucket, what) }
    }
}

/// The output without qemu's report of a crash, and without the folder that differs from run to run.
fn own_output(output: &[u8], end: &End, scratch: &Scratch) -> Vec<u8> {
    let output = match end {
        End::Signalled(_) => {
            regex!(r"qemu: uncaught target signal .*\n\z").replace(output, NoExpand(b""))
        }
        _ => output.into(),
    };
    output.replace(scratch.root().as_os_str().as_encoded_bytes(), "{scratch}")
}

/// In the cache a byte is one character, since a list of numbers is four times as long.
mod as_text {
    use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&decode_latin1(bytes))
    }

    pub fn deserialize<'d, D: Deserializer<'d>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        Ok(encode_latin1_lossy(&String::deserialize(deserializer)?).into_owned())
    }
}

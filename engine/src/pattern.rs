//! Compiles a pattern of our own where `regex!` will not do: in a `static`, or from several parts.

use std::str::FromStr;

/// For text or for bytes.
pub(crate) fn pattern<R: FromStr<Err = regex::Error>>(text: &str) -> R {
    text.parse().expect("the pattern is valid")
}

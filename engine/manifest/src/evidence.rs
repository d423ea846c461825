//! What a reader needs in order to believe a verdict.

use serde::{Deserialize, Serialize};

use crate::canonical::exact_list;

/// A text that is either in the manifest or, when long, beside it under its digest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Text {
    Inline(String),
    /// The SHA-256 of the text, which names its file under `evidence/`.
    Digest(String),
}

impl Text {
    pub fn inline(&self) -> Option<&str> {
        match self {
            Self::Inline(text) => Some(text),
            Self::Digest(_) => None,
        }
    }
}

impl<T: Into<String>> From<T> for Text {
    fn from(text: T) -> Self {
        Self::Inline(text.into())
    }
}

/// One piece of evidence.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Exhibit {
    /// An input file.
    Source { name: String, text: Text },
    /// A tool's message.
    Log { label: String, text: Text },
    /// Two outputs that should have been equal, with control and invalid bytes escaped.
    Outputs { actual: Text, actual_label: String, expected: Text, expected_label: String },
    /// Labelled one-line facts, such as the rung that diverged or the relation that broke.
    Facts(Vec<(String, String)>),
    /// Where each side put the members of a type.
    Layout {
        #[serde(deserialize_with = "exact_list")]
        members: Vec<Member>,
        reference: TypeLayout,
        subject: TypeLayout,
    },
}

impl Exhibit {
    pub fn source(name: impl Into<String>, text: impl Into<Text>) -> Self {
        Self::Source { name: name.into(), text: text.into() }
    }

    pub fn log(label: impl Into<String>, text: impl Into<Text>) -> Self {
        Self::Log { label: label.into(), text: text.into() }
    }

    /// Takes each side's label and raw bytes.
    pub fn outputs(actual: (&str, &[u8]), expected: (&str, &[u8])) -> Self {
        Self::Outputs {
            actual: crate::visible::escape(actual.1).into(),
            actual_label: actual.0.into(),
            expected: crate::visible::escape(expected.1).into(),
            expected_label: expected.0.into(),
        }
    }

    /// The name and the text of a source that is at hand.
    pub fn file(&self) -> Option<(String, String)> {
        let Self::Source { name, text } = self else { return None };
        Some((name.clone(), text.inline()?.to_owned()))
    }

    pub(crate) fn texts_mut(&mut self) -> impl Iterator<Item = &mut Text> {
        let texts = match self {
            Self::Source { text, .. } | Self::Log { text, .. } => [Some(text), None],
            Self::Outputs { actual, expected, .. } => [Some(actual), Some(expected)],
            Self::Facts(_) | Self::Layout { .. } => [None, None],
        };
        texts.into_iter().flatten()
    }
}

/// A named member of a struct or union.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Member {
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bit_field: bool,
    /// As it follows `.` in C: `flags`, `point.x`.
    pub name: String,
}

/// One side's layout of a type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TypeLayout {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub align_bytes: Option<u32>,
    /// One entry for each member; null where it could not be measured.
    #[serde(deserialize_with = "exact_list")]
    pub placements: Vec<Option<Placement>>,
    pub size_bytes: u32,
}

/// A member's first bit, counted from the start of the type, and its width in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Placement(pub u32, pub u32);

impl Placement {
    pub fn offset_bits(self) -> u32 {
        self.0
    }

    pub fn width_bits(self) -> u32 {
        self.1
    }

    pub fn end_bits(self) -> u32 {
        self.0.saturating_add(self.1)
    }
}

//! The CI step.

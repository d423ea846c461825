//! The manifest format.

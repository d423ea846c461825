//! The Pascal generator.

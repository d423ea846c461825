//! Tests of csmith.

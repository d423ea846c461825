//! Tests of pasmith.

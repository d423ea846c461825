//! Tests of bisect.

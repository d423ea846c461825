//! Tests of backfill.

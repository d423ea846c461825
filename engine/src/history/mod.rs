//! Backfill and bisect.

//! The static board.

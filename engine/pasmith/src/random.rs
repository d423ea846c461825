//! The stream of choices behind a part. It is spelled out here, because a seed names the same program for ever.

use std::cell::Cell;

/// SplitMix64. Drawing takes `&self`, so that draws can nest in one expression.
pub struct Random(Cell<u64>);

impl Random {
    /// Each rung has a stream of its own, so adding a rung does not move the others.
    pub fn new(seed: u64, rung: &str) -> Self {
        let random = Self(Cell::new(seed));
        for byte in rung.bytes() {
            random.0.set(random.next() ^ u64::from(byte));
        }
        random
    }

    fn next(&self) -> u64 {
        let state = self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15);
        self.0.set(state);
        let mixed = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&self, low: i64, high: i64) -> i64 {
        let size = u128::from(high.abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(self.next()) * size) >> 64) as i64)
    }

    pub fn below(&self, limit: usize) -> usize {
        ((u128::from(self.next()) * limit as u128) >> 64) as usize
    }

    pub fn count(&self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    pub fn chance(&self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<'a, T>(&self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// Two different items.
    pub fn pair<'a, T>(&self, items: &'a [T]) -> (&'a T, &'a T) {
        let first = self.below(items.len());
        (&items[first], &items[(first + 1 + self.below(items.len() - 1)) % items.len()])
    }

    pub fn shuffle<T>(&self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

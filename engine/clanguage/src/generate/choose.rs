//! The choices that every production makes.

use super::Generator;
use crate::choices::Role;
use crate::construct::Construct as C;
use diffboard_ctypes::Random;
use std::panic::Location;

impl Generator {
    #[track_caller]
    pub fn below(&mut self, count: usize) -> usize {
        let draw = |random: &mut Random| random.below(count) as u32;
        self.chooser.number(Location::caller(), count as u32, draw) as usize
    }

    /// Both ends are included.
    #[track_caller]
    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    #[track_caller]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.chooser.number(Location::caller(), 2, |random| random.chance(probability).into()) == 1
    }

    /// True, unless a reduction has taken out what depends on it.
    #[track_caller]
    pub(super) fn is_kept(&mut self) -> bool {
        self.chooser.number(Location::caller(), 2, |_| 1) == 1
    }

    /// One of `items`, of which the first is the simplest.
    #[track_caller]
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// Records that the case uses `construct`, unless that is banned.
    pub fn take(&mut self, construct: C) -> bool {
        let allowed = self.allows(construct);
        if allowed && construct != C::Plain {
            self.used.push(construct);
        }
        allowed
    }

    pub fn allows(&self, construct: C) -> bool {
        !self.options.banned.contains(&construct)
    }

    /// Whether to use `construct` here.
    #[track_caller]
    pub fn uses(&mut self, construct: C, probability: f64) -> bool {
        let factor = self.options.mix.get(&construct).unwrap_or(&1.0);
        self.chance(probability * factor) && self.take(construct)
    }

    /// One of several ways to write a thing, each with the construct that it needs. The first
    /// stands in for any that is banned.
    #[track_caller]
    pub fn variant<T: Clone>(&mut self, variants: &[(C, T)]) -> T {
        let (construct, chosen) = self.pick(variants);
        if self.take(construct) { chosen } else { variants[0].1.clone() }
    }

    /// One of `constructs`, or `Plain` for one that is banned.
    #[track_caller]
    pub fn choose(&mut self, constructs: &[C]) -> C {
        let chosen = self.pick(constructs);
        if self.take(chosen) { chosen } else { C::Plain }
    }

    /// With `probability` one of `constructs`, and otherwise `Plain`.
    #[track_caller]
    pub fn sometimes(&mut self, probability: f64, constructs: &[C]) -> C {
        if self.chance(probability) { self.choose(constructs) } else { C::Plain }
    }

    /// Groups the choices that `make` makes, so that they are reduced as one.
    #[track_caller]
    pub fn part<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        self.part_as(Role::Part, 0, make)
    }

    #[track_caller]
    pub(super) fn part_as<T>(
        &mut self,
        role: Role,
        value: u32,
        make: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.chooser.enter(Location::caller(), role, value);
        let made = make(self);
        self.chooser.leave();
        made
    }

    /// From `least` to `most` parts. `make` is given each one's index.
    #[track_caller]
    pub fn list<T>(
        &mut self,
        least: usize,
        most: usize,
        mut make: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<T> {
        self.part(|g| {
            let length = g.chooser.length(least, most);
            (0..length).map(|index| g.part(|g| make(g, index))).collect()
        })
    }

    /// Like `list`, with at least half of `most` parts unless the program has been reduced.
    #[track_caller]
    pub fn several(&mut self, most: usize, mut make: impl FnMut(&mut Self)) {
        let least = if self.chooser.is_replay() { 0 } else { most.div_ceil(2) };
        self.list(least, most, |g, _| make(g));
    }

    /// What names a new variable or function in later choices.
    pub(super) fn key(&mut self) -> u32 {
        self.chooser.key(Location::caller())
    }

    /// The position of one of `keys`, more often a late one. It is `None` if there are none, or if
    /// an edit has taken out the one that was chosen.
    #[track_caller]
    pub(super) fn among(&mut self, keys: &[u32]) -> Option<usize> {
        let draw = |random: &mut Random| random.below(keys.len()).max(random.below(keys.len()));
        self.chooser.among(Location::caller(), keys, draw)
    }

    /// A part that belongs to `key`, whatever is taken out before it.
    #[track_caller]
    pub(super) fn keyed<T>(&mut self, key: u32, make: impl FnOnce(&mut Self) -> T) -> T {
        self.part_as(Role::Part, key, make)
    }

    /// A part that belongs to `key`, and that a reduced program can do without.
    #[track_caller]
    pub(super) fn optional(&mut self, key: u32, make: impl FnOnce(&mut Self)) {
        self.part_as(Role::Reference, key, |g| g.chance(1.0).then(|| make(g)));
    }
}

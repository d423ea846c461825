//! Shrinks a program by editing its tree of choices. Every edit gives a valid program.

mod edits;

use crate::choices::Choice;
use std::collections::HashSet;

/// What is generated from a tree of choices.
pub trait Replay: Clone {
    fn tree(&self) -> &[Choice];
    /// What an edited tree gives.
    fn replay(&self, tree: Vec<Choice>) -> Self;
    /// All that a compiler is given. Two programs with one text are taken to fail alike.
    fn text(&self) -> String;
}

/// How many bytes of text a choice other than zero counts as, so that of two programs of one
/// length the plainer is the smaller.
const CHOICE_BYTES: usize = 4;

/// What ends a reduction before no edit is of use. It then gives the smallest program so far.
#[derive(Clone, Copy)]
pub enum Limit<'a> {
    None,
    /// How many candidates are tried, however they are batched.
    Candidates(usize),
    /// Tells whether the time is up.
    Until(&'a dyn Fn() -> bool),
}

/// The smallest program that edits of `program` lead to while `still_fails` holds.
pub fn shrink<T: Replay, E>(
    program: &T,
    limit: Limit<'_>,
    mut still_fails: impl FnMut(&T) -> Result<bool, E>,
) -> Result<T, E> {
    shrink_in_batches(program, limit, 0, |batch| Ok(still_fails(&batch[0])?.then_some(0)))
}

/// Gives what [`shrink`] gives. `first_failing` is shown several candidates at once, of about
/// `batch_bytes` in all, and returns the position of the first that still fails.
pub fn shrink_in_batches<T: Replay, E>(
    program: &T,
    limit: Limit<'_>,
    batch_bytes: usize,
    mut first_failing: impl FnMut(&[T]) -> Result<Option<usize>, E>,
) -> Result<T, E> {
    let (tried, passed) = Default::default();
    let mut search = Search { best: Sized::new(program.clone()), limit, count: 0, tried, passed };
    loop {
        let size_before = search.best.size;
        search.tried.clear();
        while search.improve(batch_bytes, &mut first_failing)? {}
        if search.best.size == size_before {
            return Ok(search.best.program);
        }
    }
}

struct Sized<T> {
    program: T,
    text: String,
    size: usize,
}

impl<T: Replay> Sized<T> {
    fn new(program: T) -> Self {
        let text = program.text();
        let size = text.len() + CHOICE_BYTES * edits::weight(program.tree());
        Self { program, text, size }
    }
}

struct Search<'a, T> {
    best: Sized<T>,
    limit: Limit<'a>,
    /// How many candidates have been tried.
    count: usize,
    /// The edits that were of no use in this pass.
    tried: HashSet<edits::Name>,
    /// The texts that do not fail.
    passed: HashSet<String>,
}

impl<T: Replay> Search<'_, T> {
    /// Whether another candidate may follow those that are `waiting` to be tried.
    fn has_room(&self, waiting: usize) -> bool {
        match self.limit {
            Limit::None => true,
            Limit::Candidates(most) => self.count + waiting < most,
            Limit::Until(is_spent) => !is_spent(),
        }
    }

    /// Takes the most promising edit after which the program still fails, if there is one.
    fn improve<E>(
        &mut self,
        batch_bytes: usize,
        first_failing: &mut impl FnMut(&[T]) -> Result<Option<usize>, E>,
    ) -> Result<bool, E> {
        let tree = self.best.program.tree();
        let mut edits = edits::of(tree);
        edits.retain(|edit| !self.tried.contains(&edit.name));
        let mut next = 0;
        while next < edits.len() && self.has_room(0) {
            // Each candidate with the position of its edit.
            let (mut batch, mut bytes) = (Vec::<(usize, Sized<T>)>::new(), 0);
            let mut same_text = None;
            while next < edits.len()
                && bytes <= batch_bytes
                && same_text.is_none()
                && self.has_room(batch.len())
            {
                let candidate = Sized::new(self.best.program.replay(edits[next].apply(tree)));
                let is_new = !self.passed.contains(&candidate.text)
                    && batch.iter().all(|it| it.1.text != candidate.text);
                if candidate.size < self.best.size && candidate.text == self.best.text {
                    same_text = Some((next, candidate));
                } else if candidate.size < self.best.size && is_new {
                    bytes += candidate.text.len();
                    batch.push((next, candidate));
                }
                next += 1;
            }
            let programs: Vec<_> = batch.iter().map(|it| it.1.program.clone()).collect();
            let first = if programs.is_empty() { None } else { first_failing(&programs)? };
            self.count += first.map_or(programs.len(), |place| place + 1);
            let passed = batch.drain(..first.unwrap_or(programs.len()));
            self.passed.extend(passed.map(|it| it.1.text));
            if let Some((position, smaller)) = batch.into_iter().next().or(same_text) {
                self.tried.extend(edits[..=position].iter().map(|it| it.name));
                self.best = smaller;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

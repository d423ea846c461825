//! One generated case, and the cases that can be made from it.

use crate::construct::{Construct, Constructs};
use crate::generate::{Choice, Chooser, Generated, Generator, Options, Size};
use crate::program::{Share, Sources};
use crate::shrink::Replay;
use crate::topics::{Form, PRODUCTIONS, Topic};
use diffboard_ctypes::Random;
use std::collections::BTreeSet;

/// Raise it whenever a seed's cases change, so that no gate holds new cases against old ones.
pub const REVISION: u32 = 8;

/// Of the cases about C99, the share that keep to it wherever they have a choice, and to a random
/// part of it, so that a young compiler gets far enough to show its other bugs.
const PLAIN_SHARE: f64 = 0.4;
/// What such a case leaves out: a share of the unusual constructs, and one of the everyday ones.
const LEFT_OUT: [(f64, f64); 3] = [(0.4, 0.0), (0.4, 0.0), (0.9, 0.25)];

/// A few lines of C that print named observations about one topic.
#[derive(Clone)]
pub struct Case {
    pub topic: &'static Topic,
    pub(crate) generated: Generated,
    pub(crate) shares: [Share; 2],
    form: &'static Form,
    options: Options,
}

impl Case {
    /// The case that `seed` has at `index`, written without the `banned` constructs. It is `None`
    /// if they leave nothing of its topic.
    pub fn generate(seed: u64, index: usize, banned: &Constructs) -> Option<Self> {
        let mut random = Random::for_case(seed, index as u64);
        let topic = Topic::at(index);
        let form = topic.draw_form(&mut random, banned)?;
        let mut banned = banned.clone();
        // Its limit counts on loops that the generator knows of, and forms write their own.
        banned.insert(Construct::Accumulator);
        if random.chance(PLAIN_SHARE) && !form.needs[0].is_extension() {
            let (unusual, everyday) = random.pick(&LEFT_OUT);
            let share = |it: &Construct| if it.is_everyday() { everyday } else { unusual };
            banned.extend(
                Construct::all().filter(|it| it.is_extension() || random.chance(share(it))),
            );
            // Most forms also print sizes, and one wrong size would hide whether the rest is right.
            banned.extend(random.chance(0.4).then_some(Construct::Size));
            banned.retain(|it| !form.needs.contains(it));
        }
        let size = Size { nesting: 1, depth: 1, ..Size::default() };
        let options = Options { banned, size, productions: &PRODUCTIONS, ..Options::default() };
        Some(Self::write(topic, form, Chooser::random(random), options, BTreeSet::new()))
    }

    fn write(
        topic: &'static Topic,
        form: &'static Form,
        chooser: Chooser,
        options: Options,
        left_out: BTreeSet<usize>,
    ) -> Self {
        let mut generator = Generator::new(chooser, options.clone());
        generator.around.left_out = left_out;
        form.write_case(&mut generator);
        let generated = generator.finish();
        Self { topic, shares: Share::both(&generated), generated, form, options }
    }

    fn again(&self, options: Options, left_out: BTreeSet<usize>) -> Self {
        let chooser = Chooser::replay(self.generated.tree.clone());
        Self::write(self.topic, self.form, chooser, options, left_out)
    }

    /// The same case, with something plainer wherever it used `construct`.
    pub fn without(&self, construct: Construct) -> Self {
        let mut options = self.options.clone();
        options.banned.insert(construct);
        self.again(options, self.generated.around.left_out.clone())
    }

    /// The case as a compiler with its topic's fault would understand it, if that is different.
    pub fn with_fault(&self) -> Option<Self> {
        let twin = self.again(Options { faulty: true, ..self.options.clone() }, BTreeSet::new());
        (twin.sources() != self.sources()).then_some(twin)
    }

    /// The case with the first of its observations that fails alone, or else as it is.
    /// `first_failing` is that of [`crate::shrink_in_batches`].
    pub fn with_one_observation<E>(
        &self,
        mut first_failing: impl FnMut(&[Self]) -> Result<Option<usize>, E>,
    ) -> Result<Self, E> {
        let all = 0..self.generated.around.observations;
        // A failure may need none of them.
        let kept = [None].into_iter().chain(all.clone().map(Some));
        let left_out = kept.map(|kept| all.clone().filter(|it| Some(*it) != kept).collect());
        let candidates = Vec::from_iter(left_out.map(|it| self.again(self.options.clone(), it)));
        for batch in candidates.chunks(if self.is_alone() { 1 } else { candidates.len() }) {
            if let Some(first) = first_failing(batch)? {
                return Ok(batch[first].clone());
            }
        }
        Ok(self.clone())
    }

    /// The construct that the case is about.
    pub fn subject(&self) -> Construct {
        self.form.needs[0]
    }

    /// Every construct that it uses, the most unusual first.
    pub fn constructs(&self) -> &Constructs {
        &self.generated.used
    }

    /// The constructs that [`Case::without`] can take out of it, the most unusual first.
    pub fn optional_constructs(&self) -> impl Iterator<Item = Construct> {
        let is_optional =
            |it: &Construct| !self.form.needs.contains(it) && !self.options.banned.contains(it);
        self.constructs().iter().copied().filter(is_optional)
    }

    /// Whether it can only be a program of its own, as a case about `main` is.
    pub fn is_alone(&self) -> bool {
        self.generated.around.is_alone
    }

    /// Whether its answer is what the preprocessor makes of it, and not what it prints.
    pub fn is_preprocessed(&self) -> bool {
        self.constructs().contains(&Construct::PreprocessOnly)
    }

    /// Whether [`Case::text`] is a whole program, which needs no option.
    pub fn is_one_file(&self) -> bool {
        let sources = self.sources();
        sources.files.len() == 1 && sources.options.is_empty() && !self.is_preprocessed()
    }

    /// The case as a whole program.
    pub fn sources(&self) -> Sources {
        Sources::of(&[self])
    }

    /// The text of its files, one after the other.
    pub fn text(&self) -> String {
        self.sources().files.into_iter().map(|(_, text)| text).collect()
    }
}

impl Replay for Case {
    fn tree(&self) -> &[Choice] {
        &self.generated.tree
    }

    fn replay(&self, tree: Vec<Choice>) -> Self {
        let chooser = Chooser::replay(tree);
        Self::write(self.topic, self.form, chooser, self.options.clone(), BTreeSet::new())
    }

    fn text(&self) -> String {
        let Sources { files, options, .. } = self.sources();
        let files = files.into_iter().flat_map(|(name, text)| [name, text]);
        Vec::from_iter(files.chain(options)).join("\n")
    }
}

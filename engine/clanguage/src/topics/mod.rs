//! The areas of the language, and the forms of program that each is tested with.
//!
//! A form is a production that prints what it tests. It builds its own part of the tree, and draws
//! types, operands and statements from the generator. Each case is about one form, which `crossing`
//! puts in any position. Wherever a statement is drawn, it may be another form.

mod arithmetic;
mod arrays;
mod constants;
mod crossing;
mod declarators;
mod evaluation;
mod expression_types;
mod extensions;
mod files;
mod functions;
mod initialisers;
mod literals;
mod pointers;
mod preprocessor;
mod records;
mod scopes;
mod shared;
mod statements;
mod storage;
mod text;

pub(crate) use crossing::PRODUCTIONS;

use crate::construct::{Construct, Constructs};
use crate::generate::Generator;
use diffboard_ctypes::Random;
use std::sync::LazyLock;

/// An area of the language.
pub struct Topic {
    pub name: &'static str,
    pub about: &'static str,
    /// The compiler bug that [`crate::Case::with_fault`] imitates.
    pub fault: &'static str,
    /// How many cases it gets in each round of the corpus.
    share: usize,
    forms: &'static [Form],
}

/// One kind of program, whose types, values, nesting and spelling are random.
pub(crate) struct Form {
    weight: usize,
    /// The constructs that it cannot be written without, starting with the one that it is about.
    pub needs: &'static [Construct],
    write: fn(&mut Generator),
    reach: Reach,
}

/// Where a form can stand.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// Only in the function `test`.
    Test,
    /// In any function and any file, if the case is about it.
    Moved,
    /// Wherever a statement can.
    Anywhere,
}

const fn form(weight: usize, needs: &'static [Construct], write: fn(&mut Generator)) -> Form {
    Form { weight, needs, write, reach: Reach::Anywhere }
}

/// The production of any form, whose operands can then use the variables around it.
fn any_form(g: &mut Generator) -> Option<()> {
    let topic = g.pick(&ROUND);
    let form = g.pick(&topic.lots(&Constructs::new()));
    let is_free = form.reach == Reach::Anywhere && !g.around.is_alone;
    (is_free && form.needs.iter().all(|it| g.take(*it))).then_some(())?;
    // A faulty twin has the fault of its own topic, and no other.
    let faulty = std::mem::take(&mut g.options.faulty);
    shared::in_block(g, form.write);
    g.options.faulty = faulty;
    Some(())
}

impl Form {
    const fn unmoved(self) -> Self {
        Self { reach: Reach::Test, ..self }
    }

    /// For a form that would disturb others: by its directives, its headers, the names that it
    /// takes, or labels that clang counts as targets of every indirect jump.
    const fn not_nested(self) -> Self {
        Self { reach: Reach::Moved, ..self }
    }

    /// Writes the function `test`, unless the form is about `main`, and all that it needs.
    pub fn write_case(&self, g: &mut Generator) {
        // These are choices so that a reduction can do without them: what fails may be around the form.
        g.around.has_dirty_stack = g.chance(1.0);
        let mut statements = Vec::new();
        let is_movable = self.reach != Reach::Test;
        if !is_movable || g.chance(1.0) {
            g.used.extend(self.needs);
            statements = g.part(|g| g.function_body(self.write));
        }
        match is_movable {
            true => g.part(|g| crossing::write_test(g, statements)),
            false if self.needs.contains(&Construct::Main) => {}
            false => {
                // Preprocessed tokens are an answer, and must be the same beside other cases.
                let is_preprocessed = self.needs.contains(&Construct::PreprocessOnly);
                let head = crossing::test_head(if is_preprocessed { "test" } else { "test@" });
                shared::global(g, head.prefixed("static").body(statements));
            }
        }
    }
}

pub static TOPICS: [&Topic; 19] = [
    &declarators::TOPIC,
    &pointers::TOPIC,
    &expression_types::TOPIC,
    &initialisers::TOPIC,
    &constants::TOPIC,
    &arithmetic::TOPIC,
    &evaluation::TOPIC,
    &statements::TOPIC,
    &scopes::TOPIC,
    &arrays::TOPIC,
    &functions::TOPIC,
    &records::TOPIC,
    &preprocessor::TOPIC,
    &literals::TOPIC,
    &storage::TOPIC,
    &extensions::TOPIC,
    &files::LINKING,
    &files::INCLUDES,
    &preprocessor::OUTPUT,
];

/// Each topic as often as its share.
static ROUND: LazyLock<Vec<&Topic>> = LazyLock::new(|| {
    let turns = TOPICS.iter().map(|topic| topic.share).max().unwrap_or(0);
    let in_turn = |turn| TOPICS.into_iter().filter(move |topic| topic.share > turn);
    (0..turns).flat_map(in_turn).collect()
});

impl Topic {
    /// The topic of the case at `index`, on every seed. The first cases have one topic each.
    pub fn at(index: usize) -> &'static Self {
        ROUND[index % ROUND.len()]
    }

    /// Whether any case of this topic can be written without the `banned` constructs.
    pub fn survives(&'static self, banned: &Constructs) -> bool {
        self.draw_form(&mut Random::new(0), banned).is_some()
    }

    pub(crate) fn draw_form(&self, random: &mut Random, banned: &Constructs) -> Option<&Form> {
        let lots = self.lots(banned);
        (!lots.is_empty()).then(|| random.pick(&lots))
    }

    /// Each form that needs nothing `banned`, as often as its weight.
    fn lots(&self, banned: &Constructs) -> Vec<&Form> {
        let allowed = self.forms.iter().filter(|it| !it.needs.iter().any(|it| banned.contains(it)));
        allowed.flat_map(|it| std::iter::repeat_n(it, it.weight)).collect()
    }
}

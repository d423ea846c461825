//! The areas of the language, and the forms of program that each is tested with.
//!
//! A form writes one kind of program, and draws its types, operands and statements from the
//! generator. `crossing` adds to what can be drawn, and puts a form's statements in any position.

#[macro_use]
mod shared;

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
mod statements;
mod storage;

pub(crate) use crossing::PRODUCTIONS;

use crate::construct::{Construct, Constructs};
use crate::generate::Generator;
use diffboard_ctypes::Random;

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
    /// Whether its statements mean the same in any function and any file.
    is_movable: bool,
}

const fn form(weight: usize, needs: &'static [Construct], write: fn(&mut Generator)) -> Form {
    Form { weight, needs, write, is_movable: true }
}

impl Form {
    const fn unmoved(self) -> Self {
        Self { is_movable: false, ..self }
    }

    /// Writes the function `test`, unless the form is about `main`, and all that it needs.
    pub fn write_case(&self, g: &mut Generator) {
        // These are choices so that a reduction can do without them: what fails may be around the form.
        g.around.has_dirty_stack = g.chance(1.0);
        let mut statements = Vec::new();
        if !self.is_movable || g.chance(1.0) {
            g.used.extend(self.needs);
            statements = g.part(|g| g.function_body(self.write));
        }
        match self.is_movable {
            true => g.part(|g| crossing::write_test(g, statements)),
            false if self.needs.contains(&Construct::Main) => {}
            // Its tokens are its answer, and must be the same beside other cases.
            false if self.needs.contains(&Construct::PreprocessOnly) => {
                shared::define_as(g, "static void test(void)", statements)
            }
            false => shared::define_as(g, "static void test@(void)", statements),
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

impl Topic {
    /// The topic of the case at `index`, on every seed. The first cases have one topic each.
    pub fn at(index: usize) -> &'static Self {
        let round: usize = TOPICS.iter().map(|topic| topic.share).sum();
        let turns = (0..).flat_map(|turn| TOPICS.iter().filter(move |topic| topic.share > turn));
        turns.copied().nth(index % round).expect("a round has that many turns")
    }

    /// Whether any case of this topic can be written without the `banned` constructs.
    pub fn survives(&'static self, banned: &Constructs) -> bool {
        self.draw_form(&mut Random::new(0), banned).is_some()
    }

    pub(crate) fn draw_form(&self, random: &mut Random, banned: &Constructs) -> Option<&Form> {
        let allowed = self.forms.iter().filter(|it| !it.needs.iter().any(|it| banned.contains(it)));
        let lots: Vec<&Form> = allowed.flat_map(|it| std::iter::repeat_n(it, it.weight)).collect();
        (!lots.is_empty()).then(|| random.pick(&lots))
    }
}

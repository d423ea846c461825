//! What makes constructs meet: productions that any form's operands and statements can be drawn
//! from, and the positions that any form's statements can be put in.

mod declarations;
mod operands;
mod positions;
mod spelling;
mod unevaluated;
mod wrappers;

pub use operands::variable;
pub use spelling::spelled_otherwise;
pub use unevaluated::anything;
pub use wrappers::wrapped;

use super::shared::*;
use crate::generate::{FRONT_END, Production};

pub static PRODUCTIONS: [&[Production]; 5] = [
    FRONT_END,
    operands::PRODUCTIONS,
    &[Production::wrapper(1, &[], wrapped), Production::printing(24, &[], super::any_form)],
    positions::PRODUCTIONS,
    declarations::PRODUCTIONS,
];

/// Defines the function `test`, which runs a form's `statements` in some position and some file.
pub fn write_test(g: &mut Generator, statements: Vec<Stmt>) {
    let body = g.function_body(|g| positions::emit_anywhere(g, statements));
    let head = test_head("test@");
    match g.sometimes(0.02, &[C::SeveralFiles, C::Header]) {
        C::SeveralFiles => {
            global(g, head.body(body));
            g.around.other_file = whole_file(g);
            global(g, head);
        }
        C::Header if g.take(C::RelativeInclude) => {
            global(g, head.prefixed("static").body(body));
            let text = lines(&whole_file(g));
            g.around.headers.push(("whole@.h".into(), text));
            g.write(Scope::File, "#include \"whole@.h\"".into());
        }
        _ => global(g, head.prefixed("static").body(body)),
    }
}

/// The head of the function that runs a case.
pub fn test_head(name: &str) -> Declaration {
    function(name, Type::Void, ())
}

/// Takes all that the case has put in its main file.
fn whole_file(g: &mut Generator) -> Vec<Stmt> {
    let mut items = std::mem::take(g.items(Scope::File));
    items.append(&mut g.around.after);
    items
}

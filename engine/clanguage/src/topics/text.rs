//! Text that has no tree, for the forms about the preprocessor and about how tokens are spelled.

use super::shared::*;

/// Emits formatted lines in the current block.
macro_rules! text {
    ($g:expr, $($format:tt)+) => {{
        let text = format!($($format)+);
        $g.write($crate::generate::Scope::Block, text)
    }};
}

/// Prints under a name the value of formatted text, which is an integer expression.
macro_rules! observe_text {
    ($g:expr, $name:expr, $($format:tt)+) => {{
        let number = $crate::topics::text::integer(&format!($($format)+));
        $crate::topics::shared::observe($g, $name, number)
    }};
}

pub(super) use {observe_text, text};

/// Text that is an integer expression once it has been preprocessed.
pub fn integer(text: &str) -> Expr {
    Expr::written(text, Int).parenthesised()
}

/// Text that is a string literal once it has been preprocessed.
pub fn string_text(text: &str) -> Expr {
    Expr::written(text, pointer_to(Char))
}

//! The preprocessor, seen through what a program prints and through its own output.

mod calls;
mod directives;
mod expansion;
mod macros;
mod predefined;
mod tokens;

use super::shared::*;
use super::text::text;
use super::{Topic, form};

pub static TOPIC: Topic = Topic {
    name: "preprocessor",
    about: "rescanning, `#`, `##`, variadic macros, `#if` arithmetic, line numbers, predefined macros",
    fault: "`#if` computes with the wrong sign",
    share: 6,
    forms: &[
        form(8, &[C::Rescanning], macros::rescanning).not_nested(),
        form(4, &[C::MacroCall], calls::nested).not_nested(),
        form(3, &[C::Stringizing], tokens::stringizing).not_nested(),
        form(3, &[C::Pasting], tokens::pasting).not_nested(),
        form(6, &[C::FunctionMacro], tokens::boundaries).not_nested(),
        form(4, &[C::VariadicMacro], macros::variadic).not_nested(),
        form(2, &[C::Redefinition], macros::redefinition).not_nested(),
        form(1, &[C::DirectiveInArguments], directives::inside_arguments).not_nested(),
        form(5, &[C::DirectiveArithmetic], directives::arithmetic).not_nested(),
        form(7, &[C::ConditionalGroup], directives::groups).not_nested(),
        form(3, &[C::LineNumber], predefined::line_numbers).not_nested(),
        form(4, &[C::PredefinedMacro], predefined::macros).not_nested(),
    ],
};

pub static OUTPUT: Topic = Topic {
    name: "preprocessed",
    about: "the output of `-E`, compared as tokens",
    fault: "tokens that only an expansion brings together are joined",
    share: 1,
    forms: &[
        form(4, &[C::TokenSeparation, C::PreprocessOnly], tokens::separation).unmoved(),
        form(4, &[C::Rescanning, C::PreprocessOnly], macros::rescanning).unmoved(),
        form(2, &[C::VariadicMacro, C::PreprocessOnly], macros::variadic).unmoved(),
        form(1, &[C::Stringizing, C::PreprocessOnly], tokens::stringizing).unmoved(),
        form(1, &[C::Pasting, C::PreprocessOnly], tokens::pasting).unmoved(),
        form(1, &[C::FunctionMacro, C::PreprocessOnly], tokens::boundaries).unmoved(),
        form(1, &[C::LineNumber, C::PreprocessOnly], predefined::line_numbers).unmoved(),
    ],
};

/// Defines `TEXT`, which expands its arguments and turns the result into a string.
fn define_text(g: &mut Generator) {
    text!(g, "#define QUOTE(...) #__VA_ARGS__");
    text!(g, "#define TEXT(...) QUOTE(__VA_ARGS__)");
}

/// Shows the tokens that `text` expands to. A program prints them without the spaces between them.
fn show_tokens(g: &mut Generator, text: &str) {
    match is_observed(g) {
        true if g.used.contains(&C::PreprocessOnly) => text!(g, "{text};"),
        true => text!(g, "show_tokens(TEXT({text}));"),
        false => {}
    }
}

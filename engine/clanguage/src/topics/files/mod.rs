//! Programs of several files.

mod includes;
mod library;
mod linking;

use super::shared::*;
use super::statements::any_statements;
use super::{Topic, form};

pub static LINKING: Topic = Topic {
    name: "linking",
    about: "two source files: shared objects, statics of one name, `inline` definitions; the C library",
    fault: "statics of one name in two files are one object",
    share: 3,
    forms: &[
        form(5, &[C::ExternalObject, C::SeveralFiles], linking::shared_object).unmoved(),
        form(4, &[C::InternalLinkage, C::SeveralFiles], linking::same_names).unmoved(),
        form(3, &[C::ExternalFunction, C::SeveralFiles], linking::calls).unmoved(),
        form(3, &[C::InlineLinkage, C::SeveralFiles], linking::inline).unmoved(),
        form(1, &[C::WeakAttribute, C::SeveralFiles], linking::weak).unmoved(),
        form(1, &[C::LibraryName], library::declared_by_hand),
        form(3, &[C::Library], library::calls).not_nested(),
        form(3, &[C::Library], library::headers).not_nested(),
        form(2, &[C::PositionIndependent, C::SeveralFiles], position_independent).unmoved(),
        form(1, &[C::DebugInformation], with_debug_information).not_nested(),
    ],
};

pub static INCLUDES: Topic = Topic {
    name: "includes",
    about: "`#include` by several paths, guards, `#pragma once`, `#include_next`, `-I` and `-D`",
    fault: "a header with a guard is never read again",
    share: 1,
    forms: &[
        form(4, &[C::IncludeGuard, C::RelativeInclude], includes::repeated).unmoved(),
        form(3, &[C::RelativeInclude], includes::relative).unmoved(),
        form(3, &[C::SearchPath], includes::searched).unmoved(),
        form(2, &[C::MacroOption], includes::defined_by_options).unmoved(),
    ],
};

fn position_independent(g: &mut Generator) {
    with_option(g, "-fPIC");
    g.pick(&[linking::shared_object, linking::same_names, linking::calls])(g);
}

fn with_debug_information(g: &mut Generator) {
    with_option(g, "-g");
    any_statements(g);
}

/// The option would hold for the other cases of a program too.
fn with_option(g: &mut Generator, option: &str) {
    g.around.is_alone = true;
    g.around.options.push(option.into());
}

//! What some constructs need of the reference compiler and its target.

use crate::construct::Construct as C;

/// Constructs, and a condition that must hold for them. The generator computes values as x86-64
/// does; elsewhere, cases keep to where targets agree.
const OF_TARGET: [(C, &str); 5] = [
    (C::Long, "sizeof(long) == 8"),
    (C::PlainChar, "(char)-1 < 0"),
    (C::Rounding, "__FLT_EVAL_METHOD__ == 0"),
    (C::ExtendedPrecision, "__LDBL_MANT_DIG__ >= 64"),
    (C::InlineAssembly, "__x86_64__"),
];

/// What one of the recent releases of gcc and clang lacks.
const NOT_IN_ALL: [C; 11] = [
    C::Int128,
    C::BitInt,
    C::FixedEnum,
    C::DigitSeparator,
    C::StandardAttribute,
    C::Elifdef,
    C::UnnamedParameter,
    C::LabelledDeclaration,
    C::TrailingLabel,
    C::ImplicitInt,
    C::Unprototyped,
];

/// Each construct that cases use only if the reference builds a program, and that program.
pub fn requirements() -> Vec<(C, String)> {
    let holding = |condition| format!("char holds[{condition} ? 1 : -1];\nint main(void) {{}}\n");
    let of_target = OF_TARGET.map(|(construct, condition)| (construct, holding(condition)));
    let of_compiler = NOT_IN_ALL.into_iter().filter_map(|it| Some((it, it.plainest_use()?)));
    of_target.into_iter().chain(of_compiler).collect()
}

/// The constructs that are only right for some targets. Large objects need more than the 64 KiB
/// of stack that wasm32 has by default.
pub fn target_dependent() -> impl Iterator<Item = C> {
    OF_TARGET.into_iter().map(|(construct, _)| construct).chain([C::LargeObject])
}

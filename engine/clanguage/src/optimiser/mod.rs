//! Programs of hundreds of lines, for optimisers and register allocators.

mod cause;
mod faults;

pub use faults::{FAULTS, Fault};

use crate::construct::{Construct as C, Constructs};
use crate::generate::{
    BACK_END, Choice, Chooser, Generated, Generator, Magnitudes, Options, SUFFIX, Scope, Size,
};
use crate::shrink::Replay;
use crate::tree::returning;
use diffboard_ctypes::{Function, Random, Scalar};

/// It goes up whenever a seed gives other programs.
pub const REVISION: u32 = 6;

/// Of the programs, the share that are short. In a compiler with several bugs, nearly every long
/// program meets one of them, and so shows no other.
const SHORT_SHARE: f64 = 0.55;
/// The share that do without extensions and without [`LATER_ADDITIONS`], since a compiler that
/// lacks one of those mostly lacks several.
const PLAIN_SHARE: f64 = 0.5;
const LATER_ADDITIONS: [C; 6] =
    [C::ForDeclaration, C::Bool, C::Designator, C::CompoundLiteral, C::Inline, C::Vla];

/// What these programs can use, each with the share that do, of those that may.
const SHARES: &[(C, f64)] = &[
    (C::Vla, 0.24),
    (C::ThreadLocal, 0.1),
    (C::LinkedStructs, 0.5),
    (C::AssignmentChain, 0.6),
    (C::EmptyStatement, 0.6),
    (C::MemoryFunction, 0.15),
    (C::ByteAccess, 0.4),
    (C::LargeObject, 0.2),
    (C::NegativeSubscript, 0.4),
    (C::NullPointer, 0.6),
    (C::Aliasing, 0.8),
    (C::CommonSubexpression, 0.8),
    (C::Select, 0.8),
    (C::Rotate, 0.5),
    (C::RangeCheck, 0.7),
    (C::DeepExpression, 0.5),
    (C::Accumulator, 0.8),
    (C::InitialiserExpression, 1.0),
    (C::ComputedGoto, 0.24),
    (C::StatementExpression, 0.12),
    (C::Attribute, 0.24),
    (C::OmittedOperand, 0.08),
    (C::WideBitField, 0.2),
    (C::NarrowBitField, 0.2),
    (C::AnonymousMember, 0.3),
    (C::LongDouble, 0.12),
    (C::Variadic, 0.25),
    (C::CompoundLiteral, 0.5),
    (C::UnnamedBitField, 0.2),
    (C::BitField, 0.4),
    (C::Union, 0.5),
    (C::Punning, 0.8),
    (C::FunctionPointer, 0.35),
    (C::StringPointer, 0.2),
    (C::Enum, 0.1),
    (C::Bool, 0.5),
    (C::Volatile, 0.3),
    (C::Register, 0.2),
    (C::Const, 0.5),
    (C::Inline, 0.8),
    (C::Floating, 0.5),
    (C::Float, 0.75),
    (C::NotANumber, 0.5),
    (C::SpecialReal, 0.3),
    (C::DiscardedValue, 0.6),
    (C::Designator, 0.5),
    (C::Sizeof, 0.15),
    (C::Comma, 0.4),
    (C::Conditional, 0.85),
    (C::MultidimensionalArray, 0.6),
    (C::CharacterArray, 0.6),
    (C::PointerArithmetic, 0.8),
    (C::PointerLoop, 0.6),
    (C::Pointer, 0.75),
    (C::AddressOf, 0.8),
    (C::StaticLocal, 0.4),
    (C::PlainChar, 0.6),
    (C::NarrowInteger, 0.75),
    (C::LongLong, 0.65),
    (C::Long, 0.65),
    (C::Unsigned, 0.9),
    (C::Shift, 0.9),
    (C::Division, 0.9),
    (C::Logical, 0.85),
    (C::Assignment, 0.6),
    (C::Struct, 0.65),
    (C::StructCopy, 0.85),
    (C::StructValue, 0.7),
    (C::Array, 0.85),
    (C::ManyArguments, 0.7),
    (C::Recursion, 0.5),
    (C::Call, 0.9),
    (C::Switch, 0.65),
    (C::NestedCaseLabel, 0.3),
    (C::Goto, 0.55),
    (C::BackwardGoto, 0.5),
    (C::JumpIntoBlock, 0.5),
    (C::DeadCode, 0.4),
    (C::Continue, 0.7),
    (C::Break, 0.8),
    (C::Loop, 0.95),
    (C::If, 0.95),
];

/// Other ways to spell a program, which no back end sees.
const SPELLINGS: [C; 12] = [
    C::StaticInitialiser,
    C::Typedef,
    C::Typeof,
    C::SpecifierOrder,
    C::ParenthesisedDeclarator,
    C::AutoKeyword,
    C::BinaryLiteral,
    C::DigitSeparator,
    C::Octal,
    C::HexadecimalFloat,
    C::UnaryPlus,
    C::GnuKeyword,
];

/// A program that prints its variables at checkpoints.
#[derive(Clone)]
pub struct Program {
    options: Options,
    is_short: bool,
    generated: Generated,
}

impl Program {
    /// The program that `seed` has at `index`, written without the `banned` constructs.
    pub fn generate(seed: u64, index: usize, banned: &Constructs) -> Self {
        let mut random = Random::for_case(seed, index as u64);
        let is_short = random.chance(SHORT_SHARE);
        let options = random_options(&mut random, banned, is_short);
        Self::write(Chooser::random(random), options, is_short)
    }

    fn write(chooser: Chooser, options: Options, is_short: bool) -> Self {
        let mut g = Generator::new(chooser, options.clone());
        let (size, scale) = (options.size, if is_short { 0 } else { g.pick(&[2, 1, 2, 3]) });
        g.several(if is_short { 1 } else { 3 }, Generator::declare_digest);
        g.several(6 + 3 * scale, Generator::declaration);
        g.several(1 + scale, Generator::helper);
        let statements = if is_short { 4 } else { 14 };
        g.several(scale.max(1), |g| g.random_function(statements, size.variables));
        let main =
            Function { returns: Scalar::Int.into(), parameters: Vec::new(), variadic: false };
        g.function("", &format!("main{SUFFIX}"), &main, |g, _| {
            g.call_all(3);
            g.checkpoints(Scope::File);
            g.emit(returning(0));
        });
        Self { options, is_short, generated: g.finish() }
    }

    fn code(&self) -> String {
        let (code, helper) = (self.generated.unit.to_string(), format!("bits_of{SUFFIX}("));
        if !code.contains("bits_of(") {
            return code;
        }
        // All NaNs print alike, since their signs are open. So do both zeros in most programs, or a
        // compiler that mixes them up would show no other bug.
        let is_plain =
            if self.options.banned.contains(&C::SpecialReal) { "x < 0 || x > 0" } else { "x == x" };
        let body = format!(
            "union {{ double d; unsigned long long u; }} b; b.d = x; return {is_plain} ? b.u : x != 0;"
        );
        format!("static unsigned long long {helper}double x) {{ {body} }}\n")
            + &code.replace("bits_of(", &helper)
    }

    /// The program as a compiler with `fault` would understand it, if that is different.
    pub fn with_fault(&self, fault: &Fault) -> Option<Self> {
        let mut twin = self.clone();
        twin.generated.unit.items.iter_mut().for_each(|it| it.visit(&mut { fault.apply }));
        (twin.generated.unit != self.generated.unit).then_some(twin)
    }

    /// Every construct that it uses, the most unusual first.
    pub fn constructs(&self) -> &Constructs {
        &self.generated.used
    }

    /// Of a reduced program: one or two phrases for what its failure most likely depends on.
    pub fn cause(&self) -> Vec<&'static str> {
        cause::of(&self.generated.unit, &self.generated.used)
    }
}

impl Replay for Program {
    fn tree(&self) -> &[Choice] {
        &self.generated.tree
    }

    fn replay(&self, tree: Vec<Choice>) -> Self {
        Self::write(Chooser::replay(tree), self.options.clone(), self.is_short)
    }

    fn text(&self) -> String {
        joint_text(&[self])
    }
}

/// The line that follows the output of each program in a text that holds several.
pub const END_OF_PROGRAM: &str = "-- end of program --\n";

/// One C file that runs each of `programs` in turn.
pub fn joint_text(programs: &[&Program]) -> String {
    let (mut code, mut calls) = (String::new(), String::new());
    // Names end in digits, so only suffixes of one width keep them apart.
    let width = programs.len().to_string().len();
    for (index, program) in programs.iter().enumerate() {
        let suffix = if programs.len() > 1 { format!("{index:0width$}") } else { String::new() };
        code += &program.code().replace(SUFFIX, &suffix);
        calls += &format!("    main{suffix}();\n    printf({END_OF_PROGRAM:?});\n");
    }
    if programs.len() > 1 {
        code += &format!("int main(void) {{\n{calls}    return 0;\n}}\n");
    }

    format!("int printf(const char *, ...);\n{code}")
}

/// A random subset of the language, with some of it drawn far more often than the rest.
fn random_options(random: &mut Random, banned: &Constructs, is_short: bool) -> Options {
    let mut options =
        Options { banned: banned.clone(), productions: BACK_END, ..Options::default() };
    options.banned.extend(SPELLINGS);
    if random.chance(PLAIN_SHARE) {
        let extensions = C::all().filter(|it| it.is_extension());
        options.banned.extend(extensions.chain(LATER_ADDITIONS));
    }
    // In a program with few constructs, a bug in one of the others hides nothing.
    let sparseness = random.pick(&[1, 1, 2]);
    for &(construct, share) in SHARES {
        if !(0..sparseness).all(|_| random.chance(share)) {
            options.banned.insert(construct);
        }
        options.mix.insert(construct, random.pick(&[1.0, 1.0, 1.0, 0.4, 3.0]));
    }
    options.size = Size {
        statements: random.pick(&[2, 2, 3, 3]),
        nesting: random.pick(&[2, 3, 3]),
        depth: random.pick(&[1, 2, 2, 3]),
        variables: random.pick(&[6, 10, 16, 40]),
        work: 30_000,
    };
    if is_short {
        options.size = Size { statements: 2, nesting: 2, depth: 1, variables: 4, ..options.size };
    }
    let real = Some(random.pick(&[20, 40, 64]));
    let may_have_nan = [C::NotANumber, C::Rounding].iter().all(|it| !options.banned.contains(it));
    options.magnitudes = Magnitudes {
        int: random.pick(&[15, 24, 29, 31]),
        long: random.pick(&[31, 40, 61, 63]),
        real: if may_have_nan && random.chance(0.5) { None } else { real },
    };
    options
}

//! The named features of C that a case can use.

mod list;
mod plainest;

use std::collections::BTreeSet;

use list::ALL;
pub use list::Construct;

/// The edition of C that brought a construct, or why no edition promises it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    C99,
    C11,
    Gnu,
    C23,
    /// The standard leaves it to the compiler, and gcc and clang choose alike.
    ImplementationDefined,
}

impl Dialect {
    /// Those that a compiler for C99 may lack.
    pub const EXTENSIONS: [Self; 3] = [Self::C11, Self::Gnu, Self::C23];
    /// Those that cases are tagged with.
    pub const TAGGED: [Self; 4] = [Self::C11, Self::Gnu, Self::C23, Self::ImplementationDefined];

    pub fn name(self) -> &'static str {
        match self {
            Self::C99 => "c99",
            Self::C11 => "c11",
            Self::Gnu => "gnu",
            Self::C23 => "c23",
            Self::ImplementationDefined => "implementation-defined",
        }
    }
}

pub type Constructs = BTreeSet<Construct>;

impl Construct {
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.iter().map(|(construct, ..)| *construct).filter(|it| *it != Self::Plain)
    }

    pub fn dialect(self) -> Dialect {
        ALL[self as usize].1
    }

    /// What the authors of compilers call it: "range designators".
    pub fn title(self) -> &'static str {
        ALL[self as usize].2
    }

    /// Its name in signatures and configs: `range-designator`.
    pub fn name(self) -> String {
        let mut name = String::new();
        for letter in format!("{self:?}").chars() {
            if letter.is_ascii_uppercase() && !name.is_empty() {
                name.push('-');
            }
            name.push(letter.to_ascii_lowercase());
        }
        name
    }

    /// Whether a compiler for C99 may lack it.
    pub fn is_extension(self) -> bool {
        Dialect::EXTENSIONS.contains(&self.dialect())
    }

    /// Whether nearly every program has it, so that a young compiler cannot do without.
    pub fn is_everyday(self) -> bool {
        self >= Self::Rounding
    }

    /// Whether it names the cause of a failure that needs it better than `subject` does, which is
    /// what the case is about. Taking out an everyday type or operator also changes the values that
    /// the rest computes with, so it only names the failures of cases about everyday code.
    pub fn tells_more_than(self, subject: Self) -> bool {
        match subject {
            _ if !self.is_everyday() || self == Self::Surroundings => true,
            Self::Expression | Self::Surroundings => true,
            _ => self < subject.min(Self::Surroundings),
        }
    }

    /// Whether two failures that both need it are likely to be one bug. The others only say where
    /// a value stands, or are in nearly every program.
    pub fn tells_bugs_apart(self) -> bool {
        use Construct::*;
        match self {
            Float | Sizeof | PlainChar => true,
            AssignmentChain
            | ControlFlow
            | Conversion
            | DeadCode
            | Declarator
            | ExpressionType
            | ExternalFunction
            | ExternalObject
            | Library
            | MemberAccess
            | Neighbours
            | RepeatedInitialisation
            | Spelling
            | StaticInitialiser
            | StructValue
            | Table
            | UnevaluatedOperand
            | Update => false,
            _ => !self.is_everyday() && !self.is_of_command(),
        }
    }

    /// The construct that stands for it when failures are compared, since a compiler mostly has
    /// one piece of code for both.
    pub fn family(self) -> Self {
        match self {
            Self::FloatingLiteral => Self::FloatingConstant,
            Self::GnuThreadLocal => Self::ThreadLocal,
            Self::GnuAlignof => Self::Alignof,
            _ => self,
        }
    }

    /// Whether it is up to the compiler's command, and not to the language.
    pub fn is_of_command(self) -> bool {
        use Construct::*;
        matches!(
            self,
            PreprocessOnly
                | ForcedInclude
                | SystemFolder
                | SearchPath
                | MacroOption
                | PositionIndependent
                | DebugInformation
                | SeveralFiles
        )
    }

    /// Whether C23 took it out of the language.
    pub fn is_obsolete(self) -> bool {
        matches!(self, Self::OldStyleDefinition | Self::Unprototyped | Self::ImplicitInt)
    }
}

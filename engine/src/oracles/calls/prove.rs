//! One planted fault of each kind.

use diffboard_ctypes::{Scalar, Type};

use super::call::Call;
use super::source::Mode;

/// A way to spoil the subject's side of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    CalleeSwaps,
    CallerSwaps,
    WrongResult,
    ChangedRegister,
    MisalignedStack,
    NoExtension,
}

impl Fault {
    /// Those that a mode can see.
    pub fn all_for(mode: Mode) -> Vec<Self> {
        let mut faults = vec![Self::CalleeSwaps, Self::CallerSwaps, Self::WrongResult];
        if let Some(target) = mode.target() {
            faults.extend([Self::ChangedRegister, Self::MisalignedStack]);
            faults.extend(target.extends_narrow_values().then_some(Self::NoExtension));
        }
        faults
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::CalleeSwaps => "the callee swaps two arguments",
            Self::CallerSwaps => "the caller swaps two arguments",
            Self::WrongResult => "the callee returns another value",
            Self::ChangedRegister => "the callee changes a saved register",
            Self::MisalignedStack => "the caller misaligns the stack",
            Self::NoExtension => "the caller does not extend a narrow argument",
        }
    }

    /// A call without the fault, and the same with it.
    pub fn calls(self) -> [Call; 2] {
        let int = || Type::from(Scalar::Int);
        let sound = match self {
            Self::CalleeSwaps | Self::CallerSwaps => Call::new(Type::Void, [int(), int()]),
            Self::WrongResult => Call::new(int(), []),
            Self::ChangedRegister | Self::MisalignedStack => Call::new(Type::Void, []),
            Self::NoExtension => Call {
                is_through_pointer: true,
                ..Call::new(Type::Void, [Scalar::SignedChar.into()])
            },
        };
        [sound.clone(), Call { fault: Some(self), ..sound }]
    }

    /// Spoils the text of the subject's callee and caller.
    pub fn in_subject(self, functions: String) -> String {
        let (sound, faulty) = match self {
            Self::CalleeSwaps => ("(int a1, int a2)", "(int a2, int a1)"),
            Self::CallerSwaps => {
                ("[0].as_int, (int)db_value[1].as_int)", "[1].as_int, (int)db_value[0].as_int)")
            }
            Self::WrongResult => ("return result;", "return result + 1;"),
            Self::NoExtension => ("callee(a1);", "((void (*)(int))callee)(a1 ^ 256);"),
            Self::ChangedRegister | Self::MisalignedStack => return functions,
        };
        functions.replace(sound, faulty)
    }

    /// A rule can only be broken in assembly. So the reference has that function, and puts it in
    /// the subject's table at the place of call `number`.
    pub fn in_table(self, number: usize) -> Option<String> {
        match self {
            Self::ChangedRegister => {
                Some(format!("db_subject[{}] = db_careless_callee;", 2 * number + 1))
            }
            Self::MisalignedStack => {
                Some(format!("db_subject[{}] = db_careless_caller;", 2 * number))
            }
            _ => None,
        }
    }
}

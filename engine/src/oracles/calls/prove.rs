//! Plants one fault of each kind in the subject's code.

use bstr::ByteSlice;
use diffboard_ctypes::{Scalar, Type};
use diffboard_manifest::Proof;

use super::call::Call;
use super::judge::verdict;
use super::runner::Runner;
use super::shrink::Seen;
use super::source::{self, Mode};
use super::target::Target;
use crate::differential::Program;
use crate::{Result, proof};

/// A fault that spoils one call, by replacing a piece of the subject's file.
struct Planted {
    name: &'static str,
    /// The call's place in the program.
    call: usize,
    sound: &'static str,
    faulty: &'static str,
}

const VALUE_FAULTS: [Planted; 3] = [
    Planted {
        name: "the callee swaps two arguments",
        call: 0,
        sound: "db_callee_0(int a1, int a2)",
        faulty: "db_callee_0(int a2, int a1)",
    },
    Planted {
        name: "the caller swaps two arguments",
        call: 1,
        sound: "_1((int)db_value[0].as_int, (int)db_value[1].as_int);",
        faulty: "_1((int)db_value[1].as_int, (int)db_value[0].as_int);",
    },
    Planted {
        name: "the callee returns another value",
        call: 2,
        sound: "return result;",
        faulty: "return result + 1;",
    },
];
const RULE_FAULTS: [Planted; 2] = [
    Planted {
        name: "the callee changes a saved register",
        call: 3,
        sound: "(db_function)db_callee_3,",
        faulty: "db_careless_callee,",
    },
    Planted {
        name: "the caller misaligns the stack",
        call: 4,
        sound: "    db_caller_4,",
        faulty: "    db_careless_caller,",
    },
];
const EXTENSION_FAULT: Planted = Planted {
    name: "the caller does not extend a narrow argument",
    call: 5,
    sound: "db_direct_5(a1);",
    faulty: "((void (*)(int))db_entry)(a1 ^ 256);",
};

pub fn prove(runner: &Runner<'_>) -> Result<Vec<Proof>> {
    let int = || Type::from(Scalar::Int);
    let (pair, bare) = (Call::new(Type::Void, [int(), int()]), Call::new(Type::Void, []));
    let narrow = Call::new(Type::Void, [Scalar::SignedChar.into()]);
    let calls = [&pair, &pair, &Call::new(int(), []), &bare, &bare, &narrow];
    let sound = source::program(&calls, runner.mode);
    let (mut faulty, mut faults) = (sound.clone(), Vec::from(VALUE_FAULTS));
    if let Mode::Mixed(Some(target)) = runner.mode {
        add_careless_functions(&mut faulty, target);
        faults.extend(RULE_FAULTS);
        faults.extend(target.extends_arguments().then_some(EXTENSION_FAULT));
    }
    for fault in &faults {
        faulty = faulty.with_main_source(faulty.main_source().replace(fault.sound, fault.faulty));
    }

    let controls = runner.run_program(&sound, calls.len())?;
    let spoilt = runner.run_program(&faulty, calls.len())?;
    let score = |fault: &Planted| {
        let [control, faulty] = [&controls, &spoilt].map(|reports| {
            let observation = reports.clone().map(|all| all.map(|mut all| all.remove(fault.call)));
            let seen = Seen { call: calls[fault.call].clone(), observation };
            verdict(&seen, &seen)
        });
        proof(fault.name, "value", &control, &faulty)
    };
    Ok(faults.iter().map(score).collect())
}

/// They are written in assembly, so the reference builds them, in the driver.
fn add_careless_functions(program: &mut Program, target: Target) {
    let functions = [
        ("db_careless_callee", target.careless_callee()),
        ("db_careless_caller", target.careless_caller()),
    ];
    for (name, body) in functions {
        for (file, text) in &mut program.files {
            let start = match file.as_str() {
                source::DRIVER => target.function(&[name.into()], body),
                _ => format!("void {name}(void);\n"),
            };
            text.splice(..0, start.bytes());
        }
    }
}

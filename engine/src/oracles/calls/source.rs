//! The C text of a program: each compiler's callers and callees, and the driver.

use bstr::ByteSlice;
use diffboard_ctypes::{Scalar, Type};
use regex::regex;

use super::call::{Call, argument_name, promoted};
use super::class::Class;
use super::fields::{self, Field, RESULT};
use super::generate::enums;
use super::target::Target;
use crate::c::syntax::header::Header;
use crate::differential::Program;
use crate::toolchain::Flags;

pub const SUBJECT: &str = "subject.c";
pub const REFERENCE: &str = "reference.c";
pub const DRIVER: &str = "driver.c";

/// Opens the comment before each call's functions.
const CALL_STARTS: &str = "/* Call: ";

const SHARED: &str = include_str!("c/shared.h");
const LINKED: &str = include_str!("c/linked.h");
const LOADED: &str = include_str!("c/loaded.h");
const CHECK: &str = include_str!("c/check.c");
const ALONE_MAIN: &str = include_str!("c/alone.c");
const MIXED_MAIN: &str = include_str!("c/mixed.c");

/// How the two compilers' code is joined. Without a known target, only the values are checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Their objects are linked.
    Linked(Option<Target>),
    /// The subject runs its file itself, and that loads the reference's files as a library.
    Loaded(Option<Target>),
    /// There is only the subject's code, in one file.
    Alone,
}

impl Mode {
    /// The processor whose rules are checked.
    pub fn target(self) -> Option<Target> {
        match self {
            Self::Linked(target) | Self::Loaded(target) => target,
            Self::Alone => None,
        }
    }
}

/// The program that makes these calls. They are all generated, or all from one header.
pub fn program(calls: &[&Call], mode: Mode) -> Program {
    let header = calls.first().and_then(|call| call.header.as_deref());
    let [subject, reference] = [false, true].map(|is_reference| Half { mode, is_reference });
    let subject = subject.text(header, calls);
    let files = match mode {
        Mode::Alone => vec![(SUBJECT, [&subject, &tables(calls), CHECK, ALONE_MAIN].join("\n"))],
        _ => vec![
            (SUBJECT, subject),
            (REFERENCE, reference.text(header, calls) + &for_driver(calls, mode)),
            (DRIVER, driver(mode)),
        ],
    };
    program_of(files, header)
}

/// A program of these sources, with what their header needs.
pub fn program_of(sources: Vec<(&str, String)>, header: Option<&Header>) -> Program {
    let mut program = Program {
        sources: sources.iter().map(|(name, _)| (*name).into()).collect(),
        files: sources.into_iter().map(|(name, text)| (name.into(), text.into())).collect(),
        has_two_pipes: true,
        ..Program::default()
    };
    if let Some(header) = header {
        program.files.extend(header.files.iter().cloned());
        program.flags = Flags::of_words(header.flags.iter().cloned(), "/".as_ref());
    }
    program
}

/// The places of the calls that a message names, by a function or by a line of the subject's file.
pub fn calls_named_in(message: &str, program: &Program) -> Vec<usize> {
    let place = regex!(r"db_calle[er]_([0-9]+)|subject\.c(?::|\(|, line )([0-9]+)");
    let call_at = |line: usize| {
        let above = program.main_source().lines().take(line);
        above.filter(|text| text.starts_with_str(CALL_STARTS)).count().checked_sub(1)
    };
    let lines = message.lines().filter(|line| !line.contains("warning"));
    let named =
        lines.flat_map(|line| place.captures(line)).filter_map(|found| match found.get(1) {
            Some(number) => number.as_str().parse().ok(),
            None => call_at(found[2].parse().ok()?),
        });
    named.collect()
}

/// It is the same for all calls, so the cache has its object.
fn driver(mode: Mode) -> String {
    let mut text = [SHARED, LINKED].concat();
    if let Some(target) = mode.target() {
        let registers = target.saved_registers().into_iter().map(|it| format!("\"{it}\", "));
        let registers = String::from_iter(registers);
        text += &format!("#define DB_STACK_ALIGNMENT {}\n", target.stack_alignment_bytes());
        text += &format!("static const char *db_registers[] = {{{registers}0}};\n");
    }
    [&text, CHECK, MIXED_MAIN].join("\n")
}

/// What the driver needs to know of these calls. It ends the reference's file.
fn for_driver(calls: &[&Call], mode: Mode) -> String {
    let mut text = match mode {
        Mode::Loaded(_) => format!("\ndb_function db_subject[{}];\n", 2 * calls.len()),
        _ => "\nextern db_function db_subject[];\n".into(),
    };
    text += &tables(calls);
    let planted = calls.iter().zip(0..).filter_map(|(call, number)| call.fault?.in_table(number));
    let planted = Vec::from_iter(planted);
    if let Some(target) = mode.target() {
        text += &guard(target, calls);
        if !planted.is_empty() {
            text += &target.function(&["db_careless_callee".into()], target.careless_callee());
            text += &target.function(&["db_careless_caller".into()], target.careless_caller());
            text += "void db_careless_callee(void), db_careless_caller(void);\n";
        }
    }
    text + &function("void db_plant_faults(void)", &planted)
}

/// The names of each call's fields.
fn tables(calls: &[&Call]) -> String {
    let mut text = String::new();
    for (number, call) in calls.iter().enumerate() {
        let (arguments, result) = fields::of(call);
        let labels = arguments.iter().chain(&result).map(|field| format!("{:?}, ", field.label()));
        let labels: String = labels.collect();
        text += &format!("static const char *db_fields_{number}[] = {{{labels}0}};\n");
    }
    let names = Vec::from_iter((0..calls.len()).map(|number| format!("db_fields_{number}")));
    text += &format!("const char **db_fields[] = {{{}}};\n", names.join(", "));
    text + &format!("int db_calls = {};\n", calls.len())
}

/// `db_guard`, which also has a name for each direct call, so that each has its own prototype.
fn guard(target: Target, calls: &[&Call]) -> String {
    let direct = calls.iter().enumerate().filter(|(_, call)| !call.is_through_pointer);
    let names = direct.map(|(number, _)| format!("db_direct_{number}"));
    target.function(&Vec::from_iter(names.chain(["db_guard".into()])), &target.guard())
}

/// The file that one compiler builds: a caller and a callee for each call.
struct Half {
    mode: Mode,
    is_reference: bool,
}

impl Half {
    fn text(&self, header: Option<&Header>, calls: &[&Call]) -> String {
        let mut text = match header {
            Some(header) => header.text.clone(),
            None => Type::definitions(&enums()).join("\n") + "\n",
        };
        if calls.iter().any(|call| call.named.is_some()) {
            text += "#include <stdarg.h>\n";
        }
        let loads = matches!(self.mode, Mode::Loaded(_)) && !self.is_reference;
        text.extend([SHARED, if loads { LOADED } else { LINKED }]);
        let mut table = String::new();
        for (number, call) in calls.iter().enumerate() {
            text += &format!("\n{CALL_STARTS}{call} */\n");
            let call = with_typedefs(call, &format!("db_{number}"), &mut text);
            let functions = self.callee(&call, number) + &self.caller(&call, number);
            text += &match call.fault.filter(|_| !self.is_reference) {
                Some(fault) => fault.in_subject(functions),
                None => functions,
            };
            table += &format!("    db_caller_{number}, (db_function)db_callee_{number},\n");
        }
        let name = if self.is_reference { "db_reference" } else { "db_subject" };
        text += &format!("\ndb_function {name}[] = {{\n{table}}};\n");
        if loads {
            let run = format!("return db_load_and_run(db_subject, {});", 2 * calls.len());
            text += &function("int main(void)", &[run]);
        }
        text
    }

    /// The reference takes a narrow value as an `int` where the other side must have extended it.
    fn received_as(&self, ty: &Type) -> Type {
        let is_extended = self.mode.target().is_some_and(Target::extends_narrow_values);
        if self.is_reference && is_extended && Class::of(ty) == Class::Narrow {
            Scalar::Int.into()
        } else {
            ty.clone()
        }
    }

    fn callee(&self, call: &Call, number: usize) -> String {
        let (arguments, result) = fields::of(call);
        let mut prototype = call.prototype();
        for ty in &mut prototype.parameters {
            *ty = self.received_as(ty);
        }
        let mut body = Vec::from_iter(call.returns().then(|| call.result.declare(RESULT) + ";"));
        body.extend(take_unnamed_arguments(call));
        body.extend(receive(&arguments, 0));
        body.extend(send(result.iter().zip(arguments.len()..)));
        body.extend(call.returns().then(|| format!("return {RESULT};")));
        let head = prototype.head(&format!("db_callee_{number}"), argument_name);
        function(&format!("static {head}"), &body)
    }

    fn caller(&self, call: &Call, number: usize) -> String {
        let (arguments, result) = fields::of(call);
        let mut prototype = call.prototype();
        prototype.returns = self.received_as(&call.result);
        let mut unsent = Vec::from_iter(arguments.iter().zip(0..));
        let (mut body, mut passed) = (Vec::new(), Vec::new());
        for (index, argument) in call.arguments.iter().enumerate() {
            let name = argument_name(index);
            // Most arguments are plain scalars, and the compilers' time goes with the statements.
            match unsent.iter().position(|(field, _)| field.needs_no_variable(&name)) {
                Some(place) => {
                    let (field, slot) = unsent.remove(place);
                    passed.push(format!("({}){}", argument.ty, field.value(slot)));
                }
                None => {
                    body.push(argument.ty.declare(&name) + ";");
                    passed.push(name);
                }
            }
        }
        body.extend(call.returns().then(|| prototype.returns.declare(RESULT) + ";"));

        let (prototype, mut declaration) = (Type::from(prototype), String::new());
        let callee = match self.mode {
            Mode::Alone if !call.is_through_pointer => format!("db_callee_{number}"),
            Mode::Linked(Some(_)) if !call.is_through_pointer => {
                declaration = prototype.declare(&format!("db_direct_{number}")) + ";\n";
                format!("db_direct_{number}")
            }
            _ => {
                let pointer = prototype.pointer();
                body.push(format!("{} = ({pointer})db_entry;", pointer.declare("callee")));
                "callee".into()
            }
        };
        body.extend(send(unsent));
        let assignment = if call.returns() { format!("{RESULT} = ") } else { String::new() };
        body.push(format!("{assignment}{callee}({});", passed.join(", ")));
        body.extend(receive(&result, arguments.len()));
        declaration + &function(&format!("static void db_caller_{number}(void)"), &body)
    }
}

/// The same call with a name for each generated struct and union. Their definitions join `text`.
pub fn with_typedefs(call: &Call, prefix: &str, text: &mut String) -> Call {
    let mut call = call.clone();
    let names = (0..).map(argument_name);
    let arguments = call.arguments.iter_mut().map(|argument| &mut argument.ty).zip(names);
    for (ty, name) in arguments.chain([(&mut call.result, RESULT.into())]) {
        if matches!(ty, Type::Record(record) if record.tag.is_none()) {
            *ty = ty.clone().typedef(format!("{prefix}_{name}"));
            *text += &(ty.definition().unwrap_or_default() + "\n");
        }
    }
    call
}

pub fn function(head: &str, body: &[String]) -> String {
    let lines: String = body.iter().flat_map(|line| ["    ", line, "\n"]).collect();
    format!("{head} {{\n{lines}}}\n")
}

/// The statements with which a variadic callee gets a variable for each argument after the `...`.
pub fn take_unnamed_arguments(call: &Call) -> Vec<String> {
    let Some(named) = call.named else { return Vec::new() };
    let mut lines =
        vec!["va_list rest;".into(), format!("va_start(rest, {});", argument_name(named - 1))];
    for (index, argument) in call.arguments.iter().enumerate().skip(named) {
        let ty = promoted(&argument.ty);
        lines.push(format!("{} = va_arg(rest, {ty});", ty.declare(&argument_name(index))));
    }
    lines.push("va_end(rest);".into());
    lines
}

/// Takes each field with its slot.
fn send<'f>(fields: impl IntoIterator<Item = (&'f Field, usize)>) -> impl Iterator<Item = String> {
    let fills = fields.into_iter().map(|(field, slot)| field.fill(slot));
    fills.chain(["db_clear_registers();".into()])
}

fn receive(fields: &[Field], first_slot: usize) -> impl Iterator<Item = String> {
    fields.iter().zip(first_slot..).map(|(field, slot)| field.record("db_received", slot))
}

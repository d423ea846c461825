//! The C text of a program: each compiler's callers and callees, and the driver.

use diffboard_ctypes::{Scalar, Type};

use super::call::{Call, argument_name, promoted};
use super::class::Class;
use super::fields::{self, Field, RESULT};
use super::generate::enums;
use super::target::Target;
use crate::differential::Program;
use crate::toolchain::Flags;

pub const SUBJECT: &str = "subject.c";
pub const REFERENCE: &str = "reference.c";
pub const DRIVER: &str = "driver.c";

const SHARED: &str = include_str!("c/shared.h");
const CHECK: &str = include_str!("c/check.c");
const ALONE_MAIN: &str = include_str!("c/alone.c");
const MIXED_MAIN: &str = include_str!("c/mixed.c");

/// Who builds a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Both compilers. Without a known target, only the values are checked.
    Mixed(Option<Target>),
    /// The subject alone, from one file.
    Alone,
}

/// The program that makes these calls. They are all generated, or all from one header.
pub fn program(calls: &[&Call], mode: Mode) -> Program {
    let subject = Half { mode, is_reference: false }.text(calls);
    let files = match mode {
        Mode::Alone => vec![(SUBJECT, [&subject, &tables(calls), CHECK, ALONE_MAIN].join("\n"))],
        Mode::Mixed(target) => {
            let guard = target.map(|target| guard(target, calls)).unwrap_or_default();
            let reference = Half { mode, is_reference: true }.text(calls);
            let driver = [&guard, SHARED, &tables(calls), CHECK, MIXED_MAIN].join("\n");
            vec![(SUBJECT, subject), (REFERENCE, reference), (DRIVER, driver)]
        }
    };
    let mut program = Program {
        sources: files.iter().map(|(name, _)| (*name).into()).collect(),
        files: files.into_iter().map(|(name, text)| (name.into(), text.into())).collect(),
        has_two_pipes: true,
        ..Program::default()
    };
    if let Some(header) = &calls[0].header {
        program.files.extend(header.files.iter().cloned());
        program.flags = Flags::of_words(header.flags.iter().cloned(), "/".as_ref());
    }
    program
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
    text += &format!("static const char **db_fields[] = {{{}}};\n", names.join(", "));
    text + &format!("#define DB_CALLS {}\n", calls.len())
}

/// `db_guard`, which also has a name for each direct call, so that each has its own prototype.
fn guard(target: Target, calls: &[&Call]) -> String {
    let direct = calls.iter().enumerate().filter(|(_, call)| !call.is_through_pointer);
    let names = direct.map(|(number, _)| format!("db_direct_{number}"));
    let names = Vec::from_iter(names.chain(["db_guard".into()]));
    let registers: String =
        target.saved_registers().iter().map(|register| format!("\"{register}\", ")).collect();
    format!(
        "{}#define DB_STACK_ALIGNMENT {}\nstatic const char *db_registers[] = {{{registers}0}};\n",
        target.function(&names, &target.guard()),
        target.stack_alignment_bytes(),
    )
}

/// The file that one compiler builds: a caller and a callee for each call.
struct Half {
    mode: Mode,
    is_reference: bool,
}

impl Half {
    fn text(&self, calls: &[&Call]) -> String {
        let mut text = match &calls[0].header {
            Some(header) => header.text.clone(),
            None => Type::definitions(&enums()).join("\n") + "\n",
        };
        if calls.iter().any(|call| call.named.is_some()) {
            text += "#include <stdarg.h>\n";
        }
        text += SHARED;
        let mut table = String::new();
        for (number, call) in calls.iter().enumerate() {
            text += &format!("\n/* {call} */\n");
            let call = with_typedefs(call, &format!("db_{number}"), &mut text);
            text += &self.callee(&call, number);
            text += &self.caller(&call, number);
            table += &format!("    db_caller_{number}, (db_function)db_callee_{number},\n");
        }
        let name = if self.is_reference { "db_reference" } else { "db_subject" };
        text + &format!("\ndb_function {name}[] = {{\n{table}}};\n")
    }

    /// The reference takes a narrow value as an `int` where the other side must have extended it.
    fn received_as(&self, ty: &Type, is_extended: fn(Target) -> bool) -> Type {
        match self.mode {
            Mode::Mixed(Some(target))
                if self.is_reference && is_extended(target) && Class::of(ty) == Class::Narrow =>
            {
                Scalar::Int.into()
            }
            _ => ty.clone(),
        }
    }

    fn callee(&self, call: &Call, number: usize) -> String {
        let (arguments, result) = fields::of(call);
        let mut prototype = call.prototype();
        for ty in &mut prototype.parameters {
            *ty = self.received_as(ty, Target::extends_arguments);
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
        prototype.returns = self.received_as(&call.result, Target::extends_results);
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
            Mode::Mixed(Some(_)) if !call.is_through_pointer => {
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

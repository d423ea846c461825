//! A call as a short program for people to read, and to put into a bug report.

use diffboard_ctypes::{Leaf, Scalar, Type};
use diffboard_manifest::Exhibit;

use super::call::{Call, argument_name};
use super::fields::{RESULT, largest_member};
use super::report::{TO_REFERENCE, TO_SUBJECT};
use super::source::{REFERENCE, SUBJECT, function, take_unnamed_arguments, with_typedefs};

/// The program that makes a generated call in a direction, and asserts that each value arrives.
/// It has a file for each compiler, or only the subject's if that calls itself.
pub fn files(call: &Call, direction: &str) -> Vec<Exhibit> {
    let mut start =
        String::from_iter(Type::definitions(call.types()).into_iter().map(|line| line + "\n"));
    let call = with_typedefs(call, "type", &mut start);
    // After the types, since glibc's headers define `__attribute__` away for some compilers.
    start += "#undef NDEBUG\n#include <assert.h>\n";
    if call.named.is_some() {
        start += "#include <stdarg.h>\n";
    }
    let head = call.prototype().head("f", argument_name);

    // Not from 1, which `main` leaves in the first register as `argc`.
    let mut numbers = 11..;
    let arguments = call.arguments.iter().enumerate();
    let arguments = Vec::from_iter(
        arguments.map(|(index, it)| Value::new(argument_name(index), &it.ty, &mut numbers)),
    );
    let result = call.returns().then(|| Value::new(RESULT.into(), &call.result, &mut numbers));
    let callee = function(&head, &callee_body(&call, &arguments, result.as_ref()));
    let caller = function("int main(void)", &caller_body(&call, &arguments, result.as_ref()));

    let file = |name: &str, text: String| Exhibit::source(name, format!("{start}\n{text}"));
    let apart = |[caller_file, callee_file]: [&str; 2]| {
        [file(caller_file, format!("{head};\n\n{caller}")), file(callee_file, callee.clone())]
    };
    match direction {
        TO_REFERENCE => apart([SUBJECT, REFERENCE]).into(),
        TO_SUBJECT => apart([REFERENCE, SUBJECT]).into_iter().rev().collect(),
        _ => vec![file(SUBJECT, format!("{callee}\n{caller}"))],
    }
}

fn callee_body(call: &Call, arguments: &[Value], result: Option<&Value>) -> Vec<String> {
    let mut body = take_unnamed_arguments(call);
    body.extend(arguments.iter().flat_map(Value::assertions));
    if let Some(result) = result {
        body.extend([result.definition(), format!("return {RESULT};")]);
    }
    body
}

fn caller_body(call: &Call, arguments: &[Value], result: Option<&Value>) -> Vec<String> {
    let mut body = Vec::from_iter(arguments.iter().map(Value::definition));
    let mut callee = "f";
    if call.is_through_pointer {
        callee = "pointer";
        body.push(Type::from(call.prototype()).pointer().declare(callee) + " = f;");
    }
    let names = Vec::from_iter(arguments.iter().map(|argument| argument.name.as_str()));
    let called = format!("{callee}({});", names.join(", "));
    match result {
        Some(result) => {
            body.push(format!("{} = {called}", result.ty.declare(RESULT)));
            body.extend(result.assertions());
        }
        None => body.push(called),
    }
    body.push("return 0;".into());
    body
}

/// An argument or the result, with a constant for each of its fields.
struct Value {
    name: String,
    ty: Type,
    /// Each field's path from the name, and its constant.
    fields: Vec<(String, String)>,
}

impl Value {
    fn new(name: String, ty: &Type, numbers: &mut impl Iterator<Item = u32>) -> Self {
        let leaves = ty.live_leaves(largest_member).into_iter().zip(numbers);
        let fields = leaves.map(|(leaf, number)| (leaf.path.clone(), constant(&leaf, number)));
        Self { name, ty: ty.clone(), fields: fields.collect() }
    }

    /// It is static, so that filling it leaves nothing in a register for the other side to find.
    fn definition(&self) -> String {
        let initialiser = match &self.fields[..] {
            [(path, constant)] if path.is_empty() => constant.clone(),
            fields => {
                let designated = fields.iter().map(|(path, it)| format!("{path} = {it}"));
                format!("{{{}}}", Vec::from_iter(designated).join(", "))
            }
        };
        format!("static {} = {initialiser};", self.ty.declare(&self.name))
    }

    fn assertions(&self) -> impl Iterator<Item = String> {
        self.fields.iter().map(|(path, it)| format!("assert({}{path} == {it});", self.name))
    }
}

/// A value that the field can hold. It is not zero, and differs for each number where it can.
fn constant(leaf: &Leaf, number: u32) -> String {
    let scalar = match leaf.ty.plain() {
        Type::Scalar(scalar) => *scalar,
        Type::Enum(_) => Scalar::Int,
        _ => return format!("(void *){number}"),
    };
    match scalar {
        Scalar::Bool => "1".into(),
        Scalar::Int128 | Scalar::UnsignedInt128 => format!("((__int128){number} << 64) + 1"),
        _ if scalar.is_complex() => format!("{number}.5 + {number}.25i"),
        _ if !scalar.is_integer() => format!("{number}.5"),
        _ => match leaf.width.unwrap_or(scalar.bits()).min(i32::BITS) {
            1 if scalar.is_unsigned() => "1".into(),
            1 => "-1".into(),
            bits => number.min((1 << (bits - 1)) - 1).to_string(),
        },
    }
}

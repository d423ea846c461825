//! A type whose layout differs, as a sentence and as a program that prints the difference.

use std::fmt::Write;

use diffboard_manifest::wording::{self, Names};
use diffboard_manifest::{Case, Exhibit, Member, Placement, Row, TypeLayout};
use regex::regex;

/// A type's layout on the two sides: the subject's, then the reference's.
struct Difference<'a> {
    sides: [&'a TypeLayout; 2],
    /// The first member that they place differently.
    moved: Option<(&'a Member, [Placement; 2])>,
}

impl<'a> Difference<'a> {
    fn of(case: &'a Case) -> Option<Self> {
        case.evidence.iter().find_map(|exhibit| {
            let Exhibit::Layout { members, reference, subject } = exhibit else { return None };
            let placements = subject.placements.iter().zip(&reference.placements);
            let moved = members.iter().zip(placements).find_map(|(member, (ours, theirs))| {
                Some((member, [(*ours)?, (*theirs)?])).filter(|_| ours != theirs)
            });
            Some(Self { sides: [subject, reference], moved })
        })
    }

    fn alignments(&self) -> Option<(u32, u32)> {
        self.sides[0]
            .align_bytes
            .zip(self.sides[1].align_bytes)
            .filter(|(ours, theirs)| ours != theirs)
    }
}

pub(super) fn sentence(case: &Case, Names { subject, reference, .. }: &Names) -> Option<String> {
    let difference = Difference::of(case)?;
    let bytes = |number: u32| wording::count(number as usize, "byte");
    let sizes = difference.sides.map(|side| side.size_bytes);
    let (ours, theirs) = match (difference.moved, difference.alignments()) {
        (Some((member, [ours, theirs])), _) if ours.offset_bits() == theirs.offset_bits() => (
            format!("gives `{}` {} bits", member.name, ours.width_bits()),
            theirs.width_bits().to_string(),
        ),
        (Some((member, [ours, theirs])), _) => {
            let (unit, bits) = if member.bit_field { ("bit", 1) } else { ("byte", 8) };
            let at = |placement: Placement| format!("at {unit} {}", placement.offset_bits() / bits);
            (format!("puts `{}` {}", member.name, at(ours)), at(theirs))
        }
        (None, Some((ours, theirs))) => {
            (format!("aligns the type to {}", bytes(ours)), format!("to {theirs}"))
        }
        (None, None) if sizes[0] != sizes[1] => {
            (format!("gives the type {}", bytes(sizes[0])), sizes[1].to_string())
        }
        (None, None) => return None,
    };
    Some(format!("In this case {subject} {ours}, and {reference} {theirs}."))
}

/// A C program whose output differs between the two compilers.
pub(super) fn program(case: &Case) -> Option<String> {
    let difference = Difference::of(case)?;
    let declarations = case.evidence.iter().find_map(|exhibit| match exhibit {
        Exhibit::Source { text, .. } => text.inline(),
        _ => None,
    })?;
    let name = type_name(declarations, case.name().rsplit('/').next()?)?;
    // A header's types may clash with those of <stdio.h>.
    let mut program = format!("int printf(const char *, ...);\n\n{}\n\n", declarations.trim_end());
    let mut body = format!("    printf(\"size %d\\n\", (int) sizeof({name}));\n");
    if difference.alignments().is_some() {
        writeln!(program, "struct Padded {{ char c; {name} s; }} padded;").ok()?;
        body += "    printf(\"alignment %d\\n\", (int) ((char *) &padded.s - (char *) &padded));\n";
    }
    if let Some((Member { name: member, bit_field }, _)) = difference.moved {
        let can_assign = *bit_field && !declarations.contains("const");
        let initialiser = if *bit_field && !can_assign {
            format!(" = {{ .{member} = -1 }}")
        } else {
            String::new()
        };
        writeln!(program, "{name} value{initialiser};").ok()?;
        if can_assign {
            writeln!(body, "    value.{member} = -1;").ok()?;
        }
        body += &match bit_field {
            true => format!(
                "    printf(\"the bits of {member}:\");\n    for (int i = 0; i < (int) sizeof value; i++)\n        \
                 printf(\" %02x\", ((unsigned char *) &value)[i]);\n    printf(\"\\n\");\n"
            ),
            false => format!(
                "    printf(\"{member} at byte %d\\n\", (int) ((char *) &value.{member} - (char *) &value));\n    \
                 printf(\"{member} has %d bytes\\n\", (int) sizeof value.{member});\n"
            ),
        };
    }
    Some(format!("{}\n\nint main(void) {{\n{body}    return 0;\n}}\n", program.trim_end()))
}

/// How C names the type of a case. A header's case is named after its tag or typedef; in a generated one it comes last.
fn type_name(declarations: &str, case_name: &str) -> Option<String> {
    let tag_pattern =
        regex!(r"(?-u)\b(struct|union)\s+(?:__attribute__\s*\(\([ -~]*?\)\)\s*)*(\w+)\s*\{");
    let tags: Vec<[&str; 2]> =
        tag_pattern.captures_iter(declarations).map(|found| found.extract().1).collect();
    let mut words = declarations.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let is_typedef = case_name.starts_with(|letter: char| !letter.is_ascii_digit())
        && words.any(|word| word == case_name);
    match tags.iter().find(|[_, tag]| *tag == case_name) {
        Some(found) => Some(found.join(" ")),
        None if is_typedef => Some(case_name.into()),
        None => {
            tags.iter().find(|[_, tag]| *tag == "S").or(tags.last()).map(|found| found.join(" "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::type_name;

    #[test]
    fn a_type_is_named_by_its_tag_or_its_typedef() {
        let header = "struct in { int a; };\ntypedef struct { struct in i; } out_t;";
        assert_eq!(type_name(header, "in").unwrap(), "struct in");
        assert_eq!(type_name(header, "out_t").unwrap(), "out_t");
        let generated = "union __attribute__((aligned(4))) S { struct T { int a; } t; };";
        assert_eq!(type_name(generated, "1-r2").unwrap(), "union S");
    }
}

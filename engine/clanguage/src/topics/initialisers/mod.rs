//! Initialisers of random objects, in every storage duration and in compound literals.

mod part;
mod strings;
mod writer;

use super::shared::*;
use super::{Topic, form};
use part::Part;
use writer::{Writer, in_order, in_order_with_values};

pub static TOPIC: Topic = Topic {
    name: "initialisers",
    about: "designators, brace elision, overriding, strings, unions and compound literals",
    fault: "a designator is off by one element",
    share: 6,
    forms: &[
        form(18, &[C::Initialiser], object),
        form(9, &[C::Table], table),
        form(4, &[C::DesignatorSequence, C::Designator], designator_sequence),
        form(2, &[C::SparseInitialiser, C::Designator], sparse),
        form(5, &[C::CompoundLiteral], compound_literal),
        form(2, &[C::RepeatedInitialisation], repeated),
        form(5, &[C::StringInitialiser], strings::characters),
        form(1, &[C::Initialiser, C::Pointer], self_reference),
        form(2, &[C::FlexibleArrayInitialiser], flexible_member),
    ],
};

const ROOM: usize = 10;
const MAX_SHOWN: usize = 24;

/// An initialiser, with the type to declare and the leaves that can then be read.
struct Initialiser {
    ty: Type,
    text: String,
    leaves: Vec<Part>,
}

impl Initialiser {
    fn new(g: &mut Generator, mode: Mode) -> Self {
        let ty = g.part(|g| {
            let kinds =
                [C::Plain, C::Plain, C::Struct, C::Struct, C::Typedef, C::Union, C::BitField];
            match g.pick(&kinds) {
                // Only some of these have bit-fields.
                C::BitField if g.allows(C::BitField) => laid_out(g, ROOM),
                kind if !g.take(kind) => g.array_type(ROOM),
                C::Struct => g.record_type(RecordKind::Struct, ROOM),
                C::Union => g.record_type(RecordKind::Union, ROOM),
                C::Typedef => {
                    let ty = g.object_type(ROOM);
                    g.aliased(ty, 1.0)
                }
                _ => g.array_type(ROOM),
            }
        });
        let mut writer = Writer::new(&ty, mode);
        let text = g.part(|g| writer.braced(g, &Part::whole(&ty)));
        let mut leaves = writer.readable(Part::whole(&ty));
        leaves.truncate(MAX_SHOWN);
        let last = writer.written.iter().map(|position| position[0]).max();
        let ty = match (&ty, last) {
            (Type::Array(element, _), Some(last)) if g.uses(C::InferredLength, 0.35) => {
                leaves.retain(|leaf| leaf.position[0] <= last);
                let unknown = g.aliased(Type::clone(element).array_of(Length::Unknown), 0.3);
                // Another object takes its own length, and leaves the type as it was.
                if matches!(unknown, Type::Typedef(_)) && g.chance(0.7) {
                    let other = format!("{} = {{0}};", unknown.declare(&g.name("v")));
                    g.write(g.type_scope, other);
                }
                unknown
            }
            _ => ty,
        };
        Self { ty, text, leaves }
    }

    fn show(&self, g: &mut Generator, object: &str) {
        show_size!(g, "size", "sizeof({object})");
        for Part { path, ty, .. } in &self.leaves {
            show_leaf(g, &format!("object{path}"), ty, &format!("{object}{path}"));
        }
    }
}

fn mode_for(g: &mut Generator, storage: Storage) -> Mode {
    if storage == Storage::StaticLocal && g.uses(C::LocalType, 0.25) {
        g.type_scope = Scope::Block;
    }
    storage.mode()
}

fn object(g: &mut Generator) {
    let storage = g.storage();
    let mode = mode_for(g, storage);
    let initialiser = Initialiser::new(g, mode);
    let ty = maybe_qualified(g, initialiser.ty.clone(), 0.2);
    let name = g.object(storage, &ty, Some(&initialiser.text));
    g.type_scope = Scope::File;
    interlude(g);
    initialiser.show(g, &name);
}

/// The everyday case: a table of numbers, pointers or small structs, written out in full.
fn table(g: &mut Generator) {
    let mut ty = match g.sometimes(0.6, &[C::Floating, C::Struct, C::Struct]) {
        C::Floating => g.floating_type().into(),
        C::Struct => {
            let members = g.list(1, 3, |g, index| {
                let ty = g.leaf_type();
                Member::new(
                    format!("m{index}"),
                    if g.uses(C::Array, 0.25) { ty.array(2) } else { ty },
                )
            });
            g.struct_of(members)
        }
        _ => g.leaf_type(),
    };
    let rank = if g.uses(C::MultidimensionalArray, 0.45) { g.pick(&[2, 2, 3]) } else { 1 };
    for _ in 0..rank {
        let length = g.between(2, if rank == 1 { 4 } else { 2 });
        ty = g.aliased(ty.array(length), 0.1);
    }
    let (mut text, values) = in_order_with_values(g, &Part::whole(&ty));
    if g.uses(C::BraceElision, 0.12) {
        text = format!("{{{values}}}");
    }
    let declared = match &ty {
        Type::Array(row, _) if g.uses(C::InferredLength, 0.3) => {
            Type::clone(row).array_of(Length::Unknown)
        }
        _ => ty.clone(),
    };
    let declared = maybe_qualified(g, declared, 0.3);
    let storage = g.storage();
    let name = g.object(storage, &declared, Some(&text));
    if g.uses(C::Sizeof, 0.5) {
        show_size!(g, "size", "sizeof({name})");
    }
    show_leaves(g, "table", &ty, &name);
}

/// Where a list goes on after a designator, in a table with room to go on in.
fn designator_sequence(g: &mut Generator) {
    let mut ty = Type::from(Scalar::Int).array(g.between(4, 5));
    match g.choose(&[C::Plain, C::MultidimensionalArray, C::MultidimensionalArray, C::Struct]) {
        C::MultidimensionalArray => ty = ty.array(3),
        C::Struct => {
            let members = vec![Member::new("a", ty), Member::new("b", Scalar::Int)];
            ty = g.struct_of(members).array(3);
        }
        _ => {}
    }
    let mut writer = Writer::new(&ty, Mode::INTEGER_CONSTANT);
    writer.designator_chances = &[0.5];
    let text = writer.braced(g, &Part::whole(&ty));
    let storage = g.storage();
    let name = g.object(storage, &ty, Some(&text));

    show_leaves(g, "object", &ty, &name);
}

/// A few elements of a long array, in any order, and the zeros between them.
fn sparse(g: &mut Generator) {
    let (element, length) = (g.object_type(2), g.pick(&[20, 70, 260, 1030]));
    let mut places = Vec::new();
    let items = g.list(1, 4, |g, _| {
        let any = g.below(length);
        let place = g.pick(&[any, any, length - 1, 0]);
        (!places.contains(&place) || g.take(C::Overriding)).then_some(())?;
        places.push(place);
        Some(format!("[{place}] = {}", initialiser_of(g, &element)))
    });
    let items = Vec::from_iter(items.into_iter().flatten()).join(", ");
    let is_inferred = g.uses(C::InferredLength, 0.3);
    let ty =
        element.clone().array_of(if is_inferred { Length::Unknown } else { Length::Fixed(length) });
    let storage = g.storage();
    let name = g.object(storage, &ty, Some(&format!("{{{items}}}")));
    show_leaves(g, "first", &element, &format!("{name}[{}]", places[0]));
    let leaf = first_leaves(&element).pop().expect("every object has a leaf").path;
    local!(g, "unsigned i, sum = 0;");
    local!(
        g,
        "for (i = 0; i < sizeof {name} / sizeof *{name}; i++) if ({name}[i]{leaf}) sum += i + 1;"
    );
    show!(g, "set", "sum * 10000 + i");
}

fn compound_literal(g: &mut Generator) {
    let storage =
        if g.uses(C::StaticStorage, 0.3) { Storage::External } else { Storage::Automatic };
    let mode = mode_for(g, storage);
    let initialiser = Initialiser::new(g, mode);
    let (ty, literal) = (&initialiser.ty, format!("({}){}", initialiser.ty, initialiser.text));
    if let Type::Array(element, _) = ty.plain() {
        // What a statement declares or labels can stand only once in a function.
        if !g.used.contains(&C::StatementExpression) {
            show_size!(g, "literal-size", "sizeof({literal})");
        }
        let name = g.object(storage, &Type::clone(element).pointer(), Some(&literal));
        return initialiser.show(g, &name);
    }
    let name =
        match g.choose(&[C::Plain, C::StructValue, C::Assignment, C::StructArgument, C::Struct]) {
            C::Struct if storage == Storage::Automatic || g.take(C::FoldedConstant) => {
                let outer = g.struct_of(vec![
                    Member::new("first", Scalar::Int),
                    Member::new("m", ty.clone()),
                ]);
                format!("{}.m", g.object(storage, &outer, Some(&format!("{{1, {literal}}}"))))
            }
            C::StructValue if storage == Storage::Automatic || g.take(C::FoldedConstant) => {
                g.object(storage, ty, Some(&literal))
            }
            C::Assignment => {
                let name = g.object(storage, ty, None);
                local!(g, "{name} = {literal};");
                name
            }
            C::StructArgument => {
                let name = g.name("f");
                let head = format!("static void {name}({})", ty.declare("x"));
                define(g, &head, |g| initialiser.show(g, "x"));
                return local!(g, "{name}({literal});");
            }
            _ => {
                format!(
                    "(*{})",
                    g.object(storage, &ty.clone().pointer(), Some(&format!("&{literal}")))
                )
            }
        };
    initialiser.show(g, &name);
}

/// An automatic object is initialised afresh each time its declaration is reached.
fn repeated(g: &mut Generator) {
    local!(g, "int round = 0;");
    let write = |g: &mut Generator| {
        let initialiser = Initialiser::new(g, Mode::ARITHMETIC_CONSTANT);
        let (ty, text) = (&initialiser.ty, &initialiser.text);
        let name = match ty.plain() {
            Type::Array(element, _) if g.uses(C::CompoundLiteral, 0.4) => {
                g.variable(Type::clone(element).pointer(), &format!("({ty}){text}"))
            }
            _ => g.object(Storage::Automatic, ty, Some(text)),
        };
        initialiser.show(g, &name);
        for leaf in initialiser.leaves.iter().filter(|leaf| leaf.ty.scalar().is_some()) {
            local!(g, "{name}{} = 1;", leaf.path);
        }
    };
    if !g.uses(C::Goto, 0.3) {
        return nest(g, "do ", " while (!round++);", write);
    }
    local!(g, "again: ;");
    write(g);
    local!(g, "if (!round++) goto again;");
}

fn flexible_member(g: &mut Generator) {
    let (head, is_text) = (g.arithmetic_type(), g.uses(C::StringInitialiser, 0.25));
    let element = if is_text { Scalar::UnsignedChar.into() } else { g.object_type(3) };
    let rest = Member::new("rest", element.clone().array_of(Length::Unknown));
    let ty = g.struct_of(vec![Member::new("head", head), rest]);
    let ty = maybe_qualified(g, ty, 0.25);
    let storage = g.pick(&[Storage::External, Storage::StaticLocal]);
    let objects = g.list(1, 2, |g, _| {
        let array = element.clone().array(g.between(1, 3));
        let mut writer = Writer::new(&array, Mode::ARITHMETIC_CONSTANT);
        let text = match is_text {
            true => g.pick(&["\"abc\"", "{\"ab\" \"c\"}"]).into(),
            false => writer.braced(g, &Part::whole(&array)),
        };
        let designator = if g.uses(C::Designator, 0.3) { ".rest = " } else { "" };
        let name = g.object(storage, &ty, Some(&format!("{{1, {designator}{text}}}")));
        let last = writer.written.iter().map(|position| position[0]).max();
        let mut leaves = writer.readable(Part::whole(&array));
        leaves.retain(|leaf| is_text || Some(leaf.position[0]) <= last);
        (name, leaves)
    });
    for (name, leaves) in objects {
        show_size!(g, "size", "sizeof({name})");
        for Part { path, ty, .. } in leaves {
            show_leaf(g, &format!("rest{path}"), &ty, &format!("{name}.rest{path}"));
        }
    }
}

/// A constant initialiser for `ty`, after which each union holds its first member.
pub fn initialiser_of(g: &mut Generator, ty: &Type) -> String {
    in_order(g, &Part::whole(ty))
}

/// An object's name is in scope in its own initialiser, and in those of its neighbours.
fn self_reference(g: &mut Generator) {
    let (leaf, storage) =
        (g.leaf_type(), g.pick(&[Storage::Automatic, Storage::External, Storage::StaticLocal]));
    global!(g, "struct S@ {{ {}; const void *self; int size; }};", leaf.declare("m"));
    let value = leaf_value(g, &leaf, None, storage.mode());
    let own = g.pick(&["&a@", "&a@.size", "&a@ + 1"]);
    let class = if storage == Storage::StaticLocal { "static " } else { "" };
    let second = if storage == Storage::Automatic && g.uses(C::StructCopy, 0.5) {
        "a@"
    } else {
        "{0, &a@.self}"
    };
    g.write(
        storage.scope(),
        format!("{class}struct S@ a@ = {{{value}, {own}, sizeof a@}}, b@[] = {{{second}}};"),
    );
    show_leaf(g, "member", &leaf, "a@.m");
    show_size!(g, "is-own", "a@.self == {own} && a@.size == sizeof b@");
    show!(g, "is-neighbour", "b@->self == &a@.self");
}

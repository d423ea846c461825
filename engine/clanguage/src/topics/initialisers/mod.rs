//! Initialisers of random objects, in every storage duration and in compound literals.

mod part;
mod strings;
mod writer;

use super::shared::*;
use super::{Topic, form};
use part::Part;
use writer::{Writer, in_order};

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
        form(5, &[C::CompoundLiteral], unnamed_object),
        form(2, &[C::RepeatedInitialisation], repeated),
        form(5, &[C::StringInitialiser], strings::characters),
        form(1, &[C::Initialiser, C::Pointer], self_reference),
        form(2, &[C::FlexibleArrayInitialiser], flexible_member),
    ],
};

const ROOM: usize = 10;
const MAX_SHOWN: usize = 24;

/// An initialiser, with the type to declare and the leaves that can then be read.
struct Initialised {
    ty: Type,
    list: Initialiser,
    leaves: Vec<Part>,
}

impl Initialised {
    /// `scope` is where its types are defined.
    fn new(g: &mut Generator, mode: Mode, scope: Scope) -> Self {
        let ty = g.with_types_in(scope, |g| {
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
        let list = g.part(|g| writer.braced(g, &Part::whole(&ty)));
        let mut leaves = writer.readable(Part::whole(&ty));
        leaves.truncate(MAX_SHOWN);
        let last = writer.written.iter().map(|position| position[0]).max();
        let ty = match (&ty, last) {
            (Type::Array(element, _), Some(last)) if g.uses(C::InferredLength, 0.35) => {
                leaves.retain(|leaf| leaf.position[0] <= last);
                let unknown = g.with_types_in(scope, |g| g.aliased(open_array(&**element), 0.3));
                // Another object takes its own length, and leaves the type as it was.
                if matches!(unknown, Type::Typedef(_)) && g.chance(0.7) {
                    let other = fresh(g, "v", &unknown);
                    g.emit_in(scope, other.is(braces(0)));
                }
                unknown
            }
            _ => ty,
        };
        Self { ty, list, leaves }
    }

    fn observe(&self, g: &mut Generator, object: &Expr) {
        observe_size(g, "size", object.size());
        for Part { path, .. } in &self.leaves {
            observe_leaf(g, &format!("object{path}"), &object.part(path));
        }
    }
}

fn object(g: &mut Generator) {
    let storage = g.storage();
    let is_local = storage == Storage::StaticLocal && g.uses(C::LocalType, 0.25);
    let scope = if is_local { Scope::Block } else { Scope::File };
    let initialiser = Initialised::new(g, storage.mode(), scope);
    let ty = maybe_qualified(g, initialiser.ty.clone(), 0.2);
    let object = g.object(storage, ty, &initialiser.list);

    interlude(g);
    initialiser.observe(g, &object);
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
    let mut list = in_order(g, &Part::whole(&ty));
    if g.uses(C::BraceElision, 0.12) {
        list = braces(values_in(list));
    }
    let declared = match &ty {
        Type::Array(row, _) if g.uses(C::InferredLength, 0.3) => {
            Type::clone(row).array_of(Length::Unknown)
        }
        _ => ty.clone(),
    };
    let declared = maybe_qualified(g, declared, 0.3);
    let table = any_object(g, declared, list).of_type(ty);
    if g.uses(C::Sizeof, 0.5) {
        observe_size(g, "size", table.size());
    }
    observe_leaves(g, "table", &table);
}

/// The values of an initialiser, without any of the braces around them.
fn values_in(initialiser: Initialiser) -> Vec<Initialiser> {
    match initialiser {
        Initialiser::List { items, .. } => items.into_iter().flat_map(values_in).collect(),
        value => vec![value],
    }
}

/// Where a list goes on after a designator, in a table with room to go on in.
fn designator_sequence(g: &mut Generator) {
    let mut ty = Type::from(Int).array(g.between(4, 5));
    match g.choose(&[C::Plain, C::MultidimensionalArray, C::MultidimensionalArray, C::Struct]) {
        C::MultidimensionalArray => ty = ty.array(3),
        C::Struct => {
            let members = vec![Member::new("a", ty), Member::new("b", Int)];
            ty = g.struct_of(members).array(3);
        }
        _ => {}
    }
    let mut writer = Writer::new(&ty, Mode::INTEGER_CONSTANT);
    writer.designator_chances = &[0.5];
    let list = writer.braced(g, &Part::whole(&ty));
    let object = any_object(g, ty, list);
    observe_leaves(g, "object", &object);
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
        Some(initialiser_of(g, &element).designated(vec![Designator::Index(int(place))]))
    });

    let is_inferred = g.uses(C::InferredLength, 0.3);
    let ty =
        element.clone().array_of(if is_inferred { Length::Unknown } else { Length::Fixed(length) });
    let array = any_object(g, ty, braces(items));
    observe_leaves(g, "first", &array.at(places[0]));
    let leaf = first_leaves(&element).pop().expect("every object has a leaf").path;
    let [i, sum] = &names(Unsigned, ["i", "sum"]);
    let add = if_then(array.at(i).part(&leaf), sum.with("+=", i + 1));
    g.emit((together((i, sum.is(0))), counting(i, length_of(&array), unbraced(add))));
    observe(g, "set", sum * 10000 + i);
}

fn unnamed_object(g: &mut Generator) {
    let storage =
        if g.uses(C::StaticStorage, 0.3) { Storage::External } else { Storage::Automatic };
    let initialiser = Initialised::new(g, storage.mode(), Scope::File);
    let (ty, literal) =
        (&initialiser.ty, compound_literal(&initialiser.ty, initialiser.list.clone()));
    if let Type::Array(element, _) = ty.plain() {
        // What a statement declares or labels can stand only once in a function.
        if !g.used.contains(&C::StatementExpression) {
            observe_size(g, "literal-size", literal.size());
        }
        let pointer = g.object(storage, pointer_to(&**element), literal);
        return initialiser.observe(g, &pointer);
    }
    let uses = [C::Plain, C::StructValue, C::Assignment, C::StructArgument, C::Struct];
    let object = match g.choose(&uses) {
        C::Struct if storage == Storage::Automatic || g.take(C::FoldedConstant) => {
            let outer = g.struct_of(vec![Member::new("first", Int), Member::new("m", ty)]);
            g.object(storage, outer, braces((1, literal))).member("m")
        }
        C::StructValue if storage == Storage::Automatic || g.take(C::FoldedConstant) => {
            g.object(storage, ty, literal)
        }
        C::Assignment => {
            let object = g.object(storage, ty, ());
            g.emit(object.set(literal));
            object
        }
        C::StructArgument => {
            let x = Expr::token("x", ty);
            let head = static_head(g, "f", Type::Void, &x);
            let function = define(g, &head, |g| initialiser.observe(g, &x));
            return g.emit(function.call(literal));
        }
        _ => g.object(storage, pointer_to(ty), literal.address()).target(),
    };
    initialiser.observe(g, &object);
}

/// An automatic object is initialised afresh each time its declaration is reached.
fn repeated(g: &mut Generator) {
    let round = Expr::token("round", Int);
    g.emit(round.is(0));
    let write = |g: &mut Generator| {
        let initialiser = Initialised::new(g, Mode::ARITHMETIC_CONSTANT, Scope::File);
        let (ty, list) = (&initialiser.ty, initialiser.list.clone());
        let object = match ty.plain() {
            Type::Array(element, _) if g.uses(C::CompoundLiteral, 0.4) => {
                g.variable(pointer_to(&**element), compound_literal(ty, list))
            }
            _ => g.object(Storage::Automatic, ty, list),
        };
        initialiser.observe(g, &object);
        for leaf in initialiser.leaves.iter().filter(|leaf| leaf.ty.scalar().is_some()) {
            g.emit(object.part(&leaf.path).set(1));
        }
    };
    let is_first = !round.postfix("++");
    if !g.uses(C::Goto, 0.3) {
        return nest(g, |body| do_while(body, is_first), write);
    }
    let again = g.local_name("again");
    g.emit((label(&again), Stmt::Empty));
    write(g);
    g.emit(if_then(is_first, goto(&again)));
}

fn flexible_member(g: &mut Generator) {
    let (head, is_text) = (g.arithmetic_type(), g.uses(C::StringInitialiser, 0.25));
    let element = if is_text { UnsignedChar.into() } else { g.object_type(3) };
    let rest = Member::new("rest", element.clone().array_of(Length::Unknown));
    let ty = g.struct_of(vec![Member::new("head", head), rest]);
    let ty = maybe_qualified(g, ty, 0.25);
    let storage = g.pick(&[Storage::External, Storage::StaticLocal]);
    let objects = g.list(1, 2, |g, _| {
        let array = element.clone().array(g.between(1, 3));
        let mut writer = Writer::new(&array, Mode::ARITHMETIC_CONSTANT);
        let rest = match is_text {
            true => {
                g.pick(&[string("abc").into(), braces(concatenated((string("ab"), string("c"))))])
            }
            false => writer.braced(g, &Part::whole(&array)),
        };
        let path = if g.uses(C::Designator, 0.3) { ".rest" } else { "" };
        let object = g.object(storage, &ty, braces((1, designated(path, rest))));
        let last = writer.written.iter().map(|position| position[0]).max();
        let mut leaves = writer.readable(Part::whole(&array));
        leaves.retain(|leaf| is_text || Some(leaf.position[0]) <= last);
        (object, leaves)
    });
    for (object, leaves) in objects {
        observe_size(g, "size", object.size());
        for Part { path, .. } in leaves {
            observe_leaf(g, &format!("rest{path}"), &object.member("rest").part(&path));
        }
    }
}

/// A constant initialiser for `ty`, after which each union holds its first member.
pub fn initialiser_of(g: &mut Generator, ty: &Type) -> Initialiser {
    in_order(g, &Part::whole(ty))
}

/// An object's name is in scope in its own initialiser, and in those of its neighbours.
fn self_reference(g: &mut Generator) {
    let (leaf, storage) =
        (g.leaf_type(), g.pick(&[Storage::Automatic, Storage::External, Storage::StaticLocal]));
    let own = Expr::token("self", qualified(Const, Type::Void).pointer());
    let ty = global_struct(g, "S", (Expr::token("m", &leaf), own, Expr::token("size", Int)));
    let (a, b) = (fresh(g, "a", &ty), fresh(g, "b", open_array(ty)));
    let value = leaf_value(g, &leaf, None, storage.mode());
    let (own, link) =
        (g.pick(&[a.address(), a.member("size").address(), a.address() + 1]), a.member("self"));
    let second = match storage == Storage::Automatic && g.uses(C::StructCopy, 0.5) {
        true => braces(&a),
        false => braces(braces((0, link.address()))),
    };
    let both = together((a.is(braces((value, &own, a.bare_size()))), b.is(second)));
    g.emit_in(storage.scope(), both.prefixed(storage.class()));
    observe_leaf(g, "member", &a.member("m"));
    observe_size(
        g,
        "is-own",
        link.with("==", own).with("&&", a.member("size").with("==", b.bare_size())),
    );
    observe(g, "is-neighbour", b.arrow("self").with("==", link.address()));
}

//! Random types, and the many ways to spell them.

use super::{Generator, Scope};
use crate::construct::Construct as C;
use crate::tree::Stmt;
use diffboard_ctypes::Scalar::{self, *};
use diffboard_ctypes::{Enum, Member, Qualifier, Record, RecordKind, Type};

impl Generator {
    pub fn integer_type(&mut self) -> Scalar {
        self.variant(&[
            (C::Plain, Int),
            (C::Plain, Int),
            (C::Plain, Int),
            (C::Unsigned, Unsigned),
            (C::Unsigned, Unsigned),
            (C::PlainChar, Char),
            (C::NarrowInteger, SignedChar),
            (C::NarrowInteger, UnsignedChar),
            (C::NarrowInteger, Short),
            (C::NarrowInteger, UnsignedShort),
            (C::Long, Long),
            (C::Long, UnsignedLong),
            (C::LongLong, LongLong),
            (C::LongLong, UnsignedLongLong),
            (C::Bool, Bool),
        ])
    }

    pub fn floating_type(&mut self) -> Scalar {
        let (double, float) = ((C::Plain, Double), (C::Float, Float));
        self.variant(&[double, double, float, float, (C::LongDouble, LongDouble)])
    }

    pub fn arithmetic_type(&mut self) -> Scalar {
        self.part(|g| if g.uses(C::Floating, 0.25) { g.floating_type() } else { g.integer_type() })
    }

    /// `scalar`, now and then under another of its names.
    pub fn spelled(&mut self, scalar: Scalar) -> Type {
        self.part(|g| {
            let ty = Type::from(scalar);
            if g.uses(C::SpecifierOrder, 0.08) {
                let mut words: Vec<&str> = scalar.name().split(' ').collect();
                if matches!(scalar, Short | Int | Long | LongLong) && g.chance(0.5) {
                    words.push("signed");
                }
                if scalar.is_integer() && scalar >= Short && scalar != Int && g.chance(0.7) {
                    words.push("int");
                }
                let turn = g.below(words.len());
                words.rotate_left(turn);
                return ty.typedef(words.join(" "));
            }
            g.aliased(ty, 0.08)
        })
    }

    /// `ty`, with `probability` behind a typedef or a `typeof`.
    pub fn aliased(&mut self, ty: Type, probability: f64) -> Type {
        match self.sometimes(probability, &[C::Typedef, C::Typedef, C::Typedef, C::Typeof]) {
            C::Typedef => {
                let name = self.name("T");
                self.defined(ty.typedef(name))
            }
            C::Typeof => {
                let keyword = self.pick(&["__typeof__", "typeof", "__typeof"]);
                let operand = match self.chance(0.5) {
                    true => format!("*({})0", ty.clone().pointer()),
                    false => ty.to_string(),
                };
                ty.typedef(format!("{keyword}({operand})"))
            }
            _ => ty,
        }
    }

    /// A part that draws only types, and defines their tags and typedefs in `scope`.
    #[track_caller]
    pub fn with_types_in(&mut self, scope: Scope, draw: impl FnOnce(&mut Self) -> Type) -> Type {
        let outer = std::mem::replace(&mut self.type_scope, scope);
        let ty = self.part(draw);
        self.type_scope = outer;
        ty
    }

    /// Writes the definition of a tagged type or a typedef.
    pub fn defined(&mut self, ty: Type) -> Type {
        self.emit_in(self.type_scope, Stmt::Definition(ty.clone()));
        ty
    }

    /// Defines a struct or a union, under a tag or a typedef.
    pub fn record(&mut self, mut record: Record) -> Type {
        if self.uses(C::Typedef, 0.15) {
            let name = self.name("T");
            return self.defined(Type::from(record).typedef(name));
        }
        record.tag = Some(self.name("S"));
        self.defined(record.into())
    }

    pub fn struct_of(&mut self, members: Vec<Member>) -> Type {
        self.record(Record::new(RecordKind::Struct, None, members))
    }

    /// A struct of a few numbers, often of one type. Calling conventions tell these apart by their
    /// size, and by which words hold only reals.
    pub fn small_struct(&mut self) -> Type {
        let number = |g: &mut Self| match g.uses(C::Floating, 0.5) {
            true => g.variant(&[(C::Plain, Double), (C::Float, Float), (C::Float, Float)]),
            false => g.variant(&[
                (C::Plain, Int),
                (C::NarrowInteger, SignedChar),
                (C::NarrowInteger, Short),
                (C::LongLong, LongLong),
            ]),
        };
        let usual = self.part(number);
        let count = self.pick(&[1, 2, 3, 3, 3, 4, 5]);
        let members = match self.uses(C::Array, 0.15) {
            true => vec![Member::new("m", Type::from(usual).array(count))],
            false => self.list(count, count, |g, index| {
                Member::new(format!("m{index}"), if g.chance(0.25) { number(g) } else { usual })
            }),
        };
        self.take(C::Struct);
        self.struct_of(members)
    }

    /// A number, an enum, or a pointer to text, to an `int` or to a function.
    pub fn leaf_type(&mut self) -> Type {
        match self.sometimes(0.25, &[C::StringPointer, C::Pointer, C::FunctionPointer, C::Enum]) {
            C::StringPointer => Type::from(Char).qualified(Qualifier::Const).pointer(),
            C::Pointer => Type::from(Int).pointer(),
            C::FunctionPointer => {
                let function = Type::function(Int.into(), vec![Int.into()]);
                self.aliased(function.pointer(), 0.3)
            }
            C::Enum => {
                let last = self.pick(&[None, Some(200), Some(-3)]);
                let constants = vec![(self.name("E"), None), (self.name("E"), last)];
                let tag = self.name("N");
                self.defined(Enum { tag, constants }.into())
            }
            _ => {
                let scalar = self.arithmetic_type();
                self.spelled(scalar)
            }
        }
    }

    /// Any complete object type with at most `room` leaves.
    pub fn object_type(&mut self, room: usize) -> Type {
        self.part(|g| {
            let probability = if room < 2 { 0.0 } else { 0.5 };
            match g.sometimes(probability, &[C::Array, C::Array, C::Struct, C::Struct, C::Union]) {
                _ if room < 2 => g.leaf_type(),
                C::Array => g.array_type(room),
                C::Struct => g.record_type(RecordKind::Struct, room),
                C::Union => g.record_type(RecordKind::Union, room),
                _ => g.leaf_type(),
            }
        })
    }

    pub fn array_type(&mut self, room: usize) -> Type {
        if self.uses(C::CharacterArray, 0.15) {
            return Type::from(self.pick(&[Char, Char, UnsignedChar])).array(self.between(2, 5));
        }
        let length = self.between(1, room.clamp(2, 4));
        let element = match room / length >= 2 && self.uses(C::MultidimensionalArray, 0.25) {
            true => self.part(|g| g.array_type(room / length)),
            false => self.object_type(room / length),
        };
        self.aliased(element.array(length), 0.1)
    }

    pub fn record_type(&mut self, kind: RecordKind, room: usize) -> Type {
        let record = self.untagged_record(kind, room, "m");
        self.record(record)
    }

    /// Its members are named `prefix` and a number, so different records share names.
    fn untagged_record(&mut self, kind: RecordKind, room: usize, prefix: &str) -> Record {
        let member_room = room / 2;
        let members = self.list(1, room.clamp(2, 4), |g, index| {
            let name = format!("{prefix}{index}");
            let kinds = [C::BitField, C::BitField, C::UnnamedBitField, C::AnonymousMember];
            match g.sometimes(0.25, &kinds) {
                C::BitField => Member { name: Some(name), ..g.bit_field() },
                C::UnnamedBitField if index > 0 => {
                    Member::unnamed(Int).with_width(g.pick(&[3, 0, 9]))
                }
                C::AnonymousMember if member_room > 0 => {
                    let kind =
                        g.variant(&[(C::Plain, RecordKind::Struct), (C::Union, RecordKind::Union)]);
                    Member::unnamed(g.untagged_record(kind, member_room, &name))
                }
                _ => Member::new(name, g.object_type(member_room)),
            }
        });
        Record::new(kind, None, members)
    }

    /// A named bit-field. It may be wider than an `int`, and then compilers do not agree on the
    /// type that it has in arithmetic.
    pub fn bit_field(&mut self) -> Member {
        let scalar = self.variant(&[
            (C::Plain, Unsigned),
            (C::Plain, Unsigned),
            (C::SignedBitField, Int),
            (C::SignedBitField, Int),
            (C::Bool, Bool),
            (C::NarrowBitField, UnsignedChar),
            (C::NarrowBitField, Short),
            (C::WideBitField, LongLong),
            (C::WideBitField, UnsignedLongLong),
        ]);
        let bits = scalar.bits() as usize;
        let width = match self.chance(0.25) {
            true => self.pick(&[bits, 1, bits - 1, 8, 16, 32, 33]).clamp(1, bits),
            false => self.between(1, bits),
        };
        Member::new(self.local_name("m"), scalar).with_width(width as u32)
    }
}

//! Numbers that can be assigned to, somewhere inside a new object.

use super::*;

pub struct Slot {
    pub lvalue: Expr,
    /// The object that holds it, and the path from there.
    root: Expr,
    path: String,
    pub scalar: Scalar,
    /// A bit-field's width.
    pub width: Option<u32>,
    /// The members beside it, which nothing should change.
    pub neighbours: Vec<Expr>,
}

impl Slot {
    /// A slot for a `scalar`, unless it is a bit-field: that has a type of its own.
    pub fn new(g: &mut Generator, scalar: Scalar, is_bit_field: bool) -> Self {
        let field = (is_bit_field && scalar.is_integer()).then(|| g.bit_field());
        let scalar = field.as_ref().and_then(|member| member.ty.scalar()).unwrap_or(scalar);
        let width = field.and_then(|member| member.width);
        let mut ty = if width.is_some() { scalar.into() } else { g.spelled(scalar) };
        if g.uses(C::Volatile, 0.06) {
            ty = ty.qualified(Volatile);
        }

        let (mut path, mut beside) = (String::new(), Vec::new());
        if width.is_some() || g.uses(C::Struct, 0.2) {
            let mut before = Member::new("before", UnsignedChar);
            let mut after = Member::new("after", UnsignedChar);
            if width.is_some() && g.chance(0.8) {
                before = Member::new("before", Unsigned).with_width(g.pick(&[3, 8, 13]));
                after = Member::new("after", Unsigned).with_width(3);
            }
            let members = vec![before, Member { width, ..Member::new("it", ty) }, after];
            let mut record = Record::new(RecordKind::Struct, None, members);
            record.attributes.packed = g.uses(C::Packed, 0.12);
            (ty, path, beside) = (g.record(record), ".it".into(), vec![".before", ".after"]);
        }
        let mut outer = String::new();
        g.list(0, 2, |g, _| match g.choose(&[C::Plain, C::Plain, C::Array, C::Array, C::Union]) {
            C::Array => {
                let length = g.between(1, 3);
                outer.insert_str(0, &format!("[{}]", g.below(length)));
                ty = ty.clone().array(length);
            }
            C::Union => {
                let members = vec![Member::new("other", Int), Member::new("u", ty.clone())];
                outer.insert_str(0, ".u");
                ty = g.record(Record::new(RecordKind::Union, None, members));
            }
            _ => {}
        });

        let object = any_object(g, ty, ());
        let neighbours = Vec::from_iter(beside.iter().map(|it| object.part(&outer).part(it)));
        if let [before, after] = &neighbours[..] {
            g.emit(before.set(5).then(after.set(6)));
        }
        let (root, path) = (maybe_indirect(g, object), outer + &path);
        let steps = maybe_variable_subscripts(g, &path);
        Self { lvalue: follow(g, root.clone(), steps), root, path, scalar, width, neighbours }
    }

    /// A slot of any arithmetic type, or with `chance` a bit-field.
    pub fn any(g: &mut Generator, chance: f64) -> Self {
        let scalar = g.arithmetic_type();
        let is_bit_field = scalar.is_integer() && g.uses(C::BitField, chance);
        Self::new(g, scalar, is_bit_field)
    }

    /// The same lvalue, with subscripts whose evaluations are counted.
    pub fn counted(&self, g: &mut Generator, counter: &Counter) -> Expr {
        let start = match self.path.contains('[') {
            true => self.root.clone(),
            false => self.root.address().at(counter.tick(0)),
        };
        follow(g, start, with_subscripts(&self.path, |index| counter.tick(index)))
    }

    /// Assigns a random value, and gives the expression that then reads it.
    pub fn set(&self, g: &mut Generator) -> Expr {
        let value = literal(g, self.scalar, self.width);
        g.emit(self.lvalue.set(&value));
        let read = holding(&self.lvalue, self.scalar, &value);
        match self.width {
            Some(_) if self.is_wide_bit_field() => read.cast(self.scalar).within(read.range),
            Some(..32) => Expr { ty: Int.into(), is_bit_field: true, ..read },
            width => Expr { is_bit_field: width.is_some(), ..read },
        }
    }

    /// The values that it can hold.
    pub fn range(&self) -> Range {
        self.width.map_or(Range::of(self.scalar), |width| Range::of_bits(self.scalar, width))
    }

    /// Whether the result of storing `number` is defined. An integer may be cut to fit.
    pub fn takes(&self, g: &mut Generator, number: &Expr) -> bool {
        let is_cut = number.is_integer() && self.scalar.is_integer();
        self.scalar == Bool
            || self.range().contains(number.range)
                && (self.scalar.is_integer() || g.take(C::Rounding))
            || is_cut && (self.scalar.is_unsigned() || g.take(C::Wrapping))
    }

    /// `number`, narrowed if the slot does not take it.
    pub fn storable(&self, g: &mut Generator, number: Expr) -> Expr {
        if self.takes(g, &number) { number } else { g.storable(number, self.scalar, self.range()) }
    }

    /// Whether compilers disagree on the type that it has in arithmetic.
    pub fn is_wide_bit_field(&self) -> bool {
        self.scalar.bits() > 32 && self.width.is_some()
    }

    pub fn show(&self, g: &mut Generator) {
        observe(g, "stored", &self.lvalue);
    }
}

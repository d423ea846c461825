//! What a program prints: each line is a name and a value.

use super::effects::{Region, Use};
use super::places::{Place, is_const};
use super::{Generator, SUFFIX, Scope, Storage};
use crate::construct::Construct as C;
use crate::tree::{Expr, Initialiser, Nodes, Stmt, block, call, for_loop, real_type, string};
use diffboard_ctypes::{Length, Scalar, Type};

/// How many statements a printed line counts as, so that a program prints few.
const PRINT_WORK: usize = 60;
/// Nothing prints where one call comes more often than this.
const PRINT_TRIPS: usize = 9;

/// The most elements of one array that are printed.
const MAX_ELEMENTS: usize = 33;

impl Generator {
    /// Whether output here has a certain order, and is not too much.
    pub fn may_print(&self) -> bool {
        self.may((Region::Output, Use::Write)) && self.frame.trips <= PRINT_TRIPS
    }

    pub(super) fn claim_output(&mut self) {
        self.frame.effects.past.push((Region::Output, Use::Write));
        self.frame.work += self.frame.trips * PRINT_WORK;
    }

    /// Prints arguments after a name and a `printf` conversion.
    pub fn print(&mut self, name: &str, conversion: &str, argument: impl Nodes<Expr>) {
        let format = string(&format!("{} {conversion}\\n", name.replace(SUFFIX, "")));
        self.emit(call("printf", Scalar::Int, (format, argument)));
        self.claim_output();
    }

    /// Prints a number as a `long long`, or a real as the bits of a `double`, so that the libc's
    /// rounding plays no part.
    pub fn show(&mut self, name: &str, number: Expr) {
        match real_type(&number.ty).is_none_or(Scalar::is_integer) {
            true => self.print(name, "%lld", number.cast(Scalar::LongLong)),
            false => self.print(name, "0x%llx", bits_of(number)),
        }
    }

    /// Prints a number in its own type.
    pub fn show_number(&mut self, name: &str, number: &Expr) {
        self.show_element(name, &[], number.clone());
    }

    /// Prints a number after a name in which the values of `subscripts` stand for their names.
    fn show_element(&mut self, name: &str, subscripts: &[Expr], mut number: Expr) {
        let conversion = match number.scalar().promoted() {
            Scalar::Int => "%d",
            Scalar::Unsigned => "%u",
            Scalar::Long => "%ld",
            Scalar::UnsignedLong => "%lu",
            Scalar::LongLong => "%lld",
            Scalar::UnsignedLongLong => "%llu",
            _ => {
                number = bits_of(number);
                "0x%llx"
            }
        };
        let name = subscripts
            .iter()
            .fold(name.into(), |name: String, it| name.replace(&format!("[{it}]"), "[%d]"));
        self.print(&name, conversion, (subscripts, number));
    }

    /// Evaluates `value` as a statement, and prints it if it can.
    pub fn keep(&mut self, value: Expr) {
        let name = self.local_name("value");
        self.keep_as(&name, value);
    }

    pub(super) fn keep_as(&mut self, name: &str, value: Expr) {
        match real_type(&value.ty) {
            _ if value.ty == Type::Void || self.options.is_silent => self.emit(value),
            Some(_) => self.show_number(name, &value),
            None => {
                let items = self.block(|g| {
                    let variable = g.new_variable(Storage::Automatic, &value.ty, true);
                    let result =
                        g.introduce(Storage::Automatic, variable, Some(Initialiser::Value(value)));
                    g.checkpoint(&result);
                });
                self.emit_all(items);
            }
        }
    }

    /// Prints every number in a variable that [`Generator::declare`] gave.
    pub fn checkpoint(&mut self, variable: &Expr) {
        let name = variable.to_string();
        if let Some(place) = self.variable_mut(&name).map(|it| Place::of(it)) {
            self.show_place(place, &[]);
        }
    }

    /// Prints each variable of a scope that can have changed.
    pub fn checkpoints(&mut self, scope: Scope) {
        let block = if scope == Scope::File {
            &self.file
        } else {
            self.frame.blocks.last().unwrap_or(&self.file)
        };
        let variables = block.variables.clone();
        self.part(|g| {
            for variable in variables {
                if variable.depth > 0 || !is_const(&variable.ty) {
                    g.optional(variable.key, |g| g.show_place(Place::of(&variable), &[]));
                }
            }
        });
    }

    fn show_place(&mut self, place: Place, subscripts: &[Expr]) {
        let ty = place.expr.ty.clone();
        self.frame.effects.past.push(place.read());
        match ty.plain() {
            Type::Array(_, Length::Fixed(length)) if self.uses(C::Loop, 1.0) => {
                let index = Expr::token(self.local_name("i"), Scalar::Int);
                let is_declared_inside = self.take(C::ForDeclaration);
                let stride = length.div_ceil(MAX_ELEMENTS);
                let (trips, subscripts) =
                    (self.frame.trips, [subscripts, std::slice::from_ref(&index)].concat());
                self.frame.trips *= length / stride;
                let body =
                    self.block(|g| g.show_place(g.element(place, index.clone()), &subscripts));
                self.frame.trips = trips;
                let step = if stride == 1 { index.postfix("++") } else { index.with("+=", stride) };
                let each = |start: Stmt| for_loop(start, index.with("<", *length), step, body);
                self.emit(match is_declared_inside {
                    true => each(index.is(0).into()),
                    false => block((index.declared(), each(index.set(0).into()))),
                });
            }
            Type::Array(_, Length::Fixed(length)) => {
                let index = Expr::int(self.below(*length) as i128);
                self.show_place(self.element(place, index), subscripts);
            }
            Type::Record(record) => {
                for (index, member) in self.members(&place, record).into_iter().enumerate() {
                    self.keyed(index as u32, |g| {
                        g.chance(1.0).then(|| g.show_place(member, subscripts))
                    });
                }
            }
            Type::Pointer(target) if target.scalar().is_some() => {
                self.show_place(self.target(place, None), subscripts)
            }
            _ if real_type(&ty).is_some() => {
                self.show_element(&place.expr.to_string(), subscripts, place.loaded())
            }
            _ => {}
        }
    }
}

pub(super) fn bits_of(real: Expr) -> Expr {
    call("bits_of", Scalar::UnsignedLongLong, real)
}

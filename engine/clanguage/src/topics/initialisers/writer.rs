//! Writes a braced initialiser. A cursor follows the standard's "current object", so that
//! designators, elided braces and overriding can be mixed freely.

use super::part::{Part, is_union};
use crate::topics::shared::*;
use std::collections::BTreeMap;

/// The prefix of the strings that can initialise an array, and its length.
fn string_room(g: &mut Generator, ty: &Type) -> Option<(&'static str, usize)> {
    let Type::Array(element, Length::Fixed(length)) = ty.plain() else { return None };
    let prefix = match element.scalar()? {
        Char | SignedChar | UnsignedChar => "",
        UnsignedShort if g.uses(C::UnicodeLiteral, 0.6) => "u",
        Unsigned if g.uses(C::UnicodeLiteral, 0.4) => "U",
        _ => return None,
    };
    g.uses(C::StringInitialiser, 0.6).then_some((prefix, *length))
}

/// Writes one initialiser, and learns which leaves may be read afterwards.
pub struct Writer {
    whole: Part,
    mode: Mode,
    /// Each list takes one of these as the chance that an item has a designator.
    pub designator_chances: &'static [f64],
    /// The member that each initialised union holds, by the union's position.
    held: BTreeMap<Vec<usize>, usize>,
    /// The parts that have been given a value.
    pub written: Vec<Vec<usize>>,
    /// The arrays that were set from a string, or in a range.
    filled: Vec<Vec<usize>>,
    /// The parts that were set from a struct value. Compilers disagree on overriding inside them.
    copied: Vec<Vec<usize>>,
    /// gcc 12 puts a string in the wrong row if the list goes on to it from a nested designator.
    allows_string: bool,
}

impl Writer {
    pub fn new(ty: &Type, mode: Mode) -> Self {
        let (held, written, filled, copied) = Default::default();
        Self {
            whole: Part::whole(ty),
            mode,
            designator_chances: &[0.0, 0.0, 0.4, 0.9],
            held,
            written,
            filled,
            copied,
            allows_string: true,
        }
    }

    pub fn braced(&mut self, g: &mut Generator, object: &Part) -> Initialiser {
        self.record_write(object);
        let children = object.children();
        if children.is_empty() {
            return braces(leaf_value(g, &object.ty, object.width, self.mode));
        }
        match g.sometimes(0.06, &[C::ZeroInitialiser, C::EmptyInitialiser]) {
            C::ZeroInitialiser => return braces(0),
            C::EmptyInitialiser => return braces(()),
            _ => {}
        }
        let designator_chance = g.pick(self.designator_chances);
        let least = if g.chance(0.4) { children.len() } else { 1 };
        let (mut next, mut has_nested_designator) = (Some(children[0].clone()), false);
        let items = g.list(least, children.len() + 2, |g, _| {
            let (designation, mut target, may_continue) =
                match g.uses(C::Designator, designator_chance) {
                    true => self.designation(g, object)?,
                    false => (Vec::new(), next.clone()?, true),
                };
            let follows_nested_designator = designation.is_empty() && has_nested_designator;
            if follows_nested_designator && !g.take(C::DesignatorSequence) {
                return None;
            }
            self.allows_string = !follows_nested_designator;
            has_nested_designator |=
                !designation.is_empty() && target.position.len() > object.position.len() + 1;
            let (mode, has_range) = (self.mode, has_range(&designation));
            // clang cannot compile a range whose value has side effects.
            if has_range {
                self.mode = Mode::ARITHMETIC_CONSTANT;
            }
            let value = self.value(g, &mut target, may_continue);
            self.mode = mode;
            let value = value?;
            self.filled.extend(has_range.then(|| object.position.clone()));
            next = object.after(&target).filter(|_| may_continue);
            Some(value.designated(designation))
        });
        let items = if items.iter().any(Option::is_some) { items.nodes() } else { 0.nodes() };
        Initialiser::List { items, has_trailing_comma: g.uses(C::TrailingComma, 0.1) }
    }

    /// A designation inside `object`, the part that it names, and whether the list may go on from
    /// there without another designation.
    fn designation(
        &mut self,
        g: &mut Generator,
        object: &Part,
    ) -> Option<(Vec<Designator>, Part, bool)> {
        let (mut target, mut steps, mut has_inner_range) = (object.clone(), Vec::new(), false);
        let mut ends_in_range = false;
        loop {
            let parent = target;
            target = g.pick(&parent.children());
            has_inner_range |= ends_in_range;
            if parent.ty.record().is_some() {
                steps.extend(Designator::path(&target.path[parent.path.len()..]));
            } else {
                let last = target.position[parent.position.len()];
                let has_union = target.ty.contains(&is_union);
                ends_in_range = last > 0 && !has_union && g.uses(C::RangeDesignator, 0.5);
                steps.push(match ends_in_range {
                    true => Designator::Range(int(g.below(last)), int(last)),
                    false => Designator::Index(int(g.planted(last, last.saturating_sub(1)))),
                });
            }
            let can_descend = !target.children().is_empty();
            if !(target.is_anonymous || can_descend && g.uses(C::NestedDesignator, 0.7)) {
                break;
            }
        }
        if has_range(&steps) && !self.copied.is_empty() {
            return None;
        }
        if let [Designator::Member(name)] = &steps[..]
            && g.uses(C::ColonDesignator, 0.03)
        {
            steps = vec![Designator::Colon(name.clone())];
        }
        let is_simple_range = !ends_in_range || target.children().is_empty();
        Some((steps, target, !has_inner_range && is_simple_range))
    }

    /// A value for `target`, which moves to its first leaf if the braces are elided.
    fn value(
        &mut self,
        g: &mut Generator,
        target: &mut Part,
        may_elide: bool,
    ) -> Option<Initialiser> {
        let mut is_elided = false;
        loop {
            let overlaps = |it: &Vec<usize>| it.iter().zip(&target.position).all(|(a, b)| a == b);
            let is_inside = |it: &Vec<usize>| it.starts_with(&target.position);
            if self.copied.iter().any(overlaps) {
                return None;
            }
            let is_override = self.written.iter().any(is_inside);
            if (is_override || self.is_hidden(target)) && !g.take(C::Overriding) {
                return None;
            }
            let Some(first) = target.children().into_iter().next() else {
                if !is_elided && g.uses(C::BracedScalar, 0.03) {
                    return Some(self.braced(g, target));
                }
                self.record_write(target);
                return Some(self.leaf(g, target).into());
            };
            if self.allows_string
                && let Some((prefix, room)) = string_room(g, &target.ty)
            {
                self.record_write(target);
                self.filled.push(target.position.clone());
                let string = fitting_string(g, prefix, room);
                let has_braces = !is_elided && g.uses(C::BracedScalar, 0.15);
                return Some(if has_braces { braces(string) } else { string.into() });
            }
            let can_copy = self.mode == Mode::RUN_TIME && may_elide && !target.is_anonymous;
            if can_copy && target.ty.record().is_some() && g.uses(C::CopyInitialiser, 0.15) {
                self.record_write(target);
                self.copied.push(target.position.clone());
                if g.uses(C::CompoundLiteral, 0.4) {
                    return Some(
                        compound_literal(&target.ty, in_order(g, &Part::whole(&target.ty))).into(),
                    );
                }
                return Some(value_for(g, &target.ty).into());
            }
            // Compilers disagree on what elided braces keep of an earlier value.
            if !is_elided && (is_override || !may_elide || !g.uses(C::BraceElision, 0.2)) {
                return Some(g.part(|g| self.braced(g, target)));
            }
            (*target, is_elided) = (first, true);
        }
    }

    /// Whether a string, a range or another member of a union has given `target` a value.
    fn is_hidden(&self, target: &Part) -> bool {
        let is_in_union = |it: &Vec<usize>| {
            let depth = it.iter().zip(&target.position).take_while(|(a, b)| a == b).count();
            depth < it.len() && is_union(&self.whole.descend(&it[..depth])[depth].ty)
        };
        self.filled.iter().any(|it| target.position.starts_with(it))
            || self.written.iter().any(is_in_union)
    }

    fn leaf(&self, g: &mut Generator, target: &Part) -> Expr {
        let is_character = target.ty.scalar().is_some_and(|it| it.bits() == 8);
        let is_subscript = is_character && g.uses(C::StringSubscript, 0.15);
        // gcc folds it in a static initialiser, unless that is a compound literal.
        let folds =
            |g: &mut Generator| !g.used.contains(&C::CompoundLiteral) && g.take(C::FoldedConstant);
        match is_subscript && (self.mode == Mode::RUN_TIME || folds(g)) {
            true => string("wxyz").at(g.below(4)),
            false => match leaf_value(g, &target.ty, target.width, self.mode) {
                text if !self.allows_string && text.to_string().starts_with('"') => {
                    text.cast(pointer_to(Char))
                }
                value => value,
            },
        }
    }

    /// Notes that `target` is set as a whole, and that each union around it now holds it.
    fn record_write(&mut self, target: &Part) {
        self.held.retain(|union, _| !union.starts_with(&target.position));
        for (part, index) in self.whole.descend(&target.position).iter().zip(&target.position) {
            if is_union(&part.ty) && self.held.get(&part.position).unwrap_or(&0) != index {
                self.held.retain(|union, _| !union.starts_with(&part.position));
                self.held.insert(part.position.clone(), *index);
            }
        }
        if !target.position.is_empty() {
            self.written.push(target.position.clone());
        }
    }

    pub fn readable(&self, part: Part) -> Vec<Part> {
        let mut children = part.children();
        if children.is_empty() {
            return vec![part];
        }
        if is_union(&part.ty) {
            children = vec![children.swap_remove(*self.held.get(&part.position).unwrap_or(&0))];
        }
        children.into_iter().flat_map(|child| self.readable(child)).collect()
    }
}

fn has_range(designation: &[Designator]) -> bool {
    designation.iter().any(|it| matches!(it, Designator::Range(..)))
}

/// A fully braced initialiser without designators.
pub fn in_order(g: &mut Generator, part: &Part) -> Initialiser {
    let mut children = part.children();
    if children.is_empty() {
        return leaf_value(g, &part.ty, part.width, Mode::ARITHMETIC_CONSTANT).into();
    }
    if is_union(&part.ty) {
        children.truncate(1);
    }
    braces(Vec::from_iter(children.iter().map(|it| in_order(g, it))))
}

/// A string with `prefix` that fits `room` characters, perhaps without its terminator.
pub fn fitting_string(g: &mut Generator, prefix: &str, room: usize) -> Expr {
    let length = g.below(room + 1);
    let high = if g.take(C::PlainChar) { "\\377" } else { "t" };
    let characters = ["p", "q", "\\0", "s", high, "u", "v", "w"];
    prefixed_string(prefix, &characters[..length.min(8)].concat())
}

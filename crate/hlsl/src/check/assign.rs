//! Assignments, and what can be assigned.

use super::bit_field::Bits;
use super::choice::Choice;
use super::{Checker, Value};
use crate::types::{Kind, Ty};
use shaderscope_ir::Span;
use shaderscope_tree::{BinaryOperator, ExpressionKind, Storage};

/// What HLSL can assign to, though it is no place in the tree. Its expression only reads it.
#[derive(Clone)]
pub enum Indirect {
    /// Numbers that lie apart, such as a swizzle of a matrix that spans several rows.
    Cells(Vec<Value>),
    Texel {
        image: Value,
        coordinate: Value,
    },
    /// A bit field, after its word.
    Bits(Value, Bits),
    /// Some lanes of another of these.
    Lanes(Value, Vec<u8>),
    /// One of several places.
    Chosen(Choice),
    /// The result of an assignment to this place. As in C++, it is that place.
    Assigned(Value),
}

impl Checker<'_> {
    pub(super) fn note_lanes(&mut self, part: Value, whole: Value, lanes: &[u8]) {
        let indirect = match self.indirect.get(&whole.id) {
            _ if has_repeats(lanes) => return,
            Some(Indirect::Cells(cells)) => {
                Indirect::Cells(lanes.iter().map(|&lane| cells[usize::from(lane)]).collect())
            }
            Some(_) => Indirect::Lanes(whole, lanes.to_vec()),
            None => return,
        };
        self.indirect.insert(part.id, indirect);
    }

    /// Lets the result of an assignment be assigned in its turn, and gives it back.
    pub(super) fn note_assigned(&mut self, result: Value, mut target: Value) -> Value {
        if let Some(&Indirect::Assigned(place)) = self.indirect.get(&target.id) {
            target = place;
        }
        if !matches!(result.ty, Ty::Void | Ty::Error) && !self.has_effects(target) {
            self.indirect.insert(result.id, Indirect::Assigned(target));
        }
        result
    }

    /// Where the variable lives that `place` is a part of.
    pub(super) fn storage_of(&self, place: Value) -> Option<Storage> {
        match self.tree[self.tree.path(place.id).last()?].kind {
            ExpressionKind::Variable(id) => Some(self.tree[id].storage),
            ExpressionKind::Dereference(pointer) => {
                Some(self.tree.types.as_pointer(self.tree[pointer].ty)?.storage)
            }
            _ => None,
        }
    }

    pub(super) fn read_only_reason(&self, place: Value) -> Option<String> {
        match self.indirect.get(&place.id) {
            Some(Indirect::Texel { .. } | Indirect::Assigned(_)) => return None,
            Some(Indirect::Chosen(choice)) => {
                return choice
                    .options
                    .iter()
                    .find_map(|&option| self.read_only_reason(option));
            }
            Some(Indirect::Cells(cells)) => return self.read_only_reason(cells[0]),
            Some(&Indirect::Bits(whole, _) | &Indirect::Lanes(whole, _)) => {
                return self.read_only_reason(whole);
            }
            None => {}
        }
        for part in self.tree.path(place.id) {
            match self.tree[part].kind {
                ExpressionKind::Swizzle(_, ref lanes) if has_repeats(lanes) => {
                    return Some("the swizzle has a component twice".into());
                }
                ExpressionKind::Variable(id) => {
                    let variable = &self.tree[id];
                    let name = self.text(variable.name);
                    return match variable.storage {
                        Storage::Uniform => {
                            Some("a global is a uniform unless it is `static`".into())
                        }
                        _ if variable.attributes.memory.is_read_only => {
                            Some(format!("`{name}` can only be read"))
                        }
                        _ if variable.attributes.is_constant => {
                            Some(format!("`{name}` is `const`"))
                        }
                        _ => None,
                    };
                }
                ExpressionKind::Dereference(pointer) => {
                    let can_write = self
                        .tree
                        .types
                        .as_pointer(self.tree[pointer].ty)
                        .is_some_and(|pointer| pointer.can_write);
                    return if can_write {
                        None
                    } else {
                        Some("the buffer can only be read".into())
                    };
                }
                _ => {}
            }
        }
        Some("it is not a variable".into())
    }

    pub(super) fn check_writable(&mut self, place: Value) -> bool {
        if place.ty == Ty::Error {
            return false;
        } else if self.types.has_objects(place.ty) {
            self.unsupported(
                place.span,
                "changing a resource, other than by an assignment that is a whole statement",
            );
            return false;
        }
        let Some(reason) = self.read_only_reason(place) else {
            return true;
        };
        if matches!(
            self.tree[place.id].kind,
            ExpressionKind::Assign {
                gives_old: false,
                ..
            }
        ) {
            self.unsupported(
                place.span,
                "assigning to the result of an assignment whose target has side effects",
            );
        } else if self
            .tree
            .path(place.id)
            .any(|part| part != place.id && self.indirect.contains_key(&part))
        {
            self.unsupported(
                place.span,
                "assigning to this part of a texel, of a matrix swizzle or of an assignment",
            );
        } else {
            self.report
                .error(place.span, format!("this cannot be assigned: {reason}"));
        }
        false
    }

    /// The same target, fit to be both read and written. It may hold values.
    pub(super) fn stabilize(&mut self, target: Value) -> Value {
        if let Some(&Indirect::Assigned(place)) = self.indirect.get(&target.id) {
            self.hold(target);
            place
        } else if !self.indirect.contains_key(&target.id) {
            self.pin(target)
        } else if self.has_effects(target) {
            self.unsupported(
                target.span,
                "side effects in an index on the way to what is changed here",
            )
        } else {
            target
        }
    }

    pub(super) fn assign(
        &mut self,
        operator: Option<BinaryOperator>,
        target: Value,
        value: Value,
        span: Span,
    ) -> Value {
        if self.types.has_objects(target.ty)
            && operator.is_none()
            && self.body.statement == Some(span)
        {
            let value = self.convert(value, target.ty);
            return self.assign_resource(target, value, true, span);
        } else if !self.check_writable(target) || value.ty == Ty::Error {
            return self.poison(span);
        }
        match operator {
            None => self.store(target, value, span),
            Some(operator) if matches!(target.ty, Ty::Record(_)) => {
                let symbol = operator.text();
                let message = format!("a struct has no `{symbol}=`: write `a = a {symbol} b`");
                self.fail(span, message)
            }
            Some(operator) => self.update(operator, target, value, false, span),
        }
    }

    pub(super) fn step(
        &mut self,
        operator: BinaryOperator,
        target: Value,
        gives_old: bool,
        span: Span,
    ) -> Value {
        if !self.check_writable(target) {
            return self.poison(span);
        } else if target
            .ty
            .numeric()
            .is_none_or(|numeric| numeric.kind == Kind::Bool)
        {
            return self.fail(
                span,
                format!(
                    "`{}` cannot be counted up or down",
                    self.types.name(target.ty)
                ),
            );
        }
        let one = self.integer(Kind::LiteralInt, 1, span);
        self.update(operator, target, one, gives_old, span)
    }

    fn update(
        &mut self,
        operator: BinaryOperator,
        target: Value,
        value: Value,
        gives_old: bool,
        span: Span,
    ) -> Value {
        if let (Some(left), Some(right)) = (target.ty.numeric(), value.ty.numeric())
            && matches!(
                operator,
                BinaryOperator::Add
                    | BinaryOperator::Subtract
                    | BinaryOperator::Multiply
                    | BinaryOperator::Divide
            )
            && left.kind != Kind::Bool
            && left.kind.common(right.kind) == left.kind
            && !left.form.is_grid()
            && !self.indirect.contains_key(&target.id)
        {
            let value = self.convert(value, target.ty);
            let kind = ExpressionKind::Assign {
                operator: Some(operator),
                target: target.id,
                value: value.id,
                gives_old,
            };
            return self.add(kind, target.ty, span);
        }
        self.holding(|checker| {
            let value = checker.hold(value);
            let target = checker.stabilize(target);
            let old = checker.hold(target);
            let new = checker.binary(operator, old, value, span);
            let stored = checker.store(target, new, span);
            if gives_old {
                checker.sequence(&[stored, old], span)
            } else {
                stored
            }
        })
    }

    /// Converts `value` and stores it in `target`, which can be written.
    pub(super) fn store(&mut self, target: Value, value: Value, span: Span) -> Value {
        let value = self.convert(value, target.ty);
        let Some(indirect) = self.indirect.get(&target.id).cloned() else {
            let kind = ExpressionKind::Assign {
                operator: None,
                target: target.id,
                value: value.id,
                gives_old: false,
            };
            return self.add(kind, target.ty, span);
        };
        self.holding(|checker| {
            let value = checker.hold(value);
            // A texel is written in one step, so its coordinate is computed once.
            let is_texel = matches!(indirect, Indirect::Texel { .. });
            if value.ty == Ty::Error || (!is_texel && checker.stabilize(target).ty == Ty::Error) {
                return checker.poison(span);
            }
            let mut steps = Vec::new();
            match indirect {
                Indirect::Texel { image, coordinate } => {
                    steps.push(checker.write_texel(image, coordinate, value, span))
                }
                Indirect::Cells(cells) => {
                    for (cell, lane) in cells.into_iter().zip(checker.leaves(value)) {
                        steps.push(checker.store(cell, lane, span));
                    }
                }
                Indirect::Assigned(place) => return checker.store(place, value, span),
                Indirect::Chosen(choice) => {
                    return checker.by_options(&choice, span, &mut |checker, position| {
                        checker.store(choice.options[position], value, span)
                    });
                }
                Indirect::Bits(word, bits) => {
                    let merged = checker.with_bits(word, bits, value, span);
                    steps.push(checker.store(word, merged, span));
                    // The value of the assignment is what fits in the field.
                    return checker.sequence(&[steps[0], target], span);
                }
                Indirect::Lanes(whole, lanes) => {
                    let copy = checker.temporary(whole);
                    let part = checker.swizzle(copy, &lanes, span);
                    steps.push(checker.store(part, value, span));
                    steps.push(checker.store(whole, copy, span));
                }
            }
            steps.push(value);
            checker.sequence(&steps, span)
        })
    }

    /// Stores what an intrinsic gives in an `out` argument.
    pub(super) fn store_result(&mut self, target: Value, value: Value) -> Value {
        if self.check_writable(target) {
            self.store(target, value, target.span)
        } else {
            self.poison(target.span)
        }
    }
}

fn has_repeats(lanes: &[u8]) -> bool {
    (1..lanes.len()).any(|position| lanes[..position].contains(&lanes[position]))
}

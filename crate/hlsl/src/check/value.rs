//! Adds expressions and variables to the tree, and takes values apart.
//!
//! One expression of HLSL often needs an operand several times in the tree: `(S)f()` has `f()` in
//! each member. Such an operand is *held* in a variable first, so that it runs once.

use super::assign::Indirect;
use super::{Checker, Value};
use crate::syntax::Word;
use crate::types::{Class, Form, Kind, Numeric, Object, Ty};
use shaderscope_ir::{Bits, Shape, Span, limits};
use shaderscope_tree::intrinsic::{Intrinsic, Overload, Parameter, Use};
use shaderscope_tree::report::too_deep;
use shaderscope_tree::types::{Dimension, Image, Length, Opaque, Pointer, Type};
use shaderscope_tree::{
    BinaryOperator, Constant, Expression, ExpressionId, ExpressionKind, Lanes, Storage, Variable,
    VariableId,
};

impl Checker<'_> {
    /// The tree's type for one of HLSL's. A matrix's rows become the tree's columns, so that `m[i]`
    /// and constructors mean the same in both.
    pub(super) fn lower(&mut self, ty: Ty) -> Type {
        match ty {
            Ty::Error => Type::Error,
            Ty::Void => Type::Void,
            Ty::Numeric(Numeric {
                kind,
                form: Form::Matrix(rows @ 2.., columns @ 2..),
            }) => {
                let scalar = kind.scalar();
                if scalar.is_float() {
                    return Type::Shaped(Shape {
                        scalar,
                        columns: rows,
                        rows: columns,
                    });
                }
                // SPIR-V's matrices hold only floats.
                self.tree
                    .types
                    .array(Type::vector(scalar, columns), Length::Fixed(rows.into()))
            }
            Ty::Numeric(numeric) => Type::vector(numeric.kind.scalar(), numeric.form.count()),
            Ty::Array(id) => {
                let (element, length) = self.types.arrays[id];
                let element = self.lower(element);
                self.tree
                    .types
                    .array(element, length.map_or(Length::Unsized, Length::Fixed))
            }
            Ty::Record(id) => Type::Struct(self.types.records[id].lowered),
            Ty::Enumeration(id) => Type::vector(self.types.enumerations[id].underlying.scalar(), 1),
            Ty::Object(id) => self.lower_object(self.types.objects[id]),
        }
    }

    fn lower_object(&mut self, object: Object) -> Type {
        let element = self.lower(self.stored_element(object));
        if self.is_storage(object) {
            let pointee = self.tree.types.array(element, Length::Unsized);
            return self.tree.types.pointer(Pointer {
                pointee,
                storage: Storage::Buffer,
                can_write: object.is_writable,
            });
        }
        match object.class {
            Class::Texture(image) => {
                let texel = self.texel_kind(object).scalar();
                let image = Image { texel, ..image };
                let is_storage = object.is_writable || image.dimension == Dimension::Subpass;
                Type::Opaque(if is_storage {
                    Opaque::Storage(image)
                } else {
                    Opaque::Texture(image)
                })
            }
            Class::Sampler => Type::Opaque(Opaque::Sampler { is_shadow: false }),
            Class::ComparisonSampler => Type::Opaque(Opaque::Sampler { is_shadow: true }),
            Class::Combined(dimension) => Type::Opaque(Opaque::Combined(Image::plain(dimension))),
            Class::InputPatch | Class::OutputPatch => {
                self.tree.types.array(element, Length::Fixed(object.count))
            }
            // A stream holds nothing: what is appended goes straight to the stage's outputs.
            Class::Stream(_) => Type::BOOL,
            _ => element,
        }
    }

    /// Whether the object is an array in a storage buffer. Its value is then a pointer to that.
    pub(super) fn is_storage(&self, object: Object) -> bool {
        match object.class {
            Class::Texture(image) => {
                image.dimension == Dimension::Buffer && self.options.is_for_webgpu
            }
            class => matches!(
                class,
                Class::Structured | Class::Append | Class::Consume | Class::Bytes
            ),
        }
    }

    pub(super) fn add(&mut self, kind: ExpressionKind, ty: Ty, span: Span) -> Value {
        let lowered = self.lower(ty);
        let id = self.add_lowered(kind, lowered, span);
        Value {
            id,
            ty: if self.tree[id].ty == Type::Error {
                Ty::Error
            } else {
                ty
            },
            span,
        }
    }

    pub(super) fn add_lowered(
        &mut self,
        kind: ExpressionKind,
        ty: Type,
        span: Span,
    ) -> ExpressionId {
        let operands = kind.operands();
        if operands
            .iter()
            .any(|operand| self.bundles.contains_key(operand) || self.choices.contains_key(operand))
        {
            return self.unsupported(span, "this use of a resource").id;
        }
        let mut depth = 0;
        for (position, &operand) in operands.iter().enumerate() {
            // Lowering walks down the left side of a chain of operators in a loop.
            let is_binary = |kind: &ExpressionKind| matches!(kind, ExpressionKind::Binary(..));
            let is_chain = position == 0 && is_binary(&kind) && is_binary(&self.tree[operand].kind);
            depth = depth.max(self.depths[operand] + u32::from(!is_chain));
        }
        if depth as usize > 2 * limits::NESTING {
            self.report.add(too_deep(span, "conversions and operators"));
            return self.poison(span).id;
        }
        let has_failed = ty == Type::Error
            || operands
                .iter()
                .any(|&operand| self.tree[operand].ty == Type::Error);
        if !self.spend(1 + operands.len() / 4, span) || has_failed {
            return self.poison(span).id;
        }
        let id = self
            .folder
            .add_expression(&mut self.tree, kind, ty, span, self.report);
        self.depths[id] = depth;
        id
    }

    pub(super) fn add_unfolded(
        &mut self,
        kind: ExpressionKind,
        ty: Ty,
        constant: Option<Constant>,
        span: Span,
    ) -> Value {
        let lowered = self.lower(ty);
        let expression = Expression {
            kind,
            ty: lowered,
            span,
            constant,
            is_specialized: false,
            has_effects: false,
            is_literal: false,
        };
        Value {
            id: self.tree.expressions.push(expression),
            ty,
            span,
        }
    }

    /// Stands in for an expression whose error has been noted.
    pub(super) fn poison(&mut self, span: Span) -> Value {
        self.add_unfolded(ExpressionKind::Error, Ty::Error, None, span)
    }

    pub(super) fn literal(&mut self, kind: Kind, bits: Bits, span: Span) -> Value {
        let id = self
            .tree
            .add_literal(Type::vector(kind.scalar(), 1), &[bits], span);
        Value {
            id,
            ty: Ty::new(kind, Form::Scalar),
            span,
        }
    }

    pub(super) fn number(&mut self, kind: Kind, number: f64, span: Span) -> Value {
        self.literal(kind, kind.scalar().encode(number), span)
    }

    /// `number`, wrapped round to fit an integer of this kind.
    pub(super) fn integer(&mut self, kind: Kind, number: i64, span: Span) -> Value {
        let bits = match kind {
            Kind::Bool => Bits::from(number != 0),
            _ => number as Bits & (Bits::MAX >> (64 - kind.scalar().width())),
        };
        self.literal(kind, bits, span)
    }

    /// The value of a constant that is one integer, bool or enumerator.
    pub(super) fn as_integer(&self, value: Value) -> Option<i64> {
        let scalar = self.tree[value.id].ty.shape()?.scalar;
        match *self.tree.constant(value.id)? {
            _ if scalar.is_float() => None,
            [bits] if scalar.width() == 64 => Some(bits as i64),
            [bits] => Some(scalar.decode(bits) as i64),
            _ => None,
        }
    }

    pub(super) fn is_constant(&self, value: Value) -> bool {
        self.tree[value.id].constant.is_some()
    }

    pub(super) fn has_effects(&self, value: Value) -> bool {
        self.tree[value.id].has_effects
    }

    pub(super) fn add_variable(&mut self, word: Word, ty: Ty, storage: Storage) -> VariableId {
        let lowered = self.lower(ty);
        let is_local = matches!(storage, Storage::Local | Storage::Parameter(_));
        let id = self.tree.variables.push(Variable {
            name: word.name,
            span: word.span,
            ty: lowered,
            storage,
            attributes: Default::default(),
            scope: if is_local {
                self.spaces[self.space].scope
            } else {
                self.global_scope
            },
            initializer: None,
            built_in: None,
            is_used: true,
            is_assigned: false,
            used_length: 0,
        });
        self.written.variables[id] = Some(ty);
        if !is_local {
            self.units[self.unit].globals.push(id);
        }
        id
    }

    pub(super) fn made_up_word(&mut self, text: &str, span: Span) -> Word {
        Word {
            name: self.tree.names.intern(text),
            span,
        }
    }

    pub(super) fn variable(&mut self, id: VariableId, ty: Ty, span: Span) -> Value {
        let variable = &self.tree[id];
        let mut constant = None;
        if variable.attributes.is_constant && variable.attributes.specialization_id.is_none() {
            constant = variable
                .initializer
                .and_then(|first| self.tree[first].constant);
        }
        let value = self.add_unfolded(ExpressionKind::Variable(id), ty, constant, span);
        // Pointers and blocks have no type in HLSL. A block of push constants is read as its struct.
        if !matches!(
            (self.tree[value.id].ty, self.tree[id].ty),
            (Type::Struct(_), Type::Struct(_))
        ) {
            self.tree.expressions[value.id].ty = self.tree[id].ty;
        }
        value
    }

    /// Runs `build`, which may hold values. They are computed, in order, before its result.
    pub(super) fn holding(&mut self, build: impl FnOnce(&mut Self) -> Value) -> Value {
        let outer = self.held.len();
        let body = build(self);
        let held = self.held.split_off(outer);
        if held.is_empty() || body.ty == Ty::Error {
            return body;
        }
        let firsts: Vec<ExpressionId> = held
            .iter()
            .filter_map(|&id| self.tree[id].initializer)
            .collect();
        let whole = self.add(ExpressionKind::With(held, body.id), body.ty, body.span);
        for first in firsts {
            self.tree.expressions[whole.id].has_effects |= self.tree[first].has_effects;
            self.depths[whole.id] = self.depths[whole.id].max(self.depths[first] + 1);
        }
        whole
    }

    fn keep(&mut self, value: Value, is_assigned: bool) -> Value {
        let word = self.made_up_word("held", value.span);
        let id = self.add_variable(word, value.ty, Storage::Local);
        let lowered = self.tree[value.id].ty;
        let variable = &mut self.tree.variables[id];
        variable.ty = lowered;
        variable.initializer = Some(value.id);
        variable.is_assigned = is_assigned;
        self.held.push(id);
        self.variable(id, value.ty, value.span)
    }

    /// The value as it is now, to use any number of times.
    pub(super) fn hold(&mut self, value: Value) -> Value {
        if value.ty == Ty::Error || self.is_constant(value) || self.types.has_objects(value.ty) {
            return value;
        }
        self.keep(value, false)
    }

    /// A variable that starts as `value`, and can be assigned.
    pub(super) fn temporary(&mut self, value: Value) -> Value {
        if value.ty == Ty::Error {
            value
        } else {
            self.keep(value, true)
        }
    }

    /// As [`hold`](Self::hold), where nothing is assigned between the uses. A variable, or a
    /// fixed part of one, can then just be read again.
    pub(super) fn share(&mut self, value: Value) -> Value {
        let is_fixed = |part: ExpressionId| match self.tree[part].kind {
            ExpressionKind::Index(_, index) => self.tree[index].constant.is_some(),
            ref kind => matches!(
                kind,
                ExpressionKind::Variable(_)
                    | ExpressionKind::Member(..)
                    | ExpressionKind::Swizzle(..)
            ),
        };
        if self.tree.path(value.id).all(is_fixed) {
            value
        } else {
            self.hold(value)
        }
    }

    /// Shares values that are computed from left to right.
    pub(super) fn share_all(&mut self, values: &[Value]) -> Vec<Value> {
        let has_effects = values.iter().any(|&value| self.has_effects(value));
        values
            .iter()
            .map(|&value| {
                if has_effects {
                    self.hold(value)
                } else {
                    self.share(value)
                }
            })
            .collect()
    }

    /// The same place, with its indexes computed once.
    pub(super) fn pin(&mut self, place: Value) -> Value {
        let pointer = self.address_of(place);
        let pointer = self.keep(pointer, false);
        self.add(
            ExpressionKind::Dereference(pointer.id),
            place.ty,
            place.span,
        )
    }

    /// A pointer, which HLSL has no type for. It keeps the type of what it points to.
    pub(super) fn address_of(&mut self, place: Value) -> Value {
        let storage = self.storage_of(place).unwrap_or(Storage::Local);
        let pointer = Pointer {
            pointee: self.tree[place.id].ty,
            storage,
            can_write: true,
        };
        let ty = self.tree.types.pointer(pointer);
        Value {
            id: self.add_lowered(ExpressionKind::AddressOf(place.id), ty, place.span),
            ..place
        }
    }

    /// Turns a parameter into a pointer to its type. HLSL has no type for that.
    pub(super) fn make_pointer(&mut self, parameter: VariableId, storage: Storage) {
        let pointee = self.tree[parameter].ty;
        self.tree.variables[parameter].ty = self.tree.types.pointer(Pointer {
            pointee,
            storage,
            can_write: true,
        });
        self.written.variables[parameter] = None;
    }

    pub(super) fn dereference(&mut self, pointer: VariableId, ty: Ty, span: Span) -> Value {
        let pointer = self.variable(pointer, ty, span);
        self.add(ExpressionKind::Dereference(pointer.id), ty, span)
    }

    /// Runs each in turn, and gives the last.
    pub(super) fn sequence(&mut self, steps: &[Value], span: Span) -> Value {
        let Some((&first, rest)) = steps.split_first() else {
            return self.literal(Kind::Bool, 0, span);
        };
        let mut whole = first;
        for step in rest {
            whole = self.add(
                ExpressionKind::Binary(BinaryOperator::Comma, whole.id, step.id),
                step.ty,
                span,
            );
        }
        whole
    }

    /// Runs each in turn, for what gives no value.
    pub(super) fn actions(&mut self, steps: &[Value], span: Span) -> Value {
        let whole = self.sequence(steps, span);
        if whole.ty == Ty::Error {
            whole
        } else {
            Value {
                ty: Ty::Void,
                ..whole
            }
        }
    }

    pub(super) fn construct(&mut self, ty: Ty, parts: &[Value], span: Span) -> Value {
        if self.is_split(ty) {
            return self.bundle(ty, parts.to_vec(), span);
        }
        self.add(
            ExpressionKind::Construct(parts.iter().map(|part| part.id).collect()),
            ty,
            span,
        )
    }

    pub(super) fn swizzle(&mut self, vector: Value, lanes: &[u8], span: Span) -> Value {
        let Some(numeric) = vector.ty.numeric() else {
            return vector;
        };
        if let Some(choice) = self.choice_in(vector) {
            return self.by_options(&choice, span, &mut |checker, position| {
                checker.swizzle(choice.options[position], lanes, span)
            });
        }
        let ty = Ty::lanes(numeric.kind, lanes.len() as u8);
        if lanes.iter().copied().eq(0..numeric.form.count()) {
            return Value { ty, span, ..vector };
        }
        let part = self.add(
            ExpressionKind::Swizzle(vector.id, Lanes::from_slice(lanes)),
            ty,
            span,
        );
        self.note_lanes(part, vector, lanes);
        part
    }

    /// A lane, a row, an element or what a struct stores. It is a place if the whole is one.
    pub(super) fn part(&mut self, whole: Value, position: u32) -> Value {
        if let Some(parts) = self.bundles.get(&whole.id) {
            return Value {
                span: whole.span,
                ..parts[position as usize]
            };
        }
        if let Some(choice) = self.choice_in(whole) {
            return self.by_options(&choice, whole.span, &mut |checker, option| {
                checker.part(choice.options[option], position)
            });
        }
        let ty = self.types.part(whole.ty, position);
        match whole.ty {
            Ty::Record(_) => self.add(ExpressionKind::Member(whole.id, position), ty, whole.span),
            Ty::Numeric(Numeric {
                form: Form::Matrix(1, _),
                ..
            }) => Value { ty, ..whole },
            Ty::Numeric(numeric) if !numeric.form.is_grid() => {
                let lane = self.swizzle(whole, &[position as u8], whole.span);
                if lane.ty == Ty::Error {
                    lane
                } else {
                    Value { ty, ..lane }
                }
            }
            _ => {
                let index = self.integer(Kind::Int, position.into(), whole.span);
                if self.types.has_objects(whole.ty) {
                    return self.index(whole, index, whole.span);
                }
                let part = self.add(ExpressionKind::Index(whole.id, index.id), ty, whole.span);
                if let Some(Indirect::Cells(cells)) = self.indirect.get(&whole.id)
                    && let Some(row) = cells
                        .chunks(self.types.components(ty))
                        .nth(position as usize)
                {
                    self.indirect.insert(part.id, Indirect::Cells(row.into()));
                }
                part
            }
        }
    }

    pub(super) fn parts(&mut self, whole: Value) -> Vec<Value> {
        let count = self.types.part_count(whole.ty);
        if !self.spend(count as usize, whole.span) {
            return Vec::new();
        }
        (0..count)
            .map(|position| self.part(whole, position))
            .collect()
    }

    /// The scalars of a value that has been shared, row by row.
    pub(super) fn leaves(&mut self, whole: Value) -> Vec<Value> {
        if self.types.is_leaf(whole.ty) {
            return vec![whole];
        }
        self.parts(whole)
            .into_iter()
            .flat_map(|part| self.leaves(part))
            .collect()
    }

    pub(super) fn built_in(
        &mut self,
        name: &'static str,
        intrinsic: Intrinsic,
        arguments: &[Value],
        result: Ty,
        span: Span,
    ) -> Value {
        let plain: Vec<(Value, Use)> = arguments
            .iter()
            .map(|&argument| (argument, Use::Value))
            .collect();
        self.built_in_with_uses(name, intrinsic, &plain, result, span)
    }

    pub(super) fn built_in_with_uses(
        &mut self,
        name: &'static str,
        intrinsic: Intrinsic,
        arguments: &[(Value, Use)],
        result: Ty,
        span: Span,
    ) -> Value {
        let parameter = |&(argument, usage): &(Value, Use)| Parameter {
            ty: self.tree[argument.id].ty,
            usage,
            is_constant: false,
        };
        let parameters = arguments.iter().map(parameter).collect();
        let overload = Overload {
            name,
            intrinsic,
            result: self.lower(result),
            parameters,
        };
        let overload = self.tree.overloads.push(overload);
        let ids = arguments.iter().map(|(argument, _)| argument.id).collect();
        self.add(ExpressionKind::BuiltIn(overload, ids), result, span)
    }
}

pub(super) fn any_failed(values: &[Value]) -> bool {
    values.iter().any(|value| value.ty == Ty::Error)
}

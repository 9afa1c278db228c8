//! Stores a value in another type where the target's buffers need that, and converts at each use.
//!
//! ```text
//! uniform float weights[4];    weights[i]    =>    weights: array<vec4f, 4>    weights[i].x
//! uniform bool isOn;           isOn          =>    isOn: u32                   bool(isOn)
//! float4x4 view;               mul(view, p)  =>    view: mat4x4f               view * p
//! shared uint count;           count = 0u    =>    count: atomic<u32>          atomicStore(&count, 0u)
//! ```

use super::layout;
use crate::library::{self, Effect};
use crate::program::{
    Expression, Form, Item, Kind, Program, binary, convert, index, number, sequence, swizzle,
};
use crate::{Language, Options};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::{Scalar, Shape};
use shaderscope_tree::types::{Length, StructId, Type};
use shaderscope_tree::{BinaryOperator, Direction, Storage, VariableId};

/// What has a type of its own: a variable, or a member of a struct.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Variable(VariableId),
    Field(StructId, usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Stored {
    /// A matrix that the buffer has row by row.
    Transposed,
    /// An element of an array, in the first lanes of four.
    Padded,
    /// A bool, as an integer.
    Word(Scalar),
    Atomic,
}

#[derive(Default)]
struct Forms {
    by_slot: FxHashMap<Slot, Stored>,
    seen: FxHashSet<Slot>,
}

pub fn run(program: &mut Program, options: &Options) {
    let layouts = layout::of_source(program);
    let mut forms = Forms::default();
    for id in program.global_ids() {
        let variable = program.variables[id].clone();
        // The caller of a plain function declares its uniforms in any way that it likes.
        if variable.is_resource() && options.function.is_none() {
            let is_laid_out = variable.packing.is_some() || variable.block.is_some();
            let is_padded = variable.storage == Storage::Uniform
                && program.from != Language::Wgsl
                && (program.to == Language::Wgsl || (program.to == Language::Msl && is_laid_out));
            forms.choose(program, Slot::Variable(id), false, is_padded);
        }
    }
    if program.to.rules().has_atomic_types {
        program.each_expression(&mut |part| {
            if matches!(part.kind, Kind::BuiltIn(row) if row.effect == Effect::Atomic) {
                forms
                    .by_slot
                    .extend(slot(&part.operands[0]).map(|slot| (slot, Stored::Atomic)));
            }
        });
    }
    for (&slot, &stored) in &forms.by_slot {
        let ty = *declared_type(program, slot);
        *declared_type(program, slot) = stored.ty(program, ty);
    }
    program.rewrite_roots(|program, root, _| forms.visit(program, root, Direction::In));
    layout::compare(program, &layouts);
    if program.to == Language::Hlsl {
        make_structured(program);
    }
}

fn declared_type(program: &mut Program, slot: Slot) -> &mut Type {
    match slot {
        Slot::Variable(id) => &mut program.variables[id].ty,
        Slot::Field(id, position) => &mut program.struct_mut(id).fields[position].ty,
    }
}

/// The slot that a place is, or is an element of.
fn slot(place: &Expression) -> Option<Slot> {
    match (&place.kind, place.operands.first().map(|whole| whole.ty)) {
        (Kind::Variable(id), _) => Some(Slot::Variable(*id)),
        (Kind::Member(position), Some(Type::Struct(id))) => {
            Some(Slot::Field(id, *position as usize))
        }
        (Kind::Index, Some(Type::Array(_))) => slot(&place.operands[0]),
        _ => None,
    }
}

impl Stored {
    fn ty(self, program: &mut Program, ty: Type) -> Type {
        if let Some(array) = program.types.as_array(ty) {
            let element = self.ty(program, array.element);
            return program.types.array(element, array.length);
        }
        match (self, ty.shape()) {
            (Self::Transposed, Some(shape)) => transposed(shape),
            (Self::Padded, Some(shape)) => Type::vector(shape.scalar, 4),
            (Self::Word(scalar), Some(shape)) => Type::vector(scalar, shape.rows),
            (Self::Atomic, Some(shape)) => Type::Atomic(shape.scalar),
            _ => ty,
        }
    }

    /// The value of a place, which still has the type of that value.
    fn load(self, program: &mut Program, mut place: Expression) -> Expression {
        let (ty, lanes) = (place.ty, place.lanes());
        if self != Self::Atomic {
            place.ty = self.ty(program, ty);
        }
        match self {
            Self::Transposed => library::call("transpose", vec![place], ty),
            Self::Padded => swizzle(place, &[0, 1][..lanes.into()]),
            Self::Word(_) => convert(place, Scalar::Bool),
            Self::Atomic => library::call("atomicLoad", vec![place], ty),
        }
    }

    /// What to store for a value, if there is a plain way.
    fn encode(self, value: Expression) -> Option<Expression> {
        let shape = value.shape()?;
        match self {
            Self::Transposed => Some(library::call("transpose", vec![value], transposed(shape))),
            Self::Word(scalar) => Some(convert(value, scalar)),
            Self::Padded | Self::Atomic => None,
        }
    }
}

fn transposed(shape: Shape) -> Type {
    Type::Shaped(Shape {
        rows: shape.columns,
        columns: shape.rows,
        ..shape
    })
}

impl Forms {
    /// `is_padded` says that an element of an array must take 16 bytes.
    fn choose(
        &mut self,
        program: &mut Program,
        slot: Slot,
        mut is_row_major: bool,
        is_padded: bool,
    ) {
        if !self.seen.insert(slot) {
            return;
        }
        let (to, ty) = (program.to, *declared_type(program, slot));
        let element = program.types.innermost(ty);
        let placement = match slot {
            Slot::Variable(id) => &mut program.variables[id].attributes.placement,
            Slot::Field(id, position) => &mut program.struct_mut(id).fields[position].placement,
        };
        is_row_major = placement.is_row_major.unwrap_or(is_row_major);
        placement.is_row_major = Some(is_row_major && to == Language::Hlsl);
        let stored = match element {
            Type::Shaped(shape) if shape.is_matrix() && is_row_major && to != Language::Hlsl => {
                Stored::Transposed
            }
            Type::Shaped(shape) if shape.scalar == Scalar::Bool => match to {
                Language::Wgsl | Language::Msl => Stored::Word(Scalar::Uint),
                Language::Sksl => Stored::Word(Scalar::Int),
                _ => return,
            },
            Type::Shaped(shape) if is_padded && ty.is_array() && shape.components() <= 2 => {
                Stored::Padded
            }
            Type::Struct(id) => {
                let is_nested = ty.is_array()
                    || !matches!(slot, Slot::Variable(id) if program.variables[id].packing.is_some());
                if is_padded && is_nested && to == Language::Wgsl {
                    program.struct_mut(id).fields[0].placement.alignment = Some(16);
                }
                for position in 0..program.fields(element).len() {
                    self.choose(program, Slot::Field(id, position), is_row_major, is_padded);
                }
                return;
            }
            _ => return,
        };
        self.by_slot.insert(slot, stored);
    }

    fn stored(&self, place: &Expression) -> Option<Stored> {
        self.by_slot.get(&slot(place)?).copied()
    }

    /// Visits what a place depends on, but not the place itself.
    fn visit_inside(&self, program: &mut Program, place: &mut Expression) {
        match &mut place.operands[..] {
            [array, position] => {
                self.visit_inside(program, array);
                self.visit(program, position, Direction::In);
            }
            [whole] => self.visit(program, whole, Direction::In),
            _ => {}
        }
    }

    fn visit(&self, program: &mut Program, expression: &mut Expression, direction: Direction) {
        if let Some(stored) = self.stored(expression) {
            return self.read(program, expression, stored, direction);
        }
        let takes_place = match expression.kind {
            Kind::BuiltIn(row) => row.effect == Effect::Atomic,
            _ => matches!(expression.kind, Kind::Assign(..) | Kind::Length),
        };
        let stored = expression
            .operands
            .first()
            .and_then(|place| self.stored(place))
            .filter(|_| takes_place);
        for position in 0..expression.operands.len() {
            let direction = match position {
                0 if expression.is_part() => direction,
                _ => program.direction(expression, position),
            };
            match stored {
                Some(_) if position == 0 => self.visit_inside(program, &mut expression.operands[0]),
                _ => self.visit(program, &mut expression.operands[position], direction),
            }
        }
        match (&expression.kind, expression.ty, stored) {
            (&Kind::Assign(operator, _), _, Some(stored)) => {
                self.write(program, expression, operator, stored)
            }
            (Kind::Construct, Type::Struct(id), _) => {
                for (position, part) in expression.operands.iter_mut().enumerate() {
                    if let Some(&stored) = self.by_slot.get(&Slot::Field(id, position)) {
                        *part = encode(program, stored, part.take());
                    }
                }
            }
            (Kind::Binary(BinaryOperator::Multiply), ..) => turn_product(expression),
            _ => {}
        }
    }

    fn read(
        &self,
        program: &mut Program,
        place: &mut Expression,
        stored: Stored,
        direction: Direction,
    ) {
        if let Some((_, Length::Fixed(length))) = program
            .types
            .indexed(place.ty)
            .filter(|_| place.ty.is_array())
            && direction == Direction::In
            && !program.has_effects(place)
        {
            let element =
                |position: u32| index(program, place.clone(), number(Scalar::Int, position.into()));
            place.replace(Expression::construct(
                place.ty,
                (0..length).map(element).collect(),
            ));
            return self.visit(program, place, direction);
        }
        self.visit_inside(program, place);
        if place.ty.is_array() || (direction != Direction::In && stored != Stored::Padded) {
            return refuse(program, place);
        }
        let loaded = stored.load(program, place.take());
        place.replace(loaded);
    }

    fn write(
        &self,
        program: &mut Program,
        assignment: &mut Expression,
        operator: Option<BinaryOperator>,
        stored: Stored,
    ) {
        let [mut place, mut value] = [0, 1].map(|side| assignment.operands[side].take());
        let mut steps = Vec::new();
        if let Some(operator) = operator {
            program.pin(&mut place, &mut steps);
            value = binary(operator, stored.load(program, place.clone()), value);
        }
        let store = match stored {
            _ if place.ty.is_array() => return refuse(program, &place),
            Stored::Atomic => library::call("atomicStore", vec![place, value], Type::Void),
            Stored::Padded => stored.load(program, place).assign(value),
            _ => {
                place.ty = stored.ty(program, place.ty);
                let operands = vec![place, encode(program, stored, value)];
                Expression::new(Kind::Assign(None, Form::Plain), operands, Type::Void)
            }
        };
        assignment.replace(sequence(steps, store));
    }
}

fn encode(program: &mut Program, stored: Stored, value: Expression) -> Expression {
    stored.encode(value.clone()).unwrap_or_else(|| {
        refuse(program, &value);
        value
    })
}

fn refuse(program: &mut Program, value: &Expression) {
    let what = "this use of a value that its buffers store in another type";
    program.refuse(
        value.span,
        what,
        "copy it to a local variable, and store that whole",
    );
}

/// `p * transpose(m)` is `m * p`, and a product of two transposes is the transpose of a product.
fn turn_product(product: &mut Expression) {
    let is_turned = |factor: &Expression| matches!(factor.kind, Kind::BuiltIn(row) if row.name() == "transpose");
    let may_change = |part: &Expression| matches!(part.kind, Kind::Assign(..) | Kind::Call(_));
    let factors = &product.operands;
    if !factors.iter().any(is_turned)
        || !factors
            .iter()
            .all(|each| is_turned(each) || each.is_vector())
        || product.any(&may_change)
    {
        return;
    }
    let [right, left] = [0, 1].map(|side| match product.operands[side].take() {
        factor if factor.is_vector() => factor,
        mut factor => factor.operands[0].take(),
    });
    let turned = binary(BinaryOperator::Multiply, left, right);
    product.replace(match turned.is_matrix() {
        true => library::call("transpose", vec![turned], product.ty),
        false => turned,
    });
}

/// HLSL's buffers are arrays. One that holds something else becomes an array of one.
fn make_structured(program: &mut Program) {
    for id in program.global_ids() {
        let variable = program.variables[id].clone();
        let fields = program.fields(variable.ty);
        if variable.storage != Storage::Buffer || variable.ty.is_array() {
            continue;
        }
        if !fields
            .iter()
            .any(|field| program.types.is_unsized(field.ty))
        {
            program.variables[id].ty = program.types.array(variable.ty, Length::Unsized);
            let element = index(program, program.name(id), number(Scalar::Int, 0.0));
            super::entry_point::substitute(program, id, &element);
        } else if let ([only], Type::Struct(wrapper)) = (fields, variable.ty) {
            program.variables[id].ty = only.ty;
            program.remove(Item::Struct(wrapper));
            program.rewrite(|program, part| {
                if part.kind == Kind::Member(0) && part.operands[0].variable() == Some(id) {
                    part.replace(program.name(id));
                }
            });
        } else {
            let what = "a buffer with other members before its array";
            program.refuse(variable.span, what, "put the array in a buffer of its own");
        }
    }
}

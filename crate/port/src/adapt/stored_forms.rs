//! Stores a value in another type where the target's buffers need that, and converts at each use.
//!
//! ```text
//! uniform float weights[4];    weights[i]    =>    weights: array<vec4f, 4>    weights[i].x
//! uniform bool isOn;           isOn          =>    isOn: u32                   bool(isOn)
//! float4x4 view;               mul(view, p)  =>    view: mat4x4f               view * p
//! StructuredBuffer<float3> p;  p[i]          =>    p: array<array<f32, 3>>     toVector(p[i])
//! shared uint count;           count = 0u    =>    count: atomic<u32>          atomicStore(&count, 0u)
//! ```

use super::layout::{self, Layouts, Places};
use crate::library::{self, Effect};
use crate::program::{
    Expression, Form, Item, Kind, Program, Slot, StatementKind, binary, convert, index, number,
    sequence, swizzle,
};
use crate::{Language, Options};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::{Scalar, Shape};
use shaderscope_tree::types::layout::Packing;
use shaderscope_tree::types::{Length, Type};
use shaderscope_tree::{BinaryOperator, Direction, Storage};

#[derive(Clone, Copy, PartialEq)]
enum Stored {
    /// A matrix that the buffer has row by row.
    Transposed,
    /// A matrix whose vectors of two each take 16 bytes. They are its rows, if it is transposed too.
    Widened {
        is_transposed: bool,
    },
    /// An element of an array, in the first lanes of four.
    Padded,
    /// A vector as an array, which needs no more alignment than a scalar does.
    Scalars,
    /// The same, as one of Metal's packed vectors.
    Packed,
    /// A bool, as an integer.
    Word(Scalar),
    Atomic,
}

/// What surrounds a slot in a buffer.
#[derive(Clone, Copy)]
struct Site<'a> {
    is_storage: bool,
    is_row_major: bool,
    /// Whether an element of an array must take 16 bytes.
    is_padded: bool,
    /// Where the source has each slot, if that is to be kept.
    places: Option<&'a Places>,
    /// The offsets, strides and sizes round the slot, joined by `|`. So what divides this divides all.
    distances: u64,
}

#[derive(Default)]
struct Forms {
    by_slot: FxHashMap<Slot, Stored>,
    seen: FxHashSet<Slot>,
}

pub fn run(program: &mut Program, options: &Options) {
    let layouts = match options.function {
        Some(_) => Layouts::new(),
        None => layout::of_source(program),
    };
    let mut forms = Forms::default();
    for id in program.global_ids() {
        let variable = program.variables[id].clone();
        // The caller of a plain function declares its uniforms in any way that it likes.
        if variable.is_resource() && options.function.is_none() {
            let is_laid_out = variable.packing.is_some() || variable.block.is_some();
            let is_padded = variable.storage == Storage::Uniform
                && program.from != Language::Wgsl
                && (program.to == Language::Wgsl || (program.to == Language::Msl && is_laid_out));
            let site = Site {
                is_storage: variable.storage == Storage::Buffer,
                is_row_major: false,
                is_padded,
                places: layouts.get(&variable.block.unwrap_or(id)),
                distances: 0,
            };
            forms.choose(program, Slot::Variable(id), site);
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
        let ty = *program.type_mut(slot);
        *program.type_mut(slot) = stored.ty(program, ty);
    }
    program.rewrite_roots(|program, root, _| forms.visit(program, root, Direction::In));
    layout::restore(program, &layouts);
    if program.to == Language::Hlsl {
        make_structured(program);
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
            (Self::Widened { is_transposed }, Some(shape)) => Type::Shaped(Shape {
                rows: 4,
                columns: if is_transposed {
                    shape.rows
                } else {
                    shape.columns
                },
                ..shape
            }),
            (Self::Padded, Some(shape)) => Type::vector(shape.scalar, 4),
            (Self::Scalars, Some(shape)) => {
                let length = Length::Fixed(shape.rows.into());
                program.types.array(Type::vector(shape.scalar, 1), length)
            }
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
            Self::Widened { is_transposed } => match ty.shape().filter(|_| is_transposed) {
                Some(shape) => {
                    let narrow = Expression::construct(transposed(shape), vec![place]);
                    library::call("transpose", vec![narrow], ty)
                }
                None => Expression::construct(ty, vec![place]),
            },
            Self::Padded => swizzle(place, &[0, 1, 2][..lanes.into()]),
            Self::Scalars => regroup(program, ("toVector", ABOUT_SCALARS), place, ty, lanes),
            Self::Packed => library::spelled_plainly("T(packed)", vec![("packed", place)], ty),
            Self::Word(_) => convert(place, Scalar::Bool),
            Self::Atomic => library::call("atomicLoad", vec![place], ty),
        }
    }

    /// What to store for a value, if there is a plain way.
    fn encode(self, program: &mut Program, value: Expression) -> Option<Expression> {
        let shape = value.shape()?;
        match self {
            Self::Transposed => Some(library::call("transpose", vec![value], transposed(shape))),
            Self::Word(scalar) => Some(convert(value, scalar)),
            Self::Scalars => {
                let (ty, helper) = (self.ty(program, value.ty), ("toArray", ABOUT_SCALARS));
                Some(regroup(program, helper, value, ty, shape.rows))
            }
            Self::Widened { is_transposed } => {
                let ty = self.ty(program, value.ty);
                let narrow = match is_transposed {
                    true => Self::Transposed.encode(program, value)?,
                    false => value,
                };
                Some(Expression::construct(ty, vec![narrow]))
            }
            Self::Packed => Some(value),
            Self::Padded | Self::Atomic => None,
        }
    }
}

const ABOUT_SCALARS: &str = "The buffer has an array where a vector would need more alignment.";

/// Calls a helper that makes a vector of an array, or an array of a vector.
fn regroup(
    program: &mut Program,
    helper: (&str, &str),
    value: Expression,
    ty: Type,
    count: u8,
) -> Expression {
    let parameters = [("parts", Direction::In)];
    program.call_helper(helper, &parameters, vec![value], ty, |program, given| {
        let part = |lane: u8| index(program, given[0].clone(), number(Scalar::Int, lane.into()));
        let whole = Expression::construct(ty, (0..count).map(part).collect());
        vec![StatementKind::Return(Some(whole)).made()]
    })
}

/// The form that keeps a scalar or a vector where the source has it, if its own type cannot.
fn form_for_layout(to: Language, slot: Slot, shape: Shape, site: Site) -> Option<Stored> {
    let place = site.places?.get(&slot).filter(|_| !shape.is_matrix())?;
    let (width, lanes) = (u64::from(shape.scalar.width() / 8), u64::from(shape.rows));
    let alignment = width * lanes.next_power_of_two();
    let own_stride = if to == Language::Hlsl {
        width * lanes
    } else {
        alignment
    };
    if site.is_storage && place.stride == Some(4 * width) && own_stride < 4 * width {
        return Some(Stored::Padded);
    }
    let is_tight = place.stride.is_none_or(|stride| stride == width * lanes);
    let is_misaligned = is_tight && lanes > 1 && !site.distances.is_multiple_of(alignment);
    let is_crowded = lanes == 3 && place.room.is_some_and(|room| room < alignment);
    match to {
        Language::Msl if is_misaligned || is_crowded => Some(Stored::Packed),
        Language::Wgsl | Language::Glsl if is_misaligned && site.is_storage => {
            Some(Stored::Scalars)
        }
        _ => None,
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
    fn choose(&mut self, program: &mut Program, slot: Slot, mut site: Site) {
        if !self.seen.insert(slot) {
            return;
        }
        let (to, ty) = (program.to, *program.type_mut(slot));
        let element = program.types.innermost(ty);
        let placement = program.placement_mut(slot);
        site.is_row_major = placement.is_row_major.unwrap_or(site.is_row_major);
        let (is_row_major, is_padded) = (site.is_row_major, site.is_padded);
        placement.is_row_major = Some(is_row_major && to == Language::Hlsl);
        placement.packing = None;
        let place = site.places.and_then(|places| places.get(&slot));
        site.distances |= place.map_or(0, |place| place.offset | place.stride.unwrap_or(0));
        let has_wide_columns = matches!(to, Language::Wgsl | Language::Msl)
            && place.is_some_and(|place| place.matrix_stride == Some(16));
        let lanes = |shape: Shape| {
            if is_row_major {
                shape.columns
            } else {
                shape.rows
            }
        };
        let stored = match element {
            Type::Shaped(shape) if has_wide_columns && lanes(shape) == 2 => Stored::Widened {
                is_transposed: is_row_major,
            },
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
                if is_nested && !ty.is_array() {
                    site.distances |= place.map_or(0, |place| place.size);
                }
                for position in 0..program.fields(element).len() {
                    self.choose(program, Slot::Field(id, position), site);
                }
                return;
            }
            Type::Shaped(shape) => match form_for_layout(to, slot, shape, site) {
                Some(stored) => stored,
                None => return,
            },
            _ => return,
        };
        if stored == Stored::Packed {
            program.placement_mut(slot).packing = Some(Packing::Scalar);
        }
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
        if self.take_lane(program, expression) {
            return;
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

    /// One lane of a vector that is stored as scalars is a place by itself.
    fn take_lane(&self, program: &mut Program, part: &mut Expression) -> bool {
        if !part.is_part() || !part.is_scalar() || !part.operands[0].is_vector() {
            return false;
        }
        let Some(stored @ (Stored::Scalars | Stored::Packed)) = self.stored(&part.operands[0])
        else {
            return false;
        };
        if let (Kind::Swizzle(lanes, _), Stored::Scalars) = (&part.kind, stored) {
            part.operands.push(number(Scalar::Int, lanes[0].into()));
            part.kind = Kind::Index;
        }
        self.visit_inside(program, &mut part.operands[0]);
        part.operands[0].ty = stored.ty(program, part.operands[0].ty);
        if let Some(position) = part.operands.get_mut(1) {
            self.visit(program, position, Direction::In);
        }
        true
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
    stored.encode(program, value.clone()).unwrap_or_else(|| {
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

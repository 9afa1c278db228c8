//! Type rules: which operands an operation takes, and the type of its result.
//!
//! Most rows of the table use one of the general forms of [`Rule`]. The others have a function
//! here, named after the operation. The builder uses a rule to find a result's type, and the
//! validator to check it.

pub mod image;
pub mod memory;
pub mod subgroup;

use crate::{Detail, InstData, Kinds, Module, Role, Scalar, Shape, Type, Types, Value};

/// What the operation expected and did not get, worded to follow "expects".
pub type Mismatch = &'static str;
/// The result's type, which is void for an operation without one.
type Outcome = Result<Type, Mismatch>;

#[derive(Clone, Copy)]
pub enum Rule {
    /// This many scalars or vectors of one type, made of one of these kinds. It gives that type,
    /// and works lane by lane.
    Lanes(usize, Kinds),
    /// As `Lanes`, but the result is made of this other scalar.
    LanesTo(usize, Kinds, Scalar),
    /// As `Lanes`, but a lane of the result may depend on all the lanes of the operands.
    Vectors(usize, Kinds),
    /// Operands as for `Lanes`, and one scalar as the result.
    Reduce(usize, Kinds),
    /// Operands of exactly these types, and a result of that one.
    Fixed(&'static [Type], Type),
    /// As `Own`, for an operation that works lane by lane.
    OwnLanes(fn(&Checked) -> Outcome),
    /// A rule that is a function.
    Own(fn(&Checked) -> Outcome),
}

/// The instruction that a rule looks at.
pub struct Checked<'a> {
    module: &'a Module,
    inst: &'a InstData,
}

fn require(holds: bool, expected: Mismatch) -> Result<(), Mismatch> {
    if holds { Ok(()) } else { Err(expected) }
}

impl Rule {
    pub fn is_lanewise(self) -> bool {
        matches!(
            self,
            Rule::Lanes(..) | Rule::LanesTo(..) | Rule::OwnLanes(_)
        )
    }

    pub fn apply(self, module: &Module, inst: &InstData) -> Outcome {
        let checked = Checked { module, inst };
        match self {
            Rule::Lanes(count, kinds) | Rule::Vectors(count, kinds) => {
                checked.alike(count, kinds).map(Type::from)
            }
            Rule::LanesTo(count, kinds, scalar) => {
                Ok(Type::vector(scalar, checked.alike(count, kinds)?.rows))
            }
            Rule::Reduce(count, kinds) => Ok(checked.alike(count, kinds)?.scalar.into()),
            Rule::Fixed(types, result) => {
                require(
                    checked.operand_types().eq(types.iter().copied()),
                    "operands of other types",
                )?;
                Ok(result)
            }
            Rule::Own(rule) | Rule::OwnLanes(rule) => rule(&checked),
        }
    }
}

const OTHER_COUNT: Mismatch = "another number of operands";

/// A scalar or vector of one of these kinds.
fn lanes_of(ty: Type, kinds: Kinds) -> Result<Shape, Mismatch> {
    if let Some(shape) = ty.shape()
        && !shape.is_matrix()
        && kinds.contains(shape.scalar)
    {
        return Ok(shape);
    }
    Err(match kinds {
        Kinds::BOOL => "a bool or a vector of bools",
        Kinds::FLOAT => "a floating-point scalar or vector",
        Kinds::FLOAT32 => "a 32-bit float or a vector of them",
        Kinds::NARROW => "a 32-bit or 16-bit float, or a vector of them",
        Kinds::INTEGER => "an integer scalar or vector",
        Kinds::INTEGER32 => "a 32-bit integer or a vector of them",
        Kinds::NUMBER => "a number or a vector of numbers",
        _ => "a scalar or vector of a kind that it is defined for",
    })
}

fn matrix_of(ty: Type) -> Result<Shape, Mismatch> {
    match ty.shape() {
        Some(shape) if shape.is_matrix() && shape.scalar.is_float() => Ok(shape),
        _ => Err("a matrix"),
    }
}

/// Whether the type is one integer.
fn is_index(ty: Type) -> bool {
    lanes_of(ty, Kinds::INTEGER).is_ok_and(Shape::is_scalar)
}

fn require_index(ty: Type) -> Result<(), Mismatch> {
    require(is_index(ty), "an integer as the index")
}

impl Checked<'_> {
    fn types(&self) -> &Types {
        &self.module.types
    }

    fn operand_types(&self) -> impl ExactSizeIterator<Item = Type> {
        self.inst
            .operands
            .iter()
            .map(|&operand| self.module.ty(operand))
    }

    /// The types of the operands, which must be exactly `COUNT`.
    fn operands<const COUNT: usize>(&self) -> Result<[Type; COUNT], Mismatch> {
        let operands: [Value; COUNT] =
            self.inst.operands[..].try_into().map_err(|_| OTHER_COUNT)?;
        Ok(operands.map(|operand| self.module.ty(operand)))
    }

    fn has_role(&self, role: Role) -> bool {
        self.inst.roles().contains(&role)
    }

    /// The type of the first operand.
    fn first(&self) -> Outcome {
        self.operand_types().next().ok_or(OTHER_COUNT)
    }

    /// The type that the result has been given, for operations where the operands do not tell.
    fn declared(&self) -> Type {
        self.inst
            .result()
            .map_or(Type::VOID, |result| self.module.ty(result))
    }

    /// The shape of the operands, which must be `count` scalars or vectors of one type.
    fn alike(&self, count: usize, kinds: Kinds) -> Result<Shape, Mismatch> {
        require(self.inst.operands.len() == count, OTHER_COUNT)?;
        let first = self.first()?;
        require(
            self.operand_types().all(|ty| ty == first),
            "operands of one type",
        )?;
        lanes_of(first, kinds)
    }

    fn pointee(&self, pointer: Type) -> Outcome {
        self.types().pointee(pointer).ok_or("a pointer")
    }
}

/// For opaque instructions, and for control flow that the validator checks against its
/// surroundings.
pub fn unchecked(checked: &Checked) -> Outcome {
    Ok(checked.declared())
}

pub fn branch(checked: &Checked) -> Outcome {
    require(
        checked.operands()? == [Type::BOOL],
        "a bool as its condition",
    )?;
    Ok(checked.declared())
}

pub fn switch(checked: &Checked) -> Outcome {
    let [selector] = checked.operands()?;
    require(is_index(selector), "an integer as its selector")?;
    Ok(checked.declared())
}

pub fn block(checked: &Checked) -> Outcome {
    checked.operands::<0>()?;
    Ok(checked.declared())
}

pub fn call(checked: &Checked) -> Outcome {
    let callee = checked.inst.callee().ok_or("a function to call")?;
    let parameters = checked
        .module
        .parameters(callee)
        .iter()
        .map(|&parameter| checked.module.ty(parameter));
    require(
        checked.operand_types().eq(parameters),
        "arguments that agree with the function's parameters",
    )?;
    Ok(checked.module[callee].result)
}

pub fn bind(checked: &Checked) -> Outcome {
    require(
        matches!(checked.inst.detail, Detail::Binding(_)),
        "a source variable",
    )?;
    checked.operands::<1>()?;
    Ok(Type::VOID)
}

pub fn specialization(checked: &Checked) -> Outcome {
    let [ty] = checked.operands()?;
    let is_scalar = ty.shape().is_some_and(Shape::is_scalar);
    require(
        is_scalar && checked.module.is_constant(checked.inst.operands[0]),
        "a scalar constant as its default",
    )?;
    Ok(ty)
}

pub fn shift(checked: &Checked) -> Outcome {
    let [value, count] = checked.operands()?;
    let lanes = lanes_of(value, Kinds::INTEGER)?.rows;
    require(
        lanes_of(count, Kinds::INTEGER)?.rows == lanes,
        "a count for each lane",
    )?;
    Ok(value)
}

pub fn ldexp(checked: &Checked) -> Outcome {
    let [value, exponent] = checked.operands()?;
    lanes_of(value, Kinds::FLOAT)?;
    require(
        exponent == value.with_scalar(Scalar::Int),
        "an int exponent for each lane",
    )?;
    Ok(value)
}

/// `VALUES` integers of one type, then an offset and a count.
pub fn bit_field<const VALUES: usize>(checked: &Checked) -> Outcome {
    require(checked.inst.operands.len() == VALUES + 2, OTHER_COUNT)?;
    let ty = checked.first()?;
    lanes_of(ty, Kinds::INTEGER32)?;
    let mut values = checked.operand_types().take(VALUES);
    require(
        values.all(|other| other == ty),
        "a field of the same type as the base",
    )?;
    let mut bounds = checked.operand_types().skip(VALUES);
    require(bounds.all(is_index), "integers as the offset and the count")?;
    Ok(ty)
}

pub fn select(checked: &Checked) -> Outcome {
    let [condition, when_true, when_false] = checked.operands()?;
    require(when_true == when_false, "two choices of one type")?;
    let lanes = lanes_of(condition, Kinds::BOOL)?.rows;
    require(
        lanes == 1 || when_true.lanes() == Some(lanes),
        "one condition, or one for each lane",
    )?;
    Ok(when_true)
}

pub fn convert(checked: &Checked) -> Outcome {
    let from = checked.alike(1, Kinds::NUMBER)?;
    let to = lanes_of(checked.declared(), Kinds::NUMBER)?;
    require(
        from.rows == to.rows && from.scalar != to.scalar,
        "a result of another scalar, with as many lanes",
    )?;
    let changes_sign = from.scalar.is_integer()
        && to.scalar.is_integer()
        && from.scalar.is_signed() != to.scalar.is_signed();
    require(
        !changes_sign,
        "integers to keep their signedness (`bitcast` changes it)",
    )?;
    Ok(to.into())
}

pub fn bitcast(checked: &Checked) -> Outcome {
    let from = checked.alike(1, Kinds::NUMBER)?;
    let to = lanes_of(checked.declared(), Kinds::NUMBER)?;
    let bits = |shape: Shape| shape.scalar.width() * u32::from(shape.rows);
    require(
        from != to && bits(from) == bits(to),
        "a result of another type with as many bits",
    )?;
    Ok(to.into())
}

pub fn scale(checked: &Checked) -> Outcome {
    let [scaled, factor] = checked.operands()?;
    let shape = match scaled.shape() {
        Some(shape) if shape.scalar.is_float() && !shape.is_scalar() => shape,
        _ => return Err("a floating-point vector or matrix"),
    };
    require(
        factor == shape.scalar.into(),
        "a scalar of the same kind as the factor",
    )?;
    Ok(scaled)
}

pub fn dot(checked: &Checked) -> Outcome {
    let shape = checked.alike(2, Kinds::FLOAT)?;
    require(shape.is_vector(), "vectors")?;
    Ok(shape.scalar.into())
}

pub fn integer_dot(checked: &Checked) -> Outcome {
    let mut types = checked.operand_types();
    let left = lanes_of(types.next().ok_or(OTHER_COUNT)?, Kinds::INTEGER)?;
    let right = lanes_of(types.next().ok_or(OTHER_COUNT)?, Kinds::INTEGER)?;
    let width = left.scalar.width();
    require(
        (left.rows, width) == (right.rows, right.scalar.width())
            && (left.is_vector() || width == 32),
        "two words, or two vectors of one size and width",
    )?;
    let is_signed = left.scalar.is_signed() || right.scalar.is_signed();
    let result = Scalar::integer(width.max(32), is_signed).into();
    require(
        types.len() <= 1 && types.all(|ty| ty == result),
        "a number of its result's type to add",
    )?;
    Ok(result)
}

pub fn bool_vector(checked: &Checked) -> Outcome {
    require(checked.alike(1, Kinds::BOOL)?.is_vector(), "a vector")?;
    Ok(Type::BOOL)
}

pub fn cross(checked: &Checked) -> Outcome {
    let shape = checked.alike(2, Kinds::FLOAT)?;
    require(shape.rows == 3, "vectors of three lanes")?;
    Ok(shape.into())
}

pub fn refract(checked: &Checked) -> Outcome {
    let [incident, normal, ratio] = checked.operands()?;
    let scalar = lanes_of(incident, Kinds::FLOAT)?.scalar;
    require(
        normal == incident && ratio == scalar.into(),
        "two vectors of one type, and a scalar",
    )?;
    Ok(incident)
}

pub fn matrix_product(checked: &Checked) -> Outcome {
    const EXPECTED: Mismatch = "a matrix and a matrix or vector whose sizes agree";
    let [Some(left), Some(right)] = checked.operands()?.map(Type::shape) else {
        return Err(EXPECTED);
    };
    require(
        left.scalar == right.scalar && left.scalar.is_float(),
        EXPECTED,
    )?;
    match (left.is_matrix(), right.is_matrix()) {
        (true, _) if left.columns == right.rows => {
            Ok(Type::matrix(left.scalar, right.columns, left.rows))
        }
        (false, true) if left.rows == right.rows => Ok(Type::vector(left.scalar, right.columns)),
        _ => Err(EXPECTED),
    }
}

pub fn outer_product(checked: &Checked) -> Outcome {
    let [column, row] = checked.operands()?;
    let column = lanes_of(column, Kinds::FLOAT)?;
    let row = lanes_of(row, Kinds::FLOAT)?;
    require(
        column.is_vector() && row.is_vector() && column.scalar == row.scalar,
        "two vectors of one kind",
    )?;
    Ok(Type::matrix(column.scalar, row.rows, column.rows))
}

pub fn transpose(checked: &Checked) -> Outcome {
    let [matrix] = checked.operands()?;
    matrix_of(matrix).map(|shape| Type::matrix(shape.scalar, shape.rows, shape.columns))
}

pub fn inverse(checked: &Checked) -> Outcome {
    let [matrix] = checked.operands()?;
    require(
        matrix_of(matrix).is_ok_and(|shape| shape.rows == shape.columns),
        "a square matrix",
    )?;
    Ok(matrix)
}

pub fn determinant(checked: &Checked) -> Outcome {
    Ok(matrix_of(inverse(checked)?)?.scalar.into())
}

/// A vector is made of scalars and smaller vectors. Anything else is made of exactly its parts.
pub fn construct(checked: &Checked) -> Outcome {
    let ty = checked.declared();
    let count = checked.inst.operands.len();
    let fits = if let Some(shape) = ty.shape()
        && shape.is_vector()
    {
        let kinds = Kinds::of(shape.scalar);
        let lanes = |part| Some(lanes_of(part, kinds).ok()?.components());
        let total: Option<usize> = checked.operand_types().map(lanes).sum();
        count > 1 && total == Some(shape.components())
    } else {
        let types = checked.types();
        let mut parts = (0..).zip(checked.operand_types());
        types.part_count(ty) == Some(count as u32)
            && parts.all(|(index, part)| types.part(ty, index) == Some(part))
    };
    require(fits, "operands that add up to its result")?;
    Ok(ty)
}

/// The type of the part of `composite` that the instruction's indices lead to.
fn indexed_part(checked: &Checked, composite: Type) -> Outcome {
    let path = checked.inst.indices();
    match checked.types().part_at(composite, path) {
        Some((part, _)) if !path.is_empty() => Ok(part),
        _ => Err("indices that are in range"),
    }
}

pub fn extract(checked: &Checked) -> Outcome {
    let [composite] = checked.operands()?;
    indexed_part(checked, composite)
}

pub fn insert(checked: &Checked) -> Outcome {
    let [composite, part] = checked.operands()?;
    require(
        indexed_part(checked, composite)? == part,
        "a value of the type of the part that it replaces",
    )?;
    Ok(composite)
}

pub fn swizzle(checked: &Checked) -> Outcome {
    const EXPECTED: Mismatch = "one or two vectors of one kind";
    let scalar = checked.first()?.scalar().ok_or(EXPECTED)?;
    require(checked.inst.operands.len() <= 2, EXPECTED)?;
    let mut available = 0;
    for ty in checked.operand_types() {
        let shape = ty.shape().ok_or(EXPECTED)?;
        require(shape.is_vector() && shape.scalar == scalar, EXPECTED)?;
        available += shape.components();
    }
    let chosen = checked.inst.indices();
    require((2..=4).contains(&chosen.len()), "two to four lanes")?;
    require(
        chosen.iter().all(|&lane| (lane as usize) < available),
        "lanes that are in range",
    )?;
    Ok(Type::vector(scalar, chosen.len() as u8))
}

fn chosen_lane(vector: Type, index: Type) -> Outcome {
    require_index(index)?;
    match vector.shape() {
        Some(shape) if shape.is_vector() => Ok(shape.scalar.into()),
        _ => Err("a vector"),
    }
}

pub fn extract_lane(checked: &Checked) -> Outcome {
    let [vector, index] = checked.operands()?;
    chosen_lane(vector, index)
}

pub fn insert_lane(checked: &Checked) -> Outcome {
    let [vector, index, lane] = checked.operands()?;
    require(
        chosen_lane(vector, index)? == lane,
        "a scalar of the vector's kind",
    )?;
    Ok(vector)
}

//! Type rules: which operands an operation takes, and the type of its result.

mod image;
mod memory;

pub use image::*;
pub use memory::*;

use crate::*;

/// What the operation expected and did not get, worded to follow "expects".
pub type Mismatch = &'static str;
type Outcome = Result<Type, Mismatch>;

#[derive(Clone, Copy)]
pub enum Rule {
    /// So many scalars or vectors of one type, giving that type, lane by lane.
    Lanes(usize, Kinds),
    /// As `Lanes`, giving another scalar in each lane.
    LanesTo(usize, Kinds, Scalar),
    /// As `Lanes`, but the lanes mix.
    Vectors(usize, Kinds),
    /// So many scalars or vectors of one type, giving one scalar.
    Reduce(usize, Kinds),
    /// Exactly these types, giving that one.
    Fixed(&'static [Type], Type),
    /// A rule of its own, for an operation that works lane by lane.
    OwnLanes(fn(&Checked) -> Outcome),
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
    ty.shape()
        .filter(|shape| !shape.is_matrix() && kinds.contains(shape.scalar))
        .ok_or(match kinds {
            Kinds::BOOL => "a bool or a vector of bools",
            Kinds::FLOAT => "a floating-point scalar or vector",
            Kinds::FLOAT32 => "a 32-bit float or a vector of them",
            Kinds::INTEGER => "an integer scalar or vector",
            Kinds::INTEGER32 => "a 32-bit integer or a vector of them",
            Kinds::NUMBER => "a number or a vector of numbers",
            _ => "a scalar or vector of a kind that it is defined for",
        })
}

fn matrix_of(ty: Type) -> Result<Shape, Mismatch> {
    ty.shape()
        .filter(|shape| shape.is_matrix() && shape.scalar.is_float())
        .ok_or("a matrix")
}

fn require_index(ty: Type) -> Result<(), Mismatch> {
    require(
        lanes_of(ty, Kinds::INTEGER).is_ok_and(Shape::is_scalar),
        "an integer as the index",
    )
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

    fn operands<const COUNT: usize>(&self) -> Result<[Type; COUNT], Mismatch> {
        let operands: [Value; COUNT] =
            self.inst.operands[..].try_into().map_err(|_| OTHER_COUNT)?;
        Ok(operands.map(|operand| self.module.ty(operand)))
    }

    fn first(&self) -> Outcome {
        self.operand_types().next().ok_or(OTHER_COUNT)
    }

    /// The type that the result has been given, for operations where the operands do not tell.
    fn declared(&self) -> Type {
        self.inst
            .result()
            .map_or(Type::VOID, |result| self.module.ty(result))
    }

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

/// For opaque instructions, and for control flow that the validator checks against its surroundings.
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
    require(
        require_index(selector).is_ok(),
        "an integer as its selector",
    )?;
    Ok(checked.declared())
}

pub fn block(checked: &Checked) -> Outcome {
    checked.operands::<0>().map(|_| checked.declared())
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
    checked.operands::<1>().map(|_| Type::VOID)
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
    require(
        checked
            .operand_types()
            .take(VALUES)
            .all(|other| other == ty),
        "a field of the same type as the base",
    )?;
    let mut bounds = checked.operand_types().skip(VALUES);
    require(
        bounds.all(|bound| require_index(bound).is_ok()),
        "integers as the offset and the count",
    )?;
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
    let (from, to) = (
        checked.alike(1, Kinds::NUMBER)?,
        lanes_of(checked.declared(), Kinds::NUMBER)?,
    );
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
    let (from, to) = (
        checked.alike(1, Kinds::NUMBER)?,
        lanes_of(checked.declared(), Kinds::NUMBER)?,
    );
    let bits = |shape: Shape| shape.scalar.width() * u32::from(shape.rows);
    require(
        from != to && bits(from) == bits(to),
        "a result of another type with as many bits",
    )?;
    Ok(to.into())
}

pub fn scale(checked: &Checked) -> Outcome {
    let [scaled, factor] = checked.operands()?;
    let shape = scaled
        .shape()
        .filter(|shape| shape.scalar.is_float() && !shape.is_scalar());
    let shape = shape.ok_or("a floating-point vector or matrix")?;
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
    let (column, row) = (
        lanes_of(column, Kinds::FLOAT)?,
        lanes_of(row, Kinds::FLOAT)?,
    );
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

/// A vector is made of scalars and smaller vectors; anything else of exactly its parts.
pub fn construct(checked: &Checked) -> Outcome {
    let ty = checked.declared();
    let fits = match ty.shape().filter(|shape| shape.is_vector()) {
        Some(shape) => {
            let lanes = |part| {
                lanes_of(part, Kinds::of(shape.scalar))
                    .map(Shape::components)
                    .ok()
            };
            let total: Option<usize> = checked.operand_types().map(lanes).sum();
            checked.inst.operands.len() > 1 && total == Some(shape.components())
        }
        None => {
            checked.types().part_count(ty) == Some(checked.inst.operands.len() as u32)
                && (0..)
                    .zip(checked.operand_types())
                    .all(|(index, part)| checked.types().part(ty, index) == Some(part))
        }
    };
    require(fits, "operands that add up to its result")?;
    Ok(ty)
}

fn indexed_part(checked: &Checked, composite: Type) -> Outcome {
    let path = checked.inst.indices();
    let part = checked
        .types()
        .part_at(composite, path)
        .filter(|_| !path.is_empty());
    Ok(part.ok_or("indices that are in range")?.0)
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
    let lanes = |ty: Type| {
        ty.shape()
            .filter(|shape| shape.is_vector() && shape.scalar == scalar)
            .map(Shape::components)
    };
    let available: Option<usize> = checked.operand_types().map(lanes).sum();
    let available = available
        .filter(|_| checked.inst.operands.len() <= 2)
        .ok_or(EXPECTED)?;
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
    Ok(vector
        .shape()
        .filter(|shape| shape.is_vector())
        .ok_or("a vector")?
        .scalar
        .into())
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

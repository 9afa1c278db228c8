//! Constant folding: evaluates an expression whose operands are constant, as it is added to the
//! tree.
//!
//! A constant is its scalars end to end, so an index or a member is only an offset into those. For
//! arithmetic, [`compute`](crate::compute) writes the IR that lowering would write, in a scratch
//! module, and the IR's own operation table evaluates it. So a constant cannot disagree with the
//! same code at run time.

use crate::compute;
use crate::intrinsic::Intrinsic;
use crate::operator::BinaryOperator;
use crate::report::Report;
use crate::tree::{Constant, Expression, ExpressionId, ExpressionKind, OverloadId, Tree};
use crate::types::{Type, Types};
use shaderscope_ir::{
    Bits, Builder, Components, Module, Op, Shape, SideTable, Span, Value, Values, limits,
};

/// The scalars that all constant expressions together may make or compare.
const MOST_WORK: usize = 16 * limits::COMPONENTS;
/// The scratch module is replaced once it holds this many instructions.
const SCRATCH_INSTRUCTIONS: usize = 4096;

/// Adds expressions to a tree, and folds those that are constant.
#[derive(Default)]
pub struct Folder {
    scratch: Module,
    /// The constant that each result in the scratch module came to.
    results: SideTable<Value, Option<Value>>,
    /// The scalars that have been made or compared so far.
    work: usize,
}

impl Folder {
    /// Adds an expression to the tree, with its value if it is constant. The only error that it
    /// reports is that the constants have grown too large.
    pub fn add_expression(
        &mut self,
        tree: &mut Tree,
        kind: ExpressionKind,
        ty: Type,
        span: Span,
        report: &mut Report,
    ) -> ExpressionId {
        let mut has_effects = match kind {
            ExpressionKind::Assign { .. }
            | ExpressionKind::Call(..)
            | ExpressionKind::SubroutineCall(..) => true,
            ExpressionKind::BuiltIn(overload, _) => tree[overload].has_effects(),
            _ => false,
        };
        let mut is_literal = matches!(
            kind,
            ExpressionKind::Unary(..) | ExpressionKind::Binary(..) | ExpressionKind::BuiltIn(..)
        );
        let mut is_specialized = false;
        let mut has_constant_operands = true;
        for operand in kind.operands() {
            let operand = &tree[operand];
            has_effects |= operand.has_effects;
            is_literal &= operand.is_literal;
            is_specialized |= operand.is_specialized;
            has_constant_operands &= operand.constant.is_some();
        }
        let constant = if has_constant_operands && !has_effects {
            Folding {
                folder: self,
                tree,
                report,
                span,
            }
            .fold(&kind, ty)
        } else {
            None
        };
        tree.expressions.push(Expression {
            kind,
            ty,
            span,
            constant,
            is_specialized,
            has_effects,
            is_literal,
        })
    }

    /// Lets `build` write IR on the values of `operands`, and runs that IR.
    fn evaluate(
        &mut self,
        tree: &Tree,
        operands: &[ExpressionId],
        build: impl FnOnce(&mut Builder, &[Value]) -> Option<Value>,
    ) -> Option<&[Bits]> {
        if self.scratch.insts.len() > SCRATCH_INSTRUCTIONS {
            self.scratch = Module::default();
            self.results = SideTable::default();
        }
        let module = &mut self.scratch;
        let mut values = Values::new();
        for &operand in operands {
            let shape = tree[operand].ty.shape()?;
            values.push(module.constant(shape.into(), tree.constant(operand)?));
        }
        let region = module.globals;
        module[region].insts.clear();
        let result = build(&mut Builder::new(module, region), &values)?;
        for index in 0..module[region].insts.len() {
            let inst = module[region].insts[index];
            for operand in &mut module[inst].operands {
                *operand = self.results[*operand].unwrap_or(*operand);
            }
            let value = module[inst].result()?;
            let components = module.evaluate(inst)?;
            self.results[value] = Some(module.constant(module.ty(value), &components));
        }
        module.as_constant(self.results[result].unwrap_or(result))
    }
}

/// The folding of one expression, which stands at `span`.
struct Folding<'a> {
    folder: &'a mut Folder,
    tree: &'a mut Tree,
    report: &'a mut Report,
    span: Span,
}

impl Folding<'_> {
    /// The value of an expression whose operands are all constant, if it counts as constant.
    fn fold(&mut self, kind: &ExpressionKind, ty: Type) -> Option<Constant> {
        let tree = &*self.tree;
        match *kind {
            ExpressionKind::Index(whole, index) => {
                let (_, length) = tree.types.indexed(tree[whole].ty)?;
                let last = length.known()? - 1;
                let position = tree.integer(index)?.clamp(0, last.into()) as usize;
                self.part(whole, position * tree.types.components(ty))
            }
            ExpressionKind::Member(whole, position) => {
                let Type::Struct(id) = tree[whole].ty else {
                    return None;
                };
                let earlier = &tree.types[id].members[..position as usize];
                let offset = earlier
                    .iter()
                    .map(|member| tree.types.components(member.ty))
                    .sum();
                self.spend(position as usize)?;
                self.part(whole, offset)
            }
            ExpressionKind::Conditional(condition, accept, reject) => {
                let holds = tree.constant(condition)? == [1];
                let chosen = if holds { accept } else { reject };
                tree[chosen].constant
            }
            ExpressionKind::Binary(BinaryOperator::Comma, _, right) => {
                if tree.semantics.folds_commas {
                    tree[right].constant
                } else {
                    None
                }
            }
            ExpressionKind::Swizzle(vector, ref lanes) => {
                let components = tree.constant(vector)?;
                let chosen: Components = lanes
                    .iter()
                    .map(|&lane| components[usize::from(lane)])
                    .collect();
                Some(self.tree.add_constant(&chosen))
            }
            ExpressionKind::Construct(ref parts) if self.is_concatenation(ty, parts) => {
                self.concatenate(parts, ty)
            }
            // On arrays and structs, the only operators are `==` and `!=`.
            ExpressionKind::Binary(operator, left, right) if tree[left].ty.shape().is_none() => {
                let compared = tree[left].ty;
                self.spend(tree.types.components(compared))?;
                let tree = &*self.tree;
                let are_equal = equal(
                    &tree.types,
                    compared,
                    tree.constant(left)?,
                    tree.constant(right)?,
                );
                let holds = are_equal == (operator == BinaryOperator::Equal);
                Some(self.tree.add_constant(&[holds.into()]))
            }
            ExpressionKind::BuiltIn(overload, ref arguments) => self.call(overload, arguments, ty),
            _ => self.compute(kind, ty.shape()?),
        }
    }

    /// The part of the constant `whole` that starts `offset` scalars into it.
    fn part(&self, whole: ExpressionId, offset: usize) -> Option<Constant> {
        let Constant(start) = self.tree[whole].constant?;
        Some(Constant(start + offset as u32))
    }

    /// Whether a constructor just lays its arguments end to end, as most do.
    fn is_concatenation(&self, ty: Type, parts: &[ExpressionId]) -> bool {
        let Some(shape) = ty.shape() else {
            return true;
        };
        let mut components = 0;
        for &part in parts {
            match self.tree[part].ty.shape() {
                Some(part) if part.scalar == shape.scalar && !part.is_matrix() => {
                    components += part.components()
                }
                _ => return false,
            }
        }
        components == shape.components()
    }

    fn concatenate(&mut self, parts: &[ExpressionId], ty: Type) -> Option<Constant> {
        let contents = self.tree.types.contents(ty);
        if contents.resources > 0 || matches!(ty, Type::Reference(_)) {
            return None;
        }
        self.spend(contents.components)?;
        let start = self.tree.components.len() as u32;
        for &part in parts {
            let first = self.tree[part].constant?.0 as usize;
            let count = self.tree.types.components(self.tree[part].ty);
            self.tree
                .components
                .extend_from_within(first..first + count);
        }
        Some(Constant(start))
    }

    /// Counts work. Past the limit, it reports that and gives `None`.
    fn spend(&mut self, work: usize) -> Option<()> {
        self.folder.work += work;
        if self.folder.work > MOST_WORK {
            self.report.error(
                self.span,
                format!(
                    "the constants are too large: the limit for all of them is {MOST_WORK} numbers"
                ),
            );
            self.report.close();
            return None;
        }
        Some(())
    }

    /// Folds by way of the IR.
    fn compute(&mut self, kind: &ExpressionKind, shape: Shape) -> Option<Constant> {
        let tree = &*self.tree;
        let folder = &mut *self.folder;
        let components = match *kind {
            ExpressionKind::Construct(ref parts) => {
                folder.evaluate(tree, parts, |builder, parts| {
                    Some(compute::construct(builder, shape, parts))
                })
            }
            ExpressionKind::Unary(operator, operand) => {
                folder.evaluate(tree, &[operand], |builder, operands| {
                    Some(compute::unary(builder, operator, operands[0]))
                })
            }
            ExpressionKind::Binary(operator, left, right) => {
                folder.evaluate(tree, &[left, right], |builder, sides| {
                    Some(compute::binary(
                        builder,
                        &tree.semantics,
                        operator,
                        sides[0],
                        sides[1],
                    ))
                })
            }
            _ => None,
        }?;
        Some(self.tree.add_constant(components))
    }

    /// Folds a call of a built-in function. A struct is worked out one member at a time.
    fn call(&mut self, id: OverloadId, arguments: &[ExpressionId], ty: Type) -> Option<Constant> {
        let tree = &*self.tree;
        let intrinsic = tree[id].intrinsic;
        if !intrinsic.can_fold() {
            return None;
        }
        let (results, result_type) = match ty {
            Type::Struct(id) => (tree.types[id].members.len(), shaderscope_ir::Type::VOID),
            _ => (1, ty.shape()?.into()),
        };
        let mut lanes = Components::new();
        for position in 0..results {
            let folded = self.folder.evaluate(tree, arguments, |builder, arguments| {
                let results = compute::call(builder, intrinsic, arguments, result_type);
                results.get(position).copied()
            });
            lanes.extend_from_slice(folded?);
        }
        if let Intrinsic::Plain(op) | Intrinsic::Spread(op) = intrinsic
            && tree.semantics.folds_undefined_to_zero
        {
            zero_undefined(tree, op, arguments, &mut lanes);
        }
        Some(self.tree.add_constant(&lanes))
    }
}

/// Zeroes each lane of `result` whose arguments are outside the domain of `op`.
fn zero_undefined(tree: &Tree, op: Op, arguments: &[ExpressionId], result: &mut [Bits]) {
    for (lane, bits) in result.iter_mut().enumerate() {
        let number = |position: usize| {
            let argument = *arguments.get(position)?;
            let scalar = tree[argument].ty.shape()?.scalar;
            let lanes = tree.constant(argument)?;
            Some(scalar.decode(lanes[lane.min(lanes.len() - 1)]))
        };
        let [x, y, z] = [0, 1, 2].map(|position| number(position).unwrap_or(0.0));
        let is_undefined = match op {
            Op::Asin | Op::Acos => x.abs() > 1.0,
            Op::Acosh => x < 1.0,
            Op::Atanh => x.abs() >= 1.0,
            Op::Log | Op::Log2 | Op::InverseSqrt => x <= 0.0,
            Op::Sqrt => x < 0.0,
            Op::Pow => x < 0.0 || (x == 0.0 && y <= 0.0),
            Op::Normalize => x == 0.0,
            Op::Smoothstep => x >= y,
            Op::Clamp => y > z,
            _ => false,
        };
        if is_undefined {
            *bits = 0;
        }
    }
}

/// `==` on constants. Floats cannot be compared by their bits, as zero equals minus zero, and NaN
/// equals nothing.
fn equal(types: &Types, ty: Type, left: &[Bits], right: &[Bits]) -> bool {
    let mut start = 0;
    let mut part_is_equal = |part: Type| {
        let range = start..start + types.components(part);
        start = range.end;
        equal(types, part, &left[range.clone()], &right[range])
    };
    match (ty, types.as_array(ty)) {
        (Type::Shaped(shape), _) if shape.scalar.is_float() => left
            .iter()
            .zip(right)
            .all(|(&left, &right)| shape.scalar.decode(left) == shape.scalar.decode(right)),
        (Type::Struct(id), _) => types[id]
            .members
            .iter()
            .all(|member| part_is_equal(member.ty)),
        (_, Some(array)) => {
            (0..array.length.known().unwrap_or(0)).all(|_| part_is_equal(array.element))
        }
        _ => left == right,
    }
}

//! Calls of built-in functions. Each becomes a row of the library, or plainer code.

use super::Reader;
use super::expression::undo_splat;
use crate::program::{Expression, Kind, binary, convert, number, sequence};
use crate::{Language, library};
use shaderscope_ir::spirv::{MemorySemantics, Scope};
use shaderscope_ir::{Op, Role, Scalar, Span};
use shaderscope_tree::intrinsic::{ImageAccess, Intrinsic, Overload, Use};
use shaderscope_tree::types::{Opaque, Type};
use shaderscope_tree::{BinaryOperator, ExpressionId, UnaryOperator};

/// The operations that GLSL or HLSL calls as functions, and that are operators elsewhere.
const OPERATORS: [(Op, BinaryOperator); 10] = [
    (Op::Eq, BinaryOperator::Equal),
    (Op::Ne, BinaryOperator::NotEqual),
    (Op::Lt, BinaryOperator::Less),
    (Op::Le, BinaryOperator::LessEqual),
    (Op::Gt, BinaryOperator::Greater),
    (Op::Ge, BinaryOperator::GreaterEqual),
    (Op::And, BinaryOperator::BitAnd),
    (Op::Or, BinaryOperator::BitOr),
    (Op::Mul, BinaryOperator::Multiply),
    (Op::Rem, BinaryOperator::Remainder),
];

impl Reader<'_> {
    pub(super) fn built_in(
        &mut self,
        overload: &Overload,
        arguments: &[ExpressionId],
        ty: Type,
        span: Span,
    ) -> Expression {
        let mut arguments = self.expressions(arguments);
        let call = match overload.intrinsic {
            _ if self.program.has_failed() => Some(Expression::zero(ty)),
            Intrinsic::Plain(op) | Intrinsic::Spread(op) => self.operation(op, arguments, ty),
            Intrinsic::Formula(_) => self.formula(overload.name, arguments, ty),
            // More arguments than three name a scope and an order.
            Intrinsic::Atomic(op) if arguments.len() <= 3 => self.atomic(op, arguments, ty),
            Intrinsic::Image(access) => Some(texture(access, overload, arguments, ty)),
            Intrinsic::Evaluate => Some(self.evaluate(arguments, ty)),
            Intrinsic::Barrier(_, Scope::Subgroup, _) => None,
            Intrinsic::Barrier(waits, _, kinds) => Some(barrier(waits.is_some(), kinds)),
            Intrinsic::UniformLoad if self.program.to == Language::Wgsl => {
                row("workgroupUniformLoad", arguments, ty)
            }
            Intrinsic::UniformLoad => {
                let wait = || barrier(true, MemorySemantics::WORKGROUP_MEMORY);
                let mut steps = vec![wait()];
                let value = self.program.hold("loaded", arguments.remove(0), &mut steps);
                steps.push(wait());
                Some(sequence(steps, value))
            }
            Intrinsic::Zero => Some(sequence(arguments, Expression::zero(ty))),
            Intrinsic::NonUniform => arguments.pop(),
            _ => None,
        };
        call.unwrap_or_else(|| {
            let what = format!("`{}`", overload.name);
            self.program.refuse(
                span,
                &what,
                "take the call out, and add the target's own way to the port",
            );
            Expression::zero(ty)
        })
    }

    fn operation(
        &mut self,
        op: Op,
        mut arguments: Vec<Expression>,
        ty: Type,
    ) -> Option<Expression> {
        if let Some(&(_, operator)) = OPERATORS.iter().find(|row| row.0 == op) {
            if !arguments[0].is_implicit {
                undo_splat(&mut arguments[1]);
            }
            return Some(Expression::new(Kind::Binary(operator), arguments, ty));
        }
        match op {
            Op::Not => return Some(arguments.remove(0).unary(UnaryOperator::Not)),
            Op::Select => return Some(self.select(arguments, [2, 1, 0], ty)),
            // A row gives the type of its argument.
            Op::BitCount | Op::LowestBit | Op::HighestBit => {
                let own = arguments[0].ty;
                return Some(convert(
                    row(library::name_of(op)?, arguments, own)?,
                    ty.shape()?.scalar,
                ));
            }
            Op::BitFieldExtract | Op::BitFieldInsert => {
                for bound in arguments.iter_mut().rev().take(2) {
                    *bound = convert(bound.take(), Scalar::Uint);
                }
            }
            _ => {}
        }
        row(library::name_of(op)?, arguments, ty)
    }

    /// The tree knows these only by the names that their languages give them.
    fn formula(
        &mut self,
        name: &str,
        mut arguments: Vec<Expression>,
        ty: Type,
    ) -> Option<Expression> {
        let first = arguments[0].ty;
        let scalar = first.shape()?.scalar;
        let mut steps = Vec::new();
        let value = match name {
            "abs" if scalar == Scalar::Uint => arguments.remove(0),
            "all" | "any" if arguments[0].is_scalar() => arguments.remove(0),
            "mix" | "select" => self.select(arguments, [0, 1, 2], ty),
            "mad" => row("fma", arguments, ty)?,
            "ldexp" => row("scaleByPower", arguments, ty)?,
            "sign" if scalar == Scalar::Uint => {
                let is_set = binary(
                    BinaryOperator::NotEqual,
                    arguments.remove(0),
                    Expression::zero(first),
                );
                convert(is_set, Scalar::Int)
            }
            "sign" => convert(row(name, arguments, first)?, Scalar::Int),
            "pow"
                if self.program.to != Language::Hlsl
                    && arguments[1].is_always(|power| power == 2.0) =>
            {
                row("square", vec![arguments.remove(0)], ty)?
            }
            // The tree has HLSL's matrices with their rows as columns.
            "mul" => {
                self.keep_order(&mut arguments, &mut steps);
                arguments.reverse();
                Expression::new(Kind::Binary(BinaryOperator::Multiply), arguments, ty)
            }
            "modf" if arguments.len() == 1 => {
                let whole = self.program.add_local("whole", first);
                steps.push(Expression::declare(whole, None));
                arguments.push(self.program.name(whole));
                let fraction =
                    self.program
                        .hold("fraction", row(name, arguments, first)?, &mut steps);
                Expression::construct(ty, vec![fraction, self.program.name(whole)])
            }
            "frexp" => {
                let number = self.program.hold("number", arguments.remove(0), &mut steps);
                let power = row(
                    "exponent",
                    vec![number.clone()],
                    Type::vector(Scalar::Int, number.lanes()),
                )?;
                let significand = row("significand", vec![number], first)?;
                if arguments.is_empty() {
                    Expression::construct(ty, vec![significand, power])
                } else {
                    steps.push(arguments.remove(0).assign(power));
                    significand
                }
            }
            _ if name == "bitcast" || name == "asfloat" || name.contains("BitsTo") => {
                let name = match (scalar, ty.shape()?.scalar) {
                    (from, to) if from.width() != 32 || to.width() != 32 => return None,
                    (from, to) if from.is_float() == to.is_float() => {
                        return Some(convert(arguments.remove(0), to));
                    }
                    (_, Scalar::Int) => "floatBitsToInt",
                    (_, Scalar::Uint) => "floatBitsToUint",
                    (Scalar::Int, _) => "intBitsToFloat",
                    _ => "uintBitsToFloat",
                };
                row(name, arguments, ty)?
            }
            _ => row(name, arguments, ty)?,
        };
        Some(sequence(steps, value))
    }

    /// Computes arguments ahead, where they are about to change places and that could matter.
    fn keep_order(&mut self, arguments: &mut [Expression], steps: &mut Vec<Expression>) {
        if arguments
            .iter()
            .any(|argument| self.program.has_effects(argument))
        {
            for argument in arguments.iter_mut().filter(|each| each.value.is_none()) {
                *argument = self.program.hold("operand", argument.take(), steps);
            }
        }
    }

    /// `places` says where the arguments have the value for false, that for true, and the condition.
    fn select(
        &mut self,
        mut arguments: Vec<Expression>,
        places: [usize; 3],
        ty: Type,
    ) -> Expression {
        let mut steps = Vec::new();
        self.keep_order(&mut arguments, &mut steps);
        let [no, yes, mut which] = places.map(|place| arguments[place].take());
        undo_splat(&mut which);
        let chosen = match which.is_scalar() {
            true => Expression::new(Kind::Conditional, vec![which, yes, no], ty),
            false => library::call("select", vec![no, yes, which], ty),
        };
        sequence(steps, chosen)
    }

    fn atomic(&mut self, op: Op, mut arguments: Vec<Expression>, ty: Type) -> Option<Expression> {
        let name = match op {
            Op::Sub => "atomicSub",
            Op::AtomicExchange if ty == Type::Void => "atomicStore",
            _ => library::name_of(op)?,
        };
        if !matches!(ty, Type::Struct(_)) {
            return row(name, arguments, ty);
        }
        let mut steps = Vec::new();
        let expected = self
            .program
            .share("expected", arguments[1].take(), &mut steps);
        arguments[1] = expected.clone();
        let old = self
            .program
            .hold("old", row(name, arguments, expected.ty)?, &mut steps);
        let was_exchanged = binary(BinaryOperator::Equal, old.clone(), expected);
        Some(sequence(
            steps,
            Expression::construct(ty, vec![old, was_exchanged]),
        ))
    }

    /// Outside SkSL a child shader is a texture, which is sampled at a position in texels.
    fn evaluate(&mut self, mut arguments: Vec<Expression>, ty: Type) -> Expression {
        if self.program.to == Language::Sksl {
            return library::call(
                if arguments.len() == 2 {
                    "eval"
                } else {
                    "blend"
                },
                arguments,
                ty,
            );
        }
        let [child, position] = [0, 1].map(|place| arguments[place].take());
        let size = Kind::Texture(ImageAccess::Size, vec![Use::Value]);
        let size = Expression::new(size, vec![child.clone()], Type::vector(Scalar::Uint, 2));
        let coordinate = binary(
            BinaryOperator::Divide,
            position,
            convert(size, Scalar::Float),
        );
        let uses = vec![Use::Value, Use::Value, Use::Role(Role::Lod)];
        let operands = vec![child, coordinate, number(Scalar::Float, 0.0)];
        Expression::new(Kind::Texture(ImageAccess::Sample, uses), operands, ty)
    }
}

/// Calls a row, with the scalars that the author wrote where they can stand among vectors.
fn row(name: &str, mut arguments: Vec<Expression>, ty: Type) -> Option<Expression> {
    let row = library::find(name, &arguments)?;
    let is_spread = |&place: &usize| arguments[place].is_implicit && arguments[place].is_splat();
    if row.spread.iter().all(is_spread) {
        for &place in row.spread {
            undo_splat(&mut arguments[place]);
        }
    }
    Some(Expression::new(Kind::BuiltIn(row), arguments, ty))
}

fn texture(
    access: ImageAccess,
    overload: &Overload,
    mut arguments: Vec<Expression>,
    ty: Type,
) -> Expression {
    let mut uses: Vec<Use> = overload.parameters.iter().map(|each| each.usage).collect();
    let is_texture = |each: &Expression| matches!(each.ty, Type::Opaque(opaque) if !matches!(opaque, Opaque::Sampler { .. }));
    let place = arguments.iter().position(is_texture).unwrap_or(0);
    uses.truncate(arguments.len());
    uses[..=place].rotate_right(1);
    arguments[..=place].rotate_right(1);
    Expression::new(Kind::Texture(access, uses), arguments, ty)
}

fn barrier(waits: bool, kinds: MemorySemantics) -> Expression {
    let is_shared = kinds == MemorySemantics::WORKGROUP_MEMORY;
    let mut names = Vec::new();
    if waits && kinds.contains(MemorySemantics::UNIFORM_MEMORY) {
        names.push("storageBarrier");
    } else if waits && kinds.contains(MemorySemantics::IMAGE_MEMORY) {
        names.push("textureBarrier");
    }
    let last = match (waits, is_shared) {
        (false, true) => "groupMemoryBarrier",
        (false, false) => "memoryBarrier",
        _ if kinds.contains(MemorySemantics::WORKGROUP_MEMORY) => "workgroupBarrier",
        _ => names.pop().unwrap_or("workgroupBarrier"),
    };
    let call = |name| library::call(name, Vec::new(), Type::Void);
    sequence(names.into_iter().map(call).collect(), call(last))
}

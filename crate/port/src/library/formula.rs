//! Turns a formula into code, in place or in a helper.
//!
//! A formula is written as in GLSL, with the rows of the library as its functions. Comparisons and
//! `?:` go lane by lane. `T` makes the type of the result. `F`, `I` and `U` make floats, ints and
//! uints with the lanes of the first argument, and `S` makes one of its scalars.

use super::{call, parameters, words};
use crate::program::{
    Expression, Kind, Program, StatementKind, binary, convert, index, number, splat, swizzle,
};
use crate::syntax::{self, Head, Syntax};
use shaderscope_ir::{Scalar, Span};
use shaderscope_tree::Direction;
use shaderscope_tree::types::Type;

pub struct Formula<'a> {
    pub signature: &'a str,
    pub text: &'a str,
    /// The comment on the helper.
    pub about: &'a str,
    pub inlining: Inlining,
}

/// When a formula stands in the place of its call.
#[derive(PartialEq)]
pub enum Inlining {
    Never,
    /// Where it uses each argument once.
    Once,
    /// Also where those that it repeats are variables or numbers.
    Repeating,
}

impl Formula<'_> {
    /// The code for a call that stands at `span`.
    pub fn apply(
        &self,
        program: &mut Program,
        arguments: Vec<Expression>,
        result: Type,
        span: Span,
    ) -> Expression {
        let names = parameters(self.signature);
        let mut scope = Scope {
            values: Vec::new(),
            first: arguments.first().map_or(result, |first| first.ty),
            result,
            span,
        };
        let can_stand = |(name, argument): (&&str, &Expression)| {
            words(self.text).filter(|word| word == name).count() == 1
                || (self.inlining == Inlining::Repeating
                    && (argument.is_number() || argument.is_fixed_place()))
        };
        let keeps_order =
            arguments.len() == 1 || !arguments.iter().any(|each| program.has_effects(each));
        let is_one_step = self.inlining != Inlining::Never && !self.text.contains(';');
        if is_one_step && keeps_order && names.iter().zip(&arguments).all(can_stand) {
            scope.values = names.into_iter().zip(arguments).collect();
            return scope.parse(program, self.text);
        }
        let is_assigned = |name: &str| self.text.starts_with(&format!("{name} = "));
        let direction = |name| {
            if is_assigned(name) {
                Direction::Out
            } else {
                Direction::In
            }
        };
        let directed: Vec<_> = names.iter().map(|&name| (name, direction(name))).collect();
        let name = self.signature.split('(').next().unwrap_or_default();
        program.call_helper(
            (name, self.about),
            &directed,
            arguments,
            result,
            |program, values| {
                scope.values = names.into_iter().zip(values).collect();
                let steps = self.text.split(';');
                steps
                    .map(|step| scope.step(program, step.trim()).made())
                    .collect()
            },
        )
    }
}

struct Scope<'a> {
    values: Vec<(&'a str, Expression)>,
    first: Type,
    result: Type,
    span: Span,
}

impl<'a> Scope<'a> {
    fn step(&mut self, program: &mut Program, step: &'a str) -> StatementKind {
        let Some((name, text)) = step.split_once(" = ") else {
            return StatementKind::Return(Some(self.parse(program, step)));
        };
        let value = self.parse(program, text);
        if let Some(known) = self.value(name) {
            return StatementKind::Expression(known.assign(value));
        }
        let variable = program.add_local(name, value.ty);
        self.values.push((name, program.name(variable)));
        StatementKind::Declare(variable, Some(value))
    }

    fn value(&self, name: &str) -> Option<Expression> {
        let (_, value) = self.values.iter().find(|(known, _)| *known == name)?;
        Some(value.clone())
    }

    fn parse(&self, program: &Program, text: &str) -> Expression {
        self.build(program, &syntax::parse(text).expect("a formula parses"))
    }

    fn build(&self, program: &Program, syntax: &Syntax) -> Expression {
        let mut operands: Vec<_> = syntax
            .operands
            .iter()
            .map(|each| self.build(program, each))
            .collect();
        let built = match &syntax.head {
            Head::Name(name) => return self.value(name).expect("a formula declares its names"),
            Head::Number(digits) => self.number(digits),
            Head::Unary(operator) => operands.remove(0).unary(*operator),
            Head::Binary(operator) => binary(*operator, operands.remove(0), operands.remove(0)),
            Head::Index => index(program, operands.remove(0), operands.remove(0)),
            Head::Field(letters) => {
                let lane = |letter| "xyzw".find(letter).unwrap_or(0) as u8;
                swizzle(
                    operands.remove(0),
                    &letters.chars().map(lane).collect::<Vec<_>>(),
                )
            }
            Head::Conditional if operands[0].is_scalar() => {
                let ty = operands[1].ty;
                Expression::new(Kind::Conditional, operands, ty)
            }
            Head::Conditional => {
                let lanes = operands[0].lanes();
                let arguments: Vec<_> = operands
                    .into_iter()
                    .rev()
                    .map(|each| splat(each, lanes))
                    .collect();
                let ty = arguments[0].ty;
                call("select", arguments, ty)
            }
            Head::Call(name) => self.call(name, operands),
        };
        built.at(self.span)
    }

    fn number(&self, digits: &str) -> Expression {
        let plain = digits.trim_end_matches('u');
        let value = match plain.strip_prefix("0x") {
            Some(hexadecimal) => u32::from_str_radix(hexadecimal, 16).map(f64::from).ok(),
            None => plain.parse().ok(),
        };
        let scalar = match self.first.shape().map(|shape| shape.scalar) {
            _ if plain != digits => Scalar::Uint,
            _ if !digits.contains('.') => Scalar::Int,
            Some(Scalar::Half) => Scalar::Half,
            _ => Scalar::Float,
        };
        Expression {
            kind: Kind::Number(Some(plain.into())),
            ..number(scalar, value.expect("a formula's numbers are plain"))
        }
    }

    fn call(&self, name: &str, mut arguments: Vec<Expression>) -> Expression {
        let (scalar, lanes) = self
            .first
            .shape()
            .map_or((Scalar::Float, 1), |shape| (shape.scalar, shape.rows));
        let constructed = match name {
            "T" => Some(self.result),
            "S" => Some(Type::vector(scalar, 1)),
            "F" => Some(Type::vector(Scalar::Float, lanes)),
            "I" => Some(Type::vector(Scalar::Int, lanes)),
            "U" => Some(Type::vector(Scalar::Uint, lanes)),
            _ => name.split_once("vec").map(|(prefix, size)| {
                let scalar = match prefix {
                    "i" => Scalar::Int,
                    "u" => Scalar::Uint,
                    _ => Scalar::Float,
                };
                Type::vector(scalar, size.parse().unwrap_or(1))
            }),
        };
        if let Some(ty @ Type::Shaped(shape)) = constructed {
            if arguments.len() == 1 && !shape.is_matrix() {
                let converted = convert(arguments.remove(0), shape.scalar);
                return splat(
                    Expression {
                        is_implicit: false,
                        ..converted
                    },
                    shape.rows,
                );
            }
            let parts = arguments
                .into_iter()
                .map(|part| convert(part, shape.scalar));
            return Expression::construct(ty, parts.collect());
        }
        let lanes = arguments.iter().map(Expression::lanes).max().unwrap_or(1);
        let scalar = arguments[0].scalar().unwrap_or(Scalar::Float);
        let result = match name {
            "dot" | "length" | "all" | "any" => Type::vector(scalar, 1),
            "floatBitsToUint" | "f32tof16" => Type::vector(Scalar::Uint, lanes),
            "uintBitsToFloat" | "f16tof32" => Type::vector(Scalar::Float, lanes),
            "packHalf2x16" | "pack4xU8" | "pack4xI8" => Type::UINT,
            "unpackHalf2x16" => Type::vector(Scalar::Float, 2),
            "unpack4xU8" => Type::vector(Scalar::Uint, 4),
            "unpack4xI8" => Type::vector(Scalar::Int, 4),
            "transpose" => arguments[0].ty,
            _ => Type::vector(scalar, lanes),
        };
        call(name, arguments, result)
    }
}

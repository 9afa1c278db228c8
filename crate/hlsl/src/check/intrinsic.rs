//! Calls of intrinsic functions.

use super::call::Call;
use super::value::any_failed;
use super::{Checker, Value};
use crate::library::{self, Action, Domain, Function, bits, formula};
use crate::types::{Form, Kind, Numeric, Ty};
use shaderscope_ir::spirv::{ExecutionModel, MemorySemantics, Scope};
use shaderscope_ir::{Diagnostic, Effect, Op, Span};
use shaderscope_tree::formula::reinterpret;
use shaderscope_tree::intrinsic::Intrinsic::{self, Formula, Plain};
use shaderscope_tree::{
    BinaryOperator, Block, Direction, ExpressionKind, Statement, StatementKind, Storage,
};

impl<'a> Checker<'a> {
    pub(super) fn intrinsic(&mut self, call: Call<'_, 'a>) -> Value {
        let Call {
            name,
            arguments,
            span,
            ..
        } = call;
        let Some(function) = library::find(self.text(name.word.name)) else {
            return self.unknown(name.word, "function");
        };
        if any_failed(arguments) {
            return self.poison(span);
        }
        self.distribute(arguments, span, &mut |checker, arguments| {
            checker.apply_intrinsic(function, Call { arguments, ..call })
        })
    }

    fn apply_intrinsic(&mut self, function: &'static Function, call: Call<'_, 'a>) -> Value {
        let Call {
            name,
            arguments,
            span,
            ..
        } = call;
        self.holding(|checker| {
            let result = match function.action {
                _ if !function.takes(arguments.len()) => None,
                Action::Own if function.name.starts_with("Evaluate") => {
                    checker.evaluate_attribute(function.name, call)
                }
                Action::Own => checker.own_rule(function.name, arguments, span),
                _ => checker.table_rule(function, arguments, span),
            };
            result.unwrap_or_else(|| {
                let message = format!(
                    "`{}` cannot be called with ({})",
                    function.name,
                    checker.type_list(arguments)
                );
                let mut error = Diagnostic::error(span, message)
                    .note(format!("it is `{}`", function.signature()));
                if function.name == "atan" && arguments.len() == 2 {
                    error = error
                        .help("that is GLSL; HLSL has `atan2`")
                        .fix(name.word.span, "atan2");
                }
                checker.refuse(error)
            })
        })
    }

    /// What it costs to pass the arguments to an intrinsic, to rank it among the source's overloads.
    pub(super) fn intrinsic_cost(&self, function: &Function, arguments: &[Value]) -> Option<u64> {
        if !function.takes(arguments.len())
            || arguments
                .iter()
                .any(|argument| argument.ty.numeric().is_none())
        {
            return None;
        } else if let Action::Own = function.action {
            return Some(0);
        }
        let common = self.common(arguments)?;
        let ty = Ty::new(function.domain.kind_for(common.kind), common.form);
        arguments
            .iter()
            .map(|argument| self.conversion_cost(argument.ty, ty))
            .sum()
    }

    /// The arguments in one type of the domain, and that type.
    fn unify(
        &mut self,
        arguments: &[Value],
        domain: Domain,
        form: Option<Form>,
    ) -> Option<(Vec<Value>, Numeric)> {
        let mut common = self.common(arguments)?;
        if common.kind == Kind::LiteralInt {
            let settled: Vec<Value> = arguments
                .iter()
                .map(|&argument| self.settle(argument))
                .collect();
            common = self.common(&settled)?;
        }
        let common = Numeric {
            kind: domain.kind_for(common.kind),
            form: form.unwrap_or(common.form),
        };
        Some((
            arguments
                .iter()
                .map(|&argument| self.operand(argument, common))
                .collect(),
            common,
        ))
    }

    pub(super) fn each(
        &mut self,
        name: &'static str,
        intrinsic: Intrinsic,
        arguments: &[Value],
        result: Ty,
        span: Span,
    ) -> Value {
        self.by_rows(arguments, result, span, &|checker, parts, ty| {
            checker.built_in(name, intrinsic, parts, ty, span)
        })
    }

    fn table_rule(
        &mut self,
        function: &Function,
        arguments: &[Value],
        span: Span,
    ) -> Option<Value> {
        let name = function.name;
        let (values, common) = self.unify(arguments, function.domain, None)?;
        let ty = Ty::Numeric(common);
        if matches!(function.action, Action::Each(Plain(op)) if op.effect() == Effect::Derivative) {
            self.require_quads(name, span);
        }
        if let Action::Each(Plain(op)) | Action::EachTo(_, Plain(op)) = function.action
            && common.kind.scalar().width() != 32
            && let Some(formula) = bits::for_other_widths(op)
        {
            let kind = if op == Op::BitReverse {
                common.kind
            } else {
                Kind::Uint
            };
            return Some(self.each(name, formula, &values, ty.with_kind(kind), span));
        }
        Some(match function.action {
            Action::Each(intrinsic) => self.each(name, intrinsic, &values, ty, span),
            // On a signed integer, the position of a bit is signed too, so that "none" is -1.
            Action::EachTo(_, intrinsic @ Plain(Op::HighestBit | Op::LowestBit)) => {
                self.each(name, intrinsic, &values, ty, span)
            }
            Action::EachTo(kind, intrinsic) => {
                self.each(name, intrinsic, &values, ty.with_kind(kind), span)
            }
            _ if common.form.is_grid() => return None,
            Action::Vector(intrinsic) => self.built_in(name, intrinsic, &values, ty, span),
            Action::Reduce(intrinsic) => {
                self.built_in(name, intrinsic, &values, Ty::lanes(common.kind, 1), span)
            }
            Action::Own => return None,
        })
    }

    /// Gives `None` if the arguments do not fit. It may hold values.
    fn own_rule(&mut self, name: &'static str, arguments: &[Value], span: Span) -> Option<Value> {
        Some(match (name, arguments) {
            _ if name.starts_with("tex") => self.old_lookup(name, arguments, span)?,
            _ if name.starts_with("Interlocked") => {
                self.interlocked(name, arguments[0], &arguments[1..], span)?
            }
            _ if name.starts_with("Wave") || name.starts_with("Quad") => {
                self.wave(name, arguments, span)?
            }
            (_, []) => self.barrier(name, span),
            ("all", &[value]) => self.all_or_any(Op::All, value, span)?,
            ("any", &[value]) => self.all_or_any(Op::Any, value, span)?,
            ("asfloat", &[value]) => self.reinterpret(value, Kind::Float, span)?,
            ("asint", &[value]) => self.reinterpret(value, Kind::Int, span)?,
            ("asuint", &[value]) => self.reinterpret(value, Kind::Uint, span)?,
            ("asfloat16", &[value]) => self.reinterpret(value, Kind::Float16, span)?,
            ("asint16", &[value]) => self.reinterpret(value, Kind::Int16, span)?,
            ("asuint16", &[value]) => self.reinterpret(value, Kind::Uint16, span)?,
            ("CheckAccessFullyMapped", &[status]) => self.convert(status, Ty::BOOL),
            ("clip", &[value]) => self.clip(value, span)?,
            ("mul", &[left, right]) => self.product(left, right, span)?,
            ("transpose", &[matrix]) => self.transpose(matrix, span)?,
            ("select", &[condition, accept, reject]) => {
                self.select([condition, accept, reject], span)
            }
            ("NonUniformResourceIndex", &[index]) => self.settle(index),
            ("asuint" | "sincos" | "modf" | "frexp", _) => {
                self.with_outputs(name, arguments, span)?
            }
            _ => self.fixed_form(name, arguments, span)?,
        })
    }

    /// The functions that take vectors of one size, or arguments of several types.
    fn fixed_form(&mut self, name: &'static str, arguments: &[Value], span: Span) -> Option<Value> {
        let (intrinsic, values, result) = match name {
            "cross" => {
                let (values, common) =
                    self.unify(arguments, Domain::Float, Some(Form::Vector(3)))?;
                (Plain(Op::Cross), values, Ty::Numeric(common))
            }
            "dst" => {
                let (values, common) =
                    self.unify(arguments, Domain::Number, Some(Form::Vector(4)))?;
                (Formula(formula::dst), values, Ty::Numeric(common))
            }
            "lit" => {
                let (values, common) = self.unify(arguments, Domain::Float, Some(Form::Scalar))?;
                (Formula(formula::lit), values, Ty::lanes(common.kind, 4))
            }
            "D3DCOLORtoUBYTE4" => {
                let color = self.convert(arguments[0], Ty::lanes(Kind::Float, 4));
                (
                    Formula(formula::color_to_bytes),
                    vec![color],
                    Ty::lanes(Kind::Int, 4),
                )
            }
            "refract" => {
                let (mut values, common) = self
                    .unify(&arguments[..2], Domain::Float, None)
                    .filter(|found| !found.1.form.is_grid())?;
                values.push(self.convert(arguments[2], Ty::lanes(common.kind, 1)));
                (Plain(Op::Refract), values, Ty::Numeric(common))
            }
            "determinant" => {
                let (values, common) = self.unify(arguments, Domain::Float, None)?;
                match common.form {
                    Form::Matrix(1, 1) => {
                        return Some(self.cast(values[0], Ty::lanes(common.kind, 1)));
                    }
                    Form::Matrix(rows, columns) if rows == columns => {
                        (Plain(Op::Determinant), values, Ty::lanes(common.kind, 1))
                    }
                    _ => return None,
                }
            }
            "AddUint64" => {
                let (values, common) = self.unify(arguments, Domain::Only(Kind::Uint), None)?;
                if !matches!(common.form, Form::Vector(2 | 4)) {
                    return None;
                }
                (Formula(bits::add_pairs), values, Ty::Numeric(common))
            }
            "msad4" => {
                let mut values = Vec::new();
                for (&argument, lanes) in arguments.iter().zip([1, 2, 4]) {
                    values.push(self.convert(argument, Ty::lanes(Kind::Uint, lanes)));
                }
                (
                    Formula(bits::masked_differences),
                    values,
                    Ty::lanes(Kind::Uint, 4),
                )
            }
            "dot2add" => {
                let (pair, _) = self.unify(
                    &arguments[..2],
                    Domain::Only(Kind::Float),
                    Some(Form::Vector(2)),
                )?;
                let product = self.built_in(name, Plain(Op::Dot), &pair, Ty::FLOAT, span);
                let sum = self.convert(arguments[2], Ty::FLOAT);
                return Some(self.binary(BinaryOperator::Add, product, sum, span));
            }
            _ => {
                let result = if name == "dot4add_i8packed" {
                    Ty::INT
                } else {
                    Ty::UINT
                };
                let values = vec![
                    self.convert(arguments[0], Ty::UINT),
                    self.convert(arguments[1], Ty::UINT),
                    self.convert(arguments[2], result),
                ];
                (Formula(formula::dot_of_bytes), values, result)
            }
        };
        Some(self.built_in(name, intrinsic, &values, result, span))
    }

    /// The functions with `out` parameters. Each is one or two computations, and stores.
    fn with_outputs(
        &mut self,
        name: &'static str,
        arguments: &[Value],
        span: Span,
    ) -> Option<Value> {
        let domain = if name == "asuint" {
            Domain::Only(Kind::Double)
        } else {
            Domain::Float
        };
        let (values, common) = self.unify(&arguments[..1], domain, None)?;
        let ty = Ty::Numeric(common);
        let given = [self.hold(values[0])];
        let (first, second, kind) = match name {
            "sincos" => (Plain(Op::Sin), Plain(Op::Cos), common.kind),
            "asuint" if arguments.len() == 3 => (
                Formula(formula::word_of_double::<0>),
                Formula(formula::word_of_double::<1>),
                Kind::Uint,
            ),
            "modf" => {
                let whole = self.each(name, Plain(Op::Trunc), &given, ty, span);
                let whole = self.hold(whole);
                let steps = [
                    self.store_result(arguments[1], whole),
                    self.binary(BinaryOperator::Subtract, given[0], whole, span),
                ];
                return Some(self.sequence(&steps, span));
            }
            "frexp" => {
                let power = self.each(
                    name,
                    Plain(Op::Exponent),
                    &given,
                    ty.with_kind(Kind::Int),
                    span,
                );
                let significand = self.each(name, Plain(Op::Significand), &given, ty, span);
                // Direct3D's significand has no sign.
                let steps = [
                    self.store_result(arguments[1], power),
                    self.each(name, Plain(Op::Abs), &[significand], ty, span),
                ];
                return Some(self.sequence(&steps, span));
            }
            _ => return None,
        };
        let steps = [(first, arguments[1]), (second, arguments[2])].map(|(intrinsic, target)| {
            let value = self.each(name, intrinsic, &given, ty.with_kind(kind), span);
            self.store_result(target, value)
        });
        Some(self.actions(&steps, span))
    }

    fn all_or_any(&mut self, op: Op, value: Value, span: Span) -> Option<Value> {
        let (truths, common) = self.unify(&[value], Domain::Only(Kind::Bool), None)?;
        if common.form.count() == 1 {
            return Some(self.cast(truths[0], Ty::BOOL));
        }
        let mut vector = truths[0];
        if common.form.is_grid() {
            let matrix = self.share(vector);
            let rows: Option<Vec<Value>> = self
                .parts(matrix)
                .into_iter()
                .map(|row| self.all_or_any(op, row, span))
                .collect();
            let rows = rows?;
            vector = self.construct(Ty::lanes(Kind::Bool, rows.len() as u8), &rows, span);
        }
        Some(self.built_in(op.name(), Plain(op), &[vector], Ty::BOOL, span))
    }

    pub(super) fn reinterpret(&mut self, value: Value, kind: Kind, span: Span) -> Option<Value> {
        let width = kind.scalar().width();
        let given = match self.underlying(value.ty).numeric()?.kind {
            _ if width == 16 && !self.options.has_native_16bit => return None,
            Kind::LiteralInt if width == 16 => Kind::Int16,
            Kind::LiteralFloat if width == 16 => Kind::Float16,
            given if width == 16 => given,
            _ => self.settle(value).ty.numeric()?.kind.widened(),
        };
        if given.scalar().width() != width {
            return None;
        }
        let value = self.with_kind(value, given);
        Some(self.each(
            "asfloat",
            Formula(reinterpret),
            &[value],
            value.ty.with_kind(kind),
            span,
        ))
    }

    /// `discard` is a statement, so `clip` is the call of a function that has one.
    fn clip(&mut self, value: Value, span: Span) -> Option<Value> {
        self.require_stage(ExecutionModel::Fragment, "clip", span);
        let (values, _) = self.unify(&[value], Domain::Real, None)?;
        let is_negative = self.with_number(BinaryOperator::Less, values[0], 0);
        let fails = self.all_or_any(Op::Any, is_negative, span)?;
        let word = self.made_up_word("clip", span);
        let function = self.add_empty_function(word, Ty::Void);
        let space = self.add_scope(span);
        self.in_space(space, |checker| {
            let word = checker.made_up_word("is_outside", span);
            let parameter = checker.add_variable(word, Ty::BOOL, Storage::Parameter(Direction::In));
            let condition = checker.variable(parameter, Ty::BOOL, span);
            let statements = vec![checker.only_if(
                condition,
                vec![Statement {
                    kind: StatementKind::Discard,
                    span,
                }],
            )];
            checker.tree.functions[function].parameters = vec![parameter];
            checker.tree.functions[function].body = Some(Block {
                scope: checker.spaces[space].scope,
                statements,
            });
        });
        Some(self.add(
            ExpressionKind::Call(function, [fails.id].into_iter().collect()),
            Ty::Void,
            span,
        ))
    }

    fn barrier(&mut self, name: &'static str, span: Span) -> Value {
        let device = MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
        let (scope, kinds) = match &name[..3] {
            "Gro" => (Scope::Workgroup, MemorySemantics::WORKGROUP_MEMORY),
            "Dev" => (Scope::Device, device),
            _ => (Scope::Device, device | MemorySemantics::WORKGROUP_MEMORY),
        };
        if name != "DeviceMemoryBarrier" {
            self.require_stage(ExecutionModel::GLCompute, name, span);
        }
        let waits_for = if name.ends_with("Sync") {
            Some(Scope::Workgroup)
        } else {
            None
        };
        self.built_in(
            name,
            Intrinsic::Barrier(waits_for, scope, kinds),
            &[],
            Ty::Void,
            span,
        )
    }

    /// The numbers of a matrix that has been shared, column by column.
    pub(super) fn cells_by_columns(&mut self, matrix: Value) -> Vec<Value> {
        let columns = self.types.components(self.types.part(matrix.ty, 0));
        let cells = self.leaves(matrix);
        (0..columns)
            .flat_map(|column| cells.iter().copied().skip(column).step_by(columns))
            .collect()
    }

    pub(super) fn transpose(&mut self, matrix: Value, span: Span) -> Option<Value> {
        let Numeric {
            kind,
            form: Form::Matrix(rows, columns),
        } = matrix.ty.numeric()?
        else {
            return None;
        };
        let ty = Ty::new(kind, Form::Matrix(columns, rows));
        if kind.is_float() && rows > 1 && columns > 1 {
            return Some(self.built_in("transpose", Plain(Op::Transpose), &[matrix], ty, span));
        }
        let matrix = self.share(matrix);
        let turned = self.cells_by_columns(matrix);
        Some(self.assemble(ty, &turned, span))
    }

    /// `mul`. A vector is a row on the left, and a column on the right.
    fn product(&mut self, left: Value, right: Value, span: Span) -> Option<Value> {
        let [a, b] = [self.common(&[left])?, self.common(&[right])?];
        let kind = Domain::Number.kind_for(a.kind.common(b.kind));
        let (left_form, right_form, form, inner) = match (a.form, b.form) {
            (Form::Scalar, _) | (_, Form::Scalar) => {
                return Some(self.binary(BinaryOperator::Multiply, left, right, span));
            }
            (Form::Vector(_), Form::Vector(_)) => {
                return self.table_rule(library::find("dot")?, &[left, right], span);
            }
            (Form::Vector(lanes), Form::Matrix(rows, columns)) => {
                let inner = if lanes == 1 { rows } else { lanes.min(rows) };
                (
                    Form::Vector(inner),
                    Form::Matrix(inner, columns),
                    Form::Vector(columns),
                    inner,
                )
            }
            (Form::Matrix(rows, columns), Form::Vector(lanes)) => {
                let inner = if lanes == 1 {
                    columns
                } else {
                    lanes.min(columns)
                };
                (
                    Form::Matrix(rows, inner),
                    Form::Vector(inner),
                    Form::Vector(rows),
                    inner,
                )
            }
            (Form::Matrix(rows, first), Form::Matrix(second, columns)) => {
                let inner = first.min(second);
                (
                    Form::Matrix(rows, inner),
                    Form::Matrix(inner, columns),
                    Form::Matrix(rows, columns),
                    inner,
                )
            }
        };
        let sides = [
            self.operand(
                left,
                Numeric {
                    kind,
                    form: left_form,
                },
            ),
            self.operand(
                right,
                Numeric {
                    kind,
                    form: right_form,
                },
            ),
        ];
        let ty = Ty::new(kind, form);
        let is_native = |side: Form| side.is_grid() || matches!(side, Form::Vector(2..));
        if kind.is_float() && is_native(left_form) && is_native(right_form) {
            return Some(self.built_in("mul", Formula(formula::product), &sides, ty, span));
        }
        let shared = self.share_all(&sides);
        let [left_cells, right_cells] = [0, 1].map(|side| self.leaves(shared[side]));
        let columns = usize::from(right_form.count() / inner);
        let mut cells = Vec::new();
        for row in left_cells.chunks(inner.into()) {
            for column in 0..columns {
                let pairs = row
                    .iter()
                    .zip(right_cells.iter().skip(column).step_by(columns));
                let terms: Vec<Value> = pairs
                    .map(|(&x, &y)| self.binary(BinaryOperator::Multiply, x, y, span))
                    .collect();
                cells.extend(
                    terms
                        .into_iter()
                        .reduce(|sum, term| self.binary(BinaryOperator::Add, sum, term, span)),
                );
            }
        }
        Some(self.assemble(ty, &cells, span))
    }
}
